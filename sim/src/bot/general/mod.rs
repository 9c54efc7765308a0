//! The bot on a graph. It is given its team's view and the rules of buildings and armies, and never the world.

mod board;
mod campaign;
mod economy;

use rand::{RngExt, seq::IndexedRandom};
use rand_pcg::Pcg32;
use sandtable_content::{
    Id,
    defs::{BotStyle, NodeId},
};

use crate::{
    BuildingKind, Rules, World,
    graph::{Portion, Sending, View},
    rules::{BuildingRule, Catalog},
};
use board::Board;

enum Order {
    Send { from: NodeId, to: NodeId, troops: f64 },
    Build(NodeId, BuildingKind),
}

/// The rules that every player knows.
struct Doctrine<'a> {
    buildings: &'a Catalog<BuildingKind, BuildingRule>,
    neutrals: Vec<&'a Id>,
    stay_behind: f64,
    /// Of the largest armies, in map units a second.
    speed: f64,
}

/// Every bot decides before any acts, so it does not matter which team thinks first.
#[inline(never)]
pub(super) fn play(world: &mut World, rules: &Rules) {
    let Some(graph) = &rules.graph else { return };
    let mut orders = Vec::new();
    for team in rules.teams.keys() {
        let Some(bot) = super::due(world, rules, team) else { continue };
        let Some(view) = world.view_without_units(rules, Some(team)) else { continue };
        let neutrals = rules.teams.iter().filter(|(_, rule)| rule.neutral).map(|(team, _)| rules.teams.id(team));
        let doctrine = Doctrine {
            buildings: &rules.buildings,
            neutrals: neutrals.collect(),
            stay_behind: graph.armies.stay_behind.0,
            speed: graph.armies.lowest_speed.0,
        };
        let random = &mut world.teams[team.index()].bot.random;
        orders.push((team, decide(&view, &doctrine, rules.teams.id(team), bot.style, random)));
    }
    for (team, orders) in orders {
        for order in orders {
            // An order that is refused costs nothing, and the next decision starts afresh.
            _ = match order {
                Order::Build(node, kind) => world.build(rules, team, node, kind),
                Order::Send { from, to, troops } => {
                    world.send(rules, team, &Sending { from: vec![from], to, portion: Portion::Troops(troops) })
                }
            };
        }
    }
}

fn decide(view: &View, doctrine: &Doctrine, team: &Id, style: BotStyle, random: &mut Pcg32) -> Vec<Order> {
    let mut board = Board::new(view, doctrine, team, random);
    match style {
        BotStyle::Tactical => {
            board.build();
            board.campaign();
        }
        BotStyle::Random => _ = at_random(&mut board, random),
    }
    board.orders
}

fn at_random(board: &mut Board, random: &mut Pcg32) -> Option<()> {
    let node = *board.held.choose(random)?;
    let kinds: Vec<_> = board.doctrine.buildings.keys().collect();
    match kinds.choose(random).filter(|_| random.random()) {
        Some(&kind) => board.orders.push(Order::Build(board.sites[node].id, kind)),
        None => board.send(node, *board.sites[node].neighbours.choose(random)?, board.spare(node)),
    }
    Some(())
}
