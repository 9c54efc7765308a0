//! What a bot makes of a card or a unit.

use crate::{
    Rules,
    rules::{Effect, Filter, Flight, UnitRule},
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
        let spawned = unfolded.iter().find_map(|effect| match effect {
            Effect::Spawn(spawn) => Some((&rules.units[spawn.kind_on_arrival()], spawn.formation.count)),
            _ => None,
        });
        let spell = |effects: &[&'a Effect], damage| {
            effects.iter().find_map(|effect| match effect {
                Effect::Area(area) => Some(Self::Spell { radius: area.radius, targets: &area.targets, damage }),
                Effect::Projectile(shot) if let Flight::Straight(flight) = &shot.flight => {
                    Some(Self::Spell { radius: flight.radius, targets: &flight.targets, damage })
                }
                _ => None,
            })
        };
        match spawned {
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
                range: unit.weapons.iter().map(|weapon| weapon.range).fold(1.0, f32::max) + unit.radius,
            }),
            None => spell(&unfolded, damage(effects)),
        }
        .unwrap_or(Self::Other)
    }
}

/// About how much damage these effects do to one unit.
pub(super) fn damage(effects: &[Effect]) -> f32 {
    let of = |effect: &Effect| match effect {
        Effect::Damage { amount, .. } => *amount,
        Effect::Area(area) => damage(&area.effects),
        Effect::Later(later) => later.times as f32 * damage(&later.effects),
        other => damage(other.leading_to()),
    };
    effects.iter().map(of).sum()
}

/// About how much damage a second a unit does, to a kind of unit or to any.
pub(super) fn damage_rate(unit: &UnitRule, against: Option<&UnitRule>, rules: &Rules) -> f32 {
    let usable = unit.weapons.iter().filter(|weapon| against.is_none_or(|other| weapon.targets.admits_kind(other)));
    usable.map(|weapon| damage(&weapon.effects) / weapon.cooldown).sum::<f32>() * rules.tick_rate as f32
}

/// A unit's worth in a fight: between two crowds, the one with the larger sum tends to win.
pub(super) fn strength(health: f32, damage_rate: f32) -> f32 {
    (health * damage_rate).sqrt()
}
