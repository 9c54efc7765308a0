//! One team's circles, tested four at a time.

use std::sync::{Mutex, OnceLock, PoisonError};

use glam::{BVec4A, Vec2, Vec4};

use super::cells::{Bounds, Cells, FEW, Layout};
use crate::{keys::set_bits, limits::PILE_SEARCHES, world::Units};

/// Fewer than this in one cell may be a mere crowd.
const LEAST_PILE: usize = 2000;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    pub at: Vec2,
    pub radius: f32,
    pub row: u32,
}

impl Entry {
    #[inline(always)]
    pub fn of(units: &Units, row: usize) -> Self {
        Self { at: units.position[row], radius: units.radius[row], row: row as u32 }
    }

    pub fn touches(&self, centre: Vec2, radius: f32) -> bool {
        self.at.distance_squared(centre) <= (self.radius + radius) * (self.radius + radius)
    }
}

/// Four entries, side by side.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Quad {
    x: Vec4,
    y: Vec4,
    radius: Vec4,
}

impl Quad {
    #[inline(always)]
    fn of(four: &[Entry; 4]) -> Self {
        Self {
            x: four.map(|entry| entry.at.x).into(),
            y: four.map(|entry| entry.at.y).into(),
            radius: four.map(|entry| entry.radius).into(),
        }
    }

    #[inline(always)]
    fn fill(quads: &mut Vec<Self>, entries: &[Entry]) {
        quads.clear();
        let (fours, rest) = entries.as_chunks();
        quads.extend(fours.iter().map(Self::of));
        if let Some(last) = rest.last() {
            quads.push(Self::of(&std::array::from_fn(|lane| *rest.get(lane).unwrap_or(last))));
        }
    }

    /// Which entries the circle touches.
    #[inline(always)]
    pub fn touching(&self, centre: Vec2, radius: f32) -> BVec4A {
        let reach = self.radius + radius;
        self.distance_squared(centre).cmple(reach * reach)
    }

    pub fn distance_squared(&self, point: Vec2) -> Vec4 {
        let (x, y) = (self.x - point.x, self.y - point.y);
        x * x + y * y
    }
}

#[derive(Debug, Default)]
pub(super) struct Grid {
    /// In the order in which they were added.
    pub entries: Vec<Entry>,
    /// The same, while they are few.
    quads: Vec<Quad>,
    /// Many are sorted by the first search, so that a swarm which nobody searches costs nothing.
    sorted: OnceLock<Sorted>,
    /// The memory of the last sort, for the next.
    spare: Mutex<Sorted>,
    /// At most how many search it in a tick.
    searchers: usize,
}

impl Grid {
    /// Makes `entries` ready to be searched.
    pub fn seal(&mut self, searchers: usize) {
        self.searchers = searchers;
        if let Some(stale) = self.sorted.take() {
            self.spare = Mutex::new(stale);
        }
        if self.entries.len() <= FEW {
            Quad::fill(&mut self.quads, &self.entries);
        }
    }

    /// Nothing while there are too few circles for cells.
    #[inline(always)]
    pub fn sorted(&self) -> Option<&Sorted> {
        let spare = || std::mem::take(&mut *self.spare.lock().unwrap_or_else(PoisonError::into_inner));
        (self.entries.len() > FEW).then(|| self.sorted.get_or_init(|| spare().refilled(&self.entries, self.searchers)))
    }

    /// Whether it was searched, and found to be past [`PILE_SEARCHES`].
    pub fn is_piled(&self) -> bool {
        self.sorted.get().is_some_and(|sorted| sorted.is_piled)
    }

    /// Whether a search may find anything. Only a grid that has no cells can rule that out quicker than by searching.
    #[inline(always)]
    pub fn may_touch(&self, centre: Vec2, radius: f32) -> bool {
        let touched = |any, quad: &Quad| any | quad.touching(centre, radius);
        self.entries.len() > FEW || self.quads.iter().fold(BVec4A::FALSE, touched).any()
    }

    /// Visits the circles that pass `test`, in a grid that has no cells.
    #[inline(always)]
    pub fn search_few(&self, test: impl Fn(&Quad) -> BVec4A, mut visit: impl FnMut(&Entry)) {
        let lanes = u64::MAX.unbounded_shr((64 - self.entries.len()) as u32);
        visit_found(gather(&self.quads, &test) & lanes, &self.entries, &mut visit);
    }
}

/// Circles by cell. Those too large for a cell are kept apart, so that one giant does not widen every search.
#[derive(Debug, Default)]
pub(super) struct Sorted {
    cells: Cells,
    keys: Vec<u32>,
    entries: Vec<Entry>,
    quads: Vec<Quad>,
    /// The largest radius of a circle in a cell.
    pub padding: f32,
    /// Searches then find nothing, and the match is halted.
    is_piled: bool,
}

impl Sorted {
    fn refilled(mut self, entries: &[Entry], searchers: usize) -> Self {
        let radii = entries.iter().map(|entry| entry.radius);
        let typical = radii.clone().sum::<f32>() / entries.len() as f32;
        // Positive floats order as their bits do, and integers compare faster.
        self.padding = radii
            .map(|radius| if radius <= typical * 3.0 { radius.to_bits() } else { 0 })
            .max()
            .map_or(0.0, f32::from_bits);
        let bounds = entries.iter().fold(Bounds::default(), |bounds, entry| bounds.with(entry.at));
        let layout = Layout::new(bounds, typical * 2.5, entries.len());
        let key = |entry: &Entry| if entry.radius > self.padding { layout.key_apart() } else { layout.key(entry.at) };
        self.keys.clear();
        self.keys.extend(entries.iter().map(key));
        self.entries.resize(entries.len(), entries[0]);
        self.cells.layout = layout;
        self.cells.sort(&self.keys, |index, place| self.entries[place as usize] = entries[index]);
        Quad::fill(&mut self.quads, &self.entries);
        let is_too_many = |count: usize| count.saturating_mul(searchers) > PILE_SEARCHES && count > LEAST_PILE;
        self.is_piled = is_too_many(entries.len()) && is_too_many(self.cells.fullest());
        self
    }

    pub fn cell_size(&self) -> f32 {
        self.cells.layout.cell_size()
    }

    /// Puts the large circles to `test`, and every other whose centre is within `reach` on both axes,
    /// and visits those that pass. It may test more, but none twice.
    #[inline(always)]
    pub fn search(&self, centre: Vec2, reach: f32, test: impl Fn(&Quad) -> BVec4A, mut visit: impl FnMut(&Entry)) {
        if self.is_piled {
            return;
        }
        for mut run in self.cells.around(centre, reach).and_apart() {
            while !run.is_empty() {
                let first = run.start & !3;
                let end = run.end.min(first + 64);
                let lanes = (u64::MAX << (run.start - first)) & (u64::MAX >> (first + 64 - end));
                let found = gather(&self.quads[first / 4..end.div_ceil(4)], &test) & lanes;
                visit_found(found, &self.entries[first..], &mut visit);
                run.start = end;
            }
        }
    }
}

/// A bit for each of up to 64 entries. They are gathered before any is visited, so that testing has no branch to guess.
#[inline(always)]
fn gather(quads: &[Quad], test: &impl Fn(&Quad) -> BVec4A) -> u64 {
    quads.iter().rev().fold(0, |found, quad| found << 4 | u64::from(test(quad).bitmask()))
}

#[inline(always)]
fn visit_found(found: u64, entries: &[Entry], visit: &mut impl FnMut(&Entry)) {
    for index in set_bits(found) {
        visit(&entries[index]);
    }
}
