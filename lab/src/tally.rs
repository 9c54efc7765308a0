//! One match's result, and the sum of many, which takes the same room however many there are.

use std::collections::BTreeMap;

use crate::{Estimate, Outcome, estimate::Sample, outcome::LENGTHS};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ending {
    /// By the team with this id.
    Won(String),
    Draw,
    /// It reached the time limit, or was halted.
    Unfinished,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Played {
    pub ending: Ending,
    pub ticks: u32,
    /// A row of a sweep's file does not hold this.
    pub seconds: Option<f64>,
    /// At the end. A variant may lack one, such as a resource that its team does not keep.
    pub metrics: Vec<Option<f64>>,
}

impl Played {
    fn quantities(&self) -> impl Iterator<Item = Option<f64>> {
        let lengths = [self.seconds, Some(self.ticks.into())];
        let lengths = if self.ending == Ending::Unfinished { [None; LENGTHS.len()] } else { lengths };
        lengths.into_iter().chain(self.metrics.iter().copied())
    }

    /// What this match alone adds to an outcome, if it counts for that.
    pub(crate) fn score(&self, outcome: &Outcome) -> Option<f64> {
        let percent = |is_so: bool| Some(if is_so { 100.0 } else { 0.0 });
        match (outcome, &self.ending) {
            (Outcome::Mean(index), _) => self.quantities().nth(*index)?,
            (Outcome::UnfinishedRate, ending) => percent(*ending == Ending::Unfinished),
            (_, Ending::Unfinished) => None,
            (Outcome::DrawRate, ending) => percent(*ending == Ending::Draw),
            (Outcome::WinRate(team), ending) => percent(matches!(ending, Ending::Won(winner) if winner == team)),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tally {
    endings: BTreeMap<Ending, u64>,
    quantities: Vec<Sample>,
}

impl Tally {
    pub(crate) fn add(&mut self, played: &Played) {
        *self.endings.entry(played.ending.clone()).or_default() += 1;
        self.quantities.resize(LENGTHS.len() + played.metrics.len(), Sample::default());
        for (sample, value) in self.quantities.iter_mut().zip(played.quantities()) {
            value.into_iter().for_each(|value| sample.add(value));
        }
    }

    pub fn matches(&self) -> u64 {
        self.endings.values().sum()
    }

    pub fn count(&self, ending: &Ending) -> u64 {
        self.endings.get(ending).copied().unwrap_or(0)
    }

    /// Nothing until a match counts for it.
    pub fn estimate(&self, outcome: &Outcome) -> Option<Estimate> {
        let unfinished = self.count(&Ending::Unfinished);
        let finished = self.matches() - unfinished;
        match outcome {
            Outcome::WinRate(team) => Estimate::of_rate(self.count(&Ending::Won(team.clone())), finished),
            Outcome::DrawRate => Estimate::of_rate(self.count(&Ending::Draw), finished),
            Outcome::UnfinishedRate => Estimate::of_rate(unfinished, self.matches()),
            Outcome::Mean(index) => self.quantities.get(*index)?.mean(),
        }
    }
}
