//! Writes values as RON, in a stable order, so that changing one number changes one line.

use serde_json::Value;

use crate::fields::{Keys, NESTED_ID, Shape, variant_of};

pub(super) const INDENT: &str = "    ";
const LINE_WIDTH: usize = 100;

/// `depth` is the indentation of the line on which the value begins. At 0, fields get a line each.
pub(crate) fn print(value: &Value, shape: Option<&Shape>, depth: usize) -> String {
    let shape = shape.map(Shape::spelled_out);
    if let (Some(choice @ Shape::Choice(_)), Some((name, held))) = (shape, variant_of(value))
        && let Some(variant) = choice.field(name)
    {
        return name.to_owned() + &held.map(|held| print(held, Some(&variant.shape), depth.max(1))).unwrap_or_default();
    }
    match value {
        Value::Null => "None".to_owned(),
        Value::String(text) => quoted(text),
        Value::Bool(_) | Value::Number(_) => value.to_string(),
        Value::Array(items) => {
            let parts = items.iter().map(|item| print(item, child(shape, "0"), depth + 1)).collect();
            let brackets = if matches!(shape, Some(Shape::Pair(_))) { ['(', ')'] } else { ['[', ']'] };
            let one_per_line = items.len() > 1 && items.iter().any(Value::is_object);
            enclose(brackets, parts, depth, one_per_line)
        }
        Value::Object(entries) => {
            let is_record = matches!(shape, Some(Shape::Record(_))) && entries.keys().all(|key| is_identifier(key));
            let parts = ordered(entries, shape)
                .map(|(key, value)| print_entry(key, value, shape, !is_record, depth + 1))
                .collect();
            let is_map = !is_record && !matches!(shape, Some(Shape::List(_)));
            // An entry of a map has a line to itself, so that git can merge two that were added apart.
            enclose(if is_record { ['(', ')'] } else { ['{', '}'] }, parts, depth, depth == 0 || is_map)
        }
    }
}

pub(super) fn print_entry(key: &str, value: &Value, parent: Option<&Shape>, quote_key: bool, depth: usize) -> String {
    let value = print(value, child(parent, key), depth);
    format!("{}: {value}", if quote_key { quoted(key) } else { key.to_owned() })
}

pub(super) fn child<'a>(shape: Option<&'a Shape>, step: &str) -> Option<&'a Shape> {
    shape?.child(step).ok()
}

/// Sorts fields as they are declared, and the entries of a map by key.
pub(super) fn rank<'a>(key: &'a str, shape: Option<&Shape>) -> (usize, &'a str) {
    match shape.map(Shape::spelled_out) {
        Some(Shape::Record(group)) if key == NESTED_ID && group.field(key).is_none() => (0, ""),
        Some(Shape::List(_)) => (key.parse().unwrap_or(usize::MAX), key),
        Some(Shape::Record(group)) => {
            (group.fields.iter().position(|field| field.name == key).unwrap_or(usize::MAX), key)
        }
        Some(Shape::Map(Keys::Nodes, _)) => (key.len(), key),
        _ => (0, key),
    }
}

pub(crate) fn ordered<'a>(
    entries: impl IntoIterator<Item = (&'a String, &'a Value)>,
    shape: Option<&Shape>,
) -> std::vec::IntoIter<(&'a String, &'a Value)> {
    let mut entries = Vec::from_iter(entries);
    entries.sort_by_key(|(key, _)| rank(key, shape));
    entries.into_iter()
}

fn enclose([open, close]: [char; 2], parts: Vec<String>, depth: usize, one_per_line: bool) -> String {
    let line = parts.join(", ");
    let fits = !line.contains('\n') && line.len() + depth * INDENT.len() < LINE_WIDTH - 20;
    if parts.is_empty() || (fits && !one_per_line) {
        return format!("{open}{line}{close}");
    }
    let indent = INDENT.repeat(depth);
    let lines: String = parts.iter().map(|part| format!("{indent}{INDENT}{part},\n")).collect();
    format!("{open}\n{lines}{indent}{close}")
}

fn is_identifier(key: &str) -> bool {
    key.starts_with(|c: char| c.is_ascii_alphabetic()) && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

fn quoted(text: &str) -> String {
    // RON's escapes are Rust's.
    format!("{text:?}")
}
