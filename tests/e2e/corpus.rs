//! Real files from other tools. `SANDTABLE_CORPUS` names the folder that holds them.

use std::path::PathBuf;

use serde_json::json;

use crate::{
    binary::{Shell, finish},
    driver::Driver,
};

pub fn corpus(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("SANDTABLE_CORPUS").expect("SANDTABLE_CORPUS is set")).join(path)
}

#[test]
#[ignore = "needs the corpus"]
fn the_desert_is_drawn_from_its_sheet_past_margin_and_spacing() {
    let shell = Shell::new();
    assert_eq!(finish(shell.command("import --into game").arg(corpus("maps/tiled/examples/desert.tmx"))).status, 0);
    shell.ok("render game --art-only -o desert.png");
    let picture = image::open(shell.path("desert.png")).unwrap();
    let sheet = image::open(corpus("maps/tiled/examples/tmw_desert_spacing.png")).unwrap();

    assert_eq!((picture.width(), picture.height()), (1280, 1280));
    // Cell 24, 0 holds tile 14: column 5 and row 1 of 32-pixel tiles, one pixel apart and one from the edge.
    assert!(picture.crop_imm(24 * 32, 0, 32, 32).to_rgba8() == sheet.crop_imm(1 + 5 * 33, 1 + 33, 32, 32).to_rgba8());
}

#[test]
#[ignore = "needs the corpus"]
fn a_crforge_card_folder_imports_and_its_bots_play_a_match_to_its_end() {
    let shell = Shell::new();
    let output = finish(shell.command("import --into game").arg(corpus("crforge/cards")));
    assert_eq!((output.status, output.stdout.as_str()), (0, "main\n"), "{}", output.stderr);
    assert!(shell.json("get game cards").as_object().unwrap().len() >= 130);
    assert_eq!(
        shell.json("get game levels.field.teams.red.deck"),
        json!(["knight", "archer", "giant", "musketeer", "minions", "skeletonarmy", "witch", "fireball"])
    );

    let result = shell.json("run game --json --events events.jsonl");
    let events = shell.json_lines("events.jsonl");
    for team in ["blue", "red"] {
        assert!(events.iter().filter(|event| event["event"] == "play" && event["team"] == team).count() >= 10);
    }
    assert_eq!(events.last().unwrap()["event"], "end");
    assert_eq!(shell.json("run game --json")["hash"], result["hash"]);
}

#[test]
#[ignore = "needs the corpus"]
fn a_crforge_card_folder_opens_in_the_editor_ready_to_play() {
    let mut editor = Driver::open("example:blank");
    editor.will_pick(corpus("crforge/cards"));
    editor.choose("File menu", "Open a crforge card folder…");
    editor.step(1);
    assert_eq!(editor.get("cards.knight.cost"), 3);
    assert_eq!(editor.playtest().1.units().len(), 6, "each side has its three towers");
}
