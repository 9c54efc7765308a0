//! Findings as rows, each with a bar and its interval.

use egui::{Align2, FontId, Rect, Sense, Stroke, Ui, pos2, vec2};
use sandtable_content::DefKey;
use sandtable_lab::{Finding, Study, methods::Effects, text::plain};

use super::Click;
use crate::{
    editor::Editor,
    panels::{ROW, scrolling},
    widgets::as_button,
};

const NUMBERS_WIDTH: f32 = 170.0;

pub(super) struct Row {
    pub finding: Finding,
    /// The values at the ends of its bar's track. Without them it has no bar.
    pub scale: Option<[f64; 2]>,
}

/// Gives the row that was clicked, and whether on its name.
pub(super) fn show(ui: &mut Ui, rows: &[Row]) -> Option<(usize, bool)> {
    let mut clicked = None;
    ui.spacing_mut().item_spacing.y = 0.0;
    scrolling().show_rows(ui, ROW, rows.len(), |ui, shown| {
        for (index, Row { finding, scale }) in shown.clone().zip(&rows[shown]) {
            let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width() - 8.0, ROW), Sense::click());
            let text = format!("{}: {}", finding.label, finding.in_words());
            as_button(&response, || text.clone());
            let (name, rest) = rect.split_left_right_at_fraction(0.46);
            let (track, numbers) = rest.split_left_right_at_x(rest.right() - NUMBERS_WIDTH);
            let (visuals, font) = (ui.visuals(), FontId::proportional(12.5));
            if response.hovered() {
                ui.painter().rect_filled(rect, 2, visuals.widgets.hovered.weak_bg_fill);
            }
            let write = |area: Rect, text: &str| {
                ui.painter_at(area.shrink2(vec2(4.0, 0.0))).text(
                    area.left_center() + vec2(4.0, 0.0),
                    Align2::LEFT_CENTER,
                    text,
                    font.clone(),
                    visuals.text_color(),
                )
            };
            write(name, &finding.label);
            write(numbers, &finding.in_words());
            if let Some((estimate, [low, high])) = finding.estimate.zip(*scale) {
                let x = |value: f64| egui::lerp(track.x_range(), ((value - low) / (high - low)).clamp(0.0, 1.0) as f32);
                let (painter, y) = (ui.painter(), track.center().y);
                // One that luck alone might have given is faint.
                let color = visuals.hyperlink_color.gamma_multiply(if low < 0.0 && estimate.contains(0.0) {
                    0.3
                } else {
                    0.85
                });
                painter.rect_filled(
                    Rect::from_two_pos(pos2(x(0.0), y - 6.0), pos2(x(estimate.value), y + 6.0)),
                    1,
                    color,
                );
                painter.vline(x(0.0), track.y_range(), Stroke::new(1.0, visuals.weak_text_color()));
                let whisker = Stroke::new(1.0, visuals.strong_text_color());
                painter.hline(x(estimate.low)..=x(estimate.high), y, whisker);
                [estimate.low, estimate.high]
                    .into_iter()
                    .for_each(|end| _ = painter.vline(x(end), y - 3.0..=y + 3.0, whisker));
            }
            if response.clone().on_hover_text_at_pointer(text).clicked() {
                clicked = Some((index, response.interact_pointer_pos().is_some_and(|pointer| name.contains(pointer))));
            }
        }
    });
    clicked
}

/// A click on a name goes to its field or card, and one on a bar shows a match.
pub(super) fn effects(ui: &mut Ui, editor: &mut Editor, study: &Study, effects: &Effects) -> Click {
    let findings = study.findings(&study.outcome);
    let ends = findings.iter().filter_map(|finding| finding.estimate).flat_map(|it| [it.low, it.value, it.high]);
    let widest = ends.filter(|end| end.is_finite()).fold(1e-9, |widest, end| end.abs().max(widest));
    let row = |mut finding: Finding| {
        let subject = effects.subject(&finding);
        if DefKey::split(subject).is_some_and(|(_, steps)| !steps.is_empty()) {
            let [low, high] = [1, 0].map(|back| plain(&study.settings(finding.variant - back)[0].1));
            finding.label = format!("{}: {low} to {high}", editor.describe(subject));
        }
        Row { finding, scale: Some([-widest, widest]) }
    };
    let rows: Vec<_> = findings.into_iter().map(row).collect();
    let (index, is_on_name) = show(ui, &rows)?;
    let finding = &rows[index].finding;
    if is_on_name {
        editor.go_to(effects.subject(finding));
    }
    (!is_on_name).then(|| (finding.variant, finding.label.clone()))
}
