//! Selecting cells: by rectangle, by wand, and by their tile.

use std::{collections::BTreeSet, sync::Arc};

use egui::Modifiers;
use glam::IVec2;
use sandtable_content::{
    FieldPath,
    tiles::{CellSet, Motion},
};

use super::{Drag, Thing, Tool, ToolInput, cell_at, dragged_box};
use crate::editor::{Editor, Selection};

impl Editor {
    pub fn no_cells(&self) -> CellSet {
        CellSet::none(self.level().unwrap_or_default().cells())
    }

    pub fn cells_in_box(&self, corners: [IVec2; 2]) -> CellSet {
        let mut cells = self.no_cells();
        cells.insert_box(corners);
        cells
    }

    pub(super) fn mark(&mut self, input: ToolInput) {
        let lifts = matches!(input, ToolInput::Press(at, modifiers) if self.would_lift(cell_at(at), modifiers));
        match (input, &mut self.tools.drag) {
            (ToolInput::Press(at, _), _) if lifts => {
                let (from, piece) = (cell_at(at), self.selected_piece().map(Arc::new));
                self.tools.drag = Drag::Carrying { from, to: from, piece };
            }
            (ToolInput::Press(at, pressed), _) if self.tools.active == Tool::Marquee => {
                self.tools.drag = Drag::Marking { from: cell_at(at), to: None, pressed }
            }
            (ToolInput::Press(at, modifiers), _) => {
                self.cells_to_mark(cell_at(at)).into_iter().for_each(|cells| self.combine_cells(cells, modifiers))
            }
            (ToolInput::Move(at, _), Drag::Marking { from, to, .. }) if to.is_some() || cell_at(at) != *from => {
                *to = Some(cell_at(at))
            }
            (ToolInput::Move(at, _), Drag::Carrying { to, .. }) => *to = cell_at(at),
            _ => {}
        }
    }

    /// Whether pressing here would take hold of the selection, to move it.
    pub fn would_lift(&self, cell: IVec2, modifiers: Modifiers) -> bool {
        let is_selected = self.tools.cells.as_ref().is_some_and(|cells| cells.contains(cell));
        is_selected && self.tools.active == Tool::Marquee && modifiers.is_none()
    }

    /// What the tool would select if it were pressed at this cell, or let go now.
    pub fn cells_to_mark(&mut self, cell: IVec2) -> Option<CellSet> {
        match (self.tools.active, &self.tools.drag) {
            (_, &Drag::Marking { from, to, pressed }) => Some(self.marked_box(from, to.unwrap_or(from), pressed)),
            (Tool::Wand, _) => self.flood_from(cell, false),
            (Tool::SameTile, _) => self.cells_like(cell),
            _ => Some(self.cells_in_box([cell, cell + 1])),
        }
    }

    /// Pressed during the drag, Shift makes it a square and Ctrl centres it.
    fn marked_box(&self, from: IVec2, to: IVec2, pressed: Modifiers) -> CellSet {
        let now = self.modifiers();
        self.cells_in_box(dragged_box(from, to, now.shift && !pressed.shift, now.command && !pressed.command))
    }

    pub(super) fn finish_marking(&mut self, from: IVec2, to: Option<IVec2>, pressed: Modifiers) {
        match to {
            None if pressed.is_none() && self.tools.cells.is_some() => self.select_cells(self.no_cells()),
            _ => self.combine_cells(self.marked_box(from, to.unwrap_or(from), pressed), pressed),
        }
    }

    pub(super) fn finish_carrying(&mut self, from: IVec2, to: IVec2) {
        if from == to {
            self.select_cells(self.no_cells());
        } else {
            self.move_selection("Move the selection", Motion::by(to - from));
        }
    }

    /// Shift adds to the selection, Ctrl takes from it, and both keep what they have in common.
    fn combine_cells(&mut self, mut cells: CellSet, modifiers: Modifiers) {
        let mut selected = self.tools.cells.as_deref().cloned().unwrap_or_else(|| self.no_cells());
        match (modifiers.shift, modifiers.command) {
            (false, false) => {}
            (true, false) => cells.add(&selected),
            (true, true) => cells.intersect(&selected),
            (false, true) => {
                selected.subtract(&cells);
                cells = selected;
            }
        }
        self.select_cells(cells);
    }

    /// With the things that stand on them, unless only the layer in hand is selected from.
    pub fn select_cells(&mut self, cells: CellSet) {
        let is_on = |thing: &Thing| {
            let reach = (thing.half_size - 0.01).max(glam::Vec2::ZERO);
            [thing.at - reach, thing.at + reach].iter().all(|&corner| cells.contains(cell_at(corner)))
        };
        let things = self.things().filter(|thing| !self.tools.selects_one_layer && is_on(thing));
        self.selection = Selection::Things(things.map(|thing| thing.path).collect());
        self.hold_cells(cells);
    }

    pub(super) fn hold_cells(&mut self, cells: CellSet) {
        (self.tools.cells, self.tools.flood) = ((!cells.is_empty()).then(|| cells.into()), None);
    }

    /// Every cell, or with the tools for things every thing.
    pub fn select_all(&mut self) {
        if self.tools.active.works_on_cells() {
            self.select_cells(self.no_cells().inverted());
        } else {
            self.select_things(self.things().map(|thing| thing.path).collect());
        }
    }

    pub fn invert_selection(&mut self) {
        if self.tools.cells.is_some() || self.tools.active.works_on_cells() {
            return self.select_cells(self.tools.cells.as_deref().unwrap_or(&self.no_cells()).inverted());
        }
        let selected = BTreeSet::from_iter(self.selected_paths());
        self.select_things(self.things().map(|thing| thing.path).filter(|path| !selected.contains(path)).collect());
    }

    /// And no cells.
    pub fn select_things(&mut self, things: Vec<FieldPath>) {
        (self.selection, self.tools.cells) = (Selection::Things(things), None);
    }
}
