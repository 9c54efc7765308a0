//! Which files make up a project, and their bytes.

use std::{collections::BTreeMap, sync::Arc};

use super::{DefFile, LayerKey, Source, Unreadable, change::side_by_side};
use crate::{
    DefKey, Id, Kind, Problem,
    defs::ArtName,
    limits, ron, text,
    tiles::{self, BAND_ROWS, TileLayer},
};

/// The kinds of file that a project's art folder can hold.
pub const IMAGE_EXTENSIONS: [&str; 5] = ["png", "svg", "jpg", "jpeg", "bmp"];

/// What a file is to a project.
pub(crate) enum FileRole {
    Definition(DefKey),
    Band(LayerKey, u32),
    Art(ArtName),
}

impl FileRole {
    /// Gives nothing for a file that is none of ours, and fails for one that is ours but misnamed.
    pub fn of(path: &str) -> Result<Option<Self>, String> {
        let (stem, extension) = path.rsplit_once('.').unwrap_or((path, ""));
        let lowered = extension.to_lowercase();
        let role = match (&stem.split('/').collect::<Vec<_>>()[..], &*lowered) {
            (["art", _, ..], extension) if IMAGE_EXTENSIONS.contains(&extension) => {
                return Ok(Some(Self::Art(ArtName(path["art/".len()..].to_owned()))));
            }
            (["project"], "ron") => Self::Definition(DefKey::header()),
            ([folder, id], "ron") => match Kind::DEFINITIONS.iter().find(|kind| kind.plural() == *folder) {
                Some(&kind) => Self::Definition(DefKey::new(kind, Id::new(id)?)),
                None => return Ok(None),
            },
            (["levels", level, name], "tiles") => {
                let (layer, row) = name.split_once('.').unwrap_or((name, ""));
                let band = (0..limits::MAP_SIDE / BAND_ROWS).find(|band| (band * BAND_ROWS).to_string() == row);
                let band = band
                    .ok_or(format!("a tile file is named LAYER.ROW.tiles, where ROW is a multiple of {BAND_ROWS}"))?;
                Self::Band(LayerKey { level: Id::new(level)?, layer: Id::new(layer)? }, band)
            }
            _ => return Ok(None),
        };
        if extension == lowered {
            Ok(Some(role))
        } else {
            Err(format!("the name must end in .{lowered}, in lower case"))
        }
    }
}

impl LayerKey {
    pub(super) fn file_prefix(&self) -> String {
        format!("levels/{}/{}.", self.level, self.layer)
    }

    pub(crate) fn file(&self, band: u32) -> String {
        format!("{}{}.tiles", self.file_prefix(), band * BAND_ROWS)
    }
}

impl DefFile {
    /// The text that saving would write.
    pub(crate) fn text(&self, kind: Kind) -> String {
        if let Some((text, _)) =
            self.original.as_ref().zip(self.as_read.as_ref()).filter(|(_, read)| Arc::ptr_eq(read, &self.value))
        {
            return text.to_string();
        }
        let parsed = self.original.as_ref().and_then(|text| Some((text, ron::parse(text, kind.shape()).ok()?)));
        match parsed {
            Some((text, root)) => ron::patch(text, &root, &self.value, kind.shape()),
            None => ron::print(&self.value, Some(kind.shape()), 0) + "\n",
        }
    }
}

impl Source {
    /// Reads a project from paths, with `/` between their parts, and their bytes.
    pub fn from_files<P: AsRef<str>, B: Into<Arc<[u8]>>>(files: impl IntoIterator<Item = (P, B)>) -> Self {
        let mut source = Self::default();
        for (path, bytes) in files {
            source.add_file(path.as_ref(), Ok(bytes.into()));
        }
        source
    }

    pub(crate) fn add_file(&mut self, path: &str, bytes: Result<Arc<[u8]>, String>) {
        let read = bytes.clone().map_err(|cause| (1, cause)).and_then(|bytes| self.read_file(path, bytes));
        if let Err((line, cause)) = read {
            self.unreadable.insert(
                path.to_owned(),
                Unreadable { problem: Problem::in_file(path, line, cause), bytes: bytes.ok() },
            );
        }
    }

    fn read_file(&mut self, path: &str, bytes: Arc<[u8]>) -> Result<(), (usize, String)> {
        let text = || text::decode(&bytes).map_err(|error| (1, error.to_string()));
        match FileRole::of(path).map_err(|cause| (1, cause))? {
            Some(FileRole::Definition(key)) => {
                let text = text()?;
                let root = ron::parse(&text, key.kind.shape()).map_err(|error| (error.line, error.message))?;
                let value = root.value();
                if !value.is_object() {
                    return Err((root.line, format!("a {} file holds fields in ( )", key.kind.noun())));
                }
                let value = Arc::new(value);
                self.defs.insert(key, DefFile { original: Some(text.into()), as_read: Some(value.clone()), value });
            }
            Some(FileRole::Band(key, band)) => {
                tiles::text::read_band(self.layers.entry(key).or_default(), band, &text()?)?
            }
            Some(FileRole::Art(name)) => _ = self.art.insert(name, bytes),
            None => {}
        }
        Ok(())
    }

    /// Every file of the project, by path.
    pub fn files(&self) -> BTreeMap<String, Vec<u8>> {
        let changed = self.files_changed_since(&Self::default());
        changed.into_iter().filter_map(|(path, bytes)| Some((path, bytes?))).collect()
    }

    /// The files to write, or with `None` to delete, in a folder that holds `saved`.
    pub(crate) fn files_changed_since(&self, saved: &Self) -> Vec<(String, Option<Vec<u8>>)> {
        let mut files = Vec::new();
        let mut compare = |path: String, old: Option<String>, new: Option<String>| {
            if old != new && !self.unreadable.contains_key(&path) {
                files.push((path, new.map(String::into_bytes)));
            }
        };
        for (key, old, new) in side_by_side(&saved.defs, &self.defs) {
            if !old.zip(new).is_some_and(|(old, new)| Arc::ptr_eq(&old.value, &new.value)) {
                compare(key.file(), old.map(|file| file.text(key.kind)), new.map(|file| file.text(key.kind)));
            }
        }
        let empty = TileLayer::default();
        for (key, old, new) in side_by_side(&saved.layers, &self.layers) {
            let (old, new) = (old.unwrap_or(&empty), new.unwrap_or(&empty));
            for band in (0..old.band_count().max(new.band_count())).filter(|&band| !old.shares_band(new, band)) {
                compare(key.file(band), tiles::text::write_band(old, band), tiles::text::write_band(new, band));
            }
        }
        for (name, _, new) in side_by_side(&saved.art, &self.art).filter(|(_, old, new)| old != new) {
            files.push((name.file(), new.map(|bytes| bytes.to_vec())));
        }
        for (path, file) in self.unreadable.iter().filter(|(path, _)| !saved.unreadable.contains_key(*path)) {
            files.extend(file.bytes.as_ref().map(|bytes| (path.clone(), Some(bytes.to_vec()))));
        }
        files
    }
}
