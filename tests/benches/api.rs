//! What a program does with a project, from opening it to verifying a replay.

use sandtable_content::{Folder, Id, Kind, LayerKey, Pack, Resolved, tiles::TileRef};
use sandtable_lab::sheet;
use sandtable_sim::{
    Command, Playtest, Ticks,
    history::{Replay, Timeline},
};

use crate::{parts::Meter, projects::Maker};

const TICKS: u32 = 400;

pub fn tour(make: Maker, meter: &mut Meter) {
    let (made, place) = (make(meter), tempfile::tempdir().unwrap());
    let root = place.path().join("game");
    meter.time("save as new", || Folder::create(&root, &made).unwrap());
    drop(made);
    let (mut folder, mut source) = meter.time("open", || Folder::open(&root).unwrap());
    let mut resolved = meter.time("check", || Resolved::new(&source));
    for (what, path) in [("a unit", "units.imp.health"), ("the level", "levels.main.deployment.delay")] {
        meter.time(&format!("set and check a value of {what}"), || {
            let mut changed = source.clone();
            changed.set(&path.into(), 7).unwrap();
            resolved.update(&changed);
            source = changed;
        });
    }
    meter.time("save those", || folder.save(&source).unwrap());
    if let Some(layer) =
        resolved.project().levels["main"].layers.first().filter(|_| resolved.project().tiles.contains_key("mud"))
    {
        let tiles = source.layer_mut(&LayerKey { level: Id::from_name("main"), layer: layer.id.clone() }).unwrap();
        let mud = tiles.slot_for(Some(&TileRef::Tile(Id::from_name("mud")).into())).unwrap();
        (0..20).for_each(|y| tiles.set([y / 2, y], mud));
        meter.time("save a stroke", || folder.save(&source).unwrap());
        resolved.update(&source);
    }
    let pack = meter.time("build a pack", || Pack::build(&source).unwrap().to_text());
    meter.time("read it", || Pack::parse(&pack).unwrap().source().unwrap());
    meter.time("export the units as a table", || sheet::export(resolved.project(), Kind::Unit, b',').unwrap());
    let start = meter.time("compile", || Playtest::of_resolved(source, resolved, Some("main"), 1).unwrap());
    let mut timeline = Timeline::new(&start, Vec::new(), 256 << 20);
    meter.time("play and record 400 ticks", || (0..TICKS).for_each(|_| timeline.advance()));
    let mut moment = meter.time("seek", || timeline.seek(Ticks(TICKS - 3), None));
    moment.command(Command::tune("units.imp.health".into(), 9.into()));
    meter.time("tune, and play a tick", || moment.step());
    let replay = meter.time("write a replay", || timeline.replay().to_text());
    meter.time("verify it", || Replay::parse(&replay).unwrap().verify(TICKS, |_| ()).unwrap());
}
