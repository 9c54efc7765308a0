use std::{collections::BTreeSet, sync::Arc};

use glam::{IVec2, ivec2, uvec2};
use proptest::prelude::*;
use sandtable_content::{
    Id,
    layout::Symmetry,
    tiles::{CellSet, Flips, Form, Ink, Motion, Pattern, SheetCell, Stamp, Stroke, TileLayer, TileRef},
};

use crate::seeded;

fn every_cell(cells: &CellSet) -> impl Iterator<Item = IVec2> + use<> {
    let size = cells.size().as_ivec2();
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| ivec2(x, y)))
}

fn listed(cells: &CellSet) -> BTreeSet<[i32; 2]> {
    every_cell(cells).filter(|&cell| cells.contains(cell)).map(Into::into).collect()
}

fn drawn(cells: &CellSet) -> Vec<String> {
    let marks: Vec<char> = every_cell(cells).map(|cell| if cells.contains(cell) { '#' } else { '.' }).collect();
    marks.chunks(cells.size().x as usize).map(String::from_iter).collect()
}

fn picture(column: u16) -> Stamp {
    TileRef::Sheet(Id::from_name("sheet"), SheetCell { column, row: 0 }).into()
}

#[test]
fn an_ellipse_fills_its_box_and_its_outline_has_no_diagonal_gaps() {
    let (mut solid, mut ring, mut small) = (CellSet::none([9, 5]), CellSet::none([9, 5]), CellSet::none([3, 3]));
    solid.insert_form(Form::Ellipse, [IVec2::ZERO, ivec2(9, 5)]);
    ring.insert_outline(Form::Ellipse, [IVec2::ZERO, ivec2(9, 5)], 1);
    small.insert_form(Form::Ellipse, [IVec2::ZERO, ivec2(3, 3)]);
    assert_eq!(drawn(&solid), ["..#####..", ".#######.", "#########", ".#######.", "..#####.."]);
    assert_eq!(drawn(&ring), ["..#####..", ".##...##.", "##.....##", ".##...##.", "..#####.."]);
    assert_eq!(drawn(&small), [".#.", "###", ".#."]);
}

#[test]
fn an_outline_that_leaves_the_level_is_not_closed_along_its_edge() {
    let mut cells = CellSet::none([6, 6]);
    cells.insert_outline(Form::Rectangle, [ivec2(-4, 0), ivec2(5, 6)], 2);
    assert_eq!(drawn(&cells), ["#####.", "#####.", "...##.", "...##.", "#####.", "#####."]);
}

#[test]
fn turning_a_pattern_turns_its_box_and_each_tile() {
    let row = Pattern::of([(uvec2(4, 7), picture(1)), (uvec2(5, 7), picture(2))]).unwrap();
    let column = row.flipped(Flips::CLOCKWISE);
    assert_eq!(column.size(), uvec2(1, 2));
    // Tiled writes a clockwise quarter turn as the diagonal and horizontal flips.
    let flips = Flips::DIAGONAL.toggled(Flips::HORIZONTAL);
    assert_eq!([0, 1].map(|y| column.tiles().stamp_at([0, y])), [1, 2].map(|it| Some(Stamp { flips, ..picture(it) })));
    let back = (0..3).fold(column, |pattern, _| pattern.flipped(Flips::CLOCKWISE));
    assert_eq!([0, 1].map(|x| back.tiles().stamp_at([x, 0])), [Some(picture(1)), Some(picture(2))]);
}

#[test]
fn a_random_brush_draws_each_tile_as_often_as_its_pattern_holds_it() {
    let pattern = Pattern::of((0..4).map(|x| (uvec2(x, 0), picture(x.min(1) as u16)))).unwrap();
    let (mut layer, all) = (TileLayer::default(), CellSet::all([100, 100]));
    Stroke::new(all.clone(), Ink::Random(pattern.into(), 5), Vec::new(), None).paint(&mut layer).unwrap();
    let rare = every_cell(&all).filter(|cell| layer.stamp_at(cell.as_uvec2().into()) == Some(picture(0))).count();
    assert!((2350..2650).contains(&rare), "{rare} of 10,000");
}

#[test]
fn a_stroke_copies_only_the_chunks_that_it_changes() {
    let (mut layer, size) = (TileLayer::default(), [1024, 1024]);
    let ink = |column| Ink::Repeated(Arc::new(picture(column).into()), IVec2::ZERO);
    Stroke::new(CellSet::all(size), ink(1), Vec::new(), None).paint(&mut layer).unwrap();
    let (before, mut cells) = (layer.clone(), CellSet::none(size));
    cells.insert_box([ivec2(60, 70), ivec2(70, 71)]);

    Stroke::new(CellSet::all(size), ink(1), Vec::new(), None).paint(&mut layer).unwrap();
    Stroke::new(cells, ink(2), Vec::new(), None).paint(&mut layer).unwrap();
    assert_eq!(Vec::from_iter(layer.chunks_unlike(&before)), [[0, 1], [1, 1]]);
}

fn boxes() -> impl Strategy<Value = Vec<[i32; 4]>> {
    prop::collection::vec([-20..140i32, -20..80i32, 1..90i32, 1..90i32], 0..4)
}

fn set_of(boxes: &[[i32; 4]], size: [u32; 2]) -> CellSet {
    let mut cells = CellSet::none(size);
    boxes.iter().for_each(|&[x, y, width, height]| cells.insert_box([ivec2(x, y), ivec2(x + width, y + height)]));
    cells
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn a_copy_takes_each_cell_where_the_motion_does_and_leaves_the_rest(taken in boxes(), bits in 0..8u32, shift in [-9..140i32, -9..140i32]) {
        let (size, motion) = ([130, 70], Motion { flips: Flips::from_bits(bits), shift: IVec2::from(shift).as_dvec2() });
        let [from, before] = [0, 2].map(|first| {
            let pattern = Pattern::of((0..3).map(|x| (uvec2(x.into(), 0), picture(first + x)))).unwrap();
            let mut layer = TileLayer::default();
            Stroke::new(CellSet::all([100, 70]), Ink::Random(pattern.into(), first.into()), Vec::new(), None).paint(&mut layer).unwrap();
            layer
        });
        let (cells, mut layer, back) = (set_of(&taken, size), before.clone(), motion.inverse().of_cells());
        layer.copy(&from, &cells, motion, size.into()).unwrap();
        for cell in every_cell(&CellSet::none([192, 128])) {
            let at = |layer: &TileLayer, cell: IVec2| layer.stamp_at(cell.as_uvec2().into());
            let is_covered = cells.contains(back(cell)) && cell.as_uvec2().cmplt(size.into()).all();
            let expected = if is_covered { at(&from, back(cell)).map(|it| it.turned(motion.flips)) } else { at(&before, cell) };
            prop_assert_eq!(at(&layer, cell), expected);
        }
    }

    #[test]
    fn sets_of_cells_combine_and_move_as_plain_sets_do(a in boxes(), b in boxes(), bits in 0..8u32, shift in [-9..140i32, -9..140i32]) {
        let size = [130, 70];
        let is_in_a_box = |[x, y]: &[i32; 2]| a.iter().any(|it| (it[0]..it[0] + it[2]).contains(x) && (it[1]..it[1] + it[3]).contains(y));
        let (all, first, second) = (listed(&CellSet::all(size)), set_of(&a, size), set_of(&b, size));
        let (plain, other) = (all.iter().copied().filter(is_in_a_box).collect::<BTreeSet<_>>(), listed(&second));
        let combined = |combine: fn(&mut CellSet, &CellSet)| {
            let mut cells = first.clone();
            combine(&mut cells, &second);
            listed(&cells)
        };
        prop_assert!(combined(CellSet::add) == &plain | &other && combined(CellSet::subtract) == &plain - &other);
        prop_assert!(combined(CellSet::intersect) == &plain & &other && listed(&first.inverted()) == &all - &plain);
        prop_assert_eq!(first.count(), plain.len());
        let corner = |pick: fn(IVec2, IVec2) -> IVec2| plain.iter().map(|&cell| IVec2::from(cell)).reduce(pick);
        prop_assert_eq!(first.bounds(), corner(IVec2::min).zip(corner(IVec2::max)).map(|(low, high)| [low, high + 1]));

        let by_hand = |&[x, y]: &[i32; 2]| {
            let [x, y] = if bits & 1 == 0 { [x, y] } else { [y, x] };
            [shift[0] + if bits & 4 == 0 { x } else { -1 - x }, shift[1] + if bits & 2 == 0 { y } else { -1 - y }]
        };
        let motion = Motion { flips: Flips::from_bits(bits), shift: IVec2::from(shift).into() };
        prop_assert!(listed(&first.moved(motion, size)) == &plain.iter().map(by_hand).collect::<BTreeSet<_>>() & &all);
    }

    #[test]
    fn a_symmetric_stroke_leaves_a_symmetric_layer_and_paints_what_it_previews(drawn in boxes(), kind in 1..6usize, is_random: bool) {
        let (size, mut layer) = ([66, 66], TileLayer::default());
        let pattern = Arc::new(Pattern::of((0..5).map(|it| (uvec2(it % 3, it / 3), picture(it as u16)))).unwrap());
        let ink = if is_random { Ink::Random(pattern, 1) } else { Ink::Repeated(pattern, ivec2(4, 9)) };
        let stroke = Stroke::new(set_of(&drawn, size), ink, Symmetry::ALL[kind].images(size), None);
        stroke.paint(&mut layer).unwrap();

        type Image = fn([u32; 2]) -> [u32; 2];
let (image, flips): (Image, _) = match Symmetry::ALL[kind] {
            Symmetry::LeftAndRight | Symmetry::BothMirrors => (|[x, y]| [65 - x, y], Flips::HORIZONTAL),
            Symmetry::TopAndBottom => (|[x, y]| [x, 65 - y], Flips::VERTICAL),
            Symmetry::QuarterTurns => (|[x, y]| [65 - y, x], Flips::CLOCKWISE),
            _ => (|[x, y]| [65 - x, 65 - y], Flips::HALF_TURN),
        };
        for cell in every_cell(stroke.cells()) {
            let painted = layer.stamp_at(cell.as_uvec2().into());
            prop_assert_eq!(&painted, &stroke.stamp_at(cell).filter(|_| stroke.cells().contains(cell)));
            prop_assert_eq!(layer.stamp_at(image(cell.as_uvec2().into())), painted.map(|stamp| stamp.turned(flips)));
        }
    }
}
