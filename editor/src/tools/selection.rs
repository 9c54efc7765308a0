//! What is done to the selected cells and things together: moving, flipping, nudging and deleting.

use glam::{DVec2, IVec2, UVec2, Vec2};
use sandtable_content::{
    EditError, FieldPath, Id, LayerKey, Source,
    layout::{Landing, Piece},
    tiles::{Flips, Motion, Slot},
};

use super::{Thing, Tool};
use crate::{
    editor::{Editor, Selection},
    widgets::counted,
};

/// How far an arrow key moves things, in tiles.
const NUDGE: f64 = 0.1;

impl Editor {
    pub fn has_selection(&self) -> bool {
        self.tools.cells.is_some() || matches!(&self.selection, Selection::Things(paths) if !paths.is_empty())
    }

    pub fn selected_paths(&self) -> Vec<FieldPath> {
        self.selected_things().into_iter().map(|thing| thing.path).collect()
    }

    /// The layers whose tiles go with the selected cells.
    pub(super) fn selected_layers(&self) -> Vec<Id> {
        let is_taken = |id: &Id| !self.tools.selects_one_layer || Some(id) == self.tools.layer.as_ref();
        self.open_layers().into_iter().filter(|id| self.tools.cells.is_some() && is_taken(id)).collect()
    }

    /// `3 things`, or `the selection` if that has cells.
    pub(super) fn selection_in_words(&self) -> String {
        if self.tools.cells.is_some() { "the selection".into() } else { counted(self.selected_things().len(), "thing") }
    }

    pub(super) fn selected_piece(&self) -> Option<Piece> {
        self.piece_of(&self.selected_paths())
    }

    /// The selected cells with these things.
    pub(super) fn piece_of(&self, things: &[FieldPath]) -> Option<Piece> {
        let cells = self.tools.cells.clone().unwrap_or_else(|| self.no_cells().into());
        let project = (self.document.source(), &**self.document.project());
        Piece::take(project, &self.level, (&cells, &self.selected_layers()), things)
    }

    /// Gives what erases the selected cells and their images.
    fn cell_eraser(&self) -> impl Fn(&mut Source) -> Result<(), EditError> + use<> {
        let keys: Vec<LayerKey> = self.selected_layers().iter().map(|layer| self.layer_key(layer)).collect();
        let cells = self.tools.cells.as_ref().map(|cells| cells.with_images(&self.images())).unwrap_or_default();
        move |source| keys.iter().try_for_each(|key| source.layer_mut(key).map(|tiles| tiles.fill(&cells, Slot::EMPTY)))
    }

    /// `verb` names the step.
    pub fn delete_selection(&mut self, verb: &str) {
        let (things, id, level) = (self.selected_things(), self.level.clone(), self.level().unwrap_or_default());
        let mut paths: Vec<FieldPath> = things.iter().map(|thing| thing.path.clone()).collect();
        paths.extend(self.regions_left_unwatched(&level, &things));
        let erase = self.cell_eraser();
        self.edit(&format!("{verb} {}", self.selection_in_words()), |source| {
            erase(source).and_then(|()| source.remove_things(&id, paths))
        });
    }

    /// The things stay who they are, so whatever names them still does.
    pub(super) fn move_selection(&mut self, label: &str, motion: Motion) {
        let (id, level, images) = (self.level.clone(), self.level().unwrap_or_default(), self.images());
        let Some(bounds) = self.selection_bounds() else { return };
        let motion = kept_on_map(motion, bounds, level.cells().into());
        let (things, tiles, erase) = (self.selected_paths(), self.piece_of(&[]), self.cell_eraser());
        let moved = self.edit(label, |source| {
            erase(source)?;
            let landing = Landing { level: &id, motion, layer: None, images: &images };
            tiles.iter().try_for_each(|tiles| tiles.put(source, &level, &landing).map(drop))?;
            source.move_things(&level, &things, motion)
        });
        if let Some(cells) = self.tools.cells.clone().filter(|_| moved.is_some()) {
            self.hold_cells(cells.moved(motion, cells.size()));
        }
    }

    /// The top left and bottom right of what is selected, in tiles.
    pub fn selection_bounds(&self) -> Option<[DVec2; 2]> {
        let cells = self.tools.cells.as_ref().and_then(|cells| cells.bounds());
        cells.map(|corners| corners.map(|corner| corner.as_dvec2())).or_else(|| bounds_of(&self.selected_things()))
    }

    /// Things move a little, or a whole cell; selected cells always move a whole one.
    pub fn nudge(&mut self, way: IVec2, by_a_cell: bool) {
        let step = if by_a_cell || self.tools.cells.is_some() { 1.0 } else { NUDGE };
        self.move_selection(&format!("Nudge {}", self.selection_in_words()), Motion::by(way.as_dvec2() * step));
    }

    /// Flips or turns the piece in hand, or else the brush, or else the selection.
    pub fn flip(&mut self, flips: Flips) {
        if let Some(hand) = self.tools.hand.as_mut().filter(|_| self.tools.active == Tool::Paste) {
            hand.flips = hand.flips.then(flips);
        } else if let Some([low, high]) = self.selection_bounds().filter(|_| !self.tools.active.paints()) {
            let cells = [low.floor(), high.ceil().max(low.floor() + 1.0)].map(|corner| corner.as_ivec2());
            let size = cells[1] - cells[0];
            // Where a turn cannot keep the middle, a wide box gives way one way and a tall one the other, so none drifts.
            let middle = (cells[0] + cells[1]).as_dvec2() / 2.0 + if size.x > size.y { -0.25 } else { 0.25 };
            let label = format!("{} {}", if flips.mirrors() { "Flip" } else { "Turn" }, self.selection_in_words());
            self.move_selection(&label, Motion::placing(cells, flips, middle));
        } else {
            self.tools.brush.flip(flips);
        }
    }

    /// Points go to the middle of their cell, and areas to the nearest corner.
    pub fn snap_selection(&mut self) {
        let (things, level, snap) =
            (self.selected_paths(), self.level().unwrap_or_default(), self.preferences.snap.on());
        self.edit(&format!("Snap {}", counted(things.len(), "thing")), |source| {
            source.move_each_thing(&level, &things, |[low, high]| {
                let to = if low == high { snap.place(low.as_vec2()) } else { snap.length(low.as_vec2()) };
                Motion::by(to.as_dvec2() - low)
            })
        });
    }
}

pub(super) fn bounds_of(things: &[Thing]) -> Option<[DVec2; 2]> {
    let areas = things.iter().map(|thing| [thing.at - thing.half_size, thing.at + thing.half_size]);
    // Places are written in few digits, which the conversion to and from single precision must not disturb.
    let exact = |corner: Vec2| (corner.as_dvec2() * 1e3).round() / 1e3;
    areas.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).map(|corners| corners.map(exact))
}

/// Holds back a motion, by whole cells, that would take any of `bounds` off a level. What is off it may stay as far off.
pub(super) fn kept_on_map(motion: Motion, bounds: [DVec2; 2], size: UVec2) -> Motion {
    let [low, high] = motion.area(bounds);
    // A point on the far edge is outside, though an area may end there.
    let edge = size.as_dvec2()
        - DVec2::select(bounds[1].cmpeq(bounds[1].floor()) & high.cmpgt(low), DVec2::ZERO, DVec2::splat(1e-6));
    let step = if motion.shift == motion.shift.round() { 1.0 } else { 0.01 };
    let excess = |past: DVec2| (past.max(DVec2::ZERO) / step - 1e-9).ceil() * step;
    let back = excess(bounds[0].min(DVec2::ZERO) - low) - excess(high - edge.max(bounds[1]));
    Motion { shift: motion.shift + back, ..motion }
}
