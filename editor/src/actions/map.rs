//! The actions that work on the map: its selection, its brush, its layers and its view.

use glam::IVec2;
use sandtable_content::{layout::Symmetry, tiles::Flips};

use super::{Action, Menu};
use crate::{dialogs::Dialog, editor::Editor, panels::Panel, tools::Switch};

impl Action {
    /// Whether there is anything for it to act on. A match that is under way cannot take on a change to its map.
    pub(super) fn suits_the_map(self, editor: &Editor) -> bool {
        let can_edit = editor.play.allows_editing() && editor.level().is_some();
        let layer = || editor.active_layer().map(|(index, _)| index).filter(|_| can_edit);
        let is_below_top = |index| index + 1 < editor.level().unwrap_or_default().layers.len();
        match self {
            Self::Cut | Self::Copy | Self::SavePrefab | Self::SnapToGrid => can_edit && editor.has_selection(),
            Self::Paste | Self::PasteInPlace => can_edit && editor.clipboard.is_some(),
            Self::FlipAcross | Self::FlipDown | Self::TurnRight | Self::TurnLeft | Self::InvertSelection => can_edit,
            Self::Resize | Self::CropToContents | Self::AddLayer => can_edit,
            Self::GoToCell => editor.level().is_some(),
            Self::CropToSelection | Self::CopyToLayer => can_edit && editor.tools.cells.is_some(),
            Self::MoveToLayer => {
                Self::CopyToLayer.is_enabled(editor) && editor.active_layer().is_some_and(|it| !it.1.locked)
            }
            Self::RaiseLayer | Self::LayerAbove => layer().is_some_and(is_below_top),
            Self::LowerLayer | Self::LayerBelow => layer().is_some_and(|index| index > 0),
            Self::MergeLayer => layer().zip(editor.level()).is_some_and(|(index, level)| {
                index > 0
                    && level.layers[index].image.is_none()
                    && level.layers[index - 1..=index].iter().all(|layer| !layer.locked)
            }),
            _ => match self.describe().menu {
                Menu::Level => layer().is_some(),
                Menu::Nudge => can_edit && editor.has_selection(),
                _ => self.tool().is_none_or(|tool| editor.play.allows_editing() || tool.works_in_play()),
            },
        }
    }

    pub(super) fn run_on_the_map(self, editor: &mut Editor) {
        match self {
            Self::Cut => _ = editor.copy().then(|| editor.delete_selection("Cut")),
            Self::Copy => _ = editor.copy(),
            Self::Paste | Self::PasteInPlace => editor.paste(self == Self::PasteInPlace),
            Self::Duplicate if let Some(room) = editor.selected_room() => editor.take_up_room(room),
            Self::Duplicate => editor.duplicate_selection(),
            Self::Delete => editor.delete_selection("Delete"),
            Self::Rename => {
                editor.wants_typing = editor.selected_layer().cloned();
                editor.wanted_panels.push(Panel::Layers);
            }
            Self::SavePrefab => editor.prompt = Some(Dialog::Prefab(String::new()).into()),
            Self::FlipAcross => editor.flip(Flips::HORIZONTAL),
            Self::FlipDown => editor.flip(Flips::VERTICAL),
            Self::TurnRight => editor.flip(Flips::CLOCKWISE),
            Self::TurnLeft => editor.flip(Flips::ANTICLOCKWISE),
            Self::SnapToGrid => editor.snap_selection(),
            Self::SelectAll => editor.select_all(),
            Self::SelectNone => editor.select_things(Vec::new()),
            Self::InvertSelection => editor.invert_selection(),

            Self::ZoomIn => editor.viewport.zoom_by(1.5),
            Self::ZoomOut => editor.viewport.zoom_by(1.0 / 1.5),
            Self::ActualSize => {
                let pixels = editor.level().unwrap_or_default().cell_pixels[0].0 as f32;
                editor.viewport.zoom_by(pixels / editor.ctx.pixels_per_point() / editor.viewport.zoom())
            }
            Self::GoToCell => editor.prompt = Some(Dialog::GoTo(String::new()).into()),
            Self::ToggleMinimap => editor.preferences.hides_minimap ^= true,
            Self::ToggleNotes => editor.viewport.shows_notes ^= true,

            Self::Resize => editor.prompt = Some(Dialog::resize(editor).into()),
            Self::CropToSelection => editor.crop_to_selection(),
            Self::CropToContents => editor.crop_to_contents(),
            Self::AddLayer => editor.add_empty_layer(),
            Self::DuplicateLayer => editor.duplicate_layer(),
            Self::CopyToLayer | Self::MoveToLayer => editor.layer_from_selection(self == Self::MoveToLayer),
            Self::MergeLayer => editor.merge_layer_down(),
            Self::DeleteLayer => editor.delete_layer(),
            Self::RaiseLayer => editor.shift_layer(1),
            Self::LowerLayer => editor.shift_layer(-1),
            Self::LayerAbove => editor.step_layer(1),
            Self::LayerBelow => editor.step_layer(-1),
            Self::HideLayer | Self::HideOthers => editor.switch_active_layer(Switch::Hidden, self == Self::HideOthers),
            Self::LockLayer | Self::LockOthers => editor.switch_active_layer(Switch::Locked, self == Self::LockOthers),

            Self::ToggleRandom => editor.tools.brush.is_random ^= true,
            Self::LargerBrush => editor.tools.brush.grow(1),
            Self::SmallerBrush => editor.tools.brush.grow(-1),
            Self::NextSymmetry => {
                editor.tools.symmetry = Symmetry::ALL[(editor.tools.symmetry as usize + 1) % Symmetry::ALL.len()]
            }
            Self::ToggleRightButton => editor.preferences.right_button_erases ^= true,

            Self::NudgeLeft | Self::ShoveLeft => editor.nudge(IVec2::NEG_X, self == Self::ShoveLeft),
            Self::NudgeRight | Self::ShoveRight => editor.nudge(IVec2::X, self == Self::ShoveRight),
            Self::NudgeUp | Self::ShoveUp => editor.nudge(IVec2::NEG_Y, self == Self::ShoveUp),
            Self::NudgeDown | Self::ShoveDown => editor.nudge(IVec2::Y, self == Self::ShoveDown),
            _ => self.tool().into_iter().for_each(|tool| editor.take_tool(tool)),
        }
    }
}
