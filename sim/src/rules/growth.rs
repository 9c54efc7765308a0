//! Level scaling.

use sandtable_content::defs;
use serde::Serialize;

use super::{Compiler, Rules};
use crate::GrowthKind;

#[derive(Clone, Debug)]
pub struct GrowthRule {
    factors: Vec<f32>,
    whole_numbers: bool,
}

/// What a growth comes to at one level.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Scale {
    factor: f32,
    whole_numbers: bool,
}

impl Scale {
    pub fn apply(self, amount: f32) -> f32 {
        self.round(amount * self.factor)
    }

    pub fn times(self, factor: f32) -> Self {
        Self { factor: (self.factor * factor).min(1e20), ..self }
    }

    /// For a small amount that comes in every tick.
    pub fn unrounded(self, amount: f32) -> f32 {
        amount * self.factor
    }

    /// Rounds down if the growth asks for it, but not for the last digit's error.
    pub fn round(self, amount: f32) -> f32 {
        if self.whole_numbers { (amount + 0.004).floor() } else { amount }
    }
}

impl Rules {
    /// With no growth of its own, a thing has the level's.
    pub fn scale(&self, growth: Option<GrowthKind>, level: u8) -> Scale {
        let growth = growth.or(self.growth).map(|growth| &self.growths[growth]);
        let factor = growth
            .and_then(|growth| growth.factors.get(usize::from(level).saturating_sub(1)).or(growth.factors.last()));
        Scale {
            factor: factor.copied().unwrap_or(1.0),
            whole_numbers: growth.is_some_and(|growth| growth.whole_numbers),
        }
    }
}

impl Compiler<'_> {
    pub(super) fn growth(&self, growth: &defs::Growth) -> GrowthRule {
        let factors = match &growth.curve {
            Some(curve) => (0..u8::MAX)
                .map(|gained| libm::pow(1.0 + curve.step.0 * f64::from(gained), curve.power.0) as f32)
                .collect(),
            None => growth.factors.iter().map(|factor| factor.0 as f32).collect(),
        };
        GrowthRule { factors, whole_numbers: growth.whole_numbers }
    }
}
