//! How much a match's curves and its ending vary from seed to seed.

use std::collections::BTreeMap;

use super::{Ending, Recipe};
use crate::{Metric, Ticks};

/// The moments at which each match is measured.
const MOMENTS: u32 = 160;
/// The band leaves out this share of the seeds at each of its edges.
const OUTLIERS: f32 = 0.1;

#[derive(Clone, Debug)]
pub struct Spread {
    pub endings: BTreeMap<Ending, u32>,
    moments: Vec<Ticks>,
    /// By a metric's name and then by moment, the value in each match, from the lowest.
    values: BTreeMap<String, Vec<Vec<f32>>>,
}

impl Spread {
    pub fn new(recipe: &Recipe) -> Self {
        let mut moments: Vec<_> = (0..=MOMENTS)
            .map(|step| Ticks((u64::from(recipe.length.0) * u64::from(step) / u64::from(MOMENTS)) as u32))
            .collect();
        moments.dedup();
        Self { endings: BTreeMap::new(), moments, values: BTreeMap::new() }
    }

    pub fn seeds(&self) -> u32 {
        self.endings.values().sum()
    }

    /// Plays the recipe with the next seed, unless `goes_on` says to stop. A match that ends keeps its last values.
    pub fn add_seed(&mut self, recipe: &Recipe, mut goes_on: impl FnMut() -> bool) -> Option<()> {
        let mut playtest = recipe.start.restarted(recipe.start.seed().wrapping_add(u64::from(self.seeds()) + 1));
        let metrics = Metric::all(playtest.rules());
        let mut measured = Vec::new();
        for &moment in self.moments.iter().chain([&recipe.horizon()]) {
            while playtest.world().tick() < moment && playtest.world().outcome().is_none() {
                goes_on().then_some(())?;
                playtest.cue(&recipe.commands).step();
            }
            measured.push(
                playtest.world().measure(playtest.rules(), &metrics).map(|value| value as f32).collect::<Vec<_>>(),
            );
        }
        for (index, metric) in metrics.iter().enumerate() {
            let moments = self
                .values
                .entry(metric.name(playtest.rules()))
                .or_insert_with(|| vec![Vec::new(); self.moments.len()]);
            for (known, values) in moments.iter_mut().zip(&measured) {
                known.insert(known.partition_point(|&value| value < values[index]), values[index]);
            }
        }
        *self.endings.entry(Ending::of(playtest.rules(), playtest.world())).or_default() += 1;
        Some(())
    }

    /// For each moment, the range that holds four seeds in five.
    pub fn band(&self, metric: &str) -> impl Iterator<Item = (Ticks, [f32; 2])> {
        self.moments.iter().zip(self.values.get(metric).into_iter().flatten()).map(|(&moment, values)| {
            let outliers = (values.len() as f32 * OUTLIERS) as usize;
            (moment, [values[outliers], values[values.len() - 1 - outliers]])
        })
    }
}
