//! Start-up, frames, memory and maps of growing size. Run it under a display:
//! `xvfb-run -s "-screen 0 1440x900x24" cargo bench --bench editor`
//! Any of `window`, `frames`, `what-if`, `open`, `pan`, `import` and `large-import` after `--` runs only those.

mod maps;
mod timing;

use std::{
    fs,
    path::Path,
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};

use egui::{Event, Key};
use egui_kittest::{Harness, kittest::Queryable};
use sandtable::{App, document::Document, files::system_dialogs};
use sandtable_content::{Resolved, Source, template};
use timing::{median, milliseconds, time};

const SANDTABLE: &str = env!("CARGO_BIN_EXE_sandtable");

fn main() {
    let parts: [(&str, fn()); 7] = [
        ("window", real_window),
        ("frames", frames),
        ("what-if", what_if),
        ("open", maps::open),
        ("pan", maps::pan),
        ("import", || maps::import(1024, 7)),
        ("large-import", || maps::import(4096, 1)),
    ];
    let wanted: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    parts.iter().filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|it| it == name)).for_each(|(_, run)| run());
}

/// Starts the editor, and waits for its window. eframe shows that only once its first frame is drawn.
fn start_editor(project: Option<&Path>, settings: &Path) -> Child {
    let mut editor =
        Command::new(SANDTABLE).args(project).env("XDG_DATA_HOME", settings).stderr(Stdio::null()).spawn().unwrap();
    let search = ["search", "--onlyvisible", "--name", "Sandtable"];
    while !Command::new("xdotool").args(search).output().unwrap().status.success() {
        assert!(editor.try_wait().unwrap().is_none(), "the editor needs a display");
        std::thread::sleep(Duration::from_millis(4));
    }
    editor
}

fn real_window() {
    let settings = tempfile::tempdir().unwrap();
    let (mut starts, mut idle, mut peak) = (Vec::new(), 0, String::new());
    for run in 0..8 {
        let start = Instant::now();
        let mut editor = start_editor(None, settings.path());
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
