//! Bots on a graph, and the template that they play.

use sandtable_content::template;
use serde_json::json;

use super::line;
use crate::scenario::Game;

const HALF_AN_HOUR: u32 = 30 * 60 * 20;

fn play_out(mut game: Game) -> Game {
    while game.playtest.world().outcome().is_none() && game.playtest.world().tick().0 < HALF_AN_HOUR {
        game.run(20);
    }
    game
}

#[test]
fn the_template_starts_capitals_with_a_hundred_troops_and_neutral_nodes_with_twenty_five() {
    let game = Game::new(template("conquest").unwrap(), 1);
    for team in ["red", "blue", "green", "yellow"] {
        assert_eq!(
            ["troops", "nodes", "production"].map(|name| game.metric(&format!("{name}.{team}"))),
            [100.0, 1.0, 10.0]
        );
    }
    assert_eq!([game.metric("nodes.neutral"), game.metric("troops.neutral")], [60.0, 1500.0]);
}

#[test]
fn bots_expand_build_and_finish_their_matches_within_half_an_hour() {
    for level in ["main", "duel"] {
        let games: Vec<Game> =
            (1..=20).map(|seed| play_out(Game::of_level(template("conquest").unwrap(), level, seed))).collect();
        assert!(games.iter().filter(|game| game.winner().is_some()).count() >= 19, "{level}");
        assert!(games.iter().any(|game| game.winner() != games[0].winner()), "the seed matters in {level}");
        let built = games[0].column("build", "building");
        assert!(["factory", "power_plant"].iter().all(|kind| built.as_array().unwrap().contains(&json!(kind))));
    }
}

#[test]
fn the_tactical_bot_beats_the_random_one() {
    let mut source = template("conquest").unwrap();
    source.set(&"levels.duel.teams.blue.bot.style".into(), "random").unwrap();
    for seed in 1..=5 {
        assert_eq!(play_out(Game::of_level(source.clone(), "duel", seed)).winner(), Some("red"));
    }
}

#[test]
fn a_bot_plays_the_same_whatever_lies_beyond_its_fog() {
    let opening = |hidden: &str| {
        let mut game = line(&["red 300 capital", "neutral 25", "neutral 25", "neutral 25", hidden, "blue 1 capital"])
            .level("teams.red.bot", json!({}))
            .start();
        (0..12).map(|_| game.run(10).view_of("red")).collect::<Vec<_>>()
    };
    let views = opening("blue 1");
    assert!(views.iter().any(|view| !view.armies.is_empty()));
    assert_eq!(views, opening("blue 90000 factory"));
}
