//! What the weapons of standing units cover, for bots and for drawing.

use glam::Vec2;

use crate::{Rules, Team, UnitKind, World, bot, rules::WeaponRule};

/// A unit that stays where it is, or one that is being thought of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Emplacement {
    pub kind: UnitKind,
    pub upgrades: u8,
    pub team: Team,
    pub at: Vec2,
}

/// One weapon of an emplacement.
#[derive(Clone, Copy, Debug)]
pub struct Gun<'a> {
    pub weapon: &'a WeaponRule,
    at: Vec2,
    turn: f32,
    /// The square of the distance from the unit's centre within which it cannot attack.
    blind: f32,
    /// What multiplies its damage.
    pub(crate) power: f32,
    pub(crate) attacks_per_second: f32,
}

impl Gun<'_> {
    pub fn covers(&self, point: Vec2) -> bool {
        let offset = point - self.at;
        self.weapon.reach.touches(offset * self.turn, 0.0) && offset.length_squared() >= self.blind
    }

    /// The corners of a box that holds all that it covers.
    pub fn bounds(&self) -> [Vec2; 2] {
        let (reach, centre) = (self.weapon.reach.farthest, self.at + self.weapon.reach.offset * self.turn);
        [centre - reach, centre + reach]
    }

    /// About how much damage it does to one unit in a second.
    pub fn damage_rate(&self) -> f32 {
        bot::damage(&self.weapon.effects) * self.power * self.attacks_per_second
    }
}

impl Emplacement {
    pub fn guns(self, rules: &Rules) -> impl Iterator<Item = Gun<'_>> {
        let (unit, team) = (&rules.units[self.kind], &rules.teams[self.team]);
        let tier = &unit.tiers[usize::from(self.upgrades)];
        let power = rules.scale(unit.damage_growth, team.level).unrounded(tier.damage);
        tier.weapons.iter().map(move |weapon| {
            let blind = if weapon.min_range > 0.0 { weapon.min_range + unit.radius } else { 0.0 };
            let attacks_per_second = rules.tick_rate as f32 / weapon.cooldown;
            Gun { weapon, at: self.at, turn: team.turn(), blind: blind * blind, power, attacks_per_second }
        })
    }
}

impl Rules {
    /// The placed units that cannot move.
    pub fn emplacements(&self) -> impl Iterator<Item = Emplacement> {
        let standing = self.placed.iter().filter(|(_, placed)| self.units[placed.kind].movement.is_none());
        standing.map(|(_, placed)| Emplacement { kind: placed.kind, upgrades: 0, team: placed.team, at: placed.at })
    }
}

impl World {
    /// The living units that cannot move.
    pub fn emplacements(&self, rules: &Rules) -> impl Iterator<Item = Emplacement> {
        let units = &self.units;
        let rows =
            (0..units.len()).filter(|&row| rules.units[units.kind[row]].movement.is_none() && units.is_alive(row));
        rows.map(|row| self.emplacement(row))
    }

    pub fn emplacement(&self, row: usize) -> Emplacement {
        let units = &self.units;
        Emplacement {
            kind: units.kind[row],
            upgrades: units.upgrades[row],
            team: units.team[row],
            at: units.position[row],
        }
    }
}
