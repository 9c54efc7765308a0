//! Stats to and from a CSV.

use std::{
    io::{Write, stdout},
    path::Path,
};

use anyhow::{Context, Result, bail};
use sandtable_content::{Folder, Kind, Resolved, read_text, template};
use sandtable_lab::sheet::{self, Import};

use crate::{origin::Origin, widgets::counted};

/// More errors than this are counted, not listed.
const LISTED: usize = 20;

pub(super) fn is_table(file: &Path) -> bool {
    file.extension()
        .is_some_and(|extension| sheet::EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

pub(super) fn parse_table(text: &str) -> Result<Kind, &'static str> {
    Kind::from_plural(text).filter(|kind| sheet::KINDS.contains(kind)).ok_or("a table is of units, cards or waves")
}

#[derive(clap::Args)]
pub(super) struct Options {
    /// What a .csv is of: units, cards or waves [default: whichever has its columns]
    #[arg(long, value_parser = parse_table)]
    table: Option<Kind>,
    /// Make what a .csv has and the project lacks
    #[arg(long)]
    add: bool,
    /// List what a .csv would change, and save nothing
    #[arg(long)]
    dry_run: bool,
}

impl Options {
    /// A map that was imported in spite of `--dry-run` would be a nasty surprise.
    pub fn require_unused(&self) -> Result<()> {
        anyhow::ensure!(
            self.table.is_none() && !self.add && !self.dry_run,
            "--table, --add and --dry-run are only for a .csv"
        );
        Ok(())
    }
}

pub(super) fn import(file: &Path, into: &Path, options: &Options) -> Result<()> {
    let (folder, source) = match Folder::is_vacant(into) {
        true => (None, template("blank").map_err(anyhow::Error::msg)?),
        false => Folder::open(into).map(|(folder, source)| (Some(folder), source))?,
    };
    let (resolved, name) = (Resolved::new(&source), file.display());
    let read = || Import::read(&read_text(file)?, resolved.project(), options.table, options.add || folder.is_none());
    let import = read().with_context(|| name.to_string())?;
    let changed = match import.edits.applied_to(&source, &resolved) {
        Ok(changed) => changed,
        Err(errors) => {
            errors.iter().take(LISTED).for_each(|error| eprintln!("{name}: {error}"));
            let hint = if import.unknown_rows > 0 { "; --add makes what the project lacks" } else { "" };
            bail!("nothing was changed, as {name} has {}{hint}", counted(errors.len(), "error"));
        }
    };
    import
        .passed_over
        .iter()
        .for_each(|header| eprintln!("warning: {header} is worked out from other fields, and was passed over"));
    match folder {
        _ if options.dry_run => {}
        Some(mut folder) => folder.save(&changed)?,
        None => _ = Folder::create(into, &changed)?,
    }
    let mut out = stdout().lock();
    import.edits.new.iter().try_for_each(|key| writeln!(out, "{}: new", key.path()))?;
    for edit in &import.edits.list {
        writeln!(out, "{}: {}", sheet::path_in(&edit.key, &edit.field), edit.in_words())?;
    }
    Ok(())
}

pub(super) fn export(origin: &Origin, kind: Option<Kind>, file: &Path) -> Result<()> {
    let resolved = super::project::require_sound(&origin.open()?.1)?;
    let separator = if file.extension().is_some_and(|it| it.eq_ignore_ascii_case("tsv")) { b'\t' } else { b',' };
    let table = sheet::export(resolved.project(), kind.unwrap_or(Kind::Unit), separator)?;
    super::outputs::write(file, &table)
}
