//! What other programs have done to a project's files since they were read.

use std::{collections::BTreeMap, fs, io::Write, path::PathBuf};

use super::{FileError, Folder, Listing, Transaction, aside};
use crate::{Source, kind::MODS, source::side_by_side};

/// The files that have changed, as they are now.
#[derive(Debug)]
pub struct Outside {
    now: Folder,
    /// Each file that differs, with the hash that it had.
    changed: BTreeMap<String, Option<u64>>,
}

/// A file that was changed on the disk while it had unsaved changes.
#[derive(Clone, Debug)]
pub struct Conflict {
    pub file: String,
    /// With both changes, if they are in different lines.
    pub merged: Option<Vec<u8>>,
}

impl Folder {
    /// Nothing if every file is as it was last seen.
    pub fn look_again(&self) -> Result<Option<Outside>, FileError> {
        let mut listing = Listing::of(&self.root, Transaction::begin(&self.root))?;
        let hashes = listing.hashes();
        let differing = side_by_side(&self.hashes, &hashes).filter(|(_, old, new)| old != new);
        let changed: BTreeMap<_, _> = differing.map(|(name, old, _)| (name.clone(), old.copied())).collect();
        // What a name in a mod's file means depends on other files.
        if !changed.keys().any(|name| name.starts_with(MODS)) {
            listing.files.retain(|name, _| changed.contains_key(name));
        }
        (!changed.is_empty()).then(|| Ok(Outside { now: listing.read()?, changed })).transpose()
    }

    /// From now on the file counts as seen, so a save may replace it.
    pub fn acknowledge(&mut self, outside: &Outside, file: &str) {
        self.saved.take_file(outside.source(), file);
        self.hashes.remove(file);
        self.hashes.extend(outside.now.hashes.get(file).map(|hash| (file.to_owned(), *hash)));
    }

    /// Writes one side of a conflict beside its file, under a name that the project passes over.
    pub fn set_aside(&self, file: &str, side: &str, bytes: &[u8]) -> Result<PathBuf, FileError> {
        let path = aside(&self.root.join(file), side);
        let write = || {
            path.parent().map(fs::create_dir_all).transpose()?;
            let mut copy = fs::File::create_new(&path)?;
            copy.write_all(bytes).and_then(|()| copy.sync_all())
        };
        write().map(|()| path.clone()).map_err(|error| FileError::new(&path, error))
    }
}

impl Outside {
    pub fn source(&self) -> &Source {
        &self.now.saved
    }

    pub fn files(&self) -> impl Iterator<Item = &String> {
        self.changed.keys()
    }

    /// A save since it was looked at has made it out of date.
    pub fn is_of(&self, folder: &Folder) -> bool {
        folder.root == self.now.root && self.changed.iter().all(|(name, hash)| folder.hashes.get(name) == hash.as_ref())
    }

    /// Nothing if `mine` can simply take the file.
    pub fn conflict(&self, folder: &Folder, mine: &Source, file: &str) -> Option<Conflict> {
        let [base, mine, theirs] = [&folder.saved, mine, self.source()].map(|source| source.file(file));
        let merge = || {
            let [base, mine, theirs] = [&base, &mine, &theirs].map(|bytes| str::from_utf8(bytes.as_deref()?).ok());
            let merged = diffy::merge(base?, mine?, theirs?).ok()?.into_bytes();
            Source::from_files([(file, &merged[..])]).unreadable.is_empty().then_some(merged)
        };
        (mine != base && mine != theirs).then(|| Conflict { file: file.to_owned(), merged: merge() })
    }
}
