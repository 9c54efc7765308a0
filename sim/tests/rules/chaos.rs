//! Random projects that mix every system, made from the descriptions of the fields.
//!
//! `SANDTABLE_CHAOS=FROM..TO` plays other seeds than the first few.

use std::collections::BTreeMap;

use fastrand::Rng;
use sandtable_content::{
    DefKey, FieldPath, Kind, Resolved, Source,
    fields::{Field, Keys, Number, Shape, Target},
};
use sandtable_sim::{Metric, Playtest};
use serde_json::{Map, Value, json};

const IDS: [&str; 3] = ["a", "b", "c"];
const TICKS: u32 = 300;
/// A match stops once it has played this many units and events, since some fill the map at once.
const WORK: usize = 60_000;
/// These make a level have all five systems.
const ALWAYS: [&str; 19] = [
    "teams",
    "bot",
    "deck",
    "resources",
    "wave_plan",
    "waves",
    "units",
    "spawnpoints",
    "exits",
    "regions",
    "blocks",
    "wires",
    "mobs",
    "effects",
    "weapons",
    "movement",
    "body",
    "at",
    "does",
];

struct Maker {
    random: Rng,
    /// How often a number is at an end of its range.
    boldness: f64,
}

impl Maker {
    fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.random.usize(..items.len())]
    }

    fn number(&mut self, number: &Number) -> Value {
        let value = match self.random.f64() {
            // Many huge counts in one project would only have it halted at a limit.
            share if share < self.boldness / if number.integer && number.max > 1e3 { 8.0 } else { 2.0 } => number.max,
            share if share < self.boldness => number.min,
            _ => (self.random.f64().powi(2) * number.slider_max.min(300.0)).clamp(number.min, number.max),
        };
        if number.integer { value.round().into() } else { value.into() }
    }

    fn has(&mut self, field: &Field, depth: usize) -> bool {
        match field.shape.present() {
            Shape::Reference(Target::Art | Target::Sound | Target::Mod) => false,
            _ if matches!(field.shape, Shape::Reference(_)) => true,
            _ if ["extends", "patches", "replaces", "prefab", "properties", "nodes", "layers"]
                .contains(&&*field.name) =>
            {
                false
            }
            _ if ALWAYS.contains(&&*field.name) => depth < 2 || (depth < 7 && self.random.f64() < 0.85),
            Shape::List(_) | Shape::Record(_) | Shape::Map(..) => self.random.f64() < 0.45 / (1.0 + depth as f64),
            _ => self.random.f64() < 0.3,
        }
    }

    fn value(&mut self, shape: &Shape, depth: usize) -> Value {
        match shape.present() {
            Shape::Switch => self.random.bool().into(),
            Shape::Number(number) => self.number(number),
            Shape::Text(sandtable_content::fields::TextStyle::Color) => "#808080".into(),
            Shape::Text(_) | Shape::Reference(_) => (*self.pick(&IDS)).into(),
            Shape::Pair(item) => (0..2).map(|_| self.value(item, depth)).collect(),
            Shape::List(item) => (0..self.random.usize(1..=3)).map(|_| self.value(item, depth + 1)).collect(),
            Shape::Map(Keys::Ids, item) => IDS.iter().map(|&id| (id, self.value(item, depth))).collect(),
            Shape::Record(group) => {
                let fields: Vec<_> = group.get().fields.iter().filter(|field| self.has(field, depth)).collect();
                fields.into_iter().map(|field| (&*field.name, self.value(&field.shape, depth + 1))).collect()
            }
            Shape::Choice(group) => match self.pick(&group.get().fields) {
                Field { name, shape: Shape::Nothing, .. } => name.as_str().into(),
                Field { name, shape, .. } => json!({name: self.value(shape, depth)}),
            },
            _ => Map::new().into(),
        }
    }

    fn level(&mut self) -> Value {
        let mut level = self.value(Kind::Level.shape(), 0);
        let sides = [[32, 32], [1, 1], [8192, 1], [2, 8192]];
        level["size"] = json!(if self.random.f64() < self.boldness { *self.pick(&sides) } else { sides[0] });
        let tiles = IDS.map(|tile| json!({"tile": tile, "weight": self.random.u8(..4)}));
        level["layers"] = json!([{"id": "ground", "generated": {"seed": self.random.u8(..), "tiles": tiles}}]);
        level["graph"]["generated"] =
            json!({"seed": self.random.u8(..), "nodes": self.random.u8(4..12), "capital": "a"});
        if self.random.bool() {
            level["wave_plan"]["start"] = 0.into();
            level["end_conditions"] = json!([]);
        }
        level
    }
}

/// Whatever a check refuses is taken out, so what is left is as odd as a valid project can be.
fn project(seed: u64) -> Source {
    let mut maker = Maker { random: Rng::with_seed(seed), boldness: [0.0, 0.02, 0.1, 0.4][seed as usize % 4] };
    let mut source = Source::from_files([("project.ron", &b"()"[..])]);
    let kinds = Kind::DEFINITIONS.iter().filter(|kind| !matches!(kind, Kind::Level | Kind::Tileset | Kind::Experiment));
    let mut values = BTreeMap::from([("levels.main".to_owned(), maker.level())]);
    kinds.for_each(|kind| {
        values.extend(IDS.map(|id| (format!("{}.{id}", kind.plural()), maker.value(kind.shape(), 0))))
    });
    values.into_iter().for_each(|(path, value)| source.set(&path.into(), value).unwrap());
    source.set(&"buildings.a.capital".into(), true).unwrap();
    let mut resolved = Resolved::new(&source);
    while let Some(error) = resolved.problems().first().filter(|problem| problem.is_error()).cloned() {
        let path = error.path.clone().unwrap_or_else(|| panic!("{error}"));
        let holders = (3..=path.steps().len()).rev().map(|length| path.prefix(length));
        let is_removed = |path: &FieldPath, source: &mut Source| {
            source.written(path).is_some() && source.set(path, Value::Null).is_ok()
        };
        if !holders.into_iter().any(|path| is_removed(&path, &mut source)) {
            let whole = DefKey::split(&path).unwrap().0.path();
            assert_ne!(source.written(&whole), Some(&json!({})), "{error}");
            source.set(&whole, json!({})).unwrap();
        }
        resolved.update(&source);
    }
    source
}

/// The second run is of the project as saved, and goes on from a copy at each of several ticks, which drops its caches.
fn play(seed: u64) -> u32 {
    let source = project(seed);
    let mut runs =
        [Source::from_files(source.files()), source].map(|source| Playtest::new(source, None, seed).unwrap());
    let (metrics, mut work) = (Metric::all(runs[0].rules()), 0);
    while let tick @ ..TICKS = runs[0].world().tick().0
        && work < WORK
        && runs[0].world().outcome().is_none()
    {
        if tick % 64 == 7 {
            runs[0] = runs[0].clone();
        }
        runs.iter_mut().for_each(Playtest::step);
        let (rules, world) = (runs[0].rules(), runs[0].world());
        let units = world.units();
        assert!(
            units.position.iter().chain(&units.velocity).all(|vector| vector.is_finite()),
            "a place or a speed, at tick {tick}"
        );
        for (metric, value) in metrics.iter().zip(world.measure(rules, &metrics)) {
            assert!(value.is_finite(), "{} is {value} at tick {tick}", metric.name(rules));
        }
        work += units.len() + world.events().len();
    }
    assert_eq!(runs[0].world().hash(), runs[1].world().hash());
    runs[0].world().tick().0
}

#[test]
fn any_valid_project_plays_the_same_twice_with_finite_numbers() {
    let seeds = std::env::var("SANDTABLE_CHAOS").unwrap_or("0..24".to_owned());
    let [from, to] = <[&str; 2]>::from(seeds.split_once("..").unwrap()).map(|seed| seed.parse().unwrap());
    let (mut failures, mut ticks) = (Vec::new(), 0);
    for seed in from..to {
        let began = std::time::Instant::now();
        match std::panic::catch_unwind(|| play(seed)) {
            Ok(played) => ticks += played,
            Err(_) => failures.push(seed),
        }
        println!("seed {seed}: {:.2} s", began.elapsed().as_secs_f32());
    }
    println!("{ticks} ticks");
    assert!(failures.is_empty(), "these seeds fail: {failures:?}");
}
