//! The playtest's curves, side by side on one time axis, over those of other runs and other seeds.

mod axes;
mod export;
mod legend;
mod views;

use std::collections::BTreeSet;

use egui::{Color32, Ui};
use egui_material_icons::icons::ICON_DOWNLOAD;
use egui_plot::{FilledArea, Line, LineStyle, PlotUi, VLine};
use sandtable_sim::{
    Ticks,
    history::{Series, Spread},
};

use views::{Curve, View, views};

use crate::{
    editor::Editor,
    play::{Frame, SharedRecord, lock},
    theme::{HIGHLIGHT, legible},
    widgets::{advice, icon_button, named},
};

/// Plots are stacked in rows rather than made narrower than this.
const MIN_WIDTH: f32 = 200.0;

#[derive(Default)]
pub(crate) struct Plots {
    /// Which of its views each plot shows.
    chosen: [usize; 4],
    /// The curves that are switched off, by their plot's title and their name.
    hidden: BTreeSet<(String, String)>,
    /// When the playtest that was last plotted began.
    playtest: Option<std::time::Instant>,
    /// The plot to save as a picture, once its menu has faded away.
    posing: Option<(usize, f64)>,
    /// Each curve's plot and name, with its points in seconds, as last drawn.
    pub drawn: Vec<(String, Vec<[f64; 2]>)>,
}

/// A run whose curves are drawn.
struct Layer {
    record: SharedRecord,
    /// Added to each curve's name. The present run has none.
    suffix: String,
    /// In place of each curve's own.
    style: Option<LineStyle>,
}

impl Layer {
    /// From the bottom up.
    fn all(editor: &Editor, frame: &Frame) -> Vec<Self> {
        let layer = |record: &SharedRecord, suffix: String, style| Self { record: record.clone(), suffix, style };
        let pinned = editor.play.pinned.iter().filter(|run| run.is_plotted);
        (pinned.map(|run| layer(&run.record, format!(" ({})", run.name), Some(LineStyle::dotted_dense()))))
            .chain(
                frame.earlier.iter().map(|earlier| layer(&earlier.record, " (was)".to_owned(), Some(LineStyle::Solid))),
            )
            .chain([layer(&frame.record, String::new(), None)])
            .collect()
    }

    /// Reads a curve's values in this run, with its ticks in a second.
    fn read<T>(&self, editor: &Editor, curve: &Curve, read: impl FnOnce(&Series, f64) -> T) -> Option<T> {
        let record = lock(&self.record);
        let rate = f64::from(record.rules.tick_rate);
        match &curve.metric {
            Some(metric) => Some(read(record.curve(metric)?, rate)),
            None => Some(read(
                &editor.play.session.as_ref().filter(|_| self.suffix.is_empty())?.watched().as_ref()?.1,
                rate,
            )),
        }
    }
}

impl Plots {
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor) {
        self.drawn.clear();
        let Some((session, frame)) = editor.play.session.as_ref().zip(editor.play.recorded()) else {
            return advice(
                ui,
                "Press Play (F5). HP, resources, collisions and units are plotted here as the match runs.",
            );
        };
        let plots = views(&frame, session.watched().as_ref().map(|(unit, _)| *unit), ui.visuals());
        let columns = [4, 2].into_iter().find(|&count| ui.available_width() >= MIN_WIDTH * count as f32).unwrap_or(1);
        let height = ui.available_height() / (4 / columns) as f32 - ui.spacing().item_spacing.y;
        // A new playtest follows its own curves, however the last one's were zoomed.
        let is_new = self.playtest.replace(session.began) != Some(session.began);
        for (row, plots) in plots.chunks(columns).enumerate() {
            ui.columns(columns, |uis| {
                for (column, (ui, views)) in uis.iter_mut().zip(plots).enumerate() {
                    ui.set_max_height(height);
                    self.plot(ui, editor, &frame, row * columns + column, views, is_new);
                }
            });
        }
    }

    /// Gives the curves that are switched on.
    fn legend<'a>(&mut self, ui: &mut Ui, view: &'a View) -> Vec<&'a Curve> {
        let key = |curve: &Curve| (view.title.clone(), curve.name.clone());
        ui.spacing_mut().interact_size.y = 12.0;
        ui.spacing_mut().item_spacing = egui::vec2(10.0, 4.0);
        ui.horizontal_wrapped(|ui| {
            for curve in &view.curves {
                let is_shown = !self.hidden.contains(&key(curve));
                if legend::entry(ui, &curve.name, curve.color, curve.style, is_shown).clicked() {
                    _ = if is_shown { self.hidden.insert(key(curve)) } else { self.hidden.remove(&key(curve)) };
                }
            }
        });
        view.curves.iter().filter(|curve| !self.hidden.contains(&key(curve))).collect()
    }

    /// The list of views, and the menu for saving. Says whether the numbers are to be saved.
    fn heading(&mut self, ui: &mut Ui, index: usize, views: &[View], title: &str) -> bool {
        let mut saves_numbers = false;
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let picker =
                egui::ComboBox::from_id_salt(index).truncate().width(ui.available_width() - 22.0).selected_text(title);
            let picker = ui.scope(|ui| {
                ui.set_max_width(ui.available_width() - 22.0);
                picker.show_ui(ui, |ui| {
                    for (number, view) in views.iter().enumerate() {
                        ui.selectable_value(&mut self.chosen[index], number, &view.title);
                    }
                })
            });
            named(picker.inner.response, &format!("Plot {}", index + 1));
            egui::Popup::menu(&icon_button(ui, ICON_DOWNLOAD, &format!("Save plot {}", index + 1))).show(|ui| {
                saves_numbers = ui.button("Save as CSV…").clicked();
                if ui.button("Save as PNG…").clicked() {
                    self.posing = Some((index, ui.input(|input| input.time) + f64::from(ui.style().animation_time)));
                }
            });
        });
        saves_numbers
    }

    fn plot(&mut self, ui: &mut Ui, editor: &mut Editor, frame: &Frame, index: usize, views: &[View], is_new: bool) {
        let Some(view) = views.get(self.chosen[index]).or(views.first()) else {
            return advice(ui, "No team keeps a resource. Add one under the level's Teams.");
        };
        let saves_numbers = self.heading(ui, index, views, &view.title);
        let (curves, layers) = (self.legend(ui, view), Layer::all(editor, frame));
        let lines = || {
            layers
                .iter()
                .flat_map(|layer| curves.iter().map(move |&curve| (layer, curve, curve.name.clone() + &layer.suffix)))
        };
        let spread = frame.bands.as_ref().and_then(|bands| bands.spread());
        let (plot, columns, inks) = (
            axes::plot(ui, index, view.unit),
            ui.available_width() as usize,
            [ui.visuals().text_color(), legible(HIGHLIGHT, ui.visuals())],
        );
        ui.style_mut().text_styles.insert(egui::TextStyle::Body, egui::FontId::proportional(11.0));
        let shown = if is_new { plot.reset() } else { plot }.show(ui, |plot| {
            let seconds = if plot.auto_bounds().x { 0.0..=f64::from(u32::MAX) } else { plot.plot_bounds().range_x() };
            spread.iter().for_each(|spread| curves.iter().for_each(|curve| band(plot, frame, spread, curve)));
            for (layer, curve, name) in lines() {
                let points = layer.read(editor, curve, |series, rate| {
                    let points = series.points(seconds.start() * rate..=seconds.end() * rate, columns);
                    points.into_iter().map(|[tick, value]| [tick / rate, value]).collect::<Vec<_>>()
                });
                let Some(points) = points else { continue };
                let (width, opacity) = if layer.suffix.is_empty() { (1.5, 1.0) } else { (1.0, 0.5) };
                let line = Line::new(&name, points.clone()).color(curve.color.gamma_multiply(opacity));
                plot.line(line.style(layer.style.unwrap_or(curve.style)).width(width));
                self.drawn.push((format!("{}: {name}", view.title), points));
            }
            moments(plot, frame, inks);
            plot.pointer_coordinate()
        });
        let rate = f64::from(frame.rules.tick_rate);
        if let Some(point) = shown.inner.filter(|_| shown.response.clicked()) {
            editor.seek(Ticks((point.x * rate).round() as u32));
        }
        if saves_numbers {
            let columns = lines()
                .filter_map(|(layer, curve, name)| layer.read(editor, curve, |series, _| (name, series.clone())));
            let columns = columns.collect();
            export::save_numbers(editor, columns, rate);
        }
        if self.posing.is_some() {
            ui.ctx().request_repaint();
        }
        if self.posing.take_if(|(plot, due)| *plot == index && ui.input(|input| input.time > *due)).is_some() {
            export::save_picture(editor, ui.min_rect());
        }
    }
}

fn band(plot: &mut PlotUi, frame: &Frame, spread: &Spread, curve: &Curve) {
    let band = curve.metric.iter().flat_map(|metric| spread.band(metric));
    let (times, (lows, highs)): (Vec<_>, (Vec<_>, Vec<_>)) =
        band.map(|(tick, [low, high])| (frame.rules.seconds(tick), (f64::from(low), f64::from(high)))).unzip();
    if times.len() > 1 {
        plot.add(
            FilledArea::new("", &times, &lows, &highs).fill_color(curve.color.gamma_multiply(0.16)).allow_hover(false),
        );
    }
}

/// Marks where the run parts from the earlier one, and the moment that the map shows.
fn moments(plot: &mut PlotUi, frame: &Frame, [ink, highlight]: [Color32; 2]) {
    let line = |tick: Ticks| VLine::new("", frame.rules.seconds(tick)).allow_hover(false);
    if let Some(tick) = frame.earlier.as_ref().and_then(|earlier| earlier.first_difference) {
        plot.vline(line(tick).color(ink).style(LineStyle::dashed_dense()));
    }
    if frame.is_in_the_past() {
        plot.vline(line(frame.world.tick()).color(highlight));
    }
}
