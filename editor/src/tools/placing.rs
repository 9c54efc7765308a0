//! Placing units, spawnpoints, exits and pictures, and drawing regions and notes.

use glam::{DVec2, UVec2, Vec2};
use sandtable_content::{
    FieldPath, Id, Project,
    defs::{Condition, Coordinate, Level},
    tiles::TileRef,
};
use sandtable_render::Picture;
use serde_json::{Value, json};

use super::{Drag, Tool, ToolInput};
use crate::{editor::Editor, panels::Panel};

/// Rounded, so that files hold short numbers.
pub(super) fn written(pair: Vec2) -> Value {
    json!((pair.as_dvec2() * 100.0).round() / 100.0)
}

/// Keeps a place on the map.
pub(super) fn written_place(at: Vec2, level: &Level) -> Value {
    written(at.clamp(Vec2::ZERO, UVec2::from(level.cells()).as_vec2() - 0.01))
}

/// The first and the last cell of a drag between two places, as far as it is on the map.
pub(super) fn corner_cells(from: Vec2, to: Vec2, level: &Level) -> [Vec2; 2] {
    let last_cell = UVec2::from(level.cells()).as_vec2() - 1.0;
    [from.min(to), from.max(to)].map(|corner| corner.floor().clamp(Vec2::ZERO, last_cell))
}

impl Editor {
    pub(super) fn lay_things(&mut self, input: ToolInput) {
        match (input, &self.tools.drag, self.tools.active) {
            (ToolInput::Press(at, modifiers), _, tool @ (Tool::Region | Tool::Note)) => {
                let all = self.level_path().join(if tool == Tool::Region { "regions" } else { "notes" });
                self.outline(at, at, all.join(Id::random()), modifiers)
            }
            (ToolInput::Move(at, modifiers), Drag::Outlining { from, thing }, _) => {
                self.outline(*from, at, thing.clone(), modifiers)
            }
            (ToolInput::Press(at, modifiers), _, Tool::Decoration) => self.decorate(self.snapped(at, modifiers)),
            (ToolInput::Press(at, modifiers), ..) => self.place(self.snapped(at, modifiers)),
            (ToolInput::Pick(at), _, Tool::Unit | Tool::Mob) => self.pick_unit(at),
            _ => {}
        }
    }

    /// Makes a region or a note cover the cells from one place to the other. A note in one cell marks a point.
    fn outline(&mut self, from: Vec2, to: Vec2, thing: FieldPath, modifiers: egui::Modifiers) {
        let level = self.level().unwrap_or_default();
        let [low, high] = corner_cells(from, to, &level);
        let (label, value) = match self.tools.active {
            Tool::Note if low == high => {
                ("Add a note", json!({"at": written_place(self.snapped(from, modifiers), &level)}))
            }
            Tool::Note => ("Add a note", json!({"at": low, "size": high - low + 1.0})),
            // One room is usually followed by the next.
            _ if self.selected_room().is_some() => {
                ("Draw a region", json!({"at": low, "size": high - low + 1.0, "purpose": {"room": {}}}))
            }
            _ => ("Draw a region", json!({"at": low, "size": high - low + 1.0})),
        };
        self.continue_gesture(label, |source| source.set(&thing, value));
        self.select_things(vec![thing.clone()]);
        self.tools.drag = Drag::Outlining { from, thing };
    }

    /// A new note is ready to be written.
    pub(super) fn finish_outline(&mut self, thing: &FieldPath) {
        if self.tools.active == Tool::Note {
            self.wants_typing = Some(thing.join("text"));
            self.wanted_panels.push(Panel::Inspector);
        }
    }

    fn place(&mut self, at: Vec2) {
        let Some(level) =
            self.level().filter(|level| level.contains(at.to_array().map(|axis| Coordinate(axis.into()))))
        else {
            return;
        };
        let (collection, noun, mut value) = match (self.tools.active, &self.tools.unit, &self.tools.team) {
            (Tool::Spawnpoint, ..) => ("spawnpoints", "spawnpoint", new_spawnpoint(&self.project(), &level)),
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
            self.select_things(vec![self.tools.subject.clone().unwrap_or(path)]);
        }
    }

    /// Puts the brush's picture on the layer in hand, with its middle at a place and in front of the others.
    fn decorate(&mut self, at: Vec2) {
        let (project, level) = (self.project(), self.level().unwrap_or_default());
        let tile = self.tools.brush.pattern.as_ref().map(|pattern| pattern.first().tile);
        let Some(tile @ TileRef::Sheet(tileset, cell)) = &tile else {
            return self.notices.info("Choose a picture of a tileset in the Palette first.");
        };
        let layer = match self.layers_to_paint(false, egui::Modifiers::NONE) {
            Ok(mut layers) => layers.pop(),
            Err(reason) => return self.notices.info(reason),
        };
        let picture = Picture::of_tile(&project, tile).0.filter(|_| project.tilesets[tileset].own_size);
        let pixels = picture.and_then(|picture| self.artist.pictures.size(&project, &picture));
        let size = pixels.map_or(DVec2::ONE, |pixels| UVec2::from(pixels).as_dvec2() / level.cell_size());
        let order = level.decorations.values().map(|other| other.order + 1).max();
        let value = json!({
            "tileset": tileset, "picture": [cell.column, cell.row], "at": written(at - size.as_vec2() / 2.0), "size": size,
            "layer": layer, "order": order.unwrap_or(0),
        });
        let path = self.level_path().join("decorations").join(Id::random());
        if self.edit("Place a picture", |source| source.set(&path, value)).is_some() {
            self.select_things(vec![path]);
        }
    }

    /// Goes on placing the kind and team of the unit that stands there.
    fn pick_unit(&mut self, at: Vec2) {
        let level = self.level().unwrap_or_default();
        let placed = self.things_at(at).into_iter().find_map(|thing| match thing.path.parent().last() {
            "units" => level.units.get(thing.path.last()).map(|placed| (&placed.unit, &placed.team)),
            "mobs" => level.mobs.get(thing.path.last()).map(|mob| (&mob.unit, &mob.team)),
            _ => None,
        });
        if let Some((unit, team)) = placed {
            (self.tools.unit, self.tools.team) = (Some(self.project().kind_of(unit).clone()), Some(team.0.clone()));
        }
    }
}

/// The resource whose running out ends the match, which is what a new exit should drain.
fn lives_of(level: &Level) -> Option<&Id> {
    level.end_conditions.iter().find_map(|end| match &end.when {
        Condition::RunsOut(condition) => Some(&*condition.resource),
        _ => None,
    })
}

/// It takes the tags that the level's waves ask for and no spawnpoint has, so that every wave can come in.
fn new_spawnpoint(project: &Project, level: &Level) -> Value {
    let scheduled = level.wave_plan.iter().flat_map(|plan| &plan.waves);
    let asked = scheduled.flat_map(|entry| project.wave_family(&entry.wave)).flat_map(|(_, wave)| &wave.spawn_tags);
    let lacking: std::collections::BTreeSet<_> =
        asked.filter(|tag| level.spawnpoints.values().all(|other| !other.tags.contains(tag))).collect();
    if lacking.is_empty() { json!({}) } else { json!({"tags": lacking}) }
}
