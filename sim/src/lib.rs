//! One deterministic simulation, with no window, GPU, file or clock.
//!
//! A [`Game`] plays a project or a pack, and takes [`Action`]s. The same content, seed and actions always give the same
//! [`Game::hash`].
//!
//! ```
//! use sandtable_sim::Game;
//!
//! let mut game = Game::new(sandtable_content::template("tower-defense")?, None, 1)?;
//! while game.ending().is_none() {
//!     game.step();
//! }
//! println!("{:?}, hash {:016x}", game.ending(), game.hash());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! What is documented here is the stable API. The rest is public only for Sandtable's own crates, and may change.

mod bot;
mod command;
mod coverage;
mod deployment;
mod effects;
mod event;
mod forecast;
mod game;
#[doc(hidden)]
pub mod graph;
#[doc(hidden)]
pub mod history;
mod keys;
pub mod limits;
#[doc(hidden)]
pub mod logic;
mod metrics;
#[doc(hidden)]
pub mod navigation;
mod physics;
mod playtest;
#[doc(hidden)]
pub mod rules;
mod script;
mod sounds;
mod systems;
mod threads;
mod timing;
mod trade;
#[doc(hidden)]
pub mod world;

pub use command::{Action, Refusal, Steering};
pub use game::{Ending, Game, Unit};
pub use glam::Vec2;
#[doc(inline)]
pub use graph::{Sending, View};
pub use playtest::StartError;
pub use sandtable_content::Source;
pub use threads::with_threads;

#[doc(hidden)]
pub use self::{
    command::Command,
    coverage::{Emplacement, Gun},
    deployment::Offer,
    event::{Author, DeathStep, Event, UnitState},
    forecast::{Forecast, Threat},
    keys::{
        Block, BuildingKind, CardKind, FlagKind, GrowthKind, Placed, ResourceKind, Room, StatusKind, Team, Teams,
        Ticks, UnitId, UnitKind, WaveKind,
    },
    metrics::Metric,
    physics::Vectors,
    playtest::Playtest,
    rules::Rules,
    script::{Script, ScriptError, Setup},
    timing::{Stage, StageTimes},
    world::{Outcome, World},
};
