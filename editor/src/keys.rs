//! Which keys ask for which action: those of the table, unless the designer has chosen others.

use std::{collections::BTreeMap, sync::Arc};

use egui::{Context, Event, Key, KeyboardShortcut, Modifiers};
use serde::{Deserialize, Serialize};

use crate::{
    actions::{Action, Menu},
    editor::Editor,
    focus::MENU_KEY,
    viewport::STEERING_KEYS,
};

pub(crate) const DIGITS: [Key; 9] =
    [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6, Key::Num7, Key::Num8, Key::Num9];

/// The keys that differ from the table's, by the names of their actions.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Keymap(Arc<BTreeMap<String, Vec<KeyboardShortcut>>>);

impl Keymap {
    /// It is kept in the context, so that any control can show its key.
    pub fn of(ctx: &Context) -> Self {
        ctx.data(|data| data.get_temp(egui::Id::unique("keymap"))).unwrap_or_default()
    }

    pub fn store(self, ctx: &Context) {
        ctx.data_mut(|data| data.insert_temp(egui::Id::unique("keymap"), self));
    }

    pub fn keys(&self, action: Action) -> &[KeyboardShortcut] {
        self.0.get(&format!("{action:?}")).map_or(action.describe().keys, Vec::as_slice)
    }

    /// Its first key, or nothing.
    pub fn describe(&self, ctx: &Context, action: Action) -> String {
        self.keys(action).first().map(|keys| ctx.format_shortcut(keys)).unwrap_or_default()
    }

    /// Gives the actions that the keys were taken from.
    pub fn bind(&mut self, action: Action, keys: Vec<KeyboardShortcut>) -> Vec<Action> {
        let loses = |other: &Action| *other != action && self.keys(*other).iter().any(|key| keys.contains(key));
        let losers: Vec<Action> = Action::ALL.iter().copied().filter(loses).collect();
        for &loser in &losers {
            self.set(loser, self.keys(loser).iter().copied().filter(|key| !keys.contains(key)).collect());
        }
        self.set(action, keys);
        losers
    }

    fn set(&mut self, action: Action, keys: Vec<KeyboardShortcut>) {
        let (chosen, name) = (Arc::make_mut(&mut self.0), format!("{action:?}"));
        _ = if keys == action.describe().keys { chosen.remove(&name) } else { chosen.insert(name, keys) };
    }

    fn action_for(&self, pressed: KeyboardShortcut) -> Option<Action> {
        Action::ALL.iter().copied().find(|&action| self.keys(action).contains(&pressed))
    }
}

/// The keys that an event stands for. The window turns the clipboard's keys into events of their own.
pub(crate) fn pressed_in(event: &Event) -> Option<KeyboardShortcut> {
    let (held, key) = match *event {
        Event::Key { key, modifiers, pressed: true, .. } => (modifiers, key),
        Event::Cut => (Modifiers::COMMAND, Key::X),
        Event::Copy => (Modifiers::COMMAND, Key::C),
        Event::Paste(_) | Event::PasteImage(_) => (Modifiers::COMMAND, Key::V),
        _ => return None,
    };
    // Outside macOS, Ctrl is reported as both.
    Some(KeyboardShortcut::new(Modifiers { ctrl: held.ctrl && !held.command, mac_cmd: false, ..held }, key))
}

/// What a key does that no action can have.
pub(crate) fn fixed_use(keys: KeyboardShortcut) -> Option<&'static str> {
    match keys.logical_key {
        _ if keys == MENU_KEY => Some("stands for a right-click"),
        Key::Space if keys.modifiers.is_none() => Some("pans the map"),
        Key::Tab | Key::Enter if !keys.modifiers.command => Some("works the controls"),
        key if DIGITS.contains(&key) && [Modifiers::NONE, Modifiers::COMMAND].contains(&keys.modifiers) => {
            Some("is for cards and stored stamps")
        }
        _ => None,
    }
}

impl Editor {
    /// While text is being typed, only keys that type nothing count. While a hero is played, its keys are its own.
    pub fn read_keys(&mut self, is_typing: bool) {
        let (keymap, is_steering) = (Keymap::of(&self.ctx), self.hero().is_some());
        let has_focus = self.ctx.memory(|memory| memory.focused().is_some());
        let events: Vec<Event> =
            self.ctx.input(|input| input.events.iter().filter(|it| pressed_in(it).is_some()).cloned().collect());
        for (keys, event) in events.iter().filter_map(|event| Some((pressed_in(event)?, event))) {
            let (key, has_command) = (keys.logical_key, keys.modifiers.command);
            if is_steering && !has_command && STEERING_KEYS.iter().any(|(steering, _)| steering.contains(&key)) {
                continue;
            }
            if let Event::Paste(text) = event {
                self.read_clipboard(text);
            }
            let is_for_stamps = fixed_use(keys).is_some() && !is_typing && self.play.live().is_none();
            match (DIGITS.iter().position(|digit| *digit == key).filter(|_| is_for_stamps), keymap.action_for(keys)) {
                (Some(index), _) if has_command => self.store_stamp(index + 1),
                (Some(index), _) => self.recall_stamp(index + 1),
                // The arrows belong to a control that has the keyboard.
                (_, Some(action)) if has_focus && action.describe().menu == Menu::Nudge => {}
                (_, Some(action)) if !is_typing || works_in_text(action, keys) => self.actions.push(action),
                _ => {}
            }
        }
    }
}

fn works_in_text(action: Action, keys: KeyboardShortcut) -> bool {
    use Action::*;
    let types_nothing = keys.modifiers.command || (Key::F1..=Key::F35).contains(&keys.logical_key);
    let is_not_about_text = matches!(action.describe().menu, Menu::File | Menu::Help)
        || matches!(action, Play | Pause | Step | StepBack | Stop | Find | FindCommand | NextPanel | PreviousPanel);
    types_nothing && is_not_about_text
}
