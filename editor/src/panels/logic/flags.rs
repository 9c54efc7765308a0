//! A row for each flag: its value during play, and links to whatever writes and reads it.

use std::collections::BTreeMap;

use egui::{Ui, vec2};
use egui_material_icons::icons::ICON_ADD;
use sandtable_content::{DefKey, FlagRole, FlagUse, Id, Kind};
use sandtable_sim::{Action, Command};

use crate::{
    circuit::emblem,
    editor::Editor,
    panels::{ROW, scrolling},
    play::Frame,
    prompts::Prompt,
    widgets::{advice, cell, counted, icon_button, kind_icon, named, with_icon},
};

/// The least that a link needs. Those that do not fit go into a menu.
const LINK_WIDTH: f32 = 150.0;

pub(super) fn show(ui: &mut Ui, editor: &mut Editor) {
    let (project, frame) = (editor.project(), editor.play.frame());
    let name_width = (ui.available_width() * 0.4).min(170.0);
    let width = (ui.available_width() - name_width - 24.0) / 2.0;
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.horizontal(|ui| {
        cell(ui, vec2(name_width, ROW), |ui| {
            ui.strong("Flags");
            if icon_button(ui, ICON_ADD, "Add a flag").clicked() {
                editor.prompt = Some(Prompt::create(Kind::Flag.plural().into()));
            }
        });
        ["Written by", "Read by"]
            .into_iter()
            .for_each(|title| _ = cell(ui, vec2(width, ROW), |ui| _ = ui.strong(title)));
    });
    if project.flags.is_empty() {
        return advice(
            ui,
            "There is no flag yet. Take the Logic tool (L) to place blocks and drag wires between them.",
        );
    }
    let mut uses = BTreeMap::<_, Vec<&FlagUse>>::new();
    for usage in project.flag_uses(&editor.level) {
        uses.entry((&usage.flag, usage.role == FlagRole::Reads)).or_default().push(usage);
    }
    scrolling().id_salt("flags").show_rows(ui, ROW, project.flags.len(), |ui, rows| {
        for id in project.flags.keys().skip(rows.start).take(rows.len()) {
            ui.horizontal(|ui| {
                cell(ui, vec2(name_width, ROW), |ui| flag(ui, editor, frame.as_deref(), id));
                for (noun, reads) in [("writer", false), ("reader", true)] {
                    let uses = uses.get(&(id, reads)).map_or(&[][..], Vec::as_slice);
                    cell(ui, vec2(width, ROW), |ui| _ = ui.push_id((id, reads), |ui| links(ui, editor, noun, uses)));
                }
            });
        }
    });
}

fn flag(ui: &mut Ui, editor: &mut Editor, frame: Option<&Frame>, id: &Id) {
    let key = DefKey::new(Kind::Flag, id.clone());
    let title = editor.project().title(&key);
    if let Some((frame, flag)) = frame.and_then(|frame| Some((frame, frame.rules.flags.key(id)?))) {
        // While the match is paused, a flip waits for the next tick, and must be seen.
        let flipped = frame.waiting.iter().rev().find_map(|command| match &command.action {
            Action::Flag { name, value } if name == id.as_str() => Some(*value),
            _ => None,
        });
        let mut value = flipped.unwrap_or(frame.world.flag(flag));
        if named(ui.checkbox(&mut value, ""), &format!("Flip {title}")).on_hover_text("Flips it in the match").changed()
        {
            editor.play.command(Command { team: None, action: Action::Flag { name: id.to_string(), value } });
        }
    }
    if ui.add(egui::Button::new(title).frame_when_inactive(false).truncate()).clicked() {
        editor.go_to(&key.path());
    }
}

fn links(ui: &mut Ui, editor: &mut Editor, noun: &str, uses: &[&FlagUse]) {
    let fitting = (ui.available_width() / LINK_WIDTH) as usize;
    if uses.is_empty() {
        ui.weak("Nothing");
    } else if uses.len() <= fitting {
        let width = ui.available_width() / uses.len() as f32 - ui.spacing().item_spacing.x;
        uses.iter().for_each(|usage| _ = ui.allocate_ui(vec2(width, ROW), |ui| link(ui, editor, usage)));
    } else {
        ui.menu_button(counted(uses.len(), noun), |ui| {
            egui::ScrollArea::vertical().max_height(300.0).show_rows(ui, ROW, uses.len(), |ui, rows| {
                ui.set_width(240.0);
                uses[rows].iter().for_each(|usage| link(ui, editor, usage))
            })
        });
    }
}

fn link(ui: &mut Ui, editor: &mut Editor, usage: &FlagUse) {
    let level = editor.level().unwrap_or_default();
    let verb = match usage.role {
        FlagRole::Reads => "Read",
        FlagRole::Sets => "Set",
        FlagRole::Resets => "Reset",
    };
    let (icon, text) = match (usage.block().and_then(|id| level.blocks.get(id)), DefKey::split(&usage.path)) {
        (Some(block), _) => {
            (emblem(block.does.name()).0, format!("{verb} at {}, {}", block.at[0].0.floor(), block.at[1].0.floor()))
        }
        (None, Some((key, _))) => (kind_icon(key.kind), format!("{verb} by {}", editor.project().title(&key))),
        (None, None) => return,
    };
    let button = named(ui.add(egui::Button::new(with_icon(icon, &text)).truncate()), &text);
    if button.on_hover_text(editor.describe(&usage.path)).clicked() {
        editor.go_to(&usage.path);
    }
}
