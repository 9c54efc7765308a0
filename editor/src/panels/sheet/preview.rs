//! What importing a table would change, shown before anything is.

use std::sync::Arc;

use egui::{Label, RichText, Ui};
use sandtable_content::{Kind, Source};
use sandtable_lab::sheet::{Import, path_in};

use crate::{
    editor::Editor,
    jobs::Job,
    panels::ROW,
    prompts::{buttons, modal},
    widgets::counted,
};

struct Reading {
    import: Option<Import>,
    changed: Result<Source, Vec<String>>,
}

pub(super) struct Preview {
    name: String,
    text: Arc<str>,
    adds: bool,
    /// The document's revision and the choice to add, for which it is being read or has been.
    asked: Option<(u64, bool)>,
    job: Job<Reading>,
    reading: Option<Reading>,
}

impl Preview {
    pub fn new(name: String, text: String) -> Self {
        Self { name, text: text.into(), adds: false, asked: None, job: Job::default(), reading: None }
    }

    pub fn is_waiting(&self) -> bool {
        self.job.is_running()
    }

    fn read(&mut self, editor: &Editor) {
        let question = (editor.document.revision(), self.adds);
        if self.asked.replace(question) != Some(question) {
            let (source, resolved) = (editor.document.source().clone(), editor.document.resolved().clone());
            let (text, adds) = (self.text.clone(), self.adds);
            self.reading = None;
            self.job = Job::start(&editor.ctx, move || match Import::read(&text, resolved.project(), None, adds) {
                Ok(import) => Reading { changed: import.edits.applied_to(&source, &resolved), import: Some(import) },
                Err(error) => Reading { import: None, changed: Err(vec![format!("{error:#}")]) },
            });
        }
        self.reading = self.job.poll().or(self.reading.take());
    }

    /// Gives `Some` once it is closed, with what the table was of if it was applied.
    pub fn show(&mut self, ctx: &egui::Context, editor: &mut Editor) -> Option<Option<Kind>> {
        self.read(editor);
        let modal = modal(ctx, "import a table", |ui| {
            ui.spacing_mut().item_spacing.y = 4.0;
            ui.set_width(560.0);
            ui.add(Label::new(RichText::new(format!("Import {}", self.name)).heading()).truncate());
            let can_apply = self.reading.as_ref().is_some_and(|reading| list(ui, editor, reading, &mut self.adds));
            ui.add_space(6.0);
            buttons(ui, &[("Apply the changes", can_apply)]).is_some()
        });
        let applied = self.reading.take_if(|_| modal.inner).and_then(|reading| {
            editor.replace_source(&format!("Import {}", self.name), reading.changed.ok()?);
            Some(reading.import?.kind)
        });
        modal.should_close().then_some(applied)
    }
}

/// Says whether there is anything that can be applied.
fn list(ui: &mut Ui, editor: &Editor, Reading { import, changed }: &Reading, adds: &mut bool) -> bool {
    let rows = |ui: &mut Ui, count: usize, line: &dyn Fn(usize) -> String| {
        let area = egui::ScrollArea::both().max_height(320.0).auto_shrink([false, true]);
        area.show_rows(ui, ROW - ui.spacing().item_spacing.y, count, |ui, shown| {
            shown.for_each(|index| _ = ui.add(Label::new(line(index)).extend()))
        });
    };
    if let Some(import) = import.as_ref().filter(|import| import.unknown_rows > 0 || *adds) {
        ui.checkbox(adds, format!("Make the {} that the project lacks", import.kind.plural()));
    }
    if let Err(errors) = changed {
        ui.colored_label(
            ui.visuals().error_fg_color,
            format!("Nothing can be applied, as it has {}:", counted(errors.len(), "error")),
        );
        rows(ui, errors.len(), &|index| errors[index].clone());
    }
    let Some(Import { edits, passed_over, kind, .. }) = import.as_ref().filter(|_| changed.is_ok()) else {
        return false;
    };
    let new = if edits.new.is_empty() {
        String::new()
    } else {
        format!(", and {} to make", counted(edits.new.len(), kind.noun()))
    };
    ui.strong(format!("{} to {}{new}", counted(edits.list.len(), "change"), kind.plural()));
    rows(ui, edits.new.len() + edits.list.len(), &|index| match index.checked_sub(edits.new.len()) {
        Some(index) => {
            let edit = &edits.list[index];
            format!("{}: {}", editor.describe(&path_in(&edit.key, &edit.field)), edit.in_words())
        }
        _ => format!("{}: new", edits.new[index].id),
    });
    if !passed_over.is_empty() {
        ui.weak(format!("Passed over, as they are worked out from other fields: {}", passed_over.join(", ")));
    }
    !(edits.new.is_empty() && edits.list.is_empty())
}
