//! The tiles to paint with: the project's own, and the pictures of its tilesets.

use egui::{Align, Align2, Color32, FontId, Layout, Rect, Sense, Stroke, StrokeKind, Ui, vec2};
use egui_material_icons::icons::{ICON_ADD, ICON_AUTO_AWESOME, ICON_BLOCK, ICON_PLAY_ARROW, ICON_TUNE};
use sandtable_content::{
    DefKey, Id, Kind, Project,
    defs::Tileset,
    tiles::{SheetCell, TileRef},
};
use sandtable_render::Picture;

use super::scrolling;
use crate::{
    editor::{Editor, Selection},
    files::Question,
    theme::{HIGHLIGHT, color32},
    widgets::{advice, as_button, icon_button, named},
};

const SWATCH: f32 = 32.0;
/// A wide sheet scrolls rather than shrink its pictures below this.
const SMALLEST_PICTURE: f32 = 20.0;

#[derive(Default)]
pub(super) struct Palette {
    /// The tileset that is shown, or else the project's tiles.
    tileset: Option<Id>,
    /// The brush's tile in the last frame. When that changes, the palette turns to it.
    followed: Option<TileRef>,
    /// Where a drag over the sheet began, and what stays selected besides its rectangle.
    drag: Option<(SheetCell, Vec<SheetCell>)>,
}

impl Palette {
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor) {
        let project = editor.project();
        let in_hand = editor.tools.brush.pattern.as_ref().map(|pattern| pattern.first().tile);
        if in_hand != self.followed {
            self.tileset =
                in_hand.as_ref().map(TileRef::definition).filter(|key| key.kind == Kind::Tileset).map(|key| key.id);
            self.followed = in_hand;
        }
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.spacing_mut().item_spacing.x = 2.0;
                self.buttons(ui, editor, &project);
                self.picker(ui, &project);
            });
        });
        match self.tileset.clone().and_then(|id| Some((project.tilesets.get(&id)?.clone(), id))) {
            Some((tileset, id)) => self.sheet(ui, editor, &id, &tileset),
            None if project.tiles.is_empty() => {
                advice(ui, "Make a tile in the Project panel, add images with +, or import a map.")
            }
            None => _ = scrolling().show(ui, |ui| ui.horizontal_wrapped(|ui| self.tiles(ui, editor, &project))),
        }
    }

    fn buttons(&self, ui: &mut Ui, editor: &mut Editor, project: &Project) {
        let shown = self.tileset.as_ref().and_then(|id| project.tilesets.get_key_value(id));
        egui::Popup::menu(&icon_button(ui, ICON_ADD, "Add pictures")).show(|ui| {
            if ui.button("A tileset from a sheet…").clicked() {
                editor.ask_for_sheet();
            }
            let loose = shown.filter(|(_, tileset)| tileset.image.is_none()).map(|(id, _)| id);
            for (text, question) in
                [("A loose image…", Question::ImageToAdd), ("A folder of loose images…", Question::ImagesToAdd)]
            {
                let advice = if loose.is_some() { "Adds to this tileset" } else { "Makes a new tileset" };
                if ui.button(text).on_hover_text(advice).clicked() {
                    editor.ask_for_loose_images(question, loose.cloned());
                }
            }
        });
        if let Some((id, _)) = shown
            && icon_button(ui, ICON_TUNE, "Edit the tileset").clicked()
        {
            editor.go_to(&DefKey::new(Kind::Tileset, id.clone()).path());
        }
    }

    fn picker(&mut self, ui: &mut Ui, project: &Project) {
        let title = |id: Option<&Id>| {
            id.map_or_else(|| "Tiles".to_owned(), |id| project.title(&DefKey::new(Kind::Tileset, id.clone())))
        };
        let picker = egui::ComboBox::from_id_salt("tileset")
            .width(ui.available_width())
            .truncate()
            .selected_text(title(self.tileset.as_ref()));
        let picker = picker.show_ui(ui, |ui| {
            for id in std::iter::once(None).chain(project.tilesets.keys().map(Some)) {
                ui.selectable_value(&mut self.tileset, id.cloned(), title(id));
            }
        });
        named(picker.response, "Tileset to show");
    }

    fn tiles(&self, ui: &mut Ui, editor: &mut Editor, project: &Project) {
        ui.spacing_mut().item_spacing = vec2(4.0, 4.0);
        for id in project.tiles.keys() {
            let tile = TileRef::Tile(id.clone());
            let (rect, response) = ui.allocate_exact_size(vec2(SWATCH, SWATCH), Sense::click());
            editor.thumbnail(Picture::of_tile(project, &tile), SWATCH).paint_at(ui, rect);
            let is_held = editor.tools.brush.pattern.iter().any(|held| held.tiles().palette().any(|it| *it == tile));
            if decorate(ui, project, &tile, rect, response, is_held).clicked() {
                let mixes = ui.input(|input| input.modifiers.shift || input.modifiers.command);
                if mixes { editor.mix_in_tile(tile.into()) } else { editor.take_up_tile(tile.into()) }
            }
        }
    }

    fn sheet(&mut self, ui: &mut Ui, editor: &mut Editor, id: &Id, tileset: &Tileset) {
        let project = editor.project();
        let pixels = Picture::of_sheet(tileset)
            .and_then(|sheet| editor.artist.pictures.size(&project, &sheet))
            .unwrap_or_default();
        // As a part, a drawing is as sharp as it is on the map.
        let sheet =
            Picture::of_sheet(tileset).map(|sheet| Picture { part: Some([0, 0, pixels[0], pixels[1]]), ..sheet });
        let in_sheet = tileset.grid(pixels);
        let loose = tileset
            .tiles
            .iter()
            .filter(|(_, tile)| tile.image.is_some())
            .map(|(cell, _)| [cell.column, cell.row].map(|index| u32::from(index) + 1));
        let [columns, rows] = loose.fold(in_sheet, |grid, corner| [grid[0].max(corner[0]), grid[1].max(corner[1])]);
        if columns * rows == 0 {
            return advice(
                ui,
                "This tileset has no pictures. Edit it to choose its sheet and their size, or add loose images with +.",
            );
        }
        let side = (ui.available_width() / columns as f32).clamp(SMALLEST_PICTURE, SWATCH * 1.5).floor();
        egui::ScrollArea::both()
            .id_salt(id)
            .auto_shrink(false)
            .scroll_source(egui::scroll_area::ScrollSource::SCROLL_BAR | egui::scroll_area::ScrollSource::MOUSE_WHEEL)
            .show_viewport(ui, |ui, view| {
                let (all, _) = ui.allocate_exact_size(vec2(columns as f32, rows as f32) * side, Sense::hover());
                let cell_at = |offset: egui::Vec2| SheetCell {
                    column: ((offset.x / side) as u16).min(columns as u16 - 1),
                    row: ((offset.y / side) as u16).min(rows as u16 - 1),
                };
                let mut pressed = None;
                for cell in rectangle(cell_at(view.min.to_vec2()), cell_at(view.max.to_vec2())) {
                    let rect = Rect::from_min_size(
                        all.min + vec2(cell.column.into(), cell.row.into()) * side,
                        vec2(side, side),
                    );
                    if tileset.tiles.get(&cell).is_some_and(|tile| tile.image.is_some()) {
                        let image = editor
                            .thumbnail((Picture::in_sheet(tileset, cell), sandtable_content::defs::Color::WHITE), side);
                        image.paint_at(
                            ui,
                            Rect::from_center_size(rect.center(), image.calc_size(rect.size(), image.size())),
                        );
                    } else if u32::from(cell.column) < in_sheet[0] && u32::from(cell.row) < in_sheet[1] {
                        let ([x, y, width, height], whole) =
                            (tileset.part(cell).map(|length| length as f32), vec2(pixels[0] as f32, pixels[1] as f32));
                        let uv = Rect::from_min_size((vec2(x, y) / whole).to_pos2(), vec2(width, height) / whole);
                        ui.painter().image(editor.texture(sheet.clone()).id, rect, uv, Color32::WHITE);
                    } else {
                        continue;
                    }
                    let tile = TileRef::Sheet(id.clone(), cell);
                    let is_selected = match &editor.selection {
                        Selection::Pictures(selected, cells) if selected == id => cells.contains(&cell),
                        _ => self.followed.as_ref() == Some(&tile),
                    };
                    let response = ui.interact(rect, ui.scope_id().with(cell), Sense::click_and_drag());
                    let response = decorate(ui, &project, &tile, rect, response, is_selected);
                    pressed = pressed.or((response.is_pointer_button_down_on() || response.clicked()).then_some(cell));
                }
                let pointed = ui
                    .ctx()
                    .pointer_latest_pos()
                    .filter(|_| ui.input(|input| input.pointer.any_down()))
                    .map(|pointer| cell_at(pointer - all.min));
                self.select(ui, editor, id, pressed, pointed);
            });
    }

    /// A drag selects a rectangle of pictures, and Shift or Ctrl adds it to what was selected.
    fn select(
        &mut self,
        ui: &Ui,
        editor: &mut Editor,
        id: &Id,
        pressed: Option<SheetCell>,
        pointed: Option<SheetCell>,
    ) {
        let Some(pressed) = pressed else { return self.drag = None };
        if self.drag.as_ref().is_none_or(|(anchor, _)| *anchor != pressed) {
            let kept = match &editor.selection {
                Selection::Pictures(selected, cells)
                    if selected == id && ui.input(|input| input.modifiers.shift || input.modifiers.command) =>
                {
                    cells.clone()
                }
                _ => Vec::new(),
            };
            editor.take_up_tile(TileRef::Sheet(id.clone(), pressed).into());
            editor.wanted_panels.push(super::Panel::Inspector);
            self.drag = Some((pressed, kept));
        } else if pointed.is_none() {
            return;
        }
        let kept = self.drag.iter().flat_map(|(_, kept)| kept.iter().copied());
        let cells: std::collections::BTreeSet<SheetCell> =
            rectangle(pressed, pointed.unwrap_or(pressed)).chain(kept).collect();
        let cells = Vec::from_iter(cells);
        editor.take_up_pictures(id, &cells);
        editor.selection = Selection::Pictures(id.clone(), cells);
    }
}

fn rectangle(a: SheetCell, b: SheetCell) -> impl Iterator<Item = SheetCell> {
    (a.row.min(b.row)..=a.row.max(b.row)).flat_map(move |row| {
        (a.column.min(b.column)..=a.column.max(b.column)).map(move |column| SheetCell { column, row })
    })
}

/// Marks a swatch as solid, animated, auto-tiled or selected, and names it.
fn decorate(
    ui: &Ui,
    project: &Project,
    tile: &TileRef,
    rect: Rect,
    response: egui::Response,
    is_selected: bool,
) -> egui::Response {
    let meaning = project.meaning(tile);
    let (is_animated, is_auto_tiled) = match tile {
        TileRef::Sheet(id, cell) => {
            (project.tilesets.get(id).is_some_and(|set| set.frame_at(*cell, 0.0).1.is_some()), false)
        }
        TileRef::Tile(id) => (false, project.is_auto_tiled(id)),
    };
    let badges = [
        (meaning.is_some_and(|(_, meaning)| meaning.solid), ICON_BLOCK, Align2::RIGHT_BOTTOM),
        (is_animated, ICON_PLAY_ARROW, Align2::LEFT_TOP),
        (is_auto_tiled, ICON_AUTO_AWESOME, Align2::LEFT_TOP),
    ];
    for (_, icon, corner) in badges.into_iter().filter(|(applies, ..)| *applies) {
        let badge = corner.pos_in_rect(&rect.shrink(6.5));
        ui.painter().circle_filled(badge, 6.0, Color32::from_black_alpha(200));
        ui.painter().text(badge, Align2::CENTER_CENTER, icon.codepoint, FontId::proportional(10.0), Color32::WHITE);
    }
    if is_selected {
        // The dark edge keeps the mark visible on pale art.
        ui.painter().rect_stroke(rect, 0, Stroke::new(4.0, Color32::BLACK), StrokeKind::Inside);
    }
    if is_selected || response.hovered() {
        ui.painter().rect_stroke(
            rect,
            0,
            Stroke::new(if is_selected { 2.0 } else { 1.0 }, color32(HIGHLIGHT)),
            StrokeKind::Inside,
        );
    }
    let name = || match tile {
        TileRef::Tile(_) => format!("Paint {}", project.title(&tile.definition())),
        TileRef::Sheet(_, cell) => format!("Paint picture {cell}"),
    };
    as_button(&response, name);
    response.on_hover_ui(|ui| {
        ui.label(name());
        if is_auto_tiled {
            ui.weak("Its edges and corners follow as it is painted");
        }
        ui.weak(meaning.map_or_else(
            || "It has no meaning yet".to_owned(),
            |(id, meaning)| super::inspector::describe_meaning(id, meaning),
        ));
    })
}
