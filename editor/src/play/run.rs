//! One history of a playtest, on the worker's thread.

use std::{
    sync::{Arc, Mutex},
    time::Instant,
};

use sandtable_sim::{
    Command, Playtest, Rules, StageTimes, Ticks,
    history::{Record, Timeline},
};

use super::lock;

/// The window draws from it while the worker adds to it.
pub(crate) type SharedRecord = Arc<Mutex<Record>>;

pub(super) struct Run {
    pub timeline: Timeline,
    pub record: SharedRecord,
    /// How far it is to be played as fast as can be, unless it ends first.
    pub horizon: Ticks,
    /// The moment of its past that was last looked at.
    past: Option<Playtest>,
}

impl Run {
    pub fn new(start: &Playtest, commands: Vec<(Ticks, Command)>, horizon: Ticks) -> Self {
        let (timeline, record) = (Timeline::new(start, commands, usize::MAX), Record::new(start));
        Self { timeline, record: Arc::new(record.into()), horizon, past: None }
    }

    /// A copy that has got only as far as a tick.
    pub fn rewound(&self, tick: Ticks, horizon: Ticks) -> Self {
        let timeline = self.timeline.rewound(tick);
        let record = lock(&self.record).until(timeline.head());
        Self { timeline, record: Arc::new(record.into()), horizon, past: None }
    }

    pub fn rules(&self) -> &Rules {
        self.timeline.head().rules()
    }

    pub fn is_behind(&self) -> bool {
        self.timeline.length() < self.horizon && !self.timeline.has_ended()
    }

    /// How far a run that takes its place should be played.
    pub fn horizon_of_a_rerun(&self) -> Ticks {
        if self.is_behind() { self.horizon } else { self.timeline.recipe().horizon() }
    }

    pub fn advance(&mut self) {
        let (start, mut times) = (Instant::now(), StageTimes::default());
        self.timeline.advance_by(|playtest| times = playtest.step_timed(&mut || start.elapsed()));
        let mut record = lock(&self.record);
        record.observe(self.timeline.head());
        record.note_times(times);
    }

    /// The match at a tick, or as far as it has got.
    pub fn at(&mut self, tick: Ticks) -> &Playtest {
        if tick >= self.timeline.length() {
            return self.timeline.head();
        }
        let sought = self.timeline.seek(tick, self.past.take());
        self.past.insert(sought)
    }

    /// Thins the keyframes to what the curves leave of `bytes`. Says whether the curves leave enough.
    pub fn keep_within(&mut self, bytes: usize) -> bool {
        let left = bytes.saturating_sub(lock(&self.record).bytes());
        self.timeline.set_budget(left);
        left >= bytes / 4
    }
}
