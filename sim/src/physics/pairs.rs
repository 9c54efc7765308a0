//! Finds the pairs of bodies that touch, or may within the tick.
//!
//! The one that reaches farther finds the pair, so that nobody searches wider than its own size needs. All who reach
//! up to half a cell count as equal, and of two equals the earlier slot finds it.

use std::ops::Range;

use fearless_simd::{f32x8, mask32x8, prelude::*, u32x8};
use fearless_simd_macros::simd;

use super::{
    bodies::{Bodies, Body},
    cells::Cells,
    contacts::ContactList,
    lanes::{LANES, counting, larger},
};

/// A body stops looking once it has found this many, or a pile on one point would make every pair a contact.
/// A large body may find more, as its rim has room for more.
const PAIRS_PER_BODY: usize = 12;

/// What one body found among eight slots in a row.
#[derive(Clone, Copy, Debug, Default)]
struct Sighting {
    finder: u32,
    first_slot: u32,
    /// A bit for each of the eight.
    found: u32,
}

/// Pairs are noted here first, and listed afterwards. A search that wrote them straight to the list would not know
/// where to write until its last test was done, and the CPU would wait for that.
#[derive(Debug, Default)]
pub(super) struct Sightings {
    list: Vec<Sighting>,
    /// The slots whose pairs may be out of order.
    unordered: Vec<usize>,
}

/// Lists the pairs that the bodies in `slots` find, and gives the number of pairs that it tested for that.
#[inline(always)]
pub(super) fn find<S: Simd>(
    simd: S,
    bodies: &Bodies,
    slots: Range<usize>,
    sightings: &mut Sightings,
    list: &mut ContactList,
) -> u64 {
    list.starts.resize(slots.len() + 1, 0);
    match bodies.cells() {
        Some(cells) => sightings.find(simd, bodies, cells, slots, list),
        None => {
            bodies.neighbours.list(&bodies.list, list);
            0
        }
    }
}

/// [`Circles`](super::bodies::Circles), cut to one length so that one bounds test serves all.
struct Columns<'a> {
    x: &'a [f32],
    y: &'a [f32],
    reach: &'a [f32],
    is: &'a [u32],
}

impl<'a> Columns<'a> {
    #[inline(always)]
    fn of(bodies: &'a Bodies) -> Self {
        let (circles, len) = (&bodies.circles, bodies.list.len() + LANES);
        Self { x: &circles.x[..len], y: &circles.y[..len], reach: &circles.reach[..len], is: &circles.is[..len] }
    }

    #[inline(always)]
    fn eight<S: Simd>(&self, simd: S, first: usize) -> (Eight<S>, u32x8<S>) {
        let [x, y, reach] = [self.x, self.y, self.reach];
        let load = |column: &[f32]| f32x8::from_slice(simd, &column[first..first + LANES]);
        (Eight([load(x), load(y), load(reach)]), u32x8::from_slice(simd, &self.is[first..first + LANES]))
    }
}

/// The x, y and reach of the bodies in eight slots in a row.
#[derive(Clone, Copy)]
pub(super) struct Eight<S: Simd>(pub [f32x8<S>; 3]);

impl<S: Simd> Eight<S> {
    #[inline(always)]
    pub fn within_reach(&self, body: &Body) -> mask32x8<S> {
        let Self([x, y, reach]) = *self;
        let (x, y, reach) = (x - body.position.x, y - body.position.y, reach + body.reach);
        (x * x + y * y).simd_lt(reach * reach)
    }
}

impl Sightings {
    #[simd]
    fn find<S: Simd>(
        &mut self,
        simd: S,
        bodies: &Bodies,
        cells: &Cells,
        slots: Range<usize>,
        list: &mut ContactList,
    ) -> u64 {
        self.list.clear();
        self.unordered.clear();
        let half_cell = cells.layout.cell_size() / 2.0;
        let mut search =
            Search { simd, circles: Columns::of(bodies), half_cell, sightings: &mut self.list, found: 0, tested: 0 };
        for ((slot, body), end) in slots.clone().zip(&bodies.list[slots.clone()]).zip(&mut list.starts[1..]) {
            match cells.following(slot, body.position).filter(|_| body.reach <= half_cell) {
                _ if body.is == 0 => {}
                Some([beside, below]) => {
                    let limit = search.found + PAIRS_PER_BODY;
                    search.scan::<true>(slot, body, beside, limit);
                    search.scan::<true>(slot, body, below, limit);
                }
                None => {
                    let rank = body.reach.max(half_cell);
                    let limit = search.found + (PAIRS_PER_BODY as f32 * rank / half_cell) as usize;
                    for run in cells.around(body.position, body.reach + rank) {
                        search.scan::<false>(slot, body, run, limit);
                    }
                    self.unordered.push(slot - slots.start);
                }
            }
            *end = search.found as u32;
        }
        let Search { found, tested, .. } = search;
        self.write(simd, found, list);
        tested
    }

    #[inline(always)]
    fn write<S: Simd>(&self, simd: S, pairs: usize, list: &mut ContactList) {
        // Each sighting writes all of its lanes, and the next writes over those that were not wanted.
        list.finders.resize(pairs + LANES, 0);
        list.others.resize(pairs + LANES, 0);
        let (finders, others, mut next) = (&mut list.finders[..pairs + LANES], &mut list.others[..pairs + LANES], 0);
        for sighting in &self.list {
            let found = mask32x8::from_bitmask(simd, sighting.found.into());
            u32x8::splat(simd, sighting.finder).store_slice(&mut finders[next..next + LANES]);
            counting(simd, sighting.first_slot as usize).compress(found).store_slice(&mut others[next..next + LANES]);
            next += sighting.found.count_ones() as usize;
        }
        others[pairs..].fill(0);
        for &place in &self.unordered {
            others[list.starts[place] as usize..list.starts[place + 1] as usize].sort_unstable();
        }
        list.finders.truncate(pairs);
    }
}

struct Search<'a, S> {
    simd: S,
    circles: Columns<'a>,
    half_cell: f32,
    sightings: &'a mut Vec<Sighting>,
    found: usize,
    tested: u64,
}

impl<S: Simd> Search<'_, S> {
    /// Looks through `run` for the pairs of one body, until `limit` have been found in all.
    /// With `IS_AHEAD`, the body is one of the equals and the run lies after it.
    #[inline(always)]
    fn scan<const IS_AHEAD: bool>(&mut self, slot: usize, body: &Body, run: Range<usize>, limit: usize) {
        let (simd, mut start) = (self.simd, run.start);
        // The first eight are tested even if there are none, which is quicker than a branch that cannot be guessed.
        loop {
            let (others, (eight @ Eight([.., reach]), is)) = (counting(simd, start), self.circles.eight(simd, start));
            let is_own = if IS_AHEAD {
                reach.simd_le(self.half_cell)
            } else {
                let (rank, own) = (larger(reach, self.half_cell), body.reach.max(self.half_cell));
                rank.simd_lt(own) | (rank.simd_eq(own) & others.simd_gt(slot as u32))
            };
            let may_touch = eight.within_reach(body) & (is & u32::from(body.meets)).simd_ne(0);
            let found = (may_touch & is_own & others.simd_lt(run.end as u32)).to_bitmask() as u32;
            let kept = self.sightings.len() + usize::from(found != 0);
            self.sightings.push(Sighting { finder: slot as u32, first_slot: start as u32, found });
            self.sightings.truncate(kept);
            (self.found, start) = (self.found + found.count_ones() as usize, start + LANES);
            if start >= run.end || self.found >= limit {
                break;
            }
        }
        self.tested += (start.min(run.end) - run.start) as u64;
    }
}
