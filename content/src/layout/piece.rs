//! A part of a level that has been taken up, with its tiles and things: the clipboard, a prefab, a copy of a room.

use std::{collections::BTreeSet, sync::Arc};

use foldhash::{HashMap, HashSet};
use glam::{IVec2, UVec2};
use serde_json::{Value, json};

use super::{
    resize::cells_around,
    things::{Key, NewIds, Placed},
};
use crate::{
    DefKey, EditError, FieldPath, Id, LayerKey, Project, Source,
    defs::{Layer, Level},
    fields::Target,
    tiles::{CellSet, Motion, Slot, Stamp, TileLayer, TileRef, around_both},
};

/// It shares its tiles with the level that it came from, and keeps that level's coordinates.
#[derive(Clone, Debug)]
pub struct Piece {
    origin: Id,
    pub(super) level: Arc<Level>,
    /// Those where any of its layers has a tile.
    cells: CellSet,
    /// From the bottom up.
    layers: Vec<(Layer, TileLayer)>,
    things: Vec<Placed>,
    /// Whatever the things name.
    named: BTreeSet<(Target, String)>,
    bounds: [IVec2; 2],
}

/// Where a piece is put down.
pub struct Landing<'a> {
    pub level: &'a Id,
    pub motion: Motion,
    /// Takes the tiles of a piece of one layer, in place of the layer of the same name.
    pub layer: Option<&'a Id>,
    /// Repeat the tiles. The things are left to [`super::Symmetry::follow`].
    pub images: &'a [Motion],
}

impl Piece {
    /// The tiles that these layers show in the cells, and these things. A fight brings its mobs.
    pub fn take(
        (source, project): (&Source, &Project),
        id: &Id,
        (cells, layers): (&CellSet, &[Id]),
        things: &[FieldPath],
    ) -> Option<Self> {
        let level = project.levels.get(id)?.clone();
        let [blocks, all_mobs] = ["blocks", "mobs"].map(|map| FieldPath::of_level(id).join(map));
        let chosen: HashSet<_> = things.iter().filter(|_| !level.mobs.is_empty()).collect();
        let mobs = level.mobs.iter().filter(|(_, mob)| chosen.contains(&blocks.entry(&mob.fight)));
        let mobs = mobs.map(|(mob, _)| all_mobs.entry(mob)).filter(|mob| !chosen.contains(mob));
        let things = things.iter().cloned().chain(mobs).filter_map(|path| Placed::at(source, &path, &level));
        let mut things: Vec<Placed> = things.collect();
        let named = things.iter_mut().flat_map(Placed::references).collect();

        let tiles = |layer: &Layer| project.tiles_of(&LayerKey { level: id.clone(), layer: layer.id.clone() }).cloned();
        let layers = level.layers.iter().filter(|layer| layers.contains(&layer.id));
        let layers: Vec<_> = layers.map(|layer| (layer.clone(), tiles(layer).unwrap_or_default())).collect();
        let bare = layers.iter().fold(cells.clone(), |bare, (_, tiles)| tiles.cells_holding(Slot::EMPTY, &bare));
        let mut painted = cells.clone();
        painted.subtract(&bare);
        let areas = things.iter().map(|thing| cells_around(thing.area()));
        let bounds = painted.bounds().into_iter().chain(areas).reduce(around_both)?;
        Some(Self { origin: id.clone(), level, cells: painted, layers, things, named, bounds })
    }

    /// All of a level, as of a prefab.
    pub fn whole(source: &Source, project: &Project, id: &Id) -> Option<Self> {
        let level = project.levels.get(id)?;
        let layers: Vec<Id> = level.layers.iter().map(|layer| layer.id.clone()).collect();
        let things: Vec<FieldPath> = Placed::each(source, id, level).map(|thing| thing.path(id)).collect();
        Self::take((source, project), id, (&CellSet::all(level.cells()), &layers), &things)
    }

    /// The first cell of the box around it, and the one past the last.
    pub fn bounds(&self) -> [IVec2; 2] {
        self.bounds
    }

    pub fn cells(&self) -> &CellSet {
        &self.cells
    }

    pub fn things(&self) -> &[Placed] {
        &self.things
    }

    /// Whether one of its layers has a namesake in a level.
    pub fn shares_a_layer_with(&self, level: &Level) -> bool {
        self.layers.iter().any(|(own, _)| namesake(level, own).is_some())
    }

    /// From the bottom up.
    pub fn stamps_at(&self, cell: IVec2) -> impl Iterator<Item = Stamp> {
        let layers = self.layers.iter().filter(move |(layer, _)| layer.visible && self.cells.contains(cell));
        layers.filter_map(move |(_, tiles)| tiles.stamp_at(cell.as_uvec2().into()))
    }

    /// A definition that it needs and that a project lacks.
    pub fn lacking_in(&self, source: &Source) -> Option<DefKey> {
        let is_lacking = |tile: &TileRef| !source.has(&tile.definition());
        let tiles = self.layers.iter().flat_map(|(_, tiles)| tiles.tiles_in(&self.cells, is_lacking));
        let named = self.named.iter().filter_map(|(target, name)| match target {
            Target::Definition(kind) => Some(DefKey::new(*kind, Id::qualified(name).ok()?)),
            _ => None,
        });
        tiles.map(TileRef::definition).chain(named).find(|key| !source.has(key))
    }

    /// Gives the new things, and what the designer should know of how the piece was made to fit.
    pub fn put(
        &self,
        source: &mut Source,
        level: &Level,
        landing: &Landing,
    ) -> Result<(Vec<FieldPath>, Vec<String>), EditError> {
        let mut remarks = Vec::new();
        self.put_tiles(source, level, landing, &mut remarks)?;
        Ok((self.put_things(source, level, landing, &mut remarks)?, remarks))
    }

    fn put_tiles(
        &self,
        source: &mut Source,
        level: &Level,
        landing: &Landing,
        remarks: &mut Vec<String>,
    ) -> Result<(), EditError> {
        let (size, list) = (UVec2::from(level.cells()), FieldPath::of_level(landing.level).join("layers"));
        let (chosen, covered) =
            (landing.layer.filter(|_| self.layers.len() == 1), self.cells.moved(landing.motion, size));
        for (from, tiles) in &self.layers {
            let title = from.id.title(&from.name);
            let same = level.layers.iter().find(|layer| Some(&layer.id) == chosen).or_else(|| namesake(level, from));
            let has_tiles = || tiles.bounds_of_painted(&self.cells).is_some();
            let layer = match same {
                Some(layer) if layer.locked => {
                    let title = layer.id.title(&layer.name);
                    remarks.extend(has_tiles().then(|| format!("{title} is locked, so its tiles were left out.")));
                    continue;
                }
                Some(layer) => layer.id.clone(),
                None if has_tiles() => {
                    let count = source.written(&list).and_then(Value::as_array).map_or(0, Vec::len);
                    source
                        .set(&list.join(count), json!({"id": from.id, "name": from.name, "opacity": from.opacity}))?;
                    remarks.push(format!("The layer {title} was added."));
                    from.id.clone()
                }
                None => continue,
            };
            let target = source.layer_mut(&LayerKey { level: landing.level.clone(), layer })?;
            target.copy(tiles, &self.cells, landing.motion, size)?;
            target.reflect(&covered, landing.images)?;
        }
        Ok(())
    }

    fn put_things(
        &self,
        source: &mut Source,
        level: &Level,
        landing: &Landing,
        remarks: &mut Vec<String>,
    ) -> Result<Vec<FieldPath>, EditError> {
        let (path, mut ids) = (FieldPath::of_level(landing.level), NewIds::new(source, landing.level));
        let fits = |thing: &Placed| {
            thing.is_within(level.cells().into()) && (thing.collection != "nodes" || level.graph.generated.is_none())
        };
        let mut things: Vec<_> =
            self.things.iter().map(|thing| thing.moved(landing.motion, level)).filter(fits).collect();
        let mut names: HashMap<_, _> = things.iter().map(|thing| (thing.key(), ids.next(thing.collection))).collect();
        names.extend(self.stand_ins(source, level, &path, remarks)?);
        let renamed = |collection, name: &str| names.get(&(collection, name.to_owned())).cloned();

        let origin = FieldPath::of_level(&self.origin);
        let originals: Vec<_> = things.iter().map(|thing| origin.join(thing.collection).join(&thing.id)).collect();
        for thing in &mut things {
            if let Some(roads) = thing.value.get_mut("roads").and_then(Value::as_array_mut) {
                roads.retain(|to| renamed("nodes", &to.to_string()).is_some());
            }
            thing.redirect(&renamed);
            thing.id = names[&thing.key()].clone();
        }
        let copied: Vec<_> = originals.into_iter().zip(source.add_things(landing.level, things)?).collect();
        // A wire from a block that stayed behind in another level, say.
        let named = self.named.iter().filter_map(|(target, name)| Some((target.map_of_level()?, name)));
        let left_behind = named.filter(|(map, name)| renamed(map, name).is_none());
        let missing = left_behind.map(|(map, name)| path.join(map).join(name)).filter(|named| !source.holds(named));
        source.remove_uses(missing.collect())?;
        let copies: Vec<_> = copied.iter().map(|(_, copy)| copy).filter(|copy| source.holds(copy)).cloned().collect();
        source.copy_own_flags(&Vec::from_iter(copied.into_iter().filter(|(original, _)| source.holds(original))))?;
        if copies.len() < self.things.len() {
            let (count, all) = (self.things.len() - copies.len(), self.things.len());
            remarks.push(format!(
                "{count} of {all} things were left out: they have no place here, or need what is not here."
            ));
        }
        Ok(copies)
    }

    /// For each of its teams that the level lacks: one of the level's that it does not use, or else a new one.
    fn stand_ins(
        &self,
        source: &mut Source,
        level: &Level,
        path: &FieldPath,
        remarks: &mut Vec<String>,
    ) -> Result<Vec<(Key, String)>, EditError> {
        let teams = self.named.iter().filter(|(target, _)| *target == Target::Team);
        let used: BTreeSet<&str> = teams.map(|(_, name)| name.as_str()).collect();
        let mut spare: Vec<_> = level.teams.iter().filter(|(id, _)| !used.contains(id.as_str())).collect();
        let mut stand_ins = Vec::new();
        for (id, team) in self.level.teams.iter().filter(|(id, _)| used.contains(id.as_str())) {
            let title = id.title(&team.name);
            if level.teams.contains_key(id) {
                continue;
            } else if let Some(index) = spare.iter().position(|(_, other)| other.neutral == team.neutral) {
                let (other, stand_in) = spare.remove(index);
                remarks.push(format!("{title}'s things went to {}.", other.title(&stand_in.name)));
                stand_ins.push((("teams", id.to_string()), other.to_string()));
            } else {
                let team = json!({"name": team.name, "color": team.color, "neutral": team.neutral});
                source.set(&path.join("teams").join(id), team)?;
                remarks.push(format!("The team {title} was added."));
            }
        }
        Ok(stand_ins)
    }
}

/// The layer of a level that has the same id as another, or else the same name.
fn namesake<'a>(level: &'a Level, other: &Layer) -> Option<&'a Layer> {
    let by_id = level.layers.iter().find(|layer| layer.id == other.id);
    by_id.or_else(|| level.layers.iter().find(|layer| layer.id.title(&layer.name) == other.id.title(&other.name)))
}
