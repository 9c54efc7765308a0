//! One match: a project, its rules, the world and the commands that were given.

use std::{collections::VecDeque, sync::Arc, time::Duration};

use sandtable_content::{FieldPath, Problem, Resolved, Source};
use serde_json::Value;

use crate::{
    Action, Command, Event, Refusal, Rules, Script, Setup, StageTimes, Steering, Ticks, Vectors, World, systems,
    timing::Stopwatch, world::Arrival,
};

/// Why a match could not begin.
#[derive(Debug, thiserror::Error)]
pub enum StartError {
    /// The project has errors.
    #[error("{}", .0.iter().map(Problem::to_string).collect::<Vec<_>>().join("\n"))]
    Problems(Vec<Problem>),
    /// There is no such level.
    #[error("{0}")]
    Level(String),
}

#[derive(Clone, Debug)]
pub struct Playtest {
    source: Arc<Source>,
    resolved: Arc<Resolved>,
    rules: Arc<Rules>,
    world: World,
    seed: u64,
    /// In the order of their ticks.
    waiting: VecDeque<(Ticks, Command)>,
    /// Those that were carried out.
    given: Vec<(Ticks, Command)>,
}

impl Playtest {
    /// Sets up the named level, or else the project's first. Every team that has a bot is played by it.
    pub fn new(source: Source, level: Option<&str>, seed: u64) -> Result<Self, StartError> {
        let resolved = Resolved::new(&source);
        Self::of_resolved(source, resolved, level, seed)
    }

    /// The same, for a caller who has already resolved the source.
    pub fn of_resolved(
        source: Source,
        mut resolved: Resolved,
        level: Option<&str>,
        seed: u64,
    ) -> Result<Self, StartError> {
        resolved.complete(&source);
        if resolved.errors().next().is_some() {
            return Err(StartError::Problems(resolved.errors().cloned().collect()));
        }
        let level = resolved.project().level_named(level).map_err(StartError::Level)?;
        let rules = Arc::new(Rules::compile(resolved.project(), level, None));
        let world = World::new(&rules, seed);
        Ok(Self {
            source: source.into(),
            resolved: resolved.into(),
            rules,
            world,
            seed,
            waiting: VecDeque::new(),
            given: Vec::new(),
        })
    }

    /// A new match under the present rules, which need not be compiled again.
    pub fn restarted(&self, seed: u64) -> Self {
        self.with_world(World::new(&self.rules, seed), seed)
    }

    /// A copy of this moment, without the commands before and after it.
    pub fn snapshot(&self) -> Self {
        self.with_world(self.world.clone(), self.seed)
    }

    fn with_world(&self, world: World, seed: u64) -> Self {
        let (source, resolved, rules) = (self.source.clone(), self.resolved.clone(), self.rules.clone());
        Self { world, source, resolved, rules, seed, waiting: VecDeque::new(), given: Vec::new() }
    }

    /// Gives a snapshot back the commands that led to it, from a later moment of the same match.
    pub(crate) fn with_past_of(self, later: &Self) -> Self {
        let given = later.given[..later.given.partition_point(|(tick, _)| *tick < self.world.tick)].to_vec();
        Self { given, ..self }
    }

    /// Counts a tick as played, with its commands, without playing it.
    pub(crate) fn skip_tick(&mut self) {
        self.given.extend(self.waiting.drain(..));
        self.world.tick = self.world.tick + Ticks(1);
    }

    pub(crate) fn carried_out(&self) -> &[(Ticks, Command)] {
        &self.given
    }

    /// The project, with whatever has been tuned.
    pub fn source(&self) -> &Source {
        &self.source
    }

    pub fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    pub fn seed(&self) -> u64 {
        self.seed
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    /// Gives a command that runs just before the next tick.
    pub fn command(&mut self, command: Command) {
        let now = self.world.tick;
        self.waiting.insert(self.waiting.partition_point(|(tick, _)| *tick <= now), (now, command));
    }

    /// Gives a script's commands. A team that the script commands is taken from its bot,
    /// unless the script hands it back.
    pub fn follow(&mut self, script: &Script) {
        let commanded = script.commands.iter().filter_map(|(_, command)| self.rules.teams.key(command.team.as_ref()?));
        for team in commanded.collect::<crate::Teams>().iter() {
            self.command(Command::by(self.rules.teams.id(team), Action::Bot(false)));
        }
        self.waiting.extend(script.commands.iter().cloned());
        self.waiting.make_contiguous().sort_by_key(|(tick, _)| *tick);
    }

    /// Commands that have been given but not yet run.
    pub fn waiting(&self) -> impl Iterator<Item = &Command> {
        self.waiting.iter().map(|(_, command)| command)
    }

    /// A script that plays this match again, on the project as it was at the start.
    pub fn script(&self) -> Script {
        self.script_of(&self.given, self.world.tick)
    }

    pub(crate) fn script_of(&self, commands: &[(Ticks, Command)], length: Ticks) -> Script {
        // Commanding a team in a script turns its bot off, so every bot is first said to be on.
        let bots =
            self.rules.teams.keys().map(|team| (Ticks(0), Command::by(self.rules.teams.id(team), Action::Bot(true))));
        Script {
            setup: Setup { level: Some(self.rules.level.to_string()), seed: Some(self.seed), ticks: Some(length) },
            commands: bots.chain(commands.iter().cloned()).collect(),
        }
    }

    /// Plays one tick, unless the match is over.
    pub fn step(&mut self) {
        self.play_tick(&mut Stopwatch::default());
    }

    /// Plays the same tick as [`step`](Self::step), and says where the time went by a clock that the caller keeps.
    pub fn step_timed(&mut self, clock: &mut dyn FnMut() -> Duration) -> StageTimes {
        let mut stopwatch = Stopwatch::start(clock);
        self.play_tick(&mut stopwatch);
        stopwatch.times
    }

    /// Solves collisions with these instructions, to the same result. A clone goes back to the widest.
    pub fn use_vectors(&mut self, vectors: Vectors) {
        self.world.scratch.solver.vectors = vectors;
    }

    fn play_tick(&mut self, stopwatch: &mut Stopwatch) {
        let now = self.world.tick;
        // The units that were placed in the level belong to the first tick's events.
        if now > Ticks(0) {
            self.world.events.clear();
        }
        if self.world.outcome.is_some() {
            return;
        }
        // A command stays in the queue while it runs, so that the replay of a panic in it has it.
        while let Some((_, command)) = self.waiting.front().filter(|(tick, _)| *tick <= now).cloned() {
            let result = self.run(&command);
            self.waiting.pop_front();
            match result {
                Ok(()) => self.given.push((now, command)),
                Err(refusal) => self.world.events.push(Event::Refused(Box::new((command, refusal)))),
            }
        }
        systems::step(&mut self.world, &self.rules, stopwatch);
    }

    fn run(&mut self, command: &Command) -> Result<(), Refusal> {
        let (world, rules) = (&mut self.world, &*self.rules);
        let team = || rules.teams.find("team", command.team.as_deref().unwrap_or_default());
        match command.action {
            Action::Play { ref card, at, free } => {
                world.play(rules, team()?, rules.cards.find("card", card)?, at, free)
            }
            Action::Move(Steering::To(at)) if !rules.terrain.contains(at) => Err(Refusal::OffMap),
            Action::Move(Steering::Direction(way)) if !way.is_finite() => {
                Err("that direction is too long".to_owned().into())
            }
            Action::Move(steering) => {
                world.teams[team()?.index()].steering = steering;
                Ok(())
            }
            Action::Upgrade { at } => world.upgrade(rules, team()?, at),
            Action::Sell { at } => world.sell(rules, team()?, at),
            Action::Spawn { ref unit, at, count, spacing } => world.drop_units(
                rules,
                Arrival::new(rules, rules.units.find("unit", unit)?, team()?, at),
                count,
                spacing,
            ),
            Action::Send(ref order) => world.send(rules, team()?, order),
            Action::Build { node, ref building } => {
                world.build(rules, team()?, node, rules.buildings.find("building", building)?)
            }
            Action::Retreat { at, radius } => world.retreat(rules, team()?, at, radius),
            Action::Resource { ref id, amount } => {
                let resource = rules.resources.find("resource", id)?;
                let stock = world.teams[team()?.index()]
                    .stock_mut(resource)
                    .ok_or(format!("that team does not keep `{id}`"))?;
                stock.held = amount.clamp(0.0, rules.resources[resource].cap);
                Ok(())
            }
            Action::Flag { ref name, value } => {
                world.set_flag(rules, rules.flags.find("flag", name)?, value);
                Ok(())
            }
            Action::Warp { at } => world.warp(rules, team()?, at),
            Action::Bot(enabled) => {
                let state = &mut world.teams[team()?.index()];
                if std::mem::replace(&mut state.bot.enabled, enabled) != enabled {
                    state.steering = Steering::STILL;
                }
                Ok(())
            }
            Action::SkipToWave(number) => Ok(world.skip_to_wave(rules, number)?),
            Action::Tune { ref path, ref value } => Ok(self.tune(path, value)?),
        }
    }

    fn tune(&mut self, path: &FieldPath, value: &Value) -> Result<(), String> {
        let mut source = Source::clone(&self.source);
        source.set(path, value.clone()).map_err(|error| error.0)?;
        let mut resolved = Resolved::clone(&self.resolved);
        resolved.update(&source);
        if let Some(error) = resolved.errors().next() {
            return Err(error.cause());
        }
        let id = &self.rules.level;
        if !self.rules.project.allows_tuning_to(resolved.project(), id) {
            return Err(format!(
                "{path}: a level's size, tick rate, set of teams, nodes and roads change only when it is started again"
            ));
        }
        let rules = Arc::new(Rules::compile(resolved.project(), id, Some(&self.rules)));
        self.world.adopt(&self.rules, &rules);
        (self.source, self.resolved, self.rules) = (source.into(), resolved.into(), rules);
        Ok(())
    }
}
