//! The Lab's rules, on small projects whose answers can be worked out by hand.

mod duels;
mod intervals;
#[path = "../../../tests/seeded.rs"]
mod seeded;
mod sheets;
mod studies;
mod sweeps;

use sandtable_content::{Source, defs::Experiment};
use sandtable_lab::{Control, Study};
use serde_json::{Value, json};

fn project(files: &[(&str, &str)]) -> Source {
    let files = files.iter().map(|(name, text)| (format!("{name}.ron"), text.as_bytes()));
    Source::from_files(files.chain([("project.ron".to_owned(), &b"()"[..])]))
}

/// Each second, both sides strike for 10 from the first tick on. Blue has 55 HP, and red 45, so blue wins with its fifth blow.
fn standoff() -> Source {
    let fighter = |health| format!("(health: {health}, weapons: [(effects: [damage(amount: 10)])])");
    project(&[
        ("units/guard", &fighter(55)),
        ("units/thug", &fighter(45)),
        ("units/unused", &fighter(7)),
        (
            "levels/main",
            r#"(teams: {"blue": (person: true), "red": ()},
            units: {"a": (unit: "guard", team: "blue", at: (1, 1)), "b": (unit: "thug", team: "red", at: (2, 1))},
            end_conditions: [(team: "blue", when: units_gone(), result: loses), (team: "red", when: units_gone(), result: loses)])"#,
        ),
    ])
}

/// One wave of one unit, which is the weak one, whom blue beats, with the chance of its weight. The other has a weight of 1.
fn lottery() -> Source {
    let mut source = standoff();
    let changes = [
        ("units.unused.health", json!(1000)),
        ("waves.draw", json!({"units": [{"unit": "thug"}, {"unit": "unused"}], "spawn_window": 0})),
        ("levels.main.units.b", Value::Null),
        ("levels.main.spawnpoints.s", json!({"at": [2, 1]})),
        (
            "levels.main.wave_plan",
            json!({"team": "red", "waves": [{"wave": "draw"}], "start": 0, "last_wave": 1, "base_amount": 1}),
        ),
    ];
    changes.into_iter().for_each(|(path, value)| source.set(&path.into(), value).unwrap());
    source
}

fn plan(source: Source, experiment: Value) -> anyhow::Result<Study> {
    Study::new(source, &serde_json::from_value::<Experiment>(experiment).unwrap())
}

fn finish(study: Study, threads: usize) -> Study {
    let study = study.into();
    Study::run(&study, &Control { threads: threads.try_into().ok(), ..Control::default() }, |_, _| Ok(())).unwrap();
    study.into_inner().unwrap()
}

fn run(source: Source, experiment: Value) -> Study {
    finish(plan(source, experiment).unwrap(), 2)
}

/// Each finding's label and value.
fn results(study: &Study) -> Vec<(String, Option<f64>)> {
    study
        .findings(&study.outcome)
        .into_iter()
        .map(|finding| (finding.label, finding.estimate.map(|it| it.value)))
        .collect()
}

fn values(study: &Study) -> Vec<Option<f64>> {
    results(study).into_iter().map(|(_, value)| value).collect()
}

#[track_caller]
fn assert_says(message: impl std::fmt::Debug, words: &str) {
    assert!(format!("{message:?}").contains(words), "{message:?}");
}
