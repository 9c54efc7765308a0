//! Building logic with the mouse, and debugging it, through the real editor.

use egui::{Key, PointerButton};
use serde_json::{Value, json};

use crate::{binary::Shell, driver::Driver};

impl Driver {
    fn place_block(&mut self, kind: &str, places: &[[f32; 2]]) {
        self.choose("Block to place", kind);
        self.stroke(places);
    }

    fn make_unit(&mut self, preset: &str) {
        self.click("New unit");
        self.type_text(preset);
        self.click(preset);
        self.click("Create");
    }

    fn all(&self, collection: &str) -> Vec<Value> {
        self.get(&format!("levels.main.{collection}")).as_object().unwrap().values().cloned().collect()
    }

    fn block(&self, at: [f32; 2]) -> Value {
        let is_there = |block: &Value| [0, 1].map(|axis| block["at"][axis].as_f64().unwrap() as f32) == at;
        self.all("blocks").into_iter().find(is_there).expect("a block lies there")
    }

    /// Where the blocks lie that are wired to the one at a place.
    fn feeders(&self, at: [f32; 2]) -> Vec<Value> {
        let place = |wire: &Value| self.get(&format!("levels.main.blocks.{}.at", wire["from"].as_str().unwrap()));
        self.block(at)["wires"].as_array().unwrap().iter().map(place).collect()
    }

    fn problems(&self) -> Vec<String> {
        self.app().document().resolved().problems().iter().map(|problem| problem.message.clone()).collect()
    }
}

const TRIGGER: [f32; 2] = [5.5, 2.5];
const FIGHT: [f32; 2] = [8.5, 4.5];
const DOOR: [f32; 2] = [15.5, 8.5];

#[test]
fn a_dungeon_of_two_rooms_is_built_from_blank_and_played_through() {
    let mut editor = Driver::open("example:blank");
    editor.click("Paint Wall");
    editor.stroke(&[[15.5, 0.5], [15.5, 7.5]]);
    editor.stroke(&[[15.5, 10.5], [15.5, 17.5]]);
    editor.make_unit("Hero");
    editor.click("Place unit");
    editor.stroke(&[[1.5, 9.5]]);
    editor.make_unit("Guard");

    editor.click("Place and wire logic");
    editor.place_block("Trigger", &[TRIGGER, [12.5, 15.5]]);
    editor.place_block("Door", &[DOOR, [15.5, 9.5]]);
    editor.place_block("Trigger", &[[25.5, 9.5]]);
    editor.place_block("Win", &[[29.5, 9.5]]);
    editor.place_block("Fight", &[FIGHT]);
    editor.stroke(&[[25.5, 9.5], [29.5, 9.5]]);
    editor.wait_until("the goal is found to be shut off", |it| it.problems().iter().any(|it| it.contains("this goal")));
    editor.stroke(&[TRIGGER, FIGHT]);
    editor.stroke(&[FIGHT, DOOR]);
    editor.click("Drop mobs");
    editor.stroke(&[[13.5, 6.5]]);
    editor.stroke(&[[13.5, 13.5]]);
    editor.wait_until("nothing is wrong", |editor| editor.problems().is_empty());
    assert_eq!(editor.block(DOOR)["does"]["door"]["size"], json!([1, 2]));
    assert_eq!(editor.unnamed_controls(), 0);

    editor.step(1);
    editor.drag(&[editor.on_map([9.5, 9.5])], PointerButton::Secondary);
    editor.step(22);
    assert_eq!(editor.places_of("red", "guard").len(), 2);
    editor.click("Bot");
    editor.choose("Playtest speed", "Max");
    editor.press(Key::F5);
    editor.wait_until("the match is over", |editor| editor.playtest().1.outcome().is_some());
    editor.settle();
    assert!(editor.shows("Blue wins"));
}

const AMBUSH: [f32; 2] = [15.5, 9.5];
const RISING: [f32; 2] = [18.5, 9.5];
const SETTER: [f32; 2] = [21.5, 8.5];

#[test]
fn deleting_a_block_removes_its_wires_and_mobs_and_undo_brings_them_back() {
    let mut editor = Driver::open("example:dungeon");
    let (before, mobs) = (editor.files(), editor.all("mobs").len());
    editor.stroke(&[RISING]);
    editor.press(Key::Delete);
    assert_eq!((editor.feeders(SETTER).len(), editor.feeders([17.5, 12.5])), (0, vec![json!([14.5, 12.5])]));
    assert_eq!((editor.all("mobs").len(), editor.history().len()), (mobs - 5, 1));
    editor.press_ctrl(Key::Z);
    assert!(editor.files() == before);

    let regions = editor.all("regions").len();
    editor.stroke(&[AMBUSH]);
    editor.press(Key::Delete);
    assert_eq!(editor.all("regions").len(), regions - 1, "a trigger's own region goes with it");
}

#[test]
fn a_wire_is_cut_with_a_right_click_and_drawn_again_from_the_port_that_is_meant() {
    let mut editor = Driver::open("example:dungeon");
    editor.drag(&[editor.on_map([17.0, 9.5])], PointerButton::Secondary);
    assert!(editor.feeders(RISING).is_empty());
    // With the Select tool, and from the fight's lower output.
    editor.stroke(&[[19.1, 9.8], [14.5, 12.5]]);
    assert_eq!(editor.block([14.5, 12.5])["wires"][1]["output"], "started");
    assert_eq!(editor.history(), ["Cut a wire", "Wire Not"]);
}

#[test]
fn a_flag_is_made_from_its_picker_and_the_panel_leads_to_whatever_uses_it() {
    let mut editor = Driver::open("example:dungeon");
    editor.click("Logic panel");
    editor.click("Set at 21, 8");
    editor.choose("Does › Set flag › Flag", "New flag…");
    editor.type_text("Bell rung");
    editor.press(Key::Enter);
    assert_eq!(editor.block(SETTER)["does"], json!({"set_flag": {"flag": "bell_rung"}}));
    assert!(editor.problems().iter().any(|it| it.contains("`ambush_won` is read here and never set")));
    editor.click("Set by Key");
    assert!(editor.shows("units/key.ron"));
}

#[test]
fn a_copied_room_has_its_own_tiles_wires_mobs_and_flag() {
    let mut editor = Driver::open("example:dungeon");
    editor.set("Size y", "45");
    editor.click("Regions");
    editor.stroke(&[[18.5, 8.0]]);
    editor.click("Copy this room");
    editor.stroke(&[[18.5, 36.0]]);
    let below = |[x, y]: [f32; 2]| [x, y + 28.0];
    assert_eq!(editor.feeders(below(RISING)), [json!(below(AMBUSH))]);
    assert_eq!(editor.block(below(SETTER))["does"]["set_flag"]["flag"], "ambush_won_2");
    assert_eq!(editor.block(SETTER)["does"]["set_flag"]["flag"], "ambush_won");
    let region = editor.block(below(AMBUSH))["does"]["trigger"]["region"].clone();
    assert_eq!(editor.get(&format!("levels.main.regions.{}.at", region.as_str().unwrap())), json!([13, 30]));
    let fights: Vec<_> = editor.all("mobs").iter().map(|mob| mob["fight"].clone()).collect();
    assert_eq!(fights.iter().filter(|&fight| *fight == editor.block(below(SETTER))["wires"][0]["from"]).count(), 5);
    let (project, main) = (editor.app().document().project(), sandtable_content::Id::from_name("main"));
    let tiles = [11, 12, 13].map(|x| project.meaning_at(&main, [x, 31]).map(|(id, _)| id.as_str()));
    assert_eq!(tiles, [None, Some("wall"), Some("floor")]);
    assert_eq!(editor.history().last().unwrap(), "Copy a room");
}

#[test]
fn the_debugger_plays_from_the_cursor_pauses_at_a_block_and_explains_it() {
    let mut editor = Driver::open("example:dungeon");
    editor.click("Logic panel");
    editor.stroke(&[[18.5, 14.5]]);
    editor.click("Pause when it fires");
    editor.step(1);
    editor.click("Zoom to fit");
    editor.harness.hover_at(editor.on_map([19.5, 4.5]));
    editor.settle();
    editor.press_ctrl(Key::F5);
    editor.wait_until("the gate has shut", |editor| editor.shows("Firing: Ossuary gate at 18, 14 shuts"));
    editor.settle();
    assert_eq!((editor.playtest().1.tick().0, editor.places_of("hero", "hero")), (2, vec![[19.5, 4.5]]));

    editor.click("Firing: Ossuary gate at 18, 14 shuts");
    let chain = ["Ambush at 15, 9 comes on", "The dead rise at 18, 9 starts", "And at 17, 12 comes on"];
    assert_eq!(editor.texts("Cause: ")[..3], chain.map(|link| format!("Cause: {link}")));
    let glows = |[red, green, blue, _]: [u8; 4]| red > 200 && green > 180 && blue < 120;
    assert!(glows(editor.color_at([17.0, 9.5])));

    editor.click("Flip Ambush won");
    editor.step(2);
    assert!(!glows(editor.color_at([17.0, 9.5])), "the flag stops the trigger");
    assert!(editor.shows("Firing: Crypt door at 12, 7 opens"));
}

#[test]
fn a_script_sets_a_flag_and_the_events_say_so() {
    let shell = Shell::new();
    shell.write("flags.jsonl", r#"{"tick": 5, "flag": {"name": "has_key", "value": true}}"#);
    let output = shell.run("run example:dungeon --script flags.jsonl --events events.jsonl --json");
    assert_eq!(serde_json::from_str::<Value>(&output.stdout).unwrap()["winner"], "hero");
    let line = r#"{"tick":5,"event":"flag","name":"has_key","value":true}"#;
    assert!(shell.read("events.jsonl").lines().any(|event| event == line));
}
