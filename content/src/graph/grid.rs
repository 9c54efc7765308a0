//! Finds the points near a place.

use glam::{DVec2, UVec2};

const END: u32 = u32::MAX;

/// Square cells, each with a chain of the points in it. Points are numbered in the order in which they are added.
#[derive(Debug)]
pub(super) struct Grid {
    low: DVec2,
    cells_per_unit: f64,
    size: UVec2,
    latest: Vec<u32>,
    before: Vec<u32>,
}

impl Grid {
    /// Has about a cell for each of the `count` points that are expected between two corners.
    pub fn new(low: DVec2, high: DVec2, count: usize) -> Self {
        let (extent, count) = ((high - low).max(DVec2::splat(0.01)), count.max(1) as f64);
        let side = (extent.element_product() / count).sqrt().max(extent.max_element() / count);
        let size = (extent / side).as_uvec2() + 1;
        let latest = vec![END; size.element_product() as usize];
        Self { low, cells_per_unit: side.recip(), size, latest, before: Vec::new() }
    }

    fn cell(&self, at: DVec2) -> UVec2 {
        ((at - self.low) * self.cells_per_unit).as_uvec2().min(self.size - 1)
    }

    pub fn add(&mut self, at: DVec2) {
        let cell = self.cell(at);
        let latest = &mut self.latest[(cell.y * self.size.x + cell.x) as usize];
        let before = std::mem::replace(latest, self.before.len() as u32);
        self.before.push(before);
    }

    /// Offers every point within `radius`, and some beyond, until one is accepted.
    pub fn any(&self, at: DVec2, radius: f64, mut accept: impl FnMut(usize) -> bool) -> bool {
        let (low, high) = (self.cell(at - radius), self.cell(at + radius));
        for y in low.y..=high.y {
            for x in low.x..=high.x {
                let mut point = self.latest[(y * self.size.x + x) as usize];
                while point != END {
                    if accept(point as usize) {
                        return true;
                    }
                    point = self.before[point as usize];
                }
            }
        }
        false
    }
}
