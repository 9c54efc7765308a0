//! What is past a limit of `docs/limits.md` is refused by name. Matches, imports and the Lab test theirs beside their rules.

use sandtable_content::{Folder, Pack, Source, limits};
use serde_json::json;

use crate::binary::Shell;

fn repeated(count: usize, each: impl Fn(usize) -> String) -> String {
    (0..count).map(each).collect()
}

/// It takes no room on the disk, and would fill the memory if it were read.
fn huge_file(shell: &Shell, name: &str, bytes: u64) {
    shell.write(name, "");
    std::fs::File::create(shell.path(name)).unwrap().set_len(bytes + 1).unwrap();
}

#[test]
fn a_file_past_a_limit_is_named_with_that_limit() {
    let level = |fields: String| ("levels/big.ron", format!("({fields})"));
    let generated = r#"generated: (tiles: [(tile: "wall")])"#;
    let areas = |depth: usize| format!("(on_death: {}[]{})", "[area(effects: ".repeat(depth), ")]".repeat(depth));
    let long_id = format!("units/{}.ron", "a".repeat(65));
    let drawing =
        format!(r#"<svg xmlns="http://www.w3.org/2000/svg">{}{}</svg>"#, "<g>".repeat(200), "</g>".repeat(200));
    let cases = [
        (level("size: (8193, 1)".into()), "8192"),
        (level(format!("teams: {{{}}}", repeated(65, |team| format!(r#""t{team}": (),"#)))), "64"),
        (level("graph: (generated: (nodes: 1000001))".into()), "1000000"),
        (
            level(format!(r#"size: (8192, 8192), layers: [(id: "a", {generated}), (id: "b", {generated})]"#)),
            "generated",
        ),
        (("levels/main/ground.0.tiles", repeated(8, |row| repeated(8192, |x| format!("t{row}_{x} ")) + "\n")), "65535"),
        (("units/a.ron", format!("(tags: [{}])", repeated(128, |tag| format!(r#""t{tag}","#)))), "127"),
        (("units/a.ron", areas(30)), "64"),
        (("units/a.ron", areas(100_000)), "100 brackets"),
        (("units/a.ron", "(".repeat(127) + "[1]"), "100 brackets"),
        (("units/a.ron", "(a: ) b: ".repeat(127) + "[1]"), "100 brackets"),
        ((&*long_id, "()".into()), "64"),
        (("art/a.svg", drawing), "128"),
        (("project.ron", format!("(mods: [{}])", repeated(257, |number| format!(r#"(id: "m{number}"),"#)))), "256"),
    ];
    for ((file, text), limit) in cases {
        let shell = Shell::with_game("blank");
        shell.write(&format!("game/{file}"), &text);
        let found = shell.run("check game").stdout;
        assert!(found.lines().any(|line| line.contains(file) && line.contains(limit)), "{file}, {limit}: {found:.600}");
    }
}

#[test]
fn a_huge_file_is_refused_unread() {
    let shell = Shell::with_game("blank");
    for (name, bytes, command, limit) in [
        ("script.jsonl", limits::FILE_BYTES, "run game --script script.jsonl", "64 MiB"),
        ("a.replay", limits::REPLAY_BYTES, "verify a.replay", "512 MiB"),
        ("pack.json", limits::PACK_BYTES, "run pack.json", "256 MiB"),
        ("map.tmx", limits::IMPORT_BYTES, "import map.tmx --into game", "1024 MiB"),
        ("game/units/a.ron", limits::FILE_BYTES, "run game", "64 MiB"),
    ] {
        huge_file(&shell, name, bytes);
        let error = shell.error(command);
        assert!(error.contains(name.trim_start_matches("game/")) && error.contains(limit), "{error}");
    }
}

#[test]
fn too_many_definitions_are_neither_opened_nor_saved() {
    let (shell, ids) = (Shell::new(), (0..=limits::DEFINITIONS).map(|number| format!("f{number}")));
    let flags: serde_json::Map<_, _> = ids.clone().map(|id| (id, json!({}))).collect();
    let pack = json!({"sandtable_pack": 1, "project": {}, "files": {"text": {}, "base64": {}}, "definitions": {"flags": flags}}).to_string();
    let source = Source::from_files(ids.map(|id| (format!("flags/{id}.ron"), &b"()"[..])));

    assert!(Pack::parse(&pack).unwrap().source().unwrap_err().to_string().contains("100000 definitions"));
    assert!(Folder::create(&shell.path("game"), &source).unwrap_err().to_string().contains("100000 definitions"));
}
