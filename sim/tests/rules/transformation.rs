//! Units that take another form when they are hurt.

use sandtable_sim::UnitId;
use serde_json::json;

use crate::{
    assert_near,
    scenario::{Game, Scenario},
};

const POINT: [f32; 2] = [10.0, 10.0];

/// A man of 40 HP who becomes a wolf at half of that. The arguments are further fields of each.
fn werewolf(man: &str, transformation: &str, wolf: &str) -> Scenario {
    Scenario::proving_ground()
        .with("units/man", &format!(r#"(health: 40, transformation: (into: "wolf", {transformation}), {man})"#))
        .with("units/wolf", &format!("({wolf})"))
        .spell("maul", "damage(amount: 30)")
}

/// Blue's man is left with a quarter of his health in the first tick, so that the wolf enters in the next.
fn mauled(scenario: Scenario) -> Game {
    let mut game = scenario.start();
    game.spawn("blue", "man", POINT);
    game.cast("maul", POINT);
    game
}

fn wolf(game: &mut Game) -> UnitId {
    game.run(2).entered("wolf")[0].id
}

#[test]
fn a_unit_transforms_in_the_tick_that_it_is_down_to_its_threshold_and_not_before() {
    let mut game = werewolf("", "", "").start();
    game.spawn("blue", "man", POINT);
    game.cast("hit", POINT).run(10).cast("hit", POINT).run(10);
    assert_eq!([game.ticks_of("transform", "man"), game.ticks_of("spawn", "wolf")], [[10], [11]]);
}

#[test]
fn exactly_the_threshold_is_enough_whatever_the_share() {
    for percent in 1..100 {
        let mut game = Scenario::proving_ground()
            .with("units/man", &format!(r#"(transformation: (into: "dummy", at_health: 0.{percent:02}))"#))
            .spell("maul", &format!("damage(amount: {})", 100 - percent))
            .start();
        game.spawn("blue", "man", POINT);
        assert_eq!(game.cast("maul", POINT).run(1).ticks_of("transform", "man"), [0], "at {percent}%");
    }
}

#[test]
fn a_unit_does_not_transform_until_it_has_deployed() {
    let mut game = mauled(werewolf("deploy_time: 1", "", ""));
    assert_eq!(game.run(40).ticks_of("spawn", "wolf"), [20]);
}

#[test]
fn a_unit_that_is_killed_outright_dies_and_does_not_transform() {
    let mut game = mauled(werewolf("", "", ""));
    game.cast("hit", POINT).run(5);
    assert_eq!([game.ticks_of("death", "man"), game.ticks_of("spawn", "wolf")], [vec![0], vec![]]);
}

#[test]
fn the_old_form_is_removed_with_no_death_effects_and_no_curse() {
    let scenario = werewolf(r#"on_death: [spawn(unit: "dummy"), grant(resource: "lives")]"#, "", "")
        .with("statuses/hexed", r#"(on_death: [spawn(unit: "dummy")])"#)
        .spell("hex", r#"status(status: "hexed")"#);
    let mut game = mauled(scenario);
    game.cast("hex", POINT).run(10);
    assert_eq!(game.column("spawn", "kind"), json!(["man", "wolf"]));
    assert_eq!((game.events("death"), game.metric("units.blue"), game.metric("lives.blue")), (vec![], 1.0, 3.0));
}

#[test]
fn the_new_form_has_the_place_team_and_level_of_the_old() {
    let mut game = mauled(werewolf("", "", "shield: 7").team_level("blue", 2));
    game.cast("maul", POINT).run(2);
    // The man is at 20 of 80, and the wolf's full health is 200.
    assert_eq!((game.entry_places("wolf"), game.column("spawn", "team")), (vec![POINT], json!(["blue", "blue"])));
    assert_eq!(game.entered("wolf").iter().map(|wolf| (wolf.health, wolf.shield)).collect::<Vec<_>>(), [(50.0, 14.0)]);
}

#[test]
fn health_carries_over_as_a_share_unless_it_is_kept_exactly_and_never_exceeds_the_new_full_health() {
    for (transformation, full_health, health) in
        [("", 400, 100.0), ("", 8, 2.0), ("keeps_exact_health: true", 400, 10.0), ("keeps_exact_health: true", 8, 8.0)]
    {
        let mut game = mauled(werewolf("", transformation, &format!("health: {full_health}")));
        let wolf = wolf(&mut game);
        assert_eq!(game.health(wolf), health);
    }
}

#[test]
fn the_new_form_does_not_transform_again() {
    let mut game = mauled(werewolf("", "", r#"transformation: (into: "dummy")"#));
    assert_eq!(game.run(20).column("spawn", "kind"), json!(["man", "wolf"]));
}

#[test]
fn the_new_form_starts_its_attack_afresh_and_does_not_deploy() {
    let weapon = |damage| format!("weapons: [(cooldown: 2, wind_up: 0.25, effects: [damage(amount: {damage})])]");
    let mut game = werewolf(&weapon(1), "", &format!("deploy_time: 3, {}", weapon(2))).start();
    game.spawn("blue", "man", POINT);
    let dummy = game.spawn("red", "dummy", [12.0, 10.0]);
    assert_eq!(game.wounds(dummy, 10), [(5, 1.0)]);
    // The man's next blow would have come in tick 45.
    assert_eq!(game.cast("maul", POINT).wounds(dummy, 50), [(16, 2.0), (56, 2.0)]);
}

#[test]
fn the_new_form_has_its_own_speed_lifetime_and_death_spawns() {
    let kamikaze = r#"movement: (speed: 4), lifetime: 2, on_death: [spawn(unit: "dummy", count: 2)]"#;
    let scenario = werewolf("lifetime: 60", "", kamikaze).level("exits.a", json!({"at": [39.5, 10.5]}));
    let mut game = mauled(scenario);
    let wolf = wolf(&mut game);
    assert_near(game.run(19).place(wolf).distance(POINT.into()), 4.0, 0.01);
    assert_eq!([game.run(40).ticks_of("death", "wolf"), game.ticks_of("spawn", "dummy")], [vec![40], vec![41, 41]]);
}

#[test]
fn a_team_is_not_out_because_its_last_unit_transforms() {
    let ending = json!([{"team": "blue", "when": {"units_gone": {}}, "result": "loses"}]);
    let mut game = werewolf("", "", "").level("end_conditions", ending).start();
    game.spawn("blue", "man", POINT);
    assert_eq!(game.run(5).cast("maul", POINT).run(5).winner(), None);
    assert_eq!(game.cast("smite", POINT).run(1).winner(), Some("red"));
}
