//! Loading large projects, and following one edit: `cargo bench -p sandtable-sim --bench content`.

mod timing;

use std::time::Duration;

use sandtable_content::{Folder, Kind, Pack, Resolved, Source, template};
use sandtable_sim::{Game, Rules};
use serde_json::{Value, json};
use timing::{median, milliseconds, time};

fn main() {
    let sizes = [5_000, 50_000].map(|count| {
        let (source, place) = (large_project(count), tempfile::tempdir().unwrap());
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

/// Copies of the tower defense template's units, cards and waves. One unit in ten extends its original, and one card in
/// ten has its unit nested in it.
fn large_project(count: usize) -> Source {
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
