//! Where blocks, their ports and their wires lie on the map, and how each kind of block is shown.

use egui_material_icons::{MaterialIcon, icons::*};
use glam::Vec2;
use sandtable_content::{
    FieldPath, Id,
    defs::{Block, Color, Function, Input, Level, Output, Wire},
    fields::Field,
};
use sandtable_sim::rules::vector;

/// Straight pieces in a wire's curve.
const PIECES: usize = 14;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Port {
    In(Input),
    Out(Output),
}

impl Port {
    pub fn all(does: &Function) -> impl Iterator<Item = Self> + use<> {
        does.inputs().iter().copied().map(Self::In).chain(does.outputs().iter().copied().map(Self::Out))
    }

    pub fn is_output(self) -> bool {
        matches!(self, Self::Out(_))
    }

    pub fn title(self, does: &Function) -> &'static str {
        match (self, does) {
            (Self::In(Input::Reset), _) => "Reset",
            (Self::In(_), Function::Trigger(_)) => "Stop checking",
            (Self::In(_), Function::Counter(_)) => "Count",
            (Self::In(_), Function::Fight) => "Start",
            (Self::In(_), _) => "Input",
            (Self::Out(Output::Started), _) => "Started",
            (Self::Out(_), Function::Fight) => "Won",
            (Self::Out(_), _) => "Output",
        }
    }
}

/// A level's logic at one zoom. Blocks do not shrink with the map until it is far out.
#[derive(Clone, Copy)]
pub(crate) struct Circuit<'a> {
    pub level: &'a Level,
    /// Half of a block's side, in tiles.
    pub half: f32,
}

impl<'a> Circuit<'a> {
    /// `zoom` is in points to a tile.
    pub fn new(level: &'a Level, zoom: f32) -> Self {
        Self { level, half: (10.0 / zoom).clamp(0.42, 0.9) }
    }

    pub fn port_radius(self) -> f32 {
        self.half * 0.3
    }

    /// Inputs are on the left and outputs on the right, each with the main one on top.
    pub fn place_of(self, block: &Block, port: Port) -> Vec2 {
        let (side, index, count) = match port {
            Port::In(input) => (-1.0, input as u8, block.does.inputs().len()),
            Port::Out(output) => (1.0, output as u8, block.does.outputs().len()),
        };
        let down = if count > 1 { f32::from(index) * 1.1 - 0.55 } else { 0.0 };
        vector(block.at) + Vec2::new(side * 1.12, down) * self.half
    }

    /// The block that a place is on, or on one of whose ports.
    pub fn block_at(self, at: Vec2) -> Option<(&'a Id, &'a Block)> {
        let reach = Vec2::new(self.half * 1.12 + self.port_radius() * 1.5, self.half * 1.1);
        let near = self.level.blocks.iter().filter(|(_, block)| (vector(block.at) - at).abs().cmple(reach).all());
        near.min_by(|a, b| vector(a.1.at).distance(at).total_cmp(&vector(b.1.at).distance(at)))
    }

    pub fn nearest_port(self, block: &Block, at: Vec2, is_wanted: impl Fn(&Port) -> bool) -> Option<Port> {
        // Of two as near, the main one wins even when a click is a little off the middle.
        let bias = |port| if matches!(port, Port::In(Input::Main) | Port::Out(Output::Main)) { 0.0 } else { 0.2 };
        let distance = |port| self.place_of(block, port).distance(at) + bias(port) * self.half;
        Port::all(&block.does).filter(is_wanted).min_by(|&a, &b| distance(a).total_cmp(&distance(b)))
    }

    /// The port that a place is right on.
    pub fn port_at(self, block: &Block, at: Vec2) -> Option<Port> {
        self.nearest_port(block, at, |&port| self.place_of(block, port).distance(at) <= self.port_radius() * 1.6)
    }

    /// Each wire, with the block that it leads to, its place in that block's list, and its two ends.
    pub fn wires(self) -> impl Iterator<Item = (&'a Id, usize, &'a Wire, [Vec2; 2])> {
        self.level.blocks.iter().flat_map(move |(id, block)| {
            block.wires.iter().enumerate().filter_map(move |(index, wire)| {
                let from = self.place_of(self.level.blocks.get(&*wire.from)?, Port::Out(wire.output));
                Some((id, index, wire, [from, self.place_of(block, Port::In(wire.input))]))
            })
        })
    }

    /// The block and the place in its list of the wire that passes within `slack` of a place.
    pub fn wire_at(self, at: Vec2, slack: f32) -> Option<(&'a Id, usize)> {
        let to_piece = |piece: &[Vec2]| {
            let (way, offset) = (piece[1] - piece[0], at - piece[0]);
            offset.distance(way * (offset.dot(way) / way.length_squared().max(1e-9)).clamp(0.0, 1.0))
        };
        let distances = self
            .wires()
            .map(|(id, index, _, ends)| (curve(ends).windows(2).map(to_piece).fold(f32::MAX, f32::min), (id, index)));
        distances.filter(|(distance, _)| *distance <= slack).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, wire)| wire)
    }
}

/// It leaves to the right and arrives from the left. One that runs back bows out, so as not to hide behind its blocks.
pub(crate) fn curve([from, to]: [Vec2; 2]) -> [Vec2; PIECES + 1] {
    let way = to - from;
    let reach = (way.length() * 0.4).clamp(0.3, 2.5).max(if way.x < 0.0 { 1.2 } else { 0.0 });
    let bow = Vec2::Y * if way.x < 0.0 && way.y.abs() < 1.0 { 1.6 } else { 0.0 };
    let (leaving, arriving) = (from + Vec2::X * reach + bow, to - Vec2::X * reach + bow);
    std::array::from_fn(|piece| {
        let share = piece as f32 / PIECES as f32;
        let middle = leaving.lerp(arriving, share);
        from.lerp(leaving, share).lerp(middle, share).lerp(middle.lerp(arriving.lerp(to, share), share), share)
    })
}

/// The description of each kind of block.
pub(crate) fn kinds() -> &'static [Field] {
    match FieldPath::from("levels.any.blocks.any.does").shape() {
        Ok(sandtable_content::fields::Shape::Choice(group)) => &group.get().fields,
        _ => unreachable!("what a block does is a choice"),
    }
}

/// By the name of a kind of block. Those that sense, remember, decide and act each have a colour.
pub(crate) fn emblem(kind: &str) -> (MaterialIcon, Color) {
    let [senses, remembers, decides, acts, fights] = [0x7fd6a4, 0xc5a3ff, 0xb8c2d6, 0x7cc4ff, 0xff8f7d].map(Color::rgb);
    match kind {
        "trigger" => (ICON_FOOTPRINT, senses),
        "wave_began" => (ICON_WAVES, senses),
        "wave_cleared" => (ICON_DONE_ALL, senses),
        "unit_died" => (ICON_SKULL, senses),
        "resource" => (ICON_WATER_DROP, senses),
        "node_owned" => (ICON_HUB, senses),
        "read_flag" => (ICON_FLAG, remembers),
        "set_flag" => (ICON_FLAG_CHECK, remembers),
        "reset_flag" => (ICON_INK_ERASER, remembers),
        "and" => (ICON_JOIN_INNER, decides),
        "or" => (ICON_JOIN_FULL, decides),
        "not" => (ICON_BLOCK, decides),
        "delay" => (ICON_HOURGLASS_EMPTY, decides),
        "counter" => (ICON_NUMBERS, decides),
        "fight" => (ICON_SWORDS, fights),
        "door" => (ICON_DOOR_FRONT, acts),
        "checkpoint" => (ICON_WHERE_TO_VOTE, acts),
        "message" => (ICON_CHAT, acts),
        "win" => (ICON_TROPHY, acts),
        "lose" => (ICON_HEART_BROKEN, acts),
        _ => (ICON_AUTO_AWESOME, acts),
    }
}

/// A region by its name if it is a room, and else by its size and place.
pub(crate) fn describe_region(region: &sandtable_content::defs::Region) -> String {
    match &region.purpose {
        sandtable_content::defs::Purpose::Room(room) if !room.name.is_empty() => room.name.clone(),
        _ => format!("{} × {} at {}, {}", region.size[0].0, region.size[1].0, region.at[0].0, region.at[1].0),
    }
}
