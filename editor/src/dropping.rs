//! Files that are dropped on the window: projects, packs and replays are opened, maps imported, and images made tilesets.

use std::{
    collections::VecDeque,
    path::{Path, PathBuf},
};

use egui::{Align2, Color32, FontId};
use sandtable_content::{IMAGE_EXTENSIONS, import::MAP_EXTENSIONS};

use crate::{editor::Editor, files::Departure, origin::Origin};

/// Files are taken one at a time, since each may be slow to read or may ask a question.
#[derive(Default)]
pub(crate) struct Dropping(VecDeque<PathBuf>);

enum Use {
    Open(Origin),
    Import,
    Tileset,
    Table,
}

impl Use {
    fn of(path: &Path) -> Option<Self> {
        let extension = path.extension().map(|extension| extension.to_string_lossy().to_lowercase());
        match extension.as_deref() {
            Some(image) if IMAGE_EXTENSIONS.contains(&image) => Some(Self::Tileset),

            Some(table) if sandtable_lab::sheet::EXTENSIONS.contains(&table) => Some(Self::Table),
            Some("replay") => Some(Self::Open(Origin::Replay(path.into()))),
            // Tiled and LDtk save under this extension too.
            Some("json") => Some(Origin::declared_in(path).map_or(Self::Import, Self::Open)),
            Some(map) if MAP_EXTENSIONS.contains(&map) => Some(Self::Import),
            _ if path.ends_with("project.ron") => Some(Self::Open(Origin::Folder(path.parent()?.into()))),
            _ if path.join("cards.json").exists() => Some(Self::Open(Origin::Cards(path.into()))),
            _ => path.is_dir().then(|| Self::Open(Origin::Folder(path.into()))),
        }
    }
}

impl Dropping {
    pub fn is_waiting(&self) -> bool {
        !self.0.is_empty()
    }

    pub fn show(&mut self, ctx: &egui::Context, editor: &mut Editor) {
        self.0.extend(ctx.input(|input| Vec::from_iter(input.raw.dropped_files.iter().map(|it| it.path().to_owned()))));
        if ctx.input(|input| !input.raw.hovered_files.is_empty()) {
            let painter = ctx.layer_painter(egui::LayerId::new(egui::Order::Tooltip, egui::Id::unique("dropping")));
            let text =
                "Drop a project, a pack or a replay to open it,\na map to import it, or an image to paint with it";
            painter.rect_filled(ctx.content_rect(), 0, Color32::from_black_alpha(190));
            painter.text(
                ctx.content_rect().center(),
                Align2::CENTER_CENTER,
                text,
                FontId::proportional(20.0),
                Color32::WHITE,
            );
        }
        let Some(path) = self.0.pop_front_if(|_| !editor.files.is_busy() && editor.prompt.is_none()) else { return };
        ctx.request_repaint();
        match Use::of(&path) {
            Some(Use::Open(origin)) => editor.depart(Departure::Open(origin)),
            Some(Use::Import) => editor.import(path),
            Some(Use::Table) => editor.preview_table(path),
            Some(Use::Tileset) => editor.make_tileset_of(path),
            None => editor.notices.error(format!(
                "{}: this is not a project's folder, a pack, a replay, a CSV, a map ({}) or an image ({})",
                path.display(),
                MAP_EXTENSIONS.join(", "),
                IMAGE_EXTENSIONS.join(", ")
            )),
        }
    }
}
