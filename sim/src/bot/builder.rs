//! Defends against waves: it picks a card, saves up for it, and finds it a good place.

use glam::Vec2;
use rand::{RngExt, seq::IndexedRandom};
use sandtable_content::defs::Side;

use super::{Mind, reading::Role};
use crate::{CardKind, Offer, Teams, World};

/// A spell is kept until it touches this many units, or all that there are.
const MIN_SPELL_TARGETS: usize = 3;

impl Mind<'_> {
    pub(super) fn build(&mut self, world: &mut World) -> Option<(CardKind, Vec2)> {
        let (rules, team) = (self.rules, self.team);
        let state = &mut world.teams[team.index()];
        let wish = state.bot.wish.take().filter(|card| state.hand().contains(card));
        let card = wish.or_else(|| state.hand().choose(&mut self.random).copied())?;
        let (offer, state) = (world.offer(rules, team, card).ok()?, world.team(team));
        if !state.can_pay(offer.price) {
            // Waiting makes sense only for a price that regeneration will reach.
            let will_afford = |(resource, cost)| {
                rules.resources[resource].per_tick(world.tick) > 0.0
                    && cost <= rules.resources[resource].cap
                    && state.stock(resource).is_some()
            };
            world.teams[team.index()].bot.wish = offer.price.is_some_and(will_afford).then_some(card);
            return None;
        }
        let role = Role::of(&offer.form.effects, rules);
        let way = if matches!(role, Role::Tower { .. }) { self.enemy_way(world) } else { Vec::new() };
        Some((card, self.best_place(world, &offer, role, &way)?))
    }

    /// The cells that lie between the spawnpoints and the exits.
    fn enemy_way(&self, world: &mut World) -> Vec<Vec2> {
        let field = world.scratch.routes.toward_exits(self.rules, &world.maze.terrain);
        let mut way = Vec::new();
        for spawnpoint in &self.rules.spawnpoints {
            way.extend(field.route(&world.maze.terrain, spawnpoint.at).into_iter().flatten());
        }
        way
    }

    fn any_unit_of(&mut self, world: &World, teams: Teams) -> Option<Vec2> {
        let index = &world.scratch.index;
        let pick = self.random.random_range(0..index.count(teams).max(1) as u32) as usize;
        teams.iter().flat_map(|team| index.of_team(team)).nth(pick).map(|entry| entry.at)
    }

    fn best_place(&mut self, world: &World, offer: &Offer, role: Role, way: &[Vec2]) -> Option<Vec2> {
        let (rules, team) = (self.rules, self.team);
        let side = |side| rules.teams[team].side(side);
        let mut best: Option<(f32, Vec2)> = None;
        for _ in 0..self.care {
            let (centre, spread) = match role {
                Role::Tower { range, .. } => (
                    way.choose(&mut self.random).copied().or_else(|| self.any_unit_of(world, side(Side::Friends))),
                    range,
                ),
                Role::Troop { .. } => (self.any_unit_of(world, side(Side::Enemies)), 3.0),
                Role::Spell { radius, targets, .. } => {
                    (Some(self.any_unit_of(world, side(targets.side))?), radius / 2.0)
                }
                Role::Other => (None, 0.0),
            };
            let near = centre.unwrap_or_else(|| self.anywhere());
            let Ok(at) = world.landing_place(rules, team, offer, self.around(near, spread)) else { continue };
            let score = match role {
                Role::Tower { .. } if way.iter().any(|cell| cell.distance(at) < 0.75) => 0.0,
                Role::Tower { range, .. } => way.iter().filter(|cell| cell.distance(at) <= range).count() as f32,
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
                Role::Other => 0.0,
            };
            if best.is_none_or(|(known, _)| score > known) && world.check_routes_after(rules, team, offer, at).is_ok() {
                best = Some((score, at));
            }
        }
        best.map(|(_, at)| at)
    }
}
