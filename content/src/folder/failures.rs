//! Fails each operation of a save in turn.

use std::{collections::BTreeMap, fs, io, ops::Range, path::Path};

use super::{Folder, Listing, transaction::Transaction};
use crate::{Source, template};

/// A save that changes, adds and deletes files, in old folders and new.
fn change(source: &mut Source) {
    source.rename(&"levels.main".into(), &crate::Id::from_name("renamed")).unwrap();
    source.set(&"tiles.mud.speed".into(), 0.1).unwrap();
    source.create(&"flags.new".into()).unwrap();
}

/// Every file in a folder, hidden ones too.
fn everything(root: &Path) -> BTreeMap<String, Vec<u8>> {
    let files = walkdir::WalkDir::new(root).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    let name = |path: &Path| path.strip_prefix(root).unwrap().to_str().unwrap().replace('\\', "/");
    files.map(|entry| (name(entry.path()), fs::read(entry.path()).unwrap())).collect()
}

fn failing(root: &Path, operations: Range<usize>) -> Transaction<'_> {
    let (mut transaction, mut numbers) = (Transaction::begin(root), 0..);
    transaction.gate = Box::new(move || match operations.contains(&numbers.next().unwrap()) {
        true => Err(io::ErrorKind::StorageFull.into()),
        false => Ok(()),
    });
    transaction
}

/// Nothing once the save no longer has that many operations.
fn failed_save(operations: Range<usize>) -> Option<(tempfile::TempDir, Folder, [Source; 2])> {
    let dir = tempfile::tempdir().unwrap();
    Folder::create(dir.path(), &template("blank").unwrap()).unwrap();
    let (mut folder, old) = Folder::open(dir.path()).unwrap();
    let mut new = old.clone();
    change(&mut new);
    folder.save_within(&new, failing(dir.path(), operations)).is_err().then_some((dir, folder, [old, new]))
}

#[test]
fn whichever_operation_fails_or_is_the_last_the_project_opens_old_or_new_with_nothing_left_over() {
    let mut outcomes = Vec::new();
    for (once, first) in [true, false].into_iter().flat_map(|once| (0..80).map(move |first| (once, first))) {
        let Some((dir, _, states)) = failed_save(first..if once { first + 1 } else { usize::MAX }) else { continue };
        let root = dir.path();
        // On a disk that still takes no change, then with the mending itself cut short.
        let [frozen, interrupted] = [0, first % 7]
            .map(|from| Listing::of(root, failing(root, from..usize::MAX)).unwrap().read().unwrap().saved.files());
        let opened = Folder::open(root).unwrap().1.files();
        outcomes.push(states.iter().position(|state| state.files() == opened).expect("neither old nor new"));
        assert!(frozen == interrupted && frozen == opened && everything(root) == opened, "operation {first}");
    }
    assert!(
        outcomes.len() > 80 && outcomes.len() < 160 && outcomes.contains(&0) && outcomes.contains(&1),
        "{outcomes:?}"
    );
}

#[test]
fn after_any_failure_saving_again_succeeds() {
    for (dir, mut folder, [_, mut new]) in (0..).map_while(|first| failed_save(first..usize::MAX)) {
        new.set(&"tiles.mud.speed".into(), 0.2).unwrap();
        folder.save(&new).unwrap();
        assert!(everything(dir.path()) == new.files());
    }
}

#[test]
fn a_file_that_is_edited_by_hand_after_a_crash_is_not_overwritten() {
    let is_decided = |(dir, ..): &(tempfile::TempDir, _, _)| dir.path().join(".saved").exists();
    let (dir, _, [_, new]) = (0..).map_while(|first| failed_save(first..usize::MAX)).find(is_decided).unwrap();
    fs::write(dir.path().join("tiles/mud.ron"), "(speed: 9)").unwrap();
    Folder::open(dir.path()).unwrap();
    let files = everything(dir.path());
    assert_eq!(
        [&files["tiles/mud.ron"][..], &files["tiles/mud.ron.saved"]],
        [&b"(speed: 9)"[..], &new.files()["tiles/mud.ron"]]
    );
}
