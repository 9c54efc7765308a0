//! What checking finds in a level's logic.

use sandtable_content::{Id, Resolved, Source, template};
use sandtable_sim::logic::audit;
use serde_json::json;

use crate::scenario::Scenario;

/// Each problem's block and the start of its message, but none of the spare flag readers'.
fn problems(source: &Source) -> Vec<String> {
    let resolved = Resolved::new(source);
    let found = resolved.problems().iter().cloned().chain(audit(resolved.project(), &Id::new("main").unwrap()));
    let brief = found.map(|problem| {
        format!("{}: {}", problem.path.unwrap().steps()[3], problem.message.split([';', ':']).next().unwrap())
    });
    let mut all: Vec<_> = brief.filter(|problem| !problem[1..].starts_with(':')).collect();
    all.sort();
    all
}

/// The hero is left of a door at x = 4, and the goal is right of it.
fn locked(door_wires: &[&str]) -> Scenario {
    (Scenario::from_map(&["....#....", ".........", "....#...."]).wired([0.5, 0.5]))
        .block_at("door", [4.5, 1.5], json!({"door": {}}), door_wires)
        .trigger("end", [8.0, 9.0], &[])
        .block("win", json!({"win": {"team": "blue"}}), &["end"])
}

const STUCK: [&str; 2] = ["door: nothing can open this door", "win: this goal cannot be reached"];

#[test]
fn the_template_has_no_problem_until_its_key_is_taken_away() {
    let mut source = template("dungeon").unwrap();
    assert_eq!(problems(&source), [""; 0]);
    source.remove_with_uses(&"units.key".into()).unwrap();
    let mut found: Vec<_> = problems(&source).iter().map(|problem| problem[10..].to_owned()).collect();
    found.sort();
    let unset = "the flag `has_key` is read here and never set";
    assert_eq!(found, ["nothing can open this door", unset, "this goal cannot be reached"]);
}

#[test]
fn a_door_with_no_wire_shuts_off_the_goal() {
    assert_eq!(problems(&locked(&[]).source()), STUCK);
}

#[test]
fn a_lever_opens_a_door_only_from_the_near_side() {
    let with_lever = |x: f32| problems(&locked(&["lever"]).trigger("lever", [x, x + 1.0], &[]).source());
    assert_eq!(with_lever(2.0), [""; 0]);
    assert_eq!(with_lever(6.0), STUCK);
}

#[test]
fn a_key_behind_its_own_door_is_found_out() {
    let with_key = |x: f32| {
        let key = json!({"unit": "key", "team": "red", "at": [x, 0.5]});
        let scenario = locked(&["a"]).with("units/key", r#"(pickup: (effects: [set_flag(flag: "a")]))"#);
        problems(&scenario.level("units.key", key).source())
    };
    assert_eq!(with_key(2.5), [""; 0]);
    assert_eq!(with_key(7.5), STUCK);
}

#[test]
fn an_and_block_needs_all_of_its_wires_and_an_or_block_any() {
    let with_gate = |gate| {
        let scenario = locked(&["gate"]).trigger("lever", [2.0, 3.0], &[]);
        problems(&scenario.block("gate", json!(gate), &["lever", "end"]).source())
    };
    assert_eq!(with_gate("or"), [""; 0]);
    assert_eq!(with_gate("and"), STUCK);
}

#[test]
fn loose_ends_empty_fights_and_restless_loops_are_listed() {
    let scenario = (Scenario::open_field().wired([1.0, 1.0]).block("idle", json!("or"), &["a"]))
        .block("mute", json!({"message": {}}), &[])
        .block("empty", json!("fight"), &["a"])
        .block("rest", json!("checkpoint"), &["a"])
        .block("odd", json!({"lose": {"team": "red"}}), &["a.started"])
        .block("flip", json!("not"), &["flop"])
        .block("flop", json!("or"), &["flip"])
        .block("latch", json!("not"), &["unlatch"])
        .block("unlatch", json!("not"), &["latch"]);
    let expected = [
        "empty: this fight has no mobs",
        "flip: this loop inverts its own power, so it can oscillate",
        "idle: this is wired to nothing",
        "mute: nothing is wired to this",
        "odd: this wire does nothing, as Read flag “a” at 0, 0 has no such output",
        "rest: heroes do not come back in this level",
    ];
    assert_eq!(problems(&scenario.source()), expected);
}
