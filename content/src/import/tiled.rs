//! A Tiled map, whatever file it came from, and how it becomes a level.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use serde_json::json;

use super::Imported;
use crate::{
    DefKey, EditError, Id, Kind, LayerKey, Source,
    defs::{self, Color, Pixels},
    text::{image_size, read_bytes},
    tiles::{Flips, SheetCell, Slot, Stamp, TileLayer, TileRef},
};

/// The top three bits of a global id are flips, and the fourth turns hexagons.
const FLIP_SHIFT: u32 = 29;
const ID_MASK: u32 = (1 << 28) - 1;
/// Loose images have no sheet, so they are laid out in rows of this many.
const COLLECTION_COLUMNS: u32 = 8;

pub(super) struct Map {
    pub size: [u32; 2],
    pub cell_pixels: [u32; 2],
    pub background: Option<Color>,
    pub tilesets: Vec<Tileset>,
    pub layers: Vec<Layer>,
    pub not_kept: BTreeSet<String>,
}

pub(super) struct Tileset {
    pub first_id: u32,
    pub name: String,
    pub tile_size: [u32; 2],
    pub margin: u32,
    pub spacing: u32,
    pub columns: Option<u32>,
    pub sheet: Option<Image>,
    pub loose_images: BTreeMap<u32, Image>,
}

pub(super) struct Image {
    pub path: PathBuf,
    pub width: Option<u32>,
    pub transparent: Option<Color>,
}

pub(super) struct Layer {
    pub name: String,
    pub visible: bool,
    pub opacity: f64,
    pub blocks: Vec<Block>,
}

/// A rectangle of global tile ids, row by row.
pub(super) struct Block {
    pub corner: [i64; 2],
    pub width: u32,
    pub ids: Vec<u32>,
}

/// A tileset as it stands in the project.
struct Placed {
    first_id: u32,
    id: Id,
    columns: u32,
}

impl Map {
    pub fn add_to(mut self, source: &mut Source, level: Id) -> Result<Imported, EditError> {
        let mut tilesets = Vec::new();
        for tileset in std::mem::take(&mut self.tilesets) {
            tilesets.push(self.add_tileset(tileset, source)?);
        }
        tilesets.sort_by_key(|tileset| tileset.first_id);

        let key = DefKey::new(Kind::Level, level.clone());
        let path = key.path();
        if !source.has(&key) {
            start_level(source, &key)?;
        }
        source.set(&path.join("size"), json!(self.size))?;
        source.set(&path.join("cell_pixels"), json!(self.cell_pixels))?;
        if let Some(color) = self.background {
            source.set(&path.join("background"), String::from(color))?;
        }
        let mut ids: Vec<Id> = Vec::new();
        for layer in std::mem::take(&mut self.layers) {
            let id = Id::from_name(&layer.name).unused(|id| ids.contains(id));
            let listed = source
                .written(&path.join("layers"))
                .and_then(|layers| layers.as_array())
                .map_or(&[][..], Vec::as_slice);
            let index = listed.iter().position(|listed| listed["id"] == id.as_str()).unwrap_or(listed.len());
            let entry = path.join("layers").join(index);
            source.set(&entry, json!({"id": id, "name": layer.name}))?;
            source.set(&entry.join("visible"), layer.visible)?;
            source.set(&entry.join("opacity"), layer.opacity)?;
            *source.layer_mut(&LayerKey { level: level.clone(), layer: id.clone() })? = layer.tiles(&tilesets)?;
            ids.push(id);
        }
        Ok(Imported { level, not_kept: self.not_kept.into_iter().collect() })
    }

    fn add_tileset(&mut self, tileset: Tileset, source: &mut Source) -> Result<Placed, EditError> {
        let mut columns = COLLECTION_COLUMNS;
        let layout = defs::Tileset {
            tile_size: tileset.tile_size.map(Pixels),
            margin: Pixels(tileset.margin),
            spacing: Pixels(tileset.spacing),
            ..Default::default()
        };
        let mut definition = json!({"name": tileset.name, "tile_size": layout.tile_size, "margin": layout.margin, "spacing": layout.spacing});
        if let Some(sheet) = &tileset.sheet {
            let (name, width) = self.add_image(&sheet.path, source);
            let fitting = |width: u32| layout.grid([width, 0])[0];
            columns = tileset
                .columns
                .filter(|&columns| columns > 0)
                .or(sheet.width.or(width).map(fitting))
                .unwrap_or(columns)
                .max(1);
            definition["image"] = name.into();
            definition["transparent"] = json!(sheet.transparent);
        }
        if tileset.tile_size != self.cell_pixels {
            self.not_kept
                .insert(format!("the size of the tiles of `{}`, which are drawn to fit their cells", tileset.name));
        }
        // A tileset of this name and image is the same one, and keeps the meanings that it was given.
        let path_of = |id: &Id| DefKey::new(Kind::Tileset, id.clone()).path();
        let is_another = |id: &Id| {
            source.has(&DefKey::new(Kind::Tileset, id.clone()))
                && source.written(&path_of(id).join("image")) != definition.get("image")
        };
        let id = Id::from_name(&tileset.name).unused(is_another);
        let path = path_of(&id);
        if source.written(&path).is_none() {
            source.create(&path)?;
        }
        for (field, value) in definition.as_object().into_iter().flatten() {
            source.set(&path.join(field), value.clone())?;
        }
        let placed = Placed { first_id: tileset.first_id, id, columns };
        for (&index, image) in &tileset.loose_images {
            let entry = path.join("tiles").join(placed.cell(index)?);
            if source.written(&entry).is_none() {
                source.create(&entry)?;
            }
            let (name, _) = self.add_image(&image.path, source);
            source.set(&entry.join("image"), name)?;
        }
        Ok(placed)
    }

    /// Copies an image into the project, and gives its name there and its width.
    fn add_image(&mut self, path: &Path, source: &mut Source) -> (String, Option<u32>) {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let added = read_bytes(path).map_err(|error| error.to_string()).and_then(|bytes| {
            let size = image_size(&bytes).ok();
            Ok((source.add_art(&name, bytes).map_err(|error| error.0)?.0, size.map(|[width, _]| width)))
        });
        added.unwrap_or_else(|cause| {
            self.not_kept.insert(format!("the image {}: {cause}", path.display()));
            (name.into_owned(), None)
        })
    }
}

/// A new level takes the teams and rules of the project's `main`, so that it can be played at once.
fn start_level(source: &mut Source, key: &DefKey) -> Result<(), EditError> {
    source.create(&key.path())?;
    source.set(&key.path().join("layers"), json!([]))?;
    for field in ["teams", "wave_plan", "end_conditions", "deployment", "boosts", "growth"] {
        if let Some(value) = source.written(&format!("levels.main.{field}").into()).cloned() {
            source.set(&key.path().join(field), value)?;
        }
    }
    Ok(())
}

impl Placed {
    fn cell(&self, index: u32) -> Result<SheetCell, EditError> {
        match (u16::try_from(index % self.columns), u16::try_from(index / self.columns)) {
            (Ok(column), Ok(row)) => Ok(SheetCell { column, row }),
            _ => Err(EditError(format!("tile {index} lies far outside the tileset `{}`", self.id))),
        }
    }
}

impl Layer {
    fn tiles(&self, tilesets: &[Placed]) -> Result<TileLayer, EditError> {
        let mut layer = TileLayer::default();
        let mut slots = std::collections::HashMap::<u32, Slot, foldhash::fast::RandomState>::default();
        let mut row = Vec::new();
        for block in &self.blocks {
            for (y, ids) in (block.corner[1] as u32..).zip(block.ids.chunks(block.width.max(1) as usize)) {
                row.clear();
                for &id in ids {
                    row.push(match slots.get(&id) {
                        Some(&slot) => slot,
                        None => *slots.entry(id).or_insert(layer.slot_for(self.stamp(id, tilesets)?.as_ref())?),
                    });
                }
                layer.set_row([block.corner[0] as u32, y], &row);
            }
        }
        Ok(layer)
    }

    fn stamp(&self, global_id: u32, tilesets: &[Placed]) -> Result<Option<Stamp>, EditError> {
        let id = global_id & ID_MASK;
        if id == 0 {
            return Ok(None);
        }
        let tileset = tilesets.iter().rfind(|tileset| tileset.first_id <= id);
        let tileset = tileset
            .ok_or_else(|| EditError(format!("layer `{}` uses tile {id}, which is in no tileset", self.name)))?;
        let tile = TileRef::Sheet(tileset.id.clone(), tileset.cell(id - tileset.first_id)?);
        Ok(Some(Stamp { tile, flips: Flips::from_bits(global_id >> FLIP_SHIFT) }))
    }
}
