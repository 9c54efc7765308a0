//! Takes drawn walls away again where they would close a route.
//!
//! Testing each wall as it is laid would take a search per cell. Instead each has a random strength, and a flood
//! breaks the weakest wall on its shore whenever it is stuck. Only those on its way to a goal stay broken.
//! Routes never pass between walls that meet at a corner, so four neighbours join the same cells as eight.

use std::collections::{BTreeSet, VecDeque};

use crate::tiles::Cell;

const STRENGTHS: u32 = u64::BITS;

/// How hard a cell is for the flood to enter.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Passage(u8);

impl Passage {
    pub const OPEN: Self = Self(0);
    /// A wall that is not the generator's to take away.
    pub const CLOSED: Self = Self(u8::MAX);

    pub fn drawn_wall(roll: u32) -> Self {
        Self(1 + (roll % (STRENGTHS - 1)) as u8)
    }
}

/// How the flood came to a cell: a step's place in [`Passages::steps`], or one of these.
const SOURCE: u8 = 4;
const DRY: u8 = 5;

pub(super) struct Passages {
    /// With a closed border, which spares the flood a bounds test.
    cells: Vec<Passage>,
    stride: usize,
}

impl Passages {
    pub fn new([width, height]: [u32; 2]) -> Self {
        let stride = width as usize + 2;
        Self { cells: vec![Passage::CLOSED; stride * (height as usize + 2)], stride }
    }

    pub fn set(&mut self, cell: Cell, passage: Passage) {
        let index = self.index(cell);
        self.cells[index] = passage;
    }

    /// Gives every spawnpoint a way to some exit and every exit a way from some spawnpoint, as far as closed cells
    /// allow. `on_opened` is told each drawn wall that must go.
    pub fn join(mut self, spawnpoints: &[Cell], exits: &[Cell], mut on_opened: impl FnMut(Cell)) {
        let [spawnpoints, exits]: [BTreeSet<usize>; 2] = [spawnpoints, exits].map(|cells| {
            cells.iter().map(|&cell| self.index(cell)).filter(|&index| self.cells[index] != Passage::CLOSED).collect()
        });
        let used_exits = self.open_ways(&exits, &spawnpoints, &mut on_opened);
        self.open_ways(&spawnpoints, &(&exits - &used_exits), &mut on_opened);
    }

    /// Gives the sources from which the ways start.
    fn open_ways(
        &mut self,
        sources: &BTreeSet<usize>,
        goals: &BTreeSet<usize>,
        on_opened: &mut impl FnMut(Cell),
    ) -> BTreeSet<usize> {
        let mut used = BTreeSet::new();
        if sources.is_empty() || goals.is_empty() {
            return used;
        }
        let mut came_by = self.flood(sources, goals);
        for mut index in goals.iter().copied() {
            // Drying the cells behind it ends a way where it joins an earlier one.
            while let Some(step) = self.steps().get(usize::from(came_by[index])) {
                if std::mem::replace(&mut self.cells[index], Passage::OPEN) != Passage::OPEN {
                    on_opened([(index % self.stride) as u32 - 1, (index / self.stride) as u32 - 1]);
                }
                came_by[index] = DRY;
                index = index.wrapping_add_signed(-step);
            }
            used.extend((came_by[index] == SOURCE).then_some(index));
        }
        used
    }

    /// Spreads until it has come to every goal, and gives how it came to each cell.
    fn flood(&self, sources: &BTreeSet<usize>, goals: &BTreeSet<usize>) -> Vec<u8> {
        let mut came_by = vec![DRY; self.cells.len()];
        let mut dry_goals: Vec<usize> = goals.iter().copied().collect();
        // A queue for each strength, and a bit for each that holds anything.
        let (mut shore, mut filled) = (vec![VecDeque::new(); STRENGTHS as usize], 1u64);
        for &index in sources {
            came_by[index] = SOURCE;
            shore[0].push_back(index as u32);
        }
        while filled != 0 && !dry_goals.is_empty() {
            let Some(from) = shore[filled.trailing_zeros() as usize].pop_front() else {
                filled &= filled - 1;
                continue;
            };
            for (way, step) in (0..).zip(self.steps()) {
                let index = (from as usize).wrapping_add_signed(step);
                let passage = self.cells[index];
                if came_by[index] == DRY && passage != Passage::CLOSED {
                    came_by[index] = way;
                    shore[usize::from(passage.0)].push_back(index as u32);
                    filled |= 1 << passage.0;
                }
            }
            while dry_goals.pop_if(|goal| came_by[*goal] != DRY).is_some() {}
        }
        came_by
    }

    fn steps(&self) -> [isize; 4] {
        [1, self.stride as isize, -1, -(self.stride as isize)]
    }

    fn index(&self, [x, y]: Cell) -> usize {
        (y as usize + 1) * self.stride + x as usize + 1
    }
}
