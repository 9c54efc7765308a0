//! Lets a wall hold up the crowd that presses on it.
//!
//! Moving a unit stops it at a wall in any case. But unless the solver knows, it pushes the front row into the wall,
//! and those behind sink into that row.

use glam::Vec2;
use serde::Serialize;

use super::{
    bodies::SKIN,
    lanes::{Packed, components},
};
use crate::navigation::{MAX_CLEARANCE, Terrain};

/// For x and for y, the side on which a unit touches a wall or the edge of the map: −1, 1 or, for neither, 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub(crate) struct Leaning([i8; 2]);

impl Leaning {
    #[inline(never)]
    pub(super) fn at(terrain: &Terrain, at: Vec2, radius: f32, meets_walls: bool) -> Self {
        let is_wall = |point| !terrain.contains(point) || (meets_walls && terrain.ground_at(point).solid);
        if is_wall(at) {
            return Self::default();
        }
        let reach = radius.min(MAX_CLEARANCE) + SKIN;
        Self(Vec2::AXES.map(|axis| i8::from(is_wall(at + axis * reach)) - i8::from(is_wall(at - axis * reach))))
    }

    pub(super) fn is_on_a_wall(self) -> bool {
        self != Self::default()
    }
}

#[derive(Debug)]
struct Prop {
    /// Among the x and y of each body's velocity in turn.
    component: usize,
    toward_wall: f32,
    /// The speed that the wall takes in one substep.
    taken: f32,
}

/// The walls that the bodies of one strip lean on.
#[derive(Debug, Default)]
pub(super) struct Props(Vec<Prop>);

impl Props {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn add(&mut self, place: usize, Leaning(sides): Leaning) {
        let axes = (2 * place..).zip(sides).filter(|&(_, side)| side != 0);
        self.0.extend(axes.map(|(component, side)| Prop { component, toward_wall: side.into(), taken: 0.0 }));
    }

    /// Takes away the speed that goes into a wall, and gives back any that was taken needlessly.
    #[inline(always)]
    pub fn hold(&mut self, velocity: &mut [Packed]) {
        for prop in &mut self.0 {
            let speed = &mut components(velocity)[prop.component];
            let into_wall = *speed * prop.toward_wall;
            let change = if into_wall > -prop.taken { into_wall } else { -prop.taken };
            (*speed, prop.taken) = (*speed - change * prop.toward_wall, prop.taken + change);
        }
    }
}
