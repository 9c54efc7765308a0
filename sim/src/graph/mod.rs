//! Nodes, garrisons and armies: the part of a match that is played on a level's graph.
//!
//! A tick's work grows with the armies and with the nodes where something is happening, not with the graph.

mod armies;
mod combat;
mod event;
mod horizon;
mod orders;
mod production;
mod router;
mod state;
mod updates;
mod view;

pub use event::GraphEvent;
pub use horizon::Horizon;
pub use orders::{Portion, Sending};
pub use state::{Army, ArmyId, GraphState, NodeState, Totals};
pub use updates::{Batch, Changes};
pub use view::{Holding, SeenArmy, SeenNode, SeenUnit, View};

use crate::{Event, Rules, World};

/// Working space. Nothing in it outlasts the system that uses it.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    router: router::Router,
    traffic: armies::Traffic,
    fights: combat::Fights,
}

/// Runs before deaths, so that a unit that falls at a node leaves in the same tick.
#[inline(never)]
pub(crate) fn step(world: &mut World, rules: &Rules) {
    let (Some(graph), Some(rule)) = (&mut world.graph, &rules.graph) else { return };
    let scratch = &mut world.scratch.graph;
    armies::merge_and_meet(graph, rule, &mut scratch.traffic, &mut world.events);
    armies::march(graph, rule);
    combat::fight(graph, rules, &mut world.units, &mut scratch.fights, &mut world.events);
    production::produce(world, rules, rule);
}

/// Puts out the teams that have lost their capitals, and says whether there were any.
pub(crate) fn eliminate(world: &mut World, rules: &Rules) -> bool {
    let (Some(graph), Some(rule)) = (&world.graph, &rules.graph) else { return false };
    let mut someone_lost = false;
    for &(team, _) in graph.capitals.iter().filter(|_| rule.capitals_decide) {
        let is_kept = |&(founder, node): &(_, usize)| founder == team && graph.nodes[node].owner == Some(team);
        if !world.teams[team.index()].is_out && !graph.capitals.iter().any(is_kept) {
            (world.teams[team.index()].is_out, someone_lost) = (true, true);
            world.events.push(Event::Graph(GraphEvent::Out { team }));
        }
    }
    someone_lost
}
