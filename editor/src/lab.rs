//! The experiments that have been run, each on threads of its own.

use std::{
    cell::Cell,
    collections::BTreeMap,
    path::Path,
    sync::{Arc, Mutex, MutexGuard, OnceLock, atomic::Ordering},
    time::{Duration, Instant},
};

use anyhow::Result;
use sandtable_content::{
    Change, DefKey, FieldPath, Id, Kind, Source,
    defs::{Experiment, Method},
    fields::{Number, Shape},
    replace_file,
};
use sandtable_lab::{Control, Shard, Study, methods::Design, report::Report, rows, text::rounded};
use serde_json::{Value, json};
use tempfile::{NamedTempFile, TempPath};

use crate::{
    document::Document,
    editor::Editor,
    jobs::{Job, give_way_to_the_window},
    panels::Panel,
    play::{changes_in_play, lock},
};

#[derive(Default)]
pub(crate) struct Lab {
    /// The experiment that the panel shows.
    pub chosen: Option<Id>,
    pub runs: BTreeMap<Id, Run>,
    /// Experiments that are run one after another, from the last.
    pub queue: Vec<Id>,
    /// The name and text of a table that the Stats panel is to import.
    pub table: Option<(String, String)>,
}

/// One experiment on the project as it was when it began. Dropping it stops it.
pub(crate) struct Run {
    source: Source,
    experiment: Arc<Experiment>,
    study: Arc<OnceLock<Mutex<Study>>>,
    /// A sweep's matches, in the file that the command line would write.
    matches: Arc<Mutex<Option<MatchFile>>>,
    /// The revision that was last compared with, and whether it plays other matches.
    staleness: Cell<Option<(u64, bool)>>,
    control: Control,
    job: Job<Result<(), String>>,
    pub error: Option<String>,
    /// When it was last set going, and the matches that it had by then.
    since: (Instant, u64),
}

/// It is on the disk since a sweep may have millions of rows.
struct MatchFile {
    rows: rows::Writer,
    path: TempPath,
}

impl MatchFile {
    fn new(source: Source, experiment: &Experiment) -> Result<Self> {
        let path = NamedTempFile::new()?.into_temp_path();
        // A writer has its study play point by point, and the one that is shown must fill in all points together.
        let rows = rows::Writer::open(&path, &mut Study::new(source, experiment)?, Shard::WHOLE, false)?;
        Ok(Self { rows, path })
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        self.stop();
    }
}

impl Run {
    pub fn study(&self) -> Option<MutexGuard<'_, Study>> {
        self.study.get().map(lock)
    }

    pub fn is_running(&self) -> bool {
        self.job.is_running()
    }

    pub fn stop(&self) {
        self.control.stop.store(true, Ordering::Relaxed);
    }

    pub fn go_on(&mut self, ctx: &egui::Context) {
        (self.control, self.since) =
            (Control::default(), (Instant::now(), self.study().map_or(0, |study| study.progress()[0])));
        let (source, experiment) = (self.source.clone(), self.experiment.clone());
        let (cell, control, matches) = (self.study.clone(), self.control.clone(), self.matches.clone());
        let work = move || {
            give_way_to_the_window();
            let study = match cell.get() {
                Some(study) => study,
                None => {
                    let study = Study::new(source.clone(), &experiment)?;
                    if let Design::Sweep(_) = study.design {
                        *lock(&matches) = Some(MatchFile::new(source, &experiment)?);
                    }
                    cell.get_or_init(|| study.into())
                }
            };
            Study::run(study, &control, |study, (job, played)| {
                lock(&matches).iter_mut().try_for_each(|file| file.rows.write(study, job, played))
            })
        };
        self.job = Job::start(ctx, move || work().map_err(|error| format!("{error:#}")));
    }

    /// What writes the page of `sandtable report`, if this is a sweep that is at rest and has played something.
    pub fn report(&self) -> Option<impl FnOnce(&Path) -> Result<()> + use<>> {
        let matches = self.matches.clone();
        let has_rows = !self.is_running() && self.study()?.progress()[0] > 0 && lock(&matches).is_some();
        has_rows.then_some(move |page: &Path| {
            let file = lock(&matches).as_ref().map(|file| file.path.to_path_buf());
            Ok(replace_file(page, Report::merge(file.as_slice())?.to_html().as_ref())?)
        })
    }

    pub fn time_left(&self, [done, whole]: [u64; 2]) -> Option<Duration> {
        let (began, earlier) = self.since;
        Duration::try_from_secs_f64(began.elapsed().as_secs_f64() * (whole - done) as f64 / (done - earlier) as f64)
            .ok()
    }

    /// Whether other matches would be played now.
    pub fn is_stale(&self, document: &Document, experiment: &Experiment) -> bool {
        let known = self.staleness.get().filter(|(revision, _)| *revision == document.revision());
        let is_stale = known.map_or_else(|| self.differs_from(document.source(), experiment), |(_, is_stale)| is_stale);
        self.staleness.set(Some((document.revision(), is_stale)));
        is_stale
    }

    fn differs_from(&self, source: &Source, experiment: &Experiment) -> bool {
        let played =
            |it: &Experiment| (it.level.clone(), it.method.clone(), it.outcome.clone(), it.seeds, it.time_limit);
        // A search sets its own fields in every match, so applying its answer changes none of them.
        let tuned = if let Method::Tune(tune) = &experiment.method { &tune.fields[..] } else { &[] };
        let is_tuned = |change: &Change| matches!(change, Change::Value(path, _) if tuned.iter().any(|field| field.path == path.to_string()));
        played(experiment) != played(&self.experiment) || !changes_in_play(&self.source, source).iter().all(is_tuned)
    }
}

impl Lab {
    pub fn is_running(&self) -> bool {
        !self.queue.is_empty() || self.runs.values().any(Run::is_running)
    }

    pub fn stop(&mut self) {
        self.queue.clear();
        self.runs.values().for_each(Run::stop);
    }
}

/// From half of a value to one and a half times it, as far as the field allows.
pub(crate) fn range_around(number: &Number, value: Option<f64>) -> [Value; 2] {
    let ends = match value.filter(|&value| value != 0.0) {
        Some(value) => [value - value.abs() / 2.0, value + value.abs() / 2.0],
        None => [0.0, number.slider_max / 2.0],
    };
    ends.map(|end| if number.integer { end.round() } else { rounded(end, 4) }.clamp(number.min, number.max).into())
}

impl Editor {
    /// Takes in finished runs, and starts the next that is waiting.
    pub fn tend_lab(&mut self) {
        let project = self.project();
        self.lab.runs.retain(|id, _| project.experiments.contains_key(id));
        for run in self.lab.runs.values_mut().filter(|run| run.is_running()) {
            let ending = run.job.poll();
            if !run.is_running() {
                run.error = ending.unwrap_or(Err("The experiment stopped on a fault in Sandtable.".into())).err();
            }
        }
        if self.lab.runs.values().any(Run::is_running) {
            self.ctx.request_repaint_after(Duration::from_millis(120));
        } else if let Some(id) = self.lab.queue.pop() {
            self.run_experiment(&id);
        }
    }

    /// Begins afresh, and stops any other.
    pub fn run_experiment(&mut self, id: &Id) {
        self.document.end_gesture();
        let Some(experiment) = self.project().experiments.get(id).cloned() else { return };
        self.lab.runs.values().for_each(Run::stop);
        let mut run = Run {
            source: self.document.source().clone(),
            experiment,
            study: Arc::default(),
            matches: Arc::default(),
            staleness: Cell::default(),
            control: Control::default(),
            job: Job::default(),
            error: None,
            since: (Instant::now(), 0),
        };
        run.go_on(&self.ctx);
        self.lab.runs.insert(id.clone(), run);
        self.ctx.request_repaint();
    }

    /// Makes an experiment on the open level, and shows it.
    pub fn new_experiment(&mut self, name: &str, method: Value) -> Option<Id> {
        let project = self.project();
        let id = Id::from_name(name).unused(|id| project.experiments.contains_key(id));
        let path = DefKey::new(Kind::Experiment, id.clone()).path();
        let level = Some(&self.level).filter(|&level| Some(level) != project.first_level() && !level.is_empty());
        // Duels hardly vary, and a test of every field is long.
        let seeds = match serde_json::from_value(method.clone()) {
            Ok(Method::UnitDuel(_) | Method::CardDuel(_)) => json!(10),
            Ok(Method::Sensitivity(_)) => json!(20),
            _ => Value::Null,
        };
        let mut experiment = json!({"level": level, "method": method, "seeds": seeds});
        experiment.as_object_mut()?.retain(|_, value| !value.is_null());
        self.edit(&format!("Create {id}"), |source| source.set(&path, experiment))?;
        self.choose(&path);
        self.wanted_panels.push(Panel::Lab);
        Some(id)
    }

    /// The Lab's part of a field's right-click menu.
    pub fn lab_menu(&mut self, ui: &mut egui::Ui, path: &FieldPath) {
        let is_in_play =
            DefKey::split(path).is_some_and(|(key, _)| !matches!(key.kind, Kind::Project | Kind::Experiment));
        let (Ok(shape), true) = (path.shape(), is_in_play) else { return };
        let name = self.describe(path).replace(" › ", " ");
        let Some(mut axis) = self.axis_over(path) else { return };
        if ui.button("Sweep in the Lab").on_hover_text("Play many matches with other values of this").clicked() {
            let id = self.new_experiment(&format!("sweep {name}"), json!({"sweep": {"vary": [axis]}}));
            id.into_iter().for_each(|id| self.run_experiment(&id));
        } else if let Shape::Number(_) = shape.present()
            && ui.button("Tune in the Lab").on_hover_text("Find the value at which an outcome meets a target").clicked()
        {
            self.new_experiment(&format!("tune {name}"), json!({"tune": {"fields": [axis.take()]}}));
        }
    }

    /// The values that are worth trying first for a field, if it has any.
    pub fn axis_over(&self, path: &FieldPath) -> Option<Value> {
        let words = |words: Vec<String>| Some(json!({"path": path, "values": words}));
        match path.shape().ok()?.present() {
            Shape::Number(number) => {
                let [from, to] = range_around(number, self.project().get(path).ok().and_then(|value| value.as_f64()));
                Some(json!({"path": path, "from": from, "to": to}))
            }
            Shape::Switch => words(vec!["false".into(), "true".into()]),
            Shape::Choice(group) if group.fields.iter().all(|field| matches!(field.shape, Shape::Nothing)) => {
                words(group.fields.iter().map(|field| field.name.clone()).collect())
            }
            _ => None,
        }
    }

    /// Plays one of a variant's matches on the map.
    pub fn watch_trial(&mut self, study: &Study, variant: usize, number: u32, title: String) {
        match study.recipe(variant, number) {
            Ok(recipe) if self.project().levels.contains_key(&recipe.start.rules().level) => {
                self.show_trial(recipe, title)
            }
            Ok(_) => self.notices.error("The level of that match is no longer in the project."),
            Err(error) => self.notices.error(format!("{error:#}")),
        }
    }
}
