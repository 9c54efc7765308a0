use std::collections::BTreeMap;

use super::{Amount, Count, Factor, ResourceId, Share};
use crate::Id;

record! {
    /// Multiplies the numbers of all of a unit's weapons.
    pub struct Power {
        /// Its base damage: each damage and healing of the unit is a multiple of this.
        #[default(Factor(1.0))]
        pub damage: Factor,
        /// Multiplies ranges, shapes that follow the range, and the flight of straight shots.
        #[default(Factor(1.0))]
        pub range: Factor,
        /// Divides cooldowns and wind-ups.
        #[default(Factor(1.0))]
        #[schemars(range(min = 0.01))]
        pub attack_rate: Factor,
    }
}

record! {
    /// Lets a player upgrade and sell a unit. It enters at tier 1.
    pub struct Upgrades {
        /// The highest tier. At 1 it can only be sold.
        #[default(Count(5))]
        #[schemars(range(min = 1, max = 50), extend("x-slider" = 10))]
        pub top_tier: Count,
        /// The first upgrade costs this many times the unit's price.
        #[default(Factor(1.0))]
        pub cost: Factor,
        /// Each later upgrade costs this much of the first one more.
        #[default(Factor(1.0))]
        pub cost_growth: Factor,
        /// The nth upgrade adds n times this much of the base damage. At 1, damage is 1, 2, 4, 7 and 11 times the base.
        #[default(Factor(1.0))]
        #[schemars(extend("x-slider" = 2))]
        pub damage_growth: Factor,
        /// Each upgrade adds this much of the first range.
        #[default(Factor(0.2))]
        #[schemars(extend("x-slider" = 1))]
        pub range_growth: Factor,
        /// Each upgrade adds this much of the first attack rate.
        #[schemars(extend("x-slider" = 1))]
        pub attack_rate_growth: Factor,
        /// It can be sold.
        #[default(true)]
        pub sells: bool,
        /// Selling returns this share of its price and of its upgrades, rounded down.
        #[default(Share(0.5))]
        pub refund: Share,
        /// What it is worth. Without this, it is what the cheapest card that puts it down asks for each unit.
        pub price: Option<Price>,
    }
}

record! {
    /// Some of a resource.
    pub struct Price {
        /// Which resource.
        pub resource: ResourceId,
        /// How much.
        #[default(Amount(100.0))]
        #[schemars(extend("x-slider" = 500))]
        pub amount: Amount,
    }
}

impl super::Unit {
    /// Its power after this many upgrades.
    pub fn power_after(&self, upgrades: u32) -> Power {
        let (Some(growth), count) = (&self.upgrades, f64::from(upgrades)) else { return self.power.clone() };
        let grown = |base: Factor, growth: Factor, steps: f64| Factor(base.0 * (1.0 + growth.0 * steps));
        Power {
            damage: grown(self.power.damage, growth.damage_growth, count * (count + 1.0) / 2.0),
            range: grown(self.power.range, growth.range_growth, count),
            attack_rate: grown(self.power.attack_rate, growth.attack_rate_growth, count),
        }
    }
}

impl Upgrades {
    /// For a unit of this price, what each tier costs and what it sells for.
    pub fn tiers(&self, price: f64) -> impl Iterator<Item = (f64, Option<f64>)> {
        let upgrades = (0..self.top_tier.0.saturating_sub(1))
            .map(move |earlier| price * self.cost.0 * (1.0 + self.cost_growth.0 * f64::from(earlier)));
        std::iter::once(price).chain(upgrades).scan(0.0, |spent, cost| {
            *spent += cost;
            // The small addition keeps 100 × 0.29 from rounding down to 28.
            Some((cost, self.sells.then(|| (*spent * self.refund.0 + 1e-9).floor())))
        })
    }
}

#[doc(hidden)]
impl crate::Project {
    /// What upgrading and selling a unit are reckoned from, unless nothing gives it a price.
    pub fn price_of(&self, unit: &str) -> Option<Price> {
        let (id, own) = self.units.get_key_value(unit)?;
        own.upgrades
            .as_ref()
            .and(self.known_prices.get(id).or_else(|| self.known_prices.get(self.kind_of(id))).cloned())
    }

    /// What each card asks for one of each unit that it puts down.
    fn asking_prices(&self) -> impl Iterator<Item = (&Id, Price)> {
        self.cards.values().flat_map(|card| {
            let spawns = super::Effect::spawns(&card.effects);
            let amount =
                Amount(card.cost.0 / spawns.iter().map(|spawn| f64::from(spawn.count.0)).sum::<f64>().max(1.0));
            spawns
                .into_iter()
                .filter_map(move |spawn| Some((&spawn.unit.0, Price { resource: card.resource.clone()?, amount })))
        })
    }

    /// Each unit's own price, or else the least that a card asks for one.
    pub fn prices(&self) -> BTreeMap<Id, Price> {
        let mut asked: Vec<_> = self.asking_prices().collect();
        asked.sort_by(|(_, a), (_, b)| b.amount.0.total_cmp(&a.amount.0));
        let own = self.units.iter().filter_map(|(id, unit)| Some((id, unit.upgrades.as_ref()?.price.clone()?)));
        asked.into_iter().chain(own).map(|(id, price)| (id.clone(), price)).collect()
    }
}
