//! What a kill pays, and what a leak costs.

use sandtable_sim::Forecast;
use serde_json::{Value, json};

use crate::{assert_near, scenario::Scenario};

/// One unit of this health and level comes at once, and walks to the exit at one tile a second.
fn one_walker(health: u32, level: u32, bounty: Value) -> Scenario {
    let plan = json!({"team": "red", "start": 0, "last_wave": 1, "base_amount": 1, "waves": [{"wave": "a"}], "bounties": [bounty]});
    Scenario::from_map(&["S.........E"])
        .with("units/walker", &format!(r#"(health: {health}, movement: (speed: 1), health_growth: "usual")"#))
        .with("growths/usual", "(curve: ())")
        .with("waves/a", &format!(r#"(units: [(unit: "walker")], spawn_window: 0, level_bonus: {})"#, level - 1))
        .with("resources/lives", "(start: 100)")
        .with("cards/smite", "(placement: anywhere, effects: [area(radius: 20, effects: [kill])])")
        .with("cards/hit", "(placement: anywhere, effects: [area(radius: 20, effects: [damage(amount: 100)])])")
        .level("deployment.delay", json!(0))
        .level("wave_plan", plan)
}

#[test]
fn a_kill_pays_a_tenth_of_the_root_of_full_health_and_at_least_one_as_forecast() {
    // At level 11, 5,000 HP is 5,000 × 2^1.15, or 11,096.
    for (health, level, paid) in [(400, 1, 2.0), (25, 1, 1.0), (5000, 11, 10.5336)] {
        let mut game = one_walker(health, level, json!({"resource": "lives"})).start();
        game.run(5).play_free("blue", "smite", [1.0, 0.5]);
        assert_near(game.run(1).metric("lives.blue"), 100.0 + paid, 1e-3);
        let rules = game.playtest.rules();
        let (plan, lives) = (rules.plan.as_ref().unwrap(), rules.resources.key("lives").unwrap());
        assert_near(Forecast::new(rules, plan).threat(&plan.resolve(rules, 1)).income[lives.index()], paid, 1e-3);
    }
}

#[test]
fn a_score_can_fall_with_the_age_of_the_unit() {
    let mut game = one_walker(400, 1, json!({"resource": "lives", "factor": 1, "age_power": 0.5})).start();
    game.run(60).play_free("blue", "smite", [1.0, 0.5]);
    assert_near(game.run(1).metric("lives.blue"), 100.0 + 20.0 / 2.0, 1e-6);
}

#[test]
fn a_leak_pays_nothing_and_can_cost_by_the_health_that_is_left() {
    for (by_health, cost) in [(false, 1.0), (true, (665.74 - 100.0) / 665.74 * 3.0)] {
        let scenario = one_walker(300, 11, json!({"resource": "lives"}));
        let mut game = scenario.level("exits.at_10_0.by_health", json!(by_health)).start();
        game.run(5).play_free("blue", "hit", [1.0, 0.5]);
        assert_near(game.run(300).metric("lives.blue"), 100.0 - cost, 1e-3);
    }
}
