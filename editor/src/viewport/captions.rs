//! The words on the map: each route's length, why a card cannot be played, the level's message and how the match ended.

use egui::{Align2, Color32, RichText, Ui};
use glam::Vec2;
use sandtable_sim::Outcome;

use crate::{
    editor::Editor,
    widgets::{clock, short},
};

pub(super) fn caption(ui: &Ui, name: &str, pivot: Align2, position: egui::Pos2, text: RichText) {
    let area = egui::Area::new(egui::Id::unique(name)).pivot(pivot).fixed_pos(position).interactable(false);
    area.show(ui.ctx(), |ui| egui::Frame::popup(ui.style()).show(ui, |ui| ui.add(egui::Label::new(text).extend())));
}

pub(super) fn show(ui: &mut Ui, editor: &Editor) {
    route_lengths(ui, editor);
    if let Some((at, Some(Err(refusal)))) = editor.viewport.cursor.map(|at| (at, editor.card_landing(at))) {
        let text =
            RichText::new(sandtable_content::fields::in_words(&refusal.to_string())).color(ui.visuals().error_fg_color);
        caption(ui, "refusal", Align2::LEFT_TOP, editor.viewport.screen_position(at) + egui::vec2(16.0, 16.0), text);
    }
    if let Some(fire) = editor.viewport.fire_at_cursor {
        let [ground, air] = fire.map(|rate| short(rate.into()));
        let text = RichText::new(format!("Damage a second here: {ground} on the ground, {air} in the air")).small();
        caption(ui, "coverage", Align2::LEFT_BOTTOM, editor.viewport.rect.left_bottom() + egui::vec2(6.0, -6.0), text);
    }
    if let Some(((kind, run), at)) = editor.viewport.heatmap.zip(editor.play.recorded()).zip(editor.viewport.cursor) {
        let text = RichText::new(format!("{kind:?} here: {}", short(run.totals.heat.at(kind, at).into()))).small();
        caption(ui, "heat", Align2::RIGHT_BOTTOM, editor.viewport.rect.right_bottom() - egui::vec2(6.0, 6.0), text);
    }
    let Some(frame) = editor.play.frame() else { return };
    let top = frame.world.message(&frame.rules).map_or(editor.viewport.rect.top(), |text| banner(ui, editor, text));
    let (rules, time) = (&frame.rules, clock(frame.rules.seconds(frame.world.tick())));
    let ending = match frame.world.outcome() {
        Some(Outcome::Won(team)) => format!("{} wins at {time}", rules.team_title(*team)),
        Some(Outcome::Draw) => format!("A draw at {time}"),
        Some(Outcome::Halted(reason)) => format!("Halted at {time}:\n{reason}"),
        None => return,
    };
    caption(
        ui,
        "ending",
        Align2::CENTER_TOP,
        egui::pos2(editor.viewport.rect.center().x, top + 16.0),
        RichText::new(ending).heading().strong(),
    );
}

fn route_lengths(ui: &mut Ui, editor: &Editor) {
    for route in editor.viewport.routes.routes.iter().filter(|_| editor.viewport.shows_routes) {
        let text = route.length().map_or("No route".to_owned(), |length| format!("{length:.1} tiles"));
        let galley = ui.painter().layout_no_wrap(text, egui::FontId::proportional(11.0), Color32::WHITE);
        let below = editor.viewport.screen_position(route.start + Vec2::Y * 0.6);
        let label = Align2::CENTER_TOP.anchor_size(below, galley.size());
        if editor.viewport.rect.intersects(label) {
            let room = editor.viewport.rect.shrink2(label.size() / 2.0 + egui::Vec2::splat(4.0));
            let label = egui::Rect::from_center_size(label.center().min(room.max).max(room.min), label.size());
            ui.painter().rect_filled(label.expand(2.0), 3, Color32::from_black_alpha(170));
            ui.place(label, egui::Label::new(galley).selectable(false));
        }
    }
}

/// A strip along the map's top edge, where it hides least. Gives where it ends.
fn banner(ui: &mut Ui, editor: &Editor, text: &str) -> f32 {
    let map = editor.viewport.rect;
    let galley =
        ui.painter().layout(text.to_owned(), egui::FontId::proportional(14.5), Color32::WHITE, map.width() - 16.0);
    let strip = map.with_max_y(map.top() + galley.size().y + 8.0);
    ui.painter().rect_filled(strip, 0, Color32::from_black_alpha(235));
    ui.place(egui::Rect::from_center_size(strip.center(), galley.size()), egui::Label::new(galley).selectable(false));
    strip.bottom()
}
