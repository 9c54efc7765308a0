//! What the map shows of a whole run, and of the run before it: a heatmap, and ghosts.

use std::collections::HashSet;

use glam::Vec2;
use sandtable_content::defs::Color;
use sandtable_render::{Chart, Quad, Scene};
use sandtable_sim::{
    Team,
    graph::{SeenArmy, View},
    history::HeatKind,
};

use super::reach::heat_color;
use crate::play::Frame;

/// More than this would hide the units themselves.
const MOST_GHOSTS: usize = 2000;

pub(super) fn heatmap(scene: &mut Scene, frame: &Frame, kind: HeatKind) {
    let (heat, size) = (&frame.totals.heat, frame.rules.terrain.size());
    let hottest = heat.blocks(kind).map(|(_, amount)| amount).fold(0.0, f32::max);
    for (corner, amount) in heat.blocks(kind).filter(|&(_, amount)| amount > 0.0) {
        if scene.shows(corner, heat.block) {
            scene.add(
                Quad::rectangle(corner, (corner + Vec2::splat(heat.block)).min(size))
                    .fill(heat_color(amount / hottest)),
            );
        }
    }
}

/// The earlier run's units as rings, but for those that stand just where one of the present run does.
pub(super) fn ghosts(scene: &mut Scene, frame: &Frame, progress: f32) -> Option<()> {
    let (rules, world) = frame.earlier.as_ref()?.ghosts.as_ref()?;
    let (old, new) = (world.units(), frame.world.units());
    let exactly = |at: &Vec2| at.to_array().map(f32::to_bits);
    let taken: HashSet<_> =
        new.position.iter().filter(|at| scene.shows(**at, 2.0)).take(MOST_GHOSTS).map(exactly).collect();
    let has_moved = |&row: &usize| !taken.contains(&exactly(&old.position[row]));
    let rows: Vec<_> =
        (0..old.len()).filter(|&row| scene.shows(old.position[row], 2.0)).take(MOST_GHOSTS).filter(has_moved).collect();
    for row in rows {
        let at = old.previous_position[row].lerp(old.position[row], progress);
        scene.add(ghost(at, old.radius[row], rules.teams[old.team[row]].color));
    }
    Some(())
}

/// The earlier run's armies as rings, and its owner round each node that has another now. Both keep to the fog.
pub(super) fn graph_ghosts(scene: &mut Scene, frame: &Frame, viewer: Option<Team>, present: &View) -> Option<()> {
    let (rules, world) = frame.earlier.as_ref()?.ghosts.as_ref()?;
    let viewer = viewer.and_then(|team| rules.teams.key(frame.rules.teams.id(team)));
    let (earlier, chart) = (world.view(rules, viewer)?, Chart(&rules.project.levels[&rules.level]));
    let has_moved = |army: &&SeenArmy| {
        present
            .armies
            .binary_search_by_key(&army.id, |own| own.id)
            .ok()
            .is_none_or(|index| present.armies[index] != **army)
    };
    for army in earlier.armies.iter().filter(has_moved).take(MOST_GHOSTS) {
        let at = earlier.place_of(army, 0.0).map(|at| chart.to_tiles(at));
        scene.extend(at.map(|at| ghost(at, chart.army_radius(army), chart.team_color(&army.team))));
    }
    for node in &earlier.nodes {
        if let Some((was, is)) = node.holding.as_ref().zip(present.node(node.id).and_then(|node| node.holding.as_ref()))
            && let Some(owner) = was.owner.as_ref().filter(|_| was.owner != is.owner)
        {
            let ring = Quad::circle(chart.to_tiles(node.place()), chart.node_radius() * 1.55);
            scene.add(ring.outline(3.0, chart.team_color(owner).faded(0.7)));
        }
    }
    Some(())
}

fn ghost(at: Vec2, radius: f32, color: Color) -> Quad {
    Quad::circle(at, radius).fill(color.faded(0.3)).outline(1.5, Color::WHITE.faded(0.75))
}
