//! What each of the four plots can show.

use egui::{Color32, Visuals};
use egui_plot::LineStyle;
use sandtable_content::{DefKey, Kind, defs::Color};
use sandtable_sim::{Metric, Stage, Team, UnitId};

use crate::{
    play::Frame,
    theme::{HIGHLIGHT, color32, legible},
};

/// Curves that share a unit.
pub(super) struct View {
    pub title: String,
    pub unit: &'static str,
    pub curves: Vec<Curve>,
}

#[derive(Clone)]
pub(super) struct Curve {
    pub name: String,
    pub color: Color32,
    pub style: LineStyle,
    /// As in `hp.blue`, which any run can be asked for. Nothing for the selected unit's health.
    pub metric: Option<String>,
}

pub(super) fn views(frame: &Frame, watched: Option<UnitId>, visuals: &Visuals) -> [Vec<View>; 4] {
    let (rules, metrics) = (&*frame.rules, Metric::all(&frame.rules));
    let curve = |metric: Metric, name: String, color, style| {
        metrics.contains(&metric).then(|| Curve { name, color, style, metric: Some(metric.name(rules)) })
    };
    // Teams differ in their dashes as well as their colours.
    let dashes = [LineStyle::Solid, LineStyle::Dashed { length: 5.0 }, LineStyle::dotted_dense()];
    let per_team = |suffix: &str, style: Option<LineStyle>, metric: &dyn Fn(Team) -> Metric| -> Vec<Curve> {
        let of_team = |team| {
            curve(
                metric(team),
                rules.team_title(team) + suffix,
                legible(rules.teams[team].color, visuals),
                style.unwrap_or(dashes[team.index() % 3]),
            )
        };
        // The health of scenery would dwarf the rest.
        let is_of_interest = |&team: &Team| !(rules.teams[team].neutral && metric(team) == Metric::Health(team));
        rules.teams.keys().filter(is_of_interest).filter_map(of_team).collect()
    };
    let view = |title: &str, unit, curves| View { title: title.to_owned(), unit, curves };

    let watched = watched.map(|id| Curve {
        name: format!("Unit {}", id.0),
        color: legible(HIGHLIGHT, visuals),
        style: LineStyle::Solid,
        metric: None,
    });
    let health = per_team("", None, &Metric::Health).into_iter().chain(watched.clone()).collect();
    let name_of = |resource| rules.project.title(&DefKey::new(Kind::Resource, rules.resources.id(resource).clone()));
    let held = |resource| {
        view(&format!("{} held", name_of(resource)), "held", per_team("", None, &|team| Metric::Held(team, resource)))
    };
    let plan = rules.project.levels.get(&rules.level).and_then(|level| level.wave_plan.as_ref());
    let reward = plan.and_then(|plan| rules.resources.key(&plan.reward.as_ref()?.resource));
    let mut by_use: Vec<_> = rules.resources.keys().collect();
    by_use.sort_by_key(|&resource| (Some(resource) != reward, !frame.pays_for_cards(resource)));
    let mut resources = Vec::new();
    for resource in by_use {
        let name = name_of(resource);
        let spent = per_team(" spent", Some(dashes[0]), &|team| Metric::Spent(team, resource));
        let wasted = per_team(" wasted", Some(dashes[2]), &|team| Metric::Wasted(team, resource));
        resources.push(held(resource));
        resources.push(view(&format!("{name} spent, and wasted at the cap"), "in all", [spent, wasted].concat()));
    }
    resources.retain(|view| !view.curves.is_empty());
    let collisions = |title: &str, unit, metrics: &[(&str, Metric)]| {
        let curves = metrics.iter().zip(dashes);
        let curves = curves
            .filter_map(|(&(name, metric), style)| curve(metric, name.to_owned(), visuals.hyperlink_color, style));
        view(&format!("Collisions: {title}"), unit, curves.collect())
    };
    let stages = Stage::ALL.map(|stage| Curve {
        name: format!("{stage:?}"),
        color: stage_color(stage),
        style: dashes[stage as usize % 3],
        metric: Some(stage.curve_name()),
    });
    let mut plots = [
        vec![
            view("HP of each team", "HP", health),
            view("HP of the selected unit", "HP", watched.into_iter().collect()),
        ],
        resources,
        vec![
            collisions("contacts (pairs)", "pairs", &[("Contacts", Metric::Contacts)]),
            collisions("pairs checked", "pairs", &[("Checked", Metric::PairsChecked), ("All pairs", Metric::AllPairs)]),
            collisions("impulse (mass × tiles/s)", "mass × tiles/s", &[("Impulse", Metric::Impulse)]),
            collisions("overlap (tiles)", "tiles", &[("Deepest", Metric::Overlap), ("Mean", Metric::MeanOverlap)]),
            collisions("kinetic energy", "mass × tiles²/s²", &[("Energy", Metric::KineticEnergy)]),
        ],
        vec![
            view("Units alive", "units", per_team("", None, &Metric::Units)),
            view("Time per system (µs a tick)", "µs", stages.into()),
        ],
    ];
    // Where waves pay for the defence, that money and the lives tell how the match goes.
    let lives = reward.and(rules.exits.iter().find_map(|exit| exit.drains)).map(held);
    plots[2].splice(0..0, lives.filter(|view| !view.curves.is_empty()));
    if rules.graph.is_some() {
        // Neutral garrisons would dwarf the opening.
        let of_players = |metric: fn(Team) -> Metric| {
            let teams = per_team("", None, &metric).into_iter().zip(rules.teams.iter());
            teams.filter(|(_, (_, team))| !team.neutral).map(|(curve, _)| curve).collect()
        };
        let on_graph = [
            view("Troops of each team", "troops", of_players(Metric::Troops)),
            view("Nodes held", "nodes", of_players(Metric::Nodes)),
            view("Production (troops/s)", "troops/s", of_players(Metric::Production)),
        ];
        if rules.plan.is_some() {
            plots[3].splice(1..1, on_graph);
        } else {
            plots.iter_mut().zip(on_graph).for_each(|(plot, view)| plot.insert(0, view));
        }
        if rules.units.keys().len() == 0 {
            plots[3].remove(0);
        }
    }
    plots
}

/// These read on both themes.
fn stage_color(stage: Stage) -> Color32 {
    color32(Color::rgb(match stage {
        Stage::Lives => 0x8a93a0,
        Stage::Index => 0x2aa8a8,
        Stage::Effects => 0xb070e0,
        Stage::Combat => 0xe05555,
        Stage::Steering => 0x4caf50,
        Stage::Contacts => 0xd98e1f,
        Stage::Solver => 0x4490e8,
    }))
}
