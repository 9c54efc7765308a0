//! Writing a level as a Tiled map, with its images in a folder beside it.

mod baking;
mod layers;
mod objects;
mod properties;
mod tilesets;

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use image::RgbaImage;
use serde_json::{Value, json};

use crate::{
    FileError, Id, Project,
    art::Picture,
    defs::Level,
    folder::write_beside,
    tiled::{self, Map},
};

/// Turns the project's art into pixels, which only the renderer can.
pub trait Artwork {
    /// The picture's own width and height, unless its image cannot be read.
    fn size(&mut self, project: &Project, picture: &Picture) -> Option<[u32; 2]>;
    /// The picture at this size, with colours multiplied by alpha.
    fn scaled(&mut self, project: &Project, picture: &Picture, size: [u32; 2]) -> RgbaImage;
}

/// Which of Tiled's two forms to write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Xml,
    Json,
}

struct Exporter<'a> {
    project: &'a Project,
    id: &'a Id,
    level: &'a Level,
    form: Form,
    artwork: &'a mut dyn Artwork,
    /// The name of the folder of images.
    folder: String,
    /// By name within that folder.
    images: BTreeMap<String, Vec<u8>>,
    sets: tilesets::Sets,
    /// The number that Tiled knows each placed thing by, under its collection and id.
    numbers: BTreeMap<(Id, &'static str), u32>,
    next_object: u32,
    next_layer: u32,
    not_kept: BTreeSet<String>,
}

/// Writes the level, and gives whatever the map cannot hold. Nothing is replaced until all is ready.
pub fn export(
    project: &Project,
    id: &Id,
    path: &Path,
    form: Form,
    artwork: &mut dyn Artwork,
) -> Result<Vec<String>, FileError> {
    let level = project.levels.get(id).ok_or_else(|| FileError::new(path, format!("there is no level `{id}`")))?;
    let folder = format!("{}_art", path.file_stem().unwrap_or_default().to_string_lossy());
    let (images, sets, numbers, not_kept) = Default::default();
    let mut exporter = Exporter {
        project,
        id,
        level,
        form,
        artwork,
        folder,
        images,
        sets,
        numbers,
        next_object: 1,
        next_layer: 1,
        not_kept,
    };
    let mut map = json!(exporter.map().map_err(|cause| FileError::new(path, cause))?);
    prune(&mut map);
    let mut text = Vec::new();
    match form {
        Form::Xml => tiled::write_xml(&map, &mut text),
        Form::Json => serde_json::to_writer(&mut text, &map).map_err(Into::into),
    }
    .map_err(|error| FileError::new(path, error))?;

    let path = std::path::absolute(path).map_err(|error| FileError::new(path, error))?;
    let images = exporter.images.iter().map(|(name, bytes)| (path.with_file_name(&exporter.folder).join(name), bytes));
    let mut staged = Vec::new();
    for (target, bytes) in images.chain([(path.clone(), &text)]) {
        staged.push((write_beside(&target, bytes).map_err(|error| FileError::new(&target, error))?, target));
    }
    for (temporary, target) in staged {
        temporary.persist(&target).map_err(|error| FileError::new(&target, error.error))?;
    }
    Ok(exporter.not_kept.into_iter().collect())
}

/// Leaves out what Tiled would leave out.
fn prune(value: &mut Value) {
    let is_moved = ["offsetx", "offsety"].iter().any(|name| value.get(name).is_some_and(|offset| *offset != 0.0));
    match value {
        Value::Object(fields) => fields.retain(|name, value| {
            let is_default = match name.as_str() {
                "value" | "data" => return !value.is_null(),
                "layers" | "tilesets" | "objects" => false,
                // Tiled reads one of an image layer's only beside the other.
                "offsetx" | "offsety" => !is_moved,
                "parallaxx" | "parallaxy" => *value == 1.0,
                "locked" => *value == false,
                _ => *value == json!([]),
            };
            prune(value);
            !is_default && !value.is_null()
        }),
        Value::Array(items) => items.iter_mut().for_each(prune),
        _ => *value = crate::fields::tidy(value.take()),
    }
}

impl Exporter<'_> {
    fn map(&mut self) -> Result<Map, String> {
        let level = self.level;
        self.number_things();
        self.add_tilesets()?;
        let layers = self.layers()?;
        let left_out = [
            (!level.blocks.is_empty() || !level.mobs.is_empty(), "the level's logic"),
            (self.project.graph_of(self.id).is_some(), "the level's graph"),
            (
                level.wave_plan.is_some() || !level.end_conditions.is_empty(),
                "the rules of the match, such as waves and end conditions",
            ),
        ];
        self.not_kept.extend(left_out.into_iter().filter(|(is_there, _)| *is_there).map(|(_, what)| what.to_owned()));
        let other = [
            ("type", json!("map")),
            ("version", json!("1.8")),
            ("nextlayerid", self.next_layer.into()),
            ("nextobjectid", self.next_object.into()),
        ];
        Ok(Map {
            orientation: Some("orthogonal".into()),
            renderorder: json!(level.draw_order).as_str().map(|order| order.replace('_', "-")),
            width: Some(level.size[0].0),
            height: Some(level.size[1].0),
            tilewidth: Some(level.cell_pixels[0].0),
            tileheight: Some(level.cell_pixels[1].0),
            backgroundcolor: Some(tiled::color_text(level.background)),
            properties: self.properties(&level.properties),
            tilesets: self.finish_tilesets()?,
            layers,
            other: other.into_iter().map(|(name, value)| (name.to_owned(), value)).collect(),
            ..Map::default()
        })
    }

    /// Adds an image file under `name` or one like it, and gives its path from the map.
    fn add_image(&mut self, name: &str, bytes: Vec<u8>) -> String {
        let (stem, extension) = name.rsplit_once('.').unwrap_or((name, "png"));
        let name_for = |id: &Id| format!("{id}.{}", extension.to_lowercase());
        let name = name_for(
            &Id::from_name(stem).unused(|id| self.images.get(&name_for(id)).is_some_and(|held| *held != bytes)),
        );
        self.images.insert(name.clone(), bytes);
        format!("{}/{name}", self.folder)
    }
}
