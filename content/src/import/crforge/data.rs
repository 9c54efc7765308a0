//! crforge's JSON, read in a way that notices every field which the import passes over.

use std::{cell::RefCell, collections::HashSet, path::Path, rc::Rc};

use serde::Deserialize;
use serde_json::Value;

use crate::{FileError, did_you_mean, read_text};

/// Fields that crforge itself never acts on, so that leaving them out loses nothing.
const INERT: &str = "name rarity heroAbility evolvedCard prestigeCount summonCharacterLevelIndex touchdownLimitedDeploy \
    customDeployTime summonWidth fullLaneDeploy deployWTileMargin height canPlaceOnWater canPlaceOnBuildings onlyEnemies \
    onlyOwnTroops visualRadius ignoreBuff ignoreResurrect allowAreaDmgWhenInvisible ingamePathfindSpeed spawnAngleShift \
    spawnMinRadius mode doAttackAction triggerRange dashCount dashSecondaryRange dashToTargetRadius gravity radiusY \
    projectileRadiusY spawnChain deflectBehaviours pushbackAll pingpongMovingShooter targetSelectionMode spawnTime \
    invisible damageReduction noEffectToCrownTowers hitTickFromSource pushSpeedFactor deathSpawnCount deathSpawnIsEnemy \
    deathSpawnDeployDelay deathSpawnSameLocation otherBuffDeathSpawnAllowed enableStacking";

/// No number of a real card set comes near this.
const LARGEST_NUMBER: f64 = 1e7;
const LARGEST_COUNT: f64 = 1000.0;
/// The entries of some lists become effects within effects, so their length bounds a depth.
const LONGEST_LIST: usize = 100;

pub(super) struct CardSet {
    pub cards: Value,
    pub units: Value,
    pub projectiles: Value,
    pub buffs: Value,
}

impl CardSet {
    pub fn read(folder: &Path) -> Result<Self, FileError> {
        let read = |name: &str, expected: &str, is_as_expected: fn(&Value) -> bool| {
            let path = folder.join(name);
            let text = read_text(&path)
                .map_err(|error| FileError::new(&path, format!("a crforge card folder needs this file: {error}")))?;
            let value = serde_json::from_str(&text)
                .map_err(|error| FileError::at_line(&path, error.line(), format!("this is not valid JSON: {error}")))?;
            Some(value)
                .filter(is_as_expected)
                .ok_or_else(|| FileError::new(&path, format!("this should hold {expected}")))
        };
        Ok(Self {
            cards: read("cards.json", "a list of cards", Value::is_array)?,
            units: read("units.json", "an object of units by name", Value::is_object)?,
            projectiles: read("projectiles.json", "an object of projectiles by name", Value::is_object)?,
            buffs: read("buffs.json", "an object of buffs by name", Value::is_object)?,
        })
    }
}

/// What has been looked at while one card is converted.
#[derive(Default)]
pub(super) struct Trail<'a> {
    opened: RefCell<Vec<(Rc<str>, &'a Value)>>,
    read: RefCell<HashSet<*const Value>>,
    mistakes: RefCell<Vec<String>>,
}

impl<'a> Trail<'a> {
    pub fn open(&'a self, place: String, value: &'a Value) -> Fields<'a> {
        let fields = Fields { place: place.into(), value, trail: self };
        if !value.is_object() {
            fields.mistake("this should be an object");
        }
        self.opened.borrow_mut().push((fields.place.clone(), value));
        fields
    }

    /// The first value that was of the wrong type, or named something that does not exist.
    pub fn first_mistake(&self) -> Option<String> {
        self.mistakes.borrow().first().cloned()
    }

    /// Each field that nothing has read, with its place.
    pub fn passed_over(&self) -> std::collections::BTreeSet<String> {
        let (opened, read) = (self.opened.borrow(), self.read.borrow());
        let fields = opened
            .iter()
            .flat_map(|(place, value)| value.as_object().into_iter().flatten().map(move |field| (place, field)));
        let lost = fields.filter(|(_, (name, value))| {
            !read.contains(&std::ptr::from_ref(*value)) && !INERT.split(' ').any(|inert| inert == *name)
        });
        lost.map(|(place, (name, _))| format!("{place}.{name}")).collect()
    }
}

/// One JSON object. A field that is absent is 0, false or nothing.
#[derive(Clone)]
pub(super) struct Fields<'a> {
    place: Rc<str>,
    value: &'a Value,
    trail: &'a Trail<'a>,
}

impl<'a> Fields<'a> {
    /// The file, and the entry within it.
    pub fn place(&self) -> Rc<str> {
        self.place.clone()
    }

    pub fn mistake(&self, cause: &str) {
        self.trail.mistakes.borrow_mut().push(format!("{}: {cause}", self.place));
    }

    fn typed<T>(&self, name: &str, expected: &str, convert: impl FnOnce(&'a Value) -> Option<T>) -> Option<T> {
        let value = self.value.get(name)?;
        self.trail.read.borrow_mut().insert(value);
        let converted = convert(value);
        if converted.is_none() && !value.is_null() {
            self.mistake(&format!("`{name}` should be {expected}, but is {value}"));
        }
        converted
    }

    /// Marks fields as having no effect in this place.
    pub fn skip(&self, names: &[&str]) {
        names.iter().for_each(|name| _ = self.typed(name, "", Some));
    }

    pub fn has(&self, name: &str) -> bool {
        self.typed(name, "", Some).is_some_and(|value| !value.is_null())
    }

    pub fn require(&self, name: &str) {
        if !self.has(name) {
            self.mistake(&format!("`{name}` is missing"));
        }
    }

    /// Nothing if it is absent or 0.
    pub fn given(&self, name: &str) -> Option<f64> {
        let number = self.typed(name, "a number", Value::as_f64)?;
        let is_signed = name.starts_with("relative") || name.ends_with("Percent") || name.ends_with("Multiplier");
        let least = if is_signed { -LARGEST_NUMBER } else { 0.0 };
        let expected = format!("from {least} to {LARGEST_NUMBER}");
        self.typed(name, &expected, |_| (least..=LARGEST_NUMBER).contains(&number).then_some(number))
            .filter(|&number| number != 0.0)
    }

    /// Nothing if it is absent or 0.
    pub fn count(&self, name: &str) -> Option<usize> {
        let is_count = |number: &f64| number.fract() == 0.0 && (0.0..=LARGEST_COUNT).contains(number);
        self.typed(name, &format!("a whole number from 0 to {LARGEST_COUNT}"), |value| value.as_f64().filter(is_count))
            .map(|count| count as usize)
            .filter(|&count| count > 0)
    }

    pub fn numbers(&self, name: &str) -> Vec<f64> {
        self.typed(name, "a list of numbers", |value| Vec::deserialize(value).ok()).unwrap_or_default()
    }

    pub fn points(&self, name: &str) -> Vec<[f64; 2]> {
        self.typed(name, "a list of [x, y] pairs", |value| Vec::deserialize(value).ok()).unwrap_or_default()
    }

    /// Text that must be one of `choices`.
    pub fn choice(&self, name: &str, choices: &[&str]) -> Option<&'a str> {
        let expected = format!("one of {}", choices.join(", "));
        self.typed(name, &expected, |value| value.as_str().filter(|text| choices.contains(text)))
    }

    pub fn number(&self, name: &str) -> f64 {
        self.given(name).unwrap_or(0.0)
    }

    /// crforge's speeds are in sixtieths of a tile a second.
    pub fn speed(&self, name: &str) -> f64 {
        self.number(name) / 60.0
    }

    pub fn thousandths(&self, name: &str) -> f64 {
        self.number(name) / 1000.0
    }

    pub fn flag(&self, name: &str) -> bool {
        self.typed(name, "true or false", Value::as_bool).unwrap_or(false)
    }

    pub fn text(&self, name: &str) -> Option<&'a str> {
        self.typed(name, "text", Value::as_str)
    }

    pub fn object(&self, name: &str) -> Option<Self> {
        self.typed(name, "an object", |value| value.is_object().then_some(value))
            .map(|value| self.trail.open(format!("{}.{name}", self.place), value))
    }

    pub fn objects(&self, name: &str) -> Vec<Self> {
        let list = self.typed(name, "a list", Value::as_array).map_or(&[][..], Vec::as_slice);
        if list.len() > LONGEST_LIST {
            self.mistake(&format!("`{name}` has {} entries, and the limit is {LONGEST_LIST}", list.len()));
            return Vec::new();
        }
        list.iter()
            .enumerate()
            .map(|(index, value)| self.trail.open(format!("{}.{name}.{index}", self.place), value))
            .collect()
    }

    /// The entry of `file`, which is `table`, that the field `name` refers to.
    pub fn follow(&self, name: &str, file: &str, table: &'a Value) -> Option<(&'a str, Self)> {
        let key = self.text(name)?;
        let entry = table.get(key);
        if entry.is_none() {
            let near = did_you_mean(key, table.as_object().into_iter().flat_map(|table| table.keys()));
            self.mistake(&format!("`{name}` names `{key}`, which is not in {file}{near}"));
        }
        Some((key, self.trail.open(format!("{file}: {key}"), entry?)))
    }
}
