//! The editor and the command line. `tests/bench` runs this under a display.

mod commands;
mod designer;
mod drawing;
mod editing;
mod maps;
#[expect(dead_code, reason = "the other benchmark uses the rest")]
mod parts;
mod projects;
mod timing;
mod tour;

use std::{
    fs,
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};

use designer::{Designer, dragging};
use egui::{Key, Modifiers, PointerButton};
use egui_kittest::Harness;
use parts::Part::{Survey, Target};
use sandtable::{App, document::Document, files::system_dialogs};
use sandtable_content::{Resolved, template};
use timing::{median, milliseconds, time};

const SANDTABLE: &str = env!("CARGO_BIN_EXE_sandtable");

fn main() {
    sandtable::allocator::configure();
    parts::run(&[
        Target("window", real_window),
        Target("frames", frames),
        Target("sweep", frames_in_a_sweep),
        Target("what-if", what_if),
        Target("open", maps::open),
        Target("pan", maps::pan),
        Target("drawing", drawing::main),
        Target("editing", editing::main),
        Target("import", || maps::import(1024, 7)),
        Target("large-import", || maps::import(4096, 1)),
        Survey("editor-definitions", 1_000, "definitions", |meter| tour::tour(projects::definitions, meter)),
        Survey("editor-cells", 1_600_000, "cells", |meter| tour::tour(projects::cells, meter)),
        Survey("editor-generated", 400_000, "cells", |meter| tour::tour(projects::generated, meter)),
        Survey("editor-things", 1_000, "placed things", |meter| tour::tour(projects::things, meter)),
        Survey("editor-overrides", 1_000, "placed things", |meter| tour::tour(projects::overridden_things, meter)),
        Survey("editor-nodes", 1_000, "nodes", |meter| tour::tour(projects::nodes, meter)),
        Survey("editor-levels", 100, "levels", |meter| tour::tour(projects::levels, meter)),
        Survey("commands-definitions", 1_000, "definitions", |meter| commands::tour(projects::definitions, meter)),
        Survey("commands-cells", 400_000, "cells", |meter| commands::tour(projects::cells, meter)),
        Survey("commands-things", 1_000, "placed things", |meter| commands::tour(projects::things, meter)),
        Survey("commands-nodes", 1_000, "nodes", |meter| commands::tour(projects::nodes, meter)),
        Survey("commands-levels", 100, "levels", |meter| commands::tour(projects::levels, meter)),
    ]);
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
    let (mut starts, mut idle, mut peak) = (Vec::new(), 0, 0);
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
            peak = parts::memory_kib(&editor.id().to_string(), "VmHWM");
        }
        editor.kill().and_then(|()| editor.wait()).unwrap();
    }
    println!("first frame: {}", milliseconds(median(starts)));
    println!("CPU of the UI thread in 5 s at rest: {}", milliseconds(Duration::from_nanos(idle)));
    println!("peak memory with a template open: {} MiB", peak / 1024);
}

fn editor(document: Document, home: Option<PathBuf>) -> Designer {
    let builder =
        Harness::builder().with_size([1440.0, 900.0]).with_step_dt(1.0 / 60.0).with_accessibility_check(false);
    Designer(builder.build_eframe(|context| App::new(context, document, system_dialogs()).at_home(home)))
}

fn frame_time(editor: &mut Designer) -> String {
    let frames = (0..300).map(|_| {
        std::thread::sleep(Duration::from_millis(4));
        editor.frame([])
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
        let mut editor = editor(Document::new(None, source), None);
        println!("frame, editing {name}: {}", frame_time(&mut editor));
        [Key::Period, Key::Period, Key::Period, Key::Period, Key::F5]
            .into_iter()
            .for_each(|key| editor.0.key_press(key));
        println!("frame, playing {name} at 32×: {}", frame_time(&mut editor));
    }
}

fn frames_in_a_sweep() {
    let mut source = template("arena").unwrap();
    source.set(&"experiments.fair_sides.seeds".into(), 5000).unwrap();
    let mut editor = editor(Document::new(None, source), None);
    editor.click("Lab panel");
    editor.act(dragging(
        Modifiers::NONE,
        PointerButton::Primary,
        [editor.place_of("Run the experiment").center(); 2],
        0,
    ));
    println!("frame, while a sweep uses every core: {}", frame_time(&mut editor));
    assert!(editor.0.state().is_waiting(), "the sweep is still running");
}

/// From a click on a slider until the plots show the whole of the new match.
fn what_if() {
    let mut source = template("arena").unwrap();
    source.set(&"levels.main.teams.blue.person".into(), false).unwrap();
    source.set(&"project.pinned".into(), vec!["units.ogre.health"]).unwrap();
    let mut editor = editor(Document::new(None, source), None);
    let settle = |editor: &mut Designer, events: Vec<_>| {
        events.into_iter().for_each(|event| _ = editor.frame([event]));
        while editor.0.state().is_waiting() {
            std::thread::sleep(Duration::from_millis(1));
            editor.frame([]);
        }
    };
    let click = |editor: &mut Designer, name: &str, share: f32| {
        let at = editor.place_of(name).lerp_inside([share, 0.5]);
        settle(editor, dragging(Modifiers::NONE, PointerButton::Primary, [at; 2], 0));
    };
    for key in [Key::F7, Key::F9] {
        editor.press(Modifiers::NONE, key);
        editor.slowest([]);
    }
    _ = ["Changes apply from the start", "Tuning panel"].map(|name| editor.click(name));
    let times: Vec<_> =
        (0..40).map(|step| time(|| click(&mut editor, "Ogre › Health slider", 0.5 + step as f32 * 0.01))).collect();
    assert!(editor.0.state().plotted().iter().any(|(name, _)| name.ends_with("(was)")));
    println!(
        "a what-if of `arena`: median {}, at worst {}",
        milliseconds(median(times.clone())),
        milliseconds(times.into_iter().max().unwrap())
    );
}
