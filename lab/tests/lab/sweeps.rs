use std::{fs, path::Path, sync::atomic::Ordering};

use sandtable_lab::{Control, Study, report::Report, rows::Writer};
use serde_json::{Value, json};

use crate::{assert_says, finish, lottery, plan, run, standoff, values};

fn sweep(vary: Value, seeds: u32) -> Value {
    json!({"method": {"sweep": {"vary": vary}}, "seeds": seeds})
}

fn two_paths() -> Value {
    let vary = json!([{"path": "waves.draw.units.0.weight", "from": 0.5, "to": 2, "count": 4}, {"path": "units.guard.health", "values": ["30", "55"]}]);
    sweep(vary, 7)
}

fn write(
    file: &Path,
    source: sandtable_content::Source,
    experiment: Value,
    shard: &str,
    resumes: bool,
) -> anyhow::Result<Study> {
    let mut study = plan(source, experiment)?;
    let mut writer = Writer::open(file, &mut study, shard.parse().unwrap(), resumes)?;
    let study = study.into();
    Study::run(&study, &Control::default(), |study, (job, played)| writer.write(study, job, played))?;
    Ok(study.into_inner().unwrap())
}

#[test]
fn a_range_includes_both_ends_and_each_point_is_played_with_its_value() {
    let study = run(standoff(), sweep(json!([{"path": "units.thug.health", "from": 45, "to": 65, "count": 3}]), 2));
    assert_eq!(crate::results(&study)[2].0, "units.thug.health=65");
    assert_eq!(values(&study), [Some(100.0), Some(0.0), Some(0.0)]);
    let of = |name| {
        study
            .findings(&study.outcomes.named(name).unwrap())
            .iter()
            .map(|it| it.estimate.unwrap().value)
            .collect::<Vec<_>>()
    };
    assert_eq!(
        [of("draw_rate"), of("hp.red"), of("ticks")],
        [[0.0, 100.0, 0.0], [0.0, 0.0, 5.0], [81.0, 101.0, 101.0]]
    );
}

#[test]
fn a_win_rate_comes_out_at_the_true_odds() {
    let study = run(lottery(), sweep(json!([{"path": "waves.draw.units.0.weight", "values": ["1", "3"]}]), 400));
    for (finding, odds) in study.findings(&study.outcome).iter().zip([50.0, 75.0]) {
        assert!(finding.estimate.unwrap().contains(odds), "{finding:?}");
    }
}

#[test]
fn a_match_that_never_ends_is_unfinished_and_no_loss() {
    let mut experiment = sweep(json!([]), 50);
    experiment["time_limit"] = json!(4.5);
    // Only the weak enemy is beaten in time.
    let study = run(lottery(), experiment.clone());
    let finding = &study.findings(&study.outcome)[0];
    assert_eq!((finding.estimate.unwrap().value, finding.estimate.unwrap().count + finding.unfinished), (100.0, 50));
    assert!((15..35).contains(&finding.unfinished));
    experiment["time_limit"] = json!(1);
    assert_eq!(values(&run(lottery(), experiment)), [None]);
}

#[test]
fn threads_change_nothing_and_nor_does_stopping_and_going_on() {
    let alone = finish(plan(lottery(), two_paths()).unwrap(), 1);
    assert_eq!(finish(plan(lottery(), two_paths()).unwrap(), 5).tallies(), alone.tallies());

    let (study, control) = (plan(lottery(), two_paths()).unwrap().into(), Control::default());
    let stop_at_ten = |study: &Study| control.stop.fetch_or(study.progress()[0] == 10, Ordering::Relaxed);
    Study::run(&study, &control, |study, _| if stop_at_ten(study) { anyhow::bail!("stopped") } else { Ok(()) }).ok();
    let study = study.into_inner().unwrap();
    assert!((10..=11).contains(&study.progress()[0]) && !study.is_finished());
    assert_eq!(finish(study, 2).tallies(), alone.tallies());
}

#[test]
fn three_shards_equal_one_in_any_order() {
    let folder = tempfile::tempdir().unwrap();
    let [whole, a, b, c] = ["1/1", "1/3", "2/3", "3/3"].map(|shard| {
        let file = folder.path().join(shard.replace('/', "of"));
        write(&file, lottery(), two_paths(), shard, false).unwrap();
        file
    });
    let rows = |files: &[&Path]| {
        let texts = files.iter().map(|file| fs::read_to_string(file).unwrap());
        let mut rows: Vec<_> =
            texts.flat_map(|text| text.lines().skip(1).map(str::to_owned).collect::<Vec<_>>()).collect();
        rows.sort();
        rows
    };
    assert_eq!((rows(&[&whole]).len(), rows(&[&whole])), (4 * 2 * 7, rows(&[&a, &b, &c])));
    let report = Report::merge(&[&c, &a, &b]).unwrap();
    assert_eq!((report.to_html(), report.missing()), (Report::merge(&[&whole]).unwrap().to_html(), 0));

    let study = run(lottery(), two_paths());
    let rates: Vec<_> = report.tallies.iter().map(|tally| tally.estimate(&study.outcome).map(|it| it.value)).collect();
    assert_eq!(rates, values(&study));
    assert_says(Report::merge(&[&a, &b]).unwrap().to_html(), "18 matches are missing");
    assert_says(Report::merge(&[&a, &b, &a]).unwrap_err(), "is a shard given twice?");
}

#[test]
fn a_file_that_was_cut_anywhere_is_resumed_to_the_same_bytes() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("sweep.csv");
    let first = write(&file, lottery(), two_paths(), "2/2", false).unwrap();
    let whole = fs::read(&file).unwrap();
    for length in (0..whole.len()).step_by(97).chain([whole.len() - 1, whole.len()]) {
        fs::write(&file, &whole[..length]).unwrap();
        assert_eq!(write(&file, lottery(), two_paths(), "2/2", true).unwrap().tallies(), first.tallies());
        assert_eq!(fs::read(&file).unwrap(), whole, "cut at {length}");
    }
    let mut changed = lottery();
    changed.set(&"units.guard.weapons.0.cooldown".into(), 0.5).unwrap();
    for (source, shard) in [(changed, "2/2"), (lottery(), "1/2")] {
        assert_says(write(&file, source, two_paths(), shard, true).unwrap_err(), "another sweep, shard or version");
        assert_eq!(fs::read(&file).unwrap(), whole);
    }
}

#[test]
fn a_value_never_becomes_a_formula_or_markup() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("sweep.csv");
    write(
        &file,
        standoff(),
        sweep(json!([{"path": "units.thug.name", "values": ["=1+1", "<script>"]}]), 1),
        "1/1",
        false,
    )
    .unwrap();
    assert_says(fs::read_to_string(&file).unwrap(), "\\n'=1+1,1,won,blue,81,");
    let page = Report::merge(&[&file]).unwrap().to_html();
    assert!(page.contains("<td>=1+1</td>") && page.contains("&lt;script&gt;") && !page.contains("<script"));
}

#[test]
fn what_is_wrong_with_a_sweep_is_said_before_anything_is_played() {
    let range = |path, to, count| json!({"path": path, "from": 1, "to": to, "count": count});
    let cases = [
        (json!([range("units.thug.helth", 9, 3)]), "did you mean `health`?"),
        (json!([range("units.thugg.health", 9, 3)]), "did you mean `thug`?"),
        (json!([range("units.thug.radius", 999, 3)]), "out of range"),
        (json!([range("units.thug.flying", 9, 3)]), "is not a number"),
        (json!([range("units.thug.health", 9, 1)]), "at least 2 values"),
        (json!([range("units.thug.health", 9, 2), range("units.thug.health", 5, 2)]), "is varied twice"),
        (json!([range("units.thug.health", 9, 999), range("units.guard.health", 9, 999)]), "limit of 50000"),
        (json!([{"path": "levels.main.units.a.unit", "values": ["guard", "gaurd"]}]), "did you mean `guard`?"),
    ];
    cases.into_iter().for_each(|(vary, words)| assert_says(plan(standoff(), sweep(vary, 1)).unwrap_err(), words));
    assert_says(plan(standoff(), json!({"outcome": "winrate.blue"})).unwrap_err(), "did you mean `win_rate.blue`?");
}

#[test]
fn a_report_reads_numbers_as_a_spreadsheet_saves_them_and_never_guesses() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let report = |separator: &str, cells: [&str; 6]| {
        let header = ["units.imp.health", "seed", "outcome", "winner", "ticks", "hp.blue"];
        fs::write(&file, [header, cells].map(|row| row.join(separator)).join("\n")).unwrap();
        Report::merge(&[&file]).map_err(|error| format!("{error:#}"))
    };
    let plain = report(",", ["60.5", "1", "won", "blue", "900", "4716"]);
    assert!(plain.is_ok() && plain == report(";", ["60,5", "1,0", "won", "blue", "900", "4 716"]));
    let grouped = report(",", ["60.5", "1", "won", "blue", "900", "\"4,716\""]).unwrap_err();
    assert!(grouped.contains("row 2: column `hp.blue`: `4,716` could be 4.716 or 4716"), "{grouped}");
    let damaged = report(",", ["#REF!", "1", "won", "blue", "900", "4716"]).unwrap_err();
    assert!(damaged.contains("column `units.imp.health`: `#REF!` is not a number"), "{damaged}");
}
