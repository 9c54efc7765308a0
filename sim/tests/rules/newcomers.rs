//! What a unit has as it enters: its level, its shield, its load and its deploy time.

use serde_json::json;

use crate::{assert_near, scenario::Scenario};

const POINT: [f32; 2] = [10.0, 10.0];

/// A guard with these further fields, which hits for 10, and a card that plays it.
fn guard(fields: &str) -> Scenario {
    Scenario::proving_ground()
        .with("units/guard", &format!("(shield: 15, weapons: [(effects: [damage(amount: 10)])], {fields})"))
        .with("cards/guard", r#"(effects: [spawn(unit: "guard")])"#)
}

/// The health and shield of blue's guard, and the damage of its blow.
fn numbers(scenario: Scenario) -> [f32; 3] {
    let mut game = scenario.start();
    game.spawn("blue", "guard", POINT);
    let dummy = game.spawn("red", "dummy", [12.0, 10.0]);
    let guard = game.run(1).entered("guard")[0];
    [guard.health, guard.shield, game.entered("dummy")[0].health - game.health(dummy)]
}

#[test]
fn level_scales_health_shield_and_damage_and_the_last_factor_holds_for_higher_levels() {
    for (level, factor) in [(1, 1.0), (2, 2.0), (3, 3.0), (9, 3.0)] {
        assert_eq!(numbers(guard("").team_level("blue", level)), [100.0, 15.0, 10.0].map(|base| base * factor));
    }
}

#[test]
fn a_unit_can_grow_in_its_own_way_and_in_whole_numbers() {
    let scenario = guard(r#"health_growth: "slow""#).with("growths/slow", "(factors: [1, 1.33], whole_numbers: true)");
    assert_eq!(numbers(scenario.team_level("blue", 2)), [133.0, 19.0, 20.0]);
}

#[test]
fn children_have_their_parents_level() {
    let scenario =
        guard(r#"lifetime: 1, spawner: (wave: (unit: "dummy"), pause: 0.75), on_death: [spawn(unit: "dummy")]"#)
            .with("cards/echo", "(mirror: (extra_levels: 2))");
    let mut game = scenario.team_level("red", 1).start();
    game.cast("guard", POINT).run(30).cast("echo", POINT).run(30);
    let health: Vec<_> = game.entered("dummy").iter().map(|child| child.health).collect();
    assert_eq!(health, [1000.0, 1000.0, 3000.0, 3000.0]);
}

#[test]
fn a_shield_takes_the_whole_of_the_blow_that_breaks_it() {
    let mut game = guard("").start();
    let guard = game.spawn("blue", "guard", POINT);
    let after_each_hit = [(); 3].map(|()| game.cast("hit", POINT).run(1).unit(guard).map(|it| (it.shield, it.health)));
    assert_eq!(after_each_hit, [(5.0, 100.0), (0.0, 100.0), (0.0, 90.0)].map(Some));
}

#[test]
fn a_clone_has_1_hp_and_at_most_1_of_shield_but_hits_as_hard() {
    let mut game = guard("").team_level("blue", 2).start();
    game.spawn("blue", "guard", POINT);
    let dummy = game.spawn("red", "dummy", [12.0, 10.0]);
    game.cast("clone", POINT);
    assert_eq!(game.wounds(dummy, 5), [(0, 20.0), (1, 20.0)]);
    game.cast("clone", [12.0, 10.0]).run(2);
    let clones = ["guard", "dummy"].map(|kind| game.entered(kind)[1]);
    assert_eq!(clones.map(|clone| (clone.health, clone.shield)), [(1.0, 1.0), (1.0, 0.0)]);
}

#[test]
fn neither_a_clone_nor_a_unit_that_is_deploying_is_cloned() {
    let mut game = guard("deploy_time: 1").start();
    game.spawn("blue", "guard", POINT);
    // The original is moved off the point by the second of these, which leaves its clone there for the third.
    let counts = [(); 3].map(|()| game.cast("clone", POINT).run(25).entered("guard").len());
    assert_eq!(counts, [1, 2, 2]);
}

#[test]
fn a_unit_attacks_only_if_it_has_a_weapon_and_a_shot_is_weapon_enough() {
    for (fields, health) in [("", 1000.0), ("weapons: [(effects: [projectile(effects: [damage(amount: 7)])])]", 993.0)]
    {
        let mut game = Scenario::open_field().with("units/imp", &format!("({fields})")).start();
        game.spawn("blue", "imp", POINT);
        let dummy = game.spawn("red", "dummy", [11.0, 10.0]);
        assert_eq!(game.run(15).health(dummy), health);
    }
}

#[test]
fn a_weapon_enters_loaded_unless_it_says_not() {
    // Loaded, it needs only its wind-up of five ticks. Otherwise it strikes in the last tick of a whole cooldown.
    for (preloaded, ticks) in [(true, [5, 25]), (false, [19, 39])] {
        let weapon = format!("cooldown: 1, wind_up: 0.25, effects: [damage()], handling: (preloaded: {preloaded})");
        let mut game = crate::combat::gunner(&weapon).start();
        game.spawn("blue", "gunner", POINT);
        let dummy = game.spawn("red", "dummy", [12.0, 10.0]);
        assert_eq!(game.wound_ticks(dummy, 41), ticks);
    }
}

#[test]
fn a_played_unit_neither_walks_nor_attacks_while_it_deploys_but_can_be_hit() {
    let scenario = guard("deploy_time: 2, movement: ()").level("exits.a", json!({"at": [39.5, 10]}));
    let mut game = scenario.start();
    let dummy = game.spawn("blue", "dummy", [12.0, 10.0]);
    let guard = game.cast("guard", POINT).run(2).cast("hit", POINT).run(38).entered("guard")[0].id;
    assert_eq!((game.health(dummy), game.place(guard), game.unit(guard).unwrap().shield), (1000.0, POINT.into(), 5.0));
    // It entered in tick 1, so this is the last tick of its two seconds.
    assert_eq!(game.wound_ticks(dummy, 1), [40]);
}

#[test]
fn a_child_deploys_for_as_long_as_its_spawn_says_and_otherwise_not_at_all() {
    // Each of these makes the guard enter in tick 20.
    for parent in ["lifetime: 1, on_death: [spawn(SPAWN)]", "spawner: (wave: (SPAWN), pause: 1, limit: 1)"] {
        for (deploy_time, first_blow) in [("", 20), ("deploy_time: 0.5", 29)] {
            let parent = parent.replace("SPAWN", &format!(r#"unit: "guard", {deploy_time}"#));
            let mut game = guard("deploy_time: 3").with("units/parent", &format!("({parent})")).start();
            game.spawn("blue", "parent", POINT);
            let dummy = game.spawn("red", "dummy", [12.0, 10.0]);
            assert_eq!(game.wound_ticks(dummy, 35), [first_blow], "{parent}");
        }
    }
}

#[test]
fn a_child_has_its_own_spawner_and_death_effects() {
    let scenario =
        guard(r#"lifetime: 1, spawner: (wave: (unit: "dummy"), pause: 0.75), on_death: [spawn(unit: "dummy")]"#)
            .with("units/egg", r#"(lifetime: 1, on_death: [spawn(unit: "guard")])"#);
    let mut game = scenario.start();
    game.spawn("blue", "egg", POINT);
    assert_eq!(game.run(80).ticks_of("spawn", "dummy"), [35, 40]);
}

#[test]
fn a_building_decays_evenly_from_when_it_has_deployed_and_damage_shortens_its_life() {
    let mut game = Scenario::proving_ground().with("units/hut", "(deploy_time: 1, lifetime: 5, decays: true)").start();
    let hut = game.spawn("blue", "hut", POINT);
    assert_eq!(game.run(20).health(hut), 100.0);
    assert_near(game.run(50).health(hut), 50.0, 1e-3);
    assert_eq!(game.cast("hit", POINT).run(60).ticks_of("death", "hut"), [109]);
}
