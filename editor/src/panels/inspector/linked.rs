//! What goes with a reference: nesting a definition in its place, and previews of images and sounds.

use egui::{RichText, Ui};
use egui_material_icons::icons::ICON_PLAY_ARROW;
use sandtable_content::{
    DefKey, FieldPath, Kind,
    defs::{ArtName, Color, SoundName},
    fields::{EXTENDS, Target},
};

use super::form::{self, Form};
use crate::widgets::{icon_button, named};

impl Form<'_> {
    /// At the top of a picker. `linked` is the definition that the reference at `path` names.
    pub(super) fn nesting_choices(&mut self, ui: &mut Ui, path: &FieldPath, kind: Kind, linked: Option<&DefKey>) {
        if kind == Kind::Level || path.last() == EXTENDS {
            return;
        }
        let mut offer = |text: &str, hint: &str| {
            let is_clicked = ui.button(text).on_hover_text(hint).clicked();
            is_clicked.then(|| ui.close()).is_some()
        };
        let noun = kind.noun();
        if offer(&format!("New inline {noun}"), "It is written in this place, and needs no file or name of its own.") {
            self.editor.edit(&format!("Create an inline {noun}"), |source| {
                let starter = kind.shape().starter(&|target| source.choices(target, path).into_iter().next());
                source.set(path, starter)
            });
        }
        let Some(key) = linked else { return };
        let title = self.editor.document.project().title(key);
        if self.source.nested_in(key).is_some() {
            if offer(&format!("Extract {title}"), "Gives it a file of its own.") {
                self.editor.extract(key);
            }
        } else if offer(
            &format!("Inline {title}"),
            "Moves it from its own file into this place. Whatever names it still does.",
        ) {
            self.editor.edit(&format!("Inline {title}"), |source| source.inline(path));
        }
    }

    /// Under a reference, the fields of the definition that is written there.
    pub(super) fn nested_fields(&mut self, ui: &mut Ui, path: &FieldPath) {
        let are_own_values = |key: &DefKey| self.source.overrides_of(&path.parent()).as_ref() == Some(key);
        let Some(key) = self.source.nested_at(path).filter(|key| !are_own_values(key)) else { return };
        let heading = RichText::new(format!("Inline {}", key.kind.noun())).strong();
        let section = egui::CollapsingHeader::new(heading).id_salt(("nested", path));
        let shown = section.show(ui, |ui| form::show_from(ui, self.editor, &key.path(), 1));
        named(shown.header_response, &format!("Inline {}", self.name(path)));
    }

    /// Beside the picker of an image or a sound.
    pub(super) fn preview(&mut self, ui: &mut Ui, target: Target, name: &str) {
        if target == Target::Art {
            let picture = || (Some((&ArtName(name.to_owned())).into()), Color::WHITE);
            let shown = ui.add(self.editor.thumbnail(picture(), 18.0).alt_text(format!("Preview of {name}")));
            shown.on_hover_ui(|ui| _ = ui.add(self.editor.thumbnail(picture(), 96.0)));
        } else if icon_button(ui, ICON_PLAY_ARROW, &format!("Hear {name}")).clicked() {
            self.audition(name);
        }
    }

    pub(super) fn audition(&mut self, name: &str) {
        self.editor.speaker.silence();
        self.editor.play_sound(&SoundName(name.to_owned()), 1.0);
    }
}
