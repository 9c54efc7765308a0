//! Draws a view of a graph: its roads, nodes, buildings and armies.

use glam::{DVec2, Vec2};
use sandtable_content::{
    Id, Project,
    defs::{Color, Figure, Level},
};
use sandtable_sim::graph::{SeenArmy, SeenNode, View};

use crate::{Artist, Quad, Scene, artist::INK};

const ROAD: Color = Color::rgb(0xaab2c0);
/// Against the radius of a node.
const BUILDING_SIZE: f32 = 0.52;
const CAPITAL_RING: f32 = 1.25;

/// Where a level's graph lies, in tiles, and in what colours.
#[derive(Clone, Copy)]
pub struct Chart<'a>(pub &'a Level);

impl Chart<'_> {
    pub fn to_tiles(self, at: DVec2) -> Vec2 {
        (at * self.0.graph.scale.0).as_vec2()
    }

    pub fn to_map_units(self, at: Vec2) -> DVec2 {
        at.as_dvec2() / self.0.graph.scale.0
    }

    pub fn node_radius(self) -> f32 {
        (self.0.graph.style.node_radius.0 * self.0.graph.scale.0) as f32
    }

    /// It grows with each tenfold of troops.
    pub fn army_radius(self, army: &SeenArmy) -> f32 {
        self.node_radius() * (0.25 + 0.11 * (army.troops as f32).max(1.0).log10()).min(0.8)
    }

    pub fn team_color(self, team: &str) -> Color {
        self.0.teams.get(team).map_or(Color::WHITE, |team| team.color)
    }

    /// A node that nobody holds is clear, unless it has a colour of its own.
    fn node_color(self, node: &SeenNode) -> Color {
        let is_neutral = |team: &Id| self.0.teams.get(team).is_some_and(|team| team.neutral);
        let own_color = self.0.nodes.get(&node.id).filter(|_| self.0.graph.generated.is_none()).and_then(|it| it.color);
        match &node.holding {
            None => self.0.graph.style.ghost,
            Some(holding) if holding.troops.len() > 1 => self.0.graph.style.contested,
            Some(holding) if let Some(color) = own_color.filter(|_| holding.owner.iter().all(is_neutral)) => color,
            Some(holding) => holding.owner.as_ref().map_or(INK, |team| self.team_color(team)),
        }
    }
}

impl Artist {
    /// Armies are drawn where they were `seconds_ago`.
    pub fn draw_graph(&mut self, scene: &mut Scene, project: &Project, level: &Id, view: &View, seconds_ago: f64) {
        let Some(chart) = project.levels.get(level).map(|level| Chart(level)) else { return };
        let radius = chart.node_radius();
        // Lines are as wide at any zoom, so they thin out before they would bury the nodes.
        let stroke = (radius / scene.extent.max_element() * 150.0).clamp(0.3, 2.0);
        for (a, b) in view.roads.iter().filter_map(|&[a, b]| view.node(a).zip(view.node(b))) {
            let [from, to] = [a, b].map(|node| chart.to_tiles(node.place()));
            let opacity = if a.holding.is_some() || b.holding.is_some() { 0.6 } else { 0.22 };
            if scene.shows(from.midpoint(to), from.distance(to) / 2.0) {
                // The dark edge keeps it visible on pale tiles.
                scene.add(Quad::line(from, to, stroke * 2.0, INK.faded(opacity)));
                scene.add(Quad::line(from, to, stroke, ROAD.faded(opacity)));
            }
        }
        // Under the nodes, whose buildings must stay readable.
        for army in &view.armies {
            let Some((at, goal)) = view.place_of(army, -seconds_ago).zip(view.node(army.to)) else { continue };
            let (at, color) = (chart.to_tiles(at), chart.team_color(&army.team));
            if scene.shows(at, radius) {
                // One that is in retreat is hollow.
                let [fill, edge] = if army.retreating { [INK, color] } else { [color, INK] };
                let arrow = Quad::figure(Figure::Triangle, at, chart.army_radius(army));
                scene.add(arrow.pointing(chart.to_tiles(goal.place()) - at).fill(fill).outline(stroke * 0.7, edge));
            }
        }
        for node in &view.nodes {
            let at = chart.to_tiles(node.place());
            if !scene.shows(at, radius * 2.0) {
                continue;
            }
            let Some(holding) = &node.holding else {
                scene.add(Quad::circle(at, radius * 0.55).fill(chart.node_color(node)));
                continue;
            };
            let building = holding.building.as_ref().and_then(|id| project.buildings.get(id));
            let owner = holding.owner.as_ref().map_or(ROAD, |team| chart.team_color(team));
            if building.is_some_and(|building| building.capital) {
                scene.add(Quad::circle(at, radius * CAPITAL_RING).fill(INK).outline(stroke, owner));
            }
            let is_plain = holding.owner.is_some() && holding.troops.len() <= 1;
            let (width, edge) = if is_plain { (stroke * 0.6, INK) } else { (stroke * 1.3, owner) };
            scene.add(Quad::circle(at, radius).fill(chart.node_color(node)).outline(width, edge));
            scene.extend(building.map(|building| self.look(&building.look, radius * BUILDING_SIZE).at(at)));
        }
    }
}
