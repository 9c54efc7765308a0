//! Unsaved work, kept in a folder of its own: the files that differ from the project's, as plain files.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs::{self, File},
    path::{Path, PathBuf},
    time::SystemTime,
};

use serde::{Deserialize, Serialize};

use super::{
    FileError, Folder,
    transaction::{Transaction, hash_of},
};
use crate::{Id, Source, defs::FORMAT, embedded::require_safe_path, read_bytes};

/// Within a project's folder.
const BESIDE: &str = ".autosave";
const INDEX: &str = "autosave.json";
/// Whoever holds the lock on this file is still at work.
const LOCK: &str = "lock";

#[derive(Debug, Default, Serialize, Deserialize)]
struct Index {
    format: u32,
    title: String,
    written: BTreeSet<String>,
    deleted: BTreeSet<String>,
    /// The hash of each of those files as the editor knew it on the disk.
    based_on: BTreeMap<String, u64>,
}

/// One editor's unsaved work. Dropping it leaves it on the disk, to be found by [`Self::orphans`].
#[derive(Debug)]
pub struct Autosave {
    place: PathBuf,
    /// For a project with a folder: the file in the user's own folder that says where this is.
    signpost: Option<PathBuf>,
    index: Index,
    kept: Source,
    _lock: File,
}

impl Autosave {
    /// `home` is the user's own folder for this. It holds the work itself if the project has no folder.
    pub fn begin(home: &Path, folder: Option<&Folder>) -> Result<Self, FileError> {
        let name = Id::random();
        let place = folder.map_or(home.to_owned(), |folder| folder.root.join(BESIDE)).join(name.as_str());
        let signpost = folder.map(|_| home.join(name.as_str()));
        let begin = || {
            fs::create_dir_all(&place)?;
            let lock = File::create(place.join(LOCK))?;
            lock.lock()?;
            fs::write(place.join(".gitignore"), "*\n")?;
            // Without one, the work is still offered when its project is opened.
            _ = signpost.iter().try_for_each(|file| {
                fs::create_dir_all(home).and_then(|()| fs::write(file, &*place.to_string_lossy()))
            });
            Ok(lock)
        };
        let lock = begin().map_err(|error: std::io::Error| FileError::new(&place, error))?;
        let kept = folder.map(|folder| folder.saved.clone()).unwrap_or_default();
        Ok(Self { place, signpost, index: Index { format: FORMAT, ..Index::default() }, kept, _lock: lock })
    }

    /// Writes what has changed since the last time, all or none.
    pub fn keep(&mut self, source: &Source, title: &str, folder: Option<&Folder>) -> Result<(), FileError> {
        let mut files = source.files_changed_since(&self.kept);
        let Index { written, deleted, .. } = &mut self.index;
        for (name, bytes) in &files {
            let (into, out_of) =
                if bytes.is_some() { (&mut *written, &mut *deleted) } else { (&mut *deleted, &mut *written) };
            into.insert(name.clone());
            out_of.remove(name);
        }
        let hash = |name: &String| Some((name.clone(), *folder?.hashes.get(name)?));
        (self.index.title, self.index.based_on) = (title.to_owned(), self.files().filter_map(hash).collect());
        files.push((INDEX.to_owned(), serde_json::to_vec_pretty(&self.index).ok()));
        let mut transaction = Transaction::begin(&self.place);
        transaction.decide(&files, |_, _| Ok(()))?;
        self.kept = source.clone();
        transaction.settle()
    }

    pub fn discard(self) {
        // The index goes first, so that no part of the work is ever offered as the whole.
        _ = fs::remove_file(self.place.join(INDEX));
        _ = fs::remove_dir_all(&self.place);
        _ = self.signpost.iter().try_for_each(fs::remove_file);
        _ = self.place.parent().filter(|_| self.project().is_some()).map(fs::remove_dir);
    }

    /// The work that editors which are gone have left, in the user's own folder or beside a project. The latest is last.
    pub fn orphans(home: &Path, project: Option<&Path>) -> Vec<Self> {
        let entries = |folder: &Path| fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let beside = project.into_iter().flat_map(|root| entries(&root.join(BESIDE))).map(|place| (place, None));
        let signposted = entries(home).map(|path| match fs::read_to_string(&path) {
            Ok(place) => (place.into(), Some(path)),
            Err(_) => (path, None),
        });
        let places: BTreeMap<PathBuf, _> = beside.chain(signposted).collect();
        let mut orphans: Vec<_> =
            places.into_iter().filter_map(|(place, signpost)| Self::adopt(place, signpost)).collect();
        orphans.sort_by_key(Self::time);
        orphans
    }

    fn adopt(place: PathBuf, signpost: Option<PathBuf>) -> Option<Self> {
        let lock = File::open(place.join(LOCK)).ok().filter(|lock| !place.is_symlink() && lock.try_lock().is_ok())?;
        Transaction::begin(&place).settle().ok()?;
        let index: Index = serde_json::from_slice(&read_bytes(&place.join(INDEX)).ok()?).ok()?;
        (index.format <= FORMAT).then(|| Self { place, signpost, index, kept: Source::default(), _lock: lock })
    }

    pub fn title(&self) -> &str {
        &self.index.title
    }

    pub fn time(&self) -> Option<SystemTime> {
        fs::metadata(self.place.join(INDEX)).and_then(|file| file.modified()).ok()
    }

    /// The folder of the project that it belongs to, if that was ever saved.
    pub fn project(&self) -> Option<&Path> {
        self.place.parent().filter(|folder| folder.ends_with(BESIDE))?.parent()
    }

    /// The files that it writes or deletes.
    pub fn files(&self) -> impl Iterator<Item = &String> {
        self.index.written.iter().chain(&self.index.deleted).filter(|name| require_safe_path(name).is_ok())
    }

    /// Those of its files that have changed in the project since.
    pub fn overtaken(&self) -> Vec<String> {
        let Some(root) = self.project() else { return Vec::new() };
        let is_other =
            |name: &&String| hash_of(&root.join(name)).ok().flatten().as_ref() != self.index.based_on.get(*name);
        self.files().filter(is_other).cloned().collect()
    }

    /// `saved` with the work done again.
    pub fn restored(&self, saved: &Source) -> Result<Source, FileError> {
        let mut files = Vec::new();
        for name in self.files() {
            let path = self.place.join(name);
            let bytes = self.index.written.contains(name).then(|| read_bytes(&path)).transpose();
            files.push((name.clone(), bytes.map_err(|error| FileError::new(&path, error))?));
        }
        Ok(saved.with_files(files))
    }
}
