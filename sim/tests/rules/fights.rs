//! Fights, a hero's death, checkpoints, alert enemies, and the bot that plays a dungeon.

use glam::Vec2;
use sandtable_content::template;
use sandtable_sim::{Action, Command, UnitId};
use serde_json::json;

use crate::{
    logic::HERO,
    scenario::{Game, Scenario},
};

impl Scenario {
    fn fight(self, id: &str, wires: &[&str], mobs: &[(&str, [f32; 2])]) -> Self {
        mobs.iter().enumerate().fold(self.block(id, json!("fight"), wires), |scenario, (index, (unit, at))| {
            scenario.level(&format!("mobs.{id}_{index}"), json!({"fight": id, "unit": unit, "team": "red", "at": at}))
        })
    }
}

impl Game {
    fn places_of(&self, kind: &str) -> Vec<[f32; 2]> {
        let (units, kind) = (self.playtest.world().units(), self.playtest.rules().units.key(kind).unwrap());
        (0..units.len()).filter(|&row| units.kind[row] == kind).map(|row| units.position[row].into()).collect()
    }

    fn kill_hero(&mut self) -> &mut Self {
        self.cast("smite", self.places_of("hero")[0]).run(1)
    }
}

const PLACES: [[f32; 2]; 2] = [[20.0, 5.0], [20.0, 15.0]];

/// Stepping past x = 6 starts a fight with two brutes, each of which pays blue a life as it dies.
fn ambush() -> Scenario {
    (Scenario::proving_ground().wired([2.1, 10.0]).level("respawn", json!({"after": 1})))
        .with("units/brute", r#"(on_death: [grant(resource: "lives", to: enemies)])"#)
        .trigger("trap", [6.0, 10.0], &[])
        .fight("fight", &["trap"], &PLACES.map(|at| ("brute", at)))
        .block("music", json!("or"), &["fight.started"])
}

#[test]
fn a_fight_spawns_its_mobs_once_where_they_were_placed_and_is_on_when_all_are_dead() {
    let mut game = ambush().start();
    game.walk_to([12.0, 10.0]).run(60).walk_to([8.0, 10.0]).run(40);
    assert_eq!(game.changes("trap").len(), 3);
    assert_eq!((game.entry_places("brute"), game.ticks_of("spawn", "brute")), (PLACES.to_vec(), vec![21, 21]));
    game.cast("smite", PLACES[0]).run(10).cast("smite", PLACES[1]).run(10).walk_to([2.0, 10.0]).run(40);
    game.walk_to([8.0, 10.0]).run(40);
    assert_eq!([game.changes("music"), game.changes("fight")], [[20], [110]]);
    assert_eq!(game.entered("brute").len(), 2);
}

#[test]
fn a_fight_lasts_until_whatever_its_mobs_spawned_is_dead_too_but_not_what_they_dropped() {
    let remains = r#"[later(after: 1, effects: [spawn(unit: "egg")]), spawn(unit: "coin")]"#;
    let mut game = (Scenario::proving_ground().wired([2.0, 10.0]).with("units/coin", "(pickup: ())"))
        .with("units/hen", &format!("(on_death: {remains})"))
        .with("units/egg", r#"(transformation: (into: "dummy", at_health: 0.95))"#)
        .fight("fight", &["a"], &[("hen", PLACES[0])])
        .start();
    game.flag("a", true).run(5).cast("smite", PLACES[0]).run(35).cast("hit", PLACES[0]).run(10);
    assert_eq!(game.places_of("dummy"), [PLACES[0]]);
    assert_eq!(game.cast("smite", PLACES[0]).run(5).changes("fight"), [50]);
    assert_eq!(game.places_of("coin").len(), 1);
}

#[test]
fn dying_in_mid_fight_and_walking_back_in_finds_exactly_one_set_of_mobs() {
    let mut game = ambush().start();
    game.walk_to([8.0, 10.0]).run(40).cast("smite", PLACES[0]).run(10).kill_hero();
    assert!(game.places_of("brute").is_empty() && !game.is_on("music"));
    assert_eq!(game.ticks_of("death", "brute"), [40], "the other vanished");
    assert_eq!(game.metric("lives.blue"), 4.0, "so it paid nothing");

    assert_eq!(game.run(40).places_of("hero"), [[2.1, 10.0]]);
    assert_eq!(game.ticks_of("spawn", "hero"), [0, 70]);
    assert!(game.places_of("brute").is_empty());
    assert_eq!(game.walk_to([8.0, 10.0]).run(40).places_of("brute"), PLACES);
}

#[test]
fn a_death_turns_off_fights_that_were_won_and_leaves_flags_and_other_units() {
    let mut game = ambush().block("set", json!({"set_flag": {"flag": "a"}}), &["fight"]).start();
    game.spawn("red", "dummy", [30.0, 10.0]);
    game.walk_to([8.0, 10.0]).run(40).cast("smite", PLACES[0]).cast("smite", PLACES[1]).run(10).kill_hero().run(40);
    assert_eq!(game.changes("fight"), [40, 50]);
    assert!(game.is_set("a") && game.is_on("a"));
    assert_eq!(game.places_of("dummy").len(), 1);
}

#[test]
fn mobs_that_are_about_to_enter_vanish_too() {
    let mut game = ambush().fight("other", &["a"], &[("dummy", PLACES[0])]).start();
    game.flag("a", true).run(1).flag("a", false).kill_hero().run(40);
    assert!(game.places_of("dummy").is_empty());
}

#[test]
fn a_fight_that_still_has_power_starts_again_as_the_hero_returns() {
    let mut game = ambush().fight("other", &["a"], &[("dummy", PLACES[0])]).start();
    game.flag("a", true).run(10).kill_hero().run(40);
    assert_eq!((game.ticks_of("spawn", "dummy"), game.places_of("dummy").len()), (vec![1, 31], 1));
}

#[test]
fn a_death_in_the_second_stage_goes_back_to_the_first_however_long_the_delay_between() {
    let mut game = (ambush().block("pause", json!({"delay": {"time": 5}}), &["fight"]))
        .fight("second", &["pause"], &[("dummy", [30.0, 10.0])])
        .start();
    game.walk_to([8.0, 10.0]).run(40).cast("smite", PLACES[0]).cast("smite", PLACES[1]).run(110);
    game.kill_hero().run(200);
    assert_eq!(game.ticks_of("spawn", "dummy"), [141]);
    assert!(game.places_of("dummy").is_empty());
}

#[test]
fn a_hero_comes_back_whole_at_the_last_checkpoint_while_it_can_pay() {
    let mut game = (ambush().level("respawn.costs", json!("lives")))
        .block_at("first", [30.5, 2.5], json!("checkpoint"), &["a"])
        .block_at("second", [35.5, 2.5], json!("checkpoint"), &["b"])
        .level("end_conditions", json!([{"team": "blue", "when": {"units_gone": {}}, "result": "loses"}]))
        .start();
    game.flag("b", true).run(1).flag("a", true).cast("hit", [2.1, 10.0]).run(1);
    for _ in 0..3 {
        assert_eq!(game.kill_hero().run(20).places_of("hero"), [[30.5, 2.5]]);
        assert_eq!((game.metric("hp.blue"), game.winner()), (100.0, None));
    }
    assert_eq!(game.kill_hero().winner(), Some("red"));
}

#[test]
fn a_hero_keeps_its_upgrades_through_death() {
    let mut source = ambush().source();
    let upgrades = json!({"top_tier": 3, "price": {"resource": "elixir", "amount": 1}});
    source.set(&"units.hero.upgrades".into(), upgrades).unwrap();
    let mut game = Game::new(source, 1);
    game.upgrade("blue", [2.1, 10.0]);
    assert_eq!(game.run(1).kill_hero().run(20).column("spawn", "tier"), json!([1, 2]));
}

#[test]
fn a_hero_that_is_warped_stands_there_and_comes_back_there() {
    let mut game = ambush().start();
    for at in [[50.0, 3.0], [30.0, 3.0]] {
        game.playtest.command(Command::by("blue", Action::Warp { at: at.into() }));
    }
    assert_eq!(game.run(1).place(HERO), Vec2::new(30.0, 3.0));
    assert_eq!(game.kill_hero().run(20).places_of("hero"), [[30.0, 3.0]]);
    assert_eq!(game.column("refused", "reason"), json!(["that is off the map"]));
}

const GUARD: UnitId = UnitId(2);

/// The guard is 4 tiles from the hero, behind a wall.
fn guarded(alertness: &str) -> Game {
    let weapon = "(range: 0.2, effects: [damage(amount: 1)])";
    let mut game = (Scenario::from_map(&["....#....", "....#....", "....#....", "........."]).wired([2.5, 0.5]))
        .level("deployment.delay", json!(0))
        .spell("hit", "damage(amount: 10)")
        .with(
            "units/guard",
            &format!("(movement: (speed: 2, goal: stay), alertness: {alertness}, weapons: [{weapon}])"),
        )
        .start();
    game.spawn("red", "guard", [6.5, 0.5]);
    game
}

#[test]
fn an_alert_enemy_notices_only_what_it_can_see_and_then_follows_round_walls() {
    let mut game = guarded("(range: 6)");
    assert_eq!(game.run(40).place(GUARD), Vec2::new(6.5, 0.5));
    game.walk_to([5.2, 3.5]).run(26).walk_to([2.5, 0.5]).run(160);
    assert!(game.place(GUARD).distance(Vec2::new(2.5, 0.5)) < 1.0 && game.health(HERO) < 100.0);
}

#[test]
fn being_hurt_alerts_an_enemy_and_it_gives_up_on_what_stays_out_of_sight() {
    let mut game = guarded("(gives_up_after: 0.5)");
    let walked = game.run(5).cast("hit", [6.5, 0.5]).run(100).place(GUARD).distance(Vec2::new(6.5, 0.5));
    crate::assert_near(walked, 1.1, 0.01);
}

#[test]
fn a_weapon_that_needs_a_clear_line_does_not_aim_through_a_shut_door() {
    let weapon = "(range: 9, effects: [damage(amount: 1)], handling: (needs_clear_line: true))";
    let mut game = (Scenario::from_map(&["........."]).wired([2.5, 0.5]))
        .with("units/archer", &format!("(weapons: [{weapon}])"))
        .block_at("door", [4.5, 0.5], json!({"door": {}}), &["a"])
        .start();
    game.spawn("red", "archer", [6.5, 0.5]);
    assert_eq!(game.wound_ticks(HERO, 30), [0; 0]);
    assert_eq!(game.flag("a", true).wound_ticks(HERO, 10), [31]);
}

fn finish(game: &mut Game) -> Vec<String> {
    assert_eq!(game.run(30 * 300).winner(), Some("hero"));
    game.events("flag").iter().map(|event| event["name"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn the_bot_finishes_the_dungeon_through_every_room() {
    let mut game = Game::new(template("dungeon").unwrap(), 1);
    assert_eq!(finish(&mut game), ["ambush_won", "has_key", "boss_slain"]);
    let rooms = ["Gate hall", "Guard room", "Ossuary", "Crypt", "Shrine", "Throne room", "Treasury"];
    assert_eq!(game.column("room", "name"), json!(rooms));
    assert!(game.ticks_of("death", "warlord")[0] < game.ticks_of("spawn", "wraith")[0]);
}

#[test]
fn the_bot_finishes_the_dungeon_whenever_it_dies_on_the_way() {
    for tick in (100..1900).step_by(150) {
        let mut source = template("dungeon").unwrap();
        let smite = json!({"area": {"radius": 99, "targets": {"tags": ["hero"]}, "effects": ["kill"]}});
        source.set(&"cards.smite".into(), json!({"placement": "anywhere", "effects": [smite]})).unwrap();
        let mut game = Game::new(source, 1);
        game.run(tick).play_free("monsters", "smite", [5.0, 20.0]);
        finish(&mut game);
        assert!(!game.ticks_of("death", "hero").is_empty(), "at tick {tick}");
    }
}
