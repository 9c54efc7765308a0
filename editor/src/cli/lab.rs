//! The Lab's commands. Each makes an experiment of its arguments, or takes a saved one.

use std::{
    io::{Write, stdout},
    num::NonZeroUsize,
    path::PathBuf,
    sync::Mutex,
};

use anyhow::{Context, Result, anyhow, bail, ensure};
use sandtable_content::{Id, Kind, Source, defs::*, did_you_mean};
use sandtable_lab::{
    Control, Job, Played, Shard, Study, limits,
    methods::{Answer, Design},
    report::Report,
    rows,
};

use super::{Setting, findings, outputs, packs::Modded, parse_setting, project};
use crate::{origin::Origin, widgets::counted};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Play every combination of some values over many seeds
    Sweep {
        #[command(flatten)]
        setup: Setup,
        /// PATH=FROM..TO:COUNT, or PATH=A,B,C
        #[arg(long, value_name = "PATH=VALUES", num_args = 1.., value_parser = parse_axis)]
        vary: Vec<Axis>,
        /// Play a sweep that is saved in the project
        #[arg(long, value_name = "ID", conflicts_with = "vary")]
        experiment: Option<String>,
        /// Play only the Ith of N parts, from 1
        #[arg(long, value_name = "I/N", requires = "output")]
        shard: Option<Shard>,
        /// Keep the rows that the file has, and play the rest
        #[arg(long, requires = "output")]
        resume: bool,
        /// Write a row for each match
        #[arg(short, long, value_name = "FILE.csv")]
        output: Option<PathBuf>,
    },
    /// Merge the files of a sweep into one HTML page
    Report {
        /// What `sweep` wrote, whole or in shards
        #[arg(required = true, value_name = "FILE.csv")]
        pieces: Vec<PathBuf>,
        /// The page to write
        #[arg(short, long, value_name = "FILE.html")]
        output: PathBuf,
    },
    /// Set each unit or card against each other
    Duel {
        #[command(flatten)]
        setup: Setup,
        /// Cards, in place of units
        #[arg(long)]
        cards: bool,
        /// Give each side as many as make the costs about equal
        #[arg(long)]
        equal_cost: bool,
        /// Only these take part
        #[arg(long, value_name = "ID,ID", value_delimiter = ',', value_parser = Id::qualified)]
        only: Vec<Id>,
        /// Write a row for each pair
        #[arg(short, long, value_name = "FILE.csv")]
        output: Option<PathBuf>,
    },
    /// Find what having each card in a deck does to the outcome
    Deck {
        #[command(flatten)]
        setup: Setup,
        /// Whose deck is tried [default: the person's]
        #[arg(long)]
        team: Option<String>,
        /// Try only the cards that the deck has
        #[arg(long)]
        own_cards: bool,
    },
    /// Find the values at which an outcome meets a target
    Tune {
        #[command(flatten)]
        setup: Setup,
        /// A number that may be changed, and its bounds
        #[arg(long, value_name = "PATH=FROM..TO", required = true, num_args = 1.., value_parser = parse_bounds)]
        vary: Vec<Bounds>,
        /// What the outcome should be. A rate is in percent
        #[arg(long, allow_negative_numbers = true, value_parser = |text: &str| number(text.trim_end_matches('%')))]
        target: Real,
        /// Save the answer in the project, if fresh seeds confirm it
        #[arg(long, conflicts_with_all = ["settings", "mods"])]
        apply: bool,
    },
    /// Find the fields that move an outcome most
    Sensitivity {
        #[command(flatten)]
        setup: Setup,
        /// The numbers at or under these, where * is any one step [default: all that the level uses]
        paths: Vec<String>,
        /// How far each is moved either way, in percent
        #[arg(long, default_value_t = 20, value_parser = clap::value_parser!(u8).range(1..=100))]
        step: u8,
    },
    /// Run saved experiments, and fail if an expectation does not hold
    Expect {
        #[command(flatten)]
        content: Modded,
        /// The experiments to run [default: all that have an expectation]
        #[arg(value_name = "ID")]
        experiments: Vec<String>,
        /// Change a value for this run only
        #[arg(long = "set", value_name = "PATH=VALUE", value_parser = parse_setting)]
        settings: Vec<Setting>,
        /// The most threads to use [default: all cores]
        #[arg(long)]
        threads: Option<NonZeroUsize>,
    },
}

#[derive(clap::Args)]
pub(super) struct Setup {
    #[command(flatten)]
    content: Modded,
    /// The level to play [default: main, or else the first level]
    #[arg(long, value_parser = Id::qualified)]
    level: Option<Id>,
    /// Play seeds 1 to N of each thing that is tried [default: 100]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(limits::SEEDS)))]
    seeds: Option<u32>,
    /// win_rate.TEAM, draw_rate, unfinished_rate, seconds, ticks or a metric [default: the person's win rate]
    #[arg(long)]
    outcome: Option<String>,
    /// Change a value for all of the matches
    #[arg(long = "set", value_name = "PATH=VALUE", value_parser = parse_setting)]
    settings: Vec<Setting>,
    /// A match is unfinished after this many ticks [default: 60 minutes, or 2 in a duel]
    #[arg(long)]
    ticks: Option<u32>,
    /// The most threads to use. The result never depends on it [default: all cores]
    #[arg(long)]
    threads: Option<NonZeroUsize>,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
}

fn number(text: &str) -> Result<Real, String> {
    let number = text.trim().parse::<f64>().ok().filter(|number| number.is_finite());
    number.map(Real).ok_or_else(|| format!("`{text}` is not a number"))
}

fn parse_bounds(text: &str) -> Result<Bounds, String> {
    let parts = text.split_once('=').and_then(|(path, range)| Some((path, range.split_once("..")?)));
    let (path, (from, to)) = parts.ok_or("write PATH=FROM..TO, as in units.imp.health=50..200")?;
    Ok(Bounds { path: path.to_owned(), from: number(from)?, to: number(to)? })
}

fn parse_axis(text: &str) -> Result<Axis, String> {
    const FORMS: &str = "write PATH=FROM..TO:COUNT or PATH=A,B,C, as in units.imp.health=50..200:4";
    let (path, list) = text.split_once('=').filter(|(_, list)| !list.trim().is_empty()).ok_or(FORMS)?;
    if list.split_once("..").is_some_and(|(from, _)| number(from).is_ok()) {
        let (bounds, count) = text.rsplit_once(':').ok_or(FORMS)?;
        let (Bounds { path, from, to }, count) = (parse_bounds(bounds)?, count.trim().parse().map_err(|_| FORMS)?);
        return Ok(Axis { path, from, to, count: Count(count), values: Vec::new() });
    }
    // JSON values may hold commas of their own.
    let values = match serde_json::from_str::<Vec<serde_json::Value>>(&format!("[{list}]")) {
        Ok(values) => values.iter().map(ToString::to_string).collect(),
        Err(_) => list.split(',').map(str::to_owned).collect(),
    };
    Ok(Axis { path: path.to_owned(), values, ..Axis::default() })
}

fn open(content: &Modded, settings: &[Setting]) -> Result<(Source, sandtable_content::Resolved)> {
    let mut source = content.open()?;
    project::apply(&mut source, settings)?;
    let resolved = project::require_sound(&source)?;
    Ok((source, resolved))
}

fn saved(project: &sandtable_content::Project, id: &str) -> Result<Experiment> {
    let unknown = || anyhow!("there is no experiment `{id}`{}", did_you_mean(id, project.ids(Kind::Experiment)));
    Ok(Experiment::clone(project.experiments.get(id).ok_or_else(unknown)?))
}

impl Setup {
    /// What the command line says comes before what a saved experiment does.
    fn study(&self, method: Method, saved_id: Option<&str>) -> Result<Study> {
        let (source, resolved) = open(&self.content, &self.settings)?;
        let base = saved_id.map(|id| saved(resolved.project(), id)).transpose()?;
        let base = base.unwrap_or(Experiment { method, ..Experiment::default() });
        let experiment = Experiment {
            level: self.level.clone().map(LevelId).or(base.level),
            seeds: self.seeds.map_or(base.seeds, Count),
            outcome: self.outcome.clone().unwrap_or(base.outcome),
            expectations: Vec::new(),
            ..base
        };
        let mut study = Study::new(source, &experiment)?;
        self.ticks.into_iter().for_each(|ticks| study.limit_ticks(ticks));
        Ok(study)
    }

    /// Plays a study and prints it, even if that was cut short.
    fn finish(&self, study: Study, each: impl FnMut(&Study, Job, &Played) -> Result<()>) -> Result<Study> {
        let study = play(study, self.threads, each)?;
        findings::print(&study, self.json)?;
        require_finished(&study)?;
        Ok(study)
    }

    fn run(&self, method: Method) -> Result<Study> {
        self.finish(self.study(method, None)?, |_, _, _| Ok(()))
    }
}

/// Ctrl+C stops it, and keeps what has finished.
fn play(
    study: Study,
    threads: Option<NonZeroUsize>,
    mut each: impl FnMut(&Study, Job, &Played) -> Result<()>,
) -> Result<Study> {
    let control = Control { threads, ..Control::default() };
    signal_hook::flag::register(signal_hook::consts::SIGINT, control.stop.clone())?;
    let [done, whole] = study.progress();
    let style = indicatif::ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} matches, {eta} left")?;
    let bar = indicatif::ProgressBar::new(whole).with_style(style).with_position(done);
    bar.reset_eta();
    let study = Mutex::new(study);
    let played = Study::run(&study, &control, |study, (job, played)| {
        let [done, whole] = study.progress();
        if bar.length() != Some(whole) {
            bar.set_length(whole);
        }
        bar.set_position(done);
        each(study, job, played)
    });
    bar.finish_and_clear();
    played.map(|()| study.into_inner().unwrap_or_else(std::sync::PoisonError::into_inner))
}

fn require_finished(study: &Study) -> Result<()> {
    let [done, whole] = study.progress();
    ensure!(study.is_finished(), "stopped after {done} of {whole} matches");
    Ok(())
}

pub(super) fn execute(command: Command) -> Result<()> {
    match command {
        Command::Sweep { setup, vary, experiment, shard, resume, output } => {
            setup.content.require_apart_from(output.as_deref())?;
            let mut study = setup.study(Method::Sweep(Sweep { vary }), experiment.as_deref())?;
            let open = |path| rows::Writer::open(path, &mut study, shard.unwrap_or(Shard::WHOLE), resume);
            let mut file = output.as_deref().map(open).transpose()?;
            setup.finish(study, |study, job, played| {
                file.as_mut().map_or(Ok(()), |file| file.write(study, job, played))
            })?;
        }
        Command::Report { pieces, output } => {
            outputs::require_distinct(pieces.iter().chain([&output]).map(PathBuf::as_path))?;
            ensure!(
                output.extension().is_none_or(|it| !it.eq_ignore_ascii_case("csv")),
                "{}: the report is an HTML page, and must not replace a CSV",
                output.display()
            );
            let report = Report::merge(&pieces)?;
            if report.missing() > 0 {
                eprintln!("warning: at least {} of the matches are missing; is a shard left out?", report.missing());
            }
            outputs::write(&output, &report.to_html())?;
        }
        Command::Duel { setup, cards, equal_cost, only, output } => {
            setup.content.require_apart_from(output.as_deref())?;
            let study = setup.run(match cards {
                true => Method::CardDuel(CardDuel { equal_cost, only: only.into_iter().map(CardId).collect() }),
                false => Method::UnitDuel(UnitDuel { equal_cost, only: only.into_iter().map(UnitId).collect() }),
            })?;
            if let Some(path) = output {
                outputs::write(&path, &study.to_csv()?)?;
            }
        }
        Command::Deck { setup, team, own_cards } => {
            setup.run(Method::Deck(DeckTrial { team: team.unwrap_or_default(), tries_other_cards: !own_cards }))?;
        }
        Command::Sensitivity { setup, paths, step } => {
            setup.run(Method::Sensitivity(Sensitivity { step: Share(f64::from(step) / 100.0), paths }))?;
        }
        Command::Tune { setup, vary, target, apply } => tune(&setup, Tune { target, fields: vary }, apply)?,
        Command::Expect { content, experiments, settings, threads } => {
            expect(&content, experiments, &settings, threads)?
        }
    }
    Ok(())
}

fn tune(setup: &Setup, tune: Tune, applies: bool) -> Result<()> {
    ensure!(!applies || matches!(setup.content.project, Origin::Folder(_)), "--apply needs a project's folder");
    let study = setup.run(Method::Tune(tune))?;
    let Design::Tune(search) = &study.design else { unreachable!("the method was to tune") };
    let Some(Answer::Confirmed(probe)) = search.answer() else { bail!("no values were found that meet the target") };
    let settings = probe.settings.iter().map(|(path, value)| Setting { path: path.clone(), text: value.to_string() });
    if applies { project::set(&setup.content.project, &settings.collect::<Vec<_>>()) } else { Ok(()) }
}

fn expect(content: &Modded, mut ids: Vec<String>, settings: &[Setting], threads: Option<NonZeroUsize>) -> Result<()> {
    let (source, resolved) = open(content, settings)?;
    let project = resolved.project();
    if ids.is_empty() {
        ids.extend(
            project.experiments.iter().filter(|(_, it)| !it.expectations.is_empty()).map(|(id, _)| id.to_string()),
        );
    }
    ensure!(!ids.is_empty(), "no experiment of the project has an expectation; add one in the Lab");
    let plan =
        |id: &String| Study::new(source.clone(), &saved(project, id)?).with_context(|| format!("experiments/{id}.ron"));
    let studies: Vec<_> = ids.iter().map(plan).collect::<Result<_>>()?;
    let mut failures = 0;
    for (id, study) in ids.iter().zip(studies) {
        let study = play(study, threads, |_, _, _| Ok(()))?;
        require_finished(&study)?;
        if study.experiment.expectations.is_empty() {
            findings::print(&study, false)?;
        }
        for verdict in study.verdicts()? {
            failures += usize::from(!verdict.is_met());
            writeln!(stdout(), "{} {id}: {verdict}", if verdict.is_met() { "ok    " } else { "FAILED" })?;
        }
    }
    ensure!(failures == 0, "{} failed", counted(failures, "expectation"));
    Ok(())
}

#[test]
fn the_lab_takes_the_ids_of_mods() {
    let call = "sandtable duel game --level winter:main --only winter:yeti,imp".split(' ');
    let Some(super::Command::Lab(Command::Duel { setup, only, .. })) =
        <super::Arguments as clap::Parser>::try_parse_from(call).unwrap().command
    else {
        panic!("this is a duel")
    };
    assert_eq!(setup.level.unwrap().owner(), "winter");
    assert_eq!(Vec::from_iter(only.iter().map(Id::as_str)), ["winter:yeti", "imp"]);
}
