use proptest::prelude::*;
use sandtable_content::{
    Id, LayerKey, Resolved, Source,
    tiles::{CellSet, Flips, SheetCell, Slot, Stamp, TileLayer, TileRef, cells_on_line},
};

use crate::{problems, project, seeded, text};

fn ground() -> LayerKey {
    LayerKey { level: Id::new("main").unwrap(), layer: Id::new("ground").unwrap() }
}

fn stamp(number: u32) -> Option<Stamp> {
    let tile = match number % 4 {
        0 => return None,
        1 => TileRef::Tile(Id::new("wall").unwrap()),
        sheet => TileRef::Sheet(
            Id::new(&format!("sheet{sheet}")).unwrap(),
            SheetCell { column: (number / 4 % 3) as u16, row: 1 },
        ),
    };
    Some(Stamp { tile, flips: Flips::from_bits(number / 12) })
}

fn paint(layer: &mut TileLayer, cell: [u32; 2], number: u32) {
    let slot = layer.slot_for(stamp(number).as_ref()).unwrap();
    layer.set(cell, slot);
}

#[test]
fn a_row_is_a_line_that_names_its_own_tiles() {
    let mut source = Source::default();
    let layer = source.layer_mut(&ground()).unwrap();
    for (x, number) in [(0, 1), (1, 1), (2, 1), (4, 2), (5, 6), (6, 2 + 12 * 5), (7, 3)] {
        paint(layer, [x, 1], number);
    }
    paint(layer, [0, 64], 6);
    assert_eq!(text(&source, "levels/main/ground.0.tiles"), ".\nwall*3 . sheet2/0,1 1,1 0,1~hd sheet3/0,1\n");
    assert_eq!(text(&source, "levels/main/ground.64.tiles"), "sheet2/1,1\n");
}

#[test]
fn line_ends_and_blank_lines_change_no_row() {
    for typed in ["wall\r\n. wall\r\n", "wall\r. wall\r", "\u{feff}\nwall  \n\n.\twall"] {
        assert_eq!(
            text(&project(&[("levels/main/ground.0.tiles", typed)]), "levels/main/ground.0.tiles"),
            "wall\n. wall\n"
        );
    }
}

#[test]
fn a_mistake_in_a_tile_file_names_its_line() {
    let files = |rows| {
        [
            ("levels/main.ron", "(layers: [(id: \"ground\")])"),
            ("tiles/wall.ron", "()"),
            ("levels/main/ground.0.tiles", rows),
        ]
    };
    for (rows, problem) in [
        ("wall\nwall wal", "2: error: cell 1, 1: there is no tile `wal`; did you mean `wall`?"),
        ("wall\nwall*many", "2: error: in `wall*many`, a count must follow the *"),
        ("wall*99999999999", "1: error: the row is longer than the limit of 8192 cells"),
        ("wall,wall", "1: error: `wall,wall` needs its tileset, as in sheet/3,0; tiles are set apart by spaces"),
    ] {
        assert_eq!(problems(&project(&files(rows))), [format!("levels/main/ground.0.tiles:{problem}")]);
    }
}

#[test]
fn the_topmost_tile_with_a_meaning_decides_a_cell() {
    let resolved = Resolved::new(&project(&[
        ("levels/main.ron", "(layers: [(id: \"ground\"), (id: \"top\", visible: false)])"),
        ("tiles/water.ron", "(solid: true)"),
        ("tiles/road.ron", "()"),
        ("tilesets/art.ron", "(tiles: {\"1,0\": (means: \"road\")})"),
        ("levels/main/ground.0.tiles", "water*3"),
        ("levels/main/top.0.tiles", ". art/0,0 1,0"),
    ]));
    let main = ground().level;
    let meanings = [0, 1, 2, 3].map(|x| resolved.project().meaning_at(&main, [x, 0]).map(|(id, _)| id.as_str()));
    assert_eq!(meanings, [Some("water"), Some("water"), Some("road"), None]);
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn painted_tiles_survive_saving(strokes in prop::collection::vec((0..150u32, 0..150u32, 0..96u32), 0..200)) {
        let mut source = Source::default();
        strokes.iter().for_each(|&(x, y, number)| paint(source.layer_mut(&ground()).unwrap(), [x, y], number));
        let mut reopened = Source::from_files(source.files());

        let expected: std::collections::HashMap<_, _> = strokes.iter().map(|&(x, y, number)| ([x, y], stamp(number))).collect();
        let layer = reopened.layer_mut(&ground()).unwrap();
        for cell in (0..150).flat_map(|y| (0..150).map(move |x| [x, y])) {
            prop_assert_eq!(layer.stamp_at(cell), expected.get(&cell).cloned().flatten());
        }
    }

    #[test]
    fn a_fill_reaches_exactly_the_cells_joined_side_by_side(walls in prop::collection::hash_set((0..70u32, 0..6u32), 0..170), x in 0..70u32, y in 0..6u32) {
        let mut layer = TileLayer::default();
        walls.iter().filter(|&&wall| wall != (x, y)).for_each(|&(x, y)| paint(&mut layer, [x, y], 1));
        let mut joined = vec![(x, y)];
        let mut next = 0;
        while let Some(&(x, y)) = joined.get(next) {
            for cell in [(x + 1, y), (x.wrapping_sub(1), y), (x, y + 1), (x, y.wrapping_sub(1))] {
                if cell.0 < 70 && cell.1 < 6 && !walls.contains(&cell) && !joined.contains(&cell) {
                    joined.push(cell);
                }
            }
            next += 1;
        }

        let paint: Slot = layer.slot_for(stamp(2).as_ref()).unwrap();
        let reached = layer.cells_joined_to(glam::uvec2(x, y).as_ivec2(), &CellSet::all([70, 6]));
        layer.fill(&reached, paint);

        for cell in (0..8).flat_map(|y| (0..72).map(move |x| (x, y))) {
            prop_assert_eq!(layer.slot(cell.into()) == paint, joined.contains(&cell));
        }
    }

    #[test]
    fn a_stroke_has_no_diagonal_gaps(from in prop::array::uniform2(-30..30i32), to in prop::array::uniform2(-30..30i32)) {
        let cells: Vec<_> = cells_on_line(from, to).collect();
        prop_assert_eq!((cells[0], cells[cells.len() - 1]), (from, to));
        prop_assert!(cells.windows(2).all(|pair| pair[0][0].abs_diff(pair[1][0]) + pair[0][1].abs_diff(pair[1][1]) == 1));
    }
}
