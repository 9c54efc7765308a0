//! Where the units of a group stand. Up is toward lower y.

use serde_json::json;

use crate::scenario::Scenario;

/// Where the imps of a spawn with these fields enter. Red is turned.
fn formation(team: &str, at: [f32; 2], spawn: &str) -> Vec<[f32; 2]> {
    let mut game = Scenario::proving_ground()
        .with("units/imp", "(movement: (goal: stay))")
        .with("cards/imps", &format!(r#"(effects: [spawn(unit: "imp", {spawn})])"#))
        .level("teams.red.turned", json!(true))
        .start();
    game.play_free(team, "imps", at);
    game.run(20).entry_places("imp")
}

#[test]
fn a_lone_unit_stands_on_the_point_whatever_the_radius() {
    assert_eq!(formation("blue", [10.0, 10.0], "radius: 2"), [[10.0, 10.0]]);
}

#[test]
fn an_odd_number_stand_evenly_on_a_ring_from_the_top() {
    assert_eq!(formation("blue", [10.0, 10.0], "count: 3, radius: 2"), [[10.0, 8.0], [8.268, 11.0], [11.732, 11.0]]);
}

#[test]
fn an_even_number_stand_evenly_on_a_ring_from_the_right() {
    assert_eq!(formation("blue", [10.0, 10.0], "count: 2, radius: 1"), [[11.0, 10.0], [9.0, 10.0]]);
    assert_eq!(
        formation("blue", [10.0, 10.0], "count: 4, radius: 2"),
        [[12.0, 10.0], [10.0, 8.0], [8.0, 10.0], [10.0, 12.0]]
    );
}

#[test]
fn listed_offsets_come_before_the_ring() {
    assert_eq!(
        formation("blue", [10.0, 10.0], "count: 4, radius: 2, offsets: [(1, -3), (0, 0.5)]"),
        [[11.0, 7.0], [10.0, 10.5], [8.0, 10.0], [10.0, 12.0]]
    );
}

#[test]
fn a_formation_is_turned_fixed_or_mirrored_for_the_team_at_the_top() {
    for (orientation, x, place) in [
        ("turned", 10.0, [9.0, 13.0]),
        ("fixed", 10.0, [11.0, 7.0]),
        ("mirrored", 10.0, [11.0, 13.0]),
        ("mirrored", 30.0, [29.0, 13.0]),
    ] {
        assert_eq!(formation("red", [x, 10.0], &format!("offsets: [(1, -3)], orientation: {orientation}")), [place]);
    }
}

#[test]
fn a_wall_holds_back_a_walker_of_a_formation_but_not_a_flier() {
    for (flying, is_past_the_wall) in [(false, false), (true, true)] {
        let mut game = Scenario::from_map(&["..#.."])
            .with("units/imp", &format!("(movement: (goal: stay), flying: {flying})"))
            .with("cards/imp", r#"(effects: [spawn(unit: "imp", offsets: [(2, 0)])])"#)
            .start();
        let [x, _] = game.cast("imp", [1.5, 0.5]).run(30).entry_places("imp")[0];
        assert!(if is_past_the_wall { x == 3.5 } else { (1.5..2.0).contains(&x) }, "{x}");
    }
}

#[test]
fn a_unit_that_avoids_buildings_lands_beside_one_and_not_on_it() {
    let mut game = Scenario::proving_ground()
        .with("units/hut", "(radius: 1, body: (pinned: true))")
        .with("cards/drop", r#"(effects: [spawn(unit: "dummy", avoids_buildings: true)])"#)
        .start();
    game.spawn("blue", "hut", [10.0, 10.0]);
    assert_eq!(game.cast("drop", [10.0, 10.25]).run(2).entry_places("dummy"), [[10.0, 11.5]]);
}
