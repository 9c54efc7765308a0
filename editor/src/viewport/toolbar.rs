//! The tools above the map, and the options of the one in hand.

use egui::{Align, Layout, Ui};
use sandtable_content::{DefKey, Id, Kind};
use sandtable_render::Picture;

use crate::{
    actions::Action,
    circuit::{emblem, kinds},
    editor::Editor,
    tools::Tool,
    widgets::{action_button, named, picker, with_icon},
};

pub(super) fn show(ui: &mut Ui, editor: &mut Editor) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for &action in Action::ALL.iter().filter(|action| action.tool().is_some()) {
            action_button(ui, editor, action);
        }
        ui.add(egui::Separator::default().spacing(12.0));
        ui.spacing_mut().item_spacing.x = 6.0;
        options(ui, editor);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for action in [
                Action::ZoomToFit,
                Action::ToggleGrid,
                Action::ToggleRoutes,
                Action::ToggleFlow,
                Action::ToggleCoverage,
                Action::ToggleRegions,
                Action::ToggleLogic,
            ] {
                // Those that a tool's options leave no room for are still in the View menu.
                if ui.available_width() >= 32.0 {
                    action_button(ui, editor, action);
                }
            }
        });
    });
}

fn options(ui: &mut Ui, editor: &mut Editor) {
    let (project, level) = (editor.project(), editor.level().unwrap_or_default());
    match editor.tools.active {
        Tool::Block => block_picker(ui, &mut editor.tools.block),
        Tool::Unit | Tool::Mob => {
            let units = project.units.keys().map(|id| (id, project.title(&DefKey::new(Kind::Unit, id.clone()))));
            picker(ui, "Unit to place", &mut editor.tools.unit, units);
            ui.weak("for");
            picker(
                ui,
                "Team to place for",
                &mut editor.tools.team,
                level.teams.iter().map(|(id, team)| (id, id.title(&team.name))),
            );
            if editor.play.live().is_some() {
                let count = egui::DragValue::new(&mut editor.play.drop_count).range(1..=100_000).prefix("× ");
                named(ui.add(count), "Units to drop").on_hover_text("How many a click drops");
            }
        }
        Tool::Node => {
            let title = |id: Option<&Id>| id.map_or("Neutral".to_owned(), |id| id.title(&level.teams[id].name));
            let owner = &mut editor.tools.node_owner;
            let shown = title(owner.as_ref().filter(|&id| level.teams.contains_key(id)));
            let picker = egui::ComboBox::from_id_salt("node owner").width(96.0).truncate().selected_text(shown);
            let picker = picker.show_ui(ui, |ui| {
                let teams = level.teams.iter().filter(|(_, team)| !team.neutral).map(|(id, _)| Some(id));
                std::iter::once(None)
                    .chain(teams)
                    .for_each(|id| _ = ui.selectable_value(owner, id.cloned(), title(id)));
            });
            named(picker.response, "Owner of new nodes")
                .on_hover_text("Whose new nodes are. A team's first is its capital");
        }
        tool if tool.paints() => {
            if let Some(stamp) = editor.tools.stamp.clone().filter(|_| tool != Tool::Eraser) {
                ui.add(editor.thumbnail(Picture::of_tile(&project, &stamp.tile), 20.0));
            }
            ui.weak("on");
            picker(
                ui,
                "Layer to paint on",
                &mut editor.tools.layer,
                level.layers.iter().rev().map(|layer| (&layer.id, layer.id.title(&layer.name))),
            );
        }
        _ => {}
    }
}

fn block_picker(ui: &mut Ui, chosen: &mut usize) {
    let title = |index: usize| with_icon(emblem(&kinds()[index].name).0, &kinds()[index].label);
    let picker = egui::ComboBox::from_id_salt("block").width(124.0).height(400.0).selected_text(title(*chosen));
    let picker = picker.show_ui(ui, |ui| {
        let kinds: Vec<_> = kinds().iter().enumerate().collect();
        ui.set_width(270.0);
        ui.columns(2, |columns| {
            for (ui, half) in columns.iter_mut().zip(kinds.chunks(kinds.len().div_ceil(2))) {
                for &(index, kind) in half {
                    named(ui.selectable_value(chosen, index, title(index)), &kind.label).on_hover_text(&kind.doc);
                }
            }
        });
    });
    named(picker.response, "Block to place").on_hover_text(&kinds()[*chosen].doc);
}
