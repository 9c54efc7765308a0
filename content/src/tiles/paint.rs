//! The shapes that painting tools make.

use std::ops::Range;

use super::{Cell, Flips, Slot, TileLayer};

/// The cells from `from` to `to`, each sharing a side with the one before, so that a wall has no gaps.
pub fn cells_on_line(from: [i32; 2], to: [i32; 2]) -> impl Iterator<Item = [i32; 2]> {
    let span = [0, 1].map(|axis| i64::from(to[axis]) - i64::from(from[axis]));
    let next = move |&cell: &[i32; 2]| {
        let done = [0, 1].map(|axis| (i64::from(cell[axis]) - i64::from(from[axis])).abs());
        let axis = usize::from((2 * done[0] + 1) * span[1].abs() > (2 * done[1] + 1) * span[0].abs());
        let mut next = cell;
        next[axis] += span[axis].signum() as i32;
        (cell != to).then_some(next)
    };
    std::iter::successors(Some(from), next)
}

impl TileLayer {
    /// Paints the cell and every one joined to it, side by side, that holds the same tile.
    pub fn flood_fill(&mut self, start: Cell, size: [u32; 2], slot: Slot) {
        self.flood(start, size, slot, |_, _| {});
    }

    /// Paints the cells that a fill would reach on `shown`, which is this layer with its generated tiles.
    pub fn flood_fill_as_shown(&mut self, mut shown: Self, start: Cell, size: [u32; 2], slot: Slot) {
        let old = shown.slot(start);
        let any_other = old.with_flips(old.flips().toggled(Flips::HORIZONTAL));
        shown.flood(start, size, any_other, |columns, y| self.set_run(columns, y, slot));
    }

    fn flood(&mut self, start: Cell, [width, height]: [u32; 2], slot: Slot, mut on_run: impl FnMut(Range<u32>, u32)) {
        let old = self.slot(start);
        if old == slot || start[0] >= width || start[1] >= height {
            return;
        }
        let mut seeds = vec![start];
        while let Some([x, y]) = seeds.pop() {
            if self.slot([x, y]) != old {
                continue;
            }
            let left = (0..x).rev().find(|&x| self.slot([x, y]) != old).map_or(0, |x| x + 1);
            let right = (x..width).find(|&x| self.slot([x, y]) != old).unwrap_or(width);
            self.set_run(left..right, y, slot);
            on_run(left..right, y);
            for y in [y.wrapping_sub(1), y + 1].into_iter().filter(|&y| y < height) {
                let mut in_run = false;
                for x in left..right {
                    let matches = self.slot([x, y]) == old;
                    if matches && !in_run {
                        seeds.push([x, y]);
                    }
                    in_run = matches;
                }
            }
        }
    }
}
