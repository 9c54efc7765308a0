//! The controls of an experiment's fields that name a path, an outcome or a team, which are plain text in its file.

use std::sync::Arc;

use egui::Ui;
use sandtable_content::{
    DefKey, FieldPath, Kind,
    fields::{Number, in_words},
};
use sandtable_lab::{Outcomes, leaves, methods::number_at};
use serde_json::Value;

use super::{
    controls::{narrow, picker},
    form::{Entry, Form},
};
use crate::{editor::Editor, widgets::named};

/// A list shows no more than this, so that a search narrows it.
const LISTED: usize = 200;

/// Each choice's text in the file, by its title.
type Choices = Arc<Vec<(String, String)>>;

impl Form<'_> {
    /// The bounds of an axis have the slider of the field that it varies.
    pub(super) fn varied_number(&self, path: &FieldPath) -> Option<&'static Number> {
        let is_a_bound = DefKey::split(path)?.0.kind == Kind::Experiment && matches!(path.last(), "from" | "to");
        number_at(&self.source.written(&path.parent().join("path")).filter(|_| is_a_bound)?.as_str()?.into()).ok()
    }

    /// Nothing unless the entry is one of these.
    pub(super) fn experiment_control(&mut self, ui: &mut Ui, entry: &Entry) -> Option<()> {
        let (key, _) = DefKey::split(&entry.path).filter(|(key, _)| key.kind == Kind::Experiment)?;
        let (field, present) = (entry.path.last(), entry.value.as_str()?);
        let shown = match (field, present) {
            ("path", "") => "Choose a field…".to_owned(),
            ("path", path) => self.editor.describe(&path.into()),
            ("outcome", "") if entry.path.steps().len() > 3 => "The experiment's".to_owned(),
            ("outcome", "") => "The person's win rate".to_owned(),
            ("team", "") => "The person's".to_owned(),
            ("outcome", name) => Outcomes::title_of(name),
            ("team", name) => in_words(name),
            _ => return None,
        };
        let mut chosen = None;
        let list = picker(ui, &shown).close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside).show_ui(ui, |ui| {
            let (id, revision) = (ui.scope_id().with("choices"), self.editor.document.revision());
            let known = ui.data(|data| data.get_temp::<(u64, Choices)>(id)).filter(|(of, _)| *of == revision);
            let choices = known.map_or_else(|| Arc::new(choices(self.editor, &key, field)), |(_, choices)| choices);
            ui.data_mut(|data| data.insert_temp(id, (revision, choices.clone())));
            let mut titles: Vec<_> = choices.iter().map(|(title, _)| title.clone()).collect();
            if narrow(ui, &mut titles, |title| title.replace(" › ", " ")) {
                chosen = titles.first().cloned();
            }
            for title in titles.into_iter().take(LISTED) {
                if ui
                    .add(egui::Button::selectable(title == shown, &title).wrap_mode(egui::TextWrapMode::Extend))
                    .clicked()
                {
                    chosen = Some(title);
                }
            }
            chosen = chosen
                .take()
                .and_then(|title| choices.iter().find(|(own, _)| *own == title))
                .map(|(_, text)| text.clone());
            chosen.iter().for_each(|_| ui.close());
        });
        named(list.response, &self.name(&entry.path)).on_hover_text(format!("{shown}\n{present}").trim_end());
        match chosen {
            Some(path) if field == "path" => {
                let (holder, axis) = (entry.path.parent(), self.editor.axis_over(&path.as_str().into()));
                let axis = axis.filter(|axis| axis.get("values").is_none() || holder.join("values").shape().is_ok());
                self.set(&holder, axis.unwrap_or_else(|| serde_json::json!({"path": path})));
            }
            Some(text) => self.set(&entry.path, Value::from(text)),
            None => {}
        }
        Some(())
    }
}

fn choices(editor: &Editor, experiment: &DefKey, field: &str) -> Vec<(String, String)> {
    let project = editor.project();
    let level = project.experiments.get(&experiment.id).and_then(|it| it.level.as_deref()).or(project.first_level());
    let usual = ("The usual".to_owned(), String::new());
    match field {
        "path" => {
            let kinds = Kind::DEFINITIONS.iter().filter(|&&kind| !matches!(kind, Kind::Experiment | Kind::Tileset));
            let keys = kinds.flat_map(|&kind| project.ids(kind).into_iter().map(move |id| DefKey::new(kind, id)));
            let mut fields: Vec<_> = keys.flat_map(|key| leaves::of(&project, &key)).collect();
            fields.retain(|leaf| !leaf.is_layout && (leaf.value.is_number() || editor.axis_over(&leaf.path).is_some()));
            // Those that a designer has set are the likeliest.
            fields.sort_by_key(|leaf| leaf.is_default);
            let title = |path: &FieldPath| {
                format!("{} ({})", editor.describe(path), DefKey::split(path).map_or("", |(key, _)| key.kind.noun()))
            };
            fields.iter().map(|leaf| (title(&leaf.path), leaf.path.to_string())).collect()
        }
        "team" => {
            let teams = level.and_then(|id| project.levels.get(id)).into_iter().flat_map(|level| &level.teams);
            [usual].into_iter().chain(teams.map(|(id, team)| (id.title(&team.name), id.to_string()))).collect()
        }
        _ => {
            let rules = level.and_then(|level| sandtable_sim::Rules::preview(editor.document.resolved(), level, None));
            let outcomes = rules.map(|rules| Outcomes::of(&rules));
            let all =
                outcomes.iter().flat_map(|outcomes| outcomes.all().map(|it| (outcomes.title(&it), outcomes.name(&it))));
            [usual].into_iter().chain(all).collect()
        }
    }
}
