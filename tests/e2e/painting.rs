//! The tools that paint and select cells, through the real editor.

use egui::{Key, Modifiers, PointerButton::*};

use crate::driver::Driver;

const SHIFT: Modifiers = Modifiers::SHIFT;
const CTRL: Modifiers = Modifiers::COMMAND;

/// The blank template with a tile in hand.
fn holding(tile: &str) -> Driver {
    let mut editor = Driver::open("example:blank");
    editor.click(&format!("Paint {tile}"));
    editor
}

/// With a dot for grass.
fn ground(editor: &Driver, size: [u32; 2]) -> Vec<String> {
    editor.drawing("main", "ground", size).iter().map(|row| row.replace('.', "_").replace('g', ".")).collect()
}

#[test]
fn lines_rectangles_and_ellipses_are_previewed_and_then_painted_as_one_step_each() {
    let mut editor = holding("Wall");
    let grass = editor.color_at([1.5, 1.3]);
    editor.press(Key::P);
    editor.button(editor.on_map([0.5, 0.5]), Primary, true);
    editor.harness.hover_at(editor.on_map([2.5, 2.5]));
    editor.settle();
    let at = editor.on_map([1.5, 1.3]);
    assert!(editor.harness.render().unwrap()[(at.x as u32, at.y as u32)].0 != grass && editor.history().is_empty());
    editor.button(editor.on_map([2.5, 2.5]), Primary, false);

    editor.click("Filled");
    editor.stroke_with(SHIFT, Primary, &[[4.5, 0.5], [7.5, 1.5]]);
    editor.press_with(SHIFT, Key::P);
    editor.click("Filled");
    editor.stroke_with(Modifiers::ALT, Primary, &[[10.5, 1.5], [11.5, 2.5]]);
    editor.press_with(SHIFT, Key::B);
    editor.stroke_with(SHIFT, Primary, &[[13.5, 0.5], [14.5, 3.5]]);
    assert_eq!(ground(&editor, [15, 4]), ["www.wwww..w..w.", "www.w..w.www.w.", "www.w..w..w..w.", "....wwww.....w."]);
    assert_eq!(editor.history(), ["Draw a rectangle", "Draw a rectangle", "Draw an ellipse", "Draw a line"]);
}

#[test]
fn tiles_that_are_picked_with_the_right_button_are_stamped_side_by_side_and_can_be_turned() {
    let mut editor = holding("Wall");
    editor.stroke(&[[0.5, 0.5]]);
    editor.click("Paint Mud");
    editor.stroke(&[[1.5, 0.5]]);
    editor.stroke_with(Modifiers::NONE, Secondary, &[[0.5, 0.5], [1.5, 0.5]]);
    editor.press_ctrl(Key::Num3);
    editor.stroke(&[[3.5, 1.5], [7.5, 1.5]]);
    editor.press(Key::Z);
    editor.stroke(&[[0.5, 2.5]]);
    editor.press(Key::Num3);
    editor.press(Key::X);
    editor.stroke(&[[5.5, 3.5]]);
    assert_eq!(ground(&editor, [10, 4]), ["wm........", "...wmwmwm.", "w.........", "m....mw..."]);
}

#[test]
fn the_brush_and_the_eraser_have_a_size_and_a_mix_of_tiles_is_painted_at_random() {
    let mut editor = holding("Wall");
    (0..2).for_each(|_| editor.press(Key::Equals));
    editor.stroke(&[[1.5, 1.5]]);
    editor.click("Round or square brush");
    editor.press(Key::E);
    editor.stroke(&[[5.5, 1.5]]);
    editor.stroke_with(Modifiers::NONE, Secondary, &[[8.5, 0.5], [9.5, 1.5]]);
    assert_eq!(ground(&editor, [10, 3]), ["www.._..__", "www.___.__", "www.._...."]);

    editor.click("Paint Mud");
    let road = editor.control("Paint Road").center();
    editor.harness.event(egui::Event::ModifiersChanged(SHIFT));
    editor.drag(&[road], Primary);
    editor.harness.event(egui::Event::ModifiersChanged(Modifiers::NONE));
    editor.press(Key::F);
    editor.stroke(&[[20.5, 10.5]]);
    let filled = ground(&editor, [32, 18])[3..].concat();
    assert!(["m", "r"].iter().all(|tile| (190..290).contains(&filled.matches(tile).count())) && !filled.contains('.'));
}

#[test]
fn painting_stays_within_the_selection_which_keys_add_to_and_take_from() {
    let mut editor = holding("Wall");
    editor.press(Key::R);
    editor.stroke(&[[0.5, 0.5], [3.5, 2.5]]);
    editor.stroke_with(SHIFT, Primary, &[[6.5, 0.5], [7.5, 0.5]]);
    editor.stroke_with(CTRL, Primary, &[[1.5, 1.5], [2.5, 1.5]]);
    editor.press(Key::F);
    editor.stroke(&[[0.5, 0.5]]);
    assert_eq!(ground(&editor, [9, 3]), ["wwww.....", "w..w.....", "wwww....."]);
    editor.stroke_with(SHIFT, Primary, &[[20.5, 9.5]]);

    editor.press(Key::W);
    editor.stroke(&[[1.5, 1.5]]);
    editor.press(Key::Delete);
    assert_eq!(ground(&editor, [9, 3]), ["wwww..ww.", "w__w.....", "wwww....."]);
    editor.press_with(SHIFT, Key::S);
    editor.stroke(&[[0.5, 0.5]]);
    editor.press_ctrl(Key::I);
    editor.press(Key::Delete);
    assert_eq!(ground(&editor, [9, 3]), ["wwww__ww_", "w__w_____", "wwww_____"]);
}

#[test]
fn the_right_button_can_be_made_to_erase() {
    let mut editor = holding("Wall");
    editor.choose("Tools menu", "The right button erases");
    editor.stroke_with(Modifiers::NONE, Secondary, &[[1.5, 0.5], [3.5, 0.5]]);
    assert_eq!(ground(&editor, [5, 1]), [".___."]);
}

#[test]
fn an_arena_is_drawn_symmetric_from_blank_and_stays_so_as_its_things_are_edited() {
    let mut editor = holding("Wall");
    editor.create("unit", "King");
    editor.choose("Symmetry", "Half turn");
    editor.press(Key::B);
    editor.stroke(&[[3.5, 1.5], [3.5, 4.5], [6.5, 4.5]]);
    editor.press(Key::U);
    editor.stroke(&[[2.5, 8.5]]);
    editor.stroke(&[[7.5, 12.5]]);
    editor.press(Key::G);
    editor.stroke(&[[0.5, 0.5], [5.5, 5.5], [13.5, 17.5]]);
    editor.choose("Purpose", "Deploy");
    editor.press(Key::S);
    editor.stroke(&[[2.5, 8.5], [3.5, 8.5], [4.5, 7.5]]);
    editor.stroke(&[[24.5, 5.5]]);
    editor.press(Key::Delete);

    let cells = ground(&editor, [32, 18]).concat();
    assert!(cells.matches('w').count() == 14 && cells.chars().eq(cells.chars().rev()));
    assert_eq!(editor.things("levels.main.units", &["team", "at"]), ["blue [4.5,7.5]", "red [27.5,10.5]"]);
    let regions =
        ["[0,0] [14,18] {deploy:{team:blue,once_fallen:null}}", "[18,0] [14,18] {deploy:{team:red,once_fallen:null}}"];
    assert_eq!(editor.things("levels.main.regions", &["at", "size", "purpose"]), regions);
    assert_eq!(editor.history().len(), 8);
}
