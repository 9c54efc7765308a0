//! Every step since the project was opened. Clicking one goes back, or forward, to it.

use egui::{RichText, Ui};

use super::{ROW, scrolling};
use crate::{
    editor::Editor,
    widgets::{advice, list_row},
};

pub(super) fn show(ui: &mut Ui, editor: &mut Editor) {
    let history = editor.document.history();
    if history.is_empty() {
        return advice(ui, "Each change that you make is listed here. Click one to go back to it.");
    }
    let mut chosen = None;
    scrolling().stick_to_bottom(true).show_rows(ui, ROW, history.len() + 1, |ui, rows| {
        for done in rows {
            let label = done
                .checked_sub(1)
                .and_then(|index| history.get_entry(index))
                .map_or_else(|| "As opened".to_owned(), ToString::to_string);
            let is_on_disk = history.saved() == Some(done) && editor.document.folder.is_some();
            let text = RichText::new(if is_on_disk { format!("{label}  (saved)") } else { label });
            if list_row(ui, done == history.head(), if done > history.head() { text.weak().italics() } else { text })
                .clicked()
            {
                chosen = Some(done);
            }
        }
    });
    if let Some(done) = chosen {
        editor.document.go_to(done);
    }
}
