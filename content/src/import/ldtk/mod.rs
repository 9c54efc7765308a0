//! How an LDtk project becomes levels.

mod entities;
mod layers;
mod model;

use std::collections::HashMap;

use glam::{DVec2, UVec2};
use serde_json::json;

use super::{
    Importer, beside,
    level::{Draft, within_limit, within_total_limit},
    things::{extent, point, text},
    tilesets::cell_of,
};
use crate::{
    FileError, Id,
    defs::{self, Color, IntegerProperty, LayerImage, Pixels, Property, SwitchProperty},
    limits,
    text::{parse_json, read_import},
    tiles::TileLayer,
};
use model::{Definitions, File, Level, Tileset};

struct Converter<'a, 'b> {
    to: &'a mut Importer<'b>,
    defs: &'a Definitions,
    /// The id that each tileset in use has in the project, by its uid.
    tilesets: HashMap<i64, Id>,
    /// The side of a cell in pixels. It is the finest grid that anything is drawn on.
    cell: u32,
}

pub(super) fn import(to: &mut Importer) -> Result<(), FileError> {
    let file: File = parse_json(to.path, &read_import(to.path)?, "an LDtk project")?;
    let defs = file.defs.as_ref().ok_or_else(|| to.error("this is not an LDtk project: it has no `defs`"))?;
    let minor = file
        .json_version
        .as_str()
        .and_then(|version| version.strip_prefix("0.")?.split('.').next()?.parse::<u32>().ok());
    if file.json_version.is_number() || minor.is_some_and(|minor| minor < 5) {
        return Err(to.error("this project is from before LDtk 0.5; open it in a newer LDtk, and save it again"));
    }
    let worlds = file
        .worlds
        .into_iter()
        .flat_map(|world| world.levels.into_iter().map(move |level| (world.identifier.clone(), level)));
    let mut levels = Vec::new();
    for (world, level) in file.levels.into_iter().map(|level| (String::new(), level)).chain(worlds) {
        levels.push((world, loaded(to, level)?));
    }
    if levels.is_empty() {
        return Err(to.error("the project has no level"));
    }
    let layers = || levels.iter().flat_map(|(_, level)| level.layer_instances.iter().flatten());
    let drawn = layers().filter(|layer| layer.tiles().next().is_some() || layer.values().next().is_some());
    let cell = drawn
        .map(|layer| layer.grid)
        .min()
        .or(layers().map(|layer| layer.grid).min())
        .unwrap_or(file.default_grid_size);
    if !(1..=limits::IMAGE_SIDE).contains(&cell) {
        return Err(to.error(format!("a grid's cells must be from 1 to {} pixels wide", limits::IMAGE_SIDE)));
    }
    let mut converter = Converter { to, defs, tilesets: HashMap::new(), cell };
    let mut cells = 0;
    for (_, level) in &levels {
        let size = converter.size_of(level).map_err(|cause| converter.error_in(level, cause))?;
        cells += u64::from(size.element_product()) * level.layer_instances.iter().flatten().count() as u64;
    }
    within_total_limit(cells).map_err(|cause| converter.to.error(cause))?;
    for (world, level) in &levels {
        let is_shared =
            levels.iter().any(|(other, namesake)| other != world && namesake.identifier == level.identifier);
        let name = if is_shared { format!("{world} {}", level.identifier) } else { level.identifier.clone() };
        converter.add_level(&name, world, level).map_err(|cause| converter.error_in(level, cause))?;
    }
    if defs.layers.iter().any(|layer| !layer.auto_rule_groups.is_empty()) {
        to.lose("the rules of auto layers, whose tiles are kept as they were drawn");
    }
    Ok(())
}

/// The level with its layers, which may be in a file of their own.
fn loaded(to: &Importer, level: Level) -> Result<Level, FileError> {
    let Some(name) = level.external_rel_path.as_ref().filter(|_| level.layer_instances.is_none()) else {
        return Ok(level);
    };
    let path = beside(to.path, name);
    if !path.exists() {
        return Err(to.error(format!("level `{}`: its file {} is missing", level.identifier, path.display())));
    }
    parse_json(&path, &read_import(&path)?, "an LDtk level")
}

impl Converter<'_, '_> {
    fn error_in(&self, level: &Level, cause: String) -> FileError {
        self.to.error(format!("level `{}`: {cause}", level.identifier))
    }

    fn size_of(&self, level: &Level) -> Result<UVec2, String> {
        within_limit([level.px_wid, level.px_hei].map(|side| side.div_ceil(self.cell).into())).map(UVec2::from)
    }

    fn in_tiles(&self, pixels: DVec2) -> DVec2 {
        pixels / f64::from(self.cell)
    }

    fn add_level(&mut self, name: &str, world: &str, level: &Level) -> Result<(), String> {
        let size = self.size_of(level)?;
        // The uid outlives a renaming, and every version has it.
        let mut draft = self.to.draft(name, &level.uid.to_string());
        self.add_background(&mut draft, level);
        for layer in level.layer_instances.iter().flatten().rev() {
            self.add_layer(&mut draft, size, layer)
                .map_err(|cause| format!("layer `{}`: {cause}", layer.identifier))?;
        }
        let mut properties = self.fields(&level.field_instances, self.cell);
        let place = [("world_x", level.world_x), ("world_y", level.world_y), ("world_depth", level.world_depth)];
        let place = place.map(|(name, value)| (name, Property::Integer(IntegerProperty { value })));
        for (name, value) in place.into_iter().chain((!world.is_empty()).then(|| ("world", text(world)))) {
            properties.0.entry(name.to_owned()).or_insert(value);
        }
        self.add_entities(&mut draft, level);
        draft.fields = vec![
            ("size", json!(size.to_array())),
            ("cell_pixels", json!([self.cell, self.cell])),
            ("properties", json!(properties)),
        ];
        draft.fields.extend(
            level
                .background
                .clone()
                .and_then(|color| Color::try_from(color).ok())
                .map(|color| ("background", json!(color))),
        );
        self.to.put_level(draft).map_err(|error| error.0)
    }

    fn add_background(&mut self, draft: &mut Draft, level: &Level) {
        let Some(name) = &level.bg_rel_path else { return };
        let image = self.to.image(&beside(self.to.path, name));
        let repeats = level.bg_pos.as_deref() == Some("Repeat");
        let mut own = LayerImage {
            image: Some(image.name),
            repeats_across: repeats,
            repeats_down: repeats,
            ..Default::default()
        };
        // What LDtk crops away lies outside the level.
        if let Some(place) = level.background_place.as_ref().filter(|_| !repeats) {
            let ([x, y, width, height], scale) = (place.crop_rect, DVec2::from(place.scale));
            let whole = image.size.map_or(DVec2::new(width, height), |size| UVec2::from(size).as_dvec2());
            own.at = point(self.in_tiles(DVec2::from(place.top_left_px) - DVec2::new(x, y) * scale));
            own.size = Some(extent(self.in_tiles(whole * scale)));
        }
        draft.add_layer(
            defs::Layer { name: "Background image".into(), image: Some(own), ..Default::default() },
            TileLayer::default(),
        );
    }

    /// Puts a tileset into the project when it is first drawn with.
    fn tileset_id(&mut self, given: &Tileset) -> Result<Id, String> {
        if let Some(id) = self.tilesets.get(&given.uid) {
            return Ok(id.clone());
        }
        let image = match &given.rel_path {
            Some(name) => self.to.image(&beside(self.to.path, name)),
            None => {
                self.to.image_from(format!("{}.png", given.identifier).as_ref(), Err("it is built into LDtk".into()))
            }
        };
        let mut tileset = defs::Tileset {
            name: given.identifier.clone(),
            image: Some(image.name),
            tile_size: [Pixels(given.tile_grid_size); 2],
            margin: Pixels(given.padding),
            spacing: Pixels(given.spacing),
            own_size: given.tile_grid_size != self.cell,
            ..Default::default()
        };
        // LDtk counts a column that is cut short.
        let columns = given.px_wid.saturating_sub(given.padding.saturating_mul(2)).div_ceil(given.pitch()).max(1);
        for tag in &given.enum_tags {
            for &index in &tag.tile_ids {
                let tile = tileset.tiles.entry(cell_of(index, columns)?).or_default();
                tile.means = tile.means.take().or(self.to.tile_named(&tag.enum_value_id));
                tile.properties.0.insert(tag.enum_value_id.clone(), Property::Switch(SwitchProperty { value: true }));
            }
        }
        for custom in &given.custom_data {
            tileset
                .tiles
                .entry(cell_of(custom.tile_id, columns)?)
                .or_default()
                .properties
                .0
                .insert("data".into(), text(&custom.data));
        }
        let id = self.to.tileset_id(&tileset);
        self.to.put_tileset(&id, &tileset).map_err(|error| error.0)?;
        self.tilesets.insert(given.uid, id.clone());
        Ok(id)
    }
}

impl Tileset {
    /// Pixels from one tile to the next.
    fn pitch(&self) -> u32 {
        self.tile_grid_size.saturating_add(self.spacing).max(1)
    }
}
