//! The cells that a search has reached but not yet left, in buckets by cost.
//!
//! A bucket is as wide as the cheapest step, so no cell can improve another in its own, and they need no order.

use std::{cmp::Reverse, collections::BinaryHeap};

const NEAR_BUCKETS: u64 = u64::BITS as u64;

/// A cell's index, and its nearness when it was added.
pub(super) type Reached = (u32, u32);

#[derive(Clone, Debug, Default)]
pub(super) struct Frontier {
    buckets_per_cost: f32,
    /// The bucket that was taken last.
    current: u64,
    /// A ring of the buckets from the current one on, with a bit for each that holds anything.
    near: Vec<Vec<Reached>>,
    filled: u64,
    /// What lies beyond the ring, after a very costly step.
    far: BinaryHeap<Reverse<(u64, Reached)>>,
}

impl Frontier {
    /// `on_dropped` is told each cell that was still waiting.
    pub fn restart(&mut self, cheapest_step: f32, on_dropped: impl FnMut(Reached)) {
        self.near.resize_with(NEAR_BUCKETS as usize, Vec::new);
        self.drain().for_each(on_dropped);
        (self.buckets_per_cost, self.current, self.filled) = (cheapest_step.recip(), 0, 0);
    }

    pub fn drain(&mut self) -> impl Iterator<Item = Reached> {
        let near = self.near.iter_mut().flat_map(|bucket| bucket.drain(..));
        near.chain(self.far.drain().map(|Reverse((_, cell))| cell))
    }

    pub fn bucket_of(&self, cost: f32) -> u64 {
        (cost * self.buckets_per_cost) as i64 as u64
    }

    #[inline(always)]
    pub fn add(&mut self, cost: f32, cell: Reached) {
        let bucket = self.bucket_of(cost);
        if bucket - self.current < NEAR_BUCKETS {
            self.near[(bucket % NEAR_BUCKETS) as usize].push(cell);
            self.filled |= 1 << (bucket % NEAR_BUCKETS);
        } else {
            self.far.push(Reverse((bucket, cell)));
        }
    }

    /// The cheapest bucket that holds anything.
    pub fn next_bucket(&self) -> Option<u64> {
        let ahead = self.filled.rotate_right((self.current % NEAR_BUCKETS) as u32).trailing_zeros();
        let near = (self.filled != 0).then(|| self.current + u64::from(ahead));
        near.into_iter().chain(self.far.peek().map(|Reverse((bucket, _))| *bucket)).min()
    }

    /// Swaps the cells of the next bucket into `cells`.
    pub fn take(&mut self, bucket: u64, cells: &mut Vec<Reached>) {
        cells.clear();
        std::mem::swap(cells, &mut self.near[(bucket % NEAR_BUCKETS) as usize]);
        (self.current, self.filled) = (bucket, self.filled & !(1 << (bucket % NEAR_BUCKETS)));
        // The empty list moves up to where it is needed next, so that the whole ring does not come to hold memory.
        let ahead = (self.filled | 1 << (bucket % NEAR_BUCKETS)).rotate_right(bucket as u32).trailing_ones();
        self.near.swap((bucket % NEAR_BUCKETS) as usize, ((bucket + u64::from(ahead)) % NEAR_BUCKETS) as usize);
        while self.far.peek().is_some_and(|Reverse((far, _))| *far == bucket) {
            cells.extend(self.far.pop().map(|Reverse((_, cell))| cell));
        }
    }
}
