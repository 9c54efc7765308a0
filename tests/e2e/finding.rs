//! The command palette, search, keys, recent projects and dropped files, through the real editor.

use std::path::{Path, PathBuf};

use egui::{Key, Modifiers};
use serde_json::json;

use crate::{binary::Shell, driver::Driver};

fn command(editor: &mut Driver, typed: &str) {
    editor.press_with(Modifiers::COMMAND | Modifiers::SHIFT, Key::P);
    editor.type_text(typed);
    editor.press(Key::Enter);
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

fn drop_files(editor: &mut Driver, paths: impl IntoIterator<Item = PathBuf>) {
    editor.harness.input_mut().dropped_files.extend(paths.into_iter().map(|it| std::sync::Arc::new(Dropped(it)) as _));
    editor.settle();
}

#[test]
fn a_command_is_run_and_a_field_is_reached_by_a_few_of_their_words() {
    let mut editor = Driver::open("example:tower-defense");
    command(&mut editor, "layer add");
    assert_eq!(editor.history(), ["Add a layer"]);

    editor.press_ctrl(Key::P);
    editor.type_text("imp");
    assert_eq!(editor.texts("Found: ")[0], "Found: Imp");
    editor.type_text(" heal");
    editor.press(Key::Enter);
    editor.set("Health", "31");
    assert_eq!(editor.get("units.imp.health"), 31);
}

#[test]
fn a_key_is_given_to_another_action_and_given_back() {
    let mut editor = Driver::open("example:blank");
    editor.press_with(Modifiers::SHIFT, Key::F1);
    editor.type_text("fill");
    editor.click("Key 1 for Fill");
    editor.press(Key::Space);
    assert!(editor.shows("pans the map"));
    editor.press(Key::E);
    assert!(editor.shows("That key was taken from “Eraser”"));
    editor.click("Close");
    editor.press(Key::F);
    assert!(!editor.shows("Click to fill"));
    editor.press(Key::E);
    assert!(editor.shows("Click to fill"));

    editor.press_with(Modifiers::SHIFT, Key::F1);
    editor.click("Reset all keys");
    editor.press(Key::Escape);
    editor.press(Key::E);
    assert!(editor.shows("Drag to erase"));
}

#[test]
fn dropped_files_are_imported_opened_or_refused_and_an_opened_project_is_remembered() {
    let shell = Shell::with_game("tower-defense");
    shell.write("notes.txt", "not for the editor");
    image::RgbaImage::new(64, 32).save(shell.path("Cave Walls.PNG")).unwrap();
    let mut editor = Driver::open("example:blank");
    drop_files(
        &mut editor,
        [shell.draw_map("cave.tmx", &["..#"]), shell.path("Cave Walls.PNG"), shell.path("notes.txt")],
    );
    assert_eq!(
        [editor.get("levels.cave.size"), editor.get("tilesets.cave_walls.image")],
        [json!([3, 1]), json!("cave_walls.png")]
    );
    assert!(editor.shows("notes.txt: this is not a project's folder"));

    drop_files(&mut editor, [shell.path("game")]);
    editor.click("Discard changes");
    editor.press_ctrl(Key::N);
    editor.click("Blank");
    assert_eq!(editor.get("units"), json!({}));
    command(&mut editor, "recent game");
    assert!(editor.get("units").get("imp").is_some());
}

#[test]
fn a_dropped_json_file_is_opened_if_it_is_a_pack_and_else_imported() {
    let (shell, mut editor) = (Shell::new(), Driver::open("example:blank"));
    shell.ok("build example:tower-defense -o pack.json");
    shell.ok("export example:blank -o meadow.json");
    drop_files(&mut editor, [shell.path("pack.json")]);
    drop_files(&mut editor, [shell.path("meadow.json")]);
    assert!(editor.get("units").get("imp").is_some());
    assert_eq!(editor.history(), ["Import meadow.json"]);
}

#[test]
fn what_is_typed_before_the_finder_is_first_drawn_is_not_lost() {
    let mut editor = Driver::open("example:blank");
    editor.harness.state_mut().ask_for("Find a command…");
    editor.harness.step();
    editor.type_text("show deck");
    editor.press(Key::Enter);
    assert!(editor.shows("A deck needs a team"));
}
