//! The Logic panel: every flag with its readers and writers, and during play what fired and why.

mod firings;
mod flags;

use egui::Ui;

use crate::editor::Editor;

#[derive(Default)]
pub(super) struct Logic {
    firings: firings::Firings,
}

impl Logic {
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor) {
        if editor.play.live().is_none() {
            return flags::show(ui, editor);
        }
        ui.columns_const(|[flags, fired, chain]| {
            flags::show(flags, editor);
            self.firings.show(fired, chain, editor);
        });
    }
}
