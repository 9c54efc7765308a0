//! The level's tile layers, the topmost first.

use egui::Ui;
use egui_material_icons::icons::*;
use sandtable_content::Id;
use serde_json::json;

use super::scrolling;
use crate::{
    editor::{Editor, Selection},
    generators::first_generator,
    widgets::{advice, icon_button, list_row, named, with_icon},
};

pub(super) fn show(ui: &mut Ui, editor: &mut Editor) {
    let Some(level) = editor.level() else {
        return advice(ui, "Layers belong to a level. Make one in the Project panel.");
    };
    let (layers, list) = (&level.layers, editor.level_path().join("layers"));
    let active = layers.iter().position(|layer| Some(&layer.id) == editor.tools.layer.as_ref());
    ui.horizontal(|ui| {
        let unused = |name| Id::from_name(name).unused(|id| layers.iter().any(|layer| layer.id == *id));
        if icon_button(ui, ICON_ADD, "Add a layer").clicked() {
            let id = unused("layer");
            editor.edit("Add a layer", |source| source.rearrange(&list, |layers| layers.push(json!({"id": id}))));
            editor.tools.layer = Some(id);
        }
        if icon_button(ui, ICON_CASINO, "Add a generated layer").clicked() {
            let (id, path, generator) =
                (unused("generated"), list.join(layers.len()), first_generator(&editor.project()));
            editor.edit("Add a generated layer", |source| {
                source.rearrange(&list, |layers| layers.push(json!({"id": id})))?;
                source.set(&path.join("generated"), generator)
            });
            editor.tools.layer = Some(id);
            editor.go_to(&path);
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
                let text = if layer.generated.is_some() { with_icon(ICON_CASINO, &title) } else { title.clone() };
                if named(list_row(ui, active == Some(index), text), &format!("{title} (layer)")).clicked() {
                    (editor.tools.layer, editor.selection) =
                        (Some(layer.id.clone()), Selection::Value(list.join(index)));
                }
            });
        }
    });
}
