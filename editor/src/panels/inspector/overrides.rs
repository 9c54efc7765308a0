//! A placed unit's own values: the fields of its kind, changed for this one only.

use egui::{RichText, Ui};
use sandtable_content::FieldPath;

use super::form::{self, Form};

impl Form<'_> {
    /// Under the fields of a placed unit or a mob. Anything else has none.
    pub(super) fn own_values(&mut self, ui: &mut Ui, placed: &FieldPath) {
        let own = self.source.overrides_of(placed);
        // A definition that is written here and extends nothing has no kind to differ from.
        let is_one_of_a_kind = || own.is_some() || self.source.nested_at(&placed.join("unit")).is_none();
        if !placed.is_placed_unit() || !is_one_of_a_kind() {
            return;
        }
        ui.separator();
        let switch = ui.checkbox(&mut own.is_some(), RichText::new("Own values").strong());
        let is_switched = switch.on_hover_text("Change fields of its kind for this one only.").clicked();
        match own {
            None if is_switched => _ = self.editor.edit("Give a unit its own values", |it| it.allow_overrides(placed)),
            Some(_) if is_switched => _ = self.editor.edit("Drop a unit's own values", |it| it.drop_overrides(placed)),
            Some(own) => form::show(ui, self.editor, &own.path()),
            None => {}
        }
    }
}
