//! How a Tiled map becomes a level.

mod layers;
mod objects;
mod properties;
mod terrains;
mod tilesets;

use std::{collections::HashMap, path::PathBuf, rc::Rc};

use glam::DVec2;
use serde_json::{Value, json};

use super::{
    Importer,
    level::{Draft, within_limit, within_total_limit},
};
use crate::{
    FileError,
    defs::{Color, DrawOrder},
    limits,
    tiled::{self, Block, ID_MASK, Layer, Map, Other},
};
use tilesets::Sheet;

/// An infinite map is drawn in whole chunks of this many cells a side.
const CHUNK: f64 = 16.0;

/// What Tiled keeps for its own sake, and a level does not miss.
const BOOKKEEPING: [&str; 17] = [
    "type",
    "version",
    "tiledversion",
    "nextlayerid",
    "nextobjectid",
    "compressionlevel",
    "editorsettings",
    "startx",
    "starty",
    "grid",
    "propertytypes",
    "tilepropertytypes",
    "color",
    "wrap",
    "hexsidelength",
    "staggeraxis",
    "staggerindex",
];

struct Converter<'a, 'b> {
    to: &'a mut Importer<'b>,
    level: Draft,
    /// The map's width and height, as it states them.
    stated: [u32; 2],
    is_infinite: bool,
    cell: DVec2,
    /// The map's cell that is the level's first.
    origin: DVec2,
    /// With the first global id of each, in the order of those.
    sheets: Vec<(u32, Rc<Sheet>)>,
    external: HashMap<PathBuf, Rc<Sheet>>,
    templates: HashMap<PathBuf, Rc<objects::Template>>,
    /// How many objects have been read.
    objects: u32,
}

pub(super) fn import(to: &mut Importer) -> Result<(), FileError> {
    let (path, map) = (to.path, tiled::read::<Map>(to.path, "map")?);
    // LDtk can save its projects as .json too.
    if map.other.contains_key("jsonVersion") {
        return super::ldtk::import(to);
    }
    let fail = |cause: String| error_at(path, map.line, cause);
    if let Some(kind) = map.other.get("type").and_then(Value::as_str).filter(|kind| *kind != "map") {
        return Err(fail(format!("this is a {kind}, and not a map")));
    }
    if let Some(other) = map.orientation.as_ref().filter(|orientation| !orientation.eq_ignore_ascii_case("orthogonal"))
    {
        return Err(fail(format!("this map is {other}, and only orthogonal maps can be imported")));
    }
    let required = |name: &str, value: Option<u32>| value.ok_or_else(|| fail(format!("a Tiled map needs a {name}")));
    let cell = [required("tilewidth", map.tilewidth)?, required("tileheight", map.tileheight)?];
    if cell.iter().any(|side| !(1..=limits::IMAGE_SIDE).contains(side)) {
        return Err(fail(format!("the sides of a cell must be from 1 to {} pixels", limits::IMAGE_SIDE)));
    }
    let stated = [required("width", map.width)?, required("height", map.height)?];
    let level = to.draft(&path.file_stem().unwrap_or_default().to_string_lossy(), "");
    let (origin, sheets, external, templates, objects) = Default::default();
    let (is_infinite, cell) = (map.infinite, DVec2::from(cell.map(f64::from)));
    let mut converter =
        Converter { to, level, stated, is_infinite, cell, origin, sheets, external, templates, objects };
    converter.convert(&map)?;
    let level = converter.level;
    to.put_level(level).map_err(|error| to.error(error))
}

fn error_at(path: &std::path::Path, line: Option<usize>, cause: impl std::fmt::Display) -> FileError {
    match line {
        Some(line) => FileError::at_line(path, line, cause),
        None => FileError::new(path, cause),
    }
}

impl Converter<'_, '_> {
    fn convert(&mut self, map: &Map) -> Result<(), FileError> {
        let size = self.measure(map)?;
        for tileset in &map.tilesets {
            let first =
                tileset.firstgid.ok_or_else(|| error_at(self.to.path, tileset.line, "a tileset needs a firstgid"))?;
            let sheet = self.sheet(self.to.path, tileset)?;
            self.sheets.push((first, sheet));
        }
        self.sheets.sort_by_key(|(first, _)| *first);
        self.add_layers(&map.layers, &Default::default())?;
        let order = match map.renderorder.as_deref() {
            Some("right-up") => DrawOrder::RightUp,
            Some("left-down") => DrawOrder::LeftDown,
            Some("left-up") => DrawOrder::LeftUp,
            _ => DrawOrder::RightDown,
        };
        let (properties, background) = (self.properties(&map.properties, &map.class), self.color(&map.backgroundcolor));
        self.level.fields = vec![
            ("size", json!(size)),
            ("cell_pixels", json!(self.cell.as_uvec2().to_array())),
            ("draw_order", json!(order)),
            ("properties", json!(properties)),
        ];
        self.level.fields.extend(background.map(|color| ("background", json!(color))));
        self.lose_other("the map", &map.other);
        Ok(())
    }

    fn all_blocks<'a>(&self, layers: &'a [Layer], blocks: &mut Vec<(&'a Layer, Block<'a>)>) {
        for layer in layers {
            blocks.extend(layer.blocks(self.stated, self.is_infinite).into_iter().map(|block| (layer, block)));
            self.all_blocks(layer.layers.as_deref().unwrap_or_default(), blocks);
        }
    }

    /// Finds the level's size and origin, and refuses what is too large before any tile is kept.
    fn measure(&mut self, map: &Map) -> Result<[u32; 2], FileError> {
        let (path, mut blocks) = (self.to.path, Vec::new());
        let stated = within_limit(self.stated.map(i64::from)).map_err(|cause| error_at(path, map.line, cause));
        if !self.is_infinite && stated.is_err() {
            return stated;
        }
        self.all_blocks(&map.layers, &mut blocks);
        for (layer, block) in &blocks {
            within_limit(block.size.map(i64::from)).map_err(|cause| self.error_in(layer, block, cause))?;
        }
        let cells = blocks.iter().map(|(_, block)| u64::from(block.size[0]) * u64::from(block.size[1]));
        within_total_limit(cells.sum()).map_err(|cause| error_at(path, map.line, cause))?;
        if !self.is_infinite {
            return stated;
        }
        // An infinite map reaches as far as its tiles, which may lie left of or above its origin.
        let (mut first, mut last) = (DVec2::MAX, DVec2::MIN);
        for (layer, block) in &blocks {
            let read = block.read(|y, row| {
                let is_tile = |id: &u32| id & ID_MASK != 0;
                for x in [row.iter().position(is_tile), row.iter().rposition(is_tile)].into_iter().flatten() {
                    let chunk = (DVec2::new(block.corner[0] as f64 + x as f64, y as f64) / CHUNK).floor();
                    (first, last) = (first.min(chunk), last.max(chunk));
                }
                Ok(())
            });
            read.map_err(|cause| self.error_in(layer, block, cause))?;
        }
        if first.x > last.x {
            return stated.or(Ok([CHUNK as u32; 2]));
        }
        self.origin = first * CHUNK;
        within_limit(((last - first + 1.0) * CHUNK).to_array().map(|side| side as i64))
            .map_err(|cause| error_at(path, map.line, cause))
    }

    fn error_in(&self, layer: &Layer, block: &Block, cause: String) -> FileError {
        error_at(self.to.path, block.line, format!("layer `{}`: {cause}", layer.name))
    }

    fn color(&mut self, text: &Option<String>) -> Option<Color> {
        let text = text.as_ref().filter(|text| !text.is_empty())?;
        tiled::parse_color(text).map_err(|cause| self.to.lose(format!("a colour, because {cause}"))).ok()
    }

    /// Lists whatever the model had no place for, unless it says nothing.
    fn lose_other(&mut self, holder: &str, other: &Other) {
        let says_nothing = |value: &Value| {
            [json!(null), json!(false), json!(0), json!("0"), json!(""), json!([]), json!("normal"), json!("stretch")]
                .contains(value)
        };
        for (name, _) in
            other.iter().filter(|(name, value)| !BOOKKEEPING.contains(&name.as_str()) && !says_nothing(value))
        {
            self.to.lose(match name.as_str() {
                "objectgroup" => format!("the collision shapes of {holder}; give them a solid meaning instead"),
                "mode" => format!("the blend mode of {holder}"),
                "parallaxoriginx" | "parallaxoriginy" => "the origin of the parallax".to_owned(),
                "transformations" => format!("leave to flip the tiles of {holder} while auto-tiling"),
                "capsule" => "the round ends of capsules".to_owned(),
                _ if name.starts_with("xmlns") || name.starts_with("xsi:") => continue,
                _ => format!("`{name}` of {holder}"),
            });
        }
    }
}
