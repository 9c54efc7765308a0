//! The brief marks that events leave on the map.

use glam::Vec2;
use sandtable_content::defs::Color;
use sandtable_sim::{Event, Rules, world::Hit};

use crate::{Quad, world::TIER};

#[derive(Clone, Copy, Debug)]
pub enum Flash {
    Beam { from: Vec2, to: Vec2, color: Color },
    Ring { at: Vec2, radius: f32, color: Color },
}

impl Flash {
    pub fn of(event: &Event, rules: &Rules) -> Option<Self> {
        match *event {
            Event::Strike { color, from, to } => Some(Self::Beam { from, to, color }),
            Event::Upgrade(unit) | Event::Sell(unit) | Event::Pickup(unit) => {
                Some(Self::Ring { at: unit.at, radius: unit.radius * 2.0, color: TIER })
            }
            Event::Blast { at, radius, color } => Some(Self::Ring { at, radius, color }),
            Event::Death(unit) => Some(Self::Ring { at: unit.at, radius: unit.radius * 1.6, color: Color::WHITE }),
            Event::Exit(unit) => Some(Self::Ring { at: unit.at, radius: 1.0, color: rules.teams[unit.team].color }),
            _ => None,
        }
    }

    /// Where two bodies met hard. It is larger for a faster meeting.
    pub fn of_hit(hit: &Hit) -> Self {
        Self::Ring { at: hit.at, radius: (0.12 * hit.speed.sqrt()).min(1.0), color: Color::rgb(0xfff6c0) }
    }

    /// Where it ends, or has its centre.
    pub fn place(self) -> Vec2 {
        let (Self::Beam { to: at, .. } | Self::Ring { at, .. }) = self;
        at
    }

    /// `age` runs from 0 to 1 as it fades.
    pub fn quad(self, age: f32) -> Quad {
        let quad = match self {
            Self::Beam { from, to, color } => Quad::line(from, to, 2.5, color),
            Self::Ring { at, radius, color } => {
                Quad::circle(at, radius * (0.6 + 0.4 * age.sqrt())).fill(color.faded(0.35)).outline(2.0, color)
            }
        };
        quad.faded(1.0 - age)
    }
}
