//! Each reader of users' files, as a function that must never panic or hang, with files that it takes.

use std::sync::LazyLock;

use sandtable_content::{FieldPath, Kind, Pack, Resolved, Source, import::import};
use sandtable_lab::sheet::{self, Import};
use sandtable_sim::{
    Playtest, Script,
    history::{Fingerprints, Replay},
};

pub struct Reader {
    pub name: &'static str,
    pub read: fn(&[u8]),
    pub examples: fn() -> Vec<String>,
}

pub const ALL: [Reader; 8] = [
    Reader { name: "level", read: level, examples: || vec![format!("{LEVEL}\0{TILES}")] },
    Reader { name: "tiled", read: tiled, examples: || [TMX, TMJ].map(str::to_owned).into() },
    Reader { name: "ldtk", read: |bytes| map("map.ldtk", bytes), examples: || vec![LDTK.to_owned()] },
    Reader { name: "pack", read: pack, examples: || vec![Pack::build(&GAME).unwrap().to_text()] },
    Reader { name: "replay", read: replay, examples: || vec![recorded()] },
    Reader { name: "script", read: script, examples: || vec![SCRIPT.to_owned()] },
    Reader { name: "path", read: path, examples: || SETTINGS.map(str::to_owned).into() },
    Reader { name: "table", read: table, examples: tables },
];

const LEVEL: &str = r#"( // A note.
    size: (8, 4), layers: [(id: "ground")], /* another */ tick_rate: 20,
    teams: {"blue": (person: true, bot: (), resources: ["gold"], deck: ["imp"]), "red": (bot: ())},
    units: {"a": (unit: "imp", team: "blue", at: (1, 1)), "b": (unit: (extends: "imp", health: 5.5), team: "red", at: (6, 1))},
    spawnpoints: {"s": (at: (0.5, 0.5))}, exits: {"e": (at: (7.5, 3.5))}, regions: {"r": (size: (2, 2))},
    wave_plan: (team: "red", start: 0, waves: [(wave: (units: [(unit: "imp")]))]),
    blocks: {"t": (does: trigger(region: "r")), "d": (does: door(), wires: [(from: "t")])},
    nodes: {"1": (owner: "blue", roads: [2]), "2": (at: (1, 0), owner: "red", troops: 9)},
    graph: (capitals_decide: false),
)"#;
const TILES: &str = ". wall*2 wall~hv\r\n\n.*3 wall\n";
const SCRIPT: &str = r#"{"tick": 0, "team": "blue", "play": {"card": "imp", "at": [3.5, 2.5], "free": true}}
{"tick": 1, "team": "red", "spawn": {"unit": "imp", "at": [4, 2], "count": 3, "spacing": 0.9}}
{"tick": 1, "team": "red", "send": {"from": [2], "to": 1, "troops": 5}}
{"tick": 2, "team": "red", "retreat": {"at": [1, 0], "radius": 2}}
{"tick": 2, "team": "blue", "move": {"direction": [1, 0]}}
{"tick": 2, "team": "blue", "resource": {"id": "gold", "amount": 7}}
{"tick": 3, "team": "blue", "sell": {"at": [1, 1]}}
{"tick": 3, "skip_to_wave": 4}
{"tick": 3, "tune": {"path": "units.imp.health", "value": 900}}"#;
const SETTINGS: [&str; 4] = [
    "units.imp.weapons.0.effects.0.damage.amount=5",
    "levels.main.teams.blue.deck=[\"imp\"]",
    "levels.main.units.b.unit.health=null",
    "levels.main.properties.a\\.b={\"text\": \"x\"}",
];
const TMX: &str = r#"<map orientation="orthogonal" width="2" height="2" tilewidth="8" tileheight="8">
<tileset firstgid="1" name="t" tilewidth="8" tileheight="8" tilecount="4" columns="2" margin="1" spacing="1">
<image source="t.png" width="19" height="19"/><tileoffset x="1" y="2"/>
<tile id="1"><animation><frame tileid="2" duration="100"/></animation></tile>
<wangsets><wangset name="w" type="corner"><wangcolor name="c"/><wangtile tileid="0" wangid="0,1,0,1,0,1,0,1"/></wangset></wangsets></tileset>
<group name="g" offsetx="3"><layer name="a" width="2" height="2"><data encoding="csv">1,2,0,2147483651</data></layer></group>
<layer name="b" width="2" height="2"><data encoding="base64">AQAAAAIAAAADAAAABAAAAA==</data></layer>
<layer name="c"><data encoding="csv"><chunk x="-2" y="0" width="2" height="1">1,2</chunk></data></layer>
<objectgroup name="o"><object id="1" type="imp" x="4" y="4" width="8" height="8" rotation="9" gid="2">
<properties><property name="p" type="int" value="3"/></properties></object>
<object id="2" x="1" y="1"><polygon points="0,0 4,4 0,4"/></object></objectgroup></map>"#;
const TMJ: &str = r#"{"orientation": "orthogonal", "width": 2, "height": 1, "tilewidth": 8, "tileheight": 8,
"tilesets": [{"firstgid": 1, "name": "t", "tilewidth": 8, "tileheight": 8, "image": "t.png", "columns": 2, "tilecount": 4}],
"layers": [{"type": "tilelayer", "name": "a", "width": 2, "height": 1, "data": [1, 2], "opacity": 0.5},
{"type": "objectgroup", "name": "o", "objects": [{"id": 1, "x": 1, "y": 2, "class": "exit"}]}]}"#;
const LDTK: &str = r##"{"jsonVersion": "1.5.3", "defaultGridSize": 8, "defs": {
"tilesets": [{"uid": 1, "identifier": "T", "relPath": "t.png", "tileGridSize": 8, "pxWid": 16, "pxHei": 16, "spacing": 0, "padding": 0}],
"layers": [{"uid": 2, "identifier": "Walls", "intGridValues": [{"value": 1, "identifier": "wall", "color": "#ff0000"}]}], "entities": []},
"levels": [{"identifier": "One", "pxWid": 16, "pxHei": 8, "layerInstances": [
{"__identifier": "Walls", "__type": "IntGrid", "layerDefUid": 2, "__cWid": 2, "__cHei": 1, "__gridSize": 8, "__tilesetDefUid": 1,
"intGridCsv": [1, 0], "autoLayerTiles": [{"px": [0, 0], "src": [8, 0], "f": 1}, {"px": [3, 0], "src": [0, 0], "f": 0}],
"entityInstances": [{"__identifier": "Imp", "px": [4, 4], "width": 8, "height": 8, "__pivot": [0.5, 1],
"fieldInstances": [{"__identifier": "hp", "__type": "Int", "__value": 3}]}]}]}]}"##;

static GAME: LazyLock<Source> = LazyLock::new(|| game(LEVEL.as_bytes(), TILES.as_bytes()));

fn game(level: &[u8], tiles: &[u8]) -> Source {
    let others = [
        ("project.ron", "()"),
        ("resources/gold.ron", "()"),
        ("tiles/wall.ron", "(solid: true)"),
        ("units/imp.ron", "(movement: (), body: (), weapons: [(effects: [damage()])])"),
        ("cards/imp.ron", r#"(resource: "gold", effects: [spawn(unit: "imp")])"#),
    ];
    let files = others.map(|(name, text)| (name, text.as_bytes())).into_iter();
    Source::from_files(files.chain([("levels/main.ron", level), ("levels/main/ground.0.tiles", tiles)]))
}

/// A large map or crowd is only slow, which would starve the search.
fn play(source: Source, script: &Script) -> Option<Playtest> {
    let resolved = Resolved::new(&source);
    resolved.project().levels.values().all(|level| level.cells().iter().all(|&side| side <= 256)).then_some(())?;
    let mut playtest = Playtest::of_resolved(source, resolved, None, 1).ok()?;
    playtest.follow(script);
    (0..5).for_each(|_| {
        if playtest.world().units().len() < 500 {
            playtest.step()
        }
    });
    Some(playtest)
}

/// Whatever was read must also read again once it has been changed and saved.
fn use_project(mut source: Source) {
    let was_sound = Resolved::new(&source).errors().next().is_none();
    _ = source.set(&"levels.main.name".into(), "Changed");
    let saved = Source::from_files(source.files());
    assert!(!was_sound || Resolved::new(&saved).errors().next().is_none(), "saving has broken it");
    play(saved, &Script::default());
}

fn level(bytes: &[u8]) {
    let mut files = bytes.splitn(2, |&byte| byte == 0);
    use_project(game(files.next().unwrap_or_default(), files.next().unwrap_or_default()));
}

fn tiled(bytes: &[u8]) {
    map(if bytes.starts_with(b"{") { "map.tmj" } else { "map.tmx" }, bytes);
}

fn map(name: &str, bytes: &[u8]) {
    let (folder, mut source) = (tempfile::tempdir().unwrap(), GAME.clone());
    std::fs::write(folder.path().join(name), bytes).unwrap();
    if import(&folder.path().join(name), &mut source).is_ok() {
        assert_eq!(Resolved::new(&source).errors().next(), None, "an import has made errors");
    }
}

fn pack(bytes: &[u8]) {
    if let Ok(source) = Pack::parse(&String::from_utf8_lossy(bytes)).and_then(|pack| pack.source()) {
        use_project(source);
    }
}

fn recorded() -> String {
    let (start, end) =
        (Playtest::new(GAME.clone(), None, 1).unwrap(), play(GAME.clone(), &Script::parse(SCRIPT).unwrap()));
    Replay::of(&start, &end.unwrap(), &Fingerprints::default()).to_text()
}

fn replay(bytes: &[u8]) {
    _ = Replay::parse(&String::from_utf8_lossy(bytes)).and_then(|replay| replay.verify(10, |_| ()));
}

fn script(bytes: &[u8]) {
    if let Ok(script) = Script::parse(&String::from_utf8_lossy(bytes)) {
        play(GAME.clone(), &script);
    }
}

fn path(bytes: &[u8]) {
    let (text, mut source) = (String::from_utf8_lossy(bytes), GAME.clone());
    for (path, value) in text.lines().filter_map(|line| line.split_once('=')) {
        let path = FieldPath::from(path);
        let before = source.clone();
        _ = (Resolved::new(&source).project().get(&path), source.set(&path, path.value_of(value)));
        let mut undone = source.clone();
        source.changes_to(&before).iter_mut().for_each(|change| undone.swap(change));
        assert!(undone.files() == before.files(), "undoing has not restored it");
    }
    use_project(source);
}

fn tables() -> Vec<String> {
    let exported = sheet::export(Resolved::new(&GAME).project(), Kind::Unit, b',').unwrap();
    vec![exported, "Title\r\nID;Health;tags;movement.goal\r\nimp;1.250,5;\"a, b\";enemy\r\n".to_owned()]
}

fn table(bytes: &[u8]) {
    let resolved = Resolved::new(&GAME);
    if let Ok(import) = Import::read(&String::from_utf8_lossy(bytes), resolved.project(), None, true) {
        _ = import.edits.applied_to(&GAME, &resolved);
    }
}
