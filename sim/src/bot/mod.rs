//! Computer players. They work out what each card is for from its effects, so they can play any level.

mod builder;
mod defence;
mod duelist;
mod explorer;
mod general;
mod kiter;
mod planner;
mod reading;

use glam::Vec2;
use rand::{RngExt, seq::IndexedRandom};
use rand_pcg::Pcg32;
use sandtable_content::defs::{BotStyle, Side};
use serde::Serialize;

pub(crate) use reading::damage;

use crate::{CardKind, Rules, Steering, Team, Teams, Ticks, World, rules::BotRule};

#[derive(Clone, Copy, Debug, Serialize)]
enum Move {
    Play(CardKind, Vec2),
    Upgrade(Vec2),
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct BotState {
    pub enabled: bool,
    next_thought: Ticks,
    /// What it is saving up for, the first first.
    plan: Vec<Move>,
    errand: Option<explorer::Errand>,
    random: Pcg32,
}

impl BotState {
    pub fn new(random: Pcg32) -> Self {
        Self { enabled: true, next_thought: Ticks(0), plan: Vec::new(), errand: None, random }
    }
}

/// One bot, in the middle of a decision.
struct Mind<'a> {
    rules: &'a Rules,
    team: Team,
    /// How many places it tries.
    care: u32,
    random: Pcg32,
}

/// The team's bot, if it decides in this tick.
fn due(world: &World, rules: &Rules, team: Team) -> Option<BotRule> {
    let state = world.team(team);
    rules.teams[team].bot.filter(|_| state.bot.enabled && !state.is_out && world.tick >= state.bot.next_thought)
}

/// No bot looks at the plays of this tick, so it does not matter which team thinks first.
pub(crate) fn play(world: &mut World, rules: &Rules) {
    if world.graph.is_some() {
        general::play(world, rules);
    }
    for (team, rule) in rules.teams.iter() {
        let Some(bot) = due(world, rules, team) else { continue };
        let state = &mut world.teams[team.index()];
        state.bot.next_thought = world.tick + bot.think_time;
        let mut mind = Mind { rules, team, care: bot.care, random: state.bot.random.clone() };
        let hero = world.heroes(Teams::only(team)).next();
        if let Some(hero) = hero {
            world.teams[team.index()].steering = match bot.style {
                BotStyle::Tactical if rules.logic.has_places_to_explore() || rules.has_routes() => {
                    mind.explore(world, hero)
                }
                BotStyle::Tactical => mind.kite(world, hero),
                BotStyle::Random => Steering::To(mind.anywhere()),
            };
        }
        let promotion = hero.filter(|&hero| world.check_upgrade(rules, hero).is_ok());
        let homes = rule.home.zip(rule.side(Side::Enemies).iter().find_map(|enemy| rules.teams[enemy].home));
        let choice = match (bot.style, homes) {
            _ if let Some(hero) = promotion => Some(Move::Upgrade(world.units.position[hero])),
            (BotStyle::Random, _) => mind.at_random(world).map(|(card, at)| Move::Play(card, at)),
            (BotStyle::Tactical, Some((home, enemy_home))) if !rules.has_routes() => {
                mind.duel(world, home, enemy_home).map(|(card, at)| Move::Play(card, at))
            }
            (BotStyle::Tactical, _) => mind.build(world),
        };
        world.teams[team.index()].bot.random = mind.random;
        let outcome = match choice {
            Some(Move::Play(card, at)) => world.play(rules, team, card, at, false),
            Some(Move::Upgrade(at)) => world.upgrade(rules, team, at),
            None => Ok(()),
        };
        if outcome.is_err() {
            world.teams[team.index()].bot.plan.clear();
        }
    }
}

impl Rules {
    /// Whether there are ways from spawnpoints to exits to defend.
    fn has_routes(&self) -> bool {
        !self.spawnpoints.is_empty() && !self.exits.is_empty()
    }
}

impl Mind<'_> {
    fn anywhere(&mut self) -> Vec2 {
        self.rules.terrain.size() * Vec2::new(self.random.random(), self.random.random())
    }

    fn around(&mut self, centre: Vec2, spread: f32) -> Vec2 {
        centre + crate::rules::direction(self.random.random()) * self.random.random::<f32>() * spread
    }

    fn at_random(&mut self, world: &World) -> Option<(CardKind, Vec2)> {
        let (rules, team) = (self.rules, self.team);
        let card = *world.team(team).hand().choose(&mut self.random)?;
        let offer = world.offer(rules, team, card).ok().filter(|offer| world.team(team).can_pay(offer.price))?;
        Some((card, (0..self.care).find_map(|_| world.landing_place(rules, team, &offer, self.anywhere()).ok())?))
    }
}
