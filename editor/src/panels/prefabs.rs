//! The project's prefabs, to take in hand and put down on the map.

use std::collections::BTreeMap;

use egui::{AtomExt, Rect, Ui, vec2};
use egui_material_icons::icons::{ICON_ADD, ICON_DELETE, ICON_EDIT, ICON_OPEN_IN_NEW};
use glam::UVec2;
use sandtable_content::{DefKey, Id, Kind};

use super::scrolling;
use crate::{
    actions::Action,
    editor::Editor,
    focus::context_menu,
    miniature::Miniature,
    prompts::Prompt,
    widgets::{advice, named, with_icon},
};

const PICTURE: f32 = 32.0;

#[derive(Default)]
pub(super) struct Prefabs {
    pictures: BTreeMap<Id, Miniature>,
}

impl Prefabs {
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor) {
        let project = editor.project();
        let save = egui::Button::new(with_icon(ICON_ADD, "Save the selection"));
        if named(ui.add_enabled(Action::SavePrefab.is_enabled(editor), save), "Save the selection").clicked() {
            editor.actions.push(Action::SavePrefab);
        }
        let prefabs: Vec<_> = project.levels.iter().filter(|(_, level)| level.prefab).collect();
        self.pictures.retain(|id, _| project.levels.contains_key(id));
        if prefabs.is_empty() {
            return advice(ui, "Select cells or things on the map, and save them here to use again in any level.");
        }
        scrolling().show_rows(ui, PICTURE + 4.0, prefabs.len(), |ui, rows| {
            for &(id, level) in &prefabs[rows] {
                let (title, [width, height]) = (id.title(&level.name), level.cells());
                let is_held = editor.tools.hand.as_ref().is_some_and(|hand| hand.prefab.as_ref() == Some(id));
                let room = egui::Atom::default().atom_size(vec2(PICTURE, PICTURE));
                let button = egui::Button::selectable(is_held, (room, title.as_str())).truncate();
                let button = button.right_text(egui::RichText::new(format!("{width} × {height}")).weak().small());
                let row = ui.add_enabled(
                    editor.play.allows_editing(),
                    button.min_size(vec2(ui.available_width(), PICTURE + 4.0)),
                );
                let room = Rect::from_min_size(row.rect.min + vec2(4.0, 2.0), vec2(PICTURE, PICTURE));
                let rect = Miniature::fitted(room, UVec2::new(width, height).as_vec2());
                self.pictures.entry(id.clone()).or_default().paint(
                    ui.painter(),
                    rect,
                    &mut editor.artist.pictures,
                    &project,
                    id,
                );
                let row = named(row, &format!("Place {title}"))
                    .on_hover_text("Click to take it in hand. Right-click for more");
                if row.clicked() {
                    editor.take_up_prefab(id);
                }
                context_menu(&row, |ui| menu(ui, editor, id));
            }
        });
    }
}

fn menu(ui: &mut Ui, editor: &mut Editor, id: &Id) {
    let path = DefKey::new(Kind::Level, id.clone()).path();
    let mut chosen = |icon, label| named(ui.button(with_icon(icon, label)), label).clicked();
    if chosen(ICON_OPEN_IN_NEW, "Open it on the map") {
        editor.choose(&path);
    }
    if chosen(ICON_EDIT, "Rename…") {
        editor.prompt = Some(Prompt::rename(path.clone()));
    }
    if chosen(ICON_DELETE, "Delete") {
        editor.delete(&path);
    }
}
