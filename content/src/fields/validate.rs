//! Holds a value against its shape. Loading and editing share this one check.

use std::{borrow::Cow, cell::OnceCell, fmt::Display};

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

/// Chooses references by what they may name and what they do name.
type Wanted<'a> = &'a dyn Fn(Target, &str) -> bool;

/// Returns what is sound of `value`: a wrong field is dropped, so that its default applies.
///
/// Listing a reference costs far more than checking a value, so only those that are wanted are listed.
pub(crate) fn validate<'a>(
    shape: &Shape,
    value: &'a Value,
    path: &FieldPath,
    wanted: Wanted,
) -> (Option<Cow<'a, Value>>, Findings) {
    let mut walk = Walk { wanted, findings: Findings::default() };
    (walk.value(shape, value, &Place::Start(path)), walk.findings)
}

/// Returns `value` in its usual spelling, or else the first thing that is wrong with it.
pub(crate) fn require_sound<'a>(shape: &Shape, value: &'a Value, path: &FieldPath) -> Result<Cow<'a, Value>, String> {
    let (sound, findings) = validate(shape, value, path, &|_, _| false);
    findings.problems.first().map_or(Ok(sound.unwrap_or_default()), |problem| Err(problem.cause()))
}

/// The first thing that is wrong with a value whose place does not matter.
pub(crate) fn complaint(shape: &Shape, value: &Value) -> Option<String> {
    let (_, findings) = validate(shape, value, &FieldPath::default(), &|_, _| false);
    findings.problems.into_iter().next().map(|problem| problem.message)
}

/// The references in what is sound of `value`.
pub(crate) fn references_in(shape: &Shape, value: &Value, path: &FieldPath, wanted: Wanted) -> Vec<Reference> {
    validate(shape, value, path, wanted).1.references
}

/// Where the walk is. Few places are ever named, so a path is made only on demand.
enum Place<'a> {
    Start(&'a FieldPath),
    Within { holder: &'a Place<'a>, step: &'a dyn Display, depth: usize, path: OnceCell<FieldPath> },
}

impl<'a> Place<'a> {
    fn then(&'a self, step: &'a dyn Display) -> Self {
        Self::Within { holder: self, step, depth: self.depth() + 1, path: OnceCell::new() }
    }

    fn depth(&self) -> usize {
        match self {
            Self::Start(path) => path.steps().len(),
            Self::Within { depth, .. } => *depth,
        }
    }

    fn path(&self) -> FieldPath {
        match self {
            Self::Start(path) => (*path).clone(),
            Self::Within { holder, step, .. } => holder.kept_path().join(step),
        }
    }

    fn kept_path(&self) -> &FieldPath {
        match self {
            Self::Start(path) => path,
            Self::Within { path, .. } => path.get_or_init(|| self.path()),
        }
    }
}

struct Walk<'a> {
    wanted: Wanted<'a>,
    findings: Findings,
}

impl Walk<'_> {
    fn value<'a>(&mut self, shape: &Shape, value: &'a Value, place: &Place) -> Option<Cow<'a, Value>> {
        self.checked(shape, value, place).map_err(|message| self.report(message, place)).ok()
    }

    fn report(&mut self, message: String, place: &Place) {
        self.findings.problems.push(Problem::error(place.path(), message));
    }

    fn note_reference(&mut self, target: Target, name: &str, place: &Place) {
        if (self.wanted)(target, name) {
            self.findings.references.push(Reference { from: place.path(), target, name: name.to_owned() });
        }
    }

    fn checked<'a>(&mut self, shape: &Shape, value: &'a Value, place: &Place) -> Result<Cow<'a, Value>, String> {
        self.findings.values += 1;
        if place.depth() > limits::NESTING {
            return Err(format!("values nest more than {} deep here", limits::NESTING));
        }
        match (shape, value) {
            (Shape::Optional(_), Value::Null) | (Shape::Switch, Value::Bool(_)) => {}
            (Shape::Optional(inner), _) => return self.checked(inner, value, place),
            (Shape::Number(number), Value::Number(_)) => check_number(number, value.as_f64().unwrap_or(f64::NAN))?,
            (Shape::Text(TextStyle::Color), Value::String(text)) => _ = Color::try_from(text.clone())?,
            (Shape::Text(TextStyle::Id), Value::String(text)) => Id::check(text)?,
            (Shape::Text(_), Value::String(_)) => {}
            (Shape::Reference(target), Value::String(name)) => self.note_reference(*target, name, place),
            // A nested definition is checked once it has been lifted out.
            (Shape::Reference(Target::Definition(_)), Value::Object(_)) => {}
            (Shape::Pair(item), Value::Array(items)) if items.len() == 2 => {
                items.iter().try_for_each(|number| self.checked(item, number, place).map(drop))?;
            }
            (Shape::List(shape), Value::Array(items)) => {
                return Ok(self.items(shape, items, place).map_or(Cow::Borrowed(value), Cow::Owned));
            }
            (Shape::Map(..), Value::Object(entries)) => {
                return Ok(self.entries(shape, entries, place).map_or(Cow::Borrowed(value), Cow::Owned));
            }
            (Shape::Record(group), Value::Object(entries)) => {
                self.note_unchosen_references(group, Some(entries), place);
                return Ok(self.entries(shape, entries, place).map_or(Cow::Borrowed(value), Cow::Owned));
            }
            (Shape::Choice(group), _) if variant_of(value).is_some() => return self.variant(group, value, place),
            _ => return Err(format!("expected {}, but found {}", expected(shape), found(value))),
        }
        Ok(Cow::Borrowed(value))
    }

    /// Nothing if they are sound as they are written.
    fn items(&mut self, shape: &Shape, items: &[Value], place: &Place) -> Option<Value> {
        let mut sound: Option<Vec<_>> = None;
        for (index, item) in items.iter().enumerate() {
            let checked = self.value(shape, item, &place.then(&index));
            if sound.is_some() || !is_as_written(&checked) {
                sound.get_or_insert_with(|| items[..index].to_vec()).extend(checked.map(Cow::into_owned));
            }
        }
        sound.map(Value::Array)
    }

    /// The same for a record or a map.
    fn entries(&mut self, shape: &Shape, entries: &Map<String, Value>, place: &Place) -> Option<Value> {
        let mut sound: Option<Map<_, _>> = None;
        for (index, (key, value)) in entries.iter().enumerate() {
            let place = place.then(key);
            let shape = shape.child(key).map_err(|message| self.report(message, &place)).ok();
            let checked = shape.and_then(|shape| self.value(shape, value, &place));
            if sound.is_some() || !is_as_written(&checked) {
                let earlier = || entries.iter().take(index).map(|(key, value)| (key.clone(), value.clone())).collect();
                sound.get_or_insert_with(earlier).extend(checked.map(|value| (key.clone(), value.into_owned())));
            }
        }
        sound.map(Value::Object)
    }

    fn note_unchosen_references(&mut self, group: &Group, entries: Option<&Map<String, Value>>, place: &Place) {
        for field in &group.fields {
            // A record has so few entries that hashing would be slower.
            let is_left_out = || entries.is_none_or(|entries| entries.keys().all(|key| *key != field.name));
            match field.shape {
                Shape::Reference(target) if is_left_out() => self.note_reference(target, "", &place.then(&field.name)),
                // A group that is left out has its defaults, and so has chosen nothing either.
                Shape::Record(inner) if is_left_out() => {
                    self.note_unchosen_references(&inner, None, &place.then(&field.name))
                }
                _ => {}
            }
        }
    }

    fn variant<'a>(&mut self, group: &Group, value: &'a Value, place: &Place) -> Result<Cow<'a, Value>, String> {
        let (name, held) = variant_of(value).unwrap_or_default();
        let variant = group.field(name).ok_or_else(|| group.unknown(&group.name.to_lowercase(), name))?;
        let nothing = Value::Object(Map::new());
        match (&variant.shape, held) {
            (Shape::Nothing, Some(held)) if *held != nothing => Err(format!("`{name}` takes no fields")),
            (Shape::Nothing, None) => Ok(Cow::Borrowed(value)),
            (Shape::Nothing, _) => Ok(Cow::Owned(name.into())),
            (shape, held) => match self.checked(shape, held.unwrap_or(&nothing), &place.then(&name))? {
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
