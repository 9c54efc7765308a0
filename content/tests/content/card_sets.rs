//! Importing a crforge card folder. The cards here are made up.

use std::fs;

use sandtable_content::{
    Resolved, Source,
    import::{import, import_as_project},
};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::problems;

/// The four files of a card folder, by their names without `.json`.
fn card_set() -> Value {
    json!({
        "cards": [
            {"id": "newts", "name": "Newts", "type": "TROOP", "cost": 2, "unit": "PondNewt", "count": 4, "summonRadius": 710},
            {"id": "herons", "type": "TROOP", "cost": 4, "unit": "Heron", "count": 2, "summonDeployDelay": 0.3,
             "formationOffsets": [[1, 0.5], [-1, -2]]},
            {"id": "lilypad", "type": "BUILDING", "cost": 5, "unit": "LilyPad"},
            {"id": "hail", "type": "SPELL", "cost": 3, "projectile": "Hailstone", "radius": 2},
        ],
        "units": {
            "PondNewt": {"health": 77, "damage": 13, "speed": 90, "mass": 2, "range": 0.6, "attackCooldown": 1.3, "loadTime": 0.4},
            "Heron": {
                "health": 310, "damage": 41, "speed": 45, "mass": 3, "range": 4, "attackCooldown": 2,
                "movementType": "AIR", "targetType": "ALL", "projectile": "Quill",
                "transformation": {"transformCharacter": "PondNewt", "healthPercent": 30},
                "deathSpawn": [{"spawnCharacter": "PondNewt", "spawnNumber": 3, "spawnRadius": 0.7, "spawnDelay": 2}],
            },
            "LilyPad": {
                "health": 505, "lifeTime": 33, "collisionRadius": 0.9,
                "liveSpawn": {"spawnCharacter": "PondNewt", "spawnNumber": 2, "spawnPauseTime": 6, "spawnInterval": 0.4,
                              "spawnStartTime": 1.5, "spawnLimit": 9, "destroyAtLimit": true},
            },
        },
        "projectiles": {
            "Quill": {"speed": 540, "homing": true, "damage": 1},
            "Hailstone": {"speed": 300, "homing": false, "damage": 88, "pushback": 1400, "crownTowerDamagePercent": -60,
                          "targetBuff": "Freeze", "buffDuration": 1.05},
        },
        "buffs": {"Freeze": {"speedMultiplier": -100, "hitSpeedMultiplier": -100}},
    })
}

fn write(set: &Value) -> TempDir {
    let dir = TempDir::new().unwrap();
    for (name, content) in set.as_object().unwrap() {
        fs::write(dir.path().join(format!("{name}.json")), format!("{content:#}")).unwrap();
    }
    dir
}

/// The card set with one value changed or added, at a JSON pointer.
fn changed(pointer: &str, value: Value) -> Value {
    let (mut set, (holder, name)) = (card_set(), pointer.rsplit_once('/').unwrap());
    match set.pointer_mut(holder).unwrap() {
        Value::Array(list) => list[name.parse::<usize>().unwrap()] = value,
        object => object[name] = value,
    }
    set
}

fn imported(dir: &TempDir) -> Result<(Vec<String>, Source), String> {
    import_as_project(dir.path())
        .map(|(imported, source)| (imported.not_kept, source))
        .map_err(|error| error.to_string())
}

fn failure(dir: &TempDir) -> String {
    imported(dir).map(|(not_kept, _)| not_kept).unwrap_err()
}

#[track_caller]
fn assert_imports_as(expected: &[(&str, Value)]) {
    let resolved = Resolved::new(&imported(&write(&card_set())).unwrap().1);
    for (path, value) in expected {
        assert_eq!(resolved.project().get(&(*path).into()).as_ref(), Ok(value), "{path}");
    }
}

#[test]
fn a_card_folder_becomes_a_sound_project_with_nothing_lost() {
    let (not_kept, source) = imported(&write(&card_set())).unwrap();
    assert_eq!([not_kept, problems(&source)], [[""; 0]; 2]);
    assert!(["levels.main", "levels.field"].iter().all(|level| source.holds(&(*level).into())));
}

#[test]
fn card_ids_stay_and_unit_ids_become_snake_case() {
    assert_imports_as(&[("cards.newts.effects.0.spawn.unit", json!("pond_newt")), ("cards.newts.cost", json!(2))]);
}

#[test]
fn a_summon_radius_is_in_355ths_of_a_tile() {
    assert_imports_as(&[("cards.newts.effects.0.spawn.offsets", json!([[2, 0], [0, -2], [-2, 0], [0, 2]]))]);
}

#[test]
fn listed_offsets_are_flipped_so_that_forward_is_up() {
    assert_imports_as(&[("cards.herons.effects.0.spawn.offsets", json!([[1, -0.5], [-1, 2]]))]);
}

#[test]
fn troops_have_no_stagger_unless_their_card_gives_one() {
    assert_imports_as(&[("levels.main.deployment.stagger", json!(0)), ("cards.herons.stagger", json!(0.3))]);
}

#[test]
fn speeds_are_in_sixtieths_and_the_wind_up_is_what_loading_leaves_of_the_cooldown() {
    assert_imports_as(&[
        ("units.pond_newt.movement.speed", json!(1.5)),
        ("units.pond_newt.weapons.0.wind_up", json!(0.9)),
        ("units.pond_newt.weapons.0.targets.air", json!(false)),
        ("units.heron.weapons.0.effects.0.projectile.speed", json!(9)),
        ("units.heron.weapons.0.effects.0.projectile.effects.0.damage.amount", json!(41)),
    ]);
}

#[test]
fn spawners_deaths_and_transformations_keep_their_numbers() {
    assert_imports_as(&[
        ("units.lily_pad.decays", json!(true)),
        ("units.lily_pad.spawner.wave.count", json!(2)),
        ("units.lily_pad.spawner.pause", json!(6)),
        ("units.lily_pad.spawner.interval", json!(0.4)),
        ("units.lily_pad.spawner.start_delay", json!(1.5)),
        ("units.lily_pad.spawner.limit", json!(9)),
        ("units.lily_pad.spawner.dies_at_limit", json!(true)),
        ("units.heron.on_death.0.spawn.count", json!(3)),
        ("units.heron.on_death.0.spawn.delay", json!(2)),
        ("units.heron.transformation", json!({"into": "pond_newt", "at_health": 0.3, "keeps_exact_health": true})),
    ]);
}

#[test]
fn a_spell_has_its_cards_radius_and_half_the_stated_knockback() {
    let within = |path| format!("cards.hail.effects.0.projectile.effects.0.area.{path}");
    assert_imports_as(&[
        (&within("radius"), json!(2)),
        (&within("effects.0.damage"), json!({"amount": 88, "factors": [{"tag": "tower", "factor": 0.4}]})),
        (&within("effects.1.status.status"), json!("freeze")),
        (&within("effects.2.knockback.distance"), json!(0.7)),
        ("statuses.freeze.stuns", json!(true)),
    ]);
}

#[test]
fn what_cannot_be_kept_is_listed_by_card_and_field() {
    let (not_kept, _) = imported(&write(&changed("/units/LilyPad/croaks", json!(true)))).unwrap();
    assert_eq!(not_kept, ["card `lilypad`: units.json: LilyPad.croaks"]);
}

#[test]
fn importing_again_changes_nothing_and_never_overwrites_a_designers_edit() {
    let dir = write(&card_set());
    let (_, mut source) = imported(&dir).unwrap();
    let before = source.files();
    import(dir.path(), &mut source).unwrap();
    assert!(source.files() == before);

    source.set(&"units.heron.health".into(), 1).unwrap();
    let before = source.files();
    let error = import(dir.path(), &mut source).unwrap_err().to_string();
    assert!(error.contains("already has another units.heron") && source.files() == before, "{error}");
}

#[test]
fn a_missing_file_is_named() {
    let dir = write(&card_set());
    fs::remove_file(dir.path().join("buffs.json")).unwrap();
    assert!(failure(&dir).contains("buffs.json: a crforge card folder needs this file"), "{}", failure(&dir));
}

#[test]
fn broken_json_is_named_with_its_line() {
    for (text, place) in
        [("{\n\"Heron\": {\n\"health\": ,\n}}", "units.json:3:"), (&"[".repeat(50_000), "units.json:1:")]
    {
        let dir = write(&card_set());
        fs::write(dir.path().join("units.json"), text).unwrap();
        assert!(failure(&dir).contains(&format!("{place} this is not valid JSON")), "{}", failure(&dir));
    }
}

#[test]
fn each_kind_of_mistake_has_its_file_place_and_cause_named() {
    for (pointer, value, message) in [
        ("/cards", json!({}), "cards.json: this should hold a list of cards"),
        ("/units", json!([]), "units.json: this should hold an object of units by name"),
        ("/cards/1", json!(7), "cards.json: 1: this should be an object"),
        ("/cards/0/id", json!("Big Newts"), "cards.json: Big Newts: `Big Newts` cannot be an id"),
        ("/cards/1/id", json!("newts"), "cards.json: newts: an earlier card has this id too"),
        ("/cards/3/type", json!("Spell"), "cards.json: hail: `type` should be one of TROOP, HERO, BUILDING, SPELL"),
        ("/cards/0/cost", json!("2"), "cards.json: newts: `cost` should be a number, but is \"2\""),
        (
            "/cards/0/unit",
            json!("PondNewts"),
            "newts: `unit` names `PondNewts`, which is not in units.json; did you mean `PondNewt`?",
        ),
        ("/cards/0/unit", json!(null), "cards.json: newts: `unit` is missing"),
        ("/cards/0/count", json!(1e12), "cards.json: newts: `count` should be a whole number from 0 to 1000"),
        ("/cards/0/count", json!(2.5), "cards.json: newts: `count` should be a whole number"),
        ("/cards/1/formationOffsets", json!([[1, "2"]]), "herons: `formationOffsets` should be a list of [x, y] pairs"),
        ("/units/Heron/health", json!(1e300), "units.json: Heron: `health` should be from 0 to 10000000"),
        ("/units/Heron/movementType", json!("air"), "units.json: Heron: `movementType` should be one of GROUND, AIR"),
        ("/units/Heron/targetType", json!("ALL "), "units.json: Heron: `targetType` should be one of GROUND, ALL"),
        ("/units/Heron/damage", json!(-5), "units.json: Heron: `damage` should be from 0 to 10000000, but is -5"),
        (
            "/units/Heron/collisionRadius",
            json!(900),
            "units.json: Heron: this would become units.heron.radius: 900 is out of range",
        ),
        (
            "/units/Heron/deathSpawn/0/spawnNumber",
            json!([]),
            "units.json: Heron.deathSpawn.0: `spawnNumber` should be a number",
        ),
        (
            "/units/Heron/attackSequence",
            json!({"hits": vec![json!({}); 9000]}),
            "Heron.attackSequence: `hits` has 9000 entries",
        ),
        (
            "/projectiles/Hailstone/targetBuff",
            json!("Thaw"),
            "Hailstone: `targetBuff` names `Thaw`, which is not in buffs.json",
        ),
        (
            "/projectiles/Hailstone/spawnProjectile",
            json!("Hailstone"),
            "projectiles.json: Hailstone: projectiles lead to each other",
        ),
    ] {
        let failure = failure(&write(&changed(pointer, value)));
        assert!(failure.contains(message), "{pointer} gave {failure}");
    }
}

#[test]
fn two_units_that_would_have_one_id_are_refused_rather_than_merged() {
    let mut set = changed("/units/Pond_Newt", json!({"health": 1}));
    set["cards"][2]["unit"] = json!("Pond_Newt");
    let failure = failure(&write(&set));
    assert!(
        failure.contains("Pond_Newt: its id would be `pond_newt`, as would that of units.json: PondNewt"),
        "{failure}"
    );
}

#[test]
fn a_unit_may_leave_itself_but_an_endless_line_of_units_is_refused_rather_than_overflowing() {
    let leaving = |unit: String| json!({"health": 9, "deathSpawn": [{"spawnCharacter": unit}]});
    let (_, source) = imported(&write(&changed("/units/PondNewt", leaving("PondNewt".into())))).unwrap();
    assert_eq!(problems(&source), [""; 0]);

    let mut set = changed("/units/PondNewt", leaving("Egg0".into()));
    (0..20_000).for_each(|number| set["units"][format!("Egg{number}")] = leaving(format!("Egg{}", number + 1)));
    assert!(failure(&write(&set)).contains("units.json: Egg15: one card leads through more than 16 units"));
}

#[test]
fn any_value_in_any_place_is_imported_or_refused_with_its_file_named() {
    fn pointers(value: &Value, at: &str) -> Vec<String> {
        let children: Vec<(String, &Value)> = match value {
            Value::Object(fields) => fields.iter().map(|(name, child)| (format!("{at}/{name}"), child)).collect(),
            Value::Array(list) => {
                list.iter().enumerate().map(|(index, child)| (format!("{at}/{index}"), child)).collect()
            }
            _ => Vec::new(),
        };
        children.into_iter().flat_map(|(at, child)| pointers(child, &at).into_iter().chain([at])).collect()
    }
    for pointer in pointers(&card_set(), "") {
        for value in [json!(null), json!(-1), json!(9e6), json!(1e-9), json!(""), json!([[]])] {
            match imported(&write(&changed(&pointer, value.clone()))) {
                Ok((_, source)) => assert_eq!(Resolved::new(&source).errors().next(), None, "{value} at {pointer}"),
                Err(message) => assert!(message.contains(".json: "), "{value} at {pointer} gave {message}"),
            }
        }
    }
}
