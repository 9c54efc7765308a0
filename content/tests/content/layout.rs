use glam::{DVec2, IVec2, ivec2, uvec2};
use proptest::prelude::*;
use sandtable_content::{
    EditError, FieldPath, Id, Resolved, Source,
    layout::{Frame, Landing, Piece, Symmetry},
    template,
    tiles::{Flips, Motion},
};
use serde_json::{Value, json};

use crate::{problems, project, seeded, text};

fn main() -> Id {
    Id::from_name("main")
}

/// A level of 20 by 10 for two teams, with these fields besides.
fn field(fields: &str) -> Source {
    let level = format!(r#"(size: (20, 10), teams: {{"blue": (), "red": ()}}, layers: [(id: "ground")], {fields})"#);
    let others = [("units/guard.ron", "(movement: ())"), ("tiles/wall.ron", "()"), ("tiles/mud.ron", "()")];
    project(
        &[&[("levels/main.ron", &*level), ("levels/main/ground.0.tiles", "wall*2 mud\nwall")], &others[..]].concat(),
    )
}

fn get(source: &Source, path: &str) -> Value {
    Resolved::new(source).project().get(&path.into()).unwrap()
}

/// These fields of each entry of a map, in order.
fn listed(source: &Source, path: &str, fields: &[&str]) -> Vec<String> {
    let entries = get(source, path).as_object().unwrap().keys().cloned().collect::<Vec<_>>();
    let value = |id, field| get(source, &format!("{path}.{id}.{field}")).to_string().replace('"', "");
    let mut all: Vec<_> =
        entries.iter().map(|id| Vec::from_iter(fields.iter().map(|it| value(id, it))).join(" ")).collect();
    all.sort();
    all
}

fn mirrored(source: &mut Source, symmetry: Symmetry, edit: impl FnOnce(&mut Source) -> Result<(), EditError>) {
    let before = source.clone();
    edit(source).unwrap();
    symmetry.follow(&main(), &Resolved::new(&before).project().levels["main"], &before, source).unwrap();
}

fn whole(source: &Source) -> Piece {
    Piece::whole(source, Resolved::new(source).project(), &main()).unwrap()
}

fn put(piece: &Piece, source: &mut Source, level: &str, motion: Motion) -> Vec<String> {
    let (id, resolved) = (Id::from_name(level), Resolved::new(source));
    let landing = Landing { level: &id, motion, layer: None, images: &[] };
    piece.put(source, &resolved.project().levels[level], &landing).unwrap().1
}

fn resize(source: &mut Source, frame: Frame) {
    source.resize_level(&Resolved::new(source).project().clone(), &main(), frame).unwrap();
}

fn guard(team: &str, at: [f64; 2]) -> Value {
    json!({"unit": "guard", "team": team, "at": at})
}

#[test]
fn a_twin_is_placed_moved_changed_and_removed_with_its_original() {
    let (mut source, unit) = (field(""), FieldPath::from("levels.main.units.a"));
    let units = |source: &Source| listed(source, "levels.main.units", &["team", "at", "unit.health"]);
    mirrored(&mut source, Symmetry::HalfTurn, |source| source.set(&unit, guard("blue", [2.5, 1.5])));
    assert_eq!(units(&source), ["blue [2.5,1.5] 100", "red [17.5,8.5] 100"]);

    mirrored(&mut source, Symmetry::HalfTurn, |source| source.set(&unit.join("at"), vec![4.0, 1.5]));
    mirrored(&mut source, Symmetry::HalfTurn, |source| source.allow_overrides(&unit).map(drop));
    mirrored(&mut source, Symmetry::HalfTurn, |source| source.set(&"levels.main.units.a.unit.health".into(), 7));
    assert_eq!(units(&source), ["blue [4,1.5] 7", "red [16,8.5] 7"]);

    mirrored(&mut source, Symmetry::HalfTurn, |source| source.remove_things(&main(), vec![unit.clone()]));
    assert!(units(&source).is_empty() && get(&source, "units").as_object().unwrap().len() == 1);
}

#[test]
fn what_stands_on_the_axis_has_no_twin_and_four_teams_take_a_quarter_each() {
    let mut source = field("");
    let place = |id: &'static str, at| {
        move |source: &mut Source| source.set(&format!("levels.main.units.{id}").into(), guard("blue", at))
    };
    mirrored(&mut source, Symmetry::LeftAndRight, place("a", [10.0, 2.5]));
    assert_eq!(listed(&source, "levels.main.units", &["team", "at"]), ["blue [10,2.5]"]);

    source.remove(&"levels.main.units".into()).unwrap();
    ["green", "pink"]
        .iter()
        .for_each(|team| source.set(&format!("levels.main.teams.{team}").into(), json!({})).unwrap());
    mirrored(&mut source, Symmetry::QuarterTurns, place("b", [7.0, 4.0]));
    assert_eq!(
        listed(&source, "levels.main.units", &["team", "at"]),
        ["blue [7,4]", "green [11,2]", "pink [13,6]", "red [9,8]"]
    );
}

#[test]
fn with_homes_a_mirror_swaps_only_the_teams_whose_homes_it_swaps() {
    let mut source = field("");
    source.set(&"levels.main.teams".into(), json!({"blue": {"home": [10, 9]}, "red": {"home": [10, 1]}})).unwrap();
    mirrored(&mut source, Symmetry::BothMirrors, |source| {
        source.set(&"levels.main.units.a".into(), guard("blue", [3.0, 8.0]))
    });
    assert_eq!(
        listed(&source, "levels.main.units", &["team", "at"]),
        ["blue [17,8]", "blue [3,8]", "red [17,2]", "red [3,2]"]
    );
}

#[test]
fn a_mirrored_lane_leads_to_the_twin_and_a_road_between_twins_is_listed_once() {
    let units =
        r#"units: {"b": (unit: "guard", team: "blue", at: (2, 5)), "r": (unit: "guard", team: "red", at: (18, 5))}"#;
    let mut source = field(&format!(r#"{units}, nodes: {{"1": (at: (1, 1)), "2": (at: (3, 1))}}"#));
    mirrored(&mut source, Symmetry::LeftAndRight, |source| {
        source.set(
            &"levels.main.regions.a".into(),
            json!({"at": [1, 2], "size": [6, 3], "purpose": {"lane": {"leads_to": "b"}}}),
        )?;
        source.set(&"levels.main.nodes.1.roads".into(), vec![2])
    });
    assert_eq!(listed(&source, "levels.main.regions", &["at", "purpose.lane.leads_to"]), ["[1,2] b", "[13,2] r"]);
    assert_eq!(listed(&source, "levels.main.nodes", &["at", "roads"]), ["[1,1] [2]", "[3,1] []"]);
}

#[test]
fn a_flip_takes_patrols_doors_pictures_and_outlines_along() {
    let mut source = field(
        r#"units: {"a": (unit: "guard", team: "red", at: (1, 1), patrol: circle(centre: (3, 2)))},
        blocks: {"a": (at: (2.5, 3.5), does: door(size: (3, 1)))},
        decorations: {"a": (tileset: "art", at: (1, 1), size: (4, 2), rotation: 30)},
        notes: {"a": (at: (1, 2), outline: line(points: [(0, 0), (3, 1)]))}"#,
    );
    let things = ["units", "blocks", "decorations", "notes"].map(|all| FieldPath::from(format!("levels.main.{all}.a")));
    let level = Resolved::new(&source).project().levels["main"].clone();
    source.move_things(&level, &things, Motion::about(Flips::HORIZONTAL, DVec2::new(10.0, 5.0))).unwrap();
    let written = |source: &Source, index: usize| source.written(&things[index]).unwrap().clone();
    assert_eq!(written(&source, 0)["patrol"], json!({"circle": {"centre": [17, 2], "anticlockwise": true}}));
    assert_eq!(written(&source, 1), json!({"at": [15.5, 3.5], "does": {"door": {"size": [3, 1]}}}));
    assert_eq!(
        written(&source, 2),
        json!({"tileset": "art", "at": [15, 1], "size": [4, 2], "rotation": 330, "mirrored": true})
    );
    assert_eq!(written(&source, 3), json!({"at": [19, 2], "outline": {"line": {"points": [[0, 0], [-3, 1]]}}}));

    source.move_things(&level, &things[1..2], Motion::about(Flips::CLOCKWISE, DVec2::new(15.0, 3.0))).unwrap();
    assert_eq!(written(&source, 1), json!({"at": [14.5, 3.5], "does": {"door": {"size": [1, 3]}}}));
}

#[test]
fn in_another_level_a_piece_finds_teams_and_layers_and_keeps_only_its_own_wires() {
    let mut source = field(
        r#"units: {"a": (unit: (extends: "guard", health: 7), team: "red", at: (0.5, 1.5))},
        blocks: {"out": (at: (9, 9)), "from": (at: (1, 1), does: not), "to": (at: (2, 1), wires: [(from: "from"), (from: "out")])}"#,
    );
    source.set(&"levels.other".into(), json!({"teams": {"green": {}}, "layers": [{"id": "sky"}]})).unwrap();
    let things = ["units.a", "blocks.from", "blocks.to"].map(|thing| FieldPath::from(format!("levels.main.{thing}")));
    let (cells, ground) = (sandtable_content::tiles::CellSet::all([20, 10]), [Id::from_name("ground")]);
    let piece = Piece::take((&source, Resolved::new(&source).project()), &main(), (&cells, &ground), &things).unwrap();
    source.remove_things(&main(), things.into()).unwrap();

    let remarks = put(&piece, &mut source, "other", Motion::by(IVec2::new(3, 1)));
    assert_eq!(remarks, ["The layer Ground was added.", "Red's things went to Green."]);
    assert_eq!(text(&source, "levels/other/ground.0.tiles"), ".\n.*3 wall*2 mud\n.*3 wall\n");
    assert_eq!(listed(&source, "levels.other.units", &["team", "at", "unit.health"]), ["green [3.5,2.5] 7"]);
    let blocks = get(&source, "levels.other.blocks");
    let wires: Vec<&Value> =
        blocks.as_object().unwrap().values().flat_map(|it| it["wires"].as_array().unwrap()).collect();
    assert!(wires.len() == 1 && blocks[wires[0]["from"].as_str().unwrap()]["does"] == "not");
}

#[test]
fn a_piece_travels_as_text_and_names_what_another_project_lacks() {
    let text_of_piece =
        whole(&field(r#"units: {"a": (unit: "guard", team: "red", at: (2.5, 0.5))}"#)).to_text().unwrap();
    let piece = Piece::from_text(&text_of_piece.replace('\n', "\r\n")).unwrap();
    let mut other = field("");
    put(&piece, &mut other, "main", Motion::placing(piece.bounds(), Flips::CLOCKWISE, DVec2::new(6.0, 1.5)));
    assert_eq!(text(&other, "levels/main/ground.0.tiles"), "wall*2 mud .*2 wall*2\nwall .*5 wall\n.*6 mud\n");
    assert_eq!(listed(&other, "levels.main.units", &["team", "at"]), ["red [6.5,2.5]"]);

    assert_eq!(piece.lacking_in(&template("blank").unwrap()).unwrap().path(), "units.guard".into());
    let cut_short = (0..text_of_piece.len() - 1).step_by(7).map(|end| &text_of_piece[..end]);
    assert!(cut_short.chain(["hello"]).all(|text| Piece::from_text(text).is_none()));
}

#[test]
fn growing_a_level_at_the_top_left_moves_every_place_and_cropping_drops_what_is_outside() {
    let mut source = field(
        r#"units: {"a": (unit: "guard", team: "red", patrol: route(points: [(1, 2)]))}, nodes: {"1": (at: (1, 1))},
        regions: {"a": (at: (12, 2))}, properties: {"Camera": point(value: (4, 4))}"#,
    );
    source.set(&"levels.main.teams.red.home".into(), vec![5, 5]).unwrap();
    resize(&mut source, Frame { corner: ivec2(-5, -1), size: uvec2(25, 11) });
    let places = [
        "units.a.at",
        "units.a.patrol.route.points.0",
        "nodes.1.at",
        "regions.a.at",
        "properties.Camera.point.value",
        "teams.red.home",
    ];
    let places = places.map(|place| get(&source, &format!("levels.main.{place}")));
    assert_eq!(json!(places), json!([[5, 1], [6, 3], [2, 1.2], [17, 3], [9, 5], [10, 6]]));
    assert_eq!(text(&source, "levels/main/ground.0.tiles"), ".\n.*5 wall*2 mud\n.*5 wall\n");

    let (crop, resolved) = (Frame { corner: IVec2::ZERO, size: uvec2(7, 2) }, Resolved::new(&source));
    let left_out = crop.things_left_out(&source, resolved.project(), &main());
    assert_eq!(left_out, ["regions.a", "nodes.1"].map(|thing| FieldPath::from(format!("levels.main.{thing}"))));
    resize(&mut source, crop);
    assert_eq!(text(&source, "levels/main/ground.0.tiles"), ".\n.*5 wall*2\n");
}

#[test]
fn every_template_becomes_a_prefab_with_all_its_things_and_no_error() {
    for name in sandtable_assets::template_names() {
        let mut source = template(name).unwrap();
        // A generated graph has nothing to take.
        let Some(piece) = Piece::whole(&source, Resolved::new(&source).project(), &main()) else { continue };
        piece.save_as(&mut source, &Id::from_name("all")).unwrap();
        let resolved = Resolved::new(&source);
        let saved = Piece::whole(&source, resolved.project(), &Id::from_name("all")).unwrap();
        assert_eq!(
            (saved.things().len(), saved.cells().count()),
            (piece.things().len(), piece.cells().count()),
            "{name}"
        );
        assert!(resolved.errors().next().is_none(), "{name}: {:?}", problems(&source));
    }
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn growing_a_level_and_cropping_it_back_restores_its_files(name in prop::sample::select(vec!["arena", "dungeon", "conquest"]), margins in prop::array::uniform4(0..70i32)) {
        let mut source = template(name).unwrap();
        let (start, size) = (source.files(), Resolved::new(&source).project().levels["main"].cells());
        let [before, after] = [ivec2(margins[0], margins[1]), ivec2(margins[2], margins[3])];
        resize(&mut source, Frame { corner: -before, size: (before + after).as_uvec2() + glam::UVec2::from(size) });
        resize(&mut source, Frame { corner: before, size: size.into() });
        prop_assert!(Source::from_files(source.files()).first_difference_in_play(&Source::from_files(start)).is_none());
    }
}
