use std::{fs, path::Path};

use sandtable_content::{Folder, Id, LayerKey, Resolved, Source, template, tiles::Slot};
use tempfile::TempDir;

/// A fresh copy of the tower defense template on disk.
fn saved_template() -> TempDir {
    let dir = TempDir::new().unwrap();
    Folder::create(dir.path(), &template("tower-defense").unwrap()).unwrap();
    dir
}

fn read(root: &Path, file: &str) -> String {
    fs::read_to_string(root.join(file)).unwrap()
}

fn set_health(source: &mut Source, unit: &str) -> Result<(), sandtable_content::EditError> {
    source.set(&format!("units.{unit}.health").into(), 77)
}

#[test]
fn a_saved_project_opens_identical() {
    let dir = saved_template();
    assert!(Folder::open(dir.path()).unwrap().1.files() == template("tower-defense").unwrap().files());
}

#[test]
fn only_changed_files_are_written_and_strangers_are_left_alone() {
    let dir = saved_template();
    fs::write(dir.path().join("units/notes.txt"), "mine").unwrap();
    let (mut folder, mut source) = Folder::open(dir.path()).unwrap();
    fs::write(dir.path().join("units/brute.ron"), "(health: 1) // edited outside").unwrap();

    set_health(&mut source, "imp").unwrap();
    source.remove(&"units.moth".into()).unwrap();
    folder.save(&source).unwrap();

    assert!(read(dir.path(), "units/imp.ron").contains("health: 77,"));
    assert!(!dir.path().join("units/moth.ron").exists());
    assert_eq!(read(dir.path(), "units/brute.ron"), "(health: 1) // edited outside");
    assert_eq!(read(dir.path(), "units/notes.txt"), "mine");
}

#[test]
fn a_file_that_could_not_be_read_is_never_overwritten() {
    let dir = saved_template();
    let broken = [("units/imp.ron", "(health: oops!"), ("levels/main/ground.0.tiles", "grass*x")];
    broken.iter().for_each(|(file, text)| fs::write(dir.path().join(file), text).unwrap());
    let (mut folder, mut source) = Folder::open(dir.path()).unwrap();
    let ground = LayerKey { level: Id::new("main").unwrap(), layer: Id::new("ground").unwrap() };

    assert_eq!(Resolved::new(&source).errors().count(), 2);
    assert!(set_health(&mut source, "imp").is_err());
    assert!(source.create(&"units.imp".into()).is_err());
    assert!(source.layer_mut(&ground).map(|layer| layer.set([0, 0], Slot::EMPTY)).is_err());
    assert!(source.remove(&"levels.main".into()).is_err());
    set_health(&mut source, "brute").unwrap();
    folder.save(&source).unwrap();
    let copy = TempDir::new().unwrap();
    Folder::create(copy.path(), &source).unwrap();

    for (file, text) in broken {
        assert_eq!([read(dir.path(), file), read(copy.path(), file)], [text; 2]);
    }
}

#[test]
fn a_save_that_would_overwrite_an_outside_change_writes_nothing() {
    let dir = saved_template();
    let (mut folder, mut source) = Folder::open(dir.path()).unwrap();
    let brute = read(dir.path(), "units/brute.ron");
    fs::write(dir.path().join("units/imp.ron"), "(health: 5)").unwrap();

    set_health(&mut source, "brute").and_then(|()| set_health(&mut source, "imp")).unwrap();
    let error = folder.save(&source).unwrap_err().to_string();

    assert!(error.contains("imp.ron: another program changed this file"), "{error}");
    assert_eq!([read(dir.path(), "units/imp.ron"), read(dir.path(), "units/brute.ron")], ["(health: 5)", &brute]);
    assert!(
        fs::read_dir(dir.path().join("units")).unwrap().all(|entry| entry.unwrap().path().extension().is_some()),
        "a temporary file is left"
    );
}

#[test]
fn a_file_is_replaced_whole_and_not_written_in_place() {
    let dir = saved_template();
    let (mut folder, mut source) = Folder::open(dir.path()).unwrap();
    let before = read(dir.path(), "units/imp.ron");
    fs::hard_link(dir.path().join("units/imp.ron"), dir.path().join("old_inode")).unwrap();

    set_health(&mut source, "imp").unwrap();
    folder.save(&source).unwrap();

    assert_eq!(read(dir.path(), "old_inode"), before);
    assert_ne!(read(dir.path(), "units/imp.ron"), before);
}

#[test]
fn a_project_is_not_made_over_other_files() {
    let dir = saved_template();
    assert!(
        Folder::create(dir.path(), &template("blank").unwrap())
            .unwrap_err()
            .to_string()
            .contains("new or empty folder")
    );
}

#[test]
fn a_project_from_a_later_version_is_refused() {
    let dir = saved_template();
    fs::write(dir.path().join("project.ron"), "(format: 2)").unwrap();
    assert!(Folder::open(dir.path()).unwrap_err().to_string().contains("update Sandtable"));
}

#[test]
fn a_carriage_return_within_a_comment_does_not_end_it() {
    let mut source = Source::from_files([("units/imp.ron", &b"( // One \r comment.\n)"[..])]);
    set_health(&mut source, "imp").unwrap();
    assert_eq!(String::from_utf8_lossy(&source.files()["units/imp.ron"]), "( // One \r comment.\n    health: 77,\n)");
}

#[test]
fn autosaved_work_knows_which_of_its_files_have_changed_on_the_disk() {
    let (dir, home) = (saved_template(), TempDir::new().unwrap());
    let (folder, mut source) = Folder::open(dir.path()).unwrap();
    ["imp", "brute"].into_iter().for_each(|unit| set_health(&mut source, unit).unwrap());
    fs::write(dir.path().join("units/imp.ron"), "()").unwrap();

    let mut autosave = sandtable_content::Autosave::begin(home.path(), Some(&folder)).unwrap();
    autosave.keep(&source, "Game", Some(&folder)).unwrap();

    assert_eq!(autosave.overtaken(), ["units/imp.ron"]);
}
