//! The level's tile layers, the topmost first.

use egui::Ui;
use egui_material_icons::icons::*;
use sandtable_content::Id;
use serde_json::json;

use super::scrolling;
use crate::{
    editor::{Editor, Selection},
    widgets::{advice, icon_button, list_row, named},
};

pub(super) fn show(ui: &mut Ui, editor: &mut Editor) {
    let Some(level) = editor.level() else {
        return advice(ui, "Layers belong to a level. Make one in the Project panel.");
    };
    let (layers, list) = (&level.layers, editor.level_path().join("layers"));
    let active = layers.iter().position(|layer| Some(&layer.id) == editor.tools.layer.as_ref());
    ui.horizontal(|ui| {
        if icon_button(ui, ICON_ADD, "Add a layer").clicked() {
            let id = Id::from_name("layer").unused(|id| layers.iter().any(|layer| layer.id == *id));
            editor.edit("Add a layer", |source| source.rearrange(&list, |layers| layers.push(json!({"id": id}))));
            editor.tools.layer = Some(id);
        }
        let Some(index) = active else { return };
        for (icon, name, other) in [
            (ICON_ARROW_UPWARD, "Raise the layer", index + 1),
            (ICON_ARROW_DOWNWARD, "Lower the layer", index.wrapping_sub(1)),
        ] {
            if ui.add_enabled_ui(other < layers.len(), |ui| icon_button(ui, icon, name)).inner.clicked() {
                editor.edit(name, |source| source.rearrange(&list, |layers| layers.swap(index, other)));
                editor.selection = Selection::Value(list.join(other));
            }
        }
        if icon_button(ui, ICON_DELETE, "Delete the layer").clicked() {
            let key = editor.layer_key(&layers[index].id);
            editor.edit("Delete a layer", |source| source.remove_layer(&key));
        }
    });
    if layers.is_empty() {
        advice(ui, "Add a layer to paint on.");
    }
    scrolling().show(ui, |ui| {
        for (index, layer) in layers.iter().enumerate().rev() {
            let title = layer.id.title(&layer.name);
            ui.horizontal(|ui| {
                let (icon, verb) =
                    if layer.visible { (ICON_VISIBILITY, "Hide") } else { (ICON_VISIBILITY_OFF, "Show") };
                let label = format!("{verb} {title}");
                if icon_button(ui, icon, &label).clicked() {
                    editor.edit(&label, |source| source.set(&list.join(index).join("visible"), !layer.visible));
                }
                if named(list_row(ui, active == Some(index), &title), &format!("{title} (layer)")).clicked() {
                    (editor.tools.layer, editor.selection) =
                        (Some(layer.id.clone()), Selection::Value(list.join(index)));
                }
            });
        }
    });
}
