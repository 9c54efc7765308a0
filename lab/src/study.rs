//! One experiment under way. It can be stopped, looked at and run on.

use std::{
    num::NonZeroUsize,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
};

use anyhow::{Context, Result, anyhow, ensure};
use sandtable_content::{
    FieldPath, Resolved, Source,
    defs::{Experiment, Method},
};
use sandtable_sim::history::Recipe;
use serde_json::Value;

use crate::{
    Ending, Estimate, Job, Outcome, Outcomes, Played, Shard, Tally,
    batch::Batch,
    bench::{Bench, Compiled, Limit},
    limits,
    methods::{self, Design},
    parallel,
};

const MATCH_SECONDS: f64 = 3600.0;
const DUEL_SECONDS: f64 = 120.0;

#[derive(Clone, Debug, Default)]
pub struct Control {
    /// Without a number, every core is used.
    pub threads: Option<NonZeroUsize>,
    /// Set this to stop. What has finished is kept.
    pub stop: Arc<AtomicBool>,
}

/// One line of an experiment's answer.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub label: String,
    pub estimate: Option<Estimate>,
    pub unfinished: u64,
    /// Whose matches show it.
    pub variant: usize,
}

impl Finding {
    /// As in `52 (42.3 to 61.5), with 3 unfinished`.
    pub fn in_words(&self) -> String {
        let found = self.estimate.map_or("unknown".to_owned(), |estimate| estimate.to_string());
        if self.unfinished > 0 { format!("{found}, with {} unfinished", self.unfinished) } else { found }
    }

    pub(crate) fn new(label: String, estimate: Option<Estimate>, variant: usize, tally: &Tally) -> Self {
        Self { label, estimate, unfinished: tally.count(&Ending::Unfinished), variant }
    }
}

#[derive(Debug)]
pub struct Study {
    pub experiment: Experiment,
    pub outcomes: Outcomes,
    /// The one that the experiment asks for.
    pub outcome: Outcome,
    pub design: Design,
    pub(crate) bench: Arc<Bench>,
    pub(crate) batch: Batch,
    /// The matches of earlier batches.
    played_before: u64,
}

fn lock(study: &Mutex<Study>) -> MutexGuard<'_, Study> {
    study.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Study {
    /// Finds whatever is wrong with the experiment before any match is played.
    pub fn new(source: Source, experiment: &Experiment) -> Result<Self> {
        let resolved = Resolved::new(&source);
        if let Some(error) = resolved.errors().next() {
            return Err(error.clone().into());
        }
        let seeds = experiment.seeds.0;
        ensure!((1..=limits::SEEDS).contains(&seeds), "the seeds must number from 1 to {}", limits::SEEDS);
        let project = resolved.project().clone();
        let level = project.level_named(experiment.level.as_ref().map(|id| id.as_str())).map_err(|why| anyhow!(why))?;
        let is_duel = matches!(experiment.method, Method::UnitDuel(_) | Method::CardDuel(_));
        let usual_limit = if is_duel { DUEL_SECONDS } else { MATCH_SECONDS };
        let limit = Limit::Seconds(experiment.time_limit.map_or(usual_limit, |limit| limit.0));
        let mut bench = Bench { source, resolved, level: level.clone(), limit };
        let (design, variants) = methods::plan(&experiment.method, &mut bench)?;
        let outcomes = Outcomes::of(bench.start(&variants[0])?.rules());
        let outcome = match (experiment.outcome.trim(), design.team().or(project.levels[level].home_team())) {
            _ if is_duel => Outcome::WinRate(methods::SIDES[0].into()),
            ("", Some(team)) => Outcome::WinRate(team.to_string()),
            ("", None) => Outcome::Mean(0),
            (name, _) => outcomes.named(name)?,
        };
        let batch = Batch::new(variants, 1..=seeds);
        let study = Self {
            experiment: experiment.clone(),
            outcomes,
            outcome,
            design,
            bench: bench.into(),
            batch,
            played_before: 0,
        };
        study.verdicts().context("in an expectation")?;
        Ok(study)
    }

    /// In place of the experiment's time limit.
    pub fn limit_ticks(&mut self, ticks: u32) {
        Arc::make_mut(&mut self.bench).limit = Limit::Ticks(ticks);
    }

    /// Plays only a shard of a sweep that has not begun, in the order of the rows of its file.
    pub(crate) fn play_as_rows(&mut self, shard: Shard) {
        self.batch.schedule = self.batch.schedule.by_variant(shard);
    }

    /// The project that is studied.
    pub fn source(&self) -> &Source {
        &self.bench.source
    }

    pub fn is_finished(&self) -> bool {
        self.batch.next_job().is_none()
    }

    /// The matches that have been played, and the most that there will be.
    pub fn progress(&self) -> [u64; 2] {
        let later = if let Design::Tune(search) = &self.design { search.batches_left() } else { 0 };
        let whole = self.batch.schedule.len() + later * u64::from(self.experiment.seeds.0);
        [self.batch.done, whole].map(|count| self.played_before + count)
    }

    /// By variant.
    pub fn tallies(&self) -> &[Tally] {
        &self.batch.tallies
    }

    /// What a variant changes.
    pub fn settings(&self, variant: usize) -> &[(FieldPath, Value)] {
        &self.batch.variants[variant].settings
    }

    /// The answer so far. Only a sweep has one for any outcome; the rest give that of the experiment.
    pub fn findings(&self, outcome: &Outcome) -> Vec<Finding> {
        self.design.findings(&self.batch, outcome)
    }

    /// Makes one of a variant's matches, counted from 1, ready to be watched.
    pub fn recipe(&self, variant: usize, number: u32) -> Result<Recipe> {
        let (variant, seed) = (&self.batch.variants[variant], self.batch.schedule.first_seed + number - 1);
        Ok(self.bench.recipe(&self.bench.start(variant)?, variant, seed))
    }

    /// Takes the result of the next match.
    pub(crate) fn add(&mut self, played: &Played) {
        self.batch.add(played, &self.outcome);
        if let (None, Design::Tune(search)) = (self.batch.next_job(), &mut self.design)
            && let Some(next) = search.advance(&self.batch, &self.outcome, self.experiment.seeds.0)
        {
            self.played_before += std::mem::replace(&mut self.batch, next).done;
        }
    }

    /// Plays on until the study is finished or is told to stop. `each` hears of every match, always in the same order.
    /// The study is locked only between matches, so that another thread can show it.
    pub fn run(
        study: &Mutex<Self>,
        control: &Control,
        mut each: impl FnMut(&Self, (Job, &Played)) -> Result<()>,
    ) -> Result<()> {
        let threads =
            control.threads.or_else(|| std::thread::available_parallelism().ok()).unwrap_or(NonZeroUsize::MIN);
        let goes_on = || !control.stop.load(Ordering::Relaxed);
        while goes_on() && !lock(study).is_finished() {
            let (bench, variants, metrics, schedule, done) = {
                let Self { bench, batch, outcomes, .. } = &*lock(study);
                (bench.clone(), batch.variants.clone(), outcomes.metrics.clone(), batch.schedule, batch.done)
            };
            let worker = || {
                let (bench, variants, metrics, mut last) = (&bench, &variants, &metrics, None::<(usize, Compiled)>);
                move |job: Job| -> Result<_> {
                    let variant = &variants[job.variant];
                    let compiled = match last.take().filter(|(index, _)| *index == job.variant) {
                        Some((_, compiled)) => compiled,
                        None => Compiled::new(bench.start(variant)?, metrics),
                    };
                    let played = compiled.play(bench.recipe(&compiled.start, variant, job.seed), goes_on);
                    last = Some((job.variant, compiled));
                    Ok(played.map(|played| (job, played)))
                }
            };
            let jobs = (done..schedule.len()).map(|number| schedule.job(number)).take_while(|_| goes_on());
            let take = |result: Result<Option<(Job, Played)>>| match result {
                Ok(Some((job, played))) => {
                    let mut study = lock(study);
                    study.add(&played);
                    each(&study, (job, &played)).err().map(Err)
                }
                stopped => Some(stopped.map(drop)),
            };
            parallel::in_order(jobs, threads, worker, take).transpose()?;
        }
        Ok(())
    }
}
