//! The files that commands write.

use std::{collections::BTreeSet, fs::File, path::Path};

use anyhow::{Context, Result, bail, ensure};

/// So that no output replaces an input or another output, however their names are spelled.
pub(super) fn require_distinct<'a>(files: impl IntoIterator<Item = &'a Path>) -> Result<()> {
    let mut seen = BTreeSet::new();
    for file in files {
        let in_its_folder = |_| {
            let whole = std::path::absolute(file).ok()?;
            Some(whole.parent()?.canonicalize().ok()?.join(whole.file_name()?))
        };
        let place = file.canonicalize().map_or_else(in_its_folder, Some);
        if place.is_some_and(|place| !seen.insert(place)) {
            bail!("{}: each input and output needs a file of its own", file.display());
        }
    }
    Ok(())
}

pub(super) fn create(path: &Path) -> Result<File> {
    File::create(path).with_context(|| path.display().to_string())
}

/// A name without an extension will do too. `why` says what the file holds.
pub(super) fn require_extension(file: &Path, extension: &str, why: &str) -> Result<()> {
    let fits = file.extension().is_none_or(|own| own.eq_ignore_ascii_case(extension));
    ensure!(fits, "{}: {why}, so its name must end in .{extension}", file.display());
    Ok(())
}

pub(super) fn write(file: &Path, text: &str) -> Result<()> {
    sandtable_content::replace_file(file, text.as_bytes()).with_context(|| file.display().to_string())
}
