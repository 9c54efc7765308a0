//! Draws a level as it is laid out.

use std::{collections::BTreeMap, sync::Arc};

use glam::{UVec2, Vec2};
use sandtable_content::{
    Id, Project,
    defs::{Color, Figure},
};
use sandtable_sim::rules::vector;

use crate::{Artist, Quad, Scene, artist::INK};

pub const MARKER_RADIUS: f32 = 0.46;

/// A place in a level that is not a unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Marker {
    Spawnpoint,
    Exit,
}

/// A spawnpoint is a round portal with an arrow, and an exit a square gate with a flag.
pub fn draw_marker(marker: Marker, at: Vec2) -> [Quad; 3] {
    match marker {
        Marker::Spawnpoint => {
            let color = Color::rgb(0xff7a59);
            [
                Quad::circle(at, MARKER_RADIUS).fill(INK.faded(0.8)).outline(2.0, color),
                Quad::circle(at, MARKER_RADIUS * 0.7).fill(color.faded(0.3)),
                Quad::figure(Figure::Triangle, at + Vec2::X * 0.04, MARKER_RADIUS * 0.45).fill(color),
            ]
        }
        Marker::Exit => {
            let color = Color::rgb(0x5fe0a0);
            [
                Quad::figure(Figure::Square, at, MARKER_RADIUS).fill(INK.faded(0.8)).outline(2.0, color),
                Quad::rectangle(at + Vec2::new(-0.22, -0.3), at + Vec2::new(-0.14, 0.32)).fill(color),
                Quad::figure(Figure::Triangle, at + Vec2::new(0.05, -0.11), 0.2).fill(color),
            ]
        }
    }
}

/// A level's spawnpoints and exits.
pub fn draw_markers(project: &Project, id: &Id) -> impl Iterator<Item = Quad> {
    let level = project.levels.get(id).into_iter();
    let spawnpoints = level
        .clone()
        .flat_map(|level| level.spawnpoints.values())
        .map(|spawnpoint| (Marker::Spawnpoint, spawnpoint.at));
    let exits = level.flat_map(|level| level.exits.values()).map(|exit| (Marker::Exit, exit.at));
    spawnpoints.chain(exits).flat_map(|(marker, at)| draw_marker(marker, vector(at)))
}

impl Artist {
    /// Draws a level's background and tiles.
    pub fn draw_ground(&mut self, scene: &mut Scene, project: &Arc<Project>, id: &Id) {
        self.draw_art(scene, project, id);
        scene.backdrop = project
            .levels
            .get(id)
            .map(|level| Quad::rectangle(Vec2::ZERO, UVec2::from(level.cells()).as_vec2()).fill(level.background));
    }

    /// Draws the units that a level starts with.
    pub fn draw_placed_units(&mut self, scene: &mut Scene, project: &Project, id: &Id) {
        // Each kind of each team is drawn once, at the origin, and then copied.
        let mut drawn = BTreeMap::new();
        for placed in project.levels.get(id).into_iter().flat_map(|level| level.units.values()) {
            let (radius, quads) = drawn
                .entry((&*placed.unit, &*placed.team))
                .or_insert_with(|| (project.units.get(&*placed.unit).map_or(1.0, |unit| unit.radius.0 as f32), None));
            if scene.shows(vector(placed.at), 1.0 + *radius * 3.0) {
                let quads = quads.get_or_insert_with(|| self.unit(id, &placed.unit, &placed.team, Vec2::ZERO));
                scene.extend(quads.iter().map(|quad| quad.shifted(vector(placed.at))));
            }
        }
    }
}
