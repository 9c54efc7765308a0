//! Bringing other tools' files into a project.

mod crforge;
mod images;
mod ldtk;
mod level;
mod things;
mod tiled;
mod tilesets;

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

pub(crate) use level::IMPORTED_PREFIX;
pub(crate) use tilesets::MEANING_FIELDS;

use crate::{FieldPath, FileError, Id, Source};

/// The kinds of map that can be imported.
pub const MAP_EXTENSIONS: [&str; 4] = ["tmx", "tmj", "json", "ldtk"];

/// What an import did.
#[derive(Clone, Debug)]
pub struct Imported {
    /// The levels that were made or updated. There is at least one.
    pub levels: Vec<Id>,
    /// Whatever the file held that the project does not.
    pub not_kept: Vec<String>,
}

/// An import of a map in progress.
struct Importer<'a> {
    source: &'a mut Source,
    /// The map's file.
    path: &'a Path,
    /// The level that a new project has only so that others can take its rules.
    placeholder: Option<Id>,
    earlier: level::Earlier,
    images: std::collections::HashMap<PathBuf, images::Image>,
    levels: Vec<Id>,
    not_kept: BTreeSet<String>,
}

/// Adds a Tiled map, an LDtk project or a crforge card folder to a project. A failure changes nothing.
///
/// If a file of that name was imported before, what came from it is updated and the rest of its levels is kept.
pub fn import(path: &Path, source: &mut Source) -> Result<Imported, FileError> {
    let mut draft = source.clone();
    let imported = if path.is_dir() { crforge::import(path, &mut draft) } else { import_map(path, &mut draft, None) }?;
    *source = draft;
    Ok(imported)
}

/// Makes a project of what is imported. A map is set in the blank template, in place of its level.
pub fn import_as_project(path: &Path) -> Result<(Imported, Source), FileError> {
    if path.is_dir() {
        let mut source =
            Source::from_files([("project.ron", format!("(\n    format: {},\n)\n", crate::defs::FORMAT).into_bytes())]);
        return Ok((import(path, &mut source)?, source));
    }
    let mut source = crate::template("blank").map_err(|cause| FileError::new(path, cause))?;
    // Under an id that no name gives, so that the map may have a level called `main`.
    let placeholder = Id::new("_").map_err(|cause| FileError::new(path, cause))?;
    source.rename(&"levels.main".into(), &placeholder).map_err(|error| FileError::new(path, error))?;
    let imported = import_map(path, &mut source, Some(placeholder.clone()))?;
    source.remove(&FieldPath::of_level(&placeholder)).map_err(|error| FileError::new(path, error))?;
    Ok((imported, source))
}

fn import_map(path: &Path, source: &mut Source, placeholder: Option<Id>) -> Result<Imported, FileError> {
    let earlier = level::Earlier::of(source, &file_name(path));
    let (images, levels, not_kept) = Default::default();
    let mut importer = Importer { source, path, placeholder, earlier, images, levels, not_kept };
    match &*path.extension().unwrap_or_default().to_string_lossy().to_lowercase() {
        "tmx" | "tmj" | "json" | "xml" => tiled::import(&mut importer)?,
        "ldtk" => ldtk::import(&mut importer)?,
        "ldtkl" => {
            return Err(FileError::new(path, "this is one level of an LDtk project; import the project's .ldtk file"));
        }
        _ => {
            let kinds = "a Tiled map (.tmx, .tmj), an LDtk project (.ldtk) or a crforge card folder";
            return Err(FileError::new(path, format!("only {kinds} can be imported")));
        }
    }
    Ok(Imported { levels: importer.levels, not_kept: importer.not_kept.into_iter().collect() })
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// The file that another one names. A map that was made on Windows may have backslashes, and the wrong letter case.
fn beside(file: &Path, name: &str) -> PathBuf {
    let path = file.with_file_name("").join(name.replace('\\', "/"));
    let found = path.components().try_fold(PathBuf::new(), |folder, part| {
        if folder.join(part).exists() {
            return Some(folder.join(part));
        }
        let mut entries = Path::new(".").join(&folder).read_dir().ok()?.flatten().map(|entry| entry.file_name());
        Some(folder.join(entries.find(|name| name.eq_ignore_ascii_case(part))?))
    });
    // A device or a pipe might never end, so it is named in a way that cannot be opened.
    found.map(|found| if found.is_file() { found } else { found.join("") }).unwrap_or(path)
}

impl Importer<'_> {
    fn lose(&mut self, what: impl Into<String>) {
        self.not_kept.insert(what.into());
    }

    fn error(&self, cause: impl std::fmt::Display) -> FileError {
        FileError::new(self.path, cause)
    }
}
