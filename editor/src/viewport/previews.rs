//! Shows what a click would do, the selected cells and the axes of symmetry.

use std::{collections::BTreeMap, time::Instant};

use egui::Modifiers;
use glam::{DVec2, IVec2, Vec2};
use sandtable_content::{
    Id,
    defs::Color,
    layout::{Piece, Symmetry},
    tiles::{CellSet, Motion, Stamp},
};
use sandtable_render::{Marker, Quad, Scene, draw_marker};

use super::{
    cell_marks,
    overlays::{GHOST, ghost, highlight, unit_preview},
};
use crate::{
    editor::Editor,
    theme::{ALARM, HIGHLIGHT},
    tools::{Drag, Tool, cell_at, dragged_box},
};

const SELECTED: Color = Color::rgb(0x7cc4ff);
const AXIS: Color = Color::rgb(0xff8ae2);
/// With more cells in view than this, a preview shows where tiles would go but not their pictures.
const MOST_PICTURES: usize = 4096;

/// A place to which symmetry takes an edit, with the team that stands there for each other one.
type Side = (Motion, BTreeMap<Id, Id>);

pub(super) fn draw(scene: &mut Scene, editor: &mut Editor, size: Vec2, modifiers: Modifiers) {
    let (tool, is_live) = (editor.tools.active, editor.play.live().is_some() && editor.tools.active.works_in_play());
    let cursor = editor.viewport.cursor.filter(|_| !editor.viewport.is_covered);
    let on_map = cursor.filter(|at| at.cmpge(Vec2::ZERO).all() && at.cmplt(size).all());
    if is_live {
        return on_map.into_iter().for_each(|at| thing(scene, editor, at, &Side::default()));
    }
    axes(scene, editor.tools.symmetry, size);
    if let Some(cells) = editor.tools.cells.clone() {
        cell_marks::draw(scene, &cells, SELECTED.faded(0.16), SELECTED);
    }
    editor.viewport.found.take_if(|(_, until)| *until <= Instant::now());
    if let Some((cell, until)) = editor.viewport.found {
        highlight(scene, Quad::circle(cell.as_vec2() + 0.5, 1.2));
        editor.ctx.request_repaint_after(until.saturating_duration_since(Instant::now()));
    }
    let is_dragging = !matches!(editor.tools.drag, Drag::None);
    let Some(at) = on_map.or(cursor.filter(|_| is_dragging)) else { return };
    match &editor.tools.drag {
        &Drag::Picking { from, to } => {
            let [low, high] = dragged_box(from, to, false, false).map(|corner| corner.as_vec2());
            let color = if tool == Tool::Eraser { ALARM } else { HIGHLIGHT };
            highlight(scene, Quad::rectangle(low, high).fill(color.faded(0.2)));
        }
        Drag::Carrying { from, to, piece: Some(carried) } => {
            let (carried, motion) = (carried.clone(), Motion::by(*to - *from));
            piece(scene, editor, &carried, motion);
        }
        _ if let Some(hand) = editor.tools.hand.clone() => piece(scene, editor, &hand.piece, hand.motion_to(at)),
        _ if tool.paints() => stroke(scene, editor, cell_at(at), modifiers),
        _ if editor.would_lift(cell_at(at), modifiers) && !is_dragging => {
            editor.ctx.set_cursor_icon(egui::CursorIcon::Move)
        }
        _ if tool.selects_cells() => {
            let cells = editor.cells_to_mark(cell_at(at)).unwrap_or_default();
            cell_marks::draw(scene, &cells, HIGHLIGHT.faded(0.12), HIGHLIGHT);
        }
        Drag::None | Drag::Linking { .. } => {
            let at = editor.snapped(at, modifiers);
            sides(editor).iter().for_each(|side| thing(scene, editor, at, side));
        }
        _ => {}
    }
}

/// The edit itself first.
fn sides(editor: &Editor) -> Vec<Side> {
    std::iter::once(Side::default()).chain(editor.tools.symmetry.sides(&editor.level().unwrap_or_default())).collect()
}

fn axes(scene: &mut Scene, symmetry: Symmetry, size: Vec2) {
    let centre = symmetry.centre(size.as_uvec2()).as_vec2();
    let upright = [Vec2::new(centre.x, 0.0), Vec2::new(centre.x, size.y)];
    let level = [Vec2::new(0.0, centre.y), Vec2::new(size.x, centre.y)];
    let arm = (scene.view()[1] - scene.view()[0]).min_element() / 30.0;
    let lines = match symmetry {
        Symmetry::Off => return,
        Symmetry::LeftAndRight => vec![upright],
        Symmetry::TopAndBottom => vec![level],
        Symmetry::BothMirrors => vec![upright, level],
        Symmetry::HalfTurn | Symmetry::QuarterTurns => {
            scene.add(Quad::circle(centre, arm * 0.6).outline(1.5, AXIS));
            [Vec2::X, Vec2::Y].map(|way| [centre - way * arm, centre + way * arm]).into()
        }
    };
    for (width, color) in [(3.0, Color::rgb(0x000000).faded(0.5)), (1.5, AXIS)] {
        scene.extend(lines.iter().map(|&[from, to]| Quad::line(from, to, width, color)));
    }
}

fn stroke(scene: &mut Scene, editor: &mut Editor, cell: IVec2, modifiers: Modifiers) {
    let erases =
        editor.tools.active == Tool::Eraser || matches!(editor.tools.drag, Drag::Painting { erases: true, .. });
    if editor.layers_to_paint(erases, modifiers).is_err() {
        return editor.ctx.set_cursor_icon(egui::CursorIcon::NotAllowed);
    }
    let Some(stroke) = editor.stroke_at(cell, modifiers) else { return };
    if erases {
        return cell_marks::draw(scene, stroke.cells(), ALARM.faded(0.25), ALARM);
    }
    // A fill may cover the whole view, which must stay readable under it. What is being painted shows by itself.
    let opacity = match (editor.tools.active, &editor.tools.drag) {
        (_, Drag::Painting { .. }) => 0.0,
        (Tool::Fill, _) => 0.45,
        _ => 0.85,
    };
    let is_shown = tiles(scene, editor, stroke.cells(), opacity, |cell| Vec::from_iter(stroke.stamp_at(cell)));
    cell_marks::draw(scene, stroke.cells(), HIGHLIGHT.faded(if is_shown { 0.0 } else { 0.25 }), HIGHLIGHT);
}

/// Says whether they were few enough to draw.
fn tiles(
    scene: &mut Scene,
    editor: &mut Editor,
    cells: &CellSet,
    opacity: f32,
    at: impl Fn(IVec2) -> Vec<Stamp>,
) -> bool {
    let Some([low, high]) = cell_marks::in_view(scene, cells) else { return true };
    if (high - low).element_product() as usize > MOST_PICTURES * 64 {
        return false;
    }
    let in_view = (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| IVec2::new(x, y)));
    let shown: Vec<IVec2> = in_view.filter(|&cell| cells.contains(cell)).take(MOST_PICTURES).collect();
    for &cell in shown.iter().filter(|_| shown.len() < MOST_PICTURES) {
        at(cell).iter().for_each(|stamp| scene.add(editor.artist.stamp(stamp, cell.as_vec2()).faded(opacity)));
    }
    shown.len() < MOST_PICTURES
}

fn piece(scene: &mut Scene, editor: &mut Editor, piece: &Piece, motion: Motion) {
    let (cells, images) = (piece.cells().moved(motion, editor.no_cells().size()), editor.images());
    let (origin_of, back) = (cells.origins(&images), motion.inverse().of_cells());
    let is_shown = tiles(scene, editor, &cells.with_images(&images), 0.85, |cell| {
        let (from, flips) = origin_of(cell);
        piece.stamps_at(back(from)).map(|stamp| stamp.turned(motion.flips.then(flips))).collect()
    });
    for (image, teams) in sides(editor) {
        let motion = motion.then(image);
        for thing in piece.things() {
            let [low, high] = motion.area(thing.area()).map(|corner| corner.as_vec2());
            match (thing.collection, thing.unit().zip(thing.value["team"].as_str())) {
                _ if !scene.shows(low.midpoint(high), low.distance(high) + 2.0) => {}
                (_, Some((unit, team))) => ghost(scene, editor, unit, teams.get(team).map_or(team, |it| it), low),
                ("spawnpoints", _) => marker(scene, Marker::Spawnpoint, low),
                ("exits", _) => marker(scene, Marker::Exit, low),
                _ if low == high => {
                    scene.add(Quad::circle(low, 0.35).fill(HIGHLIGHT.faded(0.4)).outline(1.5, HIGHLIGHT))
                }
                _ => scene.add(Quad::rectangle(low, high).outline(1.0, HIGHLIGHT.faded(GHOST))),
            }
        }
        let [low, high] = motion.area(piece.bounds().map(DVec2::from)).map(|corner| corner.as_vec2());
        highlight(scene, Quad::rectangle(low, high).fill(HIGHLIGHT.faded(if is_shown { 0.0 } else { 0.25 })));
    }
}

fn marker(scene: &mut Scene, marker: Marker, at: Vec2) {
    scene.extend(draw_marker(marker, at).map(|quad| quad.faded(GHOST)));
}

fn thing(scene: &mut Scene, editor: &mut Editor, at: Vec2, (image, teams): &Side) {
    let at = image.place(at.as_dvec2()).as_vec2();
    match editor.tools.active {
        Tool::Region | Tool::Block | Tool::Note => highlight(scene, Quad::rectangle(at.floor(), at.floor() + 1.0)),
        Tool::Node => {
            let (level, is_free) = (editor.level().unwrap_or_default(), editor.node_at(at).is_none());
            let disc = Quad::circle(at, sandtable_render::Chart(&level).node_radius());
            scene.extend(is_free.then(|| disc.fill(HIGHLIGHT.faded(0.25)).outline(1.5, HIGHLIGHT)));
        }
        Tool::Decoration => {
            let stamp = editor.tools.brush.pattern.as_ref().map(|pattern| Stamp::from(pattern.first().tile));
            scene.extend(
                stamp
                    .filter(|it| it.tile.turns())
                    .map(|it| editor.artist.stamp(&it.turned(image.flips), at - 0.5).faded(0.85)),
            );
        }
        Tool::Spawnpoint => marker(scene, Marker::Spawnpoint, at),
        Tool::Exit => marker(scene, Marker::Exit, at),
        Tool::Unit | Tool::Mob => {
            if let (Some(unit), Some(team)) = (editor.tools.unit.clone(), editor.tools.team.clone()) {
                unit_preview(scene, editor, &unit, teams.get(&team).unwrap_or(&team), at);
            }
        }
        _ => {}
    }
}
