//! The present run, how it goes with other seeds, and the runs that were pinned for comparing.

use egui::Ui;
use egui_material_icons::icons::{ICON_CLOSE, ICON_PUSH_PIN};
use sandtable_content::{DefKey, Kind};

use super::scrolling;
use crate::{
    editor::Editor,
    play::{Request, SEEDS, lock, words},
    widgets::{icon_button, named, with_icon},
};

pub(super) fn show(ui: &mut Ui, editor: &mut Editor) {
    scrolling().show(ui, |ui| {
        present(ui, editor);
        settings(ui, editor);
        ui.separator();
        pinned(ui, editor);
    });
}

fn present(ui: &mut Ui, editor: &mut Editor) {
    let Some(frame) = editor.play.recorded() else {
        ui.weak("Press Play (F5). Pin a run here to keep its curves in the plots of later ones.");
        return;
    };
    ui.horizontal(|ui| {
        if named(ui.button(with_icon(ICON_PUSH_PIN, "Pin this run")), "Pin this run").clicked() {
            let name = (1..)
                .map(|number| format!("Run {number}"))
                .find(|name| editor.play.pinned.iter().all(|run| run.name != *name));
            editor.play.send(Request::Pin(name.unwrap_or_default()));
        }
        ui.strong(words::ending(&lock(&frame.record)));
        if let Some(spread) = frame.bands.as_ref().and_then(|bands| bands.spread()) {
            ui.add(egui::Label::new(format!("· {}", words::odds(&spread))).truncate());
        }
    });
}

fn settings(ui: &mut Ui, editor: &mut Editor) {
    let mut settings = editor.play.settings;
    ui.horizontal(|ui| {
        ui.checkbox(&mut settings.plays_other_seeds, "Bands").on_hover_text(format!(
            "While the run is paused or over, play it with {SEEDS} other seeds. A band behind each curve holds four in five of them."
        ));
        ui.add_space(12.0);
ui.weak("Memory for rewinding");
        let memory = egui::DragValue::new(&mut settings.memory_mib).range(32..=65_536).update_while_editing(false);
        named(ui.add(memory.suffix(" MiB")), "Memory for rewinding");
    });
    if std::mem::replace(&mut editor.play.settings, settings) != settings {
        editor.play.send(Request::Settings(settings));
    }
}

fn pinned(ui: &mut Ui, editor: &mut Editor) {
    let (mut compared, has_run) = (None, editor.play.recorded().is_some());
    editor.play.pinned.retain_mut(|run| {
        let row = |ui: &mut Ui| {
            named(ui.checkbox(&mut run.is_plotted, ""), &format!("Plot {}", run.name))
                .on_hover_text("Draw its curves in the plots");
            named(ui.add(egui::TextEdit::singleline(&mut run.name).desired_width(150.0)), "Name of the run");
            let is_comparable = has_run && run.recipe.start.rules().level == editor.level;
            let compare = named(
                ui.add_enabled(is_comparable, egui::Button::new("Compare")),
                &format!("Compare with {}", run.name),
            );
            if compare
                .on_hover_text("Show its units as ghosts, and sum up the difference")
                .on_disabled_hover_text("Play its level first")
                .clicked()
            {
                compared = Some(run.recipe.clone());
            }
            let is_kept = !icon_button(ui, ICON_CLOSE, &format!("Unpin {}", run.name)).clicked();
            ui.label(words::ending(&lock(&run.record)));
            let (rules, seed) = (run.recipe.start.rules(), run.recipe.start.seed());
            ui.weak(format!("{}, seed {seed}", rules.project.title(&DefKey::new(Kind::Level, rules.level.clone()))));
            is_kept
        };
        ui.horizontal(row).inner
    });
    if let Some(recipe) = compared {
        editor.play.send(Request::CompareWith(Some(Box::new(recipe))));
    }
}
