//! What happens: one deterministic simulation, with no window, GPU, file or clock.
//!
//! A [`Playtest`] compiles a project into [`Rules`], owns the [`World`] and takes [`Command`]s.
//! The same project, seed and commands always give the same [`World::hash`].
//!
//! ```
//! let source = sandtable_content::template("tower-defense")?;
//! let mut playtest = sandtable_sim::Playtest::new(source, None, 1)?;
//! while playtest.world().outcome().is_none() {
//!     playtest.step();
//! }
//! println!("{:016x}", playtest.world().hash());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bot;
mod command;
mod coverage;
mod deployment;
mod effects;
mod event;
mod forecast;
mod game;
pub mod graph;
pub mod history;
mod keys;
pub mod limits;
pub mod logic;
mod metrics;
pub mod navigation;
mod physics;
mod playtest;
pub mod rules;
mod script;
mod sounds;
mod systems;
mod threads;
mod timing;
mod trade;
pub mod world;

pub use command::{Action, Command, Refusal, Steering};
pub use coverage::{Emplacement, Gun};
pub use deployment::Offer;
pub use event::{Author, DeathStep, Event, UnitState};
pub use forecast::{Forecast, Threat};
pub use game::{Ending, Game, Unit};
pub use glam::Vec2;
pub use keys::{
    Block, BuildingKind, CardKind, FlagKind, GrowthKind, Placed, ResourceKind, Room, StatusKind, Team, Teams, Ticks,
    UnitId, UnitKind, WaveKind,
};
pub use metrics::Metric;
pub use physics::Vectors;
pub use playtest::{Playtest, StartError};
pub use rules::Rules;
pub use sandtable_content::Source;
pub use script::{Script, ScriptError, Setup};
pub use threads::with_threads;
pub use timing::{Stage, StageTimes};
pub use world::{Outcome, World};
