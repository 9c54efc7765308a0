//! The terrain as walkers find it, with the cells that towers block.

use std::sync::Arc;

use glam::Vec2;
use serde::Serialize;

use crate::{
    Refusal, Rules, Team, World,
    navigation::{Routes, Terrain, Waypoint},
    rules::Effect,
};

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Maze {
    /// A point in each blocked cell.
    walls: Vec<Vec2>,
    #[serde(skip)]
    pub terrain: Arc<Terrain>,
}

impl Maze {
    pub fn new(rules: &Rules) -> Self {
        Self { walls: Vec::new(), terrain: rules.terrain.clone() }
    }
}

impl Rules {
    /// Where the units would stand that block their cells, of those that a card's effects put down at `at`.
    pub fn walls_from<'a>(&'a self, effects: &'a [Effect], team: Team, at: Vec2) -> impl Iterator<Item = Vec2> + 'a {
        let spawns = effects.iter().filter_map(|effect| match effect {
            Effect::Spawn(spawn) if self.units[spawn.kind].blocks_routes => Some(spawn),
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

    /// A cell is blocked from the moment its card is played, so that no two plays close a route between them.
    fn walls<'a>(&'a self, rules: &'a Rules) -> impl Iterator<Item = Vec2> + 'a {
        let standing = self.units.kind.iter().copied().zip(self.units.position.iter().copied());
        let coming = self.arrivals.iter().map(|arrival| (arrival.kind, arrival.at));
        let played = self.pending.iter().filter(|pending| pending.card.is_some());
        (standing.chain(coming).filter(|&(kind, _)| rules.units[kind].blocks_routes).map(|(_, at)| at))
            .chain(played.flat_map(|pending| rules.walls_from(&pending.rule.effects, pending.cast.team, pending.at())))
    }

    pub(crate) fn update_maze(&mut self, rules: &Rules) {
        if rules.has_blockers && !self.walls(rules).eq(self.maze.walls.iter().copied()) {
            self.rebuild_maze(rules);
        }
    }

    pub(super) fn rebuild_maze(&mut self, rules: &Rules) {
        let walls: Vec<_> = self.walls(rules).collect();
        let terrain = if walls.is_empty() { rules.terrain.clone() } else { Arc::new(rules.terrain.with_walls(&walls)) };
        self.maze = Maze { walls, terrain };
        self.scratch.routes = Routes::default();
        self.units.waypoint.fill(Waypoint::default());
    }

    /// Refuses new walls that would leave a spawnpoint without the route that it has.
    pub(crate) fn check_routes(&self, rules: &Rules, walls: &[Vec2]) -> Result<(), Refusal> {
        let before = &*self.maze.terrain;
        let mut ends =
            rules.spawnpoints.iter().map(|spawnpoint| spawnpoint.at).chain(rules.exits.iter().map(|exit| exit.at));
        if ends.any(|end| walls.iter().any(|&wall| before.cell_at(wall) == before.cell_at(end))) {
            return Err(Refusal::ClosesRoute);
        }
        let spawnpoints = rules.spawnpoints.iter().map(|spawnpoint| spawnpoint.at);
        match before.would_cut_off(walls, spawnpoints, rules.exits.iter().map(|exit| exit.at)) {
            true => Err(Refusal::ClosesRoute),
            false => Ok(()),
        }
    }
}
