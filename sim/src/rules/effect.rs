//! Effects, and the cards that hold them.

use std::sync::Arc;

use glam::Vec2;
use sandtable_content::{
    defs::{self, Color, Look, Placement, Side},
    limits::UNIT_TAGS,
};

use super::{Compiler, UnitRule};
use crate::{ResourceKind, StatusKind, Ticks, UnitKind};

/// Shared, so that a shot in flight can keep its effects when the rules are swapped.
pub type Effects = Arc<[Effect]>;

#[derive(Clone, Debug)]
pub enum Effect {
    Damage(f32),
    Heal(f32),
    Spawn { kind: UnitKind, offsets: Ring },
    Area { radius: f32, targets: Filter, effects: Effects, color: Color },
    Projectile(Arc<ShotRule>),
    Status { kind: StatusKind, duration: Ticks },
    Grant { resource: ResourceKind, amount: f64, to: Side },
}

#[derive(Debug)]
pub struct ShotRule {
    /// Tiles per tick.
    pub step: f32,
    pub homing: bool,
    pub effects: Effects,
    pub look: Look,
}

/// Places spaced evenly on a circle.
#[derive(Clone, Copy, Debug)]
pub struct Ring {
    pub count: u32,
    pub radius: f32,
}

impl Ring {
    /// One place is the centre. An odd number begins at the top, and an even number at the right.
    pub fn offsets(self) -> impl Iterator<Item = Vec2> {
        let first = if self.count % 2 == 1 { 0.25 } else { 0.0 };
        let radius = if self.count > 1 { self.radius } else { 0.0 };
        (0..self.count).map(move |index| direction(-(first + index as f32 / self.count as f32)) * radius)
    }
}

/// The unit vector that lies `turns` of a full circle from +x toward +y.
pub(crate) fn direction(turns: f32) -> Vec2 {
    let (sin, cos) = libm::sincosf(turns * std::f32::consts::TAU);
    Vec2::new(cos, sin)
}

/// A set of unit tags, one bit each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tags(u128);

impl Tags {
    /// Whether a unit that has `tags` is singled out by these. With none given, every unit is.
    pub fn admit(self, tags: Self) -> bool {
        self.0 == 0 || self.0 & tags.0 != 0
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Filter {
    pub side: Side,
    ground: bool,
    air: bool,
    tags: Tags,
}

impl Filter {
    pub fn admits(&self, unit: &UnitRule) -> bool {
        (if unit.flying { self.air } else { self.ground }) && self.tags.admit(unit.tags)
    }
}

#[derive(Clone, Debug)]
pub struct CardRule {
    pub price: Option<(ResourceKind, f64)>,
    pub placement: Placement,
    pub effects: Effects,
}

impl CardRule {
    /// Its effects, and those of the shots among them, in the order in which they happen.
    pub fn outer_effects(&self) -> impl Iterator<Item = &Effect> {
        self.effects.iter().flat_map(|effect| match effect {
            Effect::Projectile(shot) => &shot.effects[..],
            other => std::slice::from_ref(other),
        })
    }
}

impl Compiler<'_> {
    pub(super) fn card(&self, card: &defs::Card) -> CardRule {
        CardRule {
            price: card.resource.as_ref().map(|resource| (self.resources.key(resource), card.cost.0)),
            placement: card.placement,
            effects: self.effects(&card.effects),
        }
    }

    pub(super) fn effects(&self, effects: &[defs::Effect]) -> Effects {
        effects.iter().map(|effect| self.effect(effect)).collect()
    }

    fn effect(&self, effect: &defs::Effect) -> Effect {
        match effect {
            defs::Effect::Damage(damage) => Effect::Damage(damage.amount.0 as f32),
            defs::Effect::Heal(heal) => Effect::Heal(heal.amount.0 as f32),
            defs::Effect::Spawn(spawn) => Effect::Spawn {
                kind: self.units.key(&spawn.unit),
                offsets: Ring { count: spawn.count.0, radius: spawn.radius.0 as f32 },
            },
            defs::Effect::Area(area) => Effect::Area {
                radius: area.radius.0 as f32,
                targets: self.filter(&area.targets),
                effects: self.effects(&area.effects),
                color: area.color,
            },
            defs::Effect::Projectile(shot) => Effect::Projectile(Arc::new(ShotRule {
                step: self.per_tick(shot.speed.0) as f32,
                homing: shot.homing,
                effects: self.effects(&shot.effects),
                look: shot.look.clone(),
            })),
            defs::Effect::Status(apply) => {
                Effect::Status { kind: self.statuses.key(&apply.status), duration: self.ticks(apply.duration) }
            }
            defs::Effect::Grant(grant) => {
                Effect::Grant { resource: self.resources.key(&grant.resource), amount: grant.amount.0, to: grant.to }
            }
        }
    }

    pub(super) fn filter(&self, filter: &defs::Filter) -> Filter {
        Filter { side: filter.side, ground: filter.ground, air: filter.air, tags: self.tags(&filter.tags) }
    }

    pub(super) fn tags(&self, tags: &[String]) -> Tags {
        // The last bit stands for any tag that no unit has.
        let bit = |tag: &String| self.tags.get_index_of(tag).map_or(UNIT_TAGS, |index| index.min(UNIT_TAGS - 1));
        Tags(tags.iter().fold(0, |bits, tag| bits | 1 << bit(tag)))
    }
}
