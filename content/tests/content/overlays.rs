use proptest::prelude::*;
use sandtable_content::{FieldPath, Kind, Resolved, Source, template};
use serde_json::{Value, json};

use crate::seeded;

fn merged(base: &Value, overlay: &Value) -> (Value, Vec<String>) {
    let mut problems = Vec::new();
    let value = Kind::Unit.shape().merged(base, overlay, &"units.it".into(), &mut problems);
    (value, problems.iter().map(|problem| problem.cause()).collect())
}

fn archer() -> Value {
    json!({
        "health": 80, "movement": {"speed": 2, "goal": "enemy"}, "tags": ["light", "ranged"],
        "weapons": [{"range": 5, "effects": [{"damage": {"amount": 12}}]}, {"range": 1}],
    })
}

#[test]
fn an_overlay_and_the_difference_that_it_makes_are_the_same_thing() {
    for (overlay, field, result) in [
        (json!({"movement": {"speed": 3}}), "movement", json!({"speed": 3, "goal": "enemy"})),
        (json!({"movement": null}), "movement", Value::Null),
        (json!({"tags": ["heavy"]}), "tags", json!(["heavy"])),
        (json!({"tags": {"-": ["light"], "+": ["heavy"]}}), "tags", json!(["ranged", "heavy"])),
        (json!({"weapons": {"0": null}}), "weapons", json!([{"range": 1}])),
        (
            json!({"weapons": {"0": {"effects": {"0": {"damage": {"amount": 9}}, "+": ["kill"]}}}}),
            "weapons",
            json!([{"range": 5, "effects": [{"damage": {"amount": 9}}, "kill"]}, {"range": 1}]),
        ),
        (
            json!({"weapons": {"0": {"effects": {"0": {"heal": {}}}}}}),
            "weapons",
            json!([{"range": 5, "effects": [{"heal": {}}]}, {"range": 1}]),
        ),
    ] {
        let (value, problems) = merged(&archer(), &overlay);
        assert_eq!((&value[field], &value["health"], problems), (&result, &json!(80), vec![]), "{overlay}");
        assert_eq!(Kind::Unit.shape().difference(&archer(), &value, None), Some(overlay));
    }
}

#[test]
fn changing_an_item_that_a_list_lacks_is_a_problem() {
    let (value, problems) = merged(&archer(), &json!({"weapons": {"2": {"range": 9}}}));
    assert_eq!(value, archer());
    assert_eq!(problems, ["units.it.weapons: there is no item 2: the list has 2, counted from 0"]);
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn any_unit_can_be_written_as_its_difference_from_any_other(one: usize, other: usize) {
        static ARENA: std::sync::LazyLock<Source> = std::sync::LazyLock::new(|| template("arena").unwrap());
        let paths: Vec<FieldPath> = ARENA.ids(Kind::Unit).map(|id| format!("units.{id}").into()).collect();
        let [base, wanted] = [one, other].map(|pick| ARENA.written(&paths[pick % paths.len()]).unwrap());
        let overlay = Kind::Unit.shape().difference(base, wanted, None).unwrap_or(json!({}));

        let with_defaults = |value: Value| {
            let (mut source, path) = (Source::default(), "units.it".into());
            source.set(&path, value).unwrap();
            Resolved::new(&source).project().get(&path)
        };
        prop_assert_eq!(with_defaults(merged(base, &overlay).0), with_defaults(wanted.clone()));
    }
}
