//! The thread that runs a playtest against the clock, goes back in it and plays it again, and publishes what it sees.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    path::Path,
    sync::{
        Arc, Mutex,
        mpsc::{Receiver, RecvTimeoutError},
    },
    time::{Duration, Instant},
};

use sandtable_content::{Id, Resolved, Source};
use sandtable_render::{CROWD, Flash};
use sandtable_sim::{
    Action, Command, Event, Playtest, Rules, Ticks, UnitId, World,
    history::{Recipe, Series, Timeline},
};

use super::{Bands, Earlier, Frame, Pinned, Speed, fault, lock, run::Run};

/// At full speed, how long ticks run before requests are looked at and a frame is published.
const BATCH: Duration = Duration::from_millis(12);
/// A new run gets longer, so that a short match is never shown half drawn.
const FIRST_BATCH: Duration = Duration::from_millis(30);
/// Flashes and refusals past this many are dropped until the window has taken the others.
const BACKLOG: usize = 512;

/// How much further a match is played when its end is asked for.
const SECONDS_TO_THE_END: u32 = 30 * 60;

pub(crate) enum Request {
    /// With no speed, pause.
    Run(Option<Speed>),
    Step,
    StepBack,
    Seek(Ticks),
    /// Plays the rest of the match at once, and stays at the present moment.
    RecordToEnd,
    /// Drops what happened after the present moment.
    TakeOver,
    /// Changes places with the run that was left by taking over.
    SwapRuns,
    Command(Command),
    /// Plays the whole run again on this project, which has no errors and has the level.
    WhatIf(Box<(Source, Resolved)>),
    /// With no run, stops comparing.
    CompareWith(Option<Box<Recipe>>),
    Pin(String),
    Settings(Settings),
    Watch(UnitId),
    /// The ids of the blocks whose firing pauses the match.
    PauseAt(Vec<Id>),
    Look(Box<dyn FnOnce(&Timeline) + Send>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Settings {
    /// For the run and the one that it is compared with, together.
    pub memory_mib: u32,
    pub plays_other_seeds: bool,
}

#[derive(Default)]
pub(super) struct News {
    pub frame: Option<Frame>,
    pub flashes: Vec<Flash>,
    pub sounds: Vec<(sandtable_content::defs::SoundName, f32)>,
    pub messages: Vec<String>,
    pub pinned: Vec<Pinned>,
}

/// Each lock is held only to move a few values, so the window never waits for a tick.
#[derive(Default)]
pub(super) struct Shared {
    pub news: Mutex<News>,
    /// The health of the unit that was last clicked, from then on.
    pub watched: Mutex<Option<(UnitId, Series)>>,
}

type Moment = (Arc<Rules>, Arc<World>);

pub(super) struct Worker {
    run: Run,
    earlier: Option<Run>,
    /// The earlier run was left by taking over, and is of the same project.
    can_swap: bool,
    /// The moment that is shown. It may lie past the end of a run that a change has cut short.
    cursor: Ticks,
    /// It stays up while a new run is on its way to the cursor.
    shown: Moment,
    /// With the length of the run that they are for.
    bands: Option<(Ticks, Bands)>,
    settings: Settings,
    shared: Arc<Shared>,
    ctx: egui::Context,
    pauses_at: Vec<Id>,
    speed: Option<Speed>,
    last_tick: Instant,
    requests_handled: u64,
    news: News,
}

fn moment(playtest: &Playtest) -> Moment {
    (playtest.rules().clone(), Arc::new(playtest.world().clone()))
}

impl Worker {
    pub fn new(recipe: Recipe, settings: Settings, shared: Arc<Shared>, ctx: egui::Context) -> Self {
        Self {
            shown: moment(&recipe.start),
            run: Run::new(&recipe.start, recipe.commands, recipe.length),
            earlier: None,
            can_swap: false,
            cursor: Ticks(0),
            bands: None,
            settings,
            shared,
            ctx,
            pauses_at: Vec::new(),
            speed: None,
            last_tick: Instant::now(),
            requests_handled: 0,
            news: News::default(),
        }
    }

    /// Returns when the session is dropped, or after a panic, with what to tell the designer.
    pub fn run(mut self, requests: &Receiver<Request>, home: Option<&Path>) -> Option<String> {
        let panic = catch_unwind(AssertUnwindSafe(|| self.serve(requests))).err()?;
        Some(fault::report(&*panic, &self.run.timeline, home))
    }

    fn serve(&mut self, requests: &Receiver<Request>) {
        loop {
            self.keep_within_memory();
            self.tend_bands();
            if !self.would_publish_in_vain() {
                self.publish();
            }
            let due = if self.is_catching_up() { Some(Instant::now()) } else { self.next_tick() };
            match requests.recv_timeout(due.map_or(Duration::MAX, |due| due.saturating_duration_since(Instant::now())))
            {
                Ok(first) => std::iter::once(first).chain(requests.try_iter()).for_each(|request| self.handle(request)),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
            let is_new = self.run.is_behind() && self.run.timeline.length() == Ticks(0);
            let batch_end = Instant::now() + if is_new { FIRST_BATCH } else { BATCH };
            while let now = Instant::now()
                && now < batch_end
                && self.work(now)
            {}
        }
    }

    /// Plays one tick of whatever is most pressing, and says whether anything was.
    fn work(&mut self, now: Instant) -> bool {
        if let Some(earlier) = self.earlier.as_mut().filter(|earlier| earlier.is_behind() && !self.run.is_behind()) {
            earlier.advance();
        } else if let Some(due) = self.next_tick().filter(|&due| due <= now) {
            self.tick();
            // A machine that cannot keep up plays slower, and does not race to catch up later.
            self.last_tick = due.max(now.checked_sub(BATCH * 4).unwrap_or(now));
        } else if self.run.is_behind() {
            self.run.advance();
        } else {
            return false;
        }
        if let Some(earlier) = &mut self.earlier {
            earlier.horizon =
                earlier.horizon.max(self.run.timeline.length().converted(self.run.rules(), earlier.rules()));
        }
        true
    }

    fn is_catching_up(&self) -> bool {
        self.run.is_behind() || self.earlier.as_ref().is_some_and(Run::is_behind)
    }

    fn is_short_of_cursor(&self) -> bool {
        self.run.is_behind() && self.run.timeline.length() < self.cursor
    }

    fn now(&self) -> Ticks {
        if self.is_short_of_cursor() { self.cursor } else { self.cursor.min(self.run.timeline.length()) }
    }

    fn is_over(&self) -> bool {
        self.run.timeline.has_ended() && self.cursor >= self.run.timeline.length()
    }

    fn tick_length(&self) -> Option<Duration> {
        self.speed.map(|speed| Duration::from_secs_f64(f64::from(self.shown.0.dt) / speed.0))
    }

    fn next_tick(&self) -> Option<Instant> {
        self.tick_length()
            .filter(|_| !self.is_over() && !self.is_short_of_cursor())
            .map(|length| self.last_tick + length)
    }

    fn handle(&mut self, request: Request) {
        self.requests_handled += 1;
        match request {
            Request::Run(speed) => {
                self.speed = speed;
                let now = Instant::now();
                self.last_tick = now.checked_sub(self.tick_length().unwrap_or_default()).unwrap_or(now);
            }
            Request::Step if self.is_short_of_cursor() => self.cursor = self.cursor + Ticks(1),
            Request::Step if self.is_over() => {}
            Request::Step => self.tick(),
            Request::StepBack => self.cursor = self.now() - Ticks(1),
            Request::Seek(tick) => self.cursor = tick,
            Request::RecordToEnd => {
                self.cursor = self.now();
                self.run.horizon = self.run.timeline.length() + Ticks(SECONDS_TO_THE_END * self.shown.0.tick_rate);
            }
            Request::TakeOver => self.take_over(),
            Request::SwapRuns => {
                if let Some(earlier) = self.earlier.as_mut().filter(|_| self.can_swap) {
                    std::mem::swap(&mut self.run, earlier);
                    self.bands = None;
                }
            }
            Request::Command(command) => self.give(command),
            Request::WhatIf(project) => self.what_if(*project),
            Request::CompareWith(recipe) => {
                self.can_swap = false;
                self.earlier = recipe.map(|recipe| Run::new(&recipe.start, recipe.commands, recipe.length));
            }
            Request::Pin(name) => {
                let (record, recipe) = (Arc::new(lock(&self.run.record).clone().into()), self.run.timeline.recipe());
                self.news.pinned.push(Pinned { name, is_plotted: true, record, recipe });
            }
            Request::PauseAt(blocks) => self.pauses_at = blocks,
            Request::Settings(settings) => self.settings = settings,
            Request::Watch(unit) => {
                *lock(&self.shared.watched) = Some((unit, Series::starting_at(self.now())));
                let now = self.now();
                watch(&self.shared, self.run.at(now).world());
            }
            Request::Look(look) => look(&self.run.timeline),
        }
    }

    /// Of a series of changes, it is the run from before the first that the others are compared with.
    fn replace_run(&mut self, run: Run) {
        let left = std::mem::replace(&mut self.run, run);
        self.earlier.get_or_insert(left);
        self.bands = None;
    }

    fn take_over(&mut self) {
        let now = self.now();
        if now < self.run.timeline.length() {
            self.earlier = None;
            self.replace_run(self.run.rewound(now, now));
            self.run.timeline.forget_commands_from(now);
            self.run.timeline.release_keys();
            self.can_swap = true;
        } else {
            // What was just given for this tick is the person's own doing, and stays.
            self.run.timeline.forget_commands_from(now + Ticks(1));
        }
        (self.cursor, self.run.horizon) = (now, now);
    }

    /// A value that is tuned in the past keeps what was done later. Anything else takes over.
    fn give(&mut self, command: Command) {
        let now = self.now();
        if matches!(command.action, Action::Tune { .. }) {
            self.can_swap = false;
            if now < self.run.timeline.length() {
                self.replace_run(self.run.rewound(now, self.run.horizon_of_a_rerun()));
            }
        } else {
            self.take_over();
        }
        self.run.timeline.give(now, command);
    }

    fn what_if(&mut self, (source, resolved): (Source, Resolved)) {
        let (recipe, horizon) = (self.run.timeline.recipe(), self.run.horizon_of_a_rerun());
        let start = Playtest::of_resolved(source, resolved, Some(&recipe.start.rules().level), recipe.start.seed());
        let recipe = recipe.with_start(start.expect("the document was checked"));
        let [horizon, cursor] =
            [horizon, self.cursor].map(|tick| tick.converted(self.run.rules(), recipe.start.rules()));
        (self.cursor, self.can_swap) = (if self.is_over() { horizon } else { cursor }, false);
        self.replace_run(Run::new(&recipe.start, recipe.commands, horizon));
    }

    /// Moves the cursor on by a tick, which is played for the first time unless it is in the past.
    fn tick(&mut self) {
        let is_new = self.now() == self.run.timeline.length();
        self.cursor = self.now() + Ticks(1);
        if is_new {
            self.run.advance();
        }
        let playtest = self.run.at(self.cursor);
        for (name, volume) in playtest.world().sounds(playtest.rules()) {
            if self.news.sounds.iter().all(|(other, _)| other != name) {
                self.news.sounds.push((name.clone(), volume));
            }
        }
        for event in playtest.world().events() {
            match event {
                Event::Refused(refused) if is_new => self.news.messages.push(format!("Refused: {}.", refused.1)),
                Event::Signal(signal)
                    if signal.is_on && self.pauses_at.contains(playtest.rules().logic.blocks.id(signal.block)) =>
                {
                    self.speed = None;
                    self.news.messages.push(format!("Paused: {}.", signal.describe(playtest.rules())));
                }
                Event::Oscillation(block) if is_new => self
                    .news
                    .messages
                    .push(format!("The loop through {} oscillates.", playtest.rules().describe_block(*block))),
                _ if self.news.flashes.len() < BACKLOG => self.news.flashes.extend(Flash::of(event, playtest.rules())),
                _ => {}
            }
        }
        let room = BACKLOG.saturating_sub(self.news.flashes.len());
        self.news.flashes.extend(playtest.world().hits().take(room).map(Flash::of_hit));
        watch(&self.shared, playtest.world());
    }

    fn keep_within_memory(&mut self) {
        let half = (self.settings.memory_mib as usize) << 19;
        self.earlier.iter_mut().for_each(|earlier| _ = earlier.keep_within(half));
        let is_growing = self.run.is_behind() || (self.speed.is_some() && self.now() == self.run.timeline.length());
        if !self.run.keep_within(half) && is_growing {
            (self.speed, self.run.horizon) = (None, self.run.timeline.length());
            self.news.messages.push("The playtest has filled its memory. Give it more in the Runs panel.".to_owned());
        }
    }

    /// Other seeds are played once the run has stopped growing.
    fn tend_bands(&mut self) {
        let length = self.run.timeline.length();
        let is_at_rest = !self.is_catching_up() && (self.speed.is_none() || self.run.timeline.has_ended());
        if !self.settings.plays_other_seeds {
            self.bands = None;
        } else if is_at_rest
            && length.0 >= self.shown.0.tick_rate
            && self.bands.as_ref().is_none_or(|(of, _)| *of != length)
        {
            self.bands = Some((length, Bands::start(self.run.timeline.recipe(), self.ctx.clone())));
        }
    }

    /// Copying a crowd takes a good part of a tick, so a busy worker waits until the window has taken the last copy.
    fn would_publish_in_vain(&self) -> bool {
        let is_busy = self.next_tick().is_some() || self.is_catching_up();
        is_busy && self.shown.1.units().len() > CROWD && lock(&self.shared.news).frame.is_some()
    }

    fn publish(&mut self) {
        let now = self.now();
        if !self.is_short_of_cursor() {
            self.shown = moment(self.run.at(now));
        }
        let (timeline, tick) = (&self.run.timeline, self.shown.1.tick());
        let earlier = self.earlier.as_mut().map(|earlier| {
            // The window locks one record at a time, so holding both cannot jam.
            let first_difference = lock(&self.run.record).first_difference_from(&lock(&earlier.record));
            let tick = tick.converted(&self.shown.0, earlier.rules());
            Earlier {
                record: earlier.record.clone(),
                length: earlier.timeline.length().converted(earlier.rules(), self.run.rules()),
                first_difference,
                commands_lost: timeline.commands_lost_since(&earlier.timeline),
                can_be_resumed: self.can_swap,
                ghosts: (tick <= earlier.timeline.length()).then(|| moment(earlier.at(tick))),
            }
        });
        let frame = Frame {
            rules: self.shown.0.clone(),
            world: self.shown.1.clone(),
            waiting: timeline.commands_at(now).filter(|_| now == timeline.length()).cloned().collect(),
            at: self.last_tick,
            requests_handled: self.requests_handled,
            record: self.run.record.clone(),
            totals: timeline.totals().clone(),
            length: timeline.length(),
            has_ended: timeline.has_ended(),
            is_catching_up: self.is_catching_up(),
            is_paused: self.speed.is_none(),
            earlier,
            bands: self.bands.as_ref().map(|(_, bands)| bands.clone()),
        };
        let mut news = lock(&self.shared.news);
        let unseen = news.frame.replace(frame);
        news.pinned.append(&mut self.news.pinned);
        news.flashes.append(&mut self.news.flashes);
        news.flashes.truncate(BACKLOG);
        news.sounds.append(&mut self.news.sounds);
        news.sounds.truncate(BACKLOG);
        news.messages.append(&mut self.news.messages);
        news.messages.truncate(BACKLOG);
        // The old frame is freed only once the lock is let go.
        drop((news, unseen));
        self.ctx.request_repaint();
    }
}

/// The curve starts again after a jump ahead.
fn watch(shared: &Shared, world: &World) {
    if let Some((unit, series)) = &mut *lock(&shared.watched) {
        if series.end() < world.tick() {
            *series = Series::starting_at(world.tick());
        }
        series.truncate(world.tick());
        series.push(world.units().row_of(*unit).map_or(0.0, |row| world.units().health[row]));
    }
}
