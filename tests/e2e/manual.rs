//! The manual says what the program does.

use std::{fs, path::Path};

use crate::{binary::Shell, driver::Driver};

fn page(name: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs").join(name)
}

#[test]
fn the_generated_pages_are_current() {
    for (name, text) in [
        ("pack.schema.json", format!("{:#}\n", sandtable_content::Pack::schema())),
        ("fields.md", sandtable_content::fields::reference_page()),
        ("keys.md", sandtable::actions::keys_page()),
    ] {
        if std::env::var_os("UPDATE_DOCS").is_some() {
            fs::write(page(name), &text).unwrap();
        }
        assert!(
            fs::read_to_string(page(name)).unwrap() == text,
            "docs/{name} is out of date; run `UPDATE_DOCS=1 tests/run generated_pages`"
        );
    }
}

#[test]
fn the_examples_of_the_command_line_run_as_written() {
    let shell = Shell::new();
    shell.draw_map("cave.tmx", &["..#"]);
    let text = ["command-line.md", "stats.md"].map(|name| fs::read_to_string(page(name)).unwrap()).concat();
    let block = |language: &'static str| {
        text.split(language).skip(1).flat_map(|block| block.split("```").next().unwrap().lines())
    };
    shell.write(
        "commands.jsonl",
        &block("```json\n").filter(|line| line.starts_with("{\"tick\"")).collect::<Vec<_>>().join("\n"),
    );
    let examples: Vec<&str> = block("```sh\n").filter_map(|line| line.strip_prefix("sandtable ")).collect();

    assert!(examples.len() >= 7);
    for example in examples {
        let output = shell.run(example);
        assert!(output.status == 0 && !output.stderr.contains("refused"), "{example}: {}", output.stderr);
    }
}

#[test]
fn the_manual_is_read_in_the_editor() {
    let mut editor = Driver::open("example:blank");
    editor.press(egui::Key::F1);
    editor.click("Fields");
    assert!(editor.shows("Damage that it can take before it dies."));
}

#[test]
fn no_two_actions_share_a_key() {
    let (page, mut taken) = (sandtable::actions::keys_page(), std::collections::BTreeSet::new());
    let cells = page.lines().filter_map(|line| line.strip_suffix(" |")?.rsplit_once("| ")).map(|(_, keys)| keys);
    for keys in cells.filter(|&keys| keys != "Keys").flat_map(|keys| keys.split(" or ")) {
        assert!(taken.insert(keys), "{keys} is given twice");
    }
    assert!(taken.contains("F5"));
}
