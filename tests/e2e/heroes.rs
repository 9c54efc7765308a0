//! Steering a hero, and watching a crowd, through the real editor.

use egui::{Key, PointerButton};

use crate::driver::Driver;

#[test]
fn the_keys_and_the_right_button_steer_the_hero_and_the_camera_follows() {
    let mut editor = Driver::open("example:survivor");
    editor.step(1);
    let middle = editor.control("Map view").center();
    assert!(editor.on_map([32.0, 32.0]).distance(middle) < 1.0);

    [Key::S, Key::ArrowLeft].into_iter().for_each(|key| editor.harness.key_down(key));
    editor.settle();
    editor.step(30);
    [Key::S, Key::ArrowLeft].into_iter().for_each(|key| editor.harness.key_up(key));
    editor.settle();
    editor.step(10);
    let [x, y] = editor.places_of("hero", "hero")[0];
    assert_eq!([x, y], [30.6, 33.4], "half a second at 4 tiles a second, down and to the left");
    assert!(editor.on_map([x, y]).distance(middle) < 3.0);

    editor.drag(&[editor.on_map([x, y - 1.0])], PointerButton::Secondary);
    editor.step(15);
    assert!(editor.places_of("hero", "hero")[0][1] < y - 0.7);
    editor.press(Key::F8);
    assert!(editor.control("Map view").contains(editor.on_map([0.0, 0.0])), "the whole level is back in view");
}

#[test]
fn a_crowd_that_is_dropped_in_is_drawn_where_it_stands() {
    let mut editor = Driver::open("example:survivor");
    editor.choose("Level", "Crowd");
    editor.step(1);
    editor.click("Place unit");
    editor.choose("Unit to place", "Grunt");
    editor.choose("Team to place for", "Horde");
    editor.set("Units to drop", "10000");
    editor.stroke(&[[150.0, 150.0]]);
    editor.step(1);
    assert_eq!(editor.playtest().1.units().len(), 10_001);
    let is_red = |[red, green, ..]: [u8; 4]| red > 120 && green < 100;
    assert_eq!([[120.0, 180.0], [100.0, 180.0]].map(|place| is_red(editor.color_at(place))), [true, false]);
}
