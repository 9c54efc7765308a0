//! Steers a hero through a dungeon: it fights what it can walk to, takes what lies about, and then goes somewhere new.

use glam::Vec2;
use sandtable_content::defs::{Input, Output, Presence, Side};
use serde::Serialize;

use super::Mind;
use crate::{Steering, Ticks, World, logic::Lookout, navigation::Flood, rules::Behaviour};

/// A room or a trigger that the bot has set out for.
#[derive(Clone, Copy, Debug, Serialize)]
pub(super) struct Errand {
    place: Lookout,
    at: Vec2,
    since: Ticks,
}

impl Mind<'_> {
    pub(super) fn explore(&mut self, world: &mut World, hero: usize) -> Steering {
        let goal = match self.nearest_unit(world, hero) {
            Some(row) if self.is_close_enough(world, hero, row) && world.sees(hero, row) => None,
            Some(row) => Some(world.units.position[row]),
            None => self.errand(world, hero),
        };
        // Dodging knows no routes, so it is given only a goal that lies in a straight line.
        let at = world.units.position[hero];
        let is_in_sight = goal.is_none_or(|goal| world.terrain().is_open_between(at, goal));
        let dodge = is_in_sight.then(|| self.dodge(world, hero, goal, |row| world.sees(hero, row))).flatten();
        dodge.unwrap_or(goal.map_or(Steering::STILL, Steering::To))
    }

    /// By route: an enemy that the hero can hit, or else a pickup.
    fn nearest_unit(&self, world: &mut World, hero: usize) -> Option<usize> {
        let (rules, enemies) = (self.rules, self.rules.teams[self.team].side(Side::Enemies));
        let mut best: Option<((bool, u32), usize)> = None;
        for row in 0..world.units.len() {
            let units = &world.units;
            let is_pickup = rules.units[units.kind[row]].pickup.is_some();
            let is_prey = enemies.contains(units.team[row])
                && units.modifiers[row].presence == Presence::InSight
                && world.tier_of(rules, hero).weapons.iter().any(|weapon| world.admits(rules, &weapon.targets, row));
            if (is_pickup || is_prey)
                && let Some(cost) = route_cost(world, hero, world.units.position[row])
            {
                // Positive floats order as their bits do.
                let found = ((is_pickup, cost.to_bits()), row);
                best = Some(best.map_or(found, |best| best.min(found)));
            }
        }
        best.map(|(_, row)| row)
    }

    fn errand(&self, world: &mut World, hero: usize) -> Option<Vec2> {
        let kept = world.team(self.team).bot.errand.filter(|errand| {
            self.staleness(world, errand.place).is_some()
                && world.last_visit(errand.place) <= errand.since
                && route_cost(world, hero, errand.at).is_some()
        });
        let errand = kept.or_else(|| self.choose_errand(world, hero));
        world.teams[self.team.index()].bot.errand = errand;
        errand.map(|errand| errand.at)
    }

    /// The nearest place that is new, or else the one that it has not been to for longest.
    fn choose_errand(&self, world: &World, hero: usize) -> Option<Errand> {
        let mut flood = Flood::new(world.terrain(), [world.units.position[hero]]);
        let mut best: Option<(Ticks, Errand)> = None;
        while let Some(cell) = flood.next_cell().filter(|_| best.is_none_or(|(visit, _)| visit > Ticks(0))) {
            flood.go_on_from(cell);
            for &(area, place) in self.rules.logic.for_heroes.near(cell) {
                if let Some(at) = area.point_in_cell(cell)
                    && let Some(visit) = self.staleness(world, place)
                    && best.is_none_or(|(oldest, _)| visit < oldest)
                {
                    best = Some((visit, Errand { place, at, since: world.tick }));
                }
            }
        }
        best.map(|(_, errand)| errand)
    }

    /// When a place was last visited, unless going there is of no use. The trigger of a fight that was reset is new again.
    fn staleness(&self, world: &World, place: Lookout) -> Option<Ticks> {
        let (blocks, visit) = (&self.rules.logic.blocks, world.last_visit(place));
        let is_unfought =
            |fight| matches!(blocks[fight].does, Behaviour::Fight(_)) && !world.is_on(fight, Output::Started);
        match place {
            _ if visit >= world.tick => None,
            Lookout::Trigger(block) if world.has_power(self.rules, block, Input::Main) => None,
            Lookout::Trigger(block) if blocks[block].listeners.iter().any(|&(it, _)| is_unfought(it)) => Some(Ticks(0)),
            _ => Some(visit),
        }
    }
}

/// One field, outward from the hero, answers for every goal.
fn route_cost(world: &mut World, hero: usize, goal: Vec2) -> Option<f32> {
    let terrain = &*world.maze.terrain;
    world.scratch.routes.toward(terrain, world.units.position[hero]).cost_from(terrain, goal)
}
