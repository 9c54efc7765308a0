//! The side tables: what only some units have, and what is not a unit at all.

use std::sync::Arc;

use glam::Vec2;
use serde::Serialize;

use super::{Handle, Lineage, Units};
use crate::{
    CardKind, Rules, StatusKind, Team, Ticks, UnitId, UnitKind,
    effects::Cast,
    rules::{Effects, LaterRule, ShotRule, TunnelRule},
};

/// A unit that is yet to enter.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Arrival {
    pub kind: UnitKind,
    pub team: Team,
    pub at: Vec2,
    /// It enters at the start of this tick, or of the next if this has begun.
    pub due: Ticks,
    pub lineage: Lineage,
    /// Nothing leaves it to the unit.
    pub deploy_time: Option<Ticks>,
    /// What a new form has from the old.
    pub health: Option<f32>,
    pub upgrades: u8,
    /// The old form. A new form does not transform again.
    pub replaces: Option<UnitId>,
    #[serde(skip)]
    pub tunnel: Option<Arc<TunnelRule>>,
    #[serde(skip)]
    pub on_surfacing: Option<Effects>,
}

impl Arrival {
    pub fn new(rules: &Rules, kind: UnitKind, team: Team, at: Vec2) -> Self {
        let lineage = Lineage::at_level(rules.teams[team].level);
        Self {
            kind,
            team,
            at,
            due: Ticks(0),
            lineage,
            deploy_time: None,
            health: None,
            upgrades: 0,
            replaces: None,
            tunnel: None,
            on_surfacing: None,
        }
    }
}

/// The state of one weapon, ability or other part of one unit.
#[derive(Clone, Debug, Serialize)]
pub struct Part<T> {
    pub owner: Handle,
    /// Which of its kind's weapons, or abilities, this is.
    pub slot: u32,
    pub state: T,
}

/// Each table is in the order of its owners.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Parts {
    pub weapons: Vec<Part<WeaponState>>,
    pub spawners: Vec<Part<SpawnerState>>,
    pub abilities: Vec<Part<AbilityState>>,
    pub stances: Vec<Part<StanceState>>,
    pub ageing: Vec<Part<AgeState>>,
    pub heroes: Vec<Part<()>>,
    pub lookouts: Vec<Part<LookoutState>>,
}

/// Calls a macro with each table, and with how many parts of it a kind of unit has.
macro_rules! each_table {
    ($then:ident, $rule:ident) => {
        $then!(weapons, $rule.weapons().len());
        $then!(spawners, usize::from($rule.spawner.is_some()));
        $then!(abilities, $rule.abilities.len());
        $then!(stances, $rule.stances.len());
        $then!(ageing, usize::from($rule.ages()));
        $then!(heroes, usize::from($rule.is_hero()));
        $then!(lookouts, usize::from($rule.alertness.is_some()));
    };
}

impl Parts {
    /// Gives a unit the parts of its kind. Any that it had in `old`, which runs in reverse, keep their state.
    pub fn fit(&mut self, old: &mut Self, units: &Units, rules: &Rules, row: usize) {
        let (owner, rule) = (units.handle(row), &rules.units[units.kind[row]]);
        macro_rules! fit {
            ($table:ident, $count:expr) => {
                let mut kept = std::iter::from_fn(|| old.$table.pop_if(|part| part.owner.id == owner.id));
                self.$table.extend(
                    (0..$count as u32)
                        .map(|slot| kept.next().unwrap_or_else(|| Part { owner, slot, state: Default::default() })),
                );
                kept.for_each(drop);
            };
        }
        each_table!(fit, rule);
    }

    pub fn reversed(mut self) -> Self {
        macro_rules! reverse {
            ($table:ident, $count:expr) => {
                self.$table.reverse()
            };
        }
        each_table!(reverse, unused);
        self
    }

    pub fn drop_orphans(&mut self, units: &Units) {
        macro_rules! drop_orphans {
            ($table:ident, $count:expr) => {
                self.$table.retain_mut(|part| units.locate(&mut part.owner).is_some())
            };
        }
        each_table!(drop_orphans, unused);
    }
}

impl<T> Part<T> {
    /// Owners' rows are brought up to date whenever units leave.
    pub fn row(&self) -> usize {
        self.owner.last_row()
    }
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct WeaponState {
    pub target: Option<Handle>,
    /// Ticks of its cooldown that have passed. Nothing until its first tick.
    pub charge: Option<f32>,
    /// How long the present wind-up has run.
    pub winding: Option<Ticks>,
    /// How long it has had its target.
    pub(crate) focus: Ticks,
    pub(crate) blows: u32,
    pub(crate) in_range: bool,
}

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct SpawnerState {
    /// Ticks waited since the last unit, or since deploying.
    pub waited: f32,
    /// While this is a multiple of the wave's size, it is waiting for a wave. Otherwise it is in one.
    pub made: u32,
}

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct AbilityState {
    pub waited: f32,
    pub has_run: bool,
}

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct StanceState {
    /// Nothing until its first tick.
    pub is_on: Option<bool>,
    /// How long the situation has been at odds with `is_on`.
    pub at_odds: Ticks,
}

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct LookoutState {
    pub prey: Option<Handle>,
    pub last_seen: Ticks,
    /// Its health and shield a tick ago.
    pub strength: f32,
}

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct AgeState {
    pub is_new_form: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct StatusState {
    pub unit: Handle,
    pub kind: StatusKind,
    /// The last tick in which it acts.
    pub until: Ticks,
    pub(crate) giver: Cast,
}

#[derive(Clone, Debug, Serialize)]
pub struct Shot {
    #[serde(skip)]
    pub rule: Arc<ShotRule>,
    pub position: Vec2,
    pub previous_position: Vec2,
    /// Where it is flying to.
    pub aim: Vec2,
    pub(crate) cast: Cast,
    /// Where this leg of its flight began.
    pub(crate) start: Vec2,
    /// Whom a straight shot has hit on this leg, and when.
    pub(crate) victims: Vec<(UnitId, Ticks)>,
    pub(crate) is_returning: bool,
}

impl Shot {
    /// How high it is at a place on its way, if it has an arc.
    pub fn altitude_at(&self, at: Vec2) -> Option<f32> {
        let arc = self.rule.arc?;
        let (flown, left) = (self.start.distance(at), at.distance(self.aim));
        Some(arc.altitude(flown / (flown + left).max(f32::MIN_POSITIVE)))
    }
}

/// Effects that wait for their time.
#[derive(Clone, Debug, Serialize)]
pub struct Pending {
    #[serde(skip)]
    pub rule: Arc<LaterRule>,
    /// The card, if this is one that has been paid for.
    pub card: Option<CardKind>,
    pub(crate) cast: Cast,
    pub(crate) since: Ticks,
    pub(crate) runs: u32,
    pub due: Ticks,
}

impl Pending {
    pub fn at(&self) -> Vec2 {
        self.cast.at
    }

    pub fn team(&self) -> Team {
        self.cast.team
    }
}

/// A pickup that is partly filled.
#[derive(Clone, Debug, Serialize)]
pub struct Filling {
    pub unit: Handle,
    pub filled: Ticks,
    pub(crate) last_visit: Ticks,
}

/// A unit that is thrown, dashing or dragged.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Forced {
    pub unit: Handle,
    pub velocity: Vec2,
    pub ticks_left: Ticks,
    pub untouchable: bool,
    /// How long the acting unit stands idle afterwards. With this, it is held meanwhile too.
    pub recovery: Option<Ticks>,
    #[serde(skip)]
    pub then: Option<Effects>,
    pub cast: Cast,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Digger {
    #[serde(skip)]
    pub on_surfacing: Option<Effects>,
    pub unit: Handle,
    #[serde(skip)]
    pub rule: Arc<TunnelRule>,
    pub via: Option<Vec2>,
    pub goal: Vec2,
    pub deploy_time: Option<Ticks>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Rider {
    pub unit: Handle,
    pub carrier: Handle,
    /// From the carrier, when that faces right.
    pub offset: Vec2,
}
