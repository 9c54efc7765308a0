use proptest::prelude::*;
use sandtable_content::{
    FieldPath, Id, Kind, LayerKey, Resolved, Source, Usage, fields::Shape, template, tiles::TileRef,
};
use serde_json::{Value, json};

use crate::{get, problems, project, seeded, text};

fn id(text: &str) -> Id {
    Id::new(text).unwrap()
}

#[test]
fn changing_one_number_changes_one_line() {
    let mut source = template("tower-defense").unwrap();
    let before = text(&source, "levels/main.ron");
    source.set(&"levels.main.wave_plan.interval".into(), 12.5).unwrap();
    assert_eq!(text(&source, "levels/main.ron"), before.replace("interval: 20,", "interval: 12.5,"));
}

#[test]
fn comments_and_layout_survive_edits() {
    let typed = "// The weakest enemy.\n(\n    // Two arrows kill it.\n    health:   36, // keep even\n    /* small */ radius: 0.2,\n    flying: true // for now\n)\n";
    let mut source = project(&[("units/imp.ron", typed)]);
    source.set(&"units.imp.health".into(), 40).unwrap();
    source.set(&"units.imp.radius".into(), Value::Null).unwrap();
    source.set(&"units.imp.exit_cost".into(), 2).unwrap();
    assert_eq!(
        text(&source, "units/imp.ron"),
        "// The weakest enemy.\n(\n    // Two arrows kill it.\n    health:   40, // keep even\n    /* small */\n    flying: true, // for now\n    exit_cost: 2,\n)\n"
    );
}

#[test]
fn a_file_with_windows_line_ends_keeps_them() {
    let mut source = project(&[("units/imp.ron", "(\r\n    health: 5,\r\n)\r\n")]);
    source.set(&"units.imp.flying".into(), true).unwrap();
    assert_eq!(text(&source, "units/imp.ron"), "(\r\n    health: 5,\r\n    flying: true,\r\n)\r\n");
}

#[test]
fn a_value_set_to_its_default_is_left_out() {
    let mut source = project(&[("levels/main.ron", "(\n    name: \"A\",\n    collisions: (enabled: false),\n)")]);
    source.set(&"levels.main.collisions.enabled".into(), true).unwrap();
    assert_eq!(text(&source, "levels/main.ron"), "(\n    name: \"A\",\n)");
}

#[test]
fn a_wrong_setting_is_refused_and_changes_nothing() {
    let source = template("tower-defense").unwrap();
    for (path, value, cause) in [
        ("units.imp.health", json!(-1), "out of range"),
        ("units.imp.health", json!("ten"), "expected a number"),
        ("units.impp.health", json!(5), "did you mean `imp`?"),
        ("unit.imp.health", json!(5), "did you mean `units`?"),
        ("units.imp.weapons.0.range", json!(5), "there is no item 0"),
        ("levels.main.teams.bleu.person", json!(true), "did you mean `blue`?"),
        ("cards.guards.effects.0.damage.amount", json!(5), "this is `spawn`"),
        ("units.imp.health.max", json!(5), "single value"),
        ("units.../../etc", json!({}), "cannot be an id"),
    ] {
        let mut edited = source.clone();
        let error = edited.set(&path.into(), value).unwrap_err().to_string();
        assert!(error.contains(cause), "{path} gave {error}");
        assert!(source.changes_to(&edited).is_empty(), "{path} changed the project");
    }
}

#[test]
fn a_rename_updates_every_reference() {
    let mut source = template("tower-defense").unwrap();
    source.rename(&"units.bolt_tower".into(), &id("archer")).unwrap();
    source.rename(&"levels.main.teams.blue".into(), &id("keep")).unwrap();
    source.rename(&"tiles.road".into(), &id("lane")).unwrap();
    source.rename(&"levels.main".into(), &id("first")).unwrap();

    assert_eq!(problems(&source), [""; 0]);
    assert_eq!(get(&source, "cards.bolt_tower.effects.0.spawn.unit"), "archer");
    assert_eq!(
        get(&source, "levels.first.units.d4k9s2mq"),
        json!({"unit": "archer", "team": "keep", "at": [22.5, 7.5], "patrol": null, "properties": {}})
    );
    assert_eq!(get(&source, "levels.first.end_conditions.0.team"), "keep");
    assert!(text(&source, "levels/first/ground.0.tiles").contains("lane*7"));
    assert!(source.files().keys().all(|path| !path.starts_with("levels/main")));
}

#[test]
fn a_rename_to_a_taken_id_is_refused() {
    let error = template("tower-defense").unwrap().rename(&"units.imp".into(), &id("brute")).unwrap_err();
    assert_eq!(error.to_string(), "`brute` is already taken");
}

#[test]
fn a_definition_knows_who_uses_it() {
    let resolved = Resolved::new(&template("tower-defense").unwrap());
    let fields = ["levels.main.units.d4k9s2mq.unit", "cards.bolt_tower.effects.0.spawn.unit"];
    assert_eq!(resolved.usages(&"units.bolt_tower".into()), fields.map(|path| Usage::Field(path.into())));
    assert_eq!(
        resolved.usages(&"tiles.meadow".into()).last(),
        Some(&Usage::Painted(LayerKey { level: id("main"), layer: id("ground") }, [8, 0]))
    );
}

#[test]
fn deleting_anything_with_its_uses_leaves_no_error() {
    for name in sandtable_assets::template_names() {
        let source = template(name).unwrap();
        let definitions = Kind::DEFINITIONS
            .iter()
            .flat_map(|&kind| source.ids(kind).map(move |id| format!("{}.{id}", kind.plural())));
        for path in definitions.chain(["levels.main.teams.red".to_owned()]) {
            let mut edited = source.clone();
            edited.remove_with_uses(&path.as_str().into()).unwrap();
            assert_eq!(Resolved::new(&edited).errors().next(), None, "after deleting {path} of {name}");
        }
    }
}

#[test]
fn ids_that_some_system_could_not_store_are_refused() {
    for bad in ["", "Imp", "a b", "é", "../x", "con", "lpt1"] {
        assert!(Id::new(bad).is_err(), "{bad}");
    }
    assert_eq!(Id::from_name("Élite Guard #2").as_str(), "elite_guard_2");
    assert_eq!(id("imp_2").unused(|id| ["imp", "imp_2"].contains(&id.as_str())).as_str(), "imp_3");
}

/// Every path that the inspector would show for what `source` holds.
pub fn editable_paths(source: &Source) -> Vec<FieldPath> {
    let mut paths: Vec<FieldPath> = Kind::DEFINITIONS
        .iter()
        .flat_map(|&kind| source.ids(kind).map(move |id| FieldPath::from(kind.plural()).join(id)))
        .collect();
    let mut next = 0;
    while let Some(path) = paths.get(next).cloned() {
        match (path.shape().unwrap().present(), source.written(&path)) {
            (Shape::Record(group), Some(_)) => {
                let shown = group.fields.iter().filter(|field| !matches!(&*field.name, "patches" | "replaces"));
                paths.extend(shown.map(|field| path.join(&field.name)))
            }
            (Shape::List(_), Some(Value::Array(items))) => {
                paths.extend((0..=items.len()).map(|index| path.join(index)))
            }
            (_, Some(Value::Object(entries))) => paths.extend(entries.keys().map(|key| path.join(key))),
            _ => {}
        }
        next += 1;
    }
    paths
}

/// Makes one edit of the kind that `choice` picks. Some are refused, which is part of the test.
pub fn edit(source: &mut Source, choice: u8, pick: usize, is_wanted: impl Fn(&FieldPath) -> bool) {
    let paths: Vec<_> = editable_paths(source).into_iter().filter(is_wanted).collect();
    let path = &paths[pick % paths.len()];
    let new_id = |stem: &str| id(&format!("{stem}_{pick}")).within(Id::qualified(&path.steps()[1]).unwrap().owner());
    let mut draft = source.clone();
    let result = match choice {
        0 => draft.remove(path),
        1 => draft.rename(&path.prefix(2), &new_id("renamed")),
        2 => draft.duplicate(&path.prefix(2), &new_id("copy")),
        3 => draft.remove_with_uses(&path.prefix(2)),
        4 => draft.layer_mut(&LayerKey { level: id("main"), layer: id("ground") }).and_then(|layer| {
            let slot = layer.slot_for(Some(&TileRef::Tile(id("wall")).into()))?;
            layer.set([pick as u32 % 200, pick as u32 / 200 % 200], slot);
            Ok(())
        }),
        5 => draft.set(path, "a \"quoted\" \\ line\nwith // slashes, /* stars */ and ünïcode \u{1}"),
        _ => draft.starter(path).and_then(|value| draft.set(path, value)),
    };
    if result.is_ok() {
        *source = draft;
    }
}

/// The template, with a comment at the end of every line of every definition.
fn commented_template() -> Source {
    let comment = |(path, bytes): (String, Vec<u8>)| match path.ends_with(".ron") {
        true => (path, String::from_utf8(bytes).unwrap().replace('\n', " // note\n").into_bytes()),
        false => (path, bytes),
    };
    Source::from_files(template("tower-defense").unwrap().files().into_iter().map(comment))
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn any_edits_undone_restore_every_byte(edits in prop::collection::vec((0..10u8, 0..40_000usize), 1..12)) {
        let mut source = commented_template();
        let start = source.files();
        let mut steps = Vec::new();
        for (choice, pick) in edits {
            let before = source.clone();
            edit(&mut source, choice, pick, |_| true);
            steps.push(source.changes_to(&before));
        }
        let end = source.files();

        steps.iter_mut().rev().flatten().for_each(|change| source.swap(change));
        prop_assert!(source.files() == start);
        steps.iter_mut().flatten().for_each(|change| source.swap(change));
        prop_assert!(source.files() == end);
    }

    #[test]
    fn what_is_saved_reads_back_as_the_same_project(edits in prop::collection::vec((0..10u8, 0..40_000usize), 1..25), is_commented: bool) {
        let mut source = if is_commented { commented_template() } else { template("tower-defense").unwrap() };
        let mut kept_current = Resolved::new(&source);
        for (choice, pick) in edits {
            edit(&mut source, choice, pick, |_| true);
            kept_current.update(&source);
        }
        let reopened = Resolved::new(&Source::from_files(source.files()));

        prop_assert_eq!(reopened.project().get(&"".into()), kept_current.project().get(&"".into()));
        prop_assert_eq!(reopened.problems(), kept_current.problems());
    }
}

#[test]
fn a_rename_reaches_the_paths_in_experiments_and_pins() {
    let mut source = sandtable_content::template("tower-defense").unwrap();
    let sweep = json!({"method": {"sweep": {"vary": [{"path": "units.imp.health"}, {"path": "units.moth.health"}]}}});
    source.set(&"experiments.a".into(), sweep).unwrap();
    source.set(&"experiments.b".into(), json!({"method": {"sensitivity": {"paths": ["units.imp"]}}})).unwrap();
    source.set(&"project.pinned".into(), json!(["units.imp.movement.speed"])).unwrap();

    source.rename(&"units.imp".into(), &Id::from_name("gnat")).unwrap();

    for (place, path) in [
        ("experiments.a.method.sweep.vary.0.path", "units.gnat.health"),
        ("experiments.a.method.sweep.vary.1.path", "units.moth.health"),
        ("experiments.b.method.sensitivity.paths.0", "units.gnat"),
        ("project.pinned.0", "units.gnat.movement.speed"),
    ] {
        assert_eq!(source.written(&place.into()), Some(&json!(path)));
    }
}
