//! Messages that float over the map.

use std::time::{Duration, Instant};

use egui::{Align2, RichText};
use egui_material_icons::icons::{ICON_CLOSE, ICON_ERROR, ICON_INFO};

use crate::widgets::{icon_button, quoted};

const BRIEF: Duration = Duration::from_secs(4);
const MOST_SHOWN: usize = 3;

struct Notice {
    text: String,
    is_error: bool,
    /// Without this it stays until it is dismissed.
    until: Option<Instant>,
}

#[derive(Default)]
pub(crate) struct Notices(Vec<Notice>);

impl Notices {
    pub fn info(&mut self, text: impl ToString) {
        self.add(text.to_string(), false, Some(Instant::now() + BRIEF));
    }

    pub fn lasting(&mut self, text: impl ToString) {
        self.add(text.to_string(), false, None);
    }

    pub fn error(&mut self, text: impl ToString) {
        self.add(text.to_string(), true, None);
    }

    fn add(&mut self, text: String, is_error: bool, until: Option<Instant>) {
        self.0.retain(|notice| notice.text != text);
        self.0.push(Notice { text, is_error, until });
        self.0.drain(..self.0.len().saturating_sub(MOST_SHOWN));
    }

    pub fn show(&mut self, ctx: &egui::Context, over: egui::Rect) {
        let now = Instant::now();
        self.0.retain(|notice| notice.until.is_none_or(|until| until > now));
        if let Some(next) = self.0.iter().filter_map(|notice| notice.until).min() {
            ctx.request_repaint_after(next - now);
        }
        if self.0.is_empty() {
            return;
        }
        // The map has no place until its panel has been in front.
        let over = if over.is_positive() { over } else { ctx.content_rect() };
        let area = egui::Area::new(egui::Id::unique("notices"))
            .pivot(Align2::RIGHT_BOTTOM)
            .fixed_pos(over.right_bottom() - egui::vec2(8.0, 8.0));
        area.order(egui::Order::Foreground).show(ctx, |ui| self.0.retain(|notice| notice.show(ui)));
    }
}

impl Notice {
    /// Says whether it stays.
    fn show(&self, ui: &mut egui::Ui) -> bool {
        let (icon, color) = if self.is_error {
            (ICON_ERROR, ui.visuals().error_fg_color)
        } else {
            (ICON_INFO, ui.visuals().hyperlink_color)
        };
        let content = |ui: &mut egui::Ui| {
            ui.label(RichText::new(icon.codepoint).color(color).size(17.0));
            ui.vertical(|ui| {
                ui.set_width(300.0);
                ui.add(egui::Label::new(quoted(&self.text)).wrap().selectable(true));
            });
            !icon_button(ui, ICON_CLOSE, "Dismiss").clicked()
        };
        egui::Frame::popup(ui.style()).show(ui, |ui| ui.horizontal_top(content).inner).inner
    }
}
