//! What each cell of a level means.

use std::ops::Range;

use glam::{IVec2, Vec2, Vec4};
use sandtable_content::{Id, Project, defs};

/// A unit keeps at most this far from walls, so that any unit fits through any gap that a route takes.
pub(crate) const MAX_CLEARANCE: f32 = 0.45;

/// A tile's place among the project's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TileKey(usize);

impl TileKey {
    pub(crate) fn of(project: &Project, id: &Id) -> Self {
        Self(project.tiles.keys().take_while(|other| *other != id).count())
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ground {
    /// Nothing where no tile gives the cell a meaning.
    pub tile: Option<TileKey>,
    pub solid: bool,
    pub buildable: bool,
    pub speed: f32,
    /// What crossing the cell adds to a route.
    pub cost: f32,
}

impl From<&defs::Tile> for Ground {
    fn from(tile: &defs::Tile) -> Self {
        Self {
            tile: None,
            solid: tile.solid,
            buildable: tile.buildable && !tile.solid,
            speed: tile.speed.0 as f32,
            cost: (tile.route_cost.0 / tile.speed.0) as f32,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Terrain {
    size: IVec2,
    /// An index into `grounds` for each cell, and for a solid border that spares every search a bounds test.
    cells: Vec<u16>,
    grounds: Vec<Ground>,
    /// The cost of each ground, which is endless for a wall.
    steps: Vec<f32>,
    has_walls: bool,
    changes_speed: bool,
    /// For each row, the rows around it in which all cells are open and cost the same. Empty if its own are not.
    even_rows: Vec<Range<u32>>,
}

const BORDER: u16 = 0;
const UNPAINTED: u16 = 1;

impl Terrain {
    pub fn new(project: &Project, level: &Id) -> Self {
        let [width, height] = project.levels[level].cells();
        let open = Ground::from(&defs::Tile::default());
        let mut terrain = Self {
            size: IVec2::new(width as i32, height as i32),
            cells: vec![BORDER; (width as usize + 2) * (height as usize + 2)],
            grounds: vec![Ground { solid: true, buildable: false, ..open }, open],
            steps: vec![f32::INFINITY, open.cost],
            has_walls: false,
            changes_speed: false,
            even_rows: Vec::new(),
        };
        let layers: Vec<_> = (project.layers_of(level))
            .map(|(_, layer)| {
                (
                    layer,
                    layer
                        .palette()
                        .map(|tile| {
                            project.meaning(tile).map(|(id, tile)| {
                                terrain.number(Ground { tile: Some(TileKey::of(project, id)), ..tile.into() })
                            })
                        })
                        .collect::<Vec<_>>(),
                )
            })
            .collect();
        for y in 0..height {
            let start = terrain.index(IVec2::new(0, y as i32));
            let row = &mut terrain.cells[start..start + width as usize];
            row.fill(UNPAINTED);
            for (layer, meanings) in &layers {
                for (x, slots) in layer.row(y).take_while(|(x, _)| *x < width) {
                    for (cell, slot) in row[x as usize..].iter_mut().zip(slots) {
                        *cell = slot.palette_index().and_then(|index| meanings[index]).unwrap_or(*cell);
                    }
                }
            }
            let grounds = || row.iter().map(|&cell| &terrain.grounds[usize::from(cell)]);
            let cost = terrain.grounds[usize::from(row[0])].cost;
            let is_even = grounds().all(|ground| !ground.solid && ground.cost == cost);
            terrain.has_walls = terrain.has_walls || grounds().any(|ground| ground.solid);
            let above = terrain.even_rows.last().filter(|_| terrain.ground(start - terrain.stride()).cost == cost);
            terrain.even_rows.push(if is_even { above.map_or(y, |rows| rows.start)..y + 1 } else { y + 1..y + 1 });
        }
        terrain.close_even_rows();
        terrain
    }

    fn number(&mut self, ground: Ground) -> u16 {
        let known = self.grounds.iter().position(|known| *known == ground);
        known.unwrap_or_else(|| {
            self.grounds.push(ground);
            self.changes_speed |= ground.speed != 1.0;
            self.steps.push(if ground.solid { f32::INFINITY } else { ground.cost });
            self.grounds.len() - 1
        }) as u16
    }

    /// The same, with walls on the cells that hold these points.
    pub fn with_walls(&self, points: &[Vec2]) -> Self {
        let mut terrain = self.clone();
        let mut is_row_walled = vec![false; self.even_rows.len()];
        for &point in points {
            let wall = Ground { solid: true, buildable: false, ..*self.ground_at(point) };
            terrain.cells[self.index_at(point)] = terrain.number(wall);
            is_row_walled[self.cell_at(point).y as usize] = true;
            terrain.has_walls = true;
        }
        let mut first_free = 0;
        for ((y, rows), is_walled) in (0..).zip(&mut terrain.even_rows).zip(is_row_walled) {
            first_free = if is_walled { y + 1 } else { first_free };
            *rows = rows.start.max(first_free)..y + 1;
        }
        terrain.close_even_rows();
        terrain
    }

    /// Gives each row the end of its stretch, once all have their starts.
    fn close_even_rows(&mut self) {
        for y in (1..self.even_rows.len()).rev() {
            if self.even_rows[y].start < y as u32 {
                self.even_rows[y - 1].end = self.even_rows[y].end;
            }
        }
    }

    /// Whether the open cells beside a cell are joined by those around it, so that a wall there parts nothing.
    pub(super) fn has_way_around(&self, point: Vec2) -> bool {
        let [sides, corners] = self.steps_around(self.index_at(point)).map(|four| four.to_array().map(f32::is_finite));
        let is_last_of_its_group = |&side: &usize| sides[side] && !(corners[side] && sides[(side + 1) % 4]);
        (0..4).filter(is_last_of_its_group).count() <= 1
    }

    /// For each cell by its index, whether a walker can enter it.
    pub(super) fn open_cells(&self) -> Vec<bool> {
        self.cells.iter().map(|&cell| !self.grounds[usize::from(cell)].solid).collect()
    }

    pub(super) fn cheapest_step(&self) -> f32 {
        self.steps.iter().copied().fold(f32::MAX, f32::min)
    }

    /// What it costs to enter the four cells beside one, clockwise from the right, and the corner that follows each.
    #[inline(always)]
    pub(super) fn steps_around(&self, index: usize) -> [Vec4; 2] {
        let stride = self.stride();
        let square = &self.cells[index - stride - 1..][..2 * stride + 3];
        let step = |x: usize, y: usize| self.steps[usize::from(square[y * stride + x])];
        [
            Vec4::new(step(2, 1), step(1, 2), step(0, 1), step(1, 0)),
            Vec4::new(step(2, 2), step(0, 2), step(0, 0), step(2, 0)),
        ]
    }

    /// Whether a level's terrain is known to be the same in both projects, without building it.
    pub fn is_same_in(a: &Project, b: &Project, level: &Id) -> bool {
        let layers = |project| Project::layers_of(project, level).map(|(_, tiles)| tiles);
        a.levels.get(level).map(|level| level.size) == b.levels.get(level).map(|level| level.size)
            && (a.tiles == b.tiles && a.tilesets == b.tilesets)
            && layers(a).count() == layers(b).count()
            && layers(a).zip(layers(b)).all(|(a, b)| a.shares_all(b))
    }

    pub fn size(&self) -> Vec2 {
        self.size.as_vec2()
    }

    pub(crate) fn has_walls(&self) -> bool {
        self.has_walls
    }

    pub fn contains(&self, point: Vec2) -> bool {
        point.cmpge(Vec2::ZERO).all() && point.cmplt(self.size()).all()
    }

    /// The cell that holds `point`, or the nearest one on the map.
    pub fn cell_at(&self, point: Vec2) -> IVec2 {
        // Every side fits in 16 bits, and that conversion is the quickest.
        IVec2::new((point.x as u16).into(), (point.y as u16).into()).min(self.size - 1)
    }

    pub fn ground_at(&self, point: Vec2) -> &Ground {
        self.ground(self.index_at(point))
    }

    /// What the ground multiplies a walker's speed by.
    #[inline(always)]
    pub(crate) fn speed_at(&self, point: Vec2) -> f32 {
        if self.changes_speed { self.ground_at(point).speed } else { 1.0 }
    }

    pub(crate) fn index_at(&self, point: Vec2) -> usize {
        self.index(self.cell_at(point))
    }

    fn index(&self, cell: IVec2) -> usize {
        (cell.y + 1) as usize * self.stride() + (cell.x + 1) as usize
    }

    pub(super) fn stride(&self) -> usize {
        self.size.x as usize + 2
    }

    pub(super) fn cell_count(&self) -> usize {
        self.cells.len()
    }

    pub(super) fn ground(&self, index: usize) -> &Ground {
        &self.grounds[usize::from(self.cells[index])]
    }

    pub(super) fn centre(&self, index: usize) -> Vec2 {
        let (index, stride) = (index as u32, self.stride() as u32);
        Vec2::new((index % stride) as f32, (index / stride) as f32) - 0.5
    }

    /// Whether a unit of this radius can walk straight between two points, over cells that cost at most `cost`.
    pub(super) fn is_walkable(&self, from: Vec2, to: Vec2, radius: f32, cost: f32) -> bool {
        let [top, bottom] =
            [from.min(to) - MAX_CLEARANCE, from.max(to) + MAX_CLEARANCE].map(|corner| self.cell_at(corner).y);
        if (!self.has_walls && cost == f32::INFINITY)
            || (self.even_rows[bottom as usize].start <= top as u32 && self.ground_at(to).cost <= cost)
        {
            return true;
        }
        // A little less than the clearance, so that a unit which touches a wall can still walk along it.
        let side = (to - from).normalize_or_zero().perp() * radius.min(MAX_CLEARANCE) * 0.9;
        let from = self.skip_even_rows(from, to, cost);
        let to = self.skip_even_rows(to, from, cost);
        [Vec2::ZERO, side, -side].iter().all(|&side| self.is_line_open(from + side, to + side, cost))
    }

    pub(crate) fn is_open_between(&self, from: Vec2, to: Vec2) -> bool {
        !self.has_walls || self.is_line_open(from, to, f32::INFINITY)
    }

    /// How far a walker gets `toward` a point over even rows that cost at most `cost`, where nothing can block it.
    fn skip_even_rows(&self, from: Vec2, toward: Vec2, cost: f32) -> Vec2 {
        let cell = self.cell_at(from);
        let rows = &self.even_rows[cell.y as usize];
        let (top, bottom) = (rows.start as f32 + MAX_CLEARANCE, rows.end as f32 - MAX_CLEARANCE);
        if !(top..=bottom).contains(&from.y) || self.ground(self.index(cell)).cost > cost {
            return from;
        }
        let y = toward.y.clamp(top, bottom);
        if y == toward.y { toward } else { from.lerp(toward, (y - from.y) / (toward.y - from.y)) }
    }

    fn is_line_open(&self, from: Vec2, to: Vec2, cost: f32) -> bool {
        let (start, end) = (self.cell_at(from), self.cell_at(to));
        // For one axis: the cells to cross, what each adds to the index, and the shares of the line to the next and of each.
        let along = |start: i32, end: i32, from: f32, to: f32, stride: isize| {
            let (edge, per_cell) = (start + i32::from(end > start), (to - from).abs().recip());
            let step = if end > start { stride } else { -stride };
            (start.abs_diff(end), step, (edge as f32 - from).abs() * per_cell, per_cell)
        };
        let (mut columns, right, mut next_column, per_column) = along(start.x, end.x, from.x, to.x, 1);
        let (mut rows, down, mut next_row, per_row) = along(start.y, end.y, from.y, to.y, self.stride() as isize);
        let mut cell = self.index(start);
        while columns + rows > 0 {
            if rows == 0 || (columns > 0 && next_column < next_row) {
                (cell, columns, next_column) = (cell.wrapping_add_signed(right), columns - 1, next_column + per_column);
            } else {
                (cell, rows, next_row) = (cell.wrapping_add_signed(down), rows - 1, next_row + per_row);
            }
            let ground = self.ground(cell);
            if ground.solid || ground.cost > cost {
                return false;
            }
        }
        true
    }

    /// The nearest place at which a unit of this radius is on the map. The edge is a wall like any other.
    pub(crate) fn keep_inside(&self, point: Vec2, radius: f32) -> Vec2 {
        let margin = Vec2::splat(radius.min(MAX_CLEARANCE));
        point.max(margin).min(self.size() - margin)
    }

    /// Where a walker ends up that tries to move by `step`: it slides along walls, and never passes one.
    /// One that stands in a wall moves freely until it is out.
    pub(crate) fn slide(&self, mut point: Vec2, step: Vec2, radius: f32) -> Vec2 {
        if !self.has_walls {
            return self.keep_inside(point + step, radius);
        }
        let clearance = radius.min(MAX_CLEARANCE);
        let longest = step.abs().max_element();
        let parts = if longest < MAX_CLEARANCE { 1 } else { (longest / MAX_CLEARANCE).min(4096.0) as u32 + 1 };
        let part = if parts == 1 { step } else { step / parts as f32 };
        for _ in 0..parts {
            let (before, mut cell) = (point, self.cell_at(point));
            let (is_trapped, free) = (self.ground(self.index(cell)).solid, self.keep_inside(point + part, radius));
            let corner = cell.as_vec2();
            if is_trapped || (free.cmpge(corner) & free.cmplt(corner + 1.0)).all() {
                point = free;
            } else {
                // One axis at a time, so that no step cuts between two walls that meet at a corner.
                for along in [Vec2::new(part.x, 0.0), Vec2::new(0.0, part.y)] {
                    let next = self.keep_inside(point + along, radius);
                    point = if self.ground_at(next).solid { point } else { next };
                }
                cell = self.cell_at(point);
            }
            if !is_trapped {
                point = self.away_from_walls(point, cell, clearance);
            }
            if point == before {
                break;
            }
        }
        point
    }

    fn away_from_walls(&self, mut point: Vec2, cell: IVec2, clearance: f32) -> Vec2 {
        // The walls that may be near lie toward the nearest corner of the cell.
        let (middle, index, stride) = (cell.as_vec2() + 0.5, self.index(cell), self.stride());
        let is_high = point.cmpge(middle);
        let (beside, row) = (index + 2 * usize::from(is_high.x) - 1, 2 * usize::from(is_high.y) * stride);
        let [wall_x, wall_y, wall_across] =
            [beside, index + row - stride, beside + row - stride].map(|cell| self.ground(cell).solid);
        if !(wall_x | wall_y | wall_across) {
            return point;
        }
        let toward = Vec2::select(is_high, Vec2::ONE, Vec2::NEG_ONE);
        let corner = middle + toward / 2.0;
        let away = point - corner;
        if wall_x && away.x.abs() < clearance {
            point.x = corner.x - toward.x * clearance;
        }
        if wall_y && away.y.abs() < clearance {
            point.y = corner.y - toward.y * clearance;
        }
        if !wall_x && !wall_y && away.length_squared() < clearance * clearance {
            point = corner + away.normalize_or(-toward.normalize()) * clearance;
        }
        point
    }
}
