//! The buttons above the fields of a generated layer.

use egui::{Button, Ui};
use egui_material_icons::icons::{ICON_BRUSH, ICON_CASINO};
use sandtable_content::FieldPath;

use crate::{
    editor::Editor,
    widgets::{named, with_icon},
};

pub(super) fn buttons(ui: &mut Ui, editor: &mut Editor, path: &FieldPath) {
    let Some(layer) = editor.layer_generated_at(path) else { return };
    ui.horizontal_wrapped(|ui| {
        let mut button = |is_enabled, icon, name| {
            named(
                ui.add_enabled(is_enabled, Button::new(with_icon(icon, name)).wrap_mode(egui::TextWrapMode::Extend)),
                name,
            )
        };
        if button(true, ICON_CASINO, "New seed").on_hover_text("Another map from the same weights.").clicked() {
            editor.draw_new_seed(path, &layer);
        }
        let paint = button(editor.play.live().is_none(), ICON_BRUSH, "Turn into painted tiles")
            .on_hover_text("Keeps this map as ordinary tiles, and takes the seed and the weights away.")
            .on_disabled_hover_text("Stop the playtest first.");
        if paint.clicked() {
            editor.paint_generated(&layer);
        }
    });
}
