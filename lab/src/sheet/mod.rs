//! All units, cards or waves as a table, and a table as edits.

mod cells;
mod derived;
mod edits;
mod import;

use anyhow::Result;
use indexmap::IndexMap;
use sandtable_content::{DefKey, FieldPath, Id, Kind, Project, fields::Shape};
use serde_json::Value;

pub use cells::{cell_text, typed_value};
pub use derived::Derived;
pub use edits::{Edit, Edits};
pub use import::{Import, block, has_header};

use crate::{leaves, text::guarded};

pub const EXTENSIONS: [&str; 2] = ["csv", "tsv"];
/// What a table can be of.
pub const KINDS: [Kind; 3] = [Kind::Unit, Kind::Card, Kind::Wave];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Column {
    /// By its path within a definition, such as `weapons.0.range`.
    Field(FieldPath),
    Derived(Derived),
}

impl Column {
    /// In a file. An import passes over one that is in brackets.
    pub fn header(&self) -> String {
        match self {
            Self::Field(path) => path.to_string(),
            Self::Derived(derived) => format!("({})", derived.title().to_lowercase()),
        }
    }
}

/// The path of a column's field in one definition.
pub fn path_in(key: &DefKey, field: &FieldPath) -> FieldPath {
    key.path().extended(field.steps())
}

fn shape_of(kind: Kind, field: &FieldPath) -> Result<&'static Shape, String> {
    kind.shape().descendant(field.steps())
}

/// Every field that any of them has, in the order of the inspector, with whether it is worth a column in an export.
pub fn fields(project: &Project, kind: Kind) -> Vec<(FieldPath, bool)> {
    let mut found = IndexMap::<FieldPath, bool>::new();
    for leaf in project.ids(kind).into_iter().flat_map(|id| leaves::of(project, &DefKey::new(kind, id))) {
        let field = FieldPath::default().extended(&leaf.path.steps()[2..]);
        let is_of_note =
            !leaf.is_default || (field.steps().len() == 1 && leaf.value.is_number()) || field.last() == "name";
        *found.entry(field).or_default() |= is_of_note;
    }
    found.sort_by_cached_key(|field, _| {
        let place = |shape: &mut &'static Shape, step: &std::sync::Arc<str>| {
            let index = match shape.present() {
                Shape::Record(group) | Shape::Choice(group) => group.fields.iter().position(|it| *it.name == **step),
                _ => step.parse().ok(),
            };
            *shape = shape.child(step).ok()?;
            Some(index)
        };
        field.steps().iter().scan(kind.shape(), place).collect::<Vec<_>>()
    });
    found.into_iter().collect()
}

/// One definition's values for some fields. It is `None` where the definition lacks the field's part, such as a weapon.
pub fn values<'a>(project: &Project, key: &DefKey, fields: impl Iterator<Item = &'a FieldPath>) -> Vec<Option<Value>> {
    let whole = project.get(&key.path()).unwrap_or_default();
    fields.map(|field| field.within(&whole).cloned()).collect()
}

pub fn to_text(rows: impl IntoIterator<Item = Vec<String>>, separator: u8) -> Result<String> {
    let mut writer = csv::WriterBuilder::new().delimiter(separator).from_writer(Vec::new());
    rows.into_iter().try_for_each(|row| writer.write_record(row))?;
    Ok(String::from_utf8(writer.into_inner()?)?)
}

/// A value as a cell of a file or of the clipboard.
pub fn exported(value: Option<&Value>) -> String {
    match value {
        Some(number @ Value::Number(_)) => number.to_string(),
        value => guarded(&value.map(cell_text).unwrap_or_default()),
    }
}

/// A CSV with `id`, and a column for each field that is not at its default in all of them.
pub fn export(project: &Project, kind: Kind, separator: u8) -> Result<String> {
    let mut fields: Vec<_> =
        fields(project, kind).into_iter().filter_map(|(field, is_of_note)| is_of_note.then_some(field)).collect();
    if fields.is_empty() {
        fields.push("name".into());
    }
    let header = std::iter::once("id".to_owned()).chain(fields.iter().map(FieldPath::to_string)).collect();
    let row = |id: Id| {
        let values = values(project, &DefKey::new(kind, id.clone()), fields.iter());
        std::iter::once(id.to_string()).chain(values.iter().map(|value| exported(value.as_ref()))).collect()
    };
    to_text(std::iter::once(header).chain(project.ids(kind).into_iter().map(row)), separator)
}
