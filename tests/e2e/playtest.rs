//! The playtest's controls, through the real editor.

use egui::Key;

use crate::driver::Driver;

#[test]
fn a_team_left_to_its_bot_plays_to_the_end_at_full_speed_and_playing_changes_nothing() {
    let mut editor = Driver::open("example:tower-defense");
    let start = editor.files();
    editor.step(1);
    editor.click("Bot");
    editor.choose("Playtest speed", "Max");
    editor.click("Play");
    editor.wait_until("the match is over", |editor| editor.playtest().1.outcome().is_some());
    editor.settle();

    assert!(editor.shows(" wins at "));
    editor.play_card("Firestorm", [3.5, 4.5]);
    assert!(editor.shows("The match is over"));
    editor.click("Stop");
    assert!(editor.files() == start && editor.history().is_empty());
    assert!(editor.curve("Units alive: Blue").last() > Some(&5.0), "the plots outlast the playtest");
}

#[test]
fn the_plots_show_pairs_energy_and_the_time_of_each_system() {
    let mut editor = Driver::open("example:tower-defense");
    editor.step(100);
    editor.choose("Plot 3", "Collisions: pairs checked");
    editor.choose("Plot 4", "Time per system (µs a tick)");
    let units = editor.playtest().1.units().len() as f64;
    assert_eq!(editor.curve("Collisions: pairs checked: All pairs").last(), Some(&(units * (units - 1.0) / 2.0)));
    assert!(editor.curve("Time per system (µs a tick): Steering").iter().any(|&time| time > 0.0));
    editor.choose("Plot 3", "Collisions: kinetic energy");
    assert!(editor.curve("Collisions: kinetic energy: Energy").last() > Some(&0.0));
}

#[test]
fn a_card_is_dragged_onto_the_map_and_one_that_cannot_land_says_why() {
    let mut editor = Driver::open("example:tower-defense");
    editor.step(1);
    editor.play_card("Mortar", [3.5, 2.5]);
    assert!(editor.shows("Nothing can be built on that cell"));
    editor.play_card("Mortar", [3.5, 4.5]);
    editor.step(25);
    assert_eq!(editor.places_of("blue", "mortar"), [[3.5, 4.5]]);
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

#[test]
fn renaming_or_deleting_a_definition_stops_the_playtest_and_says_so() {
    let mut editor = Driver::open("example:tower-defense");
    editor.click("Imp (unit)");
    editor.step(1);
    editor.press(Key::F2);
    editor.type_text("Sprite");
    editor.press(Key::Enter);
    assert!(editor.app().playtest().is_none() && editor.shows("The playtest has stopped"));

    editor.step(1);
    editor.press(Key::Delete);
    assert!(editor.app().playtest().is_some(), "nothing is deleted yet");
    editor.click("Delete everywhere");
    assert!(editor.app().playtest().is_none());
    assert_eq!(editor.history(), ["Rename imp to sprite", "Delete sprite"]);
}

#[test]
fn the_resource_that_cards_cost_is_plotted_first_and_a_curve_is_hidden_by_its_name() {
    let mut editor = Driver::open("example:arena");
    editor.step(2);
    assert_eq!(editor.curve("Elixir held: Blue")[0].floor(), 5.0);
    let is_plotted = |editor: &Driver| editor.app().plotted().iter().any(|(name, _)| name == "Units alive: Red");
    for is_shown in [false, true] {
        editor.click("Curve Red");
        assert_eq!(is_plotted(&editor), is_shown);
    }
}
