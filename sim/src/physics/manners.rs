//! How walkers get past what plain pushing would hold them at for ever.
//!
//! This is for units that turn at once. One that accelerates is a free body, and only bounces.

use glam::Vec2;
use serde::Serialize;

use super::bodies::{Body, SKIN};
use crate::{rules::MovementRule, world::Units};

/// The share of a walker's speed into a pinned body that is turned aside.
const SLIDE: f32 = 0.5;
/// A walker that made less than this share of its step is stuck.
const STUCK: f32 = 0.1;

/// A set of the ways in which a body takes part.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub(super) struct Manner(u8);

impl Manner {
    const WALKS: u8 = 1;
    const PINNED: u8 = 2;
    /// It walks on a route, and has hardly moved.
    const STUCK: u8 = 4;
    const GIVES_WAY: u8 = 8;

    pub fn of(movement: Option<MovementRule>, is_pinned: bool) -> Self {
        let walks = movement.is_some_and(|movement| movement.speed_change.is_none());
        Self(if walks { Self::WALKS } else { u8::from(is_pinned) * Self::PINNED })
    }

    /// `step` is what it means to move in this tick, and `progress` what it moved in the last, if it is on a route.
    #[inline(always)]
    pub fn now(self, step: Vec2, progress: impl Fn() -> Option<Vec2>, gives_way: bool) -> Self {
        if self.0 != Self::WALKS {
            return self;
        }
        let is_stuck = progress().is_some_and(|progress| progress.dot(step) < STUCK * step.length_squared());
        Self(Self::WALKS | (u8::from(is_stuck) * Self::STUCK) | (u8::from(gives_way) * Self::GIVES_WAY))
    }

    /// Whether two bodies that meet are a case for [`lets_past`] or [`make_way`].
    #[inline(always)]
    pub fn matters(Self(a): Self, Self(b): Self) -> bool {
        const SLIDES: u8 = Manner::WALKS | Manner::PINNED;
        ((a | b) & SLIDES == SLIDES) | ((a & b & Self::STUCK) | ((a | b) & Self::GIVES_WAY) != 0)
    }
}

/// A unit that is giving way touches no friend.
pub(super) fn lets_past(units: &Units, a: &Body, b: &Body) -> bool {
    (a.manner.0 | b.manner.0) & Manner::GIVES_WAY != 0 && units.team[a.row as usize] == units.team[b.row as usize]
}

/// Gives which of two bodies should turn aside, with its new velocity. `velocities` are theirs so far.
pub(super) fn make_way(units: &mut Units, pair: [&Body; 2], velocities: [Vec2; 2], dt: f32) -> Option<(usize, Vec2)> {
    let [a, b] = pair;
    let (normal, distance) = (b.position - a.position).normalize_and_length();
    let closing_speed = (a.velocity - b.velocity).dot(normal);
    if closing_speed <= 0.0 || distance - a.radius - b.radius >= SKIN + closing_speed * dt {
        return None;
    }
    if let Some(pinned) = pair.iter().position(|body| body.manner.0 & Manner::PINNED != 0) {
        let (velocity, along) = (velocities[1 - pinned], normal.perp());
        let aside = if velocity.dot(along) < 0.0 { -along } else { along };
        return Some((1 - pinned, (velocity + aside * closing_speed * SLIDE).clamp_length_max(velocity.length())));
    }
    let is_wedged = |body: &Body, toward: Vec2| {
        body.manner.0 & Manner::STUCK != 0
            && body.velocity.dot(toward) > 0.0
            && units.giving_way[body.row as usize] == 0
    };
    if units.team[a.row as usize] == units.team[b.row as usize] && is_wedged(a, normal) && is_wedged(b, -normal) {
        // Two friends block each other in a gap, so the younger waits while the other squeezes past.
        let younger = if a.row > b.row { a } else { b };
        units.giving_way[younger.row as usize] = (2.0 * younger.radius / (younger.velocity.length() * dt)).ceil() as u8;
    }
    None
}
