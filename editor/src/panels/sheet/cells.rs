//! Selecting and editing cells. What is typed goes into one field above the table, which keeps the map's keys quiet.

use std::ops::Range;

use egui::{Align2, Event, FontId, Key, Modifiers, Rect, Sense, Ui, Vec2, vec2};
use egui_material_icons::icons::{ICON_ARROW_DOWNWARD, ICON_ARROW_UPWARD};
use sandtable_lab::sheet::{self, Column, Edits, cell_text, path_in, typed_value};
use serde_json::Value;

use super::table::{Table, brief_title, field, title};
use crate::{
    actions::Action,
    editor::Editor,
    focus::context_menu,
    panels::{ROW, grid::Grid},
    widgets::{as_button, counted, named},
};

const CORNER: Vec2 = vec2(130.0, 34.0);
const WIDTHS: std::ops::RangeInclusive<f32> = 64.0..=130.0;

#[derive(Default)]
pub(super) struct Cells {
    /// The row and column where the selection began, and where it ends.
    selection: Option<[[usize; 2]; 2]>,
    typed: String,
    is_dragging: bool,
    reveals: bool,
}

impl Cells {
    fn ranges(&self) -> [Range<usize>; 2] {
        [0, 1].map(|axis| self.selection.map_or(0..0, |[a, b]| a[axis].min(b[axis])..a[axis].max(b[axis]) + 1))
    }

    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor, table: &Table, sort: &mut (Option<Column>, bool)) {
        let (columns, bar) = (&table.choice.columns, ui.scope_id().with("typed"));
        self.selection.take_if(|ends| ends.iter().any(|&[row, column]| row >= table.len() || column >= columns.len()));
        if self.selection.is_some() && ui.memory(|memory| memory.has_focus(bar)) {
            self.keys(ui, editor, table, sort);
        }
        let [rows, chosen] = self.ranges();
        let hint = match rows.len() * chosen.len() {
            0 => "Select cells, then type or paste".to_owned(),
            count => {
                format!("{}: type a value, *1.1 or +5, then Enter. Delete restores the default", counted(count, "cell"))
            }
        };
        let edit = egui::TextEdit::singleline(&mut self.typed).id(bar).hint_text(hint).desired_width(f32::INFINITY);
        if named(ui.add(edit.return_key(None).lock_focus(true)), "New value of the cells").has_focus()
            && !columns.is_empty()
        {
            self.selection.get_or_insert([[0, 0]; 2]);
        }

        self.is_dragging &= ui.input(|input| input.pointer.primary_down());
        let width = ((ui.available_width() - CORNER.x - 12.0) / columns.len() as f32)
            .floor()
            .clamp(*WIDTHS.start(), *WIDTHS.end());
        let grid = Grid { corner: CORNER, cell: vec2(width, ROW), rows: table.len(), columns: columns.len() };
        let reveal = self.selection.filter(|_| std::mem::take(&mut self.reveals)).map(|[_, end]| end);
        let mut takes_keys = false;
        grid.show(ui, table.choice.kind.plural(), reveal, |ui, rect, row, column| {
            let response = ui.interact(rect, ui.scope_id().with((row, column)), Sense::CLICK | Sense::DRAG);
            let Some(row) = row else {
                let column = column.map(|column| &columns[column]);
                if heading(ui, rect, response, column, columns, sort).clicked() {
                    *sort = (column.cloned(), if sort.0.as_ref() == column { !sort.1 } else { column.is_some() });
                }
                return;
            };
            let entry = table.row(row);
            let is_selected = rows.contains(&row) && column.is_some_and(|column| chosen.contains(&column));
            let text = column
                .map_or(Some(entry.title.clone()), |column| entry.cells[column].as_ref().map(cell_text))
                .unwrap_or_default();
            let name = column.map_or(format!("Row of {text}"), |column| {
                format!("{} of {}: {text}", title(&columns[column]), entry.title)
            });
            response.widget_info(|| egui::WidgetInfo::selected(egui::Role::Button, true, is_selected, &name));
            let visuals = ui.visuals();
            let stripe = if row % 2 == 0 { visuals.faint_bg_color } else { egui::Color32::TRANSPARENT };
            ui.painter().rect_filled(rect, 0, if is_selected { visuals.selection.bg_fill } else { stripe });
            let is_derived = column.is_some_and(|column| field(&columns[column]).is_none());
            let is_number = column.is_some_and(|column| entry.cells[column].as_ref().is_some_and(Value::is_number));
            let align = if is_number { Align2::RIGHT_CENTER } else { Align2::LEFT_CENTER };
            let ink = if is_derived && !is_selected { visuals.weak_text_color() } else { visuals.text_color() };
            ui.painter().text(align.pos_in_rect(&rect.shrink(5.0)), align, &text, FontId::proportional(12.5), ink);

            let last = columns.len().saturating_sub(1);
            let (is_pressed, extends) = ui.input(|input| (input.pointer.primary_pressed(), input.modifiers.shift));
            if is_pressed && response.is_pointer_button_down_on()
                || response.clicked() && !self.is_dragging && !is_selected
            {
                let start = self.selection.filter(|_| extends).map_or([row, column.unwrap_or(0)], |[start, _]| start);
                (self.selection, self.is_dragging) = (Some([start, [row, column.unwrap_or(last)]]), true);
                self.typed.clear();
                if column.is_none() {
                    editor.choose(&entry.key.path());
                }
            } else if let Some([_, end]) =
                self.selection.as_mut().filter(|_| self.is_dragging && response.contains_pointer())
            {
                *end = [row, column.unwrap_or(last)];
            }
            if response.double_clicked() && column.is_some() && !is_derived {
                self.typed = text;
            }
            takes_keys |= response.clicked() || response.is_pointer_button_down_on() || response.drag_stopped();
            if let Some(path) =
                column.and_then(|column| field(&columns[column])).map(|field| path_in(&entry.key, field))
            {
                context_menu(&response, |ui| {
                    if ui.button("Show in the inspector").clicked() {
                        editor.go_to(&path);
                    }
                    editor.lab_menu(ui, &path);
                });
            }
        });
        if takes_keys && self.selection.is_some() {
            ui.memory_mut(|memory| memory.request_focus(bar));
        }
    }

    /// Takes the keys that are the table's before the field sees them. While something is typed, only Enter is.
    fn keys(&mut self, ui: &mut Ui, editor: &mut Editor, table: &Table, sort: &mut (Option<Column>, bool)) {
        let ([rows, columns], last) = (self.ranges(), [table.len() - 1, table.choice.columns.len() - 1]);
        let mut events = ui.input_mut(|input| std::mem::take(&mut input.events));
        let mut is_typing = !self.typed.is_empty();
        events.retain(|event| {
            match event {
                Event::Key { key: Key::Enter, pressed: true, .. } => {
                    let typed = std::mem::take(&mut self.typed);
                    self.edit(editor, table, |shape, present| typed_value(shape, &typed, present));
                }
                _ if is_typing || matches!(event, Event::Text(_)) => {
                    is_typing = true;
                    return true;
                }
                Event::Copy | Event::Cut => ui.ctx().copy_text(table.text(rows.clone(), columns.clone(), false, b'\t')),
                Event::Paste(text) => self.paste(editor, table, text),
                Event::Key { key: Key::Delete, pressed: true, .. } => {
                    self.edit(editor, table, |_, _| Ok(Some(Value::Null)))
                }
                &Event::Key { key, pressed: true, modifiers: Modifiers { command: true, shift, .. }, .. } => {
                    match key {
                        Key::A => self.selection = Some([[0, 0], last]),
                        Key::Z if !shift => editor.actions.push(Action::Undo),
                        Key::Z | Key::Y => editor.actions.push(Action::Redo),
                        _ => return true,
                    }
                }
                &Event::Key {
                    key: key @ (Key::ArrowUp | Key::ArrowDown),
                    pressed: true,
                    modifiers: Modifiers { alt: true, .. },
                    ..
                } => *sort = (Some(table.choice.columns[columns.start].clone()), key == Key::ArrowDown),
                &Event::Key { key, pressed: true, modifiers, .. } if let Some([start, end]) = &mut self.selection => {
                    let (axis, step) = match key {
                        Key::ArrowUp => (0, -1),
                        Key::ArrowDown => (0, 1),
                        Key::ArrowLeft => (1, -1),
                        Key::ArrowRight | Key::Tab => (1, 1),
                        _ => return true,
                    };
                    end[axis] = end[axis].saturating_add_signed(step).min(last[axis]);
                    (*start, self.reveals) = (if modifiers.shift { *start } else { *end }, true);
                }
                _ => return true,
            }
            false
        });
        ui.input_mut(|input| input.events = events);
    }

    fn edit(
        &self,
        editor: &mut Editor,
        table: &Table,
        change: impl Fn(&sandtable_content::fields::Shape, Option<&Value>) -> Result<Option<Value>, String>,
    ) {
        let ([rows, columns], mut edits) = (self.ranges(), Edits::default());
        let is_one = rows.len() * columns.len() == 1;
        for (row, column) in rows.flat_map(|row| columns.clone().map(move |column| (table.row(row), column))) {
            let (heading, was) = (&table.choice.columns[column], &row.cells[column]);
            // One that lacks the part, such as a weapon, gets it only if its cell is edited alone.
            let Some(field) = field(heading).filter(|_| was.is_some() || is_one) else { continue };
            let value = path_in(&row.key, field).shape().and_then(|shape| change(shape, was.as_ref()));
            if let Some(value) = value.transpose() {
                edits.read_cell(value, &row.key, field, was.clone(), format!("{} of {}", title(heading), row.title));
            }
        }
        apply(editor, "Edit", &edits);
    }

    /// What has a header with `id` is an import.
    fn paste(&self, editor: &mut Editor, table: &Table, text: &str) {
        if sheet::has_header(text) {
            return editor.lab.table = Some(("what was copied".to_owned(), text.to_owned()));
        }
        let [rows, columns] = self.ranges();
        let keys: Vec<_> = (rows.start..table.len()).map(|row| table.row(row).key.clone()).collect();
        let fields: Vec<_> =
            table.choice.columns[columns.start..].iter().map(|column| field(column).cloned()).collect();
        match sheet::block(text, &editor.project(), &keys, &fields, [rows.len(), columns.len()]) {
            Ok(edits) => apply(editor, "Paste", &edits),
            Err(error) => editor.notices.error(format!("Nothing was pasted: {error}.")),
        }
    }
}

fn apply(editor: &mut Editor, verb: &str, edits: &Edits) {
    match edits.applied_to(editor.document.source(), editor.document.resolved()) {
        Ok(changed) => editor.replace_source(&format!("{verb} {}", counted(edits.list.len(), "cell")), changed),
        Err(errors) => editor.notices.error(format!("Nothing was changed. {}.", errors[0])),
    }
}

fn heading(
    ui: &Ui,
    rect: Rect,
    response: egui::Response,
    column: Option<&Column>,
    columns: &[Column],
    sort: &(Option<Column>, bool),
) -> egui::Response {
    let name = column.map_or("Name".to_owned(), title);
    let arrow = if sort.1 { ICON_ARROW_DOWNWARD } else { ICON_ARROW_UPWARD }.codepoint;
    let brief = column.map_or(name.clone(), |column| brief_title(column, columns));
    let text = if sort.0.as_ref() == column { format!("{brief}\u{a0}{arrow}") } else { brief };
    let (visuals, area) = (ui.visuals(), rect.shrink2(vec2(2.0, 2.0)));
    if response.hovered() {
        ui.painter().rect_filled(rect, 2, visuals.widgets.hovered.weak_bg_fill);
    }
    let mut job =
        egui::text::LayoutJob::simple(text, FontId::proportional(11.0), visuals.strong_text_color(), area.width());
    (job.wrap.max_rows, job.halign) = (2, if column.is_some() { egui::Align::Max } else { egui::Align::Min });
    let galley = ui.painter().layout_job(job);
    let left = if column.is_some() { area.right() } else { area.left() };
    ui.painter().galley(egui::pos2(left, area.bottom() - galley.size().y), galley, visuals.text_color());
    as_button(&response, || format!("Sort the table by {name}"));
    response.on_hover_text(match column {
        Some(Column::Derived(derived)) => format!("{name}\n{}", derived.about()),
        Some(column) => column.header(),
        None => name,
    })
}

impl Editor {
    /// Makes one step of a project that was changed apart. A playtest hears of it though a field still has the keys.
    pub(super) fn replace_source(&mut self, label: &str, changed: sandtable_content::Source) {
        self.document.replace(label, changed);
        self.tune_playtest();
    }
}
