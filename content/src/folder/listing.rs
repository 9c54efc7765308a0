//! Finds the files in a project's folder, and reads them.

use std::{
    collections::BTreeMap,
    io,
    path::{Path, PathBuf},
};

use walkdir::WalkDir;
use xxhash_rust::xxh3::xxh3_64;

use super::{FileError, Folder, transaction::Transaction};
use crate::{DefKey, Kind, Source, defs::FORMAT, kind::MODS, limits, parallel, read_bytes, source::FileRole};

/// A project's files, which no save changes while this lives.
pub(super) struct Listing<'a> {
    root: &'a Path,
    /// Where each one's bytes are, or why that is not known.
    pub files: BTreeMap<String, Result<PathBuf, String>>,
    _transaction: Transaction<'a>,
}

fn is_ours(entry: &walkdir::DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    let is_known = || matches!(&*name, "art" | "sounds" | MODS | "project.ron") || Kind::from_plural(&name).is_some();
    !name.starts_with('.') && (entry.depth() > 1 || is_known())
}

fn hash(read: &Result<Vec<u8>, String>) -> u64 {
    xxh3_64(read.as_deref().unwrap_or_else(|why| why.as_bytes()))
}

impl<'a> Listing<'a> {
    /// A save that was cut short is finished or dropped first.
    pub fn of(root: &'a Path, mut transaction: Transaction<'a>) -> Result<Self, FileError> {
        let unsettled = if transaction.settle().is_ok() { Vec::new() } else { transaction.unsettled() };
        let header = DefKey::header().file();
        if !root.join(&header).is_file() && unsettled.iter().all(|(name, _)| *name != header) {
            let cause = if root.exists() {
                "this is not a Sandtable project: it holds no project.ron"
            } else {
                "there is no such folder"
            };
            return Err(FileError::new(root, cause));
        }
        let mut files = BTreeMap::new();
        for entry in WalkDir::new(root).min_depth(1).follow_links(true).into_iter().filter_entry(is_ours) {
            let path = entry.as_ref().map_or_else(|error| error.path().unwrap_or(root), |entry| entry.path());
            let parts: Vec<_> =
                path.strip_prefix(root).unwrap_or(path).iter().map(|part| part.to_string_lossy()).collect();
            let name = parts.join("/");
            let place = match &entry {
                Ok(entry) if !entry.file_type().is_file() || matches!(FileRole::of(&name), Ok(None)) => continue,
                Ok(entry) => Ok(entry.path().to_owned()),
                // Text editors leave hidden, dangling links beside the files that they have open.
                Err(_) if parts.last().is_some_and(|name| name.starts_with('.')) => continue,
                Err(error) => Err(error.io_error().map_or_else(|| error.to_string(), io::Error::to_string)),
            };
            files.insert(name, place);
        }
        for (name, staged) in unsettled {
            files.remove(&name);
            files.extend(staged.map(|path| (name, Ok(path))));
        }
        let definitions = files.keys().filter(|name| name.ends_with(".ron")).count();
        limits::require_few_definitions(definitions).map_err(|cause| FileError::new(root, cause))?;
        Ok(Self { root, files, _transaction: transaction })
    }

    fn bytes(&self, name: &str) -> Result<Vec<u8>, String> {
        read_bytes(self.files[name].as_ref()?).map_err(|error| error.to_string())
    }

    pub fn hashes(&self) -> BTreeMap<String, u64> {
        self.files.keys().map(|name| (name.clone(), hash(&self.bytes(name)))).collect()
    }

    /// A file that cannot be read does not fail this: it becomes a problem of the project.
    pub fn read(&self) -> Result<Folder, FileError> {
        let root = std::path::absolute(self.root).map_err(|error| FileError::new(self.root, error))?;
        // The files of a layer share its palette, so one thread reads them all.
        let mut groups = BTreeMap::<_, Vec<&str>>::new();
        for (index, name) in self.files.keys().enumerate() {
            const FILES_IN_A_GROUP: usize = 256;
            let group = if let Ok(Some(FileRole::Band(layer, _))) = FileRole::of(name) {
                Ok(layer)
            } else {
                Err(index / FILES_IN_A_GROUP)
            };
            groups.entry(group).or_default().push(name);
        }
        let read = |names: &Vec<&str>| {
            let (mut hashes, mut part) = (Vec::new(), Source::default());
            for &name in names {
                let bytes = self.bytes(name);
                hashes.push((name.to_owned(), hash(&bytes)));
                part.add_file(name, bytes.map(Into::into));
            }
            (hashes, part)
        };
        let mut folder = Folder { root: root.clone(), saved: Source::default(), hashes: BTreeMap::new() };
        for (hashes, part) in parallel::map(&Vec::from_iter(groups.into_values()), 1, read) {
            folder.hashes.extend(hashes);
            folder.saved.add_files_of(part);
        }
        folder.saved.finish_reading();
        let header = DefKey::header();
        match folder.saved.written(&header.path().join("format")).and_then(|format| format.as_u64()) {
            Some(format) if format > u64::from(FORMAT) => Err(FileError::new(
                &root.join(header.file()),
                format!(
                    "the project has format {format}, and this version of Sandtable reads up to {FORMAT}; update Sandtable"
                ),
            )),
            _ => Ok(folder),
        }
    }
}
