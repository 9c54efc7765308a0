//! A level's graph as it is laid out, whether by hand or from a seed.
//!
//! A file holds only a generated graph's settings, so every choice that the generator makes is part of the file format.

mod capitals;
mod grid;
mod network;
mod recipe;
mod scatter;

use std::sync::Arc;

use glam::DVec2;
use serde_json::{Value, json};

pub use network::{Link, Network};
use recipe::Recipe;
pub use recipe::size_for;

use crate::{
    FieldPath, Id, Problem, Project,
    defs::{Level, NodeId},
};

/// A graph before its match begins.
#[derive(Clone, Debug)]
pub struct Layout {
    pub network: Arc<Network>,
    /// One for each node.
    pub starts: Vec<Start>,
    /// What it was generated from, and the node that this gave each team.
    origin: Option<(Recipe, Vec<usize>)>,
}

/// What a node begins with.
#[derive(Clone, Debug, PartialEq)]
pub struct Start {
    pub owner: Option<Id>,
    pub troops: f64,
    pub building: Option<Id>,
    pub is_capital: bool,
}

/// Lays out every level's graph, generating only those whose settings have changed.
pub(crate) fn update(project: &mut Project, problems: &mut Vec<Problem>) {
    let mut earlier = std::mem::take(&mut project.graphs);
    for (id, level) in &project.levels {
        match lay_out(project, level, earlier.remove(id).as_deref()) {
            Ok(layout) => project.graphs.extend(layout.map(|layout| (id.clone(), Arc::new(layout)))),
            Err(recipe::Unmet(field, message)) => {
                let generator = FieldPath::of_level(id).join("graph").join("generated");
                problems.push(Problem::error(generator.join(field), message));
            }
        }
    }
}

fn lay_out(project: &Project, level: &Level, earlier: Option<&Layout>) -> Result<Option<Layout>, recipe::Unmet> {
    let neutral = level.teams.iter().find(|(_, team)| team.neutral).map(|(id, _)| id);
    let start = |owner: Option<&Id>, troops: Option<f64>, building: Option<&Id>| {
        let is_capital = building.and_then(|id| project.buildings.get(id)).is_some_and(|building| building.capital);
        let usual = if is_capital { level.graph.capital_troops } else { level.graph.node_troops };
        let owner = owner.or(neutral).cloned();
        let troops = if owner.is_some() { troops.unwrap_or(usual.0) } else { 0.0 };
        Start { owner, troops, building: building.cloned(), is_capital }
    };
    let Some(generator) = &level.graph.generated else {
        let starts = (level.nodes.values())
            .map(|node| start(node.owner.as_deref(), node.troops.map(|troops| troops.0), node.building.as_deref()));
        let layout = || Layout { network: Arc::new(placed_network(level)), starts: starts.collect(), origin: None };
        return Ok((!level.nodes.is_empty()).then(layout));
    };
    let recipe = Recipe::new(level, generator);
    let (network, capitals) = match earlier {
        Some(Layout { network, origin: Some((known, capitals)), .. }) if *known == recipe => {
            (network.clone(), capitals.clone())
        }
        _ => recipe.generate().map(|(network, capitals)| (Arc::new(network), capitals))?,
    };
    let first_capital = || project.buildings.iter().find(|(_, building)| building.capital).map(|(id, _)| id);
    let building = generator.capital.as_deref().or_else(first_capital);
    let mut starts = vec![start(None, None, None); network.len()];
    for (team, &node) in level.contenders().zip(&capitals) {
        starts[node] = start(Some(team), Some(level.graph.capital_troops.0), building);
    }
    Ok(Some(Layout { network, starts, origin: Some((recipe, capitals)) }))
}

/// Roads that lead nowhere are left out here, and reported by the checks.
fn placed_network(level: &Level) -> Network {
    let ids: Vec<NodeId> = level.nodes.keys().copied().collect();
    let ends = level.nodes.values().enumerate().flat_map(|(from, node)| node.roads.iter().map(move |to| (from, to)));
    let roads = ends.filter_map(|(from, to)| Some([from as u32, ids.binary_search(to).ok()? as u32])).collect();
    let places = level.nodes.values().map(|node| DVec2::from(node.at.map(|axis| axis.0))).collect();
    Network::new(ids, places, roads)
}

impl Layout {
    /// A generated graph as the `nodes` of a level.
    pub fn as_placed_nodes(&self) -> Value {
        let (network, capitals) = (&self.network, self.origin.iter().flat_map(|(_, capitals)| capitals));
        let node = |index: usize| {
            let later = network.links(index).iter().filter(|link| link.to() > index);
            let roads: Vec<NodeId> = later.map(|link| network.id(link.to())).collect();
            (network.id(index).to_string(), json!({"at": network.place(index), "roads": roads}))
        };
        let mut nodes: Value = (0..network.len()).map(node).collect();
        for &index in capitals {
            let (node, start) = (&mut nodes[network.id(index).to_string()], &self.starts[index]);
            (node["owner"], node["building"]) = (json!(start.owner), json!(start.building));
            node["troops"] = json!((!start.is_capital).then_some(start.troops));
        }
        nodes
    }
}

impl Level {
    /// The teams that should have a capital, if the level has a graph.
    pub fn contenders(&self) -> impl Iterator<Item = &Id> {
        let is_excused = |id: &Id| self.graph.without_capital.iter().any(|team| team.0 == *id);
        self.teams.iter().filter(move |(id, team)| !team.neutral && !is_excused(id)).map(|(id, _)| id)
    }
}
