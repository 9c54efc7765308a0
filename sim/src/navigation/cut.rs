//! Whether new walls would close a route. That needs no costs, so a flood answers sooner than a field.

use glam::Vec2;

use super::Terrain;

impl Terrain {
    /// Whether any of `starts` has a route to a goal now, and would have none with `walls`, which are on neither.
    pub(crate) fn would_cut_off(
        &self,
        walls: &[Vec2],
        starts: impl Iterator<Item = Vec2>,
        goals: impl Iterator<Item = Vec2>,
    ) -> bool {
        if walls.is_empty() || matches!(walls, &[wall] if self.has_way_around(wall)) {
            return false;
        }
        let goals: Vec<usize> = goals.map(|goal| self.index_at(goal)).collect();
        let unreached = |walls: &[Vec2], mut starts: Vec<usize>| {
            let mut is_dry = self.open_cells();
            walls.iter().for_each(|&wall| is_dry[self.index_at(wall)] = false);
            flood(&mut is_dry, self.stride(), &goals);
            starts.retain(|&start| is_dry[start]);
            starts
        };
        let stranded = unreached(walls, starts.map(|start| self.index_at(start)).collect());
        !stranded.is_empty() && unreached(&[], stranded.clone()) != stranded
    }
}

/// Routes never pass between walls that meet at a corner, so four neighbours join the same cells as eight.
fn flood(is_dry: &mut [bool], stride: usize, sources: &[usize]) {
    let (mut shore, mut next) = (sources.to_vec(), Vec::new());
    sources.iter().for_each(|&source| is_dry[source] = false);
    let mut count = shore.len();
    while count > 0 {
        next.resize(next.len().max(count * 4), 0);
        let mut found = 0;
        for &from in &shore[..count] {
            for cell in [from + 1, from + stride, from - 1, from - stride] {
                // Every neighbour is written down and only a dry one counted, which leaves no branch to guess.
                next[found] = cell;
                found += usize::from(std::mem::take(&mut is_dry[cell]));
            }
        }
        (shore, next, count) = (next, shore, found);
    }
}
