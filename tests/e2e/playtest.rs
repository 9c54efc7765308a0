//! The playtest's controls, through the real editor.

use egui::{Key, PointerButton};

use crate::driver::Driver;

fn units_of(editor: &Driver, team: &str) -> Vec<String> {
    let (rules, world) = editor.playtest();
    let rows = (0..world.units().len()).map(|row| world.units().state(row));
    rows.filter(|unit| rules.teams.id(unit.team).as_str() == team)
        .map(|unit| rules.units.id(unit.kind).to_string())
        .collect()
}

#[test]
fn a_team_left_to_its_bot_wins_at_full_speed_and_playing_changes_nothing() {
    let mut editor = Driver::open("example:tower-defense");
    let start = editor.files();
    editor.step(1);
    editor.click("Bot");
    editor.choose("Playtest speed", "Max");
    editor.click("Play");
    editor.wait_until("the match is over", |editor| editor.playtest().1.outcome().is_some());
    editor.settle();

    assert!(editor.shows("Blue wins at"));
    editor.click("Stop");
    assert!(editor.files() == start && editor.history().is_empty());
    assert!(editor.curve("Units alive: Blue").last() > Some(&5.0), "the plots outlast the playtest");
}

#[test]
fn a_card_is_dragged_onto_the_map_and_one_that_cannot_land_says_why() {
    let mut editor = Driver::open("example:tower-defense");
    editor.step(1);
    let card = editor.control("Play Mortar").center();
    editor.drag(&[card, card - egui::vec2(0.0, 30.0), editor.on_map([3.5, 2.5])], PointerButton::Primary);
    assert!(editor.shows("Nothing can be built on that cell"));
    editor.drag(&[card, card - egui::vec2(0.0, 30.0), editor.on_map([3.5, 4.5])], PointerButton::Primary);
    editor.step(25);
    assert_eq!(units_of(&editor, "blue"), ["bolt_tower", "mortar"]);
}

#[test]
fn a_dropped_unit_can_be_inspected_plotted_and_tuned_and_the_tuning_undone() {
    let mut editor = Driver::open("example:tower-defense");
    editor.click("Brute (unit)");
    editor.step(1);
    editor.press(Key::U);
    editor.choose("Team to place for", "Red");
    editor.stroke(&[[4.5, 11.5]]);
    editor.step(1);
    editor.press(Key::S);
    editor.stroke(&[[4.5, 11.5]]);
    assert!(editor.shows("600 of 600 HP") && editor.shows("Travelling"));

    editor.set("Health", "900");
    editor.step(1);
    editor.press_ctrl(Key::Z);
    editor.step(1);
    assert_eq!(editor.curve("HP of each team: Unit 2"), [600.0, 900.0, 600.0]);
    assert_eq!(editor.get("levels.main.units").as_object().unwrap().len(), 1);
}

#[test]
fn a_value_that_is_still_being_typed_counts_when_play_is_pressed() {
    let mut editor = Driver::open("example:tower-defense");
    editor.click("Bolt tower (unit)");
    editor.type_into("Health", "1234");
    editor.press(Key::F5);
    assert_eq!(editor.playtest().1.units().health[0], 1234.0);
}

#[test]
fn an_editor_at_rest_asks_for_no_frames() {
    let mut editor = Driver::open("example:tower-defense");
    editor.step(5);
    editor.wait_until("no frame is asked for", |editor| !editor.harness.ctx.has_requested_repaint());
    editor.harness.run_steps(30);
    assert!(!editor.harness.ctx.has_requested_repaint(), "{:?}", editor.harness.ctx.repaint_causes());
}
