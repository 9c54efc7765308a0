//! No work is lost: to a kill, a crash, another program or a merge.

use std::{collections::BTreeSet, fs, process::Stdio, time::Instant};

use egui::Key;
use sandtable_content::{Folder, Resolved};
use serde_json::json;

use crate::{binary::Shell, driver::Driver};

fn open(shell: &Shell, project: &str) -> Driver {
    let path = if project.contains(':') { project.into() } else { shell.path(project) };
    Driver::open_at_home(path.to_str().unwrap(), Some(shell.path("home")))
}

fn set_health(editor: &mut Driver, health: &str) {
    editor.click("Imp (unit)");
    editor.set("Health", health);
}

fn edit(shell: &Shell, file: &str, old: &str, new: &str) {
    assert!(shell.read(file).contains(old));
    shell.write(file, &shell.read(file).replace(old, new));
}

/// `SANDTABLE_KILLS` asks for more.
#[test]
fn a_save_that_is_killed_at_any_moment_leaves_the_old_project_or_the_new() {
    let (shell, mut random) = (Shell::with_game("arena"), fastrand::Rng::with_seed(1));
    let open = || Resolved::new(&Folder::open(&shell.path("game")).unwrap().1).project().clone();
    let units = open().units.clone();
    let command = |value: u32| {
        format!("set game {}", units.keys().map(|id| format!("units.{id}.exit_cost={value} ")).collect::<String>())
    };
    let is_saving = || [".saving", ".saved"].iter().any(|journal| shell.path("game").join(journal).exists());
    let wanted = std::env::var("SANDTABLE_KILLS").map_or(12, |kills| kills.parse().unwrap());
    let (mut kills, mut present, mut span) = ([0; 2], 1.0, None);
    for value in (2..).take(wanted * 50) {
        let mut child = shell.command(&command(value)).stderr(Stdio::null()).spawn().unwrap();
        while !is_saving() && child.try_wait().unwrap().is_none() {}
        let began = Instant::now();
        // The first save is left to finish, to see how long one takes.
        match span {
            Some(span) => std::thread::sleep(std::time::Duration::mul_f64(span, random.f64())),
            None => span = child.wait().ok().map(|_| began.elapsed()),
        }
        child.kill().and_then(|()| child.wait()).unwrap();
        let was_cut_short = is_saving();
        let costs: BTreeSet<_> = open().units.values().map(|unit| unit.exit_cost.0 as u32).collect();
        let is_new = costs == [value].into();
        assert!(is_new || costs == [present as u32].into(), "{costs:?}");
        present = if is_new { value.into() } else { present };
        kills[usize::from(is_new)] += usize::from(was_cut_short);
        assert!(
            !is_saving() && fs::read_dir(shell.path("game/units")).unwrap().count() == units.len(),
            "something is left over"
        );
        if kills[0] + kills[1] == wanted {
            return println!("of the saves that were cut short, {} opened old and {} new", kills[0], kills[1]);
        }
    }
    panic!("too few saves were cut short: {kills:?}");
}

#[test]
fn unsaved_work_is_offered_back_after_a_crash_and_never_written_over_the_project() {
    let shell = Shell::with_game("tower-defense");
    let saved = shell.read("game/units/imp.ron");
    let mut editor = open(&shell, "game");
    set_health(&mut editor, "123");
    editor.press(Key::E);
    editor.stroke(&[[4.5, 4.5]]);
    let work = editor.files();
    editor.wait_until("it is autosaved", |_| shell.path("game/.autosave").exists());
    assert!(!open(&shell, "game").shows("Restore unsaved work"), "an editor that is still at work has lost nothing");
    drop(editor);
    assert_eq!(shell.read("game/units/imp.ron"), saved);

    let mut editor = open(&shell, "example:blank");
    assert!(editor.shows("with changes to 2 files"));
    editor.click("Later");
    drop(editor);
    let mut editor = open(&shell, "game");
    editor.click("Restore");
    assert!(editor.files() == work && editor.app().document().has_unsaved_changes());
    editor.press_ctrl(Key::S);
    drop(editor);
    assert!(shell.read("game/units/imp.ron").contains("123") && !shell.path("game/.autosave").exists());
    assert!(!open(&shell, "game").shows("Restore unsaved work"));
}

#[test]
fn a_project_that_was_never_saved_comes_back_unless_it_was_given_up() {
    let shell = Shell::new();
    let mut editor = open(&shell, "example:tower-defense");
    set_health(&mut editor, "123");
    let work = editor.files();
    drop(editor);
    // Twice, since a crash just after restoring must not lose it either.
    for _ in 0..2 {
        let mut editor = open(&shell, "example:blank");
        assert!(editor.shows("had never been saved"));
        editor.click("Restore");
        assert!(editor.files() == work);
    }
    let mut editor = open(&shell, "example:blank");
    editor.click("Restore");
    editor.press_ctrl(Key::Q);
    editor.click("Discard changes");
    drop(editor);
    assert!(!open(&shell, "example:blank").shows("Restore unsaved work"));
}

#[test]
fn a_change_from_outside_arrives_during_play_as_a_step_that_can_be_undone() {
    let shell = Shell::with_game("tower-defense");
    let mut editor = open(&shell, "game");
    editor.step(1);
    shell.ok("set game units.imp.health=7");
    editor.wait_until("it is reloaded", |editor| editor.get("units.imp.health") == json!(7));
    editor.step(1);
    let rules = editor.playtest().0;
    assert_eq!(rules.units[rules.units.key("imp").unwrap()].health, 7.0);
    assert!(editor.history() == ["Reload units/imp.ron"] && !editor.app().document().has_unsaved_changes());
    editor.press_ctrl(Key::Z);
    editor.press_ctrl(Key::S);
    assert_eq!(shell.json("get game units.imp.health"), json!(90));

    shell.write("game/units/imp.ron", "(\n<<<<<<< HEAD\nhealth: 1,\n=======\nhealth: 2,\n>>>>>>> other\n)");
    editor.wait_until("it is a problem", |editor| editor.app().document().resolved().errors().count() > 0);
    assert!(shell.run("check game").stdout.contains("units/imp.ron:2: error: this file has conflict markers"));
    shell.write("game/units/imp.ron", "(health: 2)");
    editor.wait_until("it is mended", |editor| editor.app().document().resolved().errors().count() == 0);
    assert_eq!(editor.get("units.imp.health"), json!(2));
}

#[test]
fn where_both_changed_a_file_the_designer_chooses_and_neither_side_is_lost() {
    for (choice, kept, aside) in
        [("Keep mine", [5, 0], "theirs"), ("Take theirs", [90, 7], "mine"), ("Keep both", [5, 7], "")]
    {
        let shell = Shell::with_game("tower-defense");
        shell.write("game/units/imp.ron", "(\n    health: 90,\n    radius: 0.3,\n    shield: 0,\n)\n");
        let mut editor = open(&shell, "game");
        set_health(&mut editor, "5");
        edit(&shell, "game/units/imp.ron", "shield: 0", "shield: 7");
        editor.wait_until("it asks", |editor| editor.shows("Changed here and on the disk"));
        editor.click(choice);
        editor.press_ctrl(Key::S);
        assert_eq!(
            ["health", "shield"].map(|field| shell.json(&format!("get game units.imp.{field}"))),
            kept.map(|value| json!(value))
        );
        if !aside.is_empty() {
            assert!(shell.read(&format!("game/units/imp.ron.{aside}")).contains(if aside == "mine" {
                "health: 5"
            } else {
                "shield: 7"
            }));
        }
        editor.press_ctrl(Key::Z);
        assert_eq!(editor.get("units.imp.health"), json!(if choice == "Take theirs" { 5 } else { 90 }));
    }
}

#[test]
fn two_editors_on_one_project_do_not_overwrite_each_other() {
    let shell = Shell::with_game("tower-defense");
    let (mut first, mut second) = (open(&shell, "game"), open(&shell, "game"));
    set_health(&mut first, "1");
    set_health(&mut second, "2");
    first.press_ctrl(Key::S);
    second.press_ctrl(Key::S);
    second.wait_until("it asks", |editor| editor.shows("Changed here and on the disk"));
    second.click("Later");
    second.press_ctrl(Key::S);
    second.wait_until("it asks again", |editor| editor.shows("Changed here and on the disk"));
    assert_eq!(shell.json("get game units.imp.health"), json!(1));
}

#[test]
fn a_project_whose_folder_is_deleted_is_saved_whole_again() {
    let shell = Shell::with_game("tower-defense");
    let mut editor = open(&shell, "game");
    fs::remove_dir_all(shell.path("game")).unwrap();
    editor.wait_until("it is noticed", |editor| editor.app().document().has_unsaved_changes());
    editor.press_ctrl(Key::S);
    assert!(Folder::open(&shell.path("game")).unwrap().1.files() == editor.files());
}

#[test]
fn two_branches_that_each_add_a_unit_place_things_and_paint_merge_cleanly() {
    let shell = Shell::with_game("dungeon");
    let git = |arguments: &str| {
        let mut git = shell.program("git");
        git.args(["-C", "game", "-c", "user.name=Test", "-c", "user.email=", "-c", "commit.gpgsign=false"]);
        let output = crate::binary::finish(git.args(arguments.split(' ')));
        assert_eq!(output.status, 0, "git {arguments}: {}{}", output.stdout, output.stderr);
    };
    ["init -b main", "add -A", "commit -m start"].into_iter().for_each(git);
    // Ids are random in use, and these stand for two that have others between them.
    for (branch, id, row) in [("one", "1aaaaaaa", 3), ("two", "zzzzzzzz", 9)] {
        git(&format!("checkout -b {branch} main"));
        let (mut folder, mut source) = Folder::open(&shell.path("game")).unwrap();
        source.create(&format!("units.{branch}").into()).unwrap();
        source
            .set(&format!("levels.main.units.{id}").into(), json!({"unit": branch, "team": "hero", "at": [3, row]}))
            .unwrap();
        let [level, layer] = ["main", "ground"].map(sandtable_content::Id::from_name);
        source
            .layer_mut(&sandtable_content::LayerKey { level, layer })
            .unwrap()
            .set([0, row], sandtable_content::tiles::Slot::EMPTY);
        folder.save(&source).unwrap();
        ["add -A", "commit -m change"].into_iter().for_each(git);
    }
    git("merge one -m merge");
    assert_eq!(shell.json("get game levels.main.units.1aaaaaaa.unit"), json!("one"));
    assert_eq!(shell.read("game/levels/main/ground.0.tiles").lines().filter(|row| row.starts_with(". ")).count(), 2);
}

#[test]
fn a_panic_in_the_playtest_leaves_the_editor_alive_and_a_replay() {
    let shell = Shell::new();
    let mut editor = open(&shell, "example:tower-defense");
    set_health(&mut editor, "123");
    editor.step(3);
    editor.app().look_at_playtest(|_| panic!("a test of the guard"));
    editor.wait_until("it is reported", |editor| editor.shows("a fault in Sandtable: a test of the guard"));

    let file = fs::read_dir(shell.path("home/faults")).unwrap().next().unwrap().unwrap().path();
    let replay = sandtable_sim::history::Replay::parse(&fs::read_to_string(file).unwrap()).unwrap();
    assert!(replay.recipe().unwrap().length.0 == 4 && replay.source().unwrap().files() == editor.files());
    editor.step(1);
    assert_eq!(editor.playtest().1.tick().0, 1);
}

#[test]
fn a_hand_typed_project_in_any_folder_keeps_its_bytes_and_comments() {
    let (shell, name) = (Shell::with_game("tower-defense"), "Mon jeu à 名前");
    let typed = "\u{feff}// Für die Bücher 名\r\n(\r\n  name: \"Žába\",\r\n  health: 90.0, // was 80\r\n  /* wide */ radius: 1,\r\n)\r\n";
    for file in ["game/units/imp.ron", "game/units/moth.ron"] {
        shell.write(file, typed);
    }
    fs::rename(shell.path("game"), shell.path(name)).unwrap();
    let read = |unit: &str| shell.read(&format!("{name}/units/{unit}.ron"));
    let mut editor = open(&shell, name);
    editor.press_ctrl(Key::S);
    assert_eq!(read("moth"), typed);

    editor.click("Žába (unit)");
    editor.set("Health", "80,5");
    editor.press_ctrl(Key::S);
    assert_eq!([read("imp"), read("moth")], [typed.to_owned(), typed[3..].replace("90.0", "80.5")]);
    crate::binary::finish(shell.command("set").args([name, "units.imp.radius=0.25"]));
    assert_eq!(read("imp"), typed[3..].replace("radius: 1", "radius: 0.25"));
}
