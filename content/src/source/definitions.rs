//! Creating, copying, renaming and deleting things, with everything that refers to them.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{EditError, LayerKey, Source};
use crate::{
    DefKey, FieldPath, Id, Kind, Project,
    fields::{Shape, Target, validate},
    tiles::TileRef,
};

impl Source {
    /// The names that a reference standing at `from` can choose among.
    pub fn choices(&self, target: Target, from: &FieldPath) -> Vec<String> {
        let mut names: Vec<String> = match target {
            Target::Definition(kind) => self.ids(kind).map(Id::to_string).collect(),
            Target::Art => self.art.keys().map(|name| name.0.clone()).collect(),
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
        let (key, steps) = DefKey::split(&copy).ok_or_else(missing)?;
        if !steps.is_empty() {
            let value = self.written(path).cloned().ok_or_else(missing)?;
            return self.put(&key, steps, Some(value)).map_err(EditError);
        }
        let (original, _) = DefKey::split(path).ok_or_else(missing)?;
        let file = self.defs.get(&original).cloned().ok_or_else(missing)?;
        for layer in self.layers_of(&original)? {
            let tiles = self.layers[&layer].clone();
            *self.layer_mut(&LayerKey { level: id.clone(), ..layer })? = tiles;
        }
        self.defs.insert(key, file);
        Ok(())
    }

    /// Renames a definition or an entry of a map, and every reference to it.
    pub fn rename(&mut self, path: &FieldPath, id: &Id) -> Result<(), EditError> {
        self.duplicate(path, id)?;
        for from in self.references_to(std::slice::from_ref(path)) {
            self.set(&from, id.as_str())?;
        }
        self.replace_tiles(path, |tile| match tile {
            TileRef::Tile(_) => Some(TileRef::Tile(id.clone())),
            TileRef::Sheet(_, cell) => Some(TileRef::Sheet(id.clone(), *cell)),
        })?;
        self.remove(path)
    }

    /// Removes a value or a definition, with its tiles. References to it are left dangling.
    pub fn remove(&mut self, path: &FieldPath) -> Result<(), EditError> {
        if let Some((key, [])) = DefKey::split(path) {
            for layer in self.layers_of(&key)? {
                self.layers.remove(&layer);
            }
        }
        self.set(path, Value::Null)
    }

    /// Removes a thing, its painted cells, and whatever makes no sense without it, such as a
    /// placed unit of its kind or its place in a deck.
    pub fn remove_with_uses(&mut self, path: &FieldPath) -> Result<(), EditError> {
        self.remove_uses(vec![path.clone()])?;
        self.replace_tiles(path, |_| None)?;
        self.remove(path)
    }

    /// Removes whatever makes no sense without these things, such as the wires from a block.
    pub fn remove_uses(&mut self, mut gone: Vec<FieldPath>) -> Result<(), EditError> {
        // What goes may be named in turn, as a placed unit is by a lane.
        while !gone.is_empty() {
            gone = self.references_to(&gone).iter().map(smallest_removable).collect();
            // Later items of a list go first, so that the indices of the others still hold.
            let order =
                |path: &FieldPath| path.steps().iter().map(|step| (step.len(), step.clone())).collect::<Vec<_>>();
            gone.sort_by_cached_key(order);
            gone.dedup();
            gone.iter().rev().try_for_each(|path| self.set(path, Value::Null))?;
        }
        Ok(())
    }

    /// Removes a layer from its level, with its tiles.
    pub fn remove_layer(&mut self, key: &LayerKey) -> Result<(), EditError> {
        self.layer_mut(key)?;
        self.layers.remove(key);
        let list = DefKey::new(Kind::Level, key.level.clone()).path().join("layers");
        self.rearrange(&list, |layers| layers.retain(|layer| layer["id"] != key.layer.as_str()))
    }

    /// Paints a generated layer as it is in `project`, and takes its generator away.
    pub fn paint_generated(&mut self, project: &Project, key: &LayerKey) -> Result<(), EditError> {
        let mut layers = project.levels.get(&key.level).into_iter().flat_map(|level| &level.layers);
        let (index, generated) = (layers.position(|layer| layer.id == key.layer).zip(project.generated.get(key)))
            .ok_or_else(|| EditError(format!("layer `{}` has no generated tiles", key.layer)))?;
        *self.layer_mut(key)? = generated.tiles.clone();
        self.remove(&DefKey::new(Kind::Level, key.level.clone()).path().join("layers").join(index).join("generated"))
    }

    pub(super) fn references_to(&self, paths: &[FieldPath]) -> Vec<FieldPath> {
        // What lies within a file can be named only from that file.
        let holder = |path| DefKey::split(path).filter(|(_, steps)| !steps.is_empty()).map(|(key, _)| key);
        let only: Option<BTreeSet<DefKey>> = paths.iter().map(holder).collect();
        let named: BTreeSet<&FieldPath> = paths.iter().collect();
        let all = self
            .defs
            .iter()
            .filter(|(key, _)| only.as_ref().is_none_or(|only| only.contains(key)))
            .flat_map(|(key, file)| validate(key.kind.shape(), &file.value, &key.path()).1.references);
        all.filter(|reference| named.contains(&reference.named())).map(|reference| reference.from).collect()
    }

    fn replace_tiles(
        &mut self,
        definition: &FieldPath,
        replacement: impl Fn(&TileRef) -> Option<TileRef>,
    ) -> Result<(), EditError> {
        let Some((definition, [])) = DefKey::split(definition) else { return Ok(()) };
        let is_affected = |tile: &TileRef| tile.definition() == definition;
        let affected: Vec<LayerKey> = self
            .layers
            .iter()
            .filter(|(_, layer)| layer.palette().any(is_affected))
            .map(|(key, _)| key.clone())
            .collect();
        affected
            .iter()
            .try_for_each(|key| self.layer_mut(key)?.replace(|tile| is_affected(tile).then(|| replacement(tile))))
    }

    fn layers_of(&self, key: &DefKey) -> Result<Vec<LayerKey>, EditError> {
        if key.kind != Kind::Level {
            return Ok(Vec::new());
        }
        self.require_readable(&format!("levels/{}/", key.id))?;
        Ok(self.layers.keys().filter(|layer| layer.level == key.id).cloned().collect())
    }

    /// Whether there is a definition or a value at `path`.
    pub fn holds(&self, path: &FieldPath) -> bool {
        match DefKey::split(path) {
            Some((key, [])) => self.has(&key),
            _ => self.written(path).is_some(),
        }
    }

    fn require_free(&self, path: &FieldPath) -> Result<(), EditError> {
        if self.holds(path) { Err(EditError(format!("`{}` is already taken", path.last()))) } else { Ok(()) }
    }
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
