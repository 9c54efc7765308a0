//! The one contact solver: sequential impulses over a few substeps, begun from last tick's.
//!
//! Pushing each overlapping pair apart once is simpler, but lets a packed crowd sink into itself.

use glam::Vec2;

use super::{contacts::Contact, manners::make_way};
use crate::{Rules, World};

pub(crate) const SUBSTEPS: u32 = 4;
/// Overlapping contacts give way by this much, which keeps a packed crowd from ringing.
const STIFFNESS: f32 = 0.94;
/// A body with several contacts bounces only above this speed, or a crowd would never settle.
const CROWD_BOUNCE_SPEED: f32 = 1.0;

/// A body's motion within the tick.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Motion {
    pub(super) velocity: Vec2,
    moved: Vec2,
    contacts: u32,
}

pub(crate) fn move_and_collide(world: &mut World, rules: &Rules) {
    let World { units, contacts, scratch, .. } = world;
    let scratch = &mut **scratch;
    let motions = &mut scratch.motions;
    motions.clear();
    motions.extend(units.velocity.iter().map(|&velocity| Motion { velocity, moved: velocity * rules.dt, contacts: 0 }));
    match rules.collisions {
        Some(collisions) => {
            contacts.find(units, &scratch.index, rules);
            make_way(&contacts.list, motions, units, rules);
            solve(&mut contacts.list, motions, &mut scratch.touching, rules.dt, collisions.separation);
            for contact in contacts.list.iter().filter(|contact| contact.gap < 0.0 || contact.total_impulse > 0.0) {
                contacts.stats.contacts += 1;
                contacts.stats.impulse += contact.total_impulse;
                contacts.stats.overlap = contacts.stats.overlap.max(-contact.gap);
            }
        }
        None => contacts.clear(),
    }
    for (row, motion) in motions.iter().enumerate() {
        let (from, radius) = (units.position[row], units.radius[row]);
        units.previous_position[row] = from;
        units.velocity[row] = motion.velocity;
        if motion.moved == Vec2::ZERO {
            continue;
        }
        let free = from + motion.moved;
        let to = match rules.units[units.kind[row]].flying || !units.modifiers[row].meets_walls {
            true => rules.terrain.keep_inside(free, radius),
            false => rules.terrain.slide(from, motion.moved, radius),
        };
        units.position[row] = to;
        // A wall takes away the speed that went into it.
        if to.distance_squared(free) > 1e-6 {
            let wall = (to - free).normalize();
            units.velocity[row] -= wall * motion.velocity.dot(wall).min(0.0);
        }
    }
}

/// `touching` is working space for the rows that have a contact.
fn solve(contacts: &mut [Contact], motions: &mut [Motion], touching: &mut Vec<u32>, dt: f32, separation: f32) {
    touching.clear();
    for row in contacts.iter().flat_map(|contact| contact.rows) {
        let motion = &mut motions[row as usize];
        if motion.contacts == 0 {
            motion.moved = Vec2::ZERO;
            touching.push(row);
        }
        motion.contacts += 1;
    }
    let substep = dt / SUBSTEPS as f32;
    for _ in 0..SUBSTEPS {
        contacts.iter().for_each(|contact| push(motions, contact, contact.impulse));
        enforce(contacts, motions, 1.0 / substep, separation, STIFFNESS);
        for &row in touching.iter() {
            let motion = &mut motions[row as usize];
            motion.moved += motion.velocity * substep;
        }
        // A second pass takes back the speed that pushing apart gave, so that overlap never becomes energy.
        enforce(contacts, motions, 1.0 / substep, 0.0, 1.0);
        contacts.iter_mut().for_each(|contact| contact.total_impulse += contact.impulse);
    }
    for contact in contacts.iter_mut().filter(|contact| contact.restitution > 0.0 && contact.total_impulse > 0.0) {
        let [a, b] = contact.rows.map(|row| motions[row as usize]);
        let threshold = if a.contacts.max(b.contacts) > 1 { CROWD_BOUNCE_SPEED } else { 0.0 };
        if contact.closing_speed > threshold {
            let parting_speed = (b.velocity - a.velocity).dot(contact.normal);
            let impulse =
                (contact.effective_mass * (contact.restitution * contact.closing_speed - parting_speed)).max(0.0);
            push(motions, contact, impulse);
            contact.total_impulse += impulse;
            contact.impulse = 0.0;
        }
    }
}

fn enforce(contacts: &mut [Contact], motions: &mut [Motion], per_substep: f32, separation: f32, stiffness: f32) {
    for contact in contacts {
        let [a, b] = contact.rows.map(|row| motions[row as usize]);
        let gap = contact.gap + (b.moved - a.moved).dot(contact.normal);
        // Bodies that are apart may close the gap; bodies that overlap must open it.
        let (allowed_speed, stiffness) =
            if gap > 0.0 { (gap * per_substep, 1.0) } else { (gap * separation * per_substep, stiffness) };
        let excess_speed = (a.velocity - b.velocity).dot(contact.normal) - allowed_speed;
        let impulse = (stiffness * (contact.impulse + contact.effective_mass * excess_speed)).max(0.0);
        push(motions, contact, impulse - contact.impulse);
        contact.impulse = impulse;
    }
}

fn push(motions: &mut [Motion], contact: &Contact, impulse: f32) {
    let impulse = contact.normal * impulse;
    motions[contact.rows[0] as usize].velocity -= impulse * contact.inverse_masses[0];
    motions[contact.rows[1] as usize].velocity += impulse * contact.inverse_masses[1];
}
