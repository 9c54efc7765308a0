//! Where a value comes from.

use serde_json::Value;

use super::{EditError, Source};
use crate::{DefKey, FieldPath, path};

/// The place where a value is written.
#[derive(Clone, Debug, PartialEq)]
pub struct Provenance {
    /// Its id's [`owner`](crate::Id::owner) is the mod that set the value.
    pub file: DefKey,
    /// The place within that file.
    pub steps: FieldPath,
    /// The definition that hands the value down, if it is not the asked one's own.
    pub inherited_from: Option<DefKey>,
    /// What it overrides, if it is laid over something: `null` stands for the default.
    pub overrides: Option<Value>,
}

#[doc(hidden)]
impl Source {
    /// Who set the value at `path`. Where nobody did, it is the definition's own file.
    pub fn provenance(&self, path: &FieldPath) -> Option<Provenance> {
        let (asked, steps) = DefKey::split(path)?;
        self.value_of(&asked)?;
        let (made, mut key) = (&self.composition().made, &asked);
        loop {
            let inherited_from = (*key != asked).then(|| key.clone());
            let Some(stack) = made.get(key) else {
                let steps = FieldPath::default().extended(steps);
                return Some(Provenance { file: key.clone(), steps, inherited_from, overrides: None });
            };
            let value = path::descend(stack.value(), steps);
            let is_handed_down = steps.first().is_some_and(|field| !matches!(&**field, "name" | "extends"));
            let mut stage = stack.stages.len() - 1;
            while stage > stack.first_in_force && path::descend(&stack.stages[stage - 1].result, steps) == value {
                stage -= 1;
            }
            let below = match &stack.parent {
                _ if stage > stack.first_in_force => Some(&stack.stages[stage - 1].result),
                Some((parent, held)) if is_handed_down && value.is_some() && path::descend(held, steps) == value => {
                    key = parent;
                    continue;
                }
                parent => parent.as_ref().filter(|_| is_handed_down).map(|(_, held)| held),
            };
            let before = below.map(|below| path::descend(below, steps)).filter(|before| *before != value);
            let part = &stack.stages[stage].part;
            return Some(Provenance {
                file: part.file.clone(),
                steps: part.steps.extended(steps),
                inherited_from,
                overrides: before.map(|before| before.cloned().unwrap_or_default()),
            });
        }
    }

    pub(crate) fn is_inherited(&self, path: &FieldPath) -> bool {
        !self.composition().parents.is_empty() && self.provenance(path).is_some_and(|it| it.inherited_from.is_some())
    }

    /// Takes back the topmost change to a value, so that it is inherited, as before the mod, or its default.
    pub fn revert(&mut self, path: &FieldPath) -> Result<(), EditError> {
        match self.provenance(path).filter(|it| it.inherited_from.is_none()).and_then(|it| it.overrides) {
            Some(Value::Null) | None => self.remove(path),
            Some(before) => self.put_at(path, Some(before)),
        }
    }
}
