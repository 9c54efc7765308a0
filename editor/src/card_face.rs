//! A card as the hand and the deck editor draw it.

use egui::{Align2, Color32, FontId, Key, Rect, Response, Sense, Stroke, StrokeKind, Ui, vec2};
use sandtable_content::{DefKey, Id, Kind};

use crate::{
    editor::Editor,
    theme::color32,
    widgets::{as_button, kind_icon},
};

pub(crate) const SIZE: egui::Vec2 = vec2(66.0, 62.0);

/// A card that is narrower has no room for its name.
pub(crate) const NARROW: f32 = 52.0;

pub(crate) struct Face<'a> {
    pub card: &'a Id,
    /// A resource, and how much of it.
    pub price: Option<(Id, f64)>,
    /// What a click does, for screen readers.
    pub verb: &'a str,
    pub is_held: bool,
    pub is_playable: bool,
    pub key: Option<Key>,
    /// A narrow card has its price in place of its name.
    pub width: f32,
}

impl Face<'_> {
    pub fn show(self, ui: &mut Ui, editor: &mut Editor) -> Response {
        let (project, key) = (editor.project(), DefKey::new(Kind::Card, self.card.clone()));
        let title = project.title(&key);
        let rarity =
            project.cards.get(self.card).and_then(|card| project.rarities.get_key_value(&**card.rarity.as_ref()?));
        let (rect, response) = ui.allocate_exact_size(vec2(self.width, SIZE.y), Sense::click_and_drag());
        as_button(&response, || format!("{} {title}", self.verb));
        if !ui.is_rect_visible(rect) {
            return response;
        }
        let mut face = ui.new_child(egui::UiBuilder::new().max_rect(rect));
        face.multiply_opacity(if self.is_playable { 1.0 } else { 0.45 });
        let (visuals, painter) = (face.visuals(), face.painter_at(rect));
        let frame = rarity.map_or(Stroke::NONE, |(_, rarity)| Stroke::new(2.0, color32(rarity.color)));
        let plain = (face.style().interact(&response).weak_bg_fill, frame);
        let (fill, edge) = if self.is_held { (visuals.selection.bg_fill, visuals.selection.stroke) } else { plain };
        painter.rect(rect, 6, fill, edge, StrokeKind::Inside);
        let is_narrow = self.width < NARROW;
        let picture =
            Rect::from_center_size(rect.center_top() + vec2(0.0, 25.0), egui::Vec2::splat(self.width.min(38.0)));
        match editor.portrait(&key, 38.0) {
            Some(portrait) => portrait.paint_at(&face, picture),
            None => {
                _ = painter.text(
                    picture.center(),
                    Align2::CENTER_CENTER,
                    kind_icon(Kind::Card).codepoint,
                    FontId::proportional(28.0),
                    visuals.text_color(),
                )
            }
        }
        let mut name = egui::text::LayoutJob::simple_singleline(
            title.clone(),
            FontId::proportional(11.0),
            visuals.strong_text_color(),
        );
        name.wrap = egui::text::TextWrapping::truncate_at_width(self.width - 4.0);
        let name = painter.layout_job(name);
        if !is_narrow {
            painter.galley(rect.center_bottom() - vec2(name.size().x / 2.0, name.size().y + 3.0), name, Color32::WHITE);
        }
        if let Some(key) = self.key {
            painter.text(
                rect.right_top() + vec2(-4.0, 3.0),
                Align2::RIGHT_TOP,
                key.name(),
                FontId::proportional(10.0),
                visuals.weak_text_color(),
            );
        }
        if let Some((resource, cost)) = self.price {
            let text = painter.layout_no_wrap(cost.to_string(), FontId::proportional(12.0), Color32::BLACK);
            let corner = if is_narrow { Align2::CENTER_BOTTOM } else { Align2::LEFT_TOP };
            let badge = corner.align_size_within_rect(vec2((text.size().x + 6.0).max(16.0), 16.0), rect.shrink(2.0));
            painter.rect_filled(
                badge,
                8,
                project.resources.get(&resource).map_or(visuals.text_color(), |resource| color32(resource.color)),
            );
            painter.galley(badge.center() - text.size() / 2.0, text, Color32::BLACK);
        }
        let description = project.cards.get(self.card).map_or("", |card| &card.description);
        let rarity = rarity.map(|(id, rarity)| format!(" · {}", id.title(&rarity.name))).unwrap_or_default();
        response.on_hover_text(format!("{title}{rarity}\n{description}").trim_end())
    }
}
