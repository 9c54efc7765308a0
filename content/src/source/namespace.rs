//! The names in a mod's files.
//!
//! There, a bare id means the mod's own thing if it has one, and else the project's; `base:ID` is always the project's.
//! In memory every name is absolute: `MOD:ID` for a mod's thing, and bare for the project's.

use std::{collections::BTreeSet, sync::Arc};

use serde_json::Value;

use super::Source;
use crate::{
    DefKey, FieldPath, Id, Kind,
    fields::{EXTENDS, PATCHES, REPLACES, Target},
    id::{BASE, split_owner},
    tiles::{TileLayer, TileRef},
};

/// What one mod adds.
pub(super) struct Namespace {
    owner: String,
    names: BTreeSet<(Target, String)>,
}

#[derive(Clone, Copy)]
pub(super) enum Spelling {
    /// From a mod's files to memory.
    Absolute,
    /// And back.
    Relative,
}

impl Namespace {
    /// What `holder` holds in `source`, which is to go by the name of `owner`.
    pub fn new(source: &Source, holder: &str, owner: &str) -> Self {
        let files = source.defs.keys().filter(|key| key.kind != Kind::Project && key.id.owner() == holder);
        let parts = files.flat_map(|file| source.parts_of(file)).filter(|part| part.target().is_none());
        let mut names: BTreeSet<_> =
            parts.map(|part| (Target::Definition(part.key.kind), part.key.id.local().to_owned())).collect();
        let art = source.art.keys().map(|name| (Target::Art, &name.0));
        for (target, name) in art.chain(source.sounds.keys().map(|name| (Target::Sound, &name.0))) {
            let (held_by, local) = split_owner(name);
            names.extend((held_by == holder).then(|| (target, local.to_owned())));
        }
        Self { owner: owner.to_owned(), names }
    }

    /// Another spelling of a name, if it has one.
    pub fn spell(&self, spelling: Spelling, target: Target, name: &str, may_be_own: bool) -> Option<String> {
        let (owner, local) = split_owner(name);
        let is_own = || may_be_own && self.names.contains(&(target, local.to_owned()));
        match (spelling, owner) {
            (Spelling::Absolute, BASE) => Some(local.to_owned()),
            (Spelling::Absolute, "") => is_own().then(|| format!("{}:{local}", self.owner)),
            (Spelling::Relative, "") => is_own().then(|| format!("{BASE}:{local}")),
            (Spelling::Relative, _) => (owner == self.owner && is_own()).then(|| local.to_owned()),
            (Spelling::Absolute, _) => None,
        }
    }

    /// `value` is that of the file `key`, which is the mod's own unless `is_guest`.
    pub fn respelled(&self, spelling: Spelling, key: &DefKey, value: &Value, is_guest: bool) -> Value {
        let mut value = value.clone();
        key.kind.shape().each_reference(&mut value, &mut |target, held, steps: &FieldPath| {
            let Some(name) = held.as_str() else { return };
            let may_be_own = is_guest
                || match steps.steps() {
                    [field] if &**field == EXTENDS => split_owner(name).1 != key.id.local(),
                    [field] => !matches!(&**field, PATCHES | REPLACES),
                    _ => true,
                };
            if let Some(name) = self.spell(spelling, target, name, may_be_own) {
                *held = name.into();
            }
        });
        value
    }

    pub fn respelled_tiles(&self, spelling: Spelling, layer: &TileLayer) -> TileLayer {
        let mut respelled = layer.clone();
        let spell = |tile: &TileRef| {
            let DefKey { kind, id } = tile.definition();
            Some(Some(tile.with_id(Id::qualified(&self.spell(spelling, Target::Definition(kind), &id, true)?).ok()?)))
        };
        // With no room for both spellings the tiles stay as they are, and checking names them.
        if respelled.replace(spell).is_ok() { respelled } else { layer.clone() }
    }
}

impl Source {
    pub(super) fn namespace(&self, owner: &str) -> Namespace {
        Namespace::new(self, owner, owner)
    }

    /// Makes the names absolute in the mods' files, once all of them have been read.
    pub(crate) fn finish_reading(&mut self) {
        let ids = self.defs.keys().map(|key| &key.id).chain(self.layers.keys().map(|key| &key.level));
        let owners: BTreeSet<String> = ids.map(Id::owner).filter(|it| !it.is_empty()).map(str::to_owned).collect();
        for owner in owners {
            let namespace = self.namespace(&owner);
            for (key, file) in self.defs.iter_mut().filter(|(key, it)| key.id.owner() == owner && it.original.is_some())
            {
                file.replace(namespace.respelled(Spelling::Absolute, key, &file.value, false));
                file.as_read = Some(Arc::clone(&file.value));
            }
            for (_, layer) in self.layers.iter_mut().filter(|(key, _)| key.level.owner() == owner) {
                *layer = namespace.respelled_tiles(Spelling::Absolute, layer);
            }
        }
        self.composed.forget();
    }
}

impl TileRef {
    /// The same tile or picture, once its definition goes by another id.
    pub(super) fn with_id(&self, id: Id) -> Self {
        match self {
            Self::Tile(_) => Self::Tile(id),
            Self::Sheet(_, cell) => Self::Sheet(id, *cell),
        }
    }
}
