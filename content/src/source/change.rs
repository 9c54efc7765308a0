//! The difference between two states of a project, which is all that undo and live tuning need.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use serde_json::{Map, Value};

use super::{DefFile, EditError, LayerKey, Source, Unreadable};
use crate::{
    DefKey, FieldPath,
    defs::{ArtName, SoundName},
    fields::EXTENDS,
    path,
    tiles::TileLayer,
};

/// What to put in one place of a project. `None` removes what is there.
#[derive(Clone, Debug)]
pub enum Change {
    /// A value within a file.
    Value(FieldPath, Option<Value>),
    File(DefKey, Option<DefFile>),
    Layer(LayerKey, Option<TileLayer>),
    Art(ArtName, Option<Arc<[u8]>>),
    Sound(SoundName, Option<Arc<[u8]>>),
    /// A file that could not be read, by its path.
    Unreadable(String, Option<Unreadable>),
}

impl Change {
    /// Whether it could make a match go otherwise, or look otherwise.
    pub fn bears_on_play(&self) -> bool {
        let key = match self {
            Self::Value(path, _) => DefKey::split(path).map(|(key, _)| key),
            Self::File(key, _) => Some(key.clone()),
            _ => None,
        };
        key.is_none_or(|key| !matches!(key.kind, crate::Kind::Project | crate::Kind::Experiment))
    }

    /// The path and value to [`Source::set`] for the same result, unless this changes tiles or an asset.
    pub fn as_setting(&self) -> Option<(FieldPath, Value)> {
        match self {
            Self::Value(path, value) => Some((path.clone(), value.clone().unwrap_or_default())),
            Self::File(key, file) => {
                Some((key.path(), file.as_ref().map(|file| (*file.value).clone()).unwrap_or_default()))
            }
            Self::Layer(..) | Self::Art(..) | Self::Sound(..) | Self::Unreadable(..) => None,
        }
    }
}

#[doc(hidden)]
impl Source {
    /// The changes that turn this into `other`. What the two still share is not looked at.
    pub fn changes_to(&self, other: &Self) -> Vec<Change> {
        let mut changes = Vec::new();
        for (key, old, new) in self.files_beside(other) {
            match (old, new) {
                (Some(old), Some(new)) if Arc::ptr_eq(&old.value, &new.value) => {}
                (Some(old), Some(new)) if old.original == new.original => {
                    diff(&key.path(), &old.value, &new.value, &mut changes)
                }
                _ => changes.push(Change::File(key.clone(), new.cloned())),
            }
        }
        let empty = TileLayer::default();
        for (key, old, new) in side_by_side(&self.layers, &other.layers) {
            if !old.unwrap_or(&empty).shares_all(new.unwrap_or(&empty)) {
                changes.push(Change::Layer(key.clone(), new.cloned()));
            }
        }
        changes.extend(changed_assets(&self.art, &other.art).map(|(name, bytes)| Change::Art(name, bytes)));
        changes.extend(changed_assets(&self.sounds, &other.sounds).map(|(name, bytes)| Change::Sound(name, bytes)));
        let unreadable = side_by_side(&self.unreadable, &other.unreadable).filter(|(_, old, new)| old != new);
        changes.extend(unreadable.map(|(path, _, new)| Change::Unreadable(path.clone(), new.cloned())));
        changes
    }

    /// Each file of definitions in either, unless the two share them all.
    pub(super) fn files_beside<'a>(
        &'a self,
        other: &'a Self,
    ) -> impl Iterator<Item = (&'a DefKey, Option<&'a DefFile>, Option<&'a DefFile>)> {
        (!self.defs.is(&other.defs)).then(|| side_by_side(&*self.defs, &*other.defs)).into_iter().flatten()
    }

    /// The changes between what the two come to, as settings for a match that is under way.
    ///
    /// The match's copy of the project may keep its values in other files, so an heir is given whole.
    pub fn changes_in_effect(&self, other: &Self) -> Vec<Change> {
        let compositions = [self, other].map(Self::composition);
        if compositions.iter().all(|composition| composition.is_trivial()) {
            return self.changes_to(other);
        }
        let is_unlike =
            |old: Option<&Arc<Value>>, new: Option<&Arc<Value>>| old.map(Arc::as_ptr) != new.map(Arc::as_ptr);
        let unlike = side_by_side(self.definitions(), other.definitions()).filter(|&(_, old, new)| is_unlike(old, new));
        let unlike: Vec<&DefKey> = unlike.map(|(key, ..)| key).collect();
        let [old, new] = [self, other].map(|source| source.flattened_with(unlike.iter().copied()));
        let mut changes = old.changes_to(&new);
        let key_of = |change: &Change| Some(DefKey::split(&change.as_setting()?.0)?.0);
        let mut changed: BTreeSet<DefKey> = changes.iter().filter_map(key_of).collect();
        let mut heirs = BTreeSet::new();
        while let Some(parent) = changed.pop_first() {
            let having_heirs = compositions.iter().filter(|composition| composition.parents.contains(&parent));
            for (key, stack) in having_heirs.flat_map(|composition| &composition.made) {
                if stack.parent.as_ref().is_some_and(|(key, _)| *key == parent) && heirs.insert(key.clone()) {
                    changed.insert(key.clone());
                }
            }
        }
        // One that stops extending would otherwise go on following its parent in the match.
        let is_freed =
            |key: &&DefKey| self.value_of(key).map(|it| &it[EXTENDS]) != other.value_of(key).map(|it| &it[EXTENDS]);
        heirs.extend(unlike.into_iter().filter(|key| compositions[0].made.contains_key(key)).filter(is_freed).cloned());
        changes.retain(|change| key_of(change).is_none_or(|key| !heirs.contains(&key)));
        changes.extend(heirs.into_iter().map(|key| Change::File(key.clone(), other.flat_file(&key))));
        changes
    }

    /// Makes one of the [`changes_in_effect`](Self::changes_in_effect) that lead to `other`.
    pub fn adopt(&mut self, other: &Self, change: &Change) -> Result<(), EditError> {
        let is_composed = |key| [&*self, other].iter().any(|source| source.composition().made.contains_key(key));
        match change {
            Change::Value(path, value) => self.put_at(path, value.clone())?,
            Change::File(key, _) if is_composed(key) || self.is_out_of_reach(key.owner()) => {
                self.put_at(&key.path(), other.value_of(key).map(|value| Value::clone(value)))?;
            }
            // The file comes back with its comments.
            Change::File(key, _) => self.swap(&mut Change::File(key.clone(), other.defs.get(key).cloned())),
            Change::Layer(key, tiles) => *self.layer_mut(key)? = tiles.clone().unwrap_or_default(),
            asset => self.swap(&mut asset.clone()),
        }
        Ok(())
    }

    /// Makes a change, and leaves in `change` what was there: swapping again undoes it.
    ///
    /// # Panics
    /// If the change was not worked out by [`Self::changes_to`] for this state of the project.
    pub fn swap(&mut self, change: &mut Change) {
        self.composed.forget();
        match change {
            Change::Value(path, value) => {
                let place = DefKey::split(path).and_then(|(key, steps)| {
                    let (last, steps) = steps.split_last()?;
                    Some((path::descend_mut(self.defs.get_mut(&key)?.value_mut(), steps)?, last))
                });
                let (holder, step) = place.expect("a change lies within a value that exists");
                *value = match (holder, value.take()) {
                    (Value::Object(entries), Some(new)) => entries.insert(step.to_string(), new),
                    (Value::Object(entries), None) => entries.swap_remove(&**step),
                    (list, new) => path::child_mut(list, step).zip(new).map(|(item, new)| std::mem::replace(item, new)),
                };
            }
            Change::File(key, file) => swap_entry(&mut self.defs, key, file),
            Change::Layer(key, layer) => swap_entry(&mut self.layers, key, layer),
            Change::Art(name, bytes) => swap_entry(&mut self.art, name, bytes),
            Change::Sound(name, bytes) => swap_entry(&mut self.sounds, name, bytes),
            Change::Unreadable(path, file) => swap_entry(&mut self.unreadable, path, file),
        }
    }
}

fn changed_assets<'a, N: Ord + Clone>(
    old: &'a BTreeMap<N, Arc<[u8]>>,
    new: &'a BTreeMap<N, Arc<[u8]>>,
) -> impl Iterator<Item = (N, Option<Arc<[u8]>>)> {
    let address = |bytes: Option<&Arc<[u8]>>| bytes.map(|bytes| Arc::as_ptr(bytes).addr());
    let changed = side_by_side(old, new).filter(move |(_, old, new)| address(*old) != address(*new));
    changed.map(|(name, _, new)| (name.clone(), new.cloned()))
}

fn swap_entry<K: Ord + Clone, V>(map: &mut BTreeMap<K, V>, key: &K, value: &mut Option<V>) {
    *value = match value.take() {
        Some(new) => map.insert(key.clone(), new),
        None => map.remove(key),
    };
}

/// Every key of either map, in order, with what each map holds under it.
pub(crate) fn side_by_side<'a, K: Ord + 'a, A, B>(
    old: impl IntoIterator<Item = (&'a K, A)>,
    new: impl IntoIterator<Item = (&'a K, B)>,
) -> impl Iterator<Item = (&'a K, Option<A>, Option<B>)> {
    let (mut old, mut new) = (old.into_iter().peekable(), new.into_iter().peekable());
    std::iter::from_fn(move || {
        let key = old.peek().map(|it| it.0).into_iter().chain(new.peek().map(|it| it.0)).min()?;
        Some((key, old.next_if(|it| it.0 == key).map(|it| it.1), new.next_if(|it| it.0 == key).map(|it| it.1)))
    })
}

/// The settings that turn one value at `path` into another.
pub(crate) fn changed_values(path: &FieldPath, old: &Value, new: &Value) -> Vec<(FieldPath, Value)> {
    let mut changes = Vec::new();
    diff(path, old, new, &mut changes);
    changes.iter().filter_map(Change::as_setting).collect()
}

pub(super) fn diff(path: &FieldPath, old: &Value, new: &Value, changes: &mut Vec<Change>) {
    // One variant turning into another must be a single change, or there is a moment with both or neither.
    let has_entries = |old: &Map<_, _>, new: &Map<_, _>| old.keys().eq(new.keys()) || !is_choice(path);
    match (old, new) {
        (Value::Object(old), Value::Object(new)) if has_entries(old, new) => {
            let mut kept = 0;
            for (key, before, value) in paired(old, new) {
                kept += usize::from(before.is_some());
                match before {
                    Some(before) if is_same(before, value) => {}
                    Some(before) => diff(&path.join(key), before, value, changes),
                    None => changes.push(Change::Value(path.join(key), Some(value.clone()))),
                }
            }
            let removed = old.keys().filter(|key| !new.contains_key(*key)).take(old.len() - kept);
            changes.extend(removed.map(|key| Change::Value(path.join(key), None)));
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() && new.iter().all(Value::is_object) => {
            for (index, (before, value)) in old.iter().zip(new).enumerate() {
                diff(&path.join(index), before, value, changes);
            }
        }
        _ if is_same(old, new) => {}
        _ => changes.push(Change::Value(path.clone(), Some(new.clone()))),
    }
}

/// Each entry of `new`, after what `old` has under its key. An edit leaves most in their places, which saves hashing.
fn paired<'a>(
    old: &'a Map<String, Value>,
    new: &'a Map<String, Value>,
) -> impl Iterator<Item = (&'a String, Option<&'a Value>, &'a Value)> {
    let mut in_order = old.iter();
    new.iter().map(move |(key, value)| {
        let in_its_place = in_order.next().filter(|(other, _)| *other == key).map(|(_, before)| before);
        (key, in_its_place.or_else(|| old.get(key)), value)
    })
}

/// The same as `==`, but quicker where one is an edited copy of the other.
pub(super) fn is_same(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            old.len() == new.len() && paired(old, new).all(|(_, old, new)| old.is_some_and(|old| is_same(old, new)))
        }
        (Value::Array(old), Value::Array(new)) => {
            old.len() == new.len() && old.iter().zip(new).all(|(old, new)| is_same(old, new))
        }
        _ => old == new,
    }
}

fn is_choice(path: &FieldPath) -> bool {
    matches!(path.shape().map(|shape| shape.present()), Ok(crate::fields::Shape::Choice(_)))
}
