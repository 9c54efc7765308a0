//! One bucket of a search: which neighbours its cells bring nearer to a goal.
//!
//! A processor cannot guess that on scattered ground. So this works in passes, each of which writes down every
//! candidate and counts only those that it keeps, and no branch depends on the map.

use std::f32::consts::SQRT_2;

use glam::{Vec4, Vec4Swizzles};

use super::{Terrain, frontier::Reached};

/// The sides of a cell, clockwise from the right, then the corner that follows each.
pub(super) const WAYS: usize = 8;

/// For each set of ways, written as bits, its ways in order and how many they are.
static LISTS: [([u32; WAYS], u8); 1 << WAYS] = {
    let (mut lists, mut set) = ([([0; WAYS], 0); 1 << WAYS], 0);
    while set < lists.len() {
        let ((ways, count), mut rest) = (&mut lists[set], set);
        while rest != 0 {
            ways[*count as usize] = rest.trailing_zeros();
            *count += 1;
            rest &= rest - 1;
        }
        set += 1;
    }
    lists
};

/// Rises as a cost falls, from 0 for an endless one. Positive floats order as their bits do.
pub(super) fn nearness(cost: f32) -> u32 {
    f32::INFINITY.to_bits() - cost.to_bits()
}

pub(super) fn cost(nearness: u32) -> f32 {
    f32::from_bits(f32::INFINITY.to_bits() - nearness)
}

#[derive(Clone, Debug, Default)]
pub(super) struct Spread {
    /// For each cell that is left, the nearness that it offers each neighbour, and the set of those that gain by it.
    offers: Vec<[u32; WAYS]>,
    gains: Vec<u8>,
    /// The place of each such offer among them all. Only the first `count` are in use.
    taken: Vec<u32>,
    count: usize,
}

impl Spread {
    /// Drops the cells that have since been reached more cheaply, and brings the neighbours of the others nearer.
    #[inline(always)]
    pub fn leave(&mut self, terrain: &Terrain, cells: &mut Vec<Reached>, known: &mut [u32]) {
        if self.gains.len() < cells.len() {
            self.gains.resize(cells.len(), 0);
            self.offers.resize(cells.len(), [0; WAYS]);
            self.taken.resize(cells.len() * WAYS, 0);
        }
        drop_outdated(cells, known);
        for ((&cell, offers), gains) in cells.iter().zip(&mut self.offers).zip(&mut self.gains) {
            *gains = offer(terrain, cell, offers, known);
        }
        let mut count = 0;
        for (first, &gains) in (0..).step_by(WAYS).zip(&self.gains[..cells.len()]) {
            let (ways, gained) = &LISTS[usize::from(gains)];
            self.taken[count..][..WAYS].copy_from_slice(&ways.map(|way| first + way));
            count += usize::from(*gained);
        }
        self.count = count;
    }

    /// Each neighbour that `cells` brought nearer, and the way by which it came.
    #[inline(always)]
    pub fn arrivals(&self, cells: &[Reached], offsets: [i32; WAYS]) -> impl Iterator<Item = (Reached, u8)> {
        self.taken[..self.count].iter().map(move |&place| {
            let (from, way) = (place as usize / WAYS, place as usize % WAYS);
            ((cells[from].0.wrapping_add_signed(offsets[way]), self.offers[from][way]), way as u8)
        })
    }
}

/// What each way adds to a cell's index.
pub(super) fn offsets(terrain: &Terrain) -> [i32; WAYS] {
    let stride = terrain.stride() as i32;
    [1, stride, -1, -stride, 1 + stride, stride - 1, -1 - stride, 1 - stride]
}

#[inline(always)]
fn drop_outdated(cells: &mut Vec<Reached>, known: &[u32]) {
    let mut kept = 0;
    for index in 0..cells.len() {
        let cell = cells[index];
        cells[kept] = cell;
        kept += usize::from(known[cell.0 as usize] == cell.1);
    }
    cells.truncate(kept);
}

/// Gives the set of neighbours that gain.
#[inline(always)]
fn offer(terrain: &Terrain, (from, own): Reached, offers: &mut [u32; WAYS], known: &mut [u32]) -> u8 {
    let stride = terrain.stride();
    let [sides, corners] = terrain.steps_around(from as usize);
    let is_cut = sides.max(sides.yzwx()).cmpeq(Vec4::INFINITY);
    let costs = [sides, Vec4::select(is_cut, Vec4::INFINITY, corners * SQRT_2)].map(|steps| steps + cost(own));
    offers.copy_from_slice(costs.map(|four| four.to_array().map(nearness)).as_flattened());
    let square = &mut known[from as usize - stride - 1..][..2 * stride + 3];
    let places = [stride + 2, 2 * stride + 1, stride, 1, 2 * stride + 2, 2 * stride, 0, 2];
    let mut gains = 0;
    for way in (0..WAYS).rev() {
        let known = &mut square[places[way]];
        gains = gains * 2 + u8::from(offers[way] > *known);
        *known = offers[way].max(*known);
    }
    gains
}
