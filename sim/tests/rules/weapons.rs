//! Seeing, locking on, winding up and splashing.

use sandtable_sim::UnitId;

use crate::{
    assert_near,
    combat::gunner,
    scenario::{Game, Scenario},
};

const POINT: [f32; 2] = [10.0, 10.0];

/// Blue's gunner stands at the point, and red's dummies this far to its right.
pub fn facing<const N: usize>(scenario: Scenario, distances: [f32; N]) -> (Game, [UnitId; N]) {
    let mut game = scenario.start();
    game.spawn("blue", "gunner", POINT);
    let dummies = distances.map(|distance| game.spawn("red", "dummy", [10.0 + distance, 10.0]));
    (game, dummies)
}

#[test]
fn a_unit_walks_up_to_what_it_sees_and_stops_in_range() {
    let hunter =
        "(radius: 0.5, movement: (speed: 1, goal: stay), weapons: [(range: 1, sight: 5, effects: [damage()])])";
    for (distance, walked) in [(6.0, 4.0), (6.1, 0.0)] {
        let (mut game, [dummy]) = facing(Scenario::open_field().with("units/gunner", hunter), [distance]);
        assert_near(game.run(120).place(UnitId(1)).x - 10.0, walked, 0.06);
        assert_eq!(game.health(dummy) < 1000.0, walked > 0.0);
    }
}

#[test]
fn a_weapon_that_does_not_lock_on_turns_to_the_nearest() {
    let (mut game, [first]) = facing(gunner("effects: [damage(amount: 10)], handling: (locks_on: false)"), [3.0]);
    let nearer = game.run(1).spawn("red", "dummy", [11.0, 10.0]);
    game.run(20);
    assert_eq!([game.health(first), game.health(nearer)], [990.0, 990.0]);
}

#[test]
fn a_weapon_passes_over_what_is_nearer_than_its_least_range() {
    let (mut game, dummies) = facing(gunner("effects: [damage(amount: 10)], handling: (min_range: 2)"), [2.9, 3.1]);
    game.run(1);
    assert_eq!(dummies.map(|dummy| game.health(dummy)), [1000.0, 990.0]);
}

#[test]
fn a_weapon_can_be_for_the_ground_the_air_or_all_but_some_tags() {
    for (filter, is_hit) in [
        ("air: false", [true, false, true]),
        ("ground: false", [false, true, false]),
        (r#"except_tags: ["building"]"#, [true, true, false]),
    ] {
        let mut game = gunner(&format!("effects: [kill], targets: ({filter})"))
            .with("units/bat", "(flying: true)")
            .with("units/hut", r#"(tags: ["building"])"#)
            .start();
        game.spawn("blue", "gunner", POINT);
        let units = ["dummy", "bat", "hut"].map(|unit| game.spawn("red", unit, [12.0, 10.0]));
        game.run(100);
        assert_eq!(units.map(|unit| game.unit(unit).is_none()), is_hit, "{filter}");
    }
}

#[test]
fn a_weapon_loads_with_no_target_but_winds_up_only_with_one() {
    let weapon = "cooldown: 2, wind_up: 0.5, effects: [damage()], handling: (preloaded: false)";
    let (mut game, []) = facing(gunner(weapon), []);
    let dummy = game.run(100).spawn("red", "dummy", [12.0, 10.0]);
    assert_eq!(game.wound_ticks(dummy, 60), [110, 150]);
}

#[test]
fn a_new_target_needs_a_new_wind_up_and_some_weapons_lose_their_load_too() {
    // The first target dies in tick 5. Tick 6 is the first of the new wind-up, or of the whole cooldown.
    for (loses_load, tick) in [(false, 16), (true, 45)] {
        let weapon = format!("cooldown: 2, wind_up: 0.5, effects: [damage()], handling: (loses_load: {loses_load})");
        let (mut game, [_, second]) = facing(gunner(&weapon), [2.0, 3.5]);
        game.run(6).cast("smite", [12.0, 10.0]);
        assert_eq!(game.wound_ticks(second, 44), [tick]);
    }
}

#[test]
fn a_splash_hits_the_enemies_around_the_target_on_the_layers_that_it_names() {
    let weapon = "effects: [area(radius: 1, targets: (air: false), effects: [damage(amount: 10)])]";
    let (mut game, dummies) = facing(gunner(weapon).with("units/bat", "(flying: true)"), [3.0, 4.5, 4.6]);
    let others = [("blue", "dummy"), ("red", "bat")].map(|(team, unit)| game.spawn(team, unit, [13.5, 10.0]));
    game.run(1);
    assert_eq!(dummies.map(|unit| game.health(unit)), [990.0, 990.0, 1000.0]);
    assert_eq!(others.map(|unit| game.health(unit)), [1000.0, 100.0]);
}

#[test]
fn a_weapon_can_hit_several_at_once_and_spend_spare_blows_on_its_main_target() {
    for (handling, health) in [
        ("targets_at_once: 2", [990.0, 990.0, 1000.0]),
        ("targets_at_once: 5", [990.0, 990.0, 990.0]),
        ("targets_at_once: 5, repeats_spare_blows: true", [970.0, 990.0, 990.0]),
    ] {
        let weapon = format!("effects: [damage(amount: 10)], handling: ({handling})");
        let (mut game, dummies) = facing(gunner(&weapon), [1.0, 2.0, 3.0]);
        game.run(1);
        assert_eq!(dummies.map(|dummy| game.health(dummy)), health);
    }
}

#[test]
fn damage_can_be_less_against_a_tag() {
    let weapon =
        r#"effects: [damage(amount: 40, factors: [(tag: "tower", factor: 0.25)])], handling: (targets_at_once: 2)"#;
    let (mut game, [dummy]) = facing(gunner(weapon).with("units/keep", r#"(tags: ["tower"])"#), [2.0]);
    let keep = game.spawn("red", "keep", [8.0, 10.0]);
    game.run(1);
    assert_eq!([game.health(dummy), game.health(keep)], [960.0, 90.0]);
}

const RAMP: &str = "cooldown: 0.5, effects: [if(test: held_target(at_least: 1), then: [damage(amount: 50)], otherwise: [damage(amount: 5)])]";

#[test]
fn damage_ramps_up_on_one_target_and_starts_again_on_the_next() {
    let (mut game, [first, second]) = facing(gunner(RAMP), [2.0, 3.5]);
    assert_eq!(game.wounds(first, 39), [(0, 5.0), (10, 5.0), (20, 50.0), (30, 50.0)]);
    game.run(1).cast("smite", [12.0, 10.0]);
    assert_eq!(game.wounds(second, 25), [(40, 5.0), (50, 5.0), (60, 50.0)]);
}

#[test]
fn a_stun_starts_ramping_damage_again() {
    let (mut game, [dummy]) = facing(gunner(RAMP), [2.0]);
    game.run(30).cast("stun", POINT).run(1);
    assert_eq!(game.wounds(dummy, 40), [(60, 5.0), (70, 50.0)]);
}

#[test]
fn every_third_blow_can_be_a_heavy_one() {
    let weapon =
        "cooldown: 0.05, effects: [damage(amount: 1), if(test: nth_blow(every: 3), then: [damage(amount: 8)])]";
    let (mut game, [dummy]) = facing(gunner(weapon), [2.0]);
    assert_eq!(game.wounds(dummy, 6), [(0, 1.0), (1, 1.0), (2, 9.0), (3, 1.0), (4, 1.0), (5, 9.0)]);
}

#[test]
fn a_kamikaze_dies_with_its_blow() {
    let (mut game, [dummy]) = facing(gunner("effects: [damage(amount: 10), on_self(effects: [kill])]"), [2.0]);
    assert_eq!(game.wounds(dummy, 40), [(0, 10.0)]);
    assert_eq!(game.ticks_of("death", "gunner"), [0]);
}
