//! Which files make up a project, and their bytes.

use std::{collections::BTreeMap, sync::Arc};

use super::{
    DefFile, IMAGE_EXTENSIONS, LayerKey, SOUND_EXTENSIONS, Source, Unreadable,
    change::side_by_side,
    namespace::{Namespace, Spelling},
};
use crate::{
    DefKey, Id, Kind, Problem,
    defs::{ArtName, SoundName},
    embedded::require_safe_path,
    kind::{MODS, in_folder_of},
    limits, parallel, ron, text,
    tiles::{self, BAND_ROWS, TileLayer},
};

const BANDS_FOR_A_THREAD: usize = 8;

/// What a file is to a project.
pub(crate) enum FileRole {
    Definition(DefKey),
    Band(LayerKey, u32),
    Art(ArtName),
    Sound(SoundName),
}

impl FileRole {
    /// Gives nothing for a file that is none of ours, and fails for one that is ours but misnamed.
    pub fn of(path: &str) -> Result<Option<Self>, String> {
        let [MODS, owner, within] = path.splitn(3, '/').collect::<Vec<_>>()[..] else { return Self::in_folder(path) };
        let Some(role) = Self::in_folder(within)? else { return Ok(None) };
        let owner = Id::of_mod(owner)?;
        Ok(Some(match role {
            Self::Definition(key) if key.kind == Kind::Project => Self::Definition(DefKey::header_of(&owner)),
            Self::Definition(key) => Self::Definition(DefKey::new(key.kind, key.id.within(&owner))),
            Self::Band(key, band) => Self::Band(key.in_level(&key.level.within(&owner)), band),
            Self::Art(name) => Self::Art(ArtName(format!("{owner}:{}", name.0))),
            Self::Sound(name) => Self::Sound(SoundName(format!("{owner}:{}", name.0))),
        }))
    }

    fn in_folder(path: &str) -> Result<Option<Self>, String> {
        let asset = |folder: &str| require_safe_path(path).map(|()| path[folder.len() + 1..].to_owned());
        let (stem, extension) = path.rsplit_once('.').unwrap_or((path, ""));
        let lowered = extension.to_lowercase();
        let role = match (&stem.split('/').collect::<Vec<_>>()[..], &*lowered) {
            (["art", _, ..], extension) if IMAGE_EXTENSIONS.contains(&extension) => {
                return Ok(Some(Self::Art(ArtName(asset("art")?))));
            }
            (["sounds", _, ..], extension) if SOUND_EXTENSIONS.contains(&extension) => {
                return Ok(Some(Self::Sound(SoundName(asset("sounds")?))));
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
        in_folder_of(self.level.owner(), format_args!("levels/{}/{}.", self.level.local(), self.layer))
    }

    pub(crate) fn file(&self, band: u32) -> String {
        format!("{}{}.tiles", self.file_prefix(), band * BAND_ROWS)
    }
}

/// Gives the text that saving would write, with the names as each mod's files spell them.
pub(crate) struct Scribe<'a> {
    source: &'a Source,
    namespaces: BTreeMap<String, Namespace>,
}

impl<'a> Scribe<'a> {
    pub fn new(source: &'a Source) -> Self {
        Self { source, namespaces: BTreeMap::new() }
    }

    fn namespace(&mut self, owner: &str) -> Option<&Namespace> {
        (!owner.is_empty())
            .then(|| &*self.namespaces.entry(owner.to_owned()).or_insert_with(|| self.source.namespace(owner)))
    }

    /// The tree of a definition's text.
    pub fn parsed(&mut self, key: &DefKey) -> Option<Arc<ron::Node>> {
        match self.source.defs.get(key)?.unchanged_text() {
            Some(text) => Some(text.root(key.kind.shape()).clone()),
            None => ron::parse(&self.definition(key)?, key.kind.shape()).ok().map(Arc::new),
        }
    }

    pub fn definition(&mut self, key: &DefKey) -> Option<String> {
        let (file @ DefFile { original, value, .. }, shape) = (self.source.defs.get(key)?, key.kind.shape());
        if let Some(text) = file.unchanged_text() {
            return Some(text.as_str().to_owned());
        }
        let relative =
            self.namespace(key.id.owner()).map(|names| names.respelled(Spelling::Relative, key, value, false));
        let value = relative.as_ref().unwrap_or(value);
        Some(match original {
            Some(text) => text.patched(value, shape),
            None => ron::print(value, Some(shape), 0) + "\n",
        })
    }

    pub fn layer(&mut self, key: &LayerKey, tiles: &TileLayer) -> TileLayer {
        let relative = self.namespace(key.level.owner()).map(|names| names.respelled_tiles(Spelling::Relative, tiles));
        relative.unwrap_or_else(|| tiles.clone())
    }
}

impl Source {
    /// Reads a project from paths, with `/` between their parts, and their bytes.
    pub fn from_files<P: AsRef<str>, B: Into<Arc<[u8]>>>(files: impl IntoIterator<Item = (P, B)>) -> Self {
        let mut source = Self::default();
        for (path, bytes) in files {
            source.add_file(path.as_ref(), Ok(bytes.into()));
        }
        source.finish_reading();
        source
    }

    /// Adds a definition that comes from no text. Its names must be absolute.
    pub(crate) fn add_definition(&mut self, key: DefKey, value: serde_json::Value) {
        self.defs.insert(key, DefFile::new(value));
    }

    /// [`Self::finish_reading`] must follow the last one.
    pub(crate) fn add_file(&mut self, path: &str, bytes: Result<Arc<[u8]>, String>) {
        let mut read = |bytes: Arc<[u8]>| {
            self.read_file(path, bytes.clone()).map_err(|error| conflict_in(&bytes).unwrap_or(error))
        };
        let read = bytes.clone().map_err(|cause| (1, cause)).and_then(&mut read);
        if let Err((line, cause)) = read {
            self.unreadable.insert(
                path.to_owned(),
                Unreadable { problem: Problem::in_file(path, line, cause), bytes: bytes.ok() },
            );
        }
    }

    /// For files that were added on another thread. No layer may be in both.
    pub(crate) fn add_files_of(&mut self, other: Self) {
        self.defs.extend(other.defs.into_inner());
        self.layers.extend(other.layers);
        self.art.extend(other.art);
        self.sounds.extend(other.sounds);
        self.unreadable.extend(other.unreadable);
    }

    fn read_file(&mut self, path: &str, bytes: Arc<[u8]>) -> Result<(), (usize, String)> {
        let text = || text::decode(&bytes).map_err(|error| (1, error.to_string()));
        match FileRole::of(path).map_err(|cause| (1, cause))? {
            Some(FileRole::Definition(key)) => {
                let (text, root) =
                    ron::Text::read(text()?, key.kind.shape()).map_err(|error| (error.line, error.message))?;
                let value = root.value();
                if !value.is_object() {
                    return Err((root.line, format!("a {} file holds fields in ( )", key.kind.noun())));
                }
                let file = DefFile::new(value);
                self.defs
                    .insert(key, DefFile { original: Some(text.into()), as_read: Some(file.value.clone()), ..file });
            }
            Some(FileRole::Band(key, band)) => {
                tiles::text::read_band(self.layers.entry(key).or_default(), band, &text()?)?
            }
            Some(FileRole::Art(name)) => _ = self.art.insert(name, bytes),
            Some(FileRole::Sound(name)) => _ = self.sounds.insert(name, bytes),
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
        let (mut old_scribe, mut scribe, mut texts) = (Scribe::new(saved), Scribe::new(self), Vec::new());
        for (key, old, new) in saved.files_beside(self) {
            let values = old.zip(new).map(|(old, new)| (&old.value, &new.value));
            if !values.is_some_and(|(old, new)| Arc::ptr_eq(old, new)) {
                let text = scribe.definition(key);
                // Only equal values can come to equal texts.
                let is_same = values.is_some_and(|(old, new)| old == new) && old_scribe.definition(key) == text;
                texts.extend((!is_same).then(|| (key.file(), text)));
            }
        }
        let (empty, mut bands) = (TileLayer::default(), Vec::new());
        for (key, old, new) in side_by_side(&saved.layers, &self.layers) {
            let (old, new) = (old.unwrap_or(&empty), new.unwrap_or(&empty));
            let mut spelled = None;
            for band in (0..old.band_count().max(new.band_count())).filter(|&band| !old.shares_band(new, band)) {
                let both =
                    spelled.get_or_insert_with(|| Arc::new([old_scribe.layer(key, old), scribe.layer(key, new)]));
                bands.push((key.file(band), band, both.clone()));
            }
        }
        let changed_band = |(path, band, both): &(String, u32, Arc<[TileLayer; 2]>)| {
            let [old, new] = both.each_ref().map(|layer| tiles::text::write_band(layer, *band));
            (old != new).then(|| (path.clone(), new))
        };
        texts.extend(parallel::map(&bands, BANDS_FOR_A_THREAD, changed_band).into_iter().flatten());
        texts.retain(|(path, _)| !self.unreadable.contains_key(path));
        let mut files: Vec<_> = texts.into_iter().map(|(path, text)| (path, text.map(String::into_bytes))).collect();
        for (name, _, new) in side_by_side(&saved.sounds, &self.sounds).filter(|(_, old, new)| old != new) {
            files.push((name.file(), new.map(|bytes| bytes.to_vec())));
        }
        for (name, _, new) in side_by_side(&saved.art, &self.art).filter(|(_, old, new)| old != new) {
            files.push((name.file(), new.map(|bytes| bytes.to_vec())));
        }
        for (path, file) in self.unreadable.iter().filter(|(path, file)| saved.unreadable.get(*path) != Some(file)) {
            files.extend(file.bytes.as_ref().map(|bytes| (path.clone(), Some(bytes.to_vec()))));
        }
        files
    }
}

/// Where a merge has left both sides in a file.
fn conflict_in(bytes: &[u8]) -> Option<(usize, String)> {
    let text = text::decode(bytes).ok()?;
    let is_marker = |line: &str| ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|marker| line.starts_with(marker));
    let (line, _) = text::numbered_lines(&text).find(|(_, line)| is_marker(line))?;
    Some((
        line,
        "this file has conflict markers from a merge; keep one side of each, and delete the marker lines".into(),
    ))
}
