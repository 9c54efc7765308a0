//! The blocks that have fired in the playtest, and the chain of changes that led to one of them.

use egui::{RichText, Ui};
use sandtable_sim::{
    Event, Rules, Ticks,
    logic::{Signal, SignalId},
};

use crate::{
    editor::Editor,
    panels::{ROW, scrolling},
    play::lock,
    widgets::{advice, list_row, named},
};

/// The most firings that are listed, and the most links of a chain.
const MOST: usize = 200;

#[derive(Default)]
pub(super) struct Firings {
    /// Without one, the latest is explained.
    chosen: Option<SignalId>,
}

impl Firings {
    pub fn show(&mut self, list: &mut Ui, chain: &mut Ui, editor: &mut Editor) {
        let Some(frame) = editor.play.frame() else { return };
        let record = lock(&frame.record);
        let (log, rules) = (&record.log, &*frame.rules);
        let newest_first = (log.first..log.end()).rev().filter_map(|number| match *log.entry(number) {
            // After a rewind, the log goes on past the moment that is shown.
            (tick, Event::Signal(signal)) if tick < frame.world.tick() => Some((tick, signal)),
            _ => None,
        });
        let fired: Vec<_> = newest_first.clone().filter(|(_, signal)| signal.is_on).take(MOST).collect();
        let explained = fired.iter().find(|(_, signal)| Some(signal.id) == self.chosen).or(fired.first());
        // A cause is older than what it causes, so one walk back through the log finds them all.
        let mut older = newest_first;
        let mut causes: Vec<_> = std::iter::successors(explained.copied(), |(_, signal)| {
            signal.cause.and_then(|cause| older.find(|(_, earlier)| earlier.id == cause))
        })
        .take(MOST)
        .collect();
        causes.reverse();
        let explained = explained.map(|(_, signal)| signal.id);
        drop(record);

        list.strong("Fired, the latest first");
        chain.strong("What led to it");
        if fired.is_empty() {
            return advice(list, "No block has fired yet.");
        }
        let firing = rows(list, rules, "Firing", &fired, explained);
        let link = rows(chain, rules, "Cause", &causes, None);
        if let Some(signal) = firing {
            self.chosen = (self.chosen != Some(signal.id)).then_some(signal.id);
        }
        if let Some(signal) = firing.or(link) {
            editor.go_to(&editor.block_path(rules.logic.blocks.id(signal.block)));
        }
    }
}

/// Gives the one that was clicked.
fn rows(
    ui: &mut Ui,
    rules: &Rules,
    noun: &str,
    signals: &[(Ticks, Signal)],
    marked: Option<SignalId>,
) -> Option<Signal> {
    let mut clicked = None;
    ui.spacing_mut().item_spacing.y = 0.0;
    scrolling().id_salt(noun).show_rows(ui, ROW, signals.len(), |ui, rows| {
        for (tick, signal) in &signals[rows] {
            let (time, text) = (format!("{:>6.1} s ", rules.seconds(*tick)), signal.describe(rules));
            let row = list_row(ui, marked == Some(signal.id), (RichText::new(time).monospace().small().weak(), &text));
            if named(row, &format!("{noun}: {text}")).on_hover_text(&text).clicked() {
                clicked = Some(*signal);
            }
        }
    });
    clicked
}
