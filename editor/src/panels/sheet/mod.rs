//! The Stats panel: all units, cards or waves as a table.

mod cells;
mod preview;
mod table;

use egui::Ui;
use egui_material_icons::icons::*;
use sandtable_content::{DefKey, FieldPath, Kind, fields::in_words, replace_file};
use sandtable_lab::sheet::{self, Column, Derived, KINDS};

use crate::{
    editor::Editor,
    files::Question,
    jobs::Job,
    widgets::{advice, icon_button, named, picker, with_icon},
};
use table::{Choice, Table, title};

/// With more rows than this, reading them all takes longer than a frame.
const MANY_ROWS: usize = 300;

pub(crate) struct Sheet {
    choice: Choice,
    table: Option<Table>,
    /// Reads every row of a long table for the first time.
    reading: Job<Table>,
    cells: cells::Cells,
    preview: Option<preview::Preview>,
    /// While the list of columns is open: every field, and what is searched for.
    menu: Option<(Vec<FieldPath>, String)>,
}

impl Default for Sheet {
    fn default() -> Self {
        let choice =
            Choice { kind: Kind::Unit, columns: Vec::new(), target: None, filter: String::new(), sort: (None, false) };
        Self { choice, table: None, reading: Job::default(), cells: cells::Cells::default(), preview: None, menu: None }
    }
}

fn usual_columns(kind: Kind) -> Vec<Column> {
    let fields: &[&str] = match kind {
        Kind::Card => &["cost"],
        Kind::Wave => &["amount_factor", "level_bonus", "length_factor", "spawn_window"],
        _ => &["health", "movement.speed", "weapons.0.range", "weapons.0.cooldown"],
    };
    let derived = Derived::of(kind).iter().copied().map(Column::Derived);
    fields.iter().map(|&field| Column::Field(field.into())).chain(derived).collect()
}

/// The chosen columns are remembered from one start to the next, by their headers.
fn memory_of(kind: Kind) -> egui::Id {
    egui::Id::unique(("columns of", kind.plural()))
}

fn remembered_columns(ui: &Ui, kind: Kind) -> Vec<Column> {
    let column = |header: String| {
        let mut derived = Derived::of(kind).iter().copied().map(Column::Derived);
        derived.find(|column| column.header() == header).unwrap_or(Column::Field(header.into()))
    };
    let headers = ui.data_mut(|data| data.get_persisted::<Vec<String>>(memory_of(kind)));
    headers.map_or_else(|| usual_columns(kind), |headers| headers.into_iter().map(column).collect())
}

impl Sheet {
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor) {
        ui.horizontal(|ui| self.toolbar(ui, editor));
        self.choice.columns = remembered_columns(ui, self.choice.kind);
        if self.table.as_ref().is_some_and(|table| table.choice != self.choice) {
            self.cells = cells::Cells::default();
        }
        self.catch_up(editor);
        if self.table.is_none() {
            advice(ui, "Working it out…");
        } else if let Some(table) = self.table.as_ref().filter(|table| table.len() > 0) {
            self.cells.show(ui, editor, table, &mut self.choice.sort);
        } else if self.choice.filter.is_empty() {
            advice(
                ui,
                &format!(
                    "There are no {} yet. Make one in the Project panel, or import a table.",
                    self.choice.kind.plural()
                ),
            );
        } else {
            advice(ui, "Nothing passes the filter.");
        }

        if let Some((name, text)) = editor.lab.table.take() {
            self.preview = Some(preview::Preview::new(name, text));
        }
        if let Some(kind) = self.preview.as_mut().and_then(|preview| preview.show(ui.ctx(), editor)) {
            (self.preview, self.choice.kind) = (None, kind.unwrap_or(self.choice.kind));
        }
    }

    fn catch_up(&mut self, editor: &mut Editor) {
        let (project, rules, choice) = (editor.project(), editor.preview_rules(), self.choice.clone());
        let last = self.table.take().or(self.reading.poll()).filter(|last| last.has_columns_of(&choice));
        if last.is_some() || project.ids(choice.kind).len() <= MANY_ROWS {
            self.table = Some(Table::current(last, project, rules, &choice));
        } else if !self.reading.is_running() {
            self.reading = Job::start(&editor.ctx, move || Table::current(None, project, rules, &choice));
        }
    }

    fn toolbar(&mut self, ui: &mut Ui, editor: &mut Editor) {
        for kind in KINDS {
            named(
                ui.selectable_value(&mut self.choice.kind, kind, in_words(kind.plural())),
                &format!("Table of {}", kind.plural()),
            );
        }
        let filter = egui::TextEdit::singleline(&mut self.choice.filter).hint_text("Filter, or health > 100");
        named(ui.add(filter.desired_width(140.0)), "Filter the table").on_hover_text("Commas part several conditions");
        let button = named(ui.button(with_icon(ICON_VIEW_COLUMN, "Columns")), "Choose the columns");
        let menu = egui::Popup::menu(&button).close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
        if menu.show(|ui| self.columns_menu(ui, editor)).is_none() {
            self.menu = None;
        }
        let project = editor.project();
        if self.choice.columns.contains(&Column::Derived(Derived::HitsToKill)) {
            self.choice.target = self.choice.target.take().filter(|id| project.units.contains_key(id)).or(project
                .units
                .keys()
                .next()
                .cloned());
            ui.weak("Hits to kill");
            let units = project.units.keys().map(|id| (id, project.title(&DefKey::new(Kind::Unit, id.clone()))));
            picker(ui, "Unit to count hits against", &mut self.choice.target, units);
        }
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            egui::Popup::menu(&icon_button(ui, ICON_DOWNLOAD, "Export the table"))
                .show(|ui| self.export_menu(ui, editor));
            if icon_button(ui, ICON_UPLOAD, "Import a table…").clicked() {
                editor.ask_for_table();
            }
        });
    }

    fn columns_menu(&mut self, ui: &mut Ui, editor: &Editor) {
        let kind = self.choice.kind;
        let (fields, wanted) = self.menu.get_or_insert_with(|| {
            let mut fields = sheet::fields(&editor.project(), kind);
            fields.sort_by_key(|(_, is_of_note)| !is_of_note);
            (fields.into_iter().map(|(field, _)| field).collect(), String::new())
        });
        named(ui.add(egui::TextEdit::singleline(wanted).hint_text("Search")), "Search the columns");
        let mut columns = self.choice.columns.clone();
        if ui.button("Back to the usual").clicked() {
            columns = usual_columns(kind);
        }
        let lacking =
            columns.iter().filter(|column| table::field(column).is_some_and(|field| !fields.contains(field))).cloned();
        let all = Derived::of(kind)
            .iter()
            .copied()
            .map(Column::Derived)
            .chain(lacking)
            .chain(fields.iter().cloned().map(Column::Field));
        let listed: Vec<_> =
            all.filter(|column| title(column).to_lowercase().contains(&wanted.trim().to_lowercase())).collect();
        egui::ScrollArea::vertical().max_height(300.0).min_scrolled_height(300.0).show(ui, |ui| {
            for column in listed {
                let mut is_shown = columns.contains(&column);
                if named(ui.checkbox(&mut is_shown, title(&column)), &format!("Column {}", title(&column))).changed() {
                    columns.retain(|other| *other != column);
                    // Fields stay before what is worked out from them.
                    let place = if table::field(&column).is_some() {
                        columns.partition_point(|it| table::field(it).is_some())
                    } else {
                        columns.len()
                    };
                    columns.splice(place..place, is_shown.then_some(column));
                }
            }
        });
        if columns != self.choice.columns {
            ui.data_mut(|data| {
                data.insert_persisted(memory_of(kind), columns.iter().map(Column::header).collect::<Vec<_>>())
            });
        }
    }

    fn export_menu(&self, ui: &mut Ui, editor: &mut Editor) {
        let Some(table) = &self.table else { return };
        let shown = |separator| table.text(0..table.len(), 0..table.choice.columns.len(), true, separator);
        let (project, kind) = (editor.project(), self.choice.kind);
        if ui.button("Copy what is shown").clicked() {
            ui.ctx().copy_text(shown(b'\t'));
        }
        if ui.button("Save what is shown as CSV…").clicked() {
            let text = shown(b',');
            editor.ask_to_write(Question::FileToWrite("stats.csv"), move |path| {
                Ok(replace_file(path, text.as_ref()).map(|()| None)?)
            });
        }
        if ui.button("Save every field as CSV…").clicked() {
            let write = move |path: &std::path::Path| {
                Ok(replace_file(path, sheet::export(&project, kind, b',')?.as_ref()).map(|()| None)?)
            };
            editor.ask_to_write(Question::FileToWrite("stats.csv"), write);
        }
    }

    pub fn is_asking(&self) -> bool {
        self.preview.is_some()
    }

    pub fn is_waiting(&self) -> bool {
        self.reading.is_working() || self.preview.as_ref().is_some_and(preview::Preview::is_waiting)
    }
}
