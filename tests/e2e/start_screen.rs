//! The start screen and the guided tour. `UPDATE_DOCS=1 tests/run start_screen` draws the templates' pictures anew.

use egui::Key;
use image::{RgbImage, codecs::jpeg::JpegEncoder, imageops::FilterType};

use crate::{binary::Shell, driver::Driver};

/// The mean difference of two pictures, from 0 to 255.
pub fn difference(a: &RgbImage, b: &RgbImage) -> f64 {
    assert_eq!(a.dimensions(), b.dimensions());
    a.iter().zip(b.iter()).map(|(a, b)| f64::from(a.abs_diff(*b))).sum::<f64>() / a.len() as f64
}

/// A part of the map some minutes into a match, around its units if it has any.
fn picture(shell: &Shell, name: &str) -> RgbImage {
    let level = shell.json(&format!("get example:{name} levels.main"));
    let seconds = [("dungeon", 9), ("arena", 70), ("conquest", 100)].into_iter().find(|(known, _)| *known == name);
    let tick = seconds.map_or(200, |(_, seconds)| seconds) * level["tick_rate"].as_u64().unwrap();
    shell.ok(&format!("render example:{name} --tick {tick} -o shot.png"));
    let (whole, state) = (
        image::open(shell.path("shot.png")).unwrap(),
        shell.json(&format!("run example:{name} --ticks {tick} --json")),
    );
    let units = state["units"].as_array().unwrap();
    let tile = f64::from(whole.width()) / level["size"][0].as_f64().unwrap();
    let width = f64::from(whole.width()).min(f64::from(whole.height()) * 1.6).min(if units.is_empty() {
        f64::MAX
    } else {
        26.0 * tile
    });
    let [x, y] = [("x", width, whole.width()), ("y", width / 1.6, whole.height())].map(|(axis, side, room)| {
        let mut places: Vec<_> = units.iter().map(|unit| unit[axis].as_f64().unwrap() * tile).collect();
        places.sort_by(f64::total_cmp);
        let middle = places.get(places.len() / 2).copied().unwrap_or(f64::from(room) / 2.0);
        (middle - side / 2.0).min(f64::from(room) - side) as u32
    });
    whole.crop_imm(x, y, width as u32, (width / 1.6) as u32).resize_exact(416, 260, FilterType::Triangle).into_rgb8()
}

#[test]
fn each_template_is_shown_as_it_looks_in_play() {
    let shell = Shell::new();
    for name in sandtable_assets::template_names() {
        let shot = picture(&shell, name);
        let path = format!("{}/pictures/{name}.jpg", env!("CARGO_MANIFEST_DIR"));
        if std::env::var_os("UPDATE_DOCS").is_some() {
            shot.write_with_encoder(JpegEncoder::new_with_quality(std::fs::File::create(&path).unwrap(), 88)).unwrap();
        }
        assert!(difference(&shot, &image::open(&path).unwrap().into_rgb8()) < 10.0, "{path} is out of date");
    }
}

#[test]
fn the_start_screen_opens_a_template_or_a_recent_project() {
    let shell = Shell::with_game("dungeon");
    let mut editor = Driver::open(shell.path("game").to_str().unwrap());
    editor.click("Lab panel");
    editor.press_ctrl(Key::N);
    editor.click("Arena");
    assert_eq!(editor.get("project.id"), "arena");
    assert!(editor.shows("Map view"), "another project opens on its map");
    editor.press_ctrl(Key::N);
    editor.click("game");
    assert_eq!(editor.get("project.id"), "dungeon");
}

#[test]
fn the_tour_leads_through_painting_placing_playing_tuning_and_rewinding() {
    let mut editor = Driver::open("example:tower-defense");
    let pin = |source: &mut sandtable_content::Source| source.set(&"project.pinned".into(), vec!["units.imp.health"]);
    editor.harness.state_mut().document_mut().edit("Pin", pin).unwrap();
    editor.press_ctrl(Key::N);
    editor.click("Guided tour");
    assert!(editor.shows("1 of 5: Paint"));
    editor.click("Paint Mud");
    editor.stroke(&[[14.5, 12.5], [16.5, 12.5]]);
    assert!(editor.shows("2 of 5: Place"));
    editor.stroke(&[[14.5, 13.5]]);
    assert!(editor.shows("3 of 5: Play"));
    (0..4).for_each(|_| editor.press(Key::Period));
    editor.harness.key_press(Key::F5);
    editor.wait_until("the match has been watched", |editor| editor.shows("4 of 5: Tune"));
    editor.settle();

    editor.slide("Imp › Health", 0.9);
    editor.wait_until("it has been played again", |editor| editor.shows("5 of 5: Rewind"));
    editor.settle();
    assert!(editor.app().plotted().iter().any(|(name, _)| name.ends_with("(was)")));
    editor.scrub(0.1);
    assert!(editor.shows("That is the whole loop"));
    editor.press(Key::F8);
    assert!(!editor.shows("That is the whole loop"));
    editor.choose("Help menu", "Guided tour");
    editor.click("End the tour");
    assert!(!editor.shows("1 of 5"));
}
