//! The thread that runs a playtest against the clock, and publishes what it sees.

use std::{
    sync::{
        Arc, Mutex, PoisonError,
        mpsc::{Receiver, RecvTimeoutError, Sender},
    },
    time::{Duration, Instant},
};

use sandtable_render::Flash;
use sandtable_sim::{Command, Event, Metric, Playtest, Rules, Script, UnitId, World};

use super::{History, Series, Speed, log::Log};

/// At full speed, how long ticks run before requests are looked at and a frame is published.
const BATCH: Duration = Duration::from_millis(12);
/// Flashes and refusals past this many are dropped until the window has taken the others.
const BACKLOG: usize = 512;

pub(crate) enum Request {
    /// With no speed, pause.
    Run(Option<Speed>),
    Step,
    Command(Command),
    Watch(UnitId),
    /// The ids of the blocks whose firing pauses the match.
    PauseAt(Vec<sandtable_content::Id>),
    /// Asks for the script that plays the match so far, and the hash that it must give.
    Record(Sender<(Script, u64)>),
}

/// The match at one moment.
pub(crate) struct Frame {
    pub rules: Arc<Rules>,
    pub world: World,
    /// Commands that will run with the next tick.
    pub waiting: Vec<Command>,
    /// When its tick was played.
    pub at: Instant,
    pub requests_handled: u64,
}

impl Frame {
    /// Any other resource is a score, such as lives or crowns.
    pub fn pays_for_cards(&self, resource: sandtable_sim::ResourceKind) -> bool {
        self.rules.cards.keys().any(|card| self.rules.cards[card].resource == Some(resource))
    }
}

#[derive(Default)]
pub(super) struct News {
    pub frame: Option<Frame>,
    pub flashes: Vec<Flash>,
    pub messages: Vec<String>,
    pub log: Log,
    /// A block has fired that the match was to pause at.
    pub has_paused: bool,
}

/// Each lock is held only to move a few values, so the window never waits for a tick.
#[derive(Default)]
pub(super) struct Shared {
    pub news: Mutex<News>,
    pub history: Mutex<History>,
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) struct Worker {
    playtest: Playtest,
    shared: Arc<Shared>,
    ctx: egui::Context,
    /// The time that a tick takes on the clock, unless paused.
    tick_length: Option<Duration>,
    last_tick: Instant,
    requests_handled: u64,
    /// The rules that `metrics` were listed for.
    measured: Option<Arc<Rules>>,
    metrics: Vec<Metric>,
    values: Vec<f64>,
    pauses_at: Vec<sandtable_content::Id>,
    news: News,
}

impl Worker {
    pub fn new(playtest: Playtest, shared: Arc<Shared>, ctx: egui::Context) -> Self {
        let (metrics, values, news) = Default::default();
        Self {
            playtest,
            shared,
            ctx,
            tick_length: None,
            last_tick: Instant::now(),
            requests_handled: 0,
            measured: None,
            metrics,
            values,
            pauses_at: Vec::new(),
            news,
        }
    }

    /// Returns when the session is dropped.
    pub fn run(mut self, requests: &Receiver<Request>) {
        self.measure();
        loop {
            self.publish();
            let wait = self.next_tick().map_or(Duration::MAX, |due| due.saturating_duration_since(Instant::now()));
            match requests.recv_timeout(wait) {
                Ok(first) => std::iter::once(first).chain(requests.try_iter()).for_each(|request| self.handle(request)),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
            let batch_end = Instant::now() + BATCH;
            while let (Some(due), now) = (self.next_tick(), Instant::now())
                && due <= now
                && now < batch_end
            {
                self.tick();
                // A machine that cannot keep up plays slower, and does not race to catch up later.
                self.last_tick = due.max(now.checked_sub(BATCH * 4).unwrap_or(now));
            }
        }
    }

    fn next_tick(&self) -> Option<Instant> {
        self.tick_length.filter(|_| self.playtest.world().outcome().is_none()).map(|length| self.last_tick + length)
    }

    fn handle(&mut self, request: Request) {
        self.requests_handled += 1;
        match request {
            Request::Run(speed) => {
                self.tick_length =
                    speed.map(|speed| Duration::from_secs_f64(f64::from(self.playtest.rules().dt) / speed.0));
                let now = Instant::now();
                self.last_tick = now.checked_sub(self.tick_length.unwrap_or_default()).unwrap_or(now);
            }
            Request::Step if self.playtest.world().outcome().is_none() => self.tick(),
            Request::Step => {}
            Request::Command(command) => self.playtest.command(command),
            Request::PauseAt(blocks) => self.pauses_at = blocks,
            Request::Watch(unit) => {
                lock(&self.shared.history).watched = Some((unit, Series::starting_at(self.playtest.world().tick())));
                self.measure_watched(&mut lock(&self.shared.history));
            }
            Request::Record(reply) => _ = reply.send((self.playtest.script(), self.playtest.world().hash())),
        }
    }

    fn tick(&mut self) {
        let tick = self.playtest.world().tick();
        self.playtest.step();
        for event in self.playtest.world().events() {
            if event.is_logged() {
                self.news.log.push((tick, event.clone()));
            }
            match event {
                Event::Refused(refusal) => self.news.messages.push(format!("Refused: {refusal}.")),
                Event::Signal(signal)
                    if signal.is_on && self.pauses_at.contains(self.playtest.rules().logic.blocks.id(signal.block)) =>
                {
                    (self.tick_length, self.news.has_paused) = (None, true);
                    self.news.messages.push(format!("Paused: {}.", signal.describe(self.playtest.rules())));
                }
                Event::Oscillation(block) => {
                    let name = self.playtest.rules().describe_block(*block);
                    self.news.messages.push(format!("The loop through {name} oscillates."))
                }
                _ if self.news.flashes.len() < BACKLOG => {
                    self.news.flashes.extend(Flash::of(event, self.playtest.rules()))
                }
                _ => {}
            }
        }
        self.measure();
    }

    fn measure(&mut self) {
        let (rules, world) = (self.playtest.rules(), self.playtest.world());
        if !self.measured.as_ref().is_some_and(|measured| Arc::ptr_eq(measured, rules)) {
            let curves = &mut lock(&self.shared.history).metrics;
            for metric in Metric::all(rules) {
                if !self.metrics.contains(&metric) {
                    self.metrics.push(metric);
                    curves.push((metric, Series::starting_at(world.tick())));
                }
            }
            self.measured = Some(rules.clone());
        }
        self.values.clear();
        self.values.extend(world.measure(&self.metrics));
        let mut history = lock(&self.shared.history);
        history.metrics.iter_mut().zip(&self.values).for_each(|((_, series), &value)| series.push(value as f32));
        self.measure_watched(&mut history);
    }

    fn measure_watched(&self, history: &mut History) {
        let units = self.playtest.world().units();
        if let Some((unit, series)) = &mut history.watched {
            series.push(units.row_of(*unit).map_or(0.0, |row| units.health[row]));
        }
    }

    fn publish(&mut self) {
        let frame = Frame {
            rules: self.playtest.rules().clone(),
            world: self.playtest.world().clone(),
            waiting: self.playtest.waiting().cloned().collect(),
            at: self.last_tick,
            requests_handled: self.requests_handled,
        };
        let mut news = lock(&self.shared.news);
        let unseen = news.frame.replace(frame);
        news.log.append(&mut self.news.log);
        news.has_paused |= std::mem::take(&mut self.news.has_paused);
        news.flashes.append(&mut self.news.flashes);
        news.flashes.truncate(BACKLOG);
        news.messages.append(&mut self.news.messages);
        news.messages.truncate(BACKLOG);
        // The old frame is freed only once the lock is let go.
        drop((news, unseen));
        self.ctx.request_repaint();
    }
}
