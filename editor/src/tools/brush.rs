//! What the painting tools hold, and taking that up from the palette or the map.

use std::{collections::BTreeMap, sync::Arc};

use glam::{IVec2, UVec2};
use sandtable_content::{
    Id, Project,
    tiles::{CellSet, Flips, Form, Ink, Pattern, SheetCell, Stamp, TileRef},
};

use super::Tool;
use crate::editor::{Editor, Selection};

pub(crate) struct Brush {
    pub pattern: Option<Arc<Pattern>>,
    /// In cells across. It is also how thick lines and outlines are.
    pub size: i32,
    pub is_round: bool,
    /// Each cell takes any of the pattern's tiles.
    pub is_random: bool,
    /// Rectangles and ellipses are solid, not outlines.
    pub fills_shapes: bool,
    /// Changes after each stroke, so that painting a cell again draws again.
    pub(super) seed: u64,
    /// By their number keys.
    stored: BTreeMap<usize, Arc<Pattern>>,
}

impl Default for Brush {
    fn default() -> Self {
        let stored = BTreeMap::new();
        Self { pattern: None, size: 1, is_round: false, is_random: false, fills_shapes: true, seed: 0, stored }
    }
}

impl Brush {
    pub const SIZES: std::ops::RangeInclusive<i32> = 1..=64;

    pub fn hold(&mut self, pattern: impl Into<Pattern>) {
        self.pattern = Some(Arc::new(pattern.into()));
    }

    pub fn flip(&mut self, flips: Flips) {
        self.pattern = self.pattern.as_ref().map(|pattern| pattern.flipped(flips).into());
    }

    pub fn grow(&mut self, cells: i32) {
        self.size = (self.size + cells).clamp(*Self::SIZES.start(), *Self::SIZES.end());
    }

    /// The size of a pattern that is put down whole, which then takes the place of the brush's own size.
    pub fn stamp_size(&self) -> Option<IVec2> {
        let size = self.pattern.as_ref()?.size().as_ivec2();
        (size != IVec2::ONE && !self.is_random).then_some(size)
    }

    /// A pattern repeats from `origin`.
    pub(super) fn ink(&self, origin: IVec2) -> Option<Ink> {
        let pattern = self.pattern.clone()?;
        Some(if self.is_random { Ink::Random(pattern, self.seed) } else { Ink::Repeated(pattern, origin) })
    }

    /// Adds what one touch of the brush covers.
    pub(super) fn touch(&self, cells: &mut CellSet, at: IVec2) {
        let corner = at - (self.size - 1) / 2;
        cells.insert_form(if self.is_round { Form::Ellipse } else { Form::Rectangle }, [corner, corner + self.size]);
    }

    /// Lets go of tiles that the project no longer has, and takes its first tile rather than hold none.
    pub(super) fn drop_what_is_gone(&mut self, project: &Project) {
        let exists = |tile: &TileRef| match tile {
            TileRef::Tile(id) => project.tiles.contains_key(id),
            TileRef::Sheet(id, _) => project.tilesets.contains_key(id),
        };
        if !self.pattern.as_ref().is_some_and(|pattern| pattern.tiles().palette().all(exists)) {
            let first = project.tiles.keys().next().map(|id| Stamp::from(TileRef::Tile(id.clone())));
            self.pattern = first.map(|stamp| Arc::new(stamp.into()));
        }
    }
}

impl Editor {
    /// Takes what the layer that is being painted holds in a box, or else the topmost one that shows anything there.
    pub(super) fn pick_tiles(&mut self, corners: [IVec2; 2]) {
        let (project, level) = (self.project(), self.level.clone());
        let cells = self.cells_in_box(corners);
        let mut layers: Vec<_> = project.layers_of(&level).filter(|(layer, _)| layer.visible).collect();
        layers.sort_by_key(|(layer, _)| Some(&layer.id) == self.tools.layer.as_ref());
        match layers.iter().rev().find_map(|(_, tiles)| Pattern::cut(tiles, &cells)) {
            Some(pattern) if pattern.size() == UVec2::ONE => self.take_up_tile(pattern.first()),
            Some(pattern) => self.take_up_pattern(pattern.into()),
            None => {}
        }
    }

    /// Makes a tile the one to paint with, and shows it in the inspector.
    pub fn take_up_tile(&mut self, stamp: Stamp) {
        self.selection = match &stamp.tile {
            TileRef::Sheet(tileset, cell) => Selection::Pictures(tileset.clone(), vec![*cell]),
            tile => Selection::Value(tile.definition().path()),
        };
        self.take_up_pattern(Arc::new(stamp.into()));
    }

    /// Paints with pictures as they lie in their sheet.
    pub fn take_up_pictures(&mut self, tileset: &Id, cells: &[SheetCell]) {
        let stamp = |cell: &SheetCell| {
            (UVec2::new(cell.column.into(), cell.row.into()), TileRef::Sheet(tileset.clone(), *cell).into())
        };
        Pattern::of(cells.iter().map(stamp)).into_iter().for_each(|pattern| self.tools.brush.hold(pattern));
    }

    /// Adds a tile to those that the brush draws from at random.
    pub fn mix_in_tile(&mut self, stamp: Stamp) {
        let Some(Ok(mixed)) = self.tools.brush.pattern.as_ref().map(|pattern| pattern.extended(&stamp)) else { return };
        self.take_up_pattern(mixed.into());
        self.tools.brush.is_random = true;
    }

    fn take_up_pattern(&mut self, pattern: Arc<Pattern>) {
        self.tools.brush.pattern = Some(pattern);
        let uses_it = self.tools.active.paints() || self.tools.active == Tool::Decoration;
        if self.play.live().is_none() && (!uses_it || self.tools.active == Tool::Eraser) {
            self.take_tool(Tool::Brush);
        }
    }

    /// Turns the palette to the level's own tileset.
    pub fn take_up_first_painted_tile(&mut self) {
        let project = self.project();
        let first = project.layers_of(&self.level).find_map(|(_, tiles)| tiles.palette().next().cloned());
        first.into_iter().for_each(|tile| self.tools.brush.hold(Stamp::from(tile)));
    }

    pub fn store_stamp(&mut self, number: usize) {
        if let Some(pattern) = self.tools.brush.pattern.clone() {
            self.tools.brush.stored.insert(number, pattern);
            self.notices.info(format!("Press {number} to paint with these tiles again."));
        }
    }

    pub fn recall_stamp(&mut self, number: usize) {
        self.tools.brush.stored.get(&number).cloned().into_iter().for_each(|pattern| self.take_up_pattern(pattern));
    }
}
