//! Finds the units around a point, for targeting and areas. It is rebuilt every tick.

use std::cell::Cell;

use glam::{Vec2, Vec4};

use super::grid::{Entry, Grid, Quad, Sorted};
use crate::{Team, Teams, world::Units};

#[derive(Debug, Default)]
pub(crate) struct SpatialIndex {
    by_row: Vec<Entry>,
    /// So that a search for enemies need not wade through friends.
    by_team: Vec<Grid>,
}

impl SpatialIndex {
    #[inline(never)]
    pub fn rebuild(&mut self, units: &Units, teams: usize, weapons: usize) {
        self.by_team.resize_with(teams, Grid::default);
        self.by_team.iter_mut().for_each(|grid| grid.entries.clear());
        self.by_row.clear();
        let circles = units.position.iter().zip(&units.radius).enumerate();
        let entries = circles.map(|(row, (&at, &radius))| Entry { at, radius, row: row as u32 });
        self.by_row.extend(entries.clone());
        entries.zip(&units.team).for_each(|(entry, team)| self.by_team[team.index()].entries.push(entry));
        self.by_team.iter_mut().for_each(|grid| grid.seal(weapons.max(units.len() - grid.entries.len())));
    }

    /// Whether a team was too piled up to be searched.
    pub fn is_piled(&self) -> bool {
        self.by_team.iter().any(Grid::is_piled)
    }

    /// If not, the circle touches no unit of `teams`.
    #[inline(always)]
    pub fn may_touch(&self, centre: Vec2, radius: f32, teams: Teams) -> bool {
        teams.iter().any(|team| self.by_team[team.index()].may_touch(centre, radius))
    }

    /// Visits every unit of `teams` that the circle touches.
    pub fn visit_touching(&self, centre: Vec2, radius: f32, teams: Teams, mut visit: impl FnMut(&Entry)) {
        for grid in teams.iter().map(|team| &self.by_team[team.index()]) {
            let touches = |quad: &Quad| quad.touching(centre, radius);
            match grid.sorted() {
                Some(sorted) => sorted.search(centre, radius + sorted.padding, touches, &mut visit),
                None => grid.search_few(touches, &mut visit),
            }
        }
    }

    /// The row of the accepted unit whose centre is nearest, of those that the circle touches.
    /// Of two as near, the older wins. A `guess` among those teams makes the search quicker, and never changes the answer.
    #[inline]
    pub fn nearest(
        &self,
        centre: Vec2,
        radius: f32,
        teams: Teams,
        guess: Option<usize>,
        accept: impl Fn(usize) -> bool,
    ) -> Option<usize> {
        let best = Cell::new((f32::INFINITY, 0));
        let consider = std::convert::identity(
            #[inline(always)]
            |entry: &Entry| {
                let rank = (entry.at.distance_squared(centre), entry.row);
                if rank < best.get() && accept(entry.row as usize) {
                    best.set(rank);
                }
            },
        );
        if let Some(entry) = guess.map(|row| &self.by_row[row]).filter(|entry| entry.touches(centre, radius)) {
            consider(entry);
        }
        let within = |quad: &Quad, limit: f32| {
            quad.touching(centre, radius) & quad.distance_squared(centre).cmple(Vec4::splat(limit))
        };
        for grid in teams.iter().map(|team| &self.by_team[team.index()]) {
            match grid.sorted() {
                None => grid.search_few(|quad| within(quad, best.get().0), consider),
                Some(grid) => close_in(
                    grid,
                    radius,
                    || best.get().0,
                    |reach, limit| grid.search(centre, reach, |quad| within(quad, limit), consider),
                ),
            }
        }
        best.get().0.is_finite().then_some(best.get().1 as usize)
    }

    pub fn of_team(&self, team: Team) -> &[Entry] {
        &self.by_team[team.index()].entries
    }

    pub fn count(&self, teams: Teams) -> usize {
        teams.iter().map(|team| self.of_team(team).len()).sum()
    }
}

/// In a crowd the nearest is close by, so the search begins small and widens.
/// `search` takes a reach and a squared distance, and `best` gives the least squared distance so far.
#[inline(never)]
fn close_in(grid: &Sorted, radius: f32, best: impl Fn() -> f32, search: impl Fn(f32, f32)) {
    let (mut reach, widest) = (grid.cell_size(), radius + grid.padding);
    while reach < widest && best().is_infinite() {
        search(reach * 1.001, reach * reach);
        if best().is_finite() {
            return;
        }
        reach = 2.0 * reach + grid.cell_size();
    }
    search(widest.min(best().sqrt() * 1.001), best());
}
