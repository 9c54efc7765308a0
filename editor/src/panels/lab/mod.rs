//! Runs the project's experiments, and shows their results as they come in.

mod bars;
mod matrix;
mod sweep;
mod tune;

use egui::{Align, Button, Layout, RichText, Ui};
use egui_material_icons::icons::*;
use sandtable_content::{DefKey, Id, Kind, defs::Experiment, fields::in_words};
use sandtable_lab::{
    Study,
    methods::Design,
    text::{plain, rounded},
};
use serde_json::json;

use crate::{
    editor::Editor,
    files::Question,
    lab::Run,
    widgets::{advice, clock, icon_button, named, picker, quoted, with_icon},
};

#[derive(Default)]
pub(super) struct Lab {
    /// What was last drawn, so that its choices are dropped with it.
    shown: Option<Id>,
    sweep: sweep::View,
    matrix: matrix::View,
    /// Which of a point's matches a click shows, less 1.
    match_index: u32,
}

/// The variant that was clicked, and what to call its match.
type Click = Option<(usize, String)>;

impl Lab {
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor) {
        let project = editor.project();
        let selected = editor.selected_definition().filter(|key| key.kind == Kind::Experiment).map(|key| key.id);
        let mut candidates =
            selected.into_iter().chain(editor.lab.chosen.take()).chain(project.experiments.keys().cloned());
        editor.lab.chosen = candidates.find(|id| project.experiments.contains_key(id));
        if self.shown != editor.lab.chosen {
            *self = Self { shown: editor.lab.chosen.clone(), ..Self::default() };
        }
        ui.horizontal(|ui| self.toolbar(ui, editor));
        ui.separator();
        let Some((id, experiment)) = self.shown.as_ref().and_then(|id| project.experiments.get_key_value(id)) else {
            return advice(
                ui,
                "One playtest is an anecdote. Press New to ask a question of many matches, or right-click any slider to sweep it.",
            );
        };
        // Out of the editor while it is drawn, since a click edits or plays.
        let Some(run) = editor.lab.runs.remove(id) else {
            let about = if experiment.description.is_empty() {
                String::new()
            } else {
                format!("{}\n\n", experiment.description)
            };
            return advice(ui, &format!("{about}Set it up in the inspector, then press Run."));
        };
        self.results(ui, editor, experiment, &run);
        editor.lab.runs.insert(id.clone(), run);
    }

    fn toolbar(&mut self, ui: &mut Ui, editor: &mut Editor) {
        let project = editor.project();
        let title = |id: &Id| project.title(&DefKey::new(Kind::Experiment, id.clone()));
        let mut chosen = self.shown.clone();
        ui.scope(|ui| {
            ui.spacing_mut().combo_width = 180.0;
            ui.set_max_width(180.0);
            picker(ui, "Experiment", &mut chosen, project.experiments.keys().map(|id| (id, title(id))));
        });
        if let Some(id) = chosen
            .clone()
            .filter(|_| chosen != self.shown || icon_button(ui, ICON_TUNE, "Set it up in the inspector").clicked())
        {
            editor.choose(&DefKey::new(Kind::Experiment, id).path());
        }
        egui::Popup::menu(&named(ui.button(with_icon(ICON_ADD, "New")), "New in the Lab"))
            .show(|ui| new_menu(ui, editor));
        let Some(id) = &self.shown else { return };
        let button = |ui: &mut Ui, icon, name: &str| {
            named(ui.add(Button::new(with_icon(icon, name))), &format!("{name} the experiment"))
        };
        let can_resume = |run: &Run| {
            let is_current = run.error.is_none() && !run.is_stale(&editor.document, &project.experiments[id]);
            is_current && run.study().is_some_and(|study| !study.is_finished())
        };
        if editor.lab.is_running() {
            if button(ui, ICON_STOP, "Stop").on_hover_text("What has finished is kept").clicked() {
                editor.lab.stop();
            }
        } else if editor.lab.runs.get(id).is_some_and(can_resume) {
            if button(ui, ICON_PLAY_ARROW, "Resume").clicked() {
                editor.lab.runs.get_mut(id).into_iter().for_each(|run| run.go_on(ui.ctx()));
            }
        } else if button(ui, ICON_PLAY_ARROW, "Run").clicked() {
            editor.run_experiment(id);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            expectations_menu(ui, editor);
            let Some((run, study)) = editor.lab.runs.get(id).and_then(|run| Some((run, run.study()?))) else { return };
            let table = icon_button(ui, ICON_DOWNLOAD, "Save the results as CSV").clicked().then(|| study.to_csv());
            drop(study);
            let report =
                run.report().filter(|_| icon_button(ui, ICON_ARTICLE, "Save a report as a web page").clicked());
            run.study().into_iter().for_each(|study| progress(ui, run, &study));
            if let Some(write) = report {
                editor.ask_to_write(Question::FileToWrite("report.html"), |path| write(path).map(|()| None));
            }
            if let Some(table) = table {
                editor.ask_to_write(Question::FileToWrite("results.csv"), |path| {
                    Ok(sandtable_content::replace_file(path, table?.as_ref()).map(|()| None)?)
                });
            }
        });
    }

    fn results(&mut self, ui: &mut Ui, editor: &mut Editor, experiment: &Experiment, run: &Run) {
        let warn = |ui: &mut Ui, text: &str| {
            ui.add(egui::Label::new(RichText::new(text).color(ui.visuals().warn_fg_color)).wrap())
        };
        if let Some(error) = &run.error {
            warn(ui, &with_icon(ICON_ERROR, &quoted(&in_words(error))));
        }
        let Some(mut study) = run.study() else { return };
        if run.is_stale(&editor.document, experiment) {
            warn(ui, &with_icon(ICON_HISTORY, "These results are from before your last change. Run it again."));
        }
        study.experiment.expectations.clone_from(&experiment.expectations);
        verdicts(ui, &study);
        ui.horizontal_wrapped(|ui| {
            match &study.design {
                Design::Sweep(grid) => self.sweep.choices(ui, editor, &study, grid),
                _ => _ = ui.strong(study.heading(&study.outcome)),
            }
            ui.weak("· a click plays seed");
            let mut number = self.match_index + 1;
            named(ui.add(egui::DragValue::new(&mut number).range(1..=study.experiment.seeds.0)), "Match to watch");
            self.match_index = number - 1;
        });

        let click = match &study.design {
            Design::Sweep(grid) => self.sweep.show(ui, editor, &study, grid),
            Design::Duel(duel) => self.matrix.show(ui, editor, &study, duel),
            Design::Effects(effects) => bars::effects(ui, editor, &study, effects),
            Design::Tune(search) => tune::show(ui, editor, &study, search),
        };
        if let Some((variant, title)) = click {
            editor.watch_trial(&study, variant, self.match_index + 1, title);
        }
    }
}

fn new_menu(ui: &mut Ui, editor: &mut Editor) {
    let presets = [
        ("Matches", "Play the project as it is, over many seeds", json!({"sweep": {}})),
        ("Sweep", "Plot an outcome against the values of one field or two", json!({"sweep": {"vary": [{}]}})),
        ("Unit duel", "Set each unit against each other", json!({"unit_duel": {}})),
        ("Card duel", "Set each card against each other, at equal cost", json!({"card_duel": {"equal_cost": true}})),
        ("Deck", "Find what each card does to a deck's win rate", json!({"deck": {}})),
        ("Tune", "Find the value at which an outcome meets a target", json!({"tune": {"fields": [{}]}})),
        ("Sensitivity", "Find the fields that move an outcome most", json!({"sensitivity": {}})),
    ];
    for (name, about, method) in presets {
        if named(ui.add(Button::new(name).right_text(RichText::new(about).weak())), &format!("New {name}")).clicked() {
            editor.new_experiment(name, method);
        }
    }
}

fn progress(ui: &mut Ui, run: &Run, study: &Study) {
    let [done, whole] = study.progress();
    if study.is_finished() {
        ui.weak(format!("{done} matches"));
        return;
    }
    let left = run.time_left([done, whole]).filter(|_| run.is_running());
    let left = left.map(|left| format!(", {} left", clock(left.as_secs_f64().ceil()))).unwrap_or_default();
    ui.add(
        egui::ProgressBar::new(done as f32 / whole as f32)
            .corner_radius(3)
            .text(format!("{done} of {whole} matches{left}")),
    );
}

fn mark(ui: &Ui, is_met: Option<bool>) -> RichText {
    let (icon, color) = match is_met {
        Some(true) => (ICON_CHECK_CIRCLE, egui::Color32::from_rgb(0x3f, 0xb8, 0x7a)),
        Some(false) => (ICON_CANCEL, ui.visuals().error_fg_color),
        None => (ICON_PENDING, ui.visuals().weak_text_color()),
    };
    RichText::new(icon.codepoint).color(color)
}

fn verdicts(ui: &mut Ui, study: &Study) {
    match study.verdicts() {
        Ok(verdicts) => {
            for verdict in verdicts {
                let is_met = study.is_finished().then(|| verdict.is_met());
                let state = is_met.map_or("So far", |is_met| if is_met { "Holds" } else { "Fails" });
                ui.horizontal(|ui| {
                    ui.label(mark(ui, is_met));
                    ui.add(egui::Label::new(format!("{state}: {verdict}")).truncate());
                });
            }
        }
        Err(error) => _ = ui.colored_label(ui.visuals().warn_fg_color, format!("An expectation is wrong: {error}.")),
    }
}

/// How each experiment that expects something has fared, and a way to run them all.
fn expectations_menu(ui: &mut Ui, editor: &mut Editor) {
    let project = editor.project();
    let expecting: Vec<_> = project.experiments.iter().filter(|(_, it)| !it.expectations.is_empty()).collect();
    let button = named(
        ui.add_enabled(!expecting.is_empty(), Button::new(with_icon(ICON_CHECKLIST, "Expectations"))),
        "Expectations menu",
    );
    let button = button.on_disabled_hover_text("Add one to an experiment, in the inspector");
    egui::Popup::menu(&button).close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        if ui.button("Check them all").clicked() {
            editor.lab.stop();
            editor.lab.queue = expecting.iter().rev().map(|(id, _)| (*id).clone()).collect();
            ui.ctx().request_repaint();
        }
        ui.separator();
        for (id, experiment) in expecting {
            let run = editor.lab.runs.get(id).filter(|run| !run.is_stale(&editor.document, experiment));
            let is_met = run.and_then(|run| match run.study() {
                _ if run.error.is_some() => Some(false),
                Some(mut study) if study.is_finished() => {
                    study.experiment.expectations.clone_from(&experiment.expectations);
                    Some(study.verdicts().is_ok_and(|verdicts| verdicts.iter().all(|verdict| verdict.is_met())))
                }
                _ => None,
            });
            let key = DefKey::new(Kind::Experiment, id.clone());
            let name = format!(
                "{}: {}",
                project.title(&key),
                is_met.map_or("not checked", |is_met| if is_met { "holds" } else { "fails" })
            );
            if named(ui.button((mark(ui, is_met), name.clone())), &name).clicked() {
                editor.choose(&key.path());
                ui.close();
            }
        }
    });
}

/// What some settings are called in the editor.
fn describe(editor: &Editor, settings: &[(sandtable_content::FieldPath, serde_json::Value)]) -> String {
    let shown = |value: &serde_json::Value| {
        value.as_f64().map_or_else(|| plain(value), |number| rounded(number, 4).to_string())
    };
    let each = settings.iter().map(|(path, value)| format!("{} = {}", editor.describe(path), shown(value)));
    each.reduce(|a, b| format!("{a}, {b}")).unwrap_or("As it is".to_owned())
}

/// A heatmap's fill for a share from 0 to 1, and the ink that reads on it.
fn shade(share: f64) -> [egui::Color32; 2] {
    let ([red, green, blue], is_bright) = sandtable_lab::report::shade(share);
    [egui::Color32::from_rgb(red, green, blue), if is_bright { egui::Color32::BLACK } else { egui::Color32::WHITE }]
}
