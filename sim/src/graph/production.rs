//! The troops that buildings and effects make.

use glam::Vec2;
use sandtable_content::graph::Network;

use super::GraphState;
use crate::{
    Rules, Team, World,
    effects::{self, Cast},
    rules::GraphRule,
    world::Lineage,
};

impl GraphState {
    pub(super) fn refresh_output(&mut self, rules: &Rules, network: &Network, node: usize) {
        let building = |node: usize| self.nodes[node].building.map(|kind| &rules.buildings[kind]);
        let neighbours = network.links(node).iter().filter_map(|link| building(link.to()));
        self.nodes[node].output = building(node).map_or(0.0, |own| own.output_beside(neighbours));
    }
}

impl World {
    /// Adds troops to the node that is nearest to a place in tiles. Too few to count are none.
    pub(crate) fn reinforce(&mut self, rules: &Rules, team: Team, at: Vec2, troops: f64) {
        if let Some((graph, rule)) = self.graph.as_mut().zip(rules.graph.as_ref())
            && troops >= rule.fewest_troops
            && let Some(node) = rule.network().nearest(rule.to_map_units(at), f64::INFINITY, |_| true)
        {
            graph.nodes[node].add(team, troops);
            graph.unsettled.push(node);
        }
    }
}

/// Buildings work for their node's owner, in a fight as well, unless that is neutral.
pub(super) fn produce(world: &mut World, rules: &Rules, rule: &GraphRule) {
    let (played, interval) = (world.tick.0 + 1, rule.production_interval.0);
    if !played.is_multiple_of(interval) {
        return;
    }
    for index in 0..rule.network().len() {
        let Some(graph) = &mut world.graph else { return };
        let node = &mut graph.nodes[index];
        let Some((team, kind)) = node.owner.zip(node.building).filter(|&(team, _)| graph.produces[team.index()]) else {
            continue;
        };
        node.add(team, node.output * rules.seconds(rule.production_interval));
        if node.troops.len() > 1 {
            graph.unsettled.push(index);
        }
        let building = &rules.buildings[kind];
        if !building.effects.is_empty() && (played / interval).is_multiple_of(building.effects_every) {
            let lineage = Lineage::at_level(rules.teams[team].level);
            let cast = Cast::new(rules, team, lineage, None, rule.to_tiles(rule.network().place(index)));
            effects::run(world, rules, &building.effects, &cast);
        }
    }
}
