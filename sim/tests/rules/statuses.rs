//! Statuses, zones and other effects that last.

use serde_json::json;

use crate::{assert_near, combat::gunner, scenario::Scenario, weapons::facing};

const POINT: [f32; 2] = [10.0, 10.0];

/// Adds a status of these fields, and a spell of the same name that gives it for ten seconds.
fn with_status(scenario: Scenario, name: &str, fields: &str) -> Scenario {
    scenario
        .with(&format!("statuses/{name}"), &format!("({fields})"))
        .spell(name, &format!(r#"status(status: "{name}", duration: 10)"#))
}

#[test]
fn a_stun_stops_a_walker_for_its_duration() {
    let scenario = Scenario::proving_ground().with("units/walker", "(movement: (speed: 2))");
    let mut game = scenario.level("exits.a", json!({"at": [39.5, 10.5]})).start();
    let walker = game.spawn("blue", "walker", [10.5, 10.5]);
    assert_near(game.cast("stun", [10.5, 10.5]).run(60).place(walker).x, 10.5 + 2.0 * 2.0, 1e-3);
}

#[test]
fn a_stun_empties_a_weapon() {
    let (mut game, [dummy]) = facing(gunner("cooldown: 1, effects: [damage()]"), [2.0]);
    // It is stunned for ticks 16 to 35, and then needs its whole cooldown.
    assert_eq!(game.run(15).cast("stun", POINT).wound_ticks(dummy, 50), [55]);
}

#[test]
fn different_statuses_multiply_the_rate_of_attack() {
    let scenario = with_status(gunner("cooldown: 1, effects: [damage()]"), "rage", "attack_rate: 4");
    let (mut game, [dummy]) = facing(with_status(scenario, "chill", "attack_rate: 0.5"), [2.0]);
    assert_eq!(game.cast("rage", POINT).cast("chill", POINT).wound_ticks(dummy, 35), [0, 10, 20, 30]);
}

#[test]
fn a_status_that_is_given_again_keeps_the_longer_time_and_a_cure_ends_it() {
    let scenario = with_status(Scenario::proving_ground(), "venom", "damage: 20")
        .spell("nip", r#"status(status: "venom", duration: 0.5)"#)
        .spell("antidote", r#"cure(status: "venom")"#);
    let mut game = scenario.start();
    let dummy = game.spawn("blue", "dummy", POINT);
    game.cast("venom", POINT).run(5).cast("nip", POINT).run(55).cast("antidote", POINT).run(100);
    assert_near(game.health(dummy), 1000.0 - 3.0 * 20.0, 1e-3);
}

#[test]
fn the_fainter_a_unit_is_the_fewer_things_touch_it() {
    for (presence, damage) in [("in_sight", 111.0), ("invisible", 110.0), ("hidden", 100.0), ("untouchable", 0.0)] {
        let scenario = with_status(gunner("effects: [damage(amount: 1)]"), "faint", &format!("presence: {presence}"))
            .with("cards/quake", "(effects: [area(radius: 0.1, targets: (side: everyone, hidden: true), effects: [damage(amount: 100)])])");
        let mut game = scenario.start();
        let dummy = game.spawn("red", "dummy", POINT);
        game.cast("faint", POINT).run(1).spawn("blue", "gunner", [12.0, 10.0]);
        game.cast("hit", POINT).cast("quake", POINT).run(1);
        assert_eq!(1000.0 - game.health(dummy), damage, "{presence}");
    }
}

#[test]
fn a_grounded_flier_can_be_hit_from_the_ground() {
    let scenario = gunner("effects: [damage()], targets: (air: false)").with("units/bat", "(flying: true)");
    let (mut game, []) = facing(with_status(scenario, "netted", "grounds: true"), []);
    let bat = game.spawn("red", "bat", [12.0, 10.0]);
    assert_eq!(game.run(10).health(bat), 100.0);
    assert_eq!(game.cast("netted", [12.0, 10.0]).wound_ticks(bat, 10), [11]);
}

#[test]
fn a_status_can_add_to_each_attack() {
    let scenario = with_status(gunner("effects: [damage(amount: 10)]"), "blessed", "on_attack: [damage(amount: 5)]");
    let (mut game, [dummy]) = facing(scenario, [2.0]);
    assert_eq!(game.cast("blessed", POINT).wounds(dummy, 30), [(0, 10.0), (20, 15.0)]);
}

#[test]
fn a_zone_acts_after_each_interval_on_whoever_is_in_it_then() {
    let cloud = "(effects: [zone(radius: 2, duration: 2, interval: 0.5, effects: [damage(amount: 10)])])";
    let mut game = Scenario::proving_ground().with("cards/cloud", cloud).start();
    let [inside, outside, friend] =
        [("blue", 12.5), ("blue", 12.6), ("red", 10.0)].map(|(team, x)| game.spawn(team, "dummy", [x, 10.0]));
    assert_eq!(game.cast("cloud", POINT).wound_ticks(inside, 25), [10, 20]);
    let late = game.spawn("blue", "dummy", POINT);
    assert_eq!(game.wound_ticks(late, 60), [30, 40]);
    assert_eq!([outside, friend].map(|unit| game.health(unit)), [1000.0; 2]);
}

#[test]
fn a_later_effect_repeats_on_the_same_unit() {
    let burn = "later(after: 1, times: 3, interval: 0.25, effects: [damage()])";
    let mut game = Scenario::proving_ground().spell("burn", burn).start();
    let dummy = game.spawn("blue", "dummy", POINT);
    assert_eq!(game.cast("burn", POINT).wound_ticks(dummy, 60), [20, 25, 30]);
}

#[test]
fn an_area_can_single_out_the_strongest_counting_shields() {
    let bolt = "(effects: [area(only: (count: 1, pick: strongest), effects: [kill])])";
    let mut game =
        Scenario::proving_ground().with("cards/bolt", bolt).with("units/knight", "(health: 600, shield: 600)").start();
    ["dummy", "knight", "dummy"].iter().for_each(|unit| _ = game.spawn("blue", unit, POINT));
    assert_eq!(game.cast("bolt", POINT).run(1).column("death", "kind"), json!(["knight"]));
}

#[test]
fn a_spell_can_hit_harder_the_fewer_it_finds() {
    let blast = |amount| format!("[area(effects: [damage(amount: {amount})])]");
    let card = format!("(effects: [if(test: few_around(at_most: 2), then: {}, otherwise: {})])", blast(90), blast(10));
    for (count, health) in [(2, 910.0), (3, 990.0)] {
        let mut game = Scenario::proving_ground().with("cards/void", &card).start();
        let dummies: Vec<_> = (0..count).map(|_| game.spawn("blue", "dummy", POINT)).collect();
        assert_eq!(game.cast("void", POINT).run(1).health(dummies[0]), health);
    }
}
