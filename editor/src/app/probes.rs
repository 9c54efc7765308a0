//! What the tests and the benchmarks ask of the application, besides what they can see and click.

use super::App;
use crate::{actions::Action, document::Document};

impl App {
    /// Runs the action with this label in the next frame, as its menu would.
    pub fn ask_for(&mut self, label: &str) {
        self.editor.actions.extend(Action::ALL.iter().find(|action| action.describe().label == label));
    }

    pub fn document_mut(&mut self) -> &mut Document {
        &mut self.editor.document
    }

    /// Runs a function on the playtest's own thread.
    pub fn look_at_playtest(&self, look: fn(&sandtable_sim::history::Timeline)) {
        self.editor.play.session.iter().for_each(|session| _ = session.ask(look));
    }

    pub fn document(&self) -> &Document {
        &self.editor.document
    }

    /// The rules and the world that the playtest last showed.
    pub fn playtest(&self) -> Option<(&sandtable_sim::Rules, &sandtable_sim::World)> {
        let frame = self.editor.play.live()?.frame.as_ref()?;
        Some((&frame.rules, &frame.world))
    }

    /// The points of each curve that the Plots panel drew in the last frame, by its name in the legend.
    pub fn plotted(&self) -> &[(String, Vec<[f64; 2]>)] {
        &self.memory.plots.drawn
    }

    /// Whether a sound of this name has been sent to the speaker.
    pub fn has_played(&self, sound: &str) -> bool {
        self.editor.speaker.played.iter().any(|name| name.0 == sound)
    }

    /// Where a place in the level is in the window.
    pub fn screen_position(&self, place: glam::Vec2) -> egui::Pos2 {
        self.editor.viewport.screen_position(place)
    }

    /// Whether a dialog, a file or the simulation has yet to answer.
    pub fn is_waiting(&self) -> bool {
        self.editor.files.is_busy()
            || self.editor.document.resolved().is_sketch()
            || self.editor.previewing.is_running()
            || self.editor.prompt.as_ref().is_some_and(|prompt| prompt.is_waiting())
            || !self.editor.actions.is_empty()
            || self.editor.recovery.is_waiting()
            || self.editor.reload.is_waiting()
            || self.dropping.is_waiting()
            || self.editor.lab.is_running()
            || self.memory.sheet.is_waiting()
            || self
                .editor
                .play
                .session
                .as_ref()
                .is_some_and(|session| session.is_behind() || session.recorded.is_waiting())
    }
}
