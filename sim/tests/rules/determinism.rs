use proptest::prelude::*;
use sandtable_content::template;
use sandtable_sim::{Action, Command, Script};

use crate::{scenario::Game, seeded};

fn defence(seed: u64) -> Game {
    Game::new(template("tower-defense").unwrap(), seed)
}

fn hash(game: &Game) -> u64 {
    game.playtest.world().hash()
}

#[test]
fn a_seed_always_gives_the_same_match_and_another_seed_does_not() {
    let [first, again, other] = [1, 1, 2].map(|seed| hash(defence(seed).run(1500)));
    assert!(first == again && first != other);
}

#[test]
fn a_copy_of_a_match_plays_on_exactly_as_the_match_does() {
    for name in sandtable_assets::template_names() {
        let mut game = Game::new(template(name).unwrap(), 3);
        let mut copy = game.run(1100).playtest.clone();
        (0..600).for_each(|_| copy.step());
        assert_eq!(copy.world().hash(), hash(game.run(600)), "in {name}");
    }
}

#[test]
fn what_the_bot_does_leaves_the_waves_as_they_were() {
    let enemies = |game: &mut Game| {
        game.run(1000)
            .events("spawn")
            .into_iter()
            .filter(|spawn| spawn["team"] == "red")
            .map(|spawn| [spawn["tick"].clone(), spawn["kind"].clone(), spawn["x"].clone()])
            .collect::<Vec<_>>()
    };
    let mut hasty = defence(1);
    hasty.tune("levels.main.teams.blue.bot.think_time", 0.1);
    assert_eq!(enemies(&mut hasty), enemies(&mut defence(1)));
}

#[test]
fn a_script_takes_the_team_that_it_commands_from_its_bot() {
    let mut game = defence(1);
    game.playtest.follow(
        &Script::parse(r#"{"tick": 300, "team": "blue", "play": {"card": "guards", "at": [3.5, 2.5]}}"#).unwrap(),
    );
    assert_eq!(game.run(600).column("play", "tick"), serde_json::json!([300]));
}

#[test]
fn a_mistake_in_a_script_names_its_line_and_cause() {
    for (line, cause) in [
        (r#"{"tick": 1, "team": "blue", "plya": {}}"#, "unknown command `plya`; did you mean `play`?"),
        (r#"{"tick": 1, "team": "blue", "play": {"card": "a"}}"#, "missing field `at`"),
        (r#"{"tick": -1, "team": "blue", "bot": true}"#, "a whole number from 0"),
        (r#"{"tick": 1, "bot": true}"#, "needs a `team`"),
        (r#"{"tick": 1}"#, "exactly one of"),
        ("tick 1", "one JSON object"),
    ] {
        let error = Script::parse(&format!("\n{line}")).unwrap_err();
        assert!(error.line == 2 && error.cause.contains(cause), "{error}");
    }
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn an_exported_script_plays_the_same_match(seed in 1..100u64, moves in prop::collection::vec((0..80u32, 0..6u8, -1.0..29.0f32, 0.0..16.0f32), 0..25)) {
        let mut game = defence(seed);
        for (wait, choice, x, y) in moves {
            game.run(wait);
            match choice {
                0 => game.play("blue", "bolt_tower", [x, y]),
                1 => game.play_free("blue", "firestorm", [x, y]),
                2 => _ = game.spawn("red", "ooze", [x, y]),
                3 => game.tune("units.imp.movement.speed", f64::from(y)),
                4 => game.tune("units.imp.health", f64::from(x) * 10.0),
                _ => game.playtest.command(Command::by("blue", Action::Bot(x > 14.0))),
            }
        }
        game.run(50);

        let script = Script::parse(&game.playtest.script().to_string()).unwrap();
        let mut again = defence(script.setup.seed.unwrap());
        again.playtest.follow(&script);
        prop_assert_eq!(hash(again.run(script.setup.ticks.unwrap().0)), hash(&game));
    }
}
