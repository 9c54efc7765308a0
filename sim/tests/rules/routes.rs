use proptest::prelude::*;
use serde_json::json;

use crate::{assert_near, scenario::Scenario, seeded};

const WALKER: &str = "(movement: (speed: 2), body: ())";

#[test]
fn a_unit_walks_at_its_speed_and_drains_lives_at_the_exit() {
    let mut game =
        Scenario::from_map(&["..........E"]).with("units/walker", "(movement: (speed: 2), exit_cost: 2)").start();
    let walker = game.spawn("red", "walker", [0.5, 0.5]);

    assert_near(game.run(20).place(walker).x, 2.5, 1e-4);
    game.run(100);

    // The exit's cell begins 9.5 tiles away, which is 95 ticks at a tenth of a tile.
    assert_near(game.column("exit", "tick")[0].as_f64().unwrap(), 95.5, 0.5);
    assert_eq!([game.metric("lives.blue"), game.metric("lives.red")], [1.0, 3.0]);
    assert_eq!(game.events("death").len(), 0);
}

#[test]
fn a_walker_goes_round_a_wall_and_a_flier_over_it() {
    let scenario = Scenario::from_map(&[
        "...#..E", //
        "...#...", "...#...", ".......",
    ]);
    let mut game =
        scenario.with("units/walker", WALKER).with("units/flier", "(movement: (speed: 2), flying: true)").start();
    let [walker, flier] = ["walker", "flier"].map(|unit| game.spawn("red", unit, [0.5, 0.5]));

    let mut lowest = [0.0f32; 2];
    for _ in 0..140 {
        game.run(1);
        for (lowest, unit) in lowest.iter_mut().zip([walker, flier]) {
            *lowest = lowest.max(game.unit(unit).map_or(0.0, |unit| unit.at.y));
        }
    }

    assert!(lowest[0] > 3.0 && lowest[1] == 0.5, "{lowest:?}");
    assert_eq!(game.column("exit", "kind"), json!(["flier", "walker"]));
}

#[test]
fn mud_slows_a_unit_and_a_route_avoids_it_when_that_is_quicker() {
    let mut game = Scenario::from_map(&["~~~~~~~~E"]).with("units/walker", WALKER).start();
    let walker = game.spawn("red", "walker", [0.5, 0.5]);
    assert_near(game.run(20).place(walker).x, 1.5, 1e-4);

    let mut game = Scenario::from_map(&[".~~~~~~~E", "........."]).with("units/walker", WALKER).start();
    let walker = game.spawn("red", "walker", [0.5, 0.5]);
    assert!(game.run(40).place(walker).y > 1.0);
}

#[test]
fn each_unit_takes_the_exit_that_is_nearest_on_foot() {
    let mut game =
        Scenario::from_map(&["E#.......E", ".#........", ".#........", ".#........", ".#........", ".........."])
            .with("units/walker", WALKER)
            .start();
    game.spawn("red", "walker", [2.5, 0.5]);
    assert!(game.run(200).column("exit", "x")[0].as_f64().unwrap() >= 9.0);
}

#[test]
fn walls_that_meet_at_a_corner_leave_no_way_through() {
    let game = Scenario::from_map(&["..#.", "..#.", "##.E"]).start();
    let (rules, terrain) = (game.playtest.rules(), game.playtest.world().terrain());
    let mut field = rules.field_to_exits(terrain);
    assert_eq!([[1.5, 1.5], [2.5, 2.5]].map(|at| field.cost_from(terrain, at.into())), [None, Some(1.0)]);
}

#[test]
fn a_hunter_finds_its_way_round_a_wall_to_its_enemy() {
    let hunter = "(movement: (speed: 3, goal: enemy), weapons: [(range: 0.2, effects: [damage(amount: 1000)])])";
    let mut game =
        Scenario::from_map(&["....#....", "....#....", "....#....", "........."]).with("units/hunter", hunter).start();
    game.spawn("red", "hunter", [2.5, 0.5]);
    game.spawn("blue", "dummy", [6.5, 0.5]);
    assert_eq!(game.run(100).column("death", "kind"), json!(["dummy"]));
}

#[test]
fn a_walker_slides_round_a_tower_that_stands_squarely_in_its_way() {
    let scenario = Scenario::from_map(&[".........", "........E", "........."])
        .with("units/tower", "(radius: 0.5, body: (pinned: true))");
    let mut game = scenario.with("units/walker", WALKER).start();
    let tower = game.spawn("blue", "tower", [4.5, 1.5]);
    game.spawn("red", "walker", [0.5, 1.5]);
    assert_eq!(game.run(130).events("exit").len(), 1);
    assert_eq!(game.place(tower).to_array(), [4.5, 1.5]);
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_crowd_with_a_way_out_all_leaves_and_nobody_enters_a_wall(
        walls in prop::collection::hash_set((1..13usize, 0..8usize), 0..45),
        speed in 1.0..25.0f32,
        radius in 0.15..0.6f32,
    ) {
        // The bottom row and the last column stay open, so there is always a way.
        let cell = |x, y| if (x, y) == (13, 0) { 'E' } else if walls.contains(&(x, y)) { '#' } else { '.' };
        let rows: Vec<String> = (0..9).map(|y| (0..14).map(|x| cell(x, y)).collect()).collect();
        let scenario = Scenario::from_map(&rows.iter().map(String::as_str).collect::<Vec<_>>());
        let mut game = scenario.with("units/walker", &format!("(radius: {radius}, movement: (speed: {speed}), body: ())")).start();
        (0..9).for_each(|y| _ = game.spawn("red", "walker", [0.5, y as f32 + 0.5]));

        for _ in 0..2000 {
            for at in &game.run(1).playtest.world().units().position {
                prop_assert!(!walls.contains(&(at.x as usize, at.y as usize)), "a unit is in the wall at {at}");
            }
        }
        let units = game.playtest.world().units();
        prop_assert_eq!(game.events("exit").len(), 9, "stuck at {:?}", units.position);
    }
}

#[test]
fn a_hunter_catches_distant_prey_that_walks_away_round_a_wall() {
    let row = |y| {
        (0..200)
            .map(|x| {
                if (x, y) == (199, 0) {
                    'E'
                } else if x == 60 && y < 38 {
                    '#'
                } else {
                    '.'
                }
            })
            .collect()
    };
    let rows: Vec<String> = (0..40).map(row).collect();
    let mut game = Scenario::from_map(&rows.iter().map(String::as_str).collect::<Vec<_>>())
        .with("units/hunter", "(movement: (speed: 6, goal: enemy), weapons: [(range: 0.5, effects: [kill])])")
        .with("units/walker", "(movement: (speed: 1))")
        .start();
    game.spawn("blue", "hunter", [0.5, 0.5]);
    game.spawn("red", "walker", [140.5, 30.5]);

    // It is 71 tiles to the gap and 81 on to where the prey began, which are gained at 5 a second.
    game.run(20 * 34);

    assert_near(f64::from(game.ticks_of("death", "walker")[0]) / 20.0, 30.5, 2.0);
}

#[test]
fn hunters_far_apart_on_a_huge_map_walk_the_same_in_a_copy_that_has_to_find_their_routes_again() {
    let tiles = json!([{"tile": "grass", "weight": 4}, {"tile": "rock"}]);
    let mut game = Scenario::open_field()
        .with("tiles/grass", "()")
        .with("tiles/rock", "(solid: true)")
        .with("units/hunter", "(movement: (speed: 8, goal: enemy))")
        .level("size", json!([900, 900]))
        .level("layers", json!([{"id": "ground", "generated": {"tiles": tiles}}]))
        .start();
    let hunters = [("red", [40.0, 150.0, 260.0]), ("blue", [640.0, 750.0, 860.0])]
        .map(|(team, rows)| rows.map(|y| game.spawn(team, "hunter", [y, y])));
    let gap = |game: &crate::scenario::Game| game.place(hunters[0][2]).distance(game.place(hunters[1][0]));
    let first_gap = gap(game.run(1));
    for ticks in [40, 40] {
        // A latecomer stands where no search has been.
        game.spawn("red", "hunter", [2.5, 2.5 + ticks as f32]);
        let mut copy = game.playtest.clone();
        (0..ticks).for_each(|_| copy.step());
        assert_eq!(copy.world().hash(), game.run(ticks).playtest.world().hash());
    }
    // Each goes 32 tiles, and rocks make the way less than half as long again.
    assert!(first_gap - gap(&game) > 2.0 * 32.0 / 1.5, "{first_gap} and {}", gap(&game));
}
