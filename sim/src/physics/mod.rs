//! Where units are and how they push each other.

mod batches;
mod contacts;
mod grid;
mod index;
mod manners;
mod solver;

pub use contacts::CollisionStats;
pub(crate) use contacts::Contacts;
pub(crate) use index::SpatialIndex;
pub(crate) use solver::{Solver, move_and_collide};
