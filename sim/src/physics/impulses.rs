//! The passes that the solver makes over a set of batches.

use fearless_simd::{f32x8, prelude::*, u32x8};
use fearless_simd_macros::simd;
use glam::Vec2;

use super::{
    CollisionStats, Hit,
    batches::{Batch, Batches, Colours},
    bodies::Body,
    contacts::{ContactList, Impulses},
    lanes::{Packed, counting, larger, set_lanes, smaller},
    strips::{Columns, Tick},
};

/// Overlapping contacts give way by this much, which keeps a packed crowd from ringing.
const STIFFNESS: f32 = 0.94;
/// A body with several contacts bounces only above this speed, or a crowd would never settle.
const CROWD_BOUNCE_SPEED: f32 = 1.0;

impl Batches {
    /// Finds the velocities for a substep that removes a share of each overlap.
    #[simd]
    pub(super) fn separate<S: Simd>(&mut self, simd: S, velocity: &mut [Packed], substep: f32, share: f32) {
        for batch in &mut self.list {
            let gap = f32x8::load_array(simd, batch.gap_now);
            batch.enforce(simd, velocity, gap, 1.0 / substep, share, STIFFNESS);
        }
    }

    /// Takes back the speed that separating gave, so that overlap never becomes energy.
    #[simd]
    pub(super) fn relax<S: Simd>(&mut self, simd: S, velocity: &mut [Packed], moved: &[Packed], substep: f32) {
        for batch in &mut self.list {
            batch.relax(simd, velocity, moved, substep);
        }
    }

    /// The same for the seam, whose turn comes when the strips have already begun the next substep.
    #[simd]
    pub(super) fn relax_behind<S: Simd>(&mut self, simd: S, columns: &mut Columns, substep: f32) {
        for batch in &mut self.list {
            let change = batch.relax(simd, &mut columns.settled, &columns.moved, substep);
            // Once for this substep, and once as the next gives it again.
            batch.push(simd, &mut columns.velocity, |_| change + change);
        }
    }

    /// Sends the pairs that have met apart again, at their restitution times the speed at which they closed.
    #[simd]
    pub(super) fn bounce<S: Simd>(&mut self, simd: S, velocity: &mut [Packed], bodies: &[Body], colours: &[Colours]) {
        for (number, batch) in self.list.iter_mut().enumerate() {
            let pair = |lane: usize| batch.places.map(|side| side[lane] as usize);
            let is_lone = |[a, b]: [usize; 2]| Colours::are_a_lone_pair(colours[a], colours[b]);
            let threshold = match number < self.of_first_colour {
                true => f32x8::from_fn(simd, |lane| if is_lone(pair(lane)) { 0.0 } else { CROWD_BOUNCE_SPEED }),
                false => f32x8::splat(simd, CROWD_BOUNCE_SPEED),
            };
            let closed_at = f32x8::load_array(simd, batch.closing_speed);
            let total = f32x8::load_array(simd, batch.total_impulse);
            let has_met = closed_at.simd_gt(threshold) & total.simd_gt(0.0);
            if has_met.all_false() {
                continue;
            }
            let restitution = |[a, b]: [usize; 2]| bodies[a].restitution.max(bodies[b].restitution);
            let zero = f32x8::splat(simd, 0.0);
            let restitution = has_met.select(f32x8::from_fn(simd, |lane| restitution(pair(lane))), zero);
            let mass = f32x8::load_array(simd, batch.effective_mass);
            let impulse = batch.push(
                simd,
                velocity,
                #[inline(always)]
                |closing| {
                    // A body that several others stopped together would gain energy if each sent it back in full,
                    // so none gives back more than it took. This is that energy, as the square of a speed.
                    let taken = larger(total * (closed_at + closing) / mass, zero);
                    let parting = smaller(
                        restitution * closed_at,
                        (closing * closing + restitution * restitution * taken).sqrt(),
                    );
                    restitution.simd_gt(0.0).select(larger((parting + closing) * mass, zero), zero)
                },
            );
            batch.total_impulse = (total + impulse).to_array();
            batch.impulse = restitution.simd_gt(0.0).select(zero, f32x8::load_array(simd, batch.impulse)).to_array();
        }
    }

    /// Writes each contact's impulses, and its hit if it is a hard one, to the list that `list_of` gives for its finder.
    #[simd]
    pub(super) fn report<S: Simd>(
        &self,
        simd: S,
        tick: &Tick<S>,
        bodies: &[Body],
        lists: &mut [ContactList],
        list_of: impl Fn(u32) -> usize,
    ) -> CollisionStats {
        let (zero, none, one) = (f32x8::splat(simd, 0.0), u32x8::splat(simd, 0), u32x8::splat(simd, 1));
        let (mut contacts, mut overlapping, mut impulse, mut deepest, mut overlap) = (none, none, zero, zero, zero);
        for batch in &self.list {
            let is_used = counting(simd, 0).simd_lt(batch.len as u32);
            let total = is_used.select(f32x8::load_array(simd, batch.total_impulse), zero);
            let depth = is_used.select(larger(-f32x8::load_array(simd, batch.gap), zero), zero);
            contacts += (total.simd_gt(0.0) | depth.simd_gt(0.0)).select(one, none);
            overlapping += depth.simd_gt(0.0).select(one, none);
            (impulse, overlap, deepest) = (impulse + total, overlap + depth, larger(depth, deepest));
            let closing_speed = f32x8::load_array(simd, batch.closing_speed);
            for lane in set_lanes(total.simd_gt(0.0) & closing_speed.simd_gt(tick.rule.hard_hit_speed)) {
                let (finder, index) = (batch.places[0][lane], batch.indices[lane] as usize);
                // The list still has the impulses of the last tick.
                let list = &mut lists[list_of(finder)];
                if list.impulses[index].total == 0.0 {
                    list.hits.push(batch.hit(lane, &bodies[finder as usize]));
                }
            }
            for lane in 0..batch.len {
                lists[list_of(batch.places[0][lane])].impulses[batch.indices[lane] as usize] =
                    Impulses { last: batch.impulse[lane], total: batch.total_impulse[lane] };
            }
        }
        CollisionStats {
            contacts: contacts.reduce_sum(),
            pairs_checked: 0,
            impulse: impulse.reduce_sum(),
            overlap: deepest.reduce_max(),
            overlapping_pairs: overlapping.reduce_sum(),
            total_overlap: overlap.reduce_sum(),
        }
    }
}

impl Batch {
    /// Gives the change in the substep's impulse.
    #[inline(always)]
    fn relax<S: Simd>(&mut self, simd: S, velocity: &mut [Packed], moved: &[Packed], substep: f32) -> f32x8<S> {
        // With one length, one bounds test serves both.
        let gap = self.gap_after(simd, &moved[..velocity.len()]);
        self.gap_now = gap.to_array();
        let change = self.enforce(simd, velocity, gap, 1.0 / substep, 0.0, 1.0);
        self.total_impulse =
            (f32x8::load_array(simd, self.total_impulse) + f32x8::load_array(simd, self.impulse)).to_array();
        change
    }

    /// Bodies that are apart may close the gap within a substep; bodies that overlap must open `share` of it.
    /// Gives the change in the substep's impulse.
    #[inline(always)]
    fn enforce<S: Simd>(
        &mut self,
        simd: S,
        velocity: &mut [Packed],
        gap: f32x8<S>,
        per_substep: f32,
        share: f32,
        stiffness: f32,
    ) -> f32x8<S> {
        let (is_apart, one) = (gap.simd_gt(0.0), f32x8::splat(simd, 1.0));
        let allowed_speed = gap * is_apart.select(one, f32x8::splat(simd, share)) * per_substep;
        let stiffness = is_apart.select(one, f32x8::splat(simd, stiffness));
        let (so_far, mass) = (f32x8::load_array(simd, self.impulse), f32x8::load_array(simd, self.effective_mass));
        let at_rest = stiffness * so_far - mass * allowed_speed - so_far;
        // Bodies never pull.
        let change = self.push(
            simd,
            velocity,
            #[inline(always)]
            |closing_speed| larger(stiffness * mass * closing_speed + at_rest, -so_far),
        );
        self.impulse = (so_far + change).to_array();
        change
    }

    fn hit(&self, lane: usize, first: &Body) -> Hit {
        let (normal, speed) = (Vec2::from(self.normal.map(|axis| axis[lane])), self.closing_speed[lane]);
        let centre = first.position + first.velocity * (self.gap[lane].max(0.0) / speed);
        Hit { at: centre + normal * first.radius, normal, speed, impulse: self.total_impulse[lane] }
    }
}
