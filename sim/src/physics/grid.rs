//! Circles sorted into cells, and tested four at a time.
//!
//! The grid wraps around, so its size follows the number of circles and not the size of the map.
//! Circles too large for a cell are kept apart, so that one giant does not widen every search.

use std::ops::{ControlFlow, Range};

use glam::{BVec4A, IVec2, Vec2, Vec4};

/// With this few circles, looking at all of them is quicker than cells. One `u64` has a bit for each.
const FEW: usize = 64;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    pub at: Vec2,
    pub radius: f32,
    pub row: u32,
}

impl Entry {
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
    /// Exact, since there are far fewer than 2²⁴ units.
    row: Vec4,
}

impl Quad {
    #[inline(always)]
    fn of(four: &[Entry; 4]) -> Self {
        Self {
            x: four.map(|entry| entry.at.x).into(),
            y: four.map(|entry| entry.at.y).into(),
            radius: four.map(|entry| entry.radius).into(),
            row: four.map(|entry| entry.row as f32).into(),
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
    /// Sorted by cell, with the large ones after the last cell.
    sorted: Vec<Entry>,
    quads: Vec<Quad>,
    /// Where each cell's entries begin, then where the large ones do. Empty while there are few.
    starts: Vec<u32>,
    /// Powers of two.
    cells: IVec2,
    cells_per_tile: f32,
    /// The corners of the box that holds every centre.
    bounds: [Vec2; 2],
    /// The largest radius of a circle in a cell.
    pub padding: f32,
}

impl Grid {
    /// Makes `entries` ready to be searched.
    pub fn sort(&mut self) {
        self.starts.clear();
        if self.entries.len() > FEW {
            self.choose_cells();
            self.sort_by_cell();
        }
        let sorted = if self.starts.is_empty() { &self.entries } else { &self.sorted };
        self.quads.clear();
        let (fours, rest) = sorted.as_chunks();
        self.quads.extend(fours.iter().map(Quad::of));
        if let Some(last) = rest.last() {
            self.quads.push(Quad::of(&std::array::from_fn(|lane| *rest.get(lane).unwrap_or(last))));
        }
    }

    fn choose_cells(&mut self) {
        let radii = self.entries.iter().map(|entry| entry.radius);
        let typical = radii.clone().sum::<f32>() / self.entries.len() as f32;
        // Positive floats order as their bits do, and integers compare faster.
        self.padding = radii
            .map(|radius| if radius <= typical * 3.0 { radius.to_bits() } else { 0 })
            .max()
            .map_or(0.0, f32::from_bits);
        self.cells_per_tile = 1.0 / (typical * 2.5);
        self.bounds = (self.entries.iter())
            .fold([Vec2::MAX, Vec2::MIN], |[low, high], entry| [low.min(entry.at), high.max(entry.at)]);
        let wanted = self.cell(self.bounds[1]) - self.cell(self.bounds[0]) + 1;
        self.cells = wanted.map(|side| (side as u32).next_power_of_two() as i32);
        while i64::from(self.cells.x) * i64::from(self.cells.y) > 4 * self.entries.len() as i64 {
            self.cells /= if self.cells.x > self.cells.y { IVec2::new(2, 1) } else { IVec2::new(1, 2) };
        }
    }

    fn sort_by_cell(&mut self) {
        let large = self.cells.element_product() as usize;
        let (mut starts, mut sorted) = (std::mem::take(&mut self.starts), std::mem::take(&mut self.sorted));
        let slot = |entry: &Entry| if entry.radius > self.padding { large } else { self.slot(self.cell(entry.at)) };
        starts.resize(large + 2, 0);
        self.entries.iter().for_each(|entry| starts[slot(entry) + 1] += 1);
        // Each start is written one place late, and moves to its own as the cell before it fills.
        starts.iter_mut().fold(0, |before, start| before + std::mem::replace(start, before));
        sorted.clone_from(&self.entries);
        for entry in &self.entries {
            let next = &mut starts[slot(entry) + 1];
            sorted[*next as usize] = *entry;
            *next += 1;
        }
        (self.starts, self.sorted) = (starts, sorted);
    }

    fn cell(&self, point: Vec2) -> IVec2 {
        (point * self.cells_per_tile).as_ivec2()
    }

    fn slot(&self, cell: IVec2) -> usize {
        let wrapped = cell & (self.cells - 1);
        (wrapped.y * self.cells.x + wrapped.x) as usize
    }

    /// Nothing while there are too few circles for cells.
    pub fn cell_size(&self) -> Option<f32> {
        (!self.starts.is_empty()).then(|| 1.0 / self.cells_per_tile)
    }

    /// Puts the large circles to `test`, and every other whose centre is within `reach` on both axes,
    /// and visits those that pass. It may test more, but none twice.
    /// A break skips the rest of one row of cells. Gives the number that were tested.
    #[inline(always)]
    pub fn search(
        &self,
        centre: Vec2,
        reach: f32,
        test: impl Fn(&Quad) -> BVec4A,
        mut visit: impl FnMut(&Entry) -> ControlFlow<()>,
    ) -> usize {
        if self.starts.is_empty() {
            self.search_few_from(0, test, visit);
            return self.entries.len();
        }
        let (mut runs, mut tested) = (Runs::new(self, centre, reach), 0);
        while let Some(mut run) = runs.next(self) {
            while !run.is_empty() {
                let first = run.start & !3;
                let end = run.end.min(first + 64);
                let lanes = (u64::MAX << (run.start - first)) & (u64::MAX >> (first + 64 - end));
                let found = gather(&self.quads[first / 4..end.div_ceil(4)], &test) & lanes;
                (tested, run.start) = (tested + end - run.start, end);
                if visit_found(found, &self.sorted[first..], &mut visit).is_break() {
                    break;
                }
            }
        }
        tested
    }

    /// For a grid that has no cells.
    #[inline(always)]
    pub fn search_few_from(
        &self,
        start: usize,
        test: impl Fn(&Quad) -> BVec4A,
        mut visit: impl FnMut(&Entry) -> ControlFlow<()>,
    ) {
        let found = gather(&self.quads[start / 4..], &test) >> (start % 4);
        let lanes = u64::MAX.unbounded_shr((64 + start - self.entries.len()) as u32);
        _ = visit_found(found & lanes, &self.entries[start..], &mut visit);
    }

    /// Visits the entries within `margin` of one, so that each pair is met from only one of its sides.
    /// Gives about twice the number of pairs that were tested.
    #[inline(always)]
    pub fn search_pairs(&self, index: usize, margin: f32, visit: impl FnMut(&Entry) -> ControlFlow<()>) -> usize {
        let Entry { at, radius, row } = self.entries[index];
        let is_near = |quad: &Quad| quad.touching(at, radius + margin);
        if self.starts.is_empty() {
            self.search_few_from(index + 1, is_near, visit);
            return self.entries.len() - 1;
        }
        // The larger finds the pair, so that nobody searches wider than its own size needs.
        let test = |quad: &Quad| {
            let (own, is_later) = (Vec4::splat(radius), quad.row.cmpgt(Vec4::splat(row as f32)));
            (quad.radius.cmplt(own) | (quad.radius.cmpeq(own) & is_later)) & is_near(quad)
        };
        self.search(at, 2.0 * radius + margin, test, visit).saturating_sub(1)
    }
}

/// A bit for each of up to 64 entries. They are gathered before any is visited, so that testing has no branch to guess.
#[inline(always)]
fn gather(quads: &[Quad], test: &impl Fn(&Quad) -> BVec4A) -> u64 {
    quads.iter().rev().fold(0, |found, quad| found << 4 | u64::from(test(quad).bitmask()))
}

#[inline(always)]
fn visit_found(
    mut found: u64,
    entries: &[Entry],
    visit: &mut impl FnMut(&Entry) -> ControlFlow<()>,
) -> ControlFlow<()> {
    while found != 0 {
        visit(&entries[found.trailing_zeros() as usize])?;
        found &= found - 1;
    }
    ControlFlow::Continue(())
}

/// The stretches of sorted entries that a search goes through.
struct Runs {
    rows: Range<i32>,
    columns: Range<i32>,
    /// The large circles at first, and later the part of a row that wraps around.
    extra: Range<usize>,
}

impl Runs {
    #[inline(always)]
    fn new(grid: &Grid, centre: Vec2, reach: f32) -> Self {
        let [large, end] = *grid.starts.last_chunk().expect("the grid has cells");
        let (low, high) = ((centre - reach).max(grid.bounds[0]), (centre + reach).min(grid.bounds[1]));
        let first = grid.cell(low);
        let count = if low.cmple(high).all() { (grid.cell(high) - first + 1).min(grid.cells) } else { IVec2::ZERO };
        let left = first.x & (grid.cells.x - 1);
        Self { rows: first.y..first.y + count.y, columns: left..left + count.x, extra: large as usize..end as usize }
    }

    #[inline(always)]
    fn next(&mut self, grid: &Grid) -> Option<Range<usize>> {
        if !self.extra.is_empty() {
            return Some(std::mem::take(&mut self.extra));
        }
        let row = grid.slot(IVec2::new(0, self.rows.next()?));
        let start = |column: i32| grid.starts[row + column as usize] as usize;
        if self.columns.end > grid.cells.x {
            self.extra = start(0)..start(self.columns.end - grid.cells.x);
        }
        Some(start(self.columns.start)..start(self.columns.end.min(grid.cells.x)))
    }
}
