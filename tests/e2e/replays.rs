//! Recording a match, checking it, and opening it in the editor.

use serde_json::{Value, json};

use crate::{binary::Shell, driver::Driver};

/// Blue builds a mortar, and is refused a second on the same cell.
fn recorded() -> Shell {
    let shell = Shell::with_game("tower-defense");
    let play = r#"{"tick": 250, "team": "blue", "play": {"card": "mortar", "at": [3.5, 4.5]}}"#;
    shell.write("moves.jsonl", &format!("{play}\n{play}\n"));
    shell.ok("run game --script moves.jsonl --seed 5 --record match.replay");
    shell
}

fn error_after(shell: &Shell, edit: impl FnOnce(&mut Value)) -> String {
    let mut replay: Value = serde_json::from_str(&shell.read("match.replay")).unwrap();
    edit(&mut replay);
    shell.write("edited.replay", &replay.to_string());
    shell.error("verify edited.replay")
}

#[test]
fn a_replay_may_be_larger_than_any_one_file_of_its_project() {
    let shell = recorded();
    let padding = " ".repeat(sandtable_content::limits::FILE_BYTES as usize);
    shell.write("large.replay", &(shell.read("match.replay") + &padding));
    assert!(shell.ok("verify large.replay").starts_with("verified"));
}

#[test]
fn a_recorded_match_verifies_by_itself_and_against_its_project_only() {
    let shell = recorded();
    let run: Value = serde_json::from_str(&shell.ok("run game --script moves.jsonl --seed 5 --json")).unwrap();
    let verdict = format!(
        "verified: main, seed 5: Red wins after {} ticks, hash {}",
        run["ticks"],
        run["hash"].as_str().unwrap()
    );
    assert_eq!(shell.ok("verify match.replay"), format!("{verdict}\nno sandbox commands were used\n"));

    shell.write(
        "game/units/imp.ron",
        &format!("// a note\n{}", shell.read("game/units/imp.ron").replacen('(', "(shield: 0,", 1)),
    );
    shell.ok("verify match.replay --against game");
    shell.write("game/levels/main/ground.0.tiles", "grass\n");
    assert!(shell.error("verify match.replay --against game").contains("differ at levels/main/ground.0.tiles"));
    shell.ok("run example:tower-defense --set units.imp.health=1 --ticks 9 --record easy.replay");
    assert!(shell.error("verify easy.replay --against example:tower-defense").contains("differ at units.imp.health"));
}

#[test]
fn sandbox_commands_are_named() {
    let shell = Shell::new();
    let cheats = [
        r#""tune": {"path": "units.imp.health", "value": 1}"#,
        r#""team": "blue", "play": {"card": "ogre", "at": [3.5, 20], "free": true}"#,
        r#""team": "red", "bot": false"#,
    ];
    for cheat in cheats {
        shell.write("cheat.jsonl", &format!(r#"{{"tick": 0, {cheat}}}"#));
        shell.ok("run example:arena --script cheat.jsonl --ticks 10 --record match.replay");
        assert!(shell.ok("verify match.replay").contains(r#"used, the first being {"tick":0,"#), "{cheat}");
    }
}

#[test]
fn a_replay_that_lies_is_caught_at_its_tick() {
    let shell = recorded();
    let caught = |edit: &dyn Fn(&mut Value), message: &str| {
        let error = error_after(&shell, edit);
        assert!(error.contains(message) && error.contains("edited"), "{error}");
    };
    caught(
        &|replay| replay["commands"][1]["play"]["at"] = json!([0.5, 0.5]),
        "tick 250: an illegal command: that cell is solid",
    );
    caught(&|replay| replay["commands"][1]["play"]["at"] = json!([4.5, 4.5]), "tick 400: a wrong hash");
    caught(&|replay| replay["hashes"] = json!([]), "tick 200: a wrong hash: the replay has none");
    caught(&|replay| replay["seed"] = json!(6), "tick 200: a wrong hash");
    caught(&|replay| replay["result"]["winner"] = json!("blue"), "a wrong result: the replay says won by blue");
    caught(&|replay| replay["result"]["hash"] = json!("0"), "a wrong hash: the replay has 0,");
    caught(&|replay| replay["commands"][1] = json!({"tick": 1, "fly": 1}), "command 2: unknown command `fly`");
    caught(&|replay| replay["files"]["text"]["project.ron"] = json!("()"), "plays as recorded, but");
    let late = json!({"tick": 99_999, "team": "blue", "bot": true});
    caught(&|replay| replay["commands"].as_array_mut().unwrap().push(late.clone()), "tick 99999: an illegal command");
}

#[test]
fn a_replay_that_cannot_be_checked_says_why() {
    let shell = recorded();
    assert!(error_after(&shell, |replay| replay["rules_version"] = json!(0)).contains("under version 0 of the rules"));
    assert!(error_after(&shell, |replay| replay["sandtable_replay"] = json!(9)).contains("use a newer Sandtable"));
    assert!(
        error_after(&shell, |replay| replay["result"]["ticks"] = json!(u32::MAX)).contains("past the limit of 1000000")
    );
    assert!(error_after(&shell, |replay| replay["level"] = json!("moon")).contains("there is no level `moon`"));
    assert!(
        error_after(&shell, |replay| replay["files"]["base64"]["art/../../x.png"] = json!(""))
            .contains("no path within a project")
    );
    assert!(shell.error("verify match.replay --max-seconds 0").contains("stopped at tick 0"));
    assert!(shell.error("verify moves.jsonl").contains("moves.jsonl: this is not a Sandtable replay"));
    shell.write("short.replay", &shell.read("match.replay")[..2000]);
    assert!(shell.error("verify short.replay").contains("short.replay: the replay is cut short"));
}

#[test]
fn a_replay_opens_in_the_editor_and_one_saved_there_verifies() {
    let shell = recorded();
    let mut editor = Driver::open("example:blank");
    editor.will_pick(shell.path("match.replay"));
    editor.choose("File menu", "Open a replay…");
    assert_eq!(editor.curve("Units alive: Blue").last(), Some(&2.0), "the whole match is plotted at once");
    editor.scrub(0.5);
    assert_eq!(editor.places_of("blue", "mortar"), [[3.5, 4.5]]);

    editor.click("Imp (unit)");
    editor.set("Health", "10");
    editor.will_pick(shell.path("tuned.replay"));
    editor.choose("Play menu", "Save the playtest as a replay…");
    assert!(shell.ok("verify tuned.replay --against game").contains("1 sandbox command used"));
}

#[test]
fn an_honest_replay_verifies_whatever_its_script_tried() {
    let shell = Shell::new();
    let tune = |speed| format!(r#"{{"tick": 5, "tune": {{"path": "units.hero.health", "value": {speed}}}}}"#);
    let steer = |way| format!(r#"{{"tick": 9, "team": "hero", "move": {{"direction": [{way}, 0]}}}}"#);
    shell.write("odd.jsonl", &[tune(7), tune(900), steer("1e30"), steer("1e39")].join("\n"));
    shell.ok("run example:survivor --script odd.jsonl --ticks 210 --record odd.replay");
    assert!(shell.ok("verify odd.replay").contains("2 sandbox commands used"));
    let run: Value = serde_json::from_str(&shell.ok("run odd.replay --json")).unwrap();
    let hero = run["units"].as_array().unwrap().iter().find(|unit| unit["kind"] == "hero").unwrap();
    assert!(hero["x"].as_f64().unwrap() > 33.0, "a very long direction steers like any other");
}

#[test]
fn running_a_replay_plays_its_own_match_and_never_writes_over_it() {
    let shell = recorded();
    assert_eq!(shell.ok("run match.replay"), shell.ok("run game --script moves.jsonl --seed 5"));
    assert!(shell.error("run match.replay --record ./match.replay").contains("needs a file of its own"));
    assert!(
        shell.error("run game --script moves.jsonl --events game/../moves.jsonl").contains("needs a file of its own")
    );
    assert!(shell.run("run game --script moves.jsonl --ticks 9").stderr.contains("with 2 commands still to come"));
}

#[test]
fn what_a_replay_tuned_is_a_change_that_can_be_reverted() {
    let shell = Shell::new();
    shell.write("tune.jsonl", r#"{"tick": 9, "tune": {"path": "units.imp.health", "value": 7}}"#);
    shell.ok("run example:tower-defense --script tune.jsonl --ticks 20 --seed 4 --record tuned.replay");
    let mut editor = Driver::open(shell.path("tuned.replay").to_str().unwrap());
    editor.click("Tuning panel");
    assert!(editor.shows("7, was 90"));
}
