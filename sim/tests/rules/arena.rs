//! Whole matches of the `arena` template, whose two sides have the same deck and towers.

use sandtable_sim::{Outcome, Playtest};

const DRAW: &str = "";

/// The winner of one match after another. Both bots are tactical, unless a team is named.
fn winners(random_team: Option<&str>) -> impl Iterator<Item = String> {
    let mut source = sandtable_content::template("arena").unwrap();
    if let Some(team) = random_team {
        source.set(&format!("levels.main.teams.{team}.bot.style").into(), "random").unwrap();
    }
    let arena = Playtest::new(source, None, 0).unwrap();
    (0..).map(move |seed| {
        let mut game = arena.restarted(seed);
        while game.world().outcome().is_none() {
            assert!(game.world().tick().0 < 20 * 600, "the match of seed {seed} does not end");
            game.step();
        }
        match game.world().outcome() {
            Some(Outcome::Won(team)) => game.rules().teams.id(*team).to_string(),
            Some(Outcome::Draw) => DRAW.to_owned(),
            other => panic!("the match of seed {seed} came to {other:?}"),
        }
    })
}

#[test]
#[ignore = "plays 2,000 matches"]
fn each_side_wins_half_of_the_decided_mirror_matches() {
    let decided: Vec<_> = winners(None).take(4000).filter(|winner| winner != DRAW).take(2000).collect();
    let blue = decided.iter().filter(|winner| *winner == "blue").count();
    println!("blue won {blue} of {}", decided.len());
    assert!(decided.len() == 2000 && (920..=1080).contains(&blue));
}

#[test]
fn the_tactical_bot_beats_the_random_one_four_times_in_five_from_either_side() {
    for (tactical, random) in [("blue", "red"), ("red", "blue")] {
        let wins = winners(Some(random)).take(100).filter(|winner| winner == tactical).count();
        println!("{tactical} won {wins} of 100");
        assert!(wins >= 80);
    }
}

#[test]
fn the_tactical_bot_finds_a_use_for_every_card() {
    let mut source = sandtable_content::template("arena").unwrap();
    let cards: Vec<_> = source.ids(sandtable_content::Kind::Card).map(|id| id.to_string()).collect();
    source.set(&"levels.main.teams.blue.deck".into(), cards.clone()).unwrap();
    let plays = (1..=40).flat_map(|seed| crate::scenario::Game::new(source.clone(), seed).run(20 * 180).events("play"));
    let played: Vec<_> = plays.filter(|play| play["team"] == "blue").map(|play| play["card"].clone()).collect();
    let unused: Vec<_> = cards.iter().filter(|&card| played.iter().filter(|it| *it == card).count() < 3).collect();
    assert!(unused.is_empty(), "{unused:?}");
}
