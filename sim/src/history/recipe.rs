//! All that it takes to play a match again.

use sandtable_content::Source;

use crate::{Action, Command, Playtest, Script, Ticks};

/// A match that had ended is given this much longer to end again, or as long as it took if that is more.
const OVERTIME_SECONDS: u32 = 600;

#[derive(Clone, Debug)]
pub struct Recipe {
    /// Before its first tick, with no command given.
    pub start: Playtest,
    /// In the order of their ticks. Bots are not among them, since they decide afresh.
    pub commands: Vec<(Ticks, Command)>,
    pub length: Ticks,
    pub has_ended: bool,
}

impl Recipe {
    /// The same play on other content. That already holds whatever was tuned along the way.
    pub fn with_start(mut self, start: Playtest) -> Self {
        self.commands.retain(|(_, command)| !matches!(command.action, Action::Tune { .. }));
        let convert = |tick: Ticks| tick.converted(self.start.rules(), start.rules());
        self.commands.iter_mut().for_each(|(tick, _)| *tick = convert(*tick));
        Self { length: convert(self.length), start, ..self }
    }

    /// The project with all that is tuned along the way.
    pub fn tuned_source(&self) -> Source {
        let mut source = self.start.source().clone();
        for (_, command) in &self.commands {
            if let Action::Tune { path, value } = &command.action {
                // The match refuses the same.
                _ = source.set(path, value.clone());
            }
        }
        source
    }

    pub fn script(&self) -> Script {
        self.start.script_of(&self.commands, self.length)
    }

    /// How far to play it, unless it ends first.
    pub fn horizon(&self) -> Ticks {
        let overtime = self.length.max(Ticks(OVERTIME_SECONDS * self.start.rules().tick_rate));
        if self.has_ended { self.length + overtime } else { self.length }
    }
}

/// Those of `commands` that run just before a tick.
pub(super) fn due(commands: &[(Ticks, Command)], tick: Ticks) -> impl Iterator<Item = &Command> {
    let later = &commands[commands.partition_point(|(at, _)| *at < tick)..];
    later.iter().take_while(move |(at, _)| *at == tick).map(|(_, command)| command)
}

impl Playtest {
    /// Gives it those of `commands` that are for its next tick.
    pub(super) fn cue(&mut self, commands: &[(Ticks, Command)]) -> &mut Self {
        due(commands, self.world().tick()).for_each(|command| self.command(command.clone()));
        self
    }
}
