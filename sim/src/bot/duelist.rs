//! Plays against a team with a home: it defends under its own towers, saves up, and pushes one lane.

use glam::Vec2;
use sandtable_content::defs::Side;

use super::{
    Mind,
    reading::{Role, damage_rate, slowing, strength},
};
use crate::{CardKind, Offer, World};

/// An enemy is a threat once it has come this share of the way from its home to ours.
const ALARM: f32 = 0.45;
/// It starts a push only with this share of its resource's cap.
const SAVED_UP: f64 = 0.9;
/// How near a threat a friend must be to count as dealing with it.
const HELP_RANGE: f32 = 6.0;

/// A card of the hand that can be paid for.
struct Choice<'a> {
    card: CardKind,
    offer: Offer<'a>,
    role: Role<'a>,
    cost: f32,
}

impl Mind<'_> {
    pub(super) fn duel(&mut self, world: &World, home: Vec2, enemy_home: Vec2) -> Option<(CardKind, Vec2)> {
        let (rules, team) = (self.rules, self.team);
        let (state, units) = (world.team(team), &world.units);
        let offers = state.hand().iter().filter_map(|&card| Some((card, world.offer(rules, team, card).ok()?)));
        let choices: Vec<Choice> = (offers.filter(|(_, offer)| state.can_pay(offer.price)))
            .map(|(card, offer)| Choice {
                card,
                offer,
                role: Role::of(&offer.form.effects, rules),
                cost: offer.price.map_or(1.0, |(_, cost)| cost.max(1.0) as f32),
            })
            .collect();
        let is_saved_up = |choice: &Choice| {
            choice.offer.price.is_none_or(|(resource, _)| {
                state
                    .stock(resource)
                    .is_some_and(|stock| stock.covers(rules.resources[resource].cap.min(1e3) * SAVED_UP))
            })
        };
        let is_rich = choices.iter().any(is_saved_up);
        // A card that is still on its way would not be counted, and the same threat would be answered twice.
        if choices.is_empty()
            || (!is_rich && world.pending.iter().any(|pending| pending.card.is_some() && pending.team() == team))
        {
            return None;
        }

        let progress = |row: usize| {
            (units.position[row] - enemy_home).dot(home - enemy_home) / home.distance_squared(enemy_home).max(1.0)
        };
        let walkers = |side| {
            let teams = rules.teams[team].side(side);
            (0..units.len())
                .filter(move |&row| teams.contains(units.team[row]) && rules.units[units.kind[row]].movement.is_some())
        };
        let threat = walkers(Side::Enemies)
            .filter(|&row| progress(row) > ALARM)
            .max_by(|&a, &b| progress(a).total_cmp(&progress(b)));
        let spell = self.best_spell(world, &choices, if is_rich { 0.6 } else { 1.0 });
        let defence = |mind: &mut Self| mind.defend(world, &choices, threat?, walkers(Side::Enemies), home);
        let push = |mind: &mut Self| {
            let leader = walkers(Side::Friends).max_by(|&a, &b| units.health[a].total_cmp(&units.health[b]));
            is_rich.then(|| mind.push(world, &choices, leader, home, enemy_home))?
        };
        spell.or_else(|| defence(self)).or_else(|| push(self))
    }

    fn worth(&self, world: &World, row: usize, health: f32) -> f32 {
        let unit = &self.rules.units[world.units.kind[row]];
        strength(health * unit.health / world.units.full_health[row], damage_rate(unit, None, self.rules))
    }

    /// The spell that destroys the most for its cost, if that is `bar` times what troops of that cost are worth.
    fn best_spell(&mut self, world: &World, choices: &[Choice], bar: f32) -> Option<(CardKind, Vec2)> {
        let (rules, team, units) = (self.rules, self.team, &world.units);
        let troop_worth = |card: &CardKind| {
            let form = rules.cards[*card].forms.last()?;
            let Role::Troop { unit, count } = Role::of(&form.effects, rules) else { return None };
            Some(count as f32 * strength(unit.health, damage_rate(unit, None, rules)) / form.cost.max(1.0) as f32)
        };
        let mut best: Option<(f32, CardKind, Vec2)> = None;
        for choice in choices {
            let Role::Spell { radius, targets, damage } = choice.role else { continue };
            let worths: Vec<f32> = rules.teams[team].deck.iter().filter_map(troop_worth).collect();
            let wanted = bar * choice.cost * worths.iter().sum::<f32>() / worths.len().max(1) as f32;
            let aims = rules.teams[team].side(targets.side).iter().flat_map(|side| world.scratch.index.of_team(side));
            for entry in aims.take(self.care as usize * 2) {
                // Where the unit will be when the spell lands.
                let aim = entry.at + units.velocity[entry.row as usize] * rules.card_delay.0 as f32 * rules.dt;
                let mut gain = 0.0;
                world.visit_admitted(rules, team, targets, entry.at, radius, |row| {
                    let left = (units.health[row]
                        - damage * units.full_health[row] / rules.units[units.kind[row]].health)
                        .max(0.0);
                    gain += self.worth(world, row, units.health[row]) - self.worth(world, row, left);
                });
                if gain > wanted
                    && best.is_none_or(|(known, ..)| gain > known)
                    && world.landing_place(rules, team, &choice.offer, aim).is_ok()
                {
                    best = Some((gain, choice.card, aim));
                }
            }
        }
        best.map(|(_, card, at)| (card, at))
    }

    /// Answers the enemies around `threat`, unless the friends there are already a match for them.
    fn defend(
        &mut self,
        world: &World,
        choices: &[Choice],
        threat: usize,
        enemies: impl Iterator<Item = usize>,
        home: Vec2,
    ) -> Option<(CardKind, Vec2)> {
        let (rules, units) = (self.rules, &world.units);
        let (at, kind) = (units.position[threat], &rules.units[units.kind[threat]]);
        let is_near = |&row: &usize| units.position[row].distance(at) <= HELP_RANGE;
        let can_help = |&row: &usize| {
            let unit = &rules.units[units.kind[row]];
            units.team[row] == self.team
                && (unit.movement.is_some() || unit.lifetime.is_some())
                && damage_rate(unit, Some(kind), rules) > 0.0
        };
        let danger: f32 = enemies.filter(is_near).map(|row| self.worth(world, row, units.health[row])).sum();
        let help: f32 = (0..units.len())
            .filter(is_near)
            .filter(can_help)
            .map(|row| self.worth(world, row, units.health[row]))
            .sum();
        if help >= danger * 0.8 {
            return None;
        }
        let answers = choices.iter().filter_map(|choice| {
            let (unit, count) = match choice.role {
                Role::Troop { unit, count } => (unit, count as f32),
                Role::Tower { unit, .. } => (unit, 1.0),
                _ => return None,
            };
            let is_safe = damage_rate(kind, Some(unit), rules) == 0.0;
            let worth =
                count * strength(unit.health, damage_rate(unit, Some(kind), rules)) * if is_safe { 1.5 } else { 1.0 };
            (worth > 0.0).then_some((worth.min((danger - help) * 1.5) / choice.cost, choice, unit))
        });
        let (_, choice, unit) = answers.max_by(|a, b| a.0.total_cmp(&b.0))?;
        // Drawn back toward home, the fight is in range of the towers.
        let stand_off = unit.weapons().iter().map(|weapon| weapon.range).fold(0.0, f32::max) + 3.0;
        self.place_near(world, choice, at.move_towards(home, stand_off))
    }

    /// Follows the healthiest friend, or else starts a push toward the weakest enemy tower: with a building that works by
    /// itself, or the healthiest troop.
    fn push(
        &mut self,
        world: &World,
        choices: &[Choice],
        leader: Option<usize>,
        home: Vec2,
        enemy_home: Vec2,
    ) -> Option<(CardKind, Vec2)> {
        let (rules, units) = (self.rules, &world.units);
        let is_at_the_gates = |row: usize| units.position[row].distance(enemy_home) < home.distance(enemy_home) * ALARM;
        let is_support =
            |choice: &Choice, side| side == Side::Friends || slowing(&choice.offer.form.effects, rules) > 0.0;
        let appeal = |choice: &&Choice| match (choice.role, leader) {
            (Role::Tower { unit, .. }, None) if unit.weapons().is_empty() => f32::MAX,
            (Role::Spell { targets, .. }, Some(leader))
                if is_support(choice, targets.side) && is_at_the_gates(leader) =>
            {
                f32::MAX
            }
            (Role::Troop { unit, .. }, None) => unit.health,
            (Role::Troop { unit, count }, Some(_)) => count as f32 * damage_rate(unit, None, rules) + 1.0,
            (Role::Spell { .. }, _) => 0.0,
            _ => 0.5,
        };
        let choice = choices.iter().max_by(|a, b| appeal(a).total_cmp(&appeal(b)))?;
        let enemies = rules.teams[self.team].side(Side::Enemies);
        let towers = rules
            .placed
            .keys()
            .filter_map(|placed| world.placed(placed))
            .filter(|&row| enemies.contains(units.team[row]));
        let tower = towers
            .min_by(|&a, &b| units.health[a].total_cmp(&units.health[b]))
            .map_or(enemy_home, |row| units.position[row]);
        let way = (enemy_home - home).normalize_or_zero();
        let wanted = match (choice.role, leader) {
            (Role::Spell { targets, .. }, Some(leader)) if targets.side == Side::Friends => units.position[leader],
            (Role::Spell { .. }, _) => tower,
            (_, Some(leader)) => units.position[leader] - way * 2.0,
            // In the tower's lane, just in front of home.
            (_, None) => tower - way * (tower - home).dot(way) + way,
        };
        self.place_near(world, choice, wanted)
    }

    /// The legal place that it finds nearest to `wanted`, searching ever wider and ever farther back.
    fn place_near(&mut self, world: &World, choice: &Choice, wanted: Vec2) -> Option<(CardKind, Vec2)> {
        let (rules, team) = (self.rules, self.team);
        let tries = (0..self.care + 8).map(|attempt| {
            self.around(wanted - rules.teams[team].forward * attempt as f32 * 0.5, 0.5 + attempt as f32 * 0.15)
        });
        Some((choice.card, tries.into_iter().find_map(|at| world.landing_place(rules, team, &choice.offer, at).ok())?))
    }
}
