//! Means and rates, each with its 95% confidence interval.

use std::fmt;

use statrs::distribution::{ContinuousCDF, StudentsT};

use crate::text::rounded;

/// The normal distribution's 97.5th percentile.
const Z: f64 = 1.959_963_984_540_054;
/// Values are summed as whole numbers of this part of 1, which is as finely as they are printed.
const GRAINS: f64 = 1e6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub value: f64,
    /// The ends of the interval. One value alone bounds no mean, so they are then infinite.
    pub low: f64,
    pub high: f64,
    /// The matches that it rests on.
    pub count: u64,
}

impl Estimate {
    /// In percent, with Wilson's interval, which stays honest near 0 and 100.
    pub fn of_rate(hits: u64, count: u64) -> Option<Self> {
        let (n, share) = (count as f64, hits as f64 / count as f64);
        let centre = (share + Z * Z / (2.0 * n)) / (1.0 + Z * Z / n);
        let margin = Z * (share * (1.0 - share) / n + Z * Z / (4.0 * n * n)).sqrt() / (1.0 + Z * Z / n);
        (count > 0).then(|| Self {
            value: 100.0 * hits as f64 / n,
            low: if hits == 0 { 0.0 } else { 100.0 * (centre - margin) },
            high: if hits == count { 100.0 } else { 100.0 * (centre + margin) },
            count,
        })
    }

    /// The mean of some values, with Student's interval.
    pub fn of_mean(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        let mut sample = Sample::default();
        values.into_iter().for_each(|value| sample.add(value));
        sample.mean()
    }

    pub fn contains(&self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    pub(crate) fn negated(self) -> Self {
        Self { value: -self.value, low: -self.high, high: -self.low, ..self }
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [value, low, high] = [self.value, self.low, self.high].map(|number| rounded(number, 3));
        if self.low.is_finite() { write!(f, "{value} ({low} to {high})") } else { write!(f, "{value}") }
    }
}

/// Values that are added one by one. The sums are exact, so their order cannot matter.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Sample {
    count: u64,
    sum: i128,
    /// This may wrap. The squared deviations that are worked out from it still come right.
    squares: i128,
}

impl Sample {
    pub fn add(&mut self, value: f64) {
        let grains = (value * GRAINS).round() as i128;
        self.count += 1;
        self.sum = self.sum.saturating_add(grains);
        self.squares = self.squares.wrapping_add(grains.wrapping_mul(grains));
    }

    /// With Student's interval.
    pub fn mean(&self) -> Option<Estimate> {
        let (count, n) = (i128::from(self.count), self.count as f64);
        let (centre, rest) = (self.sum.checked_div(count)?, (self.sum % count) as f64);
        let about_centre = self.squares.wrapping_sub(centre.wrapping_mul(self.sum.wrapping_add(rest as i128)));
        let variance = (about_centre as u128 as f64 - rest * rest / n).max(0.0) / (n - 1.0);
        let margin = StudentsT::new(0.0, 1.0, n - 1.0)
            .map_or(f64::INFINITY, |t| t.inverse_cdf(0.975) * (variance / n).sqrt() / GRAINS);
        let value = self.sum as f64 / n / GRAINS;
        Some(Estimate { value, low: value - margin, high: value + margin, count: self.count })
    }
}
