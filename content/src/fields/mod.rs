//! The description of every field, read once from the definitions' schemas.
//!
//! The inspector, validation, the RON reader and writer and the reference page all work from this
//! table, so a new field needs no code beyond its declaration.

mod overlay;
mod reference_page;
mod schema;
mod validate;

use std::{ops::Deref, sync::LazyLock};

use serde_json::{Map, Value};

pub(crate) use overlay::{ADDED, TAKEN};
pub use reference_page::reference_page;
pub(crate) use validate::{Findings, Reference, complaint, references_in, require_sound, validate};

use crate::{FieldPath, Id, Kind, did_you_mean, tiles::SheetCell};

/// The field of every definition that names another to start from.
pub const EXTENDS: &str = "extends";
/// The field that makes a mod's file a change to the definition that it names.
pub(crate) const PATCHES: &str = "patches";
/// The field that puts a mod's file in the place of the definition that it names.
pub(crate) const REPLACES: &str = "replaces";
/// The field in which a nested definition may spell out its id.
pub(crate) const NESTED_ID: &str = "id";

static TABLE: LazyLock<schema::FieldTable> = LazyLock::new(schema::FieldTable::build);

/// What may stand at one place in a file.
#[derive(Clone, Debug)]
pub enum Shape {
    Switch,
    Number(Number),
    Text(TextStyle),
    Reference(Target),
    /// Two numbers: x and y, or width and height.
    Pair(Box<Shape>),
    Optional(Box<Shape>),
    List(Box<Shape>),
    Map(Keys, Box<Shape>),
    /// Any of the group's fields.
    Record(GroupRef),
    /// Exactly one of the group's fields, which are then its variants.
    Choice(GroupRef),
    /// A variant that holds nothing.
    Nothing,
}

#[derive(Clone, Debug)]
pub struct Number {
    pub integer: bool,
    pub min: f64,
    pub max: f64,
    /// The end of the slider. Larger values can be typed.
    pub slider_max: f64,
    pub unit: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextStyle {
    Line,
    Prose,
    Color,
    Id,
}

/// What a reference names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Target {
    Definition(Kind),
    /// A team of the level that the reference is in.
    Team,
    /// A unit that is placed in the level that the reference is in.
    Placed,
    /// A block of the level that the reference is in.
    Block,
    /// A region of the level that the reference is in.
    Region,
    Art,
    Sound,
    /// A mod, or the project that it is for.
    Mod,
}

/// What the keys of a map are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keys {
    Ids,
    SheetCells,
    Nodes,
    /// Free text.
    Names,
}

/// The fields of a struct, or the variants of an enum.
#[derive(Debug, Default)]
pub struct Group {
    pub name: String,
    pub doc: String,
    pub fields: Vec<Field>,
}

#[derive(Debug)]
pub struct Field {
    pub name: String,
    /// The name in a designer's words.
    pub label: String,
    pub doc: String,
    pub shape: Shape,
    pub default: Value,
    /// What a newly made thing has here, where that is not the default.
    pub starter: Option<Value>,
    /// Edited by a tool or a panel of its own, and so left out of the inspector.
    pub hidden: bool,
    /// A place in the level, or a list of them, which moves with the map. A `size` beside it makes it the corner of an area.
    pub is_place: bool,
}

/// A group is named by its index, because effects nest and so groups hold themselves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GroupRef(usize);

impl GroupRef {
    pub fn get(self) -> &'static Group {
        &TABLE.groups[self.0]
    }
}

impl Deref for GroupRef {
    type Target = Group;
    fn deref(&self) -> &Group {
        self.get()
    }
}

impl Group {
    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.name == name)
    }

    fn unknown(&self, what: &str, name: &str) -> String {
        format!("unknown {what} `{name}`{}", did_you_mean(name, self.fields.iter().map(|field| &field.name)))
    }
}

impl Kind {
    pub fn shape(self) -> &'static Shape {
        &TABLE.files[self as usize]
    }
}

impl Target {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Definition(kind) => kind.noun(),
            Self::Team => "team",
            Self::Placed => "placed unit",
            Self::Block => "block",
            Self::Region => "region",
            Self::Art => "image",
            Self::Sound => "sound",
            Self::Mod => "mod",
        }
    }

    /// Those that name something of the level that the reference is in.
    pub(crate) const IN_LEVEL: [Self; 4] = [Self::Team, Self::Placed, Self::Block, Self::Region];

    /// The map of that level which such a reference looks in.
    pub(crate) fn map_of_level(self) -> Option<&'static str> {
        match self {
            Self::Team => Some("teams"),
            Self::Placed => Some("units"),
            Self::Block => Some("blocks"),
            Self::Region => Some("regions"),
            Self::Definition(_) | Self::Art | Self::Sound | Self::Mod => None,
        }
    }

    /// The collection that a reference standing at `from` looks in.
    pub fn collection(self, from: &FieldPath) -> FieldPath {
        match self {
            _ if let Some(map) = self.map_of_level() => from.prefix(2).join(map),
            Self::Definition(kind) => kind.plural().into(),
            Self::Art => "art".into(),
            Self::Sound => "sounds".into(),
            _ => crate::kind::MODS.into(),
        }
    }
}

impl Keys {
    pub(crate) fn check(self, key: &str) -> Result<(), String> {
        match self {
            Self::Ids => Id::check(key),
            Self::Names if key.is_empty() => Err("a name cannot be empty".into()),
            Self::Names => Ok(()),
            Self::SheetCells => key.parse::<SheetCell>().map(drop),
            Self::Nodes => key.parse::<crate::defs::NodeId>().map(drop),
        }
    }
}

/// Is given what a reference may name, the reference, and the steps to it.
type Visit<'a> = dyn FnMut(Target, &mut Value, &FieldPath) + 'a;

impl Shape {
    /// The shape of what is there when an optional value is present.
    pub fn present(&self) -> &Shape {
        match self {
            Self::Optional(inner) => inner,
            shape => shape,
        }
    }

    /// The shape of fields that are written here. In place of a reference, they are a nested definition.
    pub(crate) fn spelled_out(&self) -> &Shape {
        match self.present() {
            Self::Reference(Target::Definition(kind)) => kind.shape(),
            shape => shape,
        }
    }

    /// Visits each reference in a value that may be sparse or wrong, then those in whatever is nested there.
    pub(crate) fn each_reference(&self, value: &mut Value, visit: &mut Visit) {
        let may_refer =
            |shape: &Self, _: &Value| !matches!(shape.present(), Self::Number(_) | Self::Text(_) | Self::Pair(_));
        self.references_at(value, &mut FieldPath::default(), may_refer, visit);
    }

    /// The same for only those that have a definition nested in their place.
    pub(crate) fn each_nested(&self, value: &mut Value, visit: &mut Visit) {
        self.references_at(value, &mut FieldPath::default(), Self::nests, visit);
    }

    /// Whether a definition is nested anywhere in the value.
    pub(crate) fn nests(&self, value: &Value) -> bool {
        let is_group = |value: &Value| value.is_object() || value.is_array();
        match (self.present(), value) {
            (Self::Reference(target), _) => matches!(target, Target::Definition(_)) && value.is_object(),
            (Self::List(item), Value::Array(items)) => items.iter().any(|value| item.nests(value)),
            (_, Value::Object(entries)) => entries
                .iter()
                .filter(|(_, value)| is_group(value) && value.as_array().is_none_or(|items| items.iter().any(is_group)))
                .any(|(key, value)| self.child(key).is_ok_and(|shape| shape.nests(value))),
            _ => false,
        }
    }

    fn references_at(
        &self,
        value: &mut Value,
        steps: &mut FieldPath,
        enters: fn(&Self, &Value) -> bool,
        visit: &mut Visit,
    ) {
        if let Self::Reference(target) = self.present() {
            visit(*target, value, steps);
        }
        let mut enter = |step: &str, value: &mut Value| {
            if let Some(shape) = self.child(step).ok().filter(|shape| enters(shape, value)) {
                steps.push(step);
                shape.references_at(value, steps, enters, visit);
                steps.pop();
            }
        };
        match value {
            Value::Array(items) => items.iter_mut().enumerate().for_each(|(index, it)| enter(&index.to_string(), it)),
            Value::Object(entries) => entries.iter_mut().for_each(|(key, it)| enter(key, it)),
            _ => {}
        }
    }

    /// The field or variant called `name`, if this shape has such.
    pub fn field(&self, name: &str) -> Option<&'static Field> {
        match self.present() {
            Self::Record(group) | Self::Choice(group) => group.get().field(name),
            _ => None,
        }
    }

    /// The shape one step further along a path.
    pub fn child(&self, step: &str) -> Result<&Shape, String> {
        match self.present() {
            Self::Record(group) | Self::Choice(group) => {
                self.field(step).map(|field| &field.shape).ok_or_else(|| group.unknown("field", step))
            }
            Self::List(_) if matches!(step, overlay::ADDED | overlay::TAKEN) => Ok(self),
            Self::List(item) | Self::Pair(item) => match step.parse::<usize>() {
                Ok(_) => Ok(item),
                Err(_) => Err(format!("this is a list, so a number from 0 must follow, not `{step}`")),
            },
            Self::Map(keys, item) => keys.check(step).map(|()| &**item),
            Self::Reference(Target::Definition(kind)) => kind.shape().child(step),
            _ => Err(format!("this is a single value, so it has no `{step}`")),
        }
    }

    /// The shape at the end of a path from here.
    pub fn descendant(&self, steps: &[std::sync::Arc<str>]) -> Result<&Shape, String> {
        steps.iter().try_fold(self, |shape, step| shape.child(step))
    }

    /// A value for something newly made. `first` names something that a reference could start with.
    pub fn starter(&self, first: &dyn Fn(Target) -> Option<String>) -> Value {
        match self {
            Self::Switch => false.into(),
            Self::Number(number) => tidy((number.slider_max / 2.0).ceil().clamp(number.min, number.max).into()),
            Self::Text(TextStyle::Color) => "#ffffff".into(),
            Self::Text(_) => "".into(),
            Self::Reference(target) => first(*target).unwrap_or_default().into(),
            Self::Pair(item) => vec![item.starter(first); 2].into(),
            Self::Optional(inner) => inner.starter(first),
            Self::List(_) => Value::Array(Vec::new()),
            Self::Map(..) => Map::new().into(),
            Self::Record(_) => self.completed(Map::new().into(), first),
            Self::Choice(group) => group.fields[0].variant_starter(first),
            Self::Nothing => Value::Null,
        }
    }

    /// `value` with every field left out that is `null` or has its default.
    pub(crate) fn without_defaults(&self, mut value: Value) -> Value {
        self.drop_defaults(&mut value);
        value
    }

    fn drop_defaults(&self, value: &mut Value) {
        let inner = |step: &str, value: &mut Value| self.child(step).into_iter().for_each(|it| it.drop_defaults(value));
        // A nested definition may extend another, and then its defaults matter.
        let is_nested = matches!(self.present(), Self::Reference(_));
        match value {
            Value::Array(items) if !is_nested => items.iter_mut().for_each(|item| inner("0", item)),
            Value::Object(entries) if !is_nested => entries.retain(|key, value| {
                inner(key, value);
                !value.is_null() && !self.has_default(key, value)
            }),
            whole => tidy_in_place(whole),
        }
    }

    /// Whether this is a record whose field `name` would be `value` anyway.
    pub(crate) fn has_default(&self, name: &str, value: &Value) -> bool {
        let is_empty_record =
            |shape: &Shape| matches!(shape, Shape::Record(_)) && value.as_object().is_some_and(Map::is_empty);
        matches!(self.present(), Shape::Record(_))
            && self.field(name).is_some_and(|field| field.default == *value || is_empty_record(&field.shape))
    }

    /// Adds starters and required references wherever `value` leaves them out.
    fn completed(&self, mut value: Value, first: &dyn Fn(Target) -> Option<String>) -> Value {
        match (self.present(), &mut value) {
            (Self::Record(group), Value::Object(entries)) => {
                for field in group.fields.iter().filter(|field| !entries.contains_key(&field.name)).collect::<Vec<_>>()
                {
                    if let Some(starter) = &field.starter {
                        entries.insert(field.name.clone(), field.shape.completed(starter.clone(), first));
                    } else if let Self::Reference(target) = field.shape {
                        entries.extend(first(target).map(|id| (field.name.clone(), id.into())));
                    }
                }
            }
            (Self::Choice(group), Value::Object(variant)) => {
                for (name, held) in variant {
                    *held = group.field(name).map_or(Value::Null, |field| field.shape.completed(held.take(), first));
                }
            }
            (Self::List(shape), Value::Array(items)) => {
                items.iter_mut().for_each(|item| *item = shape.completed(item.take(), first));
            }
            _ => {}
        }
        value
    }
}

impl Field {
    /// A value of a choice that has just been switched to this variant.
    pub fn variant_starter(&self, first: &dyn Fn(Target) -> Option<String>) -> Value {
        match &self.shape {
            Shape::Nothing => self.name.as_str().into(),
            shape => Value::Object(Map::from_iter([(self.name.clone(), shape.starter(first))])),
        }
    }
}

/// The name of the variant that a choice's value holds, and what that variant holds.
pub fn variant_of(value: &Value) -> Option<(&str, Option<&Value>)> {
    match value {
        Value::String(name) => Some((name, None)),
        Value::Object(entries) if entries.len() == 1 => entries.iter().next().map(|(name, held)| (&**name, Some(held))),
        _ => None,
    }
}

/// Writes whole numbers as integers throughout, so that `5.0` equals `5`.
pub fn tidy(mut value: Value) -> Value {
    tidy_in_place(&mut value);
    value
}

fn tidy_in_place(value: &mut Value) {
    const EXACT_INTEGERS: f64 = (1u64 << 53) as f64;
    match value {
        Value::Number(number) => {
            if let Some(whole) = number.as_f64().filter(|n| n.fract() == 0.0 && n.abs() < EXACT_INTEGERS) {
                *number = (whole as i64).into();
            }
        }
        Value::Array(items) => items.iter_mut().for_each(tidy_in_place),
        Value::Object(entries) => entries.values_mut().for_each(tidy_in_place),
        _ => {}
    }
}

/// `route_cost` becomes `Route cost`.
pub fn in_words(name: &str) -> String {
    let mut words = name.replace('_', " ");
    if let Some(first) = words.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    words
}
