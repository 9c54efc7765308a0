//! Which way walkers go from every cell, for showing it.

use std::sync::Arc;

use glam::Vec2;

use super::{Field, Terrain};

/// A finished field toward a level's exits.
#[derive(Debug)]
pub struct Flow {
    terrain: Arc<Terrain>,
    field: Field,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Heading {
    /// The step to the next cell, which is zero on an exit.
    Step(Vec2),
    NoRoute,
}

impl Flow {
    pub(super) fn new(terrain: Arc<Terrain>, mut field: Field) -> Self {
        field.complete(&terrain);
        Self { terrain, field }
    }

    /// Nothing in a wall or off the map.
    pub fn heading(&self, at: Vec2) -> Option<Heading> {
        let (terrain, cell) = (&self.terrain, self.terrain.index_at(at));
        let step = |next| Heading::Step(terrain.centre(next) - terrain.centre(cell));
        (terrain.contains(at) && !terrain.ground(cell).solid)
            .then(|| self.field.next_cell(cell).map_or(Heading::NoRoute, step))
    }
}
