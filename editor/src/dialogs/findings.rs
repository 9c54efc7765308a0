//! What the finder lists: the editor's commands, or all that a project holds.

use std::path::PathBuf;

use egui_material_icons::{MaterialIcon, icons::*};
use sandtable_content::{
    DefKey, FieldPath, Id, Kind, Project, Source,
    fields::{Shape, in_words},
};
use serde_json::Value;

use crate::{
    actions::Action,
    definitions::{describe, steps_in_words},
    editor::Editor,
    keys::Keymap,
    panels::{Panel, default_layout},
    widgets::kind_icon,
};

#[derive(Clone)]
pub(super) struct Finding {
    pub icon: MaterialIcon,
    pub title: String,
    pub detail: String,
    /// Searched, but not shown.
    pub keywords: String,
    /// Of equal matches, the shallower comes first.
    pub depth: usize,
    pub is_enabled: bool,
    lead: Lead,
}

#[derive(Clone)]
enum Lead {
    Action(Action),
    Panel(Panel),
    Project(PathBuf),
    Prefab(Id),
    Value(FieldPath),
}

impl Finding {
    fn new(icon: MaterialIcon, title: String, detail: String, lead: Lead) -> Self {
        Self { icon, title, detail, keywords: String::new(), depth: 0, is_enabled: true, lead }
    }

    pub fn follow(&self, editor: &mut Editor) {
        match &self.lead {
            Lead::Action(action) => editor.actions.push(*action),
            Lead::Panel(panel) => editor.wanted_panels.push(*panel),
            Lead::Project(folder) => editor.open_recent(folder.clone()),
            Lead::Prefab(id) => editor.take_up_prefab(id),
            Lead::Value(path) => editor.choose(path),
        }
    }
}

pub(super) fn commands(editor: &Editor) -> Vec<Finding> {
    let (keymap, project, layout) = (Keymap::of(&editor.ctx), editor.project(), default_layout());
    let actions = Action::ALL.iter().filter(|&&action| action != Action::FindCommand).map(|&action| {
        let (about, keys) = (action.describe(), keymap.describe(&editor.ctx, action));
        let finding = Finding::new(about.icon, about.label.to_owned(), keys, Lead::Action(action));
        Finding { keywords: format!("{:?} {action:?}", about.menu), is_enabled: action.is_enabled(editor), ..finding }
    });
    let panels = layout.iter_all_tabs().map(|(_, &panel)| {
        Finding::new(ICON_DASHBOARD, format!("Show the {panel:?} panel"), String::new(), Lead::Panel(panel))
    });
    let prefabs = project.levels.iter().filter(|(_, level)| level.prefab).map(|(id, level)| {
        let title = format!("Place the prefab {}", id.title(&level.name));
        Finding {
            is_enabled: editor.play.allows_editing(),
            ..Finding::new(ICON_WIDGETS, title, String::new(), Lead::Prefab(id.clone()))
        }
    });
    let recent = editor.preferences.recent.iter().map(|folder| {
        let title = format!("Open recent: {}", folder.file_name().unwrap_or_default().display());
        Finding::new(ICON_HISTORY, title, folder.display().to_string(), Lead::Project(folder.clone()))
    });
    actions.chain(panels).chain(prefabs).chain(recent).collect()
}

/// Each definition, each of its own fields, whatever is written within those, and each placed thing.
pub(super) fn contents(source: &Source, project: &Project) -> Vec<Finding> {
    let mut found = Vec::new();
    let keys = Kind::DEFINITIONS.iter().flat_map(|&kind| source.ids(kind).map(move |id| DefKey::new(kind, id.clone())));
    for key in keys.chain([DefKey::header()]) {
        let (path, title, icon) = (key.path(), project.title(&key), kind_icon(key.kind));
        let definition = Finding::new(icon, title.clone(), key.kind.noun().to_owned(), Lead::Value(path.clone()));
        found.push(Finding { keywords: key.id.to_string(), ..definition });
        let Shape::Record(group) = key.kind.shape() else { continue };
        for field in &group.get().fields {
            let (path, title) = (path.join(&field.name), format!("{title} › {}", field.label));
            match source.written(&path) {
                // A thing is found by all that it holds, and its id is of no interest.
                Some(Value::Object(things)) if field.hidden => found.extend(things.iter().map(|(id, thing)| {
                    let (path, about) =
                        (path.join(id), ["text", "unit", "name"].into_iter().find_map(|it| thing[it].as_str()));
                    let finding = Finding::new(
                        ICON_LOCATION_ON,
                        describe(source, project, &path),
                        about.unwrap_or_default().to_owned(),
                        Lead::Value(path),
                    );
                    Finding { keywords: format!("{id} {thing}"), depth: 1, ..finding }
                })),
                Some(value) => list_values(&mut found, icon, path, title, value),
                None if field.hidden => {}
                None => list_values(
                    &mut found,
                    icon,
                    path,
                    title,
                    if field.default.is_object() { &Value::Null } else { &field.default },
                ),
            }
        }
    }
    found
}

fn list_values(found: &mut Vec<Finding>, icon: MaterialIcon, path: FieldPath, title: String, value: &Value) {
    let children: Vec<(String, &Value)> = match value {
        Value::Object(entries) => entries.iter().map(|(key, child)| (key.clone(), child)).collect(),
        Value::Array(items) if items.iter().any(Value::is_object) => {
            (0..).map(|index: usize| index.to_string()).zip(items).collect()
        }
        _ => Vec::new(),
    };
    let detail = match value {
        Value::String(text) => text.clone(),
        Value::Null | Value::Object(_) => String::new(),
        _ if !children.is_empty() => String::new(),
        other => in_words(&other.to_string().replace(['"', '[', ']'], "").replace(',', ", ")),
    };
    found.push(Finding {
        depth: path.steps().len(),
        ..Finding::new(icon, title.clone(), detail, Lead::Value(path.clone()))
    });
    for (step, child) in children {
        let title = format!("{title} › {}", steps_in_words(&[step.as_str().into()]).collect::<String>());
        list_values(found, icon, path.join(step), title, child);
    }
}
