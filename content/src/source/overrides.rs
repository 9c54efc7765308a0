//! A placed unit's own values. They are a definition that is nested in its place and extends its kind.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{EditError, Source, stack::without};
use crate::{
    DefKey, FieldPath, Id, Kind,
    fields::{EXTENDS, Target},
};

#[doc(hidden)]
impl FieldPath {
    /// Whether it names a unit that stands in a level, or a fight's mob.
    pub fn is_placed_unit(&self) -> bool {
        matches!(self.steps(), [levels, _, all, _] if &**levels == "levels" && matches!(&**all, "units" | "mobs"))
    }
}

#[doc(hidden)]
impl Source {
    /// The definition that holds a placed unit's or a mob's own values.
    pub fn overrides_of(&self, placed: &FieldPath) -> Option<DefKey> {
        self.overridden(placed).map(|(own, _)| own)
    }

    /// The same, with the kind that it extends.
    fn overridden(&self, placed: &FieldPath) -> Option<(DefKey, Id)> {
        let own = self.nested_at(&placed.join("unit")).filter(|_| placed.is_placed_unit())?;
        let (kind, _) = self.composition().made.get(&own)?.parent.as_ref()?;
        Some((own, kind.id.clone()))
    }

    /// Lets a placed unit or a mob have values of its own, and gives the path at which they are set.
    pub fn allow_overrides(&mut self, placed: &FieldPath) -> Result<FieldPath, EditError> {
        let unit = placed.join("unit");
        if self.nested_at(&unit).is_none() {
            let kind = self.written(&unit).cloned().ok_or_else(|| EditError("choose a unit first".into()))?;
            self.set(&unit, json!({EXTENDS: kind}))?;
        }
        self.nested_at(&unit).map(|own| own.path()).ok_or_else(|| EditError(format!("{placed} cannot be overridden")))
    }

    /// Makes it plainly one of its kind again.
    pub fn drop_overrides(&mut self, placed: &FieldPath) -> Result<(), EditError> {
        self.overridden(placed).map_or(Ok(()), |(_, kind)| self.set(&placed.join("unit"), kind.as_str()))
    }

    /// Each definition that holds a placed unit's own values, with the kind that it extends.
    pub(crate) fn overridden_kinds(&self) -> BTreeMap<Id, Id> {
        let units = self.composition().made.iter().filter(|(key, _)| key.kind == Kind::Unit);
        let placed = units.filter(|(key, stack)| {
            let part = &stack.stages[0].part;
            part.file.kind == Kind::Level && part.steps.steps().len() == 3 && key.id.generated_from().is_some()
        });
        placed.filter_map(|(key, stack)| Some((key.id.clone(), stack.parent.as_ref()?.0.id.clone()))).collect()
    }

    /// What is written at `path`, with the definitions that are nested in it back in their places, as a copy needs them.
    pub fn unfolded(&self, path: &FieldPath) -> Option<Value> {
        let (mut value, (key, _)) = (self.written(path)?.clone(), DefKey::split(path)?);
        if self.composition().made.contains_key(&key) {
            path.shape().ok()?.each_reference(&mut value, &mut |target, held, steps| {
                let (Target::Definition(kind), Some(Ok(id))) = (target, held.as_str().map(Id::qualified)) else {
                    return;
                };
                // Most name a file, which is quicker to tell than where they are written.
                let is_nested = self.nested_in(&DefKey::new(kind, id)).is_some();
                let nested = is_nested.then(|| self.nested_at(&path.extended(steps.steps()))).flatten();
                let place = nested.as_ref().and_then(|nested| self.nested_in(nested));
                let own =
                    place.and_then(|(file, steps)| crate::path::descend(&self.defs.get(file)?.value, steps.steps()));
                own.into_iter().for_each(|own| *held = without(own.clone(), &[crate::fields::NESTED_ID]));
            });
        }
        Some(value)
    }
}
