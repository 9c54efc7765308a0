//! The columns that are worked out from others. They are before level scaling, at the first tier.

use sandtable_content::{DefKey, Id, Kind, defs::Effect};
use sandtable_sim::{Rules, rules::UnitRule};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Derived {
    DamageRate,
    Cost,
    /// Of all that a card puts down, or of a wave's average unit.
    Health,
    HealthPerCost,
    DamageRatePerCost,
    HitsToKill,
}

/// What a row stands for: so many of each of some units, and what they cost.
struct Force<'a> {
    units: Vec<(&'a UnitRule, f64)>,
    cost: Option<f64>,
}

impl<'a> Force<'a> {
    fn of(rules: &'a Rules, key: &DefKey, prices: &Prices) -> Option<Self> {
        let project = &rules.project;
        let unit = |id: &Id, count: f64| Some((&rules.units[rules.units.key(id)?], count));
        let (units, cost) = match key.kind {
            Kind::Card => {
                let card = project.cards.get(&key.id)?;
                let spawns = Effect::spawns(&card.effects).into_iter();
                (spawns.filter_map(|spawn| unit(&spawn.unit, spawn.count.0.into())).collect(), Some(card.cost.0))
            }
            Kind::Wave => {
                let entries = &project.waves.get(&key.id)?.units;
                let weight: f64 = entries.iter().map(|entry| entry.weight.0).sum();
                (entries.iter().filter_map(|entry| unit(&entry.unit, entry.weight.0 / weight)).collect(), None)
            }
            _ => (vec![unit(&key.id, 1.0)?], prices.get(&key.id).map(|price| price.amount.0)),
        };
        Some(Self { units, cost })
    }

    fn total(&self, of_one: impl Fn(&UnitRule) -> f32) -> Option<f64> {
        self.units.iter().map(|(unit, count)| f64::from(of_one(unit)) * count).reduce(|a, b| a + b)
    }
}

type Prices = std::collections::BTreeMap<Id, sandtable_content::defs::Price>;

impl Derived {
    pub fn of(kind: Kind) -> &'static [Self] {
        match kind {
            Kind::Card => &[Self::Health, Self::DamageRate, Self::HealthPerCost, Self::DamageRatePerCost],
            Kind::Wave => &[Self::Health, Self::DamageRate],
            _ => &[Self::DamageRate, Self::Cost, Self::HealthPerCost, Self::DamageRatePerCost, Self::HitsToKill],
        }
    }

    pub fn title(self) -> &'static str {
        self.words().0
    }

    pub fn about(self) -> &'static str {
        self.words().1
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::DamageRate => {
                ("Damage per second", "Of all weapons on one target, without burns or factors for tags")
            }
            Self::Cost => ("Cost", "Its own price, or else the least that a card asks for one"),
            Self::Health => ("HP", "Health and shield of all that a card puts down, or of a wave's average unit"),
            Self::HealthPerCost => ("HP per cost", "Health and shield for each 1 of the cost"),
            Self::DamageRatePerCost => ("Damage per cost", "Damage per second for each 1 of the cost"),
            Self::HitsToKill => {
                ("Hits to kill", "Attacks that its best weapon needs for the chosen unit. A shield takes whole blows")
            }
        }
    }

    /// `prices` are [`Project::prices`](sandtable_content::Project::prices). Hits are counted against `target`.
    pub fn value(self, rules: &Rules, key: &DefKey, prices: &Prices, target: Option<&Id>) -> Option<f64> {
        let force = Force::of(rules, key, prices)?;
        let health = || force.total(|unit| unit.health + unit.shield);
        let damage_rate = || force.total(|unit| unit.damage_rate(rules));
        let value = match self {
            Self::DamageRate => damage_rate()?,
            Self::Cost => force.cost?,
            Self::Health => health()?,
            Self::HealthPerCost => health()? / force.cost?,
            Self::DamageRatePerCost => damage_rate()? / force.cost?,
            Self::HitsToKill => force.units.first()?.0.hits_to_kill(&rules.units[rules.units.key(target?)?])?.into(),
        };
        value.is_finite().then(|| crate::text::rounded(value, 4))
    }
}
