//! The Events panel, and a new card whose death is read in it.

use egui::Key;
use serde_json::json;

use crate::{binary::Shell, driver::Driver};

#[test]
fn events_are_filtered_by_sort_and_by_text_and_a_click_selects_the_unit() {
    let mut editor = Driver::open("example:arena");
    editor.step(1);
    editor.click("Events panel");
    editor.play_card("Ogre", [8.0, 17.0]);
    editor.step(22);
    editor.set("Filter events", "OGRE");
    let rows = editor.texts(" at 8.0, 17.0");
    assert!(rows.len() == 2 && rows[0] == "Blue plays Ogre at 8.0, 17.0" && !editor.shows("Keep 1"), "{rows:?}");
    assert_eq!(editor.unnamed_controls(), 0);

    editor.click("Show Plays");
    assert_eq!(editor.texts(" at 8.0, 17.0"), rows[1..]);
    editor.click(&rows[1]);
    assert!(editor.shows("Blue, level 2") && editor.shows("Deploying"));
    editor.click("Plots panel");
    editor.step(1);
    let unit = rows[1].split(' ').nth(1).unwrap();
    let health = editor.curve(&format!("HP of each team: Unit {unit}"))[0];
    assert_eq!(rows[1], format!("Ogre {unit} (Blue) enters at 8.0, 17.0 with {health} HP"));
}

fn add_on_death(editor: &mut Driver, number: u32, effect: &str) {
    editor.click("Add to On death");
    editor.choose(&format!("On death › {number}"), effect);
}

fn make_the_cart(editor: &mut Driver) {
    editor.create("unit", "Keg");
    editor.set("Health", "0");
    editor.click("Has Movement");
    editor.set("Deploy time", "1");
    add_on_death(editor, 1, "Area");
    editor.set("On death › 1 › Area › Effects › 1 › Damage › Amount", "200");

    editor.scroll_project(100.0);
    editor.create("unit", "Cart");
    editor.click("Has Lifetime");
    editor.set("Lifetime", "0.5");
    // Written in the reverse of the order in which they happen.
    for (number, unit) in [(1, "Keg"), (2, "Hive")] {
        add_on_death(editor, number, "Spawn");
        editor.choose(&format!("On death › {number} › Spawn › Unit"), unit);
    }
    add_on_death(editor, 3, "Area");
    add_on_death(editor, 4, "Grant");
    editor.choose("On death › 4 › Grant › Resource", "Elixir");

    editor.scroll_project(100.0);
    editor.click("Units");
    editor.create("card", "Powder cart");
    editor.choose("Effects › 1", "Spawn");
    editor.choose("Effects › 1 › Spawn › Unit", "Cart");
}

#[test]
fn a_new_card_leaves_a_bomb_and_a_spawner_and_its_death_is_read_step_by_step() {
    let shell = Shell::new();
    let mut editor = Driver::open("example:arena");
    editor.click("Deck panel");
    make_the_cart(&mut editor);
    for card in ["Shieldbearer", "Slingers", "Ogre", "Imp pack", "Moths"] {
        editor.click(&format!("Take out {card}"));
    }
    editor.will_pick(shell.path("game"));
    editor.press_ctrl(Key::S);
    assert_eq!(shell.ok("check game"), "No problems.\n");
    assert_eq!(
        ["cards.powder_cart.placement", "units.cart.movement.goal"].map(|path| shell.json(&format!("get game {path}"))),
        [json!("own_side"), json!("base")],
        "new things suit an arena"
    );

    editor.step(1);
    editor.click("Events panel");
    editor.set("Filter events", "cart 7");
    editor.play_card("Powder cart", [8.0, 18.0]);
    editor.step(36);
    assert_eq!(
        editor.texts(": Cart 7"),
        ["Step 1: Cart 7 pays its own team", "Step 2: Cart 7 blasts the area", "Step 3: Cart 7 leaves Keg and Hive"]
    );
    assert_eq!(["cart", "keg", "hive"].map(|kind| editor.places_of("blue", kind).len()), [0, 1, 1]);

    editor.set("Filter events", "keg");
    assert!(editor.shows("Keg 8 (Blue) is set at"));
    editor.step(40);
    assert!(editor.texts("Step 2: Keg").len() == 1 && editor.places_of("blue", "keg").is_empty());
    assert_eq!(editor.places_of("blue", "scuttler").len(), 3);
}
