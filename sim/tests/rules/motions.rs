//! Units that are thrown, pulled, dashing, dragged or riding.

use sandtable_sim::UnitId;
use serde_json::json;

use crate::{assert_near, combat::gunner, scenario::Scenario, weapons::facing};

const POINT: [f32; 2] = [10.0, 10.0];
const GUNNER: UnitId = UnitId(1);

/// How far right of its place a unit ends up, when a spell with this effect lands two tiles to its left.
fn moved_by(effect: &str, unit: &str) -> f32 {
    let mut game = Scenario::proving_ground()
        .with("units/victim", unit)
        .with("cards/spell", &format!("(effects: [area(radius: 3, effects: [{effect}])])"))
        .start();
    let victim = game.spawn("blue", "victim", POINT);
    game.cast("spell", [8.0, 10.0]).run(30).place(victim).x - 10.0
}

#[test]
fn knockback_throws_a_unit_its_distance_unless_it_is_steadfast_or_pinned() {
    for (irresistible, body, distance) in [
        (false, "mass: 50", 2.0),
        (false, "steadfast: true", 0.0),
        (true, "steadfast: true", 2.0),
        (true, "pinned: true", 0.0),
    ] {
        let knockback = format!("knockback(distance: 2, irresistible: {irresistible})");
        assert_near(moved_by(&knockback, &format!("(movement: (goal: stay), body: ({body}))")), distance, 1e-3);
    }
}

#[test]
fn a_wall_stops_a_thrown_unit() {
    let blast = "(effects: [area(effects: [knockback(distance: 4)])])";
    let mut game = Scenario::from_map(&["...#...."]).with("cards/blast", blast).start();
    let dummy = game.spawn("blue", "dummy", [1.5, 0.5]);
    assert_near(game.cast("blast", [0.5, 0.5]).run(60).place(dummy).x, 2.5, 0.1);
}

#[test]
fn a_thrown_unit_does_not_attack_until_it_has_landed() {
    let scenario =
        gunner("range: 9, cooldown: 0.05, effects: [damage(amount: 1)]").spell("shove", "knockback(duration: 0.5)");
    let (mut game, [dummy]) = facing(scenario, [3.0]);
    // It is thrown at the end of ticks 0 to 9.
    assert_eq!(game.cast("shove", POINT).wound_ticks(dummy, 12), [0, 10, 11]);
}

#[test]
fn a_pull_draws_a_unit_in_by_its_mass_and_never_past_the_centre() {
    for (pull, distance) in [("distance: 1", 1.0), ("distance: 1, by_mass: true", 0.25), ("distance: 9", 2.0)] {
        assert_near(moved_by(&format!("pull({pull})"), "(body: (mass: 4))"), -distance, 1e-3);
    }
}

#[test]
fn a_dash_carries_a_unit_up_to_its_target_and_strikes_on_arrival() {
    // The gap is five tiles.
    for (pace, tick) in [("speed: 10", 10), ("duration: 1", 20)] {
        let weapon = format!("range: 9, cooldown: 60, effects: [dash({pace}, then: [damage(amount: 50)])]");
        let (mut game, [dummy]) = facing(gunner(&weapon), [6.0]);
        assert_eq!(game.wounds(dummy, 40), [(tick, 50.0)]);
        assert_near(game.place(GUNNER).x, 15.0, 1e-3);
    }
}

#[test]
fn an_untouchable_dash_passes_through_a_blast() {
    for (untouchable, health) in [(false, 90.0), (true, 100.0)] {
        let weapon = format!("range: 9, cooldown: 60, effects: [dash(speed: 10, untouchable: {untouchable})]");
        let (mut game, _) = facing(gunner(&weapon), [6.0]);
        assert_eq!(game.run(4).cast("hit", [12.0, 10.0]).run(20).health(GUNNER), health);
        assert_eq!(game.cast("hit", [15.0, 10.0]).run(1).health(GUNNER), health - 10.0);
    }
}

#[test]
fn a_unit_stands_idle_for_its_recovery_after_a_dash() {
    let dash = "(range: 9, cooldown: 60, effects: [dash(speed: 10, recovery: 1)])";
    let unit = format!("(radius: 0.5, weapons: [{dash}, (range: 0.1, effects: [damage()])])");
    let (mut game, [dummy]) = facing(Scenario::open_field().with("units/gunner", &unit), [6.0]);
    assert_eq!(game.wound_ticks(dummy, 40), [30]);
}

#[test]
fn a_drag_reels_its_target_in_until_they_touch() {
    let (mut game, [dummy]) =
        facing(gunner("range: 9, cooldown: 60, effects: [drag(speed: 10, then: [damage()])]"), [6.0]);
    assert_eq!(game.wound_ticks(dummy, 40), [10]);
    assert_near(game.place(dummy).x, 11.0, 1e-3);
    assert_eq!(game.place(GUNNER), POINT.into());
}

#[test]
fn a_hook_in_a_building_can_pull_the_thrower_instead() {
    let scenario = gunner("range: 9, cooldown: 60, effects: [drag(then: [dash()])]");
    let (mut game, []) = facing(scenario.with("units/hut", "(radius: 1, body: (pinned: true))"), []);
    let hut = game.spawn("red", "hut", [16.0, 10.0]);
    assert_near(game.run(40).place(GUNNER).x, 14.5, 1e-3);
    assert_eq!(game.place(hut).x, 16.0);
}

#[test]
fn a_dragged_unit_is_let_go_when_the_one_who_drags_it_dies() {
    let (mut game, [dummy]) =
        facing(gunner("range: 9, cooldown: 60, effects: [drag(speed: 10, then: [damage()])]"), [6.0]);
    game.run(4).cast("smite", POINT).run(20);
    assert_near(game.place(dummy).x, 14.0, 0.51);
    assert_eq!(game.health(dummy), 1000.0);
}

/// A camel that walks right at a tile a second, with a gunner a tile ahead and one a tile behind.
fn caravan() -> Scenario {
    gunner("range: 9, effects: [damage(amount: 10)]")
        .with("units/camel", r#"(movement: (speed: 1), riders: (unit: "gunner", count: 2, radius: 1))"#)
        .level("exits.a", json!({"at": [39.5, 10.5]}))
}

#[test]
fn riders_travel_with_their_carrier_and_attack_from_there_but_cannot_be_hit() {
    let mut game = caravan().start();
    let dummy = game.spawn("red", "dummy", [15.0, 15.0]);
    game.spawn("blue", "camel", [10.5, 10.5]);
    game.cast("smite", [11.5, 10.5]).run(40);
    assert_eq!(game.health(dummy), 1000.0 - 2.0 * 2.0 * 10.0);
    for (rider, x) in [(0, 13.5), (1, 11.5)] {
        assert_near(game.place(game.entered("gunner")[rider].id).x, x, 1e-3);
    }
}

#[test]
fn riders_are_stunned_with_their_carrier_and_die_with_it() {
    let mut game = caravan().start();
    let dummy = game.spawn("red", "dummy", [15.0, 15.0]);
    game.spawn("blue", "camel", [10.5, 10.5]);
    assert_eq!(game.cast("stun", [10.5, 10.5]).wound_ticks(dummy, 41), [0, 40]);
    assert_eq!(game.cast("smite", [11.5, 10.5]).run(2).metric("units.blue"), 0.0);
}

#[test]
fn riders_leave_by_an_exit_with_their_carrier_and_do_not_die_there() {
    let mut game = caravan().start();
    game.spawn("blue", "camel", [37.5, 10.5]);
    assert_eq!(game.run(60).metric("units.blue"), 0.0);
    assert_eq!((game.column("exit", "kind"), game.events("death")), (json!(["camel"]), vec![]));
}
