//! Plays a pack without a window, with a bot of its own: `cargo run -p sandtable-sim --example bot -- PACK.json`.

use sandtable_sim::{Action, Game, Source, Vec2};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let pack = std::env::args().nth(1).ok_or("name a pack")?;
    let mut game = Game::new(Source::open(pack)?, None, 1)?;
    let team = game.home_team().ok_or("the level has no teams")?.to_owned();
    // This bot only plays cards, so a team without any keeps its own.
    game.command(&team, Action::Bot(game.hand(&team).is_empty()));
    while game.ending().is_none() && game.tick() < 30 * 60 * game.tick_rate() {
        if let Some(action) = decide(&game, &team) {
            game.command(&team, action);
        }
        game.step();
    }
    println!("{:?} after {} ticks, hash {:016x}", game.ending(), game.tick(), game.hash());
    Ok(())
}

/// Once a second, plays the dearest card that it can, beside the enemy that has been there longest.
fn decide(game: &Game, team: &str) -> Option<Action> {
    let enemy = game.units().find(|unit| unit.team != team).filter(|_| game.tick().is_multiple_of(game.tick_rate()))?;
    let mut hand = game.hand(team);
    hand.sort_by(|a, b| game.project().cards[*b].cost.0.total_cmp(&game.project().cards[*a].cost.0));
    hand.into_iter().find_map(|card| {
        let near = (1..12).flat_map(|step| [Vec2::Y, Vec2::NEG_Y].map(|side| enemy.at + side * step as f32));
        let at = near.into_iter().find_map(|at| game.check_play(team, card, at).ok())?;
        Some(Action::Play { card: card.to_owned(), at, free: false })
    })
}
