//! The contacts of the last tick: what the next starts from, and what plots and overlays show.

use std::convert::identity;

use fearless_simd::{prelude::*, u32x8};
use fearless_simd_macros::simd;
use glam::Vec2;
use serde::Serialize;

use super::{berths::Savings, bodies::Body, lanes::LANES};
use crate::{UnitId, World};

/// A unit's place in the order in which the solver last sorted them. By default it has none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(crate) struct Slot(pub u32);

impl Default for Slot {
    fn default() -> Self {
        Self(u32::MAX)
    }
}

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
    pub(super) overlapping_pairs: u32,
    pub(super) total_overlap: f32,
}

impl CollisionStats {
    /// Among the pairs that overlapped, in tiles.
    pub fn mean_overlap(&self) -> f32 {
        self.total_overlap / self.overlapping_pairs.max(1) as f32
    }

    pub(super) fn union(self, other: Self) -> Self {
        Self {
            contacts: self.contacts + other.contacts,
            pairs_checked: self.pairs_checked + other.pairs_checked,
            impulse: self.impulse + other.impulse,
            overlap: if other.overlap > self.overlap { other.overlap } else { self.overlap },
            overlapping_pairs: self.overlapping_pairs + other.overlapping_pairs,
            total_overlap: self.total_overlap + other.total_overlap,
        }
    }
}

/// Two bodies that pushed on each other in the last tick, or still overlap.
#[derive(Clone, Copy, Debug)]
pub struct Contact {
    pub units: [UnitId; 2],
    /// Midway between their rims, as they stand now.
    pub at: Vec2,
    /// From the first to the second.
    pub normal: Vec2,
    /// The momentum that passed between them, in mass × tiles/s.
    pub impulse: f32,
}

/// Two bodies that met faster than the level's hard-hit speed.
#[derive(Clone, Copy, Debug)]
pub struct Hit {
    pub at: Vec2,
    /// From one body to the other.
    pub normal: Vec2,
    /// How fast they closed, in tiles/s.
    pub speed: f32,
    /// The momentum that passed between them, in mass × tiles/s.
    pub impulse: f32,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(super) struct Impulses {
    /// What the last substep passed along the normal. The next tick starts from it.
    pub last: f32,
    pub total: f32,
}

/// The pairs that the bodies of one strip found, in the order of the finders' slots and then of the others'.
#[derive(Clone, Debug, Default, Serialize)]
pub(super) struct ContactList {
    pub finders: Vec<u32>,
    /// This runs on past the last pair, so that any pair can begin a vector.
    pub others: Vec<u32>,
    pub impulses: Vec<Impulses>,
    /// Where the pairs of each of the strip's slots begin, and then where the last end.
    pub starts: Vec<u32>,
    #[serde(skip)]
    pub hits: Vec<Hit>,
}

impl ContactList {
    #[inline(always)]
    pub fn pairs(&self) -> impl Iterator<Item = [u32; 2]> {
        self.finders.iter().zip(&self.others).map(|(&finder, &other)| [finder, other])
    }

    /// Starts each pair that has just been found from the impulse that it ended the last tick with.
    /// `middle` is the slot in the middle of the strip.
    #[simd]
    pub fn recall<S: Simd>(&mut self, simd: S, middle: Slot, bodies: &[Body], earlier: &Contacts) {
        let same_strip = earlier.list_of(middle);
        self.impulses.resize(self.finders.len(), Impulses::default());
        for ((&finder, &other), impulses) in self.finders.iter().zip(&self.others).zip(&mut self.impulses) {
            let (a, b) = (bodies[finder as usize].last_slot, bodies[other as usize].last_slot);
            let found_by = identity(
                #[inline(always)]
                |finder, other| match same_strip.has(finder) {
                    true => same_strip.found_by(simd, finder, other),
                    false => earlier.found_by(simd, finder, other),
                },
            );
            // Nearly every pair was found by its earlier slot.
            *impulses = match found_by(a.min(b), a.max(b)) {
                Some(known) => known,
                None => found_by(a.max(b), a.min(b)).unwrap_or_default(),
            };
        }
    }
}

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Contacts {
    /// One for each strip.
    pub(super) lists: Vec<ContactList>,
    pub(super) slots: u32,
    pub(super) strip_len: u32,
    pub(super) savings: Savings,
    pub stats: CollisionStats,
}

/// One list, ready to be looked into.
#[derive(Clone, Copy, Default)]
struct Lookup<'a> {
    first_slot: u32,
    starts: &'a [u32],
    others: &'a [u32],
    impulses: &'a [Impulses],
}

impl Lookup<'_> {
    #[inline(always)]
    fn has(&self, Slot(finder): Slot) -> bool {
        (finder.wrapping_sub(self.first_slot) as usize) < self.starts.len().saturating_sub(1)
    }

    #[inline(always)]
    fn found_by<S: Simd>(&self, simd: S, Slot(finder): Slot, Slot(other): Slot) -> Option<Impulses> {
        let place = finder.wrapping_sub(self.first_slot) as usize;
        let (&start, &end) = (self.starts.get(place)?, self.starts.get(place + 1)?);
        let (mut start, end) = (start as usize, end as usize);
        if end - start > 4 * LANES {
            return Some(self.impulses[start + self.others[start..end].binary_search(&other).ok()?]);
        }
        loop {
            let lanes = u32x8::from_slice(simd, &self.others[start..start + LANES]).simd_eq(other).to_bitmask();
            let index = start + lanes.trailing_zeros() as usize;
            if index < end {
                return Some(self.impulses[index]);
            }
            start += LANES;
            if start >= end {
                return None;
            }
        }
    }
}

impl Contacts {
    /// Makes room for the lists of a new search, and leaves the old ones in `earlier`.
    #[inline(always)]
    pub(super) fn renew(&mut self, earlier: &mut Self, slots: usize, strip_len: usize) {
        std::mem::swap(&mut self.lists, &mut earlier.lists);
        (earlier.strip_len, self.strip_len, self.slots) = (self.strip_len, strip_len as u32, slots as u32);
        self.lists.resize_with(slots.div_ceil(strip_len), ContactList::default);
    }

    #[inline(always)]
    fn list_of(&self, Slot(finder): Slot) -> Lookup<'_> {
        let strip = finder.checked_div(self.strip_len).unwrap_or_default();
        self.lists.get(strip as usize).map_or_else(Lookup::default, |list| Lookup {
            first_slot: strip * self.strip_len,
            starts: &list.starts,
            others: &list.others,
            impulses: &list.impulses,
        })
    }

    #[simd]
    #[inline(never)]
    fn found_by<S: Simd>(&self, simd: S, finder: Slot, other: Slot) -> Option<Impulses> {
        self.list_of(finder).found_by(simd, finder, other)
    }
}

impl World {
    /// The contacts of the last tick, among the units that are still there.
    pub fn contacts(&self) -> impl Iterator<Item = Contact> + '_ {
        let (units, Contacts { lists, slots, .. }) = (&self.units, &self.contacts);
        let mut row_in_slot = vec![None; *slots as usize];
        for (row, slot) in units.slot.iter().enumerate() {
            if let Some(place) = row_in_slot.get_mut(slot.0 as usize) {
                *place = Some(row);
            }
        }
        let pairs = lists.iter().flat_map(|list| list.pairs().zip(&list.impulses));
        pairs.filter_map(move |([finder, other], impulses)| {
            let (a, b) = (row_in_slot[finder as usize]?, row_in_slot[other as usize]?);
            let (gap, normal) = (units.gap(a, b), (units.position[b] - units.position[a]).normalize_or(Vec2::X));
            (impulses.total > 0.0 || gap < 0.0).then(|| Contact {
                units: [units.id[a], units.id[b]],
                at: units.position[a] + normal * (units.radius[a] + gap / 2.0),
                normal,
                impulse: impulses.total,
            })
        })
    }

    /// The hard hits of the last tick. A pair that goes on pushing has only one.
    pub fn hits(&self) -> impl Iterator<Item = &Hit> {
        self.contacts.lists.iter().flat_map(|list| &list.hits)
    }
}
