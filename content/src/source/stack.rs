//! One definition as it is built up: what it extends, its own fields, then each mod's changes.

use std::sync::Arc;

use serde_json::{Map, Value};

use super::nesting::Part;
use crate::{
    DefKey, Problem,
    fields::{EXTENDS, NESTED_ID, PATCHES, REPLACES},
    path::descend,
};

#[derive(Clone, Debug)]
pub(crate) struct Stack {
    pub parent: Option<(DefKey, Arc<Value>)>,
    /// The definition's own part, then patches and replacements in load order.
    pub stages: Vec<Stage>,
    /// The last replacement, or else 0. Earlier stages give nothing but tiles.
    pub first_in_force: usize,
    pub problems: Vec<Problem>,
}

#[derive(Clone, Debug)]
pub(crate) struct Stage {
    pub part: Part,
    /// The definition once this part is applied.
    pub result: Arc<Value>,
}

fn first_in_force(parts: &[Part]) -> usize {
    parts.iter().rposition(Part::replaces).unwrap_or(0)
}

/// The id of the definition that these parts come to extend.
pub(super) fn extended(parts: &[Part]) -> Option<&str> {
    parts[first_in_force(parts)..].iter().rev().find_map(|part| part.body.get(EXTENDS))?.as_str()
}

pub(crate) fn without(mut value: Value, fields: &[&str]) -> Value {
    if let Value::Object(entries) = &mut value {
        fields.iter().for_each(|field| _ = entries.shift_remove(*field));
    }
    value
}

/// What a definition hands down. Two things of one name could not be told apart in a list.
pub(super) fn inheritance(parent: &Value) -> Value {
    without(parent.clone(), &["name", EXTENDS])
}

/// Lays a part over what is below it.
pub(super) fn apply(below: &Value, part: &Part, problems: &mut Vec<Problem>) -> Value {
    let place = part.file.path().extended(part.steps.steps());
    without(part.key.kind.shape().merged(below, &part.body, &place, problems), &[PATCHES, REPLACES])
}

impl Stack {
    pub(super) fn new(parent: Option<(DefKey, Arc<Value>)>, parts: Vec<Part>) -> Self {
        let lacks_parent = parent.is_none() && extended(&parts).is_some();
        let mut stack =
            Self { parent, first_in_force: first_in_force(&parts), stages: Vec::new(), problems: Vec::new() };
        for (index, part) in parts.into_iter().enumerate() {
            let below = stack.below(index).or_else(|| lacks_parent.then(|| Arc::new(Map::new().into())));
            let mut result = match below {
                _ if index < stack.first_in_force => part.body.clone(),
                Some(below) => apply(&below, &part, &mut stack.problems).into(),
                None if part.replaces() => without(Value::clone(&part.body), &[REPLACES]).into(),
                None => part.body.clone(),
            };
            if part.is_nested() && result.get(NESTED_ID).is_some() {
                let cause = crate::Id::new(result[NESTED_ID].as_str().unwrap_or_default()).err().unwrap_or_default();
                stack.problems.push(Problem::error(part.place(NESTED_ID), cause));
                result = without(Value::clone(&result), &[NESTED_ID]).into();
            }
            stack.stages.push(Stage { part, result });
        }
        // The missing definition is the one problem to report.
        if lacks_parent {
            stack.problems.clear();
        }
        stack
    }

    pub fn value(&self) -> &Arc<Value> {
        &self.stages[self.stages.len() - 1].result
    }

    /// Whether later stages change what this one has at these steps.
    pub(super) fn overrides(&self, stage: usize, steps: &[Arc<str>]) -> bool {
        stage + 1 < self.stages.len() && descend(&self.stages[stage].result, steps) != descend(self.value(), steps)
    }

    /// What a stage is laid over, unless it stands by itself.
    pub(super) fn below(&self, stage: usize) -> Option<Arc<Value>> {
        match stage > self.first_in_force {
            true => Some(self.stages[stage - 1].result.clone()),
            false => self.parent.as_ref().map(|(_, parent)| inheritance(parent).into()),
        }
    }

    pub(super) fn parts(&self) -> impl DoubleEndedIterator<Item = &Part> {
        self.stages.iter().map(|stage| &stage.part)
    }

    /// Whether building it again from these would give the same.
    pub(super) fn is_built_from(&self, parent: Option<&Arc<Value>>, parts: &[Part]) -> bool {
        let identity = |part: &Part| Arc::as_ptr(&part.body);
        self.parent.as_ref().map(|(_, value)| Arc::as_ptr(value)) == parent.map(Arc::as_ptr)
            && self.parts().map(identity).eq(parts.iter().map(identity))
            && self.parts().zip(parts).all(|(own, other)| own.file == other.file)
    }
}
