//! Marks the parts of pictures that show a tile, which is what makes that tile auto-tiled.

use egui::{Color32, Rect, Sense, Stroke, StrokeKind, Ui, vec2};
use sandtable_content::{
    DefKey, Id, Kind,
    defs::{Color, Marks, TileId},
    tiles::{SheetCell, TileRef},
};
use sandtable_render::Picture;

use super::pictures::Pictures;
use crate::{
    editor::Editor,
    widgets::{advice, named, picker},
};

/// The sides that a picture is shown at, in points.
const SIDES: std::ops::RangeInclusive<f32> = 21.0..=72.0;
/// Few kinds of ground have this colour.
const MARKED: Color32 = Color32::from_rgb(0xff, 0x3d, 0x9a);
const MOST_SHOWN: usize = 256;

pub(super) fn show(ui: &mut Ui, editor: &mut Editor, pictures: &Pictures) {
    let (project, memory) = (editor.project(), egui::Id::unique("marking tile"));
    let known = pictures.cells.iter().filter_map(|cell| pictures.tileset.tiles.get(cell));
    let likely = known.flat_map(|tile| tile.marks.all().into_iter().flatten().chain(tile.means.as_deref())).next();
    let remembered = ui.data(|data| data.get_temp::<Id>(memory)).filter(|id| project.tiles.contains_key(id));
    let before = remembered.or(likely.or(project.tiles.keys().next()).cloned());
    let mut chosen = before.clone();
    ui.horizontal(|ui| {
        ui.label("Mark what shows");
        let titles = project.tiles.iter().map(|(id, tile)| (id, id.title(&tile.name)));
        picker(ui, "Tile to mark", &mut chosen, titles);
    });
    let Some(tile) = chosen else { return advice(ui, "Make a tile under Tiles in the Project panel first.") };
    if Some(&tile) != before.as_ref() {
        ui.data_mut(|data| data.insert_temp(memory, tile.clone()));
    }
    canvas(ui, editor, pictures, &tile);
    let title = project.title(&DefKey::new(Kind::Tile, tile.clone()));
    ui.horizontal_wrapped(|ui| {
        let hint = "Takes the selection to be one patch of the tile, with its border all round.";
        if ui.button("Mark as one patch").on_hover_text(hint).clicked() {
            editor.edit(&format!("Mark a patch of {title}"), |source| {
                pictures.change(source, |cell, picture| mark_patch(&mut picture.marks, cell, pictures.cells, &tile))
            });
        }
        if ui.button("Clear").on_hover_text("Takes every mark off these pictures.").clicked() {
            editor.edit("Clear marks", |source| pictures.change(source, |_, picture| picture.marks = Marks::default()));
        }
        if ui.button(format!("Paint with {title}")).clicked() {
            editor.take_up_tile(TileRef::Tile(tile.clone()).into());
        }
    });
    ui.weak("Click or drag over the middles, edges and corners that the tile fills.");
}

/// Marks each part that lies toward other pictures of the patch.
fn mark_patch(marks: &mut Marks, cell: SheetCell, patch: &[SheetCell], tile: &Id) {
    for (part, mark) in (0..).zip(marks.all_mut()) {
        let is_in = |x: i16, y: i16| {
            let other = cell.column.checked_add_signed(x).zip(cell.row.checked_add_signed(y));
            other.is_some_and(|(column, row)| patch.contains(&SheetCell { column, row }))
        };
        let (x, y) = (part % 3 - 1, part / 3 - 1);
        set(mark, tile, is_in(x, 0) && is_in(0, y) && is_in(x, y));
    }
}

/// Unmarking leaves the marks of other tiles.
fn set(mark: &mut Option<TileId>, tile: &Id, is_marked: bool) {
    *mark = if is_marked { Some(TileId(tile.clone())) } else { mark.take().filter(|own| own.0 != *tile) };
}

/// The pictures as they lie in the sheet, each in nine parts. A drag goes on as it began, marking or unmarking.
fn canvas(ui: &mut Ui, editor: &mut Editor, pictures: &Pictures, tile: &Id) {
    let place = |cell: &SheetCell| vec2(cell.column.into(), cell.row.into());
    let first = pictures.cells.iter().map(place).reduce(egui::Vec2::min).unwrap_or_default();
    let span = pictures.cells.iter().map(place).reduce(egui::Vec2::max).unwrap_or_default() - first + vec2(1.0, 1.0);
    let side = (ui.available_width() / span.x).floor().min(*SIDES.end());
    if !SIDES.contains(&side) || pictures.cells.len() > MOST_SHOWN {
        return advice(ui, "Select fewer pictures to see their marks.");
    }
    let (all, response) = ui.allocate_exact_size(span * side, Sense::click_and_drag());
    let response = named(response, "Marks of the pictures");
    let pointer = response.interact_pointer_pos().or(response.hover_pos());
    let mut pointed = None;
    for cell in pictures.cells {
        let rect = Rect::from_min_size(all.min + (place(cell) - first) * side, vec2(side, side));
        editor.thumbnail((Picture::in_sheet(pictures.tileset, *cell), Color::WHITE), side).paint_at(ui, rect);
        ui.painter().rect_stroke(rect, 0, Stroke::new(0.5, Color32::BLACK), StrokeKind::Inside);
        let marks = pictures.tileset.tiles.get(cell).map(|picture| picture.marks.all()).unwrap_or_default();
        for (part, mark) in marks.into_iter().enumerate() {
            let third = Rect::from_min_size(
                rect.min + vec2((part % 3) as f32, (part / 3) as f32) * side / 3.0,
                rect.size() / 3.0,
            );
            let edge = Stroke::new(1.0, Color32::BLACK);
            if mark == Some(tile) {
                ui.painter().rect(third.shrink(side / 12.0), 1, MARKED, edge, StrokeKind::Outside);
            } else if mark.is_some() {
                ui.painter().circle(third.center(), side / 22.0 + 0.5, Color32::WHITE, edge);
            }
            if pointer.is_some_and(|pointer| third.contains(pointer)) {
                ui.painter().rect_stroke(third, 0, Stroke::new(1.5, Color32::WHITE), StrokeKind::Inside);
                pointed = Some((*cell, part, mark == Some(tile)));
            }
        }
    }
    let is_down = response.is_pointer_button_down_on();
    let began = ui.data(|data| data.get_temp::<bool>(response.id));
    let stroke = pointed
        .filter(|_| is_down || response.clicked())
        .map(|(cell, part, is)| (cell, part, is, began.unwrap_or(!is)));
    ui.data_mut(|data| match (is_down, stroke) {
        (true, Some((.., marks))) => _ = data.insert_temp(response.id, marks),
        (true, None) => {}
        (false, _) => data.remove::<bool>(response.id),
    });
    if let Some((cell, part, _, marks)) = stroke.filter(|(_, _, is, marks)| is != marks) {
        let only = Pictures { cells: &[cell], ..*pictures };
        editor.continue_gesture("Mark pictures", |source| {
            only.change(source, |_, picture| set(picture.marks.all_mut()[part], tile, marks))
        });
    }
}
