//! One value for each tick, which draws as quickly however many there are.

use std::ops::{Range, RangeInclusive};

use glam::Vec4;

use crate::Ticks;

/// Each summary covers this many of the one below.
const FAN: usize = 16;

#[derive(Clone, Debug)]
pub struct Series {
    first: Ticks,
    values: Vec<f32>,
    /// The extremes of each whole run of `FAN` values, of `FAN` of those, and so on, so that no peak is lost.
    summaries: Vec<Vec<Extremes>>,
}

/// The lowest and the highest, in the order in which they came.
#[derive(Clone, Copy, Debug)]
struct Extremes([f32; 2]);

impl Extremes {
    fn then(self, later: Self) -> Self {
        let values = [self.0[0], self.0[1], later.0[0], later.0[1]];
        let (mut low, mut high) = (0, 0);
        for index in 1..4 {
            low = if values[index] < values[low] { index } else { low };
            high = if values[index] > values[high] { index } else { high };
        }
        Self([values[low.min(high)], values[low.max(high)]])
    }

    /// It has no branch, since nobody could guess one.
    fn of(values: &[f32; FAN]) -> Self {
        let fours: [Vec4; FAN / 4] = std::array::from_fn(|four| Vec4::from_slice(&values[4 * four..]));
        let low = fours.into_iter().fold(Vec4::MAX, Vec4::min).min_element();
        let high = fours.into_iter().fold(Vec4::MIN, Vec4::max).max_element();
        let first = |wanted| {
            fours
                .iter()
                .rev()
                .fold(0, |bits, four| bits << 4 | four.cmpeq(Vec4::splat(wanted)).bitmask())
                .trailing_zeros()
        };
        let is_falling = usize::from(first(high) < first(low));
        Self([[low, high][is_falling], [high, low][is_falling]])
    }
}

impl Series {
    pub fn starting_at(first: Ticks) -> Self {
        Self { first, values: Vec::new(), summaries: Vec::new() }
    }

    /// The tick that the next value is for.
    pub fn end(&self) -> Ticks {
        self.first + Ticks(self.values.len() as u32)
    }

    pub fn at(&self, tick: Ticks) -> Option<f32> {
        self.values.get(tick.0.checked_sub(self.first.0)? as usize).copied()
    }

    #[inline]
    pub fn push(&mut self, value: f32) {
        self.values.push(value);
        if self.values.len().is_multiple_of(FAN) {
            self.summarise();
        }
    }

    fn summarise(&mut self) {
        let Some(mut summary) = self.values.last_chunk().map(Extremes::of) else { return };
        for level in 0.. {
            if level == self.summaries.len() {
                self.summaries.push(Vec::new());
            }
            let summaries = &mut self.summaries[level];
            summaries.push(summary);
            if !summaries.len().is_multiple_of(FAN) {
                return;
            }
            summary = summaries[summaries.len() - FAN..].iter().copied().reduce(Extremes::then).unwrap_or(summary);
        }
    }

    /// Forgets the values from `end` on.
    pub fn truncate(&mut self, end: Ticks) {
        self.first = self.first.min(end);
        self.values.truncate((end - self.first).0 as usize);
        let mut whole = self.values.len();
        for summaries in &mut self.summaries {
            whole /= FAN;
            summaries.truncate(whole);
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.values.len() * 5
    }

    fn extremes(&self, mut range: Range<usize>) -> Option<Extremes> {
        let next = || {
            let fits = |&(_, width): &(_, usize)| range.start.is_multiple_of(width) && width <= range.len();
            let widest = self.summaries.iter().zip((1..).map(|level| FAN.pow(level))).take_while(fits).last();
            let (extremes, width) = match widest {
                Some((summaries, width)) => (summaries[range.start / width], width),
                None => (Extremes([*self.values[range.clone()].first()?; 2]), 1),
            };
            range.start += width;
            Some(extremes)
        };
        std::iter::from_fn(next).reduce(Extremes::then)
    }

    /// Points of tick and value that draw the curve over `ticks` at about `columns` points wide.
    pub fn points(&self, ticks: RangeInclusive<f64>, columns: usize) -> Vec<[f64; 2]> {
        let index = |tick: f64| ((tick - f64::from(self.first.0)) as usize).min(self.values.len());
        let end = (index(*ticks.end()) + 2).min(self.values.len());
        // Columns begin at multiples of a power of two, so that a growing curve does not shimmer.
        let width = (end.saturating_sub(index(*ticks.start())) / columns.max(1)).next_power_of_two();
        let mut points = Vec::new();
        for start in (index(*ticks.start()) / width * width..end).step_by(width) {
            let Some(Extremes([earlier, later])) = self.extremes(start..end.min(start + width)) else { continue };
            let tick = f64::from(self.first.0) + start as f64;
            points.push([tick, earlier.into()]);
            if later != earlier {
                points.push([tick + (width.min(end - start) / 2) as f64, later.into()]);
            }
        }
        points
    }
}
