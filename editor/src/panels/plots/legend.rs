//! The names of a plot's curves, in a row above it, where they cover nothing.

use egui::{Color32, FontId, Response, Sense, Shape, Stroke, Ui, vec2};
use egui_plot::LineStyle;

use crate::widgets::as_button;

const SAMPLE_WIDTH: f32 = 14.0;

/// A sample of a curve's line, and its name.
pub(super) fn entry(ui: &mut Ui, name: &str, color: Color32, style: LineStyle, is_shown: bool) -> Response {
    let opacity = if is_shown { 1.0 } else { 0.35 };
    let ink = ui.visuals().text_color().gamma_multiply(opacity);
    let text = ui.painter().layout_no_wrap(name.to_owned(), FontId::proportional(11.0), ink);
    let (rect, response) = ui.allocate_exact_size(text.size() + vec2(SAMPLE_WIDTH + 4.0, 0.0), Sense::click());
    as_button(&response, || format!("Curve {name}"));
    let dash = match style {
        LineStyle::Solid => SAMPLE_WIDTH,
        LineStyle::Dashed { .. } => 5.5,
        LineStyle::Dotted { .. } => 2.0,
    };
    let sample = [rect.left_center(), rect.left_center() + vec2(SAMPLE_WIDTH, 0.0)];
    ui.painter().extend(Shape::dashed_line(&sample, Stroke::new(2.0, color.gamma_multiply(opacity)), dash, 2.5));
    ui.painter().galley(rect.right_top() - vec2(text.size().x, 0.0), text, ink);
    response.on_hover_text(if is_shown { "Hide this curve" } else { "Show this curve" })
}
