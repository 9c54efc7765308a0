//! What was stored in each format must open whole in every later version. Never change a file in `tests/fixtures`.

use serde_json::Value;

use crate::binary::Shell;

/// Later versions may add fields, but must keep each value that there was.
fn assert_keeps(now: &Value, then: &Value, path: &str) {
    match then {
        Value::Object(fields) => {
            fields.iter().for_each(|(key, it)| assert_keeps(&now[key], it, &format!("{path}.{key}")))
        }
        Value::Array(items) => {
            assert_eq!(now.as_array().map(Vec::len), Some(items.len()), "{path}");
            items.iter().enumerate().for_each(|(index, it)| assert_keeps(&now[index], it, &format!("{path}.{index}")));
        }
        _ => assert_eq!(now, then, "{path}"),
    }
}

#[test]
fn a_project_a_pack_and_a_replay_of_each_format_open_whole() {
    let formats: Vec<_> =
        std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/fixtures")).unwrap().collect();
    assert!(!formats.is_empty());
    for folder in formats.into_iter().map(|entry| entry.unwrap().path()) {
        let values: Value = serde_json::from_slice(&std::fs::read(folder.join("values.json")).unwrap()).unwrap();
        let tiles = |source: sandtable_content::Source| {
            source.files().into_iter().filter(|(name, _)| name.ends_with(".tiles")).collect::<Vec<_>>()
        };
        let painted = tiles(sandtable_content::Source::open(folder.join("project")).unwrap());
        assert!(!painted.is_empty());
        for stored in ["project", "pack.json", "match.replay"].map(|name| folder.join(name)) {
            let (shell, origin) = (Shell::new(), stored.to_str().unwrap());
            let source = origin.parse::<sandtable::origin::Origin>().unwrap().open().unwrap().1;
            let resolved = sandtable_content::Resolved::new(&source);
            assert_eq!(resolved.errors().next(), None, "{origin}");
            for (kind, then) in values.as_object().unwrap() {
                assert_keeps(&resolved.project().get(&kind.as_str().into()).unwrap(), then, kind);
            }
            assert_eq!(tiles(source).len(), painted.len(), "{origin}");
            assert_eq!(crate::binary::finish(shell.command("run --ticks 20").arg(origin)).status, 0, "{origin}");
        }
    }
}
