//! The route from each spawnpoint, and what the logic can reach, worked out in the background as the level is edited.

use std::sync::Arc;

use glam::Vec2;
use sandtable_content::{Id, Problem, Project};
use sandtable_sim::navigation::{Flow, Route, Terrain, survey_with_flow};

use crate::jobs::Job;

type Survey = (Vec<Route>, Option<Flow>);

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
    pub flow: Option<Flow>,
    out_of_reach: Vec<Problem>,
    asked: Option<Question>,
    is_flow_asked: bool,
    job: Job<(Survey, Vec<Problem>)>,
}

impl RoutePreview {
    /// What is wrong with the level as it is laid out, once that is known.
    pub fn problems(&self) -> Option<Vec<Problem>> {
        let is_known = !self.job.is_running() && self.asked.as_ref()?.live.is_none();
        is_known.then(|| {
            self.routes.iter().filter_map(|route| route.problem.clone()).chain(self.out_of_reach.clone()).collect()
        })
    }

    /// The routes may trail the question by a moment on a large map.
    pub fn update(&mut self, ctx: &egui::Context, question: Question, level: &Id, wants_flow: bool) {
        if let Some(answer) = self.job.poll() {
            ((self.routes, self.flow), self.out_of_reach) = answer;
        }
        let is_asked = |asked: &Question| asked.is_like(&question, level) && self.is_flow_asked == wants_flow;
        if !self.job.is_running() && !self.asked.as_ref().is_some_and(is_asked) {
            (self.asked, self.is_flow_asked) = (Some(question.clone()), wants_flow);
            let (Question { project, live, walls }, level) = (question, level.clone());
            self.job = Job::start(ctx, move || {
                let out_of_reach =
                    if live.is_none() { sandtable_sim::logic::audit(&project, &level) } else { Vec::new() };
                (survey_with_flow(&project, &level, live, &walls, wants_flow), out_of_reach)
            });
        }
    }
}

impl Question {
    fn is_like(&self, other: &Self, level: &Id) -> bool {
        let (a, b) = (&self.project, &other.project);
        let [ends_a, ends_b] =
            [a, b].map(|project| project.levels.get(level).map(|level| (&level.spawnpoints, &level.exits)));
        let has_logic = [a, b].iter().any(|project| project.levels.get(level).is_some_and(|it| !it.blocks.is_empty()));
        self.walls == other.walls
            && self.live.as_ref().map(Arc::as_ptr) == other.live.as_ref().map(Arc::as_ptr)
            && (Arc::ptr_eq(a, b) || (!has_logic && ends_a == ends_b && Terrain::is_same_in(a, b, level)))
    }
}
