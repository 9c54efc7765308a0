//! What a bot makes of a card or a unit.

use crate::{
    Offer, Rules, UnitKind,
    rules::{Effect, Filter, Flight, Tags, UnitRule},
};

/// What a card is good for.
#[derive(Clone, Copy)]
pub(super) enum Role<'a> {
    /// Puts down a unit that stands and shoots this far.
    Tower { unit: &'a UnitRule, range: f32 },
    /// Puts down this many units that walk.
    Troop { unit: &'a UnitRule, count: u32 },
    /// Acts on an area, with this much damage in all.
    Spell { radius: f32, targets: &'a Filter, damage: f32 },
    /// Acts the same anywhere.
    Other,
}

impl<'a> Role<'a> {
    pub fn of(effects: &'a [Effect], rules: &'a Rules) -> Self {
        let unfolded = Effect::unfolded(effects);
        let spell = |effects: &[&'a Effect], damage| {
            effects.iter().find_map(|effect| match effect {
                Effect::Area(area) => Some(Self::Spell { radius: area.radius, targets: &area.targets, damage }),
                Effect::Projectile(shot) if let Flight::Straight(flight) = &shot.flight => {
                    Some(Self::Spell { radius: flight.radius, targets: &flight.targets, damage })
                }
                _ => None,
            })
        };
        match spawned(&unfolded).map(|(kind, count)| (&rules.units[kind], count)) {
            Some((unit, _)) if unit.is_bomb() => {
                let blasts = unit.on_death.iter().map(|(_, effects)| effects);
                spell(
                    &blasts.clone().flat_map(|effects| Effect::unfolded(effects)).collect::<Vec<_>>(),
                    blasts.map(|effects| damage(effects)).sum(),
                )
            }
            Some((unit, count)) if unit.movement.is_some() => Some(Self::Troop { unit, count }),
            Some((unit, _)) => Some(Self::Tower {
                unit,
                range: unit.weapons().iter().map(|weapon| weapon.range).fold(1.0, f32::max) + unit.radius,
            }),
            None => spell(&unfolded, damage(effects)),
        }
        .unwrap_or(Self::Other)
    }
}

/// The unit that a card puts down, if that stands and either shoots or is there to block routes.
pub(super) fn tower_of(offer: &Offer, rules: &Rules) -> Option<UnitKind> {
    let (kind, _) = spawned(&Effect::unfolded(&offer.form.effects))?;
    let unit = &rules.units[kind];
    let is_a_wall = unit.blocks_routes && unit.spawner.is_none();
    (unit.movement.is_none() && !unit.is_bomb() && (is_a_wall || !unit.weapons().is_empty())).then_some(kind)
}

fn spawned(unfolded: &[&Effect]) -> Option<(UnitKind, u32)> {
    unfolded.iter().find_map(|effect| match effect {
        Effect::Spawn(spawn) => Some((spawn.kind_on_arrival(), spawn.formation.count)),
        _ => None,
    })
}

/// About how much damage these effects do to a file of units of one kind, with their splash, chains and burns.
pub(super) fn harm(effects: &[Effect], unit: &UnitRule, rules: &Rules) -> f32 {
    let of = |effect: &Effect| {
        let inner = harm(effect.touching(), unit, rules);
        match effect {
            Effect::Damage { .. } => damage_to(std::slice::from_ref(effect), unit.tags),
            Effect::Status { kind, duration } => {
                rules.statuses[*kind].damage_per_tick * duration.0.min(rules.tick_rate) as f32
            }
            Effect::Area(area) if !area.targets.admits_kind(unit) => 0.0,
            Effect::Area(area) => {
                inner * (1.0 + area.radius).min(area.only.map_or(f32::MAX, |(count, _)| count as f32))
            }
            Effect::Chain(chain) => inner * (1.0 + chain.fade * (chain.jumps as f32).sqrt()),
            Effect::Projectile(shot) if let Flight::Straight(flight) = &shot.flight => {
                inner * (flight.fan.len() as f32).sqrt() * flight.hits.min(2) as f32
            }
            Effect::Later(later) => inner * later.times as f32,
            _ => inner,
        }
    };
    effects.iter().map(of).sum()
}

/// How much longer a unit takes once these effects have hit it, as a share of its usual time. A stun counts as 1.
pub(super) fn slowing(effects: &[Effect], rules: &Rules) -> f32 {
    let of = |effect: &Effect| match effect {
        Effect::Status { kind, .. } => (1.0 / rules.statuses[*kind].speed - 1.0).min(1.0),
        other => slowing(other.touching(), rules),
    };
    effects.iter().map(of).fold(0.0, f32::max)
}

/// About how much damage these effects do to one unit.
pub(crate) fn damage(effects: &[Effect]) -> f32 {
    damage_to(effects, Tags::default())
}

fn damage_to(effects: &[Effect], tags: Tags) -> f32 {
    let of = |effect: &Effect| match effect {
        Effect::Damage { amount, factors } => factors
            .iter()
            .filter(|(wanted, _)| wanted.overlap(tags))
            .fold(*amount, |amount, (_, factor)| amount * factor),
        Effect::Later(later) => later.times as f32 * damage_to(&later.effects, tags),
        other => damage_to(other.touching(), tags),
    };
    effects.iter().map(of).sum()
}

impl UnitRule {
    /// The damage that all its weapons do to one target in a second, at the first tier and level.
    pub fn damage_rate(&self, rules: &Rules) -> f32 {
        damage_rate(self, None, rules) + 0.0
    }

    /// With its best weapon, unless none can hurt the other. A shield takes whole blows.
    pub fn hits_to_kill(&self, other: &Self) -> Option<u32> {
        let usable = self.weapons().iter().filter(|weapon| weapon.targets.admits_kind(other));
        let blow = usable.map(|weapon| damage_to(&weapon.effects, other.tags)).fold(0.0, f32::max);
        (blow > 0.0).then(|| ((other.shield / blow).ceil() + (other.health / blow).ceil()) as u32)
    }
}

/// About how much damage a second a unit does, to a kind of unit or to any.
pub(super) fn damage_rate(unit: &UnitRule, against: Option<&UnitRule>, rules: &Rules) -> f32 {
    let usable = unit.weapons().iter().filter(|weapon| against.is_none_or(|other| weapon.targets.admits_kind(other)));
    usable.map(|weapon| damage(&weapon.effects) / weapon.cooldown).sum::<f32>() * rules.tick_rate as f32
}

/// A unit's worth in a fight: between two crowds, the one with the larger sum tends to win.
pub(super) fn strength(health: f32, damage_rate: f32) -> f32 {
    (health * damage_rate).sqrt()
}
