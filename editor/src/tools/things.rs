//! Placing, selecting, moving and deleting units, spawnpoints and exits.

use glam::{UVec2, Vec2};
use sandtable_content::{
    FieldPath, Id,
    defs::{Condition, Level, Point},
};
use sandtable_render::MARKER_RADIUS;
use sandtable_sim::rules::vector;
use serde_json::{Value, json};

use super::{Drag, Tool, ToolInput};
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

/// Keeps a place on the map, and rounds it so that files hold short numbers.
fn written_place(at: Vec2, level: &Level) -> Value {
    let inside = at.clamp(Vec2::ZERO, UVec2::from(level.cells()).as_vec2() - 0.01);
    json!(inside.to_array().map(|axis| (f64::from(axis) * 100.0).round() / 100.0))
}

impl Editor {
    /// From the bottom up, as they are drawn.
    pub fn things(&self) -> impl Iterator<Item = Thing> + use<> {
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
        let regions = level.regions.iter().filter(|_| self.viewport.shows_regions).map(|(id, region)| {
            let [low, high] = corners(region);
            Thing { at: (low + high) / 2.0, half_size: (high - low) / 2.0, ..thing("regions", id, region.at, 0.3) }
        });
        spawnpoints.chain(exits).chain(units).chain(regions).collect::<Vec<_>>().into_iter()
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
            things.iter().try_for_each(|thing| {
                source.set(&thing.path.join("at"), written_place(thing.at - thing.half_size + shift, &level))
            })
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
            (_, Some(unit), Some(team)) => ("units", unit.as_str(), json!({"unit": unit, "team": team})),
            _ => return self.notices.info("To place a unit, the project needs a unit and the level a team."),
        };
        value["at"] = written_place(at, &level);
        let (label, path) = (format!("Place {noun}"), self.level_path().join(collection).join(Id::random()));
        if self.edit(&label, |source| source.set(&path, value)).is_some() {
            self.selection = Selection::Things(vec![path]);
        }
    }

    pub fn duplicate_things(&mut self) {
        let (things, level) = (self.selected_things(), self.level().unwrap_or_default());
        let copies = self.edit(&format!("Duplicate {}", counted(things.len(), "thing")), |source| {
            let copy = |thing: &Thing| {
                let id = Id::random();
                source.duplicate(&thing.path, &id)?;
                let path = thing.path.parent().join(id);
                source.set(&path.join("at"), written_place(thing.at - thing.half_size + 1.0, &level)).map(|()| path)
            };
            things.iter().map(copy).collect()
        });
        self.selection = copies.map_or(self.selection.clone(), Selection::Things);
    }

    pub fn delete_things(&mut self) {
        let (things, resolved) = (self.selected_things(), self.document.resolved().clone());
        let has_regions = self.level().is_some_and(|level| !level.regions.is_empty());
        let is_used = |thing: &Thing| has_regions && !resolved.usages(&thing.path).is_empty();
        self.edit(&format!("Delete {}", counted(things.len(), "thing")), |source| {
            things.iter().try_for_each(|thing| {
                if is_used(thing) { source.remove_with_uses(&thing.path) } else { source.remove(&thing.path) }
            })
        });
    }
}

/// The resource whose running out ends the match, which is what a new exit should drain.
fn lives_of(level: &Level) -> Option<&Id> {
    level.end_conditions.iter().find_map(|end| match &end.when {
        Condition::RunsOut(condition) => Some(&*condition.resource),
        _ => None,
    })
}
