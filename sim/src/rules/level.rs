//! Teams, waves, end conditions and the things placed in a level.

use glam::Vec2;
use sandtable_content::{
    Id,
    defs::{self, Side, Verdict},
};

use super::{Compiler, Tags, vector};
use crate::{CardKind, ResourceKind, Team, Teams, Ticks, UnitKind, WaveKind, physics::SUBSTEPS};

#[derive(Clone, Debug)]
pub struct TeamRule {
    pub color: defs::Color,
    pub person: bool,
    pub neutral: bool,
    pub resources: Vec<ResourceKind>,
    pub deck: Vec<CardKind>,
    pub hand_size: Option<usize>,
    pub bot: Option<BotRule>,
    /// In the order of [`Side`].
    sides: [Teams; 3],
}

impl TeamRule {
    /// The teams that are on `side`, as this one sees them.
    pub fn side(&self, side: Side) -> Teams {
        self.sides[side as usize]
    }
}

#[derive(Clone, Copy, Debug)]
pub struct BotRule {
    pub think_time: Ticks,
    pub care: u32,
}

#[derive(Clone, Debug)]
pub struct ResourceRule {
    pub start: f64,
    pub cap: f64,
    pub per_tick: f64,
}

#[derive(Clone, Debug)]
pub struct PlacedRule {
    pub kind: UnitKind,
    pub team: Team,
    pub at: Vec2,
}

#[derive(Clone, Debug)]
pub struct SpawnpointRule {
    pub at: Vec2,
    pub scatter: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ExitRule {
    pub at: Vec2,
    pub drains: Option<ResourceKind>,
}

#[derive(Clone, Debug)]
pub struct WaveRule {
    /// Each kind, with the sum of the weights up to and including its own.
    pub units: Vec<(UnitKind, f64)>,
    pub amount_factor: f64,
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
    pub base_amount: f64,
    pub amount_growth: f64,
    pub reward: Option<RewardRule>,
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

#[derive(Clone, Debug, PartialEq)]
pub struct EndRule {
    pub team: Team,
    pub when: Condition,
    pub verdict: Verdict,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Condition {
    WavesCleared,
    RunsOut(ResourceKind),
    Gathers(ResourceKind, f64),
    UnitsGone(Tags),
    TimeUp(Ticks),
}

#[derive(Clone, Copy, Debug)]
pub struct CollisionRule {
    /// The share of an overlap that one substep removes.
    pub separation: f32,
}

impl From<&defs::Collisions> for CollisionRule {
    fn from(collisions: &defs::Collisions) -> Self {
        Self { separation: 1.0 - libm::pow(1.0 - collisions.separation.0, 1.0 / f64::from(SUBSTEPS)) as f32 }
    }
}

impl From<&defs::Spawnpoint> for SpawnpointRule {
    fn from(spawnpoint: &defs::Spawnpoint) -> Self {
        Self { at: vector(spawnpoint.at), scatter: spawnpoint.scatter.0 as f32 }
    }
}

impl Compiler<'_> {
    pub(super) fn team(&self, id: &Id) -> TeamRule {
        let team = &self.level.teams[id];
        let teams_where = |wanted: &dyn Fn(&Id, &defs::Team) -> bool| {
            self.level.teams.iter().filter(|(id, team)| wanted(id, team)).map(|(id, _)| self.teams.key(id)).collect()
        };
        let mut resources: Vec<_> = team.resources.iter().map(|id| self.resources.key(id)).collect();
        resources.sort();
        resources.dedup();
        TeamRule {
            color: team.color,
            person: team.person,
            neutral: team.neutral,
            resources,
            deck: team.deck.iter().map(|id| self.cards.key(id)).collect(),
            hand_size: team.hand_size.map(|size| size.0 as usize),
            bot: team.bot.as_ref().map(|bot| BotRule { think_time: self.ticks(bot.think_time), care: bot.care.0 }),
            sides: [
                teams_where(&|other_id, other| other_id != id && !other.neutral && !team.neutral),
                teams_where(&|other_id, _| other_id == id),
                teams_where(&|_, _| true),
            ],
        }
    }

    pub(super) fn resource(&self, resource: &defs::Resource) -> ResourceRule {
        let cap = resource.cap.map_or(f64::MAX, |cap| cap.0);
        ResourceRule { start: resource.start.0.min(cap), cap, per_tick: self.per_tick(resource.regeneration.0) }
    }

    pub(super) fn placed(&self, unit: &defs::PlacedUnit) -> PlacedRule {
        PlacedRule { kind: self.units.key(&unit.unit), team: self.teams.key(&unit.team), at: vector(unit.at) }
    }

    pub(super) fn exit(&self, exit: &defs::Exit) -> ExitRule {
        ExitRule { at: vector(exit.at), drains: exit.drains.as_ref().map(|id| self.resources.key(id)) }
    }

    pub(super) fn wave(&self, wave: &defs::Wave) -> WaveRule {
        let units = wave.units.iter().filter(|unit| unit.weight.0 > 0.0).scan(0.0, |total, unit| {
            *total += unit.weight.0;
            Some((self.units.key(&unit.unit), *total))
        });
        let all = self.level.spawnpoints.values().enumerate();
        let tagged: Vec<usize> = all
            .filter(|(_, point)| point.tags.iter().any(|tag| wave.spawn_tags.contains(tag)))
            .map(|(index, _)| index)
            .collect();
        WaveRule {
            units: units.collect(),
            amount_factor: wave.amount_factor.0,
            delay: self.ticks(wave.spawn_delay),
            window: self.ticks(wave.spawn_window),
            spawnpoints: if tagged.is_empty() { (0..self.level.spawnpoints.len()).collect() } else { tagged },
        }
    }

    pub(super) fn plan(&self, plan: &defs::WavePlan) -> PlanRule {
        let schedule = plan.waves.iter().map(|entry| ScheduleRule {
            wave: self.waves.key(&entry.wave),
            first: entry.first.0,
            period: entry.period.0,
            priority: entry.priority.0,
        });
        PlanRule {
            team: self.teams.key(&plan.team),
            schedule: schedule.collect(),
            start: self.ticks(plan.start),
            interval: self.ticks(plan.interval).max(Ticks(1)),
            last_wave: Some(plan.last_wave.0).filter(|&last| last > 0),
            base_amount: plan.base_amount.0.into(),
            amount_growth: plan.amount_growth.0,
            reward: plan.reward.as_ref().map(|reward| RewardRule {
                resource: self.resources.key(&reward.resource),
                amount: reward.amount.0,
                growth: reward.growth.0,
            }),
        }
    }

    pub(super) fn end(&self, end: &defs::EndCondition) -> EndRule {
        let when = match &end.when {
            defs::Condition::WavesCleared => Condition::WavesCleared,
            defs::Condition::RunsOut(of) => Condition::RunsOut(self.resources.key(&of.resource)),
            defs::Condition::Gathers(of) => Condition::Gathers(self.resources.key(&of.resource), of.amount.0),
            defs::Condition::UnitsGone(gone) => Condition::UnitsGone(self.tags(&gone.tags)),
            defs::Condition::TimeUp(time) => Condition::TimeUp(self.ticks(time.after)),
        };
        EndRule { team: self.teams.key(&end.team), when, verdict: end.result }
    }
}
