//! A project's folder on disk.

mod autosave;
#[cfg(test)]
mod failures;
mod listing;
mod outside;
mod transaction;

use std::{
    collections::BTreeMap,
    fmt, fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use xxhash_rust::xxh3::xxh3_64;

pub use autosave::Autosave;
pub use outside::{Conflict, Outside};

use crate::{DefKey, Source, limits};
use listing::Listing;
use transaction::Transaction;

/// Why a file or folder could not be used.
#[derive(Debug, thiserror::Error)]
#[error("{place}: {cause}")]
pub struct FileError {
    place: String,
    cause: String,
}

impl FileError {
    pub fn new(path: &Path, cause: impl fmt::Display) -> Self {
        Self { place: path.display().to_string(), cause: cause.to_string() }
    }

    pub fn at_line(path: &Path, line: usize, cause: impl fmt::Display) -> Self {
        Self { place: format!("{}:{line}", path.display()), cause: cause.to_string() }
    }
}

/// Where a project is stored, and what was last seen there.
#[derive(Clone, Debug)]
pub struct Folder {
    root: PathBuf,
    saved: Source,
    /// A hash of each file as it was read or written, to notice changes from outside.
    hashes: BTreeMap<String, u64>,
}

/// The first free one of `imp.ron.mine`, `imp.ron.mine2` and so on.
fn aside(path: &Path, ending: &str) -> PathBuf {
    let names = (1..).map(|number| {
        path.with_added_extension(if number == 1 { ending.to_owned() } else { format!("{ending}{number}") })
    });
    names.into_iter().find(|name| name.symlink_metadata().is_err()).unwrap_or_default()
}

impl Folder {
    /// Reads the project in a folder, or beside a `project.ron`. A save that was cut short is finished or dropped first.
    ///
    /// A file that cannot be read does not fail this: it becomes a problem of the project.
    pub fn open(path: &Path) -> Result<(Self, Source), FileError> {
        let root = if path.ends_with(DefKey::header().file()) { path.with_file_name(".") } else { path.to_owned() };
        let folder = Listing::of(&root, Transaction::begin(&root))?.read()?;
        Ok((folder.clone(), folder.saved))
    }

    /// Writes a project into a folder that is new, or holds only hidden files such as `.git`.
    pub fn create(root: &Path, source: &Source) -> Result<Self, FileError> {
        if !Self::is_vacant(root) {
            return Err(FileError::new(root, "a project needs a new or empty folder, and this is neither"));
        }
        let root = std::path::absolute(root).map_err(|error| FileError::new(root, error))?;
        let mut folder = Self { root, saved: Source::default(), hashes: BTreeMap::new() };
        folder.save(source)?;
        Ok(folder)
    }

    /// Whether [`Self::create`] would take this folder.
    pub fn is_vacant(root: &Path) -> bool {
        _ = Transaction::begin(root).settle();
        match fs::read_dir(root) {
            Ok(entries) => entries.flatten().all(|entry| entry.file_name().to_string_lossy().starts_with('.')),
            Err(error) => error.kind() == io::ErrorKind::NotFound,
        }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Writes the files that changed, all or none, unless another program has changed one of them.
    pub fn save(&mut self, source: &Source) -> Result<(), FileError> {
        let root = self.root.clone();
        fs::create_dir_all(&root).map_err(|error| FileError::new(&root, error))?;
        self.save_within(source, Transaction::begin(&root))
    }

    fn save_within(&mut self, source: &Source, mut transaction: Transaction) -> Result<(), FileError> {
        limits::require_few_definitions(source.defs.len()).map_err(|cause| FileError::new(&self.root, cause))?;
        // If the project has been deleted or moved away, what changed would be only a part of it.
        let (is_there, nothing) = (self.root.join(DefKey::header().file()).exists(), Source::default());
        let files = source.files_changed_since(if is_there { &self.saved } else { &nothing });
        transaction.decide(&files, |(name, bytes), on_disk| {
            crate::text::require_at_most(bytes.as_ref().map_or(0, Vec::len) as u64, limits::FILE_BYTES)?;
            if [None, self.hashes.get(name).copied(), bytes.as_deref().map(xxh3_64)].contains(&on_disk) {
                return Ok(());
            }
            Err(io::Error::other("another program changed this file meanwhile, so nothing was saved"))
        })?;
        for (name, bytes) in files {
            self.hashes.remove(&name);
            self.hashes.extend(bytes.map(|bytes| (name, xxh3_64(&bytes))));
        }
        self.saved = source.clone();
        transaction.settle().map_err(|error| FileError {
            cause: format!(
                "{}. The changes are safe, and are put in place when the project is next opened or saved",
                error.cause
            ),
            ..error
        })
    }
}

/// Writes a file beside its place, and then swaps it in.
pub fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // A link is written through, not replaced.
    let target = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    if target.exists() && !target.is_file() {
        return fs::write(target, bytes);
    }
    write_beside(&target, bytes)?.persist(&target).map_err(|error| error.error)
}

pub(crate) fn write_beside(target: &Path, bytes: &[u8]) -> io::Result<tempfile::TempPath> {
    let directory = target.parent().unwrap_or(target);
    fs::create_dir_all(directory)?;
    // Made like any other file, since `tempfile` would let only its owner read it.
    let mut file = tempfile::Builder::new().prefix(".saving-").make_in(directory, |path| fs::File::create_new(path))?;
    if let Ok(existing) = fs::metadata(target) {
        file.as_file().set_permissions(existing.permissions())?;
    }
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    Ok(file.into_temp_path())
}
