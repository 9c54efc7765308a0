//! The built-in projects.

use crate::{Source, did_you_mean};

/// A fresh copy of the built-in project or example mod called `name`.
pub fn template(name: &str) -> Result<Source, String> {
    match sandtable_assets::template(name).or_else(|| sandtable_assets::example_mod(name)) {
        Some(files) => Ok(Source::from_files(files)),
        None => Err(format!(
            "there is no template `{name}`{}",
            did_you_mean(name, sandtable_assets::template_names().chain(sandtable_assets::mod_names()))
        )),
    }
}
