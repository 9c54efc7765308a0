//! Turns a map's objects into units, spawnpoints, exits, regions, notes and decorations.

use glam::DVec2;
use serde_json::{Map, Value, json};

use super::{Importer, level::IMPORTED_PREFIX};
use crate::{
    DefKey, EditError, FieldPath, Id, Kind,
    defs::{Coordinate, Decoration, Note, Point, Properties, Property, TextProperty, Tiles},
    fields::{Target, require_sound, validate},
};

const COLLECTIONS: [&str; 6] = ["units", "spawnpoints", "exits", "regions", "notes", "decorations"];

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

    /// Replaces what the last import placed. Each collection is set once, as a map may have thousands of objects.
    pub(super) fn put_things(&mut self, level: &FieldPath, mut things: Vec<Thing>) -> Result<(), EditError> {
        let mut gone = Vec::new();
        for name in COLLECTIONS {
            let collection = level.join(name);
            let mut old = self.source.written(&collection).and_then(Value::as_object).cloned().unwrap_or_default();
            let own = old.iter().filter(|(id, _)| !id.starts_with(IMPORTED_PREFIX));
            let mut new: Map<String, Value> = own.map(|(id, thing)| (id.clone(), thing.clone())).collect();
            for thing in things.extract_if(.., |thing| thing.collection == name) {
                // Some programs give several objects one number.
                let id = if new.contains_key(&*thing.id) {
                    thing_id(format!("0_0_{}", new.len()))
                } else {
                    thing.id.clone()
                };
                let before = old.get_mut(&*id).filter(|before| before.is_object()).map_or(json!({}), Value::take);
                match self.filled_in(&collection.join(&id), before, thing) {
                    Ok(value) => _ = new.insert(id.to_string(), value),
                    Err(error) => self.lose(format!("an object, because of {error}")),
                }
            }
            gone.extend(old.keys().filter(|id| !new.contains_key(*id)).map(|id| collection.join(id)));
            self.source.set(&collection, new)?;
        }
        self.source.remove_uses(gone)
    }

    /// `value` is what stood at `path` before.
    fn filled_in(&mut self, path: &FieldPath, mut value: Value, mut thing: Thing) -> Result<Value, EditError> {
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
        let shape = path.shape().map_err(EditError)?;
        let value = shape.without_defaults(value);
        require_sound(shape, &value, path).map_err(EditError)?;
        Ok(value)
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
            let findings = validate(shape, value, path, &|_, _| true).1;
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
