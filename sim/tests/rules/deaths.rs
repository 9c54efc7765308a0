//! What a death leaves behind, and bombs.

use serde_json::{Value, json};

use crate::{
    assert_near,
    scenario::{Game, Scenario},
};

const GRAVE: [f32; 2] = [10.0, 10.0];

fn leaving(effects: &str) -> Scenario {
    Scenario::proving_ground()
        .with("units/victim", &format!("(on_death: [{effects}])"))
        .with("units/imp", "(shield: 30)")
        .with("statuses/hexed", r#"(on_death: [spawn(unit: "imp")])"#)
        .spell("hex", r#"status(status: "hexed", duration: 1)"#)
}

/// Blue's victim dies in the first tick.
fn killed(scenario: Scenario) -> Game {
    let mut game = scenario.start();
    game.spawn("blue", "victim", GRAVE);
    game.cast("smite", GRAVE);
    game
}

#[test]
fn a_death_takes_its_seven_steps_in_order_however_they_are_listed() {
    let backwards = r#"projectile(), grant(resource: "lives", to: enemies), zone(), spawn(unit: "imp"), area(), grant(resource: "lives")"#;
    let mut game = leaving(backwards).start();
    game.spawn("blue", "victim", GRAVE);
    game.cast("hex", GRAVE).run(1).cast("smite", GRAVE).run(1);
    assert_eq!(
        game.column("death_step", "does"),
        json!(["owner_grant", "blast", "spawn", "zone", "opponent_grant", "projectile", "curse"])
    );
    assert_eq!(game.column("death_step", "step"), Value::from_iter(1..=7));
    assert_eq!(game.column("grant", "team"), json!(["blue", "red"]));
}

#[test]
fn a_death_can_pay_its_owner_or_its_opponent() {
    for (to, held) in [("friends", [7.0, 5.0]), ("enemies", [5.0, 7.0])] {
        let mut game = killed(leaving(&format!(r#"grant(resource: "elixir", amount: 2, to: {to})"#)));
        game.run(20);
        // A second has regenerated one.
        assert_near(game.metric("elixir.blue") - 1.0, held[0], 1e-6);
        assert_near(game.metric("elixir.red") - 1.0, held[1], 1e-6);
    }
}

#[test]
fn a_death_blast_hurts_and_throws_the_enemies_in_its_radius() {
    let mut game = killed(leaving("area(radius: 2, effects: [damage(amount: 100), knockback(distance: 1.5)])"));
    let units = [("red", [12.0, 10.0]), ("red", [10.0, 13.0]), ("blue", [8.0, 10.0])]
        .map(|(team, at)| game.spawn(team, "dummy", at));
    game.run(20);
    assert_eq!(units.map(|unit| game.health(unit)), [900.0, 1000.0, 1000.0]);
    assert_near(game.place(units[0]).x, 13.5, 1e-3);
}

#[test]
fn a_death_blast_spares_the_children_of_the_same_death() {
    let mut game = killed(leaving(r#"spawn(unit: "imp"), area(targets: (side: everyone), effects: [kill])"#));
    assert_eq!(game.run(5).metric("units.blue"), 1.0);
}

#[test]
fn death_spawns_come_at_once_or_after_their_delay() {
    let mut game = killed(leaving(r#"spawn(unit: "dummy", delay: 1.5), spawn(unit: "imp", count: 2)"#));
    game.run(60);
    assert_eq!([game.ticks_of("spawn", "imp"), game.ticks_of("spawn", "dummy")], [vec![1, 1], vec![31]]);
}

#[test]
fn death_spawns_stand_on_a_ring_around_the_place_of_death() {
    let mut game = killed(leaving(r#"spawn(unit: "imp", count: 3, radius: 2)"#));
    assert_eq!(game.run(2).entry_places("imp"), [[10.0, 8.0], [8.268, 11.0], [11.732, 11.0]]);
}

#[test]
fn a_dead_clone_leaves_clones_at_once_and_later() {
    let mut game = leaving(r#"spawn(unit: "imp"), spawn(unit: "imp", delay: 1)"#).start();
    game.spawn("blue", "victim", GRAVE);
    // The original steps forward, and its clone takes its place.
    game.cast("clone", GRAVE).run(2).cast("smite", GRAVE).run(30);
    let vitals: Vec<_> = game.entered("imp").iter().map(|imp| (imp.health, imp.shield)).collect();
    assert_eq!(vitals, [(1.0, 1.0); 2]);
}

#[test]
fn a_death_can_leave_a_zone() {
    let mut game = killed(leaving("zone(duration: 1.5, interval: 0.5, effects: [damage(amount: 5)])"));
    let dummy = game.spawn("red", "dummy", [12.0, 10.0]);
    assert_eq!(game.wounds(dummy, 60), [(10, 5.0), (20, 5.0), (30, 5.0)]);
}

#[test]
fn a_death_projectile_lands_on_the_spot_and_can_leave_a_unit() {
    let mut game = killed(leaving(r#"projectile(effects: [area(effects: [damage(amount: 40)]), spawn(unit: "imp")])"#));
    let dummy = game.spawn("red", "dummy", [12.0, 10.0]);
    assert_eq!(game.wounds(dummy, 10), [(1, 40.0)]);
    assert_eq!((game.ticks_of("spawn", "imp"), game.entry_places("imp")), (vec![2], vec![GRAVE]));
}

#[test]
fn a_cursed_unit_leaves_one_unit_for_the_team_that_cursed_it_at_that_teams_level() {
    let mut game = leaving("").team_level("red", 2).start();
    game.spawn("blue", "victim", GRAVE);
    game.cast("hex", GRAVE).run(5).cast("hex", GRAVE).cast("smite", GRAVE).run(5);
    assert_eq!(game.column("spawn", "team"), json!(["blue", "red"]));
    assert_eq!((game.entry_places("imp"), game.entered("imp")[0].health), (vec![GRAVE], 200.0));
}

#[test]
fn a_curse_counts_from_the_killing_blow_until_it_runs_out() {
    for (ticks_between, imps) in [(0, 1), (20, 1), (21, 0)] {
        let mut game = leaving("").start();
        game.spawn("blue", "victim", GRAVE);
        game.cast("hex", GRAVE).run(ticks_between).cast("smite", GRAVE).run(5);
        assert_eq!(game.entered("imp").len(), imps, "after {ticks_between} ticks");
    }
}

/// Blue's victim leaves a bomb with a fuse of three seconds, which enters in tick 1.
fn bombed() -> Game {
    let bomb = "(health: 0, deploy_time: 3, on_death: [area(radius: 3, effects: [damage(amount: 100)])])";
    let scenario = leaving(r#"spawn(unit: "bomb")"#)
        .with("units/bomb", bomb)
        .with("units/gunner", "(health: 1000, weapons: [(effects: [damage()])])");
    killed(scenario.team_level("blue", 2))
}

#[test]
fn a_unit_with_no_health_is_a_bomb_of_1_hp_at_any_level() {
    assert_eq!(bombed().run(2).entered("bomb")[0].health, 1.0);
}

#[test]
fn a_bomb_dies_by_itself_once_it_has_deployed_and_its_death_is_the_blast() {
    let mut game = bombed();
    let dummy = game.spawn("red", "dummy", [12.0, 10.0]);
    assert_eq!(game.wounds(dummy, 100), [(61, 200.0)]);
    assert_eq!(game.ticks_of("death", "bomb"), [61]);
}

#[test]
fn nothing_sets_a_bomb_off_early_or_holds_it_back() {
    let mut game = bombed();
    game.spawn("red", "gunner", [12.0, 10.0]);
    game.run(10).cast("smite", GRAVE).run(45).cast("stun", GRAVE);
    assert_eq!(game.run(50).ticks_of("death", "bomb"), [61]);
}
