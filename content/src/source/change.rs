//! The difference between two states of a project, which is all that undo and live tuning need.

use std::{collections::BTreeMap, sync::Arc};

use serde_json::Value;

use super::{DefFile, LayerKey, Source};
use crate::{DefKey, FieldPath, defs::ArtName, path, tiles::TileLayer};

/// What to put in one place of a project. `None` removes what is there.
#[derive(Clone, Debug)]
pub enum Change {
    /// A value within a file.
    Value(FieldPath, Option<Value>),
    File(DefKey, Option<DefFile>),
    Layer(LayerKey, Option<TileLayer>),
    Art(ArtName, Option<Arc<[u8]>>),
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

    /// The path and value to [`Source::set`] for the same result, unless this changes tiles or art.
    pub fn as_setting(&self) -> Option<(FieldPath, Value)> {
        match self {
            Self::Value(path, value) => Some((path.clone(), value.clone().unwrap_or_default())),
            Self::File(key, file) => {
                Some((key.path(), file.as_ref().map(|file| (*file.value).clone()).unwrap_or_default()))
            }
            Self::Layer(..) | Self::Art(..) => None,
        }
    }
}

impl Source {
    /// The changes that turn this into `other`. What the two still share is not looked at.
    pub fn changes_to(&self, other: &Self) -> Vec<Change> {
        let mut changes = Vec::new();
        for (key, old, new) in side_by_side(&self.defs, &other.defs) {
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
        for (name, old, new) in side_by_side(&self.art, &other.art) {
            if old.map(Arc::as_ptr).map(<*const [u8]>::addr) != new.map(Arc::as_ptr).map(<*const [u8]>::addr) {
                changes.push(Change::Art(name.clone(), new.cloned()));
            }
        }
        changes
    }

    /// A value or a tile file in which two projects differ. Comments, layout, spelled-out defaults and art do not count.
    pub fn first_difference_in_play(&self, other: &Self) -> Option<String> {
        let projects = [self, other].map(|source| crate::Resolved::new(source).project().clone());
        let mut changes = Vec::new();
        let kinds = crate::Kind::DEFINITIONS.iter().filter(|&&kind| kind != crate::Kind::Experiment);
        for path in kinds.map(|kind| FieldPath::from(kind.plural())) {
            let [own, others] = projects.each_ref().map(|project| project.get(&path).unwrap_or_default());
            diff(&path, &own, &others, &mut changes);
        }
        let value = changes.iter().find_map(Change::as_setting).map(|(path, _)| path.to_string());
        value.or_else(|| {
            self.files_changed_since(other).into_iter().map(|(file, _)| file).find(|file| file.ends_with(".tiles"))
        })
    }

    /// Makes a change, and leaves in `change` what was there: swapping again undoes it.
    ///
    /// # Panics
    /// If the change was not worked out by [`Self::changes_to`] for this state of the project.
    pub fn swap(&mut self, change: &mut Change) {
        match change {
            Change::Value(path, value) => {
                let place = DefKey::split(path).and_then(|(key, steps)| {
                    let (last, steps) = steps.split_last()?;
                    let root = Arc::make_mut(&mut self.defs.get_mut(&key)?.value);
                    Some((steps.iter().try_fold(root, |value, step| path::child_mut(value, step))?, last))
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
        }
    }
}

fn swap_entry<K: Ord + Clone, V>(map: &mut BTreeMap<K, V>, key: &K, value: &mut Option<V>) {
    *value = match value.take() {
        Some(new) => map.insert(key.clone(), new),
        None => map.remove(key),
    };
}

/// Every key of either map, in order, with what each map holds under it.
pub(super) fn side_by_side<'a, K: Ord, V>(
    old: &'a BTreeMap<K, V>,
    new: &'a BTreeMap<K, V>,
) -> impl Iterator<Item = (&'a K, Option<&'a V>, Option<&'a V>)> {
    let (mut old, mut new) = (old.iter().peekable(), new.iter().peekable());
    std::iter::from_fn(move || {
        let key = old.peek().into_iter().chain(new.peek()).map(|(key, _)| *key).min()?;
        let value = |(_, value)| value;
        Some((key, old.next_if(|entry| entry.0 == key).map(value), new.next_if(|entry| entry.0 == key).map(value)))
    })
}

fn diff(path: &FieldPath, old: &Value, new: &Value, changes: &mut Vec<Change>) {
    match (old, new) {
        _ if old == new => {}
        // One variant turning into another must be a single change, or there is a moment with both or neither.
        (Value::Object(old), Value::Object(new)) if !is_choice(path) || old.keys().eq(new.keys()) => {
            for (key, value) in new {
                match old.get(key) {
                    Some(before) if before == value => {}
                    Some(before) => diff(&path.join(key), before, value, changes),
                    None => changes.push(Change::Value(path.join(key), Some(value.clone()))),
                }
            }
            changes.extend(
                old.keys().filter(|key| !new.contains_key(*key)).map(|key| Change::Value(path.join(key), None)),
            );
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() && new.iter().all(Value::is_object) => {
            for (index, (before, value)) in old.iter().zip(new).enumerate() {
                diff(&path.join(index), before, value, changes);
            }
        }
        _ => changes.push(Change::Value(path.clone(), Some(new.clone()))),
    }
}

fn is_choice(path: &FieldPath) -> bool {
    matches!(path.shape().map(|shape| shape.present()), Ok(crate::fields::Shape::Choice(_)))
}
