use proptest::prelude::*;
use sandtable_content::{
    FieldPath, Id, Kind, LayerKey, Pack, Resolved, Source, template,
    tiles::{Motion, TileRef},
};
use serde_json::{Value, json};

use crate::{
    editing::{edit, editable_paths},
    get, problems, project, seeded, set, text,
};

/// A small game with these files of mods, which are all on, in the order in which they first appear.
fn modded(files: &[(&str, &str)]) -> Source {
    let mut ids: Vec<&str> = files.iter().map(|(path, _)| path.split('/').next().unwrap()).collect();
    ids.dedup();
    let listed: String = ids.iter().map(|id| format!("(id: \"{id}\"),")).collect();
    let mut all = vec![
        ("project.ron".to_owned(), format!("(id: \"game\", mods: [{listed}])")),
        ("units/imp.ron".into(), "(health: 40, radius: 0.3)".into()),
        ("waves/raid.ron".into(), r#"(units: [(unit: "imp")])"#.into()),
        ("levels/main.ron".into(), "()".into()),
    ];
    all.extend(ids.iter().map(|id| (format!("mods/{id}/project.ron"), "()".to_owned())));
    all.extend(files.iter().map(|(path, text)| (format!("mods/{path}"), text.to_string())));
    Source::from_files(all.into_iter().map(|(path, text)| (path, text.into_bytes())))
}

fn id(text: &str) -> Id {
    Id::qualified(text).unwrap()
}

#[test]
fn a_mod_adds_patches_and_replaces_and_every_reference_sees_the_result() {
    let source = modded(&[
        ("a/units/imp.ron", r#"(patches: "imp", health: 55)"#),
        ("a/units/yeti.ron", r#"(extends: "imp", radius: 1)"#),
        ("b/units/yeti.ron", r#"(replaces: "a:yeti", shield: 9)"#),
    ]);
    assert_eq!(problems(&source), [""; 0]);
    assert_eq!(get(&source, "waves.raid.units.0.unit.health"), 55);
    assert_eq!(get(&source, "units.imp.radius"), 0.3);
    assert_eq!([get(&source, "units.a:yeti.shield"), get(&source, "units.a:yeti.health")], [9, 100]);
    assert_eq!(Vec::from_iter(source.ids(Kind::Unit).map(Id::as_str)), ["a:yeti", "imp"]);
    let setter = |path: &str| source.provenance(&path.into()).unwrap().file.owner().to_owned();
    assert_eq!([setter("units.imp.health"), setter("units.imp.radius"), setter("units.a:yeti.shield")], ["a", "", "b"]);
}

#[test]
fn in_a_mod_a_bare_id_is_its_own_if_it_has_one_and_else_the_games() {
    let typed = r#"(units: [(unit: "imp"), (unit: "base:imp")], children: ["raid"])"#;
    let mut source = modded(&[("a/units/imp.ron", r#"(extends: "imp", health: 7)"#), ("a/waves/mixed.ron", typed)]);
    assert_eq!(problems(&source), [""; 0]);
    let named = ["units.0.unit", "units.1.unit", "children.0"].map(|at| get(&source, &format!("waves.a:mixed.{at}")));
    assert_eq!(named, ["a:imp", "imp", "raid"]);
    assert_eq!(get(&source, "units.a:imp.radius"), 0.3);

    set(&mut source, "waves.a:mixed.children.0", "a:mixed");
    assert_eq!(text(&source, "mods/a/waves/mixed.ron"), typed.replace("raid", "mixed"));
}

#[test]
fn a_setting_is_written_where_it_takes_effect() {
    let mut source = modded(&[("a/units/imp.ron", r#"(patches: "imp", health: 55)"#)]);
    set(&mut source, "units.imp.health", 70);
    set(&mut source, "units.imp.radius", 0.5);
    assert_eq!(text(&source, "mods/a/units/imp.ron"), r#"(patches: "imp", health: 70)"#);
    assert_eq!(text(&source, "units/imp.ron"), "(health: 40, radius: 0.5)");

    source.arrange_mods(|mods| mods[0].1 = false).unwrap();
    assert_eq!(get(&source, "units.imp.health"), 40);
}

#[test]
fn things_that_are_moved_together_are_each_written_where_that_takes_effect() {
    let level = r#"(teams: {"red": ()}, units: {"kept": (unit: "imp", team: "red", at: (1, 1)), "moved": (unit: "imp", team: "red", at: (2, 2))})"#;
    let patch = r#"(patches: "main", units: {"moved": (at: (5, 5))})"#;
    let source = modded(&[("a/levels/main.ron", patch)]);
    let mut source = source.with_files(vec![("levels/main.ron".into(), Some(level.into()))]);
    let things = ["kept", "moved"].map(|id| FieldPath::from("levels.main.units").join(id));
    let layout = Resolved::new(&source).project().levels["main"].clone();

    source.move_things(&layout, &things, Motion::by([1.0, 0.0])).unwrap();

    assert_eq!(text(&source, "levels/main.ron"), level.replace("(1, 1)", "(2, 1)"));
    assert_eq!(text(&source, "mods/a/levels/main.ron"), patch.replace("(5, 5)", "(6, 5)"));
}

#[test]
fn while_a_mod_is_edited_the_game_stays_as_it_is() {
    let game = template("tower-defense").unwrap();
    let mut source = game.clone();
    source.create_mod(&id("mine"), "Mine").unwrap();
    source.edit_mod(Some(id("mine")));
    set(&mut source, "units.bolt_tower.weapons.0.cooldown", 0.5);
    source.remove_with_uses(&"cards.mortar".into()).unwrap();
    let layer = source.layer_mut(&LayerKey { level: id("main"), layer: id("ground") }).unwrap();
    let wall = layer.slot_for(Some(&TileRef::Tile(id("wall")).into())).unwrap();
    layer.set([5, 5], wall);

    let changed: Vec<_> =
        source.files().into_iter().filter(|(path, now)| game.files().get(path) != Some(now)).collect();
    assert!(changed.iter().all(|(path, _)| path == "project.ron" || path.starts_with("mods/mine/")));
    assert_eq!(
        text(&source, "mods/mine/units/bolt_tower.ron"),
        "(\n    patches: \"bolt_tower\",\n    weapons: {\"0\": (cooldown: 0.5)},\n)\n"
    );
    assert!(text(&source, "mods/mine/levels/main.ron").contains(r#"deck: {"-": ["mortar"]}"#));

    let mut elsewhere = game.clone();
    let pack = Pack::build(&source.mod_alone(&id("mine"))).unwrap();
    elsewhere.add_mod(&Pack::parse(&pack.to_text()).unwrap().source().unwrap(), "").unwrap();
    assert_eq!(elsewhere.first_difference_in_play(&source), None);
    assert_eq!(Resolved::new(&elsewhere).project().meaning_at(&id("main"), [5, 5]).unwrap().0.as_str(), "wall");

    source.remove_mod(&id("mine")).unwrap();
    assert!(source.files() == game.files());
}

#[test]
fn the_last_mod_that_has_a_level_starts_on_it() {
    let source = modded(&[("a/levels/main.ron", "()"), ("b/levels/pass.ron", "()"), ("c/units/yeti.ron", "()")]);
    assert_eq!(Resolved::new(&source).project().first_level(), Some(&id("b:pass")));
}

#[test]
fn a_mod_loads_after_those_that_it_depends_on() {
    let source = modded(&[
        ("a/project.ron", r#"(dependencies: ["game", "b"])"#),
        ("a/units/imp.ron", r#"(patches: "imp", health: 1)"#),
        ("b/units/imp.ron", r#"(patches: "imp", health: 2)"#),
    ]);
    assert_eq!((problems(&source), get(&source, "units.imp.health")), (vec![], json!(1)));
}

#[test]
fn what_goes_wrong_between_mods_names_the_mods_and_the_id() {
    let patch = ("b/units/imp.ron", r#"(patches: "imp", health: 2)"#);
    let removal = ("a/project.ron", r#"(removes: ["units.imp", "waves.raid"])"#);
    let cases: [(&[(&str, &str)], &str); 9] = [
        (
            &[("a/project.ron", r#"(dependencies: ["snow"])"#)],
            "mods/a/project.ron:1: error: mods.a.dependencies.0: mod `a` needs `snow`, which is neither this project nor one of its mods; the choices are game",
        ),
        (
            &[("a/project.ron", r#"(dependencies: ["b"])"#), ("b/project.ron", r#"(dependencies: ["a"])"#)],
            "mods/b/project.ron:1: error: mods.b.dependencies.0: the mods depend on each other in a circle: `a` needs `b` needs `a`",
        ),
        (
            &[("a/project.ron", r#"(removes: ["units.imp"])"#)],
            "waves/raid.ron:1: error: waves.raid.units.0.unit: unit `imp` was removed by mod `a`",
        ),
        (
            &[removal, patch],
            "mods/b/units/imp.ron:1: error: units.b:imp.patches: mod `b` patches unit `imp`, which mod `a` has removed",
        ),
        (
            &[patch, removal],
            "mods/b/units/imp.ron:1: warning: units.b:imp.patches: mod `b` patches unit `imp`, which mod `a` then removes",
        ),
        (
            &[("a/units/imp.ron", r#"(patches: "imp", shield: 1, health: 1)"#), patch],
            "mods/b/units/imp.ron:1: warning: units.b:imp.health: mods `a` and `b` both change units.imp.health; `b` loads later, so it wins",
        ),
        (
            &[("a/units/x.ron", r#"(patches: "ogre")"#)],
            "mods/a/units/x.ron:1: error: units.a:x.patches: mod `a` patches unit `ogre`, but there is none",
        ),
        (
            &[("a/units/x.ron", r#"(extends: "snow:yeti")"#)],
            "mods/a/units/x.ron:1: error: units.a:x.extends: there is no unit `snow:yeti`, because mod `snow` is not loaded",
        ),
        (
            &[
                ("a/units/yeti.ron", r#"(extends: "imp")"#),
                ("b/units/imp.ron", r#"(patches: "imp", extends: "a:yeti")"#),
            ],
            "mods/a/units/yeti.ron:1: error: units.a:yeti.extends: these extend each other in a circle: `a:yeti` extends `imp`, by mod `b`, extends `a:yeti`",
        ),
    ];
    for (files, problem) in cases {
        assert_eq!(problems(&modded(files)), [problem]);
    }
}

#[test]
fn mods_that_change_different_things_do_not_clash() {
    let source = modded(&[
        ("a/units/imp.ron", r#"(patches: "imp", health: 1, tags: {"+": ["cold"]})"#),
        ("b/units/imp.ron", r#"(patches: "imp", shield: 2, tags: {"+": ["wet"]})"#),
    ]);
    assert_eq!((problems(&source), get(&source, "units.imp.tags")), (vec![], json!(["cold", "wet"])));
}

#[test]
fn two_mods_cannot_share_an_id() {
    let mut source = modded(&[("a/project.ron", r#"(name: "First")"#)]);
    let error = source.add_mod(&project(&[("project.ron", r#"(id: "a", name: "Second")"#)]), "").unwrap_err();
    assert_eq!(error.0, "two mods have the id `a`: “First” and “Second”; give one another id");
}

#[test]
fn a_whole_game_with_mods_of_its_own_loads_as_a_mod() {
    let inner =
        modded(&[("a/units/imp.ron", r#"(patches: "imp", health: 55)"#), ("a/units/yeti.ron", r#"(extends: "imp")"#)]);
    let mut source = template("tower-defense").unwrap();
    source.add_mod(&inner, "").unwrap();
    for source in [Source::from_files(source.files()), source] {
        assert_eq!(problems(&source), [""; 0]);
        assert_eq!([get(&source, "units.game:imp.health"), get(&source, "units.a:yeti.health")], [55, 55]);
        assert_eq!(get(&source, "units.imp"), get(&template("tower-defense").unwrap(), "units.imp"));
    }
}

/// A game with an heir, a nested unit, and two mods that have patched it.
fn layered_game() -> Source {
    let mut source = template("tower-defense").unwrap();
    set(&mut source, "units.bat", json!({"extends": "bolt_tower", "health": 9}));
    source.inline(&"cards.mortar.effects.0.spawn.unit".into()).unwrap();
    for name in ["a", "b"] {
        source.create_mod(&id(name), name).unwrap();
        source.edit_mod(Some(id(name)));
        set(&mut source, "units.bolt_tower.weapons.1", json!({"range": 2}));
        set(&mut source, &format!("units.{name}:own"), json!({"extends": "mortar", "riders": {"unit": {"health": 3}}}));
        set(&mut source, "levels.main.wave_plan.interval", name.len());
    }
    source
}

fn is_layered(path: &FieldPath) -> bool {
    path.steps()[1].contains("own") || ["bat", "bolt_tower", "mortar"].contains(&&*path.steps()[1])
}

fn definitions(source: &Source) -> Value {
    let project = Resolved::new(source).project().clone();
    Kind::DEFINITIONS.iter().map(|kind| project.get(&kind.plural().into()).unwrap()).collect()
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn a_setting_comes_to_the_same_however_the_project_is_layered(edits in prop::collection::vec((0..3usize, any::<bool>(), 0..40_000usize), 1..10)) {
        let mut source = layered_game();
        for (edited, removes, pick) in edits {
            source.edit_mod(["a", "b"].get(edited).map(|name| id(name)));
            let paths = editable_paths(&source);
            let paths: Vec<_> = paths.iter().filter(|path| is_layered(path) && path.steps().len() > 2 && path.last() != "extends").collect();
            let path = paths[pick % paths.len()];
            let value = if removes { Value::Null } else { source.starter(path).unwrap() };
            let whole = path.prefix(2);
            let mut flat = project(&[]);
            let plain = FieldPath::from(&*path.steps()[0]).join("it");
            flat.set(&plain, get(&source, &whole.to_string())).unwrap();
            let outcome = flat.set(&plain.extended(&path.steps()[2..]), value.clone());
            if source.set(path, value).is_ok() && outcome.is_ok() {
                prop_assert_eq!(get(&source, &whole.to_string()), get(&flat, &plain.to_string()), "{}", path);
            }
        }
    }

    #[test]
    fn edits_to_a_layered_project_are_saved_undone_and_followed_by_a_match(edits in prop::collection::vec((0..3usize, 0..10u8, 0..40_000usize), 1..10)) {
        let mut source = layered_game();
        let (start, mut kept_current, mut steps) = (source.files(), Resolved::new(&source), Vec::new());
        for (edited, choice, pick) in edits {
            source.edit_mod(["a", "b"].get(edited).map(|name| id(name)));
            let before = source.clone();
            edit(&mut source, choice, pick, |path| pick % 4 == 0 || is_layered(path));
            kept_current.update(&source);
            steps.push(source.changes_to(&before));

            let settings: Vec<_> = before.changes_in_effect(&source).iter().filter_map(|it| it.as_setting()).collect();
            let mut played = before.clone();
            if choice > 4 && settings.iter().all(|(path, value)| played.set(path, value.clone()).is_ok()) {
                prop_assert!(definitions(&played) == definitions(&source), "{:?}", settings);
            }
        }
        let reopened = Source::from_files(source.files());
        prop_assert_eq!(reopened.first_difference_in_play(&source), None);
        prop_assert_eq!(Resolved::new(&reopened).problems().to_vec(), kept_current.problems());
        steps.iter_mut().rev().flatten().for_each(|change| source.swap(change));
        prop_assert!(source.files() == start);
    }
}
