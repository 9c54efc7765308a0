//! A unit's weapons at each tier of its upgrades, and what each tier is worth.

use std::sync::Arc;

use sandtable_content::{
    Id,
    defs::{self, Priority, Seconds},
};

use super::{Compiler, Effect, Effects, Filter, Flight, Reach, ShotRule, StraightRule};
use crate::{ResourceKind, Ticks};

/// A resource and how much of it. Nothing if it is free.
pub type Price = Option<(ResourceKind, f64)>;

#[derive(Clone, Debug)]
pub struct TierRule {
    pub weapons: Vec<WeaponRule>,
    /// Multiplies all damage and healing.
    pub damage: f32,
    /// What reaching this tier costs.
    pub cost: Price,
    /// What selling returns, if it can be sold.
    pub refund: Option<Price>,
}

#[derive(Clone, Debug)]
pub struct WeaponRule {
    pub range: f32,
    pub min_range: f32,
    /// How far it looks for targets: its range, or its sight if the unit can walk there.
    pub sight: f32,
    /// It takes no target that this circle around its unit does not touch.
    pub(crate) outlook: f32,
    /// In ticks.
    pub cooldown: f32,
    /// The ticks of the cooldown that pass without a target.
    pub load: f32,
    pub lunge: Ticks,
    pub targets: Filter,
    pub effects: Effects,
    pub handling: defs::Handling,
    pub priority: Priority,
    pub reach: Reach,
    /// It attacks the nearest unit within its range of the unit's edge, which is quicker to find.
    pub(crate) is_plain: bool,
}

impl Compiler<'_> {
    /// There is always a first.
    pub(super) fn tiers(&self, id: &Id, unit: &defs::Unit, can_walk: bool) -> Vec<TierRule> {
        let price = self.project.price_of(id);
        let in_money = |amount: f64| price.as_ref().map(|price| (self.resources.key(&price.resource), amount));
        let first = price.as_ref().map_or(0.0, |price| price.amount.0);
        let trades: Vec<_> =
            unit.upgrades.as_ref().map_or(vec![(first, None)], |upgrades| upgrades.tiers(first).collect());
        let tier = |(upgrades, (cost, refund)): (u32, (f64, Option<f64>))| TierRule {
            weapons: unit.weapons.iter().map(|weapon| self.weapon(weapon, unit, upgrades, can_walk)).collect(),
            damage: unit.power_after(upgrades).damage.0 as f32,
            cost: in_money(cost),
            refund: refund.map(in_money),
        };
        (0..).zip(trades).map(tier).collect()
    }

    fn weapon(&self, weapon: &defs::Weapon, unit: &defs::Unit, upgrades: u32, can_walk: bool) -> WeaponRule {
        let power = unit.power_after(upgrades);
        let hasted = |time: Seconds| self.ticks(Seconds(time.0 / power.attack_rate.0));
        let cooldown = hasted(weapon.cooldown).max(hasted(weapon.wind_up)).max(Ticks(1));
        let (range, reach) = (weapon.range.0 * power.range.0, Reach::new(weapon, unit, upgrades));
        let sight = range.max(if can_walk { weapon.sight.0 } else { 0.0 }) as f32;
        WeaponRule {
            range: range as f32,
            min_range: weapon.handling.min_range.0 as f32,
            sight,
            // A little more covers any rounding.
            outlook: (unit.radius.0 as f32 + sight).max(reach.offset.length() + reach.farthest) * 1.001 + 0.01,
            cooldown: cooldown.0 as f32,
            load: (cooldown - hasted(weapon.wind_up)).0 as f32,
            lunge: self.ticks(weapon.handling.lunge),
            targets: self.filter(&weapon.targets).by_sight(),
            effects: flying_farther(&self.effects(&weapon.effects), power.range.0 as f32),
            handling: weapon.handling.clone(),
            priority: weapon.priority,
            is_plain: weapon.shapes.is_empty()
                && reach.offset == glam::Vec2::ZERO
                && weapon.priority == Priority::Nearest
                && !weapon.handling.spreads_fire,
            reach,
        }
    }
}

/// The same, with the range of the straight shots that it fires multiplied.
fn flying_farther(effects: &[Effect], factor: f32) -> Effects {
    let stretched = |effect: &Effect| match effect {
        Effect::Projectile(shot) if let Flight::Straight(flight) = &shot.flight => {
            let flight = Flight::Straight(StraightRule { range: flight.range * factor, ..flight.clone() });
            Effect::Projectile(Arc::new(ShotRule { flight, ..(**shot).clone() }))
        }
        Effect::If { test, then, otherwise } => Effect::If {
            test: test.clone(),
            then: flying_farther(then, factor),
            otherwise: flying_farther(otherwise, factor),
        },
        other => other.clone(),
    };
    effects.iter().map(stretched).collect()
}
