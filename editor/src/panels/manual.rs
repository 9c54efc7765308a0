//! The manual, which is the `docs` folder, built in.

use egui::Ui;
use egui_commonmark::{CommonMarkCache, CommonMarkViewer};

use super::scrolling;

macro_rules! pages {
    ($($title:literal $file:literal,)*) => {
        &[$(($title, $file, include_str!(concat!(env!("SANDTABLE_MANUAL"), "/", $file)))),*]
    };
}

/// Each one's title, file and text.
pub const PAGES: &[(&str, &str, &str)] = pages![
    "Tutorial" "tutorial.md",
    "Editor" "editor.md",
    "Map editing" "map-editing.md",
    "Tilesets" "tilesets.md",
    "Importing" "importing.md",
    "Time machine" "time-machine.md",
    "Lab" "lab.md",
    "Stats" "stats.md",
    "Rules" "rules.md",
    "Cards" "cards.md",
    "Towers" "towers.md",
    "Crowds" "crowds.md",
    "Heroes" "heroes.md",
    "Dungeons" "dungeons.md",
    "Graphs" "graphs.md",
    "Siege" "siege.md",
    "Mods" "mods.md",
    "Packs" "packs.md",
    "Embedding" "embedding.md",
    "Command line" "command-line.md",
    "Commands" "commands.md",
    "Fields" "fields.md",
    "Keys" "keys.md",
    "Files" "files.md",
    "Saving" "saving.md",
    "Limits" "limits.md",
    "Installing" "installing.md",
    "Performance" "performance.md",
    "Architecture" "architecture.md",
];

#[derive(Default)]
pub(super) struct Manual {
    page: usize,
    /// The page as the viewer is given it, once it has been opened.
    text: Option<String>,
    cache: CommonMarkCache,
}

/// What a link calls a heading, as on GitHub.
pub fn anchor_of(heading: &str) -> String {
    let words = heading.trim_start_matches('#').trim().to_lowercase();
    words
        .chars()
        .filter(|&letter| letter.is_alphanumeric() || " -_".contains(letter))
        .collect::<String>()
        .replace(' ', "-")
}

/// Where the links in a text lead.
pub fn links_in(text: &str) -> impl Iterator<Item = &str> {
    text.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0))
}

/// The viewer needs an anchor on each heading, and does not wrap the cells of a table.
fn for_the_viewer(text: &str) -> String {
    const WIDEST_ROW: usize = 100;
    let lines: Vec<&str> = text.lines().collect();
    let block = |lines: &[&str]| match lines {
        [heading] if heading.starts_with("##") => format!("{heading} {{#{}}}\n", anchor_of(heading)),
        [header, _, rows @ ..] if rows.iter().any(|row| row.len() > WIDEST_ROW) => as_list(header, rows),
        lines => lines.join("\n") + "\n",
    };
    lines.chunk_by(|a, b| a.starts_with('|') && b.starts_with('|')).map(block).collect()
}

fn as_list(header: &str, rows: &[&str]) -> String {
    let cells = |row: &str| -> Vec<String> {
        row.split(" |").map(|cell| cell.trim_start_matches('|').trim().replace("\\|", "|")).collect()
    };
    let header = cells(header.trim_end_matches(" |"));
    let item = |row: &&str| {
        let (first, rest) = (cells(row).remove(0), header.iter().zip(cells(row)).skip(1));
        let rest = rest.filter(|(_, cell)| !cell.is_empty());
        let rest = rest
            .map(|(name, cell)| if header.len() > 2 { format!(" — *{name}:* {cell}") } else { format!(" — {cell}") });
        format!("- {first}{}\n", rest.collect::<String>())
    };
    format!("*{}*\n\n{}", header.join(" — "), rows.iter().map(item).collect::<String>())
}

impl Manual {
    pub fn show(&mut self, ui: &mut Ui) {
        let mut wanted = self.cache.link_hooks().iter().find_map(|(link, is_clicked)| is_clicked.then(|| link.clone()));
        ui.horizontal_wrapped(|ui| {
            for (index, (title, file, _)) in PAGES.iter().copied().enumerate() {
                if ui.selectable_label(self.page == index, title).clicked() {
                    wanted = Some(file.to_owned());
                }
            }
        });
        ui.separator();
        if let Some(link) = wanted.or_else(|| self.text.is_none().then(String::new)) {
            self.follow(&link);
        }
        scrolling().id_salt(self.page).show(ui, |ui| {
            let pages = |key| ui.input_mut(|input| input.count_and_consume_key(egui::Modifiers::NONE, key)) as f32;
            let turned = pages(egui::Key::PageUp) - pages(egui::Key::PageDown);
            if turned != 0.0 {
                ui.scroll_with_delta(egui::Vec2::Y * turned * ui.clip_rect().height() * 0.9);
            }
            ui.set_max_width(ui.available_width().min(760.0) - 12.0);
            let text = self.text.as_deref().unwrap_or_default();
            CommonMarkViewer::new().enable_scroll_to_heading(true).show(ui, &mut self.cache, text);
        });
    }

    fn follow(&mut self, link: &str) {
        let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
        self.page = PAGES.iter().position(|(_, own, _)| *own == file).unwrap_or(self.page);
        let text = PAGES[self.page].2;
        self.text = Some(for_the_viewer(text));
        self.cache.link_hooks_clear();
        links_in(text).filter(|link| !link.contains("://")).for_each(|link| self.cache.add_link_hook(link));
        self.cache.scroll_to_heading(&egui::Id::NULL, Some(anchor.to_owned()));
    }
}
