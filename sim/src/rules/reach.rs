//! Where a weapon can attack.

use glam::Vec2;
use sandtable_content::defs::{self, Factor, Shape, Tiles};

use super::{direction, vector};

/// One of a weapon's shapes, around the weapon.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Patch {
    /// A disc has no hole.
    Ring {
        hole: f32,
        radius: f32,
    },
    Arc {
        radius: f32,
        middle: Vec2,
        /// One of its sides, as a turn from the middle.
        side: Vec2,
    },
    Rectangle {
        centre: Vec2,
        half_size: Vec2,
    },
}

impl Patch {
    fn new(shape: &Shape, range_factor: f64) -> Self {
        let factor = |follows: Factor| (1.0 + (range_factor - 1.0) * follows.0).max(0.0) as f32;
        let grown = |length: Tiles, follows| length.0 as f32 * factor(follows);
        let turned = |degrees: f64| direction((degrees / 360.0) as f32);
        match shape {
            Shape::Circle(circle) => Self::Ring { hole: 0.0, radius: grown(circle.radius, circle.follows_range) },
            Shape::Ring(ring) => Self::Ring {
                hole: grown(ring.hole, ring.hole_follows_range),
                radius: grown(ring.radius, ring.follows_range),
            },
            Shape::Arc(arc) => Self::Arc {
                radius: grown(arc.radius, arc.follows_range),
                middle: turned(arc.direction.0),
                side: turned(arc.width.0 / 2.0),
            },
            Shape::Rectangle(rectangle) => {
                let factors = Vec2::from(rectangle.follows_range.map(factor));
                let size = Vec2::from(rectangle.size.map(|side| side.0 as f32));
                Self::Rectangle { centre: vector(rectangle.offset) * factors, half_size: size * factors / 2.0 }
            }
        }
    }

    /// From a point to the nearest part of it.
    fn distance(self, point: Vec2) -> f32 {
        match self {
            Self::Ring { hole, radius } if hole > radius => f32::INFINITY,
            Self::Ring { hole, radius } => (point.length() - radius).max(hole - point.length()),
            Self::Arc { radius, middle, side } => {
                let folded = Vec2::new(point.dot(middle), point.perp_dot(middle).abs());
                match folded.x >= side.x * folded.length() {
                    true => point.length() - radius,
                    false => folded.distance(side * folded.dot(side).clamp(0.0, radius)),
                }
            }
            Self::Rectangle { centre, half_size } => ((point - centre).abs() - half_size).max(Vec2::ZERO).length(),
        }
    }

    fn farthest(self) -> f32 {
        match self {
            Self::Ring { radius, .. } | Self::Arc { radius, .. } => radius,
            Self::Rectangle { centre, half_size } => (centre.abs() + half_size).length(),
        }
    }
}

/// All that a weapon covers, for a team that is not turned.
#[derive(Clone, Debug, PartialEq)]
pub struct Reach {
    /// Where the weapon is, from its unit's centre.
    pub offset: Vec2,
    /// Its shapes, or else the disc of its range.
    pub patches: Vec<Patch>,
    /// From the weapon.
    pub farthest: f32,
}

impl Reach {
    pub fn new(weapon: &defs::Weapon, unit: &defs::Unit, upgrades: u32) -> Self {
        let factor = unit.power_after(upgrades).range.0;
        let mut patches: Vec<_> = weapon.shapes.iter().map(|shape| Patch::new(shape, factor)).collect();
        if patches.is_empty() {
            patches.push(Patch::Ring { hole: 0.0, radius: (unit.radius.0 + weapon.range.0 * factor) as f32 });
        }
        let farthest = patches.iter().map(|patch| patch.farthest()).fold(0.0, f32::max);
        Self { offset: vector(weapon.offset), patches, farthest }
    }

    /// Whether it touches a circle that lies at `offset` from the unit's centre.
    pub fn touches(&self, offset: Vec2, radius: f32) -> bool {
        let point = offset - self.offset;
        point.length_squared() <= (self.farthest + radius) * (self.farthest + radius)
            && self.patches.iter().any(|patch| patch.distance(point) <= radius)
    }
}
