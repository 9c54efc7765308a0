//! Copying a room with its tiles, its walls, and all that is placed and wired in it.

use glam::{UVec2, Vec2};
use sandtable_content::{
    EditError, FieldPath, Source,
    defs::{Patrol, Purpose},
};
use sandtable_sim::{logic::Area, rules::vector};
use serde_json::json;

use super::{Thing, Tool, things::copy_things};
use crate::editor::{Editor, Selection};

impl Editor {
    /// The room that the inspector shows, if it shows one.
    pub fn selected_room(&self) -> Option<FieldPath> {
        let Selection::Things(paths) = &self.selection else { return None };
        paths.first().filter(|path| paths.len() == 1 && self.room_area(path).is_some()).cloned()
    }

    /// With the cells around it, which hold its walls and doors.
    fn room_area(&self, path: &FieldPath) -> Option<Area> {
        let level = self.level().filter(|_| path.parent() == self.level_path().join("regions"))?;
        let room = level.regions.get(path.last()).filter(|region| matches!(region.purpose, Purpose::Room(_)))?;
        let Area { low, high } = Area::from(room).grown(1.0);
        Some(Area { low: low.floor().max(Vec2::ZERO), high: high.ceil().min(UVec2::from(level.cells()).as_vec2()) })
    }

    pub fn take_up_room(&mut self, room: FieldPath) {
        self.take_tool(Tool::RoomCopy);
        self.tools.subject = Some(room);
    }

    /// The room in hand, and the shift that puts its middle at `at` and keeps it on the map.
    pub fn room_in_hand(&self, at: Vec2) -> Option<(Area, Vec2)> {
        let area = self.room_area(self.tools.subject.as_ref()?)?;
        let room_left = UVec2::from(self.level()?.cells()).as_vec2() - area.high;
        Some((area, (at - area.low.midpoint(area.high)).round().min(room_left).max(-area.low)))
    }

    pub(super) fn put_down_room(&mut self, at: Vec2) {
        let Some((area, shift)) = self.room_in_hand(at).filter(|(_, shift)| *shift != Vec2::ZERO) else { return };
        let (project, level) = (self.project(), self.level().unwrap_or_default());
        let belongs = |thing: &Thing| {
            let id = thing.path.last();
            let is_fit = match thing.path.parent().last() {
                "regions" => level.regions[id].purpose != Purpose::Bounds,
                "units" => !project.units.get(&*level.units[id].unit).is_some_and(|unit| unit.is_hero()),
                "nodes" => false,
                _ => true,
            };
            is_fit && area.contains(thing.at - thing.half_size) && (thing.at + thing.half_size).cmple(area.high).all()
        };
        let things: Vec<Thing> = self.all_things().filter(belongs).collect();
        let layers: Vec<_> = level.layers.iter().map(|layer| self.layer_key(&layer.id)).collect();
        let copies = self.edit("Copy a room", |source| {
            for (key, shown) in layers.iter().filter_map(|key| Some((key, project.tiles_of(key)?))) {
                let tiles = source.layer_mut(key)?;
                for cell in area.cells() {
                    let slot = tiles.slot_for(shown.stamp_at(cell.as_uvec2().into()).as_ref())?;
                    tiles.set((cell + shift).as_uvec2().into(), slot);
                }
            }
            let copies = copy_things(source, &level, &things, shift)?;
            for (thing, copy) in things.iter().zip(&copies) {
                let placed = level.units.get(thing.path.last()).filter(|_| thing.is_in("units"));
                placed
                    .and_then(|unit| unit.patrol.as_ref())
                    .map_or(Ok(()), |it| shift_patrol(source, copy, it, shift))?;
            }
            Ok(copies)
        });
        if let Some(copies) = copies {
            self.take_tool(Tool::Select);
            self.selection = Selection::Things(copies);
        }
    }
}

fn shift_patrol(source: &mut Source, unit: &FieldPath, patrol: &Patrol, shift: Vec2) -> Result<(), EditError> {
    let shifted = |point| json!(((vector(point) + shift).as_dvec2() * 100.0).round() / 100.0);
    match patrol {
        Patrol::Route(route) => {
            let points: Vec<_> = route.points.iter().copied().map(shifted).collect();
            source.set(&format!("{unit}.patrol.route.points").into(), points)
        }
        Patrol::Circle(circle) => source.set(&format!("{unit}.patrol.circle.centre").into(), shifted(circle.centre)),
    }
}
