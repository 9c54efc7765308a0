//! A field's value as the text of a cell, and back.

use sandtable_content::{
    did_you_mean,
    fields::{Shape, Target, TextStyle, tidy},
};
use serde_json::Value;

use crate::numbers::DecimalMark;
use crate::text::{plain, rounded, unguarded};

/// A list of names has commas between them, unless one of them holds a comma itself.
pub fn cell_text(value: &Value) -> String {
    let is_name = |item: &Value| {
        item.as_str().is_some_and(|name| !name.contains([',', '[']) && name.trim() == name && !name.is_empty())
    };
    match value {
        Value::Null => String::new(),
        Value::Array(items) if items.iter().all(is_name) => items.iter().map(plain).collect::<Vec<_>>().join(", "),
        value => plain(value),
    }
}

/// `Deploy time` becomes `deploy_time`.
pub(super) fn as_name(text: &str) -> String {
    text.trim().to_lowercase().replace(' ', "_")
}

/// The cell is not empty.
pub(super) fn value_of(shape: &Shape, text: &str, mark: DecimalMark) -> Result<Value, String> {
    let is_none = text.eq_ignore_ascii_case("none");
    Ok(match shape.present() {
        _ if is_none && matches!(shape, Shape::Optional(_)) => Value::Null,
        Shape::Number(number) => match text.strip_suffix('%') {
            Some(percent) if number.max <= 1.0 || number.unit == "×" => {
                tidy(rounded(mark.number(percent.trim())? / 100.0, 12).into())
            }
            _ => tidy(mark.number(text)?.into()),
        },
        Shape::Switch => match text.to_lowercase().as_str() {
            "true" | "yes" | "1" => true.into(),
            "false" | "no" | "0" => false.into(),
            _ => return Err(format!("`{text}` is neither true nor false")),
        },
        Shape::Text(TextStyle::Line | TextStyle::Prose) | Shape::Reference(Target::Art) => {
            unguarded(text).replace("\r\n", "\n").into()
        }
        _ if text.starts_with(['[', '{']) => {
            serde_json::from_str(text).map_err(|error| format!("this is not JSON: {error}"))?
        }
        Shape::Text(_) | Shape::Reference(_) => as_name(text).into(),
        Shape::Choice(group) => match as_name(text) {
            name if group.field(&name).is_some() => name.into(),
            name => {
                return Err(format!(
                    "`{text}` is no choice here{}",
                    did_you_mean(&name, group.fields.iter().map(|it| &it.name))
                ));
            }
        },
        Shape::List(item) if matches!(item.present(), Shape::Text(_) | Shape::Reference(_)) => {
            let names = unguarded(text).split(',').map(str::trim).filter(|name| !name.is_empty());
            names.map(|name| if let Shape::Text(_) = **item { name.to_owned() } else { as_name(name) }).collect()
        }
        _ => return Err("this is a group of values; give each a column of its own".to_owned()),
    })
}

/// What typing this over a value makes of it. A number also takes `*1.1`, `/2`, `+5` and, if it cannot be negative, `-5`.
pub fn typed_value(shape: &Shape, text: &str, present: Option<&Value>) -> Result<Option<Value>, String> {
    let (text, mark) = (text.trim(), DecimalMark::typed(text));
    let mut letters = text.chars();
    match (shape.present(), letters.next()) {
        (Shape::Number(number), Some(sign @ ('*' | '×' | '/' | '+' | '-'))) if sign != '-' || number.min >= 0.0 => {
            let operand = mark.number(letters.as_str().trim())?;
            let Some(present) = present.and_then(Value::as_f64) else { return Ok(None) };
            let value = match sign {
                '+' => present + operand,
                '-' => present - operand,
                '/' if operand == 0.0 => return Err("nothing can be divided by 0".to_owned()),
                '/' => present / operand,
                _ => present * operand,
            };
            Ok(Some(tidy(if number.integer { value.round() } else { rounded(value.min(f64::MAX), 9) }.into())))
        }
        (_, Some(_)) => value_of(shape, text, mark).map(Some),
        (_, None) => Ok(None),
    }
}
