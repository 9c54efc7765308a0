//! The manual, which is the `docs` folder, built in.

use egui::Ui;
use egui_commonmark::{CommonMarkCache, CommonMarkViewer};

use super::scrolling;

const PAGES: &[(&str, &str)] = &[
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
            for (index, (title, file)) in PAGES.iter().copied().enumerate() {
                if ui.selectable_label(self.page == index, title).clicked()
                    || self.cache.get_link_hook(file) == Some(true)
                {
                    self.page = index;
                }
                self.cache.add_link_hook(file);
            }
        });
        ui.separator();
        let text = sandtable_assets::manual_page(PAGES[self.page].1).unwrap_or_default();
        scrolling().id_salt(self.page).show(ui, |ui| {
            ui.set_max_width(ui.available_width().min(760.0) - 12.0);
            CommonMarkViewer::new().show(ui, &mut self.cache, text);
        });
    }
}
