//! The latest events of a match.

use std::collections::VecDeque;

use crate::{Event, Ticks};

/// Older events are dropped, so that an endless match takes no more memory.
const KEPT: usize = 50_000;

/// Entries are numbered from the start of the match, so a number stays valid as old ones go.
#[derive(Clone, Debug, Default)]
pub struct Log {
    pub first: usize,
    entries: VecDeque<(Ticks, Event)>,
}

impl Log {
    pub fn end(&self) -> usize {
        self.first + self.entries.len()
    }

    pub fn entry(&self, number: usize) -> &(Ticks, Event) {
        &self.entries[number - self.first]
    }

    pub(super) fn push(&mut self, entry: (Ticks, Event)) {
        // A step with several effects is announced once for each.
        if matches!(entry.1, Event::DeathStep { .. }) && self.entries.back() == Some(&entry) {
            return;
        }
        if self.entries.len() == KEPT {
            self.entries.pop_front();
            self.first += 1;
        }
        self.entries.push_back(entry);
    }

    /// The entries of the ticks from `first` to before `end`.
    pub fn between(&self, first: Ticks, end: Ticks) -> impl Iterator<Item = &(Ticks, Event)> {
        let later = self.entries.range(self.entries.partition_point(|(tick, _)| *tick < first)..);
        later.take_while(move |(tick, _)| *tick < end)
    }

    pub(super) fn forget_from(&mut self, end: Ticks) {
        self.entries.truncate(self.entries.partition_point(|(tick, _)| *tick < end));
    }

    pub(super) fn bytes(&self) -> usize {
        self.entries.capacity() * size_of::<(Ticks, Event)>()
    }
}
