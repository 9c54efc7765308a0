//! The curves of a playtest, in bounded memory however long it runs.

use std::ops::RangeInclusive;

use sandtable_sim::{Metric, Ticks, UnitId};

/// When a series has this many buckets, they are merged in pairs.
const BUCKETS: usize = 1 << 14;

#[derive(Default)]
pub(crate) struct History {
    pub metrics: Vec<(Metric, Series)>,
    /// The health of the unit that was last clicked, from then on.
    pub watched: Option<(UnitId, Series)>,
}

/// One value a tick, kept as the lowest and highest of each bucket of ticks, so that no peak is lost.
#[derive(Clone, Debug)]
pub(crate) struct Series {
    first: Ticks,
    len: u32,
    ticks_per_bucket: u32,
    buckets: Vec<Bucket>,
}

/// The two extremes, in the order in which they came.
#[derive(Clone, Copy, Debug)]
struct Bucket([f32; 2]);

impl Bucket {
    fn then(self, later: Self) -> Self {
        let values = [self.0[0], self.0[1], later.0[0], later.0[1]];
        let (mut low, mut high) = (0, 0);
        for index in 1..4 {
            low = if values[index] < values[low] { index } else { low };
            high = if values[index] > values[high] { index } else { high };
        }
        Self([values[low.min(high)], values[low.max(high)]])
    }
}

fn merged(buckets: &[Bucket], count: usize) -> impl Iterator<Item = Bucket> {
    buckets.chunks(count).filter_map(|run| run.iter().copied().reduce(Bucket::then))
}

impl Series {
    pub fn starting_at(first: Ticks) -> Self {
        Self { first, len: 0, ticks_per_bucket: 1, buckets: Vec::new() }
    }

    pub fn push(&mut self, value: f32) {
        let sample = Bucket([value; 2]);
        match self.buckets.last_mut() {
            Some(last) if !self.len.is_multiple_of(self.ticks_per_bucket) => *last = last.then(sample),
            _ => {
                if self.buckets.len() == BUCKETS {
                    self.buckets = merged(&self.buckets, 2).collect();
                    self.ticks_per_bucket *= 2;
                }
                self.buckets.push(sample);
            }
        }
        self.len += 1;
    }

    /// Points of tick and value that draw the curve over `ticks` at about `columns` points wide.
    pub fn points(&self, ticks: RangeInclusive<f64>, columns: usize) -> Vec<[f64; 2]> {
        let width = f64::from(self.ticks_per_bucket);
        let bucket_at = |tick: f64| (((tick - f64::from(self.first.0)) / width) as usize).min(self.buckets.len());
        let end = (bucket_at(*ticks.end()) + 2).min(self.buckets.len());
        // Columns begin at multiples of a power of two, so that a growing curve does not shimmer.
        let per_column = (end.saturating_sub(bucket_at(*ticks.start())) / columns.max(1)).next_power_of_two();
        let start = (bucket_at(*ticks.start()) / per_column * per_column).min(end);
        let mut points = Vec::new();
        for (column, Bucket([earlier, later])) in merged(&self.buckets[start..end], per_column).enumerate() {
            let tick = f64::from(self.first.0) + (start + column * per_column) as f64 * width;
            points.push([tick, earlier.into()]);
            if later != earlier {
                points.push([tick + per_column as f64 * width / 2.0, later.into()]);
            }
        }
        points
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_peak_of_one_tick_shows_in_a_plot_of_a_million() {
        let mut series = Series::starting_at(Ticks(0));
        (0..1_000_000).for_each(|tick| series.push(if tick == 654_321 { 99.0 } else { 1.0 }));

        let points = series.points(0.0..=1e6, 300);

        assert!(points.len() < 700 && series.buckets.len() <= BUCKETS);
        let peak = points.iter().find(|point| point[1] == 99.0).expect("the peak is drawn");
        assert!((peak[0] - 654_321.0).abs() < 1e6 / 150.0);
    }

    #[test]
    fn a_short_curve_has_a_point_for_every_tick() {
        let mut series = Series::starting_at(Ticks(10));
        [5.0, 7.0, 6.0].into_iter().for_each(|value| series.push(value));

        assert_eq!(series.points(0.0..=100.0, 300), [[10.0, 5.0], [11.0, 7.0], [12.0, 6.0]]);
    }
}
