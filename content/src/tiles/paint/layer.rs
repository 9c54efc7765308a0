//! Finding and painting sets of cells, a chunk at a time.

use std::sync::Arc;

use glam::{IVec2, UVec2};

use super::cells::{FULL, Mask, NONE, around_both, bounds_in_chunk, runs_of};
use crate::{
    parallel,
    tiles::{BAND_ROWS, CellSet, Flips, Motion, Slot, TileLayer, TileRef, layer::Chunk},
};

const CHUNKS_FOR_A_THREAD: usize = 64;
pub(super) const SIDE: usize = BAND_ROWS as usize;
pub(super) static EMPTY: Chunk = [Slot::EMPTY; SIDE * SIDE];

impl TileLayer {
    /// Chunks that are covered whole come to share one allocation.
    pub fn fill(&mut self, cells: &CellSet, slot: Slot) {
        let uniform = (slot != Slot::EMPTY).then(|| Arc::new([slot; SIDE * SIDE]));
        for (place, mask) in cells.masks() {
            if *mask != FULL {
                let painted = self.repainted(place, mask, |_, run| run.fill(slot));
                painted.into_iter().for_each(|chunk| *self.chunk_entry(place) = Some(chunk));
            } else if self.chunk(place).map_or(slot != Slot::EMPTY, |old| old.iter().any(|&old| old != slot)) {
                *self.chunk_entry(place) = uniform.clone();
            }
        }
    }

    /// Cells for which `slot_at` gives nothing stay as they are.
    pub(super) fn paint(&mut self, cells: &CellSet, slot_at: impl Fn(IVec2) -> Option<Slot> + Sync) {
        self.paint_chunks(cells, |layer, place, mask| {
            let corner = (UVec2::from(place) * BAND_ROWS).as_ivec2();
            layer.repainted(place, mask, |start, run| {
                for (x, slot) in (0..).zip(run) {
                    *slot = slot_at(corner + start + IVec2::X * x).unwrap_or(*slot);
                }
            })
        });
    }

    /// Replaces each chunk that has some of the cells, and for which `painted` gives another.
    pub(super) fn paint_chunks(
        &mut self,
        cells: &CellSet,
        painted: impl Fn(&Self, [u32; 2], &Mask) -> Option<Arc<Chunk>> + Sync,
    ) {
        let masks = Vec::from_iter(cells.masks());
        let chunks =
            parallel::map(&masks, CHUNKS_FOR_A_THREAD, |&(place, mask)| Some((place, painted(self, place, mask)?)));
        chunks.into_iter().flatten().for_each(|(place, chunk)| *self.chunk_entry(place) = Some(chunk));
    }

    /// A chunk as it is once `paint` has had each stretch of the mask, with its place in the chunk.
    /// One that comes out as it was gives nothing, and so stays shared.
    pub(super) fn repainted(
        &self,
        place: [u32; 2],
        mask: &Mask,
        mut paint: impl FnMut(IVec2, &mut [Slot]),
    ) -> Option<Arc<Chunk>> {
        let mut chunk = EMPTY;
        chunk.copy_from_slice(self.slots(place));
        for ((y, row), &word) in (0..).zip(chunk.chunks_exact_mut(SIDE)).zip(mask) {
            runs_of(word).for_each(|run| paint(IVec2::new(run.start as i32, y), &mut row[run]));
        }
        (bytemuck::cast_slice::<_, u8>(&chunk) != bytemuck::cast_slice::<_, u8>(self.slots(place)))
            .then(|| chunk.into())
    }

    fn slots(&self, place: [u32; 2]) -> &[Slot] {
        self.chunk(place).unwrap_or(&EMPTY)
    }

    /// Erases everything else, also past the edge of the level.
    pub(crate) fn keep_only(&mut self, cells: &CellSet) {
        let everywhere = UVec2::splat(crate::limits::MAP_SIDE);
        self.fill(&cells.moved(Motion::default(), everywhere).inverted(), Slot::EMPTY);
    }

    /// Those of the wanted tiles that are in these cells.
    pub(crate) fn tiles_in(&self, cells: &CellSet, wanted: impl Fn(&TileRef) -> bool) -> Vec<&TileRef> {
        let wanted: Vec<bool> = self.palette().map(wanted).collect();
        // By a slot's number without its flips, so the first is for empty cells.
        let mut is_used = vec![false; 1 + wanted.len()];
        let chunks = cells.masks().filter_map(|(place, mask)| Some((self.chunk(place)?, mask)));
        let mut first_unseen = 0;
        for (chunk, mask) in chunks {
            let Some(index) = (first_unseen..wanted.len()).find(|&index| wanted[index] && !is_used[1 + index]) else {
                break;
            };
            first_unseen = index;
            for (row, &word) in chunk.chunks_exact(SIDE).zip(mask) {
                runs_of(word).for_each(|run| row[run].iter().for_each(|slot| is_used[slot.number()] = true));
            }
        }
        self.palette().enumerate().filter(|&(index, _)| wanted[index] && is_used[1 + index]).map(|it| it.1).collect()
    }

    /// The box around [`Self::painted_among`].
    pub(crate) fn bounds_of_painted(&self, cells: &CellSet) -> Option<[IVec2; 2]> {
        cells.masks().fold(None, |bounds, (place, among)| {
            let with = |mask: &Mask| {
                let own = bounds_in_chunk(place, mask);
                Some(bounds.map_or(own, |bounds| around_both(bounds, own)))
            };
            if with(among) == bounds {
                return bounds;
            }
            let empty = self.matching(place, among, Slot::EMPTY);
            if empty == *among { bounds } else { with(&std::array::from_fn(|row| among[row] & !empty[row])) }
        })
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
