//! What can be measured of a set of matches.

use anyhow::{Result, anyhow};
use sandtable_content::did_you_mean;
use sandtable_sim::{Metric, Rules};

/// The quantities that come before the metrics. A match that is unfinished has neither.
pub(crate) const LENGTHS: [&str; 2] = ["seconds", "ticks"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// Among the matches that ended.
    WinRate(String),
    /// Among the matches that ended.
    DrawRate,
    UnfinishedRate,
    /// Of the quantity with this index.
    Mean(usize),
}

impl Outcome {
    pub fn is_rate(&self) -> bool {
        !matches!(self, Self::Mean(_))
    }

    /// What follows a value of it.
    pub fn unit(&self) -> &'static str {
        match self {
            Self::Mean(0) => " s",
            Self::Mean(_) => "",
            _ => "%",
        }
    }
}

/// The names of all that one level's matches can be asked.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcomes {
    teams: Vec<String>,
    pub metrics: Vec<String>,
}

impl Outcomes {
    pub fn of(rules: &Rules) -> Self {
        Self::of_metrics(Metric::all(rules).into_iter().map(|metric| metric.name(rules)).collect())
    }

    /// Every team has a metric `hp.TEAM`.
    pub(crate) fn of_metrics(metrics: Vec<String>) -> Self {
        let teams = metrics.iter().filter_map(|name| name.strip_prefix("hp.")).map(str::to_owned).collect();
        Self { teams, metrics }
    }

    pub fn all(&self) -> impl Iterator<Item = Outcome> {
        (self.teams.iter().cloned().map(Outcome::WinRate))
            .chain([Outcome::DrawRate, Outcome::UnfinishedRate])
            .chain((0..LENGTHS.len() + self.metrics.len()).map(Outcome::Mean))
    }

    pub fn name(&self, outcome: &Outcome) -> String {
        match *outcome {
            Outcome::WinRate(ref team) => format!("win_rate.{team}"),
            Outcome::DrawRate => "draw_rate".into(),
            Outcome::UnfinishedRate => "unfinished_rate".into(),
            Outcome::Mean(index) => match index.checked_sub(LENGTHS.len()) {
                Some(metric) => self.metrics[metric].clone(),
                None => LENGTHS[index].into(),
            },
        }
    }

    /// In a designer's words.
    pub fn title(&self, outcome: &Outcome) -> String {
        Self::title_of(&self.name(outcome))
    }

    /// The same for an outcome's name, as in `Gold spent by blue` for `gold.blue.spent`.
    pub fn title_of(name: &str) -> String {
        let words = |id: &str| id.replace('_', " ");
        match name.split('.').collect::<Vec<_>>()[..] {
            ["win_rate", team] => format!("Win rate of {team}"),
            ["draw_rate"] => "Draws".into(),
            ["unfinished_rate"] => "Unfinished matches".into(),
            ["seconds"] => "Length".into(),
            ["ticks"] => "Length in ticks".into(),
            ["collisions", measure] => format!("Final collisions: {}", words(measure)),
            ["hp", team] => format!("Final HP of {team}"),
            [what, team] => format!("Final {} of {team}", words(what)),
            [resource, team, how] => format!("{} {how} by {team}", sandtable_content::fields::in_words(resource)),
            _ => name.into(),
        }
    }

    pub fn named(&self, name: &str) -> Result<Outcome> {
        self.all().find(|outcome| self.name(outcome).eq_ignore_ascii_case(name.trim())).ok_or_else(|| {
            anyhow!("there is no outcome `{name}`{}", did_you_mean(name, self.all().map(|outcome| self.name(&outcome))))
        })
    }
}
