//! A project's files inside one JSON file, as packs and replays hold them.

use std::{
    borrow::Cow,
    collections::{BTreeMap, BTreeSet},
};

use base64::{Engine, prelude::BASE64_STANDARD};
use serde::{Deserialize, Serialize};

use crate::{
    Source, checks,
    id::is_reserved_on_windows,
    sound::{self, SoundError},
    source::FileRole,
};

/// Files by their paths in the project's folder.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct EmbeddedFiles {
    /// Definitions and tiles, as they are written.
    text: BTreeMap<String, String>,
    /// Images and sounds, in Base64.
    base64: BTreeMap<String, String>,
}

/// Fails unless `path` stays within a folder and names an ordinary file there, on every system.
pub(crate) fn require_safe_path(path: &str) -> Result<(), String> {
    const LONGEST: usize = 255;
    let is_unsafe = |part: &str| {
        let stem = part.split('.').next().unwrap_or_default();
        stem.is_empty()
            || part.ends_with(['.', ' '])
            || part.contains(|letter: char| letter.is_control() || r#"\:*?"<>|"#.contains(letter))
            || is_reserved_on_windows(&stem.trim_end().to_lowercase())
    };
    match path.split('/').find(|part| is_unsafe(part)) {
        _ if path.len() > LONGEST => Err(format!("a path within a project has at most {LONGEST} bytes")),
        Some(part) => Err(format!("this is no path within a project, as not every system allows the name {part:?}")),
        None => Ok(()),
    }
}

impl EmbeddedFiles {
    /// Every file of a project.
    pub fn of(source: &Source) -> Self {
        let mut files = Self::default();
        for (path, bytes) in source.files() {
            match FileRole::of(&path) {
                Ok(Some(FileRole::Art(_) | FileRole::Sound(_))) => {
                    files.base64.insert(path, BASE64_STANDARD.encode(bytes))
                }
                _ => {
                    let text =
                        String::from_utf8(bytes).unwrap_or_else(|it| String::from_utf8_lossy(it.as_bytes()).into());
                    files.text.insert(path, text)
                }
            };
        }
        files
    }

    /// The project. It fails on a path that leads out of one, and on an image or a sound that is past its limit.
    pub fn source(&self) -> Result<Source, String> {
        self.added_to(Source::default())
    }

    /// Fails where [`Self::source`] would, without reading the files.
    pub(crate) fn require_loadable(&self) -> Result<(), String> {
        self.take_each(|_, _, _| Ok(()))
    }

    pub(crate) fn added_to(&self, mut source: Source) -> Result<Source, String> {
        self.take_each(|path, role, bytes| match role {
            FileRole::Definition(key) if source.defs.contains_key(&key) => Err("this is given twice".into()),
            _ => {
                source.add_file(path, Ok(bytes.into()));
                Ok(())
            }
        })?;
        source.finish_reading();
        Ok(source)
    }

    fn take_each(&self, mut take: impl FnMut(&str, FileRole, &[u8]) -> Result<(), String>) -> Result<(), String> {
        let texts = self.text.iter().map(|(path, text)| (path, Ok(Cow::from(text.as_bytes()))));
        let decoded = self.base64.iter().map(|(path, text)| (path, BASE64_STANDARD.decode(text).map(Cow::from)));
        let mut seen = BTreeSet::new();
        for (path, bytes) in texts.chain(decoded) {
            let check = || {
                require_safe_path(path)?;
                let bytes = bytes.map_err(|error| format!("this is not Base64: {error}"))?;
                let role = FileRole::of(path)?.ok_or("a project has no such file")?;
                match &role {
                    // Some file systems take names that differ in letter case to be one file.
                    _ if !seen.insert(path.to_lowercase()) => return Err("this is given twice".to_owned()),
                    FileRole::Art(name) => checks::require_image_within_limit(name, &bytes)?,
                    FileRole::Sound(_) if let Err(SoundError::TooLarge(cause)) = sound::length(&bytes) => {
                        return Err(cause);
                    }
                    _ => {}
                }
                take(path, role, &bytes)
            };
            check()
                .map_err(|cause: String| format!("{}: {cause}", path.escape_debug().take(300).collect::<String>()))?;
        }
        Ok(())
    }
}
