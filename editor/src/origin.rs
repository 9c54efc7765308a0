//! Where a project comes from: a folder, a built-in template or a replay.

use std::{
    convert::Infallible,
    path::{Path, PathBuf},
    str::FromStr,
};

use anyhow::{Context, Result, anyhow};
use sandtable_content::{Folder, Source, import::import_as_project, read_text, template};
use sandtable_sim::history::Replay;

use crate::document::Document;

#[derive(Clone, Debug)]
pub enum Origin {
    Folder(PathBuf),
    Template(String),
    /// A crforge card folder, which becomes a new project.
    Cards(PathBuf),
    /// The project that a replay holds.
    Replay(PathBuf),
}

impl Origin {
    /// A project that is not saved anywhere has no folder.
    pub fn open(&self) -> Result<(Option<Folder>, Source)> {
        self.open_with_losses().map(|(folder, source, _)| (folder, source))
    }

    /// A template has none.
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Folder(path) | Self::Cards(path) | Self::Replay(path) => Some(path),
            Self::Template(_) => None,
        }
    }

    /// Also lists whatever could not be kept.
    fn open_with_losses(&self) -> Result<(Option<Folder>, Source, Vec<String>)> {
        Ok(match self {
            Self::Folder(path) => Folder::open(path).map(|(folder, source)| (Some(folder), source, Vec::new()))?,
            Self::Template(name) => (None, template(name).map_err(|message| anyhow!(message))?, Vec::new()),
            Self::Cards(path) => import_as_project(path).map(|(imported, source)| (None, source, imported.not_kept))?,
            Self::Replay(path) => {
                (None, read_replay(path)?.source().with_context(|| path.display().to_string())?, Vec::new())
            }
        })
    }

    /// For the editor, which also plays a replay's match.
    pub fn document(&self) -> Result<Document> {
        let Self::Replay(path) = self else {
            let (folder, source, not_kept) = self.open_with_losses()?;
            let mut document = Document::new(folder, source);
            document.greeting = (!not_kept.is_empty()).then(|| format!("Not kept: {}.", not_kept.join("; ")));
            return Ok(document);
        };
        let replay = read_replay(path)?;
        let recipe = replay.recipe().with_context(|| path.display().to_string())?;
        let mut document = Document::new(None, recipe.tuned_source());
        let doubt = replay.require_present_rules().err().map(|error| error.to_string());
        let doubt = doubt.or(replay.is_edited().then(|| "the replay was edited after it was recorded".to_owned()));
        document.greeting = doubt.map(|doubt| format!("It may not play as it did: {doubt}."));
        document.recording = Some(recipe);
        Ok(document)
    }
}

pub(crate) fn read_replay(path: &Path) -> Result<Replay> {
    let read = || anyhow::Ok(Replay::parse(&read_text(path)?)?);
    read().with_context(|| path.display().to_string())
}

impl FromStr for Origin {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        Ok(match (text.strip_prefix("example:"), Path::new(text)) {
            (Some(name), _) => Self::Template(name.to_owned()),
            (_, path) if path.is_file() && path.extension().is_none_or(|extension| extension != "ron") => {
                Self::Replay(path.into())
            }
            (_, path) => Self::Folder(path.into()),
        })
    }
}
