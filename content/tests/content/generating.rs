use std::collections::BTreeSet;

use proptest::prelude::*;
use sandtable_content::{Id, LayerKey, Project, Resolved, Source, Usage, tiles::Cell};
use serde_json::json;

use crate::{problems, project, seeded, text};

/// A level of 16 × 6 with a spawnpoint at the top left and an exit at the bottom right.
fn meadow(painted: &str) -> Source {
    let level = r#"(
        size: (16, 6), teams: {"blue": ()},
        layers: [(id: "ground", generated: (seed: 7, fallback: "road", tiles: [
            (tile: "grass", weight: 4), (tile: "wall", weight: 5), (tile: "mud"),
        ]))],
        spawnpoints: {"a": (at: (0.5, 0.5))}, exits: {"b": (at: (15.5, 5.5))},
    )"#;
    project(&[
        ("tiles/grass.ron", "()"),
        ("tiles/road.ron", "()"),
        ("tiles/mud.ron", "(speed: 0.5)"),
        ("tiles/wall.ron", "(solid: true)"),
        ("units/imp.ron", "()"),
        ("units/tower.ron", "(body: (pinned: true, blocks_routes: true))"),
        ("levels/main.ron", level),
        ("levels/main/ground.0.tiles", painted),
    ])
}

const GENERATOR: &str = "levels.main.layers.0.generated";

fn with(mut source: Source, field: &str, value: impl Into<serde_json::Value>) -> Source {
    source.set(&format!("{GENERATOR}.{field}").into(), value).unwrap();
    source
}

fn ground() -> LayerKey {
    LayerKey { level: Id::from_name("main"), layer: Id::from_name("ground") }
}

/// `#` is a wall, `.` grass, `~` mud and `=` road.
fn picture(source: &Source) -> Vec<String> {
    let (resolved, level) = (Resolved::new(source), ground().level);
    let letter = |cell| match resolved.project().meaning_at(&level, cell).map(|(id, _)| id.as_str()) {
        Some("wall") => '#',
        Some("grass") => '.',
        Some("mud") => '~',
        Some("road") => '=',
        Some(_) => '?',
        None => ' ',
    };
    let [width, height] = resolved.project().levels[&level].cells();
    (0..height).map(|y| (0..width).map(|x| letter([x, y])).collect()).collect()
}

/// Files hold only the seed, so a change here changes every designer's maps.
#[test]
fn a_seed_gives_the_same_map_in_every_version() {
    #[rustfmt::skip]
    let map = [
        ".#..#.###.......",
        "..=~.###~.####.#",
        "###.####.#....=.",
        "#..~..~..#~..#.#",
        "#..##...#.##..=.",
        "####.##.~..~##.=",
    ];
    assert_eq!(picture(&meadow("")), map);
    assert_ne!(picture(&with(meadow(""), "seed", 8)), map);
}

#[test]
fn tiles_come_as_often_as_their_weights_say() {
    let mut source = meadow("");
    source.set(&"levels.main.size".into(), json!([100, 100])).unwrap();
    source.remove(&"levels.main.exits".into()).unwrap();
    let cells = picture(&source).concat();
    for (letter, expected) in [('.', 4000), ('#', 5000), ('~', 1000)] {
        assert!(cells.matches(letter).count().abs_diff(expected) < 150, "{letter}");
    }
}

#[test]
fn a_larger_level_keeps_the_map_that_it_had() {
    let mut source = meadow("");
    source.remove(&"levels.main.exits".into()).unwrap();
    let before = picture(&source);
    source.set(&"levels.main.size".into(), json!([70, 9])).unwrap();
    assert!(before.iter().zip(picture(&source)).all(|(small, large)| large.starts_with(small)));
}

#[test]
fn painted_cells_stay_and_the_route_goes_through_the_gap_that_they_leave() {
    let walls =
        with(meadow(". . wall\n. . wall\n. . wall\n. . wall\n.\n. . wall\n"), "tiles", json!([{"tile": "wall"}]));
    let column: String = picture(&walls).iter().map(|row| &row[2..3]).collect();
    assert_eq!(column, "####=#");
}

#[test]
fn only_painted_cells_are_saved_until_the_layer_is_turned_into_painted_tiles() {
    let mut source = meadow("mud mud\n");
    let map = picture(&source);
    assert_eq!(text(&source, "levels/main/ground.0.tiles"), "mud*2\n");
    assert_eq!(picture(&Source::from_files(source.files())), map);

    source.paint_generated(Resolved::new(&source).project(), &ground()).unwrap();
    assert!(!text(&source, "levels/main.ron").contains("generated"));
    assert_eq!(picture(&Source::from_files(source.files())), map);
}

#[test]
fn a_renamed_tile_keeps_its_cells_and_a_deleted_one_leaves_the_draw() {
    let mut source = meadow("");
    let map = picture(&source).concat();
    let usages = Resolved::new(&source).usages(&"tiles.mud".into());
    assert_eq!(usages, [Usage::Field(format!("{GENERATOR}.tiles.2.tile").into())]);
    source.rename(&"tiles.mud".into(), &Id::from_name("bog")).unwrap();
    assert_eq!(picture(&source).concat(), map.replace('~', "?"));

    for tile in ["tiles.bog", "tiles.road"] {
        source.remove_with_uses(&tile.into()).unwrap();
    }
    assert_eq!(problems(&source), [""; 0]);
    assert_eq!(picture(&source).concat().chars().collect::<BTreeSet<_>>(), [' ', '#', '.'].into());
}

#[test]
fn an_edit_that_does_not_bear_on_the_map_generates_nothing() {
    let mut source = meadow("mud\n");
    let mut resolved = Resolved::new(&source);
    let mut is_kept_after = |path: &str, value| {
        let before = resolved.project().tiles_of(&ground()).unwrap().clone();
        source.set(&path.into(), value).unwrap();
        resolved.update(&source);
        resolved.project().tiles_of(&ground()).unwrap().shares_all(&before)
    };
    assert!(is_kept_after("units.imp.health", json!(5)));
    assert!(is_kept_after("tiles.mud.speed", json!(0.2)));
    assert!(is_kept_after("levels.main.layers.0.opacity", json!(0.5)));
    assert!(!is_kept_after("tiles.mud.solid", json!(true)));
    assert!(!is_kept_after("levels.main.exits.b.at", json!([3.5, 3.5])));
}

#[test]
fn no_weight_a_solid_fallback_and_too_many_cells_each_say_what_to_do() {
    let says = |source: &Source, advice: &str| {
        assert!(matches!(&problems(source)[..], [only] if only.contains(advice)), "{:?}", problems(source));
    };
    let weightless = with(meadow(""), "tiles", json!([{"tile": "wall", "weight": 0}]));
    says(&weightless, "generated.tiles: there is nothing to draw from; give a tile a weight above 0");
    assert_eq!(picture(&weightless).concat(), "=".repeat(96));
    says(&with(meadow(""), "tiles", json!([])), "add a tile");
    says(&with(meadow(""), "tiles.0.tile", "gras"), "there is no tile `gras`");

    let solid = with(meadow(""), "fallback", "wall");
    says(&solid, "generated.fallback: a solid tile cannot keep a route open, so it is not used; choose one");
    assert_eq!(picture(&solid).concat(), picture(&meadow("")).concat().replace('=', " "));

    let mut huge = meadow("");
    huge.duplicate(&"levels.main".into(), &Id::from_name("vast")).unwrap();
    huge.set(&"levels.vast.size".into(), json!([8192, 8192])).unwrap();
    says(&huge, "make a level smaller, or turn a layer into painted tiles");
}

fn is_solid(project: &Project, cell: Cell) -> bool {
    project.meaning_at(&ground().level, cell).is_some_and(|(_, tile)| tile.solid)
}

/// Which of `to` can be walked to from any of `from`, on a level of 16 × 6.
fn reached(project: &Project, towers: &[Cell], from: &[Cell], to: &[Cell]) -> BTreeSet<Cell> {
    let (mut seen, mut waiting) = (BTreeSet::new(), from.to_vec());
    while let Some(cell @ [x, y]) = waiting.pop() {
        if x < 16 && y < 6 && !is_solid(project, cell) && !towers.contains(&cell) && seen.insert(cell) {
            waiting.extend([[x + 1, y], [x.wrapping_sub(1), y], [x, y + 1], [x, y.wrapping_sub(1)]]);
        }
    }
    to.iter().copied().filter(|cell| seen.contains(cell)).collect()
}

fn cells(count: std::ops::Range<usize>) -> impl Strategy<Value = Vec<Cell>> {
    prop::collection::vec((0..16u32, 0..6u32).prop_map(Cell::from), count)
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn no_route_is_closed_and_no_wall_lands_on_anything_placed(
        (seed, wall_weight, has_fallback) in (0..1000u32, 0..30u32, any::<bool>()),
        (spawnpoints, exits, towers, imps) in (cells(1..5), cells(1..5), cells(0..8), cells(0..4)),
        strokes in prop::collection::vec((0..3usize, any::<bool>(), cells(0..14)), 0..5),
    ) {
        let mut source = with(with(meadow(""), "seed", seed), "tiles.1.weight", wall_weight);
        if !has_fallback {
            source = with(source, "fallback", json!(null));
        }
        let at = |cell: &Cell| json!(cell.map(|axis| f64::from(axis) + 0.5));
        for (list, cells) in [("spawnpoints", &spawnpoints), ("exits", &exits)] {
            let entries = cells.iter().enumerate().map(|(index, cell)| (format!("n{index}"), json!({"at": at(cell)})));
            source.set(&format!("levels.main.{list}").into(), entries.collect::<serde_json::Value>()).unwrap();
        }
        for (unit, cells) in [("tower", &towers), ("imp", &imps)] {
            for (index, cell) in cells.iter().enumerate() {
                let placed = json!({"unit": unit, "team": "blue", "at": at(cell)});
                source.set(&format!("levels.main.units.{unit}{index}").into(), placed).unwrap();
            }
        }
        let around = |layers: &mut Vec<_>| *layers = vec![json!({"id": "below"}), layers.remove(0), json!({"id": "above"})];
        source.rearrange(&"levels.main.layers".into(), around).unwrap();
        for (layer, is_wall, cells) in strokes {
            let key = LayerKey { layer: Id::from_name(["below", "ground", "above"][layer]), ..ground() };
            let tile = sandtable_content::tiles::TileRef::Tile(Id::from_name(if is_wall { "wall" } else { "mud" }));
            let tiles = source.layer_mut(&key).unwrap();
            let slot = tiles.slot_for(Some(&tile.into())).unwrap();
            cells.into_iter().for_each(|cell| tiles.set(cell, slot));
        }
        let after = Resolved::new(&source).project().clone();
        source.set(&"levels.main.layers.1.generated.tiles".into(), json!([])).unwrap();
        let before = Resolved::new(&source).project().clone();

        for (from, to) in [(&exits, &spawnpoints), (&spawnpoints, &exits)] {
            prop_assert!(reached(&after, &towers, from, to).is_superset(&reached(&before, &towers, from, to)));
        }
        for &cell in [&spawnpoints, &exits, &towers, &imps].into_iter().flatten() {
            prop_assert!(!is_solid(&after, cell) || is_solid(&before, cell));
        }
    }

    #[test]
    fn between_one_spawnpoint_and_one_exit_every_wall_that_gave_way_had_to(seed in 0..1000u32, wall_weight in 0..30u32) {
        let resolved = Resolved::new(&with(with(meadow(""), "seed", seed), "tiles.1.weight", wall_weight));
        let (project, level) = (resolved.project(), ground().level);
        let all = (0..6).flat_map(|y| (0..16).map(move |x| [x, y]));
        for cell in all.filter(|&cell| project.meaning_at(&level, cell).unwrap().0.as_str() == "road") {
            prop_assert!(reached(project, &[cell], &[[0, 0]], &[[15, 5]]).is_empty(), "{cell:?}");
        }
    }
}
