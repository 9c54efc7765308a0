//! The project as it was written: sparse, commented and possibly wrong.

mod change;
mod copies;
mod definitions;
mod files;
mod values;

use std::{collections::BTreeMap, sync::Arc};

use serde_json::Value;

pub use change::Change;
pub(crate) use files::FileRole;
pub use files::IMAGE_EXTENSIONS;
pub(crate) use values::missing;

use crate::{DefKey, FieldPath, Id, Kind, Problem, defs::ArtName, path, tiles::TileLayer};

/// Why an edit was not made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct EditError(pub String);

/// One tile layer of one level.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct LayerKey {
    pub level: Id,
    pub layer: Id,
}

/// Everything in a project's folder. A clone shares all of it, and so is cheap.
#[derive(Clone, Debug, Default)]
pub struct Source {
    pub(crate) defs: BTreeMap<DefKey, DefFile>,
    pub(crate) layers: BTreeMap<LayerKey, TileLayer>,
    pub(crate) art: BTreeMap<ArtName, Arc<[u8]>>,
    /// By path. No edit may touch what these files would have defined.
    pub(crate) unreadable: BTreeMap<String, Unreadable>,
}

#[derive(Clone, Debug)]
pub struct DefFile {
    /// The text that was read, if any. Saving patches it, which keeps its comments and layout.
    original: Option<Arc<str>>,
    /// What that text holds. While the value is still this one, the text needs no patching.
    as_read: Option<Arc<Value>>,
    pub(crate) value: Arc<Value>,
}

#[derive(Clone, Debug)]
pub(crate) struct Unreadable {
    pub problem: Problem,
    /// Kept so that saving under another name carries the file along.
    pub bytes: Option<Arc<[u8]>>,
}

impl Source {
    /// The ids of one kind, in order.
    pub fn ids(&self, kind: Kind) -> impl Iterator<Item = &Id> {
        let keys = self.defs.range(DefKey::new(kind, Id::default())..).map(|(key, _)| key);
        keys.take_while(move |key| key.kind == kind).map(|key| &key.id)
    }

    /// Whether a file stands for this definition, readable or not.
    pub fn has(&self, key: &DefKey) -> bool {
        self.defs.contains_key(key) || (!self.unreadable.is_empty() && self.unreadable.contains_key(&key.file()))
    }

    /// What is written at `path`. A field that is left to its default gives nothing.
    pub fn written(&self, path: &FieldPath) -> Option<&Value> {
        let (key, steps) = DefKey::split(path)?;
        steps.iter().try_fold(&*self.defs.get(&key)?.value, |value, step| path::child(value, step))
    }

    /// The tiles of a layer, ready to paint on.
    pub fn layer_mut(&mut self, key: &LayerKey) -> Result<&mut TileLayer, EditError> {
        self.require_readable(&key.file_prefix())?;
        Ok(self.layers.entry(key.clone()).or_default())
    }

    /// Adds an image to the art folder, under `name` or, if another image has that, one like it.
    pub fn add_art(&mut self, name: &str, bytes: Vec<u8>) -> Result<ArtName, EditError> {
        let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
        let name_for = |id: &Id| ArtName(format!("{id}.{}", extension.to_lowercase()));
        let taken = |id: &Id| {
            let name = name_for(id);
            // Some file systems take names that differ in letter case to be one file.
            self.art
                .iter()
                .any(|(other, held)| other.0.eq_ignore_ascii_case(&name.0) && (*other != name || **held != bytes))
                || self.unreadable.contains_key(&name.file())
        };
        let name = name_for(&Id::from_name(stem).unused(taken));
        if !matches!(FileRole::of(&name.file()), Ok(Some(FileRole::Art(_)))) {
            return Err(EditError(format!("{}: an image must be a PNG, SVG, JPEG or BMP file", name.0)));
        }
        self.art.entry(name.clone()).or_insert_with(|| bytes.into());
        Ok(name)
    }

    /// Fails if a file whose path begins with `prefix` could not be read.
    fn require_readable(&self, prefix: &str) -> Result<(), EditError> {
        match self.unreadable.iter().find(|(path, _)| path.starts_with(prefix)) {
            Some((_, file)) => {
                Err(EditError(format!("this file could not be read, so it cannot be changed: {}", file.problem)))
            }
            None => Ok(()),
        }
    }
}

impl ArtName {
    /// Whether it is an SVG rather than pixels.
    pub fn is_drawing(&self) -> bool {
        self.0.to_lowercase().ends_with(".svg")
    }

    pub(crate) fn file(&self) -> String {
        format!("art/{}", self.0)
    }
}
