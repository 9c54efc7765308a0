//! Sorts points into square cells.
//!
//! The cells wrap around, so their number follows the number of points and not the size of the map.

use std::ops::Range;

use glam::{IVec2, Vec2};

/// With this few points, looking at all of them is quicker than cells. One `u64` has a bit for each.
pub(super) const FEW: usize = 64;

/// The corners of a box that holds some points.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bounds([Vec2; 2]);

impl Default for Bounds {
    fn default() -> Self {
        Self([Vec2::MAX, Vec2::MIN])
    }
}

impl Bounds {
    pub fn with(self, point: Vec2) -> Self {
        self.union(Self([point; 2]))
    }

    pub fn union(self, other: Self) -> Self {
        Self([self.0[0].min(other.0[0]), self.0[1].max(other.0[1])])
    }
}

/// Says which cell a point is in. Keys rise along each row of cells, and then from row to row.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Layout {
    bounds: Bounds,
    /// Powers of two.
    size: IVec2,
    cells_per_tile: f32,
}

impl Layout {
    pub fn new(bounds: Bounds, cell_size: f32, points: usize) -> Self {
        let mut layout = Self { bounds, size: IVec2::ONE, cells_per_tile: 1.0 / cell_size };
        let wanted = layout.cell(bounds.0[1].max(bounds.0[0])) + 2;
        layout.size = wanted.map(|side| (side as u32).next_power_of_two() as i32);
        while layout.size.as_dvec2().element_product() > 4.0 * points.max(1) as f64 {
            layout.size /= if layout.size.x > layout.size.y { IVec2::new(2, 1) } else { IVec2::new(1, 2) };
        }
        layout
    }

    pub fn cell_size(&self) -> f32 {
        1.0 / self.cells_per_tile
    }

    /// The first row and column are left empty, so that a compact crowd touches no edge.
    #[inline(always)]
    fn cell(&self, point: Vec2) -> IVec2 {
        // Adding this leaves the nearest whole number in a float's low bits, which is quicker than a cast.
        const TWO_TO_THE_23: f32 = 8_388_608.0;
        let shifted = (point - self.bounds.0[0]) * self.cells_per_tile + (TWO_TO_THE_23 + 1.0);
        IVec2::from(shifted.to_array().map(|axis| (axis.to_bits() & 0x7f_ffff) as i32))
    }

    #[inline(always)]
    fn key_of_cell(&self, cell: IVec2) -> u32 {
        let wrapped = cell & (self.size - 1);
        (wrapped.y * self.size.x + wrapped.x) as u32
    }

    #[inline(always)]
    pub fn key(&self, point: Vec2) -> u32 {
        self.key_of_cell(self.cell(point))
    }

    /// For what is kept out of the cells. It sorts after them all.
    pub fn key_apart(&self) -> u32 {
        self.size.element_product() as u32
    }
}

#[derive(Debug, Default)]
pub(super) struct Cells {
    pub layout: Layout,
    /// Where each key's points begin in the sorted order, and then where the last end.
    starts: Vec<u32>,
}

impl Cells {
    /// Tells `place` the index of each key, in turn, and its place in the sorted order.
    #[inline(always)]
    pub fn sort(&mut self, keys: &[u32], mut place: impl FnMut(usize, u32)) {
        self.starts.clear();
        self.starts.resize(self.layout.key_apart() as usize + 2, 0);
        // Each start is written one place late, and moves to its own as the cell before it fills.
        let starts = &mut self.starts[1..];
        keys.iter().for_each(|&key| starts[key as usize] += 1);
        starts.iter_mut().fold(0, |before, start| before + std::mem::replace(start, before));
        for (index, &key) in keys.iter().enumerate() {
            let next = &mut starts[key as usize];
            place(index, *next);
            *next += 1;
        }
    }

    /// The most points in any one cell.
    pub fn fullest(&self) -> usize {
        let cells = &self.starts[..self.starts.len() - 1];
        cells.windows(2).map(|cell| (cell[1] - cell[0]) as usize).max().unwrap_or(0)
    }

    /// The places of the points that are kept out of the cells.
    pub fn apart(&self) -> Range<usize> {
        let [start, end] = *self.starts.last_chunk().expect("the points were sorted");
        start as usize..end as usize
    }

    /// Stretches of the sorted order that hold every point within `reach` on both axes, and none twice.
    #[inline(always)]
    pub fn around(&self, centre: Vec2, reach: f32) -> Runs<'_> {
        let (layout, Bounds([least, most])) = (&self.layout, self.layout.bounds);
        let (low, high) = ((centre - reach).max(least), (centre + reach).min(most));
        let first = layout.cell(low);
        let count = if low.cmple(high).all() { (layout.cell(high) - first + 1).min(layout.size) } else { IVec2::ZERO };
        let left = first.x & (layout.size.x - 1);
        Runs { cells: self, rows: first.y..first.y + count.y, columns: left..left + count.x, first: 0..0 }
    }

    /// The points that come after one in the sorted order, in its cell and the cells that touch that.
    /// Nothing at an edge, where the cells wrap around.
    #[inline(always)]
    pub fn following(&self, place: usize, point: Vec2) -> Option<[Range<usize>; 2]> {
        let (key, width) = (self.layout.key(point) as usize, self.layout.size.x as usize);
        let is_inside = (1..width - 1).contains(&(key & (width - 1))) && key > width;
        let &[below, _, _, end_below] = self.starts.get(key + width - 1..)?.first_chunk().filter(|_| is_inside)?;
        Some([place + 1..self.starts[key + 2] as usize, below as usize..end_below as usize])
    }
}

pub(super) struct Runs<'a> {
    cells: &'a Cells,
    rows: Range<i32>,
    columns: Range<i32>,
    /// Comes before the next row: at times the part of the last that wraps around.
    first: Range<usize>,
}

impl Runs<'_> {
    /// The same, and the points that are kept out of the cells.
    pub fn and_apart(self) -> Self {
        Self { first: self.cells.apart(), ..self }
    }
}

impl Iterator for Runs<'_> {
    type Item = Range<usize>;

    #[inline(always)]
    fn next(&mut self) -> Option<Range<usize>> {
        if !self.first.is_empty() {
            return Some(std::mem::take(&mut self.first));
        }
        let Cells { layout, starts } = self.cells;
        let row = layout.key_of_cell(IVec2::new(0, self.rows.next()?)) as usize;
        let start = |column: i32| starts[row + column as usize] as usize;
        if self.columns.end > layout.size.x {
            self.first = start(0)..start(self.columns.end - layout.size.x);
        }
        Some(start(self.columns.start)..start(self.columns.end.min(layout.size.x)))
    }
}
