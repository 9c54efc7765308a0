//! Copying a room with its tiles, its walls, and all that is placed and wired in it.

use glam::{UVec2, Vec2};
use sandtable_content::{FieldPath, defs::Purpose, layout::Piece};
use sandtable_sim::logic::Area;

use super::{Thing, clipboard::Hand};
use crate::editor::{Editor, Selection};

impl Editor {
    /// The room that the inspector shows, if it shows one.
    pub fn selected_room(&self) -> Option<FieldPath> {
        let Selection::Things(paths) = &self.selection else { return None };
        let is_alone = paths.len() == 1 && self.tools.cells.is_none();
        paths.first().filter(|path| is_alone && self.room_area(path).is_some()).cloned()
    }

    /// With the cells around it, which hold its walls and doors.
    fn room_area(&self, path: &FieldPath) -> Option<Area> {
        let level = self.level().filter(|_| path.parent() == self.level_path().join("regions"))?;
        let room = level.regions.get(path.last()).filter(|region| matches!(region.purpose, Purpose::Room(_)))?;
        let Area { low, high } = Area::from(room).grown(1.0);
        Some(Area { low: low.floor().max(Vec2::ZERO), high: high.ceil().min(UVec2::from(level.cells()).as_vec2()) })
    }

    pub fn take_up_room(&mut self, room: FieldPath) {
        let Some(area) = self.room_area(&room) else { return };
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
        let things: Vec<FieldPath> = self.all_things().filter(belongs).map(|thing| thing.path).collect();
        let cells = self.cells_in_box([area.low.as_ivec2(), area.high.as_ivec2()]);
        let layers: Vec<_> = level.layers.iter().map(|layer| layer.id.clone()).collect();
        if let Some(piece) = Piece::take((self.document.source(), &project), &self.level, (&cells, &layers), &things) {
            self.take_in_hand(Hand::new(piece.into(), "Copy a room"));
        }
    }
}
