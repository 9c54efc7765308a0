//! What a match was like from tick to tick: its curves, its events and how it ended.

use std::sync::Arc;

use super::{Log, Series};
use crate::{
    Event, Metric, Outcome, Playtest, Rules, Stage, StageTimes, Ticks, World,
    graph::{GraphEvent, GraphState},
};

/// A sort of event that a timeline shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Wave,
    Play,
    Death,
    Flag,
    Capture,
    /// A command that was not carried out.
    Refusal,
}

impl Mark {
    pub const ALL: [Self; 6] = [Self::Wave, Self::Play, Self::Death, Self::Flag, Self::Capture, Self::Refusal];

    pub fn of(event: &Event) -> Option<Self> {
        match event {
            Event::Wave { .. } => Some(Self::Wave),
            Event::Play { .. } | Event::Upgrade(_) | Event::Sell(_) => Some(Self::Play),
            Event::Death(_) => Some(Self::Death),
            Event::Graph(GraphEvent::Capture { .. }) => Some(Self::Capture),
            Event::Graph(GraphEvent::Build { .. }) => Some(Self::Play),
            Event::Flag { .. } => Some(Self::Flag),
            Event::Refused(_) => Some(Self::Refusal),
            _ => None,
        }
    }
}

/// How a match stands, by names that mean the same in any version of the project.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ending {
    /// By the team with this title.
    Won(String),
    Draw,
    Halted,
    Unfinished,
}

impl Ending {
    pub fn of(rules: &Rules, world: &World) -> Self {
        match world.outcome() {
            Some(Outcome::Won(team)) => Self::Won(rules.team_title(*team)),
            Some(Outcome::Draw) => Self::Draw,
            Some(Outcome::Halted(_)) => Self::Halted,
            None => Self::Unfinished,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Record {
    /// The latest, which have a key for all that earlier ones had.
    pub rules: Arc<Rules>,
    pub log: Log,
    pub ending: Ending,
    metrics: Vec<Metric>,
    curves: Vec<Series>,
    /// The microseconds that each stage took, if the caller keeps a clock. No comparison looks at them.
    times: [Series; Stage::ALL.len()],
    /// For each sort, the ticks in which it happened.
    marks: [Vec<Ticks>; Mark::ALL.len()],
    digests: Vec<u32>,
}

impl Record {
    pub fn new(start: &Playtest) -> Self {
        let (log, metrics, curves, marks, digests) = Default::default();
        let times = Stage::ALL.map(|_| Series::starting_at(Ticks(1)));
        let mut record = Self {
            rules: start.rules().clone(),
            log,
            ending: Ending::Unfinished,
            metrics,
            curves,
            times,
            marks,
            digests,
        };
        record.add_metrics(Ticks(0));
        record.measure(start.world());
        record
    }

    /// The ticks that have been played.
    pub fn length(&self) -> Ticks {
        Ticks(self.digests.len() as u32 - 1)
    }

    /// Takes in the tick that was just played.
    pub fn observe(&mut self, playtest: &Playtest) {
        let (world, tick) = (playtest.world(), self.length());
        if !Arc::ptr_eq(&self.rules, playtest.rules()) {
            self.rules = playtest.rules().clone();
            self.add_metrics(world.tick());
        }
        for event in world.events().iter().filter(|event| event.is_logged()) {
            self.log.push((tick, event.clone()));
            if let Some(mark) = Mark::of(event).filter(|&mark| self.marks(mark).last() != Some(&tick)) {
                self.marks[mark as usize].push(tick);
            }
        }
        self.measure(world);
    }

    /// Takes in where the time of that tick went.
    pub fn note_times(&mut self, times: StageTimes) {
        self.times.iter_mut().zip(times).for_each(|(curve, time)| curve.push(time.as_secs_f32() * 1e6));
    }

    fn add_metrics(&mut self, tick: Ticks) {
        for metric in Metric::all(&self.rules) {
            if !self.metrics.contains(&metric) {
                self.metrics.push(metric);
                self.curves.push(Series::starting_at(tick));
            }
        }
    }

    fn measure(&mut self, world: &World) {
        let mut digest = digest_of(world);
        for (value, curve) in world.measure(&self.rules, &self.metrics).zip(&mut self.curves) {
            curve.push(value as f32);
            digest = digest.rotate_left(5) ^ (value as f32).to_bits();
        }
        self.digests.push(digest);
        if world.outcome().is_some() {
            self.ending = Ending::of(&self.rules, world);
        }
    }

    /// As it was when the match had reached the head of a timeline that was rewound.
    pub fn until(&self, head: &Playtest) -> Self {
        let (mut record, tick) = (self.clone(), head.world().tick());
        let measured_by_then = record.curves.partition_point(|curve| curve.at(tick).is_some());
        record.metrics.truncate(measured_by_then);
        record.curves.truncate(measured_by_then);
        record.rules = head.rules().clone();
        record.curves.iter_mut().chain(&mut record.times).for_each(|curve| curve.truncate(tick + Ticks(1)));
        record.marks.iter_mut().for_each(|marks| marks.truncate(marks.partition_point(|at| *at < tick)));
        record.digests.truncate(tick.0 as usize + 1);
        record.log.forget_from(tick);
        record.ending = Ending::of(head.rules(), head.world());
        record
    }

    /// By a name such as `hp.blue` or `time.solver`.
    pub fn curve(&self, name: &str) -> Option<&Series> {
        if let Some(stage) = Stage::ALL.into_iter().find(|stage| stage.curve_name() == name) {
            return Some(&self.times[stage as usize]);
        }
        self.curves.get(self.metrics.iter().position(|metric| metric.name(&self.rules) == name)?)
    }

    pub fn marks(&self, mark: Mark) -> &[Ticks] {
        &self.marks[mark as usize]
    }

    /// The first tick at which the units, the graph or the metrics are not the same, as far as both have been played.
    pub fn first_difference_from(&self, earlier: &Self) -> Option<Ticks> {
        self.digests.iter().zip(&earlier.digests).position(|(own, other)| own != other).map(|tick| Ticks(tick as u32))
    }

    pub fn bytes(&self) -> usize {
        let marks = self.marks.iter().map(|marks| size_of_val(&marks[..]));
        self.curves.iter().chain(&self.times).map(Series::bytes).chain(marks).sum::<usize>()
            + size_of_val(&self.digests[..])
            + self.log.bytes()
    }
}

/// Far quicker than the world's hash, and blind to what a player would not see.
fn digest_of(world: &World) -> u32 {
    let units = world.units();
    let places = units.position.iter().map(|at| at.x.to_bits() ^ at.y.to_bits().rotate_left(11));
    let vitals = units
        .health
        .iter()
        .zip(&units.shield)
        .map(|(health, shield)| health.to_bits() ^ shield.to_bits().rotate_left(7));
    let graph = world.graph().map_or(0, GraphState::digest);
    let sums =
        [places.fold(0, u32::wrapping_add), vitals.fold(0, u32::wrapping_add), graph, world.outcome().is_some().into()];
    sums.into_iter().fold(0, |digest, sum| digest.wrapping_mul(0x9e37_79b1) ^ sum)
}
