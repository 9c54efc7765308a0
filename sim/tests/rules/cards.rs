use serde_json::json;

use crate::{
    assert_near,
    scenario::{Game, Scenario},
};

fn shop() -> Scenario {
    Scenario::from_map(&["......", "..#~..", "......"])
        .with("units/tower", "(body: (pinned: true))")
        .with("cards/summon", r#"(cost: 3, resource: "elixir", effects: [spawn(unit: "dummy")])"#)
        .with(
            "cards/tower",
            r#"(cost: 1, resource: "elixir", placement: buildable_cell, effects: [spawn(unit: "tower")])"#,
        )
        .with("cards/rare", "()")
        .level("teams.blue.deck", json!(["summon", "tower"]))
}

#[test]
fn elixir_regenerates_to_its_cap_and_the_rest_is_wasted() {
    let mut game = shop().start();
    assert_near(game.run(40).metric("elixir.blue"), 7.0, 1e-9);
    assert_near(game.run(100).metric("elixir.blue"), 10.0, 1e-9);
    assert_near(game.metric("elixir.blue.wasted"), 2.0, 1e-9);
}

#[test]
fn a_card_is_paid_for_and_makes_its_unit_where_it_was_played() {
    let mut game = shop().start();
    game.play("blue", "summon", [4.25, 0.75]);
    game.run(40);
    assert_near(game.metric("elixir.blue"), 5.0 - 3.0 + 2.0, 1e-9);
    assert_eq!(game.metric("elixir.blue.spent"), 3.0);
    assert_eq!([game.column("spawn", "x"), game.column("spawn", "y")], [json!([4.25]), json!([0.75])]);
}

#[test]
fn an_illegal_play_is_refused_with_its_reason_and_costs_nothing() {
    for (card, at, reason) in [
        ("summon", [2.5, 1.5], "that cell is solid"),
        ("summon", [6.5, 1.5], "that is off the map"),
        ("tower", [3.5, 1.5], "nothing can be built on that cell"),
        ("rare", [0.5, 0.5], "that card is not in the hand"),
        ("sumon", [0.5, 0.5], "there is no card `sumon`; did you mean `summon`?"),
    ] {
        let mut game = shop().start();
        game.play("blue", card, at);
        assert_eq!(game.run(30).column("refused", "reason"), json!([reason]));
        assert_eq!([game.metric("elixir.blue.spent"), game.metric("units.blue")], [0.0, 0.0]);
    }
}

#[test]
fn a_card_can_be_played_on_the_very_tick_that_it_becomes_affordable() {
    let mut game = shop().start();
    game.play("blue", "summon", [0.5, 0.5]);
    game.run(19).play("blue", "summon", [0.5, 0.5]);
    game.run(1).play("blue", "summon", [0.5, 0.5]);
    game.run(1);
    assert_eq!(
        ["tick", "reason"].map(|field| game.column("refused", field)),
        [json!([19]), json!(["not enough elixir"])]
    );
    assert_eq!(game.column("play", "tick"), json!([0, 20]));
}

#[test]
fn a_tower_stands_in_the_middle_of_its_cell_and_no_second_one_fits_there() {
    let mut game = shop().start();
    for _ in 0..40 {
        game.play("blue", "tower", [0.1, 0.9]);
        game.play("blue", "tower", [0.8, 0.2]);
        game.run(1);
    }
    assert_eq!([game.column("spawn", "x"), game.column("spawn", "y")], [json!([0.5]), json!([0.5])]);
    assert!(
        game.column("refused", "reason")
            .as_array()
            .unwrap()
            .iter()
            .all(|reason| reason == "something already stands there")
    );
}

fn hand(game: &Game) -> Vec<String> {
    let rules = game.playtest.rules();
    let state = game.playtest.world().team(rules.teams.key("blue").unwrap());
    state.hand().iter().copied().chain(state.next_card()).map(|card| rules.cards.id(card).to_string()).collect()
}

#[test]
fn a_played_card_goes_to_the_back_and_the_next_takes_its_place() {
    let deck = ["a", "b", "c"];
    let scenario = deck.iter().fold(shop(), |scenario, card| scenario.with(&format!("cards/{card}"), "()"));
    let mut game = scenario.level("teams.blue.deck", json!(deck)).level("teams.blue.hand_size", json!(2)).start();
    let dealt = hand(&game);
    game.play("blue", &dealt[0], [0.5, 0.5]);
    assert_eq!(hand(game.run(1)), [&*dealt[2], &dealt[1], &dealt[0]]);
}

/// Deals two of `a`, `b` and `c`, and always offers `wall`.
fn shop_beside_a_hand() -> Scenario {
    let scenario = ["a", "b", "c"].iter().fold(shop(), |scenario, card| scenario.with(&format!("cards/{card}"), "()"));
    (scenario.with("cards/wall", "(always_on_offer: true)"))
        .level("teams.blue.deck", json!(["a", "b", "wall", "c"]))
        .level("teams.blue.hand_size", json!(2))
}

#[test]
fn a_card_that_is_always_on_offer_lies_before_the_hand_and_never_cycles() {
    for seed in 0..10 {
        let mut game = shop_beside_a_hand().start_with_seed(seed);
        let dealt = hand(&game);
        assert_eq!((&*dealt[0], dealt.len()), ("wall", 4));
        game.play("blue", "wall", [0.5, 0.5]);
        assert_eq!(hand(game.run(1)), dealt);
        game.play("blue", &dealt[1], [0.5, 0.5]);
        assert_eq!(hand(game.run(1)), ["wall", &dealt[3], &dealt[2], &dealt[1]]);
    }
}

#[test]
fn a_card_that_is_put_on_offer_during_play_leaves_the_dealt_cards() {
    let mut game = shop_beside_a_hand().start();
    game.tune("cards.c.always_on_offer", true);
    let mut cards = hand(game.run(1));
    cards[2..].sort();
    assert_eq!(cards, ["wall", "c", "a", "b"]);
}

#[test]
fn a_rarity_adds_levels_to_its_cards_and_to_a_mirror_of_them() {
    let mut game = (shop().team_level("blue", 1).with("rarities/epic", "(extra_levels: 1)"))
        .with("cards/champion", r#"(rarity: "epic", effects: [spawn(unit: "dummy")])"#)
        .with("cards/echo", "(mirror: ())")
        .start();
    ["summon", "champion", "echo"].iter().for_each(|card| game.play_free("blue", card, [0.5, 0.5]));
    game.run(30).tune("rarities.epic.extra_levels", 0);
    game.run(1).play_free("blue", "champion", [0.5, 0.5]);
    assert_eq!(game.run(30).column("spawn", "hp"), json!([1000, 2000, 3000, 1000]));
}

#[test]
fn the_bot_saves_up_for_the_dear_cards_of_its_hand_too() {
    let mut game = (shop().with("units/imp", "(movement: (goal: stay))"))
        .with("cards/cheap", r#"(cost: 1, resource: "elixir", effects: [spawn(unit: "imp")])"#)
        .with("cards/dear", r#"(cost: 8, resource: "elixir", effects: [spawn(unit: "imp")])"#)
        .level("teams.blue", json!({"resources": ["elixir"], "deck": ["cheap", "dear"], "bot": {}}))
        .start();
    let plays = game.run(2000).events("play");
    // It has had 105 elixir, and more than half of that is seven dear cards.
    assert!(plays.iter().filter(|play| play["card"] == "dear").count() >= 7);
    assert!(plays.iter().any(|play| play["card"] == "cheap"));
}

#[test]
fn a_refused_play_leaves_the_hand_as_it_was() {
    let mut game = shop().level("teams.blue.hand_size", json!(1)).start();
    let dealt = hand(&game);
    game.play("blue", &dealt[0], [2.5, 1.5]);
    assert_eq!(hand(game.run(1)), dealt);
}

#[test]
fn a_mirror_is_neither_in_the_first_hand_nor_the_first_card_drawn() {
    let scenario = shop()
        .with("cards/echo", "(mirror: ())")
        .level("teams.blue.deck", json!(["echo", "summon", "tower", "rare"]))
        .level("teams.blue.hand_size", json!(2));
    for seed in 0..20 {
        let mut dealt = hand(&scenario.start_with_seed(seed));
        dealt.sort();
        assert_eq!(dealt, ["rare", "summon", "tower"]);
    }
}

#[test]
fn a_boost_multiplies_regeneration_from_its_time_and_replaces_the_one_before() {
    let boosts =
        json!([{"resource": "elixir", "from": 1, "factor": 2}, {"resource": "elixir", "from": 2, "factor": 3}]);
    let mut game = shop().level("boosts", boosts).start();
    game.set_elixir("blue", 0.0);
    for held in [1.0, 3.0, 6.0] {
        assert_near(game.run(20).metric("elixir.blue"), held, 1e-6);
    }
}

#[test]
fn the_bot_builds_beside_the_road_and_not_on_it() {
    let scenario = Scenario::from_map(&[
        "............",
        "............",
        "............",
        "............",
        "............",
        "S..........E",
    ])
    .with("units/tower", "(body: (pinned: true), weapons: [(range: 2, effects: [damage()])])")
    .with("units/runner", "(movement: ())")
    .with(
        "cards/tower",
        r#"(cost: 4, resource: "elixir", placement: buildable_cell, effects: [spawn(unit: "tower")])"#,
    );
    let mut game = scenario.level("teams.blue.deck", json!(["tower"])).level("teams.blue.bot", json!({})).start();
    let rows = game.run(300).column("spawn", "y");
    assert!(
        rows.as_array().unwrap().len() >= 4 && rows.as_array().unwrap().iter().all(|y| y == 4.5 || y == 3.5),
        "{rows}"
    );
}
