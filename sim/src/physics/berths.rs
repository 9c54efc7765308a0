//! Lets the pairs that one search found serve for several ticks.
//!
//! A search gives each body a berth a little wider than it needs. While all keep within theirs, no other pair can touch.

use glam::Vec2;
use serde::Serialize;

use super::{bodies::Body, manners::Manner};

/// A berth has room for this many more of the body's steps, and for this share of its radius.
const SPARE_STEPS: f32 = 4.0;
const SPARE_RADIUS: f32 = 0.25;
/// The most that it has to spare, in radii. More would bring pairs that are mostly far apart.
const MOST_SPARE: f32 = 0.6;

/// The circle in which a body's pairs were last looked for, and what the body was like then. By default it has none.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Berth {
    centre: Vec2,
    reach: f32,
    is: u8,
    manner: Manner,
}

impl Default for Berth {
    fn default() -> Self {
        Self { centre: Vec2::ZERO, reach: 0.0, is: u8::MAX, manner: Manner::default() }
    }
}

impl Berth {
    /// Widens the body's reach to that of its new berth, if that `is_wide`.
    #[inline(always)]
    pub(super) fn give(body: &mut Body, is_wide: bool) -> Self {
        if is_wide {
            let (wanted, most) =
                (body.radius * SPARE_RADIUS + body.lookahead() * SPARE_STEPS, body.radius * MOST_SPARE);
            body.reach += if wanted < most { wanted } else { most };
        }
        Self { centre: body.position, reach: body.reach, is: body.is, manner: body.manner }
    }

    /// For one of few bodies, which may go anywhere.
    pub(super) fn anywhere(body: &Body) -> Self {
        Self { is: body.is, manner: body.manner, ..Self::default() }
    }

    #[inline(always)]
    pub(super) fn is_for(&self, body: &Body) -> bool {
        (self.is == body.is) & (self.manner == body.manner)
    }

    #[inline(always)]
    pub(super) fn holds(&self, body: &Body) -> bool {
        let spare = self.reach - body.reach;
        let is_inside = self.centre.distance_squared(body.position) <= spare * spare.abs();
        self.is_for(body) & (is_inside | (body.is == 0))
    }
}

/// What wide berths have lately saved. They bring more pairs, for nothing where units enter or leave in every tick.
#[derive(Clone, Copy, Debug, Serialize)]
pub(super) struct Savings(i32);

impl Default for Savings {
    /// The first search is narrow, as everyone has just entered.
    fn default() -> Self {
        Self(-1)
    }
}

impl Savings {
    /// What a search costs. Narrow ones earn 1 each, so that a wide one is tried again now and then.
    const SEARCH: i32 = 24;

    pub fn note_spared_search(&mut self) {
        self.0 = (self.0 + Self::SEARCH).min(8 * Self::SEARCH);
    }

    /// Says whether this search should give wide berths.
    pub fn note_search(&mut self) -> bool {
        let is_wide = self.0 >= 0;
        self.0 += if is_wide { -Self::SEARCH } else { 1 };
        is_wide
    }
}
