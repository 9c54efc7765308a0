//! Mods on the command line, and the commands that make and open packs.

use std::{
    io::{Write, stdout},
    path::PathBuf,
};

use anyhow::{Context, Result, ensure};
use sandtable_content::{Folder, Pack, Resolved, Source};

use super::{project::report, run::require_distinct};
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

    /// The files and folders that are read.
    pub fn paths(&self) -> impl Iterator<Item = &std::path::Path> {
        std::iter::once(&self.project).chain(&self.mods).filter_map(Origin::path)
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
    content.paths().try_for_each(|input| require_distinct([input, output]))?;
    let is_json = output.extension().is_none_or(|extension| extension.eq_ignore_ascii_case("json"));
    ensure!(is_json, "{}: a pack is JSON, so its name must end in .json", output.display());
    let source = content.open()?;
    report(Resolved::new(&source).problems_of_its_own())?;
    Pack::build(&source)?.write(output)?;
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
