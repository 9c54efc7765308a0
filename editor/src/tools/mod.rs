//! What the mouse does on the map. A tool takes input in level coordinates and asks the document for edits.

mod blocks;
mod nodes;
mod orders;
mod paint;
mod playtest;
mod rooms;
mod things;

use glam::{IVec2, Vec2};
use sandtable_content::{
    DefKey, Id, Kind, Project,
    defs::NodeId,
    tiles::{Flips, Stamp, TileRef},
};

pub(crate) use orders::{Gesture, Orders};
pub(crate) use things::Thing;

use crate::editor::{Editor, Selection};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Tool {
    #[default]
    Select,
    Brush,
    Eraser,
    Fill,
    Unit,
    Spawnpoint,
    Exit,
    Region,
    Block,
    /// Drops the mobs of the fight that is its subject.
    Mob,
    /// Puts down a copy of the room that is its subject.
    RoomCopy,
    Node,
}

impl Tool {
    /// In a playtest these inspect and drop live units.
    pub fn works_in_play(self) -> bool {
        matches!(self, Self::Select | Self::Unit)
    }

    pub fn paints(self) -> bool {
        matches!(self, Self::Brush | Self::Eraser | Self::Fill)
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
    },
    /// The things are where they stood before the drag.
    Moving {
        from: Vec2,
        things: Vec<Thing>,
    },
    Outlining {
        from: Vec2,
        region: sandtable_content::FieldPath,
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
        kept: Vec<sandtable_content::FieldPath>,
    },
}

#[derive(Default)]
pub(crate) struct Tools {
    pub active: Tool,
    pub stamp: Option<Stamp>,
    pub layer: Option<Id>,
    pub unit: Option<Id>,
    pub team: Option<Id>,
    /// Which of the kinds of block is placed.
    pub block: usize,
    /// The placed thing that the tool works for.
    pub subject: Option<sandtable_content::FieldPath>,
    /// Whose new nodes are, unless they are neutral.
    pub node_owner: Option<Id>,
    pub drag: Drag,
    /// Where the last stroke ended, for drawing a straight line on from it.
    stroke_end: Option<IVec2>,
}

impl Tools {
    pub fn flip(&mut self, flip: Flips) {
        if let Some(stamp) = &mut self.stamp {
            stamp.flips = stamp.flips.toggled(flip);
        }
    }

    /// Makes a unit or a tile the one that is placed or painted.
    pub fn take_up(&mut self, key: &DefKey) {
        match key.kind {
            Kind::Unit => self.unit = Some(key.id.clone()),
            Kind::Tile => self.stamp = Some(TileRef::Tile(key.id.clone()).into()),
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
        keep(&mut self.team, level.flat_map(|level| level.teams.keys()));
        keep(&mut self.unit, project.units.keys());
        let exists = |stamp: &Stamp| match &stamp.tile {
            TileRef::Tile(id) => project.tiles.contains_key(id),
            TileRef::Sheet(id, _) => project.tilesets.contains_key(id),
        };
        self.stamp = self
            .stamp
            .take()
            .filter(exists)
            .or_else(|| Some(TileRef::Tile(project.tiles.keys().next()?.clone()).into()));
    }
}

impl Editor {
    pub fn take_tool(&mut self, tool: Tool) {
        self.use_tool(ToolInput::Release);
        (self.tools.active, self.play.card) = (tool, None);
        self.viewport.shows_regions |= tool == Tool::Region;
        self.viewport.shows_logic |= matches!(tool, Tool::Block | Tool::Mob);
        self.tools.subject = None;
    }

    pub fn use_tool(&mut self, input: ToolInput) {
        let is_dragging = !matches!(self.tools.drag, Drag::None);
        match input {
            ToolInput::Release if is_dragging => {
                match std::mem::take(&mut self.tools.drag) {
                    Drag::Wiring(wire) => self.finish_wire(&wire),
                    Drag::Linking { from, to: Some(to) } => self.finish_road(from, to),
                    Drag::Ordering { gesture, from, to, adds } => _ = self.finish_order(gesture, from, to, adds),
                    _ => {}
                }
                self.document.end_gesture();
            }
            ToolInput::Cancel if is_dragging => {
                self.tools.drag = Drag::None;
                self.document.cancel_gesture();
            }
            ToolInput::Release => {}
            ToolInput::Cancel if self.play.card.is_some() || self.tools.active != Tool::Select => {
                self.take_tool(Tool::Select)
            }
            ToolInput::Cancel if self.play.orders.is_retreating => self.play.orders.is_retreating = false,
            ToolInput::Cancel if !self.play.orders.sources.is_empty() => self.play.orders.sources.clear(),
            ToolInput::Cancel => self.selection = Selection::Nothing,
            _ if self.gives_orders() && !self.edits_level_in_play(input) && self.give_orders(input) => {}
            _ if self.play.live().is_some() && !self.edits_level_in_play(input) => self.act_in_playtest(input),
            _ if self.work_on_logic(input) => {}
            ToolInput::Press(at, _) if self.tools.active == Tool::RoomCopy => self.put_down_room(at),
            ToolInput::Pick(at) => self.pick_tile(at),
            _ if self.tools.active.paints() => self.paint(input),
            _ if self.tools.active == Tool::Node => self.lay_nodes(input),
            _ => self.arrange(input),
        }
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

    /// What the mouse and keys do now.
    pub fn tool_hint(&self) -> String {
        let hint = match (
            self.play.live().is_some() && (self.tools.active.works_in_play() || self.play.card.is_some()),
            self.tools.active,
        ) {
            (true, _) if self.play.card.is_some() => {
                "Click to play the card · Shift keeps hold of it · Right-click or Esc puts it back"
            }
            (true, _) if self.document.resolved().errors().next().is_some() => {
                "Your changes wait until the errors in Problems are fixed"
            }
            (true, Tool::Select) if self.play.orders.is_retreating => {
                "Drag out a circle: your armies in it turn back · Esc cancels"
            }
            (true, Tool::Select) if self.gives_orders() && self.hero().is_none() => {
                "Click or box your nodes, then click a target · Right-click or drag sends to your own"
            }
            (true, Tool::Select) if self.hero().is_some() => {
                "WASD, the arrows or a right-click steer the hero · Sliders act at once"
            }
            (true, Tool::Select) if self.play.allows_editing() => {
                "Drag a slider, paint, or move a spawnpoint, and the whole run is played again · Drag the timeline to look"
            }
            (true, Tool::Unit) => "Click to drop the unit into the match · Shift drops nine times as many",
            (true, _) => {
                "Click a unit to see its state, or a tower to upgrade it · Click a card, or press its number, to play it · Sliders act at once"
            }
            (_, Tool::Select) => "Click or drag a box to select · Shift adds · Drag to move · Ctrl moves off the grid",
            (_, Tool::Brush) => "Drag to paint · Shift-click draws a line · Right-click picks a tile · X and Y flip it",
            (_, Tool::Region) => "Drag out a region, then give it a purpose in the inspector",
            (_, Tool::Block) => {
                "Click to place, or drag out a trigger or door · Drag from a block to wire it · Right-click cuts a wire"
            }
            (_, Tool::Mob) => "Click where each of the fight's mobs will stand · Esc when done",
            (_, Tool::RoomCopy) => "Click to put the copy down · Esc cancels",
            (_, Tool::Node) => "Click to place a node · Drag from a node to make or remove a road",
            (_, Tool::Eraser) => "Drag to erase · Shift-click erases a line",
            (_, Tool::Fill) => "Click to fill the joined cells that hold the same tile · Right-click picks a tile",
            (_, Tool::Unit | Tool::Spawnpoint | Tool::Exit) => "Click to place · Ctrl places off the grid",
        };
        format!("{hint} · Middle button or Space pans · Wheel zooms")
    }
}
