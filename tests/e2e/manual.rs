//! The manual says what the program does.

use std::{fs, path::Path};

use sandtable::manual::{PAGES, anchor_of, links_in};

use crate::{binary::Shell, driver::Driver};

fn page(name: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs").join(name)
}

#[test]
fn the_generated_pages_are_current() {
    for (name, text) in [
        ("pack.schema.json", format!("{:#}\n", sandtable_content::Pack::schema())),
        ("fields.md", sandtable_content::fields::reference_page()),
        ("commands.md", sandtable::cli::reference_page()),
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

/// The built-in pages, and those at the top of the repository. Each is named by its path from `docs`.
fn all_pages() -> impl Iterator<Item = (&'static str, String)> {
    let names = PAGES.iter().map(|(_, file, _)| *file).chain(["../README.md", "../CONTRIBUTING.md", "../CHANGELOG.md"]);
    names.map(|name| (name, fs::read_to_string(page(name)).unwrap()))
}

fn lines_in_blocks<'a>(text: &'a str, fence: &'a str) -> impl Iterator<Item = &'a str> {
    text.split(fence).skip(1).flat_map(|block| block.split("```").next().unwrap().lines())
}

/// What a line of shell passes to Sandtable, if it calls that.
fn arguments_in(line: &str) -> Option<String> {
    let call = line.strip_prefix("sandtable ").or(line.strip_prefix("cargo run --release -- "))?;
    let arguments = call.split(['#', '>']).next()?.trim().replace('"', "");
    // The editor would wait for a person, so what it would open is checked instead.
    let opens_the_editor = arguments == "game" || (arguments.starts_with("example:") && !arguments.contains(' '));
    Some(if opens_the_editor { format!("check {arguments}") } else { arguments }).filter(|it| !it.is_empty())
}

/// Each page is run from its top, in a folder that holds what the manual takes the reader to have.
#[test]
fn the_commands_in_the_docs_run_as_written() {
    let reference = fs::read_to_string(page("command-line.md")).unwrap();
    let script = lines_in_blocks(&reference, "```json\n").collect::<Vec<_>>().join("\n");
    let mut count = 0;
    for (name, text) in all_pages() {
        let shell = Shell::new();
        shell.draw_map("cave.tmx", &["..#"]);
        shell.write("commands.jsonl", &script);
        for arguments in lines_in_blocks(&text, "```sh\n").filter_map(arguments_in) {
            if !shell.path("game").exists() && !arguments.starts_with("new game") {
                shell.ok("new game --template tower-defense");
            }
            if arguments.starts_with("expect game") {
                shell.write(
                    "game/experiments/ends.ron",
                    r#"(seeds: 2, outcome: "draw_rate", expectations: [(at_most: 50)])"#,
                );
            }
            let output = shell.run(&arguments);
            assert!(output.status == 0 && !output.stderr.contains("refused"), "{name}: {arguments}: {}", output.stderr);
            count += 1;
        }
    }
    assert!(count >= 40, "only {count} were found");
}

#[test]
fn every_page_is_in_the_editor_and_in_the_readme() {
    let readme = fs::read_to_string(page("../README.md")).unwrap();
    for name in fs::read_dir(page("")).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()) {
        if name.ends_with(".md") {
            assert!(PAGES.iter().any(|(_, file, _)| *file == name), "{name} is not in editor/src/panels/manual.rs");
            assert!(readme.contains(&format!("](docs/{name})")), "{name} is not in the README");
        }
    }
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    for (name, text) in all_pages() {
        for link in links_in(&text).filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page(name) } else { page(name).with_file_name(file) };
            let has_heading =
                |text: String| text.lines().any(|line| line.starts_with("##") && anchor_of(line) == anchor);
            assert!(
                target.exists() && (anchor.is_empty() || fs::read_to_string(target).is_ok_and(has_heading)),
                "{name}: {link}"
            );
        }
    }
}

#[test]
fn the_manual_is_read_in_the_editor_and_a_link_leads_to_its_heading() {
    let mut editor = Driver::open("example:blank");
    editor.press(egui::Key::F1);
    editor.click("Fields");
    assert!(editor.shows("Damage that it can take before it dies."));
    editor.click("Crowds");
    editor.click("rules of collisions");
    assert!(editor.shows("Bodies are circles") && !editor.shows("{#"));
    assert!(editor.shows("Meet — An impulse"), "a wide table is shown as a list, which wraps");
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
