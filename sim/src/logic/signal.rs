//! One change of one output, with the change that caused it.

use sandtable_content::defs::Output;
use serde::Serialize;
use serde_json::{Value, json};

use crate::{Block, Rules, rules::Behaviour};

/// Signals are numbered from 1, in the order in which they happen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct SignalId(u32);

impl SignalId {
    pub(super) fn next(self) -> Self {
        Self(self.0.wrapping_add(1))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Signal {
    pub id: SignalId,
    pub block: Block,
    pub output: Output,
    pub is_on: bool,
    /// Nothing if it began in the world: with a unit, a wave, a command or the start of the match.
    pub cause: Option<SignalId>,
}

impl Signal {
    /// As in `Fight at 3, 4 is won`.
    pub fn describe(&self, rules: &Rules) -> String {
        let [on, off] = match rules.logic.blocks[self.block].does {
            Behaviour::Fight(_) if self.output == Output::Started => ["starts", "is reset"],
            Behaviour::Fight(_) => ["is won", "is no longer won"],
            Behaviour::Door(door) if door.starts_open => ["shuts", "opens"],
            Behaviour::Door(_) => ["opens", "shuts"],
            Behaviour::WriteFlag(..)
            | Behaviour::Checkpoint
            | Behaviour::Message { .. }
            | Behaviour::Effects { .. }
            | Behaviour::Verdict(..) => ["fires", "loses power"],
            _ => ["comes on", "goes off"],
        };
        format!("{} {}", rules.describe_block(self.block), if self.is_on { on } else { off })
    }

    pub(crate) fn to_json(self, rules: &Rules) -> Value {
        json!({
            "number": self.id,
            "block": rules.logic.blocks.id(self.block),
            "does": rules.block_as_written(self.block).map(|block| block.does.name()),
            "output": self.output,
            "on": self.is_on,
            "cause": self.cause,
        })
    }
}
