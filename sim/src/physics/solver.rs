//! The one contact solver: sequential impulses over a few substeps, begun from last tick's.
//!
//! Pushing each overlapping pair apart once is simpler, but lets a packed crowd sink into itself.

use glam::{Vec2, Vec4};

use super::{
    batches::{Batch, Batches},
    contacts::{Body, Contact},
    manners::make_way,
};
use crate::{
    Rules, World,
    navigation::Terrain,
    rules::CollisionRule,
    world::{Scratch, Units},
};

/// Overlapping contacts give way by this much, which keeps a packed crowd from ringing.
const STIFFNESS: f32 = 0.94;
/// A body with several contacts bounces only above this speed, or a crowd would never settle.
const CROWD_BOUNCE_SPEED: f32 = 1.0;

/// Working space. The columns have a value for each unit.
#[derive(Debug, Default)]
pub(crate) struct Solver {
    velocity: Vec<Vec2>,
    velocity_before: Vec<Vec2>,
    moved: Vec<Vec2>,
    contact_count: Vec<u32>,
    batches: Batches,
}

#[inline(never)]
pub(crate) fn move_and_collide(world: &mut World, rules: &Rules) {
    let World { units, contacts, scratch, maze, .. } = world;
    let Scratch { solver, index, .. } = &mut **scratch;
    solver.velocity.clone_from(&units.velocity);
    match rules.collisions {
        Some(_) => contacts.find(units, index, rules),
        None => contacts.clear(),
    }
    solver.moved.clear();
    if let Some(rule) = rules.collisions.filter(|_| !contacts.list.is_empty()) {
        make_way(&contacts.list, &contacts.bodies, &mut solver.velocity, units, rules);
        solver.solve(&mut contacts.list, &contacts.bodies, rules.dt, rule);
        contacts.sum_up();
    } else {
        solver.moved.extend(solver.velocity.iter().map(|&velocity| velocity * rules.dt));
    }
    units.velocity.copy_from_slice(&solver.velocity);
    advance(units, &solver.moved, rules, &maze.terrain);
}

fn advance(units: &mut Units, moved: &[Vec2], rules: &Rules, terrain: &Terrain) {
    units.previous_position.copy_from_slice(&units.position);
    for (row, &moved) in moved.iter().enumerate().filter(|(_, moved)| **moved != Vec2::ZERO) {
        let (from, radius) = (units.position[row], units.radius[row]);
        let free = from + moved;
        let to = match rules.units[units.kind[row]].flying || !units.modifiers[row].meets_walls {
            true => terrain.keep_inside(free, radius),
            false => terrain.slide(from, moved, radius),
        };
        units.position[row] = to;
        // A wall takes away the speed that went into it.
        if to.distance_squared(free) > 1e-6 {
            let (wall, velocity) = ((to - free).normalize(), &mut units.velocity[row]);
            *velocity -= wall * velocity.dot(wall).min(0.0);
        }
    }
}

impl Solver {
    fn solve(&mut self, contacts: &mut [Contact], bodies: &[Body], dt: f32, rule: CollisionRule) {
        let substep = dt / rule.substeps as f32;
        self.moved.resize(self.velocity.len(), Vec2::ZERO);
        self.velocity_before.clone_from(&self.velocity);
        self.batches.fill(contacts, bodies);
        let (velocity, moved, batches) = (&mut self.velocity[..], &mut self.moved[..], &mut self.batches.list);
        batches.iter().for_each(|batch| _ = batch.push(velocity, |_| batch.impulse));
        for index in 0..rule.substeps {
            if index > 0 {
                // To give every impulse again is to repeat each body's change of the last substep.
                for (now, before) in velocity.iter_mut().zip(&mut self.velocity_before) {
                    (*now, *before) = (*now + (*now - *before), *now);
                }
            }
            batches.iter_mut().for_each(|batch| enforce(batch, velocity, 1.0 / substep, rule.separation, STIFFNESS));
            moved.iter_mut().zip(&*velocity).for_each(|(moved, &velocity)| *moved += velocity * substep);
            // A second pass takes back the speed that pushing apart gave, so that overlap never becomes energy.
            for batch in batches.iter_mut() {
                batch.measure_gap(moved);
                enforce(batch, velocity, 1.0 / substep, 0.0, 1.0);
                batch.total_impulse += batch.impulse;
            }
        }
        self.batches.store_impulses(contacts);
        if bodies.iter().any(|body| body.restitution > 0.0) {
            self.bounce(contacts, bodies);
        }
    }

    fn bounce(&mut self, contacts: &mut [Contact], bodies: &[Body]) {
        self.contact_count.clear();
        self.contact_count.resize(bodies.len(), 0);
        contacts.iter().flat_map(|contact| contact.rows).for_each(|row| self.contact_count[row as usize] += 1);
        for contact in contacts.iter_mut().filter(|contact| contact.total_impulse > 0.0) {
            let [a, b] = contact.rows.map(|row| row as usize);
            let restitution = bodies[a].restitution.max(bodies[b].restitution);
            let threshold = if self.contact_count[a].max(self.contact_count[b]) > 1 { CROWD_BOUNCE_SPEED } else { 0.0 };
            if restitution > 0.0 && contact.closing_speed > threshold {
                let parting_speed = (self.velocity[b] - self.velocity[a]).dot(contact.normal);
                let impulse = (restitution * contact.closing_speed - parting_speed).max(0.0)
                    / (bodies[a].inverse_mass + bodies[b].inverse_mass);
                self.velocity[a] -= contact.normal * impulse * bodies[a].inverse_mass;
                self.velocity[b] += contact.normal * impulse * bodies[b].inverse_mass;
                contact.total_impulse += impulse;
                contact.impulse = 0.0;
            }
        }
    }
}

#[inline(always)]
fn enforce(batch: &mut Batch, velocity: &mut [Vec2], per_substep: f32, separation: f32, stiffness: f32) {
    // Bodies that are apart may close the gap; bodies that overlap must open it.
    let if_overlapping = |value| Vec4::select(batch.gap.cmpgt(Vec4::ZERO), Vec4::ONE, Vec4::splat(value));
    let (allowed_speed, stiffness) = (batch.gap * if_overlapping(separation) * per_substep, if_overlapping(stiffness));
    let at_rest = stiffness * (batch.impulse - batch.effective_mass * allowed_speed) - batch.impulse;
    batch.impulse += batch.push(velocity, |closing_speed| {
        let change = stiffness * batch.effective_mass * closing_speed + at_rest;
        // Bodies never pull. `max` would leave the sign of a zero to the CPU.
        Vec4::select(change.cmpgt(-batch.impulse), change, -batch.impulse)
    });
}
