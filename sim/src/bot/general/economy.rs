//! What the bot builds: whatever pays for itself soonest.

use super::{
    Order,
    board::{Board, Holder},
};
use crate::BuildingKind;

/// A building must pay for itself within this many seconds.
const PAYBACK: f64 = 60.0;

impl Board<'_> {
    pub fn build(&mut self) {
        for index in 0..self.held.len() {
            let node = self.held[index];
            let Some(kind) = self.best_building(node) else { continue };
            let cost = self.doctrine.buildings[kind].cost;
            if self.spare(node) >= cost {
                (self.sites[node].ours, self.sites[node].building) = (self.sites[node].ours - cost, Some(kind));
                self.orders.push(Order::Build(self.sites[node].id, kind));
            } else {
                self.sites[node].saved = cost;
            }
        }
    }

    fn best_building(&self, node: usize) -> Option<BuildingKind> {
        let (buildings, present) = (self.doctrine.buildings, self.sites[node].building);
        if present.is_some_and(|kind| buildings[kind].is_fixed) {
            return None;
        }
        let payback = |kind: BuildingKind| {
            let gain = self.worth(node, kind) - present.map_or(0.0, |present| self.worth(node, present));
            (gain > 0.0).then(|| (buildings[kind].cost / gain, kind))
        };
        let choices = buildings.keys().filter(|&kind| !buildings[kind].is_fixed).filter_map(payback);
        choices.filter(|(time, _)| *time <= PAYBACK).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, kind)| kind)
    }

    /// The troops a second that this building would bring the team there, less those that it would bring others.
    fn worth(&self, node: usize, kind: BuildingKind) -> f64 {
        let building = &self.doctrine.buildings[kind];
        let boosted = |other: usize| match self.sites[other].holder {
            _ if self.output(other) == 0.0 => 0.0,
            Holder::Us => 1.0,
            Holder::Rival | Holder::Fallen => -1.0,
            Holder::Nobody | Holder::Unknown => 0.0,
        };
        // What effects do cannot be counted in troops, so they are taken to be just worth their cost.
        let effects = if building.effects.is_empty() { 0.0 } else { (building.cost / PAYBACK * 1.01).max(0.01) };
        self.output_with(node, kind) + building.boost * self.neighbours(node).map(boosted).sum::<f64>() + effects
    }

    /// As far as its neighbours are seen.
    pub fn output(&self, node: usize) -> f64 {
        self.sites[node].building.map_or(0.0, |kind| self.output_with(node, kind))
    }

    fn output_with(&self, node: usize, kind: BuildingKind) -> f64 {
        let buildings = self.doctrine.buildings;
        buildings[kind]
            .output_beside(self.neighbours(node).filter_map(|other| Some(&buildings[self.sites[other].building?])))
    }
}
