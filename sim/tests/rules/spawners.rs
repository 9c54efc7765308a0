//! Units that make other units in waves.

use sandtable_sim::Outcome;

use crate::scenario::{Game, Scenario};

const HIVE: [f32; 2] = [10.0, 10.0];

/// A hive with these fields, whose spawner makes imps in waves of `count`.
fn hive(unit: &str, count: u32, spawner: &str) -> Scenario {
    let wave = format!(r#"wave: (unit: "imp", count: {count}, radius: 2)"#);
    Scenario::proving_ground()
        .with("units/imp", "(shield: 30)")
        .with("units/hive", &format!("(radius: 1, spawner: ({wave}, {spawner}), {unit})"))
}

fn started(scenario: Scenario) -> Game {
    let mut game = scenario.start();
    game.spawn("blue", "hive", HIVE);
    game
}

#[test]
fn a_spawner_waits_its_pause_between_waves_and_its_interval_within_one() {
    let mut game = started(hive("", 3, "pause: 2, interval: 0.25"));
    assert_eq!(game.run(130).ticks_of("spawn", "imp"), [40, 45, 50, 90, 95, 100]);
}

#[test]
fn a_start_delay_replaces_only_the_first_pause() {
    let mut game = started(hive("", 1, "pause: 2, start_delay: 0.5"));
    assert_eq!(game.run(100).ticks_of("spawn", "imp"), [10, 50, 90]);
}

#[test]
fn with_no_interval_a_wave_comes_on_consecutive_ticks_each_to_its_place_on_the_ring() {
    let mut game = started(hive("", 2, "pause: 1"));
    assert_eq!(game.run(50).ticks_of("spawn", "imp"), [20, 21, 41, 42]);
    assert_eq!(game.entry_places("imp"), [[12.0, 10.0], [8.0, 10.0], [12.0, 10.0], [8.0, 10.0]]);
}

#[test]
fn a_stun_pauses_the_wait_for_a_wave_and_does_not_reset_it() {
    let mut game = started(hive("", 1, "pause: 2"));
    game.run(30).cast("stun", HIVE);
    assert_eq!(game.run(80).ticks_of("spawn", "imp"), [60, 100]);
}

#[test]
fn a_wave_that_is_stunned_halfway_goes_on_where_it_stopped() {
    let mut game = started(hive("", 3, "pause: 2, interval: 0.5"));
    game.run(44).cast("stun", HIVE);
    assert_eq!(game.run(60).ticks_of("spawn", "imp"), [40, 70, 80]);
}

#[test]
fn a_status_can_hurry_a_spawner() {
    let scenario = hive("", 1, "pause: 2")
        .with("statuses/eager", "(spawn_rate: 2)")
        .spell("hurry", r#"status(status: "eager", duration: 9)"#);
    let mut game = started(scenario);
    game.run(39).cast("hurry", HIVE);
    assert_eq!(game.run(50).ticks_of("spawn", "imp"), [40, 60, 80]);
}

#[test]
fn a_spawner_on_aggro_counts_only_the_time_in_which_an_enemy_is_near() {
    let scenario = hive("", 1, "pause: 2, aggro_range: 5").with("units/scout", "(lifetime: 1.5)");
    let mut game = started(scenario);
    game.spawn("blue", "dummy", [13.0, 10.0]);
    game.spawn("red", "dummy", [15.1, 10.0]);
    game.run(100).spawn("red", "scout", [10.0, 14.0]);
    assert!(game.run(100).entered("imp").is_empty());

    // The first scout lived too short a time, and the wait goes on with the second.
    game.spawn("red", "scout", [10.0, 14.0]);
    assert_eq!(game.run(100).ticks_of("spawn", "imp"), [210]);
    assert_eq!(game.entry_places("imp"), [[10.0, 11.0]], "it comes out on the enemy's side");
}

#[test]
fn a_spawner_does_not_count_while_its_unit_deploys() {
    let mut game = started(hive("deploy_time: 1.5", 1, "pause: 1"));
    assert_eq!(game.run(80).ticks_of("spawn", "imp"), [50, 70]);
}

#[test]
fn a_limit_stops_the_spawner_even_within_a_wave_and_its_unit_lives_on() {
    let mut game = started(hive("", 2, "pause: 1, limit: 3"));
    assert_eq!(game.run(200).ticks_of("spawn", "imp"), [20, 21, 41]);
    assert!(game.events("death").is_empty());
}

#[test]
fn a_spawner_can_die_at_its_limit_with_its_death_effects() {
    let mut game = started(hive(r#"on_death: [spawn(unit: "dummy")]"#, 1, "pause: 1, limit: 2, dies_at_limit: true"));
    assert_eq!(game.run(200).ticks_of("spawn", "imp"), [20, 40]);
    assert_eq!([game.ticks_of("death", "hive"), game.ticks_of("spawn", "dummy")], [[39], [40]]);
}

#[test]
fn a_dead_spawner_leaves_its_wave_unfinished() {
    let mut game = started(hive("", 3, "pause: 1, interval: 0.5"));
    game.run(25).cast("smite", HIVE);
    assert_eq!(game.run(60).ticks_of("spawn", "imp"), [20]);
}

#[test]
fn a_clone_breeds_clones_and_the_original_does_not() {
    let mut game = started(hive("", 1, "pause: 1"));
    game.run(5).cast("clone", HIVE).run(25);
    let vitals: Vec<_> = game.entered("imp").iter().map(|imp| (imp.health, imp.shield)).collect();
    assert_eq!(vitals, [(100.0, 30.0), (1.0, 1.0)]);
}

#[test]
fn spawners_that_breed_without_end_halt_the_run_and_are_named() {
    let rabbit = r#"(spawner: (wave: (unit: "rabbit"), pause: 0))"#;
    let mut game = Scenario::open_field().with("units/rabbit", rabbit).start();
    game.spawn("red", "rabbit", HIVE);
    let outcome = game.run(25).playtest.world().outcome();
    assert!(
        matches!(outcome, Some(Outcome::Halted(reason)) if reason.contains("`rabbit`") && reason.contains("500000")),
        "{outcome:?}"
    );
}
