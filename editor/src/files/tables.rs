//! Tables of stats that the designer picks or drops.

use std::path::PathBuf;

use anyhow::Context;

use super::{Question, file_name};
use crate::{editor::Editor, panels::Panel};

impl Editor {
    pub fn ask_for_table(&mut self) {
        self.ask(Question::TableToImport, Self::preview_table);
    }

    pub fn preview_table(&mut self, file: PathBuf) {
        let name = file_name(&file);
        let read = move || sandtable_content::read_text(&file).with_context(|| file.display().to_string());
        self.in_background(read, |editor, text| {
            editor.lab.table = Some((name, text));
            editor.wanted_panels.push(Panel::Stats);
        });
    }
}
