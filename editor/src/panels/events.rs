//! What has happened in the playtest, in order. Clicking a row goes there, and selects its unit.

use std::sync::{Arc, Mutex, Weak};

use egui::{RichText, Ui};
use sandtable_sim::{Event, Ticks, graph::GraphEvent, history::Record};

use super::{ROW, scrolling};
use crate::{
    editor::{Editor, Selection},
    play::{event_words::describe, lock},
    widgets::{advice, list_row, named},
};

const GROUPS: [&str; 6] = ["Plays", "Spawns", "Deaths", "Resources", "Match", "Logic"];

#[derive(Default)]
pub(super) struct Events {
    hidden: [bool; GROUPS.len()],
    search: String,
    /// The numbers of the log's entries that pass the filter, and how many entries have been looked at.
    shown: (Vec<usize>, usize),
    /// The run that `shown` is of.
    run: Weak<Mutex<Record>>,
}

fn group(event: &Event) -> usize {
    match event {
        Event::Play { .. } | Event::Upgrade(_) | Event::Sell(_) | Event::Refused(_) => 0,
        Event::Graph(GraphEvent::Build { .. }) => 0,
        Event::Spawn(_) | Event::Surface(_) | Event::Transform(_) => 1,
        Event::Death(_) | Event::DeathStep { .. } | Event::Exit(_) => 2,
        Event::Grant { .. } | Event::Pickup(_) => 3,
        Event::Signal(_) | Event::Flag { .. } | Event::Oscillation(_) => 5,
        _ => 4,
    }
}

impl Events {
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor) {
        let Some(frame) = editor.play.recorded() else {
            return advice(
                ui,
                "Press Play (F5). Every play, spawn and death is listed here, with the steps of each death.",
            );
        };
        let mut is_stale = !std::mem::replace(&mut self.run, Arc::downgrade(&frame.record)).ptr_eq(&self.run);
        ui.horizontal(|ui| {
            for (name, is_hidden) in GROUPS.into_iter().zip(&mut self.hidden) {
                if named(ui.selectable_label(!*is_hidden, name), &format!("Show {name}")).clicked() {
                    (*is_hidden, is_stale) = (!*is_hidden, true);
                }
            }
            is_stale |= named(
                ui.add(egui::TextEdit::singleline(&mut self.search).hint_text("Filter").desired_width(160.0)),
                "Filter events",
            )
            .changed();
        });
        let record = lock(&frame.record);
        let (log, rules, search) = (&record.log, &*record.rules, self.search.to_lowercase());
        let (shown, seen) = &mut self.shown;
        if is_stale {
            (*shown, *seen) = (Vec::new(), 0);
        }
        let passes = |event: &Event| {
            !self.hidden[group(event)] && (search.is_empty() || describe(event, rules).to_lowercase().contains(&search))
        };
        shown.drain(..shown.partition_point(|&number| number < log.first));
        shown.extend(((*seen).max(log.first)..log.end()).filter(|&number| passes(&log.entry(number).1)));
        *seen = log.end();

        if shown.is_empty() {
            return advice(ui, "No event passes the filter yet.");
        }
        let mut clicked = None;
        ui.spacing_mut().item_spacing.y = 0.0;
        scrolling().stick_to_bottom(true).show_rows(ui, ROW, shown.len(), |ui, rows| {
            for (tick, event) in shown[rows].iter().map(|&number| log.entry(number)) {
                let (unit, text) = (event.unit(), describe(event, rules));
                let time = RichText::new(format!("{:>7.2} s ", rules.seconds(*tick))).monospace().weak();
                let words = if *tick < frame.world.tick() {
                    RichText::new(&text)
                } else {
                    RichText::new(&text).weak().italics()
                };
                let is_selected = unit.is_some_and(|unit| editor.selection == Selection::Live(unit.id, unit.kind));
                if named(list_row(ui, is_selected, (time, words)), text.trim()).clicked() {
                    clicked = Some((*tick, unit.copied()));
                }
            }
        });
        if let Some((tick, unit)) = clicked {
            editor.seek(tick + Ticks(1));
            if let Some(unit) = unit {
                editor.selection = Selection::Live(unit.id, unit.kind);
                editor.viewport.bring_into_view(unit.at);
            }
        }
    }
}
