//! The state of one unit of the playtest, above the sliders of its kind.

use egui::Ui;
use sandtable_content::{DefKey, Kind};
use sandtable_sim::{UnitId, UnitKind, world::Intent};

use super::{form, header};
use crate::{editor::Editor, play::Frame, theme::color32};

pub(super) fn show(ui: &mut Ui, editor: &mut Editor, id: UnitId, kind: UnitKind) {
    // A run that was played again may lack the kind, or have another unit under the id.
    let Some(frame) = editor.play.frame().filter(|frame| kind.index() < frame.rules.units.keys().len()) else { return };
    let (rules, units) = (&frame.rules, frame.world.units());
    let row = units.row_of(id).filter(|&row| units.kind[row] == kind);
    let key = DefKey::new(Kind::Unit, rules.units.id(kind).clone());
    header(
        ui,
        editor,
        Some(&key),
        &format!("{} {}", rules.project.title(&key), id.0),
        "One unit of the playtest. The sliders below change every unit of its kind.",
    );

    let (health, full) = row.map_or((0.0, 1.0), |row| (units.health[row], units.full_health[row]));
    let shield = row
        .map(|row| units.shield[row])
        .filter(|&shield| shield > 0.0)
        .map(|shield| format!(", shield {shield}"))
        .unwrap_or_default();
    let text =
        if row.is_some() { format!("{} of {full} HP{shield}", health.ceil()) } else { "Not on the map now".to_owned() };
    let color = row.map_or(egui::Color32::TRANSPARENT, |row| color32(rules.teams[units.team[row]].color.faded(0.6)));
    ui.add(egui::ProgressBar::new(health / full).fill(color).corner_radius(4).text(egui::RichText::new(text).strong()));
    let facts = row.map(|row| facts(&frame, row)).unwrap_or_default();
    egui::Grid::new("state").num_columns(2).min_row_height(14.0).show(ui, |ui| {
        for (name, fact) in ["Team", "Place", "Speed", "Doing", "Statuses"].into_iter().zip(facts) {
            ui.weak(name);
            ui.add(egui::Label::new(fact).truncate());
            ui.end_row();
        }
    });
    ui.separator();
    form::show(ui, editor, &key.path());
}

fn facts(frame: &Frame, row: usize) -> [String; 5] {
    let (rules, world, units) = (&frame.rules, &frame.world, frame.world.units());
    let id = units.id[row];
    let target = world
        .weapons()
        .iter()
        .filter(|weapon| weapon.owner.id == id)
        .find_map(|weapon| units.row_of(weapon.state.target?.id));
    let name = |row: usize| {
        format!(
            "{} {}",
            rules.project.title(&DefKey::new(Kind::Unit, rules.units.id(units.kind[row]).clone())),
            units.id[row].0
        )
    };
    let speed = units.velocity[row].length();
    let doing = match (units.intent[row], target) {
        _ if !units.is_deployed(row, world.tick()) => "Deploying".to_owned(),
        (Intent::Chase(_), Some(target)) => format!("Chasing {}", name(target)),
        (_, Some(target)) => format!("Attacking {}", name(target)),
        _ if speed > 0.01 => "Travelling".to_owned(),
        _ => "Standing".to_owned(),
    };
    let statuses = world.statuses_of(row).map(|status| {
        let title = rules.project.title(&DefKey::new(Kind::Status, rules.statuses.id(status.kind).clone()));
        let left = rules.seconds(status.until - world.tick());
        if left < 3600.0 { format!("{title} ({left:.1} s)") } else { title }
    });
    let statuses = statuses.reduce(|all, next| format!("{all}, {next}")).unwrap_or_else(|| "None".to_owned());
    let at = units.position[row];
    [
        format!("{}, level {}", rules.team_title(units.team[row]), units.lineage[row].level),
        format!("{:.2}, {:.2}", at.x, at.y),
        format!("{speed:.2} tiles/s"),
        doing,
        statuses,
    ]
}
