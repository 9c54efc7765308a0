//! What a wave brings on average, worked out without playing it.

use std::collections::BTreeMap;

use sandtable_content::defs::Side;

use crate::{
    Rules, Ticks, UnitKind, WaveKind,
    rules::{Effect, PlanRule, ResolvedWave},
};

/// Deaths that release units are followed this far.
const GENERATIONS: u32 = 16;

/// What there is to kill, and what killing all of it pays.
#[derive(Clone, Debug, PartialEq)]
pub struct Threat {
    /// Health and shields, with those of the units that deaths release.
    pub health: f64,
    /// What a defender gains of each resource, in the order of their keys.
    pub income: Vec<f64>,
}

impl Threat {
    fn none(rules: &Rules) -> Self {
        Self { health: 0.0, income: vec![0.0; rules.resources.keys().len()] }
    }

    fn add(&mut self, other: &Self, times: f64) {
        self.health += other.health * times;
        self.income.iter_mut().zip(&other.income).for_each(|(sum, amount)| *sum += amount * times);
    }
}

/// Remembers each unit and wave at each level, so that its cost does not grow with the number of units.
pub struct Forecast<'a> {
    rules: &'a Rules,
    plan: &'a PlanRule,
    units: BTreeMap<(UnitKind, u8), Threat>,
    draws: BTreeMap<(WaveKind, u8), Threat>,
}

impl<'a> Forecast<'a> {
    pub fn new(rules: &'a Rules, plan: &'a PlanRule) -> Self {
        Self { rules, plan, units: BTreeMap::new(), draws: BTreeMap::new() }
    }

    /// The income is the reward, the bounties, and what regenerates while the wave lasts.
    pub fn threat(&mut self, wave: &ResolvedWave) -> Threat {
        let regenerated =
            self.rules.resources.iter().map(|(_, rule)| rule.per_tick(Ticks(0)) * f64::from(wave.length.0));
        let mut threat = Threat { health: 0.0, income: regenerated.collect() };
        if let Some((resource, amount)) = wave.reward {
            threat.income[resource.index()] += amount;
        }
        for group in &wave.groups {
            let (level, higher) = (group.level as u8, group.level.fract());
            threat.add(self.draw(group.wave, level), group.amount as f64 * (1.0 - higher));
            threat.add(self.draw(group.wave, level.saturating_add(1)), group.amount as f64 * higher);
        }
        let defenders = self.rules.teams[self.plan.team].side(Side::Enemies);
        for (resource, amount) in self.rules.resources.keys().zip(&mut threat.income) {
            if !defenders.iter().any(|team| self.rules.teams[team].resources.contains(&resource)) {
                *amount = 0.0;
            }
        }
        threat
    }

    /// One unit drawn from a wave.
    fn draw(&mut self, wave: WaveKind, level: u8) -> &Threat {
        if !self.draws.contains_key(&(wave, level)) {
            let (rules, mut threat) = (self.rules, Threat::none(self.rules));
            rules.waves[wave].odds().for_each(|(kind, odds)| threat.add(self.unit(kind, level, GENERATIONS), odds));
            self.draws.insert((wave, level), threat);
        }
        &self.draws[&(wave, level)]
    }

    fn unit(&mut self, kind: UnitKind, level: u8, generations: u32) -> &Threat {
        if !self.units.contains_key(&(kind, level)) {
            let (rules, mut threat) = (self.rules, Threat::none(self.rules));
            // A unit that leads back to itself finds this, and so counts once.
            self.units.insert((kind, level), threat.clone());
            let rule = &rules.units[kind];
            let scale = rules.scale(rule.health_growth, level);
            threat.health = f64::from(scale.apply(rule.health) + scale.apply(rule.shield));
            for bounty in self.plan.bounties.iter().filter(|_| !rule.is_bomb()) {
                threat.income[bounty.resource.index()] += bounty.amount(scale.apply(rule.health), 0.0);
            }
            for effect in rule.on_death.iter().flat_map(|(_, effects)| effects.iter()) {
                match effect {
                    Effect::Grant { resource, amount, to: Side::Enemies | Side::Everyone } => {
                        threat.income[resource.index()] += amount
                    }
                    Effect::Spawn(spawn) if generations > 0 => {
                        threat.add(self.unit(spawn.kind, level, generations - 1), spawn.formation.count.into());
                    }
                    _ => {}
                }
            }
            self.units.insert((kind, level), threat);
        }
        &self.units[&(kind, level)]
    }
}
