//! A project's files one at a time, for taking in what another program wrote.

use std::sync::Arc;

use super::{FileRole, Scribe, Source};
use crate::{kind::MODS, tiles};

impl Source {
    /// What saving would write there, if anything.
    pub fn file(&self, path: &str) -> Option<Arc<[u8]>> {
        if let Some(file) = self.unreadable.get(path) {
            return file.bytes.clone();
        }
        let text = match FileRole::of(path).ok()?? {
            FileRole::Art(name) => return self.art.get(&name).cloned(),
            FileRole::Sound(name) => return self.sounds.get(&name).cloned(),
            FileRole::Definition(key) => Scribe::new(self).definition(&key),
            FileRole::Band(key, band) => {
                tiles::text::write_band(&Scribe::new(self).layer(&key, self.layers.get(&key)?), band)
            }
        };
        text.map(|text| text.into_bytes().into())
    }

    /// Makes one file what it is in `other`. The rest is still shared with earlier copies.
    pub fn take_file(&mut self, other: &Self, path: &str) {
        fn take<K: Ord, V: Clone>(
            own: &mut std::collections::BTreeMap<K, V>,
            other: &std::collections::BTreeMap<K, V>,
            key: K,
        ) {
            _ = match other.get(&key) {
                Some(value) => own.insert(key, value.clone()),
                None => own.remove(&key),
            }
        }
        self.composed.forget();
        take(&mut self.unreadable, &other.unreadable, path.to_owned());
        match FileRole::of(path).ok().flatten() {
            Some(FileRole::Definition(key)) => take(&mut self.defs, &other.defs, key),
            Some(FileRole::Art(name)) => take(&mut self.art, &other.art, name),
            Some(FileRole::Sound(name)) => take(&mut self.sounds, &other.sounds, name),
            Some(FileRole::Band(key, band)) => {
                let text = other.layers.get(&key).and_then(|layer| tiles::text::write_band(layer, band));
                let layer = self.layers.entry(key).or_default();
                layer.clear_band(band);
                if let Err((line, cause)) = tiles::text::read_band(layer, band, text.as_deref().unwrap_or_default()) {
                    // The two palettes together are past the limit.
                    let unreadable = super::Unreadable {
                        problem: crate::Problem::in_file(path, line, cause),
                        bytes: other.file(path),
                    };
                    self.unreadable.insert(path.to_owned(), unreadable);
                }
            }
            None => {}
        }
    }

    /// The project with other bytes in some of its files, or with `None` without them.
    pub fn with_files(&self, files: Vec<(String, Option<Vec<u8>>)>) -> Self {
        // What a name in a mod's file means depends on the mod's other files.
        let mut all =
            if files.iter().any(|(path, _)| path.starts_with(MODS)) { self.files() } else { Default::default() };
        let mut paths = Vec::new();
        for (path, bytes) in files {
            all.remove(&path);
            all.extend(bytes.map(|bytes| (path.clone(), bytes)));
            paths.push(path);
        }
        let (read, mut changed) = (Self::from_files(all), self.clone());
        paths.iter().for_each(|path| changed.take_file(&read, path));
        changed
    }
}
