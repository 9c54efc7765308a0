use glam::Vec2;
use sandtable_content::template;
use sandtable_sim::UnitId;
use serde_json::{Value, json};

use crate::{
    assert_near,
    scenario::{Game, Scenario},
};

const GUARD: UnitId = UnitId(1);

/// A guard of radius 0.01 that walks 2 tiles a second, placed at (10, 10).
fn guard_on(patrol: Value) -> Scenario {
    Scenario::open_field()
        .with("units/guard", "(radius: 0.01, movement: (speed: 2), weapons: [(range: 0.5, sight: 2, effects: [kill])])")
        .level("units.a", json!({"unit": "guard", "team": "blue", "at": [10, 10], "patrol": patrol}))
}

/// Where the guard is at the end of each second, to a tenth of a tile.
fn places(game: &mut Game, seconds: usize) -> Vec<[f32; 2]> {
    (0..seconds).map(|_| ((game.run(20).place(GUARD) * 10.0).round() / 10.0).into()).collect()
}

#[test]
fn a_guard_walks_through_its_points_and_back_to_its_place_for_ever() {
    let mut game = guard_on(json!({"route": {"points": [[12, 10], [12, 12], [10, 12]]}})).start();
    assert_eq!(places(&mut game, 5), [[12.0, 10.0], [12.0, 12.0], [10.0, 12.0], [10.0, 10.0], [12.0, 10.0]]);
}

#[test]
fn a_route_can_be_walked_back_and_forth() {
    let mut game = guard_on(json!({"route": {"points": [[12, 10], [12, 12]], "back_and_forth": true}})).start();
    assert_eq!(places(&mut game, 4), [[12.0, 10.0], [12.0, 12.0], [12.0, 10.0], [10.0, 10.0]]);
}

#[test]
fn a_guard_pauses_at_each_stop() {
    let mut game = guard_on(json!({"route": {"points": [[12, 10]], "pause": 1}})).start();
    assert_eq!(places(&mut game, 5), [[12.0, 10.0], [12.0, 10.0], [10.0, 10.0], [10.0, 10.0], [12.0, 10.0]]);
}

#[test]
fn a_guard_leaves_its_round_to_fight_and_then_takes_it_up_again() {
    let mut game = guard_on(json!({"route": {"points": [[20, 10]], "pause": 60}})).start();
    game.spawn("red", "dummy", [15.0, 12.0]);
    game.run(200);
    assert_eq!(game.ticks_of("death", "dummy").len(), 1);
    assert_eq!(places(&mut game, 1), [[20.0, 10.0]]);
}

#[test]
fn a_patrol_that_is_given_during_play_is_walked_at_once() {
    let mut game = guard_on(Value::Null).start();
    game.run(20).tune("levels.main.units.a.patrol", json!({"route": {"points": [[10, 16]]}}));
    assert_eq!(places(&mut game, 1), [[10.0, 12.0]]);
}

#[test]
fn a_guard_walks_to_its_circle_and_then_around_it_either_way() {
    for (anticlockwise, side) in [(false, 1.0), (true, -1.0)] {
        let circle = json!({"circle": {"centre": [6, 10], "radius": 2, "anticlockwise": anticlockwise}});
        // A second to reach it, and π / 2 more for a quarter of the way round.
        let at = guard_on(circle).start().run(20 + 31).place(GUARD);
        assert_near(at.distance(Vec2::new(6.0, 10.0 + 2.0 * side)), 0.0, 0.35);
    }
}

#[test]
fn the_lure_circles_the_centre_at_radius_10_and_3_tiles_a_second() {
    let mut game = Game::of_level(template("survivor").unwrap(), "crowd", 1);
    for second in 1..=30 {
        let expected = Vec2::splat(256.0) + Vec2::from_angle(0.3 * second as f32) * 10.0;
        assert_near(game.run(60).place(UnitId(1)).distance(expected), 0.0, 0.05);
    }
}

#[test]
fn a_unit_that_steers_straight_speeds_up_toward_its_target_and_looks_for_no_way_round() {
    let mut game = Scenario::from_map(&["..........", "......#...", ".........."])
        .with("units/charger", "(radius: 0.4, movement: (speed: 2, goal: enemy, acceleration: 4, straight: true))")
        .start();
    let charger = game.spawn("red", "charger", [0.5, 1.5]);
    game.spawn("blue", "dummy", [9.5, 1.5]);
    // Ten ticks at 0.2, 0.4 … 2 tiles/s, then ten at the top speed.
    assert_near(game.run(20).place(charger).x, 0.5 + 0.55 + 1.0, 1e-4);
    assert_near(game.run(100).place(charger).distance(Vec2::new(5.6, 1.5)), 0.0, 1e-4);
}
