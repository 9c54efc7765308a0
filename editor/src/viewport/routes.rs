//! The route from each spawnpoint, worked out in the background as the level is edited.

use std::sync::Arc;

use glam::Vec2;
use sandtable_content::{Id, Problem, Project};
use sandtable_sim::navigation::{Route, Terrain, survey};

use crate::jobs::Job;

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
    /// What is wrong with the level as it is laid out, once that is known.
    pub fn problems(&self) -> Option<Vec<Problem>> {
        let is_known = !self.job.is_running() && self.asked.as_ref()?.live.is_none();
        is_known.then(|| self.routes.iter().filter_map(|route| route.problem.clone()).collect())
    }

    /// The routes may trail the question by a moment on a large map.
    pub fn update(&mut self, ctx: &egui::Context, question: Question, level: &Id) {
        self.routes = self.job.poll().unwrap_or(std::mem::take(&mut self.routes));
        if !self.job.is_running() && !self.asked.as_ref().is_some_and(|asked| asked.is_like(&question, level)) {
            self.asked = Some(question.clone());
            let level = level.clone();
            self.job = Job::start(ctx, move || survey(&question.project, &level, question.live, &question.walls));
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
}
