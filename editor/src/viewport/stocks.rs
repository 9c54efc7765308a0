//! What the teams hold in a playtest: a bar for each of one team's resources, and the others' scores.

use egui::{Align2, FontId, Sense, Stroke, Ui, vec2};
use sandtable_content::{DefKey, Kind};
use sandtable_sim::{Team, Ticks, world::Stock};

use crate::{play::Frame, theme::color32};

pub(super) const BAR_HEIGHT: f32 = 20.0;
/// A bar that holds more than this has no notch for each whole one.
const MOST_NOTCHES: f64 = 20.0;

pub(super) fn show(ui: &mut Ui, frame: &Frame, team: Team, bar_height: f32) {
    let (rules, stocks) = (&frame.rules, |team| frame.world.team(team).stocks.iter());
    let is_score = |stock: &&Stock| !frame.pays_for_cards(stock.resource);
    for stock in stocks(team).filter(|stock| !is_score(stock)).chain(stocks(team).filter(is_score)) {
        bar(ui, frame, stock, bar_height);
    }
    for rival in rules.teams.keys().filter(|&rival| rival != team) {
        for stock in stocks(rival).filter(is_score) {
            let score = format!("{}: {}", rules.team_title(rival), in_words(frame, stock));
            ui.add(egui::Label::new(egui::RichText::new(score).small()).truncate());
        }
    }
}

/// `Elixir 5`.
fn in_words(frame: &Frame, stock: &Stock) -> String {
    let key = DefKey::new(Kind::Resource, frame.rules.resources.id(stock.resource).clone());
    format!("{} {}", frame.rules.project.title(&key), stock.whole())
}

/// Says so while the resource grows at another rate than it began with.
fn boost(frame: &Frame, stock: &Stock) -> String {
    let [first, now] = [Ticks(0), frame.world.tick()].map(|tick| frame.rules.resources[stock.resource].per_tick(tick));
    if first == 0.0 || now == first { String::new() } else { format!("  (×{})", (now / first * 10.0).round() / 10.0) }
}

fn bar(ui: &mut Ui, frame: &Frame, stock: &Stock, height: f32) {
    let Some(resource) = frame.rules.project.resources.get(frame.rules.resources.id(stock.resource)) else { return };
    let full = resource.cap.map_or(resource.start.0.max(stock.held), |cap| cap.0).max(f64::MIN_POSITIVE);
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
    let text = in_words(frame, stock) + &boost(frame, stock);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::ProgressIndicator, true, &text));

    let (painter, visuals) = (ui.painter(), ui.visuals());
    let x = |amount: f64| rect.left() + (amount / full) as f32 * rect.width();
    painter.rect_filled(rect, 4, visuals.extreme_bg_color);
    // The part that is still filling is paler, since no card can spend it.
    for (amount, opacity) in [(stock.held, 0.3), (stock.whole(), 0.5)] {
        let filled = painter.with_clip_rect(rect.with_max_x(x(amount)));
        filled.rect_filled(rect, 4, color32(resource.color.faded(opacity)));
    }
    if resource.cap.is_some() && full <= MOST_NOTCHES {
        for notch in 1..full.ceil() as u32 {
            painter.vline(
                x(notch.into()),
                rect.bottom() - 4.0..=rect.bottom(),
                Stroke::new(1.0, visuals.weak_text_color()),
            );
        }
    }
    let start = rect.left_center() + vec2(6.0, 0.0);
    painter.text(
        start,
        Align2::LEFT_CENTER,
        text,
        FontId::proportional((height - 3.0).min(13.5)),
        visuals.strong_text_color(),
    );
}
