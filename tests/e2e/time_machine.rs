//! Rewinding a playtest and playing it again, through the real editor.

use egui::{Key, PointerButton};
use serde_json::json;

use crate::{binary::Shell, driver::Driver};

/// One imp of 90 HP sets out at tick 20 along a corridor, at a tile a second. Blue loses when it gets through.
fn corridor() -> (Shell, Driver) {
    let shell = Shell::with_game("tower-defense");
    shell.write("game/levels/main/ground.0.tiles", &"meadow*11\n".repeat(3));
    let level = r#"(
        size: (11, 3), layers: [(id: "ground")], deployment: (delay: 0),
        spawnpoints: {"a": (at: (0.5, 1.5), scatter: 0, tags: ["west"])}, exits: {"b": (at: (10.5, 1.5), drains: "lives")},
        teams: {"blue": (person: true, resources: ["gold", "lives"], deck: ["bolt_tower"]), "red": (color: "ff0000")},
        wave_plan: (team: "red", waves: [(wave: "lone")], start: 1, last_wave: 1, base_amount: 1),
        end_conditions: [(team: "blue", when: runs_out(resource: "lives"), result: loses), (team: "blue")],
    )"#;
    shell.write("game/levels/main.ron", level);
    shell.write("game/waves/lone.ron", r#"(units: [(unit: "imp")], spawn_window: 0)"#);
    shell.ok("set game resources.lives.start=1 units.imp.movement.speed=1 project.pinned=[]");
    let editor = Driver::open(shell.path("game").to_str().unwrap());
    (shell, editor)
}

fn tick(editor: &Driver) -> u32 {
    editor.playtest().1.tick().0
}

/// Blue builds a tower in tick 1 and wins with its fifth arrow.
fn won() -> (Shell, Driver) {
    let (shell, mut editor) = corridor();
    editor.step(1);
    editor.play_card("Bolt tower", [5.5, 0.5]);
    editor.press(Key::F9);
    editor.scrub(1.0);
    assert!(editor.shows("Blue wins at 0:05"));
    (shell, editor)
}

#[test]
fn a_run_is_scrubbed_stepped_back_and_taken_over_as_a_new_branch() {
    let (_shell, mut editor) = corridor();
    editor.step(1);
    editor.click("Record to the end");
    assert_eq!(tick(&editor), 1);
    editor.scrub(1.0);
    assert!(editor.shows("Red wins at 0:10"));

    editor.click("Events panel");
    editor.click("Wave 1 begins");
    editor.click("Step back one tick");
    assert_eq!((tick(&editor), editor.places_of("red", "imp")), (20, vec![]));
    editor.step(20);
    assert_eq!(editor.places_of("red", "imp"), [[1.5, 1.5]]);

    editor.play_card("Bolt tower", [5.5, 0.5]);
    editor.press(Key::F9);
    assert!(editor.shows("Blue wins at 0:05, was a win for Red at 0:10 · differs from 0:02 (tick 41)"));
    editor.click("Plots panel");
    let below_picker = editor.control("Plot 1").center() + egui::vec2(20.0, 70.0);
    editor.drag(&[below_picker], PointerButton::Primary);
    assert!(tick(&editor) > 60, "a click in a plot goes there");
}

#[test]
fn a_slider_plays_the_whole_run_again_while_it_is_still_held_and_can_be_reverted() {
    let (_shell, mut editor) = won();
    editor.click("Imp (unit)");
    let rail = editor.control("Health slider");
    editor.button(rail.lerp_inside(egui::vec2(0.9, 0.5)), PointerButton::Primary, true);
    editor.settle();
    assert!(editor.shows("Red wins at 0:10, was a win for Blue at 0:05 · differs from 0:01 (tick 21)"));
    let peak = |editor: &Driver, name| editor.curve(name).into_iter().fold(0.0, f64::max);
    let health = editor.get("units.imp.health").as_f64().unwrap();
    assert_eq!([peak(&editor, "HP of each team: Red"), peak(&editor, "HP of each team: Red (was)")], [health, 90.0]);
    editor.button(rail.lerp_inside(egui::vec2(0.9, 0.5)), PointerButton::Primary, false);

    editor.click("Tuning panel");
    assert!(editor.shows(&format!("{health}, was 90")));
    editor.click("Revert Imp › Health");
    assert!(editor.shows("no difference") && editor.get("units.imp.health") == json!(90));
}

#[test]
fn a_painted_wall_and_a_moved_spawnpoint_count_from_the_start_and_the_old_units_are_ghosts() {
    let (_shell, mut editor) = won();
    editor.scrub(0.2);
    let ([place], plain) = (editor.places_of("red", "imp").try_into().unwrap(), editor.color_at([8.5, 2.5]));
    editor.stroke(&[[0.5, 1.5], [0.5, 2.5]]);
    assert!(editor.history().is_empty(), "from now on, the map cannot change");
    editor.click("Changes apply from the start");
    editor.stroke(&[[0.5, 1.5], [3.5, 1.5]]);
    assert!((editor.places_of("red", "imp")[0][0] - place[0] - 3.0).abs() < 0.11);
    assert!(editor.color_at([place[0], 1.35])[0] > plain[0] + 20, "a ghost stands where it stood");

    editor.click("Paint Wall");
    editor.press(Key::B);
    editor.stroke(&[[5.5, 0.5]]);
    assert!(editor.shows("Red wins at 0:07") && editor.shows("1 command no longer legal"));
}

#[test]
fn a_change_from_now_leaves_the_past_as_it_was() {
    let (_shell, mut editor) = won();
    editor.scrub(0.2);
    editor.click("Imp (unit)");
    editor.set("Health", "9000");
    assert!(editor.shows("Red wins at 0:10") && editor.shows(&format!("(tick {})", tick(&editor) + 1)));
    assert_eq!(editor.curve("HP of each team: Red")[21], 90.0);
}

#[test]
fn a_stopped_run_still_follows_the_map_until_it_is_discarded() {
    let (_shell, mut editor) = won();
    editor.scrub(0.2);
    editor.press(Key::F8);
    editor.stroke(&[[0.5, 1.5], [8.5, 1.5]]);
    assert!(editor.shows("Red wins at 0:02, was a win for Blue"));
    editor.click("Discard the playtest");
    assert!(!editor.shows("Red wins") && editor.app().plotted().is_empty());
}

#[test]
fn taking_over_from_the_very_start_leaves_the_team_to_the_person() {
    let mut editor = Driver::open("example:arena");
    editor.step(3);
    editor.scrub(0.0);
    editor.press(Key::T);
    editor.press(Key::F9);
    assert_eq!(editor.curve("Elixir held: Blue").last(), Some(&10.0));
}

#[test]
fn runs_are_pinned_named_and_compared_and_other_seeds_fill_in() {
    let (_shell, mut editor) = won();
    editor.click("Runs panel");
    editor.wait_until("the bands are full", |editor| editor.shows("50 other seeds: Blue wins 50"));
    editor.click("Pin this run");
    editor.set("Name of the run", "With a tower");
    editor.press(Key::F8);
    editor.step(1);
    editor.press(Key::F9);
    editor.click("Compare with With a tower");
    assert!(editor.shows("Red wins at 0:10, was a win for Blue at 0:05"));
    editor.click("Plots panel");
    assert_eq!(editor.curve("Units alive: Blue (With a tower)").last(), Some(&1.0));
}

#[test]
fn a_pinned_slider_tunes_from_its_own_panel_and_is_saved_with_the_project() {
    let (_shell, mut editor) = corridor();
    editor.click("Imp (unit)");
    let name = editor.control("Health slider").left_center() - egui::vec2(100.0, 0.0);
    editor.drag(&[name], PointerButton::Secondary);
    editor.click("Pin to the Tuning panel");
    editor.click("Tuning panel");
    editor.set("Imp › Health", "55");
    assert_eq!(
        [editor.get("units.imp.health"), editor.get("project.pinned")],
        [json!(55), json!(["units.imp.health"])]
    );
    editor.click("Unpin Imp › Health");
    assert_eq!(editor.get("project.pinned"), json!([]));
}

#[test]
fn the_table_and_the_heatmap_show_who_did_what_where_and_a_plot_is_saved() {
    let (shell, mut editor) = won();
    for (choice, file) in [("Save as CSV…", "hp.csv"), ("Save as PNG…", "hp.png")] {
        editor.will_pick(shell.path(file));
        editor.choose("Save plot 1", choice);
        editor.wait_until("it is saved", |editor| editor.shows(file));
    }
    let table = shell.read("hp.csv");
    assert_eq!([0, 22].map(|row| table.lines().nth(row).unwrap()), ["tick,seconds,Blue,Red", "21,1.05,300.0,90.0"]);
    let picture = image::open(shell.path("hp.png")).unwrap().into_rgb8();
    assert!(
        picture.width() < 300 && picture.pixels().any(|pixel| pixel[0] > 140 && pixel[1] < 90),
        "{}",
        picture.width()
    );

    editor.click("Totals panel");
    assert!(editor.shows("Bolt tower (Blue): 1, 90, 0, 1, 0, 5.") && editor.shows(", 60, 1.5"));
    let plain = editor.color_at([2.5, 1.8]);
    editor.choose("Heatmap", "Traffic on the map");
    assert!(editor.color_at([2.5, 1.8])[0] > plain[0] + 40);
    editor.harness.hover_at(editor.on_map([2.5, 1.5]));
    editor.settle();
    assert!(editor.shows("Traffic here: 1"));
}

#[test]
fn choosing_from_the_start_applies_what_was_already_changed() {
    let (_shell, mut editor) = won();
    editor.scrub(0.2);
    editor.click("Imp (unit)");
    editor.set("Health", "9000");
    let switch = editor.control("Changes apply from the start");
    editor.click("Changes apply from the start");
    assert_eq!(editor.curve("HP of each team: Red")[21], 9000.0);
    editor.click("Keep");
    assert_eq!(editor.control("Changes apply from the start"), switch, "the summary moves nothing");
}

#[test]
fn another_tick_rate_keeps_the_commands_at_their_times() {
    let (_shell, mut editor) = corridor();
    editor.step(40);
    editor.play_card("Bolt tower", [5.5, 0.5]);
    editor.step(4);
    editor.click("Changes apply from the start");
    editor.click("Main (level)");
    editor.set("Tick rate", "40");
    let towers = editor.curve("Units alive: Blue");
    assert_eq!((tick(&editor), towers[80], towers[82]), (88, 0.0, 1.0));
}

#[test]
fn taking_over_lets_go_of_the_keys_and_the_run_that_was_left_can_be_had_back() {
    let mut editor = Driver::open("example:survivor");
    editor.step(1);
    editor.harness.key_down(Key::D);
    editor.settle();
    editor.step(20);
    editor.harness.key_up(Key::D);
    editor.settle();
    editor.scrub(0.02);
    let moment = tick(&editor);
    editor.press(Key::ArrowLeft);
    assert!(tick(&editor) == moment - 1 && !editor.shows("was unfinished"), "the arrows step on the timeline");

    editor.press(Key::T);
    editor.step(15);
    let place = editor.places_of("hero", "hero");
    editor.step(5);
    assert_eq!(editor.places_of("hero", "hero"), place);
    editor.click("Swap");
    editor.scrub(1.0);
    assert_eq!(tick(&editor), 21);
}
