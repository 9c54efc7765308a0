//! How runs ended and differ, in a designer's words.

use sandtable_sim::history::{Ending, Record, Spread};

use super::{Frame, lock};
use crate::widgets::{clock, counted};

pub(crate) fn verdict(ending: &Ending) -> String {
    match ending {
        Ending::Won(team) => format!("{team} wins"),
        Ending::Draw => "A draw".to_owned(),
        Ending::Halted => "Halted".to_owned(),
        Ending::Unfinished => "Unfinished".to_owned(),
    }
}

/// `Blue wins at 2:41`.
pub(crate) fn ending(record: &Record) -> String {
    format!("{} at {}", verdict(&record.ending), clock(record.rules.seconds(record.length())))
}

/// `50 other seeds: Blue wins 31, A draw 19`.
pub(crate) fn odds(spread: &Spread) -> String {
    let endings: Vec<_> = spread.endings.iter().map(|(ending, count)| format!("{} {count}", verdict(ending))).collect();
    format!("{}: {}", counted(spread.seeds() as usize, "other seed"), endings.join(" · "))
}

impl Frame {
    /// Nothing unless there is a run to compare with.
    pub fn difference_in_words(&self) -> Option<String> {
        let earlier = self.earlier.as_ref()?;
        let was = match &*lock(&earlier.record) {
            record if let Ending::Won(team) = &record.ending => {
                format!("a win for {team} at {}", clock(record.rules.seconds(record.length())))
            }
            record => ending(record).to_lowercase(),
        };
        let now = if self.is_catching_up { "Playing it again…".to_owned() } else { ending(&lock(&self.record)) };
        let parting = match earlier.first_difference {
            Some(tick) => format!("differs from {} (tick {})", clock(self.rules.seconds(tick)), tick.0),
            None => "no difference so far".to_owned(),
        };
        let illegal = match earlier.commands_lost {
            0 => String::new(),
            count => format!(" · {} no longer legal", counted(count, "command")),
        };
        Some(format!("{now}, was {was} · {parting}{illegal}"))
    }
}
