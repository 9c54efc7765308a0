//! Begins waves on time, and lets their units in.

use std::cmp::Reverse;

use rand::{RngExt, seq::IndexedRandom};
use rand_pcg::Pcg32;
use sandtable_content::defs::Side;
use serde::Serialize;

use crate::{
    Event, Rules, Ticks, WaveKind, World, limits,
    rules::{PlanRule, WaveRule, direction},
    world::Arrival,
};

#[derive(Clone, Debug, Serialize)]
pub(crate) struct WaveState {
    /// The wave that began last, or 0.
    pub number: u32,
    began: Ticks,
    /// Units that have been rolled, the next to come last.
    pub queue: Vec<(Ticks, Arrival)>,
    random: Pcg32,
}

impl WaveState {
    pub fn new(random: Pcg32) -> Self {
        Self { number: 0, began: Ticks(0), queue: Vec::new(), random }
    }
}

impl World {
    /// When the next wave begins, unless the last one has.
    pub fn next_wave_at(&self, rules: &Rules) -> Option<Ticks> {
        let plan = rules.plan.as_ref().filter(|plan| plan.last_wave.is_none_or(|last| self.waves.number < last))?;
        Some(if self.waves.number == 0 { plan.start } else { self.waves.began + plan.interval })
    }
}

impl PlanRule {
    /// The wave that comes at a number, if any does.
    pub fn wave_at(&self, number: u32) -> Option<WaveKind> {
        let due = self
            .schedule
            .iter()
            .filter(|entry| number >= entry.first && (number - entry.first).is_multiple_of(entry.period));
        due.min_by_key(|entry| (entry.first != number, Reverse(entry.priority))).map(|entry| entry.wave)
    }

    pub fn amount(&self, number: u32, wave: &WaveRule) -> usize {
        // The small addition keeps 5 × 1.2 from rounding down to 5.
        (grown(self.base_amount, self.amount_growth, number) * wave.amount_factor + 1e-9) as usize
    }
}

fn grown(base: f64, growth: f64, number: u32) -> f64 {
    base * (1.0 + growth * f64::from(number - 1))
}

pub(super) fn send(world: &mut World, rules: &Rules) {
    if let Some(plan) = &rules.plan
        && world.next_wave_at(rules).is_some_and(|due| world.tick >= due)
    {
        begin(world, rules, plan);
    }
    while let Some((_, arrival)) = world.waves.queue.pop_if(|(due, _)| *due <= world.tick) {
        world.spawn(rules, arrival);
    }
}

fn begin(world: &mut World, rules: &Rules, plan: &PlanRule) {
    let number = world.waves.number + 1;
    (world.waves.number, world.waves.began) = (number, world.tick);
    world.events.push(Event::Wave { number });
    if let Some(reward) = &plan.reward {
        let defenders = rules.teams[plan.team].side(Side::Enemies);
        world.grant(rules, defenders, reward.resource, grown(reward.amount, reward.growth, number));
    }
    let Some(kind) = plan.wave_at(number) else { return };
    let wave = &rules.waves[kind];
    let amount = plan.amount(number, wave);
    if amount > limits::UNITS - world.waves.queue.len() {
        return world.halt(|| {
            format!("wave {number}, `{}`, goes past the limit of {} units", rules.waves.id(kind), limits::UNITS)
        });
    }
    let WaveState { queue, random, .. } = &mut world.waves;
    queue.extend((0..amount).map_while(|_| {
        let draw = random.random::<f64>() * wave.units.last()?.1;
        let &(kind, _) = wave.units.iter().find(|(_, total)| draw <= *total)?;
        let due = world.tick + wave.delay + Ticks((random.random::<f64>() * f64::from(wave.window.0)).ceil() as u32);
        let spawnpoint = rules.spawnpoints.get(*wave.spawnpoints.choose(random)?)?;
        let offset = direction(random.random()) * random.random::<f32>().sqrt() * spawnpoint.scatter;
        Some((due, Arrival::new(rules, kind, plan.team, rules.place(kind, spawnpoint.at, offset))))
    }));
    queue.sort_by_key(|(due, _)| Reverse(*due));
}
