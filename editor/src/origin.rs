//! Where a project comes from: a folder or a built-in template.

use std::{convert::Infallible, path::PathBuf, str::FromStr};

use anyhow::{Result, anyhow};
use sandtable_content::{Folder, Source, import::import_as_project, template};

#[derive(Clone, Debug)]
pub enum Origin {
    Folder(PathBuf),
    Template(String),
    /// A crforge card folder, which becomes a new project.
    Cards(PathBuf),
}

impl Origin {
    /// A project that is not saved anywhere has no folder.
    pub fn open(&self) -> Result<(Option<Folder>, Source)> {
        self.open_with_losses().map(|(folder, source, _)| (folder, source))
    }

    /// Also lists whatever could not be kept.
    pub fn open_with_losses(&self) -> Result<(Option<Folder>, Source, Vec<String>)> {
        Ok(match self {
            Self::Folder(path) => Folder::open(path).map(|(folder, source)| (Some(folder), source, Vec::new()))?,
            Self::Template(name) => (None, template(name).map_err(|message| anyhow!(message))?, Vec::new()),
            Self::Cards(path) => import_as_project(path).map(|(imported, source)| (None, source, imported.not_kept))?,
        })
    }
}

impl FromStr for Origin {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        Ok(text
            .strip_prefix("example:")
            .map_or_else(|| Self::Folder(text.into()), |name| Self::Template(name.to_owned())))
    }
}
