//! Making tilesets in the editor: sheets, loose images, marks, animation, and images that change on disk.

use egui::{Key, PointerButton};
use image::RgbaImage;
use serde_json::json;

use crate::{binary::Shell, driver::Driver};

/// The colour of the picture in a column and a row of [`draw_sheet`].
fn color(column: u32, row: u32) -> [u8; 4] {
    [40 + column as u8 * 50, 40 + row as u8 * 50, 200, 255]
}

fn draw_sheet(shell: &Shell, name: &str, columns: u32) {
    RgbaImage::from_fn(columns * 32, 96, |x, y| color(x / 32, y / 32).into()).save(shell.path(name)).unwrap();
}

fn with_a_sheet(shell: &Shell, project: &str) -> Driver {
    let mut editor = Driver::open(project);
    draw_sheet(shell, "Cliffs.png", 3);
    editor.will_pick(shell.path("Cliffs.png"));
    editor.choose("Add pictures", "A tileset from a sheet…");
    editor
}

fn select(editor: &mut Driver, from: &str, to: &str) {
    let corners = [from, to].map(|cell| editor.control(&format!("Paint picture {cell}")).center());
    editor.drag(&corners, PointerButton::Primary);
}

#[test]
fn nine_pictures_marked_as_a_patch_give_a_tile_its_edges_and_corners() {
    let shell = Shell::new();
    let mut editor = with_a_sheet(&shell, "example:blank");
    editor.create("tile", "Cliff");
    editor.choose("Tileset to show", "Cliffs");
    select(&mut editor, "0,0", "2,2");
    editor.click("Auto-tiling");
    editor.choose("Tile to mark", "Cliff");
    editor.click("Mark as one patch");
    editor.click("Paint with Cliff");
    editor.stroke(&[[4.5, 4.5], [6.5, 4.5]]);

    // A line is one cell high, so its upper halves come from the sheet's top row and its lower halves from the bottom one.
    let places = [[4.25, 4.25], [5.5, 4.25], [6.75, 4.75], [5.5, 4.75]];
    assert_eq!(places.map(|place| editor.color_at(place)), [color(0, 0), color(1, 0), color(2, 2), color(1, 2)]);
}

#[test]
fn a_drag_over_a_picture_marks_its_parts_in_one_step() {
    let shell = Shell::new();
    let mut editor = with_a_sheet(&shell, "example:blank");
    editor.click("Paint picture 1,1");
    editor.click("Auto-tiling");
    let (canvas, before) = (editor.control("Marks of the pictures"), editor.files());
    editor.button(canvas.center(), PointerButton::Primary, true);
    editor.settle();
    editor.button(canvas.lerp_inside([0.9, 0.5]), PointerButton::Primary, true);
    editor.button(canvas.lerp_inside([0.9, 0.5]), PointerButton::Primary, false);
    editor.settle();

    assert_eq!(
        ["centre", "right", "left"].map(|part| editor.get(&format!("tilesets.cliffs.tiles.1,1.marks.{part}"))),
        [json!("grass"), json!("grass"), json!(null)]
    );
    editor.press_ctrl(Key::Z);
    assert!(editor.files() == before);
}

#[test]
fn an_animated_picture_shows_its_frames_in_turn_on_the_map() {
    let shell = Shell::new();
    let mut editor = with_a_sheet(&shell, "example:blank");
    select(&mut editor, "0,1", "1,1");
    editor.click("Animate the first with all of them");
    editor.stroke(&[[4.5, 4.5]]);

    // Each look takes two frames of a sixtieth of a second, and each picture is shown for a fifth.
    let seen: std::collections::BTreeSet<_> = (0..8).map(|_| editor.color_at([4.5, 4.5])).collect();
    assert_eq!(seen, [color(0, 1), color(1, 1)].into());
}

#[test]
fn a_folder_of_loose_images_is_a_tileset_whose_pictures_stand_on_their_cells() {
    let (shell, mut editor) = (Shell::new(), Driver::open("example:blank"));
    std::fs::create_dir(shell.path("Trees")).unwrap();
    for number in [10, 2] {
        RgbaImage::from_pixel(32, 64, color(0, number / 4).into())
            .save(shell.path(format!("Trees/oak {number}.png")))
            .unwrap();
    }
    editor.will_pick(shell.path("Trees"));
    editor.choose("Add pictures", "A folder of loose images…");
    editor.click("Paint picture 1,0");
    editor.stroke(&[[4.5, 4.5]]);

    assert_eq!(editor.get("tilesets.trees.tiles.1,0.image"), "oak_10.png");
    assert_eq!([3.5, 4.5, 5.5].map(|y| editor.color_at([4.5, y]) == color(0, 2)), [true, true, false]);
}

#[test]
fn a_sheet_that_is_widened_on_disk_is_reloaded_and_no_tile_moves() {
    let shell = Shell::with_game("blank");
    let mut editor = with_a_sheet(&shell, shell.path("game").to_str().unwrap());
    editor.click("Paint picture 1,2");
    editor.stroke(&[[4.5, 4.5]]);
    editor.press_ctrl(Key::S);
    let before = editor.files();

    draw_sheet(&shell, "wider.png", 4);
    std::fs::rename(shell.path("wider.png"), shell.path("game/art/cliffs.png")).unwrap();
    editor.wait_until("the sheet is reloaded", |editor| editor.files() != before);

    assert_eq!(editor.color_at([4.5, 4.5]), color(1, 2));
    assert!(
        editor.history().ends_with(&["Reload art/cliffs.png".into()]) && !editor.app().document().has_unsaved_changes()
    );
    editor.click("Paint picture 3,0");
    editor.stroke(&[[5.5, 4.5]]);
    editor.press_ctrl(Key::S);
    assert!(shell.read("game/levels/main/ground.0.tiles").contains("cliffs/1,2 3,0"));
}
