//! Finds the pairs of bodies that touch, or will within the tick.

use glam::Vec2;
use serde::Serialize;

use super::SpatialIndex;
use crate::{Rules, UnitId, rules::direction, world::Units};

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
    pub ids: [UnitId; 2],
    /// From the first body to the second.
    pub normal: Vec2,
    /// Below zero where they overlap.
    pub gap: f32,
    pub inverse_masses: [f32; 2],
    pub effective_mass: f32,
    pub restitution: f32,
    /// Before the tick; above zero where they approach.
    pub closing_speed: f32,
    /// What one substep passes along the normal. The next tick starts from it.
    pub impulse: f32,
    pub total_impulse: f32,
}

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Contacts {
    /// In the order of their first bodies' ids.
    pub(super) list: Vec<Contact>,
    #[serde(skip)]
    last_tick: Vec<Contact>,
    pub stats: CollisionStats,
}

impl Contacts {
    pub(super) fn clear(&mut self) {
        self.list.clear();
        self.stats = CollisionStats::default();
    }

    pub(super) fn find(&mut self, units: &Units, index: &SpatialIndex, rules: &Rules) {
        std::mem::swap(&mut self.list, &mut self.last_tick);
        self.clear();
        let top_speed = units.velocity.iter().map(|velocity| velocity.length_squared()).fold(0.0, f32::max).sqrt();
        let margin = SKIN + (2.0 * top_speed * rules.dt).min(MAX_LOOKAHEAD);
        let mut earlier = &self.last_tick[..];
        for row in (0..units.len()).filter(|&row| units.collides(row)) {
            let (at, radius, id) = (units.position[row], units.radius[row], units.id[row]);
            earlier = &earlier[earlier.iter().take_while(|contact| contact.ids[0] < id).count()..];
            let mut overlaps = 0;
            // The larger body finds the pair, so that nobody searches wider than its own size needs.
            index.visit_centres_near(at, 2.0 * radius + margin, |entries| {
                for other in entries {
                    if other.radius > radius || (other.radius == radius && other.row as usize <= row) {
                        continue;
                    }
                    if overlaps >= OVERLAPS_PER_BODY && other.radius * 2.0 > radius {
                        break;
                    }
                    self.stats.pairs_checked += 1;
                    let reach = radius + other.radius + margin;
                    if at.distance_squared(other.at) < reach * reach
                        && let Some(mut contact) = contact(units, rules, row, other.row as usize)
                    {
                        let mut same_body =
                            earlier.iter().take_while(|earlier| earlier.ids[0] == id).take(4 * OVERLAPS_PER_BODY);
                        contact.impulse =
                            same_body.find(|earlier| earlier.ids == contact.ids).map_or(0.0, |earlier| earlier.impulse);
                        overlaps += usize::from(contact.gap < 0.0);
                        self.list.push(contact);
                    }
                }
            });
        }
    }
}

fn contact(units: &Units, rules: &Rules, a: usize, b: usize) -> Option<Contact> {
    let kinds = [a, b].map(|row| &rules.units[units.kind[row]]);
    let bodies = [kinds[0].body?, kinds[1].body?];
    let inverse_masses = bodies.map(|body| body.inverse_mass);
    if units.modifiers[a].flying != units.modifiers[b].flying || !units.collides(b) || inverse_masses == [0.0; 2] {
        return None;
    }
    if units.giving_way[a] | units.giving_way[b] > 0 && units.team[a] == units.team[b] {
        return None;
    }
    let ids = [units.id[a], units.id[b]];
    let offset = units.position[b] - units.position[a];
    let distance = offset.length();
    let normal = if distance > 1e-5 { offset / distance } else { any_direction(ids) };
    let gap = distance - units.radius[a] - units.radius[b];
    let closing_speed = (units.velocity[a] - units.velocity[b]).dot(normal);
    (gap < SKIN + closing_speed.max(0.0) * rules.dt).then(|| Contact {
        rows: [a as u32, b as u32],
        ids,
        normal,
        gap,
        inverse_masses,
        effective_mass: 1.0 / (inverse_masses[0] + inverse_masses[1]),
        restitution: bodies[0].restitution.max(bodies[1].restitution),
        closing_speed,
        impulse: 0.0,
        total_impulse: 0.0,
    })
}

/// Parts two bodies on one point. Each pair gets another direction, so that a pile spreads as a disc.
fn any_direction([a, b]: [UnitId; 2]) -> Vec2 {
    const GOLDEN_TURN: u32 = 0x9e37_79b9;
    direction(a.0.wrapping_add(b.0).wrapping_mul(GOLDEN_TURN) as f32 / u32::MAX as f32)
}
