//! The editor without a mouse.

use egui::{Key, Modifiers};
use egui_kittest::kittest::{By, NodeT, Queryable};

use crate::{driver::Driver, lab::editor_on_standoff};

/// The name of the control that has the keyboard.
fn focused(editor: &Driver) -> String {
    let node = editor.harness.query(By::new().predicate(|node| node.is_focused()));
    node.and_then(|node| node.accesskit_node().label()).unwrap_or_default()
}

/// Gives the names of the controls on the way.
#[track_caller]
fn press_until(editor: &mut Driver, key: Key, name: &str) -> Vec<String> {
    let mut passed = Vec::new();
    while focused(editor) != name {
        assert!(passed.len() < 90, "`{name}` is not among {passed:?}");
        editor.harness.key_press(key);
        editor.harness.run_steps(3);
        passed.push(focused(editor));
    }
    passed
}

#[test]
fn one_key_goes_round_the_panels_and_a_long_list_scrolls_with_the_keyboard() {
    let mut editor = Driver::open("example:tower-defense");
    let stops = press_until(&mut editor, Key::F4, "Inspector panel");
    assert_eq!(stops[..6], ["File menu", "Project panel", "Palette panel", "Plots panel", "Map panel", "Map view"]);
    press_until(&mut editor, Key::F4, "Project panel");
    assert!(!editor.shows("Swarm (wave)"));
    press_until(&mut editor, Key::Tab, "Swarm (wave)");

    editor.press_with(Modifiers::SHIFT, Key::F10);
    press_until(&mut editor, Key::ArrowDown, "Duplicate");
    editor.press(Key::Enter);
    assert_eq!(editor.history(), ["Duplicate swarm"]);
    assert_eq!(focused(&editor), "Swarm (wave)", "a menu gives the keyboard back");
}

#[test]
fn the_arrows_and_enter_paint_on_the_map() {
    let mut editor = Driver::open("example:blank");
    editor.click("Paint Wall");
    press_until(&mut editor, Key::F4, "Map view");
    for key in [Key::ArrowLeft, Key::ArrowUp].repeat(4) {
        editor.harness.key_press_modifiers(Modifiers::SHIFT, key);
    }
    editor.press(Key::ArrowRight);
    editor.harness.key_down(Key::Enter);
    [Key::ArrowRight, Key::ArrowDown].into_iter().for_each(|key| editor.press(key));
    editor.harness.key_up(Key::Enter);
    editor.press(Key::ArrowRight);
    assert_eq!(editor.drawing("main", "ground", [4, 2]), ["gwwg", "ggwg"]);
    assert_eq!(editor.history().len(), 1);
}

#[test]
fn a_field_is_pinned_and_a_cell_of_the_table_is_typed_into() {
    let (_shell, mut editor) = editor_on_standoff();
    editor.click("Thug (unit)");
    press_until(&mut editor, Key::F4, "Inspector panel");
    press_until(&mut editor, Key::Tab, "Shield");
    editor.press(Key::ArrowDown);
    assert!(!editor.shows("out of range"));
    editor.press_with(Modifiers::SHIFT, Key::F10);
    [Key::ArrowDown, Key::Enter].into_iter().for_each(|key| editor.press(key));
    assert_eq!(editor.history(), ["Pin Thug › Shield"]);

    press_until(&mut editor, Key::F4, "Map panel");
    press_until(&mut editor, Key::ArrowRight, "Stats panel");
    editor.press(Key::Enter);
    press_until(&mut editor, Key::Tab, "New value of the cells");
    editor.press(Key::ArrowDown);
    editor.type_text("+5");
    editor.press(Key::Enter);
    assert_eq!(editor.get("units.thug.health"), 50);
}

#[test]
fn the_table_is_sorted_by_the_selected_column() {
    let mut editor = Driver::open("example:arena");
    editor.click("Stats panel");
    editor.click("Health of Angler: 520");
    editor.press_with(Modifiers::ALT, Key::ArrowDown);
    assert_eq!(editor.texts("Health of ")[..2], ["Health of Keep: 1800", "Health of Ogre: 1600"]);
}

#[test]
fn the_manual_is_read_a_page_at_a_time() {
    let mut editor = Driver::open("example:blank");
    editor.press(Key::F1);
    let top = |editor: &Driver| editor.harness.get_by_label("Make a card").rect().top();
    let before = top(&editor);
    editor.press(Key::PageDown);
    assert!(top(&editor) < before - 100.0);
}

#[test]
fn a_card_is_played_at_the_cursor() {
    let mut editor = Driver::open("example:tower-defense");
    press_until(&mut editor, Key::F4, "Map view");
    editor.step(1);
    [Key::Num2, Key::ArrowLeft, Key::Enter].into_iter().for_each(|key| editor.press(key));
    editor.step(22);
    assert!(editor.places_of("blue", "bolt_tower").contains(&[13.5, 8.5]));
}

#[test]
fn whatever_can_be_clicked_in_any_panel_has_a_name_and_can_take_the_keyboard() {
    use egui::accesskit::Action;
    let mut editor = Driver::open("example:siege");
    editor.step(2);
    let panels = editor.texts(" panel");
    assert!(panels.len() >= 20, "{panels:?}");
    let mut faults = std::collections::BTreeSet::new();
    for panel in panels {
        editor.click(&panel);
        assert_eq!(editor.unnamed_controls(), 0, "in the {panel}");
        let needs_a_mouse = By::new().predicate(|node| {
            let has = |action| node.data().supports_action(action);
            has(Action::Click) && !has(Action::Focus) && !node.is_disabled() && node.label().is_some()
        });
        // The cells and headings of the table are worked from the field above them.
        if panel != "Stats panel" {
            faults.extend(editor.harness.query_all(needs_a_mouse).map(|node| node.accesskit_node().label()));
        }
    }
    assert!(faults.is_empty(), "{faults:?}");
}

#[test]
fn the_status_bar_tells_of_the_map_only_while_that_is_in_front() {
    let mut editor = Driver::open("example:blank");
    assert!(editor.shows("Wheel zooms"));
    editor.click("Lab panel");
    assert!(!editor.shows("Wheel zooms"));
}
