//! The terrain as walkers find it, with the cells that towers and shut doors block.

use std::{mem::replace, sync::Arc};

use glam::Vec2;
use serde::Serialize;

use crate::{
    Refusal, Rules, Team, Ticks, UnitKind, World,
    navigation::{Routes, Terrain, Waypoint},
    rules::Effect,
};

const RECENT_MAZES: usize = 3;

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Maze {
    /// A point in each blocked cell.
    walls: Vec<Vec2>,
    #[serde(skip)]
    pub terrain: Arc<Terrain>,
    /// While any door is shut, the terrain as it would be with them all open.
    #[serde(skip)]
    pub through_doors: Option<Arc<Terrain>>,
}

impl Maze {
    pub fn new(rules: &Rules) -> Self {
        Self { walls: Vec::new(), through_doors: None, terrain: rules.terrain.clone() }
    }
}

/// The mazes that doors have lately left, with their routes, since doors come back.
#[derive(Debug, Default)]
pub(crate) struct RecentMazes {
    /// The cells of the doors that are shut in the world's own, once it has been built here.
    shut: Option<Vec<Vec2>>,
    earlier: Vec<(Vec<Vec2>, Maze, Routes)>,
}

impl Rules {
    /// Where the units would stand that block their cells, of those that a card's effects put down at `at`.
    pub fn walls_from<'a>(&'a self, effects: &'a [Effect], team: Team, at: Vec2) -> impl Iterator<Item = Vec2> + 'a {
        let spawns = effects.iter().filter_map(|effect| match effect {
            Effect::Spawn(spawn) if self.units[spawn.kind_on_arrival()].blocks_routes => Some(spawn),
            _ => None,
        });
        spawns.flat_map(move |spawn| {
            let offsets =
                (0..spawn.formation.count).map(move |index| spawn.formation.offset_for(index, self, team, at));
            offsets.map(move |offset| self.place(spawn.kind, at, offset))
        })
    }
}

impl World {
    pub fn terrain(&self) -> &Arc<Terrain> {
        &self.maze.terrain
    }

    /// Whether no wall stands between two units.
    #[inline(never)]
    pub(crate) fn sees(&self, row: usize, other: usize) -> bool {
        let (from, to, terrain) = (self.units.position[row], self.units.position[other], self.terrain());
        // A tower that blocks its own cell, or a flier over a wall, does not hide itself.
        let near_side = to.move_towards(from, if terrain.ground_at(to).solid { 0.75 } else { 0.0 });
        terrain.is_open_between(from, near_side)
    }

    /// A cell is blocked from the moment its card is played, so that no two plays close a route between them.
    fn walls<'a>(&'a self, rules: &'a Rules) -> impl Iterator<Item = Vec2> + 'a {
        let (units, blocks) = (&self.units, |kind: UnitKind| rules.units[kind].blocks_routes);
        let standing = (0..units.len())
            .filter(move |&row| blocks(units.kind[row]) && units.is_alive(row) && units.ready[row] != Ticks::NEVER)
            .map(|row| units.position[row]);
        let digging = self.diggers.iter().filter_map(move |digger| {
            blocks(digger.rule.becomes.or_else(|| Some(units.kind[units.row_of(digger.unit.id)?]))?)
                .then_some(digger.goal)
        });
        let coming = self.arrivals.iter().filter(move |arrival| {
            blocks(arrival.tunnel.as_ref().and_then(|tunnel| tunnel.becomes).unwrap_or(arrival.kind))
        });
        let played = self.pending.iter().filter(|pending| pending.card.is_some());
        standing
            .chain(digging)
            .chain(coming.map(|arrival| arrival.at))
            .chain(played.flat_map(|pending| rules.walls_from(&pending.rule.effects, pending.cast.team, pending.at())))
    }

    pub(crate) fn update_maze(&mut self, rules: &Rules) {
        if rules.has_blockers && !self.walls(rules).eq(self.maze.walls.iter().copied()) {
            self.rebuild_maze(rules);
        }
    }

    pub(crate) fn rebuild_maze(&mut self, rules: &Rules) {
        let walls: Vec<_> = self.walls(rules).collect();
        let walled = |cells: &[Vec2]| {
            if cells.is_empty() { rules.terrain.clone() } else { Arc::new(rules.terrain.with_walls(cells)) }
        };
        let shut: Vec<_> = self.door_cells(rules, false).collect();
        let recent = &mut self.scratch.mazes;
        recent.earlier.retain(|(_, maze, _)| maze.walls == walls);
        let known = recent.earlier.iter().position(|(cells, ..)| *cells == shut);
        let (_, maze, routes) = known.map(|index| recent.earlier.remove(index)).unwrap_or_else(|| {
            let (terrain, through_doors) =
                (walled(&[&*shut, &walls].concat()), (!shut.is_empty()).then(|| walled(&walls)));
            (Vec::new(), Maze { terrain, through_doors, walls }, Routes::default())
        });
        let (left, routes) = (replace(&mut self.maze, maze), replace(&mut self.scratch.routes, routes));
        let recent = &mut self.scratch.mazes;
        if let Some(cells) = recent.shut.replace(shut).filter(|_| left.walls == self.maze.walls) {
            recent.earlier.insert(0, (cells, left, routes));
            recent.earlier.truncate(RECENT_MAZES);
        }
        self.units.waypoint.fill(Waypoint::default());
    }

    fn door_cells<'a>(&'a self, rules: &'a Rules, open: bool) -> impl Iterator<Item = Vec2> + 'a {
        let doors = self.doors(rules).filter(move |&(_, is_open)| is_open == open);
        doors.flat_map(|(door, _)| door.cells()).filter(|&cell| rules.terrain.contains(cell))
    }

    /// Refuses new walls that would leave a spawnpoint or an exit without the route that it has, or that it would have with
    /// every door open or every door shut.
    pub(crate) fn check_routes(&self, rules: &Rules, walls: &[Vec2]) -> Result<(), Refusal> {
        let before = &*self.maze.terrain;
        let open_doors: Vec<_> = self.door_cells(rules, true).collect();
        let all_shut = (!walls.is_empty() && !open_doors.is_empty()).then(|| before.with_walls(&open_doors));
        let spawnpoints = &rules.spawnpoints.iter().map(|spawnpoint| spawnpoint.at).collect::<Vec<_>>();
        let exits = &rules.exits.iter().map(|exit| exit.at).collect::<Vec<_>>();
        let is_built_on = |&end: &Vec2| walls.iter().any(|&wall| before.cell_at(wall) == before.cell_at(end));
        if spawnpoints.iter().chain(exits).any(is_built_on) {
            return Err(Refusal::ClosesRoute);
        }
        let cuts_off = |starts: &[Vec2], goals: &[Vec2]| {
            let mut terrains =
                [Some(before), self.maze.through_doors.as_deref(), all_shut.as_ref()].into_iter().flatten();
            terrains.any(|terrain| terrain.would_cut_off(walls, starts.iter().copied(), goals.iter().copied()))
        };
        match () {
            () if cuts_off(spawnpoints, exits) => Err(Refusal::ClosesRoute),
            () if rules.keeps_exits_open && exits.len() > 1 && cuts_off(exits, spawnpoints) => Err(Refusal::ClosesExit),
            () => Ok(()),
        }
    }
}
