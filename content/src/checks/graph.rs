//! Checks on a level's graph.

use crate::{
    FieldPath, Id, Problem, Project,
    defs::{Coordinate, Level},
    graph::Layout,
};

/// The metrics that a graph adds, whose names a resource would clash with.
const METRICS: [&str; 3] = ["troops", "nodes", "production"];

pub(super) fn run(project: &Project, id: &Id, level: &Level, problems: &mut Vec<Problem>) {
    let Some(layout) = project.graph_of(id) else { return };
    let path = FieldPath::of_level(id);
    let at = |within: String| FieldPath::from(format!("{path}.{within}"));
    let (mut errors, mut warnings) = (Vec::new(), Vec::new());
    if level.graph.generated.is_none() {
        placed_nodes(level, layout, &mut errors, &mut warnings);
    } else if !level.nodes.is_empty() {
        let message = "the nodes that are placed by hand are not used while the graph is generated";
        warnings.push(("graph.generated".to_owned(), message.to_owned()));
    }
    capitals(project, level, layout, &mut warnings);
    if level.graph.armies.lowest_speed > level.graph.armies.top_speed {
        let message = "this is above the top speed, so large armies are faster than small ones";
        warnings.push(("graph.armies.lowest_speed".to_owned(), message.to_owned()));
    }
    for (team, rule) in &level.teams {
        for resource in rule.resources.iter().filter(|resource| METRICS.contains(&resource.as_str())) {
            let message = format!("`{}` is the name of a metric of the graph; rename the resource", resource.0);
            errors.push((format!("teams.{team}.resources"), message));
        }
    }
    problems.extend(errors.into_iter().map(|(within, message)| Problem::error(at(within), message)));
    problems.extend(warnings.into_iter().map(|(within, message)| Problem::warning(at(within), message)));
}

/// Each with its path within the level.
type Messages = Vec<(String, String)>;

fn placed_nodes(level: &Level, layout: &Layout, errors: &mut Messages, warnings: &mut Messages) {
    for ((id, node), start) in level.nodes.iter().zip(&layout.starts) {
        let mut warn = |message: &str| warnings.push((format!("nodes.{id}"), message.to_owned()));
        if !level.contains(node.at.map(|axis| Coordinate(axis.0 * level.graph.scale.0))) {
            warn("this is outside the level; move it in, or make the level larger");
        }
        if start.owner.is_none() && node.troops.is_some_and(|troops| troops.0 > 0.0) {
            warn("these troops are nobody's; give the node an owner, or the level a neutral team");
        }
        if node.roads.contains(id) {
            warn("a road from a node to itself is not used");
        }
        for (index, to) in node.roads.iter().enumerate().filter(|(_, to)| !level.nodes.contains_key(to)) {
            errors.push((format!("nodes.{id}.roads.{index}"), format!("there is no node {to}")));
        }
    }
    let network = &layout.network;
    if let Some(second) = network.parts().nth(1) {
        let (parts, first, second) = (network.parts().count(), network.id(0), network.id(second));
        let message =
            format!("the graph is split into {parts} parts: no road leads from node {second} to node {first}");
        warnings.push((format!("nodes.{second}"), message));
    }
}

fn capitals(project: &Project, level: &Level, layout: &Layout, warnings: &mut Messages) {
    let capitals: Vec<_> = layout.starts.iter().filter(|start| start.is_capital).collect();
    let cure = match level.graph.generated {
        _ if !project.buildings.values().any(|building| building.capital) => "make a building that is a capital",
        Some(_) => "choose a building that is a capital for the generated graph",
        None => "give it a node with a capital on it, or list it under the graph's Without capital",
    };
    for team in level.contenders().filter(|&team| capitals.iter().all(|start| start.owner.as_ref() != Some(team))) {
        warnings.push((format!("teams.{team}"), format!("this team has no capital; {cure}")));
    }
}
