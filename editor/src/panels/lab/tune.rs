//! A search for a value: what has been tried, and the answer.

use egui::{RichText, Ui};
use egui_plot::{HLine, LineStyle, MarkerShape, Points};
use sandtable_content::defs::Method;
use sandtable_lab::{
    Study,
    methods::{Answer, Search},
};

use super::{Click, describe, sweep};
use crate::{
    editor::Editor,
    theme::{HIGHLIGHT, legible},
};

pub(super) fn show(ui: &mut Ui, editor: &mut Editor, study: &Study, search: &Search) -> Click {
    let answer = search.answer();
    let click = answer.and_then(|answer| ui.horizontal_wrapped(|ui| verdict(ui, editor, answer)).inner);
    let place = |probe: &sandtable_lab::methods::Probe| probe.settings[0].1.as_f64().unwrap_or(probe.share);
    let mut known: Vec<_> = search.probes.iter().map(|probe| (place(probe), probe.estimate)).collect();
    known.sort_by(|a, b| a.0.total_cmp(&b.0));
    let settings = study.settings(0);
    let others = if settings.len() > 1 { ", with the other fields in step" } else { "" };
    let (color, ink) = (ui.visuals().hyperlink_color, ui.visuals().text_color());
    let plot =
        sweep::plot(ui, "tune", editor.describe(&settings[0].0) + others, sweep::axis_title(study, &study.outcome));
    let bounds = match &study.experiment.method {
        Method::Tune(tune) => tune.fields.first(),
        _ => None,
    };
    let plot = bounds.into_iter().fold(plot, |plot, field| plot.include_x(field.from.0).include_x(field.to.0));
    let (plot, highlight) = (sweep::with_room_for(plot, &study.outcome), legible(HIGHLIGHT, ui.visuals()));
    plot.include_y(search.target).show(ui, |plot| {
        plot.hline(HLine::new("", search.target).color(ink).style(LineStyle::dashed_dense()));
        sweep::curve(plot, color, &known);
        if let Some(probe) = answer.and_then(Answer::probe) {
            let point = Points::new("", [place(probe), probe.estimate.value]).shape(MarkerShape::Diamond);
            plot.points(point.radius(8.0).color(highlight));
        }
    });
    click
}

fn verdict(ui: &mut Ui, editor: &mut Editor, answer: &Answer) -> Click {
    let title = answer.probe().map(|probe| describe(editor, &probe.settings)).unwrap_or_default();
    if let Some(settings) = answer.settings() {
        let is_applied = settings.iter().all(|(path, value)| editor.project().get(path).as_ref() == Ok(value));
        if ui
            .add_enabled(!is_applied, egui::Button::new("Apply"))
            .on_disabled_hover_text("The project has these values")
            .clicked()
        {
            editor.edit(&format!("Tune {title}"), |source| {
                settings.iter().try_for_each(|(path, value)| source.set(path, value.clone()))
            });
        }
    }
    let is_watched = answer.probe().is_some() && ui.button("Watch").clicked();
    ui.label(RichText::new(answer.in_words_for(&title)).strong());
    is_watched.then_some((0, title))
}
