//! From playing a card until its units are there.

use serde_json::json;

use crate::{
    assert_near,
    scenario::{Game, Scenario},
};

const POINT: [f32; 2] = [10.0, 10.0];

/// Blue holds a card called `card` with these fields, and one called `echo` that mirrors.
fn holding(card: &str) -> Scenario {
    Scenario::open_field()
        .with("units/imp", "(movement: (goal: stay))")
        .with("units/ogre", "(movement: (goal: stay))")
        .with("units/hut", "(body: (pinned: true), deploy_time: 1, weapons: [(effects: [damage()])])")
        .with("cards/card", &format!(r#"(resource: "elixir", {card})"#))
        .with("cards/echo", r#"(resource: "elixir", cost: 1, mirror: ())"#)
        .level("teams.blue.deck", json!(["card", "echo"]))
}

fn played(scenario: Scenario) -> Game {
    let mut game = scenario.start();
    game.play("blue", "card", POINT);
    game
}

#[test]
fn plays_wait_in_a_queue_and_are_paid_for_in_order_in_the_next_tick() {
    let mut game = holding(r#"cost: 2, effects: [spawn(unit: "imp")]"#).start();
    [3.0, 2.0, 1.0].iter().for_each(|&x| game.play("blue", "card", [x, 5.0]));
    assert_eq!(game.metric("elixir.blue"), 5.0);

    assert_eq!(game.run(1).metric("elixir.blue.spent"), 4.0);
    assert_eq!(game.column("refused", "reason"), json!(["not enough elixir"]));
    assert_eq!(game.run(30).entry_places("imp"), [[3.0, 5.0], [2.0, 5.0]]);
}

#[test]
fn a_unit_enters_a_second_after_its_card_was_played() {
    let mut game = holding(r#"effects: [spawn(unit: "imp")]"#).start();
    game.run(7).play("blue", "card", POINT);
    assert_eq!(game.run(40).ticks_of("spawn", "imp"), [27]);
}

#[test]
fn the_delay_and_the_stagger_are_the_same_times_at_any_tick_rate() {
    let scenario = holding(r#"effects: [spawn(unit: "imp", count: 3)]"#).level("tick_rate", json!(60));
    assert_eq!(played(scenario).run(90).ticks_of("spawn", "imp"), [60, 66, 72]);
}

#[test]
fn a_level_can_set_its_own_delay_and_stagger() {
    let scenario = holding(r#"effects: [spawn(unit: "imp", count: 2)]"#)
        .level("deployment", json!({"delay": 0.5, "stagger": 0.25}));
    assert_eq!(played(scenario).run(40).ticks_of("spawn", "imp"), [10, 15]);
}

#[test]
fn troops_come_a_tenth_of_a_second_apart_unless_the_card_says_otherwise() {
    for (stagger, ticks) in [("", [20, 22, 24]), ("stagger: 0.5,", [20, 30, 40]), ("stagger: 0,", [20, 20, 20])] {
        let mut game = played(holding(&format!(r#"{stagger} effects: [spawn(unit: "imp", count: 3)]"#)));
        assert_eq!(game.run(60).ticks_of("spawn", "imp"), ticks);
    }
}

#[test]
fn the_troops_of_a_mixed_card_form_one_queue() {
    let mut game = played(holding(r#"effects: [spawn(unit: "imp", count: 2), spawn(unit: "ogre", count: 2)]"#));
    game.run(40);
    assert_eq!([game.ticks_of("spawn", "imp"), game.ticks_of("spawn", "ogre")], [[20, 22], [24, 26]]);
}

#[test]
fn a_deploy_effect_strikes_the_point_once_as_the_first_troop_lands() {
    let card = r#"effects: [spawn(unit: "imp", count: 3, radius: 4), area(radius: 1, effects: [damage(amount: 70)])]"#;
    let mut game = played(holding(card));
    let [at_the_point, under_the_first] = [POINT, [10.0, 6.0]].map(|at| game.spawn("red", "dummy", at));
    // The twentieth tick completes the second, and the first troop is there from its end.
    assert_eq!(game.wounds(at_the_point, 60), [(19, 70.0)]);
    assert_eq!(game.health(under_the_first), 1000.0);
}

#[test]
fn a_landing_projectile_hits_the_point_once_as_the_first_troop_lands() {
    let shot = "projectile(effects: [area(radius: 1, effects: [damage(amount: 70)])])";
    let mut game = played(holding(&format!(r#"effects: [spawn(unit: "imp", count: 3, radius: 4), {shot}]"#)));
    let dummy = game.spawn("red", "dummy", POINT);
    assert_eq!(game.wounds(dummy, 60), [(19, 70.0)]);
}

#[test]
fn buildings_come_all_at_once_after_the_delay() {
    let mut game = played(holding(r#"effects: [spawn(unit: "hut", count: 3, radius: 2)]"#));
    assert_eq!(game.run(40).ticks_of("spawn", "hut"), [20, 20, 20]);
}

#[test]
fn all_the_parts_of_a_spell_act_at_once_after_the_delay() {
    let mut game = played(holding("effects: [area(effects: [damage(amount: 1)]), area(effects: [damage(amount: 2)])]"));
    let dummy = game.spawn("red", "dummy", POINT);
    assert_eq!(game.wounds(dummy, 40), [(19, 3.0)]);
}

/// Blue's home is ten tiles left of the point, which is twenty ticks of digging.
fn digging(tunnel: &str) -> Game {
    let scenario = holding(&format!(r#"effects: [spawn(unit: "mole", tunnel: (speed: 10, {tunnel}))]"#))
        .with("units/mole", r#"(movement: (goal: stay), deploy_time: 1, weapons: [(effects: [damage()])], on_death: [spawn(unit: "imp")])"#)
        .with("units/trap", "(weapons: [(range: 1, cooldown: 0.05, effects: [damage()])])")
        .level("teams.blue.home", json!([1, 5]));
    let mut game = scenario.start();
    game.play("blue", "card", [11.0, 5.0]);
    game
}

#[test]
fn a_digger_starts_at_home_and_comes_up_at_the_point_where_it_then_deploys() {
    let mut game = digging("");
    let dummy = game.spawn("red", "dummy", [12.0, 5.0]);
    assert_eq!(game.wound_ticks(dummy, 70), [59]);
    assert_eq!(game.entry_places("mole"), [[1.0, 5.0]]);
    assert_eq!(game.ticks_of("surface", "mole"), [39]);
    assert_eq!(game.place(game.entered("mole")[0].id), [11.0, 5.0].into());
}

#[test]
fn a_digger_neither_strikes_nor_is_struck_on_its_way() {
    let mut game = digging("");
    let trap = game.spawn("red", "trap", [5.0, 5.0]);
    game.run(50);
    assert_eq!([game.health(trap), game.health(game.entered("mole")[0].id)], [100.0, 100.0]);
}

#[test]
fn a_digger_can_become_a_building_on_arrival_and_that_is_no_death() {
    let mut game = digging(r#"becomes: "hut""#);
    let dummy = game.spawn("red", "dummy", [12.0, 5.0]);
    assert_eq!(game.wound_ticks(dummy, 70), [59], "the building takes its second to deploy");
    assert_eq!((game.ticks_of("spawn", "hut"), game.entry_places("hut")), (vec![40], vec![[11.0, 5.0]]));
    assert_eq!((game.metric("units.blue"), game.events("death")), (1.0, vec![]));
}

#[test]
fn the_deploy_effect_of_a_digging_card_waits_for_its_first_digger() {
    let card = r#"effects: [spawn(unit: "imp", count: 2, radius: 0, tunnel: (speed: 10)), area(radius: 2, effects: [damage()])]"#;
    let mut game = holding(card).level("teams.blue.home", json!([1, 5])).start();
    let dummy = game.spawn("red", "dummy", [12.0, 5.0]);
    game.play("blue", "card", [11.0, 5.0]);
    assert_eq!(game.wound_ticks(dummy, 70), [39]);
    assert_eq!(game.ticks_of("surface", "imp"), [39, 41]);
}

#[test]
fn a_digger_goes_by_way_of_a_waypoint_that_its_goal_lies_beyond() {
    for (via, detours) in [("(6, 17)", true), ("(6, 2)", false)] {
        let mut game = digging(&format!("via: [{via}]"));
        let mole = game.run(21).entered("mole")[0].id;
        let strays = (0..80).map(|_| (game.run(1).place(mole).y - 5.0).abs()).fold(0.0, f32::max);
        assert_near(strays, if detours { 12.0 } else { 0.0 }, 0.5);
        assert_eq!(game.place(mole), [11.0, 5.0].into());
    }
}

const TWO_FORMS: &str =
    r#"cost: 3, effects: [spawn(unit: "imp")], variants: [(needs: 6, cost: 5, effects: [spawn(unit: "ogre")])]"#;

#[test]
fn a_variant_is_chosen_by_the_elixir_held_before_paying() {
    // At 6 the team has only 1 left after paying, which must not matter.
    for (held, form, price) in [(5.9, "imp", 3.0), (6.0, "ogre", 5.0)] {
        let mut game = holding(TWO_FORMS).start();
        game.set_elixir("blue", held);
        game.play("blue", "card", POINT);
        assert_eq!(game.run(30).column("spawn", "kind"), json!([form]));
        assert_eq!(game.metric("elixir.blue.spent"), price);
    }
}

#[test]
fn a_mirror_repeats_the_last_other_card_a_level_higher_for_one_more_elixir() {
    let mut game = holding(r#"cost: 2, effects: [spawn(unit: "imp")]"#).team_level("blue", 1).start();
    game.set_elixir("blue", 10.0);
    ["card", "echo", "echo"].iter().for_each(|card| game.play("blue", card, POINT));
    assert_eq!(game.run(30).column("spawn", "hp"), json!([100, 200, 200]));
    assert_eq!(game.metric("elixir.blue.spent"), 2.0 + 3.0 + 3.0);
}

#[test]
fn a_mirror_repeats_the_form_that_the_card_had() {
    let mut game = holding(TWO_FORMS.replace("cost: 5", "cost: 1").as_str()).start();
    game.set_elixir("blue", 6.0);
    ["card", "echo"].iter().for_each(|card| game.play("blue", card, POINT));
    assert_eq!(game.run(30).column("spawn", "kind"), json!(["ogre", "ogre"]));
    assert_eq!(game.metric("elixir.blue.spent"), 1.0 + 2.0);
}

#[test]
fn a_mirror_never_costs_more_than_a_team_can_hold() {
    let mut game = holding("cost: 10").start();
    for card in ["card", "echo"] {
        game.set_elixir("blue", 10.0);
        game.play("blue", card, POINT);
    }
    assert_eq!(game.run(1).metric("elixir.blue.spent"), 20.0);
}

#[test]
fn a_mirror_with_nothing_to_repeat_is_refused_and_costs_nothing() {
    let mut game = holding("cost: 1").start();
    game.play_free("red", "card", POINT);
    game.play("blue", "echo", POINT);
    assert_eq!(game.run(1).column("refused", "reason"), json!(["there is no earlier card to repeat"]));
    assert_eq!(game.metric("elixir.blue.spent"), 0.0);
}
