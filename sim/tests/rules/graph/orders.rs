//! What an order takes, and why one is refused.

use sandtable_sim::{Script, graph::Portion};
use serde_json::json;

use super::line;
use crate::scenario::Scenario;

#[test]
fn a_share_or_all_goes_from_each_source_and_one_troop_stays() {
    let mut game = line(&["red 100", "red 1", "red 40"]).start();
    game.send_portion("red", &[3, 1, 3], 2, Portion::Share(0.25)).run(10);
    assert_eq!(game.armies(), [(25.0, 1, 2), (10.0, 3, 2)]);
    game.send_portion("red", &[1], 2, Portion::Share(1.0)).send("red", 3, 2, 30.0).run(40);
    assert_eq!([1, 2, 3].map(|node| game.troops("red", node)), [1.0, 139.0, 1.0]);
}

#[test]
fn troops_can_all_leave_a_fight_at_a_node_that_is_not_theirs() {
    let mut game = line(&["red 51", "neutral 100"]).start();
    game.send("red", 1, 2, 50.0).run(40).send_portion("red", &[2], 1, Portion::Share(1.0)).run(40);
    assert_eq!([game.troops("red", 1), game.troops("red", 2), game.troops("neutral", 2)], [50.5, 0.0, 99.75]);
}

#[test]
fn an_order_that_cannot_be_carried_out_is_refused_with_its_reason_and_costs_nothing() {
    let scenario =
        line(&["red 50", "blue 50", "red 1", "red 500 capital", "red 500 plant"]).level("nodes.5.roads", json!([]));
    for (order, reason) in [
        (r#""send": {"from": [1, 2], "to": 3}"#, "the team does not hold node 2"),
        (r#""send": {"from": [1], "to": 5}"#, "no road leads from node 1 to node 5"),
        (r#""send": {"from": [4, 1], "to": 2, "troops": 51}"#, "node 1 has 50 troops, not 51"),
        (r#""send": {"from": [3], "to": 2}"#, "node 3 has no troops to spare"),
        (r#""send": {"from": [1], "to": 1}"#, "the troops are at node 1 already"),
        (r#""send": {"from": [1], "to": 9}"#, "there is no node 9"),
        (r#""send": {"from": [], "to": 1}"#, "`from` names no node"),
        (r#""send": {"from": [1], "to": 2, "troops": -5}"#, "an army has at least 0.5 troops"),
        (r#""send": {"from": [1], "to": 2, "share": 50}"#, "a share is more than 0, and at most 1"),
        (r#""build": {"node": 2, "building": "factory"}"#, "the team does not hold node 2"),
        (r#""build": {"node": 1, "building": "factory"}"#, "node 1 has 50 troops, and needs 51 to build this"),
        (r#""build": {"node": 4, "building": "factory"}"#, "a capital cannot be replaced"),
        (r#""build": {"node": 5, "building": "capital"}"#, "a capital cannot be built"),
        (r#""build": {"node": 5, "building": "plant"}"#, "node 5 has a `plant` already"),
        (r#""retreat": {"at": [1, 1], "radius": 5}"#, "the team has no advancing army in that circle"),
    ] {
        let mut game = scenario.start();
        game.playtest.follow(&Script::parse(&format!(r#"{{"tick": 0, "team": "red", {order}}}"#)).unwrap());
        assert_eq!(game.run(1).column("refused", "reason"), json!([reason]));
        assert_eq!(game.everything(), scenario.start().run(1).everything(), "{order}");
    }
}

#[test]
fn a_send_that_does_not_say_plainly_how_many_go_is_a_mistake_in_the_script() {
    for (amount, cause) in [(r#""troops": 5, "share": 0.5"#, "not both"), (r#""troops": null"#, "invalid type: null")] {
        let line = format!(r#"{{"tick": 0, "team": "red", "send": {{"from": [1], "to": 2, {amount}}}}}"#);
        assert!(Script::parse(&line).unwrap_err().cause.contains(cause), "{amount}");
    }
}

#[test]
fn a_level_without_nodes_takes_no_orders_for_them() {
    let mut game = Scenario::open_field().start();
    assert_eq!(game.send("red", 1, 2, 5.0).run(1).column("refused", "reason"), json!(["this level has no nodes"]));
}

#[test]
fn a_recorded_match_plays_again_the_same() {
    let scenario = line(&["red 300", "neutral 25", "blue 50 factory"]);
    let mut game = scenario.start();
    game.send("red", 1, 2, 60.5).send_portion("blue", &[3], 1, Portion::Share(0.5)).build("red", 1, "plant").run(20);
    game.retreat("blue", [2.5, 1.0], 0.3).run(200);
    let mut again = scenario.start();
    again.playtest.follow(&Script::parse(&game.playtest.script().to_string()).unwrap());
    assert_eq!((again.run(220).everything(), again.events("refused")), (game.everything(), vec![]));
}

#[test]
fn the_roads_cannot_be_tuned_during_a_match() {
    let mut game = line(&["red 300", "neutral 25"]).start();
    game.send("red", 1, 2, 100.0).tune("levels.main.nodes.2.roads", json!([]));
    assert!(game.run(100).events("refused")[0]["reason"].as_str().unwrap().contains("only when it is started again"));
    assert_eq!(game.owner(2), Some("red"));
}
