use serde_json::{Value, json};

use crate::{assert_near, scenario::Scenario};

fn lane() -> Scenario {
    Scenario::from_map(&["...................E"])
        .with("units/walker", "(movement: (speed: 2))")
        .with("cards/zap", "(effects: [area(radius: 9, effects: [damage(amount: 25)])])")
}

#[test]
fn a_changed_speed_acts_on_the_next_tick_on_units_already_walking() {
    let mut game = lane().start();
    let walker = game.spawn("red", "walker", [0.5, 0.5]);
    game.run(10).tune("units.walker.movement.speed", 10);
    assert_near(game.run(1).place(walker).x, 0.5 + 1.0 + 0.5, 1e-4);
}

#[test]
fn a_unit_keeps_its_share_of_health_when_full_health_changes() {
    let mut game = lane().start();
    let walker = game.spawn("red", "walker", [0.5, 0.5]);
    game.play_free("blue", "zap", [0.5, 0.5]);
    game.run(30).tune("units.walker.health", 400);
    assert_eq!(game.run(1).health(walker), 300.0);
}

#[test]
fn a_weapon_given_during_play_arms_the_living() {
    let mut game = lane().start();
    game.spawn("blue", "dummy", [2.5, 0.5]);
    let walker = game.spawn("red", "walker", [0.5, 0.5]);
    game.run(1).tune("units.dummy.weapons", json!([{"effects": [{"damage": {"amount": 7}}]}]));
    assert_eq!(game.run(1).health(walker), 93.0);
    game.tune("units.dummy.weapons", Value::Null);
    assert_eq!(game.run(40).health(walker), 93.0);
}

#[test]
fn kinds_can_be_added_and_deleted_while_their_units_live() {
    let mut game = lane().start();
    let walker = game.spawn("red", "walker", [0.5, 0.5]);
    game.run(1).tune("units.aardvark", json!({"health": 5}));
    game.tune("units.walker", Value::Null);
    let aardvark = game.spawn("red", "aardvark", [9.5, 0.5]);
    assert_near(game.run(19).place(walker).x, 2.5, 1e-4);
    assert_eq!(game.health(aardvark), 5.0);
}

#[test]
fn making_a_tile_solid_reroutes_at_once() {
    let mut game = Scenario::from_map(&["....~...E", "....#....", "....#....", "........."])
        .with("units/walker", "(movement: (speed: 2))")
        .start();
    let walker = game.spawn("red", "walker", [0.5, 0.5]);
    game.run(5).tune("tiles.mud.solid", true);
    assert!(game.run(40).place(walker).y > 2.5);
}

#[test]
fn a_wrong_tuning_is_refused_and_the_match_goes_on() {
    for (path, value, reason) in [
        ("units.walker.health", json!(-1), "out of range"),
        ("cards.zap.resource", json!("gold"), "there is no resource `gold`"),
        ("levels.main.tick_rate", json!(60), "only when it is started again"),
        ("levels.main", Value::Null, "only when it is started again"),
    ] {
        let mut game = lane().start();
        game.tune(path, value);
        assert!(game.run(2).column("refused", "reason")[0].as_str().unwrap().contains(reason));
        assert_eq!(game.playtest.world().hash(), lane().start().run(2).playtest.world().hash());
    }
}
