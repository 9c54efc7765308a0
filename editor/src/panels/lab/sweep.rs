//! A sweep's results: a list for no path, a curve for one, and a heatmap for two.

use egui::{RichText, Ui};
use egui_plot::{FilledArea, GridMark, Line, Plot, PlotPoint, PlotUi, Points, Polygon, Text, VLine};
use sandtable_lab::{
    Ending, Estimate, Finding, Outcome, Study,
    methods::{Axis, Grid},
    text::{plain, rounded},
};

use super::{Click, bars, describe, shade};
use crate::{
    editor::Editor,
    widgets::{named, short},
};

/// With more cells than this, a heatmap's are drawn as dots without numbers.
const MOST_SQUARES: usize = 2500;

#[derive(Default)]
pub(super) struct View {
    /// The name of the outcome, unless it is the experiment's.
    outcome: Option<String>,
    /// For each axis past the second, the index of the value that is shown.
    slice: Vec<usize>,
}

fn label(axis: &Axis, index: usize) -> String {
    axis.values.get(index).map(|value| value.as_f64().map_or_else(|| plain(value), short)).unwrap_or_default()
}

/// Marks whole places with the axis's values.
fn by_index(axis: &Axis) -> impl Fn(GridMark, &std::ops::RangeInclusive<f64>) -> String {
    |mark, _| {
        if mark.value >= 0.0 && mark.value.fract() == 0.0 { label(axis, mark.value as usize) } else { String::new() }
    }
}

fn whole_steps(input: egui_plot::GridInput) -> [f64; 3] {
    [1.0, 5.0, 10.0].map(|step| step * (input.base_step_size / 2.0).ceil())
}

pub(super) fn plot<'a>(ui: &Ui, name: &str, across: String, up: String) -> Plot<'a> {
    let plot = Plot::new(name).x_axis_label(across).y_axis_label(up).y_axis_min_width(34.0).grid_spacing(14.0..=200.0);
    plot.grid_color(ui.visuals().widgets.hovered.bg_fill)
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .show_x(false)
        .show_y(false)
        .show_crosshair(false)
}

pub(super) fn with_room_for<'a>(plot: Plot<'a>, outcome: &Outcome) -> Plot<'a> {
    if outcome.is_rate() { plot.include_y(0.0).include_y(100.0) } else { plot }
}

/// Estimates by their places, with their band.
pub(super) fn curve(plot: &mut PlotUi, color: egui::Color32, known: &[(f64, Estimate)]) {
    let bounded = || known.iter().filter(|(_, estimate)| estimate.low.is_finite());
    let (places, (lows, highs)): (Vec<_>, (Vec<_>, Vec<_>)) =
        bounded().map(|(place, it)| (*place, (it.low, it.high))).unzip();
    if places.len() > 1 {
        plot.add(FilledArea::new("", &places, &lows, &highs).fill_color(color.gamma_multiply(0.2)).allow_hover(false));
    }
    let points: Vec<_> = known.iter().map(|(place, estimate)| [*place, estimate.value]).collect();
    plot.line(Line::new("", points.clone()).color(color).width(2.0).allow_hover(false));
    plot.points(Points::new("", points).color(color).radius(4.0).allow_hover(false));
}

pub(super) fn axis_title(study: &Study, outcome: &Outcome) -> String {
    study.outcomes.title(outcome)
        + &Some(outcome.unit().trim())
            .filter(|unit| !unit.is_empty())
            .map(|unit| format!(" ({unit})"))
            .unwrap_or_default()
}

impl View {
    fn outcome(&self, study: &Study) -> Outcome {
        self.outcome.as_ref().and_then(|name| study.outcomes.named(name).ok()).unwrap_or_else(|| study.outcome.clone())
    }

    pub fn choices(&mut self, ui: &mut Ui, editor: &Editor, study: &Study, grid: &Grid) {
        if grid.axes.is_empty() {
            ui.strong("Every outcome, with its 95% interval");
            return;
        }
        let shown = study.outcomes.title(&self.outcome(study));
        let picker = egui::ComboBox::from_id_salt("outcome").height(320.0).selected_text(&shown).show_ui(ui, |ui| {
            for outcome in study.outcomes.all() {
                let title = study.outcomes.title(&outcome);
                if ui.selectable_label(title == shown, title).clicked() {
                    self.outcome = Some(study.outcomes.name(&outcome));
                }
            }
        });
        named(picker.response, "Outcome to plot");
        self.slice.resize(grid.axes.len().saturating_sub(2), 0);
        for (axis, index) in grid.axes.iter().skip(2).zip(&mut self.slice) {
            *index = (*index).min(axis.values.len() - 1);
            let name = editor.describe(&axis.path);
            let picker =
                egui::ComboBox::from_id_salt(&axis.path).selected_text(format!("{name} = {}", label(axis, *index)));
            let picker = picker.show_ui(ui, |ui| {
                (0..axis.values.len()).for_each(|each| _ = ui.selectable_value(index, each, label(axis, each)))
            });
            named(picker.response, &name);
        }
    }

    pub fn show(&self, ui: &mut Ui, editor: &Editor, study: &Study, grid: &Grid) -> Click {
        let outcome = self.outcome(study);
        let estimate = |point: usize| study.tallies()[point].estimate(&outcome);
        let (response, hovered) = match &grid.axes[..] {
            [] => return every_outcome(ui, study),
            [axis] => {
                let (places, color) = (axis.places(), ui.visuals().hyperlink_color);
                let mut known: Vec<_> =
                    (0..).zip(&places).filter_map(|(point, &place)| Some((place, estimate(point)?))).collect();
                known.sort_by(|a, b| a.0.total_cmp(&b.0));
                let is_numeric = axis.values.iter().all(|value| value.is_number());
                let present =
                    editor.project().get(&axis.path).ok().and_then(|value| value.as_f64()).filter(|_| is_numeric);
                let mut plot = plot(ui, "sweep", editor.describe(&axis.path), axis_title(study, &outcome));
                plot = places.iter().fold(plot, |plot, &place| plot.include_x(place));
                plot = with_room_for(plot, &outcome);
                if !is_numeric {
                    plot = plot
                        .x_axis_formatter(by_index(axis))
                        .x_grid_spacer(egui_plot::uniform_grid_spacer(whole_steps));
                }
                let ink = ui.visuals().weak_text_color();
                let shown = plot.show(ui, |plot| {
                    present.into_iter().for_each(|at| {
                        plot.vline(VLine::new("", at).color(ink).style(egui_plot::LineStyle::dashed_dense()))
                    });
                    curve(plot, color, &known);
                    let pointer = plot.pointer_coordinate().filter(|_| plot.response().hovered())?;
                    let point = (0..places.len()).min_by_key(|&point| (places[point] - pointer.x).abs().to_bits())?;
                    plot.points(
                        Points::new("", [places[point], estimate(point)?.value])
                            .color(color)
                            .radius(7.0)
                            .allow_hover(false),
                    );
                    Some(point)
                });
                (shown.response, shown.inner)
            }
            [across, up, ..] => {
                let point = |column: usize, row: usize| grid.point(&[&[column, row], &self.slice[..]].concat());
                let cells =
                    (0..across.values.len()).flat_map(|column| (0..up.values.len()).map(move |row| (column, row)));
                let known: Vec<_> =
                    cells.filter_map(|(x, y)| Some(([x as f64, y as f64], estimate(point(x, y))?.value))).collect();
                let plot = plot(ui, "heatmap", editor.describe(&across.path), editor.describe(&up.path))
                    .x_axis_formatter(by_index(across))
                    .y_axis_formatter(by_index(up))
                    .x_grid_spacer(egui_plot::uniform_grid_spacer(whole_steps))
                    .y_grid_spacer(egui_plot::uniform_grid_spacer(whole_steps))
                    .show_grid(false)
                    .default_x_bounds(-0.5, across.values.len() as f64 - 0.5)
                    .default_y_bounds(-0.5, up.values.len() as f64 - 0.5)
                    .set_margin_fraction(egui::Vec2::ZERO);
                let shown = plot.show(ui, |plot| {
                    heatmap(plot, &known, &outcome);
                    let pointer = plot.pointer_coordinate().filter(|_| plot.response().hovered())?;
                    let index = |place: f64, axis: &Axis| (place.round() as usize).min(axis.values.len() - 1);
                    Some(point(index(pointer.x, across), index(pointer.y, up)))
                });
                (shown.response, shown.inner)
            }
        };
        let response = named(response, "Results of the sweep");
        let (point, tally) = hovered.map(|point| (point, &study.tallies()[point]))?;
        let (title, unfinished) = (describe(editor, study.settings(point)), tally.count(&Ending::Unfinished));
        let found = Finding { label: String::new(), estimate: estimate(point), unfinished, variant: point }.in_words();
        let response = response
            .on_hover_text_at_pointer(format!("{title}\n{found}\n{} matches. Click to watch one.", tally.matches()));
        response.clicked().then_some((point, title))
    }
}

fn heatmap(plot: &mut PlotUi, known: &[([f64; 2], f64)], outcome: &Outcome) {
    let range = |[low, high]: [f64; 2], &(_, value): &(_, f64)| [low.min(value), high.max(value)];
    let [low, high] = if outcome.is_rate() { [0.0, 100.0] } else { known.iter().fold([f64::MAX, f64::MIN], range) };
    let [width, height] = plot.transform().dpos_dvalue().map(f64::abs);
    for &([x, y], value) in known {
        let [fill, ink] = shade(if high > low { (value - low) / (high - low) } else { 0.5 });
        if known.len() > MOST_SQUARES {
            plot.points(
                Points::new("", [x, y])
                    .shape(egui_plot::MarkerShape::Square)
                    .color(fill)
                    .radius((width.max(height) * 0.72) as f32)
                    .allow_hover(false),
            );
            continue;
        }
        let corners = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]].map(|[right, up]| [x + right, y + up]);
        plot.polygon(
            Polygon::new("", corners.to_vec()).fill_color(fill).stroke(egui::Stroke::new(0.5, fill)).allow_hover(false),
        );
        if width >= 30.0 && height >= 14.0 {
            plot.text(
                Text::new("", PlotPoint::new(x, y), RichText::new(short(rounded(value, 2))).size(12.0).color(ink))
                    .allow_hover(false),
            );
        }
    }
}

fn every_outcome(ui: &mut Ui, study: &Study) -> Click {
    let row = |outcome: Outcome| bars::Row {
        finding: Finding {
            label: axis_title(study, &outcome),
            estimate: study.tallies()[0].estimate(&outcome),
            unfinished: 0,
            variant: 0,
        },
        scale: outcome.is_rate().then_some([0.0, 100.0]),
    };
    bars::show(ui, &study.outcomes.all().map(row).collect::<Vec<_>>()).map(|_| (0, "As it is".to_owned()))
}
