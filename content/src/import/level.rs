//! Puts an imported level into the project, over what an earlier import of it left.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{Importer, file_name, things::Thing};
use crate::{
    DefKey, EditError, FieldPath, Id, Kind, LayerKey, Source,
    defs::{ArtName, Layer},
    limits,
    tiles::{TileLayer, TileRef},
};

/// Begins the id of everything that an import places, so that the next one can tell it from the designer's own.
pub(crate) const IMPORTED_PREFIX: &str = "map_";

/// What the last import of a file brought, and this one has not yet claimed.
#[derive(Default)]
pub(super) struct Earlier {
    pub tilesets: BTreeSet<Id>,
    pub art: BTreeSet<ArtName>,
}

/// A level as a map has it.
pub(super) struct Draft {
    pub id: Id,
    origin: String,
    /// Fields of the level.
    pub fields: Vec<(&'static str, Value)>,
    pub layers: Vec<(Layer, TileLayer)>,
    pub things: Vec<Thing>,
    /// The ids of the designer's own layers.
    own_layers: Vec<String>,
}

fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten().chain(value.as_object().into_iter().flat_map(|entries| entries.values()))
}

fn id_of(layer: &Value) -> &str {
    layer["id"].as_str().unwrap_or_default()
}

pub(super) fn within_limit([width, height]: [i64; 2]) -> Result<[u32; 2], String> {
    let side = limits::MAP_SIDE;
    if [width, height].iter().all(|length| (1..=i64::from(side)).contains(length)) {
        return Ok([width as u32, height as u32]);
    }
    Err(format!("a map of {width} × {height} cells is outside the limits of 1 × 1 and {side} × {side}"))
}

pub(super) fn within_total_limit(cells: u64) -> Result<(), String> {
    let most = limits::IMPORT_CELLS;
    if cells <= most { Ok(()) } else { Err(format!("its layers have {cells} cells in all, and the limit is {most}")) }
}

impl Earlier {
    pub fn of(source: &Source, file: &str) -> Self {
        let mut earlier = Self::default();
        let art = |holder: &Value| holder["image"].as_str().map(|name| ArtName(name.to_owned()));
        for id in source.ids(Kind::Level) {
            let Some(level) = source.written(&FieldPath::of_level(id)) else { continue };
            if level["imported_from"].as_str().and_then(|from| from.split('/').next()) != Some(file) {
                continue;
            }
            for layer in items(&level["layers"]).filter(|layer| layer["imported"] == true) {
                let tiles = source.layers.iter().find(|(key, _)| key.level == *id && *key.layer == *id_of(layer));
                let sheets = tiles.into_iter().flat_map(|(_, tiles)| tiles.palette());
                earlier
                    .tilesets
                    .extend(sheets.filter(|tile| matches!(tile, TileRef::Sheet(..))).map(|tile| tile.definition().id));
                earlier.art.extend(art(&layer["image"]));
            }
            let decorations = level["decorations"].as_object().into_iter().flatten();
            let imported = decorations.filter(|(id, _)| id.starts_with(IMPORTED_PREFIX));
            earlier.tilesets.extend(imported.filter_map(|(_, it)| Id::new(it["tileset"].as_str()?).ok()));
        }
        for tileset in
            earlier.tilesets.iter().filter_map(|id| source.written(&DefKey::new(Kind::Tileset, id.clone()).path()))
        {
            earlier.art.extend(items(&tileset["tiles"]).chain([tileset]).filter_map(art));
        }
        earlier
    }
}

impl Draft {
    /// Adds a layer under an id that suits its name, and gives that id.
    pub fn add_layer(&mut self, layer: Layer, tiles: TileLayer) -> Id {
        let taken =
            |id: &Id| self.layers.iter().any(|(layer, _)| layer.id == *id) || self.own_layers.contains(&id.to_string());
        let id = Id::from_name(&layer.name).unused(taken);
        self.layers.push((Layer { id: id.clone(), imported: true, ..layer }, tiles));
        id
    }
}

impl Importer<'_> {
    /// `part` tells the level from the others of its file, and is empty if it is the only one.
    pub(super) fn draft(&self, name: &str, part: &str) -> Draft {
        let origin = format!("{}/{part}", file_name(self.path)).trim_end_matches('/').to_owned();
        let is_ours = |id: &&Id| {
            self.source.written(&FieldPath::of_level(id).join("imported_from")).is_some_and(|from| *from == *origin)
                && !self.levels.contains(id)
        };
        let named = Id::from_name(name);
        // Among copies of the level, the one that still has its name is the one that is meant.
        let id = [&named].into_iter().chain(self.source.ids(Kind::Level)).find(is_ours).cloned();
        let id = id.unwrap_or_else(|| named.unused(|id| self.source.holds(&FieldPath::of_level(id))));
        let layers = self.source.written(&FieldPath::of_level(&id).join("layers")).into_iter().flat_map(items);
        let own_layers =
            layers.filter(|layer| layer["imported"] != true).map(|layer| id_of(layer).to_owned()).collect();
        Draft { id, origin, fields: Vec::new(), layers: Vec::new(), things: Vec::new(), own_layers }
    }

    pub(super) fn put_level(&mut self, draft: Draft) -> Result<(), EditError> {
        let path = FieldPath::of_level(&draft.id);
        if !self.source.holds(&path) {
            self.start_level(&path)?;
        }
        self.source.set(&path.join("imported_from"), draft.origin)?;
        for (field, value) in draft.fields {
            self.source.set(&path.join(field), value)?;
        }
        self.put_layers(&draft.id, draft.layers)?;
        self.put_things(&path, draft.things)?;
        self.levels.push(draft.id);
        Ok(())
    }

    /// A new level takes the teams and rules of the project's `main`, or else of its first level, so that it can be played at once.
    fn start_level(&mut self, path: &FieldPath) -> Result<(), EditError> {
        let levels = || self.source.ids(Kind::Level);
        let first = self.placeholder.as_ref().or(levels().find(|id| id.as_str() == "main")).or(levels().next());
        let main = first.map_or(path.clone(), FieldPath::of_level);
        self.source.create(path)?;
        self.source.set(&path.join("layers"), json!([]))?;
        for field in ["teams", "wave_plan", "end_conditions", "deployment", "boosts", "growth"] {
            if let Some(value) = self.source.written(&main.join(field)).cloned() {
                self.source.set(&path.join(field), value)?;
            }
        }
        // Such as an end condition that names a unit which is placed in `main`.
        let value = self.source.written(path).cloned().unwrap_or_default();
        let references = crate::fields::references_in(Kind::Level.shape(), &value, path, &|_, _| true);
        let named = references.iter().map(|reference| reference.named());
        self.source.remove_uses(named.filter(|named| named.starts_with(path) && !self.source.holds(named)).collect())
    }

    /// The designer's own layers stay above the layer that they were above.
    fn put_layers(&mut self, level: &Id, layers: Vec<(Layer, TileLayer)>) -> Result<(), EditError> {
        let (list, key) = (FieldPath::of_level(level).join("layers"), |layer| LayerKey { level: level.clone(), layer });
        let old = self.source.written(&list).cloned().unwrap_or_default();
        let mut new: Vec<Value> = layers.iter().map(|(layer, _)| json!(layer)).collect();
        let mut above = 0;
        for layer in items(&old) {
            if let Some(index) = new.iter().position(|new| new["id"] == layer["id"]) {
                above = index + 1;
            } else if layer["imported"] == true {
                Id::new(id_of(layer)).iter().try_for_each(|id| self.source.remove_layer(&key(id.clone())))?;
            } else {
                new.insert(above, layer.clone());
                above += 1;
            }
        }
        self.source.set(&list, list.shape().map_err(EditError)?.without_defaults(new.into()))?;
        layers
            .into_iter()
            .try_for_each(|(layer, tiles)| self.source.layer_mut(&key(layer.id)).map(|held| *held = tiles))
    }
}
