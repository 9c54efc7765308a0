//! Bringing other tools' files into a project.

mod crforge;
mod tiled;
mod tmx;

use std::path::Path;

use crate::{DefKey, FileError, Id, Kind, Source};

/// What an import did.
#[derive(Clone, Debug)]
pub struct Imported {
    /// The level that was made or updated.
    pub level: Id,
    /// Whatever the file held that the project does not.
    pub not_kept: Vec<String>,
}

/// Adds a Tiled map or a crforge card folder to a project. A failure changes nothing.
///
/// A map becomes a level that is named after its file. If a level was imported from a file of
/// that name before, its size and tile layers are updated and the rest of it is kept.
pub fn import(path: &Path, source: &mut Source) -> Result<Imported, FileError> {
    let mut draft = source.clone();
    let imported = if path.is_dir() { crforge::import(path, &mut draft) } else { import_map(path, &mut draft) }?;
    *source = draft;
    Ok(imported)
}

fn level_for(path: &Path) -> Id {
    Id::from_name(&path.file_stem().unwrap_or_default().to_string_lossy())
}

fn import_map(path: &Path, source: &mut Source) -> Result<Imported, FileError> {
    if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("tmx")) {
        return Err(FileError::new(path, "only a Tiled map (.tmx) or a crforge card folder can be imported"));
    }
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let origin = |id: &Id| DefKey::new(Kind::Level, id.clone()).path().join("imported_from");
    let is_another =
        |id: &Id| source.holds(&origin(id).parent()) && source.written(&origin(id)).is_none_or(|from| *from != *name);
    let level = level_for(path).unused(is_another);
    let imported = tmx::read(path)?.add_to(source, level.clone());
    imported
        .and_then(|imported| source.set(&origin(&level), &*name).map(|()| imported))
        .map_err(|error| FileError::new(path, error))
}

/// Makes a project of what is imported. A map is set in the blank template, in place of its level.
pub fn import_as_project(path: &Path) -> Result<(Imported, Source), FileError> {
    if path.is_dir() {
        let mut source =
            Source::from_files([("project.ron", format!("(\n    format: {},\n)\n", crate::defs::FORMAT).into_bytes())]);
        return Ok((import(path, &mut source)?, source));
    }
    let mut source = crate::template("blank").map_err(|cause| FileError::new(path, cause))?;
    let (imported, level) = (import(path, &mut source)?, level_for(path));
    let mut tidy_up = || {
        source.remove(&"levels.main".into())?;
        // A map called `main` had to take another id while the template's level was there.
        if imported.level == level {
            Ok(())
        } else {
            source.rename(&DefKey::new(Kind::Level, imported.level.clone()).path(), &level)
        }
    };
    tidy_up().map_err(|error| FileError::new(path, error))?;
    Ok((Imported { level, ..imported }, source))
}
