use proptest::prelude::*;
use sandtable_sim::{Outcome, UnitId};
use serde_json::json;

use crate::{assert_near, scenario::Scenario, seeded};

/// A unit called `gunner`, with one weapon of these fields.
pub fn gunner(weapon: &str) -> Scenario {
    Scenario::proving_ground().with("units/gunner", &format!("(radius: 0.5, weapons: [({weapon})])"))
}

#[test]
fn a_weapon_strikes_at_once_and_then_after_every_cooldown() {
    let mut game = gunner("cooldown: 0.5, effects: [damage(amount: 10)]").start();
    game.spawn("blue", "gunner", [10.0, 10.0]);
    let dummy = game.spawn("red", "dummy", [12.0, 10.0]);
    assert_eq!([1, 9, 1, 10].map(|ticks| game.run(ticks).health(dummy)), [990.0, 990.0, 980.0, 970.0]);
}

#[test]
fn range_is_measured_from_edge_to_edge() {
    for (x, health) in [(14.0, 990.0), (14.05, 1000.0)] {
        let mut game = gunner("range: 3, effects: [damage(amount: 10)]").start();
        game.spawn("blue", "gunner", [10.0, 10.0]);
        let dummy = game.spawn("red", "dummy", [x, 10.0]);
        assert_eq!(game.run(5).health(dummy), health);
    }
}

#[test]
fn a_weapon_passes_over_friends_neutrals_and_what_its_filter_leaves_out() {
    let scenario = gunner(r#"range: 9, effects: [damage(amount: 10)], targets: (air: false, tags: ["armored"])"#)
        .with("units/tank", r#"(tags: ["armored"])"#)
        .with("units/gunship", r#"(tags: ["armored"], flying: true)"#)
        .level("teams.wild", json!({"neutral": true}));
    let mut game = scenario.start();
    game.spawn("blue", "gunner", [10.0, 10.0]);
    let others = [
        ("blue", "tank", 11.0),
        ("wild", "tank", 12.0),
        ("red", "gunship", 13.0),
        ("red", "dummy", 14.0),
        ("red", "tank", 15.0),
    ];
    let others = others.map(|(team, unit, x)| game.spawn(team, unit, [x, 10.0]));
    game.run(1);
    assert_eq!(others.map(|unit| game.health(unit)), [100.0, 100.0, 100.0, 1000.0, 90.0]);
}

#[test]
fn a_weapon_keeps_its_target_when_a_nearer_one_comes() {
    let mut game = gunner("effects: [damage(amount: 10)]").start();
    game.spawn("blue", "gunner", [10.0, 10.0]);
    let first = game.spawn("red", "dummy", [13.0, 10.0]);
    let nearer = game.run(1).spawn("red", "dummy", [11.0, 10.0]);
    game.run(20);
    assert_eq!([game.health(first), game.health(nearer)], [980.0, 1000.0]);
}

#[test]
fn a_shot_takes_time_to_arrive() {
    let mut game =
        gunner("range: 9, cooldown: 9, effects: [projectile(speed: 10, effects: [damage(amount: 10)])]").start();
    game.spawn("blue", "gunner", [10.0, 10.0]);
    let dummy = game.spawn("red", "dummy", [15.0, 10.0]);
    // Half a tile a tick: after nine moves it touches the dummy's edge, and lands in the tenth tick.
    assert_eq!([9, 1].map(|ticks| game.run(ticks).health(dummy)), [1000.0, 990.0]);
}

#[test]
fn a_homing_shot_hits_a_runner_that_an_aimed_one_misses() {
    for (flight, health) in [("homing()", 90.0), ("aimed()", 100.0), ("aimed(never_misses: true)", 90.0)] {
        let scenario = gunner(&format!(
            "range: 9, cooldown: 9, effects: [projectile(speed: 8, flight: {flight}, effects: [damage(amount: 10)])]"
        ));
        let mut game = scenario
            .with("units/runner", "(movement: (speed: 3))")
            .level("exits.a", json!({"at": [39.5, 4.5]}))
            .start();
        game.spawn("blue", "gunner", [10.0, 10.0]);
        let runner = game.spawn("red", "runner", [10.5, 4.5]);
        assert_eq!(game.run(60).health(runner), health);
    }
}

#[test]
fn a_status_slows_and_poisons_for_its_duration_and_does_not_stack() {
    let scenario = Scenario::from_map(&["...................E"])
        .with("statuses/venom", "(speed: 0.5, damage: 10)")
        .with("cards/spit", r#"(effects: [area(effects: [status(status: "venom", duration: 1)])])"#);
    let mut game = scenario.with("units/walker", "(movement: (speed: 2))").start();
    let walker = game.spawn("red", "walker", [0.5, 0.5]);
    game.play_free("blue", "spit", [0.5, 0.5]);
    game.play_free("blue", "spit", [0.5, 0.5]);

    game.run(60);

    assert_near(game.health(walker), 90.0, 1e-3);
    assert_near(game.place(walker).x, 0.5 + 2.0 * 2.0 + 1.0, 1e-3);
}

#[test]
fn healing_stops_at_full_health() {
    let scenario = gunner("cooldown: 9, effects: [damage(amount: 30)]")
        .with("cards/mend", "(effects: [area(targets: (side: friends), effects: [heal(amount: 20)])])");
    let mut game = scenario.start();
    game.spawn("blue", "gunner", [10.0, 10.0]);
    let dummy = game.spawn("red", "dummy", [12.0, 10.0]);
    let healed = [(); 2].map(|()| {
        game.run(1).play_free("red", "mend", [12.0, 10.0]);
        game.run(1).health(dummy)
    });
    assert_eq!(healed, [990.0, 1000.0]);
}

#[test]
fn a_death_runs_its_effects_once_and_can_set_off_another() {
    let keg = r#"(health: 10, on_death: [area(radius: 1.2, targets: (side: everyone), effects: [damage(amount: 50)]), grant(resource: "lives", to: enemies)])"#;
    let mut game = gunner("range: 1, effects: [damage(amount: 10)]").with("units/keg", keg).start();
    game.spawn("blue", "gunner", [10.0, 10.0]);
    for x in [11.8, 13.0, 14.2, 20.0] {
        game.spawn("red", "keg", [x, 10.0]);
    }
    game.run(5);
    assert_eq!(game.column("death", "tick"), json!([0, 0, 0]));
    assert_eq!(game.metric("lives.blue"), 6.0);
}

#[test]
fn a_unit_dies_at_the_end_of_its_lifetime() {
    let mut game = Scenario::open_field().with("units/mayfly", "(lifetime: 1.5)").start();
    game.spawn("red", "mayfly", [5.0, 5.0]);
    // Ticks count from 0, so this is the end of its thirtieth.
    assert_eq!(game.run(50).column("death", "tick"), json!([29]));
}

#[test]
fn two_equal_fighters_kill_each_other_whichever_came_first() {
    let fighter =
        "(movement: (goal: enemy), body: (), weapons: [(range: 0.5, sight: 5, effects: [damage(amount: 30)])])";
    let mut game = Scenario::open_field().with("units/fighter", fighter).start();
    game.spawn("blue", "fighter", [10.0, 10.0]);
    game.spawn("red", "fighter", [30.0, 10.0]);
    let deaths = game.run(400).column("death", "tick");
    assert!(deaths[1].is_number() && deaths[0] == deaths[1], "{deaths}");
}

#[test]
fn a_runaway_population_halts_the_run_and_names_its_source() {
    let mut game = Scenario::open_field()
        .with("units/spore", r#"(lifetime: 0.05, on_death: [spawn(unit: "spore", count: 1000)])"#)
        .start();
    game.spawn("red", "spore", [5.0, 5.0]);
    let outcome = game.run(20).playtest.world().outcome();
    assert!(matches!(outcome, Some(Outcome::Halted(reason)) if reason.contains("`spore`")), "{outcome:?}");
}

proptest! {
    #![proptest_config(seeded(48))]

    /// Enough units, and mixed enough sizes, that the grid and its list of giants are both in use.
    #[test]
    fn areas_and_targeting_agree_with_measuring_every_unit(
        places in prop::collection::vec((0.0..40.0f32, 0.0..20.0f32, 0..30u8), 1..300),
        centre in (0.0..40.0f32, 0.0..20.0f32),
        reach in 0.1..25.0f32,
    ) {
        let scenario = gunner(&format!("range: {reach}, effects: [damage(amount: 100)]"))
            .with("units/giant", "(health: 1000, radius: 4)")
            .with("units/gnat", "(health: 1000, radius: 0.1)")
            .with("cards/blast", &format!("(effects: [area(radius: {reach}, effects: [damage(amount: 1)])])"));
        let mut game = scenario.start();
        let kinds = |size| if size == 0 { ("giant", 4.0) } else if size < 10 { ("dummy", 0.5) } else { ("gnat", 0.1) };
        let units: Vec<(UnitId, f32, f32)> = places.iter().map(|&(x, y, size)| {
            (game.spawn("red", kinds(size).0, [x, y]), (x - centre.0).hypot(y - centre.1), kinds(size).1)
        }).collect();
        game.spawn("blue", "gunner", centre.into());
        game.play_free("blue", "blast", centre.into());
        game.run(1);

        let in_range = units.iter().filter(|(_, distance, radius)| distance - radius - 0.5 <= reach);
        let nearest = in_range.min_by(|a, b| a.1.total_cmp(&b.1)).map(|unit| unit.0);
        for &(id, distance, radius) in &units {
            let expected = 1000.0 - f32::from(distance <= reach + radius) - 100.0 * f32::from(nearest == Some(id));
            prop_assert_eq!(game.health(id), expected);
        }
    }
}
