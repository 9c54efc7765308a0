//! Reads a layer a row at a time, for drawing and exporting.

use super::{BAND_ROWS, Cell, Slot, TileLayer};

impl TileLayer {
    /// Fills `slots` from a row, with every `step`th cell from one onward.
    pub fn read_row(&self, [mut x, y]: Cell, step: u32, mut slots: &mut [Slot]) {
        while !slots.is_empty() {
            let count = ((BAND_ROWS - x % BAND_ROWS).div_ceil(step) as usize).min(slots.len());
            let (part, rest) = slots.split_at_mut(count);
            let start = (y % BAND_ROWS * BAND_ROWS + x % BAND_ROWS) as usize;
            match self.chunk([x / BAND_ROWS, y / BAND_ROWS]) {
                Some(chunk) if step == 1 => part.copy_from_slice(&chunk[start..start + count]),
                Some(chunk) => {
                    part.iter_mut().zip(chunk[start..].iter().step_by(step as usize)).for_each(|(to, from)| *to = *from)
                }
                None => part.fill(Slot::EMPTY),
            }
            (x, slots) = (x + count as u32 * step, rest);
        }
    }
}
