//! Effects on the units within a circle.

use glam::Vec2;

use super::{Cast, run};
use crate::{
    Event, Rules, Team, World,
    rules::{AreaRule, Filter},
};

impl World {
    /// Visits the row of each unit that a circle touches and that `team` may touch through `filter`.
    pub(crate) fn visit_admitted(
        &self,
        rules: &Rules,
        team: Team,
        filter: &Filter,
        centre: Vec2,
        radius: f32,
        mut visit: impl FnMut(usize),
    ) {
        self.scratch.index.visit_touching(centre, radius, rules.teams[team].side(filter.side), |entry| {
            if self.admits(rules, filter, entry.row as usize) {
                visit(entry.row as usize);
            }
        });
    }

    /// Chooses rows, then acts on each. Effects nest, so the rows wait on a stack that all of them share.
    pub(crate) fn for_each_chosen(
        &mut self,
        choose: impl FnOnce(&mut Self, &mut Vec<usize>, usize),
        mut act: impl FnMut(&mut Self, usize),
    ) {
        let mut rows = std::mem::take(&mut self.scratch.area_rows);
        let first = rows.len();
        choose(self, &mut rows, first);
        let last = rows.len();
        self.scratch.area_rows = rows;
        self.spend_effort((last - first) as u32);
        (first..last).for_each(|index| act(self, self.scratch.area_rows[index]));
        self.scratch.area_rows.truncate(first);
    }

    /// Sorts rows by their distance from a point. Of two as near, the older comes first.
    pub(crate) fn sort_by_distance(&self, rows: &mut [usize], from: Vec2) {
        rows.sort_unstable_by_key(|&row| (self.units.position[row].distance_squared(from).to_bits(), row));
    }
}

pub(super) fn run_in_area(world: &mut World, rules: &Rules, area: &AreaRule, cast: &Cast) {
    world.events.extend(area.flash.filter(|_| area.only.is_none()).map(|color| Event::Blast {
        at: cast.at,
        radius: area.radius,
        color,
    }));
    let choose = |world: &mut World, rows: &mut Vec<usize>, first: usize| {
        let spared = world.units.living(cast.target).filter(|_| area.spares_target);
        world.visit_admitted(rules, cast.team, &area.targets, cast.at, area.radius, |row| {
            rows.extend(Some(row).filter(|_| Some(row) != spared))
        });
        match area.only {
            None => rows[first..].sort_unstable(),
            Some((_, priority)) => {
                rows[first..].sort_unstable_by_key(|&row| world.standing(rules, priority, cast.team, cast.at, row))
            }
        }
        rows.truncate(area.only.map_or(usize::MAX, |(count, _)| first + count));
    };
    world.for_each_chosen(choose, |world, row| {
        let cast = Cast { from: cast.at, ..cast.on(world, row) };
        if let Some(color) = area.flash.filter(|_| area.only.is_some()) {
            world.events.push(Event::Blast { at: cast.at, radius: world.units.radius[row] * 1.5, color });
        }
        run(world, rules, &area.effects, &cast);
    });
}
