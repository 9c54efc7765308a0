//! Kinds of unit, their parts and the statuses that they can have.

use sandtable_content::defs::{self, Goal, Presence, Side};

use super::{Compiler, Effects, SpawnRule, SpawnerRule, Tags, TierRule, WeaponRule};
use crate::{
    DeathStep, GrowthKind, ResourceKind, StatusKind, Ticks, UnitKind, navigation::TileKey, physics::Build,
    world::Modifiers,
};

#[derive(Clone, Debug)]
pub struct UnitRule {
    /// Before level scaling. 0 for a bomb.
    pub health: f32,
    pub shield: f32,
    pub radius: f32,
    pub flying: bool,
    /// The altitudes of its underside and its top.
    pub altitudes: [f32; 2],
    pub blocks_routes: bool,
    pub tags: Tags,
    /// How it is while nothing acts on it.
    pub(crate) nature: Modifiers,
    pub movement: Option<MovementRule>,
    pub alertness: Option<AlertnessRule>,
    pub body: Option<BodyRule>,
    pub(crate) build: Build,
    /// Zero unless it has a body that is not pinned.
    pub(crate) moving_mass: f32,
    /// By its number of upgrades.
    pub tiers: Vec<TierRule>,
    pub deploy_time: Ticks,
    pub lifetime: Option<Ticks>,
    pub decays: bool,
    /// In the order of the steps.
    pub on_death: Vec<(DeathStep, Effects)>,
    pub spawner: Option<Box<SpawnerRule>>,
    pub transformation: Option<TransformationRule>,
    pub pickup: Option<Box<PickupRule>>,
    pub riders: Option<Box<SpawnRule>>,
    pub abilities: Vec<AbilityRule>,
    pub stances: Vec<StanceRule>,
    pub health_growth: Option<GrowthKind>,
    pub damage_growth: Option<GrowthKind>,
    pub exit_cost: f64,
}

#[derive(Clone, Copy, Debug)]
pub struct MovementRule {
    pub speed: f32,
    pub goal: Goal,
    /// The most that velocity can change in one tick, unless it changes at once.
    pub speed_change: Option<f32>,
    pub straight: bool,
    pub hovers: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct AlertnessRule {
    pub range: f32,
    pub patience: Ticks,
}

#[derive(Clone, Copy, Debug)]
pub struct BodyRule {
    /// Zero for a pinned body.
    pub inverse_mass: f32,
    pub restitution: f32,
    pub steadfast: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct TransformationRule {
    pub into: UnitKind,
    pub at_health: f32,
    pub keeps_exact_health: bool,
}

#[derive(Clone, Debug)]
pub struct PickupRule {
    pub reach: f32,
    pub fill_time: Ticks,
    pub empties: bool,
    pub effects: Effects,
    pub becomes: Option<UnitKind>,
}

#[derive(Clone, Debug)]
pub struct AbilityRule {
    pub when: Trigger,
    pub effects: Effects,
}

#[derive(Clone, Copy, Debug)]
pub enum Trigger {
    Enters,
    Every { first: Ticks, interval: Ticks, needs_room_in: Option<ResourceKind> },
    Struck { within: f32 },
    FirstHurt,
}

#[derive(Clone, Debug)]
pub struct StanceRule {
    pub status: StatusKind,
    pub during: Situation,
    pub after: Ticks,
    pub lingers: Ticks,
    pub from_the_start: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Situation {
    NotAttacking,
    NoTarget,
    OnTile(TileKey),
}

#[derive(Clone, Debug)]
pub struct StatusRule {
    pub speed: f32,
    pub attack_rate: f32,
    pub spawn_rate: f32,
    pub damage_per_tick: f32,
    pub stuns: bool,
    pub presence: Presence,
    pub grounds: bool,
    pub strikes_at_once: bool,
    pub on_attack: Effects,
    pub on_death: Effects,
    pub color: defs::Color,
}

impl UnitRule {
    /// Before any upgrade.
    pub fn weapons(&self) -> &[WeaponRule] {
        &self.tiers[0].weapons
    }

    /// Whether a player can upgrade or sell it.
    pub fn is_traded(&self) -> bool {
        self.tiers.len() > 1 || self.tiers[0].refund.is_some()
    }

    pub fn is_pinned(&self) -> bool {
        self.body.is_some_and(|body| body.inverse_mass == 0.0)
    }

    pub fn is_hero(&self) -> bool {
        self.movement.is_some_and(|movement| movement.goal == Goal::Player)
    }

    pub fn is_bomb(&self) -> bool {
        self.health == 0.0
    }

    /// Whether it has to be watched for dying or changing of its own accord.
    pub(crate) fn ages(&self) -> bool {
        self.is_bomb() || self.lifetime.is_some() || self.transformation.is_some()
    }
}

fn death_step(effect: &defs::Effect) -> DeathStep {
    match effect {
        defs::Effect::Grant(grant) if grant.to == Side::Friends => DeathStep::OwnerGrant,
        defs::Effect::Area(_) => DeathStep::Blast,
        defs::Effect::Spawn(_) => DeathStep::Spawn,
        defs::Effect::Grant(_) => DeathStep::OpponentGrant,
        defs::Effect::Projectile(_) => DeathStep::Projectile,
        _ => DeathStep::Zone,
    }
}

impl Compiler<'_> {
    pub(super) fn unit(&self, id: &sandtable_content::Id, unit: &defs::Unit) -> UnitRule {
        let movement = unit.movement.as_ref().filter(|_| unit.can_move()).map(|movement| MovementRule {
            speed: movement.speed.0 as f32,
            goal: movement.goal,
            speed_change: movement.acceleration.map(|acceleration| self.per_tick(acceleration.0) as f32),
            straight: movement.straight,
            hovers: movement.hovers,
        });
        let body = unit.body.as_ref().map(|body| BodyRule {
            inverse_mass: if body.pinned { 0.0 } else { body.mass.0.recip() as f32 },
            restitution: body.restitution.0 as f32,
            steadfast: body.steadfast,
        });
        let mut on_death: Vec<_> =
            unit.on_death.iter().map(|effect| (death_step(effect), Effects::from([self.effect(effect)]))).collect();
        on_death.sort_by_key(|(step, _)| *step);
        UnitRule {
            health: unit.health.0 as f32,
            shield: unit.shield.0 as f32,
            radius: unit.radius.0 as f32,
            flying: unit.flying,
            altitudes: [unit.altitude.0 as f32, (unit.altitude.0 + unit.height.0) as f32],
            blocks_routes: unit.blocks_routes(),
            tags: self.tags(&unit.tags),
            nature: Modifiers::of(unit),
            movement,
            alertness: unit.alertness.as_ref().filter(|_| movement.is_some()).map(|alertness| AlertnessRule {
                range: alertness.range.0 as f32,
                patience: alertness.gives_up_after.map_or(Ticks::NEVER, |time| self.ticks(time)),
            }),
            body,
            build: Build::of(body, movement),
            moving_mass: unit.body.as_ref().filter(|body| !body.pinned).map_or(0.0, |body| body.mass.0 as f32),
            tiers: self.tiers(id, unit, movement.is_some()),
            deploy_time: self.ticks(unit.deploy_time),
            lifetime: unit.lifetime.map(|time| self.ticks(time).max(Ticks(1))),
            decays: unit.decays,
            on_death,
            spawner: unit.spawner.as_ref().map(|spawner| Box::new(self.spawner(spawner))),
            transformation: unit.transformation.as_ref().map(|change| TransformationRule {
                into: self.units.key(&change.into),
                at_health: change.at_health.0 as f32,
                keeps_exact_health: change.keeps_exact_health,
            }),
            pickup: unit.pickup.as_ref().map(|pickup| {
                Box::new(PickupRule {
                    reach: pickup.reach.0 as f32,
                    fill_time: self.ticks(pickup.fill_time),
                    empties: pickup.empties,
                    effects: self.effects(&pickup.effects),
                    becomes: pickup.becomes.as_ref().map(|id| self.units.key(id)),
                })
            }),
            riders: unit.riders.as_ref().map(|riders| Box::new(self.spawn(riders))),
            abilities: unit.abilities.iter().map(|ability| self.ability(ability)).collect(),
            stances: unit.stances.iter().map(|stance| self.stance(stance)).collect(),
            health_growth: unit.health_growth.as_ref().map(|id| self.growths.key(id)),
            damage_growth: unit.damage_growth.as_ref().map(|id| self.growths.key(id)),
            exit_cost: unit.exit_cost.0,
        }
    }

    fn ability(&self, ability: &defs::Ability) -> AbilityRule {
        let when = match &ability.when {
            defs::Trigger::Enters => Trigger::Enters,
            defs::Trigger::Every(every) => Trigger::Every {
                first: self.ticks(every.first.unwrap_or(every.interval)),
                interval: self.ticks(every.interval).max(Ticks(1)),
                needs_room_in: every.needs_room_in.as_ref().map(|id| self.resources.key(id)),
            },
            defs::Trigger::Struck(struck) => Trigger::Struck { within: struck.within.0 as f32 },
            defs::Trigger::FirstHurt => Trigger::FirstHurt,
        };
        AbilityRule { when, effects: self.effects(&ability.effects) }
    }

    fn stance(&self, stance: &defs::Stance) -> StanceRule {
        StanceRule {
            status: self.statuses.key(&stance.status),
            during: match &stance.during {
                defs::Situation::NotAttacking => Situation::NotAttacking,
                defs::Situation::NoTarget => Situation::NoTarget,
                defs::Situation::OnTile(on) => Situation::OnTile(TileKey::of(self.project, &on.tile)),
            },
            after: self.ticks(stance.after),
            lingers: self.ticks(stance.lingers),
            from_the_start: stance.from_the_start,
        }
    }

    pub(super) fn status(&self, status: &defs::Status) -> StatusRule {
        let unless_stunned = |factor: defs::Factor| if status.stuns { 0.0 } else { factor.0 as f32 };
        StatusRule {
            speed: unless_stunned(status.speed),
            attack_rate: unless_stunned(status.attack_rate),
            spawn_rate: unless_stunned(status.spawn_rate),
            damage_per_tick: self.per_tick(status.damage.0) as f32,
            stuns: status.stuns,
            presence: status.presence,
            grounds: status.grounds,
            strikes_at_once: status.strikes_at_once,
            on_attack: self.effects(&status.on_attack),
            on_death: self.effects(&status.on_death),
            color: status.color,
        }
    }
}
