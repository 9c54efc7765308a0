//! What the map shows of a whole run, and of the run before it: a heatmap, and ghosts.

use std::collections::HashSet;

use glam::Vec2;
use sandtable_content::defs::Color;
use sandtable_render::{Quad, Scene};
use sandtable_sim::history::HeatKind;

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
        let ring = Quad::circle(old.previous_position[row].lerp(old.position[row], progress), old.radius[row]);
        scene.add(ring.fill(rules.teams[old.team[row]].color.faded(0.3)).outline(1.5, Color::WHITE.faded(0.75)));
    }
    Some(())
}
