//! Tools, definitions, problems and files, through the real editor.

use egui::{Key, PointerButton};
use serde_json::json;

use crate::{binary::Shell, driver::Driver};

fn ground(editor: &Driver) -> Vec<String> {
    String::from_utf8_lossy(&editor.files()["levels/main/ground.0.tiles"]).lines().map(str::to_owned).collect()
}

fn open_game(shell: &Shell) -> Driver {
    Driver::open(shell.path("game").to_str().unwrap())
}

#[test]
fn a_stroke_a_fill_and_an_erasure_are_one_step_each() {
    let mut editor = Driver::open("example:blank");
    let grass = editor.color_at([0.2, 0.8]);
    editor.click("Paint Wall");
    editor.stroke(&[[2.5, 0.5], [2.5, 2.5], [0.5, 2.5]]);
    editor.click("Paint Water");
    editor.press(Key::F);
    editor.stroke(&[[0.5, 0.5]]);
    editor.press(Key::E);
    editor.stroke(&[[5.5, 0.5], [6.5, 0.5]]);

    assert_eq!(
        ground(&editor)[..4],
        ["water*2 wall grass*2 .*2 grass*25", "water*2 wall grass*29", "wall*3 grass*29", "grass*32"]
    );
    assert_eq!(editor.history(), ["Paint", "Fill", "Erase"]);
    let water = editor.color_at([0.2, 0.8]);
    assert!(water[2] > water[1] && grass[1] > grass[2], "{water:?} {grass:?}");

    editor.click("History panel");
    editor.click("As opened");
    assert_eq!(editor.color_at([0.2, 0.8]), grass);
}

#[test]
fn escape_takes_back_a_stroke_in_progress_and_a_stroke_that_changes_nothing_is_no_step() {
    let mut editor = Driver::open("example:blank");
    editor.click("Paint Grass");
    editor.stroke(&[[1.5, 1.5], [4.5, 1.5]]);
    editor.click("Paint Wall");
    editor.button(editor.on_map([1.5, 1.5]), PointerButton::Primary, true);
    assert_eq!(ground(&editor)[1], "grass wall grass*30");
    editor.press(Key::Escape);
    editor.button(editor.on_map([4.5, 1.5]), PointerButton::Primary, false);

    assert_eq!(ground(&editor)[1], "grass*32");
    assert!(editor.history().is_empty() && !editor.app().document().has_unsaved_changes());
}

#[test]
fn things_are_placed_selected_moved_and_deleted() {
    let mut editor = Driver::open("example:tower-defense");
    let places = |editor: &Driver| {
        let mut places: Vec<String> = editor
            .get("levels.main.units")
            .as_object()
            .unwrap()
            .values()
            .map(|unit| format!("{} {} {}", unit["unit"], unit["team"], unit["at"]))
            .collect();
        places.sort();
        places[1..].join("; ").replace('"', "")
    };
    editor.click("Brute (unit)");
    editor.press(Key::U);
    editor.choose("Team to place for", "Red");
    editor.stroke(&[[10.2, 13.9]]);
    editor.stroke(&[[12.2, 13.1]]);
    assert_eq!(places(&editor), "brute red [10.5,13.5]; brute red [12.5,13.5]");

    editor.press(Key::S);
    editor.stroke(&[[9.0, 12.5], [11.0, 14.0], [13.5, 14.5]]);
    editor.stroke(&[[10.5, 13.5], [11.5, 13.5], [13.4, 12.6]]);
    assert_eq!(places(&editor), "brute red [13.5,12.5]; brute red [15.5,12.5]");
    editor.press(Key::Delete);
    assert_eq!(places(&editor), "");
    assert_eq!(editor.history(), ["Place brute", "Place brute", "Move 2 things", "Delete 2 things"]);
}

#[test]
fn the_wheel_zooms_about_the_pointer_and_the_middle_button_pans() {
    let mut editor = Driver::open("example:blank");
    let (anchor, other) = (editor.on_map([8.0, 4.0]), editor.on_map([9.0, 4.0]));
    editor.turn_wheel(anchor, 3.0);
    assert!(editor.on_map([8.0, 4.0]).distance(anchor) < 0.5 && editor.on_map([9.0, 4.0]).x > other.x + 3.0);

    editor.drag(&[anchor, anchor + egui::vec2(20.0, 10.0), anchor + egui::vec2(60.0, 30.0)], PointerButton::Middle);
    assert!(editor.on_map([8.0, 4.0]).distance(anchor + egui::vec2(60.0, 30.0)) < 1.0);
}

#[test]
fn a_definition_is_duplicated_renamed_everywhere_and_deleted_after_showing_who_uses_it() {
    let mut editor = Driver::open("example:tower-defense");
    let start = editor.files();
    editor.click("Imp (unit)");
    editor.press_ctrl(Key::D);
    assert_eq!(editor.get("units.imp_2"), editor.get("units.imp"));

    editor.click("Imp (unit)");
    editor.press(Key::F2);
    editor.type_text("Fire sprite");
    editor.press(Key::Enter);
    assert_eq!(editor.get("waves.raiders.units.0.unit"), "fire_sprite");

    editor.press(Key::Delete);
    assert!(editor.shows("Raiders › Units › 1 › Unit"));
    editor.click("Delete everywhere");
    assert_eq!(editor.get("waves.raiders.units"), json!([{"unit": "scuttler", "weight": 1}]));

    (0..3).for_each(|_| editor.press_ctrl(Key::Z));
    assert!(editor.files() == start);
}

#[test]
fn the_inspector_adds_parts_switches_effects_and_resets_values() {
    let mut editor = Driver::open("example:tower-defense");
    editor.click("Imp (unit)");
    editor.click("Add to Weapons");
    editor.choose("Weapons › 1 › Effects › 1", "Status");
    editor.click("Has Body");
    editor.click("Reset Health");

    assert_eq!(editor.get("units.imp.weapons.0.effects"), json!([{"status": {"status": "burning", "duration": 2}}]));
    assert_eq!([editor.get("units.imp.body"), editor.get("units.imp.health")], [json!(null), json!(100)]);
}

#[test]
fn looking_at_every_definition_changes_nothing() {
    for template in sandtable_assets::template_names() {
        let mut editor = Driver::open(&format!("example:{template}"));
        for (kind, heading) in [("level", "Levels"), ("unit", "Units"), ("card", "Cards"), ("wave", "Waves")] {
            let project = editor.app().document().project().clone();
            let kind = sandtable_content::Kind::from_plural(&format!("{kind}s")).unwrap();
            for id in editor.app().document().source().ids(kind).take(8).cloned().collect::<Vec<_>>() {
                editor.click(&format!(
                    "{} ({})",
                    project.title(&sandtable_content::DefKey::new(kind, id)),
                    kind.noun()
                ));
                assert_eq!(editor.unnamed_controls(), 0);
            }
            // Folding it brings the next kind into view.
            if heading != "Waves" {
                editor.click(heading);
            }
        }
        assert_eq!(editor.history(), [""; 0], "in {template}");
    }
}

#[test]
fn a_value_that_is_still_being_typed_counts_when_save_is_pressed() {
    let shell = Shell::with_game("tower-defense");
    let mut editor = open_game(&shell);
    editor.click("Imp (unit)");
    editor.type_into("Health", "345");
    editor.press_ctrl(Key::S);
    assert_eq!(shell.json("get game units.imp.health"), 345);
    assert_eq!(editor.history(), ["Change Imp › Health"]);
}

#[test]
fn a_broken_project_opens_its_problems_lead_to_their_causes_and_its_unread_file_is_kept() {
    let shell = Shell::with_game("tower-defense");
    shell.write("game/units/moth.ron", "(health: 5,,)");
    shell.write("game/units/imp.ron", "(\n  helth: 5,\n  radius: -1,\n)");
    let mut editor = open_game(&shell);
    editor.click("Play");
    assert!(editor.app().playtest().is_none() && editor.shows("units/moth.ron:1: error"));

    editor.click("units/imp.ron:2: error: units.imp.helth: unknown field `helth`; did you mean `health`?");
    editor.click("Reset Helth");
    editor.set("Radius", "0.4");
    editor.press_ctrl(Key::S);
    assert_eq!(
        [shell.read("game/units/imp.ron"), shell.read("game/units/moth.ron")],
        ["(\n  radius: 0.4,\n)", "(health: 5,,)"]
    );

    shell.write("game/units/moth.ron", "(health: 5)");
    editor.press_ctrl(Key::R);
    assert!(editor.shows("No problems"));
}

#[test]
fn leaving_a_project_with_unsaved_changes_asks_first() {
    let shell = Shell::with_game("tower-defense");
    shell.ok("new other");
    let mut editor = open_game(&shell);
    editor.click("Imp (unit)");
    editor.set("Health", "12");
    editor.press_ctrl(Key::N);
    editor.click("Blank");
    editor.click("Cancel");
    assert_eq!(editor.get("units.imp.health"), 12);

    editor.will_pick(shell.path("other"));
    editor.press_ctrl(Key::O);
    editor.click("Save");
    assert_eq!(editor.get("units"), json!({}));
    assert_eq!(shell.json("get game units.imp.health"), 12);
}

#[test]
fn a_save_that_fails_says_why_and_leaves_the_work_unsaved() {
    let shell = Shell::with_game("blank");
    let mut editor = Driver::open("example:blank");
    editor.create("unit", "Élite");
    editor.will_pick(shell.path("game"));
    editor.press_ctrl(Key::S);
    assert!(editor.shows("The project was not saved") && editor.app().document().has_unsaved_changes());
    assert_eq!(editor.get("units.elite.name"), "Élite");
}

#[test]
fn an_imported_map_never_replaces_another_level_and_importing_it_again_updates_its_own() {
    let shell = Shell::new();
    let mut editor = Driver::open("example:tower-defense");
    let (level, tiles) = (editor.get("levels.main"), ground(&editor));
    for row in ["..#", "..#.."] {
        editor.will_pick(shell.draw_map("main.tmx", &[row]));
        editor.choose("File menu", "Import a Tiled or LDtk map…");
        assert_eq!(editor.get("levels.main_2.size"), json!([row.len(), 1]));
    }
    assert_eq!(editor.get("levels").as_object().unwrap().len(), 3);
    assert!(editor.get("levels.main") == level && ground(&editor) == tiles);
}

#[test]
fn deleting_a_level_asks_first() {
    let mut editor = Driver::open("example:arena");
    let start = editor.files();
    editor.click("The ford (level)");
    editor.press(Key::Delete);
    editor.click("Cancel");
    assert!(editor.files() == start);

    editor.press(Key::Delete);
    editor.click("Delete the level");
    assert_eq!(editor.get("levels"), json!({}));
    editor.press_ctrl(Key::Z);
    assert!(editor.files() == start);
}

#[test]
fn a_new_unit_is_named_after_its_sort_until_it_is_given_a_name() {
    let mut editor = Driver::open("example:blank");
    for control in ["New unit", "Guard", "Hero", "Create", "New unit"] {
        editor.click(control);
    }
    editor.type_text("Imp");
    ["Chaser", "Create"].into_iter().for_each(|control| editor.click(control));
    assert_eq!(["hero", "imp"].map(|id| editor.get(&format!("units.{id}.movement.goal"))), ["player", "enemy"]);
}
