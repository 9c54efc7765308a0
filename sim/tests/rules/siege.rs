//! Whole matches of the `siege` template, which has all five systems, and needs each of them.

use std::{collections::BTreeSet, sync::LazyLock};

use sandtable_content::template;
use sandtable_sim::{Action, Command, Steering};
use serde_json::{Value, json};

use crate::scenario::Game;

const SHOP: [&str; 5] = ["barricade", "bolt_tower", "mortar", "thumper", "frost_spire"];
const HAND: [&str; 8] = ["guards", "tent", "keg", "sappers", "banner", "firestorm", "levy", "millstone"];

fn start(seed: u64, changes: &[(&str, Value)]) -> Game {
    let mut source = template("siege").unwrap();
    changes.iter().for_each(|(path, value)| source.set(&(*path).into(), value.clone()).unwrap());
    Game::new(source, seed)
}

fn play_out(mut game: Game) -> Game {
    while game.playtest.world().outcome().is_none() {
        assert!(game.playtest.world().tick().0 < 20 * 900, "the match of seed {} does not end", game.playtest.seed());
        game.run(20);
    }
    game
}

/// The lives that the bot loses in a match, on average. It is given 200, so that a bad match counts for more than a close one.
fn lives_lost(changes: &[(&str, Value)]) -> f64 {
    let changes = [changes, &[("resources.lives.start", json!(200))]].concat();
    (1..=10).map(|seed| 200.0 - play_out(start(seed, &changes)).metric("lives.blue")).sum::<f64>() / 10.0
}

static USUAL_LOSS: LazyLock<f64> = LazyLock::new(|| lives_lost(&[]));

#[track_caller]
fn assert_is_needed(removal: &[(&str, Value)]) {
    let loss = lives_lost(removal);
    println!("it loses {loss} lives, and usually {}", *USUAL_LOSS);
    assert!(loss > *USUAL_LOSS * 1.5);
}

/// Blue is played by the test.
fn by_hand() -> Game {
    let mut game = start(1, &[]);
    game.playtest.command(Command::by("blue", Action::Bot(false)));
    game
}

#[test]
fn the_bot_uses_every_part_of_the_level() {
    let games: Vec<_> = (1..=3).map(|seed| play_out(start(seed, &[("resources.lives.start", json!(200))]))).collect();
    let seen = |event: &str, field: &str| -> BTreeSet<String> {
        games.iter().flat_map(|game| game.events(event)).map(|it| it[field].as_str().unwrap().to_owned()).collect()
    };
    assert_eq!(seen("play", "card"), SHOP.iter().chain(&HAND).map(|card| card.to_string()).collect());
    assert!(
        ["keg", "slinger", "berserker", "sentinel", "warden", "hound"]
            .iter()
            .all(|it| seen("spawn", "kind").contains(*it))
    );
    assert!(seen("upgrade", "kind").contains("hero") && seen("upgrade", "kind").contains("bolt_tower"));
    assert_eq!(seen("capture", "team"), ["blue", "red"].map(String::from).into());
    for game in &games {
        assert_eq!((game.winner(), game.playtest.world().wave()), (Some("blue"), 20));
        assert!(game.is_set("crypt_cleared") && game.is_on("vault_door") && game.is_on("breach"));
    }
}

#[test]
fn doing_nothing_loses() {
    assert_eq!(play_out(by_hand()).winner(), Some("red"));
}

#[test]
fn the_towers_are_needed() {
    assert_is_needed(&[("levels.main.teams.blue.deck", json!(HAND))]);
}

#[test]
fn the_hand_of_cards_is_needed() {
    assert_is_needed(&[("levels.main.teams.blue.deck", json!(SHOP))]);
}

#[test]
fn what_the_nodes_pay_is_needed() {
    assert_is_needed(&[("buildings.mill.effects", json!([])), ("buildings.well.effects", json!([]))]);
}

#[test]
fn what_the_crypt_holds_is_needed() {
    assert_is_needed(&[("levels.main.blocks.crypt_door.wires", json!([]))]);
}

#[test]
fn with_no_towers_it_is_the_wardens_bodies_that_hold_the_crowd_at_the_gate() {
    let ticks_held = |collide: bool| {
        let changes =
            [("levels.main.teams.blue.deck", json!(HAND)), ("levels.main.collisions.enabled", json!(collide))];
        (1..=12).map(|seed| play_out(start(seed, &changes)).playtest.world().tick().0).sum::<u32>()
    };
    let (with, without) = (ticks_held(true), ticks_held(false));
    assert!(with > without * 5 / 4, "{with} ticks with collisions, and {without} without");
}

#[test]
fn the_horn_calls_one_wave_early_and_pays_for_it() {
    let mut game = by_hand();
    game.steer("blue", Steering::To([40.0, 8.0].into())).run(100);
    assert_eq!(game.column("wave", "number"), json!([1]));
    // The wave's own reward is 30.
    assert_eq!(game.metric("gold.blue"), 300.0 + 40.0 + 30.0);
}

#[test]
fn the_winch_drops_the_portcullis_and_a_crowd_piles_up_before_it() {
    let mut game = by_hand();
    // Wave 1 begins at 20 s, and its first ghouls are over the bridge 6 s later.
    game.tune("units.hero.weapons", json!([]));
    game.run(25 * 20).playtest.command(Command::by("blue", Action::Warp { at: [13.5, 5.5].into() }));
    let inside = |game: &Game| {
        let (units, red) = (game.playtest.world().units(), game.playtest.rules().teams.key("red").unwrap());
        (0..units.len()).map(|row| units.state(row)).filter(|unit| unit.team == red && unit.at.x > 12.0).count()
    };
    assert_eq!(inside(game.run(155)), 0);
    assert!(game.metric("collisions.contacts") >= 5.0);
    assert!(inside(game.run(100)) >= 10);
}
