//! What the mouse does on the map. A tool takes input in level coordinates and asks the document for edits.

mod blocks;
mod brush;
mod cells;
mod clipboard;
mod hints;
mod layers;
mod nodes;
mod orders;
mod paint;
mod placing;
mod playtest;
mod rooms;
mod selection;
mod snap;
mod things;

use std::sync::Arc;

use glam::{IVec2, Vec2};
use sandtable_content::{
    DefKey, FieldPath, Id, Kind, Project,
    defs::NodeId,
    layout::{Piece, Symmetry},
    tiles::{CellSet, Stamp, TileRef},
};

pub(crate) use brush::Brush;
pub(crate) use clipboard::Clipboard;
pub(crate) use layers::Switch;
pub(crate) use orders::{Gesture, Orders};
pub(crate) use snap::Snap;
pub(crate) use things::{ListedThings, Thing};

use crate::editor::{Editor, Selection};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Tool {
    #[default]
    Select,
    Marquee,
    Wand,
    SameTile,
    Brush,
    Line,
    Rectangle,
    Ellipse,
    Fill,
    Eraser,
    Unit,
    Spawnpoint,
    Exit,
    Region,
    Note,
    Decoration,
    Block,
    /// Drops the mobs of the fight that is its subject.
    Mob,
    Node,
    /// Puts down the piece in hand.
    Paste,
}

impl Tool {
    /// In a playtest these inspect and drop live units.
    pub fn works_in_play(self) -> bool {
        matches!(self, Self::Select | Self::Unit)
    }

    pub fn paints(self) -> bool {
        matches!(self, Self::Brush | Self::Line | Self::Rectangle | Self::Ellipse | Self::Fill | Self::Eraser)
    }

    pub fn selects_cells(self) -> bool {
        matches!(self, Self::Marquee | Self::Wand | Self::SameTile)
    }

    pub fn works_on_cells(self) -> bool {
        self.paints() || self.selects_cells()
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum ToolInput {
    Press(Vec2, egui::Modifiers),
    Move(Vec2, egui::Modifiers),
    Release,
    /// The right button.
    Pick(Vec2),
    Cancel,
}

/// What the held button is doing.
#[derive(Default)]
pub(crate) enum Drag {
    #[default]
    None,
    Painting {
        last: IVec2,
        /// Where the stroke began, from which a pattern repeats.
        origin: IVec2,
        erases: bool,
    },
    /// A line, a rectangle or an ellipse, which is painted when it is let go.
    Shaping {
        from: IVec2,
        to: IVec2,
    },
    /// A box under the right button.
    Picking {
        from: IVec2,
        to: IVec2,
    },
    /// A box of cells to select. It has no end until the pointer leaves the first.
    Marking {
        from: IVec2,
        to: Option<IVec2>,
        pressed: egui::Modifiers,
    },
    /// The selected cells, with what is on them.
    Carrying {
        from: IVec2,
        to: IVec2,
        piece: Option<Arc<Piece>>,
    },
    Moving(things::Move),
    /// A new region or note.
    Outlining {
        from: Vec2,
        thing: FieldPath,
    },
    /// One corner of an area is dragged, and the opposite one stays.
    Stretching {
        anchor: Vec2,
        thing: Thing,
    },
    Wiring(blocks::LooseWire),
    /// A block has just been placed.
    Sizing {
        from: Vec2,
        block: Id,
    },
    /// A road is being drawn. It has no end until the pointer moves.
    Linking {
        from: NodeId,
        to: Option<Vec2>,
    },
    Ordering {
        gesture: Gesture,
        from: Vec2,
        to: Vec2,
        adds: bool,
    },
    Boxing {
        from: Vec2,
        kept: Vec<FieldPath>,
    },
}

#[derive(Default)]
pub(crate) struct Tools {
    pub active: Tool,
    pub brush: Brush,
    pub symmetry: Symmetry,
    /// The selected cells. Painting stays within them.
    pub cells: Option<Arc<CellSet>>,
    /// Selected cells hold only the tiles of the layer in hand, and no things.
    pub selects_one_layer: bool,
    pub hand: Option<clipboard::Hand>,
    /// The last right-click was of no use to the tool, and so opens the map's menu.
    pub wants_menu: bool,
    pub layer: Option<Id>,
    pub unit: Option<Id>,
    pub team: Option<Id>,
    /// Which of the kinds of block is placed.
    pub block: usize,
    /// The placed thing that the tool works for.
    pub subject: Option<FieldPath>,
    /// Whose new nodes are, unless they are neutral.
    pub node_owner: Option<Id>,
    pub drag: Drag,
    /// Where the last stroke ended, for drawing a straight line on from it.
    stroke_end: Option<IVec2>,
    flood: Option<paint::Flood>,
    before_paste: Tool,
}

impl Tools {
    /// Makes a unit or a tile the one that is placed or painted.
    pub fn take_up(&mut self, key: &DefKey) {
        match key.kind {
            Kind::Unit => self.unit = Some(key.id.clone()),
            Kind::Tile => self.brush.hold(Stamp::from(TileRef::Tile(key.id.clone()))),
            _ => {}
        }
    }

    /// Keeps each choice to something that exists, taking the first there is in place of one that does not.
    pub fn drop_what_is_gone(&mut self, project: &Project, level: &Id) {
        fn keep<'a>(choice: &mut Option<Id>, mut all: impl Iterator<Item = &'a Id> + Clone) {
            *choice = choice.take().filter(|chosen| all.clone().any(|id| id == chosen)).or_else(|| all.next().cloned());
        }
        let level = project.levels.get(level).into_iter();
        keep(&mut self.layer, level.clone().flat_map(|level| &level.layers).map(|layer| &layer.id));
        self.node_owner.take_if(|id| level.clone().all(|level| !level.teams.contains_key(id)));
        self.cells.take_if(|cells| level.clone().all(|level| cells.size() != level.cells().into()));
        keep(&mut self.team, level.flat_map(|level| level.teams.keys()));
        keep(&mut self.unit, project.units.keys().filter(|&id| project.kind_of(id) == id));
        self.brush.drop_what_is_gone(project);
    }
}

impl Editor {
    pub fn take_tool(&mut self, tool: Tool) {
        self.use_tool(ToolInput::Release);
        (self.tools.active, self.play.card) = (tool, None);
        self.viewport.shows_regions |= tool == Tool::Region;
        self.viewport.shows_notes |= tool == Tool::Note;
        self.viewport.shows_logic |= matches!(tool, Tool::Block | Tool::Mob);
        (self.tools.subject, self.tools.hand) = (None, None);
    }

    pub fn use_tool(&mut self, input: ToolInput) {
        self.echoing(&[], |editor| editor.hand_to_tool(input));
    }

    fn hand_to_tool(&mut self, input: ToolInput) {
        let (is_dragging, tool) = (!matches!(self.tools.drag, Drag::None), self.tools.active);
        self.tools.wants_menu &= !matches!(input, ToolInput::Pick(_));
        match input {
            ToolInput::Release if is_dragging => self.finish_drag(),
            ToolInput::Cancel | ToolInput::Pick(_) if is_dragging => {
                self.tools.drag = Drag::None;
                self.document.cancel_gesture();
            }
            ToolInput::Press(..) if is_dragging => {}
            ToolInput::Release => {}
            ToolInput::Cancel | ToolInput::Pick(_) if tool == Tool::Paste => self.let_go_of_hand(),
            ToolInput::Cancel if self.tools.cells.is_some() => self.select_things(Vec::new()),
            ToolInput::Cancel if self.play.card.is_some() || tool != Tool::Select => self.take_tool(Tool::Select),
            ToolInput::Cancel if self.play.orders.is_retreating => self.play.orders.is_retreating = false,
            ToolInput::Cancel if !self.play.orders.sources.is_empty() => self.play.orders.sources.clear(),
            ToolInput::Cancel => self.selection = Selection::Nothing,
            _ if self.gives_orders() && !self.edits_level_in_play(input) && self.give_orders(input) => {}
            _ if self.play.live().is_some() && !self.edits_level_in_play(input) => self.act_in_playtest(input),
            _ if self.work_on_logic(input) => {}
            ToolInput::Press(at, modifiers) if tool == Tool::Paste => self.put_down_at(at, modifiers.shift),
            ToolInput::Pick(at) if tool == Tool::Select || tool.selects_cells() => self.ask_for_menu(at),
            _ if tool == Tool::Select => self.arrange(input),
            _ if tool.selects_cells() => self.mark(input),
            _ if tool.paints() => self.paint(input),
            _ if tool == Tool::Node => self.lay_nodes(input),
            _ => self.lay_things(input),
        }
    }

    fn finish_drag(&mut self) {
        match std::mem::take(&mut self.tools.drag) {
            Drag::Shaping { from, to } => self.finish_shape(from, to),
            Drag::Picking { from, to } => self.finish_picking(from, to),
            Drag::Marking { from, to, pressed } => self.finish_marking(from, to, pressed),
            Drag::Carrying { from, to, .. } => self.finish_carrying(from, to),
            Drag::Moving(drag) => self.finish_move(&drag),
            Drag::Outlining { thing, .. } => self.finish_outline(&thing),
            Drag::Wiring(wire) => self.finish_wire(&wire),
            Drag::Linking { from, to: Some(to) } => self.finish_road(from, to),
            Drag::Ordering { gesture, from, to, adds } => _ = self.finish_order(gesture, from, to, adds),
            _ => {}
        }
        self.document.end_gesture();
    }

    /// While changes apply from the start, the map's tools work as ever, and spawnpoints and exits can be dragged.
    fn edits_level_in_play(&self, input: ToolInput) -> bool {
        let is_a_marker = |thing: &Thing| matches!(thing.path.parent().last(), "spawnpoints" | "exits");
        let is_editing = match input {
            _ if self.play.card.is_some() => false,
            ToolInput::Press(at, _) if self.tools.active == Tool::Select => {
                self.things().any(|thing| is_a_marker(&thing) && thing.at.distance(at) <= thing.radius)
            }
            _ => !self.tools.active.works_in_play() || !matches!(self.tools.drag, Drag::None | Drag::Ordering { .. }),
        };
        is_editing && self.play.allows_editing()
    }

    /// Of the box that is being dragged out, in cells.
    pub fn dragged_size(&self) -> Option<IVec2> {
        let (Drag::Shaping { from, to } | Drag::Picking { from, to } | Drag::Marking { from, to: Some(to), .. }) =
            self.tools.drag
        else {
            return None;
        };
        let is_shaped = matches!(self.tools.active, Tool::Rectangle | Tool::Ellipse);
        let [low, high] = dragged_box(from, to, is_shaped && self.modifiers().shift, is_shaped && self.modifiers().alt);
        Some(high - low)
    }

    /// The keys that are held.
    fn modifiers(&self) -> egui::Modifiers {
        self.ctx.input(|input| input.modifiers)
    }
}

pub(crate) fn cell_at(place: Vec2) -> IVec2 {
    place.floor().as_ivec2()
}

/// The box that a drag between two cells covers: its first cell, and the one past its last.
pub(crate) fn dragged_box(from: IVec2, to: IVec2, is_square: bool, is_centred: bool) -> [IVec2; 2] {
    let span = to - from;
    let way = IVec2::select(span.cmplt(IVec2::ZERO), IVec2::NEG_ONE, IVec2::ONE);
    let span = if is_square { way * span.abs().max_element() } else { span };
    let (from, to) = (if is_centred { from - span } else { from }, from + span);
    [from.min(to), from.max(to) + 1]
}
