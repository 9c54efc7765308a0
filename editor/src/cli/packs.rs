//! Mods on the command line, and the commands that make and open packs.

use std::{
    io::{Write, stdout},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use sandtable_content::{Folder, Pack, Resolved, Source};

use super::{
    outputs::{require_distinct, require_extension},
    project::report,
};
use crate::origin::Origin;

/// A project, and mods to load after its own.
#[derive(clap::Args)]
pub(super) struct Modded {
    /// A folder, a pack, a replay or example:NAME
    pub project: Origin,
    /// Load a folder, a pack or example:NAME as a mod, after the project's own. The last one wins
    #[arg(long = "mod", value_name = "PROJECT")]
    mods: Vec<Origin>,
}

impl Modded {
    pub fn open(&self) -> Result<Source> {
        let (_, mut source) = self.project.open()?;
        for origin in &self.mods {
            let (other, name) = (origin.open()?.1, origin.name());
            // It takes the place of a copy that the project holds but does not load.
            if let Some(id) = other.id_as_mod(&name).ok().filter(|id| source.mods().contains(&(id.clone(), false))) {
                source.remove_mod(&id)?;
            }
            source.add_mod(&other, &name).with_context(|| format!("--mod {origin}"))?;
        }
        Ok(source)
    }

    /// Fails if two of the files are one, or one of them is the project or a mod.
    pub fn require_apart_from<'a>(&'a self, files: impl IntoIterator<Item = &'a Path, IntoIter: Clone>) -> Result<()> {
        let (files, mut inputs) = (files.into_iter(), std::iter::once(&self.project).chain(&self.mods));
        inputs.try_for_each(|input| require_distinct(input.path().into_iter().chain(files.clone())))
    }
}

#[derive(clap::Args)]
pub(super) struct Build {
    #[command(flatten)]
    content: Modded,
    /// The pack to write
    #[arg(short, long, value_name = "FILE.json")]
    output: PathBuf,
}

#[derive(clap::Args)]
pub(super) struct Unpack {
    /// A pack, or anything else that holds a project
    pack: Origin,
    /// A new or empty folder
    #[arg(required_unless_present = "into")]
    dir: Option<PathBuf>,
    /// The same as DIR
    #[arg(long, short = 'o', alias = "output", value_name = "DIR", conflicts_with = "dir")]
    into: Option<PathBuf>,
}

pub(super) fn build(Build { content, output }: &Build) -> Result<()> {
    content.require_apart_from([&**output])?;
    require_extension(output, "json", "a pack is JSON")?;
    let source = content.open()?;
    let resolved = Resolved::new(&source);
    report(resolved.problems_of_its_own())?;
    Pack::of_resolved(&source, &resolved)?.write(output)?;
    eprintln!("Built {}", output.display());
    Ok(())
}

pub(super) fn unpack(Unpack { pack, dir, into }: &Unpack) -> Result<()> {
    let dir = dir.as_ref().or(into.as_ref()).context("name a folder")?;
    Folder::create(dir, &pack.open()?.1)?;
    eprintln!("Made a project in {}", dir.display());
    Ok(())
}

pub(super) fn schema() -> Result<()> {
    Ok(writeln!(stdout(), "{:#}", Pack::schema())?)
}
