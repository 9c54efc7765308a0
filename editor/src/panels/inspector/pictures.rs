//! The selected pictures of a tileset: their meaning, their marks for auto-tiling, and their animation.

use egui::{CollapsingHeader, RichText, Ui};
use egui_material_icons::icons::{ICON_ANIMATION, ICON_CHEVRON_RIGHT, ICON_EXPAND_MORE};
use sandtable_content::{
    DefKey, EditError, FieldPath, Id, Kind, Source,
    defs::{Frame, SheetTile, TileId, Tileset},
    fields::in_words,
    tiles::SheetCell,
};
use serde_json::{Value, json};

use super::{describe_meaning, form, header, marks};
use crate::{
    editor::Editor,
    widgets::{counted, list_row, named, with_icon},
};

/// Some pictures of one tileset.
pub(super) struct Pictures<'a> {
    pub id: &'a Id,
    pub tileset: &'a Tileset,
    pub cells: &'a [SheetCell],
}

impl Pictures<'_> {
    fn path(&self, cell: SheetCell) -> FieldPath {
        DefKey::new(Kind::Tileset, self.id.clone()).path().join("tiles").join(cell)
    }

    /// A picture of which nothing is left to say loses its entry.
    pub fn change(
        &self,
        source: &mut Source,
        mut change: impl FnMut(SheetCell, &mut SheetTile),
    ) -> Result<(), EditError> {
        self.cells.iter().try_for_each(|&cell| {
            let before = self.tileset.tiles.get(&cell).cloned().unwrap_or_default();
            let mut tile = before.clone();
            change(cell, &mut tile);
            let value = if tile == SheetTile::default() { Value::Null } else { json!(tile) };
            if tile == before { Ok(()) } else { source.set(&self.path(cell), value) }
        })
    }
}

pub(super) fn show(ui: &mut Ui, editor: &mut Editor, id: &Id, cells: &[SheetCell]) {
    let (project, key) = (editor.project(), DefKey::new(Kind::Tileset, id.clone()));
    let Some(tileset) = project.tilesets.get(id) else { return };
    let pictures = Pictures { id, tileset, cells };
    let title = format!("{} of {}", counted(cells.len(), "picture"), project.title(&key));
    header(ui, editor, Some(&key), &title, "Drag or Shift-click in the Palette to select more.");
    section("What they mean to units").default_open(true).show_unindented(ui, |ui| meaning(ui, editor, &pictures));
    section("Auto-tiling").show_unindented(ui, |ui| marks::show(ui, editor, &pictures));
    ui.separator();
    match cells {
        [only] => form::show(ui, editor, &pictures.path(*only)),
        _ => animate(ui, editor, &pictures),
    }
}

/// Looks like a section of the form.
fn section(title: &str) -> CollapsingHeader {
    CollapsingHeader::new(RichText::new(title).strong()).icon(|ui, openness, response| {
        let arrow = if openness > 0.5 { ICON_EXPAND_MORE } else { ICON_CHEVRON_RIGHT };
        let (font, color) = (egui::TextStyle::Button.resolve(ui.style()), ui.visuals().text_color());
        ui.painter().text(
            response.rect.center() - egui::vec2(2.0, 0.0),
            egui::Align2::CENTER_CENTER,
            arrow.codepoint,
            font,
            color,
        );
    })
}

fn meaning(ui: &mut Ui, editor: &mut Editor, pictures: &Pictures) {
    let project = editor.project();
    let meaning_of = |cell: &SheetCell| pictures.tileset.tiles.get(cell).and_then(|tile| tile.means.as_deref());
    let meanings = project.tiles.iter().map(|(id, tile)| (Some(id), describe_meaning(id, tile)));
    for (meaning, text) in std::iter::once((None, "Nothing: the layer below decides".to_owned())).chain(meanings) {
        let mut content = egui::Atoms::new(text.clone());
        if let Some(portrait) = meaning.and_then(|id| editor.portrait(&DefKey::new(Kind::Tile, id.clone()), 16.0)) {
            content.push_left(portrait);
        }
        if named(list_row(ui, pictures.cells.iter().all(|cell| meaning_of(cell) == meaning), content), &text).clicked()
        {
            let words = meaning.map_or_else(|| "nothing".to_owned(), |id| in_words(id));
            editor.edit(&format!("Mark {} as {words}", counted(pictures.cells.len(), "picture")), |source| {
                pictures.change(source, |_, tile| tile.means = meaning.cloned().map(TileId))
            });
        }
    }
    ui.weak("For another meaning, make a tile under Tiles in the Project panel.");
}

fn animate(ui: &mut Ui, editor: &mut Editor, pictures: &Pictures) {
    const NAME: &str = "Animate the first with all of them";
    let mut cells = pictures.cells.to_vec();
    cells.sort_by_key(|cell| (cell.row, cell.column));
    let button = named(ui.button(with_icon(ICON_ANIMATION, NAME)), NAME);
    let button =
        button.on_hover_text("Wherever the first picture is painted, they are shown in turn, in reading order.");
    let Some(&first) = cells.first().filter(|_| button.clicked()) else { return };
    let frames: Vec<Frame> =
        cells.iter().map(|cell| Frame { picture: [cell.column, cell.row], ..Frame::default() }).collect();
    let path = pictures.path(first).join("frames");
    if editor.edit("Animate a picture", |source| source.set(&path, json!(frames))).is_some() {
        editor.take_up_pictures(pictures.id, &[first]);
        editor.go_to(&path);
    }
}
