//! Creating, copying, renaming and deleting things, with everything that refers to them.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use serde_json::Value;

use super::{EditError, LayerKey, Source, without};
use crate::{
    DefKey, FieldPath, Id, Kind, Project,
    fields::{EXTENDS, Reference, Shape, Target, references_in},
    tiles::{TileLayer, TileRef},
};

#[doc(hidden)]
impl Source {
    /// The names that a reference standing at `from` can choose among.
    pub fn choices(&self, target: Target, from: &FieldPath) -> Vec<String> {
        let mut names: Vec<String> = match target {
            Target::Definition(kind) => self.ids(kind).map(Id::to_string).collect(),
            Target::Art => self.loaded(&self.art).into_keys().map(|name| name.0).collect(),
            Target::Sound => self.loaded(&self.sounds).into_keys().map(|name| name.0).collect(),
            Target::Mod => {
                let others =
                    self.held_mods().map(Id::as_str).filter(|id| from.steps().get(1).is_none_or(|own| **own != **id));
                let game = self
                    .header_field(&DefKey::header(), "id")
                    .as_str()
                    .filter(|_| !from.starts_with(&"project".into()));
                others.chain(game).map(str::to_owned).collect()
            }
            Target::Team | Target::Placed | Target::Block | Target::Region => {
                let entries = self.written(&target.collection(from)).and_then(Value::as_object);
                entries.into_iter().flat_map(|entries| entries.keys().cloned()).collect()
            }
        };
        names.sort();
        names
    }

    /// A sensible value for something new at `path`, with its references already chosen.
    pub fn starter(&self, path: &FieldPath) -> Result<Value, EditError> {
        let shape = path.shape().map_err(EditError)?;
        Ok(shape.starter(&|target| self.choices(target, path).into_iter().next()))
    }

    /// Makes a definition, or an entry of a map such as a team.
    pub fn create(&mut self, path: &FieldPath) -> Result<(), EditError> {
        self.require_free(path)?;
        self.set(path, self.starter(path)?)
    }

    /// Copies a definition, with its comments and tiles, or an entry of a map.
    pub fn duplicate(&mut self, path: &FieldPath, id: &Id) -> Result<(), EditError> {
        let copy = path.parent().join(id);
        self.require_free(&copy)?;
        let missing = || EditError(format!("there is no {path}"));
        let value = self.written(path).ok_or_else(missing)?;
        match DefKey::of_definition(path) {
            Some(key) => self.duplicate_definition(&key, &DefKey::new(key.kind, id.clone())),
            None => self.put_at(&copy, Some(value.clone())),
        }
    }

    /// Renames a definition or an entry of a map, and every reference to it.
    pub fn rename(&mut self, path: &FieldPath, id: &Id) -> Result<(), EditError> {
        if let Some(key) = DefKey::of_definition(path).filter(|key| self.value_of(key).is_some()) {
            self.require_free(&path.parent().join(id))?;
            return self.rename_definition(&key, &DefKey::new(key.kind, id.clone()));
        }
        self.duplicate(path, id)?;
        let uses = self.references_to(std::slice::from_ref(path));
        self.set_all(uses.into_iter().map(|from| (from, id.as_str().into())))?;
        self.remove(path)
    }

    /// Removes a value or a definition, with its tiles. References to it are left dangling.
    pub fn remove(&mut self, path: &FieldPath) -> Result<(), EditError> {
        DefKey::of_definition(path).iter().try_for_each(|key| self.require_readable_tiles(key))?;
        self.set(path, Value::Null)
    }

    /// Makes a definition stop extending another, and keep the values and tiles that it has.
    pub fn detach(&mut self, key: &DefKey) -> Result<(), EditError> {
        let Some(value) = self.value_of(key) else { return Ok(()) };
        let value = without(Value::clone(value), &[EXTENDS]);
        for layer in self.layers_in_force().keys().filter(|it| key.kind == Kind::Level && it.level == key.id) {
            self.layer_mut(layer)?;
        }
        self.put_at(&key.path(), Some(value))
    }

    /// Removes a thing, its painted cells, and whatever makes no sense without it, such as a
    /// placed unit of its kind or its place in a deck.
    pub fn remove_with_uses(&mut self, path: &FieldPath) -> Result<(), EditError> {
        self.remove_uses(vec![path.clone()])?;
        self.replace_tiles(path, |_| None)?;
        self.remove(path)
    }

    /// Removes whatever makes no sense without these things, such as the wires from a block.
    pub(crate) fn remove_uses(&mut self, mut gone: Vec<FieldPath>) -> Result<(), EditError> {
        // What goes may be named in turn, as a placed unit is by a lane.
        while !gone.is_empty() {
            gone = self.references_to(&gone).iter().map(smallest_removable).collect();
            // Later items of a list go first, so that the indices of the others still hold.
            gone.sort_by(|a, b| b.steps().iter().map(by_number).cmp(a.steps().iter().map(by_number)));
            gone.dedup();
            let heir = |path: &FieldPath| (path.last() == EXTENDS).then(|| DefKey::of_definition(&path.parent()))?;
            self.set_all(gone.iter().filter(|path| heir(path).is_none()).map(|path| (path.clone(), Value::Null)))?;
            gone.iter().filter_map(heir).try_for_each(|heir| self.detach(&heir))?;
        }
        Ok(())
    }

    /// Removes a layer from its level, with its tiles.
    pub fn remove_layer(&mut self, key: &LayerKey) -> Result<(), EditError> {
        let home = self.home_of(key)?;
        self.layers.remove(&home);
        let list = FieldPath::of_level(&key.level).join("layers");
        self.rearrange(&list, |layers| layers.retain(|layer| layer["id"] != key.layer.as_str()))
    }

    /// Paints a generated layer as it is in `project`, and takes its generator away.
    pub fn paint_generated(&mut self, project: &Project, key: &LayerKey) -> Result<(), EditError> {
        let mut layers = project.levels.get(&key.level).into_iter().flat_map(|level| &level.layers);
        let (index, generated) = (layers.position(|layer| layer.id == key.layer).zip(project.generated.get(key)))
            .ok_or_else(|| EditError(format!("layer `{}` has no generated tiles", key.layer)))?;
        *self.layer_mut(key)? = generated.tiles.clone();
        self.remove(&FieldPath::of_level(&key.level).join("layers").join(index).join("generated"))
    }

    pub(super) fn references_to(&self, paths: &[FieldPath]) -> Vec<FieldPath> {
        // What lies within a file can be named only from that file.
        let holder = |path: &FieldPath| DefKey::split(path).filter(|(_, steps)| !steps.is_empty()).map(|(key, _)| key);
        let can_be_named = |path: &&FieldPath| match path.steps() {
            [_, _, map, _] => Target::IN_LEVEL.iter().any(|target| target.map_of_level() == Some(map)),
            steps => steps.len() == 2,
        };
        let named: foldhash::HashSet<&FieldPath> = paths.iter().filter(can_be_named).collect();
        let names: foldhash::HashSet<&str> = named.iter().map(|path| path.last()).collect();
        let only: Option<BTreeSet<DefKey>> = named.iter().map(|path| holder(path)).collect();
        let all = self
            .definitions()
            .filter(|(key, _)| only.as_ref().is_none_or(|only| only.contains(key)))
            .flat_map(|(key, value)| references_in(key.kind.shape(), value, &key.path(), &|_, it| names.contains(it)));
        // An inherited reference goes with the one that it comes from, unless it names something of the heir's.
        let follows = |it: &Reference| matches!(it.target, Target::Definition(_)) && self.is_inherited(&it.from);
        all.filter(|it| named.contains(&it.named()) && !follows(it)).map(|reference| reference.from).collect()
    }

    pub(super) fn replace_tiles(
        &mut self,
        definition: &FieldPath,
        replacement: impl Fn(&TileRef) -> Option<TileRef>,
    ) -> Result<(), EditError> {
        let Some(definition) = DefKey::of_definition(definition) else { return Ok(()) };
        let is_affected = |tile: &TileRef| tile.definition() == definition;
        let repaint = |layer: &mut TileLayer| layer.replace(|tile| is_affected(tile).then(|| replacement(tile)));
        let affected = |layers: BTreeMap<LayerKey, TileLayer>| {
            layers
                .into_iter()
                .filter(|(_, layer)| layer.palette().any(is_affected) && layer.find(is_affected).is_some())
        };
        for (key, mut layer) in affected(self.layers.clone()) {
            if !self.is_out_of_reach(key.level.owner()) {
                self.require_readable(&key.file_prefix())?;
                repaint(&mut layer)?;
                self.layers.insert(key, layer);
            }
        }
        // What is left belongs to others than the mod that is being edited, which paints over it.
        affected(self.layers_in_force()).try_for_each(|(key, _)| repaint(self.layer_mut(&key)?))
    }

    /// Whether there is a definition or a value at `path`.
    pub fn holds(&self, path: &FieldPath) -> bool {
        match DefKey::split(path) {
            Some((key, [])) => self.has(&key),
            _ => self.written(path).is_some(),
        }
    }

    /// Fails unless something new can be made at `path`.
    pub fn require_free(&self, path: &FieldPath) -> Result<(), EditError> {
        let is_taken = DefKey::of_definition(path).map_or_else(|| self.holds(path), |key| self.is_taken(&key));
        if is_taken { Err(EditError(format!("`{}` is already taken", path.last()))) } else { Ok(()) }
    }
}

/// Sorts steps so that 9 comes before 10.
fn by_number(step: &Arc<str>) -> (usize, &str) {
    (step.len(), step)
}

/// The optional field, list item or map entry nearest around a reference.
fn smallest_removable(reference: &FieldPath) -> FieldPath {
    let is_removable = |path: &FieldPath| {
        matches!(path.shape(), Ok(Shape::Optional(_)))
            || matches!(path.parent().shape().map(Shape::present), Ok(Shape::List(_) | Shape::Map(..)))
    };
    let around = (3..=reference.steps().len()).rev().map(|len| reference.prefix(len));
    around.into_iter().find(is_removable).unwrap_or_else(|| reference.clone())
}
