use serde_json::{Value, json};

use crate::{assert_near, scenario::Scenario};

/// Waves of one second each, from tick 20, with `plan` laid over that.
fn waves(plan: Value) -> Scenario {
    let scenario = ["a", "b", "c"].iter().fold(Scenario::from_map(&["S...S"]), |scenario, name| {
        scenario
            .with(&format!("units/{name}"), "()")
            .with(&format!("waves/{name}"), &format!(r#"(units: [(unit: "{name}")], spawn_window: 0)"#))
    });
    let base = json!({"team": "red", "start": 1, "interval": 1, "waves": [{"wave": "a"}]});
    plan.as_object().unwrap().iter().fold(scenario.level("wave_plan", base), |scenario, (field, value)| {
        scenario.level(&format!("wave_plan.{field}"), value.clone())
    })
}

#[test]
fn waves_begin_on_time_grow_and_stop_after_the_last() {
    let mut game = waves(json!({"last_wave": 5, "base_amount": 5, "amount_growth": 0.1})).start();
    game.run(300);
    assert_eq!(game.column("wave", "tick"), json!([20, 40, 60, 80, 100]));
    let spawns = game.column("spawn", "tick");
    assert_eq!(
        [20, 40, 60, 80, 100].map(|tick| spawns.as_array().unwrap().iter().filter(|at| **at == tick).count()),
        [5, 5, 6, 6, 7]
    );
}

#[test]
fn a_wave_at_its_first_number_comes_before_recurring_ones_and_then_priority_decides() {
    let schedule = json!([{"wave": "a"}, {"wave": "b", "first": 3, "period": 2, "priority": 5}, {"wave": "c", "first": 5, "period": 0}]);
    let mut game = waves(json!({"last_wave": 7, "base_amount": 1, "amount_growth": 0, "waves": schedule})).start();
    assert_eq!(game.run(200).column("spawn", "kind"), json!(["a", "a", "b", "a", "c", "a", "b"]));
}

#[test]
fn units_come_by_weight_within_the_window_at_tagged_spawnpoints() {
    let mixed = r#"(units: [(unit: "a", weight: 3), (unit: "b"), (unit: "c", weight: 0)], spawn_delay: 2, spawn_window: 3, spawn_tags: ["east"])"#;
    let scenario = waves(json!({"last_wave": 1, "base_amount": 2000}))
        .with("waves/a", mixed)
        .level("spawnpoints.at_4_0.tags", json!(["east"]));
    let spawns = scenario.start().run(200).events("spawn");

    assert_eq!(spawns.len(), 2000);
    assert!(spawns.iter().all(|spawn| spawn["x"] == 4.5
        && spawn["kind"] != "c"
        && (60..=120).contains(&spawn["tick"].as_u64().unwrap())));
    assert_near(spawns.iter().filter(|spawn| spawn["kind"] == "a").count() as f64, 1500.0, 60.0);
}

#[test]
fn each_wave_pays_the_defenders_a_growing_reward() {
    let mut game = waves(json!({"last_wave": 3, "reward": {"resource": "lives", "amount": 50, "growth": 0.1}})).start();
    assert_near(game.run(100).metric("lives.blue"), 3.0 + 50.0 + 55.0 + 60.0, 1e-9);
    assert_eq!(game.metric("lives.red"), 3.0);
}
