//! Moves the units, as far as walls let them.

use glam::Vec2;

use super::{Leaning, Slot};
use crate::{
    Rules,
    navigation::Terrain,
    threads::{self, parts},
    world::Units,
};

/// `motion` is given a unit's slot and velocity, and says what that becomes and how far the unit moves in the tick.
#[inline(always)]
pub(super) fn advance(
    units: &mut Units,
    rules: &Rules,
    terrain: &Terrain,
    motion: impl Fn(Slot, Vec2) -> (Vec2, Vec2) + Sync,
) {
    let len = threads::part_len(units.len());
    let Units { position, previous_position, velocity, leaning, radius, kind, modifiers, slot, .. } = units;
    let places = parts(position, len).zip(parts(previous_position, len));
    let columns = places.zip(parts(velocity, len).zip(parts(leaning, len))).enumerate();
    threads::for_each(columns, |(part, ((positions, previous_positions), (velocities, leanings)))| {
        let rows = part * len..part * len + positions.len();
        let (radius, kind) = (&radius[rows.clone()], &kind[rows.clone()]);
        let (modifiers, slot) = (&modifiers[rows.clone()], &slot[rows]);
        let units = positions.iter_mut().zip(previous_positions).zip(velocities.iter_mut().zip(leanings));
        for (index, ((position, previous), (velocity, leaning))) in units.enumerate() {
            let moved;
            (*previous, (*velocity, moved)) = (*position, motion(slot[index], *velocity));
            if moved == Vec2::ZERO && !leaning.is_on_a_wall() {
                continue;
            }
            let free = *position + moved;
            let meets_walls = terrain.has_walls() && !rules.units[kind[index]].flying && modifiers[index].meets_walls;
            *position = match meets_walls {
                true => terrain.slide(*position, moved, radius[index]),
                false => terrain.keep_inside(free, radius[index]),
            };
            // A wall takes away the speed that went into it.
            if position.distance_squared(free) > 1e-6 {
                let wall = (*position - free).normalize();
                *velocity -= wall * velocity.dot(wall).min(0.0);
            } else if !leaning.is_on_a_wall() {
                continue;
            }
            *leaning = Leaning::at(terrain, *position, radius[index], meets_walls);
        }
    });
}
