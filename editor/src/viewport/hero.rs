//! The keys that steer a hero in a playtest, and the camera that follows it.

use egui::{Key, Ui};
use glam::Vec2;
use sandtable_sim::{Action, Command, Steering};

use crate::editor::Editor;

pub(crate) const STEERING_KEYS: [([Key; 2], Vec2); 4] = [
    ([Key::W, Key::ArrowUp], Vec2::NEG_Y),
    ([Key::A, Key::ArrowLeft], Vec2::NEG_X),
    ([Key::S, Key::ArrowDown], Vec2::Y),
    ([Key::D, Key::ArrowRight], Vec2::X),
];
/// Points to a tile. A level that would be drawn smaller than this is followed, and not shown whole.
const FOLLOWING_ZOOM: f32 = 22.0;

#[derive(Default)]
pub(super) struct Follower {
    /// What the keys last asked for.
    heading: Vec2,
    /// When the playtest began whose hero the camera has gone to.
    playtest: Option<std::time::Instant>,
    /// Until the designer pans, and again once they steer.
    pub is_following: bool,
    /// The arrow keys are the timeline's.
    pub leaves_arrows: bool,
}

impl Editor {
    /// Whose hero is placed in the level. The team that a person plays comes first.
    pub fn heros_team(&self) -> Option<sandtable_content::Id> {
        let (project, level) = (self.document.project(), self.level()?);
        let heroes = level.units.values().filter(|it| project.units.get(&*it.unit).is_some_and(|unit| unit.is_hero()));
        heroes.map(|hero| &*hero.team).min_by_key(|&team| Some(team) != level.home_team()).cloned()
    }

    /// Plays with the hero at a place. In a match that is under way, it takes the hero there.
    pub fn play_from(&mut self, at: Vec2) {
        let Some(team) = self.heros_team() else { return };
        self.start_with(Command::by(&team, Action::Warp { at }));
    }

    pub fn steer_hero(&mut self, steering: Steering) {
        if self.hero().is_some() {
            self.order(Action::Move(steering));
            self.viewport.follower.is_following = !self.viewport.is_fitted;
        }
    }
}

pub(super) fn follow(ui: &Ui, editor: &mut Editor) {
    let Some((began, progress)) = editor.play.live().map(|session| (session.began, session.progress())) else {
        if std::mem::take(&mut editor.viewport.follower).is_following {
            editor.viewport.fit();
        }
        return;
    };
    let Some((frame, row)) = editor.hero() else { return };
    let has_keys = !ui.ctx().text_edit_focused() && !editor.viewport.is_covered;
    let has_arrows = !editor.viewport.follower.leaves_arrows && editor.viewport.key_cursor().is_none();
    let heading = ui.input(|input| {
        let is_down = |[letter, arrow]: [Key; 2]| input.key_down(letter) || (input.key_down(arrow) && has_arrows);
        let held = STEERING_KEYS.iter().filter(|(keys, _)| is_down(*keys));
        if has_keys && !input.modifiers.command { held.map(|(_, way)| *way).sum() } else { Vec2::ZERO }
    });
    if std::mem::replace(&mut editor.viewport.follower.heading, heading) != heading {
        editor.steer_hero(Steering::Direction(heading));
    }
    let (viewport, units) = (&mut editor.viewport, frame.world.units());
    if viewport.follower.playtest.replace(began) != Some(began)
        && !(viewport.is_fitted && viewport.camera.zoom >= FOLLOWING_ZOOM)
    {
        viewport.camera.zoom = viewport.camera.zoom.max(FOLLOWING_ZOOM);
        (viewport.is_fitted, viewport.follower.is_following) = (false, true);
    }
    if viewport.follower.is_following {
        // It stops at the level's edges, past which there is nothing to see.
        let size = frame.rules.terrain.size();
        let reach = (super::to_glam(viewport.rect.size()) / viewport.camera.zoom).min(size) / 2.0;
        viewport.camera.centre =
            units.previous_position[row].lerp(units.position[row], progress).clamp(reach, size - reach);
    }
}
