use serde_json::{Value, json};

use crate::binary::{Shell, finish};

#[test]
fn set_changes_what_get_prints_and_only_that_line() {
    let shell = Shell::with_game("tower-defense");
    let before = shell.read("game/units/imp.ron");
    shell.ok("set game units.imp.health=80.5 units.imp.name=300 levels.main.collisions.enabled=false");

    assert_eq!(
        shell.read("game/units/imp.ron"),
        before.replace("    health: 90,", "    name: \"300\",\n    health: 80.5,")
    );
    assert_eq!(shell.json("get game units")["imp"]["health"], 80.5);
    assert_eq!(shell.json("get game levels.main.collisions.enabled"), false);
}

#[test]
fn set_saves_all_of_its_values_or_none() {
    let shell = Shell::with_game("tower-defense");
    assert!(
        shell.error("set game units.imp.health=5 units.imp.radius=-1").contains("units.imp.radius: -1 is out of range")
    );
    assert!(
        shell.error("set game units.imp.health=5 cards.guards.resource=gems").contains("there is no resource `gems`")
    );
    assert!(shell.error("set example:blank project.name=x").contains("sandtable new"));
    assert_eq!(shell.json("get game units.imp.health"), 90);
}

#[test]
fn check_lists_every_problem_and_set_can_mend_one() {
    let shell = Shell::with_game("tower-defense");
    shell.write("game/units/imp.ron", "(\n  health: -1,\n  flyng: true,\n)");
    let output = shell.run("check game --json");
    let problems: Value = serde_json::from_str(&output.stdout).unwrap();

    assert_eq!(output.status, 1);
    assert_eq!(
        problems[1],
        json!({"severity": "error", "file": "units/imp.ron", "line": 3, "path": "units.imp.flyng", "message": "unknown field `flyng`; did you mean `flying`?"})
    );
    assert!(shell.error("run game").contains("units/imp.ron:2: error"));
    shell.ok("set game units.imp.health=9 units.imp.flyng=null");
    assert_eq!(shell.ok("check game"), "No problems.\n");
}

#[test]
fn a_wrong_call_exits_with_2_and_bad_input_with_1() {
    let shell = Shell::new();
    for call in [
        "run",
        "run example:blank --ticks soon",
        "set example:blank health",
        "new game --template nope",
        "render example:blank",
    ] {
        assert_eq!(shell.run(call).status, 2, "{call}");
    }
    for (call, cause) in [
        ("check nowhere", "nowhere: there is no such folder"),
        ("check .", "holds no project.ron"),
        ("run example:towerdefense", "did you mean `tower-defense`?"),
        ("run example:blank --level mian", "did you mean `main`?"),
        ("run example:blank --script none.jsonl", "none.jsonl"),
        ("get example:blank tiles.wall.soild", "did you mean `solid`?"),
        ("import map.png --into game", "map.png"),
    ] {
        assert!(shell.error(call).contains(cause), "{call}");
    }
    assert!(!shell.path("game").exists());
}

#[test]
fn run_reports_the_match_and_writes_its_events_and_metrics() {
    let shell = Shell::new();
    let script = [
        r#"{"tick": 2, "team": "red", "spawn": {"unit": "guard", "at": [10, 14], "count": 4, "spacing": 1}}"#,
        r#"{"tick": 0, "team": "blue", "play": {"card": "mortar", "at": [0.5, 0.5]}}"#,
        r#"{"tick": 3, "tune": {"path": "units.guard.health", "value": 50}}"#,
    ];
    shell.write("script.jsonl", &script.join("\r\n"));
    let report = shell.json("run example:tower-defense --ticks 5 --seed 4 --script script.jsonl --events events.jsonl --metrics metrics.csv --set resources.elixir.regeneration=2 --json");

    assert_eq!(
        ["level", "seed", "ticks", "outcome", "winner"].map(|key| &report[key]),
        [json!("main"), json!(4), json!(5), json!("unfinished"), json!(null)].each_ref()
    );
    assert_eq!(
        ["hp.red", "units.red", "elixir.blue"].map(|name| &report["metrics"][name]),
        [json!(200), json!(4), json!(8.5)].each_ref()
    );
    assert_eq!(
        report["units"][1],
        json!({"id": 2, "kind": "guard", "team": "red", "x": 9.5, "y": 13.5, "radius": 0.3, "hp": 50})
    );
    let events = shell.json_lines("events.jsonl");
    assert_eq!(
        [&events[1]["event"], &events[1]["reason"], &events[1]["command"]["team"]],
        ["refused", "that cell is solid", "blue"]
    );
    assert_eq!(
        events[5],
        json!({"tick": 2, "event": "spawn", "id": 5, "kind": "guard", "team": "red", "x": 10.5, "y": 14.5, "radius": 0.3, "hp": 220})
    );
    let table = shell.read("metrics.csv");
    assert!(
        table.starts_with("tick,hp.blue,hp.red,units.blue,units.red,elixir.blue,")
            && table.contains("\n2,300,880,1,4,8.3,"),
        "{table}"
    );
}

#[test]
fn the_bot_plays_unless_it_is_told_not_to_and_threads_change_nothing() {
    let shell = Shell::new();
    let report = shell.json("run example:tower-defense --json");
    assert_eq!([&report["outcome"], &report["winner"]], ["won", "blue"]);
    assert_eq!(shell.json("run example:tower-defense --threads 2 --json"), report);
    assert_eq!(shell.json("run example:tower-defense --no-bots --json")["winner"], "red");
}

#[test]
fn a_crowd_gives_the_same_report_on_one_thread_and_on_three() {
    let shell = Shell::new();
    let spawn = json!({"unit": "grunt", "at": [256, 256], "count": 5000, "spacing": 0.79});
    shell.write("crowd.jsonl", &json!({"tick": 0, "team": "horde", "spawn": spawn}).to_string());
    let run = |threads| {
        shell.json(&format!(
            "run example:survivor --level crowd --script crowd.jsonl --ticks 20 --threads {threads} --json"
        ))
    };
    let report = run(1);
    assert!(report["metrics"]["collisions.contacts"].as_u64() > Some(1000) && report == run(3));
}

#[test]
fn a_map_imported_into_a_new_folder_is_its_only_level_and_runs() {
    let shell = Shell::new();
    shell.draw_map("Cave.tmx", &["..#", "..."]);
    assert_eq!(shell.ok("import Cave.tmx --into game"), "cave\n");
    assert_eq!(shell.json("run game --ticks 1 --json")["level"], "cave");
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_display_the_editor_says_what_works_without_one() {
    let message = Shell::new().error("example:blank");
    assert!(message.contains("found no display") && message.contains("`sandtable check`"), "{message}");
}

#[test]
fn with_no_graphics_driver_render_says_what_to_install() {
    let output = finish(Shell::new().command("render example:blank -o a.png").env("WGPU_BACKEND", "noop"));
    assert!(output.status == 1 && output.stderr.contains("mesa-vulkan-drivers"), "{}", output.stderr);
}

#[test]
fn every_command_has_an_example_in_its_help_and_is_completed() {
    let shell = Shell::new();
    assert_eq!(shell.ok("--version"), concat!("sandtable ", env!("CARGO_PKG_VERSION"), "\n"));
    let (help, completions) = (shell.ok("--help"), shell.ok("completions fish"));
    let listed =
        help.lines().skip_while(|line| *line != "Commands:").skip(1).map_while(|line| line.split_whitespace().next());
    let names: Vec<_> = listed.filter(|name| *name != "help").collect();
    assert!(names.contains(&"sweep") && help.contains("Examples:"), "{help}");
    for name in names {
        assert!(shell.ok(&format!("{name} --help")).contains(&format!("Examples:\n  sandtable {name}")), "{name}");
        assert!(completions.contains(&format!("-a \"{name}\"")), "{name}");
    }
}
