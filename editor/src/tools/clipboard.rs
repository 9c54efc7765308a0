//! Pieces in hand: cut, copy, paste, duplicates and prefabs.

use std::sync::Arc;

use glam::{DVec2, Vec2};
use sandtable_content::{
    Id,
    layout::{Landing, Piece},
    tiles::{Flips, Motion},
};

use super::{Tool, selection::kept_on_map};
use crate::{editor::Editor, jobs::Job, panels::Panel, widgets::counted};

/// A larger piece is not written out for other windows.
const MOST_CELLS_AS_TEXT: usize = 1 << 18;
/// A piece with more is written out on another thread.
const MANY_THINGS: usize = 500;
const STAND_IN: &str = "A piece of a Sandtable level, for the window that it was copied in";

pub(crate) struct Clipboard {
    piece: Arc<Piece>,
    /// What the system's clipboard holds for it.
    text: String,
    writing: Job<Option<String>>,
}

/// A piece that follows the pointer until it is put down.
#[derive(Clone)]
pub(crate) struct Hand {
    pub piece: Arc<Piece>,
    pub flips: Flips,
    /// Names the step that puts it down.
    pub label: String,
    /// A prefab stays in hand, and its tiles go to the layers that they were saved from.
    pub prefab: Option<Id>,
}

impl Hand {
    pub fn new(piece: Arc<Piece>, label: &str) -> Self {
        Self { piece, flips: Flips::default(), label: label.to_owned(), prefab: None }
    }

    pub fn motion_to(&self, pointer: Vec2) -> Motion {
        Motion::placing(self.piece.bounds(), self.flips, pointer.as_dvec2())
    }
}

impl Editor {
    /// A trigger brings the region that it watches, which may not be shown.
    fn piece_to_carry(&mut self) -> Option<Piece> {
        let (things, level) = (self.selected_things(), self.level().unwrap_or_default());
        let mut paths = self.selected_paths();
        let regions: Vec<_> = self.regions_left_unwatched(&level, &things);
        paths.extend(regions.into_iter().filter(|region| things.iter().all(|thing| thing.path != *region)));
        self.piece_of(&paths).or_else(|| {
            self.notices.info("Nothing is in the selected cells, on the layers that are shown and not locked.");
            None
        })
    }

    /// Says whether there was anything to copy.
    pub fn copy(&mut self) -> bool {
        let Some(piece) = self.piece_to_carry().map(Arc::new) else { return false };
        let copied = piece.clone();
        let write = move || (copied.cells().count() <= MOST_CELLS_AS_TEXT).then(|| copied.to_text().ok())?;
        let (text, writing) = match piece.things().len() > MANY_THINGS {
            true => (None, Job::start(&self.ctx, write)),
            false => (write(), Job::default()),
        };
        let text = text.unwrap_or_else(|| STAND_IN.to_owned());
        self.ctx.copy_text(text.clone());
        self.clipboard = Some(Clipboard { piece, text, writing });
        true
    }

    /// Hands the system a piece that has been written out on another thread.
    pub fn finish_copying(&mut self) {
        if let Some(clipboard) = &mut self.clipboard
            && let Some(text) = clipboard.writing.poll().flatten()
        {
            self.ctx.copy_text(text.clone());
            clipboard.text = text;
        }
    }

    /// Takes a piece that was copied in another window.
    pub fn read_clipboard(&mut self, text: &str) {
        if self.clipboard.as_ref().is_none_or(|clipboard| clipboard.text != text)
            && let Some(piece) = Piece::from_text(text)
        {
            self.clipboard = Some(Clipboard { piece: piece.into(), text: text.to_owned(), writing: Job::default() });
        }
    }

    pub fn paste(&mut self, is_in_place: bool) {
        let Some(piece) = self.clipboard.as_ref().map(|clipboard| clipboard.piece.clone()) else { return };
        let hand = Hand::new(piece, "Paste");
        if is_in_place { self.put_down(&hand, Motion::default(), true) } else { self.take_in_hand(hand) }
    }

    /// Things are copied a cell along at once. Cells and rooms are taken in hand.
    pub fn duplicate_selection(&mut self) {
        let Some(piece) = self.selected_piece().map(Arc::new) else { return };
        if self.tools.cells.is_some() {
            return self.take_in_hand(Hand::new(piece, "Duplicate the selection"));
        }
        let label = format!("Duplicate {}", counted(piece.things().len(), "thing"));
        let hand = Hand::new(piece, &label);
        let (bounds, size) = (hand.piece.bounds().map(|corner| corner.as_dvec2()), self.no_cells().size());
        let along = kept_on_map(Motion::by(DVec2::ONE), bounds, size);
        let back = kept_on_map(Motion::by(-DVec2::ONE), bounds, size);
        self.put_down(&hand, if along.shift == DVec2::ZERO { back } else { along }, true);
    }

    pub(super) fn take_in_hand(&mut self, hand: Hand) {
        let before = Some(self.tools.active).filter(|&tool| tool != Tool::Paste).unwrap_or(self.tools.before_paste);
        self.take_tool(Tool::Paste);
        (self.tools.hand, self.tools.before_paste) = (Some(hand), before);
    }

    pub fn take_up_prefab(&mut self, id: &Id) {
        let (project, title) = (self.project(), self.describe(&format!("levels.{id}").into()));
        match Piece::whole(self.document.source(), &project, id) {
            Some(piece) => self
                .take_in_hand(Hand { prefab: Some(id.clone()), ..Hand::new(piece.into(), &format!("Place {title}")) }),
            None => self.notices.info(format!("{title} is empty. Open it, and draw what it should hold.")),
        }
    }

    /// Shift keeps hold of it.
    pub(super) fn put_down_at(&mut self, pointer: Vec2, keeps_hold: bool) {
        let Some(hand) = self.tools.hand.clone() else { return };
        self.put_down(&hand, hand.motion_to(pointer), !keeps_hold && hand.prefab.is_none());
    }

    /// What is let go of becomes the selection.
    fn put_down(&mut self, hand: &Hand, motion: Motion, lets_go: bool) {
        if let Some(key) = hand.piece.lacking_in(self.document.source()) {
            let (noun, id) = (key.kind.noun(), key.id);
            return self.notices.error(format!("This needs the {noun} `{id}`, which this project does not have."));
        }
        let (id, level, images) = (self.level.clone(), self.level().unwrap_or_default(), self.images());
        let keeps_layers = hand.prefab.is_some() && hand.piece.shares_a_layer_with(&level);
        let layer = self.tools.layer.clone().filter(|_| !keeps_layers);
        let landing = Landing { level: &id, motion, layer: layer.as_ref(), images: &images };
        let Some((things, remarks)) = self.edit(&hand.label, |source| hand.piece.put(source, &level, &landing)) else {
            return;
        };
        if !remarks.is_empty() {
            self.notices.lasting(remarks.join(" "));
        }
        if lets_go {
            self.let_go_of_hand();
            self.select_things(things);
            if self.tools.active.selects_cells() {
                self.hold_cells(hand.piece.cells().moved(motion, level.cells()));
            }
        }
    }

    pub(super) fn let_go_of_hand(&mut self) {
        if self.tools.active == Tool::Paste {
            self.take_tool(Some(self.tools.before_paste).filter(|tool| tool.selects_cells()).unwrap_or_default());
        }
    }

    pub fn save_prefab(&mut self, id: &Id, name: &str) {
        let Some(piece) = self.piece_to_carry() else { return };
        let saved = self.edit(&format!("Save the prefab {name}"), |source| {
            piece.save_as(source, id)?;
            // What an id cannot hold is kept as the display name.
            let is_plain = name == id.as_str() || name == id.title("");
            source.set(&format!("levels.{id}.name").into(), if is_plain { "" } else { name })
        });
        self.wanted_panels.extend(saved.map(|()| Panel::Prefabs));
    }
}

#[test]
fn a_piece_of_many_things_reaches_the_system_a_moment_later() {
    let (mut source, ctx) = (sandtable_content::template("blank").unwrap(), egui::Context::default());
    let notes = (0..=MANY_THINGS).map(|number| (format!("n{number}"), serde_json::json!({"at": [1, 1]})));
    source.set(&"levels.main.notes".into(), serde_json::Map::from_iter(notes)).unwrap();
    let mut editor = Editor::new(&ctx, crate::document::Document::new(None, source), crate::files::system_dialogs());
    editor.viewport.shows_notes = true;
    editor.select_things(editor.things().filter(|thing| thing.is_in("notes")).map(|thing| thing.path).collect());

    assert!(editor.copy());
    while editor.clipboard.as_ref().unwrap().writing.is_running() {
        std::thread::yield_now();
        editor.finish_file_work();
    }

    let commands = ctx.output(|output| output.commands.clone());
    let Some(egui::OutputCommand::CopyText(text)) = commands.last() else { panic!("nothing was copied") };
    assert_eq!(Piece::from_text(text).unwrap().things().len(), MANY_THINGS + 1);
}
