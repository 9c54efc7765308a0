//! The cheapest way to a set of goals, from anywhere.

use std::{cmp::Reverse, collections::BinaryHeap};

use glam::Vec2;

use super::Terrain;

/// How many cells ahead a walker looks for a straight way that cuts the corners of its route.
const LOOKAHEAD: usize = 24;

/// Dijkstra's search, outward from the goals, over eight neighbours and never across a wall's corner.
///
/// It goes only as far as it has been asked about, and the answers do not depend on the order of
/// the questions, so a field is a cache and no part of the world's state.
#[derive(Clone, Debug, Default)]
pub struct Field {
    /// 0 where the search has not been, so that untouched memory of a large map costs nothing.
    cost: Vec<f32>,
    /// What to add to a cell's index to get the next cell's. 0 on a goal.
    next: Vec<i16>,
    /// A cost's bits above a cell's index: positive floats order as their bits do.
    frontier: BinaryHeap<Reverse<u64>>,
    reached: Vec<u32>,
}

impl Field {
    pub fn new(terrain: &Terrain, goals: impl IntoIterator<Item = Vec2>) -> Self {
        let mut field = Self::default();
        field.restart(terrain, goals);
        field
    }

    pub(super) fn restart(&mut self, terrain: &Terrain, goals: impl IntoIterator<Item = Vec2>) {
        if self.cost.len() == terrain.cell_count() {
            self.reached.iter().for_each(|&index| self.cost[index as usize] = 0.0);
        } else {
            (self.cost, self.next) = (vec![0.0; terrain.cell_count()], vec![0; terrain.cell_count()]);
        }
        self.reached.clear();
        self.frontier.clear();
        for goal in goals {
            self.offer(terrain.index_at(goal), 1.0, 0);
        }
    }

    fn offer(&mut self, index: usize, cost: f32, next: i16) {
        let known = self.cost[index];
        if known == 0.0 {
            self.reached.push(index as u32);
        } else if known <= cost {
            return;
        }
        (self.cost[index], self.next[index]) = (cost, next);
        self.frontier.push(Reverse(u64::from(cost.to_bits()) << 32 | index as u64));
    }

    /// Searches until the cell's route is known, and says whether it has one.
    fn settle(&mut self, terrain: &Terrain, cell: usize) -> bool {
        if terrain.ground(cell).solid {
            return self.cost[cell] > 0.0;
        }
        while let Some(&Reverse(nearest)) = self.frontier.peek() {
            let (cost, index) = (f32::from_bits((nearest >> 32) as u32), nearest as u32 as usize);
            if self.cost[cell] > 0.0 && self.cost[cell] <= cost {
                break;
            }
            self.frontier.pop();
            if cost == self.cost[index] {
                self.spread(terrain, index, cost);
            }
        }
        self.cost[cell] > 0.0
    }

    fn spread(&mut self, terrain: &Terrain, from: usize, cost: f32) {
        let stride = terrain.stride() as i16;
        let ground = |offset: i16| terrain.ground(from.wrapping_add_signed(offset.into()));
        let mut step = |offset: i16, length: f32| {
            let is_open = !ground(offset).solid;
            if is_open {
                self.offer(from.wrapping_add_signed(offset.into()), cost + length * ground(offset).cost, -offset);
            }
            is_open
        };
        let sides = [1, stride, -1, -stride];
        let open = sides.map(|offset| step(offset, 1.0));
        for (a, b) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
            if open[a] && open[b] {
                step(sides[a] + sides[b], std::f32::consts::SQRT_2);
            }
        }
    }

    /// The cells after `start` on its route, which must be settled.
    fn cells_after(&self, start: usize) -> impl Iterator<Item = usize> {
        let next = |&cell: &usize| (self.next[cell] != 0).then(|| cell.wrapping_add_signed(self.next[cell].into()));
        std::iter::successors(next(&start), next)
    }

    /// The centres of the cells from `start` to the nearest goal, unless there is no way.
    pub fn route<'a>(&'a mut self, terrain: &'a Terrain, start: Vec2) -> Option<impl Iterator<Item = Vec2> + use<'a>> {
        let start = terrain.index_at(start);
        self.settle(terrain, start)
            .then(|| std::iter::once(start).chain(self.cells_after(start)).map(|cell| terrain.centre(cell)))
    }

    /// The points at which a walker from `start` turns, and its goal, unless there is no way.
    pub fn corners(&mut self, terrain: &Terrain, start: Vec2) -> Option<Vec<Vec2>> {
        let mut corners = vec![start];
        loop {
            let from = corners[corners.len() - 1];
            match self.aim(terrain, from, super::terrain::MAX_CLEARANCE)? {
                aim if aim == from => return Some(corners),
                aim => corners.push(aim),
            }
        }
    }

    /// The farthest point along its route that a walker can head straight for.
    pub(super) fn aim(&mut self, terrain: &Terrain, from: Vec2, radius: f32) -> Option<Vec2> {
        let start = terrain.index_at(from);
        if !self.settle(terrain, start) {
            return None;
        }
        let mut ahead = self.cells_after(start).take(LOOKAHEAD);
        let first = ahead.next().unwrap_or(start);
        // A short cut may not cross worse ground than the route does, nor skip better ground.
        let cost = terrain.ground(first).cost;
        let (mut cells, mut count) = ([first; LOOKAHEAD], 1);
        for cell in ahead.take_while(|&cell| terrain.ground(cell).cost == cost) {
            (cells[count], count) = (cell, count + 1);
        }
        // Sight is mostly lost for good at a corner, so halving finds the last cell that is in it.
        let (mut seen, mut unseen) = (0, count);
        while unseen - seen > 1 {
            let middle = seen.midpoint(unseen);
            match terrain.is_walkable(from, terrain.centre(cells[middle]), radius, cost) {
                true => seen = middle,
                false => unseen = middle,
            }
        }
        Some(terrain.centre(cells[seen]))
    }
}
