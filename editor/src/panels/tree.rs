//! The project's definitions, by kind.

use egui::{Align, Layout, RichText, Ui};
use egui_material_icons::icons::{ICON_ADD, ICON_CHEVRON_RIGHT, ICON_EXPAND_MORE};
use sandtable_content::{DefKey, Id, Kind, fields::in_words};

use super::{ROW, scrolling};
use crate::{
    actions::Action,
    editor::{Editor, Selection},
    focus::{asks_for_menu, context_menu},
    prompts::Prompt,
    widgets::{action_item, icon_button, kind_icon, list_row, named, problem_icon},
};

const ROW_GAP: f32 = 1.0;

enum Row<'a> {
    /// With the number of definitions under it.
    Heading(Kind, usize),
    Definition(Kind, &'a Id),
}

#[derive(Default)]
pub(super) struct Tree {
    /// What was selected in the last frame, and which rows were in view.
    selection: Selection,
    shown: std::ops::Range<usize>,
}

impl Tree {
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor) {
        let (source, project, header) = (editor.snapshot(), editor.project(), DefKey::header());
        let mut rows = vec![Row::Definition(header.kind, &header.id)];
        for &kind in Kind::DEFINITIONS {
            // A placed unit's own values are a definition too, but are edited on the map.
            let ids: Vec<_> = source.ids(kind).filter(|&id| kind != Kind::Unit || project.kind_of(id) == id).collect();
            rows.push(Row::Heading(kind, ids.len()));
            if is_open(ui, kind) {
                rows.extend(ids.into_iter().map(|id| Row::Definition(kind, id)));
            }
        }
        ui.spacing_mut().item_spacing.y = ROW_GAP;
        let mut list = scrolling().id_salt(editor.projects_opened);
        if let Some(row) = self.newly_selected(editor, &rows).filter(|row| !self.shown.contains(row)) {
            list = list.vertical_scroll_offset((row as f32 * (ROW + ROW_GAP) - ui.available_height() / 2.0).max(0.0));
        }
        list.show_rows(ui, ROW, rows.len(), |ui, shown| {
            self.shown = shown.clone();
            for row in &rows[shown] {
                ui.horizontal(|ui| match *row {
                    Row::Heading(kind, count) => heading(ui, editor, kind, count),
                    Row::Definition(kind, id) => definition(ui, editor, &DefKey::new(kind, id.clone())),
                });
            }
        });
    }

    /// The row of a definition that has just been made, or chosen in another panel.
    fn newly_selected(&mut self, editor: &Editor, rows: &[Row]) -> Option<usize> {
        if self.selection == editor.selection {
            return None;
        }
        self.selection = editor.selection.clone();
        let selected = editor.selected_definition()?;
        rows.iter()
            .position(|row| matches!(*row, Row::Definition(kind, id) if (kind, id) == (selected.kind, &selected.id)))
    }
}

fn fold_id(kind: Kind) -> egui::Id {
    egui::Id::unique(("tree", kind.plural()))
}

fn is_open(ui: &Ui, kind: Kind) -> bool {
    ui.data_mut(|data| data.get_persisted(fold_id(kind)))
        .unwrap_or(matches!(kind, Kind::Unit | Kind::Card | Kind::Wave | Kind::Building | Kind::Level))
}

fn heading(ui: &mut Ui, editor: &mut Editor, kind: Kind, count: usize) {
    let (title, was_open) = (in_words(kind.plural()), is_open(ui, kind));
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        // Clear of the scroll bar, which floats over the list's edge.
        ui.add_space(8.0);
        let adds = icon_button(ui, ICON_ADD, &format!("New {}", kind.noun())).clicked();
        if adds {
            editor.prompt = Some(Prompt::create(kind.plural().into()));
        }
        let arrow = if was_open { ICON_EXPAND_MORE } else { ICON_CHEVRON_RIGHT };
        let count = RichText::new(count.to_string()).weak().small();
        let row = ui
            .with_layout(Layout::left_to_right(Align::Center), |ui| {
                list_row(ui, false, (arrow.codepoint, RichText::new(&title).strong(), count))
            })
            .inner;
        if named(row, &title).clicked() || adds {
            ui.data_mut(|data| data.insert_persisted(fold_id(kind), adds || !was_open));
        }
    });
}

fn definition(ui: &mut Ui, editor: &mut Editor, key: &DefKey) {
    let (path, title) = (
        key.path(),
        if key.kind == Kind::Project { editor.document.title() } else { editor.document.project().title(key) },
    );
    let mut content = egui::Atoms::new(title.clone());
    match editor.portrait(key, 16.0) {
        Some(portrait) => content.push_left(portrait),
        None => content.push_left(RichText::new(kind_icon(key.kind).codepoint).weak().size(15.0)),
    }
    let nested_in = editor.document.source().nested_in(key).map(|(file, _)| file);
    let marks = [key.id.owner(), if nested_in.is_some() { "inline" } else { "" }];
    marks
        .into_iter()
        .filter(|mark| !mark.is_empty())
        .for_each(|mark| content.push_right(RichText::new(mark).weak().small()));
    let file = nested_in.unwrap_or(key).file();
    if let Some(problem) = editor.document.resolved().problems().iter().find(|problem| problem.file == file) {
        content.push_right(problem_icon(ui, problem));
    }
    if key.kind != Kind::Project {
        ui.add_space(14.0);
    }
    let row = named(
        list_row(ui, editor.selection == Selection::Value(path.clone()), content),
        &format!("{title} ({})", key.kind.noun()),
    );
    if row.clicked() || asks_for_menu(&row) {
        editor.choose(&path);
    }
    context_menu(&row, |ui| {
        [Action::Rename, Action::Duplicate, Action::Delete]
            .into_iter()
            .for_each(|action| action_item(ui, editor, action))
    });
}
