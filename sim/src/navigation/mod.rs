//! The ground, and the one route finder that serves every level.

mod cut;
mod field;
mod flood;
mod flow;
mod frontier;
mod routes;
mod spread;
mod survey;
mod terrain;

pub use field::Field;
pub(crate) use flood::Flood;
pub use flow::{Flow, Heading};
pub(crate) use routes::{Destination, Routes, Waypoint};
pub use survey::{Route, placed_walls, survey, survey_with_flow};
pub(crate) use terrain::MAX_CLEARANCE;
pub use terrain::{Ground, Terrain, TileKey};
