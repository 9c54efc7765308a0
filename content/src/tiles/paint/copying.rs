//! Taking tiles from one layer or place to another, whose palette may differ.

use glam::{IVec2, UVec2};

use super::layer::{EMPTY, SIDE};
use crate::{
    EditError,
    tiles::{CellSet, Flips, Motion, Slot, Stamp, TileLayer, TileRef, layer::Chunk},
};

impl TileLayer {
    /// Paints what `from` holds in `cells`, empty or not, where the motion takes those in a level of this size.
    pub fn copy(&mut self, from: &Self, cells: &CellSet, motion: Motion, size: UVec2) -> Result<(), EditError> {
        let (slots, back) = (self.adopt(from, cells)?.table(motion.flips), motion.inverse());
        self.paint_chunks(&cells.moved(motion, size), |layer, place, mask| {
            let square = from.turned_square(back.corner_of_chunk(place), motion.flips);
            layer.repainted(place, mask, |start, run| {
                let old = &square[start.y as usize * SIDE + start.x as usize..];
                run.iter_mut().zip(old).for_each(|(slot, old)| *slot = slots[old.code()]);
            })
        });
        Ok(())
    }

    /// The cells of a square that need not lie on a chunk, each in its place after the flips.
    fn turned_square(&self, corner: IVec2, flips: Flips) -> Chunk {
        let (mut square, off_map) = (EMPTY, (-corner.x).clamp(0, SIDE as i32) as usize);
        for (y, row) in (corner.y..).zip(square.chunks_exact_mut(SIDE)).filter(|(y, _)| *y >= 0) {
            self.read_row([corner.x.max(0) as u32, y as u32], 1, &mut row[off_map..]);
        }
        if flips.has(Flips::DIAGONAL) {
            square = std::array::from_fn(|index| square[index % SIDE * SIDE + index / SIDE]);
        }
        if flips.has(Flips::HORIZONTAL) {
            square.chunks_exact_mut(SIDE).for_each(<[Slot]>::reverse);
        }
        if flips.has(Flips::VERTICAL) {
            square.as_chunks_mut::<SIDE>().0.reverse();
        }
        square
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

    /// Makes room in the palette for the tiles that `from` holds in `cells`.
    pub(super) fn adopt(&mut self, from: &Self, cells: &CellSet) -> Result<Translation, EditError> {
        for tile in from.tiles_in(cells, |tile| !self.knows(tile)) {
            self.slot_for(Some(&tile.clone().into()))?;
        }
        let own = |tile: &TileRef| {
            let stamp = self.knows(tile).then(|| Stamp::from(tile.clone()));
            Ok((self.slot_for(stamp.as_ref())?, tile.turns()))
        };
        from.palette().map(own).collect::<Result<_, _>>().map(Translation)
    }
}

/// For each tile of one layer's palette: its slot on another layer, and whether it turns with the map.
pub(super) struct Translation(Vec<(Slot, bool)>);

impl Translation {
    pub fn translate(&self, slot: Slot, flips: Flips) -> Slot {
        let Some((own, turns)) = slot.palette_index().map(|index| self.0[index]) else { return Slot::EMPTY };
        own.with_flips(if turns { slot.flips().then(flips) } else { slot.flips() })
    }

    /// What each slot comes to, by its code.
    fn table(&self, flips: Flips) -> Vec<Slot> {
        (0..(1 + self.0.len()) * 8).map(|code| self.translate(Slot::of_code(code), flips)).collect()
    }
}
