//! Draws the level's blocks and wires: as they are laid out, or with their power during play.

use egui::{Align2, Color32, FontId, Ui};
use glam::Vec2;
use sandtable_content::{
    Id,
    defs::{Block, Color, Figure, Function, Level, Output, Purpose},
};
use sandtable_render::{Quad, Scene, draw_door};
use sandtable_sim::{logic::Area, rules::vector};

use crate::{
    circuit::{Circuit, Port, curve, emblem},
    editor::Editor,
    play::Frame,
    theme::{ALARM, HIGHLIGHT, color32},
    tools::Drag,
};

const POWER: Color = Color::rgb(0xffe14d);
const WIRE: Color = Color::rgb(0xc9cfdc);
const INK: Color = Color::rgb(0x171a21);
/// Points to a tile from which blocks have icons, and from which they have names too.
const ICON_ZOOM: f32 = 7.0;
const NAME_ZOOM: f32 = 30.0;

impl Editor {
    /// In a match with waves or nodes, the wiring would hide the play, so there it waits to be asked for.
    pub fn shows_logic(&self) -> bool {
        let Some(frame) = self.watched_match() else { return self.viewport.shows_logic };
        let is_wanted =
            || (frame.rules.plan.is_none() && frame.rules.graph.is_none()) || self.selected_block().is_some();
        self.viewport.shows_logic_in_play.unwrap_or_else(|| self.viewport.shows_logic && is_wanted())
    }

    pub fn toggle_logic(&mut self) {
        match self.watched_match() {
            Some(_) => self.viewport.shows_logic_in_play = Some(!self.shows_logic()),
            None => self.viewport.shows_logic ^= true,
        }
    }

    /// The playtest, unless a tool that edits the level is in hand.
    fn watched_match(&self) -> Option<std::sync::Arc<Frame>> {
        self.play.frame().filter(|_| self.tools.active.works_in_play())
    }
}

fn is_on(frame: Option<&Frame>, block: &Id, output: Output) -> bool {
    frame.is_some_and(|frame| frame.rules.logic.blocks.key(block).is_some_and(|key| frame.world.is_on(key, output)))
}

/// During play, blocks that are off keep out of the way.
fn opacity(frame: Option<&Frame>, is_on: bool) -> f32 {
    if frame.is_none() || is_on { 1.0 } else { 0.55 }
}

/// As a match begins with them.
pub(super) fn draw_doors(scene: &mut Scene, level: &Level) {
    for block in level.blocks.values() {
        if let Function::Door(door) = &block.does {
            draw_door(scene, Area::of_door(block.at, door), door.starts_open);
        }
    }
}

fn draw_mobs(scene: &mut Scene, editor: &mut Editor, level: &Level) {
    let selected = editor.selected_block();
    for mob in level.mobs.values() {
        let Some(fight) = level.blocks.get(&*mob.fight).filter(|_| scene.shows(vector(mob.at), 4.0)) else { continue };
        let color = emblem(fight.does.name()).1.faded(if selected.as_ref() == Some(&mob.fight) { 0.9 } else { 0.25 });
        scene.add(Quad::line(vector(fight.at), vector(mob.at), 1.0, color));
        let quads = editor.artist.unit(&editor.level, &mob.unit, &mob.team, vector(mob.at));
        scene.extend(quads.into_iter().map(|quad| quad.faded(0.65)));
    }
}

pub(super) fn draw(scene: &mut Scene, editor: &mut Editor, frame: Option<&Frame>) {
    let Some(level) = editor.shown_level().filter(|_| editor.shows_logic()) else { return };
    if frame.is_none() || !editor.tools.active.works_in_play() {
        draw_mobs(scene, editor, &level);
    }
    let (circuit, selected) = (editor.viewport.circuit(&level), editor.selected_block());
    for (id, _, wire, ends) in circuit.wires() {
        if scene.shows(ends[0].midpoint(ends[1]), ends[0].distance(ends[1]) / 2.0 + 2.0) {
            let is_selected = selected.as_ref().is_some_and(|selected| [id, &wire.from].contains(&selected));
            let strokes = match is_on(frame, &wire.from, wire.output) {
                true => [(7.0, POWER.faded(0.22)), (2.5, POWER)],
                false if is_selected => [(3.5, INK.faded(0.7)), (1.8, Color::WHITE)],
                false => [(3.0, INK.faded(0.5)), (1.2, WIRE.faded(0.8 * opacity(frame, false)))],
            };
            draw_wire(scene, ends, strokes, editor.viewport.camera.zoom >= ICON_ZOOM);
        }
    }
    for (id, block) in &level.blocks {
        if scene.shows(vector(block.at), 2.0) {
            draw_block(scene, circuit, id, block, frame);
        }
    }
    for block in editor.play.pauses_at.iter().filter_map(|id| level.blocks.get(id)) {
        let corner = vector(block.at) - circuit.half;
        scene.add(Quad::figure(Figure::Diamond, corner, circuit.half * 0.6).fill(ALARM).outline(1.0, Color::WHITE));
    }
    if let Some(block) = selected.and_then(|id| level.blocks.get(&id)).filter(|_| frame.is_some()) {
        scene.add(Quad::figure(Figure::Square, vector(block.at), circuit.half * 1.45).outline(2.0, HIGHLIGHT));
    }
    if let Drag::Wiring(wire) = &editor.tools.drag
        && let Some(block) = level.blocks.get(&wire.block)
    {
        let landing = wire.landing(circuit).map(|(id, port)| circuit.place_of(&level.blocks[id], port));
        let (start, end) = (circuit.place_of(block, wire.port), landing.unwrap_or(wire.end));
        let ends = if wire.port.is_output() { [start, end] } else { [end, start] };
        draw_wire(scene, ends, [(4.0, INK), (2.0, HIGHLIGHT)], true);
        scene.extend(landing.map(|at| Quad::circle(at, circuit.port_radius() * 1.8).outline(2.0, HIGHLIGHT)));
    }
}

/// The regions that triggers watch. They lie under the units and the selection.
pub(super) fn draw_floor(scene: &mut Scene, editor: &Editor, frame: Option<&Frame>) {
    let Some(level) = editor.shown_level().filter(|_| editor.shows_logic()) else { return };
    let selected = editor.selected_block();
    for (id, block) in &level.blocks {
        if let Function::Trigger(trigger) = &block.does
            && let Some(region) = level.regions.get(&*trigger.region)
        {
            let is_marked = selected.as_ref() == Some(id) || is_on(frame, id, Output::Main);
            draw_watched(scene, block, region.into(), if is_marked { 1.0 } else { 0.65 * opacity(frame, false) });
        }
    }
}

/// A trigger's region, and a line to it if the block lies outside.
fn draw_watched(scene: &mut Scene, trigger: &Block, area: Area, opacity: f32) {
    let (at, color) = (vector(trigger.at), emblem(trigger.does.name()).1.faded(opacity));
    if scene.shows(area.low, (area.high - area.low).max_element()) {
        // The dark edge keeps it visible on ground of its own colour.
        scene.add(Quad::rectangle(area.low, area.high).outline(3.5, INK.faded(opacity * 0.8)));
        scene.add(Quad::rectangle(area.low, area.high).fill(color.faded(0.1)).outline(1.5, color));
        scene.extend((!area.contains(at)).then(|| Quad::line(at, at.clamp(area.low, area.high), 1.0, color)));
    }
}

fn draw_wire(scene: &mut Scene, ends: [Vec2; 2], strokes: [(f32, Color); 2], is_curved: bool) {
    let curve = curve(ends);
    let points: &[Vec2] = if is_curved { &curve } else { &ends };
    for (width, color) in strokes {
        scene.extend(points.windows(2).map(|piece| Quad::line(piece[0], piece[1], width, color)));
    }
}

/// A block that is on is filled. An input is a triangle that points in, and an output is a dot.
fn draw_block(scene: &mut Scene, circuit: Circuit, id: &Id, block: &Block, frame: Option<&Frame>) {
    let (color, is_lit) = (emblem(block.does.name()).1, is_on(frame, id, Output::Main));
    let body = Quad::figure(Figure::Square, vector(block.at), circuit.half);
    let body = if is_lit { body.fill(POWER).outline(1.5, INK) } else { body.fill(INK).outline(1.5, color) };
    let opacity = opacity(frame, is_lit || is_on(frame, id, Output::Started));
    scene.add(body.faded(opacity));
    scene.extend(Port::all(&block.does).map(|port| {
        let (figure, size, is_powered) = match port {
            Port::In(_) => (Figure::Triangle, 1.25, false),
            Port::Out(output) => (Figure::Circle, 1.0, is_on(frame, id, output)),
        };
        let quad = Quad::figure(figure, circuit.place_of(block, port), circuit.port_radius() * size);
        quad.fill(if is_powered { POWER } else { color }).outline(0.8, INK).faded(opacity)
    }));
}

/// The icons and names of blocks and rooms.
pub(super) fn captions(ui: &Ui, editor: &Editor) {
    let (viewport, frame) = (&editor.viewport, editor.play.frame());
    let (frame, painter, zoom) = (frame.as_deref(), ui.painter_at(viewport.rect), viewport.camera.zoom);
    let tag = |at: egui::Pos2, anchor: Align2, text: String, size: f32| {
        let galley = painter.layout(text, FontId::proportional(size), Color32::WHITE, viewport.rect.width() * 0.7);
        let rect = anchor.anchor_size(at, galley.size());
        let rect = rect.translate(egui::Vec2::X * (viewport.rect.right() - 6.0 - rect.right()).min(0.0));
        painter.rect_filled(rect.expand2(egui::vec2(0.3, 0.12) * size), 3, Color32::from_black_alpha(200));
        painter.galley(rect.min, galley, Color32::WHITE);
    };
    if let Some(level) = editor.shown_level().filter(|_| editor.shows_logic() && zoom >= ICON_ZOOM) {
        let circuit = viewport.circuit(&level);
        let is_in_view = |at: Vec2| viewport.rect.expand(zoom * 2.0).contains(viewport.screen_position(at));
        for region in level.regions.values().filter(|region| frame.is_none() && is_in_view(vector(region.at))) {
            if let Purpose::Room(room) = &region.purpose
                && !room.name.is_empty()
            {
                let corner = viewport.screen_position(vector(region.at)) + egui::vec2(3.0, -2.0);
                tag(corner, Align2::LEFT_BOTTOM, room.name.clone(), 10.5);
            }
        }
        for (id, block) in level.blocks.iter().filter(|(_, block)| is_in_view(vector(block.at))) {
            let ((icon, color), is_lit) = (emblem(block.does.name()), is_on(frame, id, Output::Main));
            let (at, half) = (viewport.screen_position(vector(block.at)), circuit.half * zoom);
            let color =
                color32(if is_lit { INK } else { color.faded(opacity(frame, is_on(frame, id, Output::Started))) });
            // Each size takes its own room in the font's texture.
            let font = FontId::proportional((half * 0.75).round().min(32.0) * 2.0);
            painter.text(at, Align2::CENTER_CENTER, icon.codepoint, font, color);
            if zoom >= NAME_ZOOM {
                tag(at + egui::vec2(0.0, half + 3.0), Align2::CENTER_TOP, block.title(), 10.5);
            }
        }
        if let Some((at, text)) = pointed_at(editor, circuit) {
            tag(viewport.screen_position(at) + egui::vec2(14.0, -12.0), Align2::LEFT_BOTTOM, text, 12.5);
        }
    }
}

/// The block under the pointer, and the port there or the one that the wire in hand would join.
fn pointed_at(editor: &Editor, circuit: Circuit) -> Option<(Vec2, String)> {
    let at = editor.viewport.cursor?;
    let (_, block) = circuit.block_at(at)?;
    let port = match &editor.tools.drag {
        Drag::Wiring(wire) => wire.landing(circuit).map(|(_, port)| port),
        Drag::None => circuit.port_at(block, at),
        _ => return None,
    };
    Some((at, port.map_or_else(|| block.title(), |port| format!("{} › {}", block.title(), port.title(&block.does)))))
}
