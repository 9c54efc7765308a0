//! One application of a painting tool, with its mirror images. It is previewed and painted from the same cells.

use std::sync::Arc;

use glam::IVec2;

use crate::EditError;
use crate::tiles::{CellSet, Flips, Motion, Pattern, Slot, Stamp, TileLayer};

/// What a stroke leaves in its cells.
#[derive(Clone, Debug)]
pub enum Ink {
    Eraser,
    /// The pattern, over and over from this cell.
    Repeated(Arc<Pattern>, IVec2),
    /// Any of the pattern's tiles, by this seed.
    Random(Arc<Pattern>, u64),
}

pub struct Stroke {
    ink: Ink,
    drawn: CellSet,
    images: Vec<Motion>,
    /// With the images.
    cells: CellSet,
}

impl Stroke {
    /// Each of the `images` repeats what is drawn. Nothing is painted outside the selection, if there is one.
    pub fn new(drawn: CellSet, ink: Ink, images: Vec<Motion>, selection: Option<&CellSet>) -> Self {
        let mut drawn = drawn;
        selection.into_iter().for_each(|selection| drawn.intersect(selection));
        Self { ink, cells: drawn.with_images(&images), drawn, images }
    }

    pub fn cells(&self) -> &CellSet {
        &self.cells
    }

    pub fn stamp_at(&self, cell: IVec2) -> Option<Stamp> {
        let (from, flips) = self.origins()(cell);
        let stamp = self.pattern()?.tiles.stamp_of(self.slot_at(from))?;
        Some(stamp.turned(flips))
    }

    pub fn paint(&self, layer: &mut TileLayer) -> Result<(), EditError> {
        let Some(pattern) = self.pattern() else {
            layer.fill(&self.cells, Slot::EMPTY);
            return Ok(());
        };
        let (slots, origin_of) = (layer.adopt(&pattern.tiles, &CellSet::all(pattern.size))?, self.origins());
        let is_single = pattern.size.element_product() == 1;
        if is_single && (self.images.is_empty() || !pattern.first().tile.turns()) {
            layer.fill(&self.cells, slots.translate(pattern.slots[0], Flips::default()));
            return Ok(());
        }
        layer.paint(&self.cells, |cell| {
            let (from, flips) = origin_of(cell);
            Some(slots.translate(self.slot_at(from), flips)).filter(|&slot| slot != Slot::EMPTY)
        });
        Ok(())
    }

    fn pattern(&self) -> Option<&Pattern> {
        match &self.ink {
            Ink::Eraser => None,
            Ink::Repeated(pattern, _) | Ink::Random(pattern, _) => Some(pattern),
        }
    }

    fn slot_at(&self, cell: IVec2) -> Slot {
        match &self.ink {
            Ink::Eraser => Slot::EMPTY,
            Ink::Repeated(pattern, origin) => pattern.repeated(cell, *origin),
            Ink::Random(pattern, seed) => pattern.drawn(cell, *seed),
        }
    }

    fn origins(&self) -> impl Fn(IVec2) -> (IVec2, Flips) {
        self.drawn.origins(&self.images)
    }
}

impl CellSet {
    pub fn with_images(&self, images: &[Motion]) -> Self {
        let mut cells = self.clone();
        images.iter().for_each(|&image| cells.add(&self.moved(image, self.size())));
        cells
    }

    /// Gives the one of these cells of which a cell is an image, and the flips between them.
    ///
    /// Where the cells overlap their own image, the first in reading order decides for both sides.
    pub fn origins(&self, images: &[Motion]) -> impl Fn(IVec2) -> (IVec2, Flips) + use<'_> {
        let ways_back: Vec<_> = images.iter().map(|image| (image.inverse().of_cells(), image.flips)).collect();
        move |cell| {
            let own = (cell, Flips::default());
            if ways_back.is_empty() {
                return own;
            }
            let origins = std::iter::once(own).chain(ways_back.iter().map(|(back, flips)| (back(cell), *flips)));
            origins.filter(|(from, _)| self.contains(*from)).min_by_key(|(from, _)| (from.y, from.x)).unwrap_or(own)
        }
    }
}
