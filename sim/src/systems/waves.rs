//! Begins waves on time, and lets their units in.

use std::cmp::Reverse;

use glam::Vec2;
use rand::{RngExt, seq::IndexedRandom};
use rand_pcg::Pcg32;
use sandtable_content::defs::Side;
use serde::Serialize;

use crate::{
    Event, Forecast, Rules, Team, Ticks, World, limits,
    rules::{PlanRule, WaveGroup, direction},
    world::Arrival,
};

#[derive(Clone, Debug, Serialize)]
pub(crate) struct WaveState {
    /// The wave that began or was skipped last, or 0.
    pub number: u32,
    /// The wave that began last, and when.
    began: Option<(u32, Ticks)>,
    /// Units that have been rolled, the next to come last.
    pub queue: Vec<Rolled>,
    random: Pcg32,
    levels: Pcg32,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Rolled {
    due: Ticks,
    arrival: Arrival,
    /// Where it comes from a hero, who may have gone anywhere by then.
    from_hero: Option<Vec2>,
}

impl WaveState {
    pub fn new(random: Pcg32, levels: Pcg32) -> Self {
        Self { number: 0, began: None, queue: Vec::new(), random, levels }
    }

    fn roll(&mut self, rules: &Rules, team: Team, group: WaveGroup, now: Ticks) {
        let (Self { queue, random, levels, .. }, wave) = (self, &rules.waves[group.wave]);
        let draw_kind = |random: &mut Pcg32| {
            let draw = random.random::<f64>() * wave.units.last()?.1;
            wave.units.iter().find(|(_, total)| draw <= *total).map(|(kind, _)| *kind)
        };
        let only_kind = if wave.single_type { draw_kind(random) } else { None };
        queue.extend((0..group.amount).map_while(|_| {
            let kind = only_kind.or_else(|| draw_kind(random))?;
            let due = now + wave.delay + Ticks((random.random::<f64>() * f64::from(wave.window.0)).ceil() as u32);
            let spawnpoint = rules.spawnpoints.get(*wave.spawnpoints.choose(random)?)?;
            let way = direction(random.random());
            let offset = way * random.random::<f32>().sqrt() * spawnpoint.scatter;
            let mut arrival = Arrival::new(rules, kind, team, rules.place(kind, spawnpoint.at, offset));
            arrival.lineage.level = (group.level + levels.random::<f64>()) as u8;
            Some(Rolled { due, arrival, from_hero: spawnpoint.ring.map(|radius| way * radius + offset) })
        }));
    }
}

impl World {
    /// When the next wave begins, unless the last one has. One that waits for an effect is never due.
    pub fn next_wave_at(&self, rules: &Rules) -> Option<Ticks> {
        let plan = rules.plan.as_ref().filter(|plan| plan.last_wave.is_none_or(|last| self.waves.number < last))?;
        if plan.waits_for_effects {
            return Some(Ticks::NEVER);
        }
        Some(self.waves.began.map_or(plan.start, |(number, at)| at + plan.length(rules, number)))
    }

    /// The next wave keeps its moment, so there is as long to build as before wave 1.
    pub(crate) fn skip_to_wave(&mut self, rules: &Rules, number: u32) -> Result<(), String> {
        let plan = rules.plan.as_ref().ok_or("this level has no wave plan")?;
        let (next, last) = (self.waves.number + 1, plan.last_wave.unwrap_or(limits::SKIPPED_WAVES));
        if number > last {
            return Err(format!("the last wave that can be skipped to is {last}"));
        }
        if number < next {
            return Err(format!("waves cannot be skipped backwards, and the next is {next}"));
        }
        let (mut forecast, mut earned) = (Forecast::new(rules, plan), vec![0.0; rules.resources.keys().len()]);
        for skipped in next..number {
            let income = forecast.threat(&plan.resolve(rules, skipped)).income;
            earned.iter_mut().zip(income).for_each(|(sum, amount)| *sum += amount);
        }
        for (resource, amount) in rules.resources.keys().zip(earned).filter(|(_, amount)| *amount != 0.0) {
            self.grant(rules, rules.teams[plan.team].side(Side::Enemies), resource, amount);
        }
        self.waves.number = number - 1;
        Ok(())
    }
}

pub(super) fn send(world: &mut World, rules: &Rules) {
    if world.next_wave_at(rules).is_some_and(|due| world.tick >= due) {
        start_wave(world, rules);
    }
    let_in(world, rules, world.tick);
}

/// Begins the next wave, if there is one.
pub(crate) fn start_wave(world: &mut World, rules: &Rules) {
    if let Some(plan) = rules.plan.as_ref().filter(|_| world.next_wave_at(rules).is_some()) {
        let_in(world, rules, Ticks::NEVER);
        begin(world, rules, plan);
    }
}

/// A bomb is not killed, and pays nothing.
pub(super) fn pay_bounties(world: &mut World, rules: &Rules, row: usize) {
    let units = &world.units;
    let is_wanted = |plan: &&PlanRule| plan.team == units.team[row] && !rules.units[units.kind[row]].is_bomb();
    let Some(plan) = rules.plan.as_ref().filter(is_wanted) else { return };
    let (health, age) = (units.full_health[row], rules.seconds(world.tick - units.ready[row]));
    for bounty in &plan.bounties {
        world.grant(rules, rules.teams[plan.team].side(Side::Enemies), bounty.resource, bounty.amount(health, age));
    }
}

fn let_in(world: &mut World, rules: &Rules, due_by: Ticks) {
    let is_due = |rolled: &Rolled| rolled.due <= due_by;
    let Some(team) = world.waves.queue.last().filter(|rolled| is_due(rolled)).map(|rolled| rolled.arrival.team) else {
        return;
    };
    for _ in 0..world.spare_room(rules, team) {
        let Some(Rolled { arrival, from_hero, .. }) = world.waves.queue.pop_if(|rolled| is_due(rolled)) else { return };
        let at = from_hero.and_then(|offset| on_ring(world, rules, team, offset)).unwrap_or(arrival.at);
        world.spawn(rules, Arrival { at, ..arrival });
    }
}

/// The first open place on the ring around a hero, going round from `offset`.
fn on_ring(world: &World, rules: &Rules, team: Team, offset: Vec2) -> Option<Vec2> {
    // Golden turns, so that those who are turned away from a wall do not bunch up at its end.
    const TURN: f32 = 0.381_966;
    let (hero, terrain) = (world.heroes(rules.teams[team].side(Side::Enemies)).next()?, world.terrain());
    let mut places = (0..32).map(|tries| world.units.position[hero] + direction(tries as f32 * TURN).rotate(offset));
    places.find(|&at| terrain.contains(at) && !terrain.ground_at(at).solid)
}

fn begin(world: &mut World, rules: &Rules, plan: &PlanRule) {
    let number = world.waves.number + 1;
    let resolved = plan.resolve(rules, number);
    (world.waves.number, world.waves.began) = (number, Some((number, world.tick)));
    world.events.push(Event::Wave { number });
    if let Some((resource, amount)) = resolved.reward {
        world.grant(rules, rules.teams[plan.team].side(Side::Enemies), resource, amount);
    }
    if let Some(kind) = resolved
        .wave
        .filter(|_| resolved.amount().saturating_add(world.waves.queue.len() as u64) > limits::UNITS as u64)
    {
        return world.halt(|| {
            format!("wave {number}, `{}`, goes past the limit of {} units", rules.waves.id(kind), limits::UNITS)
        });
    }
    for group in resolved.groups {
        world.waves.roll(rules, plan.team, group, world.tick);
    }
    world.waves.queue.sort_by_key(|rolled| Reverse(rolled.due));
}
