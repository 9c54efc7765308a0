use glam::Vec2;
use sandtable_sim::{Action, Command};
use serde_json::json;

use crate::{assert_near, scenario::Scenario};

fn balls() -> Scenario {
    Scenario::open_field()
        .with("units/ball", "(radius: 0.5, body: ())")
        .with("units/heavy", "(radius: 0.5, body: (mass: 3))")
        .with("units/post", "(radius: 0.5, body: (pinned: true))")
        .with("units/balloon", "(radius: 0.5, body: (), flying: true)")
}

/// How far each of two units has moved a second after they are put down overlapping by 0.4.
fn pushes(scenario: &Scenario, units: [&str; 2]) -> [f32; 2] {
    let mut game = scenario.start();
    let ids = [game.spawn("red", units[0], [10.0, 10.0]), game.spawn("red", units[1], [10.6, 10.0])];
    game.run(20);
    [game.place(ids[0]).x - 10.0, game.place(ids[1]).x - 10.6].map(|moved| (moved * 100.0).round() / 100.0)
}

#[test]
fn overlapping_bodies_part_by_the_ratio_of_their_masses() {
    assert_eq!(pushes(&balls(), ["ball", "ball"]), [-0.2, 0.2]);
    assert_eq!(pushes(&balls(), ["ball", "heavy"]), [-0.3, 0.1]);
    assert_eq!(pushes(&balls(), ["post", "heavy"]), [0.0, 0.4]);
}

#[test]
fn fliers_collide_only_with_fliers_and_bodiless_units_with_nothing() {
    assert_eq!(pushes(&balls(), ["balloon", "balloon"]), [-0.2, 0.2]);
    assert_eq!(pushes(&balls(), ["ball", "balloon"]), [0.0, 0.0]);
    assert_eq!(pushes(&balls(), ["ball", "dummy"]), [0.0, 0.0]);
}

#[test]
fn a_level_can_turn_collisions_off() {
    assert_eq!(pushes(&balls().level("collisions.enabled", json!(false)), ["ball", "ball"]), [0.0, 0.0]);
}

#[test]
fn the_metrics_count_the_contact_and_its_overlap() {
    let mut game = balls().start();
    for x in [10.0, 10.6, 20.0] {
        game.spawn("red", "ball", [x, 10.0]);
    }
    game.run(1);
    assert_eq!([game.metric("collisions.contacts"), game.metric("collisions.pairs")], [1.0, 3.0]);
    assert_near(game.metric("collisions.overlap"), 0.4, 1e-5);
    // By default about half of an overlap goes in one tick.
    assert_near(game.run(1).metric("collisions.overlap"), 0.2, 0.02);
}

#[test]
fn a_walker_shoves_a_body_along_and_the_impulse_is_the_momentum_that_it_gives() {
    let scenario = balls()
        .with("units/walker", "(radius: 0.5, movement: (speed: 2), body: ())")
        .level("exits.a", json!({"at": [39.5, 10.5]}));
    let mut game = scenario.start();
    game.spawn("red", "walker", [9.5, 10.5]);
    let ball = game.spawn("red", "ball", [10.5, 10.5]);
    game.run(20);
    // Equal masses share the walker's speed, and the ball stops again in each tick.
    assert_near(game.place(ball).x, 11.5, 0.05);
    assert_near(game.metric("collisions.impulse"), 1.0, 0.05);
}

#[test]
fn a_pile_on_one_point_spreads_out() {
    let mut game = balls().start();
    game.playtest.command(Command::by(
        "red",
        Action::Spawn { unit: "ball".into(), at: Vec2::new(20.0, 10.0), count: 100, spacing: 0.0 },
    ));
    let places = &game.run(300).playtest.world().units().position;
    let closest = places
        .iter()
        .enumerate()
        .flat_map(|(index, a)| places[..index].iter().map(|b| a.distance(*b)))
        .fold(f32::MAX, f32::min);
    assert!(closest > 0.95 && places.iter().all(|at| at.is_finite()), "{closest}");
}
