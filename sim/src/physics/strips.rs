//! The solver's work on one strip of slots. Strips share nothing that is written, so threads can take them at once.

use std::ops::Range;

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::{
    CollisionStats, Contacts, Slot,
    batches::{Batches, Colours, Member},
    bodies::{Bodies, Body},
    contacts::{ContactList, Impulses},
    lanes::{Packed, components, pack},
    manners::{Manner, lets_past},
    pairs::{self, Sightings},
    walls::Props,
};
use crate::{rules::CollisionRule, threads::parts, world::Units};

/// What every strip reads.
pub(super) struct Tick<'a, S> {
    pub simd: S,
    pub rule: &'a CollisionRule,
    /// In seconds.
    pub substep: f32,
    pub bodies: &'a Bodies,
}

impl<S> Tick<'_, S> {
    /// How far ahead the solver looks. Its last pass already holds back a pair that would meet one substep later.
    pub fn horizon(&self) -> f32 {
        self.substep * (self.rule.substeps + 1) as f32
    }
}

/// What the solver works out for each slot.
#[derive(Debug, Default)]
pub(super) struct Columns {
    pub colours: Vec<Colours>,
    /// The velocity at the end of the last substep.
    pub settled: Vec<Packed>,
    /// The velocity in the next substep, which begins by giving each contact's impulse again.
    pub velocity: Vec<Packed>,
    pub moved: Vec<Packed>,
}

/// One strip's part of the [`Columns`].
pub(super) struct Stretch<'a> {
    first_slot: usize,
    colours: &'a mut [Colours],
    settled: &'a mut [Packed],
    velocity: &'a mut [Packed],
    moved: &'a mut [Packed],
}

impl Columns {
    #[inline(always)]
    pub fn resize(&mut self, slots: usize) {
        self.colours.resize(slots, Colours::default());
        for column in [&mut self.settled, &mut self.velocity, &mut self.moved] {
            column.resize(slots, Packed::default());
        }
    }

    #[inline(always)]
    pub fn stretches(&mut self, len: usize) -> impl Iterator<Item = Stretch<'_>> {
        let velocities = parts(&mut self.settled, len).zip(parts(&mut self.velocity, len));
        let columns = parts(&mut self.colours, len).zip(parts(&mut self.moved, len)).zip(velocities);
        columns.enumerate().map(move |(number, ((colours, moved), (settled, velocity)))| Stretch {
            first_slot: number * len,
            colours,
            settled,
            velocity,
            moved,
        })
    }
}

/// The contacts that the bodies of one strip found. No two strips share a cache line.
#[derive(Debug, Default)]
#[repr(align(128))]
pub(super) struct Strip {
    sightings: Sightings,
    /// Those within the strip, by their places in it.
    batches: Batches,
    props: Props,
    /// Those that belong to the seam, by slot.
    pub crossing: Vec<Member>,
    /// The slots of the pairs whose manners matter.
    pub encounters: Vec<[u32; 2]>,
}

impl Strip {
    /// Lists the pairs of the bodies in `slots`, and gives the number of pairs that were tested.
    #[inline(always)]
    pub fn search<S: Simd>(
        &mut self,
        tick: &Tick<S>,
        slots: Range<usize>,
        list: &mut ContactList,
        earlier: &Contacts,
    ) -> u64 {
        let pairs_checked = pairs::find(tick.simd, tick.bodies, slots.clone(), &mut self.sightings, list);
        list.recall(tick.simd, Slot(slots.start.midpoint(slots.end) as u32), &tick.bodies.list, earlier);
        pairs_checked
    }

    /// Makes the strip ready for its first substep.
    #[inline(always)]
    pub fn begin<S: Simd>(&mut self, tick: &Tick<S>, stretch: Stretch) {
        let Stretch { first_slot, colours, settled, velocity, moved } = stretch;
        let (simd, bodies) = (tick.simd, &tick.bodies.list[first_slot..][..moved.len()]);
        self.props.clear();
        for (place, (body, ((settled, velocity), moved))) in
            bodies.iter().zip(settled.iter_mut().zip(&mut *velocity).zip(moved)).enumerate()
        {
            (*settled, *velocity, *moved) = (pack(body.velocity), pack(body.velocity), Packed::default());
            if body.leaning.is_on_a_wall() && colours[place].has_any() {
                self.props.add(place, body.leaning);
            }
        }
        self.batches.begin(simd, bodies, velocity, tick.horizon());
    }

    pub fn has_work(&self) -> bool {
        self.batches.has_work
    }

    /// Sends each pair to a batch or to the seam.
    #[inline(never)]
    pub fn sort_out(
        &mut self,
        list: &mut ContactList,
        first_slot: usize,
        colours: &mut [Colours],
        bodies: &[Body],
        units: &Units,
    ) {
        colours.fill(Colours::default());
        self.crossing.clear();
        self.encounters.clear();
        let pairs = list.finders.iter().zip(&list.others).map(|(&finder, &other)| [finder, other]);
        for (index, (slots, impulses)) in (0..).zip(pairs.zip(&mut list.impulses)) {
            let (a, b) = (&bodies[slots[0] as usize], &bodies[slots[1] as usize]);
            if Manner::matters(a.manner, b.manner) {
                if lets_past(units, a, b) {
                    *impulses = Impulses::default();
                    continue;
                }
                self.encounters.push(slots);
            }
            let places = slots.map(|slot| slot.wrapping_sub(first_slot as u32));
            if (places[1] as usize) < colours.len() {
                self.batches.add(Member { places, index, impulse: impulses.last }, [a, b], colours);
            } else {
                self.crossing.push(Member { places: slots, index, impulse: impulses.last });
            }
        }
        self.batches.fill();
    }

    /// Makes every pass of one substep while the strip is in the cache.
    /// The last substep is given the strip's list: it ends with the bounces, and reports there.
    #[inline(always)]
    pub fn solve_substep<S: Simd>(
        &mut self,
        tick: &Tick<S>,
        stretch: Stretch,
        list: Option<&mut ContactList>,
    ) -> CollisionStats {
        let Stretch { first_slot, colours, settled, velocity, moved } = stretch;
        self.push_apart(tick.simd, tick, settled, velocity, moved);
        let Some(list) = list else { return CollisionStats::default() };
        let bodies = &tick.bodies.list[first_slot..][..settled.len()];
        if tick.rule.has_bouncers {
            self.batches.bounce(tick.simd, settled, bodies, colours);
        }
        self.batches.report(tick.simd, tick, bodies, std::slice::from_mut(list), |_| 0)
    }

    #[simd]
    fn push_apart<S: Simd>(
        &mut self,
        simd: S,
        tick: &Tick<S>,
        settled: &mut [Packed],
        velocity: &mut [Packed],
        moved: &mut [Packed],
    ) {
        self.props.hold(velocity);
        self.batches.separate(simd, velocity, tick.substep, tick.rule.separation);
        self.props.hold(velocity);
        for (moved, velocity) in components(moved).iter_mut().zip(components(velocity)) {
            *moved += *velocity * tick.substep;
        }
        self.batches.relax(simd, velocity, moved, tick.substep);
        self.props.hold(velocity);
        // To give every impulse again is to repeat each body's change of this substep.
        for (velocity, settled) in components(velocity).iter_mut().zip(components(settled)) {
            (*velocity, *settled) = (*velocity + (*velocity - *settled), *velocity);
        }
    }
}
