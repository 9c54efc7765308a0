//! Steers a hero that has places to explore or exits to guard: it fights what it can walk to, takes what lies about, and then
//! goes somewhere new.

use glam::Vec2;
use sandtable_content::defs::{Goal, Input, Output, Presence, Priority, Side};
use serde::Serialize;

use super::Mind;
use crate::{Rules, Steering, Ticks, World, logic::Lookout, navigation::Flood, rules::Behaviour};

/// An enemy that heads for an exit has broken through once it has only this share of the shortest route left.
const ALARM: f32 = 0.4;

/// Why the hero would go to a unit, the best reason first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reason {
    Breakthrough,
    Enemy,
    Pickup,
    /// An enemy that heads for an exit and is still far from it. Even a new place comes first.
    Approach,
}

/// A room or a trigger that the bot has set out for.
#[derive(Clone, Copy, Debug, Serialize)]
pub(super) struct Errand {
    place: Lookout,
    at: Vec2,
    since: Ticks,
    is_new: bool,
}

impl Mind<'_> {
    pub(super) fn explore(&mut self, world: &mut World, hero: usize) -> Steering {
        let unit = self.most_urgent_unit(world, hero);
        // A guard that went its rounds between the waves would set off every trigger again.
        let awaits_a_wave =
            !self.rules.exits.is_empty() && world.next_wave_at(self.rules).is_some_and(|due| due != Ticks::NEVER);
        let is_free = unit.is_none_or(|(reason, _)| reason == Reason::Approach);
        let is_worth_it = |errand: &Errand| errand.is_new || (unit.is_none() && !awaits_a_wave);
        let errand = is_free.then(|| self.errand(world, hero, is_worth_it)).flatten();
        let goal = match (errand, unit) {
            (Some(errand), _) => Some(errand.at),
            (_, Some((_, row))) if self.is_close_enough(world, hero, row) && world.sees(hero, row) => None,
            (_, unit) => unit.map(|(_, row)| world.units.position[row]),
        };
        // Dodging knows no routes, so it is given only a goal that lies in a straight line.
        let at = world.units.position[hero];
        let is_in_sight = goal.is_none_or(|goal| world.terrain().is_open_between(at, goal));
        let dodge = is_in_sight.then(|| self.dodge(world, hero, goal, |row| world.sees(hero, row))).flatten();
        dodge.unwrap_or(goal.map_or(Steering::STILL, Steering::To))
    }

    /// Of the enemies that head for an exit, the one that is furthest on. Of any others, the nearest by route.
    fn most_urgent_unit(&self, world: &mut World, hero: usize) -> Option<(Reason, usize)> {
        let (rules, enemies) = (self.rules, self.rules.teams[self.team].side(Side::Enemies));
        let (alarm, mut best) = (shortest_route(world, rules) * ALARM, None);
        for row in 0..world.units.len() {
            let units = &world.units;
            let is_pickup = rules.units[units.kind[row]].pickup.is_some();
            let is_prey = enemies.contains(units.team[row])
                && units.modifiers[row].presence == Presence::InSight
                && world.tier_of(rules, hero).weapons.iter().any(|weapon| world.admits(rules, &weapon.targets, row));
            if (is_pickup || is_prey)
                && let Some(cost) = route_cost(world, hero, world.units.position[row])
            {
                let is_runner = !rules.exits.is_empty()
                    && rules.units[world.units.kind[row]].movement.is_some_and(|movement| movement.goal == Goal::Exit);
                // Positive floats order as their bits do.
                let found = if is_runner && !is_pickup {
                    let (left, _) = world.standing(rules, Priority::First, self.team, world.units.position[hero], row);
                    (if f32::from_bits(left) < alarm { Reason::Breakthrough } else { Reason::Approach }, left, row)
                } else {
                    (if is_pickup { Reason::Pickup } else { Reason::Enemy }, cost.to_bits(), row)
                };
                best = Some(best.map_or(found, |best| found.min(best)));
            }
        }
        best.map(|(reason, _, row)| (reason, row))
    }

    fn errand(&self, world: &mut World, hero: usize, is_worth_it: impl Fn(&Errand) -> bool) -> Option<Errand> {
        let kept = world.team(self.team).bot.errand.filter(|errand| {
            self.staleness(world, errand.place).is_some()
                && world.last_visit(errand.place) <= errand.since
                && route_cost(world, hero, errand.at).is_some()
        });
        let errand = kept.or_else(|| self.choose_errand(world, hero)).filter(is_worth_it);
        world.teams[self.team.index()].bot.errand = errand;
        errand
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
                    best = Some((visit, Errand { place, at, since: world.tick, is_new: visit == Ticks(0) }));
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

/// From any spawnpoint to an exit.
fn shortest_route(world: &mut World, rules: &Rules) -> f32 {
    let (terrain, routes) = (&*world.maze.terrain, &mut world.scratch.routes);
    let costs = rules.spawnpoints.iter().filter_map(|it| routes.toward_exits(rules, terrain).cost_from(terrain, it.at));
    costs.fold(f32::INFINITY, f32::min)
}
