//! Edits of a level's layout that concern its tiles and its placed things alike.

mod difference;
mod piece;
mod places;
mod prefab;
mod resize;
mod symmetry;
mod things;

pub use piece::{Landing, Piece};
pub use resize::Frame;
pub use symmetry::Symmetry;
pub use things::Placed;
