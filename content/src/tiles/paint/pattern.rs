//! The tiles that a brush holds.

use glam::{IVec2, UVec2};

use crate::EditError;
use crate::tiles::{CellSet, Flips, Motion, Slot, Stamp, TileLayer};

/// A box of tiles, of which some cells may be empty.
#[derive(Clone, Debug)]
pub struct Pattern {
    pub(super) size: UVec2,
    pub(super) tiles: TileLayer,
    /// The cells that are not empty, or a fair sample of them, to draw from at random.
    pub(super) slots: Vec<Slot>,
}

impl From<Stamp> for Pattern {
    fn from(stamp: Stamp) -> Self {
        Self::of([(UVec2::ZERO, stamp)]).expect("one tile makes a pattern")
    }
}

impl Pattern {
    /// The smallest box around these tiles, unless there are none or more than a layer holds.
    pub fn of(stamps: impl IntoIterator<Item = (UVec2, Stamp)>) -> Option<Self> {
        let (mut tiles, mut size) = (TileLayer::default(), UVec2::ZERO);
        for (cell, stamp) in stamps {
            let slot = tiles.slot_for(Some(&stamp)).ok()?;
            tiles.set(cell.into(), slot);
            size = size.max(cell + 1);
        }
        Self::cut(&tiles, &tiles.painted_among(&CellSet::all(size)))
    }

    /// What a layer holds in some cells, unless they are all empty.
    pub fn cut(layer: &TileLayer, cells: &CellSet) -> Option<Self> {
        let [low, high] = cells.bounds()?;
        let (mut tiles, size) = (TileLayer::default(), (high - low).as_uvec2());
        tiles.copy(layer, cells, Motion::by(-low), size).ok()?;
        Self::new(size, tiles)
    }

    fn new(size: UVec2, tiles: TileLayer) -> Option<Self> {
        const MOST_SAMPLED: usize = 1 << 16;
        let slots = (0..size.y).flat_map(|y| tiles.row(y)).flat_map(|(_, row)| row);
        let slots: Vec<Slot> = slots.copied().filter(|&slot| slot != Slot::EMPTY).take(MOST_SAMPLED).collect();
        (!slots.is_empty()).then_some(Self { size, tiles, slots })
    }

    pub fn size(&self) -> UVec2 {
        self.size
    }

    pub fn tiles(&self) -> &TileLayer {
        &self.tiles
    }

    /// The first in reading order.
    pub fn first(&self) -> Stamp {
        self.tiles.stamp_of(self.slots[0]).expect("only slots that hold a tile are listed")
    }

    /// With the box and each tile in it flipped.
    pub fn flipped(&self, flips: Flips) -> Self {
        let [low, high] = Motion { flips, ..Motion::default() }.area([Default::default(), self.size.as_dvec2()]);
        let (back, size) = (Motion { flips, shift: -low }.inverse().of_cells(), (high - low).as_uvec2());
        let mut tiles = self.tiles.clone();
        tiles.fill(&CellSet::all(self.size), Slot::EMPTY);
        tiles.paint(&CellSet::all(size), |cell| {
            let slot = self.tiles.slot(back(cell).as_uvec2().into());
            (slot != Slot::EMPTY).then(|| slot.with_flips(slot.flips().then(flips)))
        });
        Self::new(size, tiles).expect("flipping loses no tile")
    }

    /// With another tile at the end of its first row.
    pub fn extended(&self, stamp: &Stamp) -> Result<Self, EditError> {
        let mut tiles = self.tiles.clone();
        let slot = tiles.slot_for(Some(stamp))?;
        tiles.set([self.size.x, 0], slot);
        Ok(Self::new(self.size + UVec2::X, tiles).expect("it has a tile"))
    }

    /// The slot for a cell, where the pattern repeats from `origin`.
    pub(super) fn repeated(&self, cell: IVec2, origin: IVec2) -> Slot {
        self.tiles.slot((cell - origin).rem_euclid(self.size.as_ivec2()).as_uvec2().into())
    }

    /// The same cell and seed always draw the same slot, so that a preview shows what will be painted.
    pub(super) fn drawn(&self, cell: IVec2, seed: u64) -> Slot {
        let hash = xxhash_rust::xxh3::xxh3_64_with_seed(bytemuck::bytes_of(&cell.to_array()), seed);
        self.slots[(((hash >> 32) * self.slots.len() as u64) >> 32) as usize]
    }
}
