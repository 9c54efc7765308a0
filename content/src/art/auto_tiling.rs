//! Picks the pictures of auto-tiled cells from their neighbours. Nothing is stored, so every way of painting gets it.
//!
//! A tile is auto-tiled if pictures are marked with it. If only corners are marked, it *spreads*: its cells are
//! full, and its border is drawn in the cells around. Otherwise its border is drawn inside its own cells.
//! Each quarter of a cell takes the picture that fits it best, so a set need not hold every combination.

use std::{array, collections::HashMap, ops::Range};

use crate::{
    Id, Project,
    defs::{Color, Marks},
    tiles::{Cell, Slot, TileLayer, TileRef},
};

/// An auto-tiled tile of the layer, counted from 1. The one with the lower number wins a corner.
type Number = u16;
const UNMARKED: Number = 0;

/// For each quarter in reading order: its corner, the edge above or below it, and the edge beside it.
const AROUND: [[usize; 3]; 4] = [[0, 1, 3], [2, 1, 5], [6, 7, 3], [8, 7, 5]];

/// What is drawn in a quarter of a cell: that quarter of one look, over that of another. See [`AutoTiler::looks`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Quarter {
    pub top: u32,
    pub under: Option<u32>,
}

#[derive(Debug)]
pub struct AutoTiler {
    looks: Vec<(TileRef, Color)>,
    terrains: Vec<Terrain>,
    /// By the layer's palette.
    roles: Vec<Role>,
}

#[derive(Debug)]
struct Terrain {
    spreads: bool,
    has_corners: bool,
    /// It leaves a part of some cells to its neighbours.
    has_border: bool,
    pictures: Vec<Marked>,
    /// By the layer's palette: whether it runs up to that tile with no edge.
    joins: Vec<bool>,
}

#[derive(Debug)]
struct Marked {
    look: u32,
    marks: [Number; 9],
    weight: f32,
}

#[derive(Clone, Copy, Debug, Default)]
struct Role {
    /// Set if this is an auto-tiled tile.
    terrain: Number,
    /// Set if this is a marked picture that was painted as it is.
    marks: [Number; 9],
}

/// For each quarter, the looks that fit it equally well, each with the sum of the weights so far.
type Fits = [Vec<(u32, f32)>; 4];
type KnownFits = HashMap<(Number, [Number; 9]), Fits, foldhash::fast::RandomState>;

impl Project {
    /// Whether any picture is marked with this tile.
    pub fn is_auto_tiled(&self, tile: &Id) -> bool {
        let mut pictures = self.tilesets.values().flat_map(|tileset| tileset.tiles.values());
        pictures.any(|picture| picture.marks.all().contains(&Some(tile)))
    }
}

impl AutoTiler {
    /// Gives nothing for a layer on which no auto-tiled tile has been painted.
    pub fn new(project: &Project, tiles: &TileLayer) -> Option<Self> {
        let mut marked: HashMap<&Id, Vec<_>> = HashMap::new();
        let painted: Vec<&Id> =
            tiles.palette().filter_map(|tile| if let TileRef::Tile(id) = tile { Some(id) } else { None }).collect();
        for (set, tileset) in project.tilesets.iter().filter(|_| !painted.is_empty()) {
            for (cell, tile) in &tileset.tiles {
                let marks = tile.marks.all();
                let named = (0..9).filter_map(|part| marks[part].filter(|_| !marks[..part].contains(&marks[part])));
                named.for_each(|id| marked.entry(id).or_default().push((TileRef::Sheet(set.clone(), *cell), tile)));
            }
        }
        if !painted.iter().any(|id| marked.contains_key(id)) {
            return None;
        }
        // The ground that all others border on is marked most often, and so gives way to them.
        let mut ids: Vec<&Id> = marked.keys().copied().collect();
        ids.sort_by_key(|id| (marked[id].len(), *id));
        let numbers: HashMap<&Id, Number> = ids.iter().copied().zip(1..=Number::MAX).collect();
        let number = |id: Option<&Id>| id.and_then(|id| numbers.get(id).copied()).unwrap_or(UNMARKED);

        let role = |tile: &TileRef| match tile {
            TileRef::Tile(id) => Role { terrain: number(Some(id)), ..Role::default() },
            TileRef::Sheet(set, cell) => {
                let tile = project.tilesets.get(set).and_then(|tileset| tileset.tiles.get(cell));
                Role { marks: tile.map(|tile| tile.marks.all().map(number)).unwrap_or_default(), ..Role::default() }
            }
        };
        let roles: Vec<Role> = tiles.palette().map(role).collect();
        let mut looks: Vec<_> = tiles.palette().map(|tile| (tile.clone(), Color::WHITE)).collect();
        let mut terrain = |id: &Id| {
            let (own, tile) = (number(Some(id)), project.tiles.get(id).cloned().unwrap_or_default());
            let used = marked[id].iter().filter(|_| painted.contains(&id));
            let pictures: Vec<Marked> = used
                .map(|(picture, marked)| {
                    looks.push((picture.clone(), tile.color));
                    let (look, weight) = (looks.len() as u32 - 1, marked.weight.0 as f32);
                    Marked { look, marks: marked.marks.all().map(number), weight }
                })
                .collect();
            let has = |part: &usize| pictures.iter().any(|picture| picture.marks[*part] == own);
            let is_joined = |other: &Id| tile.joins.iter().any(|joined| joined.0 == *other);
            let joins = tiles.palette().map(|other| {
                matches!(other, TileRef::Tile(other) if other == id)
                    || project.meaning(other).is_some_and(|(other, _)| is_joined(other))
            });
            let spreads = !has(&Marks::CENTRE) && !Marks::EDGES.iter().any(has);
            Terrain {
                spreads,
                has_border: !spreads && pictures.iter().any(|picture| picture.marks != [own; 9]),
                has_corners: Marks::CORNERS.iter().any(has),
                joins: if pictures.is_empty() { Vec::new() } else { joins.collect() },
                pictures,
            }
        };
        let terrains = ids.iter().map(|id| terrain(id)).collect();
        Some(Self { looks, terrains, roles })
    }

    /// The layer's palette, and then the pictures that auto-tiling adds, each with its tint.
    pub fn looks(&self) -> &[(TileRef, Color)] {
        &self.looks
    }

    /// Visits each cell of a rectangle within a level of `size`, with its quarters unless it is drawn as painted.
    pub fn visit(
        &self,
        tiles: &TileLayer,
        size: [u32; 2],
        [columns, rows]: [Range<u32>; 2],
        mut visit: impl FnMut(Cell, Slot, Option<[Quarter; 4]>),
    ) {
        // Past the level's edge, the ground goes on as it was.
        let read = |y: u32| {
            let mut row = vec![Slot::EMPTY; columns.len() + 2];
            let (y, last) = (y.min(size[1] - 1), columns.len() + 1);
            tiles.read_row([columns.start, y], 1, &mut row[1..last]);
            row[0] = tiles.slot([columns.start.saturating_sub(1), y]);
            row[last] = tiles.slot([columns.end.min(size[0] - 1), y]);
            row
        };
        let mut known = KnownFits::default();
        let mut near = [Vec::new(), read(rows.start.saturating_sub(1)), read(rows.start)];
        for y in rows {
            near.rotate_left(1);
            near[2] = read(y + 1);
            for (offset, x) in columns.clone().enumerate() {
                let around: [Slot; 9] = array::from_fn(|part| near[part / 3][offset + part % 3]);
                visit([x, y], around[Marks::CENTRE], self.quarters(around, chance([x, y]), &mut known));
            }
        }
    }

    fn role(&self, slot: Slot) -> Role {
        slot.palette_index().map(|index| self.roles[index]).unwrap_or_default()
    }

    fn terrain(&self, number: Number) -> Option<&Terrain> {
        self.terrains.get(usize::from(number).checked_sub(1)?)
    }

    fn quarters(&self, around: [Slot; 9], chance: f32, known: &mut KnownFits) -> Option<[Quarter; 4]> {
        let numbers = around.map(|slot| slot.palette_index().map_or(UNMARKED, |index| self.roles[index].terrain));
        let (number, wanted, under) = match self.terrain(numbers[Marks::CENTRE]) {
            Some(terrain) if !terrain.spreads => self.bordered_inside(terrain, numbers, around),
            _ => self.spread_over(numbers, around[Marks::CENTRE])?,
        };
        let terrain = self.terrain(number)?;
        let fits = known.entry((number, wanted)).or_insert_with(|| terrain.fits(number, wanted));
        Some(array::from_fn(|quarter| {
            let (looks, (last, total)) = (&fits[quarter], fits[quarter][fits[quarter].len() - 1]);
            let top = looks.iter().find(|(_, sum)| chance * total < *sum).map_or(last, |(look, _)| *look);
            Quarter { top, under: under[quarter].palette_index().map(|index| index as u32) }
        }))
    }

    /// The terrain, the marks that are wanted, and for each quarter the neighbour that shows past the border.
    fn bordered_inside(
        &self,
        terrain: &Terrain,
        numbers: [Number; 9],
        around: [Slot; 9],
    ) -> (Number, [Number; 9], [Slot; 4]) {
        let (own, index) = (numbers[Marks::CENTRE], around[Marks::CENTRE].palette_index().unwrap_or_default());
        let is_joined: [bool; 9] = array::from_fn(|part| {
            let joins = |index: usize| terrain.joins[index] || self.roles[index].marks[8 - part] == own;
            around[part].palette_index().is_some_and(joins)
        });
        // A neighbour that draws back from this cell as well would show as a sliver, so it comes last.
        let draws_back =
            |part: &usize| self.terrain(numbers[*part]).is_some_and(|it| it.has_border && !it.joins[index]);
        let mut wanted = is_joined.map(|is_joined| if is_joined { own } else { UNMARKED });
        let under = AROUND.map(|[corner, level, side]| {
            let is_filled = is_joined[corner] && is_joined[level] && is_joined[side];
            wanted[corner] = if is_filled && terrain.has_corners { own } else { UNMARKED };
            if is_filled && terrain.has_corners {
                return Slot::EMPTY;
            }
            let mut open = [level, side, corner].into_iter().chain(0..9).filter(|&part| !is_joined[part]);
            open.clone().find(|part| !draws_back(part)).or(open.next()).map_or(Slot::EMPTY, |part| around[part])
        });
        (own, wanted, under)
    }

    /// Gives nothing if no spreading tile touches the cell.
    fn spread_over(&self, numbers: [Number; 9], slot: Slot) -> Option<(Number, [Number; 9], [Slot; 4])> {
        let spreads = |number: &Number| self.terrain(*number).is_some_and(|terrain| terrain.spreads);
        let strongest = numbers.into_iter().filter(spreads).min()?;
        let (role, mut wanted) = (self.role(slot), [UNMARKED; 9]);
        let own = turned(role.marks, slot);
        for [corner, level, side] in AROUND {
            let touching = [corner, level, side, Marks::CENTRE].map(|part| numbers[part]);
            wanted[corner] = touching.into_iter().filter(spreads).min().unwrap_or(own[corner]);
        }
        let is_marked = own != [UNMARKED; 9];
        if is_marked && Marks::CORNERS.iter().all(|&corner| wanted[corner] == own[corner]) {
            return None;
        }
        let is_replaced = is_marked || role.terrain == strongest;
        Some((strongest, wanted, [if is_replaced { Slot::EMPTY } else { slot }; 4]))
    }
}

impl Terrain {
    fn fits(&self, own: Number, wanted: [Number; 9]) -> Fits {
        AROUND.map(|near| {
            let misfit = |picture: &Marked| -> u32 {
                let cost = |part: usize| {
                    let is_wrong = (picture.marks[part] == own) != (wanted[part] == own);
                    let is_other = self.spreads && picture.marks[part] != wanted[part];
                    let is_near = near.contains(&part) || part == Marks::CENTRE;
                    let weight = if is_near {
                        64
                    } else if Marks::EDGES.contains(&part) {
                        4
                    } else {
                        1
                    };
                    weight * (2 * u32::from(is_wrong) + u32::from(is_other))
                };
                (0..9).map(cost).sum()
            };
            let least = self.pictures.iter().map(misfit).min();
            let best = self.pictures.iter().filter(|picture| Some(misfit(picture)) == least);
            let sums = best.scan(0.0, |sum, picture| {
                *sum += picture.weight;
                Some((picture.look, *sum))
            });
            sums.collect()
        })
    }
}

/// The marks of a picture as it lies in a cell.
fn turned(marks: [Number; 9], slot: Slot) -> [Number; 9] {
    use crate::tiles::Flips;
    array::from_fn(|part| {
        let mirrored = |index: usize, flip| if slot.flips().has(flip) { 2 - index } else { index };
        let (x, y) = (mirrored(part % 3, Flips::HORIZONTAL), mirrored(part / 3, Flips::VERTICAL));
        marks[if slot.flips().has(Flips::DIAGONAL) { x * 3 + y } else { y * 3 + x }]
    })
}

/// A number from 0 to 1 that a cell keeps, so that its picture does not change as others are painted.
fn chance([x, y]: Cell) -> f32 {
    (xxhash_rust::xxh3::xxh3_64(&(u64::from(x) << 32 | u64::from(y)).to_le_bytes()) >> 40) as f32 / (1 << 24) as f32
}
