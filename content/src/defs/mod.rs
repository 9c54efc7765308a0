//! The typed definitions.
//!
//! Each field is described here and nowhere else. Its doc comment is the designer's tooltip, and
//! its type and attributes give the range, unit and default that [`crate::fields`] hands on.

/// Declares a struct whose fields can all be left out of a file.
macro_rules! record {
    ($(#[$meta:meta])* pub struct $name:ident { $($fields:tt)* }) => {
        #[derive(Clone, Debug, PartialEq, smart_default::SmartDefault)]
        #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        #[serde(default, deny_unknown_fields)]
        $(#[$meta])*
        pub struct $name { $($fields)* }
    };
}

/// Declares an enum whose variants a designer picks from a list.
macro_rules! choice {
    ($(#[$meta:meta])* pub enum $name:ident { $($variants:tt)* }) => {
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        #[serde(rename_all = "snake_case")]
        $(#[$meta])*
        pub enum $name { $($variants)* }
    };
}

mod ability;
mod alertness;
mod block;
mod building;
mod card;
mod collisions;
mod effect;
mod ending;
mod experiment;
mod flag;
mod generator;
mod graph;
mod growth;
mod header;
mod level;
mod look;
mod motion;
mod movement;
mod note;
mod patrol;
mod pickup;
mod placed;
mod property;
mod quantity;
mod rarity;
mod reference;
mod region;
mod resource;
mod scenery;
mod shape;
mod shot;
mod sound;
mod spawn;
mod status;
mod team;
mod tile;
mod tileset;
mod unit;
mod upgrade;
mod wave;
mod weapon;

pub use ability::*;
pub use alertness::*;
pub use block::*;
pub use building::*;
pub use card::*;
pub use collisions::*;
pub use ending::*;
pub use experiment::*;
pub use flag::*;
pub use generator::*;
pub use graph::*;
pub use growth::*;
pub use motion::*;
pub use movement::*;
pub use note::*;
pub use patrol::*;
pub use pickup::*;
pub use placed::*;
pub use property::*;
pub use rarity::*;
pub use region::*;
pub use scenery::*;
pub use shape::*;
pub use shot::*;
pub use sound::*;
pub use spawn::*;
pub use upgrade::*;
pub use weapon::*;

pub use effect::*;
pub use header::*;
pub use level::*;
pub use look::*;
pub use quantity::*;
pub use reference::*;
pub use resource::*;
pub use status::*;
pub use team::*;
pub use tile::*;
pub use tileset::*;
pub use unit::*;
pub use wave::*;
