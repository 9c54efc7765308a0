//! Ways of moving the map that keep its grid: a flip or a quarter turn, then a shift.

use glam::{DVec2, IVec2};

use crate::tiles::{BAND_ROWS, Flips};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Motion {
    pub flips: Flips,
    /// In tiles.
    pub shift: DVec2,
}

impl Flips {
    pub const CLOCKWISE: Self = Self(Self::DIAGONAL.0 | Self::HORIZONTAL.0);
    pub const HALF_TURN: Self = Self(Self::VERTICAL.0 | Self::HORIZONTAL.0);
    pub const ANTICLOCKWISE: Self = Self(Self::DIAGONAL.0 | Self::VERTICAL.0);

    /// These flips, and after them the others.
    pub fn then(self, next: Self) -> Self {
        if next.has(Self::DIAGONAL) { self.across_the_diagonal() } else { self }.toggled(next)
    }

    pub fn inverse(self) -> Self {
        if self.has(Self::DIAGONAL) { self.across_the_diagonal() } else { self }
    }

    /// Whether left and right hands change places.
    pub fn mirrors(self) -> bool {
        self.0.count_ones() % 2 == 1
    }

    fn across_the_diagonal(self) -> Self {
        if self.has(Self::HORIZONTAL) == self.has(Self::VERTICAL) { self } else { self.toggled(Self::HALF_TURN) }
    }

    fn turn<T: std::ops::Neg<Output = T>>(self, [x, y]: [T; 2]) -> [T; 2] {
        let [x, y] = if self.has(Self::DIAGONAL) { [y, x] } else { [x, y] };
        [if self.has(Self::HORIZONTAL) { -x } else { x }, if self.has(Self::VERTICAL) { -y } else { y }]
    }
}

impl Motion {
    pub fn by(shift: impl Into<DVec2>) -> Self {
        Self { flips: Flips::default(), shift: shift.into() }
    }

    /// Leaves `centre` where it is.
    pub fn about(flips: Flips, centre: DVec2) -> Self {
        Self { flips, shift: centre - DVec2::from(flips.turn(centre.into())) }
    }

    /// Flips a box of cells, and puts its middle as near to `middle` as the grid allows.
    pub fn placing([low, high]: [IVec2; 2], flips: Flips, middle: DVec2) -> Self {
        let [low, high] = Self { flips, shift: DVec2::ZERO }.area([low, high].map(|corner| corner.as_dvec2()));
        Self { flips, shift: (middle - low.midpoint(high) + 0.5).floor() }
    }

    /// This motion, and after it the other.
    pub fn then(self, next: Self) -> Self {
        Self { flips: self.flips.then(next.flips), shift: next.place(self.shift) }
    }

    pub fn inverse(self) -> Self {
        let flips = self.flips.inverse();
        Self { flips, shift: -DVec2::from(flips.turn(self.shift.into())) }
    }

    pub fn place(self, place: DVec2) -> DVec2 {
        DVec2::from(self.flips.turn(place.into())) + self.shift
    }

    /// Takes and gives the top left corner and the bottom right.
    pub fn area(self, corners: [DVec2; 2]) -> [DVec2; 2] {
        let [a, b] = corners.map(|corner| self.place(corner));
        [a.min(b), a.max(b)]
    }

    /// The top left cell of the square that a chunk comes to cover.
    pub(super) fn corner_of_chunk(self, chunk: [u32; 2]) -> IVec2 {
        let (first, to) = (IVec2::from(chunk.map(|index| (index * BAND_ROWS) as i32)), self.of_cells());
        to(first).min(to(first + (BAND_ROWS - 1) as i32))
    }

    /// Where each cell goes. The shift should be of whole cells.
    pub fn of_cells(self) -> impl Fn(IVec2) -> IVec2 + Copy {
        let origin = self.place(DVec2::splat(0.5)).floor().as_ivec2();
        move |cell| IVec2::from(self.flips.turn(cell.into())) + origin
    }
}
