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
    TeamId => "teams",
    PlacedId => "placed",
    FlagId => "flags",
    BlockId => "blocks",
    RegionId => "regions",
}

/// The name of an image file in the project's `art` folder.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ArtName(pub String);

inline_schema!(ArtName, json_schema!({"type": "string", "x-ref": "art"}));
inline_schema!(Id, json_schema!({"type": "string", "format": "id"}));
