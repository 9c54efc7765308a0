//! The command line. Results go to standard output, and everything else to standard error.

mod findings;
mod fog;
mod help;
mod lab;
mod outputs;
mod packs;
mod project;
mod render;
mod run;
mod sheet;
mod verify;

use std::{io::ErrorKind, path::PathBuf, process::ExitCode};

use anyhow::Result;
use clap::{FromArgMatches, Parser, Subcommand};
use sandtable_content::FieldPath;

pub use help::reference_page;

use crate::{origin::Origin, window};

/// Design and balance 2D strategy and action levels.
///
/// PROJECT is a project's folder, a pack, a replay, or example:NAME for a built-in template.
/// With no command, the editor opens.
#[derive(Parser)]
#[command(name = "sandtable", version, args_conflicts_with_subcommands = true)]
struct Arguments {
    /// The project to open in the editor
    project: Option<Origin>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Make a project from a template
    New {
        /// A new or empty folder
        dir: PathBuf,
        /// What it starts as a copy of
        #[arg(long, default_value = "blank", value_parser = clap::builder::PossibleValuesParser::new(sandtable_assets::template_names()))]
        template: String,
    },
    /// List every problem, with its file and line
    Check {
        #[command(flatten)]
        project: packs::Modded,
        /// Print the problems as a JSON array
        #[arg(long)]
        json: bool,
    },
    /// Print a value as JSON, with defaults filled in
    Get {
        #[command(flatten)]
        project: packs::Modded,
        /// As in units.imp.health, or units for all of them
        path: FieldPath,
    },
    /// Change values and save the project
    Set {
        /// A project's folder
        project: Origin,
        /// VALUE is JSON or a bare word; null restores the default
        #[arg(required = true, value_name = "PATH=VALUE", value_parser = parse_setting)]
        settings: Vec<Setting>,
    },
    /// Play a match without a window
    Run(run::Arguments),
    /// Play a replay again, and check its commands, hashes and result
    Verify(verify::Arguments),
    /// Draw a level, or a moment of a match, to a PNG
    Render(render::Arguments),
    /// Write a project or a mod as one self-contained pack
    Build(packs::Build),
    /// Make a project's folder of a pack
    Unpack(packs::Unpack),
    /// Print the JSON Schema of packs
    Schema,
    /// Add a Tiled map (.tmx, .tmj), an LDtk project (.ldtk), stats (.csv) or a crforge card folder to a project
    Import {
        /// The file, or the card folder
        source: PathBuf,
        /// The project, which is made if it is new
        #[arg(long, value_name = "DIR")]
        into: PathBuf,
        #[command(flatten)]
        options: sheet::Options,
    },
    /// Write a level as a Tiled map (.tmx, .tmj) or a picture (.png), or stats as a table (.csv)
    Export(project::Export),
    #[command(flatten)]
    Lab(lab::Command),
    /// Print a script that makes a shell complete commands and options
    Completions {
        /// The shell that will read it
        shell: clap_complete::Shell,
    },
}

#[derive(Clone)]
struct Setting {
    path: FieldPath,
    /// As it was typed.
    text: String,
}

fn parse_setting(text: &str) -> Result<Setting, String> {
    let (path, text) = text.split_once('=').ok_or("write PATH=VALUE, as in units.imp.health=80")?;
    Ok(Setting { path: path.trim().into(), text: text.trim().to_owned() })
}

/// Exits with 0 for success, 1 for a problem with the input and 2 for a wrong call.
pub fn main() -> ExitCode {
    crate::allocator::configure();
    let arguments = Arguments::from_arg_matches(&help::command().get_matches()).unwrap_or_else(|error| error.exit());
    match execute(arguments) {
        Ok(()) => ExitCode::SUCCESS,
        // Whoever reads the output, such as `head`, has seen enough.
        Err(error)
            if error.downcast_ref::<std::io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn execute(arguments: Arguments) -> Result<()> {
    match arguments.command {
        None => window::open(arguments.project),
        Some(Command::New { dir, template }) => project::new(&dir, template),
        Some(Command::Check { project, json }) => project::check(&project, json),
        Some(Command::Get { project, path }) => project::get(&project, &path),
        Some(Command::Set { project, settings }) => project::set(&project, &settings),
        Some(Command::Build(arguments)) => packs::build(&arguments),
        Some(Command::Unpack(arguments)) => packs::unpack(&arguments),
        Some(Command::Schema) => packs::schema(),
        Some(Command::Completions { shell }) => help::print_completions(shell),
        Some(Command::Import { source, into, options }) if sheet::is_table(&source) => {
            sheet::import(&source, &into, &options)
        }
        Some(Command::Import { source, into, options }) => {
            options.require_unused().and_then(|()| project::import(&source, &into))
        }
        Some(Command::Export(arguments)) => project::export(&arguments),
        Some(Command::Lab(command)) => lab::execute(command),
        Some(Command::Run(arguments)) => run::run(&arguments),
        Some(Command::Verify(arguments)) => verify::verify(&arguments),
        Some(Command::Render(arguments)) => render::render(&arguments),
    }
}
