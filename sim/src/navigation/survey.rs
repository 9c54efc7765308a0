//! The route from each spawnpoint of a level, for showing and checking it.

use std::sync::Arc;

use glam::Vec2;
use sandtable_content::{DefKey, Id, Kind, Problem, Project};

use super::{Field, Flow, Terrain};
use crate::rules::vector;

#[derive(Clone, Debug)]
pub struct Route {
    pub start: Vec2,
    /// Where it turns on its way to an exit, if it has a way.
    pub corners: Option<Vec<Vec2>>,
    /// That it has none, unless the spawnpoint has a plainer problem.
    pub problem: Option<Problem>,
}

impl Route {
    pub fn length(&self) -> Option<f32> {
        Some(self.corners.as_ref()?.windows(2).map(|leg| leg[0].distance(leg[1])).sum())
    }
}

/// Where the units stand that are placed in the level and block routes.
pub fn placed_walls(project: &Project, level: &Id) -> Vec<Vec2> {
    let placed = project.levels.get(level).into_iter().flat_map(|level| level.units.values());
    let blocks = |unit| project.units.get(unit).is_some_and(|unit| unit.blocks_routes());
    placed.filter(|placed| blocks(&*placed.unit)).map(|placed| vector(placed.at)).collect()
}

/// The routes over a match's terrain, or else the level's own, if `walls` were added to it.
pub fn survey(project: &Project, id: &Id, live: Option<Arc<Terrain>>, walls: &[Vec2]) -> Vec<Route> {
    survey_with_flow(project, id, live, walls, false).0
}

/// Like [`survey`], and with the way from every cell if that `is_wanted` and the level has an exit.
pub fn survey_with_flow(
    project: &Project,
    id: &Id,
    live: Option<Arc<Terrain>>,
    walls: &[Vec2],
    is_wanted: bool,
) -> (Vec<Route>, Option<Flow>) {
    let level = project.levels.get(id).filter(|level| !level.exits.is_empty());
    let Some(level) = level.filter(|level| is_wanted || !level.spawnpoints.is_empty()) else {
        return (Vec::new(), None);
    };
    let plain = live.unwrap_or_else(|| Arc::new(Terrain::new(project, id)));
    let terrain = if walls.is_empty() { plain.clone() } else { Arc::new(plain.with_walls(walls)) };
    let exits = level.exits.values().filter(|exit| level.contains(exit.at)).map(|exit| vector(exit.at));
    let mut field = Field::new(&terrain, exits);
    let route = |(name, start): (&Id, Vec2)| {
        let corners = field.corners(&terrain, start);
        let problem = (corners.is_none() && plain.contains(start) && !plain.ground_at(start).solid).then(|| {
            let path = DefKey::new(Kind::Level, id.clone()).path().join("spawnpoints").join(name);
            Problem::warning(path, "this has no route to an exit, so its walkers will pass through walls; open a way")
        });
        Route { start, corners, problem }
    };
    let routes = level.spawnpoints.iter().map(|(name, spawnpoint)| (name, vector(spawnpoint.at))).map(route).collect();
    (routes, is_wanted.then(|| Flow::new(terrain, field)))
}
