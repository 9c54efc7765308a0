//! A computer player. It works out what each card is for from its effects, so it can play any level.

use glam::Vec2;
use rand::{RngExt, seq::IndexedRandom};
use rand_pcg::Pcg32;
use sandtable_content::defs::Side;
use serde::Serialize;

use crate::{
    CardKind, Rules, Team, Teams, Ticks, World,
    rules::{BotRule, CardRule, Effect, Filter, direction},
};

#[derive(Clone, Debug, Serialize)]
pub(crate) struct BotState {
    pub enabled: bool,
    next_thought: Ticks,
    /// The card that it is saving up for.
    wish: Option<CardKind>,
    random: Pcg32,
}

impl BotState {
    pub fn new(random: Pcg32) -> Self {
        Self { enabled: true, next_thought: Ticks(0), wish: None, random }
    }
}

/// What a card is good for.
enum Role<'a> {
    /// Stands and shoots: best where much of the enemies' way is in range.
    Tower { range: f32 },
    /// Walks: best near an enemy.
    Troop,
    /// Acts on an area: best where it touches the most.
    Spell { radius: f32, targets: &'a Filter },
    /// Acts the same anywhere.
    Other,
}

impl<'a> Role<'a> {
    fn of(card: &'a CardRule, rules: &Rules) -> Self {
        let spawned = card.outer_effects().find_map(|effect| match effect {
            Effect::Spawn { kind, .. } => Some(&rules.units[*kind]),
            _ => None,
        });
        let spell = card.outer_effects().find_map(|effect| match effect {
            Effect::Area { radius, targets, .. } => Some(Self::Spell { radius: *radius, targets }),
            _ => None,
        });
        match spawned {
            Some(unit) if unit.movement.is_some() => Self::Troop,
            Some(unit) => {
                Self::Tower { range: unit.weapons.iter().map(|weapon| weapon.range).fold(1.0, f32::max) + unit.radius }
            }
            None => spell.unwrap_or(Self::Other),
        }
    }
}

pub(crate) fn play(world: &mut World, rules: &Rules) {
    for (team, rule) in rules.teams.iter() {
        let state = &mut world.teams[team.index()];
        if let Some(bot) =
            rule.bot.filter(|_| state.bot.enabled && !state.is_out && world.tick >= state.bot.next_thought)
        {
            state.bot.next_thought = world.tick + bot.think_time;
            let mut random = state.bot.random.clone();
            think(world, rules, team, bot, &mut random);
            world.teams[team.index()].bot.random = random;
        }
    }
}

fn think(world: &mut World, rules: &Rules, team: Team, bot: BotRule, random: &mut Pcg32) {
    let state = &mut world.teams[team.index()];
    let wish = state.bot.wish.take().filter(|card| state.hand().contains(card));
    let Some(card) = wish.or_else(|| state.hand().choose(random).copied()) else { return };
    let price = rules.cards[card].price;
    if !state.can_pay(price) {
        // Waiting makes sense only for a price that regeneration will reach.
        let will_afford = |(resource, cost)| {
            rules.resources[resource].per_tick > 0.0
                && cost <= rules.resources[resource].cap
                && state.stock(resource).is_some()
        };
        state.bot.wish = price.is_some_and(will_afford).then_some(card);
        return;
    }
    if let Some(at) = choose_place(world, rules, team, card, bot.care, random) {
        _ = world.play(rules, team, card, at, false);
    }
}

fn choose_place(
    world: &mut World,
    rules: &Rules,
    team: Team,
    card: CardKind,
    care: u32,
    random: &mut Pcg32,
) -> Option<Vec2> {
    let role = Role::of(&rules.cards[card], rules);
    let way = if matches!(role, Role::Tower { .. }) { enemy_way(world, rules) } else { Vec::new() };
    let world = &*world;
    let (units, index) = (&world.units, &world.scratch.index);
    let side = |side| rules.teams[team].side(side);
    let any_unit_of = |teams: Teams, random: &mut Pcg32| {
        let pick = random.random_range(0..index.count(teams).max(1) as u32) as usize;
        teams.iter().flat_map(|team| index.of_team(team)).nth(pick).map(|entry| entry.at)
    };
    let anywhere = |random: &mut Pcg32| rules.terrain.size() * Vec2::new(random.random(), random.random());
    let mut best: Option<(f32, Vec2)> = None;
    for _ in 0..care {
        let (centre, spread) = match role {
            Role::Tower { range } => {
                (way.choose(random).copied().or_else(|| any_unit_of(side(Side::Friends), random)), range)
            }
            Role::Troop => (any_unit_of(side(Side::Enemies), random), 3.0),
            Role::Spell { radius, targets } => (Some(any_unit_of(side(targets.side), random)?), radius / 2.0),
            Role::Other => (None, 0.0),
        };
        let near =
            centre.unwrap_or_else(|| anywhere(random)) + direction(random.random()) * random.random::<f32>() * spread;
        let Ok(at) = world.landing_place(rules, card, near) else { continue };
        let score = match role {
            Role::Tower { range } => {
                let covered = way.iter().filter(|cell| cell.distance(at) <= range).count() as f32;
                if way.iter().any(|cell| cell.distance(at) < 0.75) { 0.0 } else { covered }
            }
            Role::Troop if centre.is_none() && rules.plan.is_some() => return None,
            // The enemy that is nearest an exit is the one to stop.
            Role::Troop => rules.nearest_exit(at).map_or(0.0, |exit| -exit.distance(at)),
            Role::Spell { radius, targets } => {
                let mut touched = 0.0;
                index.visit_touching(units, at, radius, side(targets.side), |entry, _| {
                    touched += f32::from(targets.admits(&rules.units[units.kind[entry.row as usize]]));
                });
                if touched < MIN_SPELL_TARGETS.min(index.count(side(targets.side)) as f32) {
                    continue;
                }
                touched
            }
            Role::Other => 0.0,
        };
        best = best.filter(|(known, _)| *known >= score).or(Some((score, at)));
    }
    best.map(|(_, at)| at)
}

/// A spell is kept until it touches this many units, or all that there are.
const MIN_SPELL_TARGETS: f32 = 3.0;

/// The cells that lie between the spawnpoints and the exits.
fn enemy_way(world: &mut World, rules: &Rules) -> Vec<Vec2> {
    let field = world.scratch.routes.toward_exits(rules);
    let mut way = Vec::new();
    for spawnpoint in &rules.spawnpoints {
        way.extend(field.route(&rules.terrain, spawnpoint.at).into_iter().flatten());
    }
    way
}
