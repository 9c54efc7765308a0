//! Makes tilesets of image files.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use sandtable_content::{DefKey, IMAGE_EXTENSIONS, Id, Kind, defs::Tileset, tiles::SheetCell};
use serde_json::json;

use super::{Question, read_named};
use crate::{editor::Editor, panels::Panel, widgets::counted};

/// One image, or those in a folder in the order of their names.
fn read_all(path: &Path) -> Result<Vec<(String, Vec<u8>)>> {
    if !path.is_dir() {
        return Ok(vec![read_named(path)?]);
    }
    let is_image = |file: &PathBuf| {
        file.is_file()
            && IMAGE_EXTENSIONS.iter().any(|known| file.extension().is_some_and(|own| own.eq_ignore_ascii_case(known)))
    };
    let entries = path.read_dir().with_context(|| path.display().to_string())?;
    let mut files: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).filter(is_image).collect();
    ensure!(!files.is_empty(), "{}: this folder holds no images", path.display());
    // So that walk_2 comes before walk_10.
    files.sort_by_cached_key(|file| {
        let stem = file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        (stem.trim_end_matches(|c: char| c.is_ascii_digit()).to_owned(), stem.len(), stem)
    });
    files.iter().map(|file| read_named(file)).collect()
}

impl Editor {
    pub fn ask_for_sheet(&mut self) {
        self.ask(Question::ImageToAdd, Self::make_tileset_of);
    }

    /// Its pictures start out the size of the level's cells.
    pub fn make_tileset_of(&mut self, file: PathBuf) {
        let id = self.new_tileset_id(&file);
        self.in_background(
            move || read_named(&file),
            move |editor, (name, bytes)| {
                let (path, size) = (tileset_path(&id), editor.level().unwrap_or_default().cell_pixels);
                let made = editor.edit(&format!("Make a tileset of {name}"), |source| {
                    let image = source.add_art(&name, bytes)?;
                    source.set(&path, json!({"image": image, "tile_size": size}))
                });
                made.into_iter().for_each(|()| editor.show_tileset(&id, SheetCell { column: 0, row: 0 }));
            },
        );
    }

    /// Adds an image, or a folder of them, to a tileset of loose images. Without one, it makes one.
    pub fn ask_for_loose_images(&mut self, question: Question, tileset: Option<Id>) {
        self.ask(question, |editor, path| {
            let id = tileset.unwrap_or_else(|| editor.new_tileset_id(&path));
            editor.in_background(move || read_all(&path), move |editor, images| editor.add_loose_images(&id, images));
        });
    }

    fn add_loose_images(&mut self, id: &Id, images: Vec<(String, Vec<u8>)>) {
        let (path, held) = (tileset_path(id), self.project().tilesets.get(id).cloned());
        let number = |cell: &SheetCell| u32::from(cell.row) * Tileset::LOOSE_COLUMNS + u32::from(cell.column);
        let first = held.iter().flat_map(|held| held.tiles.keys()).map(|cell| number(cell) + 1).max().unwrap_or(0);
        let cell = |number: u32| {
            SheetCell::from(
                [number % Tileset::LOOSE_COLUMNS, number / Tileset::LOOSE_COLUMNS].map(|index| index as u16),
            )
        };
        let added = self.edit(&format!("Add {}", counted(images.len(), "image")), |source| {
            if held.is_none() {
                source.set(&path, json!({"own_size": true}))?;
            }
            (first..).zip(images).try_for_each(|(number, (name, bytes))| {
                let image = source.add_art(&name, bytes)?;
                source.set(&path.join("tiles").join(cell(number)), json!({"image": image}))
            })
        });
        added.into_iter().for_each(|()| self.show_tileset(id, cell(first)));
    }

    fn new_tileset_id(&self, file: &Path) -> Id {
        let stem = Id::from_name(&file.file_stem().unwrap_or_default().to_string_lossy());
        self.document.source().unused_id(Kind::Tileset, &stem)
    }

    fn show_tileset(&mut self, id: &Id, in_hand: SheetCell) {
        self.take_up_pictures(id, &[in_hand]);
        self.choose(&tileset_path(id));
        self.wanted_panels.push(Panel::Palette);
    }
}

fn tileset_path(id: &Id) -> sandtable_content::FieldPath {
    DefKey::new(Kind::Tileset, id.clone()).path()
}
