//! Kinds of unit, their parts and the statuses that they can have.

use sandtable_content::defs::{self, Goal};

use super::{Compiler, Effects, Filter, Tags};
use crate::Ticks;

#[derive(Clone, Debug)]
pub struct UnitRule {
    pub health: f32,
    pub radius: f32,
    pub flying: bool,
    pub tags: Tags,
    pub movement: Option<MovementRule>,
    pub body: Option<BodyRule>,
    pub weapons: Vec<WeaponRule>,
    pub lifetime: Option<Ticks>,
    pub on_death: Effects,
    pub exit_cost: f64,
}

#[derive(Clone, Copy, Debug)]
pub struct MovementRule {
    pub speed: f32,
    pub goal: Goal,
    /// The most that velocity can change in one tick, unless it changes at once.
    pub speed_change: Option<f32>,
}

#[derive(Clone, Copy, Debug)]
pub struct BodyRule {
    /// Zero for a pinned body.
    pub inverse_mass: f32,
    pub restitution: f32,
}

#[derive(Clone, Debug)]
pub struct WeaponRule {
    pub range: f32,
    /// How far it looks for targets: its range, or its sight if the unit can walk there.
    pub reach: f32,
    pub cooldown: Ticks,
    pub stops_to_attack: bool,
    pub targets: Filter,
    pub effects: Effects,
}

#[derive(Clone, Debug)]
pub struct StatusRule {
    pub speed: f32,
    pub attack_rate: f32,
    pub damage_per_tick: f32,
    pub color: defs::Color,
}

impl UnitRule {
    pub fn is_pinned(&self) -> bool {
        self.body.is_some_and(|body| body.inverse_mass == 0.0)
    }
}

impl Compiler<'_> {
    pub(super) fn unit(&self, unit: &defs::Unit) -> UnitRule {
        let movement = unit.movement.as_ref().filter(|_| !unit.body.as_ref().is_some_and(|body| body.pinned));
        UnitRule {
            health: unit.health.0 as f32,
            radius: unit.radius.0 as f32,
            flying: unit.flying,
            tags: self.tags(&unit.tags),
            movement: movement.map(|movement| MovementRule {
                speed: movement.speed.0 as f32,
                goal: movement.goal,
                speed_change: movement.acceleration.map(|acceleration| self.per_tick(acceleration.0) as f32),
            }),
            body: unit.body.as_ref().map(|body| BodyRule {
                inverse_mass: if body.pinned { 0.0 } else { body.mass.0.recip() as f32 },
                restitution: body.restitution.0 as f32,
            }),
            weapons: unit.weapons.iter().map(|weapon| self.weapon(weapon, movement.is_some())).collect(),
            lifetime: unit.lifetime.map(|time| self.ticks(time)),
            on_death: self.effects(&unit.on_death),
            exit_cost: unit.exit_cost.0,
        }
    }

    fn weapon(&self, weapon: &defs::Weapon, can_walk: bool) -> WeaponRule {
        WeaponRule {
            range: weapon.range.0 as f32,
            reach: weapon.range.0.max(if can_walk { weapon.sight.0 } else { 0.0 }) as f32,
            cooldown: self.ticks(weapon.cooldown).max(Ticks(1)),
            stops_to_attack: weapon.stops_to_attack,
            targets: self.filter(&weapon.targets),
            effects: self.effects(&weapon.effects),
        }
    }

    pub(super) fn status(&self, status: &defs::Status) -> StatusRule {
        StatusRule {
            speed: status.speed.0 as f32,
            attack_rate: status.attack_rate.0 as f32,
            damage_per_tick: self.per_tick(status.damage.0) as f32,
            color: status.color,
        }
    }
}
