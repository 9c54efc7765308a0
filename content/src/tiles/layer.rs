//! A grid of tiles whose copies share every chunk that they have not changed.

use std::{ops::Range, sync::Arc};

use indexmap::IndexSet;

use super::{Flips, Stamp, TileRef};
use crate::{EditError, limits};

/// The side of a chunk, and the number of rows in one tile file.
pub const BAND_ROWS: u32 = 64;
const SIDE: usize = BAND_ROWS as usize;

/// A column and a row of a level.
pub type Cell = [u32; 2];

/// What a cell holds: 0, or one more than a palette index, above three bits of [`Flips`].
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Slot(u32);

impl Slot {
    pub const EMPTY: Self = Self(0);

    pub fn palette_index(self) -> Option<usize> {
        self.number().checked_sub(1)
    }

    /// One more than its palette index, or 0.
    pub(super) fn number(self) -> usize {
        self.0 as usize >> 3
    }

    /// Its place in a table that has eight for each [`Self::number`], one for each way round.
    pub(super) fn code(self) -> usize {
        self.0 as usize
    }

    pub(super) fn of_code(code: usize) -> Self {
        Self(code as u32)
    }

    pub fn flips(self) -> Flips {
        Flips::from_bits(self.0)
    }

    pub(crate) fn with_flips(self, flips: Flips) -> Self {
        Self(self.0 & !7 | u32::from(flips.0))
    }
}

pub(super) type Chunk = [Slot; SIDE * SIDE];
type Band = Vec<Option<Arc<Chunk>>>;

/// A layer has no size of its own: the level's size decides how much of it is used.
#[derive(Clone, Debug, Default)]
pub struct TileLayer {
    palette: Arc<IndexSet<TileRef>>,
    bands: Vec<Option<Arc<Band>>>,
}

fn same_allocation<T>(a: Option<&Arc<T>>, b: Option<&Arc<T>>) -> bool {
    a.map(Arc::as_ptr) == b.map(Arc::as_ptr)
}

fn within_chunk([x, y]: Cell) -> usize {
    y as usize % SIDE * SIDE + x as usize % SIDE
}

fn grown_to<T: Default + Clone>(items: &mut Vec<T>, index: usize) -> &mut T {
    if items.len() <= index {
        items.resize(index + 1, T::default());
    }
    &mut items[index]
}

impl TileLayer {
    /// Every tile that has been painted here, though some may since have been painted over.
    pub fn palette(&self) -> impl ExactSizeIterator<Item = &TileRef> {
        self.palette.iter()
    }

    pub(crate) fn tile(&self, slot: Slot) -> Option<&TileRef> {
        self.palette.get_index(slot.palette_index()?)
    }

    pub fn stamp_at(&self, cell: Cell) -> Option<Stamp> {
        self.stamp_of(self.slot(cell))
    }

    pub fn stamp_of(&self, slot: Slot) -> Option<Stamp> {
        Some(Stamp { tile: self.tile(slot)?.clone(), flips: slot.flips() })
    }

    pub fn slot(&self, [x, y]: Cell) -> Slot {
        self.chunk([x / BAND_ROWS, y / BAND_ROWS]).map_or(Slot::EMPTY, |chunk| chunk[within_chunk([x, y])])
    }

    pub(super) fn knows(&self, tile: &TileRef) -> bool {
        self.palette.contains(tile)
    }

    /// The slot that stands for `stamp` on this layer, or the empty one.
    pub fn slot_for(&mut self, stamp: Option<&Stamp>) -> Result<Slot, EditError> {
        let Some(stamp) = stamp else { return Ok(Slot::EMPTY) };
        let index = match self.palette.get_index_of(&stamp.tile) {
            Some(index) => index,
            None if self.palette.len() < limits::TILES_PER_LAYER => {
                Arc::make_mut(&mut self.palette).insert_full(stamp.tile.clone()).0
            }
            None => {
                return Err(EditError(format!("a layer holds at most {} different tiles", limits::TILES_PER_LAYER)));
            }
        };
        Ok(Slot((index as u32 + 1) << 3).with_flips(stamp.flips))
    }

    pub fn set(&mut self, [x, y]: Cell, slot: Slot) {
        self.set_run(x..x + 1, y, slot);
    }

    /// Chunks that already hold `slot` there stay shared.
    pub(crate) fn set_run(&mut self, columns: Range<u32>, y: u32, slot: Slot) {
        let mut x = columns.start;
        while x < columns.end {
            let len = (BAND_ROWS - x % BAND_ROWS).min(columns.end - x);
            let chunk = [x / BAND_ROWS, y / BAND_ROWS];
            let start = within_chunk([x, y]);
            let run = start..start + len as usize;
            if self.chunk(chunk).map_or(slot != Slot::EMPTY, |held| held[run.clone()].iter().any(|&old| old != slot)) {
                self.chunk_mut(chunk)[run].fill(slot);
            }
            x += len;
        }
    }

    /// Sets the cells from one onward, along its row.
    pub fn set_row(&mut self, [mut x, y]: Cell, mut slots: &[Slot]) {
        while !slots.is_empty() {
            let (part, rest) = slots.split_at(slots.len().min(SIDE - x as usize % SIDE));
            let chunk = [x / BAND_ROWS, y / BAND_ROWS];
            if self.chunk(chunk).is_some() || part.iter().any(|&slot| slot != Slot::EMPTY) {
                self.chunk_mut(chunk)[within_chunk([x, y])..][..part.len()].copy_from_slice(part);
            }
            (x, slots) = (x + part.len() as u32, rest);
        }
    }

    /// The stretches of a row that may hold tiles, each with the column at which it starts.
    pub fn row(&self, y: u32) -> impl Iterator<Item = (u32, &[Slot])> {
        let chunks = self.band(y / BAND_ROWS).into_iter().flat_map(|band| (0..).zip(band.iter()));
        chunks.filter_map(move |(column, chunk)| {
            Some((column * BAND_ROWS, &chunk.as_ref()?[within_chunk([0, y])..][..SIDE]))
        })
    }

    /// The slots of a square of [`BAND_ROWS`] cells a side, row by row, unless it is untouched.
    pub fn chunk(&self, [column, band]: [u32; 2]) -> Option<&[Slot]> {
        Some(&**self.band(band)?.get(column as usize)?.as_ref()?)
    }

    pub(super) fn chunk_mut(&mut self, place: [u32; 2]) -> &mut Chunk {
        Arc::make_mut(self.chunk_entry(place).get_or_insert_with(|| Arc::new([Slot::EMPTY; SIDE * SIDE])))
    }

    pub(super) fn chunk_entry(&mut self, [column, band]: [u32; 2]) -> &mut Option<Arc<Chunk>> {
        grown_to(Arc::make_mut(grown_to(&mut self.bands, band as usize).get_or_insert_default()), column as usize)
    }

    fn band(&self, band: u32) -> Option<&Arc<Band>> {
        self.bands.get(band as usize)?.as_ref()
    }

    pub(crate) fn clear_band(&mut self, band: u32) {
        *grown_to(&mut self.bands, band as usize) = None;
    }

    pub(crate) fn band_count(&self) -> u32 {
        self.bands.len() as u32
    }

    /// Whether the band is known to be the same in both, without looking at its cells.
    pub(crate) fn shares_band(&self, other: &Self, band: u32) -> bool {
        same_allocation(self.band(band), other.band(band))
    }

    /// Whether one is an unedited copy of the other.
    pub fn shares_all(&self, other: &Self) -> bool {
        self.chunks_unlike(other).next().is_none()
    }

    /// The chunks that this layer does not share with `other`.
    pub fn chunks_unlike(&self, other: &Self) -> impl Iterator<Item = [u32; 2]> {
        let bands = (0..self.band_count().max(other.band_count())).filter(|&band| !self.shares_band(other, band));
        bands.flat_map(move |band| {
            let width = |layer: &Self| layer.band(band).map_or(0, |chunks| chunks.len() as u32);
            let address = move |layer: &Self, column| layer.chunk([column, band]).map(<[Slot]>::as_ptr);
            (0..width(self).max(width(other)))
                .filter(move |&column| address(self, column) != address(other, column))
                .map(move |column| [column, band])
        })
    }

    /// The first cell, in reading order, that holds a tile for which `wanted` is true.
    pub fn find(&self, wanted: impl Fn(&TileRef) -> bool) -> Option<Cell> {
        self.find_each(wanted).next().map(|(_, cell)| cell)
    }

    /// The first cell of each tile that is wanted, in reading order.
    pub(crate) fn find_each(&self, wanted: impl Fn(&TileRef) -> bool) -> impl Iterator<Item = (&TileRef, Cell)> {
        let mut wanted: Vec<bool> = self.palette().map(wanted).collect();
        let count = wanted.iter().filter(|is_wanted| **is_wanted).count();
        let runs = (0..self.band_count() * BAND_ROWS).flat_map(|y| self.row(y).map(move |(x, slots)| (x, y, slots)));
        let cells = runs.flat_map(|(x, y, slots)| (x..).zip(slots).map(move |(x, slot)| ([x, y], slot)));
        let first = move |(cell, slot): (Cell, &Slot)| {
            let index = slot.palette_index().filter(|&index| std::mem::take(&mut wanted[index]))?;
            Some((&self.palette[index], cell))
        };
        cells.filter_map(first).take(count)
    }

    /// Repaints each tile for which `replacement` gives a tile, or `Some(None)` to erase it.
    pub(crate) fn replace(
        &mut self,
        replacement: impl Fn(&TileRef) -> Option<Option<TileRef>>,
    ) -> Result<(), EditError> {
        let before = self.clone();
        let mut slots = Vec::new();
        for tile in before.palette() {
            slots.push(replacement(tile).map(|new| self.slot_for(new.map(Stamp::from).as_ref())).transpose()?);
        }
        if slots.iter().all(Option::is_none) {
            return Ok(());
        }
        for y in 0..before.band_count() * BAND_ROWS {
            for (x, old) in before.row(y).flat_map(|(start, row)| (start..).zip(row)) {
                match old.palette_index().and_then(|index| slots[index]) {
                    Some(Slot::EMPTY) => self.set([x, y], Slot::EMPTY),
                    Some(new) => self.set([x, y], new.with_flips(old.flips())),
                    None => {}
                }
            }
        }
        Ok(())
    }
}
