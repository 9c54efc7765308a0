//! The building bot, on the `tower-defense` template and on levels that it has never seen.

use sandtable_content::template;
use sandtable_sim::{Action, Command};
use serde_json::json;

use crate::scenario::{Game, Scenario};

fn played_out(mut game: Game) -> Game {
    while game.playtest.world().outcome().is_none() {
        assert!(game.playtest.world().tick().0 < 20 * 720, "the match of seed {} does not end", game.playtest.seed());
        game.run(20);
    }
    game
}

fn route_length(game: &Game) -> usize {
    let (rules, terrain) = (game.playtest.rules(), game.playtest.world().terrain());
    let mut field = rules.field_to_exits(terrain);
    rules.spawnpoints.iter().map(|spawnpoint| field.route(terrain, spawnpoint.at).unwrap().count()).sum()
}

#[test]
fn the_bot_wins_main_on_most_seeds_and_both_mazes_and_upgrades() {
    let start = |seed| Game::new(template("tower-defense").unwrap(), seed);
    let games: Vec<_> = (1..=10).map(start).map(played_out).collect();
    let wins: Vec<_> = games.iter().filter(|game| game.winner() == Some("blue")).collect();
    assert!(wins.len() >= 6 && wins.iter().all(|game| game.events("upgrade").len() > 5));
    assert!(games.iter().all(|game| game.events("refused").is_empty()));
    assert!(games.iter().map(route_length).sum::<usize>() > route_length(&start(1)) * 10 * 5 / 4);
}

#[test]
fn doing_nothing_loses_every_level() {
    let source = template("tower-defense").unwrap();
    for level in source.ids(sandtable_content::Kind::Level) {
        let mut game = Game::of_level(source.clone(), level, 1);
        game.playtest.command(Command::by("blue", Action::Bot(false)));
        assert_eq!(played_out(game).winner(), Some("red"));
    }
}

/// Blue has 200 gold, and each tower costs 50.
fn shopping(flying: bool) -> Scenario {
    let card =
        |unit| format!(r#"(cost: 50, resource: "gold", placement: buildable_cell, effects: [spawn(unit: "{unit}")])"#);
    let tower =
        |targets| format!("(weapons: [(range: 1, effects: [damage()], targets: ({targets}))], body: (pinned: true))");
    Scenario::from_map(&["............", "............", "............", "S..........E"])
        .with("resources/gold", "(start: 200)")
        .with("units/raider", &format!("(movement: (), flying: {flying})"))
        .with("waves/raid", r#"(units: [(unit: "raider")])"#)
        .with("units/flak", &tower("ground: false"))
        .with("units/cannon", &tower("air: false"))
        .with("cards/flak", &card("flak"))
        .with("cards/cannon", &card("cannon"))
        .level("teams.blue", json!({"resources": ["gold"], "deck": ["flak", "cannon"], "bot": {}}))
        .level("wave_plan", json!({"team": "red", "waves": [{"wave": "raid"}]}))
}

#[test]
fn the_bot_buys_what_can_hit_the_coming_wave_and_puts_it_by_the_route() {
    for (flying, card) in [(true, "flak"), (false, "cannon")] {
        let mut game = shopping(flying).start();
        assert_eq!(game.run(150).column("play", "card"), json!([card, card, card, card]));
        assert!(game.events("play").iter().all(|play| play["y"].as_f64() >= Some(2.5)));
    }
}

#[test]
fn the_bot_builds_along_the_route_even_while_a_door_bars_it_or_both_sides_have_a_home() {
    let barred = shopping(false).block_at("door", [1.5, 0.5], json!({"door": {"size": [1, 4]}}), &[]);
    let homely = shopping(false).level("teams.blue.home", json!([11, 0])).level("teams.red.home", json!([0, 0]));
    for scenario in [barred, homely] {
        let plays = scenario.start().run(150).events("play");
        assert!(
            plays.len() == 4 && plays.iter().all(|play| play["card"] == "cannon" && play["y"].as_f64() >= Some(2.5))
        );
    }
}
