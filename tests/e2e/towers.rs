//! Making, upgrading and selling towers, through the real editor.

use egui::Key;
use serde_json::json;

use crate::driver::Driver;

#[test]
fn a_tower_is_upgraded_and_sold_from_its_menu() {
    let mut editor = Driver::open("example:tower-defense");
    editor.step(1);
    editor.stroke(&[[22.5, 7.5]]);
    assert!(editor.shows("Bolt tower, tier 1 of 5") && editor.shows("Damage a second: 31.43, then 62.86"));
    editor.click("Upgrade for 60 gold");
    editor.step(1);
    editor.press(Key::Q);
    editor.step(1);
    assert!(editor.shows("Bolt tower, tier 3 of 5") && editor.shows("Gold 220"));
    editor.click("Sell for 120 gold");
    editor.step(1);
    assert!(editor.shows("Gold 340") && editor.places_of("blue", "bolt_tower").is_empty());
    assert!(!editor.shows("tier 3") && editor.history().is_empty());
}

#[test]
fn the_coverage_shades_what_towers_reach_and_follows_an_edit() {
    let mut editor = Driver::open("example:tower-defense");
    let [near, far] = [[22.5, 10.5], [22.5, 12.5]];
    let plain = [near, far].map(|place| editor.color_at(place));
    editor.click("Tower coverage");
    assert_eq!([editor.color_at(near) == plain[0], editor.color_at(far) == plain[1]], [false, true]);
    editor.harness.hover_at(editor.on_map(near));
    editor.settle();
    assert!(editor.shows("31.43 on the ground, 31.43 in the air"));
    editor.click("Bolt tower (unit)");
    editor.set("Weapons › 1 › Range", "5");
    assert_ne!(editor.color_at(far), plain[1]);
}

#[test]
fn a_new_tower_comes_with_its_card_in_one_step_and_can_be_built() {
    let mut editor = Driver::open("example:blank");
    editor.click("New unit");
    editor.type_text("Archer");
    editor.click("Tower");
    editor.click("Create");
    assert_eq!(editor.get("levels.main.teams.blue.deck"), json!(["archer"]));
    assert!(editor.shows("×4") && editor.shows("×1.4"), "the inspector lists the tiers");
    editor.step(1);
    editor.play_card("Archer", [5.2, 5.8]);
    editor.step(21);
    assert_eq!(editor.places_of("blue", "archer"), [[5.5, 5.5]]);
    editor.press_ctrl(Key::Z);
    assert_eq!([editor.get("units"), editor.get("cards")], [json!({}), json!({})]);
}

#[test]
fn a_deck_keeps_its_currencies_apart_and_a_heading_of_the_wave_plan_has_its_fields_menu() {
    let mut editor = Driver::open("example:tower-defense");
    editor.click("Deck panel");
    assert!(editor.shows("13 cards, costing 3.0 elixir or 103.6 gold on average"));
    editor.click("Waves panel");
    let heading = egui_kittest::kittest::Queryable::get_by_label(&editor.harness, "Reward growth").rect();
    editor.drag(&[heading.center()], egui::PointerButton::Secondary);
    editor.click("Pin to the Tuning panel");
    assert_eq!(editor.history(), ["Pin Two roads › Wave plan › Reward › Growth"]);
}
