//! A list that narrows as the designer types, from which Enter takes one.

use egui::{Key, Modifiers, RichText, Ui};

use super::findings::Finding;
use crate::{
    editor::Editor,
    jobs::Job,
    widgets::{giving_way, named},
};

const ROWS: usize = 14;
const ROW: f32 = 22.0;

/// More are listed by typing more.
const MOST_MATCHES: usize = 500;

/// Each finding with its title and then all its words, in lower case.
type Index = Vec<(Finding, String, String)>;

/// A large project has a million findings, so they are listed, searched and dropped on other threads.
pub(crate) struct Finder {
    hint: &'static str,
    /// While it is not with the search.
    index: Option<Index>,
    search: Job<(Index, Vec<Finding>)>,
    typed: String,
    searched: String,
    /// The best first.
    matches: Vec<Finding>,
    chosen: usize,
    first_shown: usize,
    is_entered: bool,
}

impl Drop for Finder {
    fn drop(&mut self) {
        self.index.take().into_iter().for_each(|index| _ = std::thread::spawn(move || drop(index)));
    }
}

/// Every word that is typed must be found. It counts for more in a title, and most at the start of a word there.
fn search(index: Index, typed: &str) -> (Index, Vec<Finding>) {
    let typed = typed.to_lowercase();
    let wanted: Vec<&str> = typed.split_whitespace().collect();
    let misfit = |(finding, title, words): &(Finding, String, String)| {
        let cost = |word: &&str| match words.contains(word) {
            false => None,
            _ if begins_a_word(title, word) => Some(0),
            _ if begins_a_word(words, word) => Some(1),
            _ => Some(if title.contains(word) { 2 } else { 3 }),
        };
        let cost: usize = wanted.iter().map(cost).sum::<Option<_>>()?;
        Some((!finding.is_enabled, cost, finding.depth, if wanted.is_empty() { 0 } else { title.len() }))
    };
    let mut ranked: Vec<_> = index.iter().enumerate().filter_map(|(place, it)| Some((misfit(it)?, place))).collect();
    ranked.sort_unstable();
    let matches = ranked.into_iter().take(MOST_MATCHES).map(|(_, place)| index[place].0.clone()).collect();
    (index, matches)
}

impl Finder {
    pub(super) fn new(
        ctx: &egui::Context,
        hint: &'static str,
        list: impl FnOnce() -> Vec<Finding> + Send + 'static,
    ) -> Self {
        let searchable = |finding: Finding| {
            let words = format!("{} {} {}", finding.title, finding.detail, finding.keywords).to_lowercase();
            let title = finding.title.to_lowercase();
            (finding, title, words)
        };
        let search = Job::start(ctx, move || search(list().into_iter().map(searchable).collect(), ""));
        let (index, typed, searched, matches) = Default::default();
        Self { hint, index, search, typed, searched, matches, chosen: 0, first_shown: 0, is_entered: false }
    }

    pub(super) fn is_searching(&self) -> bool {
        self.search.is_running()
    }

    /// Says whether there are new matches.
    fn catch_up(&mut self, ctx: &egui::Context) -> bool {
        let found = self.search.poll().map(|(index, matches)| {
            (self.index, self.matches, self.chosen, self.first_shown) = (Some(index), matches, 0, 0);
        });
        if let Some(index) = self.index.take_if(|_| self.typed != self.searched) {
            let typed = self.typed.clone();
            (self.searched, self.search) = (typed.clone(), Job::start(ctx, move || search(index, &typed)));
        }
        found.is_some()
    }

    pub(super) fn show(&mut self, ui: &mut Ui, editor: &mut Editor) {
        ui.set_width(520.0);
        let steps =
            [(Key::ArrowUp, -1), (Key::ArrowDown, 1), (Key::PageUp, -(ROWS as isize)), (Key::PageDown, ROWS as isize)];
        let pressed =
            |(key, step)| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)) as isize * step;
        let step: isize = steps.into_iter().map(pressed).sum();
        self.is_entered |= super::first_field(ui, &mut self.typed, "Find", self.hint);
        let is_new = self.catch_up(ui.ctx());
        self.chosen = self.chosen.saturating_add_signed(step).min(self.matches.len().saturating_sub(1));
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut list = egui::ScrollArea::vertical()
            .auto_shrink(false)
            .min_scrolled_height(ROW * ROWS as f32)
            .max_height(ROW * ROWS as f32);
        if step != 0 || is_new {
            let first = self.first_shown.clamp((self.chosen + 1).saturating_sub(ROWS), self.chosen);
            list = list.vertical_scroll_offset(first as f32 * ROW);
        }
        let mut taken = (!self.is_searching() && std::mem::take(&mut self.is_entered)).then_some(self.chosen);
        list.show_rows(ui, ROW, self.matches.len(), |ui, rows| {
            self.first_shown = rows.start;
            for row in rows {
                taken = taken.or(show_row(ui, &self.matches[row], row == self.chosen).then_some(row));
            }
            if self.matches.is_empty() {
                ui.weak(if self.is_searching() { "Searching…" } else { "Nothing has all of those words." });
            }
        });
        let taken = taken.and_then(|row| self.matches.get(row));
        if let Some(finding) = taken.filter(|finding| finding.is_enabled) {
            finding.follow(editor);
            ui.close();
        }
    }
}

/// Says whether it was clicked.
fn show_row(ui: &mut Ui, finding: &Finding, is_chosen: bool) -> bool {
    const MOST_LETTERS: usize = 36;
    let mut detail: String =
        finding.detail.chars().take(MOST_LETTERS).map(|it| if it == '\n' { ' ' } else { it }).collect();
    detail.extend(finding.detail.chars().nth(MOST_LETTERS).map(|_| '…'));
    let button = egui::Button::selectable(is_chosen, giving_way((finding.icon.codepoint, finding.title.as_str())));
    let button = button
        .right_text(RichText::new(detail).weak())
        .truncate()
        .min_size(egui::vec2(ui.available_width() - 8.0, ROW));
    named(ui.add_enabled(finding.is_enabled, button), &format!("Found: {}", finding.title)).clicked()
}

fn begins_a_word(text: &str, part: &str) -> bool {
    text.match_indices(part).any(|(start, _)| !text[..start].ends_with(char::is_alphanumeric))
}
