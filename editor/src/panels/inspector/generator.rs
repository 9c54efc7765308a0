//! The buttons above the fields of what is generated: a layer, or a graph.

use egui::{Button, Response, Ui};
use egui_material_icons::{MaterialIcon, icons::*};
use sandtable_content::FieldPath;

use crate::{
    editor::Editor,
    graphs::is_unfurnished,
    widgets::{named, with_icon},
};

/// `group` names the record at `path`.
pub(super) fn buttons(ui: &mut Ui, editor: &mut Editor, path: &FieldPath, group: &str) {
    let row = match group {
        _ if !path.starts_with(&editor.level_path()) => return,
        "Generator" => layer,
        "Graph generator" => generated_graph,
        "Graph" => graph,
        _ => return,
    };
    row(ui, editor, path);
}

fn button(ui: &mut Ui, is_enabled: bool, icon: MaterialIcon, name: &str) -> Response {
    let button = Button::new(with_icon(icon, name)).wrap_mode(egui::TextWrapMode::Extend);
    named(ui.add_enabled(is_enabled, button), name).on_disabled_hover_text("Stop the playtest first.")
}

fn layer(ui: &mut Ui, editor: &mut Editor, path: &FieldPath) {
    let Some(layer) = editor.layer_generated_at(path) else { return };
    ui.horizontal_wrapped(|ui| {
        if button(ui, true, ICON_CASINO, "New seed").on_hover_text("Another map from the same weights.").clicked() {
            editor.draw_new_seed(path, layer.generated.as_ref().map(|generator| generator.seed.0));
        }
        let paint = button(ui, editor.play.live().is_none(), ICON_BRUSH, "Turn into painted tiles");
        if paint.on_hover_text("Keeps this map as ordinary tiles, and takes the seed and the weights away.").clicked() {
            editor.paint_generated(&layer);
        }
    });
}

fn graph(ui: &mut Ui, editor: &mut Editor, _: &FieldPath) {
    let (level, is_editable) = (editor.level().unwrap_or_default(), editor.play.allows_editing());
    if level.nodes.is_empty() && level.graph.generated.is_none() {
        let generate = button(ui, is_editable, ICON_CASINO, "Generate a graph");
        if generate.on_hover_text("Or lay one out by hand, with the tool for nodes and roads.").clicked() {
            editor.generate_graph();
        }
    } else if is_unfurnished(&editor.project(), &level)
        && button(ui, is_editable, ICON_FACTORY, "Add buildings and a neutral team").clicked()
    {
        editor.furnish_graph();
    }
}

fn generated_graph(ui: &mut Ui, editor: &mut Editor, path: &FieldPath) {
    let (level, is_editable) = (editor.level().unwrap_or_default(), editor.play.allows_editing());
    ui.horizontal_wrapped(|ui| {
        if button(ui, is_editable, ICON_CASINO, "New seed")
            .on_hover_text("Another graph from the same settings.")
            .clicked()
        {
            editor.draw_new_seed(path, level.graph.generated.as_ref().map(|generator| generator.seed.0));
        }
        let fit = button(ui, is_editable, ICON_ASPECT_RATIO, "Fit the level");
        if fit.on_hover_text("Makes the level the size that these nodes need.").clicked() {
            editor.size_level_for_graph();
        }
        let place = button(ui, is_editable, ICON_HUB, "Turn into placed nodes");
        if place.on_hover_text("Keeps this graph for editing by hand, and takes these settings away.").clicked()
            && editor.place_generated_nodes().is_none()
        {
            editor.notices.info("These settings give no graph. Problems says why.");
        }
    });
}
