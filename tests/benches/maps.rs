//! Large maps: opening them, panning over them, and importing them beside Tiled.

use std::{
    fs,
    path::Path,
    process::Command,
    time::{Duration, Instant},
};

use glam::{UVec2, Vec2};
use sandtable_content::{Folder, Id, LayerKey, Resolved, Source, template, tiles::TileRef};
use sandtable_render::{Artist, Offscreen, Scene};
use serde_json::json;

use crate::{
    SANDTABLE, editor, frame_time, start_editor,
    timing::{median, milliseconds, time},
};

/// A cheap, fixed stand-in for a busy map.
fn noise(x: u32, y: u32) -> usize {
    ((x.wrapping_mul(0x9e37_79b9) ^ y.wrapping_mul(0x85eb_ca6b)).wrapping_mul(0xc2b2_ae35) >> 24) as usize
}

/// Four layers in which every cell is painted at random: one of auto-tiled ground, and three of a sheet's pictures.
fn busy_map(side: u32) -> Source {
    let (mut source, ids) = (template("blank").unwrap(), ["ground", "second", "third", "fourth"]);
    source.set(&"levels.main.size".into(), vec![side; 2]).unwrap();
    source.set(&"levels.main.layers".into(), json!(ids.map(|id| json!({"id": id})))).unwrap();
    let ground = ["grass", "road", "mud", "wall"].map(|tile| TileRef::Tile(Id::from_name(tile))).to_vec();
    let pictures: Vec<_> =
        (0..28).map(|index| TileRef::Sheet(Id::from_name("terrain"), [index % 7, index / 7].into())).collect();
    for (number, id) in (0..).zip(ids) {
        let layer = source.layer_mut(&LayerKey { level: Id::from_name("main"), layer: Id::from_name(id) }).unwrap();
        let tiles = if number == 0 { &ground } else { &pictures };
        let slots: Vec<_> = tiles.iter().map(|tile| layer.slot_for(Some(&tile.clone().into())).unwrap()).collect();
        for y in 0..side {
            layer.set_row(
                [0, y],
                &(0..side).map(|x| slots[noise(x, y + number * side) % slots.len()]).collect::<Vec<_>>(),
            );
        }
    }
    source
}

pub fn open() {
    let dir = tempfile::tempdir().unwrap();
    let project = dir.path().join("game");
    Folder::create(&project, &busy_map(4096)).unwrap();
    let read = median((0..5).map(|_| time(|| Resolved::new(&Folder::open(&project).unwrap().1))).collect());
    let shown = (0..5).map(|_| {
        let start = Instant::now();
        let mut editor = start_editor(Some(&project), &dir.path().join("settings"));
        let elapsed = start.elapsed();
        editor.kill().and_then(|()| editor.wait()).unwrap();
        elapsed
    });
    println!(
        "4096² with four layers: read in {}, on screen in {}",
        milliseconds(read),
        milliseconds(median(shown.collect()))
    );
}

/// Frames of 768² pixels that move by 12 each time, drawn and read back.
pub fn pan() {
    const PIXELS: f32 = 768.0;
    for side in [32, 4096] {
        let (source, level) = (busy_map(side), Id::from_name("main"));
        let project = Resolved::new(&source).project().clone();
        let (mut artist, mut offscreen) = (Artist::default(), Offscreen::new().unwrap());
        for extent in [24.0, 150.0, 760.0, 1500.0, 4096.0].into_iter().filter(|extent| *extent <= side as f32) {
            let mut frames: Vec<Duration> = (0..41)
                .map(|frame| {
                    let mut scene =
                        Scene::new(Vec2::splat((frame % 20) as f32 * 12.0 * extent / PIXELS), Vec2::splat(extent));
                    time(|| {
                        artist.draw_ground(&mut scene, &project, &level);
                        artist.finish(&mut scene);
                        offscreen.draw(scene, UVec2::splat(PIXELS as u32)).unwrap()
                    })
                })
                .skip(1)
                .collect();
            frames.sort();
            println!(
                "{side}² map, {extent} cells across: median {}, 95th percentile {}",
                milliseconds(frames[20]),
                milliseconds(frames[38])
            );
        }
        println!(
            "{side}² map, frame: {}",
            frame_time(&mut editor(sandtable::document::Document::new(None, source), None))
        );
    }
}

/// The time that a program takes, and its peak memory in MiB as GNU `time` gives it.
pub fn measured(program: &str, arguments: &str, dir: &Path) -> Option<(Duration, f64)> {
    let (mut command, start) = (Command::new("time"), Instant::now());
    command.args(["-f", "%M", program]).args(arguments.split(' ')).current_dir(dir).env("QT_QPA_PLATFORM", "offscreen");
    let output = command.output().ok().filter(|output| output.status.success())?;
    Some((start.elapsed(), String::from_utf8(output.stderr).ok()?.lines().last()?.parse::<f64>().ok()? / 1024.0))
}

/// Beside Tiled, opening the same map and saving it.
pub fn import(side: u32, runs: u32) {
    let dir = tempfile::tempdir().unwrap();
    image::RgbaImage::new(256, 256).save(dir.path().join("sheet.png")).unwrap();
    let row = |y| (0..side).map(|x| (1 + noise(x, y) % 64).to_string()).collect::<Vec<_>>().join(",");
    let size = format!(r#"width="{side}" height="{side}""#);
    let tileset =
        r#"<tileset firstgid="1" name="s" tilewidth="32" tileheight="32"><image source="sheet.png"/></tileset>"#;
    let map = format!(
        r#"<map orientation="orthogonal" {size} tilewidth="32" tileheight="32">{tileset}<layer name="a" {size}><data encoding="csv">{}</data></layer></map>"#,
        (0..side).map(row).collect::<Vec<_>>().join(",\n")
    );
    fs::write(dir.path().join("map.tmx"), map).unwrap();
    let [(ours, our_memory), (peer, peer_memory)] =
        [(SANDTABLE, "import map.tmx --into game#"), ("tiled", "--export-map map.tmx copy#.tmx")].map(
            |(program, arguments)| {
                let run = |number: u32| measured(program, &arguments.replace('#', &number.to_string()), dir.path());
                let (times, memory): (Vec<_>, Vec<_>) =
                    (0..runs).map(run).collect::<Option<_>>().expect("`tiled` and GNU `time` are installed");
                (median(times), memory.into_iter().fold(0.0, f64::max))
            },
        );
    println!(
        "import of a {side}² map: {} in {our_memory:.0} MiB; Tiled {} in {peer_memory:.0} MiB; so {:.1}× as fast in {:.2} of the memory",
        milliseconds(ours),
        milliseconds(peer),
        peer.div_duration_f64(ours),
        our_memory / peer_memory
    );
}
