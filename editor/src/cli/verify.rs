//! `sandtable verify`: plays a replay again, and says whether it is true.

use std::{
    io::{Write, stdout},
    path::PathBuf,
    time::Instant,
};

use anyhow::{Context, Result, bail};
use sandtable_sim::history::{Ending, ReplayError};

use super::project;
use crate::{
    origin::{Origin, read_replay},
    play::words,
    widgets::counted,
};

#[derive(clap::Args)]
pub(super) struct Arguments {
    replay: PathBuf,
    /// Fail unless the replay's content is this project's
    #[arg(long, value_name = "PROJECT")]
    against: Option<Origin>,
    /// Refuse a replay that is longer
    #[arg(long, value_name = "N", default_value_t = 1_000_000)]
    max_ticks: u32,
    /// Give up after this long
    #[arg(long, value_name = "N", default_value_t = 120)]
    max_seconds: u64,
}

pub(super) fn verify(arguments: &Arguments) -> Result<()> {
    let (replay, name) = (read_replay(&arguments.replay)?, arguments.replay.display());
    if let Some(project) = &arguments.against {
        let (_, source) = project.open()?;
        project::require_sound(&source)?;
        if let Some(place) = replay.source().with_context(|| name.to_string())?.first_difference_in_play(&source) {
            bail!("{name}: the replay's content is not the project's: they differ at {place}");
        }
    }
    let began = Instant::now();
    let verdict = match replay.verify(arguments.max_ticks, || began.elapsed().as_secs() < arguments.max_seconds) {
        Ok(verdict) => verdict,
        Err(error @ (ReplayError::Illegal(..) | ReplayError::WrongHash(..) | ReplayError::WrongResult(..)))
            if replay.is_edited() =>
        {
            bail!("{name}: {error}. The file was edited after it was recorded")
        }
        Err(error) => bail!("{name}: {error}"),
    };
    let (rules, world, mut out) = (verdict.playtest.rules(), verdict.playtest.world(), stdout().lock());
    let ending = words::verdict(&Ending::of(rules, world));
    let (level, seed) = (&rules.level, verdict.playtest.seed());
    writeln!(
        out,
        "verified: {level}, seed {seed}: {ending} after {} ticks, hash {:016x}",
        world.tick().0,
        world.hash()
    )?;
    Ok(match &verdict.sandbox_commands[..] {
        [] => writeln!(out, "no sandbox commands were used"),
        all @ [(tick, first), ..] => {
            writeln!(out, "{} used, the first being {}", counted(all.len(), "sandbox command"), first.to_json(*tick))
        }
    }?)
}
