//! Towers that block routes, through the real editor.

use crate::{binary::Shell, driver::Driver};

#[test]
fn a_blocking_tower_lengthens_the_route_and_cannot_close_it() {
    let shell = Shell::with_game("tower-defense");
    shell.write("game/levels/main/ground.0.tiles", "grass*7\ngrass*7\n");
    let level = r#"(
        size: (7, 2), layers: [(id: "ground")], spawnpoints: {"a": (at: (0.5, 0.5))}, exits: {"b": (at: (6.5, 0.5))},
        teams: {"blue": (person: true, deck: ["bolt_tower"])},
    )"#;
    shell.write("game/levels/main.ron", level);
    shell.ok("set game cards.bolt_tower.resource=null");
    let mut editor = Driver::open(shell.path("game").to_str().unwrap());

    editor.step(1);
    editor.wait_until("the route is straight", |editor| editor.shows("6.0 tiles"));

    editor.play_card("Bolt tower", [3.5, 0.5]);
    editor.step(1);
    // From brushing the tower's corners to going by the middles of cells.
    editor.wait_until("the route bends", |editor| (1..=8).any(|tenths| editor.shows(&format!("6.{tenths} tiles"))));
    editor.play_card("Bolt tower", [3.5, 1.5]);
    assert!(editor.shows("That would leave a spawnpoint with no route to an exit"));
}

#[test]
fn a_spawnpoint_without_a_route_is_a_problem_until_a_way_is_opened() {
    const PROBLEM: &str = "levels.main.spawnpoints.a: this has no route to an exit";
    let shell = Shell::with_game("tower-defense");
    shell.write("game/levels/main/ground.0.tiles", "grass wall grass\n");
    let level = r#"(size: (3, 1), layers: [(id: "ground")], teams: {"blue": ()},
        spawnpoints: {"a": (at: (0.5, 0.5))}, exits: {"b": (at: (2.5, 0.5))})"#;
    shell.write("game/levels/main.ron", level);
    assert!(shell.ok("check game").contains(&format!("levels/main.ron:2: warning: {PROBLEM}")));

    let mut editor = Driver::open(shell.path("game").to_str().unwrap());
    editor.click("Problems panel");
    editor.wait_until("it is listed", |editor| editor.shows(PROBLEM));
    editor.click("Eraser");
    editor.stroke(&[[1.5, 0.5]]);
    editor.wait_until("it is gone", |editor| !editor.shows(PROBLEM) && editor.shows("2.0 tiles"));
}
