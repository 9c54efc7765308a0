//! Marching, merging, meeting and retreating.

use pathfinding::prelude::dijkstra_all;
use proptest::prelude::*;
use sandtable_content::defs::NodeId;
use sandtable_sim::{Action, graph::Portion};
use serde_json::{Value, json};

use super::{generated, line};
use crate::{assert_near, scenario::Game, seeded};

#[test]
fn armies_slow_smoothly_from_the_top_speed_to_the_lowest() {
    for (troops, speed) in [(1.0, 0.497), (25.0, 0.44), (100.0, 0.35), (500.0, 0.25), (100_000.0, 0.2)] {
        let mut game = line(&["red 200000", "red 1"]).level("graph.armies.lowest_speed", Value::Null).start();
        assert_near(game.send("red", 1, 2, troops).run(20).everything().armies[0].progress, speed, 0.001);
    }
}

#[test]
fn an_army_passes_its_own_nodes_and_stops_at_any_other() {
    let mut game = line(&["red 51", "red 5", "neutral 25", "red 5"]).start();
    assert_eq!(game.send("red", 1, 4, 50.0).run(79).armies(), [(50.0, 2, 3)]);
    game.run(200);
    assert_eq!((game.owner(3), game.troops("red", 2), game.troops("red", 4)), (Some("red"), 5.0, 5.0));
}

#[test]
fn armies_to_one_destination_merge_when_they_are_close() {
    let after_gap = |ticks, to| {
        let mut game = line(&["red 100", "red 5", "red 5"]).start();
        game.send("red", 1, 3, 10.0).run(ticks).send("red", 1, to, 30.0).run(1);
        game.everything().armies.iter().map(|army| (army.troops, (army.progress * 40.0).round())).collect::<Vec<_>>()
    };
    assert_eq!(after_gap(7, 3), [(40.0, 1.0)], "the larger keeps its place");
    assert_eq!(after_gap(9, 3), [(10.0, 10.0), (30.0, 1.0)]);
    assert_eq!(after_gap(7, 2), [(10.0, 8.0), (30.0, 1.0)]);
}

#[test]
fn the_smaller_of_two_armies_that_meet_goes_all_the_way_back_to_its_origin() {
    let mut game = line(&["red 31", "red 500", "blue 41"]).start();
    game.send("red", 1, 3, 30.0).run(40).send("blue", 3, 2, 40.0).run(20);
    assert_eq!(game.armies(), [(30.0, 3, 2), (40.0, 3, 2)]);
    assert_eq!(game.column("repulse", "team"), json!(["red"]));
    assert_eq!(game.run(60).troops("red", 1), 31.0);
}

#[test]
fn equal_armies_both_turn_back_even_with_no_meeting_gap() {
    let mut game = line(&["red 31", "blue 31"]).level("graph.armies.meeting_gap", json!(0)).start();
    game.send("red", 1, 2, 30.0).run(3).send("blue", 2, 1, 30.0).run(50);
    assert_eq!([game.troops("red", 1), game.troops("blue", 2)], [31.0, 31.0]);
}

#[test]
fn armies_of_one_team_pass_each_other() {
    let mut game = line(&["red 31", "red 11"]).start();
    game.send("red", 1, 2, 30.0).send("red", 2, 1, 10.0).run(40);
    assert_eq!([game.troops("red", 1), game.troops("red", 2)], [11.0, 31.0]);
}

#[test]
fn a_retreat_turns_back_the_teams_armies_within_the_circle() {
    let mut game = line(&["blue 11", "red 100", "red 100", "red 100"]).start();
    game.send("red", 2, 3, 10.0).send("red", 3, 4, 20.0).send("blue", 1, 2, 5.0).run(20);
    assert_eq!(game.retreat("red", [2.0, 1.0], 0.6).run(1).armies(), [(10.0, 3, 2), (20.0, 3, 4), (5.0, 1, 2)]);
    game.retreat("red", [2.0, 1.0], 0.6).run(1);
    assert_eq!(game.column("refused", "reason"), json!(["the team has no advancing army in that circle"]));
}

/// Red holds every node of a generated graph.
fn all_red(seed: u32) -> Game {
    let mut source = generated(json!({"seed": seed, "nodes": 64}));
    let project = sandtable_content::Resolved::new(&source).project().clone();
    let mut nodes = project.graph_of(project.first_level().unwrap()).unwrap().as_placed_nodes();
    for node in nodes.as_object_mut().unwrap().values_mut() {
        (node["owner"], node["building"]) = (json!("red"), Value::Null);
    }
    source.set(&"levels.main.graph".into(), Value::Null).unwrap();
    source.set(&"levels.main.nodes".into(), nodes).unwrap();
    let mut game = Game::new(source, 1);
    game.order("red", Action::Bot(false));
    game
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn armies_take_the_shortest_route(seed in 1..999u32, to in 1..=32u32, from in prop::collection::vec(33..=64u32, 1..3)) {
        let view = all_red(seed).send_portion("red", &from, to, Portion::Troops(5.0)).run(1).everything();
        let length = |a: NodeId, b: NodeId| (view.node(a).unwrap().place().distance(view.node(b).unwrap().place()) * 1e9) as u64;
        let shortest = dijkstra_all(&NodeId(to), |&node| {
            let others = view.roads.iter().filter_map(move |&[a, b]| (a == node).then_some(b).or((b == node).then_some(a)));
            others.map(move |other| (other, length(node, other))).collect::<Vec<_>>()
        });
        prop_assert!(!view.armies.is_empty());
        for army in &view.armies {
            let route = [&[army.from, army.to][..], &army.path].concat();
            let total: u64 = route.windows(2).map(|leg| length(leg[0], leg[1])).sum();
            prop_assert!(total.abs_diff(shortest[&army.from].1) < 100 && route.last() == Some(&NodeId(to)));
        }
    }

    #[test]
    fn troops_are_conserved_outside_combat_production_and_building(
        orders in prop::collection::vec((0..2usize, 1..=6u32, 1..=6u32, 0.05..1.0f64, 0..25u32, 0..5), 60),
    ) {
        let mut game = line(&["red 900", "blue 700", "red 300", "blue 300", "red 50", "blue 250"])
            .level("nodes.6.roads", json!([1, 3, 5]))
            .level("graph.armies.lowest_speed", Value::Null)
            .level("graph.combat", json!({"damage": 0, "fewest_troops": 0.001}))
            .start();
        for (team, from, to, share, ticks, kind) in orders {
            match (kind, ["red", "blue"][team]) {
                (0, team) => game.retreat(team, [from.into(), 1.0], 1.0),
                (_, team) => game.send_portion(team, &[from], to, Portion::Share(share)),
            };
            game.run(ticks);
            ["troops.red", "troops.blue"].into_iter().for_each(|name| assert_near(game.metric(name), 1250.0, 1e-6));
        }
    }
}
