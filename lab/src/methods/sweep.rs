//! Every combination of some values.

use anyhow::{Result, ensure};
use sandtable_content::{FieldPath, defs};
use serde_json::Value;

use super::{Design, distinct_paths, number_at, require_few_enough, round_value};
use crate::{
    Finding, Outcome, Tally,
    bench::{Bench, Variant},
    limits,
    text::plain,
};

#[derive(Clone, Debug, PartialEq)]
pub struct Axis {
    pub path: FieldPath,
    pub values: Vec<Value>,
}

impl Axis {
    /// Where each value lies along a plot: at itself if all are numbers, and else at its index.
    pub fn places(&self) -> Vec<f64> {
        let numbers: Option<_> = self.values.iter().map(Value::as_f64).collect();
        numbers.unwrap_or_else(|| (0..self.values.len()).map(|index| index as f64).collect())
    }
}

/// Its points are numbered with the last axis changing fastest.
#[derive(Clone, Debug, PartialEq)]
pub struct Grid {
    pub axes: Vec<Axis>,
}

impl Grid {
    pub fn points(&self) -> usize {
        self.axes.iter().fold(1, |points, axis| points.saturating_mul(axis.values.len()))
    }

    /// The point that has the value with each of these indices.
    pub fn point(&self, indices: &[usize]) -> usize {
        self.axes.iter().zip(indices).fold(0, |point, (axis, index)| point * axis.values.len() + index)
    }

    pub fn settings(&self, point: usize) -> Vec<(FieldPath, Value)> {
        let mut stride = self.points();
        let setting = |axis: &Axis| {
            stride /= axis.values.len();
            (axis.path.clone(), axis.values[point / stride % axis.values.len()].clone())
        };
        self.axes.iter().map(setting).collect()
    }

    pub fn findings(&self, tallies: &[Tally], outcome: &Outcome) -> Vec<Finding> {
        let finding = |(point, tally): (usize, &Tally)| {
            Finding::new(label(&self.settings(point)), tally.estimate(outcome), point, tally)
        };
        tallies.iter().enumerate().map(finding).collect()
    }
}

pub(super) fn label(settings: &[(FieldPath, Value)]) -> String {
    let each: Vec<_> = settings.iter().map(|(path, value)| format!("{path}={}", plain(value))).collect();
    if each.is_empty() { "as it is".to_owned() } else { each.join(", ") }
}

fn values(path: &FieldPath, axis: &defs::Axis) -> Result<Vec<Value>> {
    let count = if axis.values.is_empty() { axis.count.0 as usize } else { axis.values.len() };
    ensure!((1..=limits::AXIS_VALUES).contains(&count), "{path}: give it from 1 to {} values", limits::AXIS_VALUES);
    let values: indexmap::IndexSet<_> = if axis.values.is_empty() {
        let (number, span) = (number_at(path)?, axis.to.0 - axis.from.0);
        ensure!(count > 1 || span == 0.0, "{path}: a range includes both its ends, so it needs at least 2 values");
        let at = |index: usize| axis.from.0 + span * index as f64 / (count - 1).max(1) as f64;
        (0..count).map(|index| round_value(number, at(index), 12)).collect()
    } else {
        axis.values.iter().map(|text| path.value_of(text.trim())).collect()
    };
    Ok(values.into_iter().collect())
}

pub(super) fn plan(sweep: &defs::Sweep, bench: &Bench) -> Result<(Design, Vec<Variant>)> {
    let paths = distinct_paths(sweep.vary.iter().map(|axis| &axis.path))?;
    let axes = paths.into_iter().zip(&sweep.vary).map(|(path, axis)| Ok(Axis { values: values(&path, axis)?, path }));
    let grid = Grid { axes: axes.collect::<Result<_>>()? };
    require_few_enough(grid.points())?;
    for (number, axis) in grid.axes.iter().enumerate() {
        for value in &axis.values {
            let mut settings = grid.settings(0);
            settings[number].1 = value.clone();
            bench.with(&settings)?;
        }
    }
    let variants = (0..grid.points()).map(|point| Variant::with(grid.settings(point))).collect();
    Ok((Design::Sweep(grid), variants))
}
