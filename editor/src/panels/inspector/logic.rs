//! What the inspector offers for a block or a room, above its fields.

use egui::Ui;
use egui_material_icons::icons::{ICON_CONTENT_COPY, ICON_PERSON_ADD};
use sandtable_content::{
    Id,
    defs::{Block, Function, Output},
};

use crate::{
    editor::Editor,
    play::Frame,
    tools::Tool,
    widgets::{counted, named, with_icon},
};

pub(super) fn block(ui: &mut Ui, editor: &mut Editor, id: &Id, block: &Block) {
    if let Some(state) = editor.play.frame().and_then(|frame| state_of(&frame, id, block)) {
        ui.strong(state);
    } else if block.does == Function::Fight {
        let mobs = editor.level().unwrap_or_default().mobs.values().filter(|mob| *mob.fight == *id).count();
        ui.horizontal(|ui| {
            let button = egui::Button::new(with_icon(ICON_PERSON_ADD, "Drop mobs"));
            if named(ui.add(button.selected(editor.tools.active == Tool::Mob)), "Drop mobs").clicked() {
                editor.drop_mobs_for(id.clone());
            }
            ui.weak(format!("It has {}.", counted(mobs, "mob")));
        });
    }
    let mut pauses = editor.play.pauses_at.contains(id);
    if ui.checkbox(&mut pauses, "Pause when it fires").changed() {
        let others = editor.play.pauses_at.iter().filter(|other| *other != id);
        editor.play.set_pauses(others.chain(pauses.then_some(id)).cloned().collect());
    }
    ui.separator();
}

fn state_of(frame: &Frame, id: &Id, block: &Block) -> Option<String> {
    let key = frame.rules.logic.blocks.key(id)?;
    let is_on = frame.world.is_on(key, Output::Main);
    let state = match &block.does {
        Function::Counter(counter) => &format!("at {} of {}", frame.world.count(key), counter.target.0),
        Function::Fight if is_on => "won",
        Function::Fight if frame.world.is_on(key, Output::Started) => "being fought",
        Function::Fight => "waiting for power",
        Function::Door(door) if door.starts_open != is_on => "open",
        Function::Door(_) => "shut",
        _ if is_on => "on",
        _ => "off",
    };
    Some(format!("It is {state}."))
}

pub(super) fn room(ui: &mut Ui, editor: &mut Editor) {
    let Some(room) = editor.selected_room().filter(|_| editor.play.live().is_none()) else { return };
    let button = egui::Button::new(with_icon(ICON_CONTENT_COPY, "Copy this room"));
    let button = named(ui.add(button.selected(editor.tools.active == Tool::Paste)), "Copy this room");
    if button.on_hover_text("With its tiles, walls, units, blocks and wires").clicked() {
        editor.take_up_room(room);
    }
    ui.separator();
}
