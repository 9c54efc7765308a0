//! Waves, their plan, and what each wave number resolves to.

use std::cmp::Reverse;

use sandtable_content::{Id, defs};

use super::{Compiler, Rules};
use crate::{ResourceKind, Team, Ticks, UnitKind, WaveKind};

#[derive(Clone, Debug)]
pub struct WaveRule {
    /// Each kind, with the sum of the weights up to and including its own.
    pub units: Vec<(UnitKind, f64)>,
    pub single_type: bool,
    amount_factor: f64,
    level_bonus: f64,
    length_factor: f64,
    /// Itself, then its children and theirs.
    family: Vec<WaveKind>,
    pub delay: Ticks,
    pub window: Ticks,
    /// Indices of the spawnpoints that it may use.
    pub spawnpoints: Vec<usize>,
}

#[derive(Clone, Debug)]
pub struct PlanRule {
    pub team: Team,
    pub schedule: Vec<ScheduleRule>,
    pub start: Ticks,
    pub interval: Ticks,
    pub last_wave: Option<u32>,
    pub waits_for_effects: bool,
    pub base_amount: f64,
    pub amount_growth: f64,
    pub level_growth: f64,
    pub reward: Option<RewardRule>,
    pub bounties: Vec<BountyRule>,
}

#[derive(Clone, Debug)]
pub struct BountyRule {
    pub resource: ResourceKind,
    factor: f64,
    least: f64,
    age_power: f64,
}

impl BountyRule {
    /// `age` is in seconds.
    pub fn amount(&self, full_health: f32, age: f64) -> f64 {
        (self.factor * f64::from(full_health).sqrt() / libm::pow(1.0 + age, self.age_power)).max(self.least)
    }
}

#[derive(Clone, Debug)]
pub struct ScheduleRule {
    pub wave: WaveKind,
    pub first: u32,
    pub period: u32,
    pub priority: u32,
}

#[derive(Clone, Debug)]
pub struct RewardRule {
    pub resource: ResourceKind,
    pub amount: f64,
    pub growth: f64,
}

/// All that one wave number comes to before chance has its say. The match and the forecast both work from this.
#[derive(Clone, Debug, PartialEq)]
pub struct ResolvedWave {
    pub number: u32,
    /// Nothing if no wave is due.
    pub wave: Option<WaveKind>,
    /// Time until the next number begins.
    pub length: Ticks,
    pub reward: Option<(ResourceKind, f64)>,
    /// The wave's own units, then its children's.
    pub groups: Vec<WaveGroup>,
}

/// The units that one wave definition sends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WaveGroup {
    pub wave: WaveKind,
    pub amount: u64,
    /// At 2.25, a unit is of level 3 one time in four, and otherwise of level 2.
    pub level: f64,
}

impl ResolvedWave {
    pub fn amount(&self) -> u64 {
        self.groups.iter().map(|group| group.amount).fold(0, u64::saturating_add)
    }
}

impl WaveRule {
    /// Each kind, with its odds from 0 to 1.
    pub fn odds(&self) -> impl Iterator<Item = (UnitKind, f64)> {
        let all = self.units.last().map_or(1.0, |(_, total)| *total);
        self.units
            .iter()
            .scan(0.0, move |before, &(kind, total)| Some((kind, (total - std::mem::replace(before, total)) / all)))
    }
}

impl PlanRule {
    /// Numbers count from 1.
    pub fn resolve(&self, rules: &Rules, number: u32) -> ResolvedWave {
        let (wave, earlier) = (self.wave_at(number), f64::from(number.saturating_sub(1)));
        let grown = |base: f64, growth: f64| base * (1.0 + growth * earlier);
        let group = |&kind: &WaveKind| {
            let rule = &rules.waves[kind];
            // The small addition keeps 5 × 1.2 from rounding down to 5.
            let amount = (grown(self.base_amount, self.amount_growth) * rule.amount_factor + 1e-9) as u64;
            let level = f64::from(rules.teams[self.team].level) + self.level_growth * earlier + rule.level_bonus;
            let can_come = amount > 0 && !rule.units.is_empty() && !rule.spawnpoints.is_empty();
            can_come.then_some(WaveGroup { wave: kind, amount, level: level.min(u8::MAX.into()) })
        };
        ResolvedWave {
            number,
            wave,
            length: self.length(rules, number),
            reward: self.reward.as_ref().map(|reward| (reward.resource, grown(reward.amount, reward.growth))),
            groups: wave.iter().flat_map(|&wave| &rules.waves[wave].family).filter_map(group).collect(),
        }
    }

    /// Apart from [`Self::resolve`] because it is asked in every tick.
    pub(crate) fn length(&self, rules: &Rules, number: u32) -> Ticks {
        let factor = self.wave_at(number).map_or(1.0, |wave| rules.waves[wave].length_factor);
        Ticks::rounded_up(f64::from(self.interval.0) * factor).max(Ticks(1))
    }

    fn wave_at(&self, number: u32) -> Option<WaveKind> {
        let due = self
            .schedule
            .iter()
            .filter(|entry| number >= entry.first && (number - entry.first).is_multiple_of(entry.period));
        due.min_by_key(|entry| (entry.first != number, Reverse(entry.priority))).map(|entry| entry.wave)
    }
}

impl Compiler<'_> {
    pub(super) fn wave(&self, id: &Id) -> Option<WaveRule> {
        let wave = self.project.waves.get(id)?;
        let units = wave.units.iter().filter(|unit| unit.weight.0 > 0.0).scan(0.0, |total, unit| {
            *total += unit.weight.0;
            Some((self.units.key(&unit.unit), *total))
        });
        let all = self.level.spawnpoints.values().enumerate();
        let tagged: Vec<usize> = all
            .filter(|(_, point)| point.tags.iter().any(|tag| wave.spawn_tags.contains(tag)))
            .map(|(index, _)| index)
            .collect();
        Some(WaveRule {
            units: units.collect(),
            single_type: wave.single_type,
            amount_factor: wave.amount_factor.0,
            level_bonus: wave.level_bonus.0.into(),
            length_factor: wave.length_factor.0,
            family: self.project.wave_family(id).map(|(id, _)| self.waves.key(id)).collect(),
            delay: self.ticks(wave.spawn_delay),
            window: self.ticks(wave.spawn_window),
            spawnpoints: if tagged.is_empty() { (0..self.level.spawnpoints.len()).collect() } else { tagged },
        })
    }

    pub(super) fn plan(&self, plan: &defs::WavePlan) -> PlanRule {
        let schedule = plan.waves.iter().map(|entry| ScheduleRule {
            wave: self.waves.key(&entry.wave),
            first: entry.first.0,
            period: entry.period.0,
            priority: entry.priority.0,
        });
        let bounties = plan.bounties.iter().map(|bounty| BountyRule {
            resource: self.resources.key(&bounty.resource),
            factor: bounty.factor.0,
            least: bounty.least.0,
            age_power: bounty.age_power.0,
        });
        PlanRule {
            bounties: bounties.collect(),
            team: self.teams.key(&plan.team),
            schedule: schedule.collect(),
            start: self.ticks(plan.start),
            interval: self.ticks(plan.interval).max(Ticks(1)),
            waits_for_effects: plan.waits_for_effects,
            last_wave: Some(plan.last_wave.0).filter(|&last| last > 0),
            base_amount: plan.base_amount.0.into(),
            amount_growth: plan.amount_growth.0,
            level_growth: plan.level_growth.0,
            reward: plan.reward.as_ref().map(|reward| RewardRule {
                resource: self.resources.key(&reward.resource),
                amount: reward.amount.0,
                growth: reward.growth.0,
            }),
        }
    }
}
