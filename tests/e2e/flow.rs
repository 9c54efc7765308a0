//! The flow arrows, as the GPU draws them.

use egui::{Key, Modifiers};
use glam::Vec2;
use image::RgbaImage;

use crate::{binary::Shell, driver::Driver};

/// A ring around two walls, with an exit at its top right and a cell beyond that is walled in.
fn ring() -> (Shell, Driver) {
    let shell = Shell::with_game("blank");
    shell.write("game/levels/main/ground.0.tiles", "grass*4 wall*2\ngrass wall*2 grass wall grass\ngrass*4 wall*2\n");
    let level = r#"(size: (6, 3), layers: [(id: "ground")], exits: {"b": (at: (3.5, 0.5))},
        teams: {"blue": (person: true, deck: ["tower"])})"#;
    shell.write("game/levels/main.ron", level);
    shell.ok(r#"set game units.tower={"body":{"pinned":true,"blocks_routes":true}}"#);
    shell.ok(r#"set game cards.tower={"placement":"buildable_cell","effects":[{"spawn":{"unit":"tower"}}]}"#);
    let editor = Driver::open(shell.path("game").to_str().unwrap());
    (shell, editor)
}

/// The mark in a cell: the side where most of an arrow's white lies, which is its head, or a red cross.
fn mark(editor: &Driver, picture: &RgbaImage, [x, y]: [f32; 2]) -> char {
    let (mut white, mut is_red) = (Vec2::ZERO, false);
    for offset in (0..61 * 61).map(|index| Vec2::new((index % 61) as f32, (index / 61) as f32) / 100.0 - 0.3) {
        let at = editor.on_map([x + 0.5 + offset.x, y + 0.5 + offset.y]);
        match picture[(at.x as u32, at.y as u32)].0 {
            [210..=255, 210..=255, 210..=255, _] => white += offset,
            [210..=255, 0..120, 0..120, _] => is_red = true,
            _ => {}
        }
    }
    match white.normalize_or_zero().round().as_ivec2().to_array() {
        _ if is_red => 'x',
        [1, 0] => '>',
        [-1, 0] => '<',
        [0, 1] => 'v',
        [0, -1] => '^',
        _ => ' ',
    }
}

/// Of the top left cell, the one below it, the one at the bottom right of the ring, a wall and the walled-in cell.
#[track_caller]
fn wait_for_marks(editor: &mut Driver, expected: &str) {
    let mut marks = String::new();
    for _ in 0..200 {
        editor.settle();
        let picture = editor.harness.render().unwrap();
        let cells = [[0.0, 0.0], [0.0, 1.0], [3.0, 2.0], [2.0, 1.0], [5.0, 1.0]];
        marks = cells.map(|cell| mark(editor, &picture, cell)).iter().collect();
        if marks == expected {
            break;
        }
    }
    assert_eq!(marks, expected);
}

#[test]
fn arrows_point_to_the_exit_and_turn_round_when_a_wall_is_painted() {
    let (_shell, mut editor) = ring();
    wait_for_marks(&mut editor, "     ");
    editor.click("Flow arrows");
    wait_for_marks(&mut editor, ">^^ x");

    editor.click("Brush");
    editor.drag(&[editor.on_map([4.5, 0.5])], egui::PointerButton::Secondary);
    editor.stroke(&[[2.5, 0.5]]);
    wait_for_marks(&mut editor, "vv^ x");
    editor.harness.key_press_modifiers(Modifiers::SHIFT, Key::F);
    wait_for_marks(&mut editor, "     ");
}

#[test]
fn in_a_playtest_arrows_go_round_the_tower_in_hand_and_the_one_that_is_built() {
    let (_shell, mut editor) = ring();
    editor.click("Flow arrows");
    editor.step(1);
    editor.click("Play Tower");
    editor.harness.hover_at(editor.on_map([2.5, 0.5]));
    wait_for_marks(&mut editor, "vv^ x");
    editor.press(Key::Escape);
    wait_for_marks(&mut editor, ">^^ x");

    editor.play_card("Tower", [2.5, 0.5]);
    editor.step(1);
    wait_for_marks(&mut editor, "vv^ x");
}
