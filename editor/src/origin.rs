//! Where a project comes from: a folder or a built-in template.

use std::{convert::Infallible, path::PathBuf, str::FromStr};

use anyhow::{Result, anyhow};
use sandtable_content::{Folder, Source, template};

#[derive(Clone, Debug)]
pub enum Origin {
    Folder(PathBuf),
    Template(String),
}

impl Origin {
    /// A template has no folder.
    pub fn open(&self) -> Result<(Option<Folder>, Source)> {
        match self {
            Self::Folder(path) => Ok(Folder::open(path).map(|(folder, source)| (Some(folder), source))?),
            Self::Template(name) => Ok((None, template(name).map_err(|message| anyhow!(message))?)),
        }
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
