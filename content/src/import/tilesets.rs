//! Puts a map's tilesets into the project, where other maps may already use them.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Importer, things::plain};
use crate::{
    DefKey, EditError, Id, Kind,
    defs::{Properties, TileId, Tileset},
    tiles::SheetCell,
};

/// What a tile means in play. An export gives these to each picture that has a meaning, beside `means`.
pub(crate) const MEANING_FIELDS: [&str; 4] = ["solid", "buildable", "speed", "route_cost"];

/// The cell of the picture with this number, in a sheet of so many columns.
pub(super) fn cell_of(index: u32, columns: u32) -> Result<SheetCell, String> {
    match (u16::try_from(index % columns), u16::try_from(index / columns)) {
        (Ok(column), Ok(row)) => Ok(SheetCell { column, row }),
        _ => Err(format!("tile {index} lies far outside its tileset")),
    }
}

/// Whether they show the same pictures in the same cells.
fn is_same(a: &Tileset, b: &Tileset) -> bool {
    let layout =
        |set: &Tileset| (set.image.clone(), set.tile_size, set.margin, set.spacing, set.offset, set.transparent);
    let loose = |set: &Tileset, cell| {
        set.tiles.get(cell).map(|tile| (tile.image.clone(), tile.crop.clone())).unwrap_or_default()
    };
    layout(a) == layout(b) && b.tiles.keys().all(|cell| loose(a, cell) == loose(b, cell))
}

impl Importer<'_> {
    /// The id that a tileset will have: that of the same one in the project, or else a new one.
    pub(super) fn tileset_id(&mut self, tileset: &Tileset) -> Id {
        let is_another = |id: &Id| {
            let key = DefKey::new(Kind::Tileset, id.clone());
            let held = self.source.written(&key.path()).and_then(|held| Tileset::deserialize(held).ok());
            let is_ours = |held: Tileset| {
                is_same(&held, tileset) || (self.earlier.tilesets.contains(id) && held.name == tileset.name)
            };
            self.source.has(&key) && !held.is_some_and(is_ours)
        };
        let id = Id::from_name(&tileset.name).unused(is_another);
        self.earlier.tilesets.remove(&id);
        id
    }

    /// What the designer has said of its pictures stays, unless the map says otherwise.
    pub(super) fn put_tileset(&mut self, id: &Id, tileset: &Tileset) -> Result<(), EditError> {
        let path = DefKey::new(Kind::Tileset, id.clone()).path();
        let mut new = Kind::Tileset.shape().without_defaults(json!(tileset));
        let old = self.source.written(&path).cloned().unwrap_or_default();
        for (cell, tile) in old["tiles"].as_object().into_iter().flatten() {
            for (field, value) in tile.as_object().into_iter().flatten() {
                let given = &mut new["tiles"][cell][field];
                if (given.is_null() && field != "crop") || field == "means" {
                    *given = value.clone();
                }
            }
        }
        // Another level may have cells of another size.
        new["own_size"] = (tileset.own_size || old["own_size"] == true).into();
        self.source.set(&path, Kind::Tileset.shape().without_defaults(new))
    }

    /// The project's tile that a name stands for, such as `wall` for "Walls".
    pub(super) fn tile_named(&self, name: &str) -> Option<TileId> {
        let id = Some(Id::from_name(name)).filter(|_| !name.is_empty())?;
        let singular = id.strip_suffix('s').and_then(|singular| Id::new(singular).ok());
        [id].into_iter().chain(singular).find(|id| self.source.has(&DefKey::new(Kind::Tile, id.clone()))).map(TileId)
    }

    /// Takes out the properties in which an export wrote a picture's meaning, and gives that.
    pub(super) fn take_meaning(&mut self, properties: &mut Properties) -> Option<TileId> {
        let id = Id::qualified(plain(properties.get("means")?).as_str()?).ok()?;
        let fields = MEANING_FIELDS.into_iter().filter_map(|name| Some((name, plain(properties.get(name)?))));
        let tile = self.ensure_tile(id, fields.collect()).ok()?;
        properties.0.retain(|name, _| name != "means" && !MEANING_FIELDS.contains(&name.as_str()));
        Some(tile)
    }

    /// Makes a tile, unless the project has it.
    pub(super) fn ensure_tile(&mut self, id: Id, fields: Value) -> Result<TileId, EditError> {
        let key = DefKey::new(Kind::Tile, id);
        if !self.source.has(&key) {
            self.source.set(&key.path(), fields)?;
        }
        Ok(TileId(key.id))
    }
}
