//! Layers, the level's size and getting around on a large map, through the real editor.

use egui::{Key, Modifiers, PointerButton::*};
use serde_json::{Value, json};

use crate::driver::Driver;

const CTRL_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

/// The blank template with a second layer, which has a wall at 1, 0.
fn two_layers() -> Driver {
    let mut editor = Driver::open("example:blank");
    editor.click("Paint Wall");
    editor.click("Layers panel");
    editor.click("Add a layer");
    editor.stroke(&[[1.5, 0.5]]);
    editor
}

fn column(editor: &Driver, field: &str) -> Value {
    editor.get("levels.main.layers").as_array().unwrap().iter().map(|layer| layer[field].clone()).collect()
}

#[test]
fn a_layer_is_renamed_locked_faded_hidden_and_dragged_under_another() {
    let mut editor = two_layers();
    editor.press(Key::F2);
    editor.type_text("Walls");
    editor.press(Key::Enter);
    editor.click("Lock Walls");
    editor.stroke(&[[2.5, 0.5]]);
    assert!(editor.shows("This layer is locked") && editor.drawing("main", "layer", [3, 1]) == [".w."]);

    editor.slide("Layer opacity", 0.5);
    editor.press_with(CTRL_SHIFT, Key::H);
    assert_eq!([column(&editor, "visible"), column(&editor, "opacity")], [json!([false, true]), json!([1, 0.5])]);
    let (upper, lower) = (editor.control("Walls (layer)"), editor.control("Ground (layer)"));
    editor.drag(
        &[upper.center(), lower.center_top(), lower.center(), lower.center_bottom() - egui::vec2(0.0, 2.0)],
        Primary,
    );
    assert_eq!(column(&editor, "name"), json!(["Walls", ""]));
}

#[test]
fn a_group_is_hidden_and_renamed_as_one_and_a_layer_steps_into_it() {
    let mut editor = two_layers();
    editor.right_click("Layer (layer)");
    editor.click("Put in a new group");
    editor.click("Ground (layer)");
    editor.click("Raise the layer");
    editor.click("Hide Group 1");
    editor.right_click("Group 1 (group)");
    editor.click("Rename the group");
    editor.type_text("Town");
    editor.press(Key::Enter);
    let expected = [json!(["ground", "layer"]), json!(["Town", "Town"]), json!([false, false])];
    assert_eq!(["id", "group", "visible"].map(|field| column(&editor, field)), expected);
}

#[test]
fn a_selection_leaves_locked_layers_alone_and_layers_are_split_copied_and_merged() {
    let mut editor = two_layers();
    editor.press_with(CTRL_SHIFT, Key::L);
    editor.press(Key::R);
    editor.stroke(&[[0.5, 0.5], [1.5, 0.5]]);
    editor.press(Key::ArrowRight);
    assert_eq!(["ground", "layer"].map(|layer| editor.drawing("main", layer, [3, 1]).concat()), ["ggg", "..w"]);

    editor.press_with(CTRL_SHIFT, Key::J);
    editor.press_with(CTRL_SHIFT, Key::D);
    let drawings =
        |editor: &Driver| ["layer", "layer_2", "layer_3"].map(|it| editor.drawing("main", it, [3, 1]).concat());
    assert_eq!(drawings(&editor), ["...", "..w", "..w"]);
    (0..2).for_each(|_| editor.choose("Level menu", "Merge the layer down"));
    assert_eq!(
        (drawings(&editor), column(&editor, "id")),
        (["..w", "...", "..."].map(String::from), json!(["ground", "layer"]))
    );
}

#[test]
fn a_level_grows_on_one_side_and_is_cropped_to_the_selection_with_its_things() {
    let mut editor = two_layers();
    editor.press(Key::I);
    editor.stroke(&[[2.5, 0.5]]);
    editor.stroke(&[[30.5, 9.5]]);
    editor.choose("Level menu", "Resize…");
    editor.click("Keep the bottom right");
    editor.set("Width", "34");
    editor.set("Add at the right", "-4");
    assert!(editor.shows("Remove what is outside"));
    editor.click("Resize");
    assert_eq!(
        (editor.get("levels.main.size"), editor.things("levels.main.spawnpoints", &["at"])),
        (json!([30, 18]), vec!["[4.5,0.5]".into()])
    );
    assert_eq!(["ground", "layer"].map(|layer| editor.drawing("main", layer, [4, 1]).concat()), ["..gg", "...w"]);

    editor.press(Key::R);
    editor.stroke(&[[3.5, 0.5], [6.5, 2.5]]);
    editor.choose("Level menu", "Crop to the selection");
    assert_eq!(
        (editor.get("levels.main.size"), editor.things("levels.main.spawnpoints", &["at"])),
        (json!([4, 3]), vec!["[1.5,0.5]".into()])
    );
    assert_eq!(editor.drawing("main", "ground", [5, 4]), ["gggg.", "gggg.", "gggg.", "....."]);
}

#[test]
fn go_to_cell_and_the_minimap_move_the_view() {
    let mut editor = Driver::open("example:blank");
    editor.set("Size x", "400");
    editor.set("Size y", "200");
    let middle = editor.control("Map view").center();
    assert!(!editor.shows("Minimap view"));
    editor.press_with(CTRL_SHIFT, Key::G);
    editor.type_text("300, 40");
    editor.press(Key::Enter);
    assert!(editor.on_map([300.5, 40.5]).distance(middle) < 1.0 && editor.on_map([301.5, 40.5]).x > middle.x + 11.0);

    let minimap = editor.control("Minimap view");
    editor.drag(&[minimap.lerp_inside(egui::vec2(0.25, 0.5))], Primary);
    assert!(editor.on_map([100.0, 100.0]).distance(middle) < 1.0 && editor.history().len() == 2);
    editor.press(Key::Home);
    assert!(editor.on_map([200.0, 100.0]).distance(middle) < 1.0 && !editor.shows("Minimap view"));
}
