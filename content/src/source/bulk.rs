//! Thousands of edits at once, in time that follows their number and not that times the size of their file.

use serde_json::Value;

use super::{Change, DefFile, EditError, Source, change::diff, stack::without, values::checked};
use crate::{
    DefKey, FieldPath,
    fields::{EXTENDS, tidy},
};

#[doc(hidden)]
impl Source {
    /// Like [`Self::set`] for each, in order. No path may lead on into a nested definition.
    pub(crate) fn set_all(&mut self, values: impl IntoIterator<Item = (FieldPath, Value)>) -> Result<(), EditError> {
        let sound = |(path, value): (FieldPath, Value)| {
            let value = (!value.is_null()).then(|| checked(&path, &tidy(value))).transpose().map_err(EditError)?;
            Ok((path, value))
        };
        self.put_all(values.into_iter().map(sound).collect::<Result<_, _>>()?)
    }

    fn put_all(&mut self, mut values: Vec<(FieldPath, Option<Value>)>) -> Result<(), EditError> {
        let is_in_one_file = |a: &FieldPath, b: &FieldPath| matches!((a.steps(), b.steps()), ([kind, id, _, ..], [other_kind, other, _, ..]) if (kind, id) == (other_kind, other));
        for run in values.chunk_by_mut(|(a, _), (b, _)| is_in_one_file(a, b)) {
            let file = DefKey::split(&run[0].0).map(|(key, steps)| (key, run[0].0.steps().len() - steps.len()));
            let Some((key, skipped)) = file.filter(|_| run.len() > 1) else {
                run.iter_mut().try_for_each(|(path, value)| self.put_at(path, value.take()))?;
                continue;
            };
            self.require_readable_file(&key)?;
            let edits = run.iter_mut().map(|(path, value)| (&path.steps()[skipped..], value.take())).collect();
            self.put_within(&key, edits).map_err(|cause| EditError(format!("{}: {cause}", key.path())))?;
        }
        Ok(())
    }

    /// Changes a definition as it comes out, unchecked. `change` must leave what it extends and nests alone.
    pub(crate) fn rewrite(
        &mut self,
        key: &DefKey,
        change: impl FnOnce(&mut Value) -> Result<(), EditError>,
    ) -> Result<(), EditError> {
        self.require_readable_file(key)?;
        let old = self.value_of(key).ok_or_else(|| EditError(self.why_missing(key.kind, &key.id)))?;
        if self.is_own_file(key) || self.only_nests(key) {
            return change(self.own_value_mut(key, self.is_own_file(key)));
        }
        let (old, mut new) = (old.clone(), Value::clone(old));
        change(&mut new)?;
        self.put_differences(key, &old, &new)
    }

    /// Makes many edits within one definition. If others are nested in it, its file is put together once and not for each.
    pub fn in_one_go(
        &mut self,
        within: &FieldPath,
        edits: impl FnOnce(&mut Self) -> Result<(), EditError>,
    ) -> Result<(), EditError> {
        let key = DefKey::split(within).map(|(key, _)| key);
        let is_composed = |key: &DefKey| key.id.owner().is_empty() && !self.is_own_file(key);
        let Some((old, key)) = key.filter(is_composed).and_then(|key| Some((self.value_of(&key)?, key))) else {
            return edits(self);
        };
        let (old, mut alone) = (DefFile::new(without(Value::clone(old), &[EXTENDS])), Self::default());
        alone.defs.insert(key.clone(), old.clone());
        edits(&mut alone)?;
        self.put_differences(&key, &old.value, &alone.defs[&key].value)
    }

    fn put_differences(&mut self, key: &DefKey, old: &Value, new: &Value) -> Result<(), EditError> {
        let mut changes = Vec::new();
        diff(&key.path(), old, new, &mut changes);
        let value = |change| if let Change::Value(path, value) = change { Some((path, value)) } else { None };
        self.put_all(changes.into_iter().filter_map(value).collect())
    }
}
