//! Where a project comes from: a folder, a pack, a built-in template or a replay.

use std::{
    convert::Infallible,
    fmt,
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
    str::FromStr,
};

use anyhow::{Context, Result, anyhow};
use sandtable_content::{
    Folder, Pack, Source, import::import_as_project, limits::REPLAY_BYTES, read_text_at_most, require_at_most, template,
};
use sandtable_sim::history::Replay;

use crate::document::Document;

#[derive(Clone, Debug)]
pub enum Origin {
    Folder(PathBuf),
    Pack(PathBuf),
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
            Self::Folder(path) | Self::Pack(path) | Self::Cards(path) | Self::Replay(path) => Some(path),
            Self::Template(_) => None,
        }
    }

    /// That of its folder or file, or the template's.
    pub fn name(&self) -> String {
        let path = self.path().map(|path| path.canonicalize().unwrap_or_else(|_| path.to_owned()));
        let whole =
            path.as_deref().and_then(|path| if path.ends_with("project.ron") { path.parent() } else { Some(path) });
        whole
            .and_then(Path::file_stem)
            .map_or_else(|| self.to_string(), |name| name.to_string_lossy().into_owned())
            .trim_start_matches("example:")
            .to_owned()
    }

    /// A project's folder, a pack or a replay.
    pub fn at(path: &Path) -> Self {
        if !path.is_file() || path.extension().is_some_and(|extension| extension == "ron") {
            return Self::Folder(path.into());
        }
        let is_json = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
        Self::declared_in(path)
            .unwrap_or_else(|| if is_json { Self::Pack(path.into()) } else { Self::Replay(path.into()) })
    }

    /// A file that begins by saying that it is a pack or a replay.
    pub(crate) fn declared_in(path: &Path) -> Option<Self> {
        let mut start = Vec::new();
        // Whoever opens it reports a file that cannot be read.
        _ = File::open(path).and_then(|file| file.take(4096).read_to_end(&mut start));
        match String::from_utf8_lossy(&start) {
            start if Pack::is_in(&start) => Some(Self::Pack(path.into())),
            start => start.contains("\"sandtable_replay\"").then(|| Self::Replay(path.into())),
        }
    }

    /// Also lists whatever could not be kept.
    fn open_with_losses(&self) -> Result<(Option<Folder>, Source, Vec<String>)> {
        Ok(match self {
            Self::Folder(path) => Folder::open(path).map(|(folder, source)| (Some(folder), source, Vec::new()))?,
            Self::Pack(path) => (None, Source::open(path)?, Vec::new()),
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
    let read = || anyhow::Ok(Replay::parse(&read_text_at_most(path, REPLAY_BYTES)?)?);
    read().with_context(|| path.display().to_string())
}

/// Refuses a replay that could not be read again.
pub(crate) fn replay_text(replay: &Replay) -> io::Result<String> {
    let text = replay.to_text();
    require_at_most(text.len() as u64, REPLAY_BYTES).map(|()| text)
}

impl FromStr for Origin {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        Ok(text
            .strip_prefix("example:")
            .map_or_else(|| Self::at(Path::new(text)), |name| Self::Template(name.to_owned())))
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Template(name) => write!(f, "example:{name}"),
            _ => self.path().iter().try_for_each(|path| path.display().fmt(f)),
        }
    }
}
