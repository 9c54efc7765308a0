//! Upgrading and selling towers.

use sandtable_sim::{Script, UnitId};
use serde_json::json;

use crate::scenario::{Game, Scenario};

const TOWER: [f32; 2] = [10.5, 10.5];

/// Blue has 2,000 gold and a tower that cost 100. It does 10 damage a second within 3 tiles of its centre.
fn with_tower(fields: &str) -> Scenario {
    let weapon = "(effects: [damage(amount: 10)], shapes: [circle(radius: 3)])";
    let weapons = if fields.contains("weapons") { String::new() } else { format!("weapons: [{weapon}], ") };
    Scenario::proving_ground()
        .with("resources/gold", "(start: 2000)")
        .with("units/tower", &format!("({weapons}body: (pinned: true), {fields})"))
        .with(
            "cards/tower",
            r#"(cost: 100, resource: "gold", placement: buildable_cell, effects: [spawn(unit: "tower")])"#,
        )
        .level("teams.blue.resources", json!(["gold"]))
        .level("units.a", json!({"unit": "tower", "team": "blue", "at": TOWER}))
}

fn upgraded(scenario: &Scenario, times: usize) -> Game {
    let mut game = scenario.start();
    (0..times).for_each(|_| game.upgrade("blue", TOWER));
    game
}

/// The wounds of a dummy whose near edge is this far from the tower's centre.
fn wounds(game: &mut Game, distance: f32, ticks: u32) -> Vec<(u32, f32)> {
    game.spawn("red", "dummy", [TOWER[0] + distance + 0.5, TOWER[1]]);
    game.wounds(UnitId(2), ticks)
}

#[test]
fn each_tier_has_the_cost_damage_range_and_refund_of_the_worked_figures() {
    let scenario = with_tower("upgrades: ()");
    let tiers = [(0.0, 10.0, 3.0, 50.0), (100.0, 20.0, 3.6, 100.0), (300.0, 40.0, 4.2, 200.0)];
    let tiers = tiers.into_iter().chain([(600.0, 70.0, 4.8, 350.0), (1000.0, 110.0, 5.4, 550.0)]);
    for (upgrades, (spent, damage, range, refund)) in tiers.enumerate() {
        assert_eq!(wounds(&mut upgraded(&scenario, upgrades), range + 0.01, 21), []);
        let mut game = upgraded(&scenario, upgrades);
        assert_eq!(wounds(&mut game, range - 0.01, 21), [(0, damage), (20, damage)]);
        assert_eq!(game.metric("gold.blue.spent"), spent);
        game.sell("blue", TOWER);
        assert_eq!(game.run(1).metric("gold.blue"), 2000.0 - spent + refund);
        assert_eq!(game.column("sell", "tier"), json!([upgrades + 1]));
    }
}

#[test]
fn every_growth_of_an_upgrade_can_be_set() {
    let upgrades =
        "cost: 0.5, cost_growth: 0.2, damage_growth: 0.1, range_growth: 0, attack_rate_growth: 0.5, refund: 0.33";
    let mut game = upgraded(&with_tower(&format!("upgrades: ({upgrades})")), 2);
    assert_eq!(wounds(&mut game, 2.9, 11), [(0, 13.0), (10, 13.0)]);
    game.sell("blue", TOWER);
    // 100 + 50 + 60 went into it, and a third of that is rounded down.
    assert_eq!(game.run(1).metric("gold.blue"), 2000.0 - 110.0 + 69.0);
}

#[test]
fn power_multiplies_damage_range_and_attack_rate() {
    let scenario = with_tower("upgrades: (), power: (damage: 2.5, range: 2, attack_rate: 4)");
    assert_eq!(wounds(&mut upgraded(&scenario, 1), 7.19, 6), [(0, 50.0), (5, 50.0)]);
    assert_eq!(wounds(&mut upgraded(&scenario, 1), 7.21, 6), []);
}

#[test]
fn a_shape_follows_the_range_as_much_as_it_is_told_to() {
    for (follows, range) in [(0.0, 3.0), (0.5, 3.6), (2.0, 5.4)] {
        let weapon = format!("(effects: [damage()], shapes: [circle(radius: 3, follows_range: {follows})])");
        let scenario = with_tower(&format!("upgrades: (), weapons: [{weapon}]"));
        let hits = [-0.01, 0.01].map(|beyond| wounds(&mut upgraded(&scenario, 2), range + beyond, 1).len());
        assert_eq!(hits, [1, 0]);
    }
}

#[test]
fn a_straight_shot_flies_as_much_farther_as_its_tower_reaches_and_keeps_the_damage_it_was_fired_with() {
    let shot = "projectile(speed: 10, flight: straight(range: 3, radius: 0), effects: [damage(amount: 10)])";
    let scenario = with_tower(&format!("upgrades: (), weapons: [(range: 3, cooldown: 9, effects: [{shot}])]"));
    let mut game = upgraded(&scenario, 2);
    game.spawn("red", "dummy", [TOWER[0] + 4.6, TOWER[1]]);
    game.run(2).upgrade("blue", TOWER);
    assert_eq!(game.wounds(UnitId(2), 20), [(8, 40.0)]);
}

#[test]
fn a_refused_upgrade_or_sale_says_why_and_costs_nothing() {
    let scenario = with_tower("upgrades: (top_tier: 3, sells: false)").with("resources/gold", "(start: 250)");
    let mut game = upgraded(&scenario, 2);
    game.sell("blue", TOWER);
    game.upgrade("red", TOWER);
    game.upgrade("blue", [11.5, 10.5]);
    let nothing = "the team has nothing there to upgrade or sell";
    assert_eq!(
        game.run(1).column("refused", "reason"),
        json!(["not enough gold", "it cannot be sold", nothing, nothing])
    );
    assert_eq!(game.metric("gold.blue"), 150.0);
    let mut game = upgraded(&with_tower("upgrades: (top_tier: 2)"), 2);
    assert_eq!(game.run(1).column("refused", "reason"), json!(["it is at its top tier"]));
}

#[test]
fn a_sold_tower_neither_strikes_nor_dies_and_cannot_be_sold_twice() {
    let mut game = with_tower(r#"upgrades: (), on_death: [spawn(unit: "dummy")]"#).start();
    [TOWER, [10.05, 10.95]].into_iter().for_each(|at| game.sell("blue", at));
    assert_eq!(wounds(&mut game, 1.0, 5), []);
    assert_eq!([game.metric("gold.blue"), game.metric("units.blue")], [2050.0, 0.0]);
    assert_eq!(game.events("death").len(), 0);
}

#[test]
fn a_tower_is_worth_its_share_of_the_cheapest_card_unless_it_has_its_own_price() {
    let bundle = r#"(cost: 120, resource: "gold", effects: [spawn(unit: "tower", count: 3)])"#;
    let own = r#"upgrades: (price: (resource: "gold", amount: 7))"#;
    for (fields, price) in [("upgrades: ()", 40.0), (own, 7.0)] {
        let mut game = upgraded(&with_tower(fields).with("cards/bundle", bundle), 1);
        assert_eq!(game.run(1).metric("gold.blue.spent"), price);
    }
}

#[test]
fn lowering_the_top_tier_in_play_brings_towers_down_to_it() {
    let mut game = upgraded(&with_tower("upgrades: ()"), 4);
    game.tune("units.tower.upgrades.top_tier", 2);
    assert_eq!(wounds(&mut game, 1.0, 1), [(0, 20.0)]);
}

#[test]
fn a_script_upgrades_and_sells() {
    let script = r#"{"tick": 1, "team": "blue", "upgrade": {"at": [10.5, 10.5]}}
        {"tick": 4, "team": "blue", "sell": {"at": [10, 10]}}"#;
    let mut game = with_tower("upgrades: ()").start();
    game.playtest.follow(&Script::parse(script).unwrap());
    game.run(5);
    assert_eq!([game.column("upgrade", "tick"), game.column("sell", "tick")], [json!([1]), json!([4])]);
}
