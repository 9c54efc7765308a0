//! The route from each spawnpoint, worked out in the background as the level is edited.

use std::sync::Arc;

use glam::Vec2;
use sandtable_content::{Id, Project};
use sandtable_sim::{
    navigation::{Field, Terrain},
    rules::vector,
};

use crate::jobs::Job;

pub(super) struct Route {
    pub start: Vec2,
    /// Where it turns on its way to an exit, if it has a way.
    pub corners: Option<Vec<Vec2>>,
}

impl Route {
    pub fn length(&self) -> Option<f32> {
        Some(self.corners.as_ref()?.windows(2).map(|leg| leg[0].distance(leg[1])).sum())
    }
}

/// What routes are wanted for.
#[derive(Clone)]
pub(super) struct Question {
    pub project: Arc<Project>,
    /// The terrain of a match, in place of the project's.
    pub live: Option<Arc<Terrain>>,
    /// Towers that are yet to be part of that terrain.
    pub walls: Vec<Vec2>,
}

#[derive(Default)]
pub(super) struct RoutePreview {
    pub routes: Vec<Route>,
    asked: Option<Question>,
    job: Job<Vec<Route>>,
}

impl RoutePreview {
    /// The routes may trail the question by a moment on a large map.
    pub fn update(&mut self, ctx: &egui::Context, question: Question, level: &Id) {
        self.routes = self.job.poll().unwrap_or(std::mem::take(&mut self.routes));
        if !self.job.is_running() && !self.asked.as_ref().is_some_and(|asked| asked.is_like(&question, level)) {
            self.asked = Some(question.clone());
            let level = level.clone();
            self.job = Job::start(ctx, move || question.answer(&level));
        }
    }
}

impl Question {
    fn is_like(&self, other: &Self, level: &Id) -> bool {
        let (a, b) = (&self.project, &other.project);
        let [ends_a, ends_b] =
            [a, b].map(|project| project.levels.get(level).map(|level| (&level.spawnpoints, &level.exits)));
        self.walls == other.walls
            && self.live.as_ref().map(Arc::as_ptr) == other.live.as_ref().map(Arc::as_ptr)
            && (Arc::ptr_eq(a, b) || (ends_a == ends_b && Terrain::is_same_in(a, b, level)))
    }

    fn answer(self, id: &Id) -> Vec<Route> {
        let level = self.project.levels.get(id);
        let Some(level) = level.filter(|level| !level.exits.is_empty() && !level.spawnpoints.is_empty()) else {
            return Vec::new();
        };
        let mut terrain = self.live.unwrap_or_else(|| Arc::new(Terrain::new(&self.project, id)));
        if !self.walls.is_empty() {
            terrain = Arc::new(terrain.with_walls(&self.walls));
        }
        let exits = level.exits.values().filter(|exit| level.contains(exit.at)).map(|exit| vector(exit.at));
        let mut field = Field::new(&terrain, exits);
        let starts = level.spawnpoints.values().map(|spawnpoint| vector(spawnpoint.at));
        starts.map(|start| Route { start, corners: field.corners(&terrain, start) }).collect()
    }
}
