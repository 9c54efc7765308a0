//! The whole level in a corner of the map, while the view holds only a part of it.

use egui::{Color32, Rect, Sense, Stroke, StrokeKind, Ui, vec2};
use glam::Vec2;

use crate::{
    editor::Editor,
    miniature::Miniature,
    theme::{HIGHLIGHT, color32},
    widgets::named,
};

const SIDE: f32 = 132.0;

pub(super) fn show(ui: &mut Ui, editor: &mut Editor, size: Vec2) {
    let (project, viewport) = (editor.project(), &mut editor.viewport);
    let [low, high] = [viewport.rect.min, viewport.rect.max].map(|corner| viewport.place_at(corner) / size);
    // In a match it would give away what fog and darkness hide.
    let is_wanted = !editor.preferences.hides_minimap && editor.play.frame().is_none();
    if !is_wanted
        || (low.max_element() <= 0.0 && high.min_element() >= 1.0)
        || viewport.rect.size().min_elem() < SIDE * 1.5
    {
        return;
    }
    let fitted =
        Miniature::fitted(Rect::from_min_size(egui::Pos2::ZERO, vec2(SIDE, SIDE)), size).size().max(vec2(8.0, 8.0));
    let area = egui::Area::new(egui::Id::unique("minimap")).pivot(egui::Align2::RIGHT_TOP).fade_in(false);
    area.fixed_pos(viewport.rect.right_top() + vec2(-8.0, 8.0)).show(ui.ctx(), |ui| {
        let (rect, response) = ui.allocate_exact_size(fitted, Sense::click_and_drag());
        let painter = ui.painter().with_clip_rect(rect.expand(3.0));
        painter.rect_filled(rect.expand(3.0), 3, Color32::from_black_alpha(220));
        viewport.minimap.paint(&painter, rect, &mut editor.artist.pictures, &project, &editor.level);
        let [low, high] = [low, high].map(|share| rect.clamp(rect.lerp_inside(vec2(share.x, share.y))));
        let view = Rect::from_center_size(low.lerp(high, 0.5), (high - low).max(vec2(4.0, 4.0)));
        for (width, color) in [(3.0, Color32::BLACK), (1.5, color32(HIGHLIGHT))] {
            painter.rect_stroke(view, 0, Stroke::new(width, color), StrokeKind::Middle);
        }
        if let Some(pointer) = named(response, "Minimap view").interact_pointer_pos() {
            viewport.centre_on(super::to_glam((pointer - rect.min) / rect.size()) * size);
            ui.ctx().request_repaint();
        }
    });
}
