//! Making and playing a graph, through the real editor and the command line.

use egui::{Key, PointerButton};
use sandtable_content::defs::NodeId;
use sandtable_sim::graph::{Batch, View};
use serde_json::{Value, json};

use crate::{binary::Shell, driver::Driver};

/// Places of the template's duel, in tiles.
const RED_CAPITAL: [f32; 2] = [5.0, 15.0];
const NODE_5: [f32; 2] = [14.0, 15.0];
const NODE_11: [f32; 2] = [23.0, 15.0];
const BLUE_CAPITAL: [f32; 2] = [59.0, 15.0];

fn duel() -> Driver {
    let mut editor = Driver::open("example:conquest");
    editor.choose("Level", "Duel");
    editor
}

fn everything(editor: &Driver) -> View {
    let (rules, world) = editor.playtest();
    world.view(rules, None).unwrap()
}

fn red_armies(editor: &Driver) -> Vec<(f64, u32, bool)> {
    let armies = everything(editor).armies.into_iter().filter(|army| army.team.as_str() == "red");
    armies.map(|army| (army.troops, army.destination.unwrap().0, army.retreating)).collect()
}

fn problems(editor: &Driver) -> Vec<String> {
    editor.app().document().resolved().problems().iter().map(|problem| problem.message.clone()).collect()
}

#[test]
fn a_graph_is_laid_by_hand_in_a_blank_level_and_undone() {
    let mut editor = Driver::open("example:blank");
    let before = editor.files();
    editor.press(Key::N);
    editor.choose("Owner of new nodes", "Blue");
    editor.stroke(&[[4.5, 9.5]]);
    editor.choose("Owner of new nodes", "Red");
    editor.stroke(&[[24.5, 9.5]]);
    assert!(problems(&editor)[0].contains("split into 2 parts"));
    editor.choose("Owner of new nodes", "Neutral");
    editor.stroke(&[[4.5, 9.5], [14.5, 4.5]]);
    editor.stroke(&[[24.5, 9.5], [14.5, 4.5]]);
    editor.stroke(&[[4.5, 9.5], [24.5, 9.5]]);
    editor.stroke(&[[24.5, 9.5], [4.5, 9.5]]);
    editor.press(Key::S);
    editor.stroke(&[[14.5, 4.5], [14.5, 14.5]]);
    editor.choose("Building", "Factory");

    let nodes = editor.app().document().source().written(&"levels.main.nodes".into()).cloned().unwrap();
    let expected = json!({
        "1": {"at": [0.9, 1.9], "owner": "blue", "building": "capital"},
        "2": {"at": [4.9, 1.9], "owner": "red", "building": "capital", "roads": [3]},
        "3": {"at": [2.9, 2.9], "building": "factory", "roads": [1]},
    });
    assert_eq!((nodes, problems(&editor)), (expected, vec![]));

    editor.stroke(&[[10.0, 7.0], [28.0, 17.0]]);
    editor.press_ctrl(Key::D);
    assert_eq!([4, 5].map(|copy| editor.get(&format!("levels.main.nodes.{copy}.roads"))), [json!([5]), json!([])]);
    editor.press_ctrl(Key::Z);
    editor.stroke(&[[14.5, 14.5]]);
    editor.press(Key::Delete);
    assert_eq!(editor.get("levels.main.nodes.2.roads"), json!([]));
    editor.history().iter().for_each(|_| editor.press_ctrl(Key::Z));
    assert_eq!(editor.files(), before);
}

#[test]
fn a_generated_graph_follows_its_sliders_and_becomes_placed_nodes() {
    let mut editor = Driver::open("example:blank");
    editor.click("Graph");
    editor.click("Generate a graph");
    assert_eq!(problems(&editor), [""; 0]);
    editor.set("Graph › Generated › Nodes", "150");
    assert!(problems(&editor)[0].contains("the level has room for about 25;"));
    editor.click("Fit the level");
    editor.click("Turn into placed nodes");
    assert_eq!((editor.get("levels.main.nodes").as_object().unwrap().len(), problems(&editor)), (150, vec![]));
}

#[test]
fn troops_are_sent_and_called_back_and_a_factory_is_built_with_the_mouse() {
    let mut editor = duel();
    editor.step(1);
    editor.stroke(&[[2.0, 12.0], [8.0, 18.0]]);
    editor.click("Send 75%");
    editor.stroke(&[NODE_5]);
    editor.step(110);
    assert_eq!(everything(&editor).holding(NodeId(5)).unwrap().troops.len(), 2);
    assert_eq!(editor.color_at([14.0, 14.2]), [128, 128, 128, 255], "contested");
    editor.step(80);
    assert_eq!(editor.color_at([14.0, 14.2]), [255, 85, 85, 255]);

    editor.stroke(&[NODE_5]);
    editor.click("Build Factory");
    editor.click("Send All");
    editor.stroke(&[RED_CAPITAL]);
    editor.drag(&[editor.on_map(NODE_5)], PointerButton::Secondary);
    editor.step(10);
    assert_eq!(red_armies(&editor), [(114.0, 5, false)]);
    assert_eq!(editor.curve("Production (troops/s): Red").last(), Some(&15.0));
    assert_eq!(editor.curve("Nodes held: Red").last(), Some(&2.0));

    editor.press(Key::H);
    editor.stroke(&[[9.0, 15.0], [14.0, 15.0]]);
    editor.step(1);
    assert_eq!((red_armies(&editor), editor.history().len()), (vec![(114.0, 1, true)], 0));
}

#[test]
fn the_map_shows_one_teams_fog_or_none() {
    let mut editor = duel();
    editor.step(1);
    let edge_of_blue = [BLUE_CAPITAL[0] + 1.25, BLUE_CAPITAL[1]];
    assert_eq!(editor.color_at(NODE_11), [100, 100, 100, 255], "a ghost");
    assert_ne!(editor.color_at(edge_of_blue), [85, 170, 255, 255]);
    editor.harness.hover_at(editor.on_map(NODE_11));
    editor.settle();
    assert!(editor.shows("Node 11 · In the fog"));

    editor.choose("View as", "Blue");
    assert_eq!(editor.color_at(edge_of_blue), [85, 170, 255, 255]);
    assert_ne!(editor.color_at(NODE_5), [180, 180, 180, 255]);
    editor.click("Spectate");
    editor.step(1);
    assert_eq!([NODE_5, NODE_11].map(|place| editor.color_at(place)), [[180, 180, 180, 255]; 2]);
    assert!(!red_armies(&editor).is_empty() && editor.unnamed_controls() == 0);
}

#[test]
fn a_script_takes_a_node_and_the_run_prints_the_graph() {
    let shell = Shell::new();
    let send = r#"{"tick": 0, "team": "red", "send": {"from": [1], "to": 5, "troops": 50}}"#;
    shell.write("orders.jsonl", send);
    let run =
        shell.json("run example:conquest --level duel --no-bots --script orders.jsonl --ticks 240 --events e --json");
    assert_eq!(
        run["nodes"][0],
        json!({"id": 1, "x": 1.0, "y": 3.0, "owner": "red", "troops": {"red": 170}, "building": "capital"})
    );
    assert!((run["nodes"][4]["troops"]["red"].as_f64().unwrap() - 43.3).abs() < 0.1);
    assert_eq!([&run["roads"][0], &run["metrics"]["nodes.red"]], [&json!([1, 3]), &json!(2)]);
    assert_eq!(shell.read("e"), "{\"tick\":196,\"event\":\"capture\",\"node\":5,\"team\":\"red\"}\n");
}

#[test]
fn a_view_filters_all_that_is_printed_and_its_updates_rebuild_it() {
    let shell = Shell::new();
    let run = shell.json("run example:conquest --ticks 400 --view red --events e --metrics m --updates u --json");
    let nodes = run["nodes"].as_array().unwrap();
    assert!(nodes.len() < 64 && nodes.iter().any(|node| node.get("owner").is_none()));
    for text in [run.to_string(), shell.read("e"), shell.read("m"), shell.read("u")] {
        assert!(text.contains("red") && !["blue", "green", "yellow"].iter().any(|team| text.contains(team)));
    }
    let mut view = View::default();
    shell.read("u").lines().for_each(|line| view.apply(&serde_json::from_str::<Batch>(line).unwrap()));
    let rebuilt: Value = json!(view);
    ["nodes", "roads", "armies", "capitals"].into_iter().for_each(|list| assert_eq!(rebuilt[list], run[list]));

    let wrong = shell.run("run example:conquest --view rde");
    assert!(wrong.status == 1 && wrong.stderr.contains("there is no team `rde`"), "{}", wrong.stderr);
}
