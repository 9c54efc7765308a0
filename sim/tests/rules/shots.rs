//! How shots fly, and whom they hit.

use serde_json::json;

use crate::{combat::gunner, scenario::Scenario, weapons::facing};

/// A gunner that fires one shot of these fields, which does 10 damage.
fn firing(shot: &str) -> Scenario {
    gunner(&format!("range: 9, cooldown: 60, effects: [projectile(effects: [damage(amount: 10)], {shot})]"))
}

#[test]
fn a_homing_shot_whose_target_dies_lands_where_that_was_unless_it_fizzles() {
    for (fizzles, health) in [(false, 990.0), (true, 1000.0)] {
        let shot =
            format!("projectile(flight: homing(fizzles: {fizzles}), effects: [area(effects: [damage(amount: 10)])])");
        let (mut game, [_, bystander]) =
            facing(gunner(&format!("range: 9, cooldown: 60, effects: [{shot}]")), [5.0, 7.0]);
        assert_eq!(game.run(3).cast("smite", [15.0, 10.0]).run(30).health(bystander), health);
    }
}

#[test]
fn a_shot_flies_on_after_its_shooter_has_died() {
    let (mut game, [dummy]) = facing(firing(""), [5.0]);
    assert_eq!(game.run(1).cast("smite", [10.0, 10.0]).run(20).health(dummy), 990.0);
}

#[test]
fn a_piercing_shot_hits_each_enemy_on_its_line_once_as_far_as_its_range_however_fast_it_is() {
    for speed in [2, 1000] {
        let (mut game, dummies) =
            facing(firing(&format!("speed: {speed}, flight: straight(range: 7)")), [2.0, 4.0, 7.5, 8.0]);
        let aside = game.spawn("red", "dummy", [14.0, 10.8]);
        let friend = game.spawn("blue", "dummy", [13.0, 10.0]);
        game.run(100);
        assert_eq!(dummies.map(|dummy| game.health(dummy)), [990.0, 990.0, 990.0, 1000.0]);
        assert_eq!([game.health(aside), game.health(friend)], [1000.0; 2]);
    }
}

#[test]
fn a_straight_shot_can_stop_after_some_hits_or_be_harmless_at_first() {
    for (flight, health) in [("hits: 2", [990.0, 990.0, 1000.0]), ("harmless_for: 3.5", [1000.0, 990.0, 990.0])] {
        for speed in [10, 1000] {
            let (mut game, dummies) =
                facing(firing(&format!("speed: {speed}, flight: straight({flight})")), [2.0, 4.0, 6.0]);
            game.run(30);
            assert_eq!(dummies.map(|dummy| game.health(dummy)), health, "{flight} at {speed} tiles a second");
        }
    }
}

#[test]
fn a_rolling_shot_leaves_something_where_it_ends() {
    let scenario = firing(r#"flight: straight(range: 6, at_end: [spawn(unit: "imp")])"#).with("units/imp", "()");
    assert_eq!(facing(scenario, [2.0]).0.run(30).entry_places("imp"), [[16.0, 10.0]]);
}

#[test]
fn a_returning_shot_hits_on_both_ways_and_its_thrower_waits_for_it() {
    let shot = "projectile(speed: 10, flight: straight(range: 5, radius: 0.1, returns: true), effects: [damage()])";
    let (mut game, [dummy]) = facing(gunner(&format!("cooldown: 0.25, effects: [{shot}]")), [3.0]);
    // Half a tile a tick: 2.4 tiles out takes 5 ticks, 6.4 takes 13, and it is caught in the twentieth.
    assert_eq!(game.wound_ticks(dummy, 24), [4, 12]);
    assert_eq!(game.run(8).health(dummy), 1000.0 - 3.0 * 20.0);
}

#[test]
fn a_fan_of_pellets_all_hit_from_close_by_and_spread_out_with_distance() {
    for (distance, health) in [(1.0, 970.0), (6.0, 990.0)] {
        let (mut game, [dummy]) = facing(firing("flight: straight(count: 3, spread: 30, hits: 1)"), [distance]);
        // Seven tiles away, 30° to either side.
        let flankers = [6.5, 13.5].map(|y| game.spawn("red", "dummy", [16.06, y]));
        assert_eq!(game.run(30).health(dummy), health);
        assert_eq!(flankers.map(|flanker| game.health(flanker)), [if distance > 1.0 { 990.0 } else { 1000.0 }; 2]);
    }
}

#[test]
fn a_chain_leaps_to_the_nearest_few_others_and_not_back() {
    let leap = "area(radius: 4, only: (count: 2), effects: [projectile(effects: [damage(amount: 3)])])";
    let weapon = format!("cooldown: 60, effects: [projectile(effects: [damage(amount: 10), {leap}])]");
    let (mut game, dummies) = facing(gunner(&weapon), [3.0, 6.5, 4.5, 5.5]);
    game.run(40);
    assert_eq!(dummies.map(|dummy| game.health(dummy)), [990.0, 1000.0, 997.0, 997.0]);
}

#[test]
fn a_spell_flies_from_home_or_from_behind_its_aim() {
    let fireball = "(effects: [projectile(speed: 10, origin: home, effects: [area(effects: [damage()])])])";
    // The flight begins in tick 0, at half a tile a tick.
    for (from_behind, tick) in [(json!(null), 19), (json!(4), 7)] {
        let mut game = Scenario::proving_ground()
            .with("cards/fireball", fireball)
            .level("teams.red.home", json!([20, 10]))
            .level("deployment.shots_from_behind", from_behind)
            .start();
        let dummy = game.spawn("blue", "dummy", [10.0, 10.0]);
        assert_eq!(game.cast("fireball", [10.0, 10.0]).wound_ticks(dummy, 40), [tick]);
    }
}

#[test]
fn a_straight_shot_with_an_arc_passes_over_short_units_and_under_high_ones() {
    // Over 8 tiles it is 2 high halfway, and 0.875 a tile from either end.
    let lob =
        |speed| firing(&format!("speed: {speed}, flight: straight(range: 8, radius: 0), arc: (start: 0, rise: 2)"));
    for (unit, lost) in [("", [10.0, 0.0, 10.0]), ("height: 3", [10.0; 3]), ("altitude: 1.5", [0.0, 10.0, 0.0])] {
        for speed in [4, 1000] {
            let scenario = lob(speed).with("units/dummy", &format!("(health: 1000, radius: 0.1, {unit})"));
            let (mut game, dummies) = facing(scenario, [1.0, 4.0, 7.0]);
            game.run(60);
            assert_eq!(dummies.map(|dummy| 1000.0 - game.health(dummy)), lost, "{unit} at {speed} tiles a second");
        }
    }
}

#[test]
fn only_a_straight_shot_with_an_arc_minds_how_high_a_unit_is() {
    for shot in ["flight: straight()", "arc: (rise: 5)", "flight: aimed(), arc: (rise: 5)"] {
        let (mut game, [dummy]) = facing(firing(shot).with("units/dummy", "(health: 1000, altitude: 9)"), [4.0]);
        assert_eq!(game.run(30).health(dummy), 990.0, "{shot}");
    }
}

#[test]
fn a_slow_shot_can_hit_a_unit_again_and_each_blow_counts_as_a_hit() {
    // At an eighth of a tile a tick, it is within 0.95 of the dummy from its 17th step to the start of its 32nd.
    for (more, ticks) in [("", &[16, 21, 26, 31][..]), ("hits: 2", &[16, 21])] {
        let saw = format!("speed: 2.5, flight: straight(radius: 0.45, hits_again_after: 0.25, {more})");
        let (mut game, [dummy]) = facing(firing(&saw), [3.0]);
        assert_eq!(game.wound_ticks(dummy, 60), ticks);
    }
}
