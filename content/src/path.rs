//! The address of a value in a project.

use std::{fmt, sync::Arc};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::fields::{Shape, tidy};

/// Names any value, as in `units.archer.weapons.0.range`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct FieldPath(Vec<Arc<str>>);

impl FieldPath {
    #[doc(hidden)]
    pub fn of_level(id: &crate::Id) -> Self {
        crate::DefKey::new(crate::Kind::Level, id.clone()).path()
    }

    pub fn steps(&self) -> &[Arc<str>] {
        &self.0
    }

    pub fn join(&self, step: impl fmt::Display) -> Self {
        self.with_step(step.to_string().into())
    }

    /// The same as [`Self::join`], but shares the id's text.
    #[doc(hidden)]
    pub fn entry(&self, id: &crate::Id) -> Self {
        self.with_step(id.as_step())
    }

    fn with_step(&self, step: Arc<str>) -> Self {
        Self(self.0.iter().cloned().chain([step]).collect())
    }

    /// This path with more steps.
    pub fn extended(&self, steps: &[Arc<str>]) -> Self {
        Self(self.0.iter().chain(steps).cloned().collect())
    }

    /// The first `len` steps, or the whole path if it is shorter.
    pub fn prefix(&self, len: usize) -> Self {
        Self(self.0.iter().take(len).cloned().collect())
    }

    pub fn parent(&self) -> Self {
        self.prefix(self.0.len().saturating_sub(1))
    }

    pub fn last(&self) -> &str {
        self.0.last().map_or("", |step| step)
    }

    pub fn starts_with(&self, prefix: &Self) -> bool {
        self.0.starts_with(&prefix.0)
    }

    /// What `value` holds at this path.
    pub fn within<'a>(&self, value: &'a Value) -> Option<&'a Value> {
        descend(value, &self.0)
    }

    /// What was typed for the value here: JSON, or else a bare word.
    pub fn value_of(&self, text: &str) -> Value {
        let wants_text = matches!(self.shape().map(Shape::present), Ok(Shape::Text(_) | Shape::Reference(_)));
        match serde_json::from_str(text) {
            // A name such as 300 is a bare word, though it reads as JSON.
            Ok(Value::Number(_) | Value::Bool(_)) if wants_text => text.into(),
            parsed => tidy(parsed.unwrap_or_else(|_| text.into())),
        }
    }

    pub(crate) fn push(&mut self, step: &str) {
        self.0.push(step.into());
    }

    pub(crate) fn pop(&mut self) {
        self.0.pop();
    }
}

/// What `value` holds under one step of a path.
pub(crate) fn child<'a>(value: &'a Value, step: &str) -> Option<&'a Value> {
    match value {
        Value::Array(items) => items.get(step.parse::<usize>().ok()?),
        _ => value.get(step),
    }
}

pub(crate) fn descend<'a>(value: &'a Value, steps: &[Arc<str>]) -> Option<&'a Value> {
    steps.iter().try_fold(value, |value, step| child(value, step))
}

pub(crate) fn descend_mut<'a>(value: &'a mut Value, steps: &[Arc<str>]) -> Option<&'a mut Value> {
    steps.iter().try_fold(value, |value, step| child_mut(value, step))
}

pub(crate) fn child_mut<'a>(value: &'a mut Value, step: &str) -> Option<&'a mut Value> {
    match value {
        Value::Array(items) => items.get_mut(step.parse::<usize>().ok()?),
        _ => value.get_mut(step),
    }
}

impl From<&str> for FieldPath {
    fn from(text: &str) -> Self {
        // The name of a custom property may hold a dot, which is written after a backslash.
        let (mut steps, mut step, mut letters) = (Vec::new(), String::new(), text.chars());
        while let Some(letter) = letters.next() {
            match letter {
                '.' => steps.push(std::mem::take(&mut step).into()),
                '\\' => step.extend(letters.next()),
                letter => step.push(letter),
            }
        }
        steps.extend((!step.is_empty()).then(|| step.into()));
        Self(steps)
    }
}

impl From<String> for FieldPath {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl From<FieldPath> for String {
    fn from(path: FieldPath) -> Self {
        path.to_string()
    }
}

impl fmt::Display for FieldPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let escaped = self.0.iter().map(|step| step.replace('\\', "\\\\").replace('.', "\\."));
        f.write_str(&escaped.collect::<Vec<_>>().join("."))
    }
}
