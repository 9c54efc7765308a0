//! The latest events of a playtest.

use std::collections::VecDeque;

use sandtable_sim::{Event, Ticks};

/// Older events are dropped, so that an endless match takes no more memory.
const KEPT: usize = 50_000;

/// Entries are numbered from the start of the match, so a number stays valid as old ones go.
#[derive(Default)]
pub(crate) struct Log {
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

    pub(super) fn append(&mut self, later: &mut Self) {
        later.entries.drain(..).for_each(|entry| self.push(entry));
    }
}
