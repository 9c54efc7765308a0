//! `sandtable verify`: plays a replay again, and says whether it is true.

use std::{
    io::{Write, stdout},
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering},
        mpsc::{self, RecvTimeoutError},
    },
    thread,
    time::Duration,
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
    /// A file from `run --record`, or from the editor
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
    let (reached, is_edited) = (Arc::new(AtomicU32::new(0)), replay.is_edited());
    let (sender, answer) = mpsc::channel();
    let (progress, most_ticks) = (reached.clone(), arguments.max_ticks);
    // On a thread, since one tick can be given any amount of work.
    thread::spawn(move || _ = sender.send(replay.verify(most_ticks, |tick| progress.store(tick.0, Ordering::Relaxed))));
    let checked = match answer.recv_timeout(Duration::from_secs(arguments.max_seconds)) {
        Ok(checked) => checked,
        Err(RecvTimeoutError::Timeout) => {
            bail!("{name}: checking was stopped at tick {}, as it took too long", reached.load(Ordering::Relaxed))
        }
        Err(RecvTimeoutError::Disconnected) => bail!("{name}: checking failed on a fault in Sandtable"),
    };
    let verdict = match checked {
        Ok(verdict) => verdict,
        Err(error @ (ReplayError::Illegal(..) | ReplayError::WrongHash(..) | ReplayError::WrongResult(..)))
            if is_edited =>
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
