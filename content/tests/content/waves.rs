use sandtable_content::template;
use serde_json::{Value, json};

use crate::{problems, project};

/// What is wrong with the tower defense template after these changes.
fn problems_after(changes: &[(&str, Value)]) -> Vec<String> {
    let mut source = template("tower-defense").unwrap();
    changes.iter().for_each(|(path, value)| source.set(&(*path).into(), value.clone()).unwrap());
    problems(&source)
}

#[track_caller]
fn assert_says(found: &[String], advice: &str) {
    assert!(!found.is_empty() && found.iter().all(|problem| problem.contains(advice)), "{found:#?}");
}

#[test]
fn a_wave_with_no_units_or_no_weight_says_what_to_add() {
    assert_says(&problems_after(&[("waves.moths.units", json!([]))]), "add a unit");
    assert_says(&problems_after(&[("waves.moths.units.0.weight", json!(0))]), "give a unit a weight above 0");
}

#[test]
fn a_wave_may_be_only_its_children() {
    assert_eq!(problems_after(&[("waves.moths", json!({"children": ["swarm"]}))]), [""; 0]);
}

#[test]
fn a_tag_that_no_spawnpoint_has_is_named_even_on_a_child_wave() {
    let tagged = json!({"units": [{"unit": "imp"}], "spawn_tags": ["cellar"]});
    let advice = "asks for the spawn tag `cellar`; give it to a spawnpoint, or take it off the wave";
    assert_says(&problems_after(&[("waves.moths", tagged.clone())]), advice);
    let found = problems_after(&[("waves.escort", tagged), ("waves.moths.children", json!(["escort"]))]);
    assert_says(&found, &format!("wave `escort` {advice}"));
}

#[test]
fn an_exit_on_a_solid_tile_says_to_move_it_or_repaint() {
    let source = project(&[
        ("tiles/wall.ron", "(solid: true)"),
        ("levels/main.ron", r#"(size: (2, 1), layers: [(id: "ground")], exits: {"gate": (at: (1.5, 0.5))})"#),
        ("levels/main/ground.0.tiles", ". wall\n"),
    ]);
    assert_says(&problems(&source), "exits.gate: this is on a solid tile; move it, or paint open ground under it");
}

#[test]
fn children_that_lead_back_or_multiply_past_the_limit_are_errors() {
    let cycle = [("waves.moths.children", json!(["swarm"])), ("waves.swarm.children", json!(["moths"]))];
    assert_says(&problems_after(&cycle), "its children lead back to itself");
    let many =
        [("waves.moths.children", json!(vec!["swarm"; 10])), ("waves.swarm.children", json!(vec!["raiders"; 10]))];
    assert_says(&problems_after(&many), "more than 100 waves");
}

#[test]
fn a_plan_with_no_waves_or_no_exit_for_its_walkers_says_what_to_add() {
    assert_says(
        &problems_after(&[("levels.main.exits", Value::Null)]),
        "heads for an exit, and there is none; place one",
    );
    assert_says(&problems_after(&[("levels.main.wave_plan.waves", json!([]))]), "no wave ever comes; add one");
}
