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

#[test]
fn contacts_and_velocities_are_drawn_when_asked_for_and_pushes_heat_the_map() {
    let shell = crate::binary::Shell::with_game("blank");
    std::fs::create_dir(shell.path("game/units")).unwrap();
    shell.write(
        "game/units/ball.ron",
        r##"(radius: 2, movement: (speed: 5, goal: enemy), body: (), look: (color: "#000000"))"##,
    );
    for (name, team, x) in [("a", "blue", 8), ("b", "red", 14)] {
        shell.ok(&format!(r#"set game levels.main.units.{name}={{"unit":"ball","team":"{team}","at":[{x},9]}}"#));
    }
    let mut editor = Driver::open(shell.path("game").to_str().unwrap());
    let changes = |editor: &mut Driver, key, place| {
        let before = editor.color_at(place);
        editor.press(key);
        editor.color_at(place) != before
    };
    editor.step(2);
    assert!(changes(&mut editor, Key::V, [10.0, 9.0]) && !changes(&mut editor, Key::K, [11.0, 9.2]));
    editor.step(20);
    editor.wait_until("the flash has faded", |editor| !editor.harness.ctx.has_requested_repaint());
    assert!(changes(&mut editor, Key::K, [11.0, 9.2]));

    editor.click("Totals panel");
    editor.choose("Heatmap", "Collisions on the map");
    editor.harness.hover_at(editor.on_map([11.2, 9.5]));
    editor.settle();
    assert!(editor.shows("Collisions here: 85"), "each of 17 ticks stops a mass of 1 at 5 tiles a second");
}
