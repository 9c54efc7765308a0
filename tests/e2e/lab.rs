//! The Lab, through the command line and the real editor.

use egui::{Key, PointerButton};
use serde_json::{Value, json};

use crate::{binary::Shell, driver::Driver};

/// Both strike for 10 each second from the first tick. The guard has 55 HP, so it wins while the thug has 50 or less.
fn standoff() -> Shell {
    let shell = Shell::with_game("blank");
    std::fs::remove_dir_all(shell.path("game/experiments")).unwrap();
    for (unit, health) in [("guard", 55), ("thug", 45), ("whelp", 5)] {
        let text = format!("(health: {health}, weapons: [(range: 12, effects: [damage(amount: 10)])])");
        shell.write(&format!("game/units/{unit}.ron"), &text);
    }
    let level = r#"(layers: [(id: "ground")], teams: {"blue": (person: true), "red": ()},
        units: {"a": (unit: "guard", team: "blue", at: (4, 4)), "b": (unit: "thug", team: "red", at: (6, 4))},
        end_conditions: [(team: "blue", when: units_gone(), result: loses), (team: "red", when: units_gone(), result: loses)])"#;
    shell.write("game/levels/main.ron", level);
    shell
}

pub fn editor_on_standoff() -> (Shell, Driver) {
    let shell = standoff();
    let editor = Driver::open(shell.path("game").to_str().unwrap());
    (shell, editor)
}

#[test]
fn a_sweep_writes_a_row_for_each_match_that_agrees_with_run() {
    let shell = Shell::new();
    shell.ok(
        "sweep example:arena --vary units.imp.health=50..150:2 levels.main.teams.red.level=1,2 --seeds 2 -o sweep.csv",
    );
    let table = shell.read("sweep.csv");
    let rows: Vec<Vec<_>> = table.lines().map(|line| line.split(',').collect()).collect();
    assert_eq!(
        rows[0][..7],
        ["units.imp.health", "levels.main.teams.red.level", "seed", "outcome", "winner", "ticks", "hp.blue"]
    );
    assert_eq!((rows.len(), &rows[6][..3]), (9, &["150", "1", "2"][..]));
    let run =
        shell.ok("run example:arena --set units.imp.health=150 --set levels.main.teams.red.level=1 --seed 2 --json");
    let run: Value = serde_json::from_str(&run).unwrap();
    assert_eq!([run["winner"].as_str().unwrap(), &run["ticks"].to_string()], rows[6][4..6]);
    (6..rows[0].len()).for_each(|column| assert_eq!(run["metrics"][rows[0][column]].to_string(), rows[6][column]));

    assert!(
        shell
            .error("sweep example:arena --vary units.imp.helth=1..2:2 -o sweep.csv")
            .contains("did you mean `health`?")
    );
    assert_eq!(shell.read("sweep.csv"), table, "a sweep that cannot begin leaves the file alone");
    assert_eq!(shell.run("sweep example:arena --shard 0/3 -o sweep.csv").status, 2);
}

#[cfg(target_os = "linux")]
#[test]
fn the_manuals_shards_under_gnu_parallel_give_the_page_of_one_sweep() {
    let shell = standoff();
    shell.write("game/units/imp.ron", "()");
    let manual = include_str!("../../docs/lab.md");
    let script: Vec<_> = manual.lines().skip_while(|line| !line.starts_with("parallel ")).take(2).collect();
    let folder = std::path::Path::new(env!("CARGO_BIN_EXE_sandtable")).parent().unwrap();
    let mut bash = std::process::Command::new("bash");
    bash.args(["-ec", &script.join("\n")]).current_dir(shell.path("")).env("PARALLEL_HOME", shell.path(""));
    let output = bash.env("PATH", format!("{}:{}", folder.display(), std::env::var("PATH").unwrap())).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    shell.ok("sweep game --vary units.imp.health=60..120:4 --seeds 3 -o whole.csv");
    shell.ok("report whole.csv -o whole.html");
    assert!(
        shell.read("report.html") == shell.read("whole.html")
            && shell.read("whole.html").contains("12 matches at 4 points")
    );
}

#[test]
fn every_template_meets_its_expectations() {
    let shell = Shell::new();
    for template in sandtable_assets::template_names() {
        let verdicts = shell.ok(&format!("expect example:{template}"));
        assert!(verdicts.starts_with("ok") && !verdicts.contains("FAILED"), "{template}: {verdicts}");
    }
}

#[test]
fn expect_fails_when_an_expectation_does_and_tune_saves_its_answer() {
    let shell = standoff();
    assert!(shell.error("expect game").contains("no experiment of the project has an expectation"));
    shell.write("game/experiments/fair.ron", "(seeds: 3, expectations: [(at_least: 90)])");
    assert!(shell.ok("expect game").starts_with("ok     fair: Win rate of blue at least 90%: it is 100"));
    let failed = shell.run("expect game --set units.thug.health=70");
    assert!(failed.status == 1 && failed.stdout.starts_with("FAILED fair"));

    let tune = "tune game --vary units.guard.health=60..400 --outcome hp.blue --seeds 2 --apply --target";
    assert!(shell.run(&format!("{tune} 999")).stdout.contains("Out of reach"));
    assert_eq!(shell.ok("get game units.guard.health").trim(), "55");
    shell.ok(&format!("{tune} 123"));
    assert_eq!(shell.ok("get game units.guard.health").trim(), "173");
}

#[test]
fn a_slider_is_swept_by_a_right_click_and_a_point_is_watched() {
    let (_shell, mut editor) = editor_on_standoff();
    editor.click("Thug (unit)");
    editor.right_click("Health slider");
    editor.click("Sweep in the Lab");
    assert_eq!(editor.get("experiments.sweep_thug_health.method.sweep.vary.0.to"), json!(67.5));
    assert!(editor.shows("700 matches"));

    let plot = editor.control("Results of the sweep");
    editor.drag(&[plot.lerp_inside(egui::vec2(0.97, 0.5))], PointerButton::Primary);
    assert!(editor.shows("From the Lab: Thug › Health = 67.5, seed 1"));
    editor.scrub(1.0);
    assert!(editor.shows("Red wins") && editor.get("units.thug.health") == json!(45));

    editor.click("Thug (unit)");
    editor.set("Health", "40");
    assert!(editor.app().playtest().is_none());
    editor.click("Lab panel");
    assert!(editor.shows("from before your last change"));
}

#[test]
fn a_tuned_value_is_applied_as_one_step() {
    let (_shell, mut editor) = editor_on_standoff();
    editor.click("Lab panel");
    editor.choose("New in the Lab", "New Tune");
    editor.choose("Method › Tune › Fields › 1 › Path", "Guard › Health (unit)");
    editor.choose("Outcome", "Final HP of blue");
    editor.set("Method › Tune › Target", "20");
    editor.click("Run the experiment");
    assert!(editor.shows("Confirmed: Guard › Health = 70 gives 20"));
    editor.click("Apply");
    assert_eq!(editor.get("units.guard.health"), json!(70));
    assert!(!editor.shows("before your last change"), "the search would play the same matches");
    editor.press_ctrl(Key::Z);
    assert_eq!(editor.get("units.guard.health"), json!(55));
}

#[test]
fn a_duel_flags_the_extremes_and_a_cell_is_watched() {
    let (_shell, mut editor) = editor_on_standoff();
    editor.click("Lab panel");
    editor.choose("New in the Lab", "New Unit duel");
    editor.click("Run the experiment");
    assert!(
        editor.shows("Guard beats everything")
            && editor.shows("Whelp beats nothing")
            && editor.shows("Thug beats 1 of 2")
    );
    editor.click("Thug beats 1 of 2");
    assert!(editor.shows("units/thug.ron"), "a row's name shows it in the inspector");
    editor.click("Thug against Whelp: 10 wins, 0 lost, 0 drawn, 0 unfinished");
    editor.scrub(1.0);
    assert!(editor.shows("Thug wins"));
}

#[test]
fn an_expectation_is_made_checked_and_saved_in_the_editor() {
    let (shell, mut editor) = editor_on_standoff();
    editor.click("Lab panel");
    editor.choose("New in the Lab", "New Matches");
    editor.click("Add to Expectations");
    editor.choose("Expectations menu", "Check them all");
    assert!(editor.shows("Matches: fails") && editor.shows("Fails: Win rate of blue from 45% to 55%: it is 100"));
    editor.press(Key::Escape);
    editor.set("Expectations › 1 › At most", "100");
    assert!(editor.shows("Holds: Win rate of blue"));
    editor.press_ctrl(Key::S);
    assert!(shell.ok("expect game").starts_with("ok"));
}

#[test]
fn a_sweep_in_the_editor_gives_the_page_that_the_command_line_gives() {
    let (shell, mut editor) = editor_on_standoff();
    shell.write(
        "game/experiments/few.ron",
        r#"(seeds: 3, method: sweep(vary: [(path: "units.thug.health", from: 40, to: 70)]))"#,
    );
    editor.press_ctrl(Key::R);
    editor.click("Lab panel");
    editor.click("Run the experiment");
    editor.will_pick(shell.path("editor.html"));
    editor.click("Save a report as a web page");

    shell.ok("sweep game --experiment few -o rows.csv");
    shell.ok("report rows.csv -o rows.html");
    assert!(shell.read("editor.html") == shell.read("rows.html") && shell.read("rows.html").contains("21 matches"));
}
