//! Thousands of bodies, in the level `crowd` of the template `survivor`.

use std::{num::NonZeroUsize, time::Duration};

use glam::Vec2;
use sandtable_content::template;
use sandtable_sim::{Action, Command, Playtest, Stage, Vectors, with_threads};
use serde_json::json;

use crate::{
    assert_near,
    scenario::{Game, Scenario},
};

const CENTRE: Vec2 = Vec2::splat(256.0);

fn empty_field() -> Game {
    Game::of_level(template("survivor").unwrap(), "crowd", 1)
}

fn drop_in(game: &mut Game, team: &str, unit: &str, at: Vec2, count: u32, spacing: f32) {
    game.playtest.command(Command::by(team, Action::Spawn { unit: unit.into(), at, count, spacing }));
}

/// Enough grunts to be shared between threads, packed tight among boulders.
fn crowd() -> Game {
    let mut game = empty_field();
    drop_in(&mut game, "neutral", "boulder", CENTRE, 81, 8.1);
    drop_in(&mut game, "horde", "grunt", CENTRE, 9000, 0.82);
    game
}

fn hash_after(playtest: &mut Playtest, ticks: u32) -> u64 {
    (0..ticks).for_each(|_| playtest.step());
    playtest.world().hash()
}

/// How deep each overlap between two bodies is, found without the simulation's help.
fn overlaps(game: &Game) -> Vec<f32> {
    let units = game.playtest.world().units();
    let mut bodies: Vec<_> = units.position.iter().copied().zip(units.radius.iter().copied()).skip(1).collect();
    bodies.sort_by(|a, b| (a.0.x - a.1).total_cmp(&(b.0.x - b.1)));
    let mut depths = Vec::new();
    for (index, &(at, radius)) in bodies.iter().enumerate() {
        let beside = bodies[index + 1..].iter().take_while(|(other, size)| other.x - size < at.x + radius);
        depths.extend(beside.map(|&(other, size)| radius + size - at.distance(other)).filter(|&depth| depth > 0.0));
    }
    depths.sort_by(f32::total_cmp);
    depths
}

#[test]
fn a_crowd_plays_the_same_on_any_number_of_threads() {
    let hashes =
        [1, 2, 5].map(|threads| with_threads(NonZeroUsize::new(threads), || hash_after(&mut crowd().playtest, 60)));
    assert_eq!(hashes, [hashes[0]; 3]);
}

#[test]
fn a_crowd_plays_the_same_with_any_vector_instructions() {
    let expected = hash_after(&mut crowd().playtest, 30);
    for vectors in Vectors::available() {
        let mut playtest = crowd().playtest;
        playtest.use_vectors(vectors);
        assert_eq!(hash_after(&mut playtest, 30), expected, "with {vectors:?}");
    }
}

#[test]
fn a_copy_of_a_crowd_plays_on_exactly_as_the_crowd_does_while_it_shrinks() {
    let mut game = crowd();
    game.run(30).tune("units.grunt.lifetime", 0.75);
    drop_in(&mut game, "horde", "grunt", CENTRE + 45.0, 40, 0.7);
    for _ in 0..4 {
        let mut copy = game.playtest.clone();
        assert_eq!(hash_after(&mut copy, 6), game.run(6).playtest.world().hash());
    }
    assert_eq!(game.metric("units.horde"), 40.0);
}

#[test]
fn timing_a_tick_changes_nothing_and_accounts_for_all_of_its_time() {
    let (mut timed, mut readings) = (crowd().playtest, 0);
    let times = timed.step_timed(&mut || {
        readings += 1;
        Duration::from_secs(readings)
    });
    assert_eq!(times.iter().sum::<Duration>(), Duration::from_secs(readings - 1));
    assert!(Stage::ALL.iter().all(|&stage| !times[stage as usize].is_zero()));
    assert_eq!(timed.world().hash(), hash_after(&mut crowd().playtest, 1));
}

#[test]
fn a_packed_crowd_does_not_sink_into_itself() {
    let depths = overlaps(crowd().run(400));
    let depth = depths[depths.len() * 99 / 100];
    assert!(depths.len() > 15_000 && depth < 0.1 * 0.4, "{} overlaps, as deep as {depth}", depths.len());
}

#[test]
fn every_overlap_in_a_crowd_is_a_contact_though_few_pairs_are_checked() {
    let mut game = crowd();
    let depths = overlaps(game.run(60));
    game.run(1);
    let mean = depths.iter().sum::<f32>() / depths.len() as f32;
    assert_near(mean, game.metric("collisions.mean_overlap"), 0.01 * f64::from(mean));
    assert!(game.metric("collisions.contacts") >= 0.99 * depths.len() as f64);
    assert_eq!(game.metric("collisions.all_pairs"), 9082.0 * 9081.0 / 2.0);
    let checked: f64 = (0..10).map(|_| game.run(1).metric("collisions.pairs")).sum();
    assert!(checked / 10.0 < 10.0 * 9082.0);
}

#[test]
fn a_crowd_that_is_searched_only_now_and_then_misses_no_overlap_and_a_copy_of_any_moment_plays_the_same() {
    let mut game = empty_field();
    drop_in(&mut game, "horde", "grunt", CENTRE + 6.0, 400, 1.1);
    let mut searches = 0;
    for tick in 0..400 {
        match tick {
            150 => drop_in(&mut game, "neutral", "boulder", CENTRE + 8.0, 1, 0.0),
            250 => game.tune("units.grunt.radius", 0.45),
            _ => {}
        }
        let (depths, mut copy) = (overlaps(&game), game.playtest.clone());
        assert_eq!(hash_after(&mut copy, 1), game.run(1).playtest.world().hash(), "in tick {tick}");
        if ![0, 150, 250].contains(&tick) && !depths.is_empty() {
            let mean = depths.iter().sum::<f32>() / depths.len() as f32;
            assert_near(mean, game.metric("collisions.mean_overlap"), 0.05 * f64::from(mean) + 1e-4);
            assert!(game.metric("collisions.contacts") >= depths.iter().filter(|&&depth| depth > 1e-4).count() as f64);
        }
        searches += u32::from(game.metric("collisions.pairs") > 5.0 * 400.0);
    }
    assert!((10..300).contains(&searches), "{searches}");
}

#[test]
fn ten_thousand_bodies_on_one_point_spread_out_and_never_have_many_contacts_each() {
    let mut game = empty_field();
    drop_in(&mut game, "horde", "grunt", CENTRE, 10_000, 0.0);
    for _ in 0..300 {
        game.run(1);
        assert!(game.metric("collisions.contacts") < 20.0 * 10_000.0);
    }
    assert!(game.playtest.world().units().position.iter().all(|at| at.is_finite()));
    let depths = overlaps(&game);
    assert!(depths[depths.len() * 99 / 100] < 0.1 * 0.4);
}

#[test]
fn one_huge_body_among_tiny_ones_adds_only_its_own_pairs() {
    let mut game = empty_field();
    game.tune("units.grunt.radius", 0.05);
    game.tune("units.grunt.movement", json!(null));
    game.tune("units.boulder.radius", 200);
    drop_in(&mut game, "neutral", "boulder", CENTRE, 1, 0.0);
    drop_in(&mut game, "horde", "grunt", CENTRE + Vec2::X * 206.0, 10_000, 0.125);
    assert!(game.run(1).metric("collisions.pairs") < 20.0 * 10_000.0);
    let nearest = game.run(120).playtest.world().units().position[2..].iter().map(|at| at.distance(CENTRE));
    assert!(nearest.fold(f32::MAX, f32::min) > 200.04);
}

#[test]
fn crowds_that_are_far_apart_check_no_more_pairs_for_the_space_between() {
    let mut game = empty_field();
    for corner in [[30.0, 30.0], [480.0, 40.0], [35.0, 470.0], [475.0, 485.0]] {
        drop_in(&mut game, "horde", "grunt", corner.into(), 2500, 0.78);
    }
    game.run(1);
    // Each square of 50 by 50 has 49 × 50 neighbours along each axis.
    assert_eq!(game.metric("collisions.contacts"), 4.0 * 2.0 * 49.0 * 50.0);
    assert!(game.metric("collisions.pairs") < 30.0 * 10_000.0);
}

#[test]
fn a_crowd_that_presses_on_a_wall_does_not_sink_into_itself() {
    let mut game = Scenario::from_map(&[&*(".".repeat(60) + "#..."); 30])
        .level("tick_rate", json!(60))
        .with(
            "units/grunt",
            "(radius: 0.4, body: (), movement: (speed: 2, goal: enemy, acceleration: 8, straight: true))",
        )
        .start();
    game.spawn("blue", "dummy", [63.0, 15.0]);
    drop_in(&mut game, "red", "grunt", Vec2::new(45.0, 15.0), 900, 0.9);
    let depths = overlaps(game.run(900));
    let depth = depths[depths.len() * 99 / 100];
    assert!(depth < 0.1 * 0.4, "{depth}");
}
