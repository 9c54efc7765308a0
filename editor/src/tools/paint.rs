//! The brush, the eraser, the fill and picking a tile from the map.

use glam::{IVec2, UVec2, Vec2};
use sandtable_content::tiles::{Stamp, TileRef, cells_on_line};

use super::{Drag, Tool, ToolInput};
use crate::editor::{Editor, Selection};

impl Editor {
    pub(super) fn paint(&mut self, input: ToolInput) {
        let cell_at = |at: Vec2| at.floor().as_ivec2();
        let (from, to) = match (input, &self.tools.drag) {
            (ToolInput::Press(at, modifiers), _) => {
                (self.tools.stroke_end.filter(|_| modifiers.shift).unwrap_or(cell_at(at)), cell_at(at))
            }
            (ToolInput::Move(at, _), &Drag::Painting { last }) if last != cell_at(at) => (last, cell_at(at)),
            _ => return,
        };
        let (tool, level) = (self.tools.active, self.level().unwrap_or_default());
        let Some(layer) = level.layers.iter().find(|layer| Some(&layer.id) == self.tools.layer.as_ref()) else {
            return self.notices.info("This level has no layer to paint on. Add one in Layers.");
        };
        if !layer.visible {
            return self.notices.info("This layer is hidden. Show it in Layers to paint on it.");
        }
        let stamp = self.tools.stamp.clone().filter(|_| tool != Tool::Eraser);
        if stamp.is_none() && tool != Tool::Eraser {
            return self.notices.info("There is no tile to paint with. Make one under Tiles in the Project panel.");
        }
        let (key, size) = (self.layer_key(&layer.id), UVec2::from(level.cells()));
        let inside =
            |cell: IVec2| UVec2::try_from(cell).ok().filter(|cell| cell.cmplt(size).all()).map(<[u32; 2]>::from);
        let label = match tool {
            Tool::Fill => "Fill",
            Tool::Eraser => "Erase",
            _ => "Paint",
        };
        let generated = layer.generated.as_ref().and_then(|_| self.document.project().tiles_of(&key).cloned());
        let painted = self.continue_gesture(label, |source| {
            let tiles = source.layer_mut(&key)?;
            let slot = tiles.slot_for(stamp.as_ref())?;
            match tool {
                Tool::Fill => inside(to).into_iter().for_each(|cell| match generated.clone() {
                    Some(shown) => tiles.flood_fill_as_shown(shown, cell, size.into(), slot),
                    None => tiles.flood_fill(cell, size.into(), slot),
                }),
                _ => cells_on_line(from.into(), to.into())
                    .filter_map(|cell| inside(cell.into()))
                    .for_each(|cell| tiles.set(cell, slot)),
            }
            Ok(())
        });
        if tool == Tool::Fill {
            self.document.end_gesture();
        } else if painted.is_some() {
            (self.tools.drag, self.tools.stroke_end) = (Drag::Painting { last: to }, Some(to));
        }
    }

    /// Takes the tile of the layer that is being painted, or else the topmost one that shows.
    pub(super) fn pick_tile(&mut self, at: Vec2) {
        let (project, level) = (self.project(), self.level.clone());
        let Ok(cell) = UVec2::try_from(at.floor().as_ivec2()) else { return };
        let stamps = project
            .layers_of(&level)
            .filter(|(layer, _)| layer.visible)
            .filter_map(|(layer, tiles)| Some((layer, tiles.stamp_at(cell.into())?)));
        if let Some((_, stamp)) = stamps.max_by_key(|(layer, _)| Some(&layer.id) == self.tools.layer.as_ref()) {
            self.take_up_tile(stamp);
        }
    }

    /// Makes a tile the one to paint with, and shows it in the inspector.
    pub fn take_up_tile(&mut self, stamp: Stamp) {
        self.selection = match &stamp.tile {
            TileRef::Sheet(tileset, cell) => Selection::Pictures(tileset.clone(), vec![*cell]),
            tile => Selection::Value(tile.definition().path()),
        };
        self.tools.stamp = Some(stamp);
        if self.play.live().is_none() && !matches!(self.tools.active, Tool::Brush | Tool::Fill) {
            self.take_tool(Tool::Brush);
        }
    }

    /// Turns the palette to the level's own tileset.
    pub fn take_up_first_painted_tile(&mut self) {
        let project = self.project();
        let first = project.layers_of(&self.level).find_map(|(_, tiles)| tiles.palette().next().cloned());
        self.tools.stamp = first.map(Stamp::from).or(self.tools.stamp.take());
    }
}
