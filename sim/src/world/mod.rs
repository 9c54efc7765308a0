//! All the state of a match.

mod adoption;
mod fingerprint;
mod maze;
mod parts;
mod team;
mod units;

use std::ops::{Deref, DerefMut};

use rand_pcg::Pcg32;
use serde::Serialize;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

pub use parts::*;
pub use team::{Stock, TeamState};
pub use units::{Engagement, Handle, Intent, Lineage, Modifiers, Units};

pub use crate::physics::{CollisionStats, Contact, Hit};
use crate::{
    Event, Placed, ResourceKind, Rules, StatusKind, Team, Teams, Ticks, UnitId, UnitKind,
    graph::GraphState,
    limits,
    navigation::Routes,
    physics::{Contacts, Solver, SpatialIndex},
    rules::Filter,
    systems::{self, Patroller, WaveState},
};

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub enum Outcome {
    Won(Team),
    Draw,
    /// The content ran away, past one of the [`limits`]. The text names the source.
    Halted(String),
}

/// The hash covers every field that is not marked as skipped, so new state joins it by itself.
#[derive(Clone, Debug, Serialize)]
pub struct World {
    pub(crate) tick: Ticks,
    pub(crate) units: Units,
    pub(crate) last_id: UnitId,
    pub(crate) arrivals: Vec<Arrival>,
    pub(crate) parts: Parts,
    /// The units that were placed in the level.
    pub(crate) placed: Vec<Handle>,
    pub(crate) patrollers: Vec<Patroller>,
    pub(crate) forced: Vec<Forced>,
    pub(crate) diggers: Vec<Digger>,
    pub(crate) riders: Vec<Rider>,
    /// By unit, then by kind.
    pub(crate) statuses: Vec<StatusState>,
    pub(crate) shots: Vec<Shot>,
    /// For inaccurate shots, and for effects that happen by chance.
    pub(crate) luck: Pcg32,
    /// In the order of their units' ids.
    pub(crate) fillings: Vec<Filling>,
    pub(crate) pending: Vec<Pending>,
    pub(crate) teams: Vec<TeamState>,
    pub(crate) waves: WaveState,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) graph: Option<Box<GraphState>>,
    pub(crate) contacts: Contacts,
    pub(crate) maze: maze::Maze,
    pub(crate) nexus: crate::logic::Nexus,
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
    pub mazes: maze::RecentMazes,
    pub rankings: systems::Rankings,
    /// The places in their table of the weapons that are not both loaded and far from any target.
    pub busy_weapons: Vec<usize>,
    pub graph: crate::graph::Scratch,
    pub solver: Solver,
    /// A stack of the rows that areas, which nest, have yet to visit.
    pub area_rows: Vec<usize>,
    /// Rows of the units that died or left in this tick.
    pub departed: Vec<usize>,
    pub new_statuses: Vec<StatusState>,
    /// Those of them that act on a death, by their unit, each with its index there.
    pub new_curses: std::collections::BTreeSet<(UnitId, usize)>,
    pub has_cured: bool,
    pub effects_run: u32,
    /// Whether every unit's modifiers are known to be those of its kind.
    pub is_unmodified: bool,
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
            parts: Parts::default(),
            placed: Vec::new(),
            patrollers: Vec::new(),
            forced: Vec::new(),
            diggers: Vec::new(),
            riders: Vec::new(),
            statuses: Vec::new(),
            shots: Vec::new(),
            luck: stream("luck"),
            fillings: Vec::new(),
            pending: Vec::new(),
            teams: rules.teams.keys().map(team).collect(),
            waves: WaveState::new(stream("waves"), stream("wave levels")),
            graph: rules.graph.as_ref().map(|rule| Box::new(GraphState::new(rules, rule))),
            contacts: Contacts::default(),
            maze: maze::Maze::new(rules),
            nexus: crate::logic::Nexus::default(),
            ends_armed: vec![false; rules.ends.len()],
            outcome: None,
            events: Vec::new(),
            scratch: NotCloned::default(),
        };
        for (_, placed) in rules.placed.iter() {
            let row = systems::enter(&mut world, rules, Arrival::new(rules, placed.kind, placed.team, placed.at));
            world.placed.push(world.units.handle(row));
        }
        world.assign_patrols(rules);
        world.fit_logic(rules);
        world.update_maze(rules);
        world
    }

    /// The number of ticks that have been played, which is also the number of the next.
    pub fn tick(&self) -> Ticks {
        self.tick
    }

    pub fn units(&self) -> &Units {
        &self.units
    }

    pub fn weapons(&self) -> &[Part<WeaponState>] {
        &self.parts.weapons
    }

    /// Cards that have been paid for, zones, and whatever else is yet to happen.
    pub fn pending(&self) -> &[Pending] {
        &self.pending
    }

    /// The row of a unit that was placed in the level, while it stands.
    #[inline]
    pub fn placed(&self, placed: Placed) -> Option<usize> {
        self.units.living(self.placed.get(placed.index()).copied())
    }

    /// One that is between two forms has not.
    pub fn has_fallen(&self, placed: Placed) -> bool {
        let id = self.placed.get(placed.index()).map(|handle| handle.id);
        self.placed(placed).is_none() && !self.arrivals.iter().any(|arrival| id.is_some() && arrival.replaces == id)
    }

    pub fn statuses_of(&self, row: usize) -> impl Iterator<Item = &StatusState> {
        let id = self.units.id[row];
        let own = self.statuses[self.statuses.partition_point(|status| status.unit.id < id)..]
            .iter()
            .take_while(move |status| status.unit.id == id);
        own.filter(|status| status.until >= self.tick && status.until != systems::CURED)
    }

    pub(crate) fn has_status(&self, row: usize, kind: StatusKind) -> bool {
        self.statuses_of(row).any(|status| status.kind == kind)
    }

    /// Whether a filter lets a unit be touched now, whichever side it is on.
    #[inline(always)]
    pub(crate) fn admits(&self, rules: &Rules, filter: &Filter, row: usize) -> bool {
        let modifiers = &self.units.modifiers[row];
        self.units.is_alive(row)
            && modifiers.presence <= filter.faintest
            && filter.admits_layer(modifiers.flying)
            && filter.admits_tags(rules.units[self.units.kind[row]].tags)
            && filter.except_status.is_none_or(|kind| !self.has_status(row, kind))
    }

    pub fn statuses(&self) -> &[StatusState] {
        &self.statuses
    }

    pub fn fillings(&self) -> &[Filling] {
        &self.fillings
    }

    /// The rows of the living heroes of some teams, the oldest first.
    pub fn heroes(&self, teams: Teams) -> impl Iterator<Item = usize> {
        let rows = self.parts.heroes.iter().map(Part::row);
        rows.filter(move |&row| teams.contains(self.units.team[row]) && self.units.is_alive(row))
    }

    /// How many more units a team's cap lets onto the map. Pickups do not count.
    pub(crate) fn room(&self, rules: &Rules, team: Team) -> usize {
        let counts = |&(&owner, &kind): &(&Team, &UnitKind)| owner == team && rules.units[kind].pickup.is_none();
        let present = || self.units.team.iter().zip(&self.units.kind).filter(counts).count();
        rules.teams[team].unit_cap.map_or(usize::MAX, |cap| cap.saturating_sub(present()))
    }

    /// The same, once those have entered that are waiting to.
    pub(crate) fn spare_room(&self, rules: &Rules, team: Team) -> usize {
        match self.room(rules, team) {
            usize::MAX => usize::MAX,
            room => room.saturating_sub(self.arrivals.iter().filter(|arrival| arrival.team == team).count()),
        }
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
        fingerprint::fingerprint(self)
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
                self.events.push(Event::Grant { team, resource, amount });
            }
        }
    }
}
