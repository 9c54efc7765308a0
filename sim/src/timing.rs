//! Where a tick's time goes. The simulation has no clock, so whoever wants to know lends it one.

use std::time::Duration;

/// A group of systems that is timed together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Waves, and units entering, ageing, dying and leaving.
    Lives,
    Index,
    /// Statuses, bots, cards, spawners, abilities and logic.
    Effects,
    /// Weapons, shots, and the war on a graph.
    Combat,
    Steering,
    /// Finding the bodies that touch.
    Contacts,
    /// Pushing them apart, and moving everyone.
    Solver,
}

impl Stage {
    pub const ALL: [Self; 7] =
        [Self::Lives, Self::Index, Self::Effects, Self::Combat, Self::Steering, Self::Contacts, Self::Solver];

    /// As in `time.solver`.
    pub fn curve_name(self) -> String {
        format!("time.{self:?}").to_lowercase()
    }
}

/// The time that each of [`Stage::ALL`] took.
pub type StageTimes = [Duration; Stage::ALL.len()];

/// Does nothing unless it has a clock.
#[derive(Default)]
pub(crate) struct Stopwatch<'a> {
    clock: Option<&'a mut dyn FnMut() -> Duration>,
    last_lap: Duration,
    pub times: StageTimes,
}

impl<'a> Stopwatch<'a> {
    pub fn start(clock: &'a mut dyn FnMut() -> Duration) -> Self {
        Self { last_lap: clock(), clock: Some(clock), times: StageTimes::default() }
    }

    /// Puts the time since the last lap down to `stage`.
    #[inline(always)]
    pub fn lap(&mut self, stage: Stage) {
        if self.clock.is_some() {
            self.read_clock(stage);
        }
    }

    #[cold]
    fn read_clock(&mut self, stage: Stage) {
        let Some(now) = self.clock.as_mut().map(|clock| clock()) else { return };
        self.times[stage as usize] += now.saturating_sub(std::mem::replace(&mut self.last_lap, now));
    }
}
