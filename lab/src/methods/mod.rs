//! What each method plays, and what it makes of the results.

mod duel;
mod effects;
mod sweep;
mod tune;

use anyhow::{Result, anyhow, bail, ensure};
use sandtable_content::{
    FieldPath, Id, Kind,
    defs::Method,
    fields::{Number, Shape, tidy},
};
use serde_json::Value;

pub use duel::{Bout, Contestant, Duel, Standing};
pub(crate) use duel::{Pairing, SIDES};
pub use effects::Effects;
pub use sweep::{Axis, Grid};
pub use tune::{Answer, Probe, Search};

use crate::{
    Finding, Outcome,
    batch::Batch,
    bench::{Bench, Variant},
    limits,
    text::rounded,
};

#[derive(Debug)]
pub enum Design {
    Sweep(Grid),
    Duel(Duel),
    /// Of cards on a deck, or of fields.
    Effects(Effects),
    Tune(Search),
}

/// There is at least one variant. A duel also puts its own level on the bench.
pub(crate) fn plan(method: &Method, bench: &mut Bench) -> Result<(Design, Vec<Variant>)> {
    match method {
        Method::Sweep(sweep) => sweep::plan(sweep, bench),
        Method::UnitDuel(duel) => {
            duel::plan(Kind::Unit, duel.only.iter().map(|id| &id.0).collect(), duel.equal_cost, bench)
        }
        Method::CardDuel(duel) => {
            duel::plan(Kind::Card, duel.only.iter().map(|id| &id.0).collect(), duel.equal_cost, bench)
        }
        Method::Deck(trial) => effects::of_cards(trial, bench),
        Method::Sensitivity(test) => effects::of_fields(test, bench),
        Method::Tune(tune) => tune::plan(tune, bench),
    }
}

impl Design {
    /// The team that it is about, if it names one.
    pub(crate) fn team(&self) -> Option<&Id> {
        if let Self::Effects(effects) = self { effects.team.as_ref() } else { None }
    }

    pub(crate) fn findings(&self, batch: &Batch, outcome: &Outcome) -> Vec<Finding> {
        match self {
            Self::Sweep(grid) => grid.findings(&batch.tallies, outcome),
            Self::Duel(duel) => duel.findings(&batch.tallies),
            Self::Effects(effects) => effects.findings(batch),
            Self::Tune(search) => search.findings(batch, outcome),
        }
    }
}

fn require_few_enough(variants: usize) -> Result<()> {
    ensure!(variants <= limits::VARIANTS, "that is more than the limit of {} things to try", limits::VARIANTS);
    Ok(())
}

/// Each names a field, and none names the same as another.
fn distinct_paths<'a>(texts: impl Iterator<Item = &'a String>) -> Result<Vec<FieldPath>> {
    let mut paths = Vec::<FieldPath>::new();
    for path in texts.map(|text| FieldPath::from(text.trim())) {
        ensure!(!path.steps().is_empty(), "choose a field to change");
        path.shape().map_err(|why| anyhow!("{path}: {why}"))?;
        ensure!(
            !paths.iter().any(|other| other.starts_with(&path) || path.starts_with(other)),
            "{path} is varied twice"
        );
        paths.push(path);
    }
    Ok(paths)
}

pub fn number_at(path: &FieldPath) -> Result<&'static Number> {
    match path.shape().map_err(|why| anyhow!("{path}: {why}"))?.present() {
        Shape::Number(number) => Ok(number),
        _ => bail!("{path} is not a number, so it has no range"),
    }
}

/// A value that a designer might have typed.
fn round_value(number: &Number, value: f64, digits: i32) -> Value {
    tidy(if number.integer { value.round() } else { rounded(value, digits) }.into())
}
