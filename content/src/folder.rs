//! A project's folder on disk.

mod art_watch;

use std::{
    collections::BTreeMap,
    fmt, fs,
    io::{self, Write},
    path::{Path, PathBuf},
    sync::atomic::{AtomicUsize, Ordering},
    thread,
};

use tempfile::TempPath;
use walkdir::WalkDir;
use xxhash_rust::xxh3::xxh3_64;

pub use art_watch::{ArtNews, ArtWatch};

use crate::{DefKey, Source, defs::FORMAT, source::FileRole, text::read_bytes};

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

impl Folder {
    /// Reads the project in a folder, or beside a `project.ron`.
    ///
    /// A file that cannot be read does not fail this: it becomes a problem of the project.
    pub fn open(path: &Path) -> Result<(Self, Source), FileError> {
        let header = DefKey::header();
        let root = if path.ends_with(header.file()) { path.with_file_name(".") } else { path.to_owned() };
        if !root.join(header.file()).is_file() {
            let cause = if root.exists() {
                "this is not a Sandtable project: it holds no project.ron"
            } else {
                "there is no such folder"
            };
            return Err(FileError::new(path, cause));
        }
        let root = std::path::absolute(&root).map_err(|error| FileError::new(path, error))?;
        let mut folder = Self { root, saved: Source::default(), hashes: BTreeMap::new() };
        folder.read_files();
        match folder.saved.written(&header.path().join("format")).and_then(|format| format.as_u64()) {
            Some(format) if format > u64::from(FORMAT) => Err(FileError::new(
                &folder.root.join(header.file()),
                format!(
                    "the project has format {format}, and this version of Sandtable reads up to {FORMAT}; update Sandtable"
                ),
            )),
            _ => Ok((folder.clone(), folder.saved)),
        }
    }

    fn read_files(&mut self) {
        let is_ours = |entry: &walkdir::DirEntry| {
            let name = entry.file_name().to_string_lossy();
            !name.starts_with('.')
                && (entry.depth() > 1
                    || matches!(&*name, "art" | "sounds" | crate::kind::MODS | "project.ron")
                    || crate::Kind::from_plural(&name).is_some())
        };
        let mut layers = BTreeMap::<_, Vec<String>>::new();
        let walk = WalkDir::new(&self.root).min_depth(1).follow_links(true).sort_by_file_name();
        for entry in walk.into_iter().filter_entry(is_ours) {
            let path = entry.as_ref().map_or_else(|error| error.path().unwrap_or(&self.root), |entry| entry.path());
            let parts: Vec<_> =
                path.strip_prefix(&self.root).unwrap_or(path).iter().map(|part| part.to_string_lossy()).collect();
            let name = parts.join("/");
            let bytes = match &entry {
                Ok(entry) if !entry.file_type().is_file() || matches!(FileRole::of(&name), Ok(None)) => continue,
                Ok(_) if let Ok(Some(FileRole::Band(layer, _))) = FileRole::of(&name) => {
                    layers.entry(layer).or_default().push(name);
                    continue;
                }
                Ok(entry) => read_bytes(entry.path()).map_err(|error| error.to_string()),
                // Text editors leave hidden, dangling links beside the files that they have open.
                Err(_) if parts.last().is_some_and(|name| name.starts_with('.')) => continue,
                Err(error) => Err(error.io_error().map_or_else(|| error.to_string(), io::Error::to_string)),
            };
            self.add_file(&name, bytes);
        }
        self.read_layers(&Vec::from_iter(layers.into_values()));
        self.saved.finish_reading();
    }

    fn add_file(&mut self, name: &str, bytes: Result<Vec<u8>, String>) {
        self.hashes.extend(bytes.iter().map(|bytes| (name.to_owned(), xxh3_64(bytes))));
        self.saved.add_file(name, bytes.map(Into::into));
    }

    /// Reads the files of each layer. They are nearly all of a large project, so the layers are shared between threads.
    fn read_layers(&mut self, layers: &[Vec<String>]) {
        let (root, next) = (&self.root, AtomicUsize::new(0));
        let read = || {
            let mut part = Self { root: root.clone(), saved: Source::default(), hashes: BTreeMap::new() };
            for name in std::iter::from_fn(|| layers.get(next.fetch_add(1, Ordering::Relaxed))).flatten() {
                part.add_file(name, read_bytes(&root.join(name)).map_err(|error| error.to_string()));
            }
            part
        };
        let parts: Vec<Self> = thread::scope(|scope| {
            let threads = thread::available_parallelism().map_or(1, usize::from).min(layers.len());
            let others: Vec<_> = (1..threads).map(|_| scope.spawn(read)).collect();
            [read()]
                .into_iter()
                .chain(others.into_iter().map(|other| other.join().expect("reading tiles does not panic")))
                .collect()
        });
        for mut part in parts {
            self.hashes.append(&mut part.hashes);
            self.saved.layers.append(&mut part.saved.layers);
            self.saved.unreadable.append(&mut part.saved.unreadable);
        }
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
        match fs::read_dir(root) {
            Ok(entries) => entries.flatten().all(|entry| entry.file_name().to_string_lossy().starts_with('.')),
            Err(error) => error.kind() == io::ErrorKind::NotFound,
        }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Writes the files that changed. All are written beside their places before any is replaced,
    /// so a full disk or a conflict leaves the project as it was, and no file is ever half written.
    pub fn save(&mut self, source: &Source) -> Result<(), FileError> {
        let mut staged = Vec::new();
        for (name, bytes) in source.files_changed_since(&self.saved) {
            let path = self.root.join(&name);
            let hash = bytes.as_deref().map(xxh3_64);
            let stage = || -> io::Result<_> {
                self.require_untouched(&name, &path, hash)?;
                // A link is written through, not replaced.
                let target = bytes.as_ref().and_then(|_| path.canonicalize().ok()).unwrap_or_else(|| path.clone());
                Ok((bytes.as_ref().map(|bytes| write_beside(&target, bytes)).transpose()?, target))
            };
            let (temporary, target) = stage().map_err(|error| FileError::new(&path, error))?;
            staged.push((name, hash, temporary, target));
        }
        // Deleting comes last, so that a rename that is cut short leaves both files rather than neither.
        staged.sort_by_key(|(_, hash, ..)| hash.is_none());
        for (name, hash, temporary, target) in staged {
            let done = match temporary {
                Some(temporary) => temporary.persist(&target).map_err(|error| error.error),
                None if target.exists() => fs::remove_file(&target).map(|()| self.remove_emptied_folders(&target)),
                None => Ok(()),
            };
            done.map_err(|error| FileError::new(&target, error))?;
            self.hashes.remove(&name);
            self.hashes.extend(hash.map(|hash| (name, hash)));
        }
        self.saved = source.clone();
        Ok(())
    }

    /// So that a mod that was taken out leaves nothing behind.
    fn remove_emptied_folders(&self, file: &Path) {
        let within =
            file.ancestors().skip(1).take_while(|folder| folder.starts_with(&self.root) && *folder != self.root);
        _ = within.into_iter().try_for_each(fs::remove_dir);
    }

    fn require_untouched(&self, name: &str, path: &Path, wanted: Option<u64>) -> io::Result<()> {
        let on_disk = match fs::read(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
            read => Some(xxh3_64(&read?)),
        };
        if on_disk == self.hashes.get(name).copied() || on_disk == wanted {
            return Ok(());
        }
        Err(io::Error::other(
            "another program changed this file, so nothing was saved; reload the project, or save it in another folder",
        ))
    }
}

/// Writes a file beside its place, and then swaps it in.
pub(crate) fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // A link is written through, not replaced.
    let target = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    if target.exists() && !target.is_file() {
        return fs::write(target, bytes);
    }
    write_beside(&target, bytes)?.persist(&target).map_err(|error| error.error)
}

pub(crate) fn write_beside(target: &Path, bytes: &[u8]) -> io::Result<TempPath> {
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
