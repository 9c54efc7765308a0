//! A large project is checked in the background, which must end as checking it at once would.

use egui::Key;
use sandtable_content::{Resolved, Source};
use serde_json::json;

use crate::driver::Driver;

fn edit(editor: &mut Driver, path: &str, value: serde_json::Value) {
    let set = |source: &mut Source| source.set(&path.into(), value);
    editor.harness.state_mut().document_mut().edit("Set", set).unwrap();
}

#[test]
fn a_mistake_in_a_large_project_is_found_and_stops_play() {
    let mut editor = Driver::open("example:tower-defense");
    let unit = |number: u32| (format!("u{number}"), json!({"unit": "imp", "team": "red", "at": [1, 1]}));
    edit(&mut editor, "levels.wilds.units", (0..4000).map(unit).collect());
    edit(&mut editor, "levels.wilds.units.u7.unit", json!("nobody"));
    assert!(editor.app().document().resolved().is_sketch());

    editor.press(Key::F5);

    assert!(editor.app().playtest().is_none());
    let document = editor.app().document();
    assert_eq!(document.resolved().errors().next().unwrap().message, "there is no unit `nobody`");
    assert_eq!(document.resolved().problems(), Resolved::new(document.source()).problems());
    editor.press_ctrl(Key::Z);
    assert_eq!(editor.app().document().resolved().errors().next(), None);
}

#[test]
fn a_large_generated_layer_ends_up_with_the_last_seed_that_it_was_given() {
    let mut editor = Driver::open("example:blank");
    edit(&mut editor, "levels.main.size", json!([640, 640]));
    for seed in 1..4 {
        edit(
            &mut editor,
            "levels.main.layers.0.generated",
            json!({"seed": seed, "tiles": [{"tile": "grass"}, {"tile": "mud"}]}),
        );
        editor.harness.step();
    }
    editor.settle();

    let mut small = Driver::open("example:blank");
    edit(&mut small, "levels.main.layers.0.generated", editor.get("levels.main.layers.0.generated"));
    assert_eq!(editor.drawing("main", "ground", [12, 8]), small.drawing("main", "ground", [12, 8]));
}

#[test]
fn a_long_table_is_read_in_the_background_and_then_follows_edits() {
    let mut editor = Driver::open("example:blank");
    let fill = |source: &mut Source| {
        (1..=400).try_for_each(|number| source.set(&format!("units.u{number}").into(), json!({"health": number})))
    };
    editor.harness.state_mut().document_mut().edit("Fill", fill).unwrap();
    editor.click("Stats panel");
    assert!(editor.shows("Health of U100: 100"));
    edit(&mut editor, "units.u100.health", json!(7));
    editor.settle();
    assert!(editor.shows("Health of U100: 7"));
}
