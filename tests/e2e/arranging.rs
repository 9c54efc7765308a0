//! Selecting, copying and editing what is placed on the map, through the real editor.

use egui::{Event, Key, Modifiers, PointerButton::*};
use serde_json::json;

use crate::driver::Driver;

const SHIFT: Modifiers = Modifiers::SHIFT;

/// The blank template, with a wall along 1, 1 to 3, 1 and a guard under each of its ends.
fn guard_post() -> Driver {
    let mut editor = Driver::open("example:blank");
    editor.click("Paint Wall");
    editor.stroke(&[[1.5, 1.5], [3.5, 1.5]]);
    editor.create("unit", "Guard");
    editor.press(Key::U);
    editor.stroke(&[[1.5, 2.5]]);
    editor.choose("Team to place for", "Red");
    editor.stroke(&[[3.5, 2.5]]);
    editor.press(Key::S);
    editor
}

fn guards(editor: &Driver, level: &str) -> Vec<String> {
    editor.things(&format!("levels.{level}.units"), &["team", "at"])
}

fn select_the_post(editor: &mut Driver) {
    editor.press(Key::R);
    editor.stroke(&[[1.5, 1.5], [3.5, 2.5]]);
}

fn select_both_guards(editor: &mut Driver) {
    editor.stroke(&[[0.2, 3.8], [4.5, 2.0]]);
}

#[test]
fn tiles_and_things_are_cut_together_and_pasted_turned_in_another_level() {
    let mut editor = guard_post();
    select_the_post(&mut editor);
    editor.harness.event(Event::Cut);
    editor.settle();
    assert_eq!(
        (editor.drawing("main", "ground", [5, 3]), guards(&editor, "main").len()),
        (["ggggg", "g...g", "g...g"].map(String::from).into(), 0)
    );

    editor.create("level", "Keep");
    editor.press_ctrl(Key::V);
    editor.press(Key::Z);
    editor.stroke(&[[2.0, 1.5]]);
    assert_eq!(editor.drawing("keep", "ground", [4, 3]), [".gw."; 3]);
    assert_eq!(guards(&editor, "keep"), ["blue [1.5,0.5]", "red [1.5,2.5]"]);
    editor.press_with(Modifiers::COMMAND | SHIFT, Key::V);
    assert_eq!(editor.drawing("keep", "ground", [4, 3]), [".gw.", ".www", ".ggg"]);
}

#[test]
fn what_one_window_copies_another_pastes() {
    let (mut editor, mut other) = (guard_post(), Driver::open("example:blank"));
    select_the_post(&mut editor);
    editor.harness.event(Event::Copy);
    editor.harness.step();
    let copied = editor.harness.output().platform_output.commands.iter().find_map(|command| match command {
        egui::OutputCommand::CopyText(text) => Some(text.clone()),
        _ => None,
    });
    other.harness.event(Event::Paste(copied.unwrap()));
    other.settle();
    other.stroke(&[[1.5, 1.0]]);
    assert!(other.shows("This needs the unit “guard”") && other.history().is_empty());

    other.create("unit", "Guard");
    other.stroke(&[[1.5, 1.0]]);
    assert_eq!((other.drawing("main", "ground", [4, 1]), guards(&other, "main").len()), (vec!["wwwg".to_owned()], 2));
}

#[test]
fn a_selection_is_dragged_with_its_things_and_flipped_in_place() {
    let mut editor = guard_post();
    let ids = |editor: &Driver| Vec::from_iter(editor.get("levels.main.units").as_object().unwrap().keys().cloned());
    let before = ids(&editor);
    select_the_post(&mut editor);
    editor.stroke(&[[2.5, 1.5], [3.5, 1.5], [3.5, 0.5]]);
    editor.press(Key::Y);
    editor.press(Key::ArrowRight);
    assert_eq!(editor.drawing("main", "ground", [7, 3]), ["gg.gggg", "g..wwwg", "g...ggg"]);
    assert_eq!(
        (guards(&editor, "main"), ids(&editor)),
        (vec!["blue [3.5,0.5]".into(), "red [5.5,0.5]".into()], before)
    );
}

#[test]
fn a_prefab_is_saved_put_down_many_times_and_edited_like_a_level() {
    let mut editor = guard_post();
    select_the_post(&mut editor);
    editor.press_ctrl(Key::B);
    editor.type_text("Guard post");
    editor.press(Key::Enter);
    assert_eq!((editor.get("levels.guard_post.size"), guards(&editor, "guard_post").len()), (json!([3, 2]), 2));

    editor.click("Place Guard post");
    editor.stroke(&[[6.5, 1.0]]);
    editor.stroke(&[[10.5, 1.0]]);
    assert_eq!(
        (editor.drawing("main", "ground", [13, 1]), guards(&editor, "main").len()),
        (vec!["gggggwwwgwwwg".to_owned()], 6)
    );

    editor.right_click("Place Guard post");
    editor.click("Open it on the map");
    editor.click("Palette panel");
    editor.click("Paint Mud");
    editor.stroke(&[[1.5, 0.5]]);
    assert_eq!(editor.drawing("guard_post", "ground", [3, 2]), ["wmw", "ggg"]);
}

#[test]
fn things_are_nudged_snapped_duplicated_and_reached_underneath() {
    let mut editor = guard_post();
    select_both_guards(&mut editor);
    editor.press(Key::ArrowDown);
    editor.press_with(SHIFT, Key::ArrowRight);
    assert_eq!(guards(&editor, "main"), ["blue [2.5,2.6]", "red [4.5,2.6]"]);
    editor.stroke_with(Modifiers::NONE, Secondary, &[[2.5, 2.6]]);
    editor.click("Snap to the grid");
    (0..4).for_each(|_| editor.press_with(SHIFT, Key::ArrowUp));
    assert_eq!(guards(&editor, "main"), ["blue [2.5,0.5]", "red [4.5,0.5]"]);

    editor.stroke(&[[2.5, 0.5]]);
    editor.press_ctrl(Key::D);
    editor.choose("Snapping", "Snap to halves");
    editor.stroke(&[[3.5, 1.5], [4.0, 1.5], [4.1, 0.9]]);
    assert_eq!(guards(&editor, "main"), ["blue [2.5,0.5]", "blue [4,1]", "red [4.5,0.5]"]);
    editor.stroke(&[[4.0, 1.0], [5.0, 1.0], [4.5, 0.5]]);
    editor.stroke_with(Modifiers::ALT, Primary, &[[4.5, 0.5]]);
    editor.press(Key::Delete);
    assert_eq!(guards(&editor, "main"), ["blue [2.5,0.5]", "blue [4.5,0.5]"]);
}

#[test]
fn one_change_in_the_inspector_is_made_to_every_selected_thing() {
    let mut editor = guard_post();
    select_both_guards(&mut editor);
    assert!(editor.shows("Differs in 1"));
    editor.set("At y", "7");
    editor.click("Add to Properties");
    editor.type_text("Loot v1.2");
    editor.press(Key::Enter);
    editor.choose("Properties › Loot v1.2", "Integer");
    editor.set("Properties › Loot v1.2 › Integer › Value", "40");
    let loot = "{Loot v1.2:{integer:{value:40}}}";
    assert_eq!(
        editor.things("levels.main.units", &["team", "at", "properties"]),
        [format!("blue [1.5,7] {loot}"), format!("red [3.5,7] {loot}")]
    );

    editor.click("Use this Team for all");
    assert!(
        !editor.shows("Differs in")
            && editor.things("levels.main.units", &["team"]).windows(2).all(|pair| pair[0] == pair[1])
    );
}

#[test]
fn a_note_is_drawn_typed_stretched_and_found_by_its_words() {
    let mut editor = Driver::open("example:blank");
    editor.press_with(SHIFT, Key::N);
    editor.stroke(&[[4.5, 4.5], [6.5, 5.5]]);
    editor.type_text("Ambush here");
    editor.click("Select");
    editor.stroke(&[[4.0, 4.0], [3.0, 3.0], [1.2, 2.9]]);
    assert_eq!(editor.things("levels.main.notes", &["text", "at", "size"]), ["Ambush here [1,3] [6,3]"]);

    editor.press(Key::Escape);
    editor.press_ctrl(Key::P);
    editor.type_text("ambush");
    editor.press(Key::Enter);
    editor.press(Key::Delete);
    assert_eq!(editor.get("levels.main.notes"), json!({}));
}

#[test]
fn placed_units_are_given_values_of_their_own_which_are_reset_and_dropped() {
    let mut editor = guard_post();
    let before = editor.files();
    let health = |editor: &Driver, team: &str| {
        let units = editor.get("levels.main.units");
        let (id, _) = units.as_object().unwrap().iter().find(|(_, unit)| unit["team"] == team).unwrap();
        editor.get(&format!("levels.main.units.{id}.unit.health"))
    };
    let healths = |editor: &Driver| [health(editor, "blue"), health(editor, "red"), editor.get("units.guard.health")];
    editor.stroke(&[[1.5, 2.5]]);
    editor.click("Own values");
    editor.set("Health", "900");
    assert_eq!(healths(&editor), [900, 100, 100]);
    assert!(editor.shows("Its own; Guard has 100") && editor.unnamed_controls() == 0);
    editor.click("Revert Health");
    assert_eq!(healths(&editor), [100, 100, 100]);
    editor.click("Own values");
    assert!(editor.files() == before);

    select_both_guards(&mut editor);
    editor.click("Own values");
    editor.set("Health", "70");
    assert_eq!(healths(&editor), [70, 70, 100]);
    editor.step(1);
    assert_eq!(editor.playtest().1.units().health[..], [70.0, 70.0]);
}
