//! Holds a value against its shape. Loading and editing share this one check.

use std::borrow::Cow;

use serde_json::{Map, Value};

use super::{Group, Number, Shape, Target, TextStyle, variant_of};
use crate::{FieldPath, Id, Problem, defs::Color, limits};

/// A place where one thing names another.
#[derive(Clone, Debug)]
pub(crate) struct Reference {
    pub from: FieldPath,
    pub target: Target,
    /// Empty where a required reference has not been chosen.
    pub name: String,
}

impl Reference {
    /// The path of the definition or map entry that this refers to.
    pub fn named(&self) -> FieldPath {
        self.target.collection(&self.from).join(&self.name)
    }

    /// Whether this refers to the definition or map entry at `path`.
    pub fn names(&self, path: &FieldPath) -> bool {
        self.name == path.last() && self.target.collection(&self.from) == path.parent()
    }
}

#[derive(Debug, Default)]
pub(crate) struct Findings {
    pub problems: Vec<Problem>,
    pub references: Vec<Reference>,
    /// How many values were looked at.
    pub values: usize,
}

/// Returns what is sound of `value`: a wrong field is dropped, so that its default applies.
pub(crate) fn validate<'a>(shape: &Shape, value: &'a Value, path: &FieldPath) -> (Option<Cow<'a, Value>>, Findings) {
    let mut walk = Walk { path: path.clone(), findings: Findings::default() };
    (walk.value(shape, value), walk.findings)
}

struct Walk {
    path: FieldPath,
    findings: Findings,
}

impl Walk {
    fn value<'a>(&mut self, shape: &Shape, value: &'a Value) -> Option<Cow<'a, Value>> {
        self.checked(shape, value).map_err(|message| self.report(message)).ok()
    }

    fn report(&mut self, message: String) {
        self.findings.problems.push(Problem::error(self.path.clone(), message));
    }

    fn within<T>(&mut self, step: &str, visit: impl FnOnce(&mut Self) -> T) -> T {
        self.path.push(step);
        let result = visit(self);
        self.path.pop();
        result
    }

    fn checked<'a>(&mut self, shape: &Shape, value: &'a Value) -> Result<Cow<'a, Value>, String> {
        self.findings.values += 1;
        if self.path.steps().len() > limits::NESTING {
            return Err(format!("values nest more than {} deep here", limits::NESTING));
        }
        match (shape, value) {
            (Shape::Optional(_), Value::Null) | (Shape::Switch, Value::Bool(_)) => {}
            (Shape::Optional(inner), _) => return self.checked(inner, value),
            (Shape::Number(number), Value::Number(_)) => check_number(number, value.as_f64().unwrap_or(f64::NAN))?,
            (Shape::Text(TextStyle::Color), Value::String(text)) => _ = Color::try_from(text.clone())?,
            (Shape::Text(TextStyle::Id), Value::String(text)) => Id::check(text)?,
            (Shape::Text(_), Value::String(_)) => {}
            (Shape::Reference(target), Value::String(name)) => {
                self.findings.references.push(Reference {
                    from: self.path.clone(),
                    target: *target,
                    name: name.clone(),
                });
            }
            // A nested definition is checked once it has been lifted out.
            (Shape::Reference(Target::Definition(_)), Value::Object(_)) => {}
            (Shape::Pair(item), Value::Array(items)) if items.len() == 2 => {
                items.iter().try_for_each(|number| self.checked(item, number).map(drop))?;
            }
            (Shape::List(shape), Value::Array(items)) => {
                let sound = |(index, item): (usize, _)| self.within(&index.to_string(), |walk| walk.value(shape, item));
                let sound: Vec<_> = items.iter().enumerate().map(sound).collect();
                if !sound.iter().all(is_as_written) {
                    return Ok(Cow::Owned(sound.into_iter().flatten().map(Cow::into_owned).collect()));
                }
            }
            (Shape::Map(..), Value::Object(entries)) => {
                return Ok(self.entries(shape, entries).map_or(Cow::Borrowed(value), Cow::Owned));
            }
            (Shape::Record(group), Value::Object(entries)) => {
                self.note_unchosen_references(group, entries);
                return Ok(self.entries(shape, entries).map_or(Cow::Borrowed(value), Cow::Owned));
            }
            (Shape::Choice(group), _) if variant_of(value).is_some() => return self.variant(group, value),
            _ => return Err(format!("expected {}, but found {}", expected(shape), found(value))),
        }
        Ok(Cow::Borrowed(value))
    }

    /// Nothing if they are sound as they are written.
    fn entries(&mut self, shape: &Shape, entries: &Map<String, Value>) -> Option<Value> {
        let mut sound: Option<Map<_, _>> = None;
        for (index, (key, value)) in entries.iter().enumerate() {
            let checked = self.within(key, |walk| {
                let shape = shape.child(key).map_err(|message| walk.report(message)).ok()?;
                walk.value(shape, value)
            });
            if sound.is_some() || !is_as_written(&checked) {
                let earlier = || entries.iter().take(index).map(|(key, value)| (key.clone(), value.clone())).collect();
                sound.get_or_insert_with(earlier).extend(checked.map(|value| (key.clone(), value.into_owned())));
            }
        }
        sound.map(Value::Object)
    }

    fn note_unchosen_references(&mut self, group: &Group, entries: &Map<String, Value>) {
        for field in group.fields.iter().filter(|field| !entries.contains_key(&field.name)) {
            match field.shape {
                Shape::Reference(target) => self.findings.references.push(Reference {
                    from: self.path.join(&field.name),
                    target,
                    name: String::new(),
                }),
                // A group that is left out has its defaults, and so has chosen nothing either.
                Shape::Record(inner) => {
                    self.within(&field.name, |walk| walk.note_unchosen_references(&inner, &Map::new()))
                }
                _ => {}
            }
        }
    }

    fn variant<'a>(&mut self, group: &Group, value: &'a Value) -> Result<Cow<'a, Value>, String> {
        let (name, held) = variant_of(value).unwrap_or_default();
        let variant = group.field(name).ok_or_else(|| group.unknown(&group.name.to_lowercase(), name))?;
        let nothing = Value::Object(Map::new());
        match (&variant.shape, held) {
            (Shape::Nothing, Some(held)) if *held != nothing => Err(format!("`{name}` takes no fields")),
            (Shape::Nothing, None) => Ok(Cow::Borrowed(value)),
            (Shape::Nothing, _) => Ok(Cow::Owned(name.into())),
            (shape, held) => match self.within(name, |walk| walk.checked(shape, held.unwrap_or(&nothing)))? {
                Cow::Borrowed(_) if held.is_some() => Ok(Cow::Borrowed(value)),
                held => Ok(Cow::Owned(Value::Object(Map::from_iter([(name.to_owned(), held.into_owned())])))),
            },
        }
    }
}

fn is_as_written(sound: &Option<Cow<Value>>) -> bool {
    matches!(sound, Some(Cow::Borrowed(_)))
}

fn check_number(number: &Number, value: f64) -> Result<(), String> {
    if !(number.min..=number.max).contains(&value) {
        let range = format!("{} to {} {}", number.min, number.max, number.unit);
        Err(format!("{value} is out of range; it must be from {}", range.trim_end()))
    } else if number.integer && value.fract() != 0.0 {
        Err(format!("{value} must be a whole number"))
    } else {
        Ok(())
    }
}

fn expected(shape: &Shape) -> String {
    match shape {
        Shape::Switch => "true or false".into(),
        Shape::Number(_) => "a number".into(),
        Shape::Text(_) => "text in quotes".into(),
        Shape::Reference(target) => format!("the {}'s name in quotes", target.noun()),
        Shape::Pair(_) => "two numbers, as in (3, 4)".into(),
        Shape::Optional(inner) => expected(inner),
        Shape::List(_) => "a list in [ ]".into(),
        Shape::Map(..) => "named entries in { }".into(),
        Shape::Record(_) | Shape::Nothing => "fields in ( )".into(),
        Shape::Choice(group) => {
            format!("one of {}", group.fields.iter().map(|field| &*field.name).collect::<Vec<_>>().join(", "))
        }
    }
}

fn found(value: &Value) -> String {
    match value {
        Value::Null => "None".into(),
        Value::Array(items) => format!("a list of {}", items.len()),
        Value::Object(_) => "a group of fields".into(),
        scalar => scalar.to_string(),
    }
}
