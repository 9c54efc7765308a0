//! Grows nodes outward from the middle, and joins them with roads that do not cross.
//!
//! Each node buds within a road's length of an earlier one, so the nodes can be joined. A road is left out only where a
//! third node is nearer to both of its ends than they are to each other, so they still are.

use std::f64::consts::TAU;

use glam::DVec2;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::grid::Grid;
use crate::defs::{GraphGenerator, Symmetry};

/// Directions in which a node tries to bud.
const TRIES: u32 = 14;
/// How far a bud and a road can reach, against the gap between nodes.
const BUD_REACH: f64 = 1.35;
const ROAD_REACH: f64 = 2.1;

pub(super) struct Scatter {
    /// Whole numbers, around the origin.
    pub points: Vec<DVec2>,
    grid: Grid,
    gap: f64,
    longest_road: f64,
}

impl Symmetry {
    /// What multiplies a place to give each of its images, itself first.
    pub(super) fn images(self) -> &'static [DVec2] {
        const ACROSS: DVec2 = DVec2::new(-1.0, 1.0);
        const DOWN: DVec2 = DVec2::new(1.0, -1.0);
        match self {
            Self::None => &[DVec2::ONE],
            Self::Mirror => &[DVec2::ONE, ACROSS],
            Self::HalfTurn => &[DVec2::ONE, DVec2::NEG_ONE],
            Self::Quarters => &[DVec2::ONE, DVec2::NEG_ONE, ACROSS, DOWN],
        }
    }
}

impl Scatter {
    /// As many of the nodes as fit within `room` of the origin, more than `gap` apart.
    pub fn grow(settings: &GraphGenerator, room: DVec2, gap: f64, longest_road: f64) -> Self {
        let (count, images) = (settings.nodes.0 as usize, settings.symmetry.images());
        let longest_road = longest_road.min(gap * ROAD_REACH);
        let mut scatter = Self { points: Vec::new(), grid: Grid::new(-room, room, count), gap, longest_road };
        if core(count, images.len(), gap).iter().any(|at| at.abs().cmpgt(room).any()) {
            return scatter;
        }
        core(count, images.len(), gap).into_iter().for_each(|at| scatter.add(at));

        let mut rolls = 0u64;
        let mut roll = || {
            rolls += 1;
            (xxh3_64_with_seed(&rolls.to_le_bytes(), settings.seed.0.into()) >> 11) as f64 / (1u64 << 53) as f64
        };
        let direction = |turns: f64| DVec2::new(libm::cos(turns * TAU), libm::sin(turns * TAU));
        let (turn, reach) = (direction(1.0 / f64::from(TRIES)), longest_road.min(gap * BUD_REACH));
        let mut next = 0;
        while let Some(&parent) = scatter.points.get(next) {
            let mut heading = direction(roll());
            for _ in 0..TRIES {
                heading = turn.rotate(heading);
                let at = (parent + heading * (gap + (reach - gap) * roll())).round();
                let is_clear_of_images = || images[1..].iter().all(|&image| (at * image).distance(at) > gap);
                if scatter.points.len() < count
                    && at.abs().cmple(room).all()
                    && scatter.can_join(at, parent)
                    && is_clear_of_images()
                    && scatter.has_room_at(at)
                {
                    images.iter().for_each(|&image| scatter.add(at * image));
                }
            }
            next += 1;
        }
        scatter
    }

    fn add(&mut self, at: DVec2) {
        self.points.push(at);
        self.grid.add(at);
    }

    fn has_room_at(&self, at: DVec2) -> bool {
        !self.grid.any(at, self.gap, |other| self.points[other].distance_squared(at) <= self.gap * self.gap + 0.5)
    }

    fn can_join(&self, a: DVec2, b: DVec2) -> bool {
        a.distance_squared(b) < self.longest_road * self.longest_road - 0.5
    }

    /// Two nodes are joined if no third lies in the lens between them, which is the thinner the higher the `density`.
    pub fn roads(&self, density: f64) -> Vec<[u32; 2]> {
        let width = 2.0 - 0.99 * density.sqrt();
        let is_toward = |third: DVec2, end: DVec2| third.length_squared() < width * third.dot(end);
        let (mut roads, mut near) = (Vec::new(), Vec::new());
        for (from, &at) in self.points.iter().enumerate() {
            near.clear();
            self.grid.any(at, self.longest_road, |other| {
                if other != from && self.can_join(at, self.points[other]) {
                    near.push((other, self.points[other] - at));
                }
                false
            });
            for &(to, end) in near.iter().filter(|(to, _)| *to > from) {
                if !near
                    .iter()
                    .any(|&(other, third)| other != to && is_toward(third, end) && is_toward(third - end, -end))
                {
                    roads.push([from as u32, to as u32]);
                }
            }
        }
        roads
    }
}

/// The first nodes, which tie the images together and leave a number that the images divide.
fn core(count: usize, images: usize, gap: f64) -> Vec<DVec2> {
    let (half, whole) = ((gap / 2.0).floor() + 1.0, gap.floor() + 1.0);
    let pair = |x: f64, y: f64| [DVec2::new(x, y), DVec2::new(-x, y)];
    match (images, count % images) {
        (1, _) | (_, 1) => vec![DVec2::ZERO],
        (2, _) | (_, 2) => pair(half, 0.0).into(),
        (_, 3) => [&[DVec2::ZERO][..], &pair(whole, 0.0)].concat(),
        _ => [pair(half, half), pair(half, -half)].concat(),
    }
}
