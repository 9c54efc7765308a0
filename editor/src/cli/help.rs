//! Examples for `--help`, completions, and the manual's page of commands, all from the one description of the arguments.

use std::io::{Write, stdout};

use anyhow::Result;
use clap::{Arg, Command, CommandFactory};

/// Each goes under the command that it names. They can be run one after another, and a test does so.
const EXAMPLES: &[&str] = &[
    "new game --template tower-defense",
    "check game",
    "check game --mod example:armory --json",
    "get game units.imp",
    "set game units.imp.health=120 levels.main.collisions.enabled=false",
    "run example:arena --seed 7 --json",
    "run game --set units.imp.movement.speed=2 --metrics metrics.csv --record match.replay",
    "run example:conquest --ticks 600 --view red --updates red.jsonl",
    "verify match.replay",
    "render game --tick 600 -o match.png",
    "render game --art-only -o art.png",
    "build game -o game.json",
    "unpack game.json copy",
    "schema > pack.schema.json",
    "import cave.tmx --into game",
    "export game --level cave -o cave_again.tmx",
    "export game --table cards -o cards.csv",
    "sweep game --vary units.imp.health=60..120:4 --seeds 2 -o imps.csv",
    "report imps.csv -o imps.html",
    "duel example:arena --cards --equal-cost --seeds 2 -o pairs.csv",
    "deck example:arena --own-cards --seeds 4",
    "tune example:arena --vary levels.main.teams.red.level=1..4 --target 50 --seeds 10",
    "sensitivity example:arena units.imp --step 25 --seeds 2",
    "expect game",
    "completions bash > sandtable.bash",
];

const FIRST_STEPS: &str = "Examples:
  sandtable                              Open the editor
  sandtable new game --template arena    Make a project
  sandtable game                         Open it in the editor
  sandtable run game --seed 7            Play it without a window
  sandtable help run                     List a command's options, with examples";

fn examples_of(command: &Command, indent: &str) -> String {
    let own = EXAMPLES.iter().filter(|example| example.split(' ').next() == Some(command.get_name()));
    own.map(|example| format!("{indent}sandtable {example}\n")).collect()
}

pub(super) fn command() -> Command {
    super::Arguments::command().after_help(FIRST_STEPS).mut_subcommands(|command| {
        let examples = examples_of(&command, "  ");
        command.after_help(format!("Examples:\n{}", examples.trim_end()))
    })
}

pub(super) fn print_completions(shell: clap_complete::Shell) -> Result<()> {
    // The library panics if it cannot write, as into a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command(), "sandtable", &mut script);
    Ok(stdout().write_all(&script)?)
}

/// The text of `docs/commands.md`.
pub fn reference_page() -> String {
    let mut page = String::from(
        "# Commands\n\nEvery command and option, as `--help` gives them. [Command line](command-line.md) describes what they \
         read and print.\n",
    );
    let mut all = command().disable_help_subcommand(true);
    all.build();
    for command in all.get_subcommands() {
        let (name, about) = (command.get_name(), command.get_about().unwrap_or_default());
        page += &format!("\n## {name}\n\n{about}.\n\n```sh\n{}```\n", examples_of(command, ""));
        let rows: String = command.get_arguments().filter(|argument| argument.get_id() != "help").map(row).collect();
        if !rows.is_empty() {
            page += &format!("\n{rows}");
        }
    }
    page
}

fn row(argument: &Arg) -> String {
    let mut words = argument.get_help().unwrap_or_default().to_string().replace('*', "\\*");
    if argument.get_action().takes_values() {
        let choices: Vec<_> = argument.get_possible_values().iter().map(|it| format!("`{}`", it.get_name())).collect();
        words.extend((!choices.is_empty()).then(|| format!(": {}", choices.join(", "))));
        words.extend(argument.get_default_values().iter().map(|value| format!(" [default: {}]", value.display())));
    }
    let short = argument.get_short().map(|letter| format!("-{letter}, ")).unwrap_or_default();
    format!("- `{short}{argument}`: {words}\n")
}
