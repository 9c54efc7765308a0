//! The cheapest way to a set of goals, from anywhere.

use glam::Vec2;

use super::{
    Terrain,
    frontier::{Frontier, Reached},
    spread::{Spread, WAYS, cost, nearness, offsets},
};

/// How many cells ahead a walker looks for a straight way that cuts the corners of its route.
const LOOKAHEAD: usize = 24;
/// How many cells around it a trapped walker looks for a route.
const ESCAPE_RANGE: i32 = 24;
pub(super) const FEW_CELLS: usize = 1 << 18;
/// A field goes this many steps farther before it is shelved, for walkers who come a little behind.
const SHELF_MARGIN: usize = 64;
/// What `came_by` holds besides the ways, which count from 1.
const UNREACHED: u8 = 0;
const GOAL: u8 = u8::MAX;

/// Dijkstra's search, outward from the goals, over eight neighbours and never across a wall's corner.
///
/// It goes only as far as it has been asked about, and the answers do not depend on the order of
/// the questions, so a field is a cache and no part of the world's state.
#[derive(Clone, Debug, Default)]
pub struct Field {
    /// See [`nearness`]. It is 0 where the search has not been, so that untouched memory of a large map costs nothing.
    /// A shelved field has none.
    nearness: Vec<u32>,
    /// The way by which the search came to each cell.
    came_by: Vec<u8>,
    offsets: [i32; WAYS],
    goals: Vec<u32>,
    /// Whether a shelved field had come to every cell that has a route.
    is_whole: bool,
    frontier: Frontier,
    leaving: Vec<Reached>,
    spread: Spread,
    /// The cells that have been left, while they are few enough to be cleared one by one.
    reached: Vec<u32>,
    searched: usize,
}

impl Field {
    pub fn new(terrain: &Terrain, goals: impl IntoIterator<Item = Vec2>) -> Self {
        let mut field = Self::default();
        field.restart(terrain, goals);
        field
    }

    pub(super) fn restart(&mut self, terrain: &Terrain, goals: impl IntoIterator<Item = Vec2>) {
        self.goals.clear();
        self.goals.extend(goals.into_iter().map(|goal| terrain.index_at(goal) as u32));
        self.begin(terrain);
    }

    fn begin(&mut self, terrain: &Terrain) {
        self.frontier.restart(terrain.cheapest_step(), |(cell, _)| self.reached.push(cell));
        if self.nearness.len() == terrain.cell_count() && self.searched <= FEW_CELLS {
            for &index in &self.reached {
                (self.nearness[index as usize], self.came_by[index as usize]) = (0, UNREACHED);
            }
        } else {
            (self.nearness, self.came_by) = (vec![0; terrain.cell_count()], vec![UNREACHED; terrain.cell_count()]);
        }
        self.reached.clear();
        (self.searched, self.offsets) = (0, offsets(terrain));
        for &index in &self.goals {
            (self.nearness[index as usize], self.came_by[index as usize]) = (nearness(0.0), GOAL);
            self.frontier.add(0.0, (index, nearness(0.0)));
        }
    }

    /// The cells that it has covered, which its memory follows.
    pub(super) fn searched(&self) -> usize {
        self.searched
    }

    pub(super) fn is_shelved(&self) -> bool {
        self.nearness.is_empty()
    }

    /// Keeps only the routes that it has found, in a fifth of the memory. Any other question starts the search again.
    pub(super) fn shelve(&mut self, terrain: &Terrain) {
        for _ in 0..SHELF_MARGIN {
            self.frontier.next_bucket().into_iter().for_each(|bucket| self.leave(terrain, bucket));
        }
        let Self { nearness, mut came_by, offsets, goals, mut frontier, searched, .. } = std::mem::take(self);
        let is_whole = frontier.next_bucket().is_none();
        let waiting = frontier.drain().filter(|&(cell, offered)| nearness[cell as usize] == offered);
        waiting.for_each(|(cell, _)| came_by[cell as usize] = UNREACHED);
        *self = Self { came_by, offsets, goals, is_whole, searched, ..Self::default() };
    }

    /// Searches until the cell's route is known, and says whether it has one.
    fn settle(&mut self, terrain: &Terrain, cell: usize) -> bool {
        let is_solid = terrain.ground(cell).solid;
        if self.is_shelved() && !(self.came_by[cell] != UNREACHED || self.is_whole || is_solid) {
            self.begin(terrain);
        }
        while let Some(bucket) = self.frontier.next_bucket()
            && !is_solid
            && bucket <= self.frontier.bucket_of(cost(self.nearness[cell]))
        {
            self.leave(terrain, bucket);
        }
        self.came_by[cell] != UNREACHED
    }

    fn leave(&mut self, terrain: &Terrain, bucket: u64) {
        self.frontier.take(bucket, &mut self.leaving);
        self.spread.leave(terrain, &mut self.leaving, &mut self.nearness);
        self.searched += self.leaving.len();
        if self.searched <= FEW_CELLS {
            self.reached.extend(self.leaving.iter().map(|(cell, _)| cell));
        }
        for (cell, way) in self.spread.arrivals(&self.leaving, self.offsets) {
            self.came_by[cell.0 as usize] = way + 1;
            self.frontier.add(cost(cell.1), cell);
        }
    }

    /// What the route from `start` costs, unless there is none.
    pub fn cost_from(&mut self, terrain: &Terrain, start: Vec2) -> Option<f32> {
        if self.is_shelved() {
            self.begin(terrain);
        }
        let start = terrain.index_at(start);
        self.settle(terrain, start).then(|| cost(self.nearness[start]))
    }

    /// Searches the whole map, and gives the number of cells that have a route.
    pub fn complete(&mut self, terrain: &Terrain) -> usize {
        while let Some(bucket) = self.frontier.next_bucket() {
            self.leave(terrain, bucket);
        }
        self.nearness.iter().filter(|&&nearness| nearness > 0).count()
    }

    /// The middle of the nearest cell close by that has a route.
    pub(super) fn way_out(&mut self, terrain: &Terrain, from: Vec2) -> Option<Vec2> {
        let middle = terrain.cell_at(from).as_vec2() + 0.5;
        let mut best: Option<Vec2> = None;
        for ring in 1..=ESCAPE_RANGE {
            if best.is_some_and(|best| best.distance(from) <= ring as f32 - 0.5) {
                break;
            }
            let side = (-ring..ring).map(|along| Vec2::new(along as f32, ring as f32));
            for cell in
                side.flat_map(|offset| [offset, offset.perp(), -offset, -offset.perp()]).map(|offset| middle + offset)
            {
                let is_nearer = best.is_none_or(|best| cell.distance_squared(from) < best.distance_squared(from));
                if is_nearer && terrain.contains(cell) && self.cost_from(terrain, cell).is_some() {
                    best = Some(cell);
                }
            }
        }
        best
    }

    /// The cell after a settled one, or itself on a goal, unless it has no route.
    pub(super) fn next_cell(&self, cell: usize) -> Option<usize> {
        (self.came_by[cell] != UNREACHED).then(|| self.cells_after(cell).next().unwrap_or(cell))
    }

    /// The cells after `start` on its route, which must be settled.
    fn cells_after(&self, start: usize) -> impl Iterator<Item = usize> {
        let next = |&cell: &usize| {
            let offset = self.offsets.get(usize::from(self.came_by[cell].wrapping_sub(1)))?;
            Some(cell.wrapping_add_signed(-*offset as isize))
        };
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
