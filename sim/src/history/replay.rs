//! One file that holds a whole match, and checking it as a server would.

use sandtable_content::{EmbeddedFiles, Source};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use xxhash_rust::xxh3::xxh3_64;

use super::Recipe;
use crate::{Command, Event, Outcome, Playtest, Refusal, Script, StartError, Ticks, World};

/// Rises whenever a match of the same content, seed and commands comes to another hash.
pub const RULES_VERSION: u32 = 1;
const FORMAT: u32 = 1;
const TICKS_BETWEEN_HASHES: u32 = 200;

/// The world's hash at regular times.
#[derive(Clone, Debug, Default)]
pub struct Fingerprints(Vec<u64>);

impl Fingerprints {
    /// Call this after every tick.
    pub fn observe(&mut self, world: &World) {
        if world.tick().0.is_multiple_of(TICKS_BETWEEN_HASHES) {
            self.0.push(world.hash());
        }
    }

    pub(super) fn until(&self, tick: Ticks) -> Self {
        Self(self.0[..(tick.0 / TICKS_BETWEEN_HASHES) as usize].to_vec())
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Replay {
    sandtable_replay: u32,
    rules_version: u32,
    level: String,
    seed: u64,
    result: Summary,
    /// As the lines of a script. Those that were refused are left out.
    commands: Vec<Value>,
    hashes: Vec<String>,
    files: EmbeddedFiles,
    /// Of all the rest. It tells an accident from a match that plays differently, and stops no forger.
    checksum: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Summary {
    ticks: Ticks,
    outcome: String,
    winner: Option<String>,
    hash: String,
}

#[derive(Debug, thiserror::Error)]
pub enum ReplayError {
    #[error("this is not a Sandtable replay")]
    NotAReplay,
    #[error("the replay is cut short at line {0}; copy or download it again")]
    Truncated(usize),
    #[error("the replay is damaged or was edited: {0}")]
    Damaged(String),
    #[error("the replay has format {0}, and this program reads up to {FORMAT}; use a newer Sandtable")]
    NewerFormat(u64),
    #[error("the replay was recorded under version {0} of the rules, and this program has version {RULES_VERSION}")]
    OtherRules(u32),
    #[error("the replay's content cannot be played: {0}")]
    Content(#[from] StartError),
    #[error("the replay has {0} ticks, which is past the limit of {1}")]
    TooLong(u32, u32),
    #[error("tick {0}: an illegal command: {1}")]
    Illegal(u32, Refusal),
    #[error("tick {0}: a wrong hash: the replay has {1}, and the match gives {2}")]
    WrongHash(u32, String, String),
    #[error("tick {0}: a wrong result: the replay says {1}, and the match gives {2}")]
    WrongResult(u32, String, String),
    #[error("the match plays as recorded, but the replay was edited afterwards")]
    Edited,
}

/// A replay that has been checked.
pub struct Verdict {
    /// At its end.
    pub playtest: Playtest,
    /// Those that no player of the finished game could give.
    pub sandbox_commands: Vec<(Ticks, Command)>,
}

fn hex(hash: u64) -> String {
    format!("{hash:016x}")
}

impl Summary {
    fn of(playtest: &Playtest) -> Self {
        let (rules, world) = (playtest.rules(), playtest.world());
        Self {
            ticks: world.tick(),
            outcome: Outcome::name(world.outcome()).to_owned(),
            winner: world.outcome().and_then(Outcome::winner).map(|team| rules.teams.id(team).to_string()),
            hash: hex(world.hash()),
        }
    }

    fn in_words(&self) -> String {
        let winner = self.winner.as_ref().map(|winner| format!(" by {winner}")).unwrap_or_default();
        format!("{}{winner} after {} ticks", self.outcome, self.ticks.0)
    }
}

impl Replay {
    /// Of the match that went from `start` to `end`.
    pub fn of(start: &Playtest, end: &Playtest, fingerprints: &Fingerprints) -> Self {
        let mut replay = Self {
            sandtable_replay: FORMAT,
            rules_version: RULES_VERSION,
            level: start.rules().level.to_string(),
            seed: start.seed(),
            result: Summary::of(end),
            commands: end.carried_out().iter().map(|(tick, command)| command.to_json(*tick)).collect(),
            hashes: fingerprints.0.iter().copied().map(hex).collect(),
            files: EmbeddedFiles::of(start.source()),
            checksum: String::new(),
        };
        replay.checksum = replay.true_checksum();
        replay
    }

    fn true_checksum(&self) -> String {
        let Self { sandtable_replay, rules_version, level, seed, result, commands, hashes, files, checksum: _ } = self;
        let rest = (sandtable_replay, rules_version, level, seed, result, commands, hashes, files);
        hex(xxh3_64(&postcard::to_extend(&rest, Vec::new()).expect("a replay is plain data")))
    }

    pub fn is_edited(&self) -> bool {
        self.checksum != self.true_checksum()
    }

    pub fn to_text(&self) -> String {
        serde_json::to_string_pretty(self).expect("a replay is plain data") + "\n"
    }

    pub fn parse(text: &str) -> Result<Self, ReplayError> {
        let value: Value = serde_json::from_str(text).map_err(|error| match () {
            () if !text.contains("\"sandtable_replay\"") => ReplayError::NotAReplay,
            () if error.is_eof() => ReplayError::Truncated(error.line()),
            () => ReplayError::Damaged(error.to_string()),
        })?;
        match value["sandtable_replay"].as_u64() {
            _ if value["sandtable_replay"].is_null() => Err(ReplayError::NotAReplay),
            Some(format) if format > FORMAT.into() => Err(ReplayError::NewerFormat(format)),
            _ => serde_json::from_str(text).map_err(|error| ReplayError::Damaged(error.to_string())),
        }
    }

    pub fn require_present_rules(&self) -> Result<(), ReplayError> {
        if self.rules_version == RULES_VERSION { Ok(()) } else { Err(ReplayError::OtherRules(self.rules_version)) }
    }

    /// The project as it was when the match began.
    pub fn source(&self) -> Result<Source, ReplayError> {
        self.files.source().map_err(ReplayError::Damaged)
    }

    pub fn recipe(&self) -> Result<Recipe, ReplayError> {
        let script = Script::parse(&self.commands.iter().map(|line| format!("{line}\n")).collect::<String>())
            .map_err(|error| ReplayError::Damaged(format!("command {}: {}", error.line, error.cause)))?;
        Ok(Recipe {
            start: Playtest::new(self.source()?, Some(&self.level), self.seed)?,
            commands: script.commands,
            length: self.result.ticks,
            has_ended: self.result.outcome != Outcome::name(None),
        })
    }

    /// Plays the match again, and takes nothing that the file says of it on trust. `reached` hears of each tick.
    pub fn verify(&self, most_ticks: u32, mut reached: impl FnMut(Ticks)) -> Result<Verdict, ReplayError> {
        self.require_present_rules()?;
        if self.result.ticks.0 > most_ticks {
            return Err(ReplayError::TooLong(self.result.ticks.0, most_ticks));
        }
        let Recipe { start: mut playtest, commands, length, .. } = self.recipe()?;
        let mut fingerprints = Fingerprints::default();
        while let Ticks(tick) = playtest.world().tick()
            && tick < length.0
            && playtest.world().outcome().is_none()
        {
            reached(Ticks(tick));
            playtest.cue(&commands).step();
            if let Some(Event::Refused(refused)) =
                playtest.world().events().iter().find(|event| matches!(event, Event::Refused(_)))
            {
                return Err(ReplayError::Illegal(tick, refused.1.clone()));
            }
            let index = fingerprints.0.len();
            fingerprints.observe(playtest.world());
            if let Some(hash) =
                fingerprints.0.get(index).copied().map(hex).filter(|hash| self.hashes.get(index) != Some(hash))
            {
                return Err(ReplayError::WrongHash(
                    tick + 1,
                    self.hashes.get(index).cloned().unwrap_or("none".into()),
                    hash,
                ));
            }
        }
        let (found, end) = (Summary::of(&playtest), playtest.world().tick());
        match commands.iter().find(|(tick, _)| *tick >= end) {
            _ if found.in_words() != self.result.in_words() => {
                Err(ReplayError::WrongResult(end.0, self.result.in_words(), found.in_words()))
            }
            _ if found.hash != self.result.hash => {
                Err(ReplayError::WrongHash(end.0, self.result.hash.clone(), found.hash))
            }
            Some((tick, _)) => Err(ReplayError::Illegal(tick.0, "the replay is over by then".to_owned().into())),
            None if self.is_edited() => Err(ReplayError::Edited),
            None => {
                let rules = playtest.rules();
                let sandbox_commands = commands.into_iter().filter(|(_, command)| command.is_sandbox(rules)).collect();
                Ok(Verdict { playtest, sandbox_commands })
            }
        }
    }
}
