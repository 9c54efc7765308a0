//! Loading large projects, and following one edit.

use std::time::Duration;

use crate::timing::{median, milliseconds, time};
use sandtable_content::{Folder, Kind, Pack, Resolved, Source, template};
use sandtable_sim::{Game, Rules};

pub fn main() {
    let sizes = [5_000, 50_000].map(|count| {
        let (source, place) = (crate::projects::with_definitions(count), tempfile::tempdir().unwrap());
        for (path, bytes) in source.files() {
            let path = place.path().join("game").join(path);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, bytes).unwrap();
        }
        Pack::build(&source).unwrap().write(&place.path().join("game.json")).unwrap();
        place
    });
    for form in ["game", "game.json"] {
        let load = |place: &tempfile::TempDir| {
            let mut game = None;
            time(|| game = Some(Game::new(Source::open(place.path().join(form)).unwrap(), None, 1).unwrap()))
        };
        let rounds: Vec<_> = (0..3).map(|_| sizes.each_ref().map(load)).collect();
        let [small, large] = [0, 1].map(|size| median(rounds.iter().map(|round| round[size]).collect()));
        let ratio = large.div_duration_f64(small);
        println!("{form}: 5,000 definitions {}, 50,000 {} ({ratio:.1}×)", milliseconds(small), milliseconds(large));
    }
    for name in sandtable_assets::template_names() {
        println!("one slider move in {name}: {}", milliseconds(slider_move(template(name).unwrap(), None)));
    }
    let mut modded = template("tower-defense").unwrap();
    for name in sandtable_assets::mod_names() {
        modded.add_mod(&template(name).unwrap(), name).unwrap();
    }
    println!("in a unit that a mod extends: {}", milliseconds(slider_move(modded, Some("units.bolt_tower.health"))));
    let large = Folder::open(&sizes[0].path().join("game")).unwrap().1;
    println!("among 5,000 definitions: {}", milliseconds(slider_move(large, Some("units.bolt_tower.health"))));
}

/// Setting a value on a copy, resolving it and compiling the rules, as the editor does in each frame of a drag.
fn slider_move(source: Source, path: Option<&str>) -> Duration {
    let first = |kind: Kind, field: &str| Some(format!("{}.{}.{field}", kind.plural(), source.ids(kind).next()?));
    let usual = first(Kind::Unit, "health").or(first(Kind::Level, "deployment.delay"));
    let path = path.or(usual.as_deref()).unwrap().into();
    let resolved = Resolved::new(&source);
    let level = resolved.project().first_level().unwrap();
    let rules = Rules::preview(&resolved, level, None).unwrap();
    let one_move = |value: u32| {
        time(|| {
            let (mut source, mut resolved) = (source.clone(), resolved.clone());
            source.set(&path, value).unwrap();
            resolved.update(&source);
            Rules::preview(&resolved, level, Some(&rules)).unwrap();
        })
    };
    median((100..201).map(one_move).collect())
}
