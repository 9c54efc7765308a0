use std::fs;

use sandtable_content::{Resolved, Source, import::import, template};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::text;

/// A level of 3 × 2 cells of 8 pixels.
fn level(name: &str, uid: u32, layers: Value) -> Value {
    json!({"identifier": name, "uid": uid, "pxWid": 24, "pxHei": 16, "layerInstances": layers})
}

fn layer(kind: &str, field: &str, content: Value) -> Value {
    json!({"__identifier": kind, "__type": kind, "__cWid": 3, "__gridSize": 8, "__tilesetDefUid": 9, "layerDefUid": 1, field: content})
}

fn import_into(source: &mut Source, mut project: Value, beside: &[(&str, Value)]) -> Result<Vec<String>, String> {
    project["defs"] = json!({
        "layers": [{"uid": 1, "intGridValues": [{"identifier": "WALLS", "color": "#000000"}, {"color": "#ff0000"}]}],
        "entities": [{"uid": 2, "width": 8, "height": 8, "pivotX": 0.5, "pivotY": 1}],
        "tilesets": [{"uid": 9, "identifier": "Cave", "relPath": "cave.png", "pxWid": 32, "tileGridSize": 8}],
    });
    let dir = TempDir::new().unwrap();
    image::RgbaImage::new(32, 16).save(dir.path().join("cave.png")).unwrap();
    for (name, value) in beside.iter().chain([&("game.ldtk", project)]) {
        fs::write(dir.path().join(name), value.to_string()).unwrap();
    }
    let imported = import(&dir.path().join("game.ldtk"), source).map_err(|error| error.to_string())?;
    Ok(imported.levels.iter().map(ToString::to_string).collect())
}

fn imported(layer: Value) -> Source {
    let mut source = template("blank").unwrap();
    import_into(&mut source, json!({"levels": [level("Cave", 0, json!([layer]))]}), &[]).unwrap();
    source
}

fn get(source: &Source, path: &str) -> Value {
    Resolved::new(source).project().get(&path.into()).unwrap()
}

#[test]
fn an_integer_grid_is_painted_with_the_tiles_that_its_values_name_in_old_files_too() {
    let old = json!([{"coordId": 0, "v": 0}, {"coordId": 4, "v": 1}]);
    for layer in [layer("IntGrid", "intGridCsv", json!([1, 0, 0, 0, 2, 0])), layer("IntGrid", "intGrid", old)] {
        let source = imported(layer);
        assert_eq!(text(&source, "levels/cave/int_grid.0.tiles"), "wall\n. int_grid_2\n");
        assert_eq!(get(&source, "tiles.int_grid_2.color"), "#ff0000");
    }
}

#[test]
fn stacked_tiles_keep_their_order_on_further_layers_and_those_off_the_grid_are_decorations() {
    let tiles = json!([
        {"px": [0, 0], "src": [8, 0]},
        {"px": [4, 0], "src": [16, 0]},
        {"px": [8, 0], "src": [0, 8], "f": 1},
        {"px": [16, 0], "src": [0, 0], "f": 2},
    ]);
    let source = imported(layer("Tiles", "gridTiles", tiles));
    assert_eq!(text(&source, "levels/cave/tiles.0.tiles"), "cave/1,0 . 0,0~v\n");
    assert_eq!(text(&source, "levels/cave/tiles_2.0.tiles"), ". cave/0,1~h\n");
    let fields =
        ["layer", "at", "picture"].map(|field| get(&source, &format!("levels.cave.decorations.map_1_1.{field}")));
    assert_eq!(json!(fields), json!(["tiles", [0.5, 0], [2, 0]]));
}

#[test]
fn an_entity_stands_on_its_pivot_and_its_fields_keep_their_types() {
    let field = |name: &str, kind: &str, value: Value| json!({"__identifier": name, "__type": kind, "__value": value});
    let fields = [
        field("By_health", "Bool", json!(true)),
        field("Loot", "Array<LocalEnum.Item>", json!(["Key"])),
        field("Goal", "Point", json!({"cx": 2, "cy": 1})),
    ];
    let entity = json!({"__identifier": "Exit", "iid": "ab-cd", "defUid": 2, "px": [12, 16], "fieldInstances": fields, "__tags": ["way"]});
    let exit = get(&imported(layer("Entities", "entityInstances", json!([entity]))), "levels.cave.exits.map_abcd");
    assert_eq!([&exit["at"], &exit["by_health"]], [&json!([1.5, 1.5]), &json!(true)]);
    assert_eq!(
        exit["properties"],
        json!({"entity_tags": {"list": {"items": [{"text": {"value": "way"}}]}}, "Goal": {"point": {"value": [2.5, 1.5]}}, "Loot": {"list": {"items": [{"choice": {"of": "Item", "value": "Key"}}]}}})
    );
}

#[test]
fn every_level_of_every_world_comes_once_however_often_it_is_imported() {
    let apart = json!({"identifier": "Deep", "uid": 3, "externalRelPath": "deep.ldtkl"});
    let project = json!({"worlds": [
        {"identifier": "Day", "levels": [level("Gate", 1, json!([])), apart]},
        {"identifier": "Night", "levels": [level("Gate", 2, json!([]))]},
    ]});
    let mut source = template("blank").unwrap();
    let error = import_into(&mut source, project.clone(), &[]).unwrap_err();
    assert!(error.contains("level `Deep`") && error.contains("deep.ldtkl is missing"), "{error}");
    assert!(source.files() == template("blank").unwrap().files());

    for _ in 0..2 {
        let levels = import_into(&mut source, project.clone(), &[("deep.ldtkl", level("Deep", 3, json!([])))]);
        assert_eq!(levels.unwrap(), ["day_gate", "deep", "night_gate"]);
    }
}

#[test]
fn a_level_past_the_limit_is_refused_by_name() {
    let mut huge = level("Ocean", 0, json!([]));
    huge["pxWid"] = 4_000_000_000u32.into();
    let error = import_into(&mut template("blank").unwrap(), json!({"levels": [huge]}), &[]).unwrap_err();
    assert!(error.contains("level `Ocean`") && error.contains("outside the limits"), "{error}");
}
