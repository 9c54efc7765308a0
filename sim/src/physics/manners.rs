//! How walkers get past what plain pushing would hold them at for ever.
//!
//! This is for units that turn at once. One that accelerates is a free body, and only bounces.

use glam::Vec2;

use super::contacts::{Body, Contact};
use crate::{Rules, world::Units};

/// The share of a walker's speed into a pinned body that is turned aside.
const SLIDE: f32 = 0.5;
/// A walker that made less than this share of its step is stuck.
const STUCK: f32 = 0.1;

pub(super) fn make_way(
    contacts: &[Contact],
    bodies: &[Body],
    velocities: &mut [Vec2],
    units: &mut Units,
    rules: &Rules,
) {
    for contact in contacts {
        let [a, b] = contact.rows.map(|row| row as usize);
        let pinned = [a, b].iter().position(|&row| bodies[row].inverse_mass == 0.0);
        if (pinned.is_none() & !(bodies[a].is_stuck & bodies[b].is_stuck)) || contact.closing_speed <= 0.0 {
            continue;
        }
        if let Some(pinned) = pinned {
            let row = [b, a][pinned];
            if is_walker(units, rules, row) {
                let (velocity, along) = (velocities[row], contact.normal.perp());
                let aside = if velocity.dot(along) < 0.0 { -along } else { along };
                velocities[row] =
                    (velocity + aside * contact.closing_speed * SLIDE).clamp_length_max(velocity.length());
            }
        } else if units.team[a] == units.team[b]
            && is_wedged(units, a, contact.normal)
            && is_wedged(units, b, -contact.normal)
        {
            // Two friends block each other in a gap, so the younger waits while the other squeezes past.
            let younger = a.max(b);
            units.giving_way[younger] =
                (2.0 * units.radius[younger] / (units.velocity[younger].length() * rules.dt)).ceil() as u8;
        }
    }
}

fn is_walker(units: &Units, rules: &Rules, row: usize) -> bool {
    rules.units[units.kind[row]].movement.is_some_and(|movement| movement.speed_change.is_none())
}

/// Whether a walker on a route has hardly moved.
pub(super) fn is_stuck(units: &Units, rules: &Rules, row: usize) -> bool {
    let (at, step) = (units.position[row], units.velocity[row] * rules.dt);
    units.waypoint[row].is_on_a_route()
        && (at - units.previous_position[row]).dot(step) < STUCK * step.length_squared()
        && is_walker(units, rules, row)
}

/// Whether a stuck walker is held up by a body that lies `toward` it.
fn is_wedged(units: &Units, row: usize, toward: Vec2) -> bool {
    units.velocity[row].dot(toward) > 0.0 && units.giving_way[row] == 0
}
