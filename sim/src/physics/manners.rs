//! How walkers get past what plain pushing would hold them at for ever.
//!
//! This is for units that turn at once. One that accelerates is a free body, and only bounces.

use glam::Vec2;

use super::{Motion, contacts::Contact};
use crate::{Rules, world::Units};

/// The share of a walker's speed into a pinned body that is turned aside.
const SLIDE: f32 = 0.5;
/// A walker that made less than this share of its step is stuck.
const STUCK: f32 = 0.1;

pub(super) fn make_way(contacts: &[Contact], motions: &mut [Motion], units: &mut Units, rules: &Rules) {
    for contact in contacts.iter().filter(|contact| contact.closing_speed > 0.0) {
        let [a, b] = contact.rows.map(|row| row as usize);
        if let Some(pinned) = contact.inverse_masses.iter().position(|&inverse| inverse == 0.0) {
            let row = [b, a][pinned];
            if is_walker(units, rules, row) {
                let (velocity, along) = (motions[row].velocity, contact.normal.perp());
                let aside = if velocity.dot(along) < 0.0 { -along } else { along };
                motions[row].velocity =
                    (velocity + aside * contact.closing_speed * SLIDE).clamp_length_max(velocity.length());
            }
        } else if units.team[a] == units.team[b]
            && is_wedged(units, rules, a, contact.normal)
            && is_wedged(units, rules, b, -contact.normal)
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

/// Whether a walker on a route is held up by a body that lies `toward` it.
fn is_wedged(units: &Units, rules: &Rules, row: usize, toward: Vec2) -> bool {
    let (at, step) = (units.position[row], units.velocity[row] * rules.dt);
    step.dot(toward) > 0.0
        && (at - units.previous_position[row]).dot(step) < STUCK * step.length_squared()
        && units.giving_way[row] == 0
        && units.waypoint[row].is_on_a_route()
        && is_walker(units, rules, row)
}
