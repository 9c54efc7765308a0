//! All that a generated layer depends on, and the tiles that come of it.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::passages::{Passage, Passages};
use crate::{
    Id, LayerKey, Project,
    defs::{Generator, Layer, Point, TileId},
    tiles::{Cell, Slot, TileLayer, TileRef},
};

/// Equal recipes give equal tiles, so an edit that leaves the recipe alone generates nothing.
#[derive(Debug, PartialEq)]
pub(super) struct Recipe {
    size: [u32; 2],
    seed: u32,
    /// Never a solid tile.
    fallback: Option<Id>,
    choices: Vec<Choice>,
    below: Vec<Footing>,
    painted: Footing,
    above: Vec<Footing>,
    spawnpoints: Vec<Cell>,
    exits: Vec<Cell>,
    /// Each placed unit's cell, and whether it blocks routes.
    units: Vec<(Cell, bool)>,
}

#[derive(Debug, PartialEq)]
struct Choice {
    tile: Id,
    is_solid: bool,
    /// Its weight and those of the choices before it.
    weight_so_far: f64,
}

/// A layer as routes find it.
#[derive(Debug)]
struct Footing {
    tiles: TileLayer,
    /// For each tile of the palette that has a meaning, whether it is solid.
    is_solid: Vec<Option<bool>>,
}

impl PartialEq for Footing {
    fn eq(&self, other: &Self) -> bool {
        self.is_solid == other.is_solid && self.tiles.shares_all(&other.tiles)
    }
}

impl Footing {
    fn new(project: &Project, level: &Id, layer: &Layer) -> Self {
        let key = LayerKey { level: level.clone(), layer: layer.id.clone() };
        let tiles = project.tiles_of(&key).cloned().unwrap_or_default();
        Self { is_solid: tiles.palette().map(|tile| Some(project.meaning(tile)?.1.solid)).collect(), tiles }
    }

    fn is_solid_at(&self, cell: Cell) -> Option<bool> {
        self.is_solid[self.tiles.slot(cell).palette_index()?]
    }
}

/// The topmost tile that has a meaning decides.
fn is_solid_at(layers: &[Footing], cell: Cell) -> Option<bool> {
    layers.iter().rev().find_map(|layer| layer.is_solid_at(cell))
}

impl Recipe {
    /// The layers below `index` must have been generated, and the others not yet.
    pub fn new(project: &Project, id: &Id, index: usize, generator: &Generator) -> Self {
        let level = &project.levels[id];
        let size = level.cells();
        // As the simulation has it, which keeps places in single precision.
        let cell = |at: Point| [0, 1].map(|axis| (at[axis].0 as f32 as u32).min(size[axis] - 1));
        let footings = |layers: &[Layer]| layers.iter().map(|layer| Footing::new(project, id, layer)).collect();
        let is_solid = |tile: &TileId| project.tiles.get(&**tile).map(|tile| tile.solid);
        let mut weight_so_far = 0.0;
        let choices = generator.tiles.iter().filter(|entry| entry.weight.0 > 0.0).filter_map(|entry| {
            let is_solid = is_solid(&entry.tile)?;
            weight_so_far += entry.weight.0;
            Some(Choice { tile: entry.tile.0.clone(), is_solid, weight_so_far })
        });
        let blocks = |unit: &Id| project.units.get(unit).is_some_and(|unit| unit.blocks_routes());
        Self {
            size,
            seed: generator.seed.0,
            fallback: generator.fallback.clone().filter(|tile| is_solid(tile) == Some(false)).map(|tile| tile.0),
            choices: choices.collect(),
            below: footings(&level.layers[..index]),
            painted: Footing::new(project, id, &level.layers[index]),
            above: footings(&level.layers[index + 1..]),
            spawnpoints: level.spawnpoints.values().map(|spawnpoint| cell(spawnpoint.at)).collect(),
            exits: level.exits.values().filter(|exit| level.contains(exit.at)).map(|exit| cell(exit.at)).collect(),
            units: level.units.values().map(|placed| (cell(placed.at), blocks(&placed.unit))).collect(),
        }
    }

    pub fn generate(&self) -> TileLayer {
        let mut tiles = self.painted.tiles.clone();
        let mut slot_for = |id: &Id| tiles.slot_for(Some(&TileRef::Tile(id.clone()).into())).unwrap_or_default();
        let fallback = self.fallback.as_ref().map(&mut slot_for).unwrap_or_default();
        let slots: Vec<Slot> = self.choices.iter().map(|choice| slot_for(&choice.tile)).collect();

        let mut passages = Passages::new(self.size);
        let mut row = vec![Slot::EMPTY; self.size[0] as usize];
        for y in 0..self.size[1] {
            for (x, slot) in (0..).zip(&mut row) {
                let (cell, roll) = ([x, y], self.roll([x, y]));
                let (painted, drawn) = (self.painted.tiles.slot(cell), self.draw(roll));
                *slot = if painted == Slot::EMPTY { drawn.map_or(fallback, |index| slots[index]) } else { painted };
                passages.set(cell, self.passage(cell, painted, drawn, roll));
            }
            tiles.set_row([0, y], &row);
        }

        let occupied = self.spawnpoints.iter().chain(&self.exits).chain(self.units.iter().map(|(cell, _)| cell));
        for &cell in occupied {
            let is_wall = self.draw(self.roll(cell)).is_some_and(|index| self.choices[index].is_solid);
            if is_wall && self.painted.tiles.slot(cell) == Slot::EMPTY {
                tiles.set(cell, fallback);
                passages.set(cell, self.passage(cell, Slot::EMPTY, None, 0));
            }
        }
        self.units.iter().filter(|(_, blocks)| *blocks).for_each(|&(cell, _)| passages.set(cell, Passage::CLOSED));
        passages.join(&self.spawnpoints, &self.exits, |cell| tiles.set(cell, fallback));
        tiles
    }

    /// Each cell has a number of its own, so that a new size or a painted cell does not reshuffle the others.
    fn roll(&self, [x, y]: Cell) -> u64 {
        xxh3_64_with_seed(&(u64::from(y) << 32 | u64::from(x)).to_le_bytes(), self.seed.into())
    }

    /// The choice that the high half of a roll picks.
    fn draw(&self, roll: u64) -> Option<usize> {
        let (last, others) = self.choices.split_last()?;
        let weight = f64::from((roll >> 32) as u32) / (1u64 << 32) as f64 * last.weight_so_far;
        Some(others.partition_point(|choice| choice.weight_so_far <= weight))
    }

    fn passage(&self, cell: Cell, painted: Slot, drawn: Option<usize>, roll: u64) -> Passage {
        let is_solid_below = || is_solid_at(&self.below, cell).unwrap_or(false);
        let is_closed = match (is_solid_at(&self.above, cell), drawn) {
            (Some(is_solid), _) => is_solid,
            _ if painted != Slot::EMPTY => self.painted.is_solid_at(cell).unwrap_or_else(is_solid_below),
            (_, Some(index)) if !self.choices[index].is_solid => false,
            _ if self.fallback.is_none() && is_solid_below() => true,
            (_, Some(_)) => return Passage::drawn_wall(roll as u32),
            (_, None) => false,
        };
        if is_closed { Passage::CLOSED } else { Passage::OPEN }
    }
}
