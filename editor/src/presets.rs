//! What a new unit can start as.

use sandtable_content::{DefKey, EditError, FieldPath, Kind, Source, defs::Level};
use serde_json::json;

use crate::definitions::deal_card;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Preset {
    #[default]
    Walker,
    Tower,
}

impl Preset {
    pub const ALL: [Self; 2] = [Self::Walker, Self::Tower];

    pub fn about(self) -> &'static str {
        match self {
            Self::Walker => "It heads for the exit, or for the enemy's base.",
            Self::Tower => {
                "It stands, shoots, blocks routes and can be upgraded. A card that builds it joins your deck."
            }
        }
    }

    /// Turns a unit that has just been made into this, for the open level.
    pub fn apply(self, source: &mut Source, unit: &DefKey, path: &FieldPath, level: &Level) -> Result<(), EditError> {
        let field = |name| unit.path().join(name);
        match self {
            Self::Walker if is_about_bases(level) => source.set(&field("movement").join("goal"), "base"),
            Self::Walker => Ok(()),
            Self::Tower => {
                source.remove(&field("movement"))?;
                source.set(&field("radius"), 0.42)?;
                source.set(&field("weapons"), json!([{"effects": [{"damage": {}}], "priority": "first"}]))?;
                source.set(&field("upgrades"), json!({}))?;
                source.set(&field("body"), json!({"pinned": true, "blocks_routes": true}))?;
                source.set(&field("look"), json!({"figure": "square"}))?;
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
