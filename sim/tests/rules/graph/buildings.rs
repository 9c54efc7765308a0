//! Building, and what buildings make.

use serde_json::json;

use super::line;

#[test]
fn production_comes_once_a_second() {
    let mut game = line(&["red 10 factory"]).start();
    assert_eq!([19, 1, 19, 1].map(|ticks| game.run(ticks).troops("red", 1)), [10.0, 15.0, 15.0, 20.0]);
    game.tune("levels.main.graph.production_interval", 0.2);
    assert_eq!([4, 16].map(|ticks| game.run(ticks).troops("red", 1)), [21.0, 25.0]);
}

#[test]
fn each_power_plant_adds_twenty_to_its_neighbours_whoever_holds_it() {
    let mut game = line(&["red 1 plant", "red 1 factory", "blue 1 plant", "blue 1", "blue 1 factory"]).start();
    game.run(20);
    assert_eq!(
        [(1, "red"), (2, "red"), (4, "blue"), (5, "blue")].map(|(node, team)| game.troops(team, node)),
        [1.0, 46.0, 1.0, 6.0]
    );
    game.tune("buildings.plant.boost", 1);
    assert_eq!(game.run(1).metric("production.red"), 7.0);
}

#[test]
fn a_building_costs_troops_and_replaces_one_of_another_kind_with_no_refund() {
    let mut game = line(&["red 251", "red 1 factory"]).start();
    game.build("red", 1, "factory").run(1);
    assert_eq!((game.troops("red", 1), game.metric("production.red")), (201.0, 10.0));
    game.build("red", 1, "plant").run(1);
    assert_eq!((game.troops("red", 1), game.metric("production.red")), (1.0, 25.0));
    assert_eq!(game.column("build", "building"), json!(["factory", "plant"]));
}

#[test]
fn a_landmark_is_neither_built_nor_replaced_and_losing_it_puts_nobody_out() {
    let scenario = line(&["red 100 mill", "red 100", "blue 900"]).with("buildings/mill", "(cost: 1, landmark: true)");
    let mut game = scenario.start();
    game.build("red", 1, "factory").build("red", 2, "mill").run(20);
    assert_eq!(
        game.column("refused", "reason"),
        json!(["a landmark cannot be replaced", "a landmark cannot be built"])
    );
    assert_eq!(game.troops("red", 1), 105.0);
    game.send("blue", 3, 2, 800.0).run(100).send("blue", 2, 1, 700.0).run(100);
    assert_eq!((game.owner(1), game.metric("production.blue"), game.winner()), (Some("blue"), 5.0, None));

    let mut game = scenario.level("teams.red.bot", json!({})).start();
    assert_eq!(game.run(1).events("build").iter().map(|it| &it["building"]).collect::<Vec<_>>(), ["factory"]);
}

#[test]
fn a_neutral_building_makes_nothing_until_it_is_taken() {
    let mut game = line(&["red 101", "neutral 5 factory"]).start();
    assert_eq!(game.run(100).troops("neutral", 2), 5.0);
    assert_eq!(game.send("red", 1, 2, 100.0).run(60).metric("production.red"), 5.0);
}

#[test]
fn production_can_run_any_effects_at_its_node_and_for_its_owner() {
    let barracks = r#"(effects_every: 2, effects: [spawn(unit: "dummy"), grant(resource: "lives", amount: 3)])"#;
    let mut game = line(&["red 1", "blue 1 barracks"]).with("buildings/barracks", barracks).start();
    game.run(79);
    assert_eq!((game.entry_places("dummy"), game.column("spawn", "team")), (vec![[10.0, 5.0]], json!(["blue"])));
    assert_eq!([game.run(1).metric("lives.blue"), game.metric("lives.red")], [9.0, 3.0]);
}
