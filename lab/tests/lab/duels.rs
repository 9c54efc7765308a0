use sandtable_content::Source;
use sandtable_lab::{
    Study,
    methods::{Bout, Design},
};
use serde_json::json;

use crate::{assert_says, plan, project, results, run};

/// All strike once a second from any distance. Ten peasants cost as much as a knight.
fn army() -> Source {
    let fighter = |health, damage| {
        format!("(health: {health}, movement: (), weapons: [(range: 50, effects: [damage(amount: {damage})])])")
    };
    let card = |unit, cost| format!(r#"(cost: {cost}, resource: "gold", effects: [spawn(unit: "{unit}")])"#);
    project(&[
        ("resources/gold", "()"),
        ("units/knight", &fighter(100, 20)),
        ("units/peasant", &fighter(20, 5)),
        ("units/squire", &fighter(60, 10)),
        ("units/rock", "(health: 500)"),
        ("units/stump", "(health: 500)"),
        ("cards/knight", &card("knight", 10)),
        ("cards/peasant", &card("peasant", 1)),
        ("cards/storm", r#"(cost: 10, resource: "gold", effects: [area(radius: 12, effects: [damage(amount: 30)])])"#),
        ("levels/main", "()"),
    ])
}

fn bout(study: &Study, own: usize, other: usize) -> Bout {
    let Design::Duel(duel) = &study.design else { panic!() };
    duel.bout(study.tallies(), own, other).unwrap()
}

#[test]
fn one_to_one_the_strongest_beats_everything_and_the_weakest_nothing() {
    let study = run(army(), json!({"method": {"unit_duel": {}}, "seeds": 3}));
    let expected = [("Knight (beats everything)", 100.0), ("Squire", 50.0), ("Peasant (beats nothing)", 0.0)];
    assert_eq!(results(&study), expected.map(|(label, rate)| (label.to_owned(), Some(rate))));
    assert_eq!([bout(&study, 0, 1).wins, bout(&study, 1, 0).losses], [3, 3]);
}

#[test]
fn a_card_with_variants_is_charged_for_the_form_that_fights() {
    let mut source = army();
    let variants = json!([{"cost": 5, "effects": [{"spawn": {"unit": "squire"}}]}]);
    source.set(&"cards.peasant.variants".into(), variants).unwrap();
    let duel = json!({"card_duel": {"equal_cost": true, "only": ["knight", "peasant"]}});
    assert_eq!(bout(&run(source, json!({"method": duel, "seeds": 1})), 1, 0).copies, [2, 1]);
}

#[test]
fn at_equal_cost_the_cheap_come_in_numbers() {
    let study = run(army(), json!({"method": {"unit_duel": {"equal_cost": true}}, "seeds": 2}));
    let Design::Duel(duel) = &study.design else { panic!() };
    assert_eq!(duel.left_out, ["Squire"]);
    // They deal 50, 45 and 40 in three seconds.
    assert_eq!((bout(&study, 1, 0).copies, bout(&study, 1, 0).wins), ([10, 1], 2));
    assert_says(study.to_csv().unwrap(), "peasant,knight,10,1,2,0,0,0,100,");
}

#[test]
fn a_spell_wins_if_it_clears_the_field() {
    let study = run(army(), json!({"method": {"card_duel": {"equal_cost": true}}, "seeds": 2}));
    assert_eq!([bout(&study, 2, 1).wins, bout(&study, 2, 0).losses], [2, 2]);
}

#[test]
fn two_that_cannot_hurt_each_other_are_unfinished() {
    let study = run(army(), json!({"method": {"unit_duel": {"only": ["rock", "stump"]}}, "seeds": 2}));
    assert_eq!((bout(&study, 0, 1).unfinished, bout(&study, 0, 1).win_rate()), (2, None));
    let mistyped = json!({"method": {"unit_duel": {"only": ["rock", "stmp"]}}});
    assert_says(plan(army(), mistyped).unwrap_err(), "did you mean `stump`?");
}

#[test]
fn every_pair_of_every_template_meets() {
    for (template, method) in
        [("arena", "card_duel"), ("arena", "unit_duel"), ("tower-defense", "unit_duel"), ("survivor", "unit_duel")]
    {
        let study = run(
            sandtable_content::template(template).unwrap(),
            json!({"method": {method: {}}, "seeds": 1, "time_limit": 1}),
        );
        for variant in 0..study.tallies().len() {
            let recipe = study.recipe(variant, 1).unwrap();
            let mut playtest = recipe.start;
            recipe.commands.into_iter().for_each(|(_, command)| playtest.command(command));
            playtest.step();
            let refusal =
                playtest.world().events().iter().find(|event| matches!(event, sandtable_sim::Event::Refused(_)));
            assert_eq!(refusal, None, "{template}");
        }
    }
}
