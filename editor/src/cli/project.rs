//! The commands that read and write a project without playing it.

use std::{
    collections::HashSet,
    io::{Write, stdout},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, anyhow, bail, ensure};
use sandtable_content::{FieldPath, Folder, Kind, Problem, Resolved, Source, import};
use sandtable_sim::navigation::{placed_walls, survey};

use super::{Setting, outputs::require_distinct, packs::Modded, sheet};
use crate::{origin::Origin, widgets::counted};

pub(super) fn new(dir: &Path, template: String) -> Result<()> {
    Folder::create(dir, &Origin::Template(template).open()?.1)?;
    eprintln!("Made a project in {}", dir.display());
    Ok(())
}

pub(super) fn check(project: &Modded, as_json: bool) -> Result<()> {
    let source = project.open()?;
    let mut resolved = Resolved::new(&source);
    let project = resolved.project().clone();
    // A mod's levels are whole only once it is loaded over its game.
    let levels = || project.levels.keys().filter(|_| !source.is_mod());
    let routes = levels().flat_map(|level| survey(&project, level, None, &placed_walls(&project, level)));
    let logic = levels().flat_map(|level| sandtable_sim::logic::audit(&project, level));
    if resolved.include(routes.filter_map(|route| route.problem).chain(logic).collect()) {
        resolved.update(&source);
    }
    let mut out = stdout().lock();
    let problems: Vec<_> = resolved.problems_of_its_own().collect();
    match &problems[..] {
        problems if as_json => writeln!(out, "{}", serde_json::to_string_pretty(problems)?)?,
        [] => writeln!(out, "No problems.")?,
        problems => problems.iter().try_for_each(|problem| writeln!(out, "{problem}"))?,
    }
    require_no_errors(problems)
}

fn require_no_errors<'a>(problems: impl IntoIterator<Item = &'a Problem>) -> Result<()> {
    let errors = problems.into_iter().filter(|problem| problem.is_error()).count();
    ensure!(errors == 0, "the project has {}", counted(errors, "error"));
    Ok(())
}

/// Prints problems, and fails if any of them is an error.
pub(super) fn report<'a>(problems: impl IntoIterator<Item = &'a Problem>) -> Result<()> {
    require_no_errors(problems.into_iter().inspect(|problem| eprintln!("{problem}")))
}

/// Prints a project's problems, and fails unless it can be played.
pub(super) fn require_sound(source: &Source) -> Result<Resolved> {
    let resolved = Resolved::new(source);
    report(resolved.problems())?;
    Ok(resolved)
}

pub(super) fn get(project: &Modded, path: &FieldPath) -> Result<()> {
    let resolved = Resolved::new(&project.open()?);
    report(resolved.problems_of_its_own())?;
    let value = resolved.project().get(path).map_err(|message| anyhow!(message))?;
    Ok(writeln!(stdout(), "{value:#}")?)
}

pub(super) fn apply(source: &mut Source, settings: &[Setting]) -> Result<()> {
    Ok(settings.iter().try_for_each(|setting| source.set(&setting.path, setting.path.value_of(&setting.text)))?)
}

/// All the settings are saved, or none. A project that has errors can be mended this way, but not given more.
pub(super) fn set(project: &Origin, settings: &[Setting]) -> Result<()> {
    let (folder, mut source) = project.open()?;
    let mut folder = folder.context(
        "only a project's folder can be changed; copy a built-in template with `sandtable new DIR --template NAME`",
    )?;
    let before = Resolved::new(&source);
    apply(&mut source, settings)?;
    let known: HashSet<_> = before.errors().map(|error| (&error.path, &error.file)).collect();
    let mut after = before.clone();
    after.update(&source);
    if let Some(error) = after.errors().find(|error| !known.contains(&(&error.path, &error.file))) {
        bail!("nothing was changed: {}:{}: {}", error.file, error.line, error.cause());
    }
    Ok(folder.save(&source)?)
}

pub(super) fn import(file: &Path, into: &Path) -> Result<()> {
    let imported = if Folder::is_vacant(into) {
        let (imported, source) = import::import_as_project(file)?;
        Folder::create(into, &source)?;
        imported
    } else {
        let (mut folder, mut source) = Folder::open(into)?;
        let imported = import::import(file, &mut source)?;
        folder.save(&source)?;
        imported
    };
    imported.not_kept.iter().for_each(|what| eprintln!("warning: not kept: {what}"));
    Ok(imported.levels.iter().try_for_each(|level| writeln!(stdout(), "{level}"))?)
}

#[derive(clap::Args)]
pub(super) struct Export {
    /// A folder, a pack, a replay or example:NAME
    project: Origin,
    /// The level of a map or a picture [default: main, or else the first level]
    #[arg(long)]
    level: Option<String>,
    /// What a .csv is of: units, cards or waves [default: units]
    #[arg(long, value_parser = sheet::parse_table)]
    table: Option<Kind>,
    /// Its extension chooses the format
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

pub(super) fn export(Export { project, level, table, output }: &Export) -> Result<()> {
    require_distinct(project.path().into_iter().chain([&**output]))?;
    if sheet::is_table(output) {
        ensure!(level.is_none(), "--level is only for a map or a picture; a table holds the whole project's stats");
        return sheet::export(project, *table, output);
    }
    ensure!(table.is_none(), "--table is only for a .csv");
    let resolved = require_sound(&project.open()?.1)?;
    let level = resolved.project().level_named(level.as_deref()).map_err(|message| anyhow!(message))?;
    let not_kept = crate::files::exports::export(resolved.project(), level, output)?;
    not_kept.iter().for_each(|what| eprintln!("warning: not kept: {what}"));
    Ok(())
}
