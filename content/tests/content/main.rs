//! What a designer can rely on from project files, edits, checks and imports.

mod auto_tiling;
mod card_sets;
mod checking;
mod editing;
mod extending;
mod generating;
mod graphs;
mod importing;
mod layout;
mod ldtk;
mod mods;
mod overlays;
mod packs;
mod painting;
mod properties;
mod saving;
mod tiles;
mod waves;

#[path = "../../examples/armory.rs"]
#[expect(dead_code, reason = "its main")]
mod armory;
#[path = "../../../tests/seeded.rs"]
mod seeded;

use seeded::seeded;

use sandtable_content::{Resolved, Source};

/// A project of these files and a `project.ron`.
fn project(files: &[(&str, &str)]) -> Source {
    Source::from_files([("project.ron", "(format: 1)")].iter().chain(files).map(|(path, text)| (path, text.as_bytes())))
}

fn problems(source: &Source) -> Vec<String> {
    Resolved::new(source).problems().iter().map(ToString::to_string).collect()
}

/// What saving would write.
fn text(source: &Source, file: &str) -> String {
    String::from_utf8(source.files().remove(file).unwrap_or_else(|| panic!("there is no {file}"))).unwrap()
}

fn get(source: &Source, path: &str) -> serde_json::Value {
    Resolved::new(source).project().get(&path.into()).unwrap()
}

fn set(source: &mut Source, path: &str, value: impl Into<serde_json::Value>) {
    source.set(&path.into(), value).unwrap();
}
