//! Generated layers, through the real editor and the command line.

use egui::Key;
use sandtable_content::Id;

use crate::{binary::Shell, driver::Driver};

/// The tile of each cell of the 32 × 18 level, row by row.
fn tiles(editor: &Driver) -> Vec<String> {
    let (project, level) = (editor.app().document().project(), Id::from_name("main"));
    let cells = (0..18).flat_map(|y| (0..32).map(move |x| [x, y]));
    cells.map(|cell| project.meaning_at(&level, cell).unwrap().0.to_string()).collect()
}

fn walls(editor: &Driver) -> usize {
    tiles(editor).iter().filter(|tile| *tile == "wall").count()
}

fn with_generated_layer() -> Driver {
    let mut editor = Driver::open("example:blank");
    for (tool, place) in [("Place spawnpoint", [1.5, 9.5]), ("Place exit", [30.5, 9.5])] {
        editor.click(tool);
        editor.stroke(&[place]);
    }
    editor.click("Layers panel");
    editor.click("Add a generated layer");
    editor
}

#[test]
fn a_generated_map_follows_its_seed_and_weights_and_becomes_painted_tiles_in_one_step() {
    let mut editor = with_generated_layer();
    let first = tiles(&editor);
    // A fifth of 576 cells.
    assert!((85..145).contains(&walls(&editor)));
    editor.click("New seed");
    assert_ne!(tiles(&editor), first);
    editor.press_ctrl(Key::Z);
    assert_eq!(tiles(&editor), first);

    editor.set("Generated › Tiles › 2 › Weight", "72");
    assert!(walls(&editor) > 400);
    editor
        .wait_until("there is still a route", |editor| (0..10).any(|tenths| editor.shows(&format!(".{tenths} tiles"))));
    assert!(!editor.shows("No route") && editor.unnamed_controls() == 0);

    let (map, files) = (tiles(&editor), editor.files());
    editor.click("Turn into painted tiles");
    assert!(tiles(&editor) == map && editor.get("levels.main.layers.1.generated").is_null());
    editor.press_ctrl(Key::Z);
    assert!(tiles(&editor) == map && editor.files() == files);
}

#[test]
fn a_fill_on_a_generated_layer_stops_where_the_tile_that_is_seen_does() {
    let mut editor = with_generated_layer();
    let before = tiles(&editor);
    let lone = (33..540)
        .find(|&at| before[at] == "wall" && [at - 32, at - 1, at + 1, at + 32].iter().all(|&by| before[by] != "wall"));
    let lone = lone.unwrap();
    editor.click("Fill");
    editor.stroke(&[[(lone % 32) as f32 + 0.5, (lone / 32) as f32 + 0.5]]);
    let changed: Vec<_> =
        tiles(&editor).iter().enumerate().filter(|(at, tile)| before[*at] != **tile).map(|(at, _)| at).collect();
    assert_eq!(changed, [lone]);
}

#[test]
fn a_playtest_takes_up_a_new_seed() {
    let mut editor = with_generated_layer();
    editor.click("New seed");
    editor.step(1);
    editor.set("Generated › Seed", "1234");
    editor.step(1);
    let terrain = editor.playtest().1.terrain();
    let is_solid = |at: usize| terrain.ground_at(glam::Vec2::new((at % 32) as f32, (at / 32) as f32)).solid;
    assert!(tiles(&editor).iter().enumerate().all(|(at, tile)| is_solid(at) == (tile == "wall")));
}

#[test]
fn the_command_line_checks_draws_and_plays_the_map_of_a_seed() {
    let shell = Shell::with_game("blank");
    shell.write("game/levels/main/ground.0.tiles", "");
    shell.ok(r#"set game levels.main.layers.0.generated={"fallback":"road","tiles":[{"tile":"wall"}]}"#);
    shell.ok(r#"set game levels.main.spawnpoints.a={"at":[1.5,9.5]} levels.main.exits.b={"at":[30.5,9.5]}"#);
    shell.ok(
        r#"set game units.dot={"movement":{"speed":2}} levels.main.units.c={"unit":"dot","team":"red","at":[1.5,9.5]}"#,
    );
    assert!(!shell.ok("check game").contains("warning"));

    let seed = |seed: u32| format!("levels.main.layers.0.generated.seed={seed}");
    let played = |number| shell.ok(&format!("run game --ticks 200 --json --set {}", seed(number)));
    assert!(played(2) == played(2) && played(2) != played(3));
    let drawn = |number| {
        shell.ok(&format!("set game {}", seed(number)));
        shell.ok("render game --art-only -o out.png");
        image::open(shell.path("out.png")).unwrap().into_rgba8()
    };
    assert!(drawn(2) != drawn(3) && drawn(2).pixels().all(|pixel| pixel[3] == 255));
}
