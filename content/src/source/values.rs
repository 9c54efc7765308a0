//! Setting one value by its path.

use std::sync::Arc;

use serde_json::{Map, Value};

use super::{DefFile, EditError, Source};
use crate::{
    DefKey, FieldPath, Id, Kind, did_you_mean,
    fields::{Shape, tidy, validate, variant_of},
    path,
};

impl Source {
    /// Sets a value, after checking its type and range. References are checked on resolving.
    ///
    /// `null` removes what is there, so that a field has its default again.
    pub fn set(&mut self, path: &FieldPath, value: impl Into<Value>) -> Result<(), EditError> {
        let fail = |message: String| EditError(format!("{path}: {message}"));
        let (key, steps) = DefKey::split(path).ok_or_else(|| fail(why_no_file(path)))?;
        self.require_readable(&key.file())?;
        let value = match tidy(value.into()) {
            // What is written can be removed even where no such field exists.
            Value::Null if self.written(path).is_some() => None,
            Value::Null => path.shape().map(|_| None).map_err(fail)?,
            value => Some(checked(path, &value).map_err(EditError)?),
        };
        self.put(&key, steps, value).map_err(fail)
    }

    /// Like [`Self::set`], but unchecked: a designer must be able to reorder a list that holds a mistake.
    pub fn rearrange(&mut self, list: &FieldPath, change: impl FnOnce(&mut Vec<Value>)) -> Result<(), EditError> {
        let (key, steps) = DefKey::split(list).ok_or_else(|| EditError(why_no_file(list)))?;
        let mut items = self.written(list).and_then(Value::as_array).cloned().unwrap_or_default();
        change(&mut items);
        self.put(&key, steps, Some(tidy(items.into()))).map_err(|message| EditError(format!("{list}: {message}")))
    }

    pub(super) fn put(&mut self, key: &DefKey, steps: &[Arc<str>], value: Option<Value>) -> Result<(), String> {
        match (self.defs.get_mut(key), steps, value) {
            (_, [], None) if key.kind == Kind::Project => return Err("a project needs its project.ron".into()),
            (_, [], None) => _ = self.defs.remove(key),
            (Some(file), [], Some(value)) => file.value = Arc::new(value),
            (None, [], Some(value)) => {
                _ = self.defs.insert(key.clone(), DefFile { original: None, as_read: None, value: Arc::new(value) })
            }
            (Some(file), _, value) => write(key.kind.shape(), Arc::make_mut(&mut file.value), steps, value)?,
            (None, ..) => {
                return Err(format!(
                    "there is no {} `{}`{}",
                    key.kind.noun(),
                    key.id,
                    did_you_mean(&key.id, self.ids(key.kind))
                ));
            }
        }
        Ok(())
    }
}

impl FieldPath {
    /// What may stand at this path.
    pub fn shape(&self) -> Result<&'static Shape, String> {
        let (key, steps) = DefKey::split(self).ok_or_else(|| why_no_file(self))?;
        steps.iter().try_fold(key.kind.shape(), |shape, step| shape.child(step))
    }
}

fn why_no_file(path: &FieldPath) -> String {
    let first = path.steps().first().map_or("", |step| step);
    match (Kind::from_plural(first), path.steps().get(1)) {
        (None, _) => format!("a project has no `{first}`{}", did_you_mean(first, Kind::all().map(Kind::plural))),
        (Some(kind), None) => format!("name one {}, as in {first}.ID", kind.noun()),
        (Some(_), Some(id)) => Id::new(id).err().unwrap_or_default(),
    }
}

fn checked(path: &FieldPath, value: &Value) -> Result<Value, String> {
    let shape = path.shape().map_err(|message| format!("{path}: {message}"))?;
    let (sound, findings) = validate(shape, value, path);
    match findings.problems.first() {
        Some(problem) => Err(problem.cause()),
        None => Ok(shape.without_defaults(sound.unwrap_or_default())),
    }
}

/// Changes nothing when it fails.
fn write(shape: &Shape, holder: &mut Value, steps: &[Arc<str>], value: Option<Value>) -> Result<(), String> {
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
        (None, _, None) => return Err(missing(holder, step)),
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
