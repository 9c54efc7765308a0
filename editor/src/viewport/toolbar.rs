//! The tools above the map, and under them the options of the one in hand.

use egui::{Align, Layout, Separator, Ui};

use super::tool_options;
use crate::{actions::Action, editor::Editor, tools::Tool, widgets::action_button};

pub(super) fn show(ui: &mut Ui, editor: &mut Editor) {
    // A match needs the room, so there the options stand beside the few tools that it has, unless one of the others is in hand.
    let is_brief = editor.play.live().is_some() && !editor.play.allows_editing();
    let has_options = !is_brief && (editor.play.live().is_none() || editor.tools.active != Tool::Select);
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.horizontal(|ui| {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (1.0, 4.0);
        for (action, tool) in Action::ALL.iter().filter_map(|&action| Some((action, action.tool()?))) {
            if matches!(tool, Tool::Brush | Tool::Unit) && !is_brief {
                ui.add(Separator::default().spacing(7.0));
            }
            if tool.works_in_play() || !is_brief {
                action_button(ui, editor, action);
            }
        }
        ui.add(Separator::default().spacing(7.0));
        if is_brief {
            ui.spacing_mut().item_spacing.x = 6.0;
            tool_options::show(ui, editor);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| views(ui, editor));
    });
    if has_options {
        ui.horizontal(|ui| {
            ui.set_min_height(24.0);
            ui.spacing_mut().button_padding.x = 4.0;
            tool_options::symmetry(ui, editor);
            if !editor.tools.active.works_on_cells() && editor.tools.active != Tool::Paste {
                tool_options::snap(ui, editor);
            }
            ui.separator();
            tool_options::show(ui, editor);
        });
    }
}

fn views(ui: &mut Ui, editor: &mut Editor) {
    ui.spacing_mut().item_spacing.x = 1.0;
    for action in [
        Action::ZoomToFit,
        Action::ToggleGrid,
        Action::ToggleRoutes,
        Action::ToggleFlow,
        Action::ToggleCoverage,
        Action::ToggleRegions,
        Action::ToggleLogic,
    ] {
        // Those that there is no room for are still in the View menu.
        if ui.available_width() >= 28.0 {
            action_button(ui, editor, action);
        }
    }
}
