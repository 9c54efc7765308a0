//! The main job, from an imported map to a tuned level on disk, with the mouse and keys alone.

use egui::Key;
use sandtable_content::Folder;
use serde_json::json;

use crate::{binary::Shell, driver::Driver};

const CANYON: [&str; 9] = [
    "......#.........",
    "......#.........",
    "......#.........",
    "......#.........",
    "......#.........",
    "......#.........",
    "......#.........",
    "................",
    "......#.........",
];

fn lay_out(editor: &mut Driver, shell: &Shell) {
    editor.will_pick(shell.draw_map("canyon.tmx", &CANYON));
    editor.choose("File menu", "Import a Tiled or LDtk map…");
    assert_eq!([editor.color_at([6.5, 2.5]), editor.color_at([3.5, 2.5])], [[60, 50, 40, 255], [230, 200, 140, 255]]);

    editor.click("Paint picture 1,0");
    editor.click("Wall: solid");
    editor.click("Place spawnpoint");
    editor.stroke(&[[1.5, 0.5]]);
    editor.stroke(&[[1.5, 2.5]]);
    editor.click("Place exit");
    editor.stroke(&[[15.5, 0.5]]);

    editor.create("unit", "Raider");
    editor.set("Health", "60");
    editor.create("wave", "Raid");
    editor.set("Spawn window", "0,5");
    editor.create("card", "Zap");
    editor.set("Effects › 1 › Area › Effects › 1 › Damage › Amount", "60");
    editor.set("Effects › 1 › Area › Radius", "0.5");
    editor.click("Canyon (level)");
    editor.set("Wave plan › Start", "0");
    editor.set("Wave plan › Base amount", "12");
    assert_eq!(
        [editor.get("cards.zap.resource"), editor.get("waves.raid.spawn_window")],
        [json!("elixir"), json!(0.5)]
    );
}

fn top_speed(editor: &Driver) -> f32 {
    editor.playtest().1.units().velocity.iter().map(|velocity| velocity.length()).fold(0.0, f32::max)
}

/// Returns the editor's hash at the end.
fn play_and_tune(editor: &mut Driver) -> u64 {
    editor.choose("Playtest speed", "0.25×");
    editor.click("Play");
    editor.click("Pause");
    while editor.playtest().1.tick().0 < 70 {
        editor.step(1);
    }
    assert_eq!(editor.playtest().1.units().len(), 12);

    let victim = editor.playtest().1.units().position[0];
    editor.click("Play Zap");
    editor.stroke(&[victim.into()]);
    editor.step(25);
    let survivors = editor.playtest().1.units().len();
    assert!((1..12).contains(&survivors), "{survivors} are left");

    editor.click("Raider (unit)");
    assert!(top_speed(editor) < 2.0);
    editor.slide("Movement › Speed", 0.75);
    editor.step(1);
    assert!(top_speed(editor) > 5.0);

    let mut has_passed_the_gap = false;
    while !editor.playtest().1.units().is_empty() {
        editor.step(1);
        for at in &editor.playtest().1.units().position {
            assert!(at.x.floor() != 6.0 || at.y.floor() == 7.0, "a raider is in the wall at {at}");
            has_passed_the_gap |= at.x > 7.0;
        }
    }
    assert!(has_passed_the_gap);

    let peak = |curve: &str| editor.curve(curve).into_iter().fold(0.0, f64::max);
    assert_eq!([peak("HP of each team: Red"), peak("Units alive: Red")], [12.0 * 60.0, 12.0]);
    assert!(peak("Collisions: contacts (pairs): Contacts") >= 3.0);
    assert!(
        editor.curve("Elixir held: Blue").windows(2).any(|pair| pair[0] - pair[1] > 2.9),
        "the card's cost shows in the plot"
    );
    editor.playtest().1.hash()
}

#[test]
fn a_designer_imports_a_map_defines_a_wave_plays_tunes_undoes_and_saves() {
    let shell = Shell::new();
    let mut editor = Driver::open("example:blank");
    let blank = editor.files();
    lay_out(&mut editor, &shell);
    Folder::create(&shell.path("at_play"), editor.app().document().source()).unwrap();

    let hash = play_and_tune(&mut editor);
    editor.click("Stop");
    assert_eq!(editor.history().last().unwrap(), "Change Raider › Movement › Speed");

    editor.will_pick(shell.path("playtest.jsonl"));
    editor.choose("Play menu", "Export the playtest's commands…");
    assert!(
        shell.read("playtest.jsonl").contains("units.raider.movement.speed") && editor.shows(&format!("{hash:016x}"))
    );
    assert_eq!(shell.json("run at_play --script playtest.jsonl --json")["hash"], format!("{hash:016x}"));

    let (finished, steps) = (editor.files(), editor.history().len());
    (0..steps).for_each(|_| editor.press_ctrl(Key::Z));
    assert!(editor.files() == blank);
    (0..steps).for_each(|_| editor.press_ctrl(Key::Y));
    assert!(editor.files() == finished);

    editor.will_pick(shell.path("saved"));
    editor.press_ctrl(Key::S);
    assert!(!editor.app().document().has_unsaved_changes());
    drop(editor);
    assert!(Driver::open(shell.path("saved").to_str().unwrap()).files() == finished);
}
