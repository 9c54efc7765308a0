//! Where units are and how they push each other.
//!
//! `bodies` sorts the units by cell and cuts that order into strips, which threads can take in any order.
//! In each strip, `pairs` finds who may touch, `batches` groups those contacts in eights, and `impulses` pushes them
//! apart, starting from the impulses that `contacts` remembers. The few contacts that join two strips form the seam,
//! which one thread solves after each pass over the strips. While all keep to their `berths`, the order, the pairs and the
//! batches of the last tick serve again.

mod batches;
mod berths;
mod bodies;
mod cells;
mod contacts;
mod few;
mod grid;
mod impulses;
mod index;
mod lanes;
mod manners;
mod motion;
mod pairs;
mod solver;
mod strips;
mod walls;

pub(crate) use berths::Berth;
pub(crate) use bodies::Build;
pub use contacts::{CollisionStats, Contact, Hit};
pub(crate) use contacts::{Contacts, Slot};
pub(crate) use grid::Entry;
pub(crate) use index::SpatialIndex;
pub use lanes::Vectors;
pub(crate) use solver::{Solver, move_and_collide};
pub(crate) use walls::Leaning;
