//! Merges the files of a sweep, and shows them as one page.

mod charts;
mod page;

use std::{collections::BTreeMap, fs::File, path::Path};

use anyhow::{Context, Result, bail, ensure};
use csv::StringRecord;
use indexmap::{IndexMap, IndexSet};
use sandtable_content::{
    FieldPath,
    fields::{Shape, tidy},
};
use serde_json::Value;

pub use charts::shade;

use crate::{
    Outcomes, Tally, limits,
    methods::{Axis, Grid},
    numbers::DecimalMark,
    rows::{self, FIXED},
    table::Table,
    text::{plain, unguarded},
};

/// The first rows show which mark a file has for decimals.
const ROWS_TO_JUDGE_BY: usize = 1000;

/// The results of a sweep. They do not depend on how its rows were split or ordered.
#[derive(Debug, PartialEq)]
pub struct Report {
    pub grid: Grid,
    pub outcomes: Outcomes,
    /// By point.
    pub tallies: Vec<Tally>,
    /// The first two axes, with the matches of any others pooled.
    plane: Grid,
    pooled: Vec<Tally>,
    /// The highest that was played.
    seeds: u32,
}

#[derive(Default)]
struct Point {
    tally: Tally,
    /// A bit for each seed that has been read, by the word that holds it.
    seeds: BTreeMap<u32, u128>,
}

#[derive(Default)]
struct Merger {
    /// In lower case, with the number of varied paths.
    header: Option<(StringRecord, usize)>,
    points: IndexMap<Vec<Value>, Point>,
    pooled: IndexMap<Vec<Value>, Tally>,
    seeds: u32,
}

fn varied_value(path: &str, cell: &str, mark: DecimalMark) -> Result<Value> {
    Ok(match mark.number(cell) {
        Ok(number) => tidy(number.into()),
        // `null` is the field's default.
        Err(why) if cell != "null" && matches!(FieldPath::from(path).shape(), Ok(Shape::Number(_))) => {
            bail!("column `{path}`: {why}")
        }
        _ if let Ok(switch) = cell.to_lowercase().parse::<bool>() => switch.into(),
        _ => unguarded(cell).into(),
    })
}

impl Merger {
    fn read(&mut self, path: &Path) -> Result<()> {
        let mut table = Table::open(File::open(path)?, FIXED[0])?;
        let own: StringRecord = table.header.iter().map(str::to_lowercase).collect();
        let names: Vec<_> = own.iter().collect();
        let paths = names.windows(FIXED.len()).position(|names| names == FIXED);
        let paths = paths.with_context(|| {
            format!("it is not a sweep's file, as it lacks the columns {}, in that order", FIXED.join(", "))
        })?;
        let (header, _) = self.header.get_or_insert((own.clone(), paths));
        ensure!(own == *header, "its columns are not those of the files before it, so it is of another sweep");
        let separator = table.separator;
        let mut rows = std::iter::from_fn(|| table.next_row().transpose());
        let first: Vec<_> = rows.by_ref().take(ROWS_TO_JUDGE_BY).collect::<Result<_>>()?;
        let mark = DecimalMark::of(first.iter().flat_map(|(_, row)| row), separator);
        for row in first.into_iter().map(Ok).chain(rows) {
            let (number, row) = row?;
            self.add(&own, &row, paths, mark).with_context(|| format!("row {number}"))?;
        }
        Ok(())
    }

    fn add(&mut self, header: &StringRecord, row: &StringRecord, paths: usize, mark: DecimalMark) -> Result<()> {
        let (seed, played) = rows::parse(header, row, paths, mark)?;
        let varied = header.iter().zip(row).take(paths);
        let values: Vec<_> = varied.map(|(path, cell)| varied_value(path, cell, mark)).collect::<Result<_>>()?;
        self.pooled.entry(values[..paths.min(2)].to_vec()).or_default().add(&played);
        let point = self.points.entry(values).or_default();
        let (word, bit) = (point.seeds.entry(seed / u128::BITS).or_default(), 1 << (seed % u128::BITS));
        ensure!(*word & bit == 0, "seed {seed} of this point was read before; is a shard given twice?");
        *word |= bit;
        point.tally.add(&played);
        self.seeds = self.seeds.max(seed);
        ensure!(self.points.len() <= limits::VARIANTS, "there are more than {} points", limits::VARIANTS);
        Ok(())
    }
}

impl Report {
    pub fn merge(pieces: &[impl AsRef<Path>]) -> Result<Self> {
        let mut merger = Merger::default();
        for piece in pieces {
            merger.read(piece.as_ref()).with_context(|| piece.as_ref().display().to_string())?;
        }
        let Merger { header: Some((header, paths)), mut points, mut pooled, seeds: seeds @ 1.. } = merger else {
            bail!("the files hold no match")
        };
        let axis = |(index, path): (usize, &str)| {
            let mut values = Vec::from_iter(points.keys().map(|values| values[index].clone()).collect::<IndexSet<_>>());
            let number = |value: &Value| value.as_f64().unwrap_or(f64::MAX);
            values.sort_by(|a, b| number(a).total_cmp(&number(b)).then_with(|| plain(a).cmp(&plain(b))));
            Axis { path: path.into(), values }
        };
        let grid = Grid { axes: header.iter().take(paths).enumerate().map(axis).collect() };
        ensure!(
            grid.points() <= limits::VARIANTS,
            "the rows do not form a grid of at most {} points",
            limits::VARIANTS
        );
        let plane = Grid { axes: grid.axes.iter().take(2).cloned().collect() };
        let key = |grid: &Grid, point| grid.settings(point).into_iter().map(|(_, value)| value).collect::<Vec<_>>();
        Ok(Self {
            outcomes: Outcomes::of_metrics(header.iter().skip(paths + FIXED.len()).map(str::to_owned).collect()),
            tallies: (0..grid.points())
                .map(|point| points.swap_remove(&key(&grid, point)).unwrap_or_default().tally)
                .collect(),
            pooled: (0..plane.points())
                .map(|point| pooled.swap_remove(&key(&plane, point)).unwrap_or_default())
                .collect(),
            grid,
            plane,
            seeds,
        })
    }

    /// How many matches there would be if every point had every seed, beyond those that there are.
    pub fn missing(&self) -> u64 {
        self.tallies.iter().map(|tally| u64::from(self.seeds).saturating_sub(tally.matches())).sum()
    }
}
