//! The playtest, as the editor runs it.

mod bands;
mod baseline;
pub(crate) mod event_words;
pub(crate) mod fault;
mod frame;
mod run;
mod session;
pub(crate) mod words;
mod worker;

use std::{
    fmt,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use sandtable_content::Id;
use sandtable_sim::{Action, Command, Ticks, history::Recipe};

pub(crate) use bands::{Bands, SEEDS};
pub(crate) use baseline::Baseline;
pub(crate) use frame::{Earlier, Frame, Pinned};
pub(crate) use run::SharedRecord;
use session::Followed;
pub(crate) use session::{Session, changes_in_play};
pub(crate) use worker::Request;
use worker::Settings;

use crate::{
    editor::{Editor, Selection},
    panels::Panel,
    tools::{Orders, Tool},
    viewport::ViewAs,
    widgets::counted,
};

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Seconds of the match to a second on the clock.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Speed(f64);

impl Speed {
    const NORMAL: Self = Self(1.0);
    const UNLIMITED: Self = Self(f64::INFINITY);
    pub const ALL: [Self; 8] =
        [Self(0.25), Self(0.5), Self::NORMAL, Self(2.0), Self(4.0), Self(8.0), Self(32.0), Self::UNLIMITED];
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::UNLIMITED { f.write_str("Max") } else { write!(f, "{}×", self.0) }
    }
}

pub(crate) struct Play {
    /// The last playtest. It is kept after it stops, for its plots and its commands.
    pub session: Option<Session>,
    pub speed: Speed,
    pub seed: u32,
    /// The team whose hand is shown.
    pub team: Option<Id>,
    /// The card that a click on the map will play.
    pub card: Option<Id>,
    /// Whether the person left their team to its bot, which then holds for the next playtest too.
    pub leaves_team_to_bot: bool,
    /// How many units a click drops into the match.
    pub drop_count: u32,
    /// The blocks whose firing pauses a playtest.
    pub pauses_at: Vec<Id>,
    pub pinned: Vec<Pinned>,
    pub settings: Settings,
    pub orders: Orders,
    pub view_as: ViewAs,
}

impl Default for Play {
    fn default() -> Self {
        Self {
            session: None,
            speed: Speed::NORMAL,
            seed: 1,
            team: None,
            card: None,
            leaves_team_to_bot: false,
            drop_count: 1,
            pauses_at: Vec::new(),
            pinned: Vec::new(),
            settings: Settings { memory_mib: 512, plays_other_seeds: true },
            orders: Orders::default(),
            view_as: ViewAs::default(),
        }
    }
}

impl Play {
    /// The playtest, unless it has been stopped.
    pub fn live(&self) -> Option<&Session> {
        self.session.as_ref().filter(|session| !session.is_stopped)
    }

    fn live_mut(&mut self) -> Option<&mut Session> {
        self.session.as_mut().filter(|session| !session.is_stopped)
    }

    /// What the playtest last showed.
    pub fn frame(&self) -> Option<Arc<Frame>> {
        self.live()?.frame.clone()
    }

    /// The same, or what it showed before it was stopped.
    pub fn recorded(&self) -> Option<Arc<Frame>> {
        self.session.as_ref()?.frame.clone()
    }

    /// Whether the level can be edited, which in a playtest plays it again.
    pub fn allows_editing(&self) -> bool {
        self.live().is_none_or(Session::reruns)
    }

    pub fn send(&self, request: Request) {
        if let Some(session) = &self.session {
            session.send(request);
        }
    }

    pub fn command(&mut self, command: Command) {
        if let Some(session) = self.live_mut() {
            session.send(Request::Command(command));
        }
    }

    pub fn pause(&mut self) {
        if let Some(session) = self.live_mut() {
            session.run_at(None);
        }
    }

    pub fn set_pauses(&mut self, blocks: Vec<Id>) {
        self.pauses_at = blocks.clone();
        self.live().into_iter().for_each(|session| session.send(Request::PauseAt(blocks.clone())));
    }

    pub fn stop(&mut self) {
        self.pause();
        self.card = None;
        self.orders = Orders { share: self.orders.share, ..Orders::default() };
        if let Some(session) = self.live_mut() {
            session.is_stopped = true;
        }
        self.session.take_if(|session| session.trial.is_some());
    }

    pub fn set_speed(&mut self, speed: Speed) {
        self.speed = speed;
        if let Some(session) = self.live_mut().filter(|session| session.is_running()) {
            session.run_at(Some(speed));
        }
    }

    pub fn shift_speed(&mut self, steps: isize) {
        let index = Speed::ALL.iter().position(|&speed| speed == self.speed).unwrap_or_default();
        self.set_speed(Speed::ALL[index.saturating_add_signed(steps).min(Speed::ALL.len() - 1)]);
    }
}

impl Editor {
    pub fn start_or_resume(&mut self) {
        let speed = self.play.speed;
        if self.play.live().is_some_and(Session::is_over) {
            self.play.stop();
        }
        if let Some(session) = self.playtest() {
            session.run_at(Some(speed));
        }
    }

    /// Begins a new playtest, in place of any that is under way.
    pub fn start_at_wave(&mut self, number: u32) {
        self.play.stop();
        self.start_with(Command { team: None, action: Action::SkipToWave(number) });
    }

    /// A new match is paused until the command has been sent, so that is in its first tick.
    pub fn start_with(&mut self, command: Command) {
        if self.play.live().is_some_and(Session::is_over) {
            self.play.stop();
        }
        if self.playtest().is_some() {
            self.play.command(command);
            self.start_or_resume();
        }
    }

    pub fn step_playtest(&mut self) {
        if let Some(session) = self.playtest() {
            session.run_at(None);
            session.send(Request::Step);
        }
    }

    /// Pauses at a moment of the run, even if that was stopped.
    pub fn travel(&mut self, request: Request) {
        let Some(session) = self.play.session.as_mut().filter(|session| session.level == self.level) else { return };
        session.is_stopped = false;
        session.run_at(None);
        session.send(request);
    }

    pub fn seek(&mut self, tick: Ticks) {
        self.travel(Request::Seek(tick));
    }

    /// Makes the present run the one that later changes are compared with.
    pub fn keep_run(&mut self) {
        if let Some(session) = &mut self.play.session {
            session.recorded = Baseline::new(self.document.source().clone().into());
            session.send(Request::CompareWith(None));
        }
    }

    /// Shows a recorded match of the open project, paused at its start.
    pub fn show_recording(&mut self, recipe: Recipe) {
        self.show_level(&recipe.start.rules().level.clone());
        self.play.team = self.level().and_then(|level| level.home_team().cloned());
        self.play.seed = recipe.start.seed().try_into().unwrap_or(self.play.seed);
        let began_as = Arc::new(recipe.start.source().clone());
        let mut session = Session::start(self, || recipe);
        (session.recorded, session.began_as) = (Baseline::new(began_as.clone()), began_as);
        self.play.session = Some(session);
    }

    /// The open level, or the field of a duel that is watched in its place.
    pub fn shown_level(&self) -> Option<Arc<sandtable_content::defs::Level>> {
        let trial =
            self.play.live().filter(|session| session.trial.is_some()).and_then(|session| session.frame.as_ref());
        trial.map_or_else(|| self.level(), |frame| frame.rules.project.levels.get(&self.level).cloned())
    }

    /// Plays one of the Lab's matches.
    pub fn show_trial(&mut self, recipe: Recipe, title: String) {
        let rules = recipe.start.rules().clone();
        self.play.stop();
        self.show_level(&rules.level);
        self.play.team = rules.project.levels[&rules.level].home_team().cloned();
        let title = format!("{title}, seed {}", recipe.start.seed());
        let mut session = Session::start(self, || recipe);
        session.trial = Some(title);
        session.run_at(Some(self.play.speed));
        self.play.session = Some(session);
        self.viewport.fit();
        self.take_tool(Tool::Select);
        self.wanted_panels.push(Panel::Map);
    }

    /// The playtest that is under way, or else a new one, up to date with whatever is being typed.
    fn playtest(&mut self) -> Option<&mut Session> {
        self.document.end_gesture();
        if self.play.live().is_none() {
            self.begin_playtest();
        }
        self.tune_playtest();
        self.play.live_mut()
    }

    fn begin_playtest(&mut self) {
        let Some(level) = self.level() else { return };
        let errors = self.document.checked().errors().count();
        if errors > 0 {
            self.wanted_panels.push(Panel::Problems);
            return self.notices.info(format!("Fix the {} in Problems first.", counted(errors, "error")));
        }

        let (source, resolved) = (self.document.source().clone(), self.document.resolved().clone());
        let (id, seed) = (self.level.clone(), self.play.seed.into());
        let recipe = move || {
            let start = sandtable_sim::Playtest::of_resolved(source, resolved, Some(&id), seed)
                .expect("the document was checked");
            Recipe { start, commands: Vec::new(), length: Ticks(0), has_ended: false }
        };
        self.play.session = Some(Session::start(self, recipe));
        self.play.set_pauses(self.play.pauses_at.clone());
        self.play.team = level.home_team().cloned();
        let is_left_to_bot = self.play.leaves_team_to_bot;
        for (id, _) in level.teams.iter().filter(|(_, team)| team.person && !is_left_to_bot) {
            self.play.command(Command::by(id, Action::Bot(false)));
        }
        self.take_tool(Tool::Select);
        self.wanted_panels.push(Panel::Map);
    }

    /// Sends the playtest every value that has changed since it last heard, however it was changed.
    pub fn tune_playtest(&mut self) {
        let is_listening = |session: &&mut Session| session.level == self.level;
        match self.play.session.as_mut().filter(is_listening).map(|session| session.follow(&self.document)) {
            Some(Followed::Partly) => self
                .notices
                .info("Changes to tiles, images, placed units and what nodes start with apply only from the start."),
            Some(Followed::NotAtAll) => {
                self.play.stop();
                self.notices.info("The playtest has stopped: it cannot go on after a rename, a deletion or a change of teams, size, tick rate, nodes, roads or mods.");
            }
            Some(Followed::NoLonger) => self.play.session = None,
            Some(Followed::Fully) | None => {}
        }
    }

    pub fn catch_up_with_playtest(&mut self) {
        let Some(session) = &mut self.play.session else { return };
        if let Selection::Live(unit, _) = self.selection {
            session.watch(unit);
        }
        let mut news = session.receive();
        self.play.pinned.append(&mut news.pinned);
        for message in news.messages {
            self.notices.info(message);
        }
        if let Some(fault) = session.fault() {
            self.notices.error(fault);
            self.play.session = None;
        }
        self.hear(news.sounds);
    }
}
