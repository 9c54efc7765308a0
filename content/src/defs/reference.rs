//! Fields that name something else. Each type says what it may name.

use std::{borrow::Cow, ops::Deref};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};

use super::quantity::inline_schema;
use crate::Id;

macro_rules! references {
    ($($name:ident => $target:literal,)*) => {$(
        #[doc = concat!("The id of one of the `", $target, "`.")]
        #[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $name(pub Id);

        impl Deref for $name {
            type Target = Id;
            fn deref(&self) -> &Id {
                &self.0
            }
        }

        inline_schema!($name, json_schema!({"type": "string", "x-ref": $target}));
    )*};
}

references! {
    LevelId => "levels",
    UnitId => "units",
    CardId => "cards",
    WaveId => "waves",
    BuildingId => "buildings",
    ResourceId => "resources",
    StatusId => "statuses",
    TileId => "tiles",
    TilesetId => "tilesets",
    GrowthId => "growths",
    RarityId => "rarities",
    TeamId => "teams",
    PlacedId => "placed",
    FlagId => "flags",
    BlockId => "blocks",
    RegionId => "regions",
    ModId => "mods",
}

macro_rules! asset_names {
    ($($(#[$doc:meta])* $name:ident => $target:literal,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $name(pub String);

        impl AsRef<str> for $name {
            fn as_ref(&self) -> &str {
                &self.0
            }
        }

        inline_schema!($name, json_schema!({"type": "string", "x-ref": $target}));
    )*};
}

asset_names! {
    /// The name of an image file in the project's `art` folder, or `MOD:` and that of one in a mod's.
    ArtName => "art",
    /// The name of a sound file in the project's `sounds` folder, or `MOD:` and that of one in a mod's.
    SoundName => "sounds",
}

inline_schema!(Id, json_schema!({"type": "string", "format": "id"}));
