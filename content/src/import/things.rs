//! Turns a map's objects into units, spawnpoints, exits, regions, notes and decorations.

use std::collections::BTreeSet;

use glam::DVec2;
use serde_json::{Value, json};

use super::{Importer, level::IMPORTED_PREFIX};
use crate::{
    DefKey, EditError, FieldPath, Id, Kind,
    defs::{Coordinate, Decoration, Note, Point, Properties, Property, TextProperty, Tiles},
    fields::{Target, validate},
};

/// Something to place in a level.
pub(super) struct Thing {
    id: Id,
    collection: &'static str,
    /// Those that the map decides. The others are left to the designer.
    fields: Value,
    properties: Properties,
}

/// The id of what a map calls `key`.
pub(super) fn thing_id(key: impl std::fmt::Display) -> Id {
    Id::from_name(&format!("{IMPORTED_PREFIX}{key}"))
}

/// Short enough to read, and still exact to a ten-thousandth of a pixel.
fn rounded(tiles: DVec2) -> [f64; 2] {
    ((tiles * 1e8).round() / 1e8).into()
}

pub(super) fn point(tiles: DVec2) -> Point {
    rounded(tiles).map(Coordinate)
}

pub(super) fn extent(tiles: DVec2) -> [Tiles; 2] {
    rounded(tiles.abs()).map(Tiles)
}

pub(super) fn text(value: impl Into<String>) -> Property {
    Property::Text(TextProperty { value: value.into() })
}

impl Thing {
    pub fn decoration(id: Id, mut decoration: Decoration) -> Self {
        let properties = std::mem::take(&mut decoration.properties);
        Self { id, collection: "decorations", fields: json!(decoration), properties }
    }

    pub fn is_unit(&self) -> bool {
        self.collection == "units"
    }

    pub fn is_note(&self) -> bool {
        self.collection == "notes"
    }
}

impl Importer<'_> {
    /// What an object is, by its class. It stays the note that describes it unless the class names something else.
    pub(super) fn thing(&self, id: Id, name: &str, centre: DVec2, mut note: Note) -> Thing {
        let class = Id::qualified(&note.class).unwrap_or_else(|_| Id::from_name(&note.class));
        let mut properties = std::mem::take(&mut note.properties);
        let at = json!({"at": point(centre)});
        let (collection, fields) = match class.as_str() {
            "spawnpoint" | "spawn_point" | "spawn" => ("spawnpoints", at),
            "exit" => ("exits", at),
            "region" => ("regions", json!({"at": note.at, "size": note.size})),
            _ if !note.class.is_empty() && self.source.has(&DefKey::new(Kind::Unit, class.clone())) => {
                ("units", json!({"unit": class, "at": point(centre)}))
            }
            _ => ("notes", json!(note)),
        };
        if !name.is_empty() && (collection != "notes" || note.text != name) {
            properties.0.entry("name".into()).or_insert(text(name));
        }
        Thing { id, collection, fields, properties }
    }

    /// Gives its path, unless it cannot be held.
    pub(super) fn put_thing(
        &mut self,
        level: &FieldPath,
        thing: Thing,
        placed: &BTreeSet<FieldPath>,
    ) -> Option<FieldPath> {
        let collection = level.join(thing.collection);
        let path = collection.join(thing.id.unused(|id| placed.contains(&collection.join(id))));
        let put = self.fill_in(&path, thing);
        put.map_err(|error| self.lose(format!("an object, because of {error}"))).ok().map(|()| path)
    }

    fn fill_in(&mut self, path: &FieldPath, mut thing: Thing) -> Result<(), EditError> {
        let mut value = self.source.written(path).filter(|old| old.is_object()).cloned().unwrap_or(json!({}));
        for (field, given) in thing.fields.as_object().into_iter().flatten() {
            value[field] = given.clone();
        }
        if thing.is_unit() {
            let named = match thing.properties.get("team").map(plain) {
                Some(Value::String(team)) if !team.is_empty() => Some(Id::from_name(&team)),
                _ => None,
            };
            if named.is_some() || value["team"].is_null() {
                thing.properties.0.retain(|name, _| named.is_none() || name != "team");
                value["team"] = json!(self.team(path, named)?);
            }
        }
        // A property that is named after a field which the object does not decide sets that field.
        thing.properties.0.retain(|name, property| {
            let field = Id::from_name(name);
            let fitting = thing.fields.get(&*field).is_none().then(|| self.fitting(&path.join(&field), property));
            fitting.flatten().map(|fitting| value[&*field] = fitting).is_none()
        });
        value["properties"] = json!(thing.properties);
        self.source.set(path, path.shape().map_err(EditError)?.without_defaults(value))
    }

    /// The team that is named, or else the level's first. It is made if the level lacks it.
    fn team(&mut self, unit: &FieldPath, named: Option<Id>) -> Result<Id, EditError> {
        let first = || Id::from_name(self.source.choices(Target::Team, unit).first().map_or("blue", |team| team));
        let team = named.unwrap_or_else(first);
        let path = Target::Team.collection(unit).join(&team);
        if !self.source.holds(&path) {
            self.source.create(&path)?;
        }
        Ok(team)
    }

    /// The property as a value of the field at `path`, if it can be one. Text may hold JSON, or a list's only item.
    fn fitting(&self, path: &FieldPath, property: &Property) -> Option<Value> {
        let (shape, value) = (path.shape().ok()?, plain(property));
        let parsed = value.as_str().and_then(|text| serde_json::from_str(text).ok());
        parsed.into_iter().chain([value.clone(), json!([value])]).find(|value| {
            let findings = validate(shape, value, path).1;
            findings.problems.is_empty()
                && findings.references.iter().all(|reference| self.source.holds(&reference.named()))
        })
    }
}

/// A property's value without its type.
pub(super) fn plain(property: &Property) -> Value {
    match property {
        Property::List(list) => list.items.iter().map(plain).collect(),
        Property::Group(group) => group.properties.iter().map(|(name, member)| (name.clone(), plain(member))).collect(),
        single => crate::fields::variant_of(&json!(single))
            .and_then(|(_, held)| held?.get("value").cloned())
            .unwrap_or_default(),
    }
}
