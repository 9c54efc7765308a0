//! `sandtable run`: one match, with no window.

use std::{
    io::{BufWriter, Write, stdout},
    num::NonZeroUsize,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, anyhow, bail};
use sandtable_content::read_text;
use sandtable_sim::{
    Action, Command, Event, Metric, Outcome, Playtest, Script, Ticks,
    history::{Fingerprints, Replay},
    with_threads,
};
use serde_json::{Map, Value, json};

use super::{Setting, fog::Viewer, outputs::create, parse_setting, project};
use crate::{
    origin::{Origin, read_replay, replay_text},
    widgets::{clock, counted},
};

const DEFAULT_SECONDS: u32 = 60 * 60;

/// Which match to play. `render` takes these too.
#[derive(clap::Args)]
pub(super) struct Match {
    #[command(flatten)]
    content: super::packs::Modded,
    /// The level to play [default: main, or else the first level]
    #[arg(long)]
    level: Option<String>,
    /// Decides everything that is random [default: 1]
    #[arg(long)]
    seed: Option<u64>,
    /// Change a value for this run only
    #[arg(long = "set", value_name = "PATH=VALUE", value_parser = parse_setting)]
    settings: Vec<Setting>,
    /// Commands to run, as JSON Lines [default: a replay's own]
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// Let no bot play
    #[arg(long)]
    no_bots: bool,
}

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    game: Match,
    /// Stop after this many ticks [default: 60 minutes of the match]
    #[arg(long)]
    ticks: Option<u32>,
    /// The most threads to use. The result never depends on it [default: all cores]
    #[arg(long)]
    threads: Option<NonZeroUsize>,
    /// Print and write only what this team sees through the fog of war
    #[arg(long, value_name = "TEAM")]
    view: Option<String>,
    /// Write each tick's changes to the view of the graph as JSON Lines
    #[arg(long, value_name = "FILE")]
    updates: Option<PathBuf>,
    /// Write the events as JSON Lines
    #[arg(long, value_name = "FILE")]
    events: Option<PathBuf>,
    /// Write each tick's metrics as CSV
    #[arg(long, value_name = "FILE")]
    metrics: Option<PathBuf>,
    /// Write a replay, which holds the project too
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

impl Match {
    /// The match before its first tick, and how many ticks its script asks for.
    pub fn start(&self) -> Result<(Playtest, Option<Ticks>)> {
        let mut source = self.content.open()?;
        project::apply(&mut source, &self.settings)?;
        let resolved = project::require_sound(&source)?;
        let mut script = match (&self.script, &self.content.project) {
            (Some(path), _) => read_script(path)?,
            (None, Origin::Replay(path)) => {
                read_replay(path)?.recipe().with_context(|| path.display().to_string())?.script()
            }
            (None, _) => Script::default(),
        };
        let level = self.level.as_deref().or(script.setup.level.as_deref());
        let mut playtest =
            Playtest::of_resolved(source, resolved, level, self.seed.or(script.setup.seed).unwrap_or(1))?;
        if self.no_bots {
            script.commands.retain(|(_, command)| command.action != Action::Bot(true));
            let rules = playtest.rules().clone();
            rules.teams.keys().for_each(|team| playtest.command(Command::by(rules.teams.id(team), Action::Bot(false))));
        }
        playtest.follow(&script);
        Ok((playtest, script.setup.ticks))
    }
}

fn read_script(path: &Path) -> Result<Script> {
    let text = read_text(path).with_context(|| path.display().to_string())?;
    Script::parse(&text).map_err(|error| anyhow!("{}:{}: {}", path.display(), error.line, error.cause))
}

/// Plays until the match ends or has lasted `ticks`, calling `observe` after each tick.
pub(super) fn play(
    playtest: &mut Playtest,
    ticks: Ticks,
    threads: Option<NonZeroUsize>,
    mut observe: impl FnMut(&Playtest) -> Result<()> + Send,
) -> Result<()> {
    with_threads(threads, || {
        while playtest.world().tick() < ticks && playtest.world().outcome().is_none() {
            playtest.step();
            observe(playtest)?;
        }
        anyhow::Ok(())
    })?;
    match playtest.world().outcome() {
        Some(Outcome::Halted(reason)) => bail!("the run was halted at tick {}: {reason}", playtest.world().tick().0),
        _ => Ok(()),
    }
}

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    let files = [&arguments.game.script, &arguments.events, &arguments.metrics, &arguments.updates, &arguments.record];
    arguments.game.content.require_apart_from(files.into_iter().filter_map(Option::as_deref))?;
    let (mut playtest, scripted_ticks) = arguments.game.start()?;
    let ticks =
        arguments.ticks.map(Ticks).or(scripted_ticks).unwrap_or(Ticks(DEFAULT_SECONDS * playtest.rules().tick_rate));
    let mut viewer = Viewer::new(&playtest, arguments.view.as_deref())?;
    if arguments.updates.is_some() && playtest.rules().graph.is_none() {
        bail!("--updates: level `{}` has no nodes", playtest.rules().level);
    }
    let mut updates = arguments.updates.as_deref().map(create).transpose()?.map(BufWriter::new);
    let mut events = arguments.events.as_deref().map(create).transpose()?.map(BufWriter::new);
    let mut table = arguments.metrics.as_deref().map(create).transpose()?.map(csv::Writer::from_writer);
    let metrics = viewer.metrics(&playtest);
    if let Some(table) = &mut table {
        table.write_record(
            std::iter::once("tick".to_owned()).chain(metrics.iter().map(|metric| metric.name(playtest.rules()))),
        )?;
    }
    let looks_every_tick = updates.is_some() || (events.is_some() && !viewer.is_spectator());
    let mut look = |viewer: &mut Viewer, playtest: &Playtest| {
        if looks_every_tick {
            viewer.look(playtest);
        }
        updates.as_mut().map_or(Ok(()), |file| viewer.write_updates(file))
    };
    look(&mut viewer, &playtest)?;
    let mut recording = arguments
        .record
        .as_deref()
        .map(create)
        .transpose()?
        .map(|file| (file, playtest.snapshot(), Fingerprints::default()));
    let mut refusals = 0;
    let played = play(&mut playtest, ticks, arguments.threads, |playtest| {
        let (world, tick) = (playtest.world(), playtest.world().tick() - Ticks(1));
        look(&mut viewer, playtest)?;
        for event in viewer.events(playtest) {
            if let Event::Refused(refused) = event {
                refusals += 1;
                if refusals <= 10 {
                    eprintln!(
                        "warning: a command was refused at tick {}: {}: {}",
                        tick.0,
                        refused.1,
                        refused.0.to_json(tick)
                    );
                }
            }
            if let Some((file, line)) =
                events.as_mut().and_then(|file| Some((file, event.to_json(tick, playtest.rules())?)))
            {
                writeln!(file, "{line}")?;
            }
        }
        recording.iter_mut().for_each(|(.., fingerprints)| fingerprints.observe(world));
        if let Some(table) = &mut table {
            table.serialize((
                tick,
                world.measure(playtest.rules(), &metrics).map(Metric::printed).collect::<Vec<_>>(),
            ))?;
        }
        Ok(())
    });
    events.into_iter().chain(updates).try_for_each(|mut file| file.flush())?;
    table.map(|mut table| table.flush()).transpose()?;
    if let Some(((mut file, start, fingerprints), path)) = recording.zip(arguments.record.as_deref()) {
        let text = replay_text(&Replay::of(&start, &playtest, &fingerprints));
        text.and_then(|text| file.write_all(text.as_bytes())).with_context(|| path.display().to_string())?;
    }
    played?;
    if let unreached @ 1.. = playtest.waiting().count() {
        eprintln!(
            "warning: the run ended at tick {}, with {} still to come",
            playtest.world().tick().0,
            counted(unreached, "command")
        );
    }
    viewer.look(&playtest);
    let report = report(&playtest, &viewer, arguments.json);
    if arguments.json { Ok(writeln!(stdout(), "{report}")?) } else { print_summary(&playtest, &report) }
}

fn report(playtest: &Playtest, viewer: &Viewer, with_units: bool) -> Value {
    let (rules, world) = (playtest.rules(), playtest.world());
    let metrics = viewer.metrics(playtest);
    let values = metrics
        .iter()
        .zip(world.measure(rules, &metrics))
        .map(|(metric, value)| (metric.name(rules), Metric::printed(value)));
    let units = (0..world.units().len())
        .filter(|&row| with_units && viewer.sees_unit(world.units().id[row]))
        .map(|row| world.units().state(row).to_json(rules));
    let mut report = json!({
        "level": rules.level,
        "seed": playtest.seed(),
        "ticks": world.tick(),
        "outcome": Outcome::name(world.outcome()),
        "winner": world.outcome().and_then(Outcome::winner).map(|team| rules.teams.id(team)),
        "hash": format!("{:016x}", world.hash()),
        "metrics": values.collect::<Map<_, _>>(),
        "units": units.collect::<Vec<_>>(),
    });
    if let Some(view) = viewer.view.as_ref().filter(|_| with_units) {
        (report["nodes"], report["roads"], report["armies"]) =
            (json!(view.nodes), json!(view.roads), json!(view.armies));
        (report["capitals"], report["eliminated"]) = (json!(view.capitals), json!(view.eliminated));
    }
    report
}

fn print_summary(playtest: &Playtest, report: &Value) -> Result<()> {
    let text = |key: &str| report[key].as_str().unwrap_or_default();
    let ending =
        if report["winner"].is_null() { text("outcome").to_owned() } else { format!("{} won", text("winner")) };
    let time = clock(playtest.rules().seconds(playtest.world().tick()));
    let mut out = stdout().lock();
    writeln!(
        out,
        "{}, seed {}: {ending} after {time} ({} ticks), hash {}",
        text("level"),
        report["seed"],
        report["ticks"],
        text("hash")
    )?;
    Ok(report["metrics"]
        .as_object()
        .into_iter()
        .flatten()
        .try_for_each(|(name, value)| writeln!(out, "  {name:<24} {value}"))?)
}
