//! The rounds that placed units walk.

use glam::Vec2;
use sandtable_content::defs;

use super::{Compiler, vector};
use crate::Ticks;

#[derive(Clone, Debug)]
pub enum PatrolRule {
    Route {
        /// One whole round, which ends at the unit's own place.
        stops: Vec<Vec2>,
        pause: Ticks,
    },
    Circle {
        centre: Vec2,
        radius: f32,
        anticlockwise: bool,
    },
}

impl Compiler<'_> {
    pub(super) fn patrol(&self, patrol: &defs::Patrol, home: defs::Point) -> PatrolRule {
        match patrol {
            defs::Patrol::Route(route) => {
                let way_back = route.points.iter().rev().skip(1).filter(|_| route.back_and_forth);
                let stops = route.points.iter().chain(way_back).chain([&home]);
                PatrolRule::Route { stops: stops.copied().map(vector).collect(), pause: self.ticks(route.pause) }
            }
            defs::Patrol::Circle(circle) => PatrolRule::Circle {
                centre: vector(circle.centre),
                radius: circle.radius.0 as f32,
                anticlockwise: circle.anticlockwise,
            },
        }
    }
}
