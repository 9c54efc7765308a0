use sandtable_content::{Kind, Resolved, Source, fields::Shape, template};
use serde_json::json;

use crate::{problems, project};

fn only_problem(file: &str, text: &str) -> String {
    let problems = problems(&project(&[(file, text)]));
    assert_eq!(problems.len(), 1, "{problems:#?}");
    problems[0].clone()
}

#[test]
fn a_syntax_error_names_its_file_and_line() {
    let problem = only_problem("units/imp.ron", "(\n  health: 5,\n  radius: ,\n)");
    assert!(problem.starts_with("units/imp.ron:3: error:"), "{problem}");
}

#[test]
fn an_unknown_field_suggests_the_near_name() {
    assert_eq!(
        only_problem("units/imp.ron", "(\n  movement: (\n    sped: 2,\n  ),\n)"),
        "units/imp.ron:3: error: units.imp.movement.sped: unknown field `sped`; did you mean `speed`?"
    );
}

#[test]
fn a_dangling_reference_names_its_line_and_the_near_id() {
    let source =
        project(&[("units/imp.ron", "()"), ("cards/summon.ron", "(\n effects: [\n  spawn(unit: \"impp\"),\n ],\n)")]);
    assert_eq!(
        problems(&source),
        ["cards/summon.ron:3: error: cards.summon.effects.0.spawn.unit: there is no unit `impp`; did you mean `imp`?"]
    );
}

#[test]
fn a_value_out_of_range_names_its_line_and_the_range() {
    assert_eq!(
        only_problem("units/imp.ron", "(\n\n  health: -3,\n)"),
        "units/imp.ron:3: error: units.imp.health: -3 is out of range; it must be from 0 to 10000000 HP"
    );
}

#[test]
fn each_kind_of_mistake_has_its_cause_named() {
    for (file, text, cause) in [
        ("units/a.ron", "(health: \"lots\")", "expected a number, but found \"lots\""),
        ("units/a.ron", "(health: 5, health: 6)", "`health` is given twice"),
        ("units/a.ron", "(health: inf)", "not a finite number"),
        ("units/a.ron", "(on_death: [explode()])", "unknown effect `explode`"),
        ("units/a.ron", "(look: (color: \"blue\"))", "is not a colour"),
        ("units/a.ron", "", "the file is empty"),
        ("units/a.ron", "[1, 2]", "a unit file holds fields"),
        ("units/Big Imp.ron", "()", "as in `big_imp`"),
        ("units/a.ron", "(on_death: [spawn()])", "choose a unit"),
        ("levels/a.ron", "(tick_rate: 2.5)", "must be a whole number"),
        ("levels/a.ron", "(size: (9000, 4))", "from 1 to 8192 cells"),
        ("levels/a.ron", "(end_conditions: [(team: \"green\")])", "there is no team `green`"),
        ("cards/a.ron", "(effects: [damage()])", "put it inside an area"),
        ("waves/a.ron", "()", "nothing comes in this wave"),
        ("resources/hp.ron", "()", "built-in metric"),
    ] {
        let problem = only_problem(file, text);
        assert!(problem.starts_with(file) && problem.contains(cause), "{text} gave {problem}");
    }
}

#[test]
fn a_unit_that_dies_at_once_and_brings_itself_back_is_an_error() {
    for dies_at_once in ["health: 0", "lifetime: 0"] {
        for again in [r#"spawn(unit: "a")"#, r#"projectile(effects: [spawn(unit: "a")])"#] {
            let problem = only_problem("units/a.ron", &format!("(\n{dies_at_once},\non_death: [{again}],\n)"));
            assert!(problem.starts_with("units/a.ron:3: error: units.a.on_death: it dies at once"), "{problem}");
        }
    }
}

#[test]
fn a_unit_may_bring_itself_back_if_it_lasts_a_while() {
    for lasts in ["health: 1", "health: 0, deploy_time: 1", "lifetime: 1"] {
        let unit = format!(r#"({lasts}, on_death: [spawn(unit: "a")])"#);
        assert_eq!(problems(&project(&[("units/a.ron", &unit)])), [""; 0]);
    }
}

#[test]
fn a_cycle_of_bombs_transformations_or_riders_is_an_error_for_each_unit_on_it() {
    for (leads_to, cause) in [
        (r#"(health: 0, on_death: [spawn(unit: "NEXT")])"#, "brings itself back without end"),
        (r#"(transformation: (into: "NEXT"))"#, "its transformations lead back to itself"),
        (r#"(riders: (unit: "NEXT"))"#, "it would have to carry itself"),
    ] {
        let [to_a, to_b] = ["a", "b"].map(|next| leads_to.replace("NEXT", next));
        let found = problems(&project(&[("units/a.ron", &to_b), ("units/b.ron", &to_a), ("units/c.ron", &to_a)]));
        assert_eq!(found.len(), 2, "{found:#?}");
        for (problem, start) in found.iter().zip(["units/a.ron:1: error", "units/b.ron:1: error"]) {
            assert!(problem.starts_with(start) && problem.contains(cause), "{problem}");
        }
    }
}

#[test]
fn very_deep_nesting_is_refused_rather_than_overflowing() {
    let nested = |depth| format!("(on_death: [{}{}])", "area(effects: [".repeat(depth), "])".repeat(depth));
    assert!(only_problem("units/a.ron", &nested(30)).contains("nest more than 64 deep"));
    assert!(only_problem("units/a.ron", &nested(50_000)).starts_with("units/a.ron:1: error"));
}

#[test]
fn a_wrong_value_leaves_the_rest_of_its_definition_usable() {
    let resolved = Resolved::new(&project(&[("units/imp.ron", "(health: -3, radius: 0.7)")]));
    let imp = &resolved.project().units["imp"];
    assert_eq!((imp.health.0, imp.radius.0), (100.0, 0.7));
}

#[test]
fn a_broken_file_does_not_make_references_to_it_dangle() {
    let source = project(&[("units/imp.ron", "(health: "), ("cards/summon.ron", "(effects: [spawn(unit: \"imp\")])")]);
    assert_eq!(problems(&source).len(), 1);
}

#[test]
fn hand_typed_files_mean_the_same_as_tidy_ones() {
    let read = |bytes: &[u8]| {
        let resolved = Resolved::new(&Source::from_files([("units/a.ron", bytes)]));
        assert_eq!(resolved.problems(), []);
        resolved.project().get(&"units.a".into()).unwrap()
    };
    let tidy = "(\n health: 5,\n lifetime: 2,\n movement: (goal: stay),\n on_death: [area(radius: 1)],\n)\n";
    let utf16: Vec<u8> = format!("\u{feff}{tidy}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for typed in [
        tidy.replace('\n', "\r\n").into_bytes(),
        format!("\u{feff}// My imp\n\n{tidy}\n\n").into_bytes(),
        utf16,
        "Unit(health: 5.0, lifetime: Some(2), movement: Some(Movement(goal: Stay)), on_death: [Area(radius: 1.0)])"
            .into(),
    ] {
        assert_eq!(read(&typed), read(tidy.as_bytes()));
    }
}

#[test]
fn get_fills_in_defaults() {
    let resolved = Resolved::new(&project(&[("units/imp.ron", "(weapons: [(range: 2)])")]));
    let get = |path: &str| resolved.project().get(&path.into());
    assert_eq!(get("units.imp.weapons.0.range"), Ok(json!(2)));
    assert_eq!(get("units.imp.weapons.0.cooldown"), Ok(json!(1)));
    assert_eq!(get("units").unwrap()["imp"]["health"], 100);
    assert_eq!(get("units.imp.helth"), Err("units.imp.helth: there is no `helth`; did you mean `health`?".into()));
}

#[test]
fn every_template_is_free_of_problems() {
    for name in sandtable_assets::template_names() {
        assert_eq!(problems(&template(name).unwrap()), [""; 0], "in {name}");
    }
}

#[test]
fn every_field_has_a_tooltip_and_every_number_a_default_within_its_range() {
    fn visit(shape: &Shape, seen: &mut Vec<String>) {
        match shape {
            Shape::Optional(inner) | Shape::List(inner) | Shape::Map(_, inner) => visit(inner, seen),
            Shape::Record(group) | Shape::Choice(group) if !seen.contains(&group.name) => {
                seen.push(group.name.clone());
                for field in &group.fields {
                    assert!(field.doc.ends_with('.'), "{}.{} needs a doc comment", group.name, field.name);
                    if let (Shape::Number(number), Some(default)) = (&field.shape, field.default.as_f64()) {
                        assert!((number.min..=number.max).contains(&default), "{}.{}", group.name, field.name);
                    }
                    visit(&field.shape, seen);
                }
            }
            _ => {}
        }
    }
    let mut seen = Vec::new();
    Kind::all().for_each(|kind| visit(kind.shape(), &mut seen));
    assert!(seen.contains(&"Weapon".to_owned()) && seen.contains(&"Effect".to_owned()));
}

#[test]
fn every_template_pins_a_few_numbers_and_is_described_in_a_sentence() {
    for name in sandtable_assets::template_names() {
        let resolved = Resolved::new(&template(name).unwrap());
        let (project, header) = (resolved.project(), &resolved.project().header);
        assert!((3..=4).contains(&header.pinned.len()), "{name}");
        for path in &header.pinned {
            assert!(project.get(&path.as_str().into()).is_ok_and(|value| value.is_number()), "{path} of {name}");
        }
        assert!(header.description.ends_with('.') && !header.description.contains(". "), "{name}");
    }
}

#[test]
fn a_file_that_was_sound_is_checked_again_when_what_it_names_goes() {
    let unit = r#"(look: (image: "imp.svg"), on_death: [spawn(unit: "broken"), spawn(unit: "egg")])"#;
    let files =
        [("units/imp.ron", unit), ("units/egg.ron", "()"), ("units/broken.ron", "("), ("art/imp.svg", "<svg/>")];
    let mut source = project(&files);
    let mut resolved = Resolved::new(&source);
    let steps = [
        ("units/broken.ron", None, 1),
        ("units/broken.ron", Some("()"), 0),
        ("art/imp.svg", None, 1),
        ("art/imp.svg", Some("<svg/>"), 0),
        ("units/egg.ron", None, 1),
        ("units/broken.ron", Some("(health: 5)"), 1),
    ];
    for (file, text, count) in steps {
        source = source.with_files(vec![(file.into(), text.map(Into::into))]);
        resolved.update(&source);
        assert_eq!(resolved.problems(), Resolved::new(&source).problems());
        assert_eq!(resolved.problems().len(), count, "{file}");
    }
}
