//! Repeats an edit of one value on another: on a thing's mirror image, or on the rest of a selection.

use serde_json::{Map, Value, json};

use crate::{
    EditError, FieldPath, Source,
    fields::{EXTENDS, Shape},
};

impl Source {
    /// Changes at `path` whatever differs between `old` and `new`, and leaves the rest as it is there.
    pub fn repeat_change(&mut self, path: &FieldPath, old: &Value, new: &Value) -> Result<(), EditError> {
        if old == new {
            return Ok(());
        }
        let (shape, nothing) = (path.shape().map_err(EditError)?, Map::new());
        let field = path.parent().shape().ok().and_then(|holder| holder.field(path.last()));
        let is_empty_if_unset = !matches!(shape, Shape::Optional(_));
        let [old, new] = [old, new].map(|value| match (value, field, shape) {
            (Value::Null, Some(field), Shape::Pair(_) | Shape::List(_)) => &field.default,
            _ => value,
        });
        let entries = |value| Value::as_object(value).or((value.is_null() && is_empty_if_unset).then_some(&nothing));
        match (shape.present(), entries(old).zip(entries(new)), old.as_array().zip(new.as_array())) {
            (Shape::Record(_) | Shape::Map(..), Some((old, new)), _) if field.is_some() || self.holds(path) => {
                self.repeat_in_entries(path, old, new)
            }
            (Shape::Choice(_), Some((old, new)), _) if old.keys().eq(new.keys()) && self.holds(path) => {
                self.repeat_in_entries(path, old, new)
            }
            (_, _, Some((old, new))) if old.len() == new.len() && (is_empty_if_unset || self.holds(path)) => {
                let mut items = old.iter().zip(new).enumerate();
                items.try_for_each(|(index, (old, new))| self.repeat_change(&path.join(index), old, new))
            }
            (Shape::List(_), _, Some((old, new))) if new.starts_with(old) => {
                self.rearrange(path, |items| items.extend_from_slice(&new[old.len()..]))
            }
            (Shape::List(_), _, Some((old, new))) if new.len() < old.len() && new.iter().all(|it| old.contains(it)) => {
                self.rearrange(path, |items| items.retain(|item| new.contains(item) || !old.contains(item)))
            }
            (Shape::Reference(_), ..) if kind_of(old) == kind_of(new) && !kind_of(old).is_null() => {
                let mut own = as_overrides(&self.unfolded(path).unwrap_or_default());
                repeat_sparsely(&mut own, &as_overrides(old), &as_overrides(new));
                self.set(path, if new.is_string() { kind_of(&own).clone() } else { own })
            }
            _ => self.set(path, new.clone()),
        }
    }

    fn repeat_in_entries(
        &mut self,
        path: &FieldPath,
        old: &Map<String, Value>,
        new: &Map<String, Value>,
    ) -> Result<(), EditError> {
        let is_map = matches!(path.shape().map(Shape::present), Ok(Shape::Map(..)));
        old.keys().chain(new.keys().filter(|key| !old.contains_key(*key))).try_for_each(|key| {
            match [old, new].map(|entries| entries.get(key).unwrap_or(&Value::Null)) {
                [old, new] if old == new => Ok(()),
                [old, new] if is_map && (old.is_null() || new.is_null()) => self.set(&path.join(key), new.clone()),
                [old, new] => self.repeat_change(&path.join(key), old, new),
            }
        })
    }
}

/// What a reference names, or what the definition in its place extends.
fn kind_of(reference: &Value) -> &Value {
    if reference.is_object() { &reference[EXTENDS] } else { reference }
}

fn as_overrides(reference: &Value) -> Value {
    if reference.is_object() { reference.clone() } else { json!({EXTENDS: reference}) }
}

/// For what a definition changes of another, where a missing entry and `null` mean different things.
fn repeat_sparsely(own: &mut Value, old: &Value, new: &Value) {
    let (nothing, Value::Object(own)) = (json!({}), own) else { return };
    let keys = [old, new].into_iter().filter_map(Value::as_object).flat_map(Map::keys);
    for key in keys.filter(|key| old.get(key) != new.get(key)) {
        let [before, after] = [old, new].map(|value| value.get(key).unwrap_or(&nothing));
        match own.get_mut(key).filter(|held| held.is_object() && before.is_object() && after.is_object()) {
            Some(held) => repeat_sparsely(held, before, after),
            None => _ = own.insert(key.clone(), after.clone()),
        }
        if new.get(key).is_none() && own[key] == nothing {
            own.shift_remove(key);
        }
    }
}
