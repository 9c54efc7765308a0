//! Placed things as values: where they lie, moving them, and pointing their references elsewhere.

use std::collections::BTreeSet;

use glam::{DVec2, UVec2};
use serde_json::Value;

use super::places::{Carrier, pair, size_in, written};
use crate::{
    EditError, FieldPath, Id, Kind, Source,
    defs::{Level, NodeId},
    fields::{EXTENDS, Shape, Target},
    tiles::{Flips, Motion},
};

/// The maps of a level whose entries have a place.
fn collections() -> impl Iterator<Item = (&'static str, &'static Shape)> {
    let Shape::Record(level) = Kind::Level.shape() else { unreachable!("a level is a record") };
    level.get().fields.iter().filter_map(|field| match &field.shape {
        Shape::Map(_, item) if item.field("at").is_some_and(|at| at.is_place) => Some((field.name.as_str(), &**item)),
        _ => None,
    })
}

/// One of a level's maps, and an id in it.
pub(super) type Key = (&'static str, String);

/// A unit, spawnpoint, exit, region, note, decoration, block, mob or node, as it is written.
#[derive(Clone, Debug)]
pub struct Placed {
    pub collection: &'static str,
    pub id: String,
    pub value: Value,
    shape: &'static Shape,
    /// The tiles in a map unit of its level, in which a node's place is written.
    scale: f64,
}

impl Placed {
    pub(super) fn all(source: &Source, id: &Id, level: &Level) -> Vec<Self> {
        let (path, scale) = (FieldPath::of_level(id), level.graph.scale.0);
        let of = |(collection, shape): (&'static str, &'static Shape)| {
            let entries = source.unfolded(&path.join(collection)).map(|all| match all {
                Value::Object(entries) => entries,
                _ => Default::default(),
            });
            entries.into_iter().flatten().map(move |(id, value)| Self { collection, id, value, shape, scale })
        };
        collections().flat_map(of).collect()
    }

    pub fn at(source: &Source, path: &FieldPath, level: &Level) -> Option<Self> {
        let (collection, shape) = collections().find(|(name, _)| *name == path.parent().last())?;
        let value = source.unfolded(path)?;
        Some(Self { collection, id: path.last().to_owned(), value, shape, scale: level.graph.scale.0 })
    }

    pub fn path(&self, level: &Id) -> FieldPath {
        FieldPath::of_level(level).join(self.collection).join(&self.id)
    }

    /// The kind of a unit or a mob, whatever it overrides of that.
    pub fn unit(&self) -> Option<&str> {
        self.value["unit"].as_str().or(self.value["unit"][EXTENDS].as_str())
    }

    pub(super) fn key(&self) -> Key {
        (self.collection, self.id.clone())
    }

    /// Its top left and bottom right corners in tiles, which are one point unless it has a size.
    pub fn area(&self) -> [DVec2; 2] {
        let Shape::Record(group) = self.shape else { unreachable!("it has a field `at`") };
        let scale = if self.collection == "nodes" { self.scale } else { 1.0 };
        let at = pair(&self.value["at"]).unwrap_or_default() * scale;
        match self.door_size() {
            Some(size) => [at.floor(), at.floor() + size],
            None => [at, at + self.value.as_object().and_then(|entries| size_in(group, entries)).unwrap_or_default()],
        }
    }

    /// Whether any of it is on a level of this size.
    pub fn is_within(&self, size: UVec2) -> bool {
        let [low, high] = self.area();
        low.cmplt(size.as_dvec2()).all() && (low.cmpge(DVec2::ZERO) | high.cmpgt(DVec2::ZERO)).all()
    }

    /// A door fills cells to the right and down from its own.
    fn door_size(&self) -> Option<DVec2> {
        let does = &self.value["does"];
        (does == "door" || does.get("door").is_some()).then(|| pair(&does["door"]["size"]).unwrap_or(DVec2::ONE))
    }

    /// As it would be written after the motion, in `level`.
    pub fn moved(&self, motion: Motion, level: &Level) -> Self {
        let mut moved = Self { scale: level.graph.scale.0, ..self.clone() };
        Carrier { motion, scales: [self.scale, moved.scale] }.carry(self.shape, &mut moved.value);
        if self.door_size().is_some() && motion.flips != Flips::default() {
            let [low, high] = motion.area(self.area());
            moved.value["at"] = written(low + 0.5);
            if let Some(door) = moved.value["does"].get_mut("door").filter(|door| door.is_object()) {
                door["size"] = written(high - low);
            }
        }
        moved
    }

    /// Gives each reference to a team or a placed thing the name that `renamed` has for its collection and id.
    pub(super) fn redirect(&mut self, renamed: &impl Fn(&'static str, &str) -> Option<String>) {
        self.shape.each_reference(&mut self.value, &mut |target, value, _| {
            let name = collection_of(target).zip(value.as_str()).and_then(|(all, name)| renamed(all, name));
            name.into_iter().for_each(|name| *value = name.into());
        });
        for road in self.value.get_mut("roads").and_then(Value::as_array_mut).into_iter().flatten() {
            let number = renamed("nodes", &road.to_string()).and_then(|number| number.parse::<u32>().ok());
            number.into_iter().for_each(|number| *road = number.into());
        }
    }

    pub(super) fn references(&self) -> Vec<(Target, String)> {
        let mut references = Vec::new();
        self.shape.each_reference(&mut self.value.clone(), &mut |target, value, _| {
            references.extend(value.as_str().map(|name| (target, name.to_owned())));
        });
        references
    }
}

/// The map of a level that such a reference looks in.
pub(super) fn collection_of(target: Target) -> Option<&'static str> {
    match target {
        Target::Team => Some("teams"),
        Target::Placed => Some("units"),
        Target::Block => Some("blocks"),
        Target::Region => Some("regions"),
        _ => None,
    }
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
        let shortened = |(number, node): (&String, &Value)| {
            let (from, roads) = (number.parse().ok()?, node["roads"].as_array()?);
            let is_kept = |to: &&Value| to.as_u64().is_none_or(|to| !is_cut(from, NodeId(to as u32)));
            let kept: Vec<Value> = roads.iter().filter(is_kept).cloned().collect();
            (kept.len() < roads.len()).then_some((from, kept))
        };
        let mut changed = self.nodes(level).filter_map(shortened).collect::<Vec<_>>().into_iter();
        changed.try_for_each(|(from, kept)| {
            self.set(&FieldPath::of_level(level).join("nodes").join(from).join("roads"), kept)
        })
    }

    pub(super) fn add_things(&mut self, level: &Id, things: &[Placed]) -> Result<(), EditError> {
        self.in_one_go(&FieldPath::of_level(level), |source| {
            things.iter().try_for_each(|thing| source.set(&thing.path(level), thing.value.clone()))
        })
    }

    /// Moves placed things of `level`, each with its patrol and whatever other places it names.
    pub fn move_things(&mut self, level: &Level, things: &[FieldPath], motion: Motion) -> Result<(), EditError> {
        let Some(first) = things.first() else { return Ok(()) };
        self.in_one_go(first, |source| {
            for path in things {
                let Some(thing) = Placed::at(source, path, level) else { continue };
                source.repeat_change(path, &thing.value, &thing.moved(motion, level).value)?;
            }
            Ok(())
        })
    }

    /// Removes placed things of one level, with the roads, wires and mobs that make no sense without them.
    pub fn remove_things(&mut self, level: &Id, things: Vec<FieldPath>) -> Result<(), EditError> {
        let nodes = things.iter().filter(|path| path.parent().last() == "nodes");
        let nodes: BTreeSet<NodeId> = nodes.filter_map(|path| path.last().parse().ok()).collect();
        self.cut_roads(level, |_, to| nodes.contains(&to))?;
        self.in_one_go(&FieldPath::of_level(level), |source| things.iter().try_for_each(|path| source.remove(path)))?;
        self.remove_uses(things)
    }
}
