//! The values that a designer edits: the plan's own, then a row for each of its waves.

use egui::{RichText, Ui, vec2};
use egui_material_icons::icons::{ICON_ADD, ICON_CLOSE};
use sandtable_content::{DefKey, FieldPath, Kind, defs::WavePlan};

use crate::{
    definitions::schedule_wave,
    editor::Editor,
    focus::context_menu,
    panels::inspector::Form,
    prompts::Prompt,
    widgets::{cell, icon_button, named, with_icon},
};

/// A narrower panel scrolls sideways.
pub(super) const WIDTH: f32 = 700.0;
const NUMBER: f32 = 54.0;
const PICKER: f32 = 124.0;
const PLAN_NUMBER: f32 = 80.0;

/// Each column's heading and field.
const PLAN: [(&str, &str); 6] = [
    ("Start", "start"),
    ("Interval", "interval"),
    ("Last (0: none)", "last_wave"),
    ("Units", "base_amount"),
    ("Unit growth", "amount_growth"),
    ("Level growth", "level_growth"),
];
const REWARD: [(&str, &str); 2] = [("Reward", "amount"), ("Reward growth", "growth")];
const SCHEDULE: [(&str, &str); 3] = [("First", "first"), ("Period", "period"), ("Priority", "priority")];
const WAVE: [(&str, &str); 6] = [
    ("Amount", "amount_factor"),
    ("Level +", "level_bonus"),
    ("Length", "length_factor"),
    ("Delay", "spawn_delay"),
    ("Window", "spawn_window"),
    ("One kind", "single_type"),
];

pub(super) fn show(ui: &mut Ui, editor: &mut Editor, plan: &WavePlan) {
    let (source, path) = (editor.snapshot(), editor.level_path().join("wave_plan"));
    let form = &mut Form::loose(editor, &source);
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing = vec2(4.0, 2.0);
        let height = ui.available_height() * 0.25;
        growth(ui, form, &path, plan);
        ui.add_space(2.0);
        ui.horizontal(|ui| {
            cell(ui, vec2(PICKER, 14.0), |ui| add_menu(ui, form.editor));
            SCHEDULE.iter().chain(&WAVE).for_each(|(title, _)| _ = heading(ui, title, NUMBER));
        });
        let rows = egui::ScrollArea::vertical().id_salt("schedule").max_height(height).auto_shrink([false, true]);
        rows.show_rows(ui, ui.spacing().interact_size.y, plan.waves.len(), |ui, rows| {
            for index in rows {
                let wave = DefKey::new(Kind::Wave, plan.waves[index].wave.0.clone());
                ui.push_id(index, |ui| ui.horizontal(|ui| row(ui, form, &path.join("waves").join(index), &wave)));
            }
        });
    });
}

fn heading(ui: &mut Ui, title: &str, width: f32) -> egui::Response {
    let label = egui::Label::new(RichText::new(title).small().weak()).sense(egui::Sense::CLICK);
    cell(ui, vec2(width, 14.0), |ui| ui.add(label)).inner
}

fn growth(ui: &mut Ui, form: &mut Form, path: &FieldPath, plan: &WavePlan) {
    let reward =
        REWARD.iter().filter(|_| plan.reward.is_some()).map(|(title, field)| (title, path.join("reward").join(field)));
    ui.horizontal_top(|ui| {
        for (title, path) in PLAN.iter().map(|(title, field)| (title, path.join(field))).chain(reward) {
            ui.vertical(|ui| {
                context_menu(&heading(ui, title, PLAN_NUMBER), |ui| form.field_menu(ui, &path));
                form.cell(ui, &path, PLAN_NUMBER);
            });
        }
        if plan.reward.is_none() {
            ui.vertical(|ui| {
                heading(ui, "Reward", PLAN_NUMBER);
                if ui.button("Add a reward").clicked() {
                    form.switch_on(&path.join("reward"));
                }
            });
        }
    });
}

fn row(ui: &mut Ui, form: &mut Form, entry: &FieldPath, wave: &DefKey) {
    form.cell(ui, &entry.join("wave"), PICKER);
    SCHEDULE.iter().for_each(|(_, field)| form.cell(ui, &entry.join(field), NUMBER));
    if form.source.has(wave) {
        WAVE.iter().for_each(|(_, field)| form.cell(ui, &wave.path().join(field), NUMBER));
    }
    if icon_button(ui, ICON_CLOSE, &format!("Take {} out of the plan", form.editor.project().title(wave))).clicked() {
        form.remove("Remove", entry);
    }
}

pub(super) fn add_menu(ui: &mut Ui, editor: &mut Editor) {
    let menu = ui.menu_button(with_icon(ICON_ADD, "Add a wave"), |ui| {
        if ui.button("A new wave…").clicked() {
            editor.prompt = Some(Prompt::create(Kind::Wave.plural().into()));
        }
        let (project, level, path) = (editor.project(), editor.level().unwrap_or_default(), editor.level_path());
        egui::ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
            for id in project.waves.keys() {
                let title = project.title(&DefKey::new(Kind::Wave, id.clone()));
                let label = format!("Add {title} to the plan");
                if named(ui.button(title), &label).clicked() {
                    editor.edit(&label, |source| schedule_wave(source, &path, &level, id));
                }
            }
        });
    });
    named(menu.response, "Add a wave");
}
