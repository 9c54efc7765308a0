//! Finds the pairs of bodies that touch, or will within the tick.

use std::ops::ControlFlow;

use glam::Vec2;
use serde::Serialize;

use super::{SpatialIndex, manners::is_stuck};
use crate::{
    Rules, UnitId,
    rules::direction,
    world::{NotCloned, Units},
};

/// Bodies this close count as touching, so that a resting contact keeps its impulse.
const SKIN: f32 = 0.02;
/// How far ahead a collision is foreseen. Faster bodies overlap first, and are then pushed apart.
const MAX_LOOKAHEAD: f32 = 1.0;
/// A pile on one point would otherwise make every pair a contact.
const OVERLAPS_PER_BODY: usize = 12;

/// What the last tick's collisions came to.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct CollisionStats {
    /// Pairs of bodies that overlapped or pushed on each other.
    pub contacts: u32,
    /// Pairs whose distance was measured.
    pub pairs_checked: u64,
    /// The momentum passed between bodies, in mass × tiles/s.
    pub impulse: f32,
    /// The deepest overlap, in tiles.
    pub overlap: f32,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub(super) struct Contact {
    pub rows: [u32; 2],
    /// From the first body to the second.
    pub normal: Vec2,
    /// Below zero where they overlap.
    pub gap: f32,
    /// Before the tick; above zero where they approach.
    pub closing_speed: f32,
    /// What one substep passes along the normal. The next tick starts from it.
    pub impulse: f32,
    pub total_impulse: f32,
}

/// What collisions need to know of a unit, in one place.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Body {
    pub inverse_mass: f32,
    pub restitution: f32,
    /// The impulse that it had in the last tick from the body whose contacts are being found.
    last_impulse: f32,
    /// Its layer's bit, and that of the pinned or the free. 0 if it collides with nothing.
    is: u8,
    /// It touches a body whose bit is among these.
    meets: u8,
    is_giving_way: bool,
    pub is_stuck: bool,
}

impl Body {
    fn of(units: &Units, rules: &Rules, row: usize) -> Self {
        const FREE: u8 = 1;
        const PINNED: u8 = 2;
        let blocks = rules.collisions.is_some_and(|rule| !rule.passable.contains(units.team[row]));
        let Some(body) = rules.units[units.kind[row]].body.filter(|_| blocks && units.collides(row)) else {
            return Self::default();
        };
        let (is, meets) = if body.inverse_mass == 0.0 { (PINNED, FREE) } else { (FREE, FREE | PINNED) };
        let layer = if units.modifiers[row].flying { 2 } else { 0 };
        Self {
            inverse_mass: body.inverse_mass,
            restitution: body.restitution,
            last_impulse: 0.0,
            is: is << layer,
            meets: meets << layer,
            is_giving_way: units.giving_way[row] > 0,
            is_stuck: is_stuck(units, rules, row),
        }
    }
}

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Contacts {
    /// In the order of their first bodies' rows.
    pub(super) list: Vec<Contact>,
    /// Who was in each row when the list was made.
    ids: Vec<UnitId>,
    pub stats: CollisionStats,
    /// One for each row, and a last that stands for all who have left.
    #[serde(skip)]
    pub(super) bodies: NotCloned<Vec<Body>>,
    #[serde(skip)]
    last_tick: NotCloned<Vec<Contact>>,
    #[serde(skip)]
    new_rows: NotCloned<Vec<u32>>,
}

impl Contacts {
    pub(super) fn clear(&mut self) {
        self.list.clear();
        self.stats = CollisionStats::default();
    }

    pub(super) fn sum_up(&mut self) {
        for contact in &self.list {
            self.stats.contacts += u32::from((contact.gap < 0.0) | (contact.total_impulse > 0.0));
            self.stats.impulse += contact.total_impulse;
            if -contact.gap > self.stats.overlap {
                self.stats.overlap = -contact.gap;
            }
        }
    }

    /// Sets the list aside, with its rows brought up to date.
    fn carry_over(&mut self, units: &Units) {
        // Ids only rise, so these two tell whether anyone has come or gone.
        if (self.ids.len(), self.ids.last()) != (units.len(), units.id.last()) {
            let (mut row, gone) = (0, units.len() as u32);
            self.new_rows.clear();
            self.new_rows.extend(self.ids.iter().map(|id| {
                let is_here = units.id.get(row as usize) == Some(id);
                row += u32::from(is_here);
                if is_here { row - 1 } else { gone }
            }));
            self.list.retain_mut(|contact| {
                contact.rows = contact.rows.map(|row| self.new_rows[row as usize]);
                contact.rows[0] != gone
            });
            self.ids.clone_from(&units.id);
        }
        std::mem::swap(&mut self.list, &mut self.last_tick);
        self.clear();
    }

    #[inline(never)]
    pub(super) fn find(&mut self, units: &Units, index: &SpatialIndex, rules: &Rules) {
        self.carry_over(units);
        self.bodies.clear();
        self.bodies.extend((0..units.len()).map(|row| Body::of(units, rules, row)));
        self.bodies.push(Body::default());
        let top_speed = units
            .velocity
            .iter()
            .map(|velocity| velocity.length_squared().to_bits())
            .max()
            .map_or(0.0, f32::from_bits)
            .sqrt();
        let margin = SKIN + (2.0 * top_speed * rules.dt).min(MAX_LOOKAHEAD);
        let (bodies, list, mut earlier) = (&mut self.bodies[..], &mut self.list, &self.last_tick[..]);
        let mut twice_tested = 0;
        for row in 0..units.len() {
            let own;
            (own, earlier) =
                earlier.split_at(earlier.iter().take_while(|contact| contact.rows[0] as usize == row).count());
            own.iter().for_each(|contact| bodies[contact.rows[1] as usize].last_impulse = contact.impulse);
            let (body, at, radius, velocity) =
                (bodies[row], units.position[row], units.radius[row], units.velocity[row]);
            let mut overlaps = 0;
            if body.is != 0 {
                twice_tested += index.everyone.search_pairs(
                    row,
                    margin,
                    #[inline(always)]
                    |entry| {
                        if overlaps >= OVERLAPS_PER_BODY && entry.radius * 2.0 > radius {
                            return ControlFlow::Break(());
                        }
                        let (other_row, other) = (entry.row as usize, &bodies[entry.row as usize]);
                        let is_let_past =
                            (body.is_giving_way | other.is_giving_way) && units.team[row] == units.team[other_row];
                        if body.meets & other.is == 0 || is_let_past {
                            return ControlFlow::Continue(());
                        }
                        let (offset, distance) = (entry.at - at, entry.at.distance(at));
                        let normal = match distance > 1e-5 {
                            true => offset / distance,
                            false => any_direction([units.id[row], units.id[other_row]]),
                        };
                        let gap = distance - radius - entry.radius;
                        let closing_speed = (velocity - units.velocity[other_row]).dot(normal);
                        let (rows, impulse) = ([row as u32, entry.row], other.last_impulse);
                        // Taking one back is quicker than a branch that cannot be guessed.
                        let kept = list.len() + usize::from(gap < SKIN + closing_speed.max(0.0) * rules.dt);
                        list.push(Contact { rows, normal, gap, closing_speed, impulse, total_impulse: 0.0 });
                        list.truncate(kept);
                        overlaps += usize::from(gap < 0.0);
                        ControlFlow::Continue(())
                    },
                );
            }
            own.iter().for_each(|contact| bodies[contact.rows[1] as usize].last_impulse = 0.0);
        }
        self.stats.pairs_checked = twice_tested as u64 / 2;
    }
}

/// Parts two bodies on one point. Each pair gets another direction, so that a pile spreads as a disc.
#[cold]
fn any_direction([a, b]: [UnitId; 2]) -> Vec2 {
    const GOLDEN_TURN: u32 = 0x9e37_79b9;
    direction(a.0.wrapping_add(b.0).wrapping_mul(GOLDEN_TURN) as f32 / u32::MAX as f32)
}
