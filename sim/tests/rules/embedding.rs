use sandtable_content::template;
use sandtable_sim::{Action, Game, Refusal, Source, Vec2};
use serde_json::json;

fn armed() -> Source {
    let mut source = template("tower-defense").unwrap();
    source.add_mod(&template("armory").unwrap(), "").unwrap();
    source
}

fn play(game: &mut Game, card: &str, at: Vec2) {
    game.command("blue", Action::Play { card: card.into(), at, free: false });
    game.step();
}

#[test]
fn a_mods_towers_come_after_the_shops_own_cheapest_first() {
    let mut source = armed();
    let game = Game::new(source.clone(), None, 1).unwrap();
    assert!(game.hand("blue").ends_with(&["bastion", "armory:mine", "armory:repeater"]));
    assert!(game.hand("red").is_empty());

    source.set(&"levels.main.teams.blue.hand_size".into(), 30).unwrap();
    assert!(!Game::new(source, None, 1).unwrap().hand("blue").contains(&"armory:mine"));
}

#[test]
fn a_game_is_played_by_ids_and_a_clone_is_a_saved_game() {
    let mut game = Game::new(armed(), None, 1).unwrap();
    game.command("blue", Action::Bot(false));
    let (gold, place) = (game.resource("blue", "gold").unwrap(), Vec2::new(4.5, 3.5));
    play(&mut game, "armory:mine", place);
    assert_eq!(game.resource("blue", "gold"), Some(gold - 70.0));
    assert!(game.events().any(|event| event["event"] == "play" && event["card"] == "armory:mine"));
    assert_eq!(game.check_play("blue", "barricade", place), Err(Refusal::Occupied));

    let mut saved = game.clone();
    let mut kinds = std::collections::BTreeSet::new();
    for _ in 0..600 {
        game.step();
        saved.step();
        kinds.extend(game.units().filter(|unit| unit.at == place).map(|unit| unit.kind.to_owned()));
    }
    assert_eq!(saved.hash(), game.hash());
    assert_eq!(kinds.len(), 2, "the mine goes off, and leaves a spent one: {kinds:?}");
}

#[test]
fn sounds_are_heard_and_change_nothing() {
    let mut source = armed();
    let mut silent = Game::new(source.clone(), None, 1).unwrap();
    source.set(&"cards.barricade.effects.1".into(), json!({"sound": {"sound": "horn.ogg", "volume": 0.5}})).unwrap();
    source.set(&"cards.barricade.sound".into(), "coin.ogg").unwrap();
    source.set(&"units.barricade.sounds.enter".into(), "pop.wav").unwrap();
    let (mut game, mut heard) = (Game::new(source, None, 1).unwrap(), Vec::new());
    for game in [&mut silent, &mut game] {
        game.command("blue", Action::Bot(false));
        game.step();
        play(game, "barricade", Vec2::new(4.5, 3.5));
    }
    for _ in 0..3 {
        heard.extend(game.sounds().map(|(name, volume)| format!("{} {volume}", name.0)));
        game.step();
        silent.step();
    }
    heard.sort();
    assert_eq!(heard, ["coin.ogg 1", "horn.ogg 0.5", "pop.wav 1"]);
    assert_eq!(game.hash(), silent.hash());
}

#[test]
fn beside_a_hand_only_a_mods_towers_that_are_always_on_offer_join_the_shop() {
    let is_on_sale = |source: &sandtable_content::Source| {
        let game = Game::new(source.clone(), None, 1).unwrap();
        game.check_play("blue", "armory:mine", Vec2::new(4.5, 3.5)).is_ok()
    };
    let mut source = armed();
    source.set(&"levels.main.teams.blue.hand_size".into(), 50).unwrap();
    source.set(&"cards.barricade.always_on_offer".into(), true).unwrap();
    assert!(!is_on_sale(&source));
    source.set(&"cards.armory:mine.always_on_offer".into(), true).unwrap();
    assert!(is_on_sale(&source));
}
