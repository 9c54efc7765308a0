//! The manual, which is the `docs` folder, built in.

use egui::Ui;
use egui_commonmark::{CommonMarkCache, CommonMarkViewer};

use super::scrolling;

macro_rules! pages {
    ($(($title:literal, $file:literal),)*) => {
        &[$(($title, $file, include_str!(concat!(env!("SANDTABLE_MANUAL"), "/", $file)))),*]
    };
}

/// Each one's title, file and text.
const PAGES: &[(&str, &str, &str)] = pages![
    ("Tutorial", "tutorial.md"),
    ("Editor", "editor.md"),
    ("Time machine", "time-machine.md"),
    ("Lab", "lab.md"),
    ("Stats", "stats.md"),
    ("Rules", "rules.md"),
    ("Cards", "cards.md"),
    ("Towers", "towers.md"),
    ("Graphs", "graphs.md"),
    ("Heroes", "heroes.md"),
    ("Dungeons", "dungeons.md"),
    ("Mods", "mods.md"),
    ("Packs", "packs.md"),
    ("Embedding", "embedding.md"),
    ("Fields", "fields.md"),
    ("Keys", "keys.md"),
    ("Files", "files.md"),
    ("Saving", "saving.md"),
    ("Limits", "limits.md"),
    ("Command line", "command-line.md"),
];

#[derive(Default)]
pub(super) struct Manual {
    page: usize,
    cache: CommonMarkCache,
}

impl Manual {
    pub fn show(&mut self, ui: &mut Ui) {
        ui.horizontal_wrapped(|ui| {
            for (index, (title, file, _)) in PAGES.iter().copied().enumerate() {
                if ui.selectable_label(self.page == index, title).clicked()
                    || self.cache.get_link_hook(file) == Some(true)
                {
                    self.page = index;
                }
                self.cache.add_link_hook(file);
            }
        });
        ui.separator();
        let text = PAGES[self.page].2;
        scrolling().id_salt(self.page).show(ui, |ui| {
            ui.set_max_width(ui.available_width().min(760.0) - 12.0);
            CommonMarkViewer::new().show(ui, &mut self.cache, text);
        });
    }
}
