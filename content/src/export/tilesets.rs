//! The map's tilesets, and the global id of each picture.
//!
//! A tileset of the project stays one where Tiled can draw it. Other cells are baked into one more sheet,
//! and other pictures for objects go into one more collection.

use std::collections::{BTreeSet, HashMap};

use indexmap::{IndexMap, IndexSet};

use super::{Exporter, baking::Recipe};
use crate::{
    Id,
    art::{AutoTiler, Picture},
    defs::{self, Color, Marks, SheetTile},
    tiled::{Corner, Frame, Tile, Tileset, WANG_PARTS, WangColor, WangSet, WangTile, color_text},
    tiles::{SheetCell, TileRef},
};

#[derive(Default)]
pub(super) struct Sets {
    own: Vec<Tileset>,
    /// By tileset, and whether it is that of its loose images.
    numbering: HashMap<(Id, bool), Numbering>,
    /// By the picture and its tint.
    pictures: IndexMap<(Picture, Color), Tile>,
    first_picture: u32,
    recipes: IndexSet<Recipe>,
    first_recipe: u32,
}

#[derive(Clone, Copy)]
struct Numbering {
    first: u32,
    grid: [u32; 2],
}

impl Numbering {
    fn index(self, cell: SheetCell) -> Option<u32> {
        let [column, row] = [cell.column, cell.row].map(u32::from);
        (column < self.grid[0] && row < self.grid[1]).then(|| row * self.grid[0] + column)
    }
}

fn is_loose(tileset: &defs::Tileset, cell: SheetCell) -> bool {
    tileset.tiles.get(&cell).is_some_and(|tile| tile.image.is_some())
}

impl Exporter<'_> {
    pub(super) fn add_tilesets(&mut self) -> Result<(), String> {
        let (project, mut used) = (self.project, BTreeSet::new());
        for (_, tiles) in project.layers_of(self.id) {
            let auto_tiler = AutoTiler::new(project, tiles);
            let looks = tiles.palette().chain(auto_tiler.iter().flat_map(|auto| auto.looks()).map(|(tile, _)| tile));
            used.extend(
                looks.filter_map(|tile| if let TileRef::Sheet(id, _) = tile { Some(id.clone()) } else { None }),
            );
        }
        used.extend(self.level.decorations.values().map(|decoration| decoration.tileset.0.clone()));
        let mut next = 1;
        for (id, tileset) in used.iter().filter_map(|id| project.tilesets.get_key_value(id)) {
            let sheet = Picture::of_sheet(tileset).filter(Picture::is_pixel_art);
            let in_sheet =
                sheet.as_ref().and_then(|sheet| self.artwork.size(project, sheet)).map(|size| tileset.grid(size));
            let loose = tileset.tiles.keys().filter(|cell| is_loose(tileset, **cell));
            let loose = loose.map(|cell| [cell.column, cell.row].map(|index| u32::from(index) + 1));
            let loose = loose.reduce(|a, b| [a[0].max(b[0]).max(defs::Tileset::LOOSE_COLUMNS), a[1].max(b[1])]);
            for (sheet, grid) in [(sheet.as_ref(), in_sheet), (None, loose)] {
                let Some(grid) = grid.filter(|grid| !grid.contains(&0)) else { continue };
                let numbering = Numbering { first: next, grid };
                next = (grid[0].checked_mul(grid[1]).and_then(|count| count.checked_add(next)))
                    .filter(|next| *next < 1 << 27)
                    .ok_or("the tilesets have more pictures than Tiled can number")?;
                self.sets.numbering.insert((id.clone(), sheet.is_none()), numbering);
                let converted = self.tileset(id, tileset, sheet, numbering)?;
                self.sets.own.push(converted);
            }
        }
        self.sets.first_picture = next;
        let images = self.level.layers.iter().filter(|layer| layer.image.is_some()).count();
        self.sets.first_recipe = next + (self.level.decorations.len() + images) as u32;
        Ok(())
    }

    /// Its sheet, or without one its loose images.
    fn tileset(
        &mut self,
        id: &Id,
        tileset: &defs::Tileset,
        sheet: Option<&Picture>,
        numbering: Numbering,
    ) -> Result<Tileset, String> {
        let index = |cell: SheetCell| numbering.index(cell).filter(|_| is_loose(tileset, cell) == sheet.is_none());
        let pictures: Vec<_> =
            tileset.tiles.iter().filter_map(|(cell, tile)| Some((index(*cell)?, *cell, tile))).collect();
        let mut tiles = Vec::new();
        for &(number, cell, tile) in &pictures {
            let frame = |frame: &defs::Frame| {
                Some(Frame { tileid: index(frame.picture.into())?, duration: (frame.time.0 * 1000.0).round() as u32 })
            };
            let animation: Option<Vec<Frame>> = tile.frames.iter().map(frame).collect();
            if animation.is_none() {
                self.not_kept.insert(format!("animations in `{id}` that mix its sheet with loose images"));
            }
            let own = Picture::in_sheet(tileset, cell).filter(|_| sheet.is_none());
            tiles.push(Tile {
                probability: Some(tile.weight.0).filter(|weight| *weight != 1.0),
                image: own.map(|own| self.picture_file(&own, Color::WHITE)).transpose()?.unwrap_or_default(),
                animation: animation.unwrap_or_default(),
                ..self.tile(number, tile)
            });
        }
        let offset = Some(tileset.offset).filter(|offset| tileset.own_size && *offset != [0; 2]);
        let base = match sheet {
            Some(sheet) => Tileset {
                tilewidth: Some(tileset.tile_size[0].0),
                tileheight: Some(tileset.tile_size[1].0),
                margin: tileset.margin.0,
                spacing: tileset.spacing.0,
                columns: Some(numbering.grid[0]),
                tilecount: Some(numbering.grid[0] * numbering.grid[1]),
                image: self.picture_file(sheet, Color::WHITE)?,
                tiles,
                ..Tileset::default()
            },
            None => collection(tiles),
        };
        Ok(Tileset {
            firstgid: Some(numbering.first),
            name: id.title(&tileset.name),
            tileoffset: offset.map(|[x, y]| Corner { x: x.into(), y: y.into() }),
            properties: self.properties(&tileset.properties),
            wangsets: self.wang_sets(&pictures),
            ..base
        })
    }

    /// Its class is its meaning's id, unless it has one of its own.
    fn tile(&self, id: u32, tile: &SheetTile) -> Tile {
        let mut properties = self.properties(&tile.properties);
        properties.extend(tile.means.iter().flat_map(|means| self.meaning(means)));
        let class =
            Some(tile.class.clone()).filter(|class| !class.is_empty()).or(tile.means.as_ref().map(|id| id.to_string()));
        Tile { id, r#type: class, properties, ..Tile::default() }
    }

    /// A set of the pictures that have only corners marked, and one of the rest.
    fn wang_sets(&self, pictures: &[(u32, SheetCell, &SheetTile)]) -> Vec<WangSet> {
        const COLORS: [u32; 6] = [0xff5555, 0x55cc55, 0x5588ff, 0xffaa33, 0xcc66ff, 0x33cccc];
        const MOST_COLORS: usize = 254;
        let set = |kind: &str| {
            let (mut colors, mut wangtiles) = (IndexSet::new(), Vec::new());
            for (index, _, tile) in pictures {
                let marks = tile.marks.all();
                let has_edges = Marks::EDGES.iter().any(|&part| marks[part].is_some());
                if has_edges == (kind == "mixed") && WANG_PARTS.iter().any(|&part| marks[part].is_some()) {
                    let mut number = |id| Some(colors.insert_full(id).0 + 1).filter(|number| *number <= MOST_COLORS);
                    let wangid = WANG_PARTS.iter().map(|&part| marks[part].and_then(&mut number).unwrap_or(0) as u32);
                    wangtiles.push(WangTile { tileid: *index, wangid: wangid.collect(), ..WangTile::default() });
                }
            }
            let color = |(id, color): (&&Id, u32)| WangColor {
                name: id.title(self.project.tiles.get(*id).map_or("", |tile| &tile.name)),
                color: color_text(Color::rgb(color)),
                ..WangColor::default()
            };
            let colors = colors.iter().take(MOST_COLORS).zip(COLORS.into_iter().cycle()).map(color).collect();
            WangSet {
                name: crate::fields::in_words(kind),
                r#type: Some(kind.into()),
                colors,
                wangtiles,
                ..WangSet::default()
            }
        };
        ["corner", "mixed"].map(set).into_iter().filter(|set| !set.wangtiles.is_empty()).collect()
    }

    /// The global id of a picture, if its tileset is one of the map's.
    pub(super) fn own_id(&self, id: &Id, cell: SheetCell) -> Option<u32> {
        let numbering = self.sets.numbering.get(&(id.clone(), is_loose(self.project.tilesets.get(id)?, cell)))?;
        Some(numbering.first + numbering.index(cell)?)
    }

    /// The global id that shows this in a cell.
    pub(super) fn cell_id(&mut self, recipe: Recipe) -> u32 {
        if let ((TileRef::Sheet(id, cell), Color::WHITE), None) = &recipe[0]
            && recipe.iter().all(|quarter| *quarter == recipe[0])
            && let Some(tileset) = self.project.tilesets.get(id)
        {
            let size = Picture::in_sheet(tileset, *cell).and_then(|picture| self.artwork.size(self.project, &picture));
            let is_drawn_alike = tileset.own_size || size == Some(self.level.cell_pixels.map(|side| side.0));
            if let Some(own) = self.own_id(id, *cell).filter(|_| is_drawn_alike) {
                return own;
            }
            if tileset.own_size || tileset.tiles.get(cell).is_some_and(|tile| !tile.frames.is_empty()) {
                self.not_kept.insert(format!(
                    "the sizes and animations of the pictures of `{id}`, which are drawn to fit their cells"
                ));
            }
        }
        self.sets.first_recipe + self.sets.recipes.insert_full(recipe).0 as u32
    }

    /// The global id of any picture, for an object.
    pub(super) fn picture_id(&mut self, picture: &Picture, color: Color) -> Result<u32, String> {
        let key = (picture.clone(), color);
        let index = self.sets.pictures.get_index_of(&key).unwrap_or(self.sets.pictures.len());
        if index == self.sets.pictures.len() {
            let cut = Picture { part: picture.part.or(self.keyed_whole(picture)), ..picture.clone() };
            let tile = Tile { id: index as u32, image: self.picture_file(&cut, color)?, ..Tile::default() };
            self.sets.pictures.insert(key, tile);
        }
        Ok(self.sets.first_picture + index as u32)
    }

    /// An image of a collection has no transparent colour, so one that needs it is cut out whole.
    fn keyed_whole(&mut self, picture: &Picture) -> Option<[u32; 4]> {
        picture.transparent.and(self.artwork.size(self.project, picture)).map(|[width, height]| [0, 0, width, height])
    }

    pub(super) fn finish_tilesets(&mut self) -> Result<Vec<Tileset>, String> {
        let Sets { mut own, pictures, first_picture, recipes, first_recipe, .. } = std::mem::take(&mut self.sets);
        if !pictures.is_empty() {
            own.push(Tileset {
                firstgid: Some(first_picture),
                name: "Pictures".into(),
                ..collection(pictures.into_values().collect())
            });
        }
        let recipes = Vec::from_iter(recipes);
        if !recipes.is_empty() {
            let (image, columns) = self.bake(&recipes)?;
            let tile = |(id, recipe): (u32, &Recipe)| {
                let means = self.project.meaning(&recipe[0].0.0)?.0.clone();
                Some(self.tile(id, &SheetTile { means: Some(defs::TileId(means)), ..SheetTile::default() }))
            };
            own.push(Tileset {
                firstgid: Some(first_recipe),
                name: "Tiles".into(),
                tilewidth: Some(self.level.cell_pixels[0].0),
                tileheight: Some(self.level.cell_pixels[1].0),
                columns: Some(columns),
                tilecount: Some((recipes.len() as u32).next_multiple_of(columns)),
                tiles: (0..).zip(&recipes).filter_map(tile).collect(),
                image,
                ..Tileset::default()
            });
        }
        Ok(own)
    }
}

fn collection(tiles: Vec<Tile>) -> Tileset {
    Tileset {
        tilewidth: tiles.iter().filter_map(|tile| tile.image.imagewidth).max(),
        tileheight: tiles.iter().filter_map(|tile| tile.image.imageheight).max(),
        columns: Some(0),
        tilecount: Some(tiles.len() as u32),
        tiles,
        ..Tileset::default()
    }
}
