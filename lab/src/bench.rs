//! Plays one match of one variant of a project.

use anyhow::{Result, bail};
use sandtable_content::{FieldPath, Id, Resolved, Source};
use sandtable_sim::{Metric, Playtest, Script, Ticks, history::Recipe};
use serde_json::Value;

use crate::{Ending, Outcomes, Played, methods::Pairing};

/// The project with some values changed.
#[derive(Clone, Debug, Default)]
pub(crate) struct Variant {
    pub settings: Vec<(FieldPath, Value)>,
    /// An earlier variant, from which its difference is kept seed by seed.
    pub baseline: Option<usize>,
    pub duel: Option<Pairing>,
}

impl Variant {
    pub fn with(settings: Vec<(FieldPath, Value)>) -> Self {
        Self { settings, ..Self::default() }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Limit {
    Seconds(f64),
    Ticks(u32),
}

#[derive(Clone, Debug)]
pub(crate) struct Bench {
    pub source: Source,
    pub resolved: Resolved,
    pub level: Id,
    pub limit: Limit,
}

impl Bench {
    pub fn with(&self, settings: &[(FieldPath, Value)]) -> Result<Self> {
        let mut changed = self.clone();
        for (path, value) in settings {
            changed.source.set(path, value.clone())?;
        }
        changed.resolved.update(&changed.source);
        if let Some(error) = changed.resolved.errors().next() {
            let made: Vec<_> = settings.iter().map(|(path, value)| format!("with {path}={value}, ")).collect();
            bail!("{}{}", made.concat(), error.cause());
        }
        Ok(changed)
    }

    /// Compiles a variant, for any number of matches.
    pub fn start(&self, variant: &Variant) -> Result<Playtest> {
        let Self { source, resolved, .. } = self.with(&variant.settings)?;
        Ok(Playtest::of_resolved(source, resolved, Some(&self.level), 0)?)
    }

    pub fn recipe(&self, start: &Playtest, variant: &Variant, seed: u32) -> Recipe {
        let commands = variant.duel.iter().flat_map(|pairing| pairing.opening(seed, start.rules().tick_rate));
        Recipe {
            start: start.restarted(seed.into()),
            commands: commands.collect(),
            length: match self.limit {
                Limit::Seconds(seconds) => Ticks::rounded_up(seconds * f64::from(start.rules().tick_rate)),
                Limit::Ticks(ticks) => Ticks(ticks),
            },
            has_ended: false,
        }
    }
}

/// A variant that is ready to be played.
pub(crate) struct Compiled {
    pub start: Playtest,
    metrics: Vec<Metric>,
    /// For each metric that is asked for, its place among those that the variant has.
    places: Vec<Option<usize>>,
}

impl Compiled {
    pub fn new(start: Playtest, wanted: &[String]) -> Self {
        let names = Outcomes::of(start.rules()).metrics;
        let places = wanted.iter().map(|name| names.iter().position(|own| own == name)).collect();
        Self { metrics: Metric::all(start.rules()), start, places }
    }

    /// Nothing if it was told to stop.
    pub fn play(&self, recipe: Recipe, goes_on: impl Fn() -> bool) -> Option<Played> {
        let Recipe { start: mut playtest, commands, length, .. } = recipe;
        playtest.follow(&Script { commands, ..Script::default() });
        while playtest.world().tick() < length && playtest.world().outcome().is_none() {
            goes_on().then_some(())?;
            playtest.step();
        }
        let (rules, world) = (playtest.rules(), playtest.world());
        let values: Vec<_> = world.measure(rules, &self.metrics).map(Metric::printed).collect();
        Some(Played {
            ending: match world.outcome() {
                Some(sandtable_sim::Outcome::Won(team)) => Ending::Won(rules.teams.id(*team).to_string()),
                Some(sandtable_sim::Outcome::Draw) => Ending::Draw,
                Some(sandtable_sim::Outcome::Halted(_)) | None => Ending::Unfinished,
            },
            ticks: world.tick().0,
            seconds: Some(rules.seconds(world.tick())),
            metrics: self.places.iter().map(|place| values[(*place)?].as_f64()).collect(),
        })
    }
}
