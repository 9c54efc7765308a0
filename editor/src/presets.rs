//! What a new unit can start as.

use sandtable_content::{DefKey, EditError, FieldPath, Kind, Source, defs::Level};
use serde_json::{Value, json};

use crate::definitions::deal_card;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Preset {
    #[default]
    Walker,
    Tower,
    Hero,
    Chaser,
    Guard,
    Pickup,
}

impl Preset {
    pub const ALL: [Self; 6] = [Self::Walker, Self::Tower, Self::Hero, Self::Chaser, Self::Guard, Self::Pickup];

    pub fn about(self) -> &'static str {
        match self {
            Self::Hero => "You steer it with the keys, and its weapon fires by itself.",
            Self::Chaser => "It hunts the nearest enemy, and strikes from close by.",
            Self::Guard => "It waits until it sees an enemy, and then hunts it round walls.",
            Self::Pickup => "A hero takes it, and is healed.",
            Self::Walker => "It heads for the exit, or for the enemy's base.",
            Self::Tower => {
                "It stands, shoots, blocks routes and can be upgraded. A card that builds it joins your deck."
            }
        }
    }

    /// Turns a unit that has just been made into this, for the open level.
    pub fn apply(self, source: &mut Source, unit: &DefKey, path: &FieldPath, level: &Level) -> Result<(), EditError> {
        let mut set = |fields: Value| {
            fields.as_object().into_iter().flatten().try_for_each(|(name, value)| match value {
                Value::Null => source.remove(&unit.path().join(name)),
                value => source.set(&unit.path().join(name), value.clone()),
            })
        };
        match self {
            Self::Walker if is_about_bases(level) => set(json!({"movement": {"goal": "base"}})),
            Self::Walker => Ok(()),
            Self::Hero => set(json!({
                "movement": {"speed": 4, "goal": "player"},
                "weapons": [{
                    "range": 4, "cooldown": 0.4, "handling": {"needs_clear_line": true},
                    "effects": [{"projectile": {"effects": [{"damage": {}}]}}],
                }],
                "look": {"figure": "triangle"},
            })),
            Self::Chaser => set(json!({
                "movement": {"goal": "enemy"},
                "weapons": [{"range": 0.2, "effects": [{"damage": {"amount": 5}}]}],
            })),
            Self::Guard => set(json!({
                "movement": {"speed": 2, "goal": "stay"},
                "alertness": {},
                "weapons": [{"range": 0.2, "effects": [{"damage": {"amount": 10}}]}],
            })),
            Self::Pickup => set(json!({
                "movement": null, "body": null, "pickup": {"effects": [{"heal": {}}]}, "look": {"figure": "diamond"},
            })),
            Self::Tower => {
                set(json!({
                    "movement": null,
                    "radius": 0.42,
                    "weapons": [{"effects": [{"damage": {}}], "priority": "first"}],
                    "upgrades": {"top_tier": 3},
                    "body": {"pinned": true, "blocks_routes": true},
                    "look": {"figure": "square"},
                }))?;
                let card =
                    DefKey::new(Kind::Card, unit.id.unused(|id| source.has(&DefKey::new(Kind::Card, id.clone()))));
                source.set(&card.path(), json!({"effects": [{"spawn": {"unit": unit.id}}]}))?;
                deal_card(source, path, level, &card)?;
                source.set(&card.path().join("placement"), "buildable_cell")
            }
        }
    }
}

/// In such a level a unit that heads for an exit would only stand still.
fn is_about_bases(level: &Level) -> bool {
    level.exits.is_empty() && level.teams.values().any(|team| team.home.is_some())
}
