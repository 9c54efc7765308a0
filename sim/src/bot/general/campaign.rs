//! Where the bot's troops go. They take what is cheap, and the rest gather into one army, since a fight goes by squares.

use std::collections::VecDeque;

use super::board::{Board, Holder};

/// It attacks with at least this many troops for each that it expects to meet.
const ODDS: f64 = 1.3;
/// A node sends on what it makes in about this many seconds at once, so that the roads do not fill with small armies.
const BATCH: f64 = 3.0;
/// A front that this many seconds of all its production would not break is a stand-off.
const PATIENCE: f64 = 20.0;

impl Board<'_> {
    pub fn campaign(&mut self) {
        self.reinforce_fights();
        self.expand();
        let spearhead = self.spearhead();
        spearhead.into_iter().for_each(|node| self.attack_from(node));
        self.supply(spearhead);
    }

    fn free(&self, node: usize) -> f64 {
        (self.spare(node) - self.sites[node].saved).max(0.0)
    }

    fn frontier(&self, node: usize) -> impl Iterator<Item = usize> {
        self.neighbours(node).filter(|&other| self.sites[other].holder != Holder::Us)
    }

    /// How many more troops than are on their way it takes to win `target` from `node`.
    fn needed(&self, node: usize, target: usize) -> f64 {
        let site = &self.sites[target];
        let march = site.at.distance(self.sites[node].at) / self.doctrine.speed;
        let raised = if site.holder == Holder::Nobody { 0.0 } else { self.output(target) * (march + 10.0) };
        (site.theirs + site.theirs_coming + raised) * ODDS + 2.0 - site.ours - site.ours_coming
    }

    /// Neighbours come to a node of ours that would fall, if they can turn the fight.
    fn reinforce_fights(&mut self) {
        for index in 0..self.held.len() {
            let (node, site) = (self.held[index], &self.sites[self.held[index]]);
            let lack = (site.theirs + site.theirs_coming) * ODDS - site.ours - site.ours_coming;
            let helpers: Vec<usize> =
                self.neighbours(node).filter(|&other| self.sites[other].holder == Holder::Us).collect();
            let help: f64 = helpers.iter().map(|&other| self.spare(other)).sum();
            if lack > 0.0 && (help >= lack || Some(node) == self.home) {
                let share = (lack * ODDS / help).min(1.0);
                helpers.into_iter().for_each(|other| self.send(other, node, self.spare(other) * share));
            }
        }
    }

    /// Each node takes the neighbours that it can, with enough left over to build there.
    fn expand(&mut self) {
        let costs = self.doctrine.buildings.iter().filter(|(_, building)| !building.is_fixed);
        let cheapest = costs.map(|(_, building)| building.cost).min_by(f64::total_cmp).unwrap_or(0.0);
        for index in 0..self.held.len() {
            let node = self.held[index];
            let mut targets: Vec<usize> =
                self.frontier(node).filter(|&target| self.sites[target].holder != Holder::Rival).collect();
            targets.sort_by(|&a, &b| self.sites[a].whim.total_cmp(&self.sites[b].whim));
            for target in targets {
                let needed = self.needed(node, target);
                let troops = if self.sites[target].building.is_some() { needed } else { needed + cheapest * 0.6 };
                if needed > 0.0 && self.free(node) >= troops {
                    self.send(node, target, troops);
                }
            }
        }
    }

    /// The node on the front where troops gather: the strongest, unless it is in a stand-off and there is a way round.
    fn spearhead(&self) -> Option<usize> {
        let income: f64 = self.held.iter().map(|&node| self.output(node)).sum();
        let rank = |node: usize| {
            let site = &self.sites[node];
            let is_stuck = self.frontier(node).all(|target| self.needed(node, target) > site.ours + income * PATIENCE);
            let is_at_the_gates = self.frontier(node).any(|other| self.sites[other].is_rival_capital);
            let strength = (site.ours + site.ours_coming) * if is_at_the_gates { 3.0 } else { 1.0 };
            (!is_stuck, strength.to_bits())
        };
        let facing = |holder| {
            let faces = move |&node: &usize| self.frontier(node).any(|other| self.sites[other].holder == holder);
            self.held.iter().copied().filter(faces).max_by_key(|&node| rank(node))
        };
        facing(Holder::Rival).or_else(|| facing(Holder::Fallen))
    }

    /// It makes for a capital if it sees one, and otherwise away from home, where the others' must be.
    fn attack_from(&mut self, node: usize) {
        let (troops, home) = (self.spare(node), self.sites[self.home.unwrap_or(node)].at);
        let is_capital = |target: usize| self.sites[target].is_rival_capital;
        let appeal = |target: usize| {
            let site = &self.sites[target];
            let is_near_capital = self.neighbours(target).any(is_capital);
            let leads_on = self.frontier(target).next().is_some();
            let depth = site.at.distance(home) * (1.0 + 0.2 * site.whim);
            (is_capital(target), is_near_capital, site.holder == Holder::Rival, leads_on, depth.to_bits())
        };
        let winnable = self.frontier(node).filter(|&target| troops >= self.needed(node, target));
        let Some(target) = winnable.max_by_key(|&target| appeal(target)) else { return };
        self.send(node, target, troops);
    }

    /// Spare troops step toward the nearest node that has a use for them.
    fn supply(&mut self, spearhead: Option<usize>) {
        let is_wanting = |&node: &usize| {
            let site = &self.sites[node];
            let has_room = |other: usize| self.sites[other].holder == Holder::Nobody && self.needed(node, other) > 0.0;
            let cannot_save = site.saved > site.ours + site.ours_coming && self.output(node) == 0.0;
            cannot_save || (self.frontier(node).any(has_room) && self.free(node) + site.ours_coming < 100.0)
        };
        let goals: Vec<usize> = self.held.iter().copied().filter(is_wanting).chain(spearhead).collect();
        let mut onward = vec![None; self.sites.len()];
        goals.iter().for_each(|&goal| onward[goal] = Some(goal));
        let mut reached = VecDeque::from(goals);
        while let Some(node) = reached.pop_front() {
            for other in self.neighbours(node).filter(|&other| self.sites[other].holder == Holder::Us) {
                if onward[other].is_none() {
                    onward[other] = Some(node);
                    reached.push_back(other);
                }
            }
        }
        for index in 0..self.held.len() {
            let (node, troops) = (self.held[index], self.free(self.held[index]));
            match onward[node] {
                Some(next) if next != node && troops >= self.output(node) * BATCH => self.send(node, next, troops),
                Some(_) => {}
                // Land that is cut off from the spearhead fights for itself.
                None => self.attack_from(node),
            }
        }
    }
}
