//! The whole window at 1280 × 720. `UPDATE_DOCS=1 tests/run layout` takes its pictures anew.

use egui::{Key, accesskit::Role};
use egui_kittest::kittest::Queryable;
use image::{
    DynamicImage, RgbImage,
    codecs::jpeg::JpegEncoder,
    imageops::{FilterType, crop_imm},
};

use crate::{driver::Driver, start_screen::difference};

fn small_window(project: &str) -> Driver {
    let mut editor = Driver::open(project);
    editor.harness.set_size(egui::vec2(1280.0, 720.0));
    editor.settle();
    editor
}

/// At half size, so that drivers may differ in their edges, and part by part, so that one control that is out of place shows.
fn assert_looks_like(editor: &mut Driver, name: &str) {
    const PART: u32 = 40;
    editor.harness.remove_cursor();
    editor.settle();
    let shot =
        DynamicImage::from(editor.harness.render().unwrap()).resize_exact(640, 360, FilterType::Triangle).into_rgb8();
    let path = format!("{}/../tests/e2e/layout/{name}.jpg", env!("CARGO_MANIFEST_DIR"));
    if std::env::var_os("UPDATE_DOCS").is_some() {
        shot.write_with_encoder(JpegEncoder::new_with_quality(std::fs::File::create(&path).unwrap(), 88)).unwrap();
    }
    let known = image::open(&path).unwrap().into_rgb8();
    for (x, y) in (0..640 / PART).flat_map(|x| (0..360 / PART).map(move |y| (x * PART, y * PART))) {
        let part = |whole: &RgbImage| crop_imm(whole, x, y, PART, PART).to_image();
        assert!(difference(&part(&shot), &part(&known)) < 10.0, "the window differs from {path} at {x}, {y}");
    }
}

#[test]
fn the_start_screen_shows_every_template_without_scrolling() {
    let mut editor = small_window("example:tower-defense");
    editor.press_ctrl(Key::N);
    let first = editor.control("Arena");
    assert!(editor.control("Blank").bottom() > first.bottom() + 200.0, "the second row is whole, and has not moved up");
    let scrolled = editor.harness.get_by_role_and_label(Role::Button, "Arena").rect();
    assert_eq!(scrolled, first);
}

#[test]
fn a_level_is_laid_out_between_its_panels() {
    assert_looks_like(&mut small_window("example:tower-defense"), "tower-defense");
}

#[test]
fn a_tall_map_has_its_hand_beside_it_in_the_light_theme() {
    let mut editor = small_window("example:arena");
    editor.harness.state_mut().ask_for("Light or dark");
    editor.step(1);
    assert_looks_like(&mut editor, "arena");
}

#[test]
fn a_match_with_every_system_leaves_room_for_its_map_and_plots_its_lives_and_gold() {
    let mut editor = small_window("example:siege");
    editor.step(2);
    assert_looks_like(&mut editor, "siege");
    assert!(editor.control("Map view").height() > 300.0);
    assert_eq!(editor.curve("Lives held: Blue")[0], editor.get("resources.lives.start").as_f64().unwrap());
    assert_eq!(editor.curve("Gold held: Blue")[0], editor.get("resources.gold.start").as_f64().unwrap());
    assert_eq!(editor.unnamed_controls(), 0);
}

#[test]
fn the_side_panels_give_way_and_come_back() {
    let mut editor = small_window("example:blank");
    let before = editor.control("Map view");
    editor.press(Key::F11);
    assert!(editor.control("Map view").width() > 1270.0 && !editor.shows("Inspector panel"));
    editor.press(Key::F11);
    assert_eq!(editor.control("Map view"), before);
}

#[test]
fn wiring_shows_in_a_dungeon_and_waits_to_be_asked_for_in_a_siege() {
    for (template, shows) in [("dungeon", true), ("siege", false)] {
        let mut editor = Driver::open(&format!("example:{template}"));
        assert!(editor.is_on("Blocks and wires"));
        editor.step(1);
        assert_eq!(editor.is_on("Blocks and wires"), shows);
        editor.click("Blocks and wires");
        assert_eq!(editor.is_on("Blocks and wires"), !shows);
        editor.press(Key::F8);
        assert!(editor.is_on("Blocks and wires"));
    }
}
