//! The tools above the map, and the options of the one in hand.

use egui::{Align, ComboBox, Layout, Ui};
use sandtable_content::{DefKey, Id, Kind};
use sandtable_render::Picture;

use crate::{
    actions::Action,
    editor::Editor,
    tools::Tool,
    widgets::{action_button, named},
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
            for action in [Action::ZoomToFit, Action::ToggleGrid, Action::ToggleRoutes] {
                action_button(ui, editor, action);
            }
        });
    });
}

fn options(ui: &mut Ui, editor: &mut Editor) {
    let (project, level) = (editor.project(), editor.level().unwrap_or_default());
    match editor.tools.active {
        Tool::Unit => {
            let units = project.units.keys().map(|id| (id, project.title(&DefKey::new(Kind::Unit, id.clone()))));
            picker(ui, "Unit to place", &mut editor.tools.unit, units);
            ui.weak("for");
            picker(
                ui,
                "Team to place for",
                &mut editor.tools.team,
                level.teams.iter().map(|(id, team)| (id, id.title(&team.name))),
            );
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

pub(super) fn picker<'a>(
    ui: &mut Ui,
    name: &str,
    chosen: &mut Option<Id>,
    choices: impl Iterator<Item = (&'a Id, String)> + Clone,
) {
    let shown = choices
        .clone()
        .find(|(id, _)| Some(*id) == chosen.as_ref())
        .map_or_else(|| "None yet".to_owned(), |(_, title)| title);
    let picker = ComboBox::from_id_salt(name).width(96.0).truncate().selected_text(shown).show_ui(ui, |ui| {
        for (id, title) in choices {
            ui.selectable_value(chosen, Some(id.clone()), title);
        }
    });
    named(picker.response, name).on_hover_text(name);
}
