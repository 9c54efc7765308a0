use std::{fs, io::Write};

use base64::Engine;
use sandtable_content::{Resolved, Source, import::import, template};
use serde_json::json;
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

fn import_into(source: &mut Source, tmx: &str) -> Result<Vec<String>, String> {
    let dir = TempDir::new().unwrap();
    image::RgbaImage::new(32, 16).save(dir.path().join("cave.png")).unwrap();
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
fn an_infinite_map_is_moved_so_that_its_leftmost_chunk_begins_at_zero() {
    let chunks = r#"<data encoding="csv"><chunk x="-2" y="0" width="2" height="1">1,2</chunk><chunk x="0" y="1" width="2" height="1">3,4</chunk></data>"#;
    let source = imported(&map(r#"infinite="1""#, &layer(chunks)));
    assert_eq!(text(&source, "levels/my_cave/floor.0.tiles"), "cave/0,0 1,0\n.*2 cave/2,0 3,0\n");
}

#[test]
fn what_is_not_kept_is_listed() {
    let body = r#"<objectgroup><object x="1" y="1"/></objectgroup><imagelayer name="Sky"/>"#;
    assert_eq!(
        import_into(&mut template("blank").unwrap(), &map("", body)).unwrap(),
        ["image layers", "objects and tile collision shapes"]
    );
}

#[test]
fn a_bad_map_is_refused_with_its_cause_and_changes_nothing() {
    for (tmx, cause) in [
        (map(r#"orientation="isometric""#, ""), "My Cave.tmx:2: this map is isometric"),
        (
            map("", &layer(r#"<data encoding="csv">1,2</data>"#)),
            "My Cave.tmx:4: 3 × 2 cells need 6 tiles, but the layer has 2",
        ),
        (map("", &layer(r#"<data encoding="csv">1,x</data>"#)), "`x` is not a tile number"),
        (map("", &layer(&base64_data("zlib", &zlib(&vec![0; 50_000_000])))), "but the layer has more"),
        (map("", &layer(&base64_data("zlib", b"junk"))), "the tile data is damaged"),
        (map("", r#"<tileset firstgid="9" source="gone.tsx"/>"#), "gone.tsx"),
        (map("", "").replace("width=\"3\"", "width=\"100000\""), "outside the limits"),
        ("<map".to_owned(), "not valid XML"),
    ] {
        let mut source = template("blank").unwrap();
        let error = import_into(&mut source, &tmx).unwrap_err();
        assert!(error.contains(cause), "{error}");
        assert!(source.files() == template("blank").unwrap().files());
    }
}
