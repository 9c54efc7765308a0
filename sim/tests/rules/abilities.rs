//! Abilities, which something sets off, and stances, which last while something is so.

use sandtable_sim::UnitId;
use serde_json::json;

use crate::{
    assert_near,
    scenario::{Game, Scenario},
    weapons::facing,
};

const POINT: [f32; 2] = [10.0, 10.0];
const GUNNER: UnitId = UnitId(1);

fn unit_with(fields: &str) -> Scenario {
    Scenario::proving_ground().with("units/gunner", &format!("(radius: 0.5, {fields})"))
}

/// Blue's collector deploys for a second, and then pays one elixir a second.
fn collector() -> Game {
    let ability = r#"(when: every(interval: 1, needs_room_in: "elixir"), effects: [grant(resource: "elixir")])"#;
    let (mut game, []) = facing(unit_with(&format!("deploy_time: 1, abilities: [{ability}]")), []);
    game.tune("resources.elixir.regeneration", 0);
    game
}

#[test]
fn a_collector_pays_at_the_end_of_each_interval_once_it_has_deployed() {
    let mut game = collector();
    assert_eq!(game.run(80).column("grant", "tick"), json!([39, 59, 79]));
    assert_eq!([game.metric("elixir.blue"), game.metric("elixir.red")], [8.0, 5.0]);
}

#[test]
fn a_stun_holds_a_collector_up() {
    assert_eq!(collector().run(30).cast("stun", POINT).run(50).column("grant", "tick"), json!([59, 79]));
}

#[test]
fn a_collector_keeps_one_payment_until_there_is_room_and_then_starts_its_interval_again() {
    let mut game = collector();
    game.set_elixir("blue", 10.0);
    game.run(100).set_elixir("blue", 0.0);
    assert_eq!(game.run(45).column("grant", "tick"), json!([100, 120, 140]));
}

#[test]
fn an_ability_can_run_once_as_its_unit_enters() {
    let (mut game, [dummy]) =
        facing(unit_with("deploy_time: 1, abilities: [(effects: [area(effects: [damage()])])]"), [2.0]);
    assert_eq!(game.wound_ticks(dummy, 60), [0]);
}

#[test]
fn a_struck_unit_strikes_back_at_a_near_attacker_but_not_at_a_far_one_or_a_spell() {
    for (distance, health) in [(2.5, 93.0), (2.6, 100.0)] {
        let (mut game, []) = facing(
            unit_with("weapons: [(effects: [damage(amount: 1)])]")
                .with("units/thorn", "(abilities: [(when: struck(within: 2), effects: [damage(amount: 7)])])"),
            [],
        );
        let at = [10.0 + distance, 10.0];
        let thorn = game.spawn("red", "thorn", at);
        game.cast("hit", at).run(10);
        assert_eq!([game.health(GUNNER), game.health(thorn)], [health, 89.0]);
    }
}

#[test]
fn a_king_sleeps_until_he_is_first_hurt() {
    let asleep = r#"(effects: [status(status: "asleep", duration: 9999)])"#;
    let wakes = r#"(when: first_hurt, effects: [cure(status: "asleep"), grant(resource: "lives")])"#;
    let scenario =
        unit_with(&format!("deploy_time: 1, weapons: [(effects: [damage()])], abilities: [{asleep}, {wakes}]"));
    let (mut game, [dummy]) = facing(scenario.with("statuses/asleep", "(attack_rate: 0)"), [2.0]);
    assert_eq!(game.run(100).health(dummy), 1000.0);
    assert_eq!(game.cast("hit", POINT).wound_ticks(dummy, 10), [101]);
    assert_eq!(game.cast("hit", POINT).run(10).events("grant").len(), 1);
}

#[test]
fn a_charge_builds_up_on_the_way_and_is_spent_on_one_instant_heavy_blow() {
    let blow =
        r#"if(test: self_has(status: "charging"), then: [damage(amount: 100)], otherwise: [damage(amount: 10)])"#;
    let lancer = unit_with(&format!(
        r#"movement: (speed: 1, goal: enemy), stances: [(status: "charging", after: 2)],
           weapons: [(range: 0.05, wind_up: 0.5, effects: [{blow}])]"#
    ));
    let (mut game, [dummy]) = facing(lancer.with("statuses/charging", "(speed: 2, strikes_at_once: true)"), [7.0]);
    // Of the gap of six tiles, two take two seconds and the other four take two more.
    assert_near(game.run(40).place(GUNNER).x, 12.0, 1e-3);
    assert_eq!(game.wounds(dummy, 65), [(80, 100.0), (100, 10.0)]);
}

#[test]
fn a_stealthy_unit_shows_itself_while_it_attacks_and_fades_again_afterwards() {
    let ghost = r#"weapons: [(range: 1, effects: [damage(amount: 1)])],
        stances: [(status: "unseen", after: 1, lingers: 0.5, from_the_start: true)]"#;
    let scenario = unit_with(ghost)
        .with("statuses/unseen", "(presence: invisible)")
        .with("units/sniper", "(weapons: [(range: 9, cooldown: 0.05, effects: [damage(amount: 1)])])")
        .with("units/bait", "(lifetime: 1)");
    let (mut game, []) = facing(scenario, []);
    game.spawn("red", "sniper", [15.0, 10.0]);
    assert_eq!(game.run(20).health(GUNNER), 100.0);

    // It attacks in ticks 20 to 39.
    game.spawn("red", "bait", [11.0, 10.0]);
    assert_eq!(game.wound_ticks(GUNNER, 80), Vec::from_iter(30..60));
}

#[test]
fn a_unit_can_hide_while_it_has_no_target() {
    let scenario = unit_with(r#"weapons: [()], stances: [(status: "burrowed", during: no_target)]"#);
    let (mut game, []) = facing(scenario.with("statuses/burrowed", "(presence: hidden)"), []);
    assert_eq!(game.run(5).cast("hit", POINT).run(5).health(GUNNER), 100.0);
    game.spawn("red", "dummy", [12.0, 10.0]);
    assert_eq!(game.run(5).cast("hit", POINT).run(5).health(GUNNER), 90.0);
}

#[test]
fn a_unit_can_leap_over_a_kind_of_tile() {
    let frog = r#"(movement: (speed: 1, hovers: true), stances: [(status: "leaping", during: on_tile(tile: "mud"))])"#;
    let scenario = Scenario::from_map(&[".~~~~...E"]).with("units/frog", frog).with("statuses/leaping", "(speed: 2)");
    let mut game = scenario.start();
    let frog = game.spawn("blue", "frog", [0.5, 0.5]);
    // Half a second to the mud, two seconds over it, and a second and a half beyond.
    assert_near(game.run(80).place(frog).x, 6.5, 0.11);
}
