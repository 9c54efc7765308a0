use sandtable_sim::{Action, Command, Forecast, Playtest, Script, Threat};
use serde_json::{Value, json};

use crate::{
    assert_near,
    scenario::{Game, Scenario},
};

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

fn threat(game: &Game, number: u32) -> Threat {
    let rules = game.playtest.rules();
    let plan = rules.plan.as_ref().unwrap();
    Forecast::new(rules, plan).threat(&plan.resolve(rules, number))
}

fn skip(game: &mut Game, number: u32) -> &mut Game {
    game.playtest.command(Command { team: None, action: Action::SkipToWave(number) });
    game
}

/// A unit of 100 HP then has 100 for each of its levels.
fn with_levels(scenario: Scenario) -> Scenario {
    scenario.with("growths/even", "(curve: (step: 1, power: 1))").level("growth", json!("even"))
}

#[test]
fn the_default_plan_gives_the_worked_table() {
    let begins = [10, 40, 70, 100, 130, 160, 190, 220, 250, 280, 310, 340];
    let amounts = [5, 5, 6, 6, 7, 7, 8, 8, 9, 9, 10, 10];
    let levels = [1.0, 1.5, 2.0, 2.5, 3.0, 3.5, 4.0, 4.5, 5.0, 5.5, 6.0, 6.5];
    let rewards = [50, 55, 60, 65, 70, 75, 80, 85, 90, 95, 100, 105];
    let plan = json!({"start": null, "interval": null, "last_wave": 12, "reward": {"resource": "lives"}});
    let mut game = with_levels(waves(plan)).start();
    game.run(8000);

    assert_eq!(game.column("wave", "tick"), json!(begins.map(|seconds| seconds * 20)));
    let (rules, spawns, grants) = (game.playtest.rules(), game.events("spawn"), game.events("grant"));
    for index in 0..12 {
        let resolved = rules.plan.as_ref().unwrap().resolve(rules, index as u32 + 1);
        assert_eq!((resolved.amount(), resolved.groups[0].level), (amounts[index], levels[index]));
        let came: Vec<_> = spawns.iter().filter(|spawn| spawn["tick"] == begins[index] * 20).collect();
        assert_eq!(came.len() as u64, amounts[index]);
        assert!(came.iter().all(|spawn| (spawn["hp"].as_f64().unwrap() / 100.0 - levels[index]).abs() <= 0.5));
        assert_near(grants[index]["amount"].as_f64().unwrap(), f64::from(rewards[index]), 1e-3);
    }
}

#[test]
fn a_recurring_wave_never_comes_before_its_first_number_and_an_empty_number_still_pays() {
    let schedule = json!([{"wave": "b", "first": 8, "period": 4}]);
    let plan = json!({"last_wave": 12, "base_amount": 1, "amount_growth": 0, "waves": schedule, "reward": {"resource": "lives"}});
    let mut game = waves(plan).start();
    assert_eq!(game.run(300).column("spawn", "tick"), json!([160, 240]));
    assert_eq!(game.events("grant").len(), 12);
}

#[test]
fn a_single_type_wave_draws_one_kind_for_all_its_units() {
    let scenario = waves(json!({"last_wave": 1, "base_amount": 30}))
        .with("waves/a", r#"(units: [(unit: "a"), (unit: "b")], single_type: true, spawn_window: 0)"#);
    let counts = (0..12).map(|seed| scenario.start_with_seed(seed).run(30).entered("a").len());
    assert_eq!(counts.collect::<std::collections::BTreeSet<_>>(), [0, 30].into());
}

#[test]
fn children_come_with_their_own_amount_level_and_delay_but_only_the_parent_sets_the_length() {
    let mut game = with_levels(waves(json!({"last_wave": 2, "base_amount": 2, "amount_growth": 0, "level_growth": 0})))
        .with(
            "waves/a",
            r#"(units: [(unit: "a")], amount_factor: 0.5, spawn_window: 0, length_factor: 3, children: ["b"])"#,
        )
        .with(
            "waves/b",
            r#"(units: [(unit: "b")], spawn_delay: 1, spawn_window: 0, length_factor: 9, children: ["c"])"#,
        )
        .with("waves/c", r#"(units: [(unit: "c")], amount_factor: 1.5, level_bonus: 4, spawn_window: 0)"#)
        .start();
    game.run(70);
    assert_eq!(["a", "b", "c"].map(|kind| game.ticks_of("spawn", kind)), [vec![20], vec![40; 2], vec![20; 3]]);
    assert_eq!(["a", "b", "c"].map(|kind| game.entered(kind)[0].health), [100.0, 100.0, 500.0]);
    assert_eq!(game.run(100).column("wave", "tick"), json!([20, 80]));
}

#[test]
fn units_that_are_still_waiting_come_when_the_next_wave_begins() {
    let mut game = waves(json!({"last_wave": 2, "base_amount": 1}))
        .with("waves/a", r#"(units: [(unit: "a")], spawn_delay: 5, spawn_window: 0)"#)
        .start();
    assert_eq!(game.run(200).column("spawn", "tick"), json!([40, 140]));
}

#[test]
fn a_level_between_two_is_rolled_for_each_unit_and_the_forecast_gives_the_average() {
    let plan = json!({"last_wave": 2, "base_amount": 1000, "amount_growth": 0, "level_growth": 0.25, "waves": [{"wave": "a", "first": 2}]});
    let mut game = with_levels(waves(plan)).start();
    let higher = game.run(41).entered("a").iter().filter(|unit| unit.health == 200.0).count();
    assert_near(higher as f64, 250.0, 45.0);
    assert_near(threat(&game, 2).health, 125_000.0, 1e-6);
}

#[test]
fn the_default_curve_gives_level_eleven_twice_the_health_to_the_power_of_1_15() {
    let mut game = waves(json!({}))
        .with("growths/usual", "(curve: ())")
        .with("units/a", r#"(health_growth: "usual")"#)
        .with("waves/a", r#"(units: [(unit: "a")], level_bonus: 10, spawn_window: 0)"#)
        .start();
    assert_near(f64::from(game.run(21).entered("a")[0].health), 221.914, 0.01);
}

/// Each `a` pays 2 lives and releases three `b`, which pay 1 each.
fn with_bounties(plan: Value) -> Scenario {
    let pays = |amount| format!(r#"grant(resource: "lives", amount: {amount}, to: enemies)"#);
    waves(plan)
        .with("units/a", &format!(r#"(shield: 50, on_death: [{}, spawn(unit: "b", count: 3)])"#, pays(2)))
        .with("units/b", &format!("(health: 10, on_death: [{}])", pays(1)))
}

#[test]
fn the_forecast_counts_weights_shields_released_units_bounties_and_regeneration() {
    let game = with_bounties(json!({"base_amount": 8, "reward": {"resource": "lives", "amount": 7}}))
        .with("waves/a", r#"(units: [(unit: "a"), (unit: "c", weight: 3)])"#)
        .start();
    // Two `a` of 150 + 3 × 10 HP and six `c` of 100. A second brings 1 elixir.
    assert_eq!(threat(&game, 1), Threat { health: 960.0, income: vec![1.0, 7.0 + 2.0 * 5.0] });
}

#[test]
fn skipping_to_a_wave_pays_what_the_earlier_waves_would_have_and_replays_to_the_same_hash() {
    let scenario = with_bounties(json!({"reward": {"resource": "lives"}}));
    let mut game = scenario.start();
    // Waves 1 to 3 pay 50, 55 and 60, and have 16 units that are worth 5 each.
    assert_near(skip(&mut game, 4).run(1).metric("lives.blue"), 3.0 + 165.0 + 80.0, 1e-9);
    assert_eq!(game.metric("lives.red"), 3.0);
    assert_eq!(game.run(45).column("wave", "number"), json!([4, 5]));
    assert_eq!(game.ticks_of("spawn", "a"), [vec![20; 6], vec![40; 7]].concat());

    let mut replay = Playtest::new(scenario.source(), Some("main"), 1).unwrap();
    replay.follow(&Script::parse(&game.playtest.script().to_string()).unwrap());
    (0..46).for_each(|_| replay.step());
    assert_eq!(replay.world().hash(), game.playtest.world().hash());
}

#[test]
fn a_skip_backwards_or_past_the_last_wave_is_refused() {
    let mut game = waves(json!({})).start();
    game.run(45);
    for number in [0, 2, 11, u32::MAX] {
        skip(&mut game, number).run(1);
    }
    assert_eq!((game.events("refused").len(), game.playtest.world().wave()), (4, 2));
}

#[test]
fn an_endless_plan_of_huge_waves_that_revive_is_forecast_and_then_halts_the_match() {
    let mut game = waves(json!({"last_wave": 0, "base_amount": 100_000, "amount_growth": 1000, "level_growth": 1000}))
        .with("units/a", r#"(on_death: [spawn(unit: "a", count: 2)])"#)
        .start();
    assert_eq!(threat(&game, 1).health, 1e7);
    let outcome = format!("{:?}", skip(&mut game, 100_000).run(30).playtest.world().outcome());
    assert!(outcome.contains("wave 100000, `a`, goes past the limit"), "{outcome}");
}
