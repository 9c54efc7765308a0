//! Defends against waves: it saves up for what it has planned, and meanwhile plays troops and spells where they are needed.

use glam::Vec2;
use rand::{RngExt, seq::IndexedRandom};
use sandtable_content::defs::Side;

use super::{
    Mind, Move,
    reading::{Role, tower_of},
};
use crate::{CardKind, Offer, Teams, World, rules::Price};

/// A spell is kept until it touches this many units, or all that there are.
const MIN_SPELL_TARGETS: usize = 3;

impl Mind<'_> {
    pub(super) fn build(&mut self, world: &mut World) -> Option<Move> {
        let (rules, team) = (self.rules, self.team);
        let mut moves = std::mem::take(&mut world.teams[team.index()].bot.plan);
        if moves.first().is_some_and(|&next| self.price_of(world, next).is_none()) {
            moves.clear();
        }
        let saving = moves.first().and_then(|&next| self.price_of(world, next)?);
        let card = world.team(team).hand().choose(&mut self.random).copied();
        let choice = card.and_then(|card| self.improvise(world, card, saving)).or_else(|| {
            if moves.is_empty() && rules.has_routes() {
                moves = self.plan(world);
            }
            let price = self.price_of(world, *moves.first()?)?;
            world.team(team).can_pay(price).then(|| moves.remove(0))
        });
        world.teams[team.index()].bot.plan = moves;
        choice
    }

    /// Nothing if the card or the tower is gone.
    fn price_of(&self, world: &World, next: Move) -> Option<Price> {
        let (rules, team) = (self.rules, self.team);
        match next {
            Move::Play(card, _) if !world.team(team).hand().contains(&card) => None,
            Move::Play(card, _) => Some(world.offer(rules, team, card).ok()?.price),
            Move::Upgrade(at) => Some(world.next_tier(rules, world.tower_at(rules, team, at).ok()?).ok()?.cost),
        }
    }

    /// Plays a card that no plan would, unless that would eat into its savings.
    fn improvise(&mut self, world: &World, card: CardKind, saving: Price) -> Option<Move> {
        let (rules, state) = (self.rules, world.team(self.team));
        let unplanned = |card| {
            world
                .offer(rules, self.team, card)
                .ok()
                .filter(|offer| !rules.has_routes() || tower_of(offer, rules).is_none())
        };
        let offer = unplanned(card)?;
        let is_saved = offer.price.zip(saving).is_some_and(|((resource, _), (saved, _))| resource == saved);
        // If it played whatever it could pay for, that would always be the cheapest.
        let resource = |price: Price| price.map(|(resource, _)| resource);
        let mut rivals = state.hand().iter().filter_map(|&card| unplanned(card)).map(|other| other.price);
        let is_within_cap = |price: Price| price.is_none_or(|(resource, cost)| cost <= rules.resources[resource].cap);
        if is_saved
            || !state.can_pay(offer.price)
            || rivals
                .any(|price| resource(price) == resource(offer.price) && is_within_cap(price) && !state.can_pay(price))
        {
            return None;
        }
        let role = match Role::of(&offer.form.effects, rules) {
            // What makes troops is needed where they are.
            Role::Tower { unit, .. } if unit.spawner.is_some() => Role::Troop { unit, count: 1 },
            role => role,
        };
        Some(Move::Play(card, self.best_place(world, &offer, role)?))
    }

    fn any_unit_of(&mut self, world: &World, teams: Teams) -> Option<Vec2> {
        let index = &world.scratch.index;
        let pick = self.random.random_range(0..index.count(teams).max(1) as u32) as usize;
        teams.iter().flat_map(|team| index.of_team(team)).nth(pick).map(|entry| entry.at)
    }

    fn best_place(&mut self, world: &World, offer: &Offer, role: Role) -> Option<Vec2> {
        let (rules, team) = (self.rules, self.team);
        let side = |side| rules.teams[team].side(side);
        let mut best: Option<(f32, Vec2)> = None;
        for _ in 0..self.care {
            let (centre, spread) = match role {
                Role::Tower { range, .. } => (self.any_unit_of(world, side(Side::Friends)), range),
                Role::Troop { .. } => (self.any_unit_of(world, side(Side::Enemies)), 3.0),
                Role::Spell { radius, targets, .. } => {
                    (Some(self.any_unit_of(world, side(targets.side))?), radius / 2.0)
                }
                Role::Other => (None, 0.0),
            };
            let near = centre.unwrap_or_else(|| self.anywhere());
            let Ok(at) = world.landing_place(rules, team, offer, self.around(near, spread)) else { continue };
            let score = match role {
                Role::Troop { .. } if centre.is_none() && rules.plan.is_some() => return None,
                // The enemy that is nearest an exit is the one to stop.
                Role::Troop { .. } => rules.nearest_exit(at).map_or(0.0, |exit| -exit.distance(at)),
                Role::Spell { radius, targets, .. } => {
                    let mut touched = 0;
                    world.visit_admitted(rules, team, targets, at, radius, |_| touched += 1);
                    if touched < MIN_SPELL_TARGETS.min(world.scratch.index.count(side(targets.side))) {
                        continue;
                    }
                    touched as f32
                }
                Role::Tower { .. } | Role::Other => 0.0,
            };
            if best.is_none_or(|(known, _)| score > known) && world.check_routes_after(rules, team, offer, at).is_ok() {
                best = Some((score, at));
            }
        }
        best.map(|(_, at)| at)
    }
}
