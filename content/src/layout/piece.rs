//! A part of a level that has been taken up, with its tiles and things: the clipboard, a prefab, a copy of a room.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use glam::{IVec2, UVec2};
use serde_json::{Value, json};

use super::{
    resize::{around_both, cells_around},
    things::{Key, NewIds, Placed, collection_of},
};
use crate::{
    DefKey, EditError, FieldPath, Id, Kind, LayerKey, Project, Resolved, Source,
    defs::{Layer, Level},
    fields::Target,
    tiles::{CellSet, Motion, Stamp, TileLayer},
};

/// What the text of a piece begins with.
const HEADING: &str = "Sandtable piece\n";

/// It shares its tiles with the level that it came from, and keeps that level's coordinates.
#[derive(Clone, Debug)]
pub struct Piece {
    origin: Id,
    level: Arc<Level>,
    /// Those where any of its layers has a tile.
    cells: CellSet,
    /// From the bottom up.
    layers: Vec<(Layer, TileLayer)>,
    things: Vec<Placed>,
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
        let (chosen, blocks) = (BTreeSet::from_iter(things), FieldPath::of_level(id).join("blocks"));
        let mobs = level.mobs.iter().filter(|(_, mob)| chosen.contains(&blocks.join(&*mob.fight)));
        let mobs =
            mobs.map(|(mob, _)| FieldPath::of_level(id).join("mobs").join(mob)).filter(|mob| !chosen.contains(mob));
        let things = things.iter().cloned().chain(mobs).filter_map(|path| Placed::at(source, &path, &level));
        let things: Vec<Placed> = things.collect();

        let tiles = |layer: &Layer| project.tiles_of(&LayerKey { level: id.clone(), layer: layer.id.clone() }).cloned();
        let layers = level.layers.iter().filter(|layer| layers.contains(&layer.id));
        let layers: Vec<_> = layers.map(|layer| (layer.clone(), tiles(layer).unwrap_or_default())).collect();
        let mut painted = CellSet::none(cells.size());
        layers.iter().for_each(|(_, tiles)| painted.add(&tiles.painted_among(cells)));
        let areas = things.iter().map(|thing| cells_around(thing.area()));
        let bounds = painted.bounds().into_iter().chain(areas).reduce(around_both)?;
        Some(Self { origin: id.clone(), level, cells: painted, layers, things, bounds })
    }

    /// All of a level, as of a prefab.
    pub fn whole(source: &Source, project: &Project, id: &Id) -> Option<Self> {
        let level = project.levels.get(id)?;
        let layers: Vec<Id> = level.layers.iter().map(|layer| layer.id.clone()).collect();
        let things: Vec<FieldPath> = Placed::all(source, id, level).iter().map(|thing| thing.path(id)).collect();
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
        let tiles = self.layers.iter().flat_map(|(_, tiles)| tiles.tiles_in(&self.cells)).map(|tile| tile.definition());
        let named = self.things.iter().flat_map(Placed::references).filter_map(|(target, name)| match target {
            Target::Definition(kind) => Some(DefKey::new(kind, Id::qualified(&name).ok()?)),
            _ => None,
        });
        tiles.chain(named).find(|key| !source.has(key))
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
        let chosen = landing.layer.filter(|_| self.layers.len() == 1);
        for (from, tiles) in &self.layers {
            let title = from.id.title(&from.name);
            let same = level.layers.iter().find(|layer| Some(&layer.id) == chosen).or_else(|| namesake(level, from));
            let has_tiles = tiles.tiles_in(&self.cells).next().is_some();
            let layer = match same {
                Some(layer) if layer.locked => {
                    let title = layer.id.title(&layer.name);
                    remarks.extend(has_tiles.then(|| format!("{title} is locked, so its tiles were left out.")));
                    continue;
                }
                Some(layer) => layer.id.clone(),
                None if has_tiles => {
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
            target.reflect(&self.cells.moved(landing.motion, size), landing.images)?;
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
        let mut names: BTreeMap<_, _> = things.iter().map(|thing| (thing.key(), ids.next(thing.collection))).collect();
        names.extend(self.stand_ins(source, level, &path, remarks)?);
        let renamed = |collection, name: &str| names.get(&(collection, name.to_owned())).cloned();

        let (mut copy_of, mut copies, mut missing) = (BTreeMap::new(), Vec::new(), BTreeSet::new());
        for thing in &mut things {
            let original = thing.path(&self.origin);
            if let Some(roads) = thing.value.get_mut("roads").and_then(Value::as_array_mut) {
                roads.retain(|to| renamed("nodes", &to.to_string()).is_some());
            }
            thing.redirect(&renamed);
            thing.id = names[&thing.key()].clone();
            let named = thing.references().into_iter();
            missing.extend(named.filter_map(|(target, name)| Some(path.join(collection_of(target)?).join(name))));
            copies.push(thing.path(landing.level));
            copy_of.extend(source.holds(&original).then(|| (original, thing.path(landing.level))));
        }
        source.add_things(landing.level, &things)?;
        // A wire from a block that stayed behind in another level, say.
        missing.retain(|named| !source.holds(named));
        source.remove_uses(missing.into_iter().collect())?;
        source.rewire_copies(copy_of)?;
        copies.retain(|copy| source.holds(copy));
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
        let named = self.things.iter().flat_map(Placed::references);
        let used: BTreeSet<String> = named.filter(|(target, _)| *target == Target::Team).map(|(_, it)| it).collect();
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

    /// Makes a level that holds only this, and is a prefab.
    pub fn save_as(&self, source: &mut Source, id: &Id) -> Result<(), EditError> {
        let ([low, high], from) = (self.bounds, &self.level);
        let settings = json!({
            "prefab": true, "size": high - low, "graph": {"scale": from.graph.scale},
            "background": from.background, "cell_pixels": from.cell_pixels,
        });
        source.create(&FieldPath::of_level(id))?;
        source.set(&FieldPath::of_level(id), settings.clone())?;
        let level: Level = serde_json::from_value(settings).map_err(|error| EditError(error.to_string()))?;
        self.put(source, &level, &Landing { level: id, motion: Motion::by(-low), layer: None, images: &[] }).map(drop)
    }

    /// For the system's clipboard: the files of a prefab.
    pub fn to_text(&self) -> Result<String, EditError> {
        let mut source = Source::default();
        self.save_as(&mut source, &Id::from_name("piece"))?;
        let files = source.files().into_iter().map(|(path, bytes)| (path, String::from_utf8_lossy(&bytes).into()));
        Ok(format!("{HEADING}{:#}", Value::Object(files.collect())))
    }

    /// Gives nothing for text that is no piece.
    pub fn from_text(text: &str) -> Option<Self> {
        let files: BTreeMap<String, String> = serde_json::from_str(text.strip_prefix(HEADING.trim_end())?).ok()?;
        let source = Source::from_files(files.into_iter().map(|(path, text)| (path, text.into_bytes())));
        let id = source.ids(Kind::Level).next().filter(|_| source.unreadable.is_empty())?;
        Self::whole(&source, Resolved::new(&source).project(), id)
    }
}

/// The layer of a level that has the same id as another, or else the same name.
fn namesake<'a>(level: &'a Level, other: &Layer) -> Option<&'a Layer> {
    let by_id = level.layers.iter().find(|layer| layer.id == other.id);
    by_id.or_else(|| level.layers.iter().find(|layer| layer.id.title(&layer.name) == other.id.title(&other.name)))
}
