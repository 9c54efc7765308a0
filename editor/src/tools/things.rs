//! Placing, selecting, moving and deleting units, spawnpoints, exits and nodes.

use std::collections::BTreeSet;

use glam::{UVec2, Vec2};
use sandtable_content::{
    EditError, FieldPath, Id, Source,
    defs::{Condition, Level, Point},
};
use sandtable_render::{Chart, MARKER_RADIUS};
use sandtable_sim::rules::vector;
use serde_json::{Value, json};

use super::{
    Drag, Tool, ToolInput,
    nodes::{self, node_of},
};
use crate::{
    editor::{Editor, Selection},
    viewport::corners,
    widgets::counted,
};

/// Something placed in the level.
#[derive(Clone, Debug)]
pub(crate) struct Thing {
    pub path: FieldPath,
    /// Its middle.
    pub at: Vec2,
    /// How near that a click must be.
    pub radius: f32,
    /// From a region's corner, which is what its file holds, to its middle. Zero for anything else.
    pub half_size: Vec2,
}

impl Thing {
    /// Whether it is one of the level's `units`, `blocks` and so forth.
    pub fn is_in(&self, collection: &str) -> bool {
        &*self.path.steps()[2] == collection
    }

    /// What its file would hold as its place, if it were moved by `shift`.
    fn shifted(&self, shift: Vec2, level: &Level) -> Value {
        let write = if self.is_in("nodes") { nodes::written_node_place } else { written_place };
        write(self.at - self.half_size + shift, level)
    }
}

/// Keeps a place on the map, and rounds it so that files hold short numbers.
pub(super) fn written_place(at: Vec2, level: &Level) -> Value {
    let inside = at.clamp(Vec2::ZERO, UVec2::from(level.cells()).as_vec2() - 0.01);
    json!(inside.to_array().map(|axis| (f64::from(axis) * 100.0).round() / 100.0))
}

impl Editor {
    /// Those that are shown, from the bottom up.
    pub fn things(&self) -> impl Iterator<Item = Thing> + use<> {
        let (shows_regions, shows_logic) = (self.viewport.shows_regions, self.viewport.shows_logic);
        self.all_things().filter(move |thing| match &*thing.path.steps()[2] {
            "regions" => shows_regions,
            "blocks" | "mobs" => shows_logic,
            _ => true,
        })
    }

    pub(super) fn all_things(&self) -> impl Iterator<Item = Thing> + use<> {
        let (project, level, path) = (self.project(), self.level().unwrap_or_default(), self.level_path());
        let thing = |collection: &str, id: &Id, at: Point, radius| Thing {
            path: path.join(collection).join(id),
            at: vector(at),
            radius,
            half_size: Vec2::ZERO,
        };
        let radius_of =
            |unit: &Id| project.units.get(unit).map_or(MARKER_RADIUS, |unit| (unit.radius.0 as f32).max(0.3));
        let spawnpoints =
            level.spawnpoints.iter().map(|(id, spawnpoint)| thing("spawnpoints", id, spawnpoint.at, MARKER_RADIUS));
        let exits = level.exits.iter().map(|(id, exit)| thing("exits", id, exit.at, MARKER_RADIUS));
        let units = level.units.iter().map(|(id, unit)| thing("units", id, unit.at, radius_of(&unit.unit)));
        let regions = level.regions.iter().map(|(id, region)| {
            let [low, high] = corners(region);
            Thing { at: (low + high) / 2.0, half_size: (high - low) / 2.0, ..thing("regions", id, region.at, 0.3) }
        });
        let mobs = level.mobs.iter().map(|(id, mob)| thing("mobs", id, mob.at, radius_of(&mob.unit)));
        let half = self.viewport.circuit(&level).half;
        let blocks = level.blocks.iter().map(|(id, block)| thing("blocks", id, block.at, half));
        let nodes = level.nodes.iter().filter(|_| level.graph.generated.is_none()).map(|(id, node)| Thing {
            path: path.join("nodes").join(id),
            at: Chart(&level).to_tiles(node.at.map(|axis| axis.0).into()),
            radius: Chart(&level).node_radius(),
            half_size: Vec2::ZERO,
        });
        spawnpoints
            .chain(exits)
            .chain(nodes)
            .chain(units)
            .chain(mobs)
            .chain(regions)
            .chain(blocks)
            .collect::<Vec<_>>()
            .into_iter()
    }

    pub fn selected_things(&self) -> Vec<Thing> {
        let Selection::Things(paths) = &self.selection else { return Vec::new() };
        let paths: std::collections::HashSet<_> = paths.iter().collect();
        self.things().filter(|thing| paths.contains(&thing.path)).collect()
    }

    /// Where a click would place something.
    pub fn snapped(at: Vec2, modifiers: egui::Modifiers) -> Vec2 {
        if modifiers.command { at } else { at.floor() + 0.5 }
    }

    pub(super) fn arrange(&mut self, input: ToolInput) {
        match (input, &self.tools.drag) {
            (ToolInput::Press(at, modifiers), _) if self.tools.active == Tool::Select => self.grab(at, modifiers.shift),
            (ToolInput::Press(at, _), _) if self.tools.active == Tool::Region => {
                self.outline(at, at, self.level_path().join("regions").join(Id::random()))
            }
            (ToolInput::Move(at, _), Drag::Outlining { from, region }) => self.outline(*from, at, region.clone()),
            (ToolInput::Press(at, modifiers), _) => self.place(Self::snapped(at, modifiers)),
            (ToolInput::Move(at, modifiers), Drag::Moving { from, things }) => {
                let shift = if modifiers.command { at - *from } else { (at - *from).round() };
                self.move_things(&things.clone(), shift);
            }
            (ToolInput::Move(at, _), Drag::Boxing { from, kept }) => {
                let is_inside =
                    |thing: &Thing| thing.at.cmpge(at.min(*from)).all() && thing.at.cmple(at.max(*from)).all();
                self.selection = Selection::Things(
                    self.things()
                        .filter(|thing| is_inside(thing) || kept.contains(&thing.path))
                        .map(|thing| thing.path)
                        .collect(),
                );
            }
            _ => {}
        }
    }

    /// Makes the region cover the cells from one place to the other.
    fn outline(&mut self, from: Vec2, to: Vec2, region: FieldPath) {
        let last_cell = UVec2::from(self.level().unwrap_or_default().cells()).as_vec2() - 1.0;
        let [low, high] = [from.min(to), from.max(to)].map(|corner| corner.floor().clamp(Vec2::ZERO, last_cell));
        self.continue_gesture("Draw a region", |source| {
            source.set(&region, json!({"at": low, "size": high - low + 1.0}))
        });
        self.selection = Selection::Things(vec![region.clone()]);
        self.tools.drag = Drag::Outlining { from, region };
    }

    fn grab(&mut self, at: Vec2, adds: bool) {
        let mut selected: Vec<FieldPath> = self.selected_things().into_iter().map(|thing| thing.path).collect();
        let slack = self.viewport.grab_distance();
        let hit = self.things().filter(|thing| thing.at.distance(at) <= thing.radius + slack).last();
        match &hit {
            Some(thing) if adds && selected.contains(&thing.path) => selected.retain(|path| *path != thing.path),
            Some(thing) if adds => selected.push(thing.path.clone()),
            Some(thing) if !selected.contains(&thing.path) => selected = vec![thing.path.clone()],
            None if !adds => selected.clear(),
            _ => {}
        }
        self.selection = Selection::Things(selected.clone());
        self.tools.drag = match hit {
            Some(_) => Drag::Moving { from: at, things: self.selected_things() },
            None => Drag::Boxing { from: at, kept: selected },
        };
    }

    fn move_things(&mut self, things: &[Thing], shift: Vec2) {
        // Back at the start, each must have exactly the numbers that it had, not rounded ones.
        if shift == Vec2::ZERO {
            return self.document.cancel_gesture();
        }
        let level = self.level().unwrap_or_default();
        self.continue_gesture(&format!("Move {}", counted(things.len(), "thing")), |source| {
            things.iter().try_for_each(|thing| source.set(&thing.path.join("at"), thing.shifted(shift, &level)))
        });
    }

    fn place(&mut self, at: Vec2) {
        let Some(level) = self
            .level()
            .filter(|level| level.contains(at.to_array().map(|axis| sandtable_content::defs::Coordinate(axis.into()))))
        else {
            return;
        };
        let (collection, noun, mut value) = match (self.tools.active, &self.tools.unit, &self.tools.team) {
            (Tool::Spawnpoint, ..) => ("spawnpoints", "spawnpoint", json!({})),
            (Tool::Exit, ..) => ("exits", "exit", lives_of(&level).map_or(json!({}), |lives| json!({"drains": lives}))),
            (Tool::Mob, Some(unit), Some(team)) if let Some(fight) = &self.tools.subject => {
                ("mobs", unit.as_str(), json!({"fight": fight.last(), "unit": unit, "team": team}))
            }
            (_, Some(unit), Some(team)) => ("units", unit.as_str(), json!({"unit": unit, "team": team})),
            _ => return self.notices.info("To place a unit, the project needs a unit and the level a team."),
        };
        value["at"] = written_place(at, &level);
        let (label, path) = (format!("Place {noun}"), self.level_path().join(collection).join(Id::random()));
        if self.edit(&label, |source| source.set(&path, value)).is_some() {
            // The fight stays in the inspector while its mobs are dropped.
            self.selection = Selection::Things(vec![self.tools.subject.clone().unwrap_or(path)]);
        }
    }

    pub fn duplicate_things(&mut self) {
        let (mut things, level) = (self.selected_things(), self.level().unwrap_or_default());
        // A fight is nothing without its mobs.
        let chosen: BTreeSet<FieldPath> = things.iter().map(|thing| thing.path.clone()).collect();
        things.extend(self.all_things().filter(|thing| {
            let mob = level.mobs.get(thing.path.last()).filter(|_| thing.is_in("mobs"));
            mob.is_some_and(|mob| chosen.contains(&self.block_path(&mob.fight)) && !chosen.contains(&thing.path))
        }));
        let label = format!("Duplicate {}", counted(things.len(), "thing"));
        let copies = self.edit(&label, |source| copy_things(source, &level, &things, Vec2::ONE));
        self.selection = copies.map_or(self.selection.clone(), Selection::Things);
    }

    pub fn delete_things(&mut self) {
        let (things, level) = (self.selected_things(), self.level().unwrap_or_default());
        let mut paths: Vec<FieldPath> = things.iter().map(|thing| thing.path.clone()).collect();
        paths.extend(self.regions_left_unwatched(&level, &things));
        let (nodes, gone) = (self.level_path().join("nodes"), BTreeSet::from_iter(paths.iter().filter_map(node_of)));
        self.edit(&format!("Delete {}", counted(things.len(), "thing")), |source| {
            nodes::cut_roads(source, &nodes, &level, |from, _| gone.contains(&from))?;
            paths.iter().try_for_each(|path| source.remove(path))?;
            source.remove_uses(paths)
        });
    }
}

/// Gives the copies, which are wired to each other as the originals are.
pub(super) fn copy_things(
    source: &mut Source,
    level: &Level,
    things: &[Thing],
    shift: Vec2,
) -> Result<Vec<FieldPath>, EditError> {
    let copy = |thing: &Thing| {
        let id = if thing.is_in("nodes") { nodes::next_number(source, &thing.path.parent()) } else { Id::random() };
        source.duplicate(&thing.path, &id)?;
        let path = thing.path.parent().join(id);
        source.set(&path.join("at"), thing.shifted(shift, level)).map(|()| path)
    };
    let copies: Vec<FieldPath> = things.iter().map(copy).collect::<Result<_, _>>()?;
    nodes::relink_copies(source, level, things.iter().map(|thing| &thing.path).zip(&copies))?;
    source.rewire_copies(things.iter().map(|thing| thing.path.clone()).zip(copies.iter().cloned()).collect())?;
    Ok(copies)
}

/// The resource whose running out ends the match, which is what a new exit should drain.
fn lives_of(level: &Level) -> Option<&Id> {
    level.end_conditions.iter().find_map(|end| match &end.when {
        Condition::RunsOut(condition) => Some(&*condition.resource),
        _ => None,
    })
}
