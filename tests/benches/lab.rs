//! Sweeps and tables. With `SANDTABLE_CORPUS` set it also sweeps crforge's cards.

use std::path::Path;

use crate::timing::{median, milliseconds, time};
use sandtable_content::{Kind, Resolved, Source, import::import_as_project, template};
use sandtable_lab::{
    Control, Study,
    sheet::{self, Import},
};
use serde_json::{Value, json};

/// crforge at commit ba2774d, on one core of the same kind of machine.
const CRFORGE_MATCHES_PER_SECOND: f64 = 32.0;

pub fn main() {
    if let Some(corpus) = std::env::var_os("SANDTABLE_CORPUS") {
        let (_, cards) = import_as_project(&Path::new(&corpus).join("crforge/cards")).unwrap();
        let sweep = json!({"sweep": {"vary": [{"path": "units.knight.health", "from": 400, "to": 1000, "count": 4}]}});
        let [one, two] =
            [1, 2].map(|threads| matches_per_second(&cards, json!({"method": sweep, "seeds": 100}), threads));
        let [beside_crforge, beside_one] = [two / CRFORGE_MATCHES_PER_SECOND, two / one];
        println!("a sweep of crforge's cards: {one:.0} matches/s, and {two:.0} on two threads");
        println!("  {beside_crforge:.1}× crforge, and {beside_one:.2}× one thread");
        let duels = matches_per_second(&cards, json!({"method": {"card_duel": {"equal_cost": true}}, "seeds": 1}), 2);
        println!("each of its cards against each other: {duels:.0} duels/s on two threads");
    }
    [500, 5000].into_iter().for_each(table);
}

fn matches_per_second(source: &Source, experiment: Value, threads: usize) -> f64 {
    let control = Control { threads: threads.try_into().ok(), ..Control::default() };
    let mut matches = 0.0;
    let spent = time(|| {
        let study = Study::new(source.clone(), &serde_json::from_value(experiment).unwrap()).unwrap().into();
        let count = |study: &Study, _: (_, &_)| {
            matches = study.progress()[0] as f64;
            Ok(())
        };
        Study::run(&study, &control, count).unwrap();
    });
    matches / spent.as_secs_f64()
}

fn table(units: usize) {
    let mut source = template("arena").unwrap();
    let imp = source.written(&"units.imp".into()).unwrap().clone();
    (0..units).for_each(|number| source.set(&format!("units.imp_{number}").into(), imp.clone()).unwrap());
    let resolved = Resolved::new(&source);
    let export = || sheet::export(resolved.project(), Kind::Unit, b',').unwrap();
    let rows: String = (0..units).map(|number| format!("imp_{number},{},{}\n", 100 + number, number % 7)).collect();
    let import = |text: &str| {
        let import = || {
            Import::read(text, resolved.project(), None, false).unwrap().edits.applied_to(&source, &resolved).unwrap()
        };
        milliseconds(median((0..3).map(|_| time(import)).collect()))
    };
    println!(
        "{units} units: {} to export, {} to import that, and {} to import two new values for each",
        milliseconds(time(export)),
        import(&export()),
        import(&format!("id,health,shield\n{rows}"))
    );
}
