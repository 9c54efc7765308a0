//! The threat plot over the timeline: three rows of bars and a row of blocks, on one time axis.

use egui::{Align2, Color32, FontId, Rangef, Rect, Sense, Ui, pos2, vec2};

use super::outlook::{Outlook, Row, color_of};
use crate::widgets::{clock, short};

/// Room at the left for each row's name and highest value.
const GUTTER: f32 = 78.0;
const BLOCKS: f32 = 21.0;
const AXIS: f32 = 14.0;

type Measure = fn(&Row) -> f64;

/// Gives the wave number under the pointer.
pub(super) fn show(ui: &mut Ui, outlook: &Outlook) -> Option<u32> {
    let (first, last) = (outlook.rows.first()?, outlook.rows.last()?);
    let bars = (ui.available_height() * 0.11).clamp(30.0, 70.0);
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), 3.0 * bars + BLOCKS + AXIS), Sense::hover());
    let (painter, visuals, font) = (ui.painter_at(rect), ui.visuals(), FontId::proportional(11.0));
    let across = Rangef::new(rect.left() + GUTTER, rect.right());
    let x = |seconds: f64| egui::lerp(across, ((seconds - first.begins) / (last.ends - first.begins)) as f32);
    let span = |row: &Row| Rangef::new(x(row.begins), x(row.ends));
    let with_gap = |span: Rangef| span.shrink((span.span() * 0.08).min(3.0));
    let pointed =
        response.hover_pos().and_then(|pointer| outlook.rows.iter().find(|row| span(row).contains(pointer.x)));

    let measures: [(&str, Measure); 3] =
        [("Units", |row| row.resolved.amount() as f64), ("Total HP", |row| row.health), ("Income", |row| row.income)];
    let mut summary = Vec::new();
    for (index, (name, measure)) in measures.into_iter().enumerate() {
        let top = rect.top() + bars * index as f32;
        let band = Rangef::new(top, top + bars - 4.0);
        let most = outlook.rows.iter().map(measure).fold(0.0, f64::max);
        painter.rect_filled(Rect::from_x_y_ranges(across, band), 2.0, visuals.extreme_bg_color);
        let gutter = painter.with_clip_rect(Rect::from_x_y_ranges(rect.left()..=across.min - 2.0, rect.y_range()));
        gutter.text(pos2(rect.left(), top), Align2::LEFT_TOP, name, font.clone(), visuals.text_color());
        let highest = format!("up to {}", short(most));
        gutter.text(pos2(rect.left(), top + 12.0), Align2::LEFT_TOP, &highest, font.clone(), visuals.weak_text_color());
        for row in outlook.rows.iter().filter(|row| measure(row) > 0.0) {
            let height = ((measure(row) / most) as f32 * band.span()).max(1.0);
            let bar = Rect::from_x_y_ranges(with_gap(span(row)), band.max - height..=band.max);
            painter.rect_filled(bar, 0.0, color_of(row.resolved.wave));
        }
        summary.push(format!("{name} {highest}"));
    }

    let blocks = Rangef::new(rect.top() + 3.0 * bars + 3.0, rect.bottom() - AXIS);
    painter.text(pos2(rect.left(), blocks.center()), Align2::LEFT_CENTER, "Wave", font.clone(), visuals.text_color());
    let mut free_from = across.min;
    for row in &outlook.rows {
        let (block, wave) = (Rect::from_x_y_ranges(with_gap(span(row)), blocks), &row.resolved);
        painter.rect_filled(block, 2.0, color_of(wave.wave));
        let texts = [format!("{} {}", wave.number, outlook.wave_title(wave.wave)), wave.number.to_string()];
        let texts = texts.into_iter().filter(|_| block.width() > 6.0);
        let mut labels = texts.map(|text| painter.layout_no_wrap(text, font.clone(), Color32::BLACK));
        if let Some(label) = labels.find(|label| label.size().x <= block.width()) {
            painter.galley(block.center() - label.size() / 2.0, label, Color32::BLACK);
        }
        if (free_from..rect.right() - 28.0).contains(&block.left()) {
            let at = block.left_bottom() + vec2(0.0, 1.0);
            free_from =
                painter.text(at, Align2::LEFT_TOP, clock(row.begins), font.clone(), visuals.weak_text_color()).right()
                    + 16.0;
        }
    }

    response
        .widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, format!("Threat: {}", summary.join(", "))));
    let row = pointed?;
    painter.rect_filled(
        Rect::from_x_y_ranges(span(row), rect.y_range()),
        2.0,
        visuals.text_color().gamma_multiply(0.15),
    );
    response.on_hover_ui_at_pointer(|ui| outlook.explain(ui, row));
    Some(row.resolved.number)
}
