//! The one spatial index, which serves collisions, targeting and areas. It is rebuilt every tick.
//!
//! Units are sorted into a grid that wraps around, so its size follows the number of units and
//! not the size of the map. Units too large for a cell are kept apart, so that one giant does not
//! widen every search.

use glam::{IVec2, Vec2};

use crate::{Team, Teams, world::Units};

/// With this few units, looking at all of them is quicker than a grid.
const FEW: usize = 48;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    pub at: Vec2,
    pub radius: f32,
    pub row: u32,
}

#[derive(Debug, Default)]
pub(crate) struct SpatialIndex {
    /// Sorted by cell, with the large units after the last cell.
    entries: Vec<Entry>,
    /// Where each cell's entries begin, then where the large ones do.
    starts: Vec<u32>,
    /// Powers of two.
    cells: IVec2,
    cells_per_tile: f32,
    /// The largest radius of a unit in a cell.
    padding: f32,
    by_team: Vec<Vec<Entry>>,
    cell_of_row: Vec<u32>,
}

impl SpatialIndex {
    pub fn rebuild(&mut self, units: &Units, teams: usize) {
        let entries =
            (0..).zip(units.position.iter().zip(&units.radius)).map(|(row, (&at, &radius))| Entry { at, radius, row });
        self.by_team.resize_with(teams, Vec::new);
        self.by_team.iter_mut().for_each(Vec::clear);
        self.entries.clear();
        self.starts.clear();
        for (entry, team) in entries.clone().zip(&units.team) {
            self.by_team[team.index()].push(entry);
            self.entries.push(entry);
        }
        if units.len() <= FEW {
            return;
        }
        self.choose_grid(units);
        let large = self.cells.element_product() as u32;
        let mut cell_of_row = std::mem::take(&mut self.cell_of_row);
        cell_of_row.clear();
        cell_of_row.extend(
            entries
                .clone()
                .map(|entry| if entry.radius > self.padding { large } else { self.slot(self.cell(entry.at)) as u32 }),
        );
        self.starts.resize(large as usize + 2, 0);
        cell_of_row.iter().for_each(|&cell| self.starts[cell as usize + 1] += 1);
        // Each start is written one place late, and moves to its own as the cell before it fills.
        self.starts.iter_mut().fold(0, |before, start| before + std::mem::replace(start, before));
        for (entry, &cell) in entries.zip(&cell_of_row) {
            let next = &mut self.starts[cell as usize + 1];
            self.entries[*next as usize] = entry;
            *next += 1;
        }
        self.cell_of_row = cell_of_row;
    }

    fn choose_grid(&mut self, units: &Units) {
        let typical = units.radius.iter().sum::<f32>() / units.len() as f32;
        self.padding = units.radius.iter().copied().filter(|&radius| radius <= typical * 3.0).fold(0.0, f32::max);
        self.cells_per_tile = 1.0 / (typical * 2.5);
        let (low, high) =
            units.position.iter().fold((Vec2::MAX, Vec2::MIN), |(low, high), &at| (low.min(at), high.max(at)));
        let wanted = self.cell(high) - self.cell(low) + 1;
        self.cells = wanted.map(|side| (side as u32).next_power_of_two() as i32);
        while i64::from(self.cells.x) * i64::from(self.cells.y) > 4 * units.len() as i64 {
            self.cells /= if self.cells.x > self.cells.y { IVec2::new(2, 1) } else { IVec2::new(1, 2) };
        }
    }

    fn cell(&self, point: Vec2) -> IVec2 {
        (point * self.cells_per_tile).as_ivec2()
    }

    fn slot(&self, cell: IVec2) -> usize {
        let wrapped = cell & (self.cells - 1);
        (wrapped.y * self.cells.x + wrapped.x) as usize
    }

    /// The first cell and the number of cells that hold the centres within `reach` of a point.
    fn span(&self, centre: Vec2, reach: f32) -> (IVec2, IVec2) {
        let first = self.cell((centre - reach).max(Vec2::ZERO));
        (first, (self.cell(centre + reach) - first + 1).clamp(IVec2::ZERO, self.cells))
    }

    /// Visits the large units, and every other whose centre is within `reach` on both axes.
    /// It may visit more, but none twice.
    pub fn visit_centres_near(&self, centre: Vec2, reach: f32, mut visit: impl FnMut(&[Entry])) {
        let Some(&[large, _]) = self.starts.last_chunk() else { return visit(&self.entries) };
        let (first, count) = self.span(centre, reach);
        let before_wrap = count.x.min(self.cells.x - (first.x & (self.cells.x - 1)));
        let mut visit_cells = |start: IVec2, len: i32| {
            let slot = self.slot(start);
            visit(&self.entries[self.starts[slot] as usize..self.starts[slot + len as usize] as usize]);
        };
        for y in first.y..first.y + count.y {
            visit_cells(IVec2::new(first.x, y), before_wrap);
            if before_wrap < count.x {
                visit_cells(IVec2::new(0, y), count.x - before_wrap);
            }
        }
        visit(&self.entries[large as usize..]);
    }

    /// Visits every unit of `teams` that the circle touches.
    pub fn visit_touching(
        &self,
        units: &Units,
        centre: Vec2,
        radius: f32,
        teams: Teams,
        mut visit: impl FnMut(&Entry, f32),
    ) {
        let mut test = |entry: &Entry, is_wanted: &dyn Fn() -> bool| {
            let distance_squared = entry.at.distance_squared(centre);
            if distance_squared <= (radius + entry.radius) * (radius + entry.radius) && is_wanted() {
                visit(entry, distance_squared);
            }
        };
        let reach = radius + self.padding;
        if self.starts.is_empty() || self.count(teams) < self.span(centre, reach).1.element_product() as usize {
            teams.iter().flat_map(|team| self.of_team(team)).for_each(|entry| test(entry, &|| true));
        } else {
            self.visit_centres_near(centre, reach, |entries| {
                entries.iter().for_each(|entry| test(entry, &|| teams.contains(units.team[entry.row as usize])));
            });
        }
    }

    /// The row of the accepted unit whose centre is nearest, of those that the circle touches.
    /// Of two as near, the older wins.
    pub fn nearest(
        &self,
        units: &Units,
        centre: Vec2,
        radius: f32,
        teams: Teams,
        accept: impl Fn(usize) -> bool,
    ) -> Option<usize> {
        // In a crowd the nearest is close by, so the search begins small and widens.
        let mut searched = if self.count(teams) <= FEW { radius } else { radius.min(2.0 / self.cells_per_tile) };
        loop {
            let mut best = (f32::INFINITY, 0);
            self.visit_touching(units, centre, searched, teams, |entry, distance_squared| {
                if (distance_squared, entry.row) < best && accept(entry.row as usize) {
                    best = (distance_squared, entry.row);
                }
            });
            if searched >= radius || best.0 <= searched * searched {
                return best.0.is_finite().then_some(best.1 as usize);
            }
            searched = radius.min(searched * 3.0);
        }
    }

    pub fn of_team(&self, team: Team) -> &[Entry] {
        &self.by_team[team.index()]
    }

    pub fn count(&self, teams: Teams) -> usize {
        teams.iter().map(|team| self.of_team(team).len()).sum()
    }
}
