//! Draws a set of cells, at a cost that depends on the size of the view and not of the set.

use glam::{IVec2, Vec2};
use sandtable_content::{defs::Color, tiles::CellSet};
use sandtable_render::{Quad, Scene};

/// Farther out than this many cells across, one cell stands for a block of them.
const MOST_SAMPLES: i32 = 160;
/// A set with more edges in view is only tinted.
const MOST_EDGES: usize = 3000;

/// The first cell in view of the box around a set, and the one past the last.
pub(super) fn in_view(scene: &Scene, cells: &CellSet) -> Option<[IVec2; 2]> {
    let ([low, high], [first, last]) = (cells.bounds()?, scene.view());
    let corners = [low.max(first.floor().as_ivec2() - 1), high.min(last.ceil().as_ivec2() + 1)];
    corners[0].cmplt(corners[1]).all().then_some(corners)
}

/// Tints the cells and outlines them.
pub(super) fn draw(scene: &mut Scene, cells: &CellSet, tint: Color, outline: Color) {
    let Some([low, high]) = in_view(scene, cells) else { return };
    let step = ((high - low).max_element() + MOST_SAMPLES - 1) / MOST_SAMPLES;
    let count = (high - low + step - 1) / step;
    let rows: Vec<Vec<bool>> =
        (0..count.y).map(|y| (0..count.x).map(|x| cells.contains(low + IVec2::new(x, y) * step)).collect()).collect();
    let has = |x: i32, y: i32| rows.get(y as usize).and_then(|row| row.get(x as usize)) == Some(&true);
    let corner = |x: i32, y: i32| (low + IVec2::new(x, y) * step).min(high).as_vec2();

    let mut y = 0;
    for alike in rows.chunk_by(|a, b| a == b) {
        let next = y + alike.len() as i32;
        scene.extend(
            runs(count.x, |x| has(x, y)).map(|[a, b]| Quad::rectangle(corner(a, y), corner(b, next)).fill(tint)),
        );
        y = next;
    }
    let level = (0..=count.y)
        .flat_map(|y| runs(count.x, move |x| has(x, y) != has(x, y - 1)).map(move |run| run.map(|x| corner(x, y))));
    let upright = (0..=count.x)
        .flat_map(|x| runs(count.y, move |y| has(x, y) != has(x - 1, y)).map(move |run| run.map(|y| corner(x, y))));
    let edges: Vec<[Vec2; 2]> = level.chain(upright).take(MOST_EDGES).collect();
    // The dark edge keeps the outline visible on pale ground.
    for (width, color) in [(3.5, Color::rgb(0x000000).faded(0.7)), (1.5, outline)] {
        scene.extend(edges.iter().filter(|_| edges.len() < MOST_EDGES).map(|&[a, b]| Quad::line(a, b, width, color)));
    }
}

/// The start and the end of each stretch of `0..count` where `holds` is true.
fn runs(count: i32, holds: impl Fn(i32) -> bool) -> impl Iterator<Item = [i32; 2]> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = (end..count).find(|&index| holds(index))?;
        end = (start..count).find(|&index| !holds(index)).unwrap_or(count);
        Some([start, end])
    })
}
