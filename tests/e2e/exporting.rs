//! `sandtable export`, and the File menu's exports.

use image::RgbaImage;
use serde_json::json;

use crate::{beside_tiled::likeness, binary::Shell, driver::Driver, pictures::rendered};

/// A map of oblong cells with tall and moved tiles, a keyed sheet, turned objects and a repeating image, as `game`.
pub fn import_busy_map(shell: &Shell) {
    let color = |x: u32, y: u32| if x % 16 > y { [255, 0, 255, 255] } else { [x as u8 * 8, y as u8 * 8, 90, 255] };
    RgbaImage::from_fn(32, 24, |x, y| color(x, y).into()).save(shell.path("sheet.png")).unwrap();
    shell.write(
        "busy.tmx",
        r##"<map version="1.8" orientation="orthogonal" renderorder="left-up" width="4" height="3" tilewidth="16" tileheight="12">
 <properties><property name="a.b &lt;c&gt;" value="&quot;one&quot;&#10;&amp; two"/><property name="n" type="float" value="0.5"/></properties>
 <tileset firstgid="1" name="Flat" tilewidth="16" tileheight="12"><image source="sheet.png"/>
  <tile id="1"><animation><frame tileid="2" duration="100"/><frame tileid="3" duration="250"/></animation></tile>
 </tileset>
 <tileset firstgid="5" name="Tall" tilewidth="16" tileheight="24" objectalignment="center"><tileoffset x="3" y="-2"/><image source="sheet.png" trans="ff00ff"/></tileset>
 <imagelayer name="Sky" offsetx="0" offsety="0" repeatx="1" tintcolor="#80c0ff"><image source="sheet.png"/></imagelayer>
 <group name="Land" offsetx="5" offsety="0">
  <layer name="Ground" width="4" height="3"><data encoding="csv">0,2,0,0,0,0,536870915,0,1,2147483650,0,4</data></layer>
  <layer name="Trees" width="4" height="3" opacity="0.5"><data encoding="csv">0,0,0,0,5,6,0,0,5,536870917,0,1073741830</data></layer>
 </group>
 <objectgroup name="Things">
  <object id="1" gid="2147483653" x="50" y="20" width="16" height="24" rotation="90"/>
  <object id="2" name="Path" type="patrol" visible="0" x="2" y="3"><polyline points="0,0 8,6"/><properties><property name="to" type="object" value="1"/></properties></object>
 </objectgroup>
</map>"##,
    );
    shell.ok("import busy.tmx --into game");
}

#[test]
fn a_map_that_is_exported_and_imported_again_is_the_same_in_either_form() {
    let shell = Shell::new();
    import_busy_map(&shell);
    let picture = rendered(&shell, "game --art-only");
    assert_eq!(picture.dimensions(), (4 * 16 + 5, 3 * 12));
    for form in ["tmx", "tmj"] {
        shell.ok(&format!("export game -o out/busy.{form}"));
        shell.ok(&format!("import out/busy.{form} --into {form}"));
        for path in [
            "levels.busy.properties",
            "levels.busy.notes",
            "levels.busy.decorations",
            "levels.busy.layers.2",
            "tilesets.flat",
        ] {
            assert_eq!(
                shell.json(&format!("get {form} {path}")),
                shell.json(&format!("get game {path}")),
                "{form}: {path}"
            );
        }
        assert_eq!(likeness(&rendered(&shell, &format!("{form} --art-only")), &picture), 1.0, "{form}");
    }
    assert_eq!(shell.json("get tmx levels.busy.properties")["a.b <c>"], json!({"text": {"value": "\"one\"\n& two"}}));
}

#[test]
fn a_level_that_has_been_through_tiled_looks_and_plays_the_same() {
    let shell = Shell::with_game("tower-defense");
    assert!(shell.run("export game -o copy.tmx").stderr.contains("not kept: the rules of the match"));
    shell.ok("import copy.tmx --into game");

    assert!(likeness(&rendered(&shell, "game --level copy --art-only"), &rendered(&shell, "game --art-only")) >= 0.995);
    let played = |level: &str| shell.json(&format!("run game --level {level} --ticks 600 --json"));
    assert_eq!(played("copy")["metrics"], played("main")["metrics"]);
    assert_eq!(
        shell.json("get game levels.copy.exits").as_object().unwrap().values().next().unwrap()["drains"],
        "lives"
    );
}

#[test]
fn an_export_that_cannot_be_made_says_why() {
    let shell = Shell::new();
    assert!(shell.error("export example:blank -o level.gif").contains(".tmx, .tmj"));
    assert!(shell.error("export example:blank --level mian -o level.tmx").contains("main"));
    assert!(shell.error("export example:blank --table cards -o level.tmx").contains("only for a .csv"));
    shell.ok("build example:blank -o game.json");
    assert!(shell.error("export game.json -o ./game.json").contains("a file of its own"));
    shell.write("taken", "");
    assert!(shell.error("export example:blank -o taken/level.tmx").contains("taken"));
}

#[test]
fn the_file_menu_exports_the_open_level_with_its_unsaved_changes() {
    let (shell, mut editor) = (Shell::new(), Driver::open("example:blank"));
    editor.click("Paint Water");
    editor.stroke(&[[1.5, 0.5]]);
    for form in ["TMX", "TMJ", "PNG"] {
        editor.will_pick(shell.path(format!("level.{form}")));
        editor.choose("File menu", &format!("Export the level as {form}…"));
    }
    let picture = image::open(shell.path("level.PNG")).unwrap().into_rgba8();
    assert_eq!((picture.dimensions(), picture[(48, 16)].0), ((1024, 576), [0x3f, 0x83, 0xbd, 255]));
    assert!(shell.read("level.TMX").contains("\n1,2,1,1,") && shell.read("level.TMJ").contains("[1,2,1,1,"));
}
