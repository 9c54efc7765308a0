//! Contacts in eights that share no body. Solving such eight at once gives the result of solving them one by one.

use fearless_simd::{f32x8, prelude::*};
use fearless_simd_macros::simd;
use glam::Vec2;

use super::{
    bodies::Body,
    lanes::{LANES, Packed, Vec2s, larger, pack, set_lanes, smaller},
};
use crate::rules::direction;

/// A colour holds contacts that share no body. The contacts of a body that has more go one to a batch.
const COLOURS: usize = u64::BITS as usize;
/// A pair is glancing if its normal turns by more than this many radians before it meets.
const GLANCING: f32 = 0.002;
/// An overlap of less than this is rounding, which alone is no reason to solve anything.
const SLOP: f32 = 1e-4;
/// Centres nearer than this are on one point.
const COINCIDENT: f32 = 1e-5;

/// A contact that waits for its batch.
#[derive(Clone, Copy, Debug)]
pub(super) struct Member {
    /// Among the bodies that are solved together. The first found the pair.
    pub places: [u32; 2],
    /// Its place in the finder's list of contacts.
    pub index: u32,
    /// What it starts from.
    pub impulse: f32,
}

/// A spare lane repeats the last contact, and so writes the same results again.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(32))]
pub(super) struct Batch {
    pub places: [[u32; LANES]; 2],
    /// From the first body to the second.
    pub normal: [[f32; LANES]; 2],
    inverse_masses: [[f32; LANES]; 2],
    pub effective_mass: [f32; LANES],
    /// Before the tick; below zero where they overlap.
    pub gap: [f32; LANES],
    pub gap_now: [f32; LANES],
    /// What one substep passes along the normal.
    pub impulse: [f32; LANES],
    pub total_impulse: [f32; LANES],
    /// Before the tick; above zero where they approach.
    pub closing_speed: [f32; LANES],
    pub indices: [u32; LANES],
    /// The lanes that are not spare.
    pub len: usize,
}

impl Batch {
    #[inline(always)]
    fn take(&mut self, members: &[Member]) {
        self.len = members.len();
        for lane in 0..LANES {
            let member = &members[lane.min(members.len() - 1)];
            [self.places[0][lane], self.places[1][lane]] = member.places;
            (self.indices[lane], self.impulse[lane]) = (member.index, member.impulse);
        }
    }

    /// Says whether any of the pairs pushes, overlaps or is about to meet.
    #[inline(always)]
    fn prepare<S: Simd>(&mut self, simd: S, bodies: &[Body], horizon: f32) -> bool {
        self.total_impulse = [0.0; LANES];
        let (a, b) = (Side::gather(simd, bodies, &self.places[0]), Side::gather(simd, bodies, &self.places[1]));
        self.inverse_masses = [a.inverse_mass.to_array(), b.inverse_mass.to_array()];
        self.effective_mass = (f32x8::splat(simd, 1.0) / (a.inverse_mass + b.inverse_mass)).to_array();
        let (offset, approach, radii) = (b.position - a.position, a.velocity - b.velocity, a.radius + b.radius);
        let distance = offset.dot(offset).sqrt();
        let mut normal = offset / distance;
        let (gap, closing_speed) = (distance - radii, approach.dot(normal));
        let is_glancing = (approach.cross(normal).abs() * gap).simd_gt(radii * closing_speed * GLANCING)
            & gap.simd_lt(closing_speed * horizon)
            & gap.simd_gt(0.0);
        if is_glancing.any_true() {
            // The normal is taken where they will meet, so that they part at the true angle.
            let time = is_glancing.select(time_of_meeting(offset, approach, radii, horizon), f32x8::splat(simd, 0.0));
            let meeting = offset - approach * time;
            normal = meeting / meeting.dot(meeting).sqrt();
        }
        self.normal = normal.to_arrays();
        for lane in set_lanes(distance.simd_lt(COINCIDENT)) {
            let rows = self.places.map(|side| bodies[side[lane] as usize].row);
            [self.normal[0][lane], self.normal[1][lane]] = any_direction(rows).into();
            normal = Vec2s::load(simd, &self.normal);
        }
        let (gap, closing_speed) = (offset.dot(normal) - radii, approach.dot(normal));
        (self.gap, self.gap_now, self.closing_speed) = (gap.to_array(), gap.to_array(), closing_speed.to_array());
        let will_meet = (closing_speed * horizon).simd_gt(larger(gap, 0.0));
        (will_meet | gap.simd_lt(-SLOP) | f32x8::load_array(simd, self.impulse).simd_gt(0.0)).any_true()
    }

    /// The gaps once the bodies have moved.
    #[inline(always)]
    pub fn gap_after<S: Simd>(&self, simd: S, moved: &[Packed]) -> f32x8<S> {
        let apart = Vec2s::gather(simd, moved, &self.places[1]) - Vec2s::gather(simd, moved, &self.places[0]);
        apart.dot(Vec2s::load(simd, &self.normal)) + f32x8::load_array(simd, self.gap)
    }

    /// Passes between each pair the impulse that `choose` gives for its closing speed, and returns it.
    #[inline(always)]
    pub fn push<S: Simd>(
        &self,
        simd: S,
        velocity: &mut [Packed],
        choose: impl FnOnce(f32x8<S>) -> f32x8<S>,
    ) -> f32x8<S> {
        let (normal, places) = (Vec2s::load(simd, &self.normal), self.places);
        let (a, b) = (Vec2s::gather(simd, velocity, &places[0]), Vec2s::gather(simd, velocity, &places[1]));
        let impulse = choose((a - b).dot(normal));
        let shares = Vec2s::load(simd, &self.inverse_masses) * impulse;
        (a - normal * shares.x).scatter(velocity, &places[0]);
        (b + normal * shares.y).scatter(velocity, &places[1]);
        impulse
    }
}

/// One body of each of eight contacts.
struct Side<S: Simd> {
    position: Vec2s<S>,
    velocity: Vec2s<S>,
    radius: f32x8<S>,
    inverse_mass: f32x8<S>,
}

impl<S: Simd> Side<S> {
    #[inline(always)]
    fn gather(simd: S, bodies: &[Body], places: &[u32; LANES]) -> Self {
        let body = |lane: usize| &bodies[places[lane] as usize];
        let build = Vec2s::from_fn(simd, |lane| pack(Vec2::new(body(lane).radius, body(lane).inverse_mass)));
        Self {
            position: Vec2s::from_fn(simd, |lane| pack(body(lane).position)),
            velocity: Vec2s::from_fn(simd, |lane| pack(body(lane).velocity)),
            radius: build.x,
            inverse_mass: build.y,
        }
    }
}

/// When, up to `horizon`, two bodies first touch, or else are nearest.
#[inline(always)]
fn time_of_meeting<S: Simd>(offset: Vec2s<S>, approach: Vec2s<S>, radii: f32x8<S>, horizon: f32) -> f32x8<S> {
    let (speed_squared, toward) = (approach.dot(approach), offset.dot(approach));
    let depth = toward * toward - speed_squared * (offset.dot(offset) - radii * radii);
    let time = (toward - larger(depth, 0.0).sqrt()) / larger(speed_squared, 1e-12);
    smaller(larger(time, 0.0), horizon)
}

/// Parts two bodies on one point. Each pair gets another direction, so that a pile spreads as a disc.
#[cold]
fn any_direction([a, b]: [u32; 2]) -> Vec2 {
    const GOLDEN_TURN: u32 = 0x9e37_79b9;
    direction((a + b).wrapping_mul(GOLDEN_TURN) as f32 / u32::MAX as f32)
}

/// A bit for each colour in which a body has a contact. Nothing moves a pinned body, so it needs none.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Colours(u64);

impl Colours {
    pub fn has_any(self) -> bool {
        self.0 != 0
    }

    /// Whether two bodies that have a contact have no other.
    pub fn are_a_lone_pair(a: Self, b: Self) -> bool {
        a.0 | b.0 == 1
    }
}

/// The contacts of one strip, or of the seam.
#[derive(Debug, Default)]
pub(super) struct Batches {
    pub list: Vec<Batch>,
    /// The batches of the first colour, which holds every lone pair, come first. This is their number.
    pub of_first_colour: usize,
    /// If not, the bodies are only near each other, and solving would change nothing.
    pub has_work: bool,
    by_colour: Vec<Vec<Member>>,
}

impl Batches {
    /// Gives a contact the first colour that neither body has yet.
    #[inline(always)]
    pub fn add(&mut self, member: Member, bodies: [&Body; 2], colours: &mut [Colours]) {
        let [a, b] = member.places.map(|place| place as usize);
        let taken = colours[a].0 | colours[b].0;
        let (number, bit) = (taken.trailing_ones() as usize, !taken & taken.wrapping_add(1));
        // The finder is the larger, so the other has this many contacts only in a pile, which they suffice to part.
        if number == COLOURS && colours[b].0.count_ones() as usize > COLOURS / 2 {
            return;
        }
        colours[a].0 |= bit * u64::from(bodies[0].inverse_mass > 0.0);
        colours[b].0 |= bit * u64::from(bodies[1].inverse_mass > 0.0);
        if number >= self.by_colour.len() {
            self.by_colour.resize_with(number + 1, Vec::new);
        }
        self.by_colour[number].push(member);
    }

    /// Makes the batches of the contacts that were added since the last time.
    pub fn fill(&mut self) {
        self.of_first_colour = self.by_colour.first().map_or(0, |members| members.len().div_ceil(LANES));
        let mut filled = 0;
        for (colour, members) in self.by_colour.iter_mut().enumerate() {
            let mut waiting = &members[..];
            while !waiting.is_empty() {
                let some;
                (some, waiting) = waiting.split_at(waiting.len().min(if colour < COLOURS { LANES } else { 1 }));
                if filled == self.list.len() {
                    self.list.push(Batch::default());
                }
                self.list[filled].take(some);
                filled += 1;
            }
            members.clear();
        }
        self.list.truncate(filled);
    }

    /// Measures the contacts, and gives each the impulse that it ended the last tick with.
    /// It looks `horizon` seconds ahead for where each pair meets.
    #[simd]
    pub fn begin<S: Simd>(&mut self, simd: S, bodies: &[Body], velocity: &mut [Packed], horizon: f32) {
        // With one length, one bounds test serves both.
        let (velocity, mut has_work) = (&mut velocity[..bodies.len()], false);
        for batch in &mut self.list {
            has_work |= batch.prepare(simd, bodies, horizon);
            let impulse = f32x8::load_array(simd, batch.impulse);
            if impulse.simd_gt(0.0).any_true() {
                batch.push(simd, velocity, |_| impulse);
            }
        }
        self.has_work = has_work;
    }
}
