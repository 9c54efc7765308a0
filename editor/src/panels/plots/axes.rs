//! How a plot's axes are marked and labelled.

use egui::Ui;
use egui_plot::{HoverPosition, Plot};

use crate::widgets::{clock, short};

/// A plot of some unit over the time axis that all of them share.
pub(super) fn plot<'a>(ui: &Ui, index: usize, unit: &'static str) -> Plot<'a> {
    let time = egui::Id::unique("time axis");
    Plot::new(("plot", index))
        .link_axis(time, [true, false])
        .link_cursor(time, [true, false])
        .allow_zoom([true, false])
        .allow_drag([true, false])
        .allow_scroll([true, false])
        .include_x(0)
        .include_x(10)
        .include_y(0)
        .include_y(if unit == "tiles" { 0.1 } else { 1.0 })
        .set_margin_fraction(egui::vec2(0.06, 0.12))
        .grid_spacing(16.0..=200.0)
        .grid_color(ui.visuals().widgets.hovered.bg_fill)
        .y_grid_spacer(egui_plot::uniform_grid_spacer(|input| value_steps(input.base_step_size)))
        .x_grid_spacer(egui_plot::uniform_grid_spacer(|input| time_steps(input.base_step_size)))
        .custom_x_axes(vec![
            egui_plot::AxisHints::new_x()
                .label_spacing(30.0..=40.0)
                .formatter(|mark, _| if mark.value < 0.0 { String::new() } else { clock(mark.value) }),
        ])
        .custom_y_axes(vec![
            egui_plot::AxisHints::new_y()
                .label_spacing(12.0..=16.0)
                .min_thickness(28.0)
                .formatter(|mark, _| short(mark.value)),
        ])
        .label_formatter(move |hover| match hover {
            HoverPosition::NearDataPoint { plot_name, position, .. } => {
                Some(format!("{plot_name}\n{} {unit} at {}", short(position.y), clock(position.x)))
            }
            HoverPosition::Elsewhere { .. } => None,
        })
}

/// Three lengths of time that a clock would mark, from about `smallest` seconds up.
fn time_steps(smallest: f64) -> [f64; 3] {
    const STEPS: [f64; 12] = [1.0, 5.0, 10.0, 30.0, 60.0, 300.0, 600.0, 1800.0, 3600.0, 18_000.0, 36_000.0, 360_000.0];
    let first = STEPS.partition_point(|&step| step < smallest);
    STEPS.get(first..first + 3).map_or([1.0, 10.0, 100.0].map(|factor| smallest.max(STEPS[9]) * factor), |steps| {
        [steps[0], steps[1], steps[2]]
    })
}

/// A round step of at least `smallest`, and two multiples of it.
fn value_steps(smallest: f64) -> [f64; 3] {
    let decade = 10f64.powf(smallest.log10().floor());
    let step = [1.0, 2.0, 5.0, 10.0]
        .map(|factor| factor * decade)
        .into_iter()
        .find(|&step| step >= smallest)
        .unwrap_or(smallest);
    [step, step * 5.0, step * 10.0]
}
