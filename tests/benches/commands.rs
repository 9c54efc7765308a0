//! Each command on a large project, from the start of its process to the end.

use sandtable_content::Folder;

use crate::{
    SANDTABLE,
    maps::measured,
    parts::{Meter, is_wanted},
    projects::Maker,
};

const COMMANDS: [&str; 14] = [
    "check game",
    "get game units.imp",
    "set game units.imp.health=7",
    "run game --ticks 400 --json",
    "run game --ticks 400 --record match.replay",
    "verify match.replay",
    "sweep game --vary units.imp.health=5..9:3 --seeds 2 --ticks 400 -o sweep.csv",
    "render game -o game.png",
    "export game -o game.tmx",
    "import game.tmx --into imported",
    "export game -o units.csv",
    "import units.csv --into game",
    "build game -o game.json",
    "unpack game.json --into unpacked",
];

pub fn tour(make: Maker, meter: &mut Meter) {
    let place = tempfile::tempdir().unwrap();
    Folder::create(&place.path().join("game"), &make(meter)).unwrap();
    for command in COMMANDS.into_iter().filter(|command| is_wanted(command)) {
        match measured(SANDTABLE, command, place.path()) {
            Some((spent, peak)) => meter.note(command.split(" --vary").next().unwrap(), spent, peak),
            None => eprintln!("`{command}` fails at {}", meter.size),
        }
    }
}
