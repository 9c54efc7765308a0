use proptest::prelude::*;
use sandtable_content::{Id, LayerKey, Resolved, Source, art::AutoTiler, defs::Marks, template, tiles::TileRef};
use serde_json::{Map, json};

/// For each cell of a picture of letters, what its quarters show, as `top` or `top/beneath`.
fn quarters(mut source: Source, rows: &[impl AsRef<str>]) -> Vec<[String; 4]> {
    let key = LayerKey { level: Id::from_name("main"), layer: Id::from_name("ground") };
    let layer = source.layer_mut(&key).unwrap();
    for (y, row) in (0..).zip(rows) {
        for (x, letter) in (0..).zip(row.as_ref().chars()) {
            let tile = match letter {
                '#' => TileRef::Tile(Id::from_name("wall")),
                '~' => TileRef::Tile(Id::from_name("water")),
                'b' => TileRef::Tile(Id::from_name("brick")),
                's' => TileRef::Sheet(Id::from_name("corners"), [0, 0].into()),
                _ => TileRef::Tile(Id::from_name("grass")),
            };
            let slot = layer.slot_for(Some(&tile.into())).unwrap();
            layer.set([x, y], slot);
        }
    }
    let (project, size) =
        (Resolved::new(&source).project().clone(), [rows[0].as_ref().len() as u32, rows.len() as u32]);
    let (tiles, mut cells) = (project.tiles_of(&key).unwrap(), Vec::new());
    let auto = AutoTiler::new(&project, tiles).unwrap();
    let name = |look: u32| match &auto.looks()[look as usize].0 {
        TileRef::Tile(id) => id.to_string(),
        TileRef::Sheet(_, cell) => cell.column.to_string(),
    };
    auto.visit(tiles, size, [0..size[0], 0..size[1]], |_, _, quarters| {
        let words = |it: sandtable_content::art::Quarter| {
            name(it.top) + &it.under.map(|look| format!("/{}", name(look))).unwrap_or_default()
        };
        cells.push(quarters.map(|quarters| quarters.map(words)).unwrap_or_default());
    });
    cells
}

// In the templates' sheet, column 0 is a lone cell, 1 runs across, 2 runs down, 3 has inner corners and the rest are full.

#[test]
fn a_bend_in_a_wall_has_an_outer_corner_two_sides_and_an_inner_corner() {
    let cells = quarters(template("blank").unwrap(), &["....", ".##.", ".#..", "...."]);
    assert_eq!(cells[5], ["0/grass", "1/grass", "2/grass", "3/grass"]);
    assert_eq!(cells[0], [""; 4], "grass is drawn as it is painted");
}

#[test]
fn water_runs_up_to_a_wall_that_it_joins_and_off_the_edge_of_the_map() {
    let cells = quarters(template("blank").unwrap(), &["...", "~~#", "..."]);
    assert_eq!([&cells[3], &cells[4]], [&["1/grass"; 4]; 2]);
    assert_eq!(cells[5][0], "0/grass", "the wall does not join the water");
}

#[test]
fn a_tile_with_only_its_corners_marked_spreads_into_the_pictures_around_it() {
    let mut source = template("blank").unwrap();
    ["tiles.brick", "tiles.sand", "tilesets.corners"].into_iter().for_each(|path| source.create(&path.into()).unwrap());
    // The bits of a picture's column are its corners of brick, in reading order. There is a second one of plain sand.
    for column in 0..17 {
        let mark = |bit: usize| {
            (Marks::NAMES[Marks::CORNERS[bit]].to_owned(), json!(if column >> bit & 1 == 1 { "brick" } else { "sand" }))
        };
        let tile = json!({"marks": (0..4).map(mark).collect::<Map<_, _>>()});
        source.set(&format!("tilesets.corners.tiles.{column},0").into(), tile).unwrap();
    }
    let cells = quarters(source, &["ssss", "sbss", "ssss"]);
    let whole: Vec<&str> = cells.iter().map(|quarters| &*quarters[0]).collect();
    assert_eq!(whole, ["8", "12", "4", "", "10", "15", "5", "", "2", "3", "1", ""]);
    assert!(cells.iter().all(|quarters| quarters.iter().all(|quarter| *quarter == quarters[0])));
}

proptest! {
    #![proptest_config(crate::seeded(32))]

    #[test]
    fn each_quarter_of_a_wall_follows_its_three_neighbours(mut rows in prop::collection::vec("[.#]{5}", 5)) {
        rows[2].replace_range(2..3, "#");
        let cells = quarters(template("blank").unwrap(), &rows);
        for (quarter, (x, y)) in [(1, 1), (3, 1), (1, 3), (3, 3)].into_iter().enumerate() {
            let is_wall = |x: usize, y: usize| rows[y].as_bytes()[x] == b'#';
            let expected = match (is_wall(x, 2), is_wall(2, y), is_wall(x, y)) {
                (false, false, _) => "0",
                (true, false, _) => "1",
                (false, true, _) => "2",
                (true, true, false) => "3",
                (true, true, true) => "456",
            };
            prop_assert!(expected.contains(&cells[12][quarter][..1]), "{:?}", cells[12]);
        }
    }
}
