//! Upgrading and selling units.

use glam::Vec2;

use crate::{
    Event, Refusal, Rules, Team, Teams, Ticks, World,
    rules::{Price, TierRule},
    systems,
};

impl World {
    /// The tier that a unit is at.
    pub fn tier_of<'a>(&self, rules: &'a Rules, row: usize) -> &'a TierRule {
        &rules.units[self.units.kind[row]].tiers[usize::from(self.units.upgrades[row])]
    }

    /// The team's unit at a point that can be upgraded or sold. A small one is found anywhere in its cell.
    pub(crate) fn tower_at(&self, rules: &Rules, team: Team, at: Vec2) -> Result<usize, Refusal> {
        let units = &self.units;
        let is_there = |&row: &usize| {
            let place = units.position[row];
            (units.team[row] == team && units.is_alive(row) && rules.units[units.kind[row]].is_traded())
                && (place.distance(at) <= units.radius[row] || place.floor() == at.floor())
        };
        let nearest = (0..units.len()).filter(is_there).min_by_key(|&row| units.position[row].distance(at).to_bits());
        let is_coming = || self.arrivals.iter().any(|arrival| arrival.team == team && arrival.at.floor() == at.floor());
        nearest.ok_or_else(|| if is_coming() { Refusal::NotThereYet } else { Refusal::NoTower })
    }

    /// The tier after a unit's own, whatever it costs.
    pub fn next_tier<'a>(&self, rules: &'a Rules, row: usize) -> Result<&'a TierRule, Refusal> {
        rules.units[self.units.kind[row]].tiers.get(usize::from(self.units.upgrades[row]) + 1).ok_or(Refusal::TopTier)
    }

    /// The tier that a unit would reach, if its team may upgrade it now.
    pub fn check_upgrade<'a>(&self, rules: &'a Rules, row: usize) -> Result<&'a TierRule, Refusal> {
        let next = self.next_tier(rules, row)?;
        self.team(self.units.team[row]).check_payment(rules, next.cost).map(|()| next)
    }

    /// What selling a unit would return, if its team may sell it now.
    pub fn check_sale(&self, rules: &Rules, row: usize) -> Result<Price, Refusal> {
        self.team(self.units.team[row]).check_payment(rules, None)?;
        self.tier_of(rules, row).refund.ok_or(Refusal::NotForSale)
    }

    pub(crate) fn upgrade(&mut self, rules: &Rules, team: Team, at: Vec2) -> Result<(), Refusal> {
        let row = self.tower_at(rules, team, at)?;
        let cost = self.check_upgrade(rules, row)?.cost;
        self.teams[team.index()].pay(cost);
        self.units.upgrades[row] += 1;
        self.events.push(Event::Upgrade(self.units.state(row)));
        Ok(())
    }

    /// The cell is free at once. A sale is no death, so the unit has no last blow and no death effects.
    pub(crate) fn sell(&mut self, rules: &Rules, team: Team, at: Vec2) -> Result<(), Refusal> {
        let row = self.tower_at(rules, team, at)?;
        let refund = self.check_sale(rules, row)?;
        self.events.push(Event::Sell(self.units.state(row)));
        self.units.held_until[row] = Ticks::NEVER;
        systems::withdraw(self, row);
        if let Some((resource, amount)) = refund {
            self.grant(rules, Teams::only(team), resource, amount);
        }
        self.update_maze(rules);
        Ok(())
    }
}
