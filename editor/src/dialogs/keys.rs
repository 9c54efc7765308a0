//! The sheet of every key and mouse gesture, where keys are also changed.

use egui::{Align, Key, KeyboardShortcut, Layout, RichText, Ui};
use egui_material_icons::icons::{ICON_ADD, ICON_RESTART_ALT};

use crate::{
    actions::{Action, Menu},
    keys::{Keymap, fixed_use, pressed_in},
    widgets::{icon_button, named, with_icon},
};

const GESTURES: [(&str, &str); 20] = [
    ("Pan", "Middle button, or Space and drag"),
    ("Zoom", "Wheel"),
    ("Pick tiles from the map", "Right-click or right-drag"),
    ("Paint a line from the last stroke", "Shift+click"),
    ("Mix a tile into a random brush", "Shift+click in the Palette"),
    ("Store the brush's tiles, and take them up again", "Ctrl+1 to 9, and 1 to 9"),
    ("Make a shape regular, or draw it from its middle", "Shift, or Alt"),
    ("Fill the whole selection", "Shift+click"),
    ("Erase a box, or on every layer", "Right-drag, or Shift"),
    ("Add to, take from or intersect selected cells", "Shift, Ctrl, or both"),
    ("Add a thing to the selection", "Shift+click"),
    ("Select the thing underneath", "Alt+click"),
    ("Move the selected things from anywhere", "Alt+drag"),
    ("Place or move off the grid", "Ctrl"),
    ("Go from control to control, and press one", "Tab or the arrows, and Enter"),
    ("Right-click the control that has the keyboard", "Shift+F10"),
    ("Move the cursor while the map has the keyboard", "The arrows, or with Shift by five"),
    ("Click at that cursor, or drag from it", "Enter, or hold it"),
    ("Take up a card in a playtest", "1 to 9"),
    ("Steer a hero", "W, A, S, D, the arrows, or right-click"),
];

#[derive(Default)]
pub(crate) struct Sheet {
    filter: String,
    /// The action that waits for a key, and which of its keys that will be.
    listening: Option<(Action, usize)>,
    /// What the last change did besides.
    remark: String,
}

impl Sheet {
    pub(super) fn show(&mut self, ui: &mut Ui) {
        ui.set_width(560.0);
        let mut keymap = Keymap::of(ui.ctx());
        self.listen(ui, &mut keymap);
        ui.heading("Keys and mouse");
        ui.add_enabled_ui(self.listening.is_none(), |ui| {
            super::first_field(ui, &mut self.filter, "Filter the keys", "Filter")
        });
        let filter = self.filter.trim().to_lowercase();
        let fits = |text: String| text.to_lowercase().contains(&filter);
        let height = (ui.ctx().content_rect().height() - 220.0).max(120.0);
        egui::ScrollArea::vertical().auto_shrink(false).min_scrolled_height(height).max_height(height).show(ui, |ui| {
            ui.set_max_width(ui.available_width() - 12.0);
            ui.spacing_mut().item_spacing.y = 2.0;
            for menu in Menu::ALL {
                let words = |action: Action| {
                    format!("{menu:?} {} {}", action.describe().label, keymap.describe(ui.ctx(), action))
                };
                let actions: Vec<Action> =
                    Action::ALL.iter().copied().filter(|&it| it.describe().menu == menu && fits(words(it))).collect();
                heading(ui, &format!("{menu:?}"), actions.len());
                actions.into_iter().for_each(|action| self.row(ui, &mut keymap, action));
            }
            let gestures: Vec<_> = GESTURES.iter().filter(|(what, how)| fits(format!("mouse {what} {how}"))).collect();
            heading(ui, "Mouse and fixed keys", gestures.len());
            for (what, how) in gestures {
                egui::Sides::new().show(ui, |ui| ui.label(*what), |ui| ui.weak(*how));
            }
        });
        match self.listening {
            Some(_) if self.remark.is_empty() => {
                ui.strong("Press the new key. Backspace removes the key, and Esc keeps it.")
            }
            _ if self.remark.is_empty() => ui.weak("Click a key to change it."),
            _ => ui.colored_label(ui.visuals().warn_fg_color, &self.remark),
        };
        ui.horizontal(|ui| {
            if ui.button("Reset all keys").clicked() {
                (keymap, self.remark) = Default::default();
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.button("Close").clicked().then(|| ui.close()));
        });
        keymap.store(ui.ctx());
    }

    fn listen(&mut self, ui: &Ui, keymap: &mut Keymap) {
        let Some((action, index)) = self.listening else { return };
        let pressed = ui.input_mut(|input| {
            let pressed = input.events.iter().filter_map(pressed_in).find(|keys| !is_modifier(keys.logical_key));
            input.events.retain(|event| pressed_in(event).is_none() && !matches!(event, egui::Event::Text(_)));
            pressed
        });
        let (Some(pressed), mut keys) = (pressed, keymap.keys(action).to_vec()) else { return };
        if let Some(does) = fixed_use(pressed) {
            return self.remark = format!("{} {does}. Press another key.", ui.ctx().format_shortcut(&pressed));
        }
        self.listening = None;
        match (pressed.modifiers.is_none(), pressed.logical_key) {
            (true, Key::Escape) => return self.remark.clear(),
            (true, Key::Backspace) => _ = (index < keys.len()).then(|| keys.remove(index)),
            _ if keys.contains(&pressed) => {}
            _ if index < keys.len() => keys[index] = pressed,
            _ => keys.push(pressed),
        }
        self.bind(keymap, action, keys);
    }

    fn bind(&mut self, keymap: &mut Keymap, action: Action, keys: Vec<KeyboardShortcut>) {
        let losers = keymap.bind(action, keys).into_iter();
        self.remark = losers.map(|loser| format!("That key was taken from “{}”. ", loser.describe().label)).collect();
    }

    fn row(&mut self, ui: &mut Ui, keymap: &mut Keymap, action: Action) {
        let (about, keys) = (action.describe(), keymap.keys(action).to_vec());
        let label = about.label.trim_end_matches('…');
        let buttons = |ui: &mut Ui| {
            let is_adding = self.listening == Some((action, keys.len()));
            if icon_button(ui, ICON_ADD, &format!("Add a key for {label}")).clicked() {
                (self.listening, self.remark) = (Some((action, keys.len())), String::new());
            }
            for index in (0..keys.len() + usize::from(is_adding)).rev() {
                let is_listening = self.listening == Some((action, index));
                let text = keys
                    .get(index)
                    .filter(|_| !is_listening)
                    .map_or("Press a key".to_owned(), |it| ui.ctx().format_shortcut(it));
                if named(
                    ui.add(egui::Button::new(text).selected(is_listening)),
                    &format!("Key {} for {label}", index + 1),
                )
                .clicked()
                {
                    (self.listening, self.remark) = (Some((action, index)), String::new());
                }
            }
            if keys != about.keys && icon_button(ui, ICON_RESTART_ALT, &format!("Reset the keys for {label}")).clicked()
            {
                self.bind(keymap, action, about.keys.to_vec());
            }
        };
        egui::Sides::new().show(ui, |ui| ui.label(with_icon(about.icon, label)), buttons);
    }
}

fn is_modifier(key: Key) -> bool {
    ["Shift", "Control", "Alt", "Super"].iter().any(|name| key.name().starts_with(name))
}

fn heading(ui: &mut Ui, title: &str, rows: usize) {
    if rows > 0 {
        ui.add_space(6.0);
        ui.label(RichText::new(title).strong());
    }
}
