//! Whatever a designer does on the map, undo takes back to the byte.

use egui::{Key, Modifiers, PointerButton};
use proptest::prelude::*;

use crate::driver::Driver;

#[path = "../seeded.rs"]
mod seeded;

const NONE: Modifiers = Modifiers::NONE;
const SHIFT: Modifiers = Modifiers::SHIFT;
const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = CTRL.plus(SHIFT);

#[rustfmt::skip]
const TOOLS: [(Modifiers, Key); 18] = [
    (NONE, Key::S), (NONE, Key::R), (NONE, Key::R), (NONE, Key::W), (SHIFT, Key::S), (NONE, Key::B), (SHIFT, Key::B),
    (NONE, Key::P), (SHIFT, Key::P), (NONE, Key::F), (NONE, Key::E), (NONE, Key::U), (NONE, Key::I), (NONE, Key::G),
    (NONE, Key::L), (NONE, Key::N), (CTRL, Key::V), (CTRL, Key::V),
];

#[rustfmt::skip]
const KEYS: [(Modifiers, Key); 22] = [
    (CTRL, Key::X), (CTRL, Key::C), (CTRL, Key::C), (CTRL_SHIFT, Key::V), (CTRL, Key::D), (NONE, Key::Delete), (NONE, Key::X),
    (NONE, Key::Z), (NONE, Key::M), (NONE, Key::D), (NONE, Key::Equals), (NONE, Key::ArrowUp), (SHIFT, Key::ArrowLeft),
    (CTRL, Key::A), (CTRL, Key::I), (NONE, Key::Escape), (CTRL, Key::Z), (CTRL, Key::Y), (CTRL_SHIFT, Key::D),
    (CTRL_SHIFT, Key::J), (CTRL_SHIFT, Key::ArrowDown), (CTRL, Key::PageDown),
];

const COMMANDS: [&str; 6] =
    ["crop selection", "crop contents", "merge layer", "delete layer", "snap grid", "save prefab"];

/// A tool, a drag with it, and then a key or a command.
#[derive(Clone, Debug)]
struct Move {
    tool: (Modifiers, Key),
    held: Modifiers,
    button: PointerButton,
    /// As shares of the level's size.
    through: Vec<[f32; 2]>,
    key: (Modifiers, Key),
    command: Option<&'static str>,
}

fn moves() -> impl Strategy<Value = Vec<Move>> {
    use prop::sample::select;
    let held = select(&[NONE, NONE, NONE, NONE, SHIFT, CTRL, Modifiers::ALT][..]);
    let button = prop_oneof![5 => Just(PointerButton::Primary), 1 => Just(PointerButton::Secondary)];
    let through = prop::collection::vec([0.0..1.02f32, 0.0..1.02f32], 1..4);
    let parts = (
        select(&TOOLS[..]),
        held,
        button,
        through,
        select(&KEYS[..]),
        prop::option::weighted(0.15, select(&COMMANDS[..])),
    );
    let one = parts.prop_map(|(tool, held, button, through, key, command)| Move {
        tool,
        held,
        button,
        through,
        key,
        command,
    });
    prop::collection::vec(one, 20..30)
}

fn press(editor: &mut Driver, (modifiers, key): (Modifiers, Key)) {
    editor.harness.key_press_modifiers(modifiers, key);
    editor.harness.step();
}

fn make(editor: &mut Driver, step: &Move, number: usize) {
    press(editor, step.tool);
    let size = editor.app().document().project().levels["main"].cells().map(|side| side as f32);
    let places: Vec<_> = step.through.iter().map(|share| [share[0] * size[0], share[1] * size[1]]).collect();
    editor.queue_stroke(step.held, step.button, &places);
    if step.button == PointerButton::Secondary {
        // It may have opened a menu.
        press(editor, (NONE, Key::Escape));
    }
    press(editor, step.key);
    if let Some(command) = step.command {
        press(editor, (CTRL_SHIFT, Key::P));
        for text in [command.to_owned(), format!("piece {number}")] {
            editor.harness.run_steps(2);
            editor.harness.event(egui::Event::Text(text));
            press(editor, (NONE, Key::Enter));
        }
        press(editor, (NONE, Key::Escape));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..seeded::seeded(6) })]

    #[test]
    fn any_work_with_the_tools_is_undone_and_redone_exactly(template in prop::sample::select(&["arena", "dungeon", "survivor",  "tower-defense"][..]), moves in moves()) {
        let mut editor = Driver::open(&format!("example:{template}"));
        let head = |editor: &Driver| editor.app().document().history().head();
        // The files at each point of the history that a move has ended on.
        let mut states = std::collections::BTreeMap::from([(0, editor.files())]);
        for (number, step) in moves.iter().enumerate() {
            let before = head(&editor);
            make(&mut editor, step, number);
            // What an undo has passed may since have been replaced.
            states.retain(|&steps, _| steps == 0 || steps + usize::from(step.key == (CTRL, Key::Z)) <= before);
            states.entry(head(&editor)).or_insert_with(|| editor.files());
        }
        let (steps, end) = (head(&editor), editor.files());
        prop_assert!(steps >= 8, "only {:?}", editor.history());

        for (&wanted, state) in states.iter().rev() {
            (wanted..head(&editor)).for_each(|_| press(&mut editor, (CTRL, Key::Z)));
            prop_assert!(editor.files() == *state, "at step {wanted} of {:?}", editor.history());
        }
        prop_assert!(head(&editor) == 0 && !editor.app().document().has_unsaved_changes());
        (0..steps).for_each(|_| press(&mut editor, (CTRL, Key::Y)));
        prop_assert!(editor.files() == end);
    }
}
