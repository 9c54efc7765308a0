//! Copying and renaming whole definitions.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{
    DefFile, EditError, LayerKey, Source,
    nesting::{Part, lift},
};
use crate::{
    DefKey, FieldPath, Id, Kind,
    fields::{NESTED_ID, Target},
};

impl Source {
    pub(super) fn duplicate_definition(&mut self, original: &DefKey, copy: &DefKey) -> Result<(), EditError> {
        self.require_readable_tiles(original)?;
        let stack = self.stack_of(original);
        let file = match &stack.stages[..] {
            [only] if !only.part.is_nested() => {
                let file = &self.defs[original];
                let mut value = Value::clone(&file.value);
                // What is nested is copied too, and the copies get ids of their own.
                original.kind.shape().each_nested(&mut value, &mut |_, held, _| {
                    held.as_object_mut().map(|fields| fields.shift_remove(NESTED_ID));
                });
                DefFile { original: file.original.clone(), ..DefFile::new(value) }
            }
            _ => DefFile::new(match stack.below(0) {
                Some(inherited) => {
                    original.kind.shape().difference(&inherited, stack.value(), None).unwrap_or(json!({}))
                }
                None => Value::clone(stack.value()),
            }),
        };
        if original.kind == Kind::Level {
            let layers = self.layers_in_force().into_iter().filter(|(key, _)| key.level == original.id);
            self.layers.extend(layers.map(|(key, tiles)| (key.in_level(&copy.id), tiles)));
        }
        self.defs.insert(copy.clone(), file);
        self.composed.forget();
        Ok(())
    }

    /// Follows the name into every file, even those of mods that are off.
    pub(super) fn rename_definition(&mut self, old: &DefKey, new: &DefKey) -> Result<(), EditError> {
        if old.id.owner() != new.id.owner() || self.is_out_of_reach(old.id.owner()) {
            return Err(EditError(format!("a mod cannot rename `{}`, which is not its own", old.id)));
        }
        self.require_readable_tiles(old)?;
        let mut renamed = BTreeMap::from([(old.clone(), new.id.clone())]);
        if let Some(file) = self.nested_in(old).map(|(file, _)| file.clone()) {
            let pin = |part: Part| Part { is_pinned: part.is_pinned || part.key == *old, ..part };
            self.store(self.parts_of(&file).into_iter().map(pin).collect()).map_err(EditError)?;
        } else if let Some(mut file) = self.defs.remove(old) {
            // Generated ids begin with their file's.
            let nested = lift(old, &file.value).into_iter().zip(lift(new, &file.value)).skip(1);
            renamed.extend(nested.map(|(old, new)| (old.key, new.key.id)).filter(|(old, new)| old.id != *new));
            file.value_mut();
            self.defs.insert(new.clone(), file);
            let is_its = |key: &LayerKey, _: &mut _| old.kind == Kind::Level && key.level == old.id;
            let layers: Vec<_> = self.layers.extract_if(.., is_its).collect();
            self.layers.extend(layers.into_iter().map(|(key, tiles)| (key.in_level(&new.id), tiles)));
        }
        for (key, file) in self.defs.iter_mut() {
            let value = with_names(key, &file.value, &renamed);
            if value != *file.value {
                file.replace(value);
            }
        }
        self.composed.forget();
        renamed.iter().try_for_each(|(old, id)| self.replace_tiles(&old.path(), |tile| Some(tile.with_id(id.clone()))))
    }

    pub(super) fn require_readable_tiles(&self, key: &DefKey) -> Result<(), EditError> {
        match key.file().strip_suffix(".ron").filter(|_| key.kind == Kind::Level) {
            Some(folder) => self.require_readable(&format!("{folder}/")),
            None => Ok(()),
        }
    }
}

fn with_names(file: &DefKey, value: &Value, renamed: &BTreeMap<DefKey, Id>) -> Value {
    let mut value = value.clone();
    file.kind.shape().each_reference(&mut value, &mut |target, held, _| {
        let Target::Definition(kind) = target else { return };
        let new_id = |id: Id| renamed.get(&DefKey::new(kind, id));
        let pinned = held.get(NESTED_ID).and_then(Value::as_str).and_then(|id| Id::new(id).ok());
        if let Some(id) = pinned.and_then(|id| new_id(id.within(file.id.owner()))) {
            held[NESTED_ID] = id.local().into();
        } else if let Some(id) = held.as_str().and_then(|name| new_id(Id::qualified(name).ok()?)) {
            *held = id.as_str().into();
        }
    });
    for text in paths_in(file.kind, &mut value) {
        let path = FieldPath::from(text.as_str().unwrap_or_default().trim());
        if let Some((key, steps)) = DefKey::split(&path)
            && let Some(id) = renamed.get(&key)
        {
            *text = DefKey::new(key.kind, id.clone()).path().extended(steps).to_string().into();
        }
    }
    value
}

/// The texts in a definition that are paths.
fn paths_in(kind: Kind, value: &mut Value) -> Vec<&mut Value> {
    let (holder, lists): (_, &[_]) = match kind {
        Kind::Project => (Some(value), &["removes", "pinned"]),
        Kind::Experiment => (
            value.get_mut("method").and_then(|it| it.as_object_mut()?.values_mut().next()),
            &["vary", "fields", "paths"],
        ),
        _ => return Vec::new(),
    };
    let fields =
        holder.and_then(Value::as_object_mut).into_iter().flatten().filter(|(name, _)| lists.contains(&name.as_str()));
    let items = fields.filter_map(|(_, list)| list.as_array_mut()).flatten();
    items.filter_map(|item| if item.is_object() { item.get_mut("path") } else { Some(item) }).collect()
}
