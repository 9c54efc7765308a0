//! What the editor takes care of while a level is first laid out.

use egui::Key;
use serde_json::json;

use crate::driver::Driver;

#[test]
fn a_new_spawnpoint_takes_the_tags_that_waves_ask_for_and_no_other_has() {
    let mut editor = Driver::open("example:tower-defense");
    let clear = |source: &mut sandtable_content::Source| source.set(&"levels.main.spawnpoints".into(), json!({}));
    editor.harness.state_mut().document_mut().edit("Clear", clear).unwrap();
    editor.press(Key::I);
    editor.stroke(&[[12.5, 3.5]]);
    editor.stroke(&[[14.5, 3.5]]);
    assert_eq!(editor.things("levels.main.spawnpoints", &["at", "tags"]), ["[12.5,3.5] [north,west]", "[14.5,3.5] []"]);
}

#[test]
fn a_region_that_is_drawn_after_a_room_is_a_room() {
    let mut editor = Driver::open("example:blank");
    editor.press(Key::G);
    editor.stroke(&[[1.5, 1.5], [4.5, 4.5]]);
    editor.choose("Purpose", "Room");
    editor.stroke(&[[7.5, 1.5], [9.5, 4.5]]);
    let purposes = editor.things("levels.main.regions", &["purpose"]);
    assert!(purposes.len() == 2 && purposes.iter().all(|purpose| purpose.contains("room")), "{purposes:?}");
}

#[test]
fn a_unit_with_values_of_its_own_is_not_listed_in_the_project() {
    let mut editor = Driver::open("example:blank");
    editor.create("unit", "Imp");
    editor.press(Key::U);
    editor.stroke(&[[4.5, 4.5]]);
    editor.click("Own values");
    assert_eq!(editor.get("units").as_object().unwrap().len(), 2);
    assert_eq!(editor.texts("(unit)"), ["Imp (unit)"]);
}

#[test]
fn a_slider_grows_to_hold_a_value_that_is_past_its_end() {
    let mut editor = Driver::open("example:blank");
    editor.click("Tuning panel");
    editor.set("Lives › Start", "400");
    editor.slide("Lives › Start", 0.75);
    let lives = editor.get("resources.lives.start").as_f64().unwrap();
    assert!((550.0..650.0).contains(&lives), "{lives} is not three quarters of twice 400");
}
