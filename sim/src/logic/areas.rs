//! Rectangles of the map, and a grid that finds those that hold a point.

use glam::{UVec2, Vec2};
use sandtable_content::defs;

use crate::rules::vector;

/// It holds its top and left edges, and not the other two.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Area {
    pub low: Vec2,
    pub high: Vec2,
}

impl From<&defs::Region> for Area {
    fn from(region: &defs::Region) -> Self {
        let low = vector(region.at);
        Self { low, high: low + Vec2::from(region.size.map(|side| side.0 as f32)) }
    }
}

impl Area {
    pub fn of_door(at: defs::Point, door: &defs::Door) -> Self {
        let low = vector(at).floor();
        Self { low, high: low + UVec2::from(door.size.map(|side| side.0)).as_vec2() }
    }

    pub fn contains(self, point: Vec2) -> bool {
        point.cmpge(self.low).all() && point.cmplt(self.high).all()
    }

    pub fn grown(self, margin: f32) -> Self {
        Self { low: self.low - margin, high: self.high + margin }
    }

    /// The middle of each cell whose corner it holds.
    pub fn cells(self) -> impl Iterator<Item = Vec2> {
        let [low, high] = [self.low, self.high].map(|corner| corner.ceil().as_ivec2());
        (low.y..high.y).flat_map(move |y| (low.x..high.x).map(move |x| Vec2::new(x as f32, y as f32) + 0.5))
    }

    /// A point of this that is in the cell with this middle, if the two overlap.
    pub(crate) fn point_in_cell(self, middle: Vec2) -> Option<Vec2> {
        let (low, high) = (self.low.max(middle - 0.5), self.high.min(middle + 0.5));
        low.cmplt(high).all().then(|| low.midpoint(high))
    }
}

/// The smallest side of a bucket, in cells.
const BUCKET: u32 = 4;
/// Buckets along a side. With this, a few areas that cover a large map take little memory.
const MOST_BUCKETS: u32 = 64;

/// Lists each area in every bucket that it overlaps, so a look costs only the areas that are near.
#[derive(Clone, Debug)]
pub(crate) struct AreaGrid<T> {
    side: UVec2,
    count: UVec2,
    buckets: Vec<Vec<(Area, T)>>,
}

impl<T: Copy> AreaGrid<T> {
    pub fn new(map: Vec2, areas: &[(Area, T)]) -> Self {
        let side = (map / MOST_BUCKETS as f32).ceil().as_uvec2().max(UVec2::splat(BUCKET));
        let count = map.as_uvec2() / side + 1;
        let buckets = vec![Vec::new(); if areas.is_empty() { 0 } else { count.element_product() as usize }];
        let mut grid = Self { side, count, buckets };
        for &(area, item) in areas {
            let (first, last) = (grid.bucket_at(area.low), grid.bucket_at(area.high));
            for (x, y) in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| (x, y))) {
                grid.buckets[(y * count.x + x) as usize].push((area, item));
            }
        }
        grid
    }

    fn bucket_at(&self, point: Vec2) -> UVec2 {
        (point.as_uvec2() / self.side).min(self.count - 1)
    }

    pub fn is_empty(&self) -> bool {
        self.buckets.is_empty()
    }

    /// Among these is every area that overlaps the point's cell.
    pub fn near(&self, point: Vec2) -> &[(Area, T)] {
        let bucket = self.bucket_at(point);
        self.buckets.get((bucket.y * self.count.x + bucket.x) as usize).map_or(&[], Vec::as_slice)
    }

    pub fn holding(&self, point: Vec2) -> impl Iterator<Item = T> {
        self.near(point).iter().filter(move |(area, _)| area.contains(point)).map(|&(_, item)| item)
    }
}
