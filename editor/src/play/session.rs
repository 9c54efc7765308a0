//! The window's end of a playtest.

use std::{
    sync::{
        Arc, MutexGuard,
        mpsc::{Receiver, Sender, channel},
    },
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use sandtable_content::{Change, FieldPath, Id, Project, Source};
use sandtable_render::Flash;
use sandtable_sim::{Command, Playtest, Script, UnitId};

use super::{
    History, Speed,
    log::Log,
    worker::{Frame, Request, Shared, Worker, lock},
};
use crate::document::Document;

const FLASH_TIME: Duration = Duration::from_millis(280);

/// How much of a change to the project the running match could take on.
pub(super) enum Followed {
    Fully,
    Partly,
    NotAtAll,
}

pub(crate) struct Session {
    pub log: Log,
    level: Id,
    began_with: Arc<Project>,
    /// Nothing until the level has been compiled.
    pub frame: Option<Arc<Frame>>,
    pub is_stopped: bool,
    pub began: Instant,
    requests: Sender<Request>,
    requests_sent: std::cell::Cell<u64>,
    shared: Arc<Shared>,
    thread: JoinHandle<()>,
    /// Nothing while paused.
    speed: Option<Speed>,
    /// The project as the playtest was last told it is, and the document's revision then.
    told: (Source, u64),
    watched: Option<UnitId>,
    flashes: Vec<(Instant, Flash)>,
}

impl Session {
    /// The document must have no errors. The playtest begins paused.
    pub fn start(ctx: &egui::Context, document: &Document, level: &Id, seed: u64) -> Self {
        let (requests, inbox) = channel();
        let shared = Arc::<Shared>::default();
        let (source, level_to_play, ctx, outbox) =
            (document.source().clone(), level.clone(), ctx.clone(), shared.clone());
        let thread = thread::spawn(move || {
            let playtest = Playtest::new(source, Some(&level_to_play), seed).expect("the document was checked");
            Worker::new(playtest, outbox, ctx).run(&inbox);
        });
        Self {
            log: Log::default(),
            level: level.clone(),
            began_with: document.project().clone(),
            frame: None,
            is_stopped: false,
            began: Instant::now(),
            requests,
            requests_sent: 0.into(),
            shared,
            thread,
            speed: None,
            told: (document.source().clone(), document.revision()),
            watched: None,
            flashes: Vec::new(),
        }
    }

    pub(super) fn send(&self, request: Request) {
        self.requests_sent.update(|sent| sent + 1);
        // A worker that is gone is noticed by `has_crashed`.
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

    /// Tunes the match to the document, once that is free of errors.
    pub(super) fn follow(&mut self, document: &Document) -> Followed {
        if self.told.1 == document.revision() || document.resolved().errors().next().is_some() {
            return Followed::Fully;
        }
        let mut changes = self.told.0.changes_to(document.source());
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
            let is_placed_unit = |path: &FieldPath| matches!(path.steps(), [kind, _, field, ..] if &**kind == "levels" && &**field == "units");
            if setting.as_ref().is_none_or(|(path, _)| is_placed_unit(path)) {
                followed = Followed::Partly;
            }
            setting.into_iter().for_each(|(path, value)| self.send(Request::Command(Command::tune(path, value))));
        }
        self.told = (document.source().clone(), document.revision());
        followed
    }

    /// Takes in what the worker has published, and returns what it has to tell the designer.
    pub(super) fn receive(&mut self) -> Vec<String> {
        let mut news = std::mem::take(&mut *lock(&self.shared.news));
        let now = Instant::now();
        self.log.append(&mut news.log);
        self.speed.take_if(|_| news.has_paused);
        self.frame = news.frame.map(Arc::new).or(self.frame.take());
        self.flashes.retain(|(since, _)| now - *since < FLASH_TIME);
        self.flashes.extend(news.flashes.into_iter().map(|flash| (now, flash)));
        news.messages
    }

    pub(super) fn has_crashed(&self) -> bool {
        self.thread.is_finished()
    }

    pub fn recording(&self) -> Receiver<(Script, u64)> {
        let (reply, recording) = channel();
        self.send(Request::Record(reply));
        recording
    }

    pub fn history(&self) -> MutexGuard<'_, History> {
        lock(&self.shared.history)
    }

    pub fn is_over(&self) -> bool {
        self.frame.as_ref().is_some_and(|frame| frame.world.outcome().is_some())
    }

    pub fn is_running(&self) -> bool {
        self.speed.is_some() && !self.is_over()
    }

    /// Whether the frame does not yet show everything that was asked for.
    pub fn is_behind(&self) -> bool {
        self.frame.as_ref().is_none_or(|frame| frame.requests_handled < self.requests_sent.get())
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
