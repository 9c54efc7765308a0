//! A match that can be gone back into: its commands, and copies of it from along the way.

use std::sync::Arc;

use glam::Vec2;

use super::{Fingerprints, Recipe, Replay, Totals, recipe::due};
use crate::{Action, Command, Playtest, Steering, Team, Ticks, World, graph::GraphState};

/// Units that are played for a tick between two keyframes, which is a few milliseconds' work.
const FIRST_SPACING: u64 = 30_000;
/// What a tick costs with no units, in units.
const EMPTY_TICK: u64 = 8;
/// Finding routes through this many cells takes about as long as a tick of one unit.
const CELLS_FOR_A_UNIT: f32 = 8.0;
/// Copying a world takes about as long as a tick of it.
const FEWEST_TICKS: u32 = 32;

#[derive(Debug)]
struct Keyframe {
    playtest: Playtest,
    totals: Totals,
}

#[derive(Debug)]
pub struct Timeline {
    commands: Vec<(Ticks, Command)>,
    /// As far as the match has been played.
    head: Playtest,
    totals: Totals,
    fingerprints: Fingerprints,
    /// In the order of their ticks, from 0.
    keyframes: Vec<Arc<Keyframe>>,
    /// Doubles each time that the keyframes are thinned.
    thinning: u64,
    work_since_keyframe: u64,
    budget: usize,
}

impl Timeline {
    /// `start` must be before its first tick. The keyframes are kept within `budget` bytes.
    pub fn new(start: &Playtest, commands: Vec<(Ticks, Command)>, budget: usize) -> Self {
        let (head, totals) = (start.snapshot(), Totals::new(start.rules()));
        Self {
            commands,
            keyframes: vec![Arc::new(Keyframe { playtest: head.snapshot(), totals: totals.clone() })],
            head,
            totals,
            fingerprints: Fingerprints::default(),
            thinning: 1,
            work_since_keyframe: 0,
            budget,
        }
    }

    pub fn head(&self) -> &Playtest {
        &self.head
    }

    pub fn length(&self) -> Ticks {
        self.head.world().tick()
    }

    pub fn has_ended(&self) -> bool {
        self.head.world().outcome().is_some()
    }

    pub fn totals(&self) -> &Totals {
        &self.totals
    }

    pub fn commands_at(&self, tick: Ticks) -> impl Iterator<Item = &Command> {
        due(&self.commands, tick)
    }

    pub fn recipe(&self) -> Recipe {
        let (start, commands) = (self.keyframes[0].playtest.clone(), self.commands.clone());
        Recipe { start, commands, length: self.length(), has_ended: self.has_ended() }
    }

    pub fn replay(&self) -> Replay {
        Replay::of(&self.keyframes[0].playtest, &self.head, &self.fingerprints)
    }

    /// For a tick that panicked: whoever plays this comes to it again.
    pub fn replay_into_next_tick(&self) -> Replay {
        let mut end = self.head.clone();
        end.skip_tick();
        Replay::of(&self.keyframes[0].playtest, &end, &self.fingerprints)
    }

    /// How many of the commands that an earlier run carried out were given here too, and refused.
    pub fn commands_lost_since(&self, earlier: &Self) -> usize {
        let is_lost = |(tick, command): &&(Ticks, Command)| {
            let tick = tick.converted(earlier.head.rules(), self.head.rules());
            let is_among = |commands| due(commands, tick).any(|own| own == command);
            tick < self.length() && is_among(&self.commands) && !is_among(self.head.carried_out())
        };
        earlier.head.carried_out().iter().filter(is_lost).count()
    }

    /// Plays one more tick, unless the match has ended.
    pub fn advance(&mut self) {
        self.advance_by(Playtest::step);
    }

    /// The same, for a caller who plays the tick in its own way.
    pub fn advance_by(&mut self, step: impl FnOnce(&mut Playtest)) {
        if self.has_ended() {
            return;
        }
        let terrain = Arc::as_ptr(self.head.world().terrain());
        step(self.head.cue(&self.commands));
        if Arc::as_ptr(self.head.world().terrain()) != terrain {
            self.work_since_keyframe += (self.head.rules().terrain.size().element_product() / CELLS_FOR_A_UNIT) as u64;
        }
        self.totals.observe(&self.head);
        self.fingerprints.observe(self.head.world());
        self.work_since_keyframe += self.head.world().work();
        let ticks = self.length() - self.keyframe_before(self.length()).playtest.world().tick();
        if self.work_since_keyframe >= FIRST_SPACING * self.thinning
            && u64::from(ticks.0) >= u64::from(FEWEST_TICKS) * self.thinning
        {
            self.keyframes.push(Arc::new(Keyframe { playtest: self.head.snapshot(), totals: self.totals.clone() }));
            self.work_since_keyframe = 0;
            self.thin();
        }
    }

    pub fn set_budget(&mut self, bytes: usize) {
        self.budget = bytes;
        self.thin();
    }

    /// Drops every other keyframe until they fit. The first always stays.
    fn thin(&mut self) {
        while self.keyframes.len() > 1 && self.bytes() > self.budget {
            self.keyframes = self.keyframes.iter().step_by(2).cloned().collect();
            self.thinning = (self.thinning * 2).min(1 << 20);
        }
    }

    /// At least what the keyframes take.
    pub fn bytes(&self) -> usize {
        let earlier = std::iter::once(None).chain(self.keyframes.iter().map(Some));
        let bytes = |(keyframe, earlier): (&Arc<Keyframe>, Option<&Arc<Keyframe>>)| {
            keyframe.totals.bytes() + keyframe.playtest.bytes_beyond(earlier.map(|earlier| &earlier.playtest))
        };
        self.keyframes.iter().zip(earlier).map(bytes).sum()
    }

    fn keyframes_until(&self, tick: Ticks) -> &[Arc<Keyframe>] {
        &self.keyframes[..self.keyframes.partition_point(|keyframe| keyframe.playtest.world().tick() <= tick)]
    }

    fn keyframe_before(&self, tick: Ticks) -> &Keyframe {
        self.keyframes_until(tick).last().unwrap_or(&self.keyframes[0])
    }

    /// The match as it was at a tick, or at its head. `last`, which an earlier seek of this timeline gave, may save work.
    pub fn seek(&self, tick: Ticks, last: Option<Playtest>) -> Playtest {
        let tick = tick.min(self.length());
        let keyframe = &self.keyframe_before(tick).playtest;
        let is_nearer = |last: &Playtest| {
            // Going on for one tick keeps its caches warm.
            (keyframe.world().tick().min(tick - Ticks(1))..=tick).contains(&last.world().tick())
        };
        let mut playtest = last.filter(is_nearer).unwrap_or_else(|| keyframe.clone());
        while playtest.world().tick() < tick {
            playtest.cue(&self.commands).step();
        }
        playtest
    }

    /// The same match as far as a tick, with all of its commands still to come.
    pub fn rewound(&self, tick: Ticks) -> Self {
        let (keyframe, tick) = (self.keyframe_before(tick), tick.min(self.length()));
        let mut branch = Self {
            commands: self.commands.clone(),
            head: keyframe.playtest.clone().with_past_of(&self.head),
            totals: keyframe.totals.clone(),
            fingerprints: self.fingerprints.until(keyframe.playtest.world().tick()),
            keyframes: self.keyframes_until(tick).to_vec(),
            work_since_keyframe: 0,
            ..*self
        };
        while branch.length() < tick {
            branch.advance();
        }
        branch
    }

    /// Gives a command for a tick that has not been played. Whatever was tuned later is tuned by then too.
    pub fn give(&mut self, tick: Ticks, command: Command) {
        let tick = tick.max(self.length());
        self.bring_tuning_forward(tick);
        let place = self.commands.partition_point(|(at, _)| *at <= tick);
        // A slider that is dragged while the match is paused needs only its last value.
        match (self.commands[..place].last_mut(), &command.action) {
            (
                Some((at, Command { action: Action::Tune { path: earlier, value }, .. })),
                Action::Tune { path, value: latest },
            ) if *at == tick && earlier == path => value.clone_from(latest),
            _ => self.commands.insert(place, (tick, command)),
        }
    }

    /// Drops what was done from a tick on, but for tuning and for how the match was set up.
    pub fn forget_commands_from(&mut self, tick: Ticks) {
        let tick = tick.max(self.length());
        self.commands.retain(|(at, command)| match command.action {
            Action::Tune { .. } => true,
            Action::Bot(_) | Action::SkipToWave(_) | Action::Warp { .. } if *at == Ticks(0) => true,
            _ => *at < tick,
        });
        self.bring_tuning_forward(tick);
    }

    /// Stops each hero that a person was steering, since the command that let go of the key may have been dropped.
    pub fn release_keys(&mut self) {
        let (rules, world) = (self.head.rules(), self.head.world());
        let is_held = |&team: &Team| {
            let team = world.team(team);
            !team.is_played_by_bot() && matches!(team.steering, Steering::Direction(way) if way != Vec2::ZERO)
        };
        let stop = |team| Command::by(rules.teams.id(team), Action::Move(Steering::STILL));
        let stops: Vec<_> = rules.teams.keys().filter(is_held).map(stop).collect();
        stops.into_iter().for_each(|command| self.give(self.length(), command));
    }

    fn bring_tuning_forward(&mut self, tick: Ticks) {
        let first = self.commands.partition_point(|(at, _)| *at <= tick);
        let later = &mut self.commands[first..];
        later
            .iter_mut()
            .filter(|(_, command)| matches!(command.action, Action::Tune { .. }))
            .for_each(|(at, _)| *at = tick);
        later.sort_by_key(|(at, _)| *at);
    }
}

impl Playtest {
    /// At least what a copy takes, beyond what it shares with an earlier one.
    fn bytes_beyond(&self, earlier: Option<&Self>) -> usize {
        const RULES_FOR_EACH_KIND: usize = 8 << 10;
        let (rules, world) = (self.rules(), self.world());
        let has_own_terrain = earlier.is_none_or(|earlier| !Arc::ptr_eq(earlier.world().terrain(), world.terrain()));
        let has_own_rules = earlier.is_none_or(|earlier| !Arc::ptr_eq(earlier.rules(), rules));
        world.bytes()
            + usize::from(has_own_terrain) * (rules.terrain.size() + 2.0).element_product() as usize * size_of::<u16>()
            + usize::from(has_own_rules) * (rules.units.keys().len() + rules.cards.keys().len()) * RULES_FOR_EACH_KIND
    }
}

impl World {
    /// About what its tick costs, in units.
    fn work(&self) -> u64 {
        let on_graph = self.graph().map_or(0, |graph| graph.armies().len() / 4 + graph.nodes().len() / 8);
        EMPTY_TICK + (self.units.len() + (self.shots.len() + self.pending.len()) / 4 + on_graph) as u64
    }

    fn bytes(&self) -> usize {
        /// Its columns, its parts and its share of the contacts in a packed crowd.
        const UNIT: usize = 512;
        const SMALL_TABLES: usize = 8 << 10;
        SMALL_TABLES
            + self.units.len() * UNIT
            + size_of_val(&self.parts.weapons[..])
            + size_of_val(&self.arrivals[..])
            + size_of_val(&self.waves.queue[..])
            + size_of_val(&self.statuses[..])
            + size_of_val(&self.shots[..])
            + size_of_val(&self.pending[..])
            + size_of_val(&self.events[..])
            + self.nexus.bytes()
            + self.graph().map_or(0, GraphState::bytes)
    }
}
