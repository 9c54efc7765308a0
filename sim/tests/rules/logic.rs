//! Triggers, flags, gates, doors and sensors.

use glam::Vec2;
use sandtable_content::defs::Output;
use sandtable_sim::{Action, Command, Script, Steering, UnitId};
use serde_json::{Value, json};

use crate::scenario::{Game, Scenario};

pub const HERO: UnitId = UnitId(1);

impl Scenario {
    /// Blue's unarmed hero walks 4 tiles a second. The flags `a` to `d` each have a reader of the same name.
    pub fn wired(self, hero_at: [f32; 2]) -> Self {
        let with_flag = |scenario: Self, flag| {
            scenario.with(&format!("flags/{flag}"), "()").block(flag, json!({"read_flag": {"flag": flag}}), &[])
        };
        let scenario = ["a", "b", "c", "d"].into_iter().fold(self, with_flag);
        scenario
            .with("units/hero", "(radius: 0.4, movement: (speed: 4, goal: player))")
            .level("units.hero", json!({"unit": "hero", "team": "blue", "at": hero_at}))
    }

    /// A wire is the id of a block, then `.started` for that output or `.reset` for that input.
    pub fn block(self, id: &str, does: Value, wires: &[&str]) -> Self {
        let wire = |wire: &&str| match wire.split_once('.') {
            Some((from, "started")) => json!({"from": from, "output": "started"}),
            Some((from, input)) => json!({"from": from, "input": input}),
            None => json!({"from": wire}),
        };
        let wires: Value = wires.iter().map(wire).collect();
        self.level(&format!("blocks.{id}"), json!({"at": [0.5, 0.5], "does": does, "wires": wires}))
    }

    pub fn block_at(self, id: &str, at: [f32; 2], does: Value, wires: &[&str]) -> Self {
        self.block(id, does, wires).level(&format!("blocks.{id}.at"), json!(at))
    }

    /// Its region has the same id, and reaches from `left` to `right` over the whole height.
    pub fn trigger(self, id: &str, [left, right]: [f32; 2], wires: &[&str]) -> Self {
        self.level(&format!("regions.{id}"), json!({"at": [left, 0], "size": [right - left, 20]})).block(
            id,
            json!({"trigger": {"region": id}}),
            wires,
        )
    }
}

impl Game {
    pub fn flag(&mut self, name: &str, value: bool) -> &mut Self {
        self.playtest.command(Command { team: None, action: Action::Flag { name: name.into(), value } });
        self
    }

    pub fn is_set(&self, flag: &str) -> bool {
        self.playtest.world().flag(self.playtest.rules().flags.key(flag).unwrap())
    }

    pub fn is_on(&self, block: &str) -> bool {
        self.playtest.world().is_on(self.playtest.rules().logic.blocks.key(block).unwrap(), Output::Main)
    }

    /// The ticks in which a block's main output came on, went off, came on and so forth.
    pub fn changes(&self, block: &str) -> Vec<u64> {
        let signals = self.events("signal").into_iter().filter(|it| it["block"] == block && it["output"] == "main");
        signals.map(|signal| signal["tick"].as_u64().unwrap()).collect()
    }

    pub fn walk_to(&mut self, at: [f32; 2]) -> &mut Self {
        self.steer("blue", Steering::To(at.into()))
    }
}

fn field() -> Scenario {
    Scenario::proving_ground().wired([2.1, 10.0])
}

#[test]
fn a_trigger_is_on_while_a_hero_is_in_its_region_and_ignores_other_units() {
    let mut game = field().trigger("near", [6.0, 10.0], &[]).trigger("far", [30.0, 34.0], &[]).start();
    game.spawn("blue", "dummy", [32.0, 10.0]);
    game.steer("blue", Steering::Direction(Vec2::X)).run(60);
    // At 0.2 tiles a tick, it is past 6 after 20 ticks and past 10 after 40.
    assert_eq!([game.changes("near"), game.changes("far")], [vec![20, 40], vec![]]);
}

#[test]
fn a_trigger_can_wait_for_a_team_or_a_tag_instead() {
    let watching = |who: Value| json!({"trigger": {"region": "all", "team": who["team"], "tags": who["tags"]}});
    let mut game = (field().with("units/spy", r#"(tags: ["spy"])"#).trigger("all", [0.0, 40.0], &[]))
        .block("reds", watching(json!({"team": "red", "tags": []})), &[])
        .block("spies", watching(json!({"tags": ["spy"]})), &[])
        .block("red_spies", watching(json!({"team": "red", "tags": ["spy"]})), &[])
        .start();
    for (team, unit, x) in [("red", "dummy", 10.0), ("blue", "spy", 20.0), ("red", "spy", 30.0)] {
        game.run(5).spawn(team, unit, [x, 5.0]);
    }
    game.run(5).cast("smite", [30.0, 5.0]).run(5);
    assert_eq!(["reds", "spies", "red_spies"].map(|block| game.changes(block)), [vec![5], vec![10], vec![15, 20]]);
}

#[test]
fn power_stops_a_trigger_checking() {
    let mut game = field().trigger("here", [0.0, 5.0], &["a"]).start();
    game.run(3).flag("a", true).run(4).flag("a", false).run(1);
    assert_eq!(game.changes("here"), [0, 3, 7]);
}

#[test]
fn a_trigger_that_a_flag_inhibits_fires_only_once() {
    let mut game = (field().trigger("trap", [6.0, 10.0], &["a"]))
        .block("remember", json!({"set_flag": {"flag": "a"}}), &["trap"])
        .block("shout", json!({"message": {"text": "Got you"}}), &["trap"])
        .start();
    game.walk_to([12.0, 10.0]).run(60).walk_to([2.0, 10.0]).run(60);
    assert_eq!(game.changes("trap"), [20, 21]);
    assert_eq!(game.column("message", "text"), json!(["Got you"]));
}

#[test]
fn a_flag_stays_set_until_a_resetter_clears_it_and_its_readers_follow_in_the_same_tick() {
    let mut game = (field().block("set", json!({"set_flag": {"flag": "c"}}), &["a"]))
        .block("reset", json!({"reset_flag": {"flag": "c"}}), &["b"])
        .block("also", json!({"read_flag": {"flag": "c"}}), &[])
        .start();
    game.run(2).flag("a", true).run(1).flag("a", false).run(5).flag("b", true).run(1);
    assert_eq!([game.changes("c"), game.changes("also")], [[2, 8], [2, 8]]);
    let of_c: Vec<_> = game.events("flag").into_iter().filter(|event| event["name"] == "c").collect();
    let event = |tick, value| json!({"tick": tick, "event": "flag", "name": "c", "value": value});
    assert_eq!(of_c, [event(2, true), event(8, false)]);
}

#[test]
fn a_script_sets_flags_with_no_team_and_an_unknown_one_is_refused() {
    let mut game = field().with("flags/lantern_lit", "(starts_set: true)").start();
    let lines = r#"{"tick": 1, "flag": {"name": "a"}}
        {"tick": 1, "flag": {"name": "lantern_lot", "value": false}}"#;
    game.playtest.follow(&Script::parse(lines).unwrap());
    assert!(game.run(2).is_on("a") && game.is_set("lantern_lit"));
    assert_eq!(
        game.column("refused", "reason"),
        json!(["there is no flag `lantern_lot`; did you mean `lantern_lit`?"])
    );
}

#[test]
fn any_effect_can_set_a_flag_as_a_key_does() {
    let mut game = field().with("units/key", r#"(pickup: (effects: [set_flag(flag: "a")]))"#).start();
    game.run(4).spawn("red", "key", [2.5, 10.0]);
    assert_eq!(game.run(2).changes("a"), [4]);
}

#[test]
fn gates_answer_within_the_tick_and_never_flicker() {
    let mut game = (field().block("both", json!("and"), &["a", "b"]).block("either", json!("or"), &["a", "b"]))
        .block("neither", json!("not"), &["a", "b"])
        .block("x_not_a", json!("not"), &["a"])
        .block("never", json!("and"), &["a", "x_not_a"])
        .start();
    game.run(1).flag("a", true).run(1).flag("b", true).run(1).flag("a", false).run(1).flag("b", false).run(1);
    let changes = ["both", "either", "neither", "never"].map(|block| game.changes(block));
    assert_eq!(changes, [vec![2, 3], vec![1, 4], vec![0, 1, 4], vec![]]);
}

#[test]
fn a_delay_passes_on_even_a_short_pulse_and_makes_a_clock_of_a_loop() {
    let half_second = json!({"delay": {"time": 0.5}});
    let mut game = (field().block("late", half_second.clone(), &["a"]))
        .block("tick", half_second, &["tock"])
        .block("tock", json!("not"), &["tick"])
        .start();
    game.run(3).flag("a", true).run(1).flag("a", false).run(900);
    assert_eq!(game.changes("late"), [13, 14]);
    assert_eq!(game.changes("tock"), (0..=900).step_by(10).collect::<Vec<_>>());
    assert!(game.events("oscillation").is_empty());
}

#[test]
fn a_counter_counts_each_wire_and_its_reset_holds_it_at_nought() {
    let mut game = field().block("three", json!({"counter": {"target": 3}}), &["a", "b", "c.reset"]).start();
    game.flag("a", true).run(1).flag("b", true).run(1).flag("b", false).run(1).flag("b", true).run(2);
    game.flag("c", true).flag("a", false).run(1).flag("a", true).run(1).flag("c", false).run(1);
    assert_eq!(game.changes("three"), [3, 5]);
    assert_eq!(game.playtest.world().count(game.playtest.rules().logic.blocks.key("three").unwrap()), 0);
}

#[test]
fn a_loop_that_oscillates_is_named_once_and_one_that_latches_is_not() {
    let mut game = (field().block_at("gate", [7.5, 3.5], json!("and"), &["a", "flip"]))
        .block_at("flip", [9.5, 3.5], json!("not"), &["gate"])
        .block("latch", json!("or"), &["b", "latch"])
        .start();
    game.run(5).flag("a", true).flag("b", true).run(1).flag("b", false).run(400);
    assert_eq!(game.changes("flip").len(), 1 + 401, "it changes once in each tick");
    assert_eq!(game.column("oscillation", "name"), json!(["And at 7, 3"]));
    assert_eq!(game.changes("latch"), [5]);
}

#[test]
fn each_signal_names_the_one_that_caused_it_through_flags_and_delays() {
    let mut game = (field().trigger("here", [0.0, 5.0], &[]).block("wait", json!({"delay": {}}), &["here"]))
        .block("set", json!({"set_flag": {"flag": "a"}}), &["wait"])
        .block("win", json!({"win": {"team": "blue"}}), &["a"])
        .start();
    let signals = game.run(30).events("signal");
    let chain = std::iter::successors(signals.last(), |it| signals.iter().find(|other| other["number"] == it["cause"]));
    assert_eq!(chain.map(|signal| &signal["block"]).collect::<Vec<_>>(), ["win", "a", "set", "wait", "here"]);
    assert_eq!((game.winner(), game.column("end", "tick")), (Some("blue"), json!([20])));
}

#[test]
fn a_lose_block_puts_a_team_out() {
    let mut game = field().block("lose", json!({"lose": {"team": "blue"}}), &["a"]).start();
    assert_eq!(game.run(5).winner(), None);
    assert_eq!(game.flag("a", true).run(1).winner(), Some("red"));
}

#[test]
fn a_message_shows_for_its_time() {
    let mut game = field().block("say", json!({"message": {"text": "Run", "duration": 1}}), &["a"]).start();
    let shown = |game: &mut Game| game.playtest.world().message(game.playtest.rules()).map(str::to_owned);
    assert_eq!(shown(game.flag("a", true).run(20)).as_deref(), Some("Run"));
    assert_eq!(shown(game.run(1)), None);
}

#[test]
fn a_block_runs_effects_where_it_lies_each_time_that_power_comes() {
    let effects = json!([{"spawn": {"unit": "dummy"}}, {"grant": {"resource": "lives", "amount": 2}}]);
    let does = json!({"effects": {"team": "red", "effects": effects}});
    let mut game = field().block_at("gift", [20.5, 4.5], does, &["a"]).start();
    game.flag("a", true).run(10).flag("a", false).run(1).flag("a", true).run(10);
    assert_eq!(game.entry_places("dummy"), [[20.5, 4.5]; 2]);
    assert_eq!(game.metric("lives.red"), 7.0);
}

#[test]
fn waves_can_be_started_by_logic_and_sensed_as_they_begin_and_are_cleared() {
    let plan = json!({"team": "red", "waves": [{"wave": "one"}], "base_amount": 1, "amount_growth": 0,
        "start": 0, "waits_for_effects": true, "last_wave": 2});
    let mut game = (field().with("waves/one", r#"(units: [(unit: "dummy")])"#).level("wave_plan", plan))
        .level("spawnpoints.s", json!({"at": [30, 10], "scatter": 0}))
        .block("go", json!({"effects": {"team": "red", "effects": ["start_wave"]}}), &["a", "cleared"])
        .block("began", json!({"wave_began": {}}), &[])
        .block("second", json!({"wave_began": {"number": 2}}), &[])
        .block("cleared", json!({"wave_cleared": {}}), &[])
        .block("all_cleared", json!({"wave_cleared": {"number": 2}}), &[])
        .start();
    game.run(10).flag("a", true).run(1).flag("a", false).run(489);
    game.cast("smite", [30.0, 10.0]).run(500).cast("smite", [30.0, 10.0]).run(500);
    assert_eq!(game.column("wave", "tick"), json!([10, 500]));
    let changes = ["began", "second", "cleared", "all_cleared"].map(|block| game.changes(block));
    assert_eq!(changes, [vec![11, 12, 501, 502], vec![501], vec![500, 501, 1000, 1001], vec![1000]]);
}

#[test]
fn a_death_sensor_gives_a_pulse_for_each_death_even_in_one_tick() {
    let mut game = (field().level("units.king", json!({"unit": "dummy", "team": "red", "at": [30, 5]})))
        .block("reds", json!({"unit_died": {"team": "red", "unit": "dummy"}}), &[])
        .block("king", json!({"unit_died": {"placed": "king"}}), &[])
        .start();
    ["red", "red", "blue", "red"].into_iter().for_each(|team| _ = game.spawn(team, "dummy", [20.0, 5.0]));
    game.run(2).cast("smite", [20.0, 5.0]).run(10).cast("smite", [30.0, 5.0]).run(5);
    assert_eq!([game.changes("reds"), game.changes("king")], [vec![2, 3, 4, 5, 6, 7, 12, 13], vec![12, 13]]);
}

#[test]
fn a_placed_unit_plays_by_its_own_values_and_still_counts_as_its_kind() {
    let placed = |unit, x| json!({"unit": unit, "team": "red", "at": [x, 5]});
    let mut game = (field().level("units.plain", placed(json!("dummy"), 20)))
        .level("units.frail", placed(json!({"extends": "dummy", "health": 10}), 30))
        .block("dummies", json!({"unit_died": {"unit": "dummy"}}), &[])
        .start();
    game.run(2).cast("hit", [20.0, 5.0]).cast("hit", [30.0, 5.0]).run(5);
    assert_eq!([game.column("death", "kind"), game.column("death", "x")], [json!(["dummy"]), json!([30.0])]);
    assert_eq!(game.changes("dummies"), [2, 3]);
}

#[test]
fn a_resource_sensor_is_on_while_enough_is_held() {
    let sensor = |amount| json!({"resource": {"team": "blue", "resource": "elixir", "at_least": amount}});
    let mut game =
        field().block("five", sensor(5), &[]).block("six", sensor(6), &[]).block("two", sensor(2), &[]).start();
    // It starts at 5, and gains 1 in 20 ticks.
    game.run(30).set_elixir("blue", 3.0);
    game.run(1);
    assert_eq!(["two", "five", "six"].map(|block| game.changes(block)), [vec![0], vec![0, 30], vec![19, 30]]);
}

/// The cell 4, 1 is the short way from left to right, and the bottom row is the long one.
fn two_ways(door: Value) -> Scenario {
    Scenario::from_map(&["....#....", ".........", "....#....", "....#....", "....#....", "........."])
        .wired([2.5, 1.5])
        .block_at("door", [4.5, 1.5], json!({"door": door}), &["a"])
}

#[test]
fn routes_go_round_a_shut_door_and_through_an_open_one() {
    let lowest = |game: &mut Game, to: [f32; 2]| {
        game.walk_to(to);
        let lowest = (0..100).map(|_| game.run(1).place(HERO).y).fold(0.0, f32::max);
        assert_eq!(game.place(HERO), Vec2::from(to));
        lowest.floor()
    };
    let mut game = two_ways(json!({})).start();
    assert_eq!(lowest(&mut game, [6.5, 1.5]), 5.0);
    assert_eq!(lowest(game.flag("a", true), [2.5, 1.5]), 1.0);
    assert_eq!(lowest(game.flag("a", false), [6.5, 1.5]), 5.0);
}

#[test]
fn a_door_can_start_open_or_stay_as_power_left_it() {
    let states = |door: Value| {
        let mut game = two_ways(door).start();
        [false, true, false]
            .map(|power| !game.flag("a", power).run(1).playtest.world().terrain().ground_at(Vec2::new(4.5, 1.5)).solid)
    };
    assert_eq!(states(json!({"starts_open": true})), [true, false, true]);
    assert_eq!(states(json!({"stays": true})), [false, true, true]);
    assert_eq!(states(json!({"starts_open": true, "stays": true})), [true, false, false]);
}

#[test]
fn a_door_does_not_shut_on_a_walker() {
    let mut game = two_ways(json!({"starts_open": true})).start();
    game.walk_to([4.5, 1.5]).run(20).flag("a", true).run(20);
    // Half a tile takes three steps.
    game.walk_to([6.5, 1.5]).run(20).steer("blue", Steering::Direction(Vec2::NEG_X)).run(40);
    assert_eq!(game.changes("door"), [43]);
    assert!(game.place(HERO).x > 5.0);
}

#[test]
fn walkers_wait_at_a_shut_door_that_is_their_only_way_to_an_exit() {
    let mut game = (Scenario::from_map(&["....#...", ".......E"]).wired([0.5, 0.5]))
        .with("units/runner", "(movement: (speed: 4))")
        .block_at("door", [4.5, 1.5], json!({"door": {}}), &["a"])
        .start();
    game.spawn("red", "runner", [1.5, 1.5]);
    assert!(game.run(100).place(UnitId(2)).x < 4.0);
    assert_eq!(game.flag("a", true).run(30).metric("lives.blue"), 2.0);
}

#[test]
fn walkers_find_their_way_to_a_shut_door_that_is_round_a_corner() {
    let mut game = (Scenario::from_map(&["..#.#..E", "..#.#...", "..#.#...", "........"]).wired([6.5, 2.5]))
        .with("units/runner", "(movement: (speed: 4))")
        .block_at("door", [4.5, 3.5], json!({"door": {}}), &["a"])
        .start();
    game.spawn("red", "runner", [0.5, 0.5]);
    assert_eq!(game.run(100).place(UnitId(2)).floor(), Vec2::new(3.0, 3.0));
}

#[test]
fn no_tower_may_close_the_way_that_a_door_will_open_or_the_only_one_that_it_will_leave() {
    let refusals = |map: &[&str], door: Value, at| {
        let mut game = (Scenario::from_map(map).wired([0.5, 1.5]))
            .with("units/tower", "(body: (pinned: true, blocks_routes: true))")
            .with("cards/tower", r#"(placement: buildable_cell, effects: [spawn(unit: "tower")])"#)
            .block_at("door", [2.5, 0.5], json!({"door": door}), &["a"])
            .start();
        game.play_free("blue", "tower", at);
        game.run(1).events("refused").len()
    };
    let (corridor, two_gaps) = (["S.....E", ".######"], ["S.....E", "..#....", "......."]);
    assert_eq!(refusals(&corridor, json!({}), [4.5, 0.5]), 1);
    assert_eq!(refusals(&two_gaps, json!({"starts_open": true}), [2.5, 2.5]), 1);
    assert_eq!(refusals(&two_gaps, json!({"starts_open": true}), [5.5, 2.5]), 0);
}

#[test]
fn blocks_outside_the_bounds_are_no_part_of_the_dungeon() {
    let mut game = (field().level("regions.all", json!({"at": [0, 0], "size": [10, 20], "purpose": "bounds"})))
        .block_at("inside", [9.5, 3.5], json!("not"), &[])
        .block_at("outside", [10.5, 3.5], json!("not"), &[])
        .start();
    assert_eq!(["inside", "outside"].map(|block| game.run(1).is_on(block)), [true, false]);
}

#[test]
fn a_room_is_announced_when_a_hero_first_enters() {
    let room = json!({"at": [6, 0], "size": [4, 20], "purpose": {"room": {"name": "Cellar"}}});
    let mut game = field().level("regions.cellar", room).start();
    game.walk_to([12.0, 10.0]).run(60).walk_to([2.0, 10.0]).run(60);
    assert_eq!(game.events("room"), [json!({"tick": 20, "event": "room", "region": "cellar", "name": "Cellar"})]);
}

#[test]
fn a_circuit_that_is_rewired_in_play_keeps_its_state() {
    let mut game = (field().block("say", json!({"message": {"text": "Once"}}), &["a"]))
        .block("gate", json!("and"), &["a", "b"])
        .start();
    game.flag("a", true).run(5).tune("levels.main.blocks.gate.does", "or");
    game.run(5).tune("levels.main.blocks.added", json!({"does": "not", "wires": [{"from": "gate"}]}));
    game.run(5).tune("levels.main.blocks.gate.wires", json!([{"from": "b"}]));
    game.run(5).tune("levels.main.blocks.added", Value::Null);
    game.run(5);
    assert_eq!(["say", "gate", "added"].map(|block| game.changes(block)), [vec![0], vec![5, 15], vec![15, 20]]);
}
