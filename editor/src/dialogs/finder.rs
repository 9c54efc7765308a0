//! A list that narrows as the designer types, from which Enter takes one.

use egui::{Key, Modifiers, RichText, Ui};

use super::findings::Finding;
use crate::{editor::Editor, widgets::named};

const ROWS: usize = 14;
const ROW: f32 = 22.0;

pub(crate) struct Finder {
    hint: &'static str,
    /// Each with its title and then all its words, in lower case.
    all: Vec<(Finding, String, String)>,
    typed: String,
    /// The indices of those that match, the best first.
    matches: Vec<usize>,
    chosen: usize,
    first_shown: usize,
}

impl Finder {
    pub(super) fn new(hint: &'static str, findings: Vec<Finding>) -> Self {
        let searchable = |finding: Finding| {
            let words = format!("{} {} {}", finding.title, finding.detail, finding.keywords).to_lowercase();
            let title = finding.title.to_lowercase();
            (finding, title, words)
        };
        let all = findings.into_iter().map(searchable).collect();
        let mut finder = Self { hint, all, typed: String::new(), matches: Vec::new(), chosen: 0, first_shown: 0 };
        finder.narrow();
        finder
    }

    /// Every word that is typed must be found. It counts for more in a title, and most at the start of a word there.
    fn narrow(&mut self) {
        let typed = self.typed.trim().to_lowercase();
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
        let mut ranked: Vec<_> =
            self.all.iter().enumerate().filter_map(|(index, it)| Some((misfit(it)?, index))).collect();
        ranked.sort_unstable();
        (self.matches, self.chosen, self.first_shown) = (ranked.into_iter().map(|(_, index)| index).collect(), 0, 0);
    }

    pub(super) fn show(&mut self, ui: &mut Ui, editor: &mut Editor) {
        ui.set_width(520.0);
        let steps =
            [(Key::ArrowUp, -1), (Key::ArrowDown, 1), (Key::PageUp, -(ROWS as isize)), (Key::PageDown, ROWS as isize)];
        let pressed =
            |(key, step)| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)) as isize * step;
        let step: isize = steps.into_iter().map(pressed).sum();
        let before = self.typed.clone();
        let is_entered = super::first_field(ui, &mut self.typed, "Find", self.hint);
        if self.typed != before {
            self.narrow();
        }
        self.chosen = self.chosen.saturating_add_signed(step).min(self.matches.len().saturating_sub(1));
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut list = egui::ScrollArea::vertical()
            .auto_shrink(false)
            .min_scrolled_height(ROW * ROWS as f32)
            .max_height(ROW * ROWS as f32);
        if step != 0 || self.typed != before {
            let first = self.first_shown.clamp((self.chosen + 1).saturating_sub(ROWS), self.chosen);
            list = list.vertical_scroll_offset(first as f32 * ROW);
        }
        let mut taken = is_entered.then_some(self.chosen);
        list.show_rows(ui, ROW, self.matches.len(), |ui, rows| {
            self.first_shown = rows.start;
            for row in rows {
                taken = taken.or(show_row(ui, &self.all[self.matches[row]].0, row == self.chosen).then_some(row));
            }
            if self.matches.is_empty() {
                ui.weak("Nothing has all of those words.");
            }
        });
        let taken = taken.and_then(|row| self.matches.get(row)).map(|&index| &self.all[index].0);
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
    let button = egui::Button::selectable(is_chosen, (finding.icon.codepoint, finding.title.as_str()));
    let button = button
        .right_text(RichText::new(detail).weak())
        .truncate()
        .min_size(egui::vec2(ui.available_width() - 8.0, ROW));
    named(ui.add_enabled(finding.is_enabled, button), &format!("Found: {}", finding.title)).clicked()
}

fn begins_a_word(text: &str, part: &str) -> bool {
    text.match_indices(part).any(|(start, _)| !text[..start].ends_with(char::is_alphanumeric))
}
