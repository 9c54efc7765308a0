//! The route from each spawnpoint, worked out in the background as the level is edited.

use std::sync::Arc;

use glam::Vec2;
use sandtable_content::{Id, Project};
use sandtable_sim::{
    navigation::{Field, Terrain},
    rules::vector,
};

use crate::jobs::Job;

/// A spawnpoint's place, and the corners of its way to an exit if it has one.
pub(super) type Route = (Vec2, Option<Vec<Vec2>>);

#[derive(Default)]
pub(super) struct RoutePreview {
    routes: Vec<Route>,
    asked_about: Option<Arc<Project>>,
    job: Job<Vec<Route>>,
}

impl RoutePreview {
    /// The newest routes there are. They may trail the project by a moment on a large map.
    pub fn of(&mut self, ctx: &egui::Context, project: &Arc<Project>, level: &Id) -> &[Route] {
        self.routes = self.job.poll().unwrap_or(std::mem::take(&mut self.routes));
        if !self.job.is_running()
            && !self.asked_about.as_ref().is_some_and(|asked| has_same_routes(asked, project, level))
        {
            self.asked_about = Some(project.clone());
            let (project, level) = (project.clone(), level.clone());
            self.job = Job::start(ctx, move || find_routes(&project, &level));
        }
        &self.routes
    }
}

fn has_same_routes(a: &Arc<Project>, b: &Arc<Project>, level: &Id) -> bool {
    let [ends_a, ends_b] =
        [a, b].map(|project| project.levels.get(level).map(|level| (&level.spawnpoints, &level.exits)));
    Arc::ptr_eq(a, b) || (ends_a == ends_b && Terrain::is_same_in(a, b, level))
}

fn find_routes(project: &Project, id: &Id) -> Vec<Route> {
    let Some(level) = project.levels.get(id).filter(|level| !level.exits.is_empty() && !level.spawnpoints.is_empty())
    else {
        return Vec::new();
    };
    let terrain = Terrain::new(project, id);
    let mut field =
        Field::new(&terrain, level.exits.values().filter(|exit| level.contains(exit.at)).map(|exit| vector(exit.at)));
    let starts = level.spawnpoints.values().map(|spawnpoint| vector(spawnpoint.at));
    starts.map(|start| (start, field.corners(&terrain, start))).collect()
}
