//! Heroes, what they pick up and fill, and the swarm that closes in on them.

use glam::Vec2;
use sandtable_content::template;
use sandtable_sim::{Action, Command, Script, Steering, UnitId};
use serde_json::{Value, json};

use crate::{
    assert_near,
    scenario::{Game, Scenario},
};

const HERO: UnitId = UnitId(1);

/// Blue's hero walks 4 tiles a second, and takes 10 HP a second from what is within 2 tiles.
fn with_hero(scenario: Scenario, at: [f32; 2]) -> Scenario {
    let weapon = "(range: 2, sight: 9, effects: [damage(amount: 10)])";
    scenario
        .with(
            "units/hero",
            &format!("(radius: 0.5, movement: (speed: 4, goal: player), weapons: [{weapon}], body: ())"),
        )
        .level("teams.neutral", json!({"neutral": true}))
        .level("units.a", json!({"unit": "hero", "team": "blue", "at": at}))
}

fn field() -> Scenario {
    with_hero(Scenario::proving_ground(), [10.0, 10.0])
}

#[test]
fn a_hero_goes_where_it_is_steered_at_one_speed_and_otherwise_stands() {
    let mut game = field().start();
    game.spawn("red", "dummy", [15.0, 10.0]);
    assert_eq!(game.run(20).place(HERO), Vec2::new(10.0, 10.0), "it chases nothing by itself");
    game.playtest.follow(&Script::parse(r#"{"tick": 20, "team": "blue", "move": {"direction": [-3, 4]}}"#).unwrap());
    assert!(game.run(20).place(HERO).abs_diff_eq(Vec2::new(7.6, 13.2), 1e-4));
    assert!(game.steer("blue", Steering::STILL).run(20).place(HERO).abs_diff_eq(Vec2::new(7.6, 13.2), 1e-4));
}

#[test]
fn a_hero_fires_without_breaking_its_stride() {
    let mut game = field().start();
    game.spawn("red", "dummy", [12.0, 11.5]);
    game.steer("blue", Steering::Direction(Vec2::X));
    assert_eq!(game.wound_ticks(UnitId(2), 40), [0, 20]);
    assert_near(game.place(HERO).x, 18.0, 1e-4);
}

#[test]
fn a_hero_that_is_sent_to_a_place_goes_round_walls() {
    let mut game = with_hero(Scenario::from_map(&["..#..", "..#..", "....."]), [0.5, 0.5]).start();
    assert!(
        game.steer("blue", Steering::To(Vec2::new(4.5, 0.5)))
            .run(60)
            .place(HERO)
            .abs_diff_eq(Vec2::new(4.5, 0.5), 1e-4)
    );
    assert_eq!(
        game.steer("blue", Steering::To(Vec2::splat(9.0))).run(1).column("refused", "reason"),
        json!(["that is off the map"])
    );
}

#[test]
fn only_a_hero_takes_a_pickup_and_its_team_gets_the_good_of_it() {
    let gem = r#"(radius: 0.25, pickup: (reach: 1, effects: [grant(resource: "lives", amount: 2)]))"#;
    let mut game = field().with("units/gem", gem).start();
    game.spawn("red", "gem", [13.7, 10.0]);
    game.spawn("blue", "dummy", [13.7, 10.0]);
    // The gap of 2.95 falls by 0.2 a tick, and a weapon would have aimed at it before that.
    game.steer("blue", Steering::Direction(Vec2::X)).run(30);
    assert_eq!(
        game.events("pickup").iter().map(|event| (&event["tick"], &event["hp"])).collect::<Vec<_>>(),
        [(&json!(10), &json!(100))]
    );
    assert_eq!([game.metric("lives.blue"), game.metric("lives.red"), game.metric("units.red")], [5.0, 3.0, 0.0]);
}

#[test]
fn a_drop_comes_by_chance_and_belongs_to_nobody() {
    let foe = r#"(lifetime: 0.1, on_death: [if(test: chance(odds: 0.25), then: [spawn(unit: "gem")])])"#;
    let mut game = field().with("units/gem", "(pickup: ())").with("units/foe", foe).start();
    (0..2000).for_each(|_| _ = game.spawn("red", "foe", [30.0, 10.0]));
    assert_near(game.run(5).metric("units.neutral"), 500.0, 60.0);
    assert_eq!(game.metric("units.red"), 0.0);
}

/// A shrine just within the hero's reach, which takes a second to light.
fn shrine(fields: &str) -> Scenario {
    field()
        .with("units/shrine", &format!(r#"(radius: 1, pickup: (reach: 1, fill_time: 1, becomes: "lit", {fields}))"#))
        .with("units/lit", "(radius: 1, body: (mass: 100, restitution: 0.8, pinned: true))")
        .with("units/ghoul", "(radius: 0.4, movement: (speed: 2, goal: enemy, acceleration: 8, straight: true), body: (restitution: 0.7), health: 9999)")
        .level("units.b", json!({"unit": "shrine", "team": "neutral", "at": [12.4, 10]}))
}

#[test]
fn a_neutral_fills_while_the_hero_stands_near_and_keeps_its_fill_unless_it_empties() {
    for (fields, filled_at) in [("", 30), ("empties: true", 41)] {
        let mut game = shrine(fields).start();
        // It is near in ticks 0 to 10, away for 11 ticks, and near from tick 22.
        game.run(10).steer("blue", Steering::Direction(Vec2::NEG_X));
        game.run(6).steer("blue", Steering::To(Vec2::new(10.0, 10.0))).run(60);
        assert_eq!(game.ticks_of("pickup", "shrine"), [filled_at]);
        assert_eq!(game.entry_places("lit"), [[12.4, 10.0]]);
    }
}

#[test]
fn a_neutral_blocks_enemies_only_once_it_is_filled_and_stays_put() {
    let nearest_it_gets = |scenario: Scenario| {
        let mut game = scenario.start();
        game.run(25).spawn("red", "ghoul", [16.0, 10.0]);
        let ghoul = game.run(1).entered("ghoul")[0].id;
        let nearest = (0..100).map(|_| game.run(1).place(ghoul).x).fold(f32::MAX, f32::min);
        assert!(game.playtest.world().units().position.contains(&Vec2::new(12.4, 10.0)));
        nearest
    };
    assert_near(nearest_it_gets(shrine("")), 13.8, 0.05);
    assert!(nearest_it_gets(shrine("").level("collisions.neutrals_block", json!(false))) < 11.0);
    assert!(nearest_it_gets(shrine("").level("units.a.at", json!([9, 10]))) < 11.0);
}

fn swarm(scenario: Scenario, amount: u32, spawnpoint: Value) -> Scenario {
    let plan = json!({"team": "red", "start": 1, "last_wave": 1, "base_amount": amount, "waves": [{"wave": "a"}]});
    scenario
        .with("waves/a", r#"(units: [(unit: "dummy")], spawn_window: 2)"#)
        .level("wave_plan", plan)
        .level("spawnpoints.a", spawnpoint)
}

#[test]
fn a_ring_spawns_all_round_where_the_hero_is_by_then_and_never_off_the_map() {
    let mut game = swarm(field(), 400, json!({"at": [1, 1], "scatter": 0, "ring_around_hero": 12})).start();
    game.steer("blue", Steering::Direction(Vec2::X)).run(70);
    let spawns = game.events("spawn").split_off(1);
    let offsets: Vec<_> = (spawns.iter().map(|spawn| ["x", "y", "tick"].map(|field| spawn[field].as_f64().unwrap())))
        .map(|[x, y, tick]| Vec2::new((x - 10.0 - tick * 0.2) as f32, y as f32 - 10.0))
        .collect();
    assert_eq!(offsets.len(), 400);
    assert!(offsets.iter().all(|offset| (offset.length() - 12.0).abs() < 1e-3 && offset.y.abs() <= 10.0));
    assert_near(offsets.iter().filter(|offset| offset.x > 0.0).count() as f64, 200.0, 40.0);
}

#[test]
fn a_cap_holds_back_waves_and_spawners_until_there_is_room() {
    let nest = r#"(spawner: (wave: (unit: "dummy"), pause: 0.1))"#;
    let scenario = swarm(field(), 30, json!({"at": [30, 10], "scatter": 0})).with("units/nest", nest);
    let mut game = scenario.level("teams.red.unit_cap", json!(12)).start();
    game.spawn("red", "nest", [30.0, 15.0]);
    assert!((0..100).all(|_| game.run(1).metric("units.red") <= 12.0));
    assert_eq!(game.metric("units.red"), 12.0);
    // The nest filled the cap before most of the wave was due, and none of that is lost.
    game.cast("smite", [30.0, 15.0]).tune("levels.main.teams.red.unit_cap", Value::Null);
    assert_eq!(game.run(5).entered("dummy").iter().filter(|unit| unit.at.y == 10.0).count(), 30);
}

#[test]
fn the_bot_kites_through_survivor_on_most_seeds_and_standing_still_loses() {
    let play = |seed, has_bot| {
        let mut game = Game::new(template("survivor").unwrap(), seed);
        game.playtest.command(Command::by("hero", Action::Bot(has_bot)));
        game.run(300 * 60);
        (game.winner() == Some("hero"), game.events("upgrade").len(), game.entered("lit_shrine").len())
    };
    let games: Vec<_> = (1..=8).map(|seed| play(seed, true)).collect();
    assert!(games.iter().filter(|(has_won, ..)| *has_won).count() > 4, "{games:?}");
    assert!(games.iter().all(|&(_, upgrades, shrines)| upgrades > 2 && shrines > 0), "{games:?}");
    assert!(!play(1, false).0);
}

#[test]
fn the_bot_meets_a_breakthrough_first_then_takes_a_pickup_and_only_then_goes_out_to_the_waves() {
    let road = format!("S{}E", ".".repeat(38));
    let mut game = with_hero(Scenario::from_map(&[&road, &".".repeat(40)]), [12.0, 1.0])
        .with("units/runner", "(health: 10, movement: (speed: 0))")
        .with("units/gem", "(pickup: ())")
        .level("teams.blue.bot", json!({"think_time": 0.1}))
        .start();
    game.spawn("red", "runner", [6.0, 0.5]);
    game.spawn("red", "runner", [34.0, 0.5]);
    game.spawn("neutral", "gem", [10.0, 1.5]);
    let [deaths, pickups] = [game.run(600).events("death"), game.events("pickup")];
    assert_eq!(game.column("death", "x"), json!([34.0, 6.0]));
    assert!((deaths[0]["tick"].as_u64()..deaths[1]["tick"].as_u64()).contains(&pickups[0]["tick"].as_u64()));
}
