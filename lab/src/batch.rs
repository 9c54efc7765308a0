//! Some variants, each with the same seeds: the order in which they are played, and what has come of them.

use std::{ops::RangeInclusive, str::FromStr, sync::Arc};

use crate::{Estimate, Outcome, Played, Tally, bench::Variant, estimate::Sample};

/// Each variant gets this many seeds in turn, so that all results sharpen together.
const ROUND: u32 = 4;

/// One match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Job {
    pub variant: usize,
    pub seed: u32,
}

/// One of `count` parts of a sweep, from 1. The parts take the matches in turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: u64,
    count: u64,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 1, count: 1 };
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let number = |text: &str| text.trim().parse::<u32>().ok().map(u64::from);
        let numbers = text.split_once('/').and_then(|(index, count)| number(index).zip(number(count)));
        let shard = numbers.filter(|(index, count)| (1..=*count).contains(index));
        shard.map(|(index, count)| Self { index, count }).ok_or("write I/N, where I is from 1 to N, as in 2/8")
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Schedule {
    variants: u64,
    pub first_seed: u32,
    seeds: u32,
    round: u32,
    shard: Shard,
}

impl Schedule {
    pub fn len(&self) -> u64 {
        (self.variants * u64::from(self.seeds) + self.shard.count - self.shard.index) / self.shard.count
    }

    pub fn job(&self, number: u64) -> Job {
        let (number, round) = (number * self.shard.count + self.shard.index - 1, u64::from(self.round));
        let (earlier_seeds, within) = (number / (round * self.variants) * round, number % (round * self.variants));
        let seeds = round.min(u64::from(self.seeds) - earlier_seeds);
        Job { variant: (within / seeds) as usize, seed: self.first_seed + (earlier_seeds + within % seeds) as u32 }
    }

    /// Each variant is finished before the next, as the rows of a file are.
    pub fn by_variant(self, shard: Shard) -> Self {
        Self { round: self.seeds, shard, ..self }
    }
}

#[derive(Debug)]
pub(crate) struct Batch {
    pub variants: Arc<[Variant]>,
    pub schedule: Schedule,
    pub done: u64,
    pub tallies: Vec<Tally>,
    /// For each variant, its scores in the present round, and how they differ from its baseline's.
    pairs: Vec<([Option<f64>; ROUND as usize], Sample)>,
}

impl Batch {
    pub fn new(variants: Vec<Variant>, seeds: RangeInclusive<u32>) -> Self {
        let (first_seed, count) = (*seeds.start(), variants.len());
        Self {
            schedule: Schedule {
                variants: count as u64,
                first_seed,
                seeds: seeds.end() + 1 - first_seed,
                round: ROUND,
                shard: Shard::WHOLE,
            },
            variants: variants.into(),
            done: 0,
            tallies: vec![Tally::default(); count],
            pairs: vec![Default::default(); count],
        }
    }

    pub fn next_job(&self) -> Option<Job> {
        (self.done < self.schedule.len()).then(|| self.schedule.job(self.done))
    }

    /// Takes the result of the next job.
    pub fn add(&mut self, played: &Played, outcome: &Outcome) {
        let Job { variant, seed } = self.schedule.job(self.done);
        let (place, score) = ((seed % ROUND) as usize, played.score(outcome));
        self.done += 1;
        self.tallies[variant].add(played);
        self.pairs[variant].0[place] = score;
        let before = self.variants[variant].baseline.and_then(|baseline| self.pairs[baseline].0[place]);
        if let Some((score, before)) = score.zip(before) {
            self.pairs[variant].1.add(score - before);
        }
    }

    /// A variant's outcome less its baseline's. Comparing seed by seed takes out the luck that they share.
    pub fn difference(&self, variant: usize) -> Option<Estimate> {
        self.pairs[variant].1.mean()
    }
}
