use sandtable_sim::Outcome;
use serde_json::{Value, json};

use crate::scenario::Scenario;

fn defence(units: u32) -> Scenario {
    let ends = json!([
        {"team": "blue", "when": "waves_cleared", "result": "wins"},
        {"team": "blue", "when": {"runs_out": {"resource": "lives"}}, "result": "loses"},
    ]);
    Scenario::from_map(&["S...E"])
        .with("units/walker", "(movement: ())")
        .with("waves/all", r#"(units: [(unit: "walker")], spawn_window: 0)"#)
        .level(
            "wave_plan",
            json!({"team": "red", "waves": [{"wave": "all"}], "start": 1, "last_wave": 1, "base_amount": units}),
        )
        .level("end_conditions", ends)
}

#[test]
fn the_defender_wins_when_the_last_wave_is_gone() {
    let mut game = defence(2).start();
    assert_eq!(game.run(30).winner(), None);
    assert_eq!(game.run(100).winner(), Some("blue"));
    assert_eq!(game.column("end", "winner"), json!(["blue"]));
}

#[test]
fn losing_the_last_life_to_the_last_enemy_is_a_defeat() {
    assert_eq!(defence(3).start().run(130).winner(), Some("red"));
}

fn last_stand() -> Scenario {
    let lose = |team| json!({"team": team, "when": {"units_gone": {"tags": ["king"]}}, "result": "loses"});
    Scenario::open_field()
        .with("units/king", r#"(lifetime: 1, tags: ["king"])"#)
        .level("end_conditions", Value::from_iter(["blue", "red"].map(lose)))
}

#[test]
fn a_team_is_out_when_its_tagged_units_are_gone_but_not_before_it_had_any() {
    let mut game = last_stand().start();
    game.spawn("blue", "dummy", [1.0, 1.0]);
    game.run(10).spawn("blue", "king", [5.0, 5.0]);
    assert_eq!(game.run(19).winner(), None);
    assert_eq!(game.run(1).winner(), Some("red"));
}

#[test]
fn two_teams_that_fall_in_one_tick_draw() {
    let mut game = last_stand().start();
    ["blue", "red"].iter().for_each(|team| _ = game.spawn(team, "king", [5.0, 5.0]));
    assert_eq!(game.run(30).playtest.world().outcome(), Some(&Outcome::Draw));
}

#[test]
fn a_match_ends_on_the_tick_that_time_is_up_or_enough_is_gathered() {
    for (when, ticks) in
        [(json!({"time_up": {"after": 2}}), 40), (json!({"gathers": {"resource": "elixir", "amount": 8}}), 60)]
    {
        let mut game = Scenario::open_field().level("end_conditions", json!([{"team": "red", "when": when}])).start();
        assert_eq!(game.run(100).winner(), Some("red"));
        assert_eq!(game.playtest.world().tick().0, ticks);
    }
}
