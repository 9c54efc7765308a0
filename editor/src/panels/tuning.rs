//! The sliders that were pinned, and the values that have changed since the run was recorded.

use egui::{RichText, Ui};
use egui_material_icons::icons::{ICON_CLOSE, ICON_UNDO};
use sandtable_content::{
    Change, DefKey, FieldPath, Kind, Source,
    defs::{ArtName, SoundName},
    fields::{EXTENDS, Shape, in_words},
};
use serde_json::Value;

use super::{inspector::Form, scrolling};
use crate::{
    definitions::field_at,
    editor::Editor,
    widgets::{icon_button, row_ending_in},
};

impl Editor {
    pub fn is_pinned(&self, path: &FieldPath) -> bool {
        self.document.project().header.pinned.contains(&path.to_string())
    }

    pub fn toggle_pin(&mut self, path: &FieldPath) {
        let (was_pinned, entry) = (self.is_pinned(path), Value::from(path.to_string()));
        let label = format!("{} {}", if was_pinned { "Unpin" } else { "Pin" }, self.describe(path));
        self.edit(&label, |source| {
            source.rearrange(&DefKey::header().path().join("pinned"), |pinned| match was_pinned {
                true => pinned.retain(|other| *other != entry),
                false => pinned.push(entry),
            })
        });
    }
}

pub(super) fn show(ui: &mut Ui, editor: &mut Editor) {
    scrolling().show(ui, |ui| {
        ui.set_max_width(ui.available_width() - 8.0);
        ui.strong("Pinned");
        pinned(ui, editor);
        ui.separator();
        ui.strong("Changed since the run was recorded");
        changes(ui, editor);
    });
}

/// A name with a button at its right, and whether that was pressed.
fn heading(ui: &mut Ui, name: &str, icon: egui_material_icons::MaterialIcon, verb: &str) -> bool {
    row_ending_in(
        ui,
        |ui| icon_button(ui, icon, &format!("{verb} {name}")).clicked(),
        |ui| _ = ui.add(egui::Label::new(name).truncate()),
    )
}

fn pinned(ui: &mut Ui, editor: &mut Editor) {
    let (project, source) = (editor.project(), editor.snapshot());
    if project.header.pinned.is_empty() {
        ui.add(
            egui::Label::new(RichText::new("Right-click a slider, or a field's name, to pin it here.").weak()).wrap(),
        );
    }
    for path in project.header.pinned.iter().map(|path| FieldPath::from(path.as_str())) {
        if heading(ui, &editor.describe(&path), ICON_CLOSE, "Unpin") {
            editor.toggle_pin(&path);
        }
        if is_there(&source, &path) {
            Form::loose(editor, &source).cell(ui, &path, ui.available_width());
        } else {
            ui.weak("This is no longer in the project.");
        }
    }
}

/// Whether the record that holds a field is written, or is there by default.
fn is_there(source: &Source, field: &FieldPath) -> bool {
    let holder = field.parent();
    let is_implied = || {
        let is_a_field = matches!(holder.parent().shape().map(Shape::present), Ok(Shape::Record(_)));
        is_a_field && matches!(holder.shape(), Ok(Shape::Record(_))) && is_there(source, &holder)
    };
    field.shape().is_ok() && DefKey::split(&holder).is_some() && (source.holds(&holder) || is_implied())
}

fn changes(ui: &mut Ui, editor: &mut Editor) {
    let Some(baseline) = editor.play.session.as_mut().map(|session| &mut session.recorded) else {
        ui.weak("Press Play (F5) to record a run.");
        return;
    };
    let (reverts, recorded) = (baseline.reverts(ui.ctx(), &editor.document), baseline.source.clone());
    let (source, is_current) = (editor.document.source(), !baseline.is_waiting());
    // What is only inherited goes back with the value that it comes from.
    let is_its_own = |change: &&Change| match change {
        Change::File(key, _) => source.written(&key.path().join(EXTENDS)).is_none() || !recorded.has(key),
        _ => true,
    };
    if reverts.is_empty() {
        ui.weak("Nothing.");
    }
    let mut chosen = None;
    for revert in reverts.iter().filter(is_its_own) {
        let (name, what) = match revert {
            Change::Value(path, _) => {
                (editor.describe(path), format!("{}, was {}", in_brief(source, path), in_brief(&recorded, path)))
            }
            Change::File(key, earlier) => {
                let verb = match earlier {
                    None => "Made",
                    Some(_) if source.has(key) => "Replaced",
                    Some(_) => "Deleted",
                };
                (editor.describe(&key.path()), format!("{verb} this {}", key.kind.noun()))
            }
            Change::Layer(key, _) => {
                let level = editor.describe(&DefKey::new(Kind::Level, key.level.clone()).path());
                (format!("{level} › {}", in_words(&key.layer)), "Painted".to_owned())
            }
            Change::Art(ArtName(name), _) | Change::Sound(SoundName(name), _) | Change::Unreadable(name, _) => {
                (name.clone(), "Added or replaced".to_owned())
            }
        };
        if heading(ui, &name, ICON_UNDO, "Revert") && is_current {
            chosen = Some((name, revert));
        }
        ui.add(egui::Label::new(RichText::new(what).weak()).truncate());
    }
    if let Some((name, revert)) = chosen {
        editor.edit(&format!("Revert {name}"), |source| source.adopt(&recorded, revert));
    }
}

/// What is written, or else the default.
fn in_brief(source: &Source, path: &FieldPath) -> String {
    let default = || Some(&field_at(path)?.default);
    match source.written(path).or_else(default) {
        None | Some(Value::Null) => "none".to_owned(),
        Some(Value::String(text)) => text.clone(),
        Some(value) => value.to_string(),
    }
}
