//! A set of a level's cells, at a bit each: what is selected, and what a tool is about to paint.

use std::ops::Range;

use glam::{IVec2, UVec2};

use crate::tiles::{BAND_ROWS, Motion};

/// The cells of one chunk: a word for each row, whose lowest bit is the leftmost cell.
pub(super) type Mask = [u64; BAND_ROWS as usize];
pub(super) const FULL: Mask = [u64::MAX; BAND_ROWS as usize];
pub(super) const NONE: Mask = [0; BAND_ROWS as usize];

/// Cells outside its size are never in it.
#[derive(Clone, Debug, Default)]
pub struct CellSet {
    size: UVec2,
    chunks: Vec<Option<Box<Mask>>>,
}

/// The stretches of set bits in a word.
pub(super) fn runs_of(mut word: u64) -> impl Iterator<Item = Range<usize>> {
    std::iter::from_fn(move || {
        let start = (word != 0).then(|| word.trailing_zeros())?;
        let end = start + (word >> start).trailing_ones();
        word &= !bits(0..end);
        Some(start as usize..end as usize)
    })
}

fn bits(range: Range<u32>) -> u64 {
    u64::MAX.checked_shr(u64::BITS - range.len() as u32).map_or(0, |ones| ones << range.start)
}

impl CellSet {
    pub fn none(size: impl Into<UVec2>) -> Self {
        let size: UVec2 = size.into();
        Self { size, chunks: vec![None; (size.x.div_ceil(BAND_ROWS) * size.y.div_ceil(BAND_ROWS)) as usize] }
    }

    pub fn all(size: impl Into<UVec2>) -> Self {
        let mut cells = Self::none(size);
        cells.insert_box([IVec2::ZERO, cells.size.as_ivec2()]);
        cells
    }

    pub fn size(&self) -> UVec2 {
        self.size
    }

    pub fn contains(&self, cell: IVec2) -> bool {
        let Some(cell) = UVec2::try_from(cell).ok().filter(|cell| cell.cmplt(self.size).all()) else { return false };
        self.mask((cell / BAND_ROWS).into())[(cell.y % BAND_ROWS) as usize] >> (cell.x % BAND_ROWS) & 1 == 1
    }

    pub fn count(&self) -> usize {
        self.masks().flat_map(|(_, mask)| mask).map(|word| word.count_ones() as usize).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.masks().next().is_none()
    }

    /// The first cell of the box around it, and the one past the last.
    pub fn bounds(&self) -> Option<[IVec2; 2]> {
        let of_chunk = |(chunk, mask): ([u32; 2], &Mask)| {
            let columns = mask.iter().fold(0, |all, word| all | word);
            let rows = (0..).zip(mask).fold(0u64, |all, (row, &word): (u32, _)| all | u64::from(word != 0) << row);
            let corner = UVec2::from(chunk) * BAND_ROWS;
            let low = UVec2::from([columns, rows].map(u64::trailing_zeros));
            [corner + low, corner + BAND_ROWS - UVec2::from([columns, rows].map(u64::leading_zeros))]
        };
        let around = self.masks().map(of_chunk).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
        around.map(|corners| corners.map(|corner| corner.as_ivec2()))
    }

    /// From the first cell up to, but without, the second.
    pub fn insert_box(&mut self, corners: [IVec2; 2]) {
        let [low, high] = corners.map(|corner| corner.clamp(IVec2::ZERO, self.size.as_ivec2()).as_uvec2());
        if low.cmpge(high).any() {
            return;
        }
        let within = |axis: usize, chunk: u32| {
            low[axis].saturating_sub(chunk * BAND_ROWS)..(high[axis] - chunk * BAND_ROWS).min(BAND_ROWS)
        };
        for band in low.y / BAND_ROWS..high.y.div_ceil(BAND_ROWS) {
            for column in low.x / BAND_ROWS..high.x.div_ceil(BAND_ROWS) {
                let (word, mask) = (bits(within(0, column)), self.mask_mut([column, band]));
                within(1, band).for_each(|row| mask[row as usize] |= word);
            }
        }
    }

    pub fn add(&mut self, other: &Self) {
        self.combine(other, |own, others| own | others);
    }

    pub fn subtract(&mut self, other: &Self) {
        self.combine(other, |own, others| own & !others);
    }

    pub fn intersect(&mut self, other: &Self) {
        self.combine(other, |own, others| own & others);
    }

    pub fn inverted(&self) -> Self {
        let mut rest = Self::all(self.size);
        rest.subtract(self);
        rest
    }

    /// Where the cells come to lie in a level of this size.
    pub fn moved(&self, motion: Motion, size: impl Into<UVec2>) -> Self {
        let (mut moved, to) = (Self::none(size), motion.of_cells());
        let mut insert = |first: IVec2, last: IVec2| {
            let (a, b) = (to(first), to(last));
            moved.insert_box([a.min(b), a.max(b) + 1]);
        };
        for (chunk, mask) in self.masks() {
            let mut corner = (UVec2::from(chunk) * BAND_ROWS).as_ivec2();
            for rows in mask.chunk_by(|a, b| a == b) {
                for run in runs_of(rows[0]) {
                    let last = IVec2::new(run.end as i32, rows.len() as i32) - 1;
                    insert(corner + IVec2::X * run.start as i32, corner + last);
                }
                corner.y += rows.len() as i32;
            }
        }
        moved
    }

    fn combine(&mut self, other: &Self, word: impl Fn(u64, u64) -> u64) {
        assert_eq!(self.size, other.size, "sets of one level are combined");
        for (own, others) in self.chunks.iter_mut().zip(&other.chunks).filter(|(a, b)| a.is_some() || b.is_some()) {
            let (own, others) = (own.get_or_insert_with(|| Box::new(NONE)), others.as_deref().unwrap_or(&NONE));
            own.iter_mut().zip(others).for_each(|(own, &others)| *own = word(*own, others));
        }
    }

    /// Each chunk that has any of the cells.
    pub(super) fn masks(&self) -> impl Iterator<Item = ([u32; 2], &Mask)> {
        let across = self.size.x.div_ceil(BAND_ROWS);
        let held = (0u32..).zip(&self.chunks).filter_map(|(index, mask)| Some((index, mask.as_deref()?)));
        held.filter(|(_, mask)| **mask != NONE).map(move |(index, mask)| ([index % across, index / across], mask))
    }

    pub(super) fn mask(&self, chunk: [u32; 2]) -> &Mask {
        self.chunks[self.index(chunk)].as_deref().unwrap_or(&NONE)
    }

    pub(super) fn mask_mut(&mut self, chunk: [u32; 2]) -> &mut Mask {
        let index = self.index(chunk);
        self.chunks[index].get_or_insert_with(|| Box::new(NONE))
    }

    fn index(&self, [column, band]: [u32; 2]) -> usize {
        (band * self.size.x.div_ceil(BAND_ROWS) + column) as usize
    }
}
