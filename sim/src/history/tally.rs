//! What each kind of unit has done and suffered so far.

use super::{Heat, HeatKind};
use crate::{Author, CardKind, Event, Playtest, Rules, Team, UnitKind, keys::Key};

/// Where units are, and how they touch, is looked at once in this many ticks.
const SAMPLING: u32 = 4;
const CONTACT_SAMPLING: u32 = 17;

/// Of one team's units of one kind, or of its plays of one card.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    /// Units that entered, or times that the card was played.
    pub count: u32,
    pub deaths: u32,
    pub kills: u32,
    /// Neither counts what went beyond the victim's health.
    pub damage_dealt: f64,
    pub damage_taken: f64,
    pub spent_on_upgrades: f64,
    /// Of all of them together.
    pub seconds_alive: f64,
}

#[derive(Clone, Debug)]
pub struct Totals {
    pub heat: Heat,
    teams: usize,
    /// By kind and then by team. Units and cards take turns, since tuning can add to either.
    tallies: Vec<Tally>,
}

impl Totals {
    pub(super) fn new(rules: &Rules) -> Self {
        Self { heat: Heat::new(rules.terrain.size()), teams: rules.teams.keys().len(), tallies: Vec::new() }
    }

    fn of(&mut self, team: Team, author: Author) -> &mut Tally {
        let kind = match author {
            Author::Unit(kind) => kind.index() * 2,
            Author::Card(card) => card.index() * 2 + 1,
        };
        let index = kind * self.teams + team.index();
        if index >= self.tallies.len() {
            self.tallies.resize(index + 1, Tally::default());
        }
        &mut self.tallies[index]
    }

    /// Every kind of unit that has entered, and every card that has done damage by itself.
    pub fn tallies(&self) -> impl Iterator<Item = (Team, Author, &Tally)> {
        self.tallies.iter().enumerate().filter_map(|(index, tally)| {
            let (team, kind) = (Team::new(index % self.teams), index / self.teams);
            match kind % 2 {
                0 => (tally.count > 0).then(|| (team, Author::Unit(UnitKind::new(kind / 2)), tally)),
                _ => (tally.damage_dealt > 0.0).then(|| (team, Author::Card(CardKind::new(kind / 2)), tally)),
            }
        })
    }

    pub(super) fn observe(&mut self, playtest: &Playtest) {
        let (rules, world) = (playtest.rules(), playtest.world());
        for event in world.events() {
            match *event {
                Event::Spawn(unit) => self.of(unit.team, Author::Unit(unit.kind)).count += 1,
                Event::Play { team, card, .. } => self.of(team, Author::Card(card)).count += 1,
                Event::Upgrade(unit) => {
                    let tier = rules.units[unit.kind].tiers.get(usize::from(unit.upgrades));
                    self.of(unit.team, Author::Unit(unit.kind)).spent_on_upgrades +=
                        tier.and_then(|tier| tier.cost).map_or(0.0, |(_, cost)| cost);
                }
                Event::Death(unit) => {
                    self.of(unit.team, Author::Unit(unit.kind)).deaths += 1;
                    self.heat.add(HeatKind::Deaths, unit.at, 1.0);
                }
                Event::Hurt { by: (team, author), victim: (victims, kind), at, amount, kills } => {
                    let dealer = self.of(team, author);
                    (dealer.damage_dealt, dealer.kills) =
                        (dealer.damage_dealt + f64::from(amount), dealer.kills + u32::from(kills));
                    self.of(victims, Author::Unit(kind)).damage_taken += f64::from(amount);
                    self.heat.add(HeatKind::Damage, at, amount);
                }
                _ => {}
            }
        }
        if world.tick().0.is_multiple_of(SAMPLING) {
            let (units, seconds) = (world.units(), rules.seconds(crate::Ticks(SAMPLING)));
            for row in 0..units.len() {
                self.of(units.team[row], Author::Unit(units.kind[row])).seconds_alive += seconds;
                if rules.units[units.kind[row]].movement.is_some() {
                    self.heat.add(HeatKind::Traffic, units.position[row], seconds as f32);
                }
            }
        }
        // Listing contacts takes a good part of a tick.
        if world.tick().0.is_multiple_of(CONTACT_SAMPLING) && world.collisions().contacts > 0 {
            for contact in world.contacts() {
                self.heat.add(HeatKind::Collisions, contact.at, contact.impulse * CONTACT_SAMPLING as f32);
            }
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.heat.bytes() + size_of_val(&self.tallies[..])
    }
}
