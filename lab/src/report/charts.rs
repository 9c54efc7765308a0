//! A curve with its band, or a heatmap, as SVG.

use maud::{Markup, html};

use crate::{
    Estimate,
    methods::{Axis, Grid},
    text::{plain, rounded},
};

/// The plot's edges within a drawing of 360 × 240.
const X: [f64; 2] = [56.0, 344.0];
const Y: [f64; 2] = [200.0, 10.0];
const MOST_LABELS: usize = 7;
const CURVE: &str = "#3b8de0";

/// A heatmap's colour for a share from 0 to 1, and whether text on it should be dark. It brightens steadily.
pub fn shade(share: f64) -> ([u8; 3], bool) {
    (colorous::VIRIDIS.eval_continuous(share).as_array(), share > 0.55)
}

fn between([from, to]: [f64; 2], share: f64) -> f64 {
    ((from + (to - from) * share) * 10.0).round() / 10.0
}

fn extent(values: impl Iterator<Item = f64>) -> [f64; 2] {
    values
        .filter(|value| value.is_finite())
        .fold([f64::MAX, f64::MIN], |[low, high], value| [low.min(value), high.max(value)])
}

fn share_of([low, high]: [f64; 2], value: f64) -> f64 {
    if high > low { ((value - low) / (high - low)).clamp(0.0, 1.0) } else { 0.5 }
}

fn labels(axis: &Axis) -> impl Iterator<Item = (usize, String)> {
    let label = |value: &serde_json::Value| {
        value.as_f64().map_or_else(|| plain(value), |number| rounded(number, 4).to_string())
    };
    axis.values.iter().map(label).enumerate().step_by(axis.values.len().div_ceil(MOST_LABELS))
}

/// `estimates` are by point.
pub(super) fn chart(grid: &Grid, estimates: &[Option<Estimate>], is_rate: bool) -> Markup {
    html! {
        svg viewBox="0 0 360 240" role="img" text-anchor="middle" {
            @match &grid.axes[..] {
                [axis] => (curve(axis, estimates, is_rate)),
                [across, up, ..] => (heatmap(across, up, estimates, is_rate)),
                [] => {}
            }
            @if let Some(axis) = grid.axes.first() { text x="200" y="234" { (axis.path) } }
        }
    }
}

fn curve(axis: &Axis, estimates: &[Option<Estimate>], is_rate: bool) -> Markup {
    let places = axis.places();
    let known: Vec<_> =
        places.iter().zip(estimates).filter_map(|(&place, estimate)| Some((place, (*estimate)?))).collect();
    let range =
        if is_rate { [0.0, 100.0] } else { extent(known.iter().flat_map(|(_, it)| [it.low, it.value, it.high])) };
    let (span, y) = (extent(places.iter().copied()), |value| between(Y, share_of(range, value)));
    let x = |place| between(X, share_of(span, place));
    let edge = |of: fn(&Estimate) -> f64| known.iter().map(move |(place, it)| format!("{},{} ", x(*place), y(of(it))));
    html! {
        @for step in 0..=4 {
            @let value = range[0] + (range[1] - range[0]) * f64::from(step) / 4.0;
            line x1=(X[0]) x2=(X[1]) y1=(y(value)) y2=(y(value)) stroke="#8884" {}
            text x=(X[0] - 6.0) y=(y(value) + 4.0) text-anchor="end" { (rounded(value, 3)) }
        }
        @for (index, label) in labels(axis) { text x=(x(places[index])) y="216" { (label) } }
        polygon points=(edge(|it| it.low).chain(edge(|it| it.high).rev()).collect::<String>()) fill=(CURVE) opacity="0.2" {}
        polyline points=(edge(|it| it.value).collect::<String>()) fill="none" stroke=(CURVE) stroke-width="2" {}
        @for (place, estimate) in &known {
            circle cx=(x(*place)) cy=(y(estimate.value)) r="3" fill=(CURVE) { title { (estimate) } }
        }
    }
}

fn heatmap(across: &Axis, up: &Axis, estimates: &[Option<Estimate>], is_rate: bool) -> Markup {
    let range = if is_rate { [0.0, 100.0] } else { extent(estimates.iter().flatten().map(|estimate| estimate.value)) };
    let (columns, rows) = (across.values.len(), up.values.len());
    let (x, y) = (|column: f64| between(X, column / columns as f64), |row: f64| between(Y, row / rows as f64));
    html! {
        @for (point, estimate) in estimates.iter().enumerate().filter_map(|(point, it)| Some((point, (*it)?))) {
            @let (column, row) = ((point / rows) as f64, (point % rows) as f64);
            @let ([red, green, blue], is_bright) = shade(share_of(range, estimate.value));
            path d=(format!("M{} {}H{}V{}H{}z", x(column), y(row), x(column + 1.0), y(row + 1.0), x(column)))
                fill=(format!("#{red:02x}{green:02x}{blue:02x}")) { title { (estimate) } }
            @if columns <= 9 && rows <= 14 {
                text x=(x(column + 0.5)) y=(y(row + 0.5) + 4.0) fill=(if is_bright { "#000" } else { "#fff" }) pointer-events="none" {
                    (rounded(estimate.value, 2))
                }
            }
        }
        @for (index, label) in labels(across) { text x=(x(index as f64 + 0.5)) y="216" { (label) } }
        @for (index, label) in labels(up) { text x=(X[0] - 4.0) y=(y(index as f64 + 0.5) + 4.0) text-anchor="end" { (label) } }
        text transform="translate(10 105) rotate(-90)" { (up.path) }
    }
}
