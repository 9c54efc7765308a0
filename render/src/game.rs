//! A whole match in one call, for games.

use glam::Vec2;
use sandtable_sim::Game;

use crate::{Artist, Camera, Scene, draw_markers};

impl Artist {
    /// Describes what a camera sees of a match in a view of this many points.
    ///
    /// Units are `progress` of the way, from 0 to 1, from where they were a tick ago to where they are.
    pub fn draw_game(&mut self, game: &Game, camera: Camera, view: Vec2, progress: f32) -> Scene {
        let mut scene = Scene::new(camera.place_at(-view / 2.0), view / camera.zoom);
        self.draw_match(&mut scene, game.playtest(), progress);
        scene
    }

    /// Draws the level and everything on it, as a spectator sees it.
    pub fn draw_match(&mut self, scene: &mut Scene, playtest: &sandtable_sim::Playtest, progress: f32) {
        let (rules, world) = (playtest.rules(), playtest.world());
        self.draw_ground(scene, &rules.project, &rules.level);
        scene.extend(draw_markers(&rules.project, &rules.level));
        if let Some(view) = world.view(rules, None) {
            self.draw_graph(scene, &rules.project, &rules.level, &view, 0.0);
        }
        self.draw_world(scene, rules, world, progress, None);
        self.finish(scene);
    }
}
