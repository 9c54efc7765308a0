//! What is drawn on the map besides the level: grid, routes, selection and the tool's preview.

use glam::Vec2;
use sandtable_content::{
    Project,
    defs::{Color, Figure},
};
use sandtable_render::{CROWD, Quad, Scene};
use sandtable_sim::{
    Action, Emplacement, Rules,
    navigation::{Route, placed_walls},
};

use super::{
    bodies, held_card, hindsight,
    reach::{self, Coverage},
    regions,
    routes::Question,
};
use crate::{
    editor::{Editor, Selection},
    play::Frame,
    theme::{ALARM, HIGHLIGHT},
    tools::Drag,
};

const ROUTE: Color = Color::rgb(0xfff3d0);
const RANGE: Color = Color([255, 255, 255, 190]);
pub(super) const GHOST: f32 = 0.6;

pub(super) fn describe(scene: &mut Scene, editor: &mut Editor, size: Vec2, modifiers: egui::Modifiers) {
    let frame = editor.play.frame();
    // A stroke shows at once, though the run that it starts may take a moment.
    let project = frame
        .as_ref()
        .filter(|_| !editor.play.allows_editing())
        .map_or_else(|| editor.project(), |frame| frame.rules.project.clone());
    editor.artist.draw_ground(scene, &project, &editor.level);
    if editor.viewport.shows_grid && frame.as_ref().is_none_or(|frame| frame.world.units().len() <= CROWD) {
        scene.add(Quad::grid(size, Color::rgb(0x000000).faded(if frame.is_some() { 0.08 } else { 0.22 })));
    }
    towers(scene, editor, size);
    if let Some((kind, run)) =
        editor.viewport.heatmap.zip(editor.play.recorded()).filter(|(_, run)| run.rules.level == editor.level)
    {
        hindsight::heatmap(scene, &run, kind);
    }
    let question = match &frame {
        Some(frame) => Question {
            project: frame.rules.project.clone(),
            live: Some(frame.world.terrain().clone()),
            walls: held_card::walls(editor, frame).unwrap_or_default(),
        },
        None => Question { project: project.clone(), live: None, walls: placed_walls(&project, &editor.level) },
    };
    let opacity = if frame.is_some() && question.walls.is_empty() { 0.45 } else { 1.0 };
    editor.viewport.routes.update(&editor.ctx, question, &editor.level, editor.viewport.shows_flow);
    if let Some(problems) = editor.viewport.routes.problems() {
        editor.document.include_problems(problems);
    }
    if editor.viewport.shows_flow {
        super::flow::draw(scene, &editor.viewport, size);
    }
    if editor.viewport.shows_routes {
        routes(scene, editor, opacity);
    }
    super::logic::draw_floor(scene, editor, frame.as_deref());
    super::graph::draw(scene, editor);
    scene.extend(sandtable_render::draw_markers(&project, &editor.level));
    match &frame {
        Some(frame) => playtest(scene, editor, frame),
        None => layout(scene, editor, &project),
    }
    super::logic::draw(scene, editor, frame.as_deref());
    match &frame {
        Some(frame) if editor.play.card.is_some() => _ = held_card::draw(scene, editor, frame),
        _ => super::previews::draw(scene, editor, size, modifiers),
    }
    editor.artist.finish(scene);
}

fn routes(scene: &mut Scene, editor: &Editor, opacity: f32) {
    for Route { start, corners, .. } in &editor.viewport.routes.routes {
        let Some(corners) = corners else {
            scene.extend(
                [Vec2::ONE, Vec2::new(1.0, -1.0)]
                    .map(|arm| Quad::line(*start - arm * 0.7, *start + arm * 0.7, 4.0, ALARM)),
            );
            continue;
        };
        for (width, color) in [(4.0, Color::rgb(0x000000).faded(0.75)), (1.5, ROUTE)] {
            scene.extend(corners.windows(2).map(|leg| Quad::line(leg[0], leg[1], width, color).faded(opacity)));
        }
    }
}

/// The dark edge keeps the outline visible on pale ground.
pub(super) fn highlight(scene: &mut Scene, shape: Quad) {
    scene.extend([shape.outline(4.0, Color::rgb(0x000000).faded(0.7)), shape.outline(2.0, HIGHLIGHT)]);
}

/// Of a unit that is not in the match.
fn ranges(scene: &mut Scene, editor: &Editor, unit: &str, team: &str, at: Vec2) {
    if let (Some(unit), Some(level)) = (editor.project().units.get(unit), editor.level()) {
        reach::outline(scene, unit, 0, at, level.turn_of(team), RANGE);
    }
}

fn outline(scene: &mut Scene, rules: &Rules, tower: Emplacement, color: Color) {
    if let Some(unit) = rules.project.units.get(rules.units.id(tower.kind)) {
        reach::outline(scene, unit, tower.upgrades, tower.at, rules.teams[tower.team].turn(), color);
    }
}

/// Every tower's ranges and the coverage, where those are asked for.
fn towers(scene: &mut Scene, editor: &mut Editor, size: Vec2) -> Option<()> {
    editor.viewport.fire_at_cursor = None;
    let is_wanted = editor.viewport.shows_coverage || editor.viewport.shows_ranges;
    let frame = is_wanted.then(|| editor.play.frame())?;
    let rules = frame.as_ref().map(|frame| frame.rules.clone()).or_else(|| editor.preview_rules())?;
    let towers: Vec<_> = match &frame {
        Some(frame) => frame.world.emplacements(&rules).collect(),
        None => rules.emplacements().collect(),
    };
    if editor.viewport.shows_coverage {
        let coverage = Coverage::of(&rules, &towers);
        coverage.shade(scene, size);
        editor.viewport.fire_at_cursor = editor.viewport.cursor.map(|at| coverage.at(at));
    }
    if editor.viewport.shows_ranges {
        towers.iter().for_each(|&tower| outline(scene, &rules, tower, RANGE.faded(0.6)));
    }
    Some(())
}

fn layout(scene: &mut Scene, editor: &mut Editor, project: &Project) {
    editor.artist.draw_placed_units(scene, project, &editor.level);
    let level = editor.level().unwrap_or_default();
    super::logic::draw_doors(scene, &level);
    if editor.viewport.shows_regions {
        regions::draw(scene, &level);
    }
    super::notes::draw(scene, editor, &level);
    let placed =
        level.units.values().map(|it| (&it.unit, it.at)).chain(level.mobs.values().map(|it| (&it.unit, it.at)));
    for (unit, at) in placed.filter(|(unit, _)| project.kind_of(unit) != &unit.0) {
        let radius = project.units.get(&**unit).map_or(0.3, |unit| unit.radius.0 as f32);
        let badge = sandtable_sim::rules::vector(at) + Vec2::new(radius, -radius);
        scene.add(Quad::figure(Figure::Diamond, badge, 0.2).fill(HIGHLIGHT).outline(1.5, Color::rgb(0x000000)));
    }
    for thing in editor.selected_things() {
        if let Some(placed) = level.units.get(thing.path.last()).filter(|_| thing.half_size == Vec2::ZERO) {
            ranges(scene, editor, &placed.unit, &placed.team, thing.at);
        }
        let half = if thing.half_size == Vec2::ZERO { Vec2::splat(thing.radius + 0.12) } else { thing.half_size };
        highlight(scene, Quad::rectangle(thing.at - half, thing.at + half));
    }
    for corner in editor.stretchable().iter().flat_map(|thing| thing.corners()) {
        let reach = editor.viewport.grab_distance();
        scene.add(Quad::rectangle(corner - reach, corner + reach).fill(HIGHLIGHT).outline(1.0, Color::rgb(0x000000)));
    }
    if let (Drag::Boxing { from, .. }, Some(to)) = (&editor.tools.drag, editor.viewport.cursor) {
        highlight(scene, Quad::rectangle(*from, to).fill(HIGHLIGHT.faded(0.08)));
    }
}

fn playtest(scene: &mut Scene, editor: &mut Editor, frame: &Frame) {
    let view = editor.graph_view().zip(editor.viewer(frame));
    let horizon = view.as_ref().and_then(|(view, team)| view.horizon(&frame.rules, *team));
    let Some(session) = editor.play.live() else { return };
    let (rules, units, progress) = (&frame.rules, frame.world.units(), session.progress());
    // Under the units, which a player must still be able to read.
    held_card::shade_illegal(scene, editor, frame);
    if let Selection::Live(id, _) = editor.selection
        && let Some(row) = units.row_of(id).filter(|_| horizon.as_ref().is_none_or(|horizon| horizon.has_unit(id)))
    {
        let at = units.previous_position[row].lerp(units.position[row], progress);
        let tower = Emplacement { at, ..frame.world.emplacement(row) };
        if frame.world.next_tier(rules, row).is_ok() {
            outline(scene, rules, Emplacement { upgrades: tower.upgrades + 1, ..tower }, HIGHLIGHT.faded(0.5));
        }
        outline(scene, rules, tower, RANGE);
        highlight(scene, Quad::circle(at, units.radius[row] + 0.2));
    }
    if horizon.is_none() {
        hindsight::ghosts(scene, frame, progress);
    }
    editor.artist.draw_world(scene, rules, &frame.world, progress, horizon.as_ref());
    if editor.viewport.shows_contacts {
        bodies::contacts(scene, &frame.world);
    }
    if editor.viewport.shows_velocities {
        bodies::velocities(scene, &frame.world, progress);
    }
    let is_covered = |at| horizon.as_ref().is_none_or(|horizon| horizon.covers(at));
    scene.extend(session.flashes().filter(|(flash, _)| is_covered(flash.place())).map(|(flash, age)| flash.quad(age)));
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

pub(super) fn ghost(scene: &mut Scene, editor: &mut Editor, unit: &str, team: &str, at: Vec2) {
    scene.extend(editor.artist.unit(&editor.level, unit, team, at).into_iter().map(|quad| quad.faded(GHOST)));
}

pub(super) fn unit_preview(scene: &mut Scene, editor: &mut Editor, unit: &str, team: &str, at: Vec2) {
    ranges(scene, editor, unit, team, at);
    ghost(scene, editor, unit, team, at);
}
