//! What is drawn on the map besides the level: grid, routes, selection and the tool's preview.

use egui::{Align2, RichText, Ui};
use glam::Vec2;
use sandtable_content::{
    Project,
    defs::{Color, Unit},
};
use sandtable_render::{Marker, Quad, Scene, draw_marker};
use sandtable_sim::{Action, Outcome, rules::Effect};

use crate::{
    editor::{Editor, Selection},
    play::Frame,
    theme::HIGHLIGHT,
    tools::{Drag, Tool},
    widgets::clock,
};

const REFUSED: Color = Color::rgb(0xff5a4f);
const ROUTE: Color = Color::rgb(0xfff3d0);
const GHOST: f32 = 0.6;

pub(super) fn describe(scene: &mut Scene, editor: &mut Editor, size: Vec2, modifiers: egui::Modifiers) {
    let frame = editor.play.frame();
    let project = frame.as_ref().map_or_else(|| editor.project(), |frame| frame.rules.project.clone());
    editor.artist.draw_ground(scene, &project, &editor.level);
    if editor.viewport.shows_grid {
        scene.add(Quad::grid(size, Color::rgb(0x000000).faded(if frame.is_some() { 0.08 } else { 0.22 })));
    }
    if editor.viewport.shows_routes {
        routes(scene, editor, &project, if frame.is_some() { 0.35 } else { 0.9 });
    }
    scene.extend(sandtable_render::draw_markers(&project, &editor.level));
    match &frame {
        Some(frame) => playtest(scene, editor, frame),
        None => layout(scene, editor, &project),
    }
    if let Some(at) = editor.viewport.cursor.filter(|at| at.cmpge(Vec2::ZERO).all() && at.cmplt(size).all()) {
        match &frame {
            Some(frame) if editor.play.card.is_some() => card_preview(scene, editor, frame, at),
            Some(_) => tool_preview(scene, editor, at),
            None => tool_preview(scene, editor, Editor::snapped(at, modifiers)),
        }
    }
    editor.artist.finish(scene);
}

fn routes(scene: &mut Scene, editor: &mut Editor, project: &std::sync::Arc<Project>, opacity: f32) {
    for (start, corners) in editor.viewport.routes.of(&editor.ctx, project, &editor.level) {
        let Some(corners) = corners else {
            scene.extend(
                [Vec2::ONE, Vec2::new(1.0, -1.0)]
                    .map(|arm| Quad::line(*start - arm * 0.7, *start + arm * 0.7, 4.0, REFUSED)),
            );
            continue;
        };
        for (width, color) in [(4.0, Color::rgb(0x000000).faded(0.4)), (2.0, ROUTE)] {
            scene.extend(corners.windows(2).map(|leg| Quad::line(leg[0], leg[1], width, color).faded(opacity)));
        }
    }
}

/// The dark edge keeps the outline visible on pale ground.
fn highlight(scene: &mut Scene, shape: Quad) {
    scene.extend([shape.outline(4.0, Color::rgb(0x000000).faded(0.7)), shape.outline(2.0, HIGHLIGHT)]);
}

fn ranges(scene: &mut Scene, unit: &Unit, at: Vec2) {
    let reach = |weapon: &sandtable_content::defs::Weapon| (weapon.range.0 + unit.radius.0) as f32;
    scene.extend(unit.weapons.iter().map(|weapon| {
        Quad::circle(at, reach(weapon)).fill(Color::WHITE.faded(0.07)).outline(1.0, Color::WHITE.faded(0.6))
    }));
}

fn layout(scene: &mut Scene, editor: &mut Editor, project: &Project) {
    editor.artist.draw_placed_units(scene, project, &editor.level);
    let level = editor.level().unwrap_or_default();
    for thing in editor.selected_things() {
        if let Some(unit) = level.units.get(thing.path.last()).and_then(|placed| project.units.get(&*placed.unit)) {
            ranges(scene, unit, thing.at);
        }
        highlight(scene, Quad::rectangle(thing.at - thing.radius - 0.12, thing.at + thing.radius + 0.12));
    }
    if let (Drag::Boxing { from, .. }, Some(to)) = (&editor.tools.drag, editor.viewport.cursor) {
        highlight(scene, Quad::rectangle(*from, to).fill(HIGHLIGHT.faded(0.08)));
    }
}

fn playtest(scene: &mut Scene, editor: &mut Editor, frame: &Frame) {
    let Some(session) = editor.play.live() else { return };
    let (rules, units, progress) = (&frame.rules, frame.world.units(), session.progress());
    if let Selection::Live(id) = editor.selection
        && let Some(row) = units.row_of(id)
    {
        let at = units.previous_position[row].lerp(units.position[row], progress);
        rules.project.units.get(rules.units.id(units.kind[row])).into_iter().for_each(|unit| ranges(scene, unit, at));
        highlight(scene, Quad::circle(at, units.radius[row] + 0.2));
    }
    editor.artist.draw_world(scene, rules, &frame.world, progress);
    scene.extend(session.flashes().map(|(flash, age)| flash.quad(age)));
    // While paused, what was just dropped or played has not entered yet, but must be seen.
    for command in &frame.waiting {
        match &command.action {
            Action::Spawn { unit, at, .. } => {
                ghost(scene, editor, unit, command.team.as_deref().unwrap_or_default(), *at)
            }
            Action::Play { at, .. } => {
                scene.add(Quad::circle(*at, 0.5).fill(HIGHLIGHT.faded(0.3)).outline(2.0, HIGHLIGHT))
            }
            _ => {}
        }
    }
}

fn ghost(scene: &mut Scene, editor: &mut Editor, unit: &str, team: &str, at: Vec2) {
    scene.extend(editor.artist.unit(&editor.level, unit, team, at).map(|quad| quad.faded(GHOST)));
}

fn unit_preview(scene: &mut Scene, editor: &mut Editor, unit: &str, team: &str, at: Vec2) {
    editor.project().units.get(unit).into_iter().for_each(|unit| ranges(scene, unit, at));
    ghost(scene, editor, unit, team, at);
}

fn tool_preview(scene: &mut Scene, editor: &mut Editor, at: Vec2) {
    let (tools, cell) = (&editor.tools, at.floor());
    match tools.active {
        Tool::Select => {}
        Tool::Eraser => scene.add(Quad::rectangle(cell, cell + 1.0).fill(REFUSED.faded(0.25)).outline(1.5, REFUSED)),
        Tool::Brush | Tool::Fill => {
            scene.extend(tools.stamp.as_ref().map(|stamp| editor.artist.stamp(stamp, cell).faded(0.85)));
            highlight(scene, Quad::rectangle(cell, cell + 1.0));
        }
        Tool::Spawnpoint => scene.extend(draw_marker(Marker::Spawnpoint, at).map(|quad| quad.faded(GHOST))),
        Tool::Exit => scene.extend(draw_marker(Marker::Exit, at).map(|quad| quad.faded(GHOST))),
        Tool::Unit => {
            if let (Some(unit), Some(team)) = (tools.unit.clone(), tools.team.clone()) {
                unit_preview(scene, editor, &unit, &team, at);
            }
        }
    }
}

fn card_preview(scene: &mut Scene, editor: &mut Editor, frame: &Frame, cursor: Vec2) {
    let rules = &frame.rules;
    let (Some(card), Some(team)) =
        (editor.play.card.as_ref().and_then(|card| rules.cards.key(card)), editor.play.team.clone())
    else {
        return;
    };
    let at = frame.world.landing_place(rules, card, cursor).unwrap_or(cursor);
    for effect in rules.cards[card].outer_effects() {
        match *effect {
            Effect::Spawn { kind, offsets } if offsets.count == 1 => {
                unit_preview(scene, editor, rules.units.id(kind), &team, at)
            }
            Effect::Spawn { kind, offsets } => offsets
                .offsets()
                .take(200)
                .for_each(|offset| ghost(scene, editor, rules.units.id(kind), &team, rules.place(kind, at, offset))),
            Effect::Area { radius, color, .. } => {
                scene.add(Quad::circle(at, radius).fill(color.faded(0.25)).outline(1.5, color))
            }
            _ => {}
        }
    }
    if let Some(Err(_)) = editor.card_landing(cursor) {
        scene.add(Quad::circle(at, 0.55).fill(REFUSED.faded(0.3)).outline(2.0, REFUSED));
    }
}

/// The words on the map: why a card cannot be played, and how the match ended.
pub(super) fn captions(ui: &Ui, editor: &Editor) {
    let caption = |name: &str, pivot: Align2, position: egui::Pos2, text: RichText| {
        let area = egui::Area::new(egui::Id::unique(name)).pivot(pivot).fixed_pos(position).interactable(false);
        area.show(ui.ctx(), |ui| egui::Frame::popup(ui.style()).show(ui, |ui| ui.add(egui::Label::new(text).extend())));
    };
    if let Some((at, Some(Err(refusal)))) = editor.viewport.cursor.map(|at| (at, editor.card_landing(at))) {
        let text =
            RichText::new(sandtable_content::fields::in_words(&refusal.to_string())).color(ui.visuals().error_fg_color);
        caption("refusal", Align2::LEFT_TOP, editor.viewport.screen_position(at) + egui::vec2(16.0, 16.0), text);
    }
    let Some(frame) = editor.play.frame() else { return };
    let (rules, time) = (&frame.rules, clock(frame.rules.seconds(frame.world.tick())));
    let ending = match frame.world.outcome() {
        Some(Outcome::Won(team)) => format!("{} wins at {time}", rules.team_title(*team)),
        Some(Outcome::Draw) => format!("A draw at {time}"),
        Some(Outcome::Halted(reason)) => format!("Halted at {time}:\n{reason}"),
        None => return,
    };
    caption(
        "ending",
        Align2::CENTER_TOP,
        editor.viewport.rect.center_top() + egui::vec2(0.0, 16.0),
        RichText::new(ending).heading().strong(),
    );
}
