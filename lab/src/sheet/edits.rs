//! Changes to many cells, which are made all together or not at all.

use std::collections::HashMap;

use sandtable_content::{DefKey, FieldPath, Resolved, Source, fields::Shape};
use serde_json::{Value, json};

use super::{cell_text, path_in};

#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    pub key: DefKey,
    pub field: FieldPath,
    /// Nothing where the definition lacked the field's part, such as a weapon.
    pub was: Option<Value>,
    pub value: Value,
    /// As in `row 3, column health`.
    pub place: String,
}

impl Edit {
    /// As in `110, was 100`.
    pub fn in_words(&self) -> String {
        let text =
            |value: Option<&Value>| value.map(cell_text).filter(|text| !text.is_empty()).unwrap_or("none".to_owned());
        format!("{}, was {}", text(Some(&self.value)), text(self.was.as_ref()))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Edits {
    pub new: Vec<DefKey>,
    pub list: Vec<Edit>,
    /// Each names its cell. While there is one, nothing can be applied.
    pub errors: Vec<String>,
}

/// Adds the list items that lie on the way to a field, where each is the next of its list.
fn make_way(source: &mut Source, edit: &Edit) {
    let path = path_in(&edit.key, &edit.field);
    for length in 4..path.steps().len() {
        let item = path.prefix(length);
        if matches!(item.parent().shape().map(Shape::present), Ok(Shape::List(_))) && source.written(&item).is_none() {
            let is_choice = matches!(item.shape().map(Shape::present), Ok(Shape::Choice(_)));
            let start = if is_choice { json!({&*path.steps()[length]: {}}) } else { json!({}) };
            // If this cannot be, setting the field says why.
            _ = source.set(&item, start);
        }
    }
}

impl Edits {
    /// Leaves out what changes nothing.
    pub fn push(&mut self, edit: Edit) {
        let is_same =
            |was: &Value| *was == edit.value || (was.is_string() && edit.value.as_str() == was.as_str().map(str::trim));
        if !edit.was.as_ref().map_or(edit.value.is_null(), is_same) {
            self.list.push(edit);
        }
    }

    /// The project with every edit made, or else all that is wrong. It may keep errors that it had, but gains none.
    pub fn applied_to(&self, source: &Source, resolved: &Resolved) -> Result<Source, Vec<String>> {
        let (mut draft, mut errors) = (source.clone(), self.errors.clone());
        errors.extend(self.new.iter().filter_map(|key| draft.set(&key.path(), json!({})).err()).map(|error| error.0));
        for edit in &self.list {
            if edit.was.is_none() {
                make_way(&mut draft, edit);
            }
            if let Err(error) = draft.set(&path_in(&edit.key, &edit.field), edit.value.clone()) {
                errors.push(format!("{}: {error}", edit.place));
            }
        }
        if errors.is_empty() {
            let mut after = resolved.clone();
            after.update(&draft);
            let old: std::collections::HashSet<_> = resolved.errors().map(|error| (&error.path, &error.file)).collect();
            let places: HashMap<_, _> =
                self.list.iter().map(|edit| (path_in(&edit.key, &edit.field), &edit.place)).collect();
            for error in after.errors().filter(|error| !old.contains(&(&error.path, &error.file))) {
                let place = error.path.as_ref().and_then(|path| places.get(path).or(places.get(&path.parent())));
                errors.push(place.map(|place| format!("{place}: ")).unwrap_or_default() + &error.cause());
            }
        }
        if errors.is_empty() { Ok(draft) } else { Err(errors) }
    }
}
