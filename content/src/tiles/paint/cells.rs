//! A set of a level's cells, at a bit each: what is selected, and what a tool is about to paint.

use std::ops::Range;

use glam::{IVec2, UVec2};

use crate::tiles::{BAND_ROWS, Flips, Motion};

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

fn turn_mask(mask: &mut Mask, flips: Flips) {
    if flips.has(Flips::DIAGONAL) {
        // Two quarters of the square change places, then two of each quarter, and so on.
        for width in [32, 16, 8, 4, 2, 1] {
            let left = u64::MAX / ((1 << width) + 1);
            for row in (0..mask.len()).filter(|row| row & width == 0) {
                let unlike = (mask[row] >> width ^ mask[row + width]) & left;
                mask[row] ^= unlike << width;
                mask[row + width] ^= unlike;
            }
        }
    }
    if flips.has(Flips::HORIZONTAL) {
        *mask = mask.map(u64::reverse_bits);
    }
    if flips.has(Flips::VERTICAL) {
        mask.reverse();
    }
}

/// The first cell of the box around a chunk's cells, of which there must be some, and the one past the last.
pub(super) fn bounds_in_chunk(chunk: [u32; 2], mask: &Mask) -> [IVec2; 2] {
    let columns = mask.iter().fold(0, |all, word| all | word);
    let rows = (0..).zip(mask).fold(0u64, |all, (row, &word): (u32, _)| all | u64::from(word != 0) << row);
    let corner = UVec2::from(chunk) * BAND_ROWS;
    let low = corner + UVec2::from([columns, rows].map(u64::trailing_zeros));
    let high = corner + BAND_ROWS - UVec2::from([columns, rows].map(u64::leading_zeros));
    [low.as_ivec2(), high.as_ivec2()]
}

/// Takes and gives boxes of cells.
pub(crate) fn around_both(a: [IVec2; 2], b: [IVec2; 2]) -> [IVec2; 2] {
    [a[0].min(b[0]), a[1].max(b[1])]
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
        self.masks().map(|(chunk, mask)| bounds_in_chunk(chunk, mask)).reduce(around_both)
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
        let mut moved = Self::none(size);
        for (chunk, mask) in self.masks() {
            let mut mask = *mask;
            turn_mask(&mut mask, motion.flips);
            moved.insert_mask(motion.corner_of_chunk(chunk), &mask);
        }
        moved
    }

    /// Adds a square of cells, which need not lie on a chunk.
    fn insert_mask(&mut self, corner: IVec2, mask: &Mask) {
        let (side, size) = (BAND_ROWS as i32, self.size.as_ivec2());
        for column in [0, 1].map(|next| corner.x.div_euclid(side) + next) {
            let (shift, room) = (corner.x - column * side, size.x - column * side);
            if column < 0 || room <= 0 || shift == -side {
                continue;
            }
            let on_level = bits(0..room.min(side) as u32);
            for (y, word) in (corner.y..).zip(mask).filter(|(y, _)| (0..size.y).contains(y)) {
                let word = if shift < 0 { word >> -shift } else { word << shift };
                self.mask_mut([column as u32, (y / side) as u32])[(y % side) as usize] |= word & on_level;
            }
        }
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
