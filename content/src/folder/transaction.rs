//! Replaces many files, all or none.
//!
//! A journal lists them, and each is written beside its place. Renaming the journal then decides the matter: before that,
//! whoever comes next sweeps the new files away, and after it they move them into place.

use std::{
    collections::BTreeSet,
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::FileError;
use crate::embedded::require_safe_path;

const UNDECIDED: &str = ".saving";
const DECIDED: &str = ".saved";
const SYNCED_AT_ONCE: usize = 64;

/// A file's path within the folder, and its new bytes, or nothing to delete it.
pub(crate) type NewFile = (String, Option<Vec<u8>>);

#[derive(Serialize, Deserialize)]
struct Entry {
    name: String,
    /// The hash of what it replaces.
    old: Option<u64>,
    deletes: bool,
}

/// A folder that nobody else saves into, or reads, while this lives.
pub(crate) struct Transaction<'a> {
    root: &'a Path,
    _lock: Option<File>,
    /// Asked before each operation that changes the disk, so that a test can fail any of them.
    pub gate: Box<dyn FnMut() -> io::Result<()> + Sync + 'a>,
}

pub(super) fn hash_of(path: &Path) -> io::Result<Option<u64>> {
    match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        read => Ok(Some(xxh3_64(&read?))),
    }
}

/// Windows cannot open a folder, and orders its own renames.
fn sync_folder(path: &Path) -> io::Result<()> {
    File::open(path).map_or(Ok(()), |folder| folder.sync_all())
}

impl<'a> Transaction<'a> {
    /// A system or a disk that cannot lock a folder goes without.
    pub fn begin(root: &'a Path) -> Self {
        Self { root, _lock: File::open(root).ok().filter(|folder| folder.lock().is_ok()), gate: Box::new(|| Ok(())) }
    }

    fn act<T>(&mut self, path: &Path, operation: impl FnOnce() -> io::Result<T>) -> Result<T, FileError> {
        (self.gate)().and_then(|()| operation()).map_err(|error| FileError::new(path, error))
    }

    /// The file that is replaced, and the one that waits beside it. A link is written through.
    fn places(&self, entry: &Entry) -> (PathBuf, PathBuf) {
        let path = self.root.join(&entry.name);
        let target = if path.is_symlink() && !entry.deletes { path.canonicalize().unwrap_or(path) } else { path };
        let staged = target.with_file_name(format!("{UNDECIDED}-{:016x}", xxh3_64(entry.name.as_bytes())));
        (target, staged)
    }

    /// A journal may have come with a stranger's project, so it is believed only about files within it.
    fn journal(&self, name: &str) -> Option<Vec<Entry>> {
        let entries: Vec<Entry> =
            serde_json::from_slice(&crate::read_bytes(&self.root.join(name)).ok()?).unwrap_or_default();
        Some(entries.into_iter().filter(|entry| require_safe_path(&entry.name).is_ok()).collect())
    }

    fn write(
        &mut self,
        path: &Path,
        bytes: &[u8],
        permissions: Option<fs::Permissions>,
        shown: &Path,
    ) -> Result<File, FileError> {
        let mut file = self.act(shown, || File::create_new(path))?;
        self.act(shown, || permissions.map_or(Ok(()), |permissions| file.set_permissions(permissions)))?;
        self.act(shown, || file.write_all(bytes))?;
        Ok(file)
    }

    /// A disk that is asked for many at once flushes them together, many times quicker than one by one.
    fn sync(&mut self, files: &[(File, PathBuf)]) -> Result<(), FileError> {
        files.iter().try_for_each(|(_, shown)| self.act(shown, || Ok(())))?;
        std::thread::scope(|scope| {
            let syncs: Vec<_> = files.iter().map(|(file, shown)| (scope.spawn(|| file.sync_all()), shown)).collect();
            syncs.into_iter().try_for_each(|(sync, shown)| {
                sync.join().expect("syncing never panics").map_err(|error| FileError::new(shown, error))
            })
        })
    }

    fn sync_folders(&mut self, entries: &[Entry]) -> Result<(), FileError> {
        let staged: Vec<_> = entries.iter().map(|entry| self.places(entry).1).collect();
        let root = self.root;
        let folders = staged.iter().flat_map(|file| {
            file.parent().into_iter().chain(file.ancestors().skip(2).filter(|it| it.starts_with(root)))
        });
        folders.collect::<BTreeSet<_>>().into_iter().try_for_each(|folder| self.act(folder, || sync_folder(folder)))
    }

    /// Once this has succeeded the files are saved, though not in their places until [`Self::settle`].
    /// `may_replace` is given each file with the hash of what is there now.
    pub fn decide(
        &mut self,
        files: &[NewFile],
        may_replace: impl Fn(&NewFile, Option<u64>) -> io::Result<()>,
    ) -> Result<(), FileError> {
        self.settle()?;
        let entry = |file: &NewFile| {
            let path = self.root.join(&file.0);
            let check = || {
                let old = hash_of(&path)?;
                may_replace(file, old)?;
                // Renaming over it would succeed, against its owner's wish.
                if fs::metadata(&path).is_ok_and(|file| file.permissions().readonly()) {
                    return Err(io::Error::other("the file is read-only"));
                }
                require_safe_path(&file.0).map_err(io::Error::other)?;
                Ok(Entry { name: file.0.clone(), old, deletes: file.1.is_none() })
            };
            check().map_err(|error| FileError::new(&path, error))
        };
        let entries: Vec<_> = files.iter().map(entry).collect::<Result<_, _>>()?;
        if entries.is_empty() {
            return Ok(());
        }
        self.stage(files, &entries).inspect_err(|_| _ = self.settle())
    }

    fn stage(&mut self, files: &[NewFile], entries: &[Entry]) -> Result<(), FileError> {
        let (root, journal) = (self.root, self.root.join(UNDECIDED));
        let list = self.write(&journal, &serde_json::to_vec(entries).expect("a journal is plain data"), None, root)?;
        self.act(root, || list.sync_all())?;
        let mut unsynced = Vec::new();
        for (entry, (_, bytes)) in entries.iter().zip(files) {
            let (target, staged) = self.places(entry);
            self.act(&target, || staged.parent().map_or(Ok(()), fs::create_dir_all))?;
            // A deletion gets an empty one, which shows that its folder can be changed.
            let permissions = fs::metadata(&target).ok().map(|file| file.permissions());
            unsynced.push((self.write(&staged, bytes.as_deref().unwrap_or_default(), permissions, &target)?, target));
            if unsynced.len() == SYNCED_AT_ONCE {
                self.sync(&std::mem::take(&mut unsynced))?;
            }
        }
        self.sync(&unsynced)?;
        self.sync_folders(entries)?;
        self.act(root, || fs::rename(&journal, root.join(DECIDED)))
    }

    /// Finishes a save that was decided, and sweeps away one that was not.
    pub fn settle(&mut self) -> Result<(), FileError> {
        let root = self.root;
        for (name, is_decided) in [(DECIDED, true), (UNDECIDED, false)] {
            let Some(entries) = self.journal(name) else { continue };
            self.act(root, || sync_folder(root))?;
            for entry in &entries {
                let (target, staged) = self.places(entry);
                match (is_decided, entry.deletes) {
                    _ if !staged.exists() => {}
                    (false, _) => self.act(&target, || fs::remove_file(&staged))?,
                    // Someone has edited it since the save was cut short. Both are kept.
                    _ if !self.is_due(entry) && !entry.deletes => {
                        self.act(&target, || fs::rename(&staged, super::aside(&target, "saved")))?
                    }
                    (true, false) => self.act(&target, || fs::rename(&staged, &target))?,
                    (true, true) => {
                        if self.is_due(entry) && entry.old.is_some() {
                            self.act(&target, || fs::remove_file(&target))?;
                        }
                        self.act(&target, || fs::remove_file(&staged))?;
                    }
                }
            }
            self.sync_folders(&entries)?;
            for entry in entries.iter().filter(|entry| entry.deletes || !is_decided) {
                // Only a folder that is empty can be removed.
                _ = root
                    .join(&entry.name)
                    .ancestors()
                    .skip(1)
                    .take_while(|folder| *folder != root)
                    .try_for_each(fs::remove_dir);
            }
            self.act(root, || fs::remove_file(root.join(name)))?;
        }
        Ok(())
    }

    fn is_due(&self, entry: &Entry) -> bool {
        hash_of(&self.places(entry).0).is_ok_and(|hash| hash == entry.old)
    }

    /// What a decided save has yet to move, on a disk that does not let it: each file, and where its bytes are.
    pub fn unsettled(&self) -> Vec<(String, Option<PathBuf>)> {
        let waiting = self
            .journal(DECIDED)
            .into_iter()
            .flatten()
            .filter(|entry| self.places(entry).1.exists() && self.is_due(entry));
        waiting.map(|entry| (entry.name.clone(), (!entry.deletes).then(|| self.places(&entry).1))).collect()
    }
}
