//! The built-in projects.

use crate::{Source, did_you_mean};

/// A fresh copy of the built-in project called `name`.
pub fn template(name: &str) -> Result<Source, String> {
    match sandtable_assets::template(name) {
        Some(files) => Ok(Source::from_files(files)),
        None => Err(format!("there is no template `{name}`{}", did_you_mean(name, sandtable_assets::template_names()))),
    }
}
