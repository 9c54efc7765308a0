//! Finding and painting sets of cells, a chunk at a time.

use std::sync::Arc;

use glam::{IVec2, UVec2};

use super::cells::{FULL, Mask, NONE, runs_of};
use crate::{
    EditError,
    tiles::{BAND_ROWS, CellSet, Flips, Motion, Slot, Stamp, TileLayer, TileRef, layer::Chunk},
};

const SIDE: usize = BAND_ROWS as usize;
static EMPTY: Chunk = [Slot::EMPTY; SIDE * SIDE];

impl TileLayer {
    /// Chunks that are covered whole come to share one allocation.
    pub fn fill(&mut self, cells: &CellSet, slot: Slot) {
        let uniform = (slot != Slot::EMPTY).then(|| Arc::new([slot; SIDE * SIDE]));
        for (place, mask) in cells.masks() {
            if *mask != FULL {
                self.paint_chunk(place, mask, |_| Some(slot));
            } else if self.chunk(place).map_or(slot != Slot::EMPTY, |old| old.iter().any(|&old| old != slot)) {
                *self.chunk_entry(place) = uniform.clone();
            }
        }
    }

    /// Cells for which `slot_at` gives nothing stay as they are.
    pub(super) fn paint(&mut self, cells: &CellSet, slot_at: impl Fn(IVec2) -> Option<Slot>) {
        cells.masks().for_each(|(place, mask)| self.paint_chunk(place, mask, &slot_at));
    }

    /// A chunk that comes out as it was stays shared.
    fn paint_chunk(&mut self, place: [u32; 2], mask: &Mask, slot_at: impl Fn(IVec2) -> Option<Slot>) {
        let (corner, mut chunk) = ((UVec2::from(place) * BAND_ROWS).as_ivec2(), EMPTY);
        chunk.copy_from_slice(self.slots(place));
        for ((y, row), &word) in (0..).zip(chunk.chunks_exact_mut(SIDE)).zip(mask) {
            for run in runs_of(word) {
                for (x, slot) in (run.start as i32..).zip(&mut row[run]) {
                    *slot = slot_at(corner + IVec2::new(x, y)).unwrap_or(*slot);
                }
            }
        }
        if bytemuck::cast_slice::<_, u8>(&chunk) != bytemuck::cast_slice::<_, u8>(self.slots(place)) {
            *self.chunk_entry(place) = Some(Arc::new(chunk));
        }
    }

    fn slots(&self, place: [u32; 2]) -> &[Slot] {
        self.chunk(place).unwrap_or(&EMPTY)
    }

    /// Paints what `from` holds in `cells`, empty or not, where the motion takes those in a level of this size.
    pub fn copy(&mut self, from: &Self, cells: &CellSet, motion: Motion, size: UVec2) -> Result<(), EditError> {
        let (slots, back) = (self.adopt(from, cells)?, motion.inverse().of_cells());
        self.paint(&cells.moved(motion, size), |cell| {
            Some(slots.translate(from.slot(back(cell).as_uvec2().into()), motion.flips))
        });
        Ok(())
    }

    /// Repeats what these cells hold at each of their images.
    pub(crate) fn reflect(&mut self, cells: &CellSet, images: &[Motion]) -> Result<(), EditError> {
        if !images.is_empty() {
            let (before, origin_of) = (self.clone(), cells.origins(images));
            let slots = self.adopt(&before, cells)?;
            self.paint(&cells.with_images(images), |cell| {
                let (from, flips) = origin_of(cell);
                Some(slots.translate(before.slot(from.as_uvec2().into()), flips))
            });
        }
        Ok(())
    }

    /// Erases everything else, also past the edge of the level.
    pub(crate) fn keep_only(&mut self, cells: &CellSet) {
        let everywhere = UVec2::splat(crate::limits::MAP_SIDE);
        self.fill(&cells.moved(Motion::default(), everywhere).inverted(), Slot::EMPTY);
    }

    /// Makes room in the palette for the tiles that `from` holds in `cells`.
    pub(super) fn adopt(&mut self, from: &Self, cells: &CellSet) -> Result<Translation, EditError> {
        let adopt = |(tile, is_used): (&TileRef, bool)| {
            Ok((self.slot_for(is_used.then(|| Stamp::from(tile.clone())).as_ref())?, tile.turns()))
        };
        from.palette().zip(from.uses(cells)).map(adopt).collect::<Result<_, _>>().map(Translation)
    }

    /// The different tiles in these cells.
    pub(crate) fn tiles_in(&self, cells: &CellSet) -> impl Iterator<Item = &TileRef> {
        self.palette().zip(self.uses(cells)).filter_map(|(tile, is_used)| is_used.then_some(tile))
    }

    /// Says of each tile of the palette whether one of the cells holds it.
    fn uses(&self, cells: &CellSet) -> Vec<bool> {
        let mut is_used = vec![false; self.palette().len()];
        for (chunk, mask) in cells.masks().filter_map(|(place, mask)| Some((self.chunk(place)?, mask))) {
            for (row, &word) in chunk.chunks_exact(SIDE).zip(mask) {
                let slots = runs_of(word).flat_map(|run| &row[run]);
                slots.filter_map(|slot| slot.palette_index()).for_each(|index| is_used[index] = true);
            }
        }
        is_used
    }

    /// Those of the cells that hold a tile.
    pub fn painted_among(&self, cells: &CellSet) -> CellSet {
        let mut painted = cells.clone();
        painted.subtract(&self.cells_holding(Slot::EMPTY, cells));
        painted
    }

    /// Those of the cells that hold the tile of `slot`, whichever way round it lies.
    pub fn cells_holding(&self, slot: Slot, among: &CellSet) -> CellSet {
        let mut found = CellSet::none(among.size());
        among.masks().for_each(|(place, mask)| *found.mask_mut(place) = self.matching(place, mask, slot));
        found
    }

    fn matching(&self, place: [u32; 2], among: &Mask, slot: Slot) -> Mask {
        let upright = |slot: Slot| slot.with_flips(Flips::default());
        let Some(chunk) = self.chunk(place) else { return if slot == Slot::EMPTY { *among } else { NONE } };
        std::array::from_fn(|y| {
            // A byte for each cell first, and then eight of those to a byte, which the compiler can vectorise.
            let row = &chunk[y * SIDE..][..SIDE];
            let same: [u8; SIDE] = std::array::from_fn(|x| (upright(row[x]) == upright(slot)).into());
            let packed = |eight: [u8; 8]| (u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
            u64::from_le_bytes(bytemuck::cast::<_, [[u8; 8]; 8]>(same).map(packed)) & among[y]
        })
    }

    /// The cell, and every one among those given that is joined to it, side by side, and holds the same tile.
    pub fn cells_joined_to(&self, start: IVec2, among: &CellSet) -> CellSet {
        let (size, mut joined) = (among.size(), CellSet::none(among.size()));
        if !among.contains(start) {
            return joined;
        }
        let (start, across) = (start.as_uvec2(), size.x.div_ceil(BAND_ROWS));
        let slot = self.slot(start.into());
        // The cells of each chunk that match and are yet to be reached, found when the flood first comes to it.
        let mut open: Vec<Option<Box<Mask>>> = vec![None; (across * size.y.div_ceil(BAND_ROWS)) as usize];
        let mut seeds = vec![(start.x / BAND_ROWS, start.y, 1u64 << (start.x % BAND_ROWS))];
        while let Some((column, y, seed)) = seeds.pop() {
            let (place, row) = ([column, y / BAND_ROWS], (y % BAND_ROWS) as usize);
            let open = &mut open[(place[1] * across + column) as usize]
                .get_or_insert_with(|| Box::new(self.matching(place, among.mask(place), slot)))[row];
            let reached = spread(seed & *open, *open);
            if reached != 0 {
                *open &= !reached;
                joined.mask_mut(place)[row] |= reached;
                let beside = [(column.wrapping_sub(1), y, reached << 63), (column + 1, y, reached >> 63)];
                let next = beside.into_iter().chain([y.wrapping_sub(1), y + 1].map(|y| (column, y, reached)));
                seeds.extend(next.filter(|&(column, y, seed)| seed != 0 && column < across && y < size.y));
            }
        }
        joined
    }
}

/// The runs of `open` that hold one of the `seeds`, which must lie in it.
fn spread(seeds: u64, open: u64) -> u64 {
    // Adding a seed carries through the rest of its run.
    let upward = |seeds: u64, open: u64| (open.wrapping_add(seeds) ^ open) & open | seeds;
    if seeds == 0 { 0 } else { upward(seeds, open) | upward(seeds.reverse_bits(), open.reverse_bits()).reverse_bits() }
}

/// For each tile of one layer's palette: its slot on another layer, and whether it turns with the map.
pub(super) struct Translation(Vec<(Slot, bool)>);

impl Translation {
    pub fn translate(&self, slot: Slot, flips: Flips) -> Slot {
        let Some((own, turns)) = slot.palette_index().map(|index| self.0[index]) else { return Slot::EMPTY };
        own.with_flips(if turns { slot.flips().then(flips) } else { slot.flips() })
    }
}
