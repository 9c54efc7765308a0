//! The window's end of a playtest.

use std::{
    sync::{
        Arc, MutexGuard,
        mpsc::{Receiver, Sender, channel},
    },
    time::{Duration, Instant},
};

use sandtable_content::{Change, FieldPath, Id, Project, Source};
use sandtable_render::Flash;
use sandtable_sim::{
    Command, UnitId,
    history::{Recipe, Series, Timeline},
};

use super::{
    Baseline, Frame, Speed, lock,
    worker::{News, Request, Shared, Worker},
};
use crate::{
    document::Document,
    editor::Editor,
    jobs::{Job, give_way_to_the_window},
};

const FLASH_TIME: Duration = Duration::from_millis(280);

/// How much of a change to the project the running match could take on.
pub(super) enum Followed {
    Fully,
    Partly,
    NotAtAll,
    /// It is a match of the Lab's.
    NoLonger,
}

/// The changes that turn one project into another, but for those to its name, notes, pins and experiments.
pub(crate) fn changes_in_play(from: &Source, to: &Source) -> Vec<Change> {
    let mut changes = from.changes_in_effect(to);
    changes.retain(Change::bears_on_play);
    changes
}

pub(crate) struct Session {
    pub level: Id,
    /// What the match is called, if it is one of the Lab's. It then has other values than the project, and follows no change.
    pub trial: Option<String>,
    /// The project as it was when the run was recorded, or last kept.
    pub recorded: Baseline,
    /// What the designer chose. See [`Self::reruns`].
    changes_from_start: bool,
    /// The project at the run's first tick.
    pub(super) began_as: Arc<Source>,
    began_with: Arc<Project>,
    /// Nothing until the level has been compiled.
    pub frame: Option<Arc<Frame>>,
    pub is_stopped: bool,
    pub began: Instant,
    requests: Sender<Request>,
    requests_sent: std::cell::Cell<u64>,
    shared: Arc<Shared>,
    /// It ends early only on a fault.
    fault: Job<String>,
    /// Nothing while paused.
    speed: Option<Speed>,
    /// The project as the playtest was last told it is, and the document's revision then.
    told: (Arc<Source>, Option<u64>),
    watched: Option<UnitId>,
    flashes: Vec<(Instant, Flash)>,
}

impl Session {
    /// The document must have no errors. The playtest begins paused.
    pub(super) fn start(editor: &Editor, recipe: impl FnOnce() -> Recipe + Send + 'static) -> Self {
        let (Editor { document, level, .. }, settings) = (editor, editor.play.settings);
        let source = Arc::new(document.source().clone());
        let (requests, inbox) = channel();
        let shared = Arc::<Shared>::default();
        let (ctx, outbox, home) = (editor.ctx.clone(), shared.clone(), editor.recovery.home.clone());
        let fault = Job::start(&editor.ctx, move || {
            give_way_to_the_window();
            let run = move || Worker::new(recipe(), settings, outbox, ctx).run(&inbox, home.as_deref());
            sandtable_sim::with_threads(None, run).unwrap_or_default()
        });
        Self {
            level: level.clone(),
            trial: None,
            recorded: Baseline::new(source.clone()),
            changes_from_start: false,
            began_as: source.clone(),
            began_with: document.project().clone(),
            frame: None,
            is_stopped: false,
            began: Instant::now(),
            requests,
            requests_sent: 0.into(),
            shared,
            fault,
            speed: None,
            told: (source, Some(document.revision())),
            watched: None,
            flashes: Vec::new(),
        }
    }

    pub(super) fn send(&self, request: Request) {
        self.requests_sent.update(|sent| sent + 1);
        // A worker that is gone is noticed by `fault`.
        _ = self.requests.send(request);
    }

    pub(super) fn run_at(&mut self, speed: Option<Speed>) {
        self.speed = speed;
        self.send(Request::Run(speed));
    }

    pub(super) fn watch(&mut self, unit: UnitId) {
        if self.watched.replace(unit) != Some(unit) {
            self.send(Request::Watch(unit));
        }
    }

    pub fn can_go_on(&self) -> bool {
        !self.is_stopped && !self.is_over()
    }

    /// Whether a change plays the whole run again. Once the match is over or stopped, that is all that it can do.
    pub fn reruns(&self) -> bool {
        self.trial.is_none() && (self.changes_from_start || !self.can_go_on())
    }

    /// From the start, the changes that were already made count too.
    pub fn apply_changes(&mut self, from_start: bool) {
        self.changes_from_start = from_start;
        if from_start {
            self.told = (self.began_as.clone(), None);
        }
    }

    /// Tunes the match to the document, or plays it again, once that is free of errors.
    pub(super) fn follow(&mut self, document: &Document) -> Followed {
        let is_sound = document.resolved().is_sound();
        if self.told.1 == Some(document.revision()) || !is_sound {
            return Followed::Fully;
        }
        let mut changes = changes_in_play(&self.told.0, document.source());
        if self.trial.is_some() {
            self.told.1 = Some(document.revision());
            return if changes.is_empty() { Followed::Fully } else { Followed::NoLonger };
        }
        if self.reruns() {
            if !changes.is_empty() && document.project().levels.contains_key(&self.level) {
                self.send(Request::WhatIf(Box::new((document.source().clone(), document.resolved().clone()))));
                (self.changes_from_start, self.began_with) = (true, document.project().clone());
                self.began_as = document.source().clone().into();
                self.told.0 = self.began_as.clone();
            }
            self.told.1 = Some(document.revision());
            return Followed::Fully;
        }
        // Tiles that take a generator's place would never reach the match, which would be left without ground.
        let is_painted = changes.iter().any(|change| matches!(change, Change::Layer(..)));
        let is_gone = |change: &Change| match change {
            Change::Value(path, None) => is_painted && path.last() == "generated",
            change => matches!(change, Change::File(_, None)),
        };
        if changes.iter().any(is_gone) || !self.began_with.allows_tuning_to(document.project(), &self.level) {
            return Followed::NotAtAll;
        }
        // Each command must leave the project whole, so new definitions come before what names them.
        changes.sort_by_key(|change| {
            std::cmp::Reverse(if let Change::File(key, _) = change { Some(key.kind) } else { None })
        });
        let mut followed = Followed::Fully;
        for setting in changes.iter().map(Change::as_setting) {
            let is_starting_state = |path: &FieldPath| {
                matches!(path.steps(), [kind, _, field, ..] if &**kind == "levels"
                && (matches!(&**field, "units" | "nodes") || matches!(path.last(), "capital_troops" | "node_troops")))
            };
            if setting.as_ref().is_none_or(|(path, _)| is_starting_state(path)) {
                followed = Followed::Partly;
            }
            setting.into_iter().for_each(|(path, value)| self.send(Request::Command(Command::tune(path, value))));
        }
        self.told = (document.source().clone().into(), Some(document.revision()));
        followed
    }

    /// Takes in what the worker has published, and returns the rest.
    pub(super) fn receive(&mut self) -> News {
        let mut news = std::mem::take(&mut *lock(&self.shared.news));
        let now = Instant::now();
        self.recorded.poll();
        self.frame = news.frame.take().map(Arc::new).or(self.frame.take());
        // The worker pauses by itself at a block, and when its memory is full.
        if self
            .frame
            .as_ref()
            .is_some_and(|frame| frame.is_paused && frame.requests_handled == self.requests_sent.get())
        {
            self.speed = None;
        }
        self.flashes.retain(|(since, _)| now - *since < FLASH_TIME);
        self.flashes.extend(news.flashes.drain(..).map(|flash| (now, flash)));
        news
    }

    /// What to tell the designer, once, if the playtest has broken down.
    pub(super) fn fault(&mut self) -> Option<String> {
        let unforeseen = || "The playtest stopped on a fault in Sandtable. Your project is untouched.".to_owned();
        self.fault.poll().or_else(|| (!self.fault.is_running()).then(unforeseen))
    }

    /// Has the worker look at the run.
    pub fn ask<T: Send + 'static>(&self, look: fn(&Timeline) -> T) -> Receiver<T> {
        let (reply, answer) = channel();
        self.send(Request::Look(Box::new(move |timeline| _ = reply.send(look(timeline)))));
        answer
    }

    pub fn watched(&self) -> MutexGuard<'_, Option<(UnitId, Series)>> {
        lock(&self.shared.watched)
    }

    pub fn is_over(&self) -> bool {
        self.frame.as_ref().is_some_and(|frame| frame.world.outcome().is_some())
    }

    pub fn is_running(&self) -> bool {
        self.speed.is_some() && !self.is_over()
    }

    /// Whether the frame does not yet show everything that was asked for.
    pub fn is_behind(&self) -> bool {
        self.frame
            .as_ref()
            .is_none_or(|frame| frame.is_catching_up || frame.requests_handled < self.requests_sent.get())
    }

    /// How far the clock is from the frame's tick toward the next, from 0 to 1.
    pub fn progress(&self) -> f32 {
        let running = self.frame.as_ref().zip(self.speed).filter(|_| self.is_running());
        running
            .map_or(1.0, |(frame, speed)| (frame.at.elapsed().as_secs_f32() * speed.0 as f32 / frame.rules.dt).min(1.0))
    }

    /// Each flash, and its age from 0 to 1.
    pub fn flashes(&self) -> impl ExactSizeIterator<Item = (Flash, f32)> {
        self.flashes.iter().map(|(since, flash)| (*flash, since.elapsed().div_duration_f32(FLASH_TIME).min(1.0)))
    }
}
