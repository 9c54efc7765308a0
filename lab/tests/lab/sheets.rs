use proptest::prelude::*;
use sandtable_content::{DefKey, FieldPath, Id, Kind, Resolved, Source, template};
use sandtable_lab::sheet::{self, Derived, Import, KINDS, typed_value};
use sandtable_sim::Rules;
use serde_json::{Value, json};

use crate::{assert_says, project, standoff};

fn imported(source: &Source, text: &str) -> Result<Source, Vec<String>> {
    let resolved = Resolved::new(source);
    let import = Import::read(text, resolved.project(), None, false).map_err(|error| vec![error.to_string()])?;
    import.edits.applied_to(source, &resolved)
}

fn get(source: &Source, path: &str) -> Value {
    Resolved::new(source).project().get(&path.into()).unwrap()
}

#[test]
fn a_table_as_spreadsheets_save_it_reads_like_a_clean_one() {
    let clean =
        imported(&standoff(), "id,health,deploy_time,flying,name\nguard,1250.5,1.125,true,\"Guard, old\"\nthug,7,,,\n")
            .unwrap();
    assert_eq!(
        ["guard.health", "guard.name", "thug.health"].map(|path| get(&clean, &format!("units.{path}"))),
        [json!(1250.5), json!("Guard, old"), json!(7)]
    );
    let saved = [
        "\u{feff}id;health;deploy_time;flying;name\r\nguard;1250,5;1,125;TRUE;Guard, old\r\nthug;7;;;\r\n",
        "sep=;\nid;health;deploy_time;flying;name\nguard;1.250,5;1,125;yes;Guard, old\nthug;7,00",
        "ID\tHealth\tDeploy Time\tFLYING\tName\t\t\n Guard \t 1 250.5 \t1.125\t1\tGuard, old\t\t\n\t\t\t\n\nTHUG\t7\n",
        "Units, by id; draft 3,,\n,,\n,name,flying,id,health,deploy_time,(cost)\n,\"Guard, old\",True,guard,\"1,250.5\",1.125,9\n,,,thug,7\n",
        "id,health,deploy_time,flying,name\rguard,\"1250,5\",\"1,125\",true,\"Guard, old\"\rthug,7,,,\r",
    ];
    for text in saved {
        assert_eq!(imported(&standoff(), text).unwrap().files(), clean.files(), "{text}");
    }
}

#[test]
fn a_wrong_or_ambiguous_cell_is_named_by_its_row_and_column() {
    let cases = [
        ("Title\n\nid,health\nguard,5\n\nthug,lots\n", "row 6, column B (health): `lots` is not a number"),
        ("id,name,health\r\nguard,\"two\r\nlines\",5\r\nthug,,x\r\n", "row 3, column C (health)"),
        ("id,health\nguard,\"1,250\"\n", "row 2, column B (health): `1,250` could be 1.25 or 1250"),
        ("id;health\nguard;1.250\n", "`1.250` could be 1.25 or 1250"),
        ("id,health\nguard,80,5\n", "row 2, column C: `5` has no header"),
        ("id,health\nguard,-5\n", "row 2, column B (health): units.guard.health: -5 is out of range"),
        ("id,health\nguard,NaN\n", "`NaN` is not a number"),
        ("id,helth\nguard,5\n", "row 1, column B (helth): unknown field `helth`; did you mean `health`?"),
        ("id,health,Health\nguard,5,6\n", "column B is the same field"),
        ("id,health\ngaurd,5\n", "row 2, column A (id): there is no unit `gaurd`; did you mean `guard`?"),
        ("id,health\nguard,5\nguard,6\n", "row 3, column A (id): `guard` is in row 2 too"),
        ("id,health\n,5\n", "no id"),
        ("id,movement.goal\nguard,north\n", "`north` is no choice here"),
        (
            "id,spawner.wave.unit\nguard,tug\n",
            "row 2, column B (spawner.wave.unit): units.guard.spawner.wave.unit: there is no unit `tug`",
        ),
        ("id,weapons.5.range\nguard,2\n", "there is no item 5"),
        ("name,health\nguard,5\n", "it has no header"),
    ];
    cases.into_iter().for_each(|(text, words)| assert_says(imported(&standoff(), text).unwrap_err(), words));
}

#[test]
fn an_export_of_any_template_imports_with_no_change() {
    for name in ["arena", "tower-defense", "survivor", "dungeon"] {
        let resolved = Resolved::new(&template(name).unwrap());
        for kind in KINDS.into_iter().filter(|&kind| !resolved.project().ids(kind).is_empty()) {
            let import =
                Import::read(&sheet::export(resolved.project(), kind, b',').unwrap(), resolved.project(), None, false)
                    .unwrap();
            assert_eq!((import.kind, import.edits.list, import.edits.errors), (kind, vec![], vec![]), "{name}");
        }
    }
}

#[test]
fn an_export_makes_its_units_again_in_another_project() {
    let (empty, text) = (project(&[]), sheet::export(Resolved::new(&standoff()).project(), Kind::Unit, b',').unwrap());
    let resolved = Resolved::new(&empty);
    let made =
        Import::read(&text, resolved.project(), None, true).unwrap().edits.applied_to(&empty, &resolved).unwrap();
    assert_eq!(get(&made, "units"), get(&standoff(), "units"));
}

#[test]
fn typing_sets_multiplies_or_adds() {
    let typed = |path: &str, text| typed_value(FieldPath::from(path).shape().unwrap(), text, Some(&json!(30)));
    let cases = [
        ("*1.1", json!(33)),
        ("+5", json!(35)),
        ("-5", json!(25)),
        ("/ 4", json!(7.5)),
        ("80,5", json!(80.5)),
        ("1,125", json!(1.125)),
    ];
    cases.into_iter().for_each(|(text, value)| assert_eq!(typed("units.a.health", text), Ok(Some(value))));
    assert_eq!(typed("units.a.weapons.0.offset.0", "-5"), Ok(Some(json!(-5))), "a place can be negative");
    assert_eq!(typed("units.a.spawner.wave.count", "*1.01"), Ok(Some(json!(30))), "a count stays whole");
    assert!(typed("units.a.health", "/0").is_err());
}

#[test]
fn pasted_cells_lie_over_the_rows_that_are_shown_and_an_empty_one_changes_nothing() {
    let (source, keys) = (standoff(), ["unused", "thug", "guard"].map(|id| DefKey::new(Kind::Unit, Id::from_name(id))));
    let resolved = Resolved::new(&source);
    let pasted = |text, fills| {
        let edits = sheet::block(text, resolved.project(), &keys, &[Some("health".into()), None], fills)?;
        let changed = edits.applied_to(&source, &resolved).unwrap();
        anyhow::Ok(keys.each_ref().map(|key| get(&changed, &format!("units.{}.health", key.id)).as_f64().unwrap()))
    };
    assert_eq!(pasted("1,5\r\n\r\n3\r\n", [1, 1]).unwrap(), [1.5, 45.0, 3.0]);
    assert_eq!(pasted("9\n", [2, 2]).unwrap(), [9.0, 9.0, 55.0]);
    assert_says(pasted("1\n2\n3\n4", [1, 1]).unwrap_err(), "past the edge");
}

#[test]
fn derived_columns_follow_the_rules_of_combat() {
    let source = project(&[
        ("resources/gold", "()"),
        (
            "units/archer",
            r#"(health: 60, weapons: [(cooldown: 0.5, effects: [damage(amount: 20, factors: [(tag: "big", factor: 2)])])])"#,
        ),
        ("units/ogre", r#"(health: 100, shield: 10, tags: ["big"])"#),
        ("cards/archers", r#"(cost: 6, resource: "gold", effects: [spawn(unit: "archer", count: 2)])"#),
        ("levels/main", "()"),
    ]);
    let rules = Rules::preview(&Resolved::new(&source), &Id::from_name("main"), None).unwrap();
    let row = |kind, id| {
        let value = |derived: &Derived| {
            derived.value(
                &rules,
                &DefKey::new(kind, Id::from_name(id)),
                &rules.project.prices(),
                Some(&Id::from_name("ogre")),
            )
        };
        Derived::of(kind).iter().map(value).collect::<Vec<_>>()
    };
    // The shield takes a whole blow of 40, and the health three more.
    assert_eq!(row(Kind::Unit, "archer"), [40.0, 3.0, 20.0, 13.33, 4.0].map(Some));
    assert_eq!(row(Kind::Unit, "ogre"), [Some(0.0), None, None, None, None]);
    assert_eq!(row(Kind::Card, "archers"), [120.0, 80.0, 20.0, 13.33].map(Some));
}

proptest! {
    #![proptest_config(crate::seeded::seeded(64))]
    #[test]
    fn any_name_is_exported_as_text_and_comes_back(name in "[-=+@'\"a,;é<]([-=+@'\"a,;\t\n ]{0,6}[a=])?", tag in "[-=a,\\[']{1,4}", health in 0.0..1e7f64) {
        let mut source = standoff();
        for (field, value) in [("name", json!(name)), ("tags", json!([tag, "b"])), ("health", json!(health))] {
            source.set(&format!("units.guard.{field}").into(), value).unwrap();
        }
        let text = sheet::export(Resolved::new(&source).project(), Kind::Unit, b',').unwrap();
        let rows: Vec<_> = csv::Reader::from_reader(text.as_bytes()).into_records().map(Result::unwrap).collect();
        prop_assert!(!rows[0].iter().any(|cell| cell.starts_with(['=', '+', '-', '@'])));
        prop_assert_eq!(get(&imported(&standoff(), &text).unwrap(), "units"), get(&source, "units"));
    }
}
