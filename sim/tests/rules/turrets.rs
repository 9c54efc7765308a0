//! Where weapons reach, whom they pick, and attacks that hit several.

use glam::Vec2;
use proptest::prelude::*;
use sandtable_sim::UnitId;
use serde_json::json;

use crate::{
    assert_near,
    scenario::{Game, Scenario},
    seeded,
};

const TOWER: Vec2 = Vec2::new(20.0, 10.0);

/// A blue tower with these weapons, and a red dummy of radius 0.5 at each offset from it.
fn facing_in(scenario: Scenario, weapons: &str, offsets: &[[f32; 2]]) -> (Game, Vec<UnitId>) {
    let mut game = scenario.with("units/tower", &format!("(weapons: [{weapons}])")).start();
    game.spawn("blue", "tower", TOWER.into());
    let dummies =
        offsets.iter().map(|&offset| game.spawn("red", "dummy", (TOWER + Vec2::from(offset)).into())).collect();
    (game, dummies)
}

/// What each dummy loses in the first half second.
fn losses_in(scenario: Scenario, weapons: &str, offsets: &[[f32; 2]]) -> Vec<f32> {
    let (mut game, dummies) = facing_in(scenario, weapons, offsets);
    game.run(10);
    dummies.iter().map(|&dummy| 1000.0 - game.health(dummy)).collect()
}

fn losses(weapons: &str, offsets: &[[f32; 2]]) -> Vec<f32> {
    losses_in(Scenario::proving_ground(), weapons, offsets)
}

fn sweeping(fields: &str) -> String {
    format!("(effects: [damage(amount: 1)], handling: (targets_at_once: 0), {fields})")
}

#[test]
fn a_ring_has_a_hole() {
    let at = [1.49, 1.51, 4.49, 4.51].map(|x| [x, 0.0]);
    assert_eq!(losses(&sweeping("shapes: [ring(radius: 4, hole: 2)]"), &at), [0.0, 1.0, 1.0, 0.0]);
}

#[test]
fn an_arc_covers_its_slice_and_turns_with_its_team() {
    let weapon = sweeping("shapes: [arc(radius: 4, direction: 90, width: 90)]");
    // The side is the diagonal, from which the last two are 0.49 and 0.57 away.
    let at = [[0.0, 4.4], [0.0, -2.0], [2.35, 1.65], [2.4, 1.6]];
    assert_eq!(losses(&weapon, &at), [1.0, 0.0, 1.0, 0.0]);
    let turned = Scenario::proving_ground().level("teams.blue.turned", json!(true));
    assert_eq!(losses_in(turned, &weapon, &at), [0.0, 1.0, 0.0, 0.0]);
}

#[test]
fn several_shapes_unite() {
    let weapon = sweeping("shapes: [rectangle(size: (4, 1), offset: (5, 0)), circle(radius: 1)]");
    let at = [[7.4, 0.0], [5.0, 0.99], [5.0, 1.01], [2.0, 0.0], [0.0, -1.4], [-5.0, 0.0]];
    assert_eq!(losses(&weapon, &at), [1.0, 1.0, 0.0, 0.0, 1.0, 0.0]);
}

#[test]
fn each_turret_reaches_from_its_own_place() {
    let turret = |x: i32, amount: i32| format!("(range: 1, offset: ({x}, 0), effects: [damage(amount: {amount})])");
    let at = [[-4.0, 0.0], [0.0, 1.0], [4.0, 0.0]];
    assert_eq!(losses(&format!("{}, {}", turret(-3, 1), turret(3, 10)), &at), [1.0, 0.0, 10.0]);
}

#[test]
fn a_turret_that_spreads_its_fire_takes_another_target_while_there_is_one() {
    let weapons = "(effects: [damage(amount: 1)]), (effects: [damage(amount: 10)], handling: (spreads_fire: true))";
    assert_eq!(losses(weapons, &[[1.0, 0.0], [2.0, 0.0]]), [1.0, 10.0]);
    assert_eq!(losses(weapons, &[[1.0, 0.0]]), [11.0]);
}

#[test]
fn first_and_last_go_by_the_route_and_not_by_the_crow() {
    // The tower is in the wall. The lower lane is near the exit as the crow flies, but has the whole way to go.
    let map = ["E.......", "#######.", "........"];
    let kinds = [("far_on", 50, [5.5, 0.5]), ("near", 60, [3.5, 2.5]), ("behind", 40, [0.5, 2.5])];
    let kinds = [&kinds[..], &[("big", 90, [7.5, 1.5]), ("small", 20, [6.5, 2.5])]].concat();
    let expected =
        [("first", "far_on"), ("last", "behind"), ("nearest", "near"), ("strongest", "big"), ("weakest", "small")];
    for (priority, victim) in expected {
        let tower = format!("(weapons: [(range: 9, priority: {priority}, effects: [kill])])");
        let scenario =
            kinds.iter().fold(Scenario::from_map(&map).with("units/tower", &tower), |scenario, (kind, health, _)| {
                scenario.with(&format!("units/{kind}"), &format!("(health: {health})"))
            });
        let mut game = scenario.start();
        game.spawn("blue", "tower", [3.5, 1.5]);
        kinds.iter().for_each(|(kind, _, at)| _ = game.spawn("red", kind, *at));
        assert_eq!(game.run(2).column("death", "kind"), json!([victim]), "for {priority}");
    }
}

#[test]
fn a_priority_picks_afresh_for_each_attack_while_the_nearest_is_held_on_to() {
    for (priority, expected) in [("strongest", [980.0, 980.0]), ("nearest", [960.0, 1000.0])] {
        let weapon = format!("(effects: [damage(amount: 10)], priority: {priority})");
        let (mut game, dummies) = facing_in(Scenario::proving_ground(), &weapon, &[[1.0, 0.0], [2.0, 0.0]]);
        game.run(61);
        assert_eq!([game.health(dummies[0]), game.health(dummies[1])], expected);
    }
}

#[test]
fn a_chain_jumps_from_each_victim_to_the_next_fades_and_never_turns_back() {
    let chain =
        |jumps| format!("(effects: [chain(jumps: {jumps}, range: 2, fade: 0.5, effects: [damage(amount: 80)])])");
    let at = [[2.0, 0.0], [4.0, 0.0], [6.4, 0.0], [8.0, 0.0], [10.6, 0.0]];
    assert_eq!(losses(&chain(9), &at), [80.0, 40.0, 20.0, 10.0, 0.0]);
    assert_eq!(losses(&chain(1), &at), [80.0, 40.0, 0.0, 0.0, 0.0]);
}

#[test]
fn a_splash_can_spare_the_unit_that_took_the_direct_blow() {
    let weapon =
        "(effects: [damage(amount: 60), area(radius: 1.5, spares_target: true, effects: [damage(amount: 15)])])";
    assert_eq!(losses(weapon, &[[2.0, 0.0], [3.9, 0.0], [4.1, 0.0]]), [60.0, 15.0, 0.0]);
}

#[test]
fn an_inaccurate_shot_hits_as_often_as_its_target_fills_the_spread() {
    let shot = "projectile(speed: 1000, inaccuracy: 60, flight: straight(radius: 0), effects: [damage(amount: 1)])";
    let weapon = format!("(cooldown: 0, effects: [{shot}])");
    let (mut game, dummies) = facing_in(Scenario::proving_ground(), &weapon, &[[3.0, 0.0]]);
    // The dummy spans 2 asin(0.5 / 3), or 19.2° of the 60.
    assert_near(1000.0 - game.run(2000).health(dummies[0]), 640.0, 65.0);
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn an_arc_hits_a_unit_exactly_when_some_point_of_it_lies_in_the_unit(
        direction in -360..360i32, width in 0..=360i32, x in -4.0..4.0f32, y in -4.0..4.0f32,
    ) {
        let points = (0..=width).flat_map(|step| {
            let way = Vec2::from_angle((direction as f32 - width as f32 / 2.0 + step as f32).to_radians());
            (0..=60).map(move |out| way * out as f32 * 0.05)
        });
        let gap = points.map(|point| point.distance(Vec2::new(x, y)) - 0.5).fold(f32::MAX, f32::min);
        let weapon = sweeping(&format!("shapes: [arc(radius: 3, direction: {direction}, width: {width})]"));
        prop_assert!(gap.abs() < 0.01 || (losses(&weapon, &[[x, y]]) == [1.0]) == (gap < 0.0));
    }
}

#[test]
fn many_towers_over_a_crowd_each_pick_the_strongest_that_they_can_reach() {
    let tower = |range| {
        format!("(weapons: [(range: {range}, priority: strongest, cooldown: 99, effects: [damage(amount: 1)])])")
    };
    let scenario = Scenario::proving_ground().with("units/far", &tower(99)).with("units/near", &tower(1));
    let mut game = scenario.with("units/champion", "(health: 5000)").with("units/squire", "(health: 2000)").start();
    let crowd: Vec<_> = (0..300).map(|index| game.spawn("red", "dummy", [5.0 + index as f32 * 0.01, 2.0])).collect();
    let [champion, squire] = [("champion", 6.0), ("squire", 18.0)].map(|(unit, y)| game.spawn("red", unit, [5.0, y]));
    (0..10).for_each(|_| _ = game.spawn("blue", "far", [20.0, 10.0]));
    game.spawn("blue", "near", [6.0, 18.0]);

    game.run(10);

    assert_eq!([game.health(champion), game.health(squire)], [4990.0, 1999.0]);
    assert!(crowd.iter().all(|&dummy| game.health(dummy) == 1000.0));
}

#[test]
fn two_huge_piles_that_aim_at_each_other_halt_the_match() {
    let mut game = Scenario::open_field().with("units/archer", "(weapons: [(range: 30)])").start();
    for (team, x) in [("blue", 5.0), ("red", 15.0)] {
        let pile =
            sandtable_sim::Action::Spawn { unit: "archer".into(), at: [x, 5.0].into(), count: 50_000, spacing: 0.0 };
        game.playtest.command(sandtable_sim::Command::by(team, pile));
    }

    let outcome = game.run(2).playtest.world().outcome();

    assert!(matches!(outcome, Some(sandtable_sim::Outcome::Halted(why)) if why.contains("one spot")), "{outcome:?}");
}
