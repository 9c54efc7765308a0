//! Laying out a graph by hand: placing nodes, and making and removing roads.

use std::collections::BTreeMap;

use glam::{UVec2, Vec2};
use sandtable_content::{
    EditError, FieldPath, Id, Source,
    defs::{Level, NodeId},
};
use sandtable_render::Chart;
use serde_json::{Value, json};

use super::{Drag, ToolInput};
use crate::{
    editor::{Editor, Selection},
    graphs::furnish,
};

/// The node that a placed thing's path names, if it is one.
pub(super) fn node_of(path: &FieldPath) -> Option<NodeId> {
    path.last().parse().ok().filter(|_| path.parent().last() == "nodes")
}

/// Keeps a place on the map, and rounds it to a hundredth of a map unit.
pub(super) fn written_node_place(at: Vec2, level: &Level) -> Value {
    let last = Chart(level).to_map_units(UVec2::from(level.cells()).as_vec2()) * 100.0 - 1.0;
    json!((Chart(level).to_map_units(at) * 100.0).min(last).round().max(glam::DVec2::ZERO) / 100.0)
}

/// Gives copies the roads that their originals have among each other, and no others.
pub(super) fn relink_copies<'a>(
    source: &mut Source,
    level: &Level,
    originals_and_copies: impl Iterator<Item = (&'a FieldPath, &'a FieldPath)>,
) -> Result<(), EditError> {
    let copies: BTreeMap<_, _> = originals_and_copies.filter_map(|(path, copy)| Some((node_of(path)?, copy))).collect();
    copies.iter().try_for_each(|(original, copy)| {
        let roads = level.nodes[original].roads.iter().filter_map(|to| node_of(copies.get(to)?));
        source.set(&copy.join("roads"), json!(roads.collect::<Vec<_>>()))
    })
}

/// One past the highest number among the `nodes`.
pub(super) fn next_number(source: &Source, nodes: &FieldPath) -> Id {
    let written = source.written(nodes).and_then(|nodes| nodes.as_object()).into_iter().flatten();
    let highest = written.filter_map(|(key, _)| key.parse::<NodeId>().ok()).max();
    Id::from_name(&highest.map_or(1, |id| id.0 + 1).to_string())
}

/// Removes the roads for whose ends, in either order, `is_cut` holds.
pub(super) fn cut_roads(
    source: &mut Source,
    nodes: &FieldPath,
    level: &Level,
    is_cut: impl Fn(NodeId, NodeId) -> bool,
) -> Result<(), EditError> {
    for (&from, node) in &level.nodes {
        let kept: Vec<_> = node.roads.iter().filter(|&&to| !is_cut(from, to) && !is_cut(to, from)).collect();
        if kept.len() < node.roads.len() {
            source.set(&nodes.join(from).join("roads"), json!(kept))?;
        }
    }
    Ok(())
}

impl Editor {
    pub(super) fn lay_nodes(&mut self, input: ToolInput) {
        match (input, &mut self.tools.drag) {
            (ToolInput::Press(at, modifiers), _) => {
                if self.level().is_some_and(|level| level.graph.generated.is_some()) {
                    if self.place_generated_nodes().is_none() {
                        return self
                            .notices
                            .info("This graph is generated. Fix its settings first, or switch them off.");
                    }
                    self.notices.info("The generated graph is now placed nodes. Undo brings its settings back.");
                }
                if let Some(from) = self.node_at(at).or_else(|| self.place_node(Self::snapped(at, modifiers), None)) {
                    self.selection = Selection::Things(vec![self.level_path().join("nodes").join(from)]);
                    self.tools.drag = Drag::Linking { from, to: None };
                }
            }
            (ToolInput::Move(at, modifiers), Drag::Linking { to, .. }) => *to = Some(Self::snapped(at, modifiers)),
            _ => {}
        }
    }

    /// A drag that ends on open ground places the road's other end too.
    pub(super) fn finish_road(&mut self, from: NodeId, at: Vec2) {
        let (nodes, level) = (self.level_path().join("nodes"), self.level().unwrap_or_default());
        let leads = |from, to| level.nodes.get(&from).is_some_and(|node| node.roads.contains(&to));
        match self.node_at(at) {
            None => _ = self.place_node(at, Some(from)),
            Some(to) if to == from => {}
            Some(to) if leads(from, to) || leads(to, from) => {
                self.edit("Remove a road", |source| cut_roads(source, &nodes, &level, |a, b| (a, b) == (from, to)));
            }
            Some(to) => {
                let roads = nodes.join(from).join("roads");
                self.edit("Add a road", |source| source.rearrange(&roads, |roads| roads.push(json!(to))));
            }
        }
    }

    /// A team's first node is its capital.
    fn place_node(&mut self, at: Vec2, road: Option<NodeId>) -> Option<NodeId> {
        let (level_path, level) = (self.level_path(), self.level()?);
        if at.min_element() < 0.0 || at.cmpge(UVec2::from(level.cells()).as_vec2()).any() {
            return None;
        }
        let (owner, nodes) = (self.tools.node_owner.clone(), level_path.join("nodes"));
        let is_first = |team: &Id| level.nodes.values().all(|node| node.owner.as_deref() != Some(team));
        let founds = owner.as_ref().is_some_and(|team| is_first(team) && level.contenders().any(|id| id == team));
        let path = self.edit("Place a node", |source| {
            if level.nodes.is_empty() {
                furnish(source, &level_path, &level)?;
            }
            let is_capital = |id: &&Id| source.written(&format!("buildings.{id}.capital").into()) == Some(&json!(true));
            let building = source.ids(sandtable_content::Kind::Building).find(is_capital).filter(|_| founds).cloned();
            let path = nodes.join(next_number(source, &nodes));
            let at = written_node_place(at, &level);
            source
                .set(&path, json!({"at": at, "owner": owner, "building": building, "roads": Vec::from_iter(road)}))?;
            Ok(path)
        })?;
        self.selection = Selection::Things(vec![path.clone()]);
        node_of(&path)
    }

    /// The node that is drawn at a place, in the layout or in what is seen of the playtest.
    pub fn node_at(&mut self, at: Vec2) -> Option<NodeId> {
        let (view, project) = (self.graph_view()?, self.shown_project());
        let (chart, network) = (Chart(&project.levels[&self.level]), &project.graph_of(&self.level)?.network);
        let reach = chart.to_map_units(Vec2::splat(chart.node_radius() + self.viewport.grab_distance())).x;
        let node = network.nearest(chart.to_map_units(at), reach, |node| view.node(network.id(node)).is_some())?;
        Some(network.id(node))
    }
}
