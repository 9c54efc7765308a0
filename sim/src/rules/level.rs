//! Teams, end conditions and the things placed in a level.

use glam::Vec2;
use sandtable_content::{
    Id,
    defs::{self, Side, Verdict},
};

use super::{Compiler, PatrolRule, Tags, vector};
use crate::{CardKind, Placed, ResourceKind, Team, Teams, Ticks, UnitKind, logic::Area};

#[derive(Clone, Debug)]
pub struct TeamRule {
    pub color: defs::Color,
    pub person: bool,
    pub neutral: bool,
    pub home: Option<Vec2>,
    /// Straight up, or down for a team that is turned.
    pub forward: Vec2,
    pub level: u8,
    pub unit_cap: Option<usize>,
    pub resources: Vec<ResourceKind>,
    pub deck: Vec<CardKind>,
    pub hand_size: Option<usize>,
    pub bot: Option<BotRule>,
    /// In the order of [`Side`].
    sides: [Teams; 3],
}

impl TeamRule {
    /// What multiplies an offset to turn it with the team.
    pub fn turn(&self) -> f32 {
        -self.forward.y
    }

    /// The teams that are on `side`, as this one sees them.
    pub fn side(&self, side: Side) -> Teams {
        self.sides[side as usize]
    }
}

#[derive(Clone, Copy, Debug)]
pub struct BotRule {
    pub style: defs::BotStyle,
    pub think_time: Ticks,
    pub care: u32,
}

#[derive(Clone, Debug)]
pub struct ResourceRule {
    pub start: f64,
    pub cap: f64,
    /// What it gains in each tick from each moment on, the latest first.
    rates: Vec<(Ticks, f64)>,
}

impl ResourceRule {
    pub fn per_tick(&self, now: Ticks) -> f64 {
        self.rates.iter().find(|(from, _)| *from <= now).map_or(0.0, |(_, rate)| *rate)
    }
}

#[derive(Clone, Debug)]
pub struct RegionRule {
    pub area: Area,
    pub purpose: Purpose,
}

#[derive(Clone, Copy, Debug)]
pub enum Purpose {
    Deploy { team: Team, once_fallen: Option<Placed> },
    Closed { while_standing: Option<Placed> },
}

/// A region whose walkers make for a placed unit, if that is their enemy.
#[derive(Clone, Debug)]
pub struct LaneRule {
    pub area: Area,
    pub leads_to: Placed,
    /// The placed unit's.
    pub team: Team,
}

#[derive(Clone, Debug)]
pub struct PlacedRule {
    pub kind: UnitKind,
    pub team: Team,
    pub at: Vec2,
    pub patrol: Option<PatrolRule>,
}

#[derive(Clone, Debug)]
pub struct SpawnpointRule {
    pub at: Vec2,
    pub scatter: f32,
    pub ring: Option<f32>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ExitRule {
    pub at: Vec2,
    pub drains: Option<ResourceKind>,
    pub by_health: bool,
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
    /// This share of the graph's nodes.
    HoldsNodes(f64),
    Leads {
        after: Ticks,
        by: Vec<Measure>,
        sudden_death: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Measure {
    Resource(ResourceKind),
    Health(Tags),
    Nodes,
    Troops,
}

impl From<&defs::Spawnpoint> for SpawnpointRule {
    fn from(spawnpoint: &defs::Spawnpoint) -> Self {
        Self {
            at: vector(spawnpoint.at),
            scatter: spawnpoint.scatter.0 as f32,
            ring: spawnpoint.ring_around_hero.map(|radius| radius.0 as f32),
        }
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
            home: team.home.map(vector),
            forward: if team.turned { Vec2::Y } else { Vec2::NEG_Y },
            level: team.level.0 as u8,
            unit_cap: team.unit_cap.map(|cap| cap.0 as usize),
            resources,
            deck: team
                .deck
                .iter()
                .map(|id| &id.0)
                .chain(self.project.joining_shop(team))
                .map(|id| self.cards.key(id))
                .collect(),
            hand_size: team.hand_size.map(|size| size.0 as usize),
            bot: team.bot.as_ref().map(|bot| BotRule {
                style: bot.style,
                think_time: self.ticks(bot.think_time),
                care: bot.care.0,
            }),
            sides: [
                teams_where(&|other_id, other| other_id != id && !other.neutral && !team.neutral),
                teams_where(&|other_id, _| other_id == id),
                teams_where(&|_, _| true),
            ],
        }
    }

    pub(super) fn resource(&self, id: &Id) -> Option<ResourceRule> {
        let resource = self.project.resources.get(id)?;
        let (cap, rate) = (resource.cap.map_or(f64::MAX, |cap| cap.0), self.per_tick(resource.regeneration.0));
        let boosts = self
            .level
            .boosts
            .iter()
            .filter(|boost| *boost.resource == *id)
            .map(|boost| (self.ticks(boost.from), rate * boost.factor.0));
        let mut rates: Vec<_> = std::iter::once((Ticks(0), rate)).chain(boosts).collect();
        rates.sort_by_key(|(from, _)| *from);
        rates.reverse();
        Some(ResourceRule { start: resource.start.0.min(cap), cap, rates })
    }

    pub(super) fn region(&self, region: &defs::Region) -> Option<RegionRule> {
        let placed = |id: &defs::PlacedId| self.placed.key(id);
        let purpose = match &region.purpose {
            defs::Purpose::None | defs::Purpose::Lane(_) | defs::Purpose::Room(_) | defs::Purpose::Bounds => {
                return None;
            }
            defs::Purpose::Deploy(deploy) => Purpose::Deploy {
                team: self.teams.key(&deploy.team),
                once_fallen: deploy.once_fallen.as_ref().map(placed),
            },
            defs::Purpose::Closed(closed) => {
                Purpose::Closed { while_standing: closed.while_standing.as_ref().map(placed) }
            }
        };
        Some(RegionRule { area: region.into(), purpose })
    }

    pub(super) fn lane(&self, region: &defs::Region) -> Option<LaneRule> {
        let defs::Purpose::Lane(defs::Lane { leads_to }) = &region.purpose else { return None };
        let team = self.teams.key(&self.level.units[&**leads_to].team);
        Some(LaneRule { area: region.into(), leads_to: self.placed.key(leads_to), team })
    }

    pub(super) fn placed(&self, unit: &defs::PlacedUnit) -> PlacedRule {
        PlacedRule {
            kind: self.units.key(&unit.unit),
            team: self.teams.key(&unit.team),
            at: vector(unit.at),
            patrol: unit.patrol.as_ref().map(|patrol| self.patrol(patrol, unit.at)),
        }
    }

    pub(super) fn exit(&self, exit: &defs::Exit) -> ExitRule {
        ExitRule {
            at: vector(exit.at),
            by_health: exit.by_health,
            drains: exit.drains.as_ref().map(|id| self.resources.key(id)),
        }
    }

    pub(super) fn end(&self, end: &defs::EndCondition) -> EndRule {
        let when = match &end.when {
            defs::Condition::WavesCleared => Condition::WavesCleared,
            defs::Condition::RunsOut(of) => Condition::RunsOut(self.resources.key(&of.resource)),
            defs::Condition::Gathers(of) => Condition::Gathers(self.resources.key(&of.resource), of.amount.0),
            defs::Condition::UnitsGone(gone) => Condition::UnitsGone(self.tags(&gone.tags)),
            defs::Condition::TimeUp(time) => Condition::TimeUp(self.ticks(time.after)),
            defs::Condition::HoldsNodes(held) => Condition::HoldsNodes(held.share.0),
            defs::Condition::Leads(leads) => {
                let measure = |measure: &defs::Measure| match measure {
                    defs::Measure::Resource(held) => Measure::Resource(self.resources.key(&held.resource)),
                    defs::Measure::Health(units) => Measure::Health(self.tags(&units.tags)),
                    defs::Measure::Nodes => Measure::Nodes,
                    defs::Measure::Troops => Measure::Troops,
                };
                Condition::Leads {
                    after: self.ticks(leads.after).max(Ticks(1)),
                    by: leads.by.iter().map(measure).collect(),
                    sudden_death: leads.sudden_death,
                }
            }
        };
        EndRule { team: self.teams.key(&end.team), when, verdict: end.result }
    }
}
