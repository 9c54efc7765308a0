use glam::Vec2;
use proptest::prelude::*;
use sandtable_sim::{Action, Command};
use serde_json::json;

use crate::{assert_near, scenario::Scenario, seeded};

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
fn a_level_can_let_units_pass_through_neutrals_while_they_still_push_each_other() {
    for (neutrals_block, expected) in [(true, 11.0), (false, 10.6)] {
        let scenario = (balls().level("teams.stones", json!({"neutral": true})))
            .level("collisions.neutrals_block", json!(neutrals_block));
        let mut game = scenario.start();
        game.spawn("stones", "post", [10.0, 10.0]);
        let ball = game.spawn("red", "ball", [10.6, 10.0]);
        assert_near(game.run(20).place(ball).x, expected, 0.005);
        assert_eq!(pushes(&scenario, ["ball", "ball"]), [-0.2, 0.2]);
    }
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
fn each_contact_is_listed_with_its_place_direction_and_impulse() {
    let scenario = balls()
        .with("units/walker", "(radius: 0.5, movement: (speed: 2), body: ())")
        .level("exits.a", json!({"at": [39.5, 10.5]}));
    let mut game = scenario.start();
    let pair = [game.spawn("red", "walker", [9.5, 10.5]), game.spawn("red", "ball", [10.5, 10.5])];
    game.spawn("red", "ball", [20.0, 5.0]);
    assert_eq!(game.run(1).playtest.world().hits().count(), 1);
    let world = game.run(19).playtest.world().clone();
    let [contact] = world.contacts().collect::<Vec<_>>()[..] else { panic!("there is one contact") };
    assert_eq!((contact.units, contact.normal.round(), world.hits().count()), (pair, Vec2::X, 0));
    assert_near(contact.at.distance(Vec2::new(11.0, 10.5)), 0.0, 0.05);
    assert_near(contact.impulse, 1.0, 0.05);
}

#[test]
fn the_separation_is_the_share_of_a_lone_overlap_that_one_tick_removes() {
    for (separation, left) in [(0.0, 0.4), (0.25, 0.3), (0.5, 0.2), (1.0, 0.0)] {
        let mut game = balls().level("collisions.separation", json!(separation)).start();
        let ids = [game.spawn("red", "ball", [10.0, 10.0]), game.spawn("red", "heavy", [10.6, 10.0])];
        game.run(1);
        assert_near(10.0 - game.place(ids[0]).x, (0.4 - left) * 0.75, 0.001);
        assert_near(game.place(ids[1]).x - 10.6, (0.4 - left) * 0.25, 0.001);
    }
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

#[test]
fn a_lone_overlap_shrinks_alike_at_any_number_of_substeps() {
    for substeps in [1, 4, 16] {
        let mut game = balls().level("collisions.substeps", json!(substeps)).start();
        game.spawn("red", "ball", [10.0, 10.0]);
        game.spawn("red", "ball", [10.6, 10.0]);
        assert_near(game.run(2).metric("collisions.overlap"), 0.2, 0.02);
    }
}

#[test]
fn a_giant_pushes_away_hundreds_at_once() {
    let scenario =
        balls().with("units/giant", "(radius: 8, body: (mass: 1000))").with("units/gnat", "(radius: 0.1, body: ())");
    let mut game = scenario.start();
    let giant = game.spawn("red", "giant", [20.0, 10.0]);
    let ring = (0..200).map(|step| Vec2::new(20.0, 10.0) + Vec2::from_angle(step as f32 * 0.0314159) * 7.9);
    let gnats: Vec<_> = ring.map(|at| game.spawn("red", "gnat", at.into())).collect();
    game.run(20);
    gnats.into_iter().for_each(|gnat| assert_near(game.place(gnat).distance(game.place(giant)), 8.1, 0.01));
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn every_overlap_is_found_and_pushing_never_moves_the_centre_of_mass(
        bodies in prop::collection::vec((5.0..35.0f32, 5.0..15.0f32, any::<bool>()), 2..200),
    ) {
        let mut game = balls().with("units/boulder", "(radius: 0.8, body: (mass: 3))").start();
        let kind = |is_big| if is_big { ("boulder", 0.8, 3.0) } else { ("ball", 0.5, 1.0) };
        let bodies: Vec<_> = (bodies.into_iter())
            .map(|(x, y, is_big)| (game.spawn("red", kind(is_big).0, [x, y]), Vec2::new(x, y), kind(is_big)))
            .collect();
        game.run(1);

        let pairs = bodies.iter().enumerate().flat_map(|(index, a)| bodies[..index].iter().map(move |b| (a, b)));
        let gaps: Vec<f32> = pairs.map(|(a, b)| a.1.distance(b.1) - a.2.1 - b.2.1).collect();
        let within = |gap: f32| gaps.iter().filter(|&&other| other < gap).count() as f64;
        prop_assert!((within(-1e-4)..=within(0.021)).contains(&game.metric("collisions.contacts")));
        let shift: Vec2 = bodies.iter().map(|&(id, at, (_, _, mass))| (game.place(id) - at) * mass).sum();
        prop_assert!(shift.length() < 1e-3, "{shift}");
    }
}
