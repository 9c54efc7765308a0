//! Start-up, frames, memory and maps of growing size. Run it under a display:
//! `xvfb-run -s "-screen 0 1440x900x24" cargo bench --bench editor`

mod timing;

use std::{
    fs,
    path::Path,
    process::{Command, Stdio},
    time::{Duration, Instant},
};

use egui::{Event, Key};
use egui_kittest::{Harness, kittest::Queryable};
use glam::{UVec2, Vec2};
use sandtable::{App, document::Document, files::system_dialogs};
use sandtable_content::{Id, LayerKey, Resolved, Source, template, tiles::TileRef};
use sandtable_render::{Artist, Offscreen, Scene};
use timing::{median, milliseconds, time};

const SANDTABLE: &str = env!("CARGO_BIN_EXE_sandtable");

fn main() {
    real_window();
    frames();
    what_if();
    for side in [32, 512, 4096] {
        large_map(side);
    }
    import(1024);
}

/// eframe shows the window only once its first frame is drawn.
fn real_window() {
    let settings = tempfile::tempdir().unwrap();
    let (mut starts, mut idle, mut peak) = (Vec::new(), 0, String::new());
    for run in 0..8 {
        let start = Instant::now();
        let mut editor =
            Command::new(SANDTABLE).env("XDG_DATA_HOME", settings.path()).stderr(Stdio::null()).spawn().unwrap();
        while !Command::new("xdotool")
            .args(["search", "--onlyvisible", "--name", "Sandtable"])
            .output()
            .unwrap()
            .status
            .success()
        {
            assert!(editor.try_wait().unwrap().is_none(), "the editor needs a display");
            std::thread::sleep(Duration::from_millis(4));
        }
        starts.push(start.elapsed());
        if run == 7 {
            let read = |file: &str| fs::read_to_string(format!("/proc/{}/{file}", editor.id())).unwrap();
            let busy = || read("schedstat").split(' ').next().unwrap().parse::<u64>().unwrap();
            std::thread::sleep(Duration::from_secs(2));
            let before = busy();
            std::thread::sleep(Duration::from_secs(5));
            idle = busy() - before;
            peak = read("status")
                .lines()
                .find_map(|line| line.strip_prefix("VmHWM:"))
                .unwrap()
                .trim_end_matches("kB")
                .trim()
                .to_owned();
        }
        editor.kill().and_then(|()| editor.wait()).unwrap();
    }
    println!("first frame: {}", milliseconds(median(starts)));
    println!("CPU of the UI thread in 5 s at rest: {}", milliseconds(Duration::from_nanos(idle)));
    println!("peak memory with a template open: {} MiB", peak.parse::<u64>().unwrap() / 1024);
}

fn editor(source: Source) -> Harness<'static, App> {
    let builder = Harness::builder().with_size([1440.0, 900.0]).with_accessibility_check(false);
    builder.build_eframe(|context| App::new(context, Document::new(None, source), system_dialogs()))
}

/// Everything up to the GPU's turn: the panels, the scene and tessellation.
fn frame_time(editor: &mut Harness<App>) -> String {
    let frames = (0..300).map(|_| {
        std::thread::sleep(Duration::from_millis(4));
        time(|| {
            editor.step();
            editor.ctx.tessellate(editor.output().shapes.clone(), 1.0)
        })
    });
    let mut frames: Vec<Duration> = frames.collect();
    frames.sort();
    format!("median {}, 99th percentile {}", milliseconds(frames[150]), milliseconds(frames[297]))
}

fn frames() {
    for name in sandtable_assets::template_names() {
        let mut source = template(name).unwrap();
        let team = Resolved::new(&source).project().levels["main"].home_team().unwrap().clone();
        source.set(&format!("levels.main.teams.{team}.person").into(), false).unwrap();
        let mut editor = editor(source);
        println!("frame, editing {name}: {}", frame_time(&mut editor));
        [Key::Period, Key::Period, Key::Period, Key::Period, Key::F5].into_iter().for_each(|key| editor.key_press(key));
        println!("frame, playing {name} at 32×: {}", frame_time(&mut editor));
    }
}

/// From a click on a slider until the plots show the whole of the new match.
fn what_if() {
    let mut source = template("arena").unwrap();
    source.set(&"levels.main.teams.blue.person".into(), false).unwrap();
    source.set(&"project.pinned".into(), vec!["units.ogre.health"]).unwrap();
    let mut editor = editor(source);
    let settle = |editor: &mut Harness<App>| {
        editor.step();
        while editor.state().is_waiting() {
            std::thread::sleep(Duration::from_millis(1));
            editor.step();
        }
    };
    let click = |editor: &mut Harness<App>, name: &str, share: f32| {
        let pos = editor.get_by_label(name).rect().lerp_inside(egui::vec2(share, 0.5));
        editor.event(Event::PointerMoved(pos));
        for pressed in [true, false] {
            editor.event(Event::PointerButton {
                pos,
                button: egui::PointerButton::Primary,
                pressed,
                modifiers: Default::default(),
            });
        }
        settle(editor);
    };
    for key in [Key::F7, Key::F9] {
        editor.key_press(key);
        (0..3).for_each(|_| settle(&mut editor));
    }
    ["Changes apply from the start", "Tuning panel"].into_iter().for_each(|name| click(&mut editor, name, 0.5));
    editor.run_steps(2);
    let times: Vec<_> =
        (0..40).map(|step| time(|| click(&mut editor, "Ogre › Health slider", 0.5 + step as f32 * 0.01))).collect();
    assert!(editor.state().plotted().iter().any(|(name, _)| name.ends_with("(was)")));
    println!(
        "a what-if of `arena`: median {}, at worst {}",
        milliseconds(median(times.clone())),
        milliseconds(times.into_iter().max().unwrap())
    );
}

/// A cheap, fixed stand-in for a busy map.
fn noise(x: u32, y: u32) -> usize {
    ((x.wrapping_mul(0x9e37_79b9) ^ y.wrapping_mul(0x85eb_ca6b)).wrapping_mul(0xc2b2_ae35) >> 24) as usize
}

fn large_map(side: u32) {
    let mut source = template("blank").unwrap();
    source.set(&"levels.main.size".into(), vec![side; 2]).unwrap();
    let level = Id::from_name("main");
    let layer = source.layer_mut(&LayerKey { level: level.clone(), layer: Id::from_name("ground") }).unwrap();
    let slots = ["grass", "road", "mud", "wall"]
        .map(|tile| layer.slot_for(Some(&TileRef::Tile(Id::from_name(tile)).into())).unwrap());
    for y in 0..side {
        layer.set_row([0, y], &(0..side).map(|x| slots[noise(x, y) % 4]).collect::<Vec<_>>());
    }
    let project = Resolved::new(&source).project().clone();
    let (mut artist, mut offscreen) = (Artist::default(), Offscreen::new().unwrap());
    let mut draw = |extent: f32| {
        let frames = (0..9).map(|_| {
            time(|| {
                let mut scene = Scene::new(Vec2::ZERO, Vec2::splat(extent));
                artist.draw_ground(&mut scene, &project, &level);
                artist.finish(&mut scene);
                offscreen.draw(scene, UVec2::splat(768)).unwrap()
            })
        });
        milliseconds(median(frames.collect()))
    };
    println!("{side}² map drawn at 768² and read back: {} close up, {} whole", draw(24.0), draw(side as f32));
    println!("{side}² map, frame: {}", frame_time(&mut editor(source)));
}

/// Beside Tiled, where that is installed, opening the same map and saving it.
fn import(side: u32) {
    let dir = tempfile::tempdir().unwrap();
    image::RgbaImage::new(256, 256).save(dir.path().join("sheet.png")).unwrap();
    let ids: Vec<String> =
        (0..side * side).map(|index| (1 + noise(index % side, index / side) % 64).to_string()).collect();
    let size = format!(r#"width="{side}" height="{side}""#);
    let tileset =
        r#"<tileset firstgid="1" name="s" tilewidth="32" tileheight="32"><image source="sheet.png"/></tileset>"#;
    let map = format!(
        r#"<map orientation="orthogonal" {size} tilewidth="32" tileheight="32">{tileset}<layer name="a" {size}><data encoding="csv">{}</data></layer></map>"#,
        ids.join(",")
    );
    fs::write(dir.path().join("map.tmx"), map).unwrap();
    let timed = |program: &str, arguments: &dyn Fn(u32) -> String, dir: &Path| {
        let run = |number| {
            let start = Instant::now();
            let output = Command::new(program)
                .args(arguments(number).split(' '))
                .current_dir(dir)
                .env("QT_QPA_PLATFORM", "offscreen")
                .output();
            output.ok().filter(|output| output.status.success()).map(|_| start.elapsed())
        };
        (0..7).map(run).collect::<Option<Vec<_>>>().map(median)
    };
    let ours = timed(SANDTABLE, &|number| format!("import map.tmx --into game{number}"), dir.path()).unwrap();
    let peer = timed("tiled", &|number| format!("--export-map map.tmx copy{number}.tmx"), dir.path());
    let ratio = peer
        .map(|peer| format!("; Tiled {}, so {:.1}×", milliseconds(peer), peer.div_duration_f64(ours)))
        .unwrap_or_default();
    println!("import of a {side}² map: {}{ratio}", milliseconds(ours));
}
