//! Laying out a graph by hand: placing nodes, and making and removing roads.

use glam::{UVec2, Vec2};
use sandtable_content::{
    FieldPath, Id,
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
fn node_of(path: &FieldPath) -> Option<NodeId> {
    path.last().parse().ok().filter(|_| path.parent().last() == "nodes")
}

/// Keeps a place on the map, and rounds it to a hundredth of a map unit.
fn written_node_place(at: Vec2, level: &Level) -> Value {
    let last = Chart(level).to_map_units(UVec2::from(level.cells()).as_vec2()) * 100.0 - 1.0;
    json!((Chart(level).to_map_units(at) * 100.0).min(last).round().max(glam::DVec2::ZERO) / 100.0)
}

impl Editor {
    pub(super) fn lay_nodes(&mut self, input: ToolInput) {
        match (input, &self.tools.drag) {
            (ToolInput::Press(at, modifiers), _) => {
                if self.level().is_some_and(|level| level.graph.generated.is_some()) {
                    if self.place_generated_nodes().is_none() {
                        return self
                            .notices
                            .info("This graph is generated. Fix its settings first, or switch them off.");
                    }
                    self.notices.info("The generated graph is now placed nodes. Undo brings its settings back.");
                }
                if let Some(from) = self.node_at(at).or_else(|| self.place_node(self.snapped(at, modifiers), None)) {
                    self.selection = Selection::Things(vec![self.level_path().join("nodes").join(from)]);
                    self.tools.drag = Drag::Linking { from, to: None };
                }
            }
            (ToolInput::Move(at, modifiers), &Drag::Linking { from, .. }) => {
                self.tools.drag = Drag::Linking { from, to: Some(self.snapped(at, modifiers)) }
            }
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
                let id = self.level.clone();
                self.edit("Remove a road", |source| {
                    source.cut_roads(&id, |a, b| [(a, b), (b, a)].contains(&(from, to)))
                });
            }
            Some(to) => {
                let roads = nodes.join(from).join("roads");
                self.edit("Add a road", |source| source.rearrange(&roads, |roads| roads.push(json!(to))));
            }
        }
    }

    /// A team's first node is its capital.
    fn place_node(&mut self, at: Vec2, road: Option<NodeId>) -> Option<NodeId> {
        let (id, level_path, level) = (self.level.clone(), self.level_path(), self.level()?);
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
            let path = nodes.join(source.next_node(&id));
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
