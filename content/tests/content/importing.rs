use std::{fs, io::Write};

use base64::Engine;
use sandtable_content::{Resolved, Source, import::import, template};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::text;

const TILESET: &str = r#"<tileset firstgid="1" name="Cave" tilewidth="8" tileheight="8" columns="4"><image source="cave.png"/></tileset>"#;

fn map(attributes: &str, body: &str) -> String {
    format!(
        "<?xml version=\"1.0\"?>\n<map width=\"3\" height=\"2\" tilewidth=\"8\" tileheight=\"8\" {attributes}>\n{TILESET}\n{body}\n</map>"
    )
}

fn layer(data: &str) -> String {
    format!(r#"<layer name="Floor" width="3" height="2">{data}</layer>"#)
}

fn level(source: &Source, path: &str) -> Value {
    Resolved::new(source).project().get(&format!("levels.my_cave.{path}").into()).unwrap()
}

fn import_into(source: &mut Source, tmx: &str) -> Result<Vec<String>, String> {
    import_with_sheet(source, tmx, 32)
}

fn import_with_sheet(source: &mut Source, tmx: &str, width: u32) -> Result<Vec<String>, String> {
    let dir = TempDir::new().unwrap();
    image::RgbaImage::new(width, 16).save(dir.path().join("cave.png")).unwrap();
    fs::write(dir.path().join("My Cave.tmx"), tmx).unwrap();
    import(&dir.path().join("My Cave.tmx"), source).map(|imported| imported.not_kept).map_err(|error| error.to_string())
}

fn imported(tmx: &str) -> Source {
    let mut source = template("blank").unwrap();
    import_into(&mut source, tmx).unwrap();
    source
}

fn base64_data(compression: &str, bytes: &[u8]) -> String {
    format!(
        "<data encoding=\"base64\" compression=\"{compression}\">\n  {}\n</data>",
        base64::engine::general_purpose::STANDARD.encode(bytes)
    )
}

fn zlib(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn every_encoding_gives_the_same_tiles() {
    let ids: [u32; 6] = [1, 2, 0, 6, 0x8000_0001, 0x6000_0008];
    let bytes: Vec<u8> = ids.iter().flat_map(|id| id.to_le_bytes()).collect();
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    gzip.write_all(&bytes).unwrap();
    for data in [
        format!("<data encoding=\"csv\">\r\n{}\r\n</data>", ids.map(|id| id.to_string()).join(",")),
        format!("<data>{}</data>", ids.map(|id| format!("<tile gid=\"{id}\"/>")).concat()),
        base64_data("", &bytes),
        base64_data("zlib", &zlib(&bytes)),
        base64_data("gzip", &gzip.finish().unwrap()),
        base64_data(
            "zstd",
            &ruzstd::encoding::compress_to_vec(&bytes[..], ruzstd::encoding::CompressionLevel::Fastest),
        ),
    ] {
        let source = imported(&map("", &layer(&data)));
        assert_eq!(
            text(&source, "levels/my_cave/floor.0.tiles"),
            "cave/0,0 1,0\ncave/1,1 0,0~h 3,1~vd\n",
            "from {data}"
        );
    }
}

#[test]
fn an_imported_level_has_its_art_and_the_rules_of_main() {
    let source = imported(&map("", &layer(r#"<data encoding="csv">1,1,1,1,1,1</data>"#)));
    let resolved = Resolved::new(&source);
    let get = |path: &str| resolved.project().get(&path.into()).unwrap();
    assert_eq!(resolved.problems(), []);
    assert_eq!([get("levels.my_cave.size"), get("levels.my_cave.cell_pixels")], [json!([3, 2]), json!([8, 8])]);
    assert_eq!(get("levels.my_cave.teams"), get("levels.main.teams"));
    assert!(source.files().contains_key("art/cave.png"));
}

#[test]
fn importing_again_updates_the_tiles_and_keeps_the_designers_work() {
    let mut source = imported(&map("", &layer(r#"<data encoding="csv">1,1,1,1,1,1</data>"#)));
    source.set(&"tilesets.cave.tiles.1,0".into(), json!({"means": "wall"})).unwrap();
    source.set(&"levels.my_cave.exits.a".into(), json!({"at": [0.5, 0.5]})).unwrap();
    let files = source.files().len();

    import_into(&mut source, &map("", &layer(r#"<data encoding="csv">1,2,2,0,0,0</data>"#))).unwrap();

    assert_eq!(text(&source, "levels/my_cave/floor.0.tiles"), "cave/0,0 1,0*2\n");
    assert!(source.holds(&"tilesets.cave.tiles.1,0".into()) && source.holds(&"levels.my_cave.exits.a".into()));
    assert_eq!(source.files().len(), files);
}

#[test]
fn an_infinite_map_reaches_as_far_as_the_chunks_that_hold_tiles_and_its_objects_move_with_it() {
    let chunks = r#"<data encoding="csv"><chunk x="-2" y="0" width="2" height="1">1,2</chunk><chunk x="0" y="1" width="2" height="1">3,4</chunk><chunk x="64" y="64" width="1" height="1">0</chunk></data>"#;
    let exit = r#"<objectgroup><object id="1" type="exit" x="4" y="4"/></objectgroup>"#;
    let source = imported(&map(r#"infinite="1""#, &(layer(chunks) + exit)));
    assert_eq!(text(&source, "levels/my_cave/floor.0.tiles"), ".*14 cave/0,0 1,0\n.*16 cave/2,0 3,0\n");
    assert_eq!([level(&source, "size"), level(&source, "exits.map_1.at")], [json!([32, 16]), json!([16.5, 0.5])]);
}

#[test]
fn a_json_map_reads_like_its_xml_twin_however_either_was_saved() {
    let xml = map(
        "",
        &layer(
            r#"<properties><property name="depth" type="int" value="3"/></properties><data encoding="csv">1,2,0,6,0,0</data>"#,
        ),
    );
    let json = |properties: Value| {
        json!({"width": 3, "height": 2, "tilewidth": 8, "tileheight": 8,
            "tilesets": [{"firstgid": 1, "name": "Cave", "tilewidth": 8, "tileheight": 8, "image": ".\\CAVE.png"}],
            "layers": [{"type": "tilelayer", "name": "Floor", "data": [1, 2, 0, 6, 0, 0], "properties": properties}]})
    };
    let twins = [
        format!("\u{feff}{}", xml.replace('\n', "\r\n")),
        json(json!([{"name": "depth", "type": "int", "value": 3}])).to_string(),
        format!("\u{feff}{:#}", json(json!({"depth": 3}))),
    ];
    for twin in twins {
        assert!(imported(&twin).files() == imported(&xml).files(), "{twin}");
    }
}

#[test]
fn a_group_passes_its_offset_opacity_tint_and_hiding_to_its_layers() {
    let inner = r##"<layer name="Floor" opacity="0.5" offsetx="4" tintcolor="#ff8000"><data encoding="csv">1,1,1,1,1,1</data></layer>"##;
    let source = imported(&map(
        "",
        &format!(r##"<group name="Back" opacity="0.5" offsetx="8" visible="0" tintcolor="#80ffffff">{inner}</group>"##),
    ));
    let fields =
        ["group", "opacity", "offset", "tint", "visible"].map(|field| level(&source, &format!("layers.0.{field}")));
    assert_eq!(json!(fields), json!(["Back", 0.25, [1.5, 0], "#ff800080", false]));
}

const OBJECTS: &str = r#"<objectgroup name="Things">
    <object id="1" class="Imp" x="8" y="0" width="8" height="8" name="Bob"><properties><property name="team" value="Red"/></properties></object>
    <object id="2" type="Spawnpoint" x="4" y="12"><point/><properties><property name="tags" value="west"/><property name="mood" value="grim"/></properties></object>
    <object id="3" type="region" x="8" y="8"><polygon points="0,0 8,-8 16,8"/></object>
    <object id="4" name="Mind &amp; &lt;gap&gt;" x="0" y="0" width="16" height="8"><ellipse/><properties><property name="of" type="object" value="1"/></properties></object>
    <object id="5" gid="2147483650" x="0" y="0" width="16" height="8" rotation="90"/>
</objectgroup>"#;

fn with_an_imp(tmx: &str) -> Source {
    let mut source = template("blank").unwrap();
    source.create(&"units.imp".into()).unwrap();
    import_into(&mut source, tmx).unwrap();
    source
}

#[test]
fn an_objects_class_decides_what_it_becomes() {
    let source = with_an_imp(&map("", OBJECTS));
    for (path, expected) in [
        ("units.map_1.at", json!([1.5, 0.5])),
        ("units.map_1.team", json!("red")),
        ("units.map_1.properties", json!({"name": {"text": {"value": "Bob"}}})),
        ("spawnpoints.map_2.tags", json!(["west"])),
        ("spawnpoints.map_2.properties", json!({"mood": {"text": {"value": "grim"}}})),
        ("regions.map_3.at", json!([1, 0])),
        ("regions.map_3.size", json!([2, 2])),
        ("notes.map_4.text", json!("Mind & <gap>")),
        ("notes.map_4.outline", json!("ellipse")),
        ("notes.map_4.properties.of.link.value", json!("map_1")),
        // It hangs down from its bottom left corner, so its centre is at 0.5, 1.
        ("decorations.map_5.at", json!([-0.5, 0.5])),
        ("decorations.map_5.mirrored", json!(true)),
        ("decorations.map_5.picture", json!([1, 0])),
    ] {
        assert_eq!(level(&source, path), expected, "{path}");
    }
}

#[test]
fn importing_again_drops_what_the_map_has_lost_and_keeps_what_the_designer_added() {
    let mut source = with_an_imp(&map("", &(layer(r#"<data encoding="csv">1,1,1,1,1,1</data>"#) + OBJECTS)));
    source.rearrange(&"levels.my_cave.layers".into(), |layers| layers.insert(1, json!({"id": "mine"}))).unwrap();
    source.set(&"levels.my_cave.spawnpoints.map_2.scatter".into(), 2).unwrap();

    let moved = r#"<objectgroup name="Things"><object id="2" type="spawnpoint" x="12" y="4"/></objectgroup>"#;
    import_into(&mut source, &map("", moved)).unwrap();

    assert_eq!(["0", "1"].map(|index| level(&source, &format!("layers.{index}.id"))), ["mine", "things"]);
    assert_eq!(level(&source, "spawnpoints.map_2.at"), json!([1.5, 0.5]));
    assert_eq!(level(&source, "spawnpoints.map_2.scatter"), 2);
    assert_eq!(
        ["units", "notes", "decorations"].map(|things| level(&source, things)),
        [json!({}), json!({}), json!({})]
    );
    assert!(!source.files().contains_key("levels/my_cave/floor.0.tiles"));
}

#[test]
fn importing_again_after_the_sheet_was_widened_replaces_it_and_keeps_each_meaning_in_its_place() {
    let mut source = imported(&map("", &layer(r#"<data encoding="csv">6,0,0,0,0,0</data>"#)));
    source.set(&"tilesets.cave.tiles.1,1".into(), json!({"means": "wall"})).unwrap();
    let before = source.files();

    let widened =
        map("", &layer(r#"<data encoding="csv">7,0,0,0,0,0</data>"#)).replace("columns=\"4\"", "columns=\"5\"");
    import_with_sheet(&mut source, &widened, 40).unwrap();

    let changed: Vec<_> = source
        .files()
        .into_iter()
        .filter(|(name, bytes)| before.get(name) != Some(bytes))
        .map(|(name, _)| name)
        .collect();
    assert_eq!(changed, ["art/cave.png"]);
}

#[test]
fn a_missing_image_is_a_warning_of_the_project_and_of_the_import() {
    let mut source = template("blank").unwrap();
    let not_kept = import_into(&mut source, &map("", "").replace("cave.png", "Gone.png")).unwrap();
    assert!(not_kept[0].contains("Gone.png"), "{not_kept:?}");
    assert_eq!(
        crate::problems(&source).iter().filter(|problem| problem.contains("art/gone.png is missing")).count(),
        1
    );
}

#[test]
fn what_is_not_kept_is_listed_even_if_no_version_of_tiled_has_it_yet() {
    let body = r#"<imagelayer name="Sky" mode="add" glow="2"/><objectgroup><object x="1e9" y="1"/></objectgroup>"#;
    let not_kept = import_into(&mut template("blank").unwrap(), &map("", body)).unwrap();
    assert_eq!([&not_kept[0], &not_kept[2]], ["`glow` of the layer `Sky`", "the blend mode of the layer `Sky`"]);
    assert!(not_kept[1].starts_with("an object") && not_kept[1].contains("out of range"), "{not_kept:?}");
}

#[test]
fn a_bad_map_is_refused_with_its_cause_and_changes_nothing() {
    for (tmx, cause) in [
        (map(r#"orientation="isometric""#, ""), "My Cave.tmx:2: this map is isometric"),
        (
            map("", &layer(r#"<data encoding="csv">1,2</data>"#)),
            "My Cave.tmx:4: layer `Floor`: 3 × 2 cells need 6 tiles, but the layer has 2",
        ),
        (map("", &layer(r#"<data encoding="csv">1,x</data>"#)), "`x` is not a tile number"),
        (map("", &layer(&base64_data("zlib", &zlib(&vec![0; 50_000_000])))), "but the layer has more"),
        (map("", &layer(&base64_data("zlib", b"junk"))), "the tile data is damaged"),
        (map("", r#"<tileset firstgid="9" source="gone.tsx"/>"#), "gone.tsx"),
        (map("", "").replace("width=\"3\"", "width=\"100000\""), "outside the limits"),
        (map(r#"orientation="staggered""#, ""), "this map is staggered"),
        (map(r#"orientation="oblique""#, ""), "this map is oblique"),
        (r#"{"orientation": "hexagonal"}"#.to_owned(), "this map is hexagonal"),
        (r#"{"type": "tileset"}"#.to_owned(), "this is a tileset, and not a map"),
        ("{\n\"width\": -3}".to_owned(), "My Cave.tmx:2: this is not a Tiled map"),
        (map("", r#"<objectgroup><object template="gone.tx"/></objectgroup>"#), "gone.tx is missing"),
        (map("", r#"<objectgroup><object x="left"/></objectgroup>"#), "tmx:4: `left` is not a valid x"),
        (map("", &"<group>".repeat(100)), "nest more than"),
        (map("", &r#"<layer width="8192" height="8192"><data/></layer>"#.repeat(9)), "cells in all"),
        (
            map(
                r#"infinite="1""#,
                &layer(
                    r#"<data encoding="csv"><chunk x="-2000000000" y="0" width="1" height="1">1</chunk><chunk x="2000000000" y="0" width="1" height="1">1</chunk></data>"#,
                ),
            ),
            "outside the limits",
        ),
        ("<map".to_owned(), "not valid XML"),
    ] {
        let mut source = template("blank").unwrap();
        let error = import_into(&mut source, &tmx).unwrap_err();
        assert!(error.contains(cause), "{error}");
        assert!(source.files() == template("blank").unwrap().files());
    }
}

proptest::proptest! {
    #![proptest_config(crate::seeded(200))]

    #[test]
    fn a_damaged_map_is_imported_or_refused_but_never_breaks_the_project(place in 0..10_000usize, length in 0..4usize, filler in "[0-9.e<>\"-]{0,12}") {
        let mut tmx = map("", &(layer(r#"<data encoding="csv">1,2,3,4,5,6</data>"#) + OBJECTS));
        let start = place % (tmx.len() - length);
        tmx.replace_range(start..start + length, &filler);
        let mut source = template("blank").unwrap();
        if import_into(&mut source, &tmx).is_ok() {
            let resolved = Resolved::new(&source);
proptest::prop_assert_eq!(resolved.errors().next(), None);
        }
    }
}
