//! Combat at nodes, capture, elimination and victory.

use proptest::prelude::*;
use serde_json::json;

use super::line;
use crate::{assert_near, scenario::Game, seeded};

/// Red's survivors, and the seconds from its arrival until it takes the node.
fn assault(attackers: f64, defenders: f64) -> (f64, f64) {
    let mut game = line(&[&format!("red {}", attackers + 1.0), &format!("neutral {defenders}")]).start();
    game.send("red", 1, 2, attackers).run(1500);
    (game.troops("red", 2), (game.events("capture")[0]["tick"].as_f64().unwrap() - 38.0) / 20.0)
}

#[test]
fn fifty_troops_against_twenty_five_leave_43_after_five_and_a_half_seconds() {
    let (survivors, seconds) = assault(50.0, 25.0);
    assert_near(survivors, 43.3, 0.1);
    assert_near(seconds, 5.5, 0.15);
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn fights_follow_the_square_law(defenders in 20.0..5000.0f64, odds in 1.1..6.0f64) {
        let attackers = defenders * odds;
        let (survivors, seconds) = assault(attackers, defenders);
        let expected = (attackers.powi(2) - defenders.powi(2)).sqrt();
        assert_near(survivors, expected, expected * 0.005);
        assert_near(seconds, 10.0 * odds.recip().atanh(), 0.1 + 5.0 / expected);
    }
}

#[test]
fn each_of_three_sides_loses_a_tenth_of_both_others_in_a_second() {
    let mut game = line(&["red 101", "neutral 40", "blue 61"]).start();
    game.send("red", 1, 2, 100.0).send("blue", 3, 2, 60.0).run(40);
    for (team, left) in [("red", 100.0 - 0.5), ("blue", 60.0 - 0.7), ("neutral", 40.0 - 0.8)] {
        assert_near(game.troops(team, 2), left, 1e-9);
    }
    assert_eq!(game.owner(2), Some("neutral"), "a contested node stays with its owner");
    assert_eq!(game.run(600).owner(2), Some("red"));
}

#[test]
fn equal_sides_wipe_each_other_out_and_the_first_to_come_takes_the_empty_node() {
    let mut game = line(&["red 40", "blue 10"]).start();
    game.send("red", 1, 2, 10.0).run(700);
    assert_eq!((game.owner(2), game.column("desert", "node")), (None, json!([2])));
    assert_eq!(game.send("red", 1, 2, 1.0).run(40).owner(2), Some("red"));
}

#[test]
fn an_emptied_capital_keeps_its_owner() {
    let mut game = line(&["red 40", "blue 10 capital"]).start();
    game.send("red", 1, 2, 10.0).run(700);
    assert_eq!((game.owner(2), game.troops("blue", 2), game.winner()), (Some("blue"), 0.0, None));
}

fn three_capitals() -> crate::scenario::Scenario {
    line(&["red 500 capital", "blue 10 capital", "green 10 capital", "blue 30"])
}

#[test]
fn a_team_is_out_with_its_capital_and_the_last_one_left_wins() {
    let mut game = three_capitals().start();
    game.send("red", 1, 2, 400.0).run(60).send("blue", 4, 3, 20.0).run(1);
    assert_eq!((game.column("out", "team"), game.winner()), (json!(["blue"]), None));
    assert_eq!(game.column("refused", "reason"), json!(["that team is out of the match"]));
    assert_eq!(game.troops("blue", 4), 30.0, "what it still holds must be fought for");
    assert_eq!(game.send("red", 2, 3, 300.0).run(60).winner(), Some("red"));
}

#[test]
fn holding_the_capital_of_another_does_not_save_a_team() {
    let mut game = line(&["red 100 capital", "blue 10 capital", "green 100", "green 10 capital"])
        .level("nodes.3.roads", json!([1, 2]))
        .start();
    game.send("red", 1, 2, 99.0).run(80).send("green", 3, 1, 99.0).run(100);
    assert_eq!((game.owner(2), game.winner()), (Some("red"), Some("green")));
}

#[test]
fn end_conditions_can_decide_in_place_of_capitals() {
    let won = json!([{"team": "red", "when": {"holds_nodes": {"share": 0.75}}}]);
    let mut game = three_capitals().level("graph.capitals_decide", json!(false)).level("end_conditions", won).start();
    game.send("red", 1, 2, 400.0).run(60);
    assert_eq!((game.metric("nodes.red"), game.events("out").len(), game.winner()), (2.0, 0, None));
    assert_eq!(game.send("red", 2, 3, 300.0).run(60).winner(), Some("red"));

    for (measure, leader) in [("nodes", "blue"), ("troops", "red")] {
        let leads = ["red", "blue"].map(|team| json!({"team": team, "when": {"leads": {"after": 1, "by": [measure]}}}));
        assert_eq!(three_capitals().level("end_conditions", json!(leads)).start().run(20).winner(), Some(leader));
    }
}

fn with_units_as_troops() -> Game {
    line(&["neutral 25", "blue 100"]).level("graph.units_as_troops", json!({"worth": 50})).start()
}

#[test]
fn a_unit_that_counts_as_troops_takes_a_node_and_is_wounded_for_it() {
    let mut game = with_units_as_troops();
    let (near, far) = (game.spawn("red", "dummy", [6.5, 5.0]), game.spawn("red", "dummy", [5.0, 7.5]));
    game.run(120);
    assert_eq!((game.owner(1), game.troops("red", 1), game.health(far)), (Some("red"), 0.0, 1000.0));
    assert_near(game.health(near), 1000.0 * 43.3 / 50.0, 2.0);
}

#[test]
fn a_unit_that_is_outnumbered_at_a_node_dies_there() {
    let mut game = with_units_as_troops();
    game.spawn("red", "dummy", [10.0, 5.0]);
    game.run(120);
    assert_eq!((game.owner(2), game.events("death").len()), (Some("blue"), 1));
    assert_near(game.troops("blue", 2), 86.6, 0.2);
}

#[test]
fn a_sensor_is_on_while_its_team_owns_its_node() {
    let sensor = |team| serde_json::json!({"node_owned": {"node": 2, "team": team}});
    let scenario = line(&["red 100", "blue 10"]).block("reds", sensor("red"), &[]).block("blues", sensor("blue"), &[]);
    let mut game = scenario.start();
    let taken = game.send("red", 1, 2, 90.0).run(400).column("capture", "tick")[0].as_u64().unwrap();
    assert_eq!([game.changes("blues"), game.changes("reds")], [vec![0, taken], vec![taken]]);
}

#[test]
fn an_effect_adds_troops_to_the_nearest_node_where_they_fight_like_any_others() {
    let mut game = line(&["red 10", "blue 30"]).with("cards/levy", "(effects: [reinforce(troops: 50)])").start();
    // The nodes are at 5, 5 and at 10, 5.
    game.cast("levy", [7.0, 19.0]).cast("levy", [70.0, 1.0]).run(400);
    assert_eq!((game.troops("red", 1), game.owner(2)), (60.0, Some("red")));
    assert_near(game.troops("red", 2), 40.0, 0.5);
}
