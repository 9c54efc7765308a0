//! crforge's JSON, read in a way that notices every field which the import passes over.

use std::{cell::RefCell, collections::HashSet, path::Path, rc::Rc};

use serde_json::Value;

use crate::{FileError, read_text};

/// Fields that crforge itself never acts on, so that leaving them out loses nothing.
const INERT: &str = "name rarity heroAbility evolvedCard prestigeCount summonCharacterLevelIndex touchdownLimitedDeploy \
    customDeployTime summonWidth fullLaneDeploy deployWTileMargin height canPlaceOnWater canPlaceOnBuildings onlyEnemies \
    onlyOwnTroops visualRadius ignoreBuff ignoreResurrect allowAreaDmgWhenInvisible ingamePathfindSpeed spawnAngleShift \
    spawnMinRadius mode doAttackAction triggerRange dashCount dashSecondaryRange dashToTargetRadius gravity radiusY \
    projectileRadiusY spawnChain deflectBehaviours pushbackAll pingpongMovingShooter targetSelectionMode spawnTime \
    invisible damageReduction noEffectToCrownTowers hitTickFromSource pushSpeedFactor deathSpawnCount deathSpawnIsEnemy \
    deathSpawnDeployDelay deathSpawnSameLocation otherBuffDeathSpawnAllowed enableStacking";

pub(super) struct CardSet {
    pub cards: Value,
    pub units: Value,
    pub projectiles: Value,
    pub buffs: Value,
}

impl CardSet {
    pub fn read(folder: &Path) -> Result<Self, FileError> {
        let read = |name: &str| {
            let path = folder.join(name);
            let text = read_text(&path)
                .map_err(|error| FileError::new(&path, format!("a crforge card folder needs this file: {error}")))?;
            serde_json::from_str(&text)
                .map_err(|error| FileError::at_line(&path, error.line(), format!("this is not valid JSON: {error}")))
        };
        Ok(Self {
            cards: read("cards.json")?,
            units: read("units.json")?,
            projectiles: read("projectiles.json")?,
            buffs: read("buffs.json")?,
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

    /// Nothing if it is absent or 0.
    pub fn given(&self, name: &str) -> Option<f64> {
        self.typed(name, "a number", Value::as_f64).filter(|&number| number != 0.0)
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

    pub fn values(&self, name: &str) -> &'a [Value] {
        self.typed(name, "a list", Value::as_array).map_or(&[], Vec::as_slice)
    }

    pub fn object(&self, name: &str) -> Option<Self> {
        self.typed(name, "an object", |value| value.is_object().then_some(value))
            .map(|value| self.trail.open(format!("{}.{name}", self.place), value))
    }

    pub fn objects(&self, name: &str) -> Vec<Self> {
        self.values(name)
            .iter()
            .enumerate()
            .map(|(index, value)| self.trail.open(format!("{}.{name}.{index}", self.place), value))
            .collect()
    }

    /// The entry of `file`, which is `table`, that the field `name` refers to.
    pub fn follow(&self, name: &str, file: &str, table: &'a Value) -> Option<(&'a str, Self)> {
        let key = self.text(name)?;
        let entry = table.get(key);
        if entry.is_none() {
            self.mistake(&format!("`{name}` names `{key}`, which is not in {file}"));
        }
        Some((key, self.trail.open(format!("{file}: {key}"), entry?)))
    }
}
