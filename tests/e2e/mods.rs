//! Extending, nesting, mods, packs and sounds in the editor.

use egui::Key;
use sandtable_content::{Source, template};
use serde_json::json;

use crate::{binary::Shell, driver::Driver};

fn text(editor: &Driver, file: &str) -> String {
    String::from_utf8(editor.files().remove(file).unwrap_or_else(|| panic!("there is no {file}"))).unwrap()
}

fn with_mods(names: &[&str]) -> Driver {
    let mut editor = Driver::open("example:tower-defense");
    editor.click("Mods panel");
    names.iter().for_each(|name| editor.choose("Add a mod", &format!("Example: {name}")));
    editor
}

#[test]
fn a_unit_extends_another_and_follows_it_in_a_match() {
    let mut editor = Driver::open("example:tower-defense");
    editor.click("Barricade (unit)");
    editor.set("Health", "450");
    editor.click("Extends");
    editor.type_text("ballista");
    editor.press(Key::Enter);
    editor.settle();
    assert_eq!(editor.get("units.barricade.weapons"), editor.get("units.ballista.weapons"));

    editor.click("Revert Health");
    assert!(!text(&editor, "units/barricade.ron").contains("health"));
    editor.step(1);
    editor.click("Ballista (unit)");
    editor.set("Health", "777");
    editor.step(1);
    assert_eq!(editor.playtest().0.project.units["barricade"].health.0, 777.0);
}

#[test]
fn a_unit_is_inlined_edited_in_place_and_extracted() {
    let mut editor = with_mods(&[]);
    editor.click("Units");
    editor.click("Mortar (card)");
    let before = editor.files();
    editor.choose("Effects › 1 › Spawn › Unit", "Inline Mortar");
    editor.click("Inline Effects › 1 › Spawn › Unit");
    editor.set("Mortar › Health", "450");
    assert!(
        text(&editor, "cards/mortar.ron").contains("health: 450") && !editor.files().contains_key("units/mortar.ron")
    );

    editor.choose("Effects › 1 › Spawn › Unit", "Extract Mortar");
    assert!(text(&editor, "units/mortar.ron").contains("health: 450"));
    (0..3).for_each(|_| editor.press_ctrl(Key::Z));
    assert!(editor.files() == before);
}

#[test]
fn mods_are_added_ordered_and_switched_off() {
    let mut editor = with_mods(&["Armory", "Winter"]);
    assert_eq!(editor.get("cards.mortar.cost"), 90);
    editor.click("Units");
    editor.click("Mortar (card)");
    assert!(editor.shows("Set by Armory; was 130"));
    assert_eq!(editor.unnamed_controls(), 0);

    editor.click("Load Winter earlier");
    assert_eq!(editor.get("project.mods.0.id"), "winter");
    editor.click("Load Armory");
    assert_eq!(editor.get("cards.mortar.cost"), 130);
    editor.press_ctrl(Key::Z);

    editor.step(1);
    assert_eq!(editor.playtest().0.level.as_str(), "winter:pass");
    editor.play_card("Mine", [4.5, 3.5]);
    editor.step(2);
    assert_eq!(editor.places_of("blue", "armory:mine"), [[4.5, 3.5]]);
}

#[test]
fn a_mod_is_made_in_the_editor_and_built_and_the_project_stays_as_it_is() {
    let (shell, mut editor) = (Shell::new(), with_mods(&[]));
    editor.click("New mod…");
    editor.type_text("Hard mode");
    editor.press(Key::Enter);
    editor.settle();
    editor.click("Brute (unit)");
    editor.set("Health", "5000");
    editor.create("unit", "Titan");
    editor.set("Health", "9000");
    assert_eq!(text(&editor, "mods/hard_mode/units/brute.ron"), "(\n    patches: \"brute\",\n    health: 5000,\n)\n");

    editor.will_pick(shell.path("hard.json"));
    editor.click("Build Hard mode as a pack…");
    let get = |path: &str| shell.json(&format!("get example:tower-defense {path} --mod hard.json"));
    assert_eq!([get("units.brute.health"), get("units.hard_mode:titan.health")], [5000, 9000]);

    editor.click("Take Hard mode out of the project");
    assert!(editor.files() == template("tower-defense").unwrap().files());
}

#[test]
fn file_build_writes_the_pack_that_the_command_line_does() {
    let (shell, mut editor) = (Shell::new(), with_mods(&["Armory"]));
    editor.will_pick(shell.path("editor.json"));
    editor.choose("File menu", "Build a pack…");
    shell.ok("build example:tower-defense --mod example:armory -o command.json");
    assert!(shell.read("editor.json") == shell.read("command.json"));
    assert_eq!(Source::open(shell.path("editor.json")).unwrap().written(&"cards.mortar.cost".into()), Some(&json!(90)));
}

#[test]
fn a_sound_is_added_previewed_and_heard_in_a_match_unless_that_is_muted() {
    let (shell, mut editor) = (Shell::new(), Driver::open("example:tower-defense"));
    std::fs::write(shell.path("Big Bang.OGG"), &editor.files()["sounds/blast.ogg"]).unwrap();
    editor.click("Units");
    editor.click("Barricade (card)");
    editor.will_pick(shell.path("Big Bang.OGG"));
    editor.choose("Sound", "Add a sound file…");
    assert_eq!(editor.get("cards.barricade.sound"), "big_bang.ogg");
    editor.click("Hear big_bang.ogg");
    assert!(editor.app().has_played("big_bang.ogg"));

    for (is_heard, place) in [(false, [4.5, 3.5]), (true, [3.5, 3.5])] {
        editor.press_ctrl(Key::M);
        editor.step(1);
        editor.play_card("Barricade", place);
        editor.step(2);
        assert_eq!(editor.app().has_played("place.wav"), is_heard);
    }
}
