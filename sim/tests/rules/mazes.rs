//! Towers that block their cells, and walkers that they trap.

use glam::Vec2;
use proptest::prelude::*;
use serde_json::json;

use crate::{
    assert_near,
    scenario::{Game, Scenario},
    seeded,
};

const CLOSES: &str = "that would leave a spawnpoint with no route to an exit";

fn building_on(map: &[&str]) -> Scenario {
    Scenario::from_map(map)
        .with("units/tower", "(radius: 0.45, upgrades: (), body: (pinned: true, blocks_routes: true))")
        .with("units/walker", "(movement: (speed: 2), body: ())")
        .with(
            "cards/tower",
            r#"(cost: 1, resource: "elixir", placement: buildable_cell, effects: [spawn(unit: "tower")])"#,
        )
        .spell("smite", "kill")
        .level("teams.blue.deck", json!(["tower"]))
}

const HALL: [&str; 3] = [".......", "S.....E", "......."];

fn route_cost(game: &Game, from: [f32; 2]) -> Option<f32> {
    let terrain = game.playtest.world().terrain();
    game.playtest.rules().field_to_exits(terrain).cost_from(terrain, from.into())
}

#[test]
fn walkers_go_round_towers_and_straight_again_once_those_are_gone() {
    let mut game = building_on(&HALL).start();
    [0.5, 1.5].into_iter().for_each(|y| game.play("blue", "tower", [3.5, y]));
    game.run(21);
    // Two diagonal steps take the place of two straight ones.
    assert_near(route_cost(&game, [0.5, 1.5]).unwrap(), 4.0 + 2.0 * 2f64.sqrt(), 1e-4);
    game.spawn("red", "walker", [0.5, 1.5]);
    let walker = game.run(1).entered("walker")[0].id;
    while game.place(walker).x < 3.5 {
        game.run(1);
    }
    assert!(game.place(walker).y > 2.0);
    game.play_free("blue", "smite", [3.5, 1.5]);
    assert_eq!(route_cost(game.run(21), [0.5, 1.5]), Some(6.0));
}

#[test]
fn the_tower_that_would_close_the_last_route_is_refused_even_while_the_others_are_still_on_their_way() {
    let mut game = building_on(&HALL).start();
    [0.5, 1.5, 2.5].into_iter().for_each(|y| game.play("blue", "tower", [3.5, y]));
    assert_eq!(game.run(30).column("refused", "reason"), json!([CLOSES]));
    assert_eq!([game.metric("units.blue"), game.metric("elixir.blue.spent")], [2.0, 2.0]);
}

#[test]
fn no_tower_goes_on_a_spawnpoint_or_an_exit() {
    let mut game = building_on(&HALL).start();
    [0.5, 6.5].into_iter().for_each(|x| game.play("blue", "tower", [x, 1.5]));
    assert_eq!(game.run(1).column("refused", "reason"), json!([CLOSES, CLOSES]));
}

#[test]
fn a_giant_fits_between_towers_and_along_the_edge_of_the_map() {
    let giant = "(radius: 1.2, movement: (speed: 2), body: ())";
    let mut game = building_on(&["......E", ".......", ".......", "S......"]).with("units/giant", giant).start();
    for at in [[2.5, 3.5], [2.5, 2.5], [2.5, 1.5], [4.5, 0.5], [4.5, 2.5], [4.5, 3.5]] {
        game.play_free("blue", "tower", at);
    }
    game.run(30).spawn("red", "giant", [0.5, 3.5]);
    assert_eq!(game.run(200).column("exit", "kind"), json!(["giant"]));
}

#[test]
fn no_exit_may_be_walled_off() {
    let mut game = building_on(&["E..S...E"]).start();
    game.play("blue", "tower", [1.5, 0.5]);
    assert_eq!(game.run(1).column("refused", "reason"), json!(["that would wall off an exit"]));
}

#[test]
fn a_tower_that_is_still_digging_its_way_there_blocks_its_cell_already() {
    let digs = r#"(placement: buildable_cell, effects: [spawn(unit: "walker", tunnel: (speed: 1, becomes: "tower"))])"#;
    let mut game = building_on(&["S.....E", "......."])
        .with("cards/dug", digs)
        .level("teams.blue.home", json!([0.5, 1.5]))
        .start();
    game.play_free("blue", "dug", [4.5, 0.5]);
    game.run(40).play_free("blue", "dug", [4.5, 1.5]);
    assert_eq!(game.run(200).column("refused", "reason"), json!([CLOSES]));
    assert_eq!(game.entry_places("tower"), [[4.5, 0.5]]);
}

#[test]
fn a_level_can_let_one_exit_be_walled_off_while_another_can_be_reached() {
    let mut game = building_on(&["E..S...E"]).level("deployment.keeps_exits_open", json!(false)).start();
    [1.5, 5.5].into_iter().for_each(|x| game.play("blue", "tower", [x, 0.5]));
    assert_eq!(game.run(1).column("play", "x"), json!([1.5]));
    assert_eq!(route_cost(&game, [3.5, 0.5]), Some(4.0));
}

#[test]
fn a_walker_that_is_walled_in_passes_through_to_the_nearest_cell_with_a_route() {
    let mut game = building_on(&["..###..", "..#.##E", ".#####.", "......."]).start();
    let walker = game.spawn("red", "walker", [3.4, 1.5]);
    // The cell two to the left is nearer than any toward the exit.
    assert_near(game.run(10).place(walker).x, 2.4, 1e-3);
    assert_eq!(game.run(200).events("exit").len(), 1);
}

#[test]
fn a_tower_that_is_placed_in_the_level_blocks_from_the_start() {
    let game =
        building_on(&["S...E"]).level("units.a", json!({"unit": "tower", "team": "blue", "at": [2.5, 0.5]})).start();
    assert_eq!(route_cost(&game, [0.5, 0.5]), None);
}

/// The cells that can be walked to from one, by sides alone.
fn flood(from: [i32; 2], is_open: impl Fn([i32; 2]) -> bool) -> Vec<[i32; 2]> {
    let sides = |&[x, y]: &[i32; 2]| [[x + 1, y], [x - 1, y], [x, y + 1], [x, y - 1]];
    pathfinding::prelude::bfs_reach(from, |cell| sides(cell).into_iter().filter(|&next| is_open(next))).collect()
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn no_sequence_of_builds_and_sales_cuts_off_a_spawnpoint_and_no_other_build_is_refused(
        moves in prop::collection::vec((0..7, 0..5, prop::bool::weighted(0.8), 0..3u32), 1..80),
    ) {
        let map = ["S......", ".......", "......E", ".......", "..S...."];
        let mut game = building_on(&map).level("deployment.delay", json!(0)).start();
        let mut towers: Vec<[i32; 2]> = Vec::new();
        for (x, y, builds, ticks) in moves {
            let at = [x as f32 + 0.5, y as f32 + 0.5];
            if builds { game.play_free("blue", "tower", at) } else { game.sell("blue", at) }
            // A tower takes a tick to go up, but a sale frees its cell for the very next command.
            game.run(if builds { 2 } else { ticks });
            let is_open = |cell: [i32; 2]| {
                (0..7).contains(&cell[0]) && (0..5).contains(&cell[1]) && cell != [x, y] && !towers.contains(&cell)
            };
            let reached = flood([6, 2], is_open);
            let is_legal = [x, y] != [6, 2] && reached.contains(&[0, 0]) && reached.contains(&[2, 4]);
            towers.retain(|&tower| tower != [x, y]);
            towers.extend((builds && is_legal).then_some([x, y]));
            prop_assert!(game.metric("units.blue") == towers.len() as f64 || (!builds && ticks == 0));
            prop_assert!(route_cost(&game, [0.5, 0.5]).and(route_cost(&game, [2.5, 4.5])).is_some());
        }
    }

    #[test]
    fn every_cell_costs_what_a_plain_search_finds(
        cells in prop::collection::vec(prop::sample::select(vec!['.', '.', '.', '~', '#']), 12 * 9),
        mud_cost in prop::sample::select(vec![0.1, 2.0, 100.0]),
    ) {
        let at = |[x, y]: [i32; 2]| match [x, y] {
            [0, 0] => '.',
            _ if (0..12).contains(&x) && (0..9).contains(&y) => cells[(y * 12 + x) as usize],
            _ => '#',
        };
        let rows: Vec<String> = (0..9).map(|y| (0..12).map(|x| if x + y == 0 { 'E' } else { at([x, y]) }).collect()).collect();
        let scenario = Scenario::from_map(&rows.iter().map(String::as_str).collect::<Vec<_>>());
        let game = scenario.with("tiles/mud", &format!("(route_cost: {mud_cost})")).start();
        let steps = |&[x, y]: &[i32; 2]| {
            let around = (-1..=1).flat_map(|dx| (-1..=1).map(move |dy| (dx, dy)));
            let open = around.filter(move |(dx, dy)| [[x + dx, y], [x, y + dy], [x + dx, y + dy]].map(at).iter().all(|&cell| cell != '#'));
            open.map(move |(dx, dy)| {
                let cost = if at([x + dx, y + dy]) == '~' { mud_cost } else { 1.0 };
                ([x + dx, y + dy], (f64::from(dx).hypot(f64::from(dy)) * cost * 1e6) as u64)
            })
        };
        let expected = pathfinding::prelude::dijkstra_all(&[0, 0], steps);
        let terrain = game.playtest.world().terrain();
        let mut field = game.playtest.rules().field_to_exits(terrain);
        for cell in (1..12 * 9).map(|index| [index % 12, index / 12]) {
            let own = field.cost_from(terrain, Vec2::new(cell[0] as f32, cell[1] as f32));
            prop_assert_eq!(own.is_some(), expected.contains_key(&cell));
            if let Some((own, (_, cost))) = own.zip(expected.get(&cell)) {
                assert_near(own, *cost as f64 / 1e6, 1e-2);
            }
        }
    }
}
