//! Finds the values at which an outcome meets a target.
//!
//! The fields move together along one line, from 0 to 1. A scan of the line finds two neighbours on either side of the
//! target, more probes close in between them, and fresh seeds then test the answer.

use anyhow::{Result, ensure};
use sandtable_content::{FieldPath, defs::Tune, fields::Number};
use serde_json::Value;

use super::{Design, distinct_paths, number_at, round_value, sweep::label};
use crate::{
    Estimate, Finding, Outcome,
    batch::Batch,
    bench::{Bench, Variant},
    text::rounded,
};

const SCANNED: usize = 7;
const MOST_REFINEMENTS: usize = 6;
/// The answer is tested on this many times the seeds.
const CONFIRMING: u32 = 2;
/// An outcome that is within this share of the target meets it, however narrow its interval is.
const TOLERANCE: f64 = 0.02;
const MOST_FIELDS: usize = 8;

#[derive(Debug)]
struct Field {
    path: FieldPath,
    number: &'static Number,
    /// Its values at 0 and at 1.
    ends: [f64; 2],
    present: Option<f64>,
}

/// One place on the line that was tried.
#[derive(Clone, Debug)]
pub struct Probe {
    pub share: f64,
    pub settings: Vec<(FieldPath, Value)>,
    pub estimate: Estimate,
}

#[derive(Clone, Debug)]
pub enum Answer {
    /// Fresh seeds bear it out.
    Confirmed(Probe),
    /// The outcome crosses the target, but on fresh seeds it misses it here.
    Unconfirmed(Probe),
    /// With the nearest that the outcome comes.
    OutOfReach(Probe),
    /// No match counted for the outcome.
    Unknown,
}

#[derive(Debug)]
enum Phase {
    /// Each of several fields at both its ends, to learn which way it works.
    Orienting,
    Scanning,
    /// Between two places, with the number of probes that have been added.
    Refining([f64; 2], usize),
    Confirming {
        is_crossed: bool,
    },
    Done(Answer),
}

#[derive(Debug)]
pub struct Search {
    pub target: f64,
    /// Along the line.
    pub probes: Vec<Probe>,
    fields: Vec<Field>,
    phase: Phase,
    /// The places that are being played.
    shares: Vec<f64>,
}

pub(super) fn plan(tune: &Tune, bench: &Bench) -> Result<(Design, Vec<Variant>)> {
    ensure!((1..=MOST_FIELDS).contains(&tune.fields.len()), "give it from 1 to {MOST_FIELDS} fields to change");
    let mut fields = Vec::new();
    for (path, bounds) in distinct_paths(tune.fields.iter().map(|field| &field.path))?.into_iter().zip(&tune.fields) {
        let (number, ends) = (number_at(&path)?, [bounds.from.0, bounds.to.0]);
        ensure!(ends[0] != ends[1], "{path}: its bounds leave it no room");
        ends.iter().try_for_each(|&end| bench.with(&[(path.clone(), end.into())]).map(drop))?;
        let present = bench.resolved.project().get(&path).ok().and_then(|value| value.as_f64());
        fields.push(Field { path, number, ends, present });
    }
    let mut search =
        Search { target: tune.target.0, probes: Vec::new(), fields, phase: Phase::Orienting, shares: Vec::new() };
    let variants = if search.fields.len() == 1 { search.scan() } else { search.each_alone() };
    Ok((Design::Tune(search), variants))
}

impl Field {
    /// Rounded as far as keeps some hundreds of values between the ends.
    fn at(&self, share: f64) -> (FieldPath, Value) {
        let [from, to] = self.ends;
        let digits = 3 + (from.abs().max(to.abs()) / (to - from).abs()).log10().round().max(0.0) as i32;
        let value = rounded(from + (to - from) * share, digits).clamp(from.min(to), from.max(to));
        (self.path.clone(), round_value(self.number, value, 12))
    }
}

impl Search {
    pub fn answer(&self) -> Option<&Answer> {
        if let Phase::Done(answer) = &self.phase { Some(answer) } else { None }
    }

    /// After the present batch, in rounds of the experiment's seeds, at most.
    pub(crate) fn batches_left(&self) -> u64 {
        let searching = match self.phase {
            Phase::Orienting => SCANNED + MOST_REFINEMENTS,
            Phase::Scanning => MOST_REFINEMENTS,
            Phase::Refining(_, added) => MOST_REFINEMENTS - added,
            Phase::Confirming { .. } | Phase::Done(_) => return 0,
        };
        searching as u64 + u64::from(CONFIRMING)
    }

    fn settings(&self, share: f64) -> Vec<(FieldPath, Value)> {
        self.fields.iter().map(|field| field.at(share)).collect()
    }

    fn each_alone(&self) -> Vec<Variant> {
        let moved = |(index, end): (usize, f64)| {
            let mut settings = self.settings(0.5);
            settings[index] = self.fields[index].at(end);
            Variant::with(settings)
        };
        (0..self.fields.len()).flat_map(|index| [(index, 0.0), (index, 1.0)]).map(moved).collect()
    }

    fn begin(&mut self, phase: Phase, mut shares: Vec<f64>) -> Vec<Variant> {
        shares.dedup_by_key(|share| self.settings(*share));
        // A probe must lie where its whole number does, or a crossing just short of it would round to the one before.
        if let [field @ Field { number: Number { integer: true, .. }, ends: [from, to], .. }] = &self.fields[..] {
            for share in &mut shares {
                *share = field.at(*share).1.as_f64().map_or(*share, |value| (value - from) / (to - from));
            }
        }
        (self.phase, self.shares) = (phase, shares);
        self.shares.iter().map(|&share| Variant::with(self.settings(share))).collect()
    }

    fn scan(&mut self) -> Vec<Variant> {
        self.begin(Phase::Scanning, (0..SCANNED).map(|step| step as f64 / (SCANNED - 1) as f64).collect())
    }

    fn played(&self, batch: &Batch, outcome: &Outcome) -> Vec<Probe> {
        let probe = |(&share, tally): (&f64, &crate::Tally)| {
            Some(Probe { share, settings: self.settings(share), estimate: tally.estimate(outcome)? })
        };
        self.shares.iter().zip(&batch.tallies).filter_map(probe).collect()
    }

    /// Takes in a finished batch, and gives the next.
    pub(crate) fn advance(&mut self, batch: &Batch, outcome: &Outcome, seeds: u32) -> Option<Batch> {
        let played = self.played(batch, outcome);
        let (bracket, added) = match self.phase {
            Phase::Orienting => {
                for (field, ends) in self.fields.iter_mut().zip(batch.tallies.chunks(2)) {
                    let [at_first, at_last] = [0, 1].map(|end| ends[end].estimate(outcome).map(|it| it.value));
                    if at_first > at_last {
                        field.ends.reverse();
                    }
                }
                return Some(Batch::new(self.scan(), 1..=seeds));
            }
            Phase::Scanning => {
                self.probes = played;
                (self.bracket(), 0)
            }
            Phase::Refining(bracket, added) => {
                self.probes.extend(played);
                self.probes.sort_by(|a, b| a.share.total_cmp(&b.share));
                (Some(bracket), added)
            }
            Phase::Confirming { is_crossed } => {
                self.phase = Phase::Done(match played.into_iter().next() {
                    Some(probe) if self.is_met_by(&probe.estimate) => Answer::Confirmed(probe),
                    Some(probe) if is_crossed => Answer::Unconfirmed(probe),
                    Some(probe) => Answer::OutOfReach(probe),
                    None => Answer::Unknown,
                });
                return None;
            }
            Phase::Done(_) => return None,
        };
        let miss = |probe: &&Probe| (probe.estimate.value - self.target).abs();
        let nearest = self.probes.iter().min_by(|a, b| miss(a).total_cmp(&miss(b))).map_or(0.5, |probe| probe.share);
        let (best, next) = bracket.map_or((nearest, None), |bracket| self.crossing(bracket));
        let is_new = |share: &f64| {
            added < MOST_REFINEMENTS && self.probes.iter().all(|probe| probe.settings != self.settings(*share))
        };
        Some(match bracket.zip(next.filter(is_new)) {
            Some((bracket, next)) => Batch::new(self.begin(Phase::Refining(bracket, added + 1), vec![next]), 1..=seeds),
            None => {
                let phase = Phase::Confirming { is_crossed: bracket.is_some() };
                Batch::new(self.begin(phase, vec![best]), seeds + 1..=seeds + seeds * CONFIRMING)
            }
        })
    }

    fn is_met_by(&self, estimate: &Estimate) -> bool {
        (estimate.low.is_finite() && estimate.contains(self.target))
            || (estimate.value - self.target).abs() <= self.target.abs() * TOLERANCE
    }

    /// Two neighbours on either side of the target. Of several such, those nearest to the project as it is.
    fn bracket(&self) -> Option<[f64; 2]> {
        let Field { ends: [from, to], present, .. } = self.fields[0];
        let present = present.map_or(0.5, |value| (value - from) / (to - from));
        let crosses = |[a, b]: &&[Probe; 2]| (a.estimate.value - self.target) * (b.estimate.value - self.target) <= 0.0;
        let brackets = self.probes.array_windows().filter(crosses).map(|[a, b]| [a.share, b.share]);
        brackets.min_by_key(|[a, b]| (a.midpoint(*b) - present).abs().to_bits())
    }

    /// Where a steady curve through the probes of a bracket meets the target, and where another probe would help most.
    fn crossing(&self, [first, last]: [f64; 2]) -> (f64, Option<f64>) {
        let within: Vec<_> = self.probes.iter().filter(|probe| (first..=last).contains(&probe.share)).collect();
        let sign = if within[0].estimate.value <= within[within.len() - 1].estimate.value { 1.0 } else { -1.0 };
        let curve = rising(within.iter().map(|probe| [probe.share, sign * (probe.estimate.value - self.target)]));
        match curve.iter().position(|[_, excess]| *excess >= 0.0) {
            Some(index @ 1..) if curve[index][1] > 0.0 => {
                let ([low, below], [high, above]) = (curve[index - 1], curve[index]);
                let share = below / (below - above);
                (low + (high - low) * share, Some(low + (high - low) * share.clamp(0.25, 0.75)))
            }
            index => (curve[index.unwrap_or(curve.len() - 1)][0], None),
        }
    }

    /// The answer, or else what is being tried.
    pub(super) fn findings(&self, batch: &Batch, outcome: &Outcome) -> Vec<Finding> {
        let finding = |(variant, tally): (usize, &crate::Tally)| {
            Finding::new(label(&batch.variants[variant].settings), tally.estimate(outcome), variant, tally)
        };
        batch.tallies.iter().enumerate().map(finding).collect()
    }
}

/// The nearest rising curve: neighbours that fall are pooled into their mean, since luck made them fall.
fn rising(points: impl Iterator<Item = [f64; 2]>) -> Vec<[f64; 2]> {
    let mut pools: Vec<([f64; 2], f64)> = Vec::new();
    for point in points {
        let (mut sum, mut count) = (point, 1.0);
        while let Some((other, others)) = pools.pop_if(|(other, others)| other[1] / *others > sum[1] / count) {
            (sum, count) = ([sum[0] + other[0], sum[1] + other[1]], count + others);
        }
        pools.push((sum, count));
    }
    pools.into_iter().map(|(sum, count)| sum.map(|total| total / count)).collect()
}

impl Answer {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Confirmed(_) => "confirmed",
            Self::Unconfirmed(_) => "unconfirmed",
            Self::OutOfReach(_) => "out_of_reach",
            Self::Unknown => "unknown",
        }
    }

    /// What to set, unless the target cannot be met.
    pub fn settings(&self) -> Option<&[(FieldPath, Value)]> {
        match self {
            Self::Confirmed(probe) | Self::Unconfirmed(probe) => Some(&probe.settings),
            Self::OutOfReach(_) | Self::Unknown => None,
        }
    }

    /// What fresh seeds gave.
    pub fn probe(&self) -> Option<&Probe> {
        match self {
            Self::Confirmed(probe) | Self::Unconfirmed(probe) | Self::OutOfReach(probe) => Some(probe),
            Self::Unknown => None,
        }
    }

    pub fn in_words(&self) -> String {
        self.in_words_for(&label(self.probe().map_or(&[], |probe| &probe.settings)))
    }

    /// With other words for its settings.
    pub fn in_words_for(&self, settings: &str) -> String {
        let found =
            |probe: &Probe| format!("{settings} gives {} on {} fresh seeds", probe.estimate, probe.estimate.count);
        match self {
            Self::Confirmed(probe) => format!("Confirmed: {}.", found(probe)),
            Self::Unconfirmed(probe) => {
                format!(
                    "Not confirmed: {}. The outcome jumps past the target here, or more seeds are needed.",
                    found(probe)
                )
            }
            Self::OutOfReach(probe) => format!("Out of reach within these bounds. At the nearest, {}.", found(probe)),
            Self::Unknown => "No match ended, so there is nothing to tune by. Raise the time limit.".to_owned(),
        }
    }
}
