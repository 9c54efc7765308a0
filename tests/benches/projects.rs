//! Projects that are large in one way each. All have the unit `imp` and a level `main` that plays.

use sandtable_content::{Id, Kind, LayerKey, Resolved, Source, graph::size_for, template, tiles::TileRef};
use serde_json::{Value, json};

use crate::parts::Meter;

pub type Maker = fn(&mut Meter) -> Source;

pub fn definitions(meter: &mut Meter) -> Source {
    with_definitions(meter.size)
}

/// Copies of the tower defense template's units, cards and waves. One unit in ten extends its original, and one card in
/// ten has its unit nested in it.
pub fn with_definitions(count: usize) -> Source {
    let mut source = template("tower-defense").unwrap();
    let kinds = [Kind::Unit, Kind::Card, Kind::Wave];
    let originals: Vec<_> = kinds.iter().flat_map(|&kind| source.ids(kind).map(move |id| (kind, id.clone()))).collect();
    let (original, mut files) = (source.clone(), source.files());
    let present: usize = Kind::DEFINITIONS.iter().map(|&kind| source.ids(kind).count()).sum();
    for (number, (kind, id)) in originals.iter().cycle().take(count - present).enumerate() {
        let path = format!("{}.{id}", kind.plural()).into();
        let mut value: Value = original.written(&path).unwrap().clone();
        match (kind, number / originals.len() % 10, value.pointer_mut("/effects/0/spawn/unit")) {
            (Kind::Unit, 0, _) => value = json!({"extends": id, "health": number + 1}),
            (Kind::Card, 0, Some(unit)) => *unit = json!({"extends": unit, "health": number + 1}),
            _ => {}
        }
        source = Source::default();
        source.set(&format!("{path}_{number}").into(), value).unwrap();
        files.extend(source.files());
    }
    Source::from_files(files)
}

/// The side of a square of so many cells.
pub fn side(cells: usize) -> u32 {
    cells.isqrt() as u32
}

/// Four layers of noise, with a wall in every tenth cell of the top one.
pub fn cells(meter: &mut Meter) -> Source {
    let (side, ids) = (side(meter.size), ["ground", "low", "middle", "top"]);
    let mut source = field(side, json!(ids.map(|id| json!({"id": id}))));
    for (id, kinds) in ids.into_iter().zip([3, 3, 3, 10]) {
        let tiles = source.layer_mut(&LayerKey { level: Id::from_name("main"), layer: Id::from_name(id) }).unwrap();
        let slots = ["grass", "road", "mud", "wall"]
            .map(|tile| tiles.slot_for(Some(&TileRef::Tile(Id::from_name(tile)).into())).unwrap());
        for y in 0..side {
            let slot = |_| slots.get(meter.random.usize(..kinds)).copied().unwrap_or_default();
            tiles.set_row([0, y], &(0..side).map(slot).collect::<Vec<_>>());
        }
    }
    source
}

pub fn generated(meter: &mut Meter) -> Source {
    let tiles = [("grass", 6), ("wall", 2), ("mud", 2)].map(|(tile, weight)| json!({"tile": tile, "weight": weight}));
    let generator = json!({"seed": meter.random.u16(..), "fallback": "grass", "tiles": tiles});
    field(side(meter.size), json!([{"id": "ground", "generated": generator}]))
}

/// A square level of the tower defense template, whose waves cross it from corner to corner.
fn field(side: u32, layers: Value) -> Source {
    let mut source = template("tower-defense").unwrap();
    let mut level = source.written(&"levels.main".into()).unwrap().clone();
    let far = f64::from(side) - 0.5;
    (level["size"], level["layers"], level["exits"]) =
        (json!([side, side]), layers, json!({"end": {"at": [far, far]}}));
    source.set(&"levels.main".into(), level).unwrap();
    source
}

/// Half are units, a third are blocks in wired pairs, and the rest are the triggers' regions.
pub fn things(meter: &mut Meter) -> Source {
    let side = side(meter.size * 16);
    let mut source = field(side, json!([{"id": "ground"}]));
    let mut level = source.written(&"levels.main".into()).unwrap().clone();
    let mut place = || [(); 2].map(|()| meter.random.u32(..side));
    for number in 0..meter.size / 2 {
        let (unit, team) = [("imp", "red"), ("brute", "red"), ("bolt_tower", "blue")][number % 3];
        level["units"][format!("u{number}")] = json!({"unit": unit, "team": team, "at": place()});
    }
    for [trigger, message] in (0..meter.size / 6).map(|number| ["t", "m"].map(|kind| format!("{kind}{number}"))) {
        let at = place();
        level["regions"][&trigger] = json!({"at": at, "size": [2, 2]});
        level["blocks"][&trigger] = json!({"at": at, "does": {"trigger": {"region": trigger}}});
        level["blocks"][message] =
            json!({"at": [at[0], at[1] ^ 1], "does": {"message": {}}, "wires": [{"from": trigger}]});
    }
    source.set(&"levels.main".into(), level).unwrap();
    source
}

/// The same, but one unit in a hundred has values of its own, so that the level has definitions nested in it.
pub fn overridden_things(meter: &mut Meter) -> Source {
    let (mut source, path) = (things(meter), "levels.main.units".into());
    let mut units = source.written(&path).unwrap().clone();
    for placed in units.as_object_mut().unwrap().values_mut().step_by(100) {
        placed["unit"] = json!({"extends": placed["unit"], "health": 7});
    }
    source.set(&path, units).unwrap();
    source
}

/// A graph whose nodes are placed, and so can be edited.
pub fn nodes(meter: &mut Meter) -> Source {
    let mut source = template("conquest").unwrap();
    let mut set = |path: &str, value: Value| {
        source.set(&path.into(), value).unwrap();
        Resolved::new(&source).project().clone()
    };
    set("units.imp", json!({}));
    set("levels.main.graph.generated.seed", json!(meter.random.u16(..)));
    let project = set("levels.main.graph.generated.nodes", json!(meter.size));
    let project = set("levels.main.size", json!(size_for(&project.levels["main"])));
    set("levels.main.graph.generated", Value::Null);
    set("levels.main.nodes", project.graph_of(&Id::from_name("main")).unwrap().as_placed_nodes());
    source
}

/// Copies of the tower defense level, with its tiles.
pub fn levels(meter: &mut Meter) -> Source {
    let mut files = template("tower-defense").unwrap().files();
    let main: Vec<_> = files.clone().into_iter().filter(|(path, _)| path.starts_with("levels/main")).collect();
    for number in 1..meter.size {
        files.extend(main.iter().map(|(path, text)| (path.replace("main", &format!("level_{number}")), text.clone())));
    }
    Source::from_files(files)
}
