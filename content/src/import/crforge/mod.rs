//! Turns a crforge card folder into ordinary content. crforge's own ways are all expressed as data.
//!
//! Its arena has blue at low y, and ours at the bottom, so every y offset changes sign here.

mod arena;
mod cards;
mod data;
mod shots;
mod units;
mod weapons;
mod zones;

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
    rc::Rc,
};

use serde_json::{Value, json};

use super::Imported;
use crate::{DefKey, FileError, Id, Kind, Source};
use data::{CardSet, Fields, Trail};

/// The length of one of crforge's ticks.
const TICK: f64 = 0.05;
const TOWER: &str = "tower";
/// Towers, and whatever a building card puts down.
const BUILDING: &str = "building";
/// Buildings that are not towers.
const STRUCTURE: &str = "structure";
const TROOP: &str = "troop";
const ELIXIR: &str = "elixir";

type Definitions = BTreeMap<DefKey, Value>;

/// Converts one card, and everything that it names.
struct Converter<'a> {
    set: &'a CardSet,
    /// The units that building cards put down.
    buildings: &'a BTreeSet<&'a str>,
    definitions: Definitions,
    /// The entry that each definition was made from, for this card and all before it.
    origins: &'a mut BTreeMap<DefKey, Rc<str>>,
    /// How many units deep the conversion is.
    generations: u32,
    /// How many projectiles deep the conversion is, since they can name each other.
    depth: u32,
}

impl Converter<'_> {
    /// Defines something unless this card already has, and gives its id. The definition may lead back to itself.
    fn define(&mut self, kind: Kind, name: &str, definition: impl FnOnce(&mut Self) -> Value) -> Id {
        let key = DefKey::new(kind, Id::from_name(name));
        if !self.definitions.contains_key(&key) {
            self.definitions.insert(key.clone(), Value::Null);
            let value = definition(self);
            self.definitions.insert(key.clone(), value);
        }
        key.id
    }

    /// A status of our own making, that stands for one of crforge's built-in behaviours.
    fn helper_status(&mut self, name: &str, definition: Value) -> Id {
        self.define(Kind::Status, name, |_| definition)
    }
}

/// Keeps sums such as 1.2 − 0.7 short in the files.
fn rounded(number: f64) -> f64 {
    (number * 1e6).round() / 1e6
}

fn later(after: f64, effects: Vec<Value>) -> Value {
    json!({"later": {"after": rounded(after), "effects": effects}})
}

fn if_else(test: Value, then: Vec<Value>, otherwise: Vec<Value>) -> Value {
    json!({"if": {"test": test, "then": then, "otherwise": otherwise}})
}

/// crforge's percents are added to 100.
fn damage(amount: f64, percents: &[(&str, f64)]) -> Option<Value> {
    let factors = percents
        .iter()
        .filter(|(_, percent)| *percent != 0.0)
        .map(|(tag, percent)| json!({"tag": tag, "factor": rounded(1.0 + percent / 100.0)}));
    (amount > 0.0).then(|| json!({"damage": {"amount": amount, "factors": factors.collect::<Vec<_>>()}}))
}

/// crforge moves a victim at `strength` tiles a second for half a second.
fn knockback(strength: f64) -> Option<Value> {
    (strength > 0.0).then(|| json!({"knockback": {"distance": strength / 2.0}}))
}

/// Effects on every enemy within `radius`, on any layer. With no radius they are on the target alone.
fn splash(radius: f64, effects: Vec<Value>) -> Vec<Value> {
    if radius > 0.0 && !effects.is_empty() {
        vec![json!({"area": {"radius": radius, "effects": effects}})]
    } else {
        effects
    }
}

pub(super) fn import(folder: &Path, source: &mut Source) -> Result<Imported, FileError> {
    let set = CardSet::read(folder)?;
    let fail = |cause: String| FileError::new(folder, cause);
    let cards = set.cards.as_array().map_or(&[][..], Vec::as_slice);
    let is_base = |card: &&Value| card["evolved"] != true && card["heroForm"] != true;
    let buildings = cards
        .iter()
        .filter(is_base)
        .filter(|card| card["type"] == "BUILDING")
        .filter_map(|card| card["unit"].as_str())
        .collect();

    let (mut definitions, mut origins, mut not_kept) = (Definitions::new(), BTreeMap::new(), Vec::new());
    for (index, card) in cards.iter().enumerate().filter(|(_, card)| is_base(card)) {
        let (trail, name) = (Trail::default(), card["id"].as_str().map_or_else(|| index.to_string(), str::to_owned));
        let mut converter = Converter {
            set: &set,
            buildings: &buildings,
            definitions: Definitions::new(),
            origins: &mut origins,
            generations: 0,
            depth: 0,
        };
        converter.card(&trail.open(format!("cards.json: {name}"), card));
        if let Some(mistake) = trail.first_mistake() {
            return Err(fail(mistake));
        }
        not_kept.extend(trail.passed_over().into_iter().map(|field| format!("card `{name}`: {field}")));
        definitions.extend(converter.definitions);
    }
    let skipped = cards.len() - cards.iter().filter(is_base).count();
    not_kept
        .extend((skipped > 0).then(|| format!("{skipped} evolved and hero forms, which crforge does not play either")));

    arena::define(&mut definitions);
    for (key, value) in definitions {
        let (path, value) = (key.path(), key.kind.shape().without_defaults(value));
        match source.written(&path) {
            Some(existing) if *existing != value => {
                return Err(fail(format!(
                    "the project already has another {path}; import the cards into a new folder"
                )));
            }
            _ => source.set(&path, value).map_err(|error| match origins.get(&key) {
                Some(origin) => fail(format!("{origin}: this would become {error}")),
                None => fail(error.0),
            })?,
        }
    }
    arena::paint(source).map_err(|error| fail(error.0))?;
    Ok(Imported { levels: vec![Id::from_name("main")], not_kept })
}

/// An offset that crforge gives as `relativeX` and `relativeY`.
fn relative(entry: &Fields) -> Option<Value> {
    (entry.has("relativeX") | entry.has("relativeY"))
        .then(|| json!([[entry.number("relativeX"), -entry.number("relativeY")]]))
}
