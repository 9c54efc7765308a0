//! Setting one value by its path.

use std::sync::Arc;

use serde_json::{Map, Value};

use super::{EditError, Source, stack::inheritance};
use crate::{
    DefKey, FieldPath, Id, Kind, did_you_mean,
    fields::{EXTENDS, PATCHES, REPLACES, Shape, require_sound, tidy, variant_of},
    path,
};

impl Source {
    /// Sets a value, after checking its type and range. References are checked on resolving.
    ///
    /// `null` removes what is there, so that a field has its default again, even if it would inherit another value.
    /// The value is written where it takes effect: in the definition's file, or in a mod's if that has the last word.
    pub fn set(&mut self, path: &FieldPath, value: impl Into<Value>) -> Result<(), EditError> {
        let fail = |message: String| EditError(format!("{path}: {message}"));
        let value = tidy(value.into());
        // What is written can be removed even where no such field exists.
        if value.is_null() && self.written(path).is_some() {
            return self.put_at(path, None);
        }
        let path = &self.past_nesting(path).map_err(fail)?;
        let value = match (value, DefKey::of_definition(path)) {
            (Value::Null, _) => path.shape().map(|_| None).map_err(fail)?,
            (value, Some(key)) if let Some(below) = self.laid_under(key.kind, &value) => {
                checked(path, &key.kind.shape().merged(&below, &value, path, &mut Vec::new())).map_err(EditError)?;
                Some(value)
            }
            (_, None) if path.steps().len() == 3 && matches!(path.last(), PATCHES | REPLACES) => {
                return Err(fail("only a mod's file has this; it is made when the mod is edited".into()));
            }
            (value, _) => Some(checked(path, &value).map_err(EditError)?),
        };
        self.put_at(path, value)
    }

    /// What a whole definition would be laid over, if it extends or patches another.
    fn laid_under(&self, kind: Kind, value: &Value) -> Option<Value> {
        let name = [PATCHES, EXTENDS].into_iter().find_map(|field| value.get(field)?.as_str())?;
        let other = Id::qualified(name).ok().and_then(|id| self.value_of(&DefKey::new(kind, id)));
        Some(other.map_or(Value::Null, |other| inheritance(other)))
    }

    /// Like [`Self::set`], but unchecked: a designer must be able to reorder a list that holds a mistake.
    pub fn rearrange(&mut self, list: &FieldPath, change: impl FnOnce(&mut Vec<Value>)) -> Result<(), EditError> {
        let mut items = self.written(list).and_then(Value::as_array).cloned().unwrap_or_default();
        change(&mut items);
        self.put_at(list, Some(tidy(items.into())))
    }

    /// Sets a value unchecked.
    pub(super) fn put_at(&mut self, path: &FieldPath, value: Option<Value>) -> Result<(), EditError> {
        let fail = |message: String| EditError(format!("{path}: {message}"));
        let (key, steps) = DefKey::split(path).ok_or_else(|| fail(why_no_file(path)))?;
        self.require_readable_file(&key)?;
        self.put(&key, steps, value).map_err(fail)
    }
}

impl FieldPath {
    /// What may stand at this path.
    pub fn shape(&self) -> Result<&'static Shape, String> {
        let (key, steps) = DefKey::split(self).ok_or_else(|| why_no_file(self))?;
        key.kind.shape().descendant(steps)
    }
}

fn why_no_file(path: &FieldPath) -> String {
    let first = path.steps().first().map_or("", |step| step);
    match (Kind::from_plural(first), path.steps().get(1)) {
        (None, _) => format!("a project has no `{first}`{}", did_you_mean(first, Kind::all().map(Kind::plural))),
        (Some(kind), None) => format!("name one {}, as in {first}.ID", kind.noun()),
        (Some(_), Some(id)) => Id::qualified(id).err().unwrap_or_default(),
    }
}

pub(super) fn checked(path: &FieldPath, value: &Value) -> Result<Value, String> {
    let shape = path.shape().map_err(|message| format!("{path}: {message}"))?;
    Ok(shape.without_defaults(require_sound(shape, value, path)?.into_owned()))
}

/// Changes nothing when it fails.
pub(crate) fn write(shape: &Shape, holder: &mut Value, steps: &[Arc<str>], value: Option<Value>) -> Result<(), String> {
    let [step, rest @ ..] = steps else { unreachable!("whole files are handled by `put`") };
    if let (Shape::Choice(_), Some((present, _))) = (shape.present(), variant_of(holder))
        && (present != &**step || (rest.is_empty() && value.is_none()))
    {
        return Err(format!("this is `{present}`; set it as a whole to make it something else"));
    }
    if rest.is_empty() {
        return write_child(shape, holder, step, value);
    }
    let child_shape = shape.child(step)?;
    let is_container = |child: &&mut Value| child.is_object() || child.is_array();
    if let Some(child) = path::child_mut(holder, step).filter(is_container) {
        write(child_shape, child, rest, value)?;
        if shape.has_default(step, child) {
            write_child(shape, holder, step, None)?;
        }
        return Ok(());
    }
    let mut child = match (shape.field(step), child_shape.present(), path::child(holder, step)) {
        // Every picture of a sheet is there, whether or not anything has been said of it.
        (None, _, None) if !matches!(shape, Shape::Map(crate::fields::Keys::SheetCells, _)) => {
            return Err(missing(holder, step));
        }
        (_, Shape::Choice(_), Some(name)) => name.clone(),
        (Some(field), Shape::Choice(_) | Shape::Pair(_) | Shape::List(_), _) => field.default.clone(),
        _ if value.is_none() => return Ok(()),
        _ => Map::new().into(),
    };
    write(child_shape, &mut child, rest, value)?;
    write_child(shape, holder, step, Some(child))
}

fn write_child(shape: &Shape, holder: &mut Value, step: &str, value: Option<Value>) -> Result<(), String> {
    // Defaults are left out of files.
    let value = value.filter(|value| !shape.has_default(step, value));
    match (shape.present(), &mut *holder) {
        (Shape::List(_) | Shape::Pair(_), Value::Array(items)) => {
            let can_resize = matches!(shape.present(), Shape::List(_));
            match (step.parse::<usize>(), value) {
                (Ok(index), Some(value)) if index < items.len() => items[index] = value,
                (Ok(index), Some(value)) if index == items.len() && can_resize => items.push(value),
                (Ok(index), None) if index < items.len() && can_resize => _ = items.remove(index),
                _ => return Err(missing(holder, step)),
            }
        }
        (Shape::List(_) | Shape::Pair(_), _) => return Err(missing(holder, step)),
        (_, Value::Object(entries)) => match value {
            Some(value) => _ = entries.insert(step.to_owned(), value),
            // Closing the gap would take as long as the map is large, and files have an order of their own.
            None if matches!(shape.present(), Shape::Map(..)) => _ = entries.swap_remove(step),
            None => _ = entries.shift_remove(step),
        },
        _ => *holder = value.into_iter().map(|value| (step.to_owned(), value)).collect(),
    }
    Ok(())
}

pub(crate) fn missing(holder: &Value, step: &str) -> String {
    match holder {
        Value::Array(items) => format!("there is no item {step}: the list has {}, counted from 0", items.len()),
        Value::Object(entries) => format!("there is no `{step}`{}", did_you_mean(step, entries.keys())),
        _ => format!("there is no `{step}` here"),
    }
}
