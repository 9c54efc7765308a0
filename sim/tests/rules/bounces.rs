//! Free bodies: nothing steers them, so only collisions change their velocities.

use glam::Vec2;
use proptest::prelude::*;
use sandtable_sim::UnitId;
use serde_json::json;

use crate::{
    assert_near,
    scenario::{Game, Scenario},
    seeded,
};

#[derive(Clone, Copy, Debug)]
struct Ball {
    at: Vec2,
    velocity: Vec2,
    radius: f32,
    mass: f32,
    restitution: f32,
    pinned: bool,
}

fn ball(at: [f32; 2], velocity: [f32; 2]) -> Ball {
    Ball { at: at.into(), velocity: velocity.into(), radius: 0.5, mass: 1.0, restitution: 0.7, pinned: false }
}

/// Brings each ball up to its velocity in one tick, with collisions off, and then lets it coast.
fn launch(mut scenario: Scenario, balls: &[Ball]) -> Game {
    for (index, ball) in balls.iter().enumerate() {
        let Ball { radius, mass, restitution, pinned, .. } = ball;
        let movement = format!("(speed: {}, goal: stay, acceleration: 10000, straight: true)", ball.velocity.length());
        let body = format!("(mass: {mass}, restitution: {restitution}, pinned: {pinned})");
        let patrol = json!({"route": {"points": [ball.at + ball.velocity.normalize_or(Vec2::X) * 1.5]}});
        let placed = json!({"unit": format!("ball{index}"), "team": "red", "at": ball.at, "patrol": patrol});
        scenario = scenario
            .with(&format!("units/ball{index}"), &format!("(radius: {radius}, movement: {movement}, body: {body})"))
            .level(&format!("units.ball{index:03}"), placed);
    }
    let mut game = scenario.level("tick_rate", json!(60)).level("collisions.enabled", json!(false)).start();
    game.run(1).tune("levels.main.collisions.enabled", true);
    for index in 0..balls.len() {
        game.tune(&format!("units.ball{index}.movement"), json!({"goal": "stay", "speed": 1000, "acceleration": 0}));
    }
    game
}

fn velocities(game: &Game) -> Vec<Vec2> {
    game.playtest.world().units().velocity.clone()
}

fn energy(game: &Game) -> f64 {
    game.metric("collisions.energy")
}

fn field() -> Scenario {
    Scenario::open_field().level("size", json!([200, 200]))
}

/// The velocities along x, once two balls have met head on at 2 and −1 tiles/s.
fn head_on(first: impl Fn(Ball) -> Ball, second: impl Fn(Ball) -> Ball) -> Vec<f32> {
    let mut game = launch(field(), &[first(ball([10.0, 10.0], [2.0, 0.0])), second(ball([12.0, 10.0], [-1.0, 0.0]))]);
    velocities(game.run(60)).iter().map(|velocity| (velocity.x * 1000.0).round() / 1000.0).collect()
}

#[test]
fn two_balls_part_at_their_restitution_times_the_speed_at_which_they_closed() {
    // The impulse is 1.7 × 3 / (1 + 1), and then 1.7 × 3 / (1 + 1/3).
    assert_eq!(head_on(|ball| ball, |ball| ball), [-0.55, 1.55]);
    assert_eq!(head_on(|ball| ball, |ball| Ball { mass: 3.0, ..ball }), [-1.825, 0.275]);
}

#[test]
fn a_pair_bounces_by_its_larger_restitution() {
    let of = |restitution| move |ball| Ball { restitution, ..ball };
    assert_eq!(head_on(of(0.0), of(1.0)), [-1.0, 2.0]);
    assert_eq!(head_on(of(1.0), of(0.2)), [-1.0, 2.0]);
    assert_eq!(head_on(of(0.0), of(0.0)), [0.5, 0.5]);
}

#[test]
fn a_heavy_body_gives_a_little_and_a_pinned_one_nothing_whatever_its_mass() {
    let neutral = |ball| Ball { velocity: Vec2::ZERO, mass: 100.0, restitution: 0.8, ..ball };
    assert_eq!(head_on(|ball| ball, neutral), [-1.564, 0.036]);
    assert_eq!(head_on(|ball| ball, |ball| Ball { pinned: true, mass: 0.01, ..neutral(ball) }), [-1.6, 0.0]);
}

#[test]
fn a_ball_that_two_posts_stop_together_comes_back_and_no_faster() {
    let post = |y| Ball { pinned: true, restitution: 1.0, ..ball([12.0, y], [0.0, 0.0]) };
    for aside in [0.3, 0.5, 0.7] {
        for speed in (15..40).map(|tenths| tenths as f32 / 10.0) {
            let mut game = launch(field(), &[ball([10.0, 10.0], [speed, 0.0]), post(10.0 - aside), post(10.0 + aside)]);
            let velocity = velocities(game.run(90))[0] / speed;
            assert!(velocity.x < 0.0 && velocity.length() <= 1.0001, "{velocity} of {speed}");
        }
    }
}

#[test]
fn balls_that_just_miss_each_other_fly_on() {
    let mut game = launch(field(), &[ball([10.0, 10.0], [12.0, 0.0]), ball([13.0, 11.01], [-12.0, 0.0])]);
    assert_eq!(velocities(game.run(30)), [Vec2::new(12.0, 0.0), Vec2::new(-12.0, 0.0)]);
}

#[test]
fn a_hard_hit_is_reported_once_with_its_place_speed_and_impulse() {
    let hits = |speed: f32| {
        let mut game = launch(field(), &[ball([10.0, 10.0], [speed, 0.0]), ball([12.0, 10.0], [0.0, 0.0])]);
        (0..90).flat_map(|_| game.run(1).playtest.world().hits().copied().collect::<Vec<_>>()).collect::<Vec<_>>()
    };
    let [hit] = hits(4.0)[..] else { panic!("there is one hit") };
    assert_near(hit.at.distance(Vec2::new(11.5, 10.0)), 0.0, 1e-3);
    assert_near(hit.speed, 4.0, 1e-3);
    assert_near(hit.impulse, 1.7 * 4.0 / 2.0, 1e-3);
    assert!(hits(1.0).is_empty());
}

#[test]
fn kinetic_energy_is_half_of_mass_times_speed_squared() {
    let game = launch(field(), &[Ball { mass: 3.0, ..ball([10.0, 10.0], [0.0, 2.0]) }, ball([20.0, 10.0], [3.0, 4.0])]);
    assert_near(energy(&game), 6.0 + 12.5, 1e-4);
}

fn any_ball(xs: std::ops::Range<f32>, ys: std::ops::Range<f32>, top_speed: f32) -> impl Strategy<Value = Ball> {
    let velocity = [-top_speed..top_speed, -top_speed..top_speed];
    ([xs, ys], velocity, 0.1..0.9f32, 0.5..20.0f32, 0.0..=1.0f32)
        .prop_map(|(at, velocity, radius, mass, restitution)| Ball { radius, mass, restitution, ..ball(at, velocity) })
}

/// Dozens of balls that are crowded enough to meet often, and start apart.
fn gas() -> impl Strategy<Value = Vec<Ball>> {
    prop::collection::vec(any_ball(92.0..108.0, 92.0..108.0, 5.0), 2..200).prop_map(|balls| {
        let is_clear = |a: &Ball, b: &Ball| a.at.distance(b.at) > a.radius + b.radius + 0.25;
        balls.into_iter().fold(Vec::new(), |mut kept, ball| {
            kept.extend(Some(ball).filter(|_| kept.iter().all(|other| is_clear(&ball, other))));
            kept
        })
    })
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_lone_pair_leaves_with_the_velocities_of_the_impulse_formula(
        masses in [0.1..100.0f32, 0.1..100.0f32],
        restitutions in [0.0..=1.0f32, 0.0..=1.0f32],
        radii in [0.2..1.0f32, 0.2..1.0f32],
        angle in 0.0..std::f32::consts::TAU,
        glance in -1.3..1.3f32,
        speed in prop_oneof![0.05..1.0f32, 1.0..20.0f32],
        drift in [-1.0..1.0f32, -1.0..1.0f32],
        seconds_apart in 0.1..0.2f32,
    ) {
        let normal = Vec2::from_angle(angle);
        let drift = Vec2::from(drift) * speed / 2.0;
        let before = [drift + Vec2::from_angle(angle + glance) * speed, drift];
        let meeting = [Vec2::splat(12.0), 12.0 + normal * (radii[0] + radii[1])];
        let balls = [0, 1].map(|side| Ball {
            radius: radii[side],
            mass: masses[side],
            restitution: restitutions[side],
            ..ball((meeting[side] - before[side] * seconds_apart).into(), before[side].into())
        });

        let after = velocities(launch(field(), &balls).run(15));

        let closing_speed = (before[0] - before[1]).dot(normal);
        let impulse = (1.0 + restitutions[0].max(restitutions[1])) * closing_speed / (1.0 / masses[0] + 1.0 / masses[1]);
        for (side, change) in [-impulse / masses[0], impulse / masses[1]].into_iter().enumerate() {
            let error = after[side].distance(before[side] + normal * change);
            prop_assert!(error <= 0.01 * change.abs() + 1e-4 * speed, "{error} in a change of {change}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn collisions_keep_the_momentum_of_free_bodies(balls in gas()) {
        let momentum = |game: &Game| -> Vec2 { velocities(game).iter().zip(&balls).map(|(v, ball)| v * ball.mass).sum() };
        let mut game = launch(field(), &balls);
        let before = momentum(&game);
        prop_assert!(momentum(game.run(120)).distance(before) < 0.01);
    }

    #[test]
    fn free_bodies_never_gain_energy(balls in gas()) {
        let mut game = launch(field(), &balls);
        for tick in 0..120 {
            let (before, after) = (energy(&game), energy(game.run(1)));
            prop_assert!(after <= before * 1.0001, "from {before} to {after} in tick {tick}");
        }
    }

    #[test]
    fn perfectly_bouncy_bodies_that_all_rush_at_one_point_never_have_more_energy_than_at_first(balls in gas()) {
        let rush = |ball: &Ball| Ball { restitution: 1.0, velocity: (100.0 - ball.at) * 0.8, ..*ball };
        let mut game = launch(field(), &balls.iter().map(rush).collect::<Vec<_>>());
        let at_first = energy(&game);
        for _ in 0..120 {
            prop_assert!(energy(game.run(1)) <= at_first * 1.0001);
        }
    }

    #[test]
    fn nothing_is_pushed_through_a_wall(balls in prop::collection::vec(any_ball(2.5..5.5, 2.5..5.5, 40.0), 2..90)) {
        let room = ["........", ".######.", ".#....#.", ".#....#.", ".#....#.", ".#....#.", ".######.", "........"];
        let mut game = launch(Scenario::from_map(&room), &balls);
        for _ in 0..60 {
            game.run(1);
            for id in (1..=balls.len() as u32).map(UnitId) {
                prop_assert!((game.place(id) - 4.0).abs().max_element() < 2.0, "{}", game.place(id));
            }
        }
    }
}

#[test]
fn a_hard_hit_is_heard_once_and_the_faster_the_louder() {
    for (speed, volumes) in [(0.5, &[][..]), (1.5, &[0.5]), (3.0, &[0.75])] {
        let mut source = (Scenario::open_field().level("sounds.hard_hit", json!("bump.wav")))
            .with("units/ram", &format!("(movement: (speed: {speed}, goal: enemy), body: ())"))
            .source();
        let files = sandtable_assets::template("blank").unwrap();
        let (_, bytes) = files.iter().find(|(name, _)| name == "sounds/hit.wav").unwrap();
        source.add_sound("bump.wav", bytes.to_vec()).unwrap();
        let mut game = Game::new(source, 1);
        game.spawn("blue", "ram", [10.0, 10.0]);
        game.spawn("red", "ram", [12.0, 10.0]);
        let mut heard = Vec::new();
        for _ in 0..60 {
            let playtest = &game.run(1).playtest;
            heard.extend(playtest.world().sounds(playtest.rules()).map(|(_, volume)| (volume * 100.0).round() / 100.0));
        }
        assert_eq!(heard, volumes, "each at {speed} tiles a second");
    }
}
