//! The playtest's curves, side by side on one time axis.

use std::collections::BTreeSet;

use egui::{Color32, Ui};
use egui_plot::{HoverPosition, Line, LineStyle, Plot};
use sandtable_content::{DefKey, Kind};
use sandtable_sim::{Metric, Rules, Team};

use super::legend;
use crate::{
    editor::Editor,
    play::{Frame, History, Series},
    theme::{HIGHLIGHT, color32},
    widgets::{advice, clock, named},
};

/// Plots are stacked in rows rather than made narrower than this.
const MIN_WIDTH: f32 = 200.0;

#[derive(Default)]
pub(crate) struct Plots {
    /// Which of its views each plot shows.
    chosen: [usize; 4],
    /// The curves that are switched off, by their plot's title and their name.
    hidden: BTreeSet<(String, String)>,
    /// When the playtest that was last plotted began.
    playtest: Option<std::time::Instant>,
    /// Each curve's plot and name, with its points in seconds, as last drawn.
    pub drawn: Vec<(String, Vec<[f64; 2]>)>,
}

/// Curves that share a unit.
struct View<'a> {
    title: String,
    unit: &'static str,
    curves: Vec<Curve<'a>>,
}

#[derive(Clone)]
struct Curve<'a> {
    name: String,
    color: Color32,
    style: LineStyle,
    series: &'a Series,
}

impl Plots {
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor) {
        self.drawn.clear();
        let Some((session, frame)) =
            editor.play.session.as_ref().and_then(|session| Some((session, session.frame.as_ref()?)))
        else {
            return advice(
                ui,
                "Press Play (F5). HP, resources, collisions and units are plotted here as the match runs.",
            );
        };
        let history = session.history();
        let plots = views(frame, &history, ui.visuals().hyperlink_color);
        let columns = [4, 2].into_iter().find(|&count| ui.available_width() >= MIN_WIDTH * count as f32).unwrap_or(1);
        let height = ui.available_height() / (4 / columns) as f32 - ui.spacing().item_spacing.y;
        // A new playtest follows its own curves, however the last one's were zoomed.
        let is_new = self.playtest.replace(session.began) != Some(session.began);
        for (row, plots) in plots.chunks(columns).enumerate() {
            ui.columns(columns, |uis| {
                for (column, (ui, views)) in uis.iter_mut().zip(plots).enumerate() {
                    ui.set_max_height(height);
                    self.plot(ui, row * columns + column, views, &frame.rules, is_new);
                }
            });
        }
    }

    /// Gives the curves that are switched on.
    fn legend<'a>(&mut self, ui: &mut Ui, view: &'a View<'a>) -> Vec<&'a Curve<'a>> {
        let key = |curve: &Curve| (view.title.clone(), curve.name.clone());
        ui.spacing_mut().interact_size.y = 12.0;
        ui.spacing_mut().item_spacing = egui::vec2(10.0, 4.0);
        ui.horizontal_wrapped(|ui| {
            for curve in &view.curves {
                let is_shown = !self.hidden.contains(&key(curve));
                if legend::entry(ui, &curve.name, curve.color, curve.style, is_shown).clicked() {
                    _ = if is_shown { self.hidden.insert(key(curve)) } else { self.hidden.remove(&key(curve)) };
                }
            }
        });
        view.curves.iter().filter(|curve| !self.hidden.contains(&key(curve))).collect()
    }

    fn plot(&mut self, ui: &mut Ui, index: usize, views: &[View], rules: &Rules, is_new: bool) {
        let chosen = &mut self.chosen[index];
        let Some(view) = views.get(*chosen).or(views.first()) else {
            return advice(ui, "No team keeps a resource. Add one under the level's Teams.");
        };
        let picker = egui::ComboBox::from_id_salt(index)
            .truncate()
            .width(ui.available_width())
            .selected_text(&view.title)
            .show_ui(ui, |ui| {
                for (number, view) in views.iter().enumerate() {
                    ui.selectable_value(chosen, number, &view.title);
                }
            });
        named(picker.response, &format!("Plot {}", index + 1));
        let curves = self.legend(ui, view);

        let (time, unit, rate) = (egui::Id::unique("time axis"), view.unit, f64::from(rules.tick_rate));
        let plot = Plot::new(("plot", index))
            .link_axis(time, [true, false])
            .link_cursor(time, [true, false])
            .allow_zoom([true, false])
            .allow_drag([true, false])
            .allow_scroll([true, false])
            .include_x(0)
            .include_x(10)
            .include_y(0)
            .include_y(if unit == "tiles" { 0.1 } else { 1.0 })
            .set_margin_fraction(egui::vec2(0.06, 0.12))
            .grid_spacing(16.0..=200.0)
            .grid_color(ui.visuals().widgets.hovered.bg_fill)
            .y_grid_spacer(egui_plot::uniform_grid_spacer(|input| value_steps(input.base_step_size)))
            .x_grid_spacer(egui_plot::uniform_grid_spacer(|input| time_steps(input.base_step_size)))
            .custom_x_axes(vec![
                egui_plot::AxisHints::new_x()
                    .label_spacing(30.0..=40.0)
                    .formatter(|mark, _| if mark.value < 0.0 { String::new() } else { clock(mark.value) }),
            ])
            .custom_y_axes(vec![
                egui_plot::AxisHints::new_y()
                    .label_spacing(12.0..=16.0)
                    .min_thickness(28.0)
                    .formatter(|mark, _| short(mark.value)),
            ])
            .label_formatter(move |hover| match hover {
                HoverPosition::NearDataPoint { plot_name, position, .. } => {
                    Some(format!("{plot_name}\n{} {unit} at {}", short(position.y), clock(position.x)))
                }
                HoverPosition::Elsewhere { .. } => None,
            });
        let (columns, drawn) = (ui.available_width() as usize, &mut self.drawn);
        ui.style_mut().text_styles.insert(egui::TextStyle::Body, egui::FontId::proportional(11.0));
        if is_new { plot.reset() } else { plot }.show(ui, |plot| {
            let bounds = plot.plot_bounds().range_x();
            let ticks = if plot.auto_bounds().x {
                0.0..=f64::from(u32::MAX)
            } else {
                bounds.start() * rate..=bounds.end() * rate
            };
            for curve in curves {
                let points: Vec<[f64; 2]> = curve
                    .series
                    .points(ticks.clone(), columns)
                    .into_iter()
                    .map(|[tick, value]| [tick / rate, value])
                    .collect();
                plot.line(Line::new(&curve.name, points.clone()).color(curve.color).style(curve.style).width(1.5));
                drawn.push((format!("{}: {}", view.title, curve.name), points));
            }
        });
    }
}

/// Three lengths of time that a clock would mark, from about `smallest` seconds up.
fn time_steps(smallest: f64) -> [f64; 3] {
    const STEPS: [f64; 12] = [1.0, 5.0, 10.0, 30.0, 60.0, 300.0, 600.0, 1800.0, 3600.0, 18_000.0, 36_000.0, 360_000.0];
    let first = STEPS.partition_point(|&step| step < smallest);
    STEPS.get(first..first + 3).map_or([1.0, 10.0, 100.0].map(|factor| smallest.max(STEPS[9]) * factor), |steps| {
        [steps[0], steps[1], steps[2]]
    })
}

/// A round step of at least `smallest`, and two multiples of it.
fn value_steps(smallest: f64) -> [f64; 3] {
    let decade = 10f64.powf(smallest.log10().floor());
    let step = [1.0, 2.0, 5.0, 10.0]
        .map(|factor| factor * decade)
        .into_iter()
        .find(|&step| step >= smallest)
        .unwrap_or(smallest);
    [step, step * 5.0, step * 10.0]
}

/// `12.5k` for 12,500.
pub(crate) fn short(value: f64) -> String {
    if value.abs() >= 1e12 {
        return format!("{value:.1e}");
    }
    let (scale, suffix) =
        [(1e9, "B"), (1e6, "M"), (1e3, "k")].into_iter().find(|(scale, _)| value.abs() >= *scale).unwrap_or((1.0, ""));
    format!("{}{suffix}", (value / scale * 100.0).round() / 100.0 + 0.0)
}

/// What each of the four plots can show.
fn views<'a>(frame: &Frame, history: &'a History, plain: Color32) -> [Vec<View<'a>>; 4] {
    let rules = &*frame.rules;
    let curve = |metric: Metric, name: String, color, style| {
        history.metrics.iter().find(|(known, _)| *known == metric).map(|(_, series)| Curve {
            name,
            color,
            style,
            series,
        })
    };
    // Teams differ in their dashes as well as their colours.
    let dashes = [LineStyle::Solid, LineStyle::Dashed { length: 16.0 }, LineStyle::dotted_dense()];
    let per_team = |suffix: &str, style: Option<LineStyle>, metric: &dyn Fn(Team) -> Metric| -> Vec<Curve<'a>> {
        let of_team = |team| {
            curve(
                metric(team),
                rules.team_title(team) + suffix,
                color32(rules.teams[team].color),
                style.unwrap_or(dashes[team.index() % 3]),
            )
        };
        rules.teams.keys().filter_map(of_team).collect()
    };
    let view = |title: &str, unit, curves| View { title: title.to_owned(), unit, curves };

    let watched = history.watched.as_ref().map(|(id, series)| Curve {
        name: format!("Unit {}", id.0),
        color: color32(HIGHLIGHT),
        style: LineStyle::Solid,
        series,
    });
    let health = per_team("", None, &Metric::Health).into_iter().chain(watched.clone()).collect();
    let mut resources = Vec::new();
    let (spent, scores): (Vec<_>, Vec<_>) =
        rules.resources.keys().partition(|&resource| frame.pays_for_cards(resource));
    for resource in spent.into_iter().chain(scores) {
        let name = rules.project.title(&DefKey::new(Kind::Resource, rules.resources.id(resource).clone()));
        let spent = per_team(" spent", Some(dashes[0]), &|team| Metric::Spent(team, resource));
        let wasted = per_team(" wasted", Some(dashes[2]), &|team| Metric::Wasted(team, resource));
        resources.push(view(&format!("{name} held"), "held", per_team("", None, &|team| Metric::Held(team, resource))));
        resources.push(view(&format!("{name} spent, and wasted at the cap"), "in all", [spent, wasted].concat()));
    }
    resources.retain(|view| !view.curves.is_empty());
    let collisions = [
        ("Collisions: contacts (pairs)", "Contacts", "pairs", Metric::Contacts),
        ("Collisions: pairs checked", "Pairs checked", "pairs", Metric::PairsChecked),
        ("Collisions: impulse (mass × tiles/s)", "Impulse", "mass × tiles/s", Metric::Impulse),
        ("Collisions: deepest overlap (tiles)", "Overlap", "tiles", Metric::Overlap),
    ];
    [
        vec![
            view("HP of each team", "HP", health),
            view("HP of the selected unit", "HP", watched.into_iter().collect()),
        ],
        resources,
        collisions
            .map(|(title, name, unit, metric)| {
                view(title, unit, curve(metric, name.to_owned(), plain, LineStyle::Solid).into_iter().collect())
            })
            .into(),
        vec![view("Units alive", "units", per_team("", None, &Metric::Units))],
    ]
}
