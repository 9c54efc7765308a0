//! Writes `docs/fields.md` from the field table.

use super::{Field, GroupRef, Keys, Shape, TextStyle};
use crate::{Kind, ron};

/// Every field of every definition, as Markdown.
pub fn reference_page() -> String {
    let mut page = String::from(
        "# Fields\n\nEvery field of every definition, as the inspector, the files and `sandtable set` know it. \
         A field that is left out has its default.\n",
    );
    let mut groups: Vec<GroupRef> = Kind::all().filter_map(|kind| group_in(kind.shape())).collect();
    let mut next = 0;
    while let Some(&group) = groups.get(next) {
        page += &format!("\n## {}\n\n{}\n\n", group.name, group.doc);
        for field in &group.fields {
            page += &row(field);
            groups.extend(group_in(&field.shape).filter(|inner| !groups.contains(inner)));
        }
        next += 1;
    }
    page
}

fn group_in(shape: &Shape) -> Option<GroupRef> {
    match shape {
        Shape::Record(group) | Shape::Choice(group) => Some(*group),
        Shape::Optional(inner) | Shape::List(inner) | Shape::Map(_, inner) => group_in(inner),
        _ => None,
    }
}

fn row(field: &Field) -> String {
    let has_plain_default = match &field.shape {
        Shape::Text(style) => *style == TextStyle::Color,
        shape => matches!(shape, Shape::Switch | Shape::Number(_) | Shape::Pair(_) | Shape::Choice(_)),
    };
    let mut facts = describe(&field.shape);
    if has_plain_default {
        facts += &format!("; default `{}`", ron::print(&field.default, Some(&field.shape), 0));
    }
    let facts = if facts.is_empty() { facts } else { format!(" ({facts})") };
    format!("- `{}`{facts}: {}\n", field.name, field.doc)
}

fn describe(shape: &Shape) -> String {
    match shape {
        Shape::Switch => "true or false".into(),
        Shape::Number(number) => format!("{} to {} {}", number.min, number.max, number.unit).trim_end().into(),
        Shape::Text(TextStyle::Color) => "colour".into(),
        Shape::Text(TextStyle::Id) => "id".into(),
        Shape::Text(_) => "text".into(),
        Shape::Reference(target) => format!("{} name", target.noun()),
        Shape::Pair(item) => format!("two numbers, {}", describe(item)),
        Shape::Optional(inner) => format!("optional, {}", describe(inner)),
        Shape::List(item) => format!("list of {}", describe(item)),
        Shape::Map(Keys::Ids, item) => format!("{} by id", describe(item)),
        Shape::Map(Keys::Names, item) => format!("{} by name", describe(item)),
        Shape::Map(Keys::Nodes, item) => format!("{} by number", describe(item)),
        Shape::Map(Keys::SheetCells, item) => format!("{} by cell", describe(item)),
        Shape::Record(group) | Shape::Choice(group) => format!("*{}*", group.name),
        Shape::Nothing => String::new(),
    }
}
