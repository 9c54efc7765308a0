//! Where cards may be played.

use serde_json::json;

use crate::scenario::{Game, Scenario};

const OUTSIDE: &str = "that is outside the team's deploy area";
const CLOSED: &str = "no card may be played there";

/// Blue's side is the bottom half. Red's tower guards a pocket on the left, and has a closed yard.
fn halves() -> Game {
    halves_with_tower("")
}

fn halves_with_tower(fields: &str) -> Game {
    let card = |placement, unit| {
        format!(r#"(cost: 1, resource: "elixir", placement: {placement}, effects: [spawn(unit: "{unit}")])"#)
    };
    let regions = json!({
        "side": {"at": [0, 10], "size": [40, 10], "purpose": {"deploy": {"team": "blue"}}},
        "pocket": {"at": [0, 6], "size": [20, 4], "purpose": {"deploy": {"team": "blue", "once_fallen": "tower"}}},
        "yard": {"at": [4, 2], "size": [2, 2], "purpose": {"closed": {"while_standing": "tower"}}},
    });
    Scenario::proving_ground()
        .with("units/hut", "(radius: 1, body: (pinned: true))")
        .with("units/tower", &format!("(radius: 1, body: (pinned: true), {fields})"))
        .with("cards/troop", &card("own_side", "dummy"))
        .with("cards/building", &card("own_side", "hut"))
        .with("cards/raider", &card("open_ground", "dummy"))
        .with("cards/spell", &card("anywhere", "dummy"))
        .level("teams.blue.deck", json!(["troop", "building", "raider", "spell"]))
        .level("units.tower", json!({"unit": "tower", "team": "red", "at": [5, 3]}))
        .level("regions", regions)
        .start()
}

/// Plays a card for blue, and checks that it was paid for only if it was not refused.
#[track_caller]
fn refusal(game: &mut Game, card: &str, at: [f32; 2]) -> Option<String> {
    let spent = game.metric("elixir.blue.spent");
    game.log.clear();
    game.play("blue", card, at);
    let reason = game.run(1).column("refused", "reason")[0].as_str().map(str::to_owned);
    assert_eq!(game.metric("elixir.blue.spent") - spent, if reason.is_some() { 0.0 } else { 1.0 });
    reason
}

#[test]
fn a_troop_goes_on_its_own_side_only() {
    let mut game = halves();
    assert_eq!(refusal(&mut game, "troop", [30.0, 10.5]), None);
    assert_eq!(refusal(&mut game, "troop", [30.0, 9.5]).unwrap(), OUTSIDE);
    assert_eq!(refusal(&mut game, "raider", [30.0, 9.5]), None);
}

#[test]
fn the_whole_of_a_building_must_fit() {
    let mut game = halves();
    assert_eq!(refusal(&mut game, "building", [30.0, 10.5]).unwrap(), OUTSIDE);
    assert_eq!(refusal(&mut game, "building", [0.5, 15.0]).unwrap(), "that is off the map");
    assert_eq!(refusal(&mut game, "building", [30.0, 11.0]), None);
}

#[test]
fn a_fallen_tower_opens_its_pocket_and_no_more() {
    let mut game = halves();
    assert_eq!(refusal(&mut game, "troop", [10.0, 8.0]).unwrap(), OUTSIDE);
    game.cast("smite", [5.0, 3.0]).run(1);
    assert_eq!(refusal(&mut game, "troop", [10.0, 8.0]), None);
    assert_eq!(refusal(&mut game, "troop", [30.0, 8.0]).unwrap(), OUTSIDE);
}

#[test]
fn a_tower_that_transforms_has_not_fallen_until_its_new_form_has() {
    let mut game = halves_with_tower(r#"health: 20, transformation: (into: "hut")"#);
    assert_eq!(game.cast("hit", [5.0, 3.0]).run(1).events("transform").len(), 1);
    for _ in 0..3 {
        assert_eq!(refusal(&mut game, "troop", [10.0, 8.0]).unwrap(), OUTSIDE);
    }
    game.cast("smite", [5.0, 3.0]).run(1);
    assert_eq!(refusal(&mut game, "troop", [10.0, 8.0]), None);
}

#[test]
fn a_towers_yard_is_closed_to_all_but_spells_while_it_stands() {
    let mut game = halves();
    assert_eq!(refusal(&mut game, "raider", [4.5, 2.5]).unwrap(), CLOSED);
    assert_eq!(refusal(&mut game, "spell", [4.5, 2.5]), None);
    game.cast("smite", [5.0, 3.0]).run(1);
    assert_eq!(refusal(&mut game, "raider", [4.5, 2.5]), None);
}

#[test]
fn not_even_a_spell_goes_off_the_map() {
    for at in [[-0.1, 5.0], [5.0, 20.1], [f32::NAN, 5.0], [f32::INFINITY, 5.0]] {
        assert_eq!(refusal(&mut halves(), "spell", at).unwrap(), "that is off the map");
    }
}
