//! The project as it was written: sparse, commented and possibly wrong.

mod assets;
mod bulk;
mod change;
mod clashes;
mod composition;
mod copies;
mod definitions;
mod file_by_file;
mod files;
mod flattening;
mod layers;
mod load_order;
mod mods;
mod namespace;
mod nesting;
mod overrides;
mod provenance;
mod renaming;
mod routing;
mod stack;
mod values;

use std::{
    collections::BTreeMap,
    sync::{Arc, OnceLock},
};

use serde_json::Value;

pub use assets::{IMAGE_EXTENSIONS, SOUND_EXTENSIONS};
pub use change::Change;
pub(crate) use change::{changed_values, side_by_side};
pub(crate) use files::{FileRole, Scribe};
pub use mods::ModChange;
pub(crate) use nesting::depth;
pub use provenance::Provenance;
pub(crate) use stack::without;
pub(crate) use values::{missing, write};

use crate::{
    DefKey, FieldPath, Id, Kind, Problem,
    defs::{ArtName, SoundName},
    path, ron,
    shared::Shared,
    tiles::TileLayer,
};
use nesting::Part;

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

/// Everything in a project's folder, with its mods. A clone shares all of it, and so is cheap.
///
/// It is read and edited as it comes out: with mods loaded, `extends` followed and nested definitions lifted out.
#[derive(Clone, Debug, Default)]
pub struct Source {
    /// As the files have them. Whoever changes this must tell `composed`.
    pub(crate) defs: Shared<BTreeMap<DefKey, DefFile>>,
    pub(crate) layers: BTreeMap<LayerKey, TileLayer>,
    pub(crate) art: BTreeMap<ArtName, Arc<[u8]>>,
    pub(crate) sounds: BTreeMap<SoundName, Arc<[u8]>>,
    /// By path. No edit may touch what these files would have defined.
    pub(crate) unreadable: BTreeMap<String, Unreadable>,
    composed: composition::Composed,
    edited_mod: Option<Id>,
}

#[derive(Clone, Debug)]
pub struct DefFile {
    /// The text that was read, if any. Saving patches it, which keeps its comments and layout.
    original: Option<Arc<ron::Text>>,
    /// What that text holds. While the value is still this one, the text needs no patching.
    as_read: Option<Arc<Value>>,
    pub(crate) value: Arc<Value>,
    /// Nothing if the file is plain.
    parts: OnceLock<Option<Arc<[Part]>>>,
}

impl DefFile {
    pub(crate) fn new(value: impl Into<Arc<Value>>) -> Self {
        Self { original: None, as_read: None, value: value.into(), parts: OnceLock::new() }
    }

    fn empty() -> Self {
        Self::new(Value::Null)
    }

    fn unchanged_text(&self) -> Option<&ron::Text> {
        self.original.as_deref().filter(|_| self.as_read.as_ref().is_some_and(|read| Arc::ptr_eq(read, &self.value)))
    }

    fn value_mut(&mut self) -> &mut Value {
        self.parts.take();
        Arc::make_mut(&mut self.value)
    }

    fn replace(&mut self, value: Value) {
        self.parts.take();
        self.value = value.into();
    }

    /// `key` must be the one that it is kept under.
    fn parts(&self, key: &DefKey) -> Option<&[Part]> {
        let lift = || (!nesting::is_plain(key.kind, &self.value)).then(|| nesting::lift(key, &self.value).into());
        self.parts.get_or_init(lift).as_deref()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Unreadable {
    pub(crate) problem: Problem,
    /// Kept so that saving under another name carries the file along.
    pub(crate) bytes: Option<Arc<[u8]>>,
}

impl Source {
    /// The ids of one kind, in order.
    pub fn ids(&self, kind: Kind) -> impl Iterator<Item = &Id> {
        let keys = self.definitions_from(DefKey::new(kind, Id::default())).map(|(key, _)| key);
        keys.take_while(move |key| key.kind == kind).map(|key| &key.id)
    }

    /// Every header and definition, in order.
    pub(crate) fn definitions(&self) -> impl Iterator<Item = (&DefKey, &Arc<Value>)> {
        self.definitions_from(DefKey::header())
    }

    fn definitions_from(&self, first: DefKey) -> impl Iterator<Item = (&DefKey, &Arc<Value>)> {
        let composition = self.composition();
        side_by_side(self.defs.range(&first..), composition.made.range(&first..)).filter_map(|(key, file, stack)| {
            let plain = || file.filter(|_| !composition.hidden.contains(key)).map(|file| &file.value);
            Some((key, stack.map(|stack| stack.value()).or_else(plain)?))
        })
    }

    pub(crate) fn value_of(&self, key: &DefKey) -> Option<&Arc<Value>> {
        let composition = self.composition();
        let plain = || self.defs.get(key).filter(|_| !composition.hidden.contains(key)).map(|file| &file.value);
        composition.made.get(key).map(|stack| stack.value()).or_else(plain)
    }

    /// Whether there is such a definition, readable or not.
    pub fn has(&self, key: &DefKey) -> bool {
        self.value_of(key).is_some() || (!self.unreadable.is_empty() && self.unreadable.contains_key(&key.file()))
    }

    /// What is written at `path`, there or wherever it comes from. A field that is left to its default gives nothing.
    pub fn written(&self, path: &FieldPath) -> Option<&Value> {
        let (key, steps) = DefKey::split(path)?;
        path::descend(self.value_of(&key)?, steps)
    }

    fn require_readable_file(&self, key: &DefKey) -> Result<(), EditError> {
        if self.unreadable.is_empty() { Ok(()) } else { self.require_readable(&key.file()) }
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
