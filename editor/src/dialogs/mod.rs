//! The prompts that help with editing: finding things, the keys, resizing, going to a cell and naming a prefab.

mod finder;
mod findings;
mod keys;
mod resize;

use egui::Ui;
use glam::IVec2;
use sandtable_content::{DefKey, Id, Kind};

use crate::{
    editor::Editor,
    prompts::{Prompt, buttons},
    widgets::{is_entered, named},
};

pub(crate) enum Dialog {
    Finder(finder::Finder),
    Keys(keys::Sheet),
    Resize(resize::Resize),
    GoTo(String),
    Prefab(String),
}

impl From<Dialog> for Prompt {
    fn from(dialog: Dialog) -> Self {
        Self::Dialog(dialog)
    }
}

impl Dialog {
    pub fn find_command(editor: &Editor) -> Self {
        let commands = findings::commands(editor);
        Self::Finder(finder::Finder::new(&editor.ctx, "Find a command, a panel or a recent project", || commands))
    }

    pub fn find_in_project(editor: &Editor) -> Self {
        let (source, project) = (editor.document.source().clone(), editor.project());
        let list = move || findings::contents(&source, &project);
        Self::Finder(finder::Finder::new(&editor.ctx, "Find a name, a field, a value or a note", list))
    }

    pub fn is_waiting(&self) -> bool {
        matches!(self, Self::Finder(finder) if finder.is_searching())
    }

    pub fn keys() -> Self {
        Self::Keys(keys::Sheet::default())
    }

    pub fn resize(editor: &Editor) -> Self {
        Self::Resize(resize::Resize::new(editor))
    }

    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor) {
        match self {
            Self::Finder(finder) => finder.show(ui, editor),
            Self::Keys(sheet) => sheet.show(ui),
            Self::Resize(resize) => resize.show(ui, editor),
            Self::GoTo(text) => go_to(ui, editor, text),
            Self::Prefab(name) => prefab(ui, editor, name),
        }
    }
}

/// A field that has the keyboard unless something else has taken it. Says whether Enter was pressed in it.
fn first_field(ui: &mut Ui, text: &mut String, name: &str, hint: &str) -> bool {
    let is_untouched = ui.memory(|memory| memory.focused().is_none());
    let field = named(ui.add(egui::TextEdit::singleline(text).hint_text(hint).desired_width(f32::INFINITY)), name);
    let is_entered = is_entered(&field);
    if ui.memory(|memory| memory.focused().is_none()) {
        field.request_focus();
        // On a slow machine, several letters come in the frame that opens the dialog.
        let typed =
            |event: &egui::Event| if let egui::Event::Text(letters) = event { Some(letters.clone()) } else { None };
        ui.input(|input| text.extend(input.events.iter().filter_map(typed).filter(|_| is_untouched)));
    }
    is_entered
}

/// Shows the button and Cancel. Says whether it, or Enter, has closed the dialog.
fn confirmed(ui: &mut Ui, verb: &str, is_valid: bool, is_entered: bool) -> bool {
    let is_confirmed = buttons(ui, &[(verb, is_valid)]).is_some() || (is_entered && is_valid);
    is_confirmed.then(|| ui.close()).is_some()
}

fn go_to(ui: &mut Ui, editor: &mut Editor, text: &mut String) {
    ui.heading("Go to a cell");
    let is_entered = first_field(ui, text, "Cell", "Column, row");
    let last = editor.no_cells().size().as_ivec2() - 1;
    let numbers = text.split([',', ';', ' ', '(', ')']).filter(|part| !part.is_empty()).map(str::parse::<f32>);
    let cell = numbers.collect::<Result<Vec<_>, _>>().ok().and_then(|numbers| <[f32; 2]>::try_from(numbers).ok());
    let cell =
        cell.map(|cell| crate::tools::cell_at(cell.into())).filter(|cell| cell.clamp(IVec2::ZERO, last) == *cell);
    ui.weak(format!("From 0, 0 at the top left to {}, {}.", last.x, last.y));
    if confirmed(ui, "Go", cell.is_some(), is_entered) {
        cell.into_iter().for_each(|cell| editor.viewport.go_to_cell(cell));
    }
}

fn prefab(ui: &mut Ui, editor: &mut Editor, name: &mut String) {
    ui.heading("Save as a prefab");
    let is_entered = first_field(ui, name, "Prefab name", "Name");
    let id = Id::from_name(name);
    let is_free = !editor.document.source().has(&DefKey::new(Kind::Level, id.clone()));
    match is_free {
        true => ui.weak("It joins the Prefabs panel, to be put down in any level."),
        false => ui.colored_label(ui.visuals().error_fg_color, format!("There is a level or a prefab “{id}” already.")),
    };
    if confirmed(ui, "Save the prefab", is_free && !name.trim().is_empty(), is_entered) {
        editor.save_prefab(&id, name.trim());
    }
}
