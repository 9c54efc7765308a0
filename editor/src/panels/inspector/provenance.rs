//! Says where a definition and its values come from: a mod, what it extends, or the file that it is nested in.

use egui::{RichText, Ui};
use egui_material_icons::{MaterialIcon, icons::*};
use sandtable_content::{
    DefKey, FieldPath, Provenance, Source,
    fields::{EXTENDS, Shape, variant_of},
};
use serde_json::Value;

use super::form::{Entry, Form};
use crate::{
    definitions::field_at,
    editor::Editor,
    widgets::{icon_button, row_ending_in},
};

/// One small line, with a button at its right if `button` gives an icon and a name. Says whether that was pressed.
fn note(ui: &mut Ui, icon: MaterialIcon, text: &str, button: Option<(MaterialIcon, &str)>) -> bool {
    let end = |ui: &mut Ui| button.is_some_and(|(icon, name)| icon_button(ui, icon, name).clicked());
    row_ending_in(ui, end, |ui| {
        let color = ui.visuals().hyperlink_color;
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.label(RichText::new(icon.codepoint).color(color));
        ui.add(egui::Label::new(RichText::new(text).small().color(color)).truncate());
    })
}

/// Above a definition's fields.
pub(super) fn summary(ui: &mut Ui, editor: &mut Editor, key: &DefKey) {
    let source = editor.snapshot();
    if let Some((file, _)) = source.nested_in(key) {
        let text = format!("Written inside the {} {}", file.kind.noun(), editor.document.project().title(file));
        if note(ui, ICON_SUBDIRECTORY_ARROW_RIGHT, &text, Some((ICON_OUTPUT, "Extract to a file of its own"))) {
            editor.extract(key).iter().for_each(|key| editor.choose(&key.path()));
        }
    }
    for (id, verb) in source.mods_behind(key) {
        let can_replace = verb == "patches" && source.edited_mod().is_some_and(|edited| edited.as_str() == id);
        let button = can_replace.then_some((ICON_FIND_REPLACE, "Replace it whole, rather than patch it"));
        if note(ui, ICON_EXTENSION, &format!("The mod {} {verb} it", editor.mod_title(id)), button) {
            editor.edit(&format!("Replace {}", key.id), |source| source.replace_in_mod(key));
        }
    }
}

impl Editor {
    pub(super) fn extract(&mut self, key: &DefKey) -> Option<DefKey> {
        self.edit(&format!("Extract {}", self.document.project().title(key)), |source| source.extract(key))
    }
}

/// Whether the value itself is another, rather than something within it.
fn differs_as_a_whole(path: &FieldPath, before: &Value, now: &Value) -> bool {
    let Ok(shape) = path.shape() else { return false };
    let is_always_there =
        matches!(shape, Shape::Record(_)) && !matches!(path.parent().shape(), Ok(Shape::List(_) | Shape::Map(..)));
    let length = |value: &Value| value.as_array().map(Vec::len).or(value.as_object().map(|it| it.len())).unwrap_or(0);
    match shape.present() {
        Shape::Record(_) => !is_always_there && before.is_null() != now.is_null(),
        Shape::List(_) | Shape::Map(..) => length(before) != length(now),
        Shape::Choice(_) => variant_of(before).map(|it| it.0) != variant_of(now).map(|it| it.0),
        _ => true,
    }
}

/// Where the value at `path` is laid over another, unless that goes for all that is around it too.
fn overriding(source: &Source, path: &FieldPath) -> Option<Provenance> {
    let whole = |path: &FieldPath| {
        let now = source.written(path).unwrap_or(&Value::Null);
        source
            .provenance(path)
            .filter(|it| it.overrides.as_ref().is_some_and(|before| differs_as_a_whole(path, before, now)))
    };
    let written = whole(path)?;
    let is_same_change = |len| whole(&path.prefix(len)).is_some_and(|around| around.file == written.file);
    (!(3..path.steps().len()).any(is_same_change)).then_some(written)
}

impl Form<'_> {
    /// The definition that hands a field down, by its title.
    pub(super) fn inherited_from(&self, path: &FieldPath) -> Option<String> {
        Some(self.editor.document.project().title(&self.source.provenance(path)?.inherited_from?))
    }

    /// Whether going back to the default is what resetting a field means.
    pub(super) fn stands_alone(&self, path: &FieldPath) -> bool {
        self.source.provenance(path).is_none_or(|it| it.inherited_from.is_none() && it.overrides.is_none())
    }

    /// Under a value that a mod has set, or that differs from the inherited one.
    pub(super) fn provenance(&mut self, ui: &mut Ui, Entry { path, .. }: &Entry) {
        let Some((written, (key, _))) = overriding(self.source, path).zip(DefKey::split(path)) else { return };
        let holder = written.inherited_from.as_ref().unwrap_or(&key);
        let is_patch = written.file.owner() != holder.owner();
        let default = || Some(&field_at(path)?.default);
        let before = match written.overrides.as_ref().filter(|before| !before.is_null()).or_else(default) {
            None | Some(Value::Null) => "none".to_owned(),
            Some(Value::Array(items)) if !matches!(path.shape(), Ok(Shape::Pair(_))) => items.len().to_string(),
            Some(value)
                if let Some((name, _)) = variant_of(value)
                    .filter(|_| !matches!(path.shape().map(Shape::present), Ok(Shape::Record(_) | Shape::Map(..)))) =>
            {
                name.to_owned()
            }
            Some(Value::Object(entries)) if matches!(path.shape(), Ok(Shape::Map(..))) => entries.len().to_string(),
            Some(Value::Object(_)) => "one".to_owned(),
            Some(value) => value.to_string(),
        };
        let (icon, text) = match self.source.written(&key.path().join(EXTENDS)).and_then(Value::as_str) {
            _ if is_patch => {
                (ICON_EXTENSION, format!("Set by {}; was {before}", self.editor.mod_title(written.file.owner())))
            }
            Some(parent) if written.inherited_from.is_none() => {
                let parent = self.editor.describe(&key.path().parent().join(parent));
                (ICON_ACCOUNT_TREE, format!("Its own; {parent} has {before}"))
            }
            _ => return,
        };
        let name = format!("Revert {}", self.name(path));
        if note(ui, icon, &text, written.inherited_from.is_none().then_some((ICON_UNDO, &name))) {
            self.editor.edit(&format!("Revert {}", self.editor.describe(path)), |source| source.revert(path));
        }
    }
}
