//! Notices images that another program changes in an open project.

use std::{collections::BTreeMap, path::PathBuf, sync::Arc, time::SystemTime};

use walkdir::WalkDir;
use xxhash_rust::xxh3::xxh3_64;

use super::Folder;
use crate::{Source, defs::ArtName, kind::MODS, read_bytes, source::FileRole};

/// Compares sizes and times, which works on every file system, and however a program saves.
pub struct ArtWatch {
    root: PathBuf,
    seen: BTreeMap<ArtName, (u64, Option<SystemTime>)>,
}

/// An image as it is on disk now. Without bytes, it is gone.
pub struct ArtNews(ArtName, Option<Arc<[u8]>>);

impl ArtWatch {
    /// The images that have changed since the last call. The first call gives them all.
    pub fn news(&mut self) -> Vec<ArtNews> {
        let (mut before, mut news) = (std::mem::take(&mut self.seen), Vec::new());
        let mods = self.root.join(MODS).read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        let folders = mods.chain([self.root.clone()]).map(|folder| folder.join("art"));
        let is_shown = |entry: &walkdir::DirEntry| !entry.file_name().to_string_lossy().starts_with('.');
        for entry in folders
            .flat_map(|folder| WalkDir::new(folder).follow_links(true).into_iter().filter_entry(is_shown))
            .flatten()
        {
            let parts = entry.path().strip_prefix(&self.root).into_iter().flatten().map(|part| part.to_string_lossy());
            let role = FileRole::of(&parts.collect::<Vec<_>>().join("/"));
            let (Ok(Some(FileRole::Art(name))), Ok(metadata)) = (role, entry.metadata()) else { continue };
            let stamp = (metadata.len(), metadata.modified().ok());
            if metadata.is_file() && before.remove(&name) != Some(stamp) {
                news.extend(read_bytes(entry.path()).map(|bytes| ArtNews(name.clone(), Some(bytes.into()))));
            }
            self.seen.insert(name, stamp);
        }
        news.extend(before.into_keys().map(|name| ArtNews(name, None)));
        news
    }
}

impl Folder {
    pub fn art_watch(&self) -> ArtWatch {
        ArtWatch {
            root: self.root.clone(),
            seen: self.saved.art.keys().map(|name| (name.clone(), (0, None))).collect(),
        }
    }

    /// Brings states of the project up to date, and says whether that was needed.
    ///
    /// An image that has an unsaved change in the first of them is left alone.
    pub fn take_in(&mut self, ArtNews(name, bytes): &ArtNews, states: &mut [&mut Source]) -> bool {
        let saved = self.saved.art.get(name);
        if saved == bytes.as_ref() || states.first().is_some_and(|current| current.art.get(name) != saved) {
            return false;
        }
        self.hashes.remove(&name.file());
        self.hashes.extend(bytes.iter().map(|bytes| (name.file(), xxh3_64(bytes))));
        for source in states.iter_mut().map(|source| &mut **source).chain([&mut self.saved]) {
            source.unreadable.remove(&name.file());
            source.art.remove(name);
            source.art.extend(bytes.iter().map(|bytes| (name.clone(), bytes.clone())));
        }
        true
    }
}
