//! What checking the project finds. Clicking a row goes to its cause.

use egui::{RichText, Ui};
use sandtable_content::{DefKey, Id, Kind, Problem};

use super::{ROW, scrolling};
use crate::{
    editor::Editor,
    widgets::{advice, list_row, named, problem_icon, quoted},
};

pub(super) fn show(ui: &mut Ui, editor: &mut Editor) {
    let problems = editor.document.resolved().problems();
    if problems.is_empty() {
        return advice(ui, "No problems. The project is checked again after every change.");
    }
    let mut chosen = None;
    scrolling().show_rows(ui, ROW, problems.len(), |ui, rows| {
        for problem in &problems[rows] {
            let place = RichText::new(format!("{}:{}", problem.file, problem.line)).weak();
            let cause = problem.path.as_ref().map_or_else(
                || problem.message.clone(),
                |path| format!("{}: {}", editor.describe(path), problem.message),
            );
            let row =
                named(list_row(ui, false, (problem_icon(ui, problem), place, quoted(&cause))), &problem.to_string());
            if row.on_hover_text(problem.to_string()).clicked() {
                chosen = Some(problem.clone());
            }
        }
    });
    if let Some(problem) = chosen {
        go_to_cause(editor, &problem);
    }
}

fn go_to_cause(editor: &mut Editor, problem: &Problem) {
    if let Some(path) = &problem.path {
        // A patch is no definition of its own, and neither is a mod's place in the list.
        let is_shown = |(key, _): (DefKey, _)| editor.document.source().has(&key);
        if !DefKey::split(path).is_some_and(is_shown) || path.starts_with(&"project.mods".into()) {
            return editor.wanted_panels.push(super::Panel::Mods);
        }
        return editor.go_to(path);
    }
    if let [folder @ .., "levels", level, _] = &problem.file.split('/').collect::<Vec<_>>()[..]
        && let Ok(level) = Id::new(level).map(|id| id.within(folder.last().unwrap_or(&"")))
    {
        editor.go_to(&DefKey::new(Kind::Level, level).path());
    }
    match problem.cell {
        Some(cell) => editor.viewport.bring_into_view(glam::UVec2::from(cell).as_vec2() + 0.5),
        None => {
            let file = editor
                .document
                .folder
                .as_ref()
                .map_or_else(|| problem.file.clone().into(), |folder| folder.root().join(&problem.file));
            let advice = "Sandtable leaves that file as it is. Mend it in a text editor, and it is read again.";
            editor.notices.lasting(format!(
                "{}, line {}: {}.\n{advice}",
                file.display(),
                problem.line,
                problem.message
            ));
        }
    }
}
