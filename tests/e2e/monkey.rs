//! Random clicks, drags, keys and outside edits in the real editor.
//!
//! `SANDTABLE_MONKEY=FROM..TO` plays other seeds, of 500 actions each.

use egui::{Event, Key, Modifiers, PointerButton, Pos2, accesskit::Role};
use egui_kittest::kittest::{By, Queryable};
use fastrand::Rng;

use crate::{binary::Shell, driver::Driver};

const TEMPLATES: [&str; 7] = ["tower-defense", "arena", "dungeon", "conquest", "survivor", "siege", "blank"];
const TYPED: [&str; 12] = ["0", "1", "7", "64", "-3", "0,5", "*2", "imp", "Ünï 名", " ", "a.b", "e"];
/// These open another project or none, after which there is nothing to undo.
const LEAVING: [&str; 5] = ["New project", "Quit", "Discard changes", "Reload from disk", "Open recent"];

struct Monkey {
    editor: Driver,
    shell: Shell,
    random: Rng,
}

impl Monkey {
    fn control(&mut self, roles: &[Role]) -> Option<egui::Rect> {
        let is_fair = |label: &str| !LEAVING.iter().any(|leaving| label.contains(leaving));
        let wanted = By::new().predicate(|node| {
            roles.contains(&node.role()) && !node.is_disabled() && node.label().is_some_and(|it| is_fair(&it))
        });
        let screen = self.editor.harness.ctx.content_rect();
        let mut places: Vec<_> = self
            .editor
            .harness
            .query_all(wanted)
            .map(|node| node.rect())
            .filter(|rect| screen.contains(rect.center()))
            .collect();
        // The last are those of a menu or a prompt, if one is open.
        let skipped = if self.random.u8(..3) == 0 { places.len().saturating_sub(8) } else { 0 };
        self.random.choice(places.split_off(skipped))
    }

    fn within(&mut self, rect: egui::Rect) -> Pos2 {
        rect.lerp_inside(egui::vec2(self.random.f32(), self.random.f32()))
    }

    fn drag(&mut self, from: Pos2, to: Pos2) {
        let button = if self.random.u8(..8) == 0 { PointerButton::Secondary } else { PointerButton::Primary };
        self.editor.button(from, button, true);
        self.editor.button(to, button, false);
    }

    fn key(&mut self, modifiers: Modifiers, key: Key) {
        if !(modifiers.command && [Key::N, Key::Q, Key::R].contains(&key)) {
            self.editor.harness.key_press_modifiers(modifiers, key);
        }
    }

    fn edit_outside(&mut self) {
        let files: Vec<_> = self
            .editor
            .files()
            .into_iter()
            .filter(|(name, _)| !name.ends_with("svg") && name != "project.ron")
            .collect();
        let (name, mut bytes) = self.random.choice(files).unwrap();
        let path = self.shell.path("game").join(name);
        match self.random.u8(..6) {
            0 => return drop(std::fs::remove_file(path)),
            1 => bytes.truncate(bytes.len() / 2),
            _ => bytes.iter_mut().filter(|byte| **byte == b'5').take(1).for_each(|byte| *byte = b'6'),
        }
        _ = std::fs::write(path, bytes);
    }

    fn act(&mut self) {
        match self.random.u16(..1000) {
            ..400
                if let Some(rect) = self.control(&[
                    Role::Button,
                    Role::CheckBox,
                    Role::ComboBox,
                    Role::Tab,
                    Role::TextInput,
                    Role::SpinButton,
                ]) =>
            {
                self.drag(rect.center(), rect.center());
            }
            ..500 if let Some(rect) = self.control(&[Role::Slider]) => {
                let [from, to] = [(); 2].map(|()| self.within(rect));
                self.drag(from, to);
            }
            0..680 => {
                let map = self
                    .editor
                    .harness
                    .query_by_label("Map view")
                    .map_or(self.editor.harness.ctx.content_rect(), |node| node.rect());
                let [from, to] = [(); 2].map(|()| self.within(map));
                let is_click = self.random.bool();
                self.drag(from, if is_click { from } else { to });
            }
            680..760 => {
                self.editor.harness.event(Event::Text(self.random.choice(TYPED).unwrap().to_owned()));
                self.key(Modifiers::NONE, Key::Enter);
            }
            760..860 => {
                let modifiers = self
                    .random
                    .choice([Modifiers::NONE, Modifiers::NONE, Modifiers::SHIFT, Modifiers::COMMAND])
                    .unwrap();
                let key = *self.random.choice(Key::ALL).unwrap();
                self.key(modifiers, key);
            }
            860..940 => {
                let key = self
                    .random
                    .choice([Key::F5, Key::F7, Key::F8, Key::F8, Key::Escape, Key::Escape, Key::Delete])
                    .unwrap();
                self.key(Modifiers::NONE, key);
            }
            940..995 => {
                let key = self.random.choice([Key::Z, Key::Z, Key::Z, Key::Y, Key::S]).unwrap();
                self.key(Modifiers::COMMAND, key);
            }
            _ => self.edit_outside(),
        }
        self.editor.harness.step();
    }
}

#[test]
fn nothing_panics_and_undoing_everything_restores_the_start() {
    let asked = std::env::var("SANDTABLE_MONKEY");
    let (seeds, actions) = asked.as_deref().map_or(("0..3", 120), |seeds| (seeds, 500));
    let [from, to] = <[&str; 2]>::from(seeds.split_once("..").unwrap()).map(|seed| seed.parse::<usize>().unwrap());
    let survives = |seed: usize| {
        let shell = Shell::with_game(TEMPLATES[seed % TEMPLATES.len()]);
        let editor = Driver::open_at_home(shell.path("game").to_str().unwrap(), Some(shell.path("home")));
        let (start, mut monkey) = (editor.files(), Monkey { editor, shell, random: Rng::with_seed(seed as u64) });
        (0..actions).for_each(|_| monkey.act());
        let document = monkey.editor.harness.state_mut().document_mut();
        println!("seed {seed}: {} steps", document.history().len());
        document.go_to(0);
        let undone = document.source().files();
        assert_eq!(start.keys().chain(undone.keys()).find(|file| start.get(*file) != undone.get(*file)), None);
        assert!(!monkey.shell.path("home/faults").exists(), "a playtest has panicked");
    };
    let failures: Vec<_> = (from..to).filter(|&seed| std::panic::catch_unwind(|| survives(seed)).is_err()).collect();
    assert!(failures.is_empty(), "these seeds fail: {failures:?}");
}
