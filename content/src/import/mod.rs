//! Bringing other tools' files into a project.

mod tiled;
mod tmx;

use std::path::Path;

use crate::{FileError, Id, Source};

/// What an import did.
#[derive(Clone, Debug)]
pub struct Imported {
    /// The level that was made or updated.
    pub level: Id,
    /// Whatever the file held that the project does not.
    pub not_kept: Vec<String>,
}

/// Adds the map at `path` to a project, as a level named after the file. If that level exists,
/// its size and tile layers are updated and the rest of it is kept. A failure changes nothing.
pub fn import(path: &Path, source: &mut Source) -> Result<Imported, FileError> {
    if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("tmx")) {
        return Err(FileError::new(path, "only Tiled's .tmx maps can be imported"));
    }
    let map = tmx::read(path)?;
    let mut draft = source.clone();
    let level = Id::from_name(&path.file_stem().unwrap_or_default().to_string_lossy());
    let imported = map.add_to(&mut draft, level).map_err(|error| FileError::new(path, error))?;
    *source = draft;
    Ok(imported)
}
