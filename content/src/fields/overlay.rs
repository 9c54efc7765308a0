//! Sparse values that are laid over others: what a definition changes of the one that it extends, or a mod's patch.
//!
//! Records and maps merge key by key, and `null` takes a key away. A choice merges while its variant stays the same.
//! A list replaces a list, unless it is written as a map: `"0"` changes that item, `"-"` lists items to take out, and
//! `"+"` items to add.

use serde_json::{Map, Value};

use super::{Shape, variant_of};
use crate::{FieldPath, Problem, source::missing};

pub(crate) const ADDED: &str = "+";
pub(crate) const TAKEN: &str = "-";

impl Shape {
    /// `base` with `overlay` laid over it. The result is not validated.
    ///
    /// Changes to items that a list lacks are left out, and listed in `problems` under `path`.
    pub fn merged(&self, base: &Value, overlay: &Value, path: &FieldPath, problems: &mut Vec<Problem>) -> Value {
        let mut merged = base.clone();
        Merge { path: path.clone(), problems }.lay(self, &mut merged, overlay);
        merged
    }

    fn gives(&self, base: &Value, overlay: &Value, wanted: &Value) -> bool {
        let mut problems = Vec::new();
        self.merged(base, overlay, &FieldPath::default(), &mut problems) == *wanted && problems.is_empty()
    }

    /// The overlay that makes `wanted` of `base`, or nothing if they are the same.
    ///
    /// Whatever still holds of an `earlier` overlay stays as it was written.
    pub fn difference(&self, base: &Value, wanted: &Value, earlier: Option<&Value>) -> Option<Value> {
        if let Some(earlier) = earlier.filter(|earlier| self.gives(base, earlier, wanted)) {
            return Some(earlier.clone());
        }
        match (self.present(), base, wanted) {
            _ if base == wanted => None,
            (Shape::Record(_) | Shape::Map(..), Value::Object(base), Value::Object(wanted)) => {
                self.changed_entries(base, wanted, earlier)
            }
            (Shape::Choice(_), Value::Object(_), _) if let Some(variant) = self.shared_variant(base, wanted) => {
                let (name, shape) = (&variant.name, &variant.shape);
                let fields = match wanted.get(name) {
                    Some(held) => shape.difference(&base[name], held, earlier.and_then(|earlier| earlier.get(name))),
                    None => shape.difference(&base[name], &Map::new().into(), None),
                };
                fields.map(|fields| Map::from_iter([(name.clone(), fields)]).into())
            }
            (Shape::List(item), Value::Array(base), Value::Array(items)) if !earlier.is_some_and(Value::is_array) => {
                match item.changed_items(base, items, earlier) {
                    Some(changes) => (!changes.is_empty()).then(|| changes.into()),
                    None => Some(wanted.clone()),
                }
            }
            _ => Some(wanted.clone()),
        }
    }

    fn shared_variant(&self, base: &Value, other: &Value) -> Option<&'static super::Field> {
        let (name, _) = variant_of(base)?;
        self.field(name).filter(|_| variant_of(other).is_some_and(|(other, _)| other == name))
    }

    fn changed_entries(
        &self,
        base: &Map<String, Value>,
        wanted: &Map<String, Value>,
        earlier: Option<&Value>,
    ) -> Option<Value> {
        let mut changes = Map::new();
        for key in wanted.keys().chain(base.keys().filter(|key| !wanted.contains_key(*key))) {
            let (shape, earlier) = (self.child(key).unwrap_or(&Shape::Nothing), earlier.and_then(|it| it.get(key)));
            // Whoever reads the file is better served by a default that is spelled out than by `None`.
            let default = || match self.field(key) {
                Some(field) if matches!(field.shape, Shape::Record(_)) => Map::new().into(),
                Some(field) => field.default.clone(),
                None => Value::Null,
            };
            let below = base.get(key).unwrap_or(&Value::Null);
            let change = match wanted.get(key) {
                Some(value) => shape.difference(below, value, earlier),
                None => shape.difference(below, &default(), earlier),
            };
            changes.extend(change.map(|change| (key.clone(), change)));
        }
        (!changes.is_empty()).then(|| changes.into())
    }

    /// Of a list of this shape. Gives nothing where the list is better written out.
    fn changed_items(&self, base: &[Value], wanted: &[Value], earlier: Option<&Value>) -> Option<Map<String, Value>> {
        let mut changes = Map::new();
        let mut kept = 0;
        if base.iter().all(Value::is_string) && !matches!(self, Shape::Choice(_)) {
            let (stay, taken): (Vec<_>, Vec<_>) = base.iter().cloned().partition(|item| wanted.contains(item));
            kept = (!stay.is_empty() && wanted.starts_with(&stay)).then_some(stay.len())?;
            changes.extend((!taken.is_empty()).then(|| (TAKEN.to_owned(), taken.into())));
        } else if wanted.len() < base.len() {
            for (index, item) in base.iter().enumerate() {
                match wanted.get(kept) == Some(item) {
                    true => kept += 1,
                    false => _ = changes.insert(index.to_string(), Value::Null),
                }
            }
            return (kept > 0 && kept == wanted.len()).then_some(changes);
        } else {
            for (index, (before, item)) in base.iter().zip(wanted).enumerate() {
                let key = index.to_string();
                let change = self.difference(before, item, earlier.and_then(|earlier| earlier.get(&key)));
                changes.extend(change.map(|change| (key, change)));
            }
            kept = base.len();
        }
        changes.extend((kept < wanted.len()).then(|| (ADDED.to_owned(), wanted[kept..].into())));
        Some(changes)
    }
}

struct Merge<'a> {
    path: FieldPath,
    problems: &'a mut Vec<Problem>,
}

impl Merge<'_> {
    fn lay(&mut self, shape: &Shape, value: &mut Value, overlay: &Value) {
        match (shape.present(), overlay) {
            (Shape::Record(_) | Shape::Map(..), Value::Object(changes)) => self.entries(shape, value, changes),
            (Shape::Choice(_), Value::String(_)) if shape.shared_variant(value, overlay).is_some() => {}
            (Shape::Choice(_), Value::Object(changes)) => {
                if shape.shared_variant(value, overlay).is_none() {
                    *value = Value::Null;
                }
                self.entries(shape, value, changes);
            }
            (Shape::List(item), Value::Object(changes)) => self.items(item, value, changes),
            _ => *value = overlay.clone(),
        }
    }

    fn within(&mut self, step: &str, shape: &Shape, value: &mut Value, overlay: &Value) {
        self.path.push(step);
        self.lay(shape, value, overlay);
        self.path.pop();
    }

    fn entries(&mut self, shape: &Shape, value: &mut Value, changes: &Map<String, Value>) {
        let mut entries = match value.take() {
            Value::Object(entries) => entries,
            _ => Map::new(),
        };
        for (key, change) in changes {
            match shape.child(key) {
                Ok(_) if change.is_null() => _ = entries.swap_remove(key),
                Ok(child) => {
                    // The items of a list that is left to its default can be changed too.
                    let list = || shape.field(key).map(|field| field.default.clone()).filter(Value::is_array);
                    self.within(key, child, entries.entry(key).or_insert_with(|| list().unwrap_or_default()), change)
                }
                // Validation names it.
                Err(_) => _ = entries.insert(key.clone(), change.clone()),
            }
        }
        *value = entries.into();
    }

    fn items(&mut self, shape: &Shape, list: &mut Value, changes: &Map<String, Value>) {
        if !list.is_array() {
            *list = Value::Array(Vec::new());
        }
        for (key, change) in changes {
            let cause = match (&**key, crate::path::child_mut(list, key)) {
                (ADDED | TAKEN, _) if change.is_array() => continue,
                (ADDED | TAKEN, _) => format!("\"{key}\" must be followed by a list in [ ]"),
                (_, Some(item)) => {
                    self.within(key, shape, item, change);
                    continue;
                }
                _ if key.parse::<usize>().is_ok() => missing(list, key),
                _ => format!("changes to a list go under an item's number, \"{ADDED}\" or \"{TAKEN}\", not \"{key}\""),
            };
            self.problems.push(Problem::error(self.path.clone(), cause));
        }
        let listed = |key| changes.get(key).and_then(Value::as_array).into_iter().flatten();
        let taken: std::collections::HashSet<&Value> = listed(TAKEN).collect();
        if let Value::Array(items) = list {
            items.retain(|item| !item.is_null() && !taken.contains(item));
            items.extend(listed(ADDED).cloned());
        }
    }
}
