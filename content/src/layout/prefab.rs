//! A piece as a level of its own, which is also how it travels between windows.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{Landing, Piece};
use crate::{EditError, FieldPath, Id, Kind, Resolved, Source, defs::Level, tiles::Motion};

/// What the text of a piece begins with.
const HEADING: &str = "Sandtable piece\n";

impl Piece {
    /// Makes a level that holds only this, and is a prefab.
    pub fn save_as(&self, source: &mut Source, id: &Id) -> Result<(), EditError> {
        let ([low, high], from) = (self.bounds(), &self.level);
        let settings = json!({
            "prefab": true, "size": high - low, "graph": {"scale": from.graph.scale},
            "background": from.background, "cell_pixels": from.cell_pixels,
        });
        source.create(&FieldPath::of_level(id))?;
        source.set(&FieldPath::of_level(id), settings.clone())?;
        let level: Level = serde_json::from_value(settings).map_err(|error| EditError(error.to_string()))?;
        self.put(source, &level, &Landing { level: id, motion: Motion::by(-low), layer: None, images: &[] }).map(drop)
    }

    /// For the system's clipboard: the files of a prefab.
    pub fn to_text(&self) -> Result<String, EditError> {
        let mut source = Source::default();
        self.save_as(&mut source, &Id::from_name("piece"))?;
        let files = source.files().into_iter().map(|(path, bytes)| (path, String::from_utf8_lossy(&bytes).into()));
        Ok(format!("{HEADING}{:#}", Value::Object(files.collect())))
    }

    /// Gives nothing for text that is no piece.
    pub fn from_text(text: &str) -> Option<Self> {
        let files: BTreeMap<String, String> = serde_json::from_str(text.strip_prefix(HEADING.trim_end())?).ok()?;
        let source = Source::from_files(files.into_iter().map(|(path, text)| (path, text.into_bytes())));
        let id = source.ids(Kind::Level).next().filter(|_| source.unreadable.is_empty())?;
        Self::whole(&source, Resolved::new(&source).project(), id)
    }
}
