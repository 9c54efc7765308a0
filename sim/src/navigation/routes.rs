//! Tells walkers which way to go, from fields that they share.

use std::collections::BTreeSet;

use glam::{Vec2, Vec4, Vec4Swizzles};
use serde::Serialize;

use super::{Field, Terrain, field::FEW_CELLS};
use crate::{Rules, Ticks};

/// A goal that is farther than this, in tiles, is not followed from cell to cell.
const FAR: f32 = 64.0;
/// Fields toward single cells are kept until together they have searched this many cells.
const CACHED_CELLS: usize = 256 << 20;
const CACHED_FIELDS: usize = 64;
const TIDYING_PERIOD: u32 = 128;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Destination {
    NearestExit,
    /// By the cheapest way.
    Point(Vec2),
    /// Straight over any ground, and around walls only.
    PointOverAnyGround(Vec2),
}

impl Destination {
    fn goal(self) -> Option<Vec2> {
        match self {
            Self::NearestExit => None,
            Self::Point(goal) | Self::PointOverAnyGround(goal) => Some(goal),
        }
    }
}

/// Where a walker is heading. It is worked out again when the walker or its goal changes cell.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(crate) struct Waypoint {
    /// The far corners of the walker's cell and of the goal's, which is 0 for an exit. No cell's is 0.
    corners: [u16; 4],
    /// Nothing where the way is straight, or there is none.
    aim: Option<Vec2>,
    /// It has no route to an exit, and passes through everything until it has.
    pub is_trapped: bool,
}

impl Waypoint {
    pub fn is_on_a_route(&self) -> bool {
        self.aim.is_some()
    }

    /// If so, both are in the cells that they were in. Testing that is quicker than finding their cells.
    #[inline(always)]
    fn holds(&self, from: Vec2, goal: Option<Vec2>) -> bool {
        let (points, corners) =
            (Vec4::from((from, goal.unwrap_or(Vec2::NEG_ONE))), Vec4::from(self.corners.map(f32::from)));
        (points.cmplt(corners) & points.cmpge(corners - 1.0)).all() && goal.is_some() == (self.corners[2] > 0)
    }

    /// The place to find a route to. While a far goal has moved little, that is where it was.
    ///
    /// A new search would cover much of the map for nearly the same route. All who are about as far off look again in the
    /// same ticks, so that they go on sharing one.
    pub fn as_last_seen(&self, from: Vec2, goal: Vec2, now: Ticks) -> Vec2 {
        if from.distance_squared(goal) <= FAR * FAR || self.corners[2] == 0 || self.aim.is_none() {
            return goal;
        }
        let (distance, seen) = (from.distance(goal), Vec4::from(self.corners.map(f32::from)).zw() - 0.5);
        let looks_again = now.0.is_multiple_of((distance as u32 / 2).next_power_of_two());
        if looks_again || seen.distance(goal) > distance / 4.0 { goal } else { seen }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Routes {
    to_exits: Option<Field>,
    to_exits_through_doors: Option<Field>,
    /// By goal cell, the most recently used last.
    to_cells: Vec<(u32, Box<Field>)>,
    /// The goal cells that were asked for since the last tidying.
    asked: BTreeSet<u32>,
}

impl Routes {
    pub fn toward_exits(&mut self, rules: &Rules, terrain: &Terrain) -> &mut Field {
        self.to_exits.get_or_insert_with(|| rules.field_to_exits(terrain))
    }

    /// Now and then frees the large fields that nobody follows any more.
    pub fn tidy(&mut self, now: Ticks) {
        if now.0.is_multiple_of(TIDYING_PERIOD) {
            self.to_cells.retain(|(cell, field)| field.searched() <= FEW_CELLS || self.asked.contains(cell));
            self.asked.clear();
        }
    }

    pub fn toward(&mut self, terrain: &Terrain, goal: Vec2) -> &mut Field {
        let cell = terrain.index_at(goal) as u32;
        if terrain.cell_count() > FEW_CELLS {
            self.asked.insert(cell);
            // Each hunter that is far from its prey would otherwise hold a search of much of the map.
            let others = self.to_cells.iter_mut().filter(|(known, _)| *known != cell).map(|(_, field)| field);
            let large = others.filter(|field| field.searched() > FEW_CELLS && !field.is_shelved());
            large.rev().skip(1).for_each(|field| field.shelve(terrain));
        }
        let known = self.to_cells.iter().rposition(|(known, _)| *known == cell);
        let field = match known {
            Some(index) => self.to_cells.remove(index).1,
            None => {
                let searched: usize = self.to_cells.iter().map(|(_, field)| field.searched()).sum();
                let has_room = self.to_cells.len() < if searched < CACHED_CELLS { CACHED_FIELDS } else { 4 };
                let mut field = if has_room { Box::default() } else { self.to_cells.remove(0).1 };
                field.restart(terrain, [goal]);
                field
            }
        };
        &mut self.to_cells.push_mut((cell, field)).1
    }

    /// The point that a walker on the ground should head for, unless it has no way to go.
    #[inline(always)]
    pub fn aim(
        &mut self,
        rules: &Rules,
        terrain: &Terrain,
        waypoint: &mut Waypoint,
        from: Vec2,
        radius: f32,
        destination: Destination,
    ) -> Option<Vec2> {
        if !waypoint.holds(from, destination.goal()) {
            self.renew(rules, terrain, waypoint, from, radius, destination);
        }
        waypoint.aim.or(destination.goal())
    }

    #[inline(never)]
    fn renew(
        &mut self,
        rules: &Rules,
        terrain: &Terrain,
        waypoint: &mut Waypoint,
        from: Vec2,
        radius: f32,
        destination: Destination,
    ) {
        let (goal, corner) =
            (destination.goal(), |point| terrain.cell_at(point).to_array().map(|axis| axis as u16 + 1));
        let (own, goals) = (corner(from), goal.map_or([0; 2], corner));
        let corners = [own[0], own[1], goals[0], goals[1]];
        if waypoint.corners == corners {
            return;
        }
        let worst_ground = |goal| match destination {
            Destination::PointOverAnyGround(_) => f32::INFINITY,
            _ => terrain.ground_at(from).cost.max(terrain.ground_at(goal).cost),
        };
        let aim = match goal {
            Some(goal) if own == goals || terrain.is_walkable(from, goal, radius, worst_ground(goal)) => None,
            Some(goal) => self.toward(terrain, goal).aim(terrain, from, radius),
            None => self.toward_exits(rules, terrain).aim(terrain, from, radius),
        };
        let is_trapped = goal.is_none() && aim.is_none() && !rules.exits.is_empty();
        let aim = match is_trapped {
            true => self.toward_exits(rules, terrain).way_out(terrain, from).or_else(|| rules.nearest_exit(from)),
            false => aim,
        };
        *waypoint = Waypoint { corners, aim, is_trapped };
    }

    /// Frees a trapped walker to head along the route that it would have on `terrain`, where every door is open.
    pub fn aim_at_door(
        &mut self,
        rules: &Rules,
        terrain: &Terrain,
        waypoint: &mut Waypoint,
        from: Vec2,
        radius: f32,
    ) -> Option<Vec2> {
        let field = self.to_exits_through_doors.get_or_insert_with(|| rules.field_to_exits(terrain));
        (waypoint.aim, waypoint.is_trapped) = (Some(field.aim(terrain, from, radius)?), false);
        waypoint.aim
    }
}

impl Rules {
    pub fn field_to_exits(&self, terrain: &Terrain) -> Field {
        Field::new(terrain, self.exits.iter().map(|exit| exit.at))
    }

    /// As the crow flies.
    pub(crate) fn nearest_exit(&self, from: Vec2) -> Option<Vec2> {
        self.exits
            .iter()
            .map(|exit| exit.at)
            .min_by(|a, b| a.distance_squared(from).total_cmp(&b.distance_squared(from)))
    }
}
