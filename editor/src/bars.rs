//! The menu and transport bar above the panels, and the status bar below them.

use egui::{Align, Layout, RichText, Ui};
use egui_material_icons::icons::ICON_HISTORY;
use sandtable_content::{DefKey, Kind};

use crate::{
    actions::{Action, Menu},
    editor::Editor,
    panels::Panel,
    play::Speed,
    widgets::{action_button, action_item, clock, counted, named, problem_icon, with_icon},
};

pub(crate) fn top(ui: &mut Ui, editor: &mut Editor) {
    egui::Panel::top("top bar").show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.set_height(26.0);
            ui.allocate_ui(egui::vec2(340.0, 26.0), |ui| egui::MenuBar::new().ui(ui, |ui| menus(ui, editor)));
            for action in [Action::Undo, Action::Redo] {
                action_button(ui, editor, action);
            }
            ui.separator();
            level_picker(ui, editor);
            ui.separator();
            transport(ui, editor);
            crate::audio::controls(ui, editor);
            crate::panels::edited_mod_reminder(ui, editor);
        });
    });
}

fn menus(ui: &mut Ui, editor: &mut Editor) {
    ui.spacing_mut().button_padding.x = 6.0;
    for menu in Menu::ALL.into_iter().filter(|&menu| menu != Menu::Nudge) {
        let title = format!("{menu:?}");
        let button = ui.menu_button(&title, |ui| {
            // The longest menus are taller than a small window.
            let room = ui.ctx().content_rect().height() - 50.0;
            egui::ScrollArea::vertical()
                .max_height(room)
                .min_scrolled_height(room)
                .show(ui, |ui| items(ui, editor, menu));
        });
        let button = named(button.response, &format!("{title} menu"));
        if menu == Menu::File {
            editor.focus.add_stop(button.id, ui.clip_rect());
        }
    }
}

fn items(ui: &mut Ui, editor: &mut Editor, menu: Menu) {
    for &action in Action::ALL.iter().filter(|action| action.describe().menu == menu) {
        if action.begins_a_group() {
            ui.add(egui::Separator::default().spacing(3.0));
        }
        action_item(ui, editor, action);
        if action == Action::Open {
            recent_projects(ui, editor);
        }
    }
}

fn recent_projects(ui: &mut Ui, editor: &mut Editor) {
    let menu = ui.menu_button(with_icon(ICON_HISTORY, "Open recent"), |ui| {
        for folder in editor.preferences.recent.clone() {
            if ui.button(folder.display().to_string()).clicked() {
                editor.open_recent(folder);
            }
        }
        if editor.preferences.recent.is_empty() {
            ui.weak("Projects that you open or save are listed here.");
        } else if ui.button("Clear this list").clicked() {
            editor.preferences.recent.clear();
        }
    });
    named(menu.response, "Open recent");
}

fn level_picker(ui: &mut Ui, editor: &mut Editor) {
    let project = editor.project();
    let title = |id: &sandtable_content::Id| project.title(&DefKey::new(Kind::Level, id.clone()));
    let picker = egui::ComboBox::from_id_salt("level")
        .width(150.0)
        .truncate()
        .selected_text(title(&editor.level))
        .show_ui(ui, |ui| {
            for id in project.levels.keys() {
                if ui.selectable_label(*id == editor.level, title(id)).clicked() {
                    editor.show_level(id);
                }
            }
        });
    named(picker.response, "Level").on_hover_text("The level on the map");
}

fn transport(ui: &mut Ui, editor: &mut Editor) {
    for action in [Action::Play, Action::Pause, Action::Step, Action::Stop] {
        action_button(ui, editor, action);
    }
    let picker = egui::ComboBox::from_id_salt("speed")
        .width(64.0)
        .selected_text(editor.play.speed.to_string())
        .show_ui(ui, |ui| {
            for speed in Speed::ALL {
                if ui.selectable_label(speed == editor.play.speed, speed.to_string()).clicked() {
                    editor.play.set_speed(speed);
                }
            }
        });
    named(picker.response, "Playtest speed").on_hover_text("How fast the playtest runs");
    let seed = egui::DragValue::new(&mut editor.play.seed).prefix("Seed ").speed(0.1);
    named(ui.add(seed), "Seed").on_hover_text(
        "The same seed and the same commands give the same match. A new seed counts from the next Play.",
    );
}

pub(crate) fn status(ui: &mut Ui, editor: &mut Editor, shows_map: bool, frame_seconds: Option<f32>) {
    egui::Panel::bottom("status bar").show(ui, |ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let mut facts = Vec::new();
            facts.extend(editor.viewport.cursor.map(|at| format!("cell {}, {}", at.x.floor(), at.y.floor())));
            facts.extend(editor.dragged_size().map(|size| format!("{} × {}", size.x, size.y)));
            if let Some(frame) = editor.play.live().and_then(|session| session.frame.as_ref()) {
                let tick = frame.world.tick();
                facts.push(format!("{} (tick {})", clock(frame.rules.seconds(tick)), tick.0));
                facts.push(counted(frame.world.units().len(), "unit"));
            }
            facts.extend(frame_seconds.map(|seconds| format!("frame {:.1} ms", seconds * 1000.0)));
            ui.weak(facts.join("   ·   "));
            if let [worst, ..] = editor.document.resolved().problems() {
                let content =
                    (problem_icon(ui, worst), counted(editor.document.resolved().problems().len(), "problem"));
                if ui.add(egui::Button::new(content).frame_when_inactive(false)).clicked() {
                    editor.wanted_panels.push(Panel::Problems);
                }
            }
            ui.add_space(16.0);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(egui::Label::new(RichText::new(hint(editor, shows_map)).weak()).truncate())
            });
        });
    });
}

fn hint(editor: &Editor, shows_map: bool) -> String {
    if !shows_map {
        return "Rest the pointer on a control to see what it does".to_owned();
    }
    let keys = editor.viewport.key_cursor().map(|_| "The arrows move the cursor, and Enter is its button · ");
    keys.unwrap_or_default().to_owned() + &editor.tool_hint()
}
