//! Placed things as values: where they lie, moving them, and pointing their references elsewhere.

use std::{borrow::Borrow, sync::LazyLock};

use glam::{DVec2, UVec2};
use serde_json::Value;

use super::places::{Carrier, pair, size_in, written};
use crate::{
    DefKey, EditError, FieldPath, Id, Kind, Source,
    defs::{Level, NodeId},
    fields::{EXTENDS, Shape, Target},
    source::write,
    tiles::{Flips, Motion},
};

/// The maps of a level whose entries have a place, each with the shape of an entry.
static COLLECTIONS: LazyLock<Vec<(&str, &Shape)>> = LazyLock::new(|| {
    let Shape::Record(level) = Kind::Level.shape() else { unreachable!("a level is a record") };
    let maps = level.get().fields.iter().filter_map(|field| match &field.shape {
        Shape::Map(_, item) if item.field("at").is_some_and(|at| at.is_place) => Some((field.name.as_str(), &**item)),
        _ => None,
    });
    maps.collect()
});

/// The map that a thing's path leads into.
fn collection_at(path: &FieldPath) -> Option<(&'static str, &'static Shape)> {
    let [.., map, _] = path.steps() else { return None };
    COLLECTIONS.iter().find(|(name, _)| *name == &**map).copied()
}

/// One of a level's maps, and an id in it.
pub(super) type Key = (&'static str, String);

/// A unit, spawnpoint, exit, region, note, decoration, block, mob or node, as it is written. It may borrow its value.
#[derive(Clone, Debug)]
pub struct Placed<V = Value> {
    pub collection: &'static str,
    pub id: String,
    pub value: V,
    shape: &'static Shape,
    /// The tiles in a map unit of its level, in which a node's place is written.
    scale: f64,
}

impl<'a> Placed<&'a Value> {
    /// Those of a level. A unit's own values are only named.
    pub(super) fn each(source: &'a Source, id: &Id, level: &Level) -> impl Iterator<Item = Self> + use<'a> {
        let (written, scale) = (source.written(&FieldPath::of_level(id)), level.graph.scale.0);
        COLLECTIONS.iter().flat_map(move |&(collection, shape)| {
            let entries = written.and_then(|level| level[collection].as_object()).into_iter().flatten();
            entries.map(move |(id, value)| Self { collection, id: id.clone(), value, shape, scale })
        })
    }
}

impl<V: Borrow<Value>> Placed<V> {
    pub fn path(&self, level: &Id) -> FieldPath {
        FieldPath::of_level(level).join(self.collection).join(&self.id)
    }

    /// The kind of a unit or a mob, whatever it overrides of that.
    pub fn unit(&self) -> Option<&str> {
        let unit = &self.value.borrow()["unit"];
        unit.as_str().or(unit[EXTENDS].as_str())
    }

    pub(super) fn key(&self) -> Key {
        (self.collection, self.id.clone())
    }

    /// Its top left and bottom right corners in tiles, which are one point unless it has a size.
    pub fn area(&self) -> [DVec2; 2] {
        let Shape::Record(group) = self.shape else { unreachable!("it has a field `at`") };
        let (value, scale) = (self.value.borrow(), if self.collection == "nodes" { self.scale } else { 1.0 });
        let at = pair(&value["at"]).unwrap_or_default() * scale;
        match self.door_size() {
            Some(size) => [at.floor(), at.floor() + size],
            None => [at, at + value.as_object().and_then(|entries| size_in(group, entries)).unwrap_or_default()],
        }
    }

    /// Whether any of it is on a level of this size.
    pub fn is_within(&self, size: UVec2) -> bool {
        reaches_into(self.area(), size)
    }

    /// A door fills cells to the right and down from its own.
    fn door_size(&self) -> Option<DVec2> {
        let does = (self.collection == "blocks").then(|| &self.value.borrow()["does"])?;
        (does == "door" || does.get("door").is_some()).then(|| pair(&does["door"]["size"]).unwrap_or(DVec2::ONE))
    }
}

impl Placed {
    pub(super) fn all(source: &Source, id: &Id, level: &Level) -> Vec<Self> {
        let (path, scale) = (FieldPath::of_level(id), level.graph.scale.0);
        let of = |&(collection, shape): &(&'static str, &'static Shape)| {
            let entries = source.unfolded(&path.join(collection)).map(|all| match all {
                Value::Object(entries) => entries,
                _ => Default::default(),
            });
            entries.into_iter().flatten().map(move |(id, value)| Self { collection, id, value, shape, scale })
        };
        COLLECTIONS.iter().flat_map(of).collect()
    }

    pub fn at(source: &Source, path: &FieldPath, level: &Level) -> Option<Self> {
        let ((collection, shape), value) = (collection_at(path)?, source.unfolded(path)?);
        Some(Self { collection, id: path.last().to_owned(), value, shape, scale: level.graph.scale.0 })
    }

    /// As it would be written after the motion, in `level`. A place that is out of range is found when it is set.
    pub fn moved(&self, motion: Motion, level: &Level) -> Self {
        let mut moved = self.clone();
        _ = moved.make_move(motion, level);
        moved
    }

    fn make_move(&mut self, motion: Motion, level: &Level) -> Result<(), EditError> {
        let door = (motion.flips != Flips::default() && self.door_size().is_some()).then(|| motion.area(self.area()));
        let mut carrier = Carrier::new(motion, [self.scale, level.graph.scale.0]);
        self.scale = level.graph.scale.0;
        carrier.carry(self.shape, &mut self.value);
        if let Some([low, high]) = door {
            self.value["at"] = written(low + 0.5);
            if self.value["does"]["door"].is_object() {
                let size = FieldPath::from("does.door.size");
                write(self.shape, &mut self.value, size.steps(), Some(written(high - low))).map_err(EditError)?;
            }
        }
        carrier.finish()
    }

    /// Gives each reference to a team or a placed thing the name that `renamed` has for its collection and id.
    pub(super) fn redirect(&mut self, renamed: &impl Fn(&'static str, &str) -> Option<String>) {
        self.shape.each_reference(&mut self.value, &mut |target, value, _| {
            let name = target.map_of_level().zip(value.as_str()).and_then(|(all, name)| renamed(all, name));
            name.into_iter().for_each(|name| *value = name.into());
        });
        for road in self.value.get_mut("roads").and_then(Value::as_array_mut).into_iter().flatten() {
            let number = renamed("nodes", &road.to_string()).and_then(|number| number.parse::<u32>().ok());
            number.into_iter().for_each(|number| *road = number.into());
        }
    }

    /// It changes nothing, but shares its walk with what does.
    pub(super) fn references(&mut self) -> Vec<(Target, String)> {
        let mut references = Vec::new();
        self.shape.each_reference(&mut self.value, &mut |target, value, _| {
            references.extend(value.as_str().map(|name| (target, name.to_owned())));
        });
        references
    }
}

/// Whether any of an area is on a level of this size.
pub(super) fn reaches_into([low, high]: [DVec2; 2], size: UVec2) -> bool {
    low.cmplt(size.as_dvec2()).all() && (low.cmpge(DVec2::ZERO) | high.cmpgt(DVec2::ZERO)).all()
}

/// Hands out ids for new things of one level: the next numbers for nodes, and random ones for the rest.
pub(super) struct NewIds {
    last_node: u32,
}

impl NewIds {
    pub fn new(source: &Source, level: &Id) -> Self {
        Self { last_node: source.next_node(level).0 - 1 }
    }

    pub fn next(&mut self, collection: &str) -> String {
        if collection != "nodes" {
            return Id::random().to_string();
        }
        self.last_node += 1;
        self.last_node.to_string()
    }
}

impl Source {
    /// One past the highest number among a level's placed nodes.
    pub fn next_node(&self, level: &Id) -> NodeId {
        let numbers = self.nodes(level).filter_map(|(number, _)| number.parse::<NodeId>().ok());
        NodeId(numbers.max().map_or(1, |highest| highest.0 + 1))
    }

    fn nodes(&self, level: &Id) -> impl Iterator<Item = (&String, &Value)> {
        self.written(&FieldPath::of_level(level).join("nodes")).and_then(Value::as_object).into_iter().flatten()
    }

    /// Removes each road for which `is_cut` holds, given the node that lists it and the one that it leads to.
    pub fn cut_roads(&mut self, level: &Id, is_cut: impl Fn(NodeId, NodeId) -> bool) -> Result<(), EditError> {
        let nodes = FieldPath::of_level(level).join("nodes");
        let shortened = |(number, node): (&String, &Value)| {
            let (from, roads) = (number.parse().ok()?, node["roads"].as_array()?);
            let is_kept = |to: &&Value| to.as_u64().is_none_or(|to| !is_cut(from, NodeId(to as u32)));
            let kept = || roads.iter().filter(is_kept);
            (kept().count() < roads.len()).then(|| (nodes.join(number).join("roads"), kept().cloned().collect()))
        };
        self.set_all(self.nodes(level).filter_map(shortened).collect::<Vec<_>>())
    }

    /// Gives their paths.
    pub(super) fn add_things(&mut self, level: &Id, things: Vec<Placed>) -> Result<Vec<FieldPath>, EditError> {
        let level = FieldPath::of_level(level);
        let paths: Vec<_> = things.iter().map(|thing| level.join(thing.collection).join(&thing.id)).collect();
        self.set_all(paths.iter().cloned().zip(things.into_iter().map(|thing| thing.value)))?;
        Ok(paths)
    }

    /// Moves placed things of `level`, each with its patrol and whatever other places it names.
    pub fn move_things(&mut self, level: &Level, things: &[FieldPath], motion: Motion) -> Result<(), EditError> {
        self.move_each_thing(level, things, |_| motion)
    }

    /// The same, but each by the motion that is given for its [area](Placed::area).
    pub fn move_each_thing(
        &mut self,
        level: &Level,
        things: &[FieldPath],
        motion_of: impl Fn([DVec2; 2]) -> Motion,
    ) -> Result<(), EditError> {
        let Some((key, _)) = things.first().and_then(DefKey::split) else { return Ok(()) };
        self.rewrite(&key, |written| {
            for (path, (collection, shape)) in things.iter().filter_map(|path| Some((path, collection_at(path)?))) {
                let Some(value) = written.get_mut(collection).and_then(|all| all.get_mut(path.last())) else {
                    continue;
                };
                let mut thing =
                    Placed { collection, id: String::new(), value: value.take(), shape, scale: level.graph.scale.0 };
                let moved = thing.make_move(motion_of(thing.area()), level);
                *value = thing.value;
                moved?;
            }
            Ok(())
        })
    }

    /// Removes placed things of one level, with the roads, wires and mobs that make no sense without them.
    pub fn remove_things(&mut self, level: &Id, things: Vec<FieldPath>) -> Result<(), EditError> {
        self.set_all(things.iter().map(|path| (path.clone(), Value::Null)))?;
        let nodes = things.iter().filter(|path| collection_at(path).is_some_and(|(name, _)| name == "nodes"));
        let nodes: foldhash::HashSet<u32> = nodes.filter_map(|path| path.last().parse().ok()).collect();
        if !nodes.is_empty() {
            self.cut_roads(level, |_, to| nodes.contains(&to.0))?;
        }
        self.remove_uses(things)
    }
}
