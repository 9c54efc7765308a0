//! The options of the tool in hand, and the symmetry and the grid that the tools work with.

use egui::{Button, ComboBox, RichText, Ui};
use egui_material_icons::{MaterialIcon, icons::*};
use sandtable_content::{DefKey, Id, Kind, layout::Symmetry};
use sandtable_render::Picture;

use crate::{
    actions::Action,
    circuit::{emblem, kinds},
    editor::Editor,
    tools::{Brush, Snap, Tool},
    widgets::{action_button, named, picker, shortcut, with_icon},
};

pub(super) fn show(ui: &mut Ui, editor: &mut Editor) {
    let (project, level) = (editor.project(), editor.level().unwrap_or_default());
    match editor.tools.active {
        Tool::Block => block_picker(ui, &mut editor.tools.block),
        Tool::Unit | Tool::Mob => {
            let units = project
                .units
                .keys()
                .filter(|&id| project.kind_of(id) == id)
                .map(|id| (id, project.title(&DefKey::new(Kind::Unit, id.clone()))));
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
        tool if tool.paints() => painting(ui, editor, tool),
        tool if tool.selects_cells() => {
            let is_one = &mut editor.tools.selects_one_layer;
            ui.selectable_value(is_one, false, "Everything")
                .on_hover_text("The selection takes things, and the tiles of every layer that is shown and not locked");
            ui.selectable_value(is_one, true, "One layer").on_hover_text("The selection takes only this layer's tiles");
            layer_picker(ui, editor);
        }
        Tool::Decoration => layer_picker(ui, editor),
        Tool::Paste => flips(ui, editor),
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

fn painting(ui: &mut Ui, editor: &mut Editor, tool: Tool) {
    if let Some(pattern) = editor.tools.brush.pattern.clone().filter(|_| tool != Tool::Eraser) {
        let project = editor.project();
        ui.add(editor.thumbnail(Picture::of_tile(&project, &pattern.first().tile), 20.0));
        if pattern.size().element_product() > 1 {
            ui.weak(format!("{} × {}", pattern.size().x, pattern.size().y));
        }
    }
    ui.weak("on");
    layer_picker(ui, editor);
    let (brush, is_shape) = (&mut editor.tools.brush, matches!(tool, Tool::Rectangle | Tool::Ellipse));
    if is_shape {
        ui.checkbox(&mut brush.fills_shapes, "Filled");
    }
    let has_size = if is_shape { !brush.fills_shapes } else { tool == Tool::Eraser || brush.stamp_size().is_none() };
    if has_size && tool != Tool::Fill {
        let size = egui::DragValue::new(&mut brush.size).range(Brush::SIZES).speed(0.1).prefix("Size ");
        named(ui.add(size), "Brush size").on_hover_text("How many cells across it paints");
        if !is_shape {
            let icon = if brush.is_round { ICON_CIRCLE } else { ICON_SQUARE };
            let shape = ui.add(Button::new(RichText::new(icon.codepoint).size(15.0)).frame_when_inactive(false));
            brush.is_round ^= named(shape, "Round or square brush").on_hover_text("Round or square brush").clicked();
        }
    }
    if tool != Tool::Eraser {
        ui.spacing_mut().item_spacing.x = 0.0;
        action_button(ui, editor, Action::ToggleRandom);
        flips(ui, editor);
    }
}

fn flips(ui: &mut Ui, editor: &mut Editor) {
    for action in [Action::FlipAcross, Action::FlipDown, Action::TurnRight] {
        action_button(ui, editor, action);
    }
}

fn layer_picker(ui: &mut Ui, editor: &mut Editor) {
    let level = editor.level().unwrap_or_default();
    let layers = level.layers.iter().rev().map(|layer| (&layer.id, layer.id.title(&layer.name)));
    picker(ui, "Layer to paint on", &mut editor.tools.layer, layers);
}

pub(super) fn symmetry(ui: &mut Ui, editor: &mut Editor) {
    let about = |symmetry| match symmetry {
        Symmetry::Off => (ICON_FLIP, "No symmetry"),
        Symmetry::LeftAndRight => (ICON_BORDER_VERTICAL, "Left and right"),
        Symmetry::TopAndBottom => (ICON_BORDER_HORIZONTAL, "Top and bottom"),
        Symmetry::BothMirrors => (ICON_BORDER_INNER, "Both mirrors"),
        Symmetry::HalfTurn => (ICON_SYNC, "Half turn"),
        Symmetry::QuarterTurns => (ICON_CYCLONE, "Quarter turns"),
    };
    let hint = "Repeats every edit about the middle of the level, with the teams swapped";
    let hint = format!("{hint}   {}", shortcut(ui, Action::NextSymmetry));
    choice(ui, "Symmetry", &mut editor.tools.symmetry, &Symmetry::ALL, about).on_hover_text(hint);
}

pub(super) fn snap(ui: &mut Ui, editor: &mut Editor) {
    let about = |snap| match snap {
        Snap::Cells => (ICON_GRID_3X3, "Snap to cells"),
        Snap::Halves => (ICON_GRID_4X4, "Snap to halves"),
        Snap::Quarters => (ICON_GRID_ON, "Snap to quarters"),
        Snap::Off => (ICON_GRID_3X3_OFF, "No snapping"),
    };
    choice(ui, "Snapping", &mut editor.preferences.snap, &Snap::ALL, about)
        .on_hover_text("The grid that things are placed and moved on. Ctrl turns it off or on");
}

fn choice<T: Copy + PartialEq>(
    ui: &mut Ui,
    name: &str,
    chosen: &mut T,
    all: &[T],
    about: impl Fn(T) -> (MaterialIcon, &'static str),
) -> egui::Response {
    let title = |choice| with_icon(about(choice).0, about(choice).1);
    let picker = ComboBox::from_id_salt(name).width(0.0).selected_text(title(*chosen)).show_ui(ui, |ui| {
        all.iter().for_each(|&choice| _ = named(ui.selectable_value(chosen, choice, title(choice)), about(choice).1));
    });
    named(picker.response, name)
}
