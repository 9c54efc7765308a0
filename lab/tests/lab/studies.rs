//! Tuning, sensitivity, decks and expectations.

use sandtable_content::Source;
use sandtable_lab::methods::{Answer, Design};
use serde_json::{Value, json};

use crate::{assert_says, lottery, plan, results, run, standoff};

fn tuned(source: Source, outcome: &str, target: f64, fields: &[(&str, f64, f64)], seeds: u32) -> Answer {
    let fields: Vec<_> = fields.iter().map(|(path, from, to)| json!({"path": path, "from": from, "to": to})).collect();
    let study = run(
        source,
        json!({"method": {"tune": {"target": target, "fields": fields}}, "outcome": outcome, "seeds": seeds}),
    );
    let Design::Tune(search) = &study.design else { panic!() };
    assert_eq!(study.progress()[0], study.progress()[1]);
    assert_eq!(study.recipe(0, 1).unwrap().start.seed(), u64::from(seeds) + 1, "the answer is tested on fresh seeds");
    search.answer().unwrap().clone()
}

fn numbers(answer: &Answer) -> Vec<f64> {
    answer.probe().unwrap().settings.iter().map(|(_, value)| value.as_f64().unwrap()).collect()
}

#[test]
fn tuning_finds_the_weight_that_gives_the_wanted_odds() {
    // Blue wins w in w + 1, so 60% needs 1.5.
    let answer = tuned(lottery(), "", 60.0, &[("waves.draw.units.0.weight", 0.0, 10.0)], 1000);
    assert!(matches!(answer, Answer::Confirmed(_)) && (1.3..1.7).contains(&numbers(&answer)[0]), "{answer:?}");
}

#[test]
fn fields_that_work_against_each_other_are_moved_opposite_ways() {
    let fields = [("waves.draw.units.0.weight", 1.0, 9.0), ("waves.draw.units.1.weight", 1.0, 9.0)];
    let answer = tuned(lottery(), "", 20.0, &fields, 500);
    let [weak, strong] = numbers(&answer)[..] else { panic!() };
    assert!((1.6..2.4).contains(&weak) && (weak + strong - 10.0).abs() < 0.02, "{answer:?}");
}

#[test]
fn a_whole_number_is_tuned_to_the_nearer_of_its_neighbours() {
    // The fifth blow falls after 4 s, which is in tick 5 at one a second, and in tick 9 at two.
    let answer = tuned(standoff(), "ticks", 8.5, &[("levels.main.tick_rate", 1.0, 4.0)], 2);
    assert_eq!(numbers(&answer), [2.0], "{answer:?}");
}

#[test]
fn a_target_that_no_value_meets_is_said_to_be_so() {
    let answer = tuned(lottery(), "", 90.0, &[("waves.draw.units.0.weight", 0.0, 1.0)], 100);
    assert!(
        matches!(answer, Answer::OutOfReach(_)) && answer.settings().is_none() && numbers(&answer) == [1.0],
        "{answer:?}"
    );
    // Blue wins all or none.
    assert!(matches!(tuned(standoff(), "", 50.0, &[("units.thug.health", 10.0, 100.0)], 20), Answer::Unconfirmed(_)));
}

#[test]
fn any_outcome_can_be_tuned() {
    // Blue takes five blows of 10.
    assert_eq!(numbers(&tuned(standoff(), "hp.blue", 123.0, &[("units.guard.health", 60.0, 400.0)], 2)), [173.0]);
}

#[test]
fn sensitivity_ranks_the_fields_that_the_level_uses() {
    let study = run(standoff(), json!({"method": {"sensitivity": {"step": 0.05}}, "outcome": "hp.blue", "seeds": 2}));
    let expected = [
        ("units.guard.health: 52.25 to 57.75", 5.5),
        ("units.thug.weapons.0.effects.0.damage.amount: 9.5 to 10.5", -5.0),
        ("units.guard.weapons.0.effects.0.damage.amount: 9.5 to 10.5", 0.0),
        ("units.thug.health: 42.75 to 47.25", 0.0),
    ];
    assert_eq!(results(&study), expected.map(|(label, change)| (label.to_owned(), Some(change))));
}

#[test]
fn a_field_that_changes_nothing_shows_no_luck() {
    let study = run(lottery(), json!({"method": {"sensitivity": {"paths": ["units.*.exit_cost"]}}, "seeds": 30}));
    let findings = study.findings(&study.outcome);
    assert_eq!(findings.len(), 3);
    assert!(findings.iter().all(|finding| finding.estimate.is_some_and(|it| [it.low, it.high] == [0.0, 0.0])));
    let mistyped = json!({"method": {"sensitivity": {"paths": ["units.*.helth"]}}});
    assert_says(plan(lottery(), mistyped).unwrap_err(), "did you mean `health`?");
}

#[test]
fn a_deck_is_played_without_each_card_and_with_each_other() {
    let mut source = standoff();
    let spell = |amount| json!({"placement": "anywhere", "effects": [{"area": {"radius": 99, "effects": [{"damage": {"amount": amount}}]}}]});
    let changes = [
        ("units.thug.health", json!(500)),
        ("cards.doom", spell(1000)),
        ("cards.fizzle", spell(0)),
        ("levels.main.teams.blue.deck", json!(["doom"])),
        ("levels.main.teams.blue.bot", json!({"style": "random", "think_time": 0.05})),
    ];
    changes.into_iter().for_each(|(path, value)| source.set(&path.into(), value).unwrap());
    let study = run(source, json!({"method": {"deck": {}}, "seeds": 6}));
    assert_eq!(results(&study), [("Doom (in the deck)".to_owned(), Some(100.0)), ("Fizzle".to_owned(), Some(0.0))]);
}

#[test]
fn an_expectation_must_hold_at_every_point() {
    let verdicts = |expectations: Value| {
        let sweep = json!({"sweep": {"vary": [{"path": "units.thug.health", "values": ["45", "65"]}]}});
        let study = run(standoff(), json!({"method": sweep, "seeds": 4, "expectations": expectations}));
        study.verdicts().unwrap().iter().map(|verdict| (verdict.is_met(), verdict.to_string())).collect::<Vec<_>>()
    };
    assert_eq!(
        verdicts(json!([{"at_least": 45}, {"outcome": "seconds", "at_least": 4, "at_most": 6}])),
        [
            (false, "Win rate of blue at least 45%: units.thug.health=65 is 0 (0 to 49)".to_owned()),
            (true, "Length from 4 s to 6 s".to_owned())
        ]
    );
    assert_says(plan(standoff(), json!({"expectations": [{}]})).unwrap_err(), "give it a least or a most");
}
