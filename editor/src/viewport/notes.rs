//! Draws the notes of a level while it is edited.

use egui::{Align2, Color32, FontId, Ui, text::LayoutJob, vec2};
use glam::Vec2;
use sandtable_content::defs::{Color, Figure, Level, Note, Outline};
use sandtable_render::{Quad, Scene};
use sandtable_sim::rules::vector;

use crate::{editor::Editor, theme::color32};

const PAPER: Color = Color::rgb(0xffe98a);
const INK: Color = Color::rgb(0x2a2410);
/// Farther out than this many points to a tile, only the note under the pointer shows its text.
const LEAST_ZOOM_FOR_TEXT: f32 = 8.0;

/// Takes an offset from the note's place to a place in the level.
fn placed(note: &Note, offset: Vec2) -> Vec2 {
    vector(note.at) + Vec2::from_angle((note.rotation.0 as f32).to_radians()).rotate(offset)
}

fn size(note: &Note) -> Vec2 {
    note.size.unwrap_or_default().map(|side| side.0 as f32).into()
}

/// Where its handle is.
pub(crate) fn middle(note: &Note) -> Vec2 {
    placed(note, size(note) / 2.0)
}

/// Its outline, as offsets that are joined in order.
fn outline(note: &Note) -> Vec<Vec2> {
    let half = size(note) / 2.0;
    match &note.outline {
        Outline::Line(corners) => corners.points.iter().copied().map(vector).collect(),
        Outline::Polygon(corners) => corners.points.iter().chain(corners.points.first()).copied().map(vector).collect(),
        _ if note.size.is_none() => Vec::new(),
        Outline::Ellipse => {
            (0..=32).map(|step| half + half * Vec2::from_angle(step as f32 * std::f32::consts::TAU / 32.0)).collect()
        }
        Outline::Rectangle | Outline::Text => {
            [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y, Vec2::ZERO].map(|it| it * half * 2.0).into()
        }
    }
}

pub(super) fn draw(scene: &mut Scene, editor: &Editor, level: &Level) {
    for note in level.notes.values().filter(|_| editor.viewport.shows_notes) {
        let corners: Vec<Vec2> = outline(note).into_iter().map(|offset| placed(note, offset)).collect();
        for (width, color) in [(3.0, INK.faded(0.5)), (1.2, PAPER)] {
            scene.extend(corners.windows(2).map(|side| Quad::line(side[0], side[1], width, color)));
        }
        scene.add(Quad::figure(Figure::Square, middle(note), 0.22).fill(PAPER).outline(1.0, INK));
    }
}

pub(super) fn captions(ui: &Ui, editor: &Editor) {
    let viewport = &editor.viewport;
    let Some(level) = editor.level().filter(|_| viewport.shows_notes && editor.play.frame().is_none()) else { return };
    let painter = ui.painter_at(viewport.rect);
    for note in level.notes.values().filter(|note| !note.text.is_empty()) {
        let beside = viewport.screen_position(middle(note) + Vec2::X * 0.22) + vec2(7.0, 0.0);
        let is_pointed = viewport.cursor.is_some_and(|at| at.distance(middle(note)) < 0.4 + viewport.grab_distance());
        if !viewport.rect.expand(160.0).contains(beside) || (viewport.zoom() < LEAST_ZOOM_FOR_TEXT && !is_pointed) {
            continue;
        }
        let mut text = LayoutJob::simple(note.text.clone(), FontId::proportional(11.5), color32(INK), 150.0);
        text.wrap.max_rows = if is_pointed { 30 } else { 2 };
        let galley = painter.layout_job(text);
        let label = Align2::LEFT_CENTER.anchor_size(beside, galley.size());
        painter.rect_filled(label.expand2(vec2(4.0, 2.0)), 2, color32(PAPER.faded(0.92)));
        painter.galley(label.min, galley, Color32::BLACK);
    }
}
