//! While the map has the keyboard, the arrows move a cursor from cell to cell and Enter is its button.

use egui::{Event, EventFilter, Key, Rect, Response, StrokeKind, Ui};
use glam::Vec2;

use super::{STEERING_KEYS, Viewport};
use crate::{
    editor::Editor,
    focus::is_menu_key_in,
    theme::{HIGHLIGHT, color32},
    tools::{Tool, ToolInput},
};

/// Cells that an arrow moves with Shift.
const STRIDE: f32 = 5.0;

#[derive(Default)]
pub(super) struct KeyCursor {
    /// The middle of a cell. It is kept while the keyboard is elsewhere.
    place: Option<Vec2>,
    is_active: bool,
    is_pressed: bool,
}

impl Viewport {
    pub fn is_held_by_key(&self) -> bool {
        self.key_cursor.is_pressed
    }

    pub fn key_cursor(&self) -> Option<Vec2> {
        self.key_cursor.place.filter(|_| self.key_cursor.is_active)
    }
}

/// What the keys of this frame would be if a mouse had done it.
pub(super) fn inputs(ui: &Ui, editor: &mut Editor, map: &Response, size: Vec2) -> Vec<ToolInput> {
    if ui.input(|input| input.pointer.any_pressed()) {
        map.surrender_focus();
    }
    let has_something_to_cancel = editor.tools.active != Tool::Select || editor.play.card.is_some();
    let viewport = &mut editor.viewport;
    let cursor = &mut viewport.key_cursor;
    cursor.is_active = map.has_focus() && !viewport.is_covered;
    if !cursor.is_active {
        return Vec::from_iter(std::mem::take(&mut cursor.is_pressed).then_some(ToolInput::Release));
    }
    let escape = has_something_to_cancel;
    let own_keys = EventFilter { horizontal_arrows: true, vertical_arrows: true, escape, tab: false };
    ui.memory_mut(|memory| memory.set_focus_lock_filter(map.id, own_keys));
    let on_map = |place: Vec2| place.floor().min(size - 1.0).max(Vec2::ZERO) + 0.5;
    let (mut place, mut inputs) = (on_map(cursor.place.unwrap_or(viewport.camera.centre)), Vec::new());
    for event in ui.input(|input| input.events.clone()) {
        let Event::Key { key, pressed, modifiers, .. } = event else { continue };
        let way = STEERING_KEYS.iter().find(|([_, arrow], _)| *arrow == key).map(|(_, way)| *way);
        if let Some(way) = way.filter(|_| pressed && !modifiers.command) {
            place = on_map(place + way * if modifiers.shift { STRIDE } else { 1.0 });
            inputs.push(ToolInput::Move(place, egui::Modifiers::NONE));
        } else if key == Key::Enter && std::mem::replace(&mut cursor.is_pressed, pressed) != pressed {
            inputs.push(if pressed { ToolInput::Press(place, modifiers) } else { ToolInput::Release });
        }
    }
    if is_menu_key_in(map) {
        inputs.extend([ToolInput::Pick(place), ToolInput::Release]);
    }
    if cursor.place.replace(place) != Some(place) {
        viewport.bring_into_view(place);
    }
    inputs
}

pub(super) fn draw(ui: &Ui, viewport: &Viewport) {
    let Some(place) = viewport.key_cursor() else { return };
    let cell = Rect::from_center_size(viewport.screen_position(place), egui::Vec2::splat(viewport.zoom().max(10.0)));
    for stroke in [(4.0, egui::Color32::BLACK), (2.0, color32(HIGHLIGHT))] {
        ui.painter_at(viewport.rect).rect_stroke(cell, 2, stroke, StrokeKind::Middle);
    }
}
