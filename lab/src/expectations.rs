//! Holds an experiment's results against what it expects.

use std::fmt;

use anyhow::{Result, ensure};

use crate::{Finding, Study, methods::Design};

/// How one expectation has fared so far.
#[derive(Clone, Debug, PartialEq)]
pub struct Verdict {
    /// As in `Win rate of blue from 45% to 55%`.
    pub expected: String,
    /// The results that are out of bounds, or that no match counted for.
    pub misses: Vec<Finding>,
    /// The result, if there is only one.
    only: Option<Finding>,
}

impl Verdict {
    pub fn is_met(&self) -> bool {
        self.misses.is_empty()
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const LISTED: usize = 5;
        write!(f, "{}", self.expected)?;
        let shown = if self.is_met() { self.only.as_slice() } else { &self.misses };
        for (index, finding) in shown.iter().take(LISTED).enumerate() {
            let label = if self.only.is_some() { "it" } else { &finding.label };
            write!(f, "{} {label} is {}", if index == 0 { ":" } else { ";" }, finding.in_words())?;
        }
        if shown.len() > LISTED { write!(f, "; and {} more", shown.len() - LISTED) } else { Ok(()) }
    }
}

impl Study {
    pub fn verdicts(&self) -> Result<Vec<Verdict>> {
        let judge = |expectation: &sandtable_content::defs::Expectation| {
            let outcome = match expectation.outcome.trim() {
                "" => self.outcome.clone(),
                name => self.outcomes.named(name)?,
            };
            ensure!(
                outcome == self.outcome || matches!(self.design, Design::Sweep(_)),
                "only a sweep can expect something of an outcome other than its own"
            );
            let [least, most] = [expectation.at_least, expectation.at_most].map(|bound| bound.map(|bound| bound.0));
            let unit = outcome.unit();
            let bounds = match (least, most) {
                (Some(least), Some(most)) => format!("from {least}{unit} to {most}{unit}"),
                (Some(least), None) => format!("at least {least}{unit}"),
                (None, Some(most)) => format!("at most {most}{unit}"),
                (None, None) => anyhow::bail!("give it a least or a most"),
            };
            let allowed = least.unwrap_or(f64::MIN)..=most.unwrap_or(f64::MAX);
            ensure!(!allowed.is_empty(), "nothing is {bounds}");
            let mut findings = self.findings(&outcome);
            let only = (findings.len() == 1).then(|| findings[0].clone());
            findings.retain(|finding| finding.estimate.is_none_or(|estimate| !allowed.contains(&estimate.value)));
            Ok(Verdict { expected: format!("{} {bounds}", self.heading(&outcome)), misses: findings, only })
        };
        self.experiment.expectations.iter().map(judge).collect()
    }

    /// What the findings are estimates of.
    pub fn heading(&self, outcome: &crate::Outcome) -> String {
        let title = self.outcomes.title(outcome);
        match self.design {
            Design::Sweep(_) | Design::Tune(_) => title,
            Design::Duel(_) => "Duels won".to_owned(),
            Design::Effects(_) => format!("Change in {}{}", title[..1].to_lowercase(), &title[1..]),
        }
    }
}
