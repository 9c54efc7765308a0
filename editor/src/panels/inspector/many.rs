//! Edits several placed things at once. The form shows one of them, and what is done to it is done to the rest.

use std::collections::BTreeMap;

use egui::{RichText, Ui};
use sandtable_content::{FieldPath, Source, fields::Shape};
use serde_json::Value;

use super::form::{self, Entry, Form, Role};
use crate::{
    editor::Editor,
    widgets::{counted, named},
};

pub(super) fn show(ui: &mut Ui, editor: &mut Editor, paths: &[FieldPath]) {
    let mut kinds: BTreeMap<String, Vec<FieldPath>> = BTreeMap::new();
    for run in paths.chunk_by(|a, b| a.steps().split_last().map(|it| it.1) == b.steps().split_last().map(|it| it.1)) {
        kinds.entry(run[0].parent().last().trim_end_matches('s').to_owned()).or_default().extend_from_slice(run);
    }
    let memory = egui::Id::unique("kind of many");
    let chosen = ui.data(|data| data.get_temp::<String>(memory)).filter(|noun| kinds.contains_key(noun));
    let commonest = || kinds.iter().max_by_key(|(_, alike)| alike.len()).map(|(noun, _)| noun.clone());
    let Some(mut noun) = chosen.or_else(commonest) else { return };
    let about = format!("A change here is made to every selected {noun}.");
    super::header(ui, editor, None, &counted(paths.len(), "thing"), &about);
    if kinds.len() > 1 {
        ui.horizontal_wrapped(|ui| {
            for (kind, alike) in &kinds {
                ui.selectable_value(&mut noun, kind.clone(), counted(alike.len(), kind));
            }
        });
        ui.separator();
    }
    editor.echoing(&kinds[&noun], |editor| form::show(ui, editor, &kinds[&noun][0]));
    ui.data_mut(|data| data.insert_temp(memory, noun));
}

/// Of things that are all of one sort, and so in one map.
pub(super) fn values_of<'a>(source: &'a Source, things: &[FieldPath]) -> Vec<Option<&'a Value>> {
    let all = things.first().and_then(|thing| source.written(&thing.parent()));
    things.iter().map(|thing| all?.get(thing.last())).collect()
}

impl Form<'_> {
    /// Under a field whose value is not the same in all that is selected.
    pub(super) fn differences(&mut self, ui: &mut Ui, entry: &Entry) {
        let [first, others @ ..] = &self.editor.echo.alike[..] else { return };
        if !matches!(entry.role, Role::Field { .. }) || entry.path == first.join("at") {
            return;
        }
        let steps = entry.path.steps().get(first.steps().len()..).unwrap_or_default();
        let (own, field) = (self.source.written(&entry.path), FieldPath::default().extended(steps));
        let is_unlike = |(_, thing): &(&FieldPath, &Option<&Value>)| {
            match (entry.shape.present(), thing.and_then(|thing| field.within(thing))) {
                // The fields within say how they differ.
                (Shape::Record(_), other) => {
                    matches!(entry.shape, Shape::Optional(_)) && other.is_some() != own.is_some()
                }
                (_, other) => other != own,
            }
        };
        let unlike: Vec<_> = others.iter().zip(&self.others).filter(is_unlike).collect();
        if unlike.is_empty() {
            return;
        }
        let count = unlike.len();
        let is_pressed = ui.horizontal(|ui| {
            ui.label(RichText::new(format!("Differs in {count}")).small().color(ui.visuals().warn_fg_color));
            let button = ui.add(egui::Button::new(RichText::new("Use this for all").small()).small());
            named(button, &format!("Use this {} for all", self.name(&entry.path))).clicked()
        });
        if is_pressed.inner {
            let paths: Vec<_> = unlike.into_iter().map(|(thing, _)| thing.extended(steps)).collect();
            self.editor.edit(&format!("Give all the same {}", entry.label.to_lowercase()), |source| {
                // One that lacks the part that holds this stays as it is.
                paths.iter().for_each(|path| _ = source.set(path, own.cloned()));
                Ok(())
            });
        }
    }
}
