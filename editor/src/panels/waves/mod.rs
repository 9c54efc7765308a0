//! The open level's wave plan: its values, what each wave number resolves to, and how hard that is.

mod outlook;
mod plan;
mod table;
mod timeline;

use std::sync::Arc;

use egui::Ui;
use sandtable_content::Kind;

use crate::{
    editor::Editor,
    widgets::{advice, problem_icon, quoted},
};
use outlook::Outlook;

#[derive(Default)]
pub(super) struct Waves {
    /// As of the last time that the project had no errors.
    outlook: Option<Outlook>,
    /// How many times more wave numbers were asked for.
    extensions: u32,
}

impl Waves {
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor) {
        let level = editor.level().unwrap_or_default();
        let Some(wave_plan) = &level.wave_plan else {
            advice(ui, "This level has no wave plan. Adding a wave makes one, for a team that no person plays.");
            ui.vertical_centered(|ui| plan::add_menu(ui, editor));
            return;
        };
        // Bars that float are hidden at rest, and then nothing says that a list goes on.
        ui.spacing_mut().scroll = egui::style::ScrollStyle::solid();
        egui::ScrollArea::horizontal().auto_shrink([false, true]).show(ui, |ui| {
            ui.set_width(ui.available_width().max(plan::WIDTH));
            plan::show(ui, editor, wave_plan);
        });
        ui.separator();
        first_problem(ui, editor);
        let Some(outlook) = self.catch_up(editor) else {
            let has_errors = editor.document.resolved().errors().next().is_some();
            return advice(
                ui,
                if has_errors {
                    "Fix the errors in Problems to see what the waves come to."
                } else {
                    "Working it out…"
                },
            );
        };
        let pointed = timeline::show(ui, outlook);
        if table::show(ui, editor, outlook, pointed) {
            (self.extensions, self.outlook) = (self.extensions + 1, None);
        }
    }

    fn catch_up(&mut self, editor: &mut Editor) -> Option<&Outlook> {
        let rules = editor.preview_rules()?;
        if !self.outlook.as_ref().is_some_and(|outlook| Arc::ptr_eq(&outlook.rules, &rules)) {
            self.outlook = Outlook::new(rules, self.extensions);
        }
        self.outlook.as_ref()
    }
}

/// A wave that resolves to nothing would otherwise do so without a reason in sight.
fn first_problem(ui: &mut Ui, editor: &Editor) {
    let places = [editor.level_path().join("wave_plan"), Kind::Wave.plural().into()];
    let mut problems =
        editor.document.resolved().problems().iter().filter_map(|problem| Some((problem, problem.path.as_ref()?)));
    if let Some((problem, path)) = problems.find(|(_, path)| places.iter().any(|place| path.starts_with(place))) {
        ui.horizontal(|ui| {
            ui.label(problem_icon(ui, problem));
            ui.add(egui::Label::new(format!("{}: {}", editor.describe(path), quoted(&problem.message))).truncate());
        });
    }
}
