//! Commands with their ticks, as JSON Lines.

use std::fmt;

use sandtable_content::{did_you_mean, fields::tidy, numbered_lines};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{Action, Command, Ticks};

const ACTIONS: &[&str] = &[
    "play",
    "upgrade",
    "sell",
    "move",
    "spawn",
    "send",
    "build",
    "retreat",
    "resource",
    "flag",
    "warp",
    "bot",
    "skip_to_wave",
    "tune",
    "setup",
];

/// Which match a script is for. What the command line says comes first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Setup {
    pub level: Option<String>,
    pub seed: Option<u64>,
    /// How many ticks to play.
    pub ticks: Option<Ticks>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Script {
    pub setup: Setup,
    /// In the order of their ticks. Each is run just before its tick.
    pub commands: Vec<(Ticks, Command)>,
}

#[derive(Debug, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct ScriptError {
    pub line: usize,
    pub cause: String,
}

#[derive(Serialize)]
struct Line<'a> {
    tick: Ticks,
    #[serde(skip_serializing_if = "Option::is_none")]
    team: Option<&'a str>,
    #[serde(flatten)]
    action: &'a Action,
}

impl Script {
    /// Lines may come in any order, and blank ones are passed over.
    pub fn parse(text: &str) -> Result<Self, ScriptError> {
        let mut script = Self::default();
        for (line, text) in numbered_lines(text) {
            script.add_line(text).map_err(|cause| ScriptError { line, cause })?;
        }
        script.commands.sort_by_key(|(tick, _)| *tick);
        Ok(script)
    }

    fn add_line(&mut self, text: &str) -> Result<(), String> {
        let fields: Map<String, Value> = serde_json::from_str(text).map_err(|error| {
            format!("each line must be one JSON object, and this is not, from column {}", error.column())
        })?;
        let mut fields: Map<String, Value> = fields.into_iter().map(|(key, value)| (key, tidy(value))).collect();
        let (tick, team) = (fields.shift_remove("tick"), fields.shift_remove("team"));
        if let Some(unknown) = fields.keys().find(|key| !ACTIONS.contains(&key.as_str())) {
            return Err(format!(
                "unknown command `{unknown}`{}",
                did_you_mean(unknown, ACTIONS.iter().chain(&["tick", "team"]))
            ));
        }
        let name = match fields.keys().collect::<Vec<_>>()[..] {
            [name] => name.clone(),
            _ => return Err(format!("a line holds exactly one of {}", ACTIONS.join(", "))),
        };
        let invalid = |error: serde_json::Error| format!("in `{name}`: {error}");
        if name == "setup" {
            self.setup = Setup::deserialize(&fields["setup"]).map_err(invalid)?;
            return Ok(());
        }
        let tick = tick
            .and_then(|tick| Ticks::deserialize(tick).ok())
            .ok_or("a command needs a `tick`, which is a whole number from 0")?;
        let action = Action::deserialize(Value::Object(fields)).map_err(invalid)?;
        let team = team.as_ref().and_then(Value::as_str).map(str::to_owned);
        if team.is_none() && !matches!(action, Action::Tune { .. } | Action::SkipToWave(_) | Action::Flag { .. }) {
            return Err(format!("`{name}` needs a `team`, which is its id in quotes"));
        }
        self.commands.push((tick, Command { team, action }));
        Ok(())
    }
}

impl Command {
    /// As a line of a script.
    pub fn to_json(&self, tick: Ticks) -> Value {
        let line = serde_json::to_string(&Line { tick, team: self.team.as_deref(), action: &self.action });
        // By way of text, so that a place is as short as it was typed.
        line.and_then(|text| serde_json::from_str(&text)).expect("a command is plain data")
    }
}

impl fmt::Display for Script {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.setup != Setup::default() {
            writeln!(f, "{}", serde_json::json!({"tick": 0, "setup": self.setup}))?;
        }
        self.commands.iter().try_for_each(|(tick, command)| writeln!(f, "{}", command.to_json(*tick)))
    }
}
