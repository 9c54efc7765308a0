//! All the state of a match.

mod team;
mod units;

use std::{
    ops::{Deref, DerefMut},
    sync::Arc,
};

use glam::Vec2;
use rand_pcg::Pcg32;
use serde::Serialize;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

pub use team::{Stock, TeamState};
pub use units::{Handle, Intent, Pace, Units};

pub use crate::physics::CollisionStats;
use crate::{
    Event, ResourceKind, Rules, StatusKind, Team, Teams, Ticks, UnitId, UnitKind,
    effects::Cast,
    limits,
    navigation::{Routes, Waypoint},
    physics::{Contacts, Motion, SpatialIndex},
    rules::{Effects, ShotRule},
    systems::{self, WaveState},
};

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub enum Outcome {
    Won(Team),
    Draw,
    /// The content ran away, past one of the [`limits`]. The text names the source.
    Halted(String),
}

/// A unit that enters at the start of the next tick.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Arrival {
    pub kind: UnitKind,
    pub team: Team,
    pub at: Vec2,
}

/// One weapon of one unit.
#[derive(Clone, Debug, Serialize)]
pub struct WeaponState {
    pub owner: Handle,
    /// Which of its kind's weapons this is.
    pub slot: u32,
    pub target: Option<Handle>,
    /// Ticks of its cooldown that have passed.
    pub charge: f32,
    pub(crate) in_range: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct StatusState {
    pub unit: Handle,
    pub kind: StatusKind,
    /// The last tick in which it acts.
    pub until: Ticks,
}

#[derive(Clone, Debug, Serialize)]
pub struct Shot {
    #[serde(skip)]
    pub rule: Arc<ShotRule>,
    pub team: Team,
    pub position: Vec2,
    pub previous_position: Vec2,
    pub aim: Vec2,
    pub(crate) target: Option<Handle>,
}

/// Effects that wait for their turn in the tick.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Pending {
    #[serde(skip)]
    pub effects: Effects,
    pub cast: Cast,
}

/// The hash covers every field that is not marked as skipped, so new state joins it by itself.
#[derive(Clone, Debug, Serialize)]
pub struct World {
    pub(crate) tick: Ticks,
    pub(crate) units: Units,
    pub(crate) last_id: UnitId,
    pub(crate) arrivals: Vec<Arrival>,
    /// In the order of their owners.
    pub(crate) weapons: Vec<WeaponState>,
    /// By unit, then by kind.
    pub(crate) statuses: Vec<StatusState>,
    pub(crate) shots: Vec<Shot>,
    pub(crate) pending: Vec<Pending>,
    pub(crate) teams: Vec<TeamState>,
    pub(crate) waves: WaveState,
    pub(crate) contacts: Contacts,
    /// For each end condition, whether the units that it waits to see gone have been there.
    pub(crate) ends_armed: Vec<bool>,
    pub(crate) outcome: Option<Outcome>,
    #[serde(skip)]
    pub(crate) events: Vec<Event>,
    #[serde(skip)]
    pub(crate) scratch: NotCloned<Scratch>,
}

/// Working space and caches. Nothing here changes a result by being kept or dropped between ticks.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    pub index: SpatialIndex,
    pub routes: Routes,
    pub motions: Vec<Motion>,
    pub touching: Vec<u32>,
    /// A stack of the rows that areas, which nest, have yet to visit.
    pub area_rows: Vec<usize>,
    /// Rows of the units that died or left in this tick.
    pub departed: Vec<usize>,
    pub new_statuses: Vec<StatusState>,
    pub effects_run: u32,
}

/// A clone of this starts empty.
#[derive(Debug, Default)]
pub(crate) struct NotCloned<T>(T);

impl<T: Default> Clone for NotCloned<T> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl<T> Deref for NotCloned<T> {
    type Target = T;
    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for NotCloned<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

impl World {
    pub(crate) fn new(rules: &Rules, seed: u64) -> Self {
        // Each purpose has its own generator, so that a tweak to one does not reshuffle the others.
        let stream =
            |purpose: &str| Pcg32::new(xxh3_64_with_seed(purpose.as_bytes(), seed), xxh3_64(purpose.as_bytes()));
        let team = |team| TeamState::new(rules, team, |purpose| stream(&format!("{purpose}.{}", rules.teams.id(team))));
        let mut world = Self {
            tick: Ticks(0),
            units: Units::default(),
            last_id: UnitId(0),
            arrivals: Vec::new(),
            weapons: Vec::new(),
            statuses: Vec::new(),
            shots: Vec::new(),
            pending: Vec::new(),
            teams: rules.teams.keys().map(team).collect(),
            waves: WaveState::new(stream("waves")),
            contacts: Contacts::default(),
            ends_armed: vec![false; rules.ends.len()],
            outcome: None,
            events: Vec::new(),
            scratch: NotCloned::default(),
        };
        for placed in &rules.placed {
            world.spawn(rules, Arrival { kind: placed.kind, team: placed.team, at: placed.at });
        }
        systems::admit_arrivals(&mut world, rules);
        world
    }

    /// The number of ticks that have been played, which is also the number of the next.
    pub fn tick(&self) -> Ticks {
        self.tick
    }

    pub fn units(&self) -> &Units {
        &self.units
    }

    pub fn weapons(&self) -> &[WeaponState] {
        &self.weapons
    }

    pub fn statuses(&self) -> &[StatusState] {
        &self.statuses
    }

    pub fn shots(&self) -> &[Shot] {
        &self.shots
    }

    pub fn team(&self, team: Team) -> &TeamState {
        &self.teams[team.index()]
    }

    /// The number of the wave that began last, or 0.
    pub fn wave(&self) -> u32 {
        self.waves.number
    }

    pub fn collisions(&self) -> CollisionStats {
        self.contacts.stats
    }

    pub fn outcome(&self) -> Option<&Outcome> {
        self.outcome.as_ref()
    }

    /// What happened in the last tick.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// A fingerprint of the whole state.
    pub fn hash(&self) -> u64 {
        xxh3_64(&postcard::to_extend(self, Vec::new()).expect("the state is plain data"))
    }

    pub(crate) fn spawn(&mut self, rules: &Rules, arrival: Arrival) {
        if self.units.len() + self.arrivals.len() < limits::UNITS {
            self.arrivals.push(arrival);
        } else {
            self.halt(|| {
                format!(
                    "there are {} units, which is the limit, and more of `{}` keep coming",
                    limits::UNITS,
                    rules.units.id(arrival.kind)
                )
            });
        }
    }

    pub(crate) fn halt(&mut self, reason: impl FnOnce() -> String) {
        self.outcome.get_or_insert_with(|| Outcome::Halted(reason()));
    }

    /// A team that does not keep the resource gets nothing.
    pub(crate) fn grant(&mut self, rules: &Rules, teams: Teams, resource: ResourceKind, amount: f64) {
        for team in teams.iter() {
            if let Some(stock) = self.teams[team.index()].stock_mut(resource) {
                stock.add(amount, rules.resources[resource].cap);
            }
        }
    }

    /// Carries the match over from `old` rules to `new` ones. Units keep their share of health.
    pub(crate) fn adopt(&mut self, old: &Rules, new: &Rules) {
        let units = &mut self.units;
        let mut weapons = std::mem::take(&mut self.weapons).into_iter().peekable();
        for row in 0..units.len() {
            let (before, after) = (&old.units[units.kind[row]], &new.units[units.kind[row]]);
            if before.health != after.health {
                units.health[row] = units.health[row] / before.health * after.health;
            }
            units.radius[row] = after.radius;
            let mut kept = std::iter::from_fn(|| weapons.next_if(|weapon| weapon.owner.id == units.id[row]));
            self.weapons.extend(
                (0..after.weapons.len())
                    .map(|slot| kept.next().unwrap_or_else(|| WeaponState::new(units.handle(row), slot))),
            );
            kept.for_each(drop);
        }
        if !Arc::ptr_eq(&old.terrain, &new.terrain) || old.exits != new.exits {
            self.scratch.routes = Routes::default();
            units.waypoint.fill(Waypoint::default());
        }
        for (team, state) in new.teams.keys().zip(&mut self.teams) {
            state.open_stocks(new, team);
            let (before, after) = (&old.teams[team], &new.teams[team]);
            if (&before.deck, before.hand_size) != (&after.deck, after.hand_size) {
                state.deal(after);
            }
        }
        if old.ends != new.ends {
            self.ends_armed = vec![false; new.ends.len()];
        }
    }
}

impl WeaponState {
    /// A new weapon is ready to fire.
    pub(crate) fn new(owner: Handle, slot: usize) -> Self {
        Self { owner, slot: slot as u32, target: None, charge: f32::MAX, in_range: false }
    }
}
