use sandtable_content::{DefKey, Id, Kind, LayerKey, Resolved, Source, tiles::TileRef};
use serde_json::{Value, json};

use crate::{get, problems, project, set, text};

const IMP: (&str, &str) =
    ("units/imp.ron", r#"(name: "Imp", health: 40, movement: (speed: 2), weapons: [(range: 3), (range: 1)])"#);

fn family() -> Source {
    project(&[
        IMP,
        ("units/big.ron", "(\n    extends: \"imp\",\n    health: 90,\n)\n"),
        ("units/huge.ron", r#"(extends: "big")"#),
    ])
}

#[test]
fn an_heir_has_every_field_but_the_name_until_it_sets_its_own() {
    let mut source = family();
    set(&mut source, "units.imp.movement.speed", 5);
    set(&mut source, "units.imp.health", 10);
    assert_eq!(get(&source, "units.huge.movement.speed"), 5);
    assert_eq!(get(&source, "units.huge.health"), 90);
    assert_eq!(get(&source, "units.huge.name"), "");
    let written = source.provenance(&"units.huge.movement.speed".into()).unwrap();
    assert_eq!((written.file.file(), written.inherited_from.unwrap().id.as_str()), ("units/imp.ron".to_owned(), "imp"));
}

#[test]
fn an_heirs_file_holds_only_what_differs() {
    let mut source = family();
    set(&mut source, "units.big.weapons.1.range", 2);
    set(&mut source, "units.big.health", 100);
    set(&mut source, "units.big.movement", Value::Null);
    assert_eq!(
        text(&source, "units/big.ron"),
        "(\n    extends: \"imp\",\n    health: 100,\n    movement: None,\n    weapons: {\"1\": (range: 2)},\n)\n"
    );
    assert_eq!(text(&source, IMP.0), IMP.1);

    for path in ["units.big.weapons.1.range", "units.big.health", "units.big.movement"] {
        source.revert(&path.into()).unwrap();
    }
    assert_eq!(text(&source, "units/big.ron"), "(\n    extends: \"imp\",\n)\n");
}

#[test]
fn a_circle_of_extends_names_everyone_in_it() {
    let mut source = family();
    set(&mut source, "units.imp.extends", "huge");
    assert_eq!(
        problems(&source),
        [
            "units/big.ron:2: error: units.big.extends: these extend each other in a circle: `big` extends `imp` extends `huge` extends `big`"
        ]
    );
}

#[test]
fn a_mistake_is_listed_once_where_it_is_written() {
    let source = project(&[
        ("units/imp.ron", "(\nhealth: -1)"),
        ("units/big.ron", r#"(extends: "imp")"#),
        ("units/lost.ron", r#"(extends: "imps", weapons: {"0": (range: 2)})"#),
    ]);
    let found = problems(&source);
    assert_eq!(found.len(), 2, "{found:?}");
    assert!(found[0].starts_with("units/imp.ron:2: error: units.imp.health: -1 is out of range"));
    assert_eq!(found[1], "units/lost.ron:1: error: units.lost.extends: there is no unit `imps`; did you mean `imp`?");
}

#[test]
fn heirs_keep_their_values_when_the_parent_is_renamed_or_deleted() {
    let mut source = family();
    let before = get(&source, "units.huge");
    source.rename(&"units.big".into(), &Id::from_name("large")).unwrap();
    source.remove_with_uses(&"units.imp".into()).unwrap();
    assert_eq!(get(&source, "units.huge"), before);
    assert_eq!(text(&source, "units/huge.ron"), r#"(extends: "large")"#);
}

#[test]
fn a_level_has_its_parents_tiles_until_it_is_painted() {
    let mut source = project(&[
        ("tiles/mud.ron", "()"),
        ("levels/main.ron", r#"(layers: [(id: "ground")])"#),
        ("levels/main/ground.0.tiles", "mud\n"),
        ("levels/hard.ron", r#"(extends: "main")"#),
    ]);
    let hard = Id::from_name("hard");
    assert!(Resolved::new(&source).project().meaning_at(&hard, [0, 0]).is_some());

    let layer = source.layer_mut(&LayerKey { level: hard, layer: Id::from_name("ground") }).unwrap();
    let mud = layer.slot_for(Some(&TileRef::Tile(Id::from_name("mud")).into())).unwrap();
    layer.set([2, 0], mud);
    assert_eq!(text(&source, "levels/hard/ground.0.tiles"), "mud . mud\n");
    assert_eq!(text(&source, "levels/main/ground.0.tiles"), "mud\n");
}

#[test]
fn a_long_line_of_heirs_needs_no_deep_stack() {
    let files = (0..20_000).map(|n| (format!("flags/f{n}.ron"), format!("(extends: \"f{}\")", n + 1).into_bytes()));
    let source = Source::from_files(files.chain([("flags/f20000.ron".to_owned(), b"(starts_set: true)".to_vec())]));
    assert_eq!(source.written(&"flags.f0.starts_set".into()), Some(&json!(true)));
}

const OOZE: (&str, &str) = (
    "units/ooze.ron",
    "(\n    health: 60,\n    // It splits.\n    on_death: [\n        spawn(unit: (extends: \"ooze\", health: 20, on_death: [])),\n    ],\n)\n",
);

fn droplet(source: &Source, path: &str) -> DefKey {
    source.nested_at(&path.into()).expect("a definition is nested there")
}

#[test]
fn a_nested_definition_is_one_like_any_other_under_an_id_that_never_changes() {
    let mut source = project(&[OOZE]);
    assert_eq!(problems(&source), [""; 0]);
    // Scripts and replays name it, so the way it is worked out is part of the format.
    let key = droplet(&source, "units.ooze.on_death.0.spawn.unit");
    let hash = xxhash_rust::xxh3::xxh3_64(b"units.ooze.on_death.0.spawn.unit");
    assert_eq!(key.id.as_str(), format!("ooze__{:06x}", hash & 0xff_ffff));

    set(&mut source, "units.ooze.on_death.0.spawn.unit.health", 25);
    assert_eq!(text(&source, OOZE.0), OOZE.1.replace("20", "25"));
    assert_eq!(get(&source, &format!("units.{}.health", key.id)), 25);
    assert_eq!(get(&source, "units.ooze.on_death.0.spawn.unit.health"), 25);

    source.rearrange(&"units.ooze.on_death".into(), |effects| effects.insert(0, json!("start_wave"))).unwrap();
    assert_eq!(droplet(&Source::from_files(source.files()), "units.ooze.on_death.1.spawn.unit"), key);

    set(&mut source, "units.ooze.on_death.1", Value::Null);
    assert_eq!(source.ids(Kind::Unit).count(), 1);
}

#[test]
fn edits_beside_a_nested_definition_reach_it_as_an_heir_and_leave_it_its_id() {
    let mut source = project(&[OOZE]);
    source.rearrange(&"units.ooze.on_death".into(), |effects| effects.insert(0, json!("start_wave"))).unwrap();
    source.rearrange(&"units.ooze.on_death".into(), |effects| effects.push(json!({"spawn": {"unit": {}}}))).unwrap();
    let [heir, other] = [1, 2].map(|item| droplet(&source, &format!("units.ooze.on_death.{item}.spawn.unit")));

    set(&mut source, "units.ooze.shield", 9);
    set(&mut source, "units.ooze.on_death.1.spawn.count", 3);
    assert_eq!(get(&source, &format!("units.{}.shield", heir.id)), 9);

    set(&mut source, "units.ooze.on_death.0", Value::Null);
    let saved = Source::from_files(source.files());
    assert_eq!([0, 1].map(|item| droplet(&saved, &format!("units.ooze.on_death.{item}.spawn.unit"))), [heir, other]);
    assert_eq!(get(&saved, "units.ooze.on_death.0.spawn.count"), 3);
}

#[test]
fn inlining_and_extracting_move_the_text_and_change_nothing_else() {
    let mut source = sandtable_content::template("tower-defense").unwrap();
    let (before, reference) = (get(&source, ""), "cards.mortar.effects.0.spawn.unit");
    source.inline(&reference.into()).unwrap();
    assert!(!source.files().contains_key("units/mortar.ron"));
    assert_eq!(get(&Source::from_files(source.files()), ""), before);

    source.extract(&droplet(&source, reference)).unwrap();
    assert!(source.files().contains_key("units/mortar.ron") && source.nested_at(&reference.into()).is_none());
    assert_eq!(get(&Source::from_files(source.files()), ""), before);
}

#[test]
fn an_extracted_definition_gets_a_readable_id() {
    let mut source = project(&[OOZE]);
    let key = source.extract(&droplet(&source, "units.ooze.on_death.0.spawn.unit")).unwrap();
    assert_eq!(key.id.as_str(), "ooze_2");
    assert_eq!(get(&source, "units.ooze.on_death.0.spawn.unit"), "ooze_2");
    assert_eq!(get(&source, "units.ooze_2.health"), 20);
}

#[test]
fn a_mistake_in_a_nested_definition_has_its_line_in_the_file_that_holds_it() {
    let found = problems(&project(&[(OOZE.0, &OOZE.1.replace("20", "-2"))]));
    assert!(found[0].starts_with("units/ooze.ron:5: error: units.ooze__"), "{found:?}");
}

#[test]
fn a_path_does_not_lead_through_a_plain_reference_to_change_what_others_share() {
    let mut source = project(&[IMP, ("units/ooze.ron", r#"(on_death: [spawn(unit: "imp")])"#)]);
    let error = source.set(&"units.ooze.on_death.0.spawn.unit.health".into(), 1).unwrap_err();
    assert!(error.0.ends_with("only names `imp`; set units.imp.health"), "{error}");
}
