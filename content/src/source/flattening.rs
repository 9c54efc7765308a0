//! A project as plain files, with nothing nested, inherited or patched.

use std::collections::BTreeMap;

use serde_json::Value;

use super::{Change, DefFile, Source, change::diff, without};
use crate::{DefKey, FieldPath, Kind, Resolved, fields::EXTENDS};

#[doc(hidden)]
impl Source {
    /// The same files, but that each nested definition has one of its own, and mods that are off are left out.
    pub(crate) fn lifted(&self) -> Self {
        let is_loaded = |owner: &str| self.composition().order.rank(owner).is_some();
        let parts = self.defs.keys().filter(|key| is_loaded(key.owner())).flat_map(|file| self.parts_of(file));
        let mut layers = self.layers.clone();
        layers.retain(|key, _| is_loaded(key.level.owner()));
        let defs = BTreeMap::from_iter(parts.map(|part| (part.key, DefFile::new(part.body))));
        Self { defs: defs.into(), layers, ..self.flattened_with([]) }
    }

    /// The same definitions and tiles, with each definition standing by itself in a file of its own.
    pub(crate) fn flattened(&self) -> Self {
        self.flattened_with(self.definitions().map(|(key, _)| key))
    }

    /// The same, with only some of the definitions.
    pub(super) fn flattened_with<'a>(&self, keys: impl IntoIterator<Item = &'a DefKey>) -> Self {
        let files = keys.into_iter().filter_map(|key| Some((key.clone(), self.flat_file(key)?)));
        Self {
            defs: BTreeMap::from_iter(files).into(),
            layers: self.layers_in_force(),
            art: self.loaded(&self.art),
            sounds: self.loaded(&self.sounds),
            ..Self::default()
        }
    }

    pub(super) fn flat_file(&self, key: &DefKey) -> Option<DefFile> {
        self.value_of(key).map(|value| match value.get(EXTENDS) {
            Some(_) => DefFile::new(without(Value::clone(value), &[EXTENDS])),
            None => DefFile::new(value.clone()),
        })
    }

    /// A value or a tile file in which two projects differ. Comments, layout, spelled-out defaults and art do not count.
    pub fn first_difference_in_play(&self, other: &Self) -> Option<String> {
        let projects = [self, other].map(|source| Resolved::new(source).project().clone());
        let mut changes = Vec::new();
        let kinds = Kind::DEFINITIONS.iter().filter(|&&kind| kind != Kind::Experiment);
        for path in kinds.map(|kind| FieldPath::from(kind.plural())) {
            let [own, others] = projects.each_ref().map(|project| project.get(&path).unwrap_or_default());
            diff(&path, &own, &others, &mut changes);
        }
        let value = changes.iter().find_map(Change::as_setting).map(|(path, _)| path.to_string());
        value.or_else(|| {
            let files = self.flattened().files_changed_since(&other.flattened());
            files.into_iter().map(|(file, _)| file).find(|file| file.ends_with(".tiles"))
        })
    }
}
