//! The brush, the eraser, lines, shapes and the fill. Each makes a stroke, which is first previewed and then painted.

use egui::Modifiers;
use glam::{IVec2, Vec2};
use sandtable_content::{
    Id, LayerKey,
    tiles::{CellSet, Form, Ink, Stroke, TileLayer, cells_on_line},
};

use super::{Drag, Tool, ToolInput, cell_at, dragged_box};
use crate::editor::Editor;

/// The cells that a fill last reached, with what that depended on. A large one is worth keeping while the pointer moves.
pub(super) struct Flood {
    subject: (u64, LayerKey, Reach),
    cells: CellSet,
}

#[derive(Clone, Copy, PartialEq)]
enum Reach {
    Joined,
    JoinedInSelection,
    Everywhere,
}

impl Editor {
    pub(super) fn paint(&mut self, input: ToolInput) {
        let tool = self.tools.active;
        match (input, &mut self.tools.drag) {
            (ToolInput::Press(at, modifiers), _) => self.begin_stroke(cell_at(at), modifiers, tool == Tool::Eraser),
            (ToolInput::Pick(at), _) if self.preferences.right_button_erases && tool != Tool::Eraser => {
                self.begin_stroke(cell_at(at), Modifiers::NONE, true)
            }
            (ToolInput::Pick(at), _) => self.tools.drag = Drag::Picking { from: cell_at(at), to: cell_at(at) },
            (ToolInput::Move(at, _), Drag::Shaping { to, .. } | Drag::Picking { to, .. }) => *to = cell_at(at),
            (ToolInput::Move(at, modifiers), &mut Drag::Painting { last, origin, erases }) if last != cell_at(at) => {
                self.trail(last, cell_at(at), origin, erases, modifiers)
            }
            _ => {}
        }
    }

    fn begin_stroke(&mut self, cell: IVec2, modifiers: Modifiers, erases: bool) {
        if let Err(reason) = self.layers_to_paint(erases, modifiers) {
            return self.notices.info(reason);
        }
        match self.tools.active {
            _ if erases => self.trail(cell, cell, cell, true, modifiers),
            Tool::Brush => {
                let from = self.line_start(cell, modifiers);
                self.trail(from, cell, from, false, modifiers)
            }
            Tool::Fill => {
                let stroke = self.stroke_at(cell, modifiers);
                self.lay("Fill", stroke, false, modifiers);
                self.document.end_gesture();
            }
            _ => self.tools.drag = Drag::Shaping { from: cell, to: cell },
        }
    }

    /// Shift draws on from where the last stroke ended.
    fn line_start(&self, cell: IVec2, modifiers: Modifiers) -> IVec2 {
        self.tools.stroke_end.filter(|_| modifiers.shift && self.tools.active == Tool::Brush).unwrap_or(cell)
    }

    fn trail(&mut self, from: IVec2, to: IVec2, origin: IVec2, erases: bool, modifiers: Modifiers) {
        let stroke = self.stroke_along(from, to, origin, erases);
        if self.lay(if erases { "Erase" } else { "Paint" }, stroke, erases, modifiers) {
            (self.tools.drag, self.tools.stroke_end) = (Drag::Painting { last: to, origin, erases }, Some(to));
        }
    }

    pub(super) fn finish_shape(&mut self, from: IVec2, to: IVec2) {
        let (modifiers, label) = (
            self.modifiers(),
            match self.tools.active {
                Tool::Line => "Draw a line",
                Tool::Ellipse => "Draw an ellipse",
                _ => "Draw a rectangle",
            },
        );
        self.lay(label, self.shape(from, to, modifiers), false, modifiers);
    }

    /// The right button takes up the tiles in a box, or with the eraser clears them.
    pub(super) fn finish_picking(&mut self, from: IVec2, to: IVec2) {
        let corners = dragged_box(from, to, false, false);
        if self.tools.active == Tool::Eraser {
            self.lay("Erase", Some(self.stroke(self.cells_in_box(corners), Ink::Eraser)), true, self.modifiers());
        } else {
            self.pick_tiles(corners);
        }
    }

    /// What the tool would paint if it were pressed at this cell, or let go now.
    pub fn stroke_at(&mut self, cell: IVec2, modifiers: Modifiers) -> Option<Stroke> {
        match (self.tools.active, &self.tools.drag) {
            (_, &Drag::Shaping { from, to }) => self.shape(from, to, modifiers),
            (_, Drag::Picking { .. }) => None,
            (_, &Drag::Painting { origin, erases, .. }) => self.stroke_along(cell, cell, origin, erases),
            (Tool::Fill, _) => {
                let selected = self.tools.cells.as_deref().filter(|_| modifiers.shift).cloned();
                let cells = selected.or_else(|| self.flood_from(cell, true))?;
                Some(self.stroke(cells, self.tools.brush.ink(cell)?))
            }
            (Tool::Rectangle | Tool::Ellipse, _) => self.shape(cell, cell, modifiers),
            (tool, _) => {
                let from = self.line_start(cell, modifiers);
                self.stroke_along(from, cell, from, tool == Tool::Eraser)
            }
        }
    }

    /// Copies of a pattern are laid side by side from the one at `origin`, so that a drag never smears them.
    fn stroke_along(&self, from: IVec2, to: IVec2, origin: IVec2, erases: bool) -> Option<Stroke> {
        let (brush, mut cells) = (&self.tools.brush, self.no_cells());
        let stamp = brush.stamp_size().filter(|_| !erases);
        let corner = origin - (stamp.unwrap_or(IVec2::ONE) - 1) / 2;
        for cell in cells_on_line(from.into(), to.into()).map(IVec2::from) {
            match stamp.map(|size| (corner + (cell - corner).div_euclid(size) * size, size)) {
                Some((corner, size)) => cells.insert_box([corner, corner + size]),
                None => brush.touch(&mut cells, cell),
            }
        }
        Some(self.stroke(cells, if erases { Ink::Eraser } else { brush.ink(corner)? }))
    }

    /// Shift makes a shape regular, and Alt draws it from its middle.
    fn shape(&self, from: IVec2, to: IVec2, modifiers: Modifiers) -> Option<Stroke> {
        let form = match self.tools.active {
            Tool::Line => {
                let to = if modifiers.shift { from + nearest_of_eight_ways(to - from) } else { to };
                return self.stroke_along(if modifiers.alt { from * 2 - to } else { from }, to, from, false);
            }
            Tool::Ellipse => Form::Ellipse,
            _ => Form::Rectangle,
        };
        let (brush, mut cells) = (&self.tools.brush, self.no_cells());
        let corners = dragged_box(from, to, modifiers.shift, modifiers.alt);
        match brush.fills_shapes {
            true => cells.insert_form(form, corners),
            false => cells.insert_outline(form, corners, brush.size),
        }
        Some(self.stroke(cells, brush.ink(corners[0])?))
    }

    fn stroke(&self, cells: CellSet, ink: Ink) -> Stroke {
        Stroke::new(cells, ink, self.images(), self.tools.cells.as_deref())
    }

    /// The cells that are joined to one and show the same tile on the layer in hand.
    pub(super) fn flood_from(&mut self, cell: IVec2, stays_in_selection: bool) -> Option<CellSet> {
        let reach =
            if stays_in_selection && self.tools.cells.is_some() { Reach::JoinedInSelection } else { Reach::Joined };
        self.remembered(cell, reach, |tiles, among| tiles.cells_joined_to(cell, among))
    }

    /// Every cell that shows the same tile as one does, on the layer in hand.
    pub(super) fn cells_like(&mut self, cell: IVec2) -> Option<CellSet> {
        self.remembered(cell, Reach::Everywhere, |tiles, among| match among.contains(cell) {
            true => tiles.cells_holding(tiles.slot(cell.as_uvec2().into()), among),
            false => CellSet::none(among.size()),
        })
    }

    fn remembered(
        &mut self,
        cell: IVec2,
        reach: Reach,
        find: impl FnOnce(&TileLayer, &CellSet) -> CellSet,
    ) -> Option<CellSet> {
        let subject = (self.document.revision(), self.layer_key(self.tools.layer.as_ref()?), reach);
        if !self.tools.flood.as_ref().is_some_and(|known| known.subject == subject && known.cells.contains(cell)) {
            let within = self.tools.cells.clone().filter(|_| reach == Reach::JoinedInSelection);
            let among = within.unwrap_or_else(|| self.no_cells().inverted().into());
            self.tools.flood = Some(Flood { subject, cells: find(&self.shown_tiles(), &among) });
        }
        self.tools.flood.as_ref().map(|flood| flood.cells.clone())
    }

    /// Those of the layer in hand, painted or generated.
    pub(super) fn shown_tiles(&self) -> TileLayer {
        let key = self.tools.layer.as_ref().map(|layer| self.layer_key(layer));
        key.and_then(|key| self.document.project().tiles_of(&key).cloned()).unwrap_or_default()
    }

    /// Or why nothing can be painted. With Shift the eraser goes through every layer.
    pub fn layers_to_paint(&self, erases: bool, modifiers: Modifiers) -> Result<Vec<Id>, &'static str> {
        match self.active_layer() {
            _ if erases && modifiers.shift => Ok(self.open_layers()),
            None => Err("This level has no layer to paint on. Add one in Layers."),
            Some((_, layer)) if !layer.visible => Err("This layer is hidden. Show it in Layers to paint on it."),
            Some((_, layer)) if layer.locked => Err("This layer is locked. Unlock it in Layers to paint on it."),
            _ if !erases && self.tools.brush.pattern.is_none() => {
                Err("There is no tile to paint with. Make one under Tiles in the Project panel.")
            }
            Some((_, layer)) => Ok(vec![layer.id]),
        }
    }

    /// Says whether it was painted.
    fn lay(&mut self, label: &str, stroke: Option<Stroke>, erases: bool, modifiers: Modifiers) -> bool {
        let layers = self.layers_to_paint(erases, modifiers).map_err(|reason| self.notices.info(reason)).ok();
        let Some((stroke, layers)) = stroke.zip(layers) else { return false };
        if stroke.cells().is_empty() && self.tools.cells.is_some() && matches!(self.tools.drag, Drag::None) {
            self.notices.info("Painting stays within the selected cells. Esc deselects them.");
        }
        let keys: Vec<LayerKey> = layers.iter().map(|layer| self.layer_key(layer)).collect();
        let paint = |source: &mut sandtable_content::Source| {
            keys.iter().try_for_each(|key| stroke.paint(source.layer_mut(key)?))
        };
        self.tools.brush.seed += 1;
        self.continue_gesture(label, paint).is_some()
    }
}

fn nearest_of_eight_ways(span: IVec2) -> IVec2 {
    let is_kept = (span.abs().as_vec2() * 2.5).cmpgt(Vec2::splat(span.abs().max_element() as f32));
    IVec2::select(is_kept, span.signum() * span.abs().max_element(), IVec2::ZERO)
}
