//! Our pictures of real maps and of our exports, beside those of Tiled's `tmxrasterizer`.

use std::{fs, path::Path};

use image::RgbaImage;

use crate::{
    binary::{Shell, finish},
    corpus::corpus,
    pictures::rendered,
};

/// The share of pixels whose channels are all within 2 of 255, which allows for rounding as colours are blended.
pub fn likeness(a: &RgbaImage, b: &RgbaImage) -> f64 {
    assert_eq!(a.dimensions(), b.dimensions());
    let shown = |[r, g, b, a]: [u8; 4]| [r, g, b, 255].map(|channel| u32::from(channel) * u32::from(a) / 255);
    let is_alike = |a, b| a == b || shown(a).into_iter().zip(shown(b)).all(|(a, b)| a.abs_diff(b) <= 2);
    let rows = a.chunks(a.width() as usize * 4).zip(b.chunks(a.width() as usize * 4)).filter(|(a, b)| a != b);
    let pixels = rows.flat_map(|(a, b)| a.as_chunks().0.iter().zip(b.as_chunks().0));
    1.0 - pixels.filter(|(a, b)| !is_alike(**a, **b)).count() as f64 / a.pixels().len() as f64
}

fn run_tiled(shell: &Shell, program: &str, options: &str, files: [&Path; 2]) {
    let output =
        finish(shell.program(program).env("QT_QPA_PLATFORM", "offscreen").args(options.split_whitespace()).args(files));
    assert_eq!(output.status, 0, "{files:?}: {}", output.stderr);
}

fn drawn_by_tiled(shell: &Shell, map: impl AsRef<Path>) -> RgbaImage {
    run_tiled(shell, "tmxrasterizer", "", [&shell.path(map), &shell.path("tiled.png")]);
    image::open(shell.path("tiled.png")).unwrap().into_rgba8()
}

/// `tmxrasterizer` reads no templates and draws the outlines of objects, so Tiled detaches the first and the second are hidden.
fn art_drawn_by_tiled(shell: &Shell, map: &Path) -> RgbaImage {
    if !fs::read_to_string(map).unwrap().contains("objectgroup") {
        return drawn_by_tiled(shell, map);
    }
    run_tiled(shell, "tiled", "--export-map --detach-templates", [map, &shell.path("art.tmx")]);
    let hidden = |line: &str| match line.contains(" gid=") || line.contains(" visible=") {
        true => line.to_owned(),
        false => line.replace("<object ", "<object visible=\"0\" "),
    };
    shell.write("art.tmx", &shell.read("art.tmx").lines().map(hidden).collect::<Vec<_>>().join("\n"));
    drawn_by_tiled(shell, "art.tmx")
}

fn assert_exports_show(shell: &Shell, project: &str, expected: &RgbaImage, what: &str) {
    for file in ["out.tmx", "out.tmj"] {
        shell.ok(&format!("export {project} -o {file}"));
        let share = likeness(&drawn_by_tiled(shell, file), expected);
        assert!(share >= 0.995, "{what}, as {file}: {share}");
    }
}

/// Checks the maps of the corpus's index whose paths begin with `folder`, and counts those that Tiled drew too.
fn check_maps(folder: &str) -> usize {
    let (index, mut compared) = (fs::read_to_string(corpus("maps/INDEX.tsv")).unwrap(), 0);
    for row in index.lines().map(|line| line.split('\t').collect::<Vec<_>>()).filter(|row| row[0].starts_with(folder)) {
        let (map, orientation, features, missing) = (row[0], row[2], row[6], row[7]);
        let (shell, path) = (Shell::new(), corpus("maps").join(map));
        let output = finish(shell.command("import --into game").arg(&path));
        if orientation != "orthogonal" || missing.ends_with(".tsx") {
            let cause = if orientation == "orthogonal" { missing } else { orientation };
            assert!(output.status == 1 && output.stderr.contains(cause), "{map}: {}", output.stderr);
            continue;
        }
        assert_eq!(output.status, 0, "{map}: {}", output.stderr);
        if let Some((levels, _)) = row[3].split_once(" levels") {
            assert_eq!(output.stdout.lines().count().to_string(), levels, "{map}");
        }
        let ours = rendered(&shell, "game --art-only");
        // Tiled 1.8.2 draws whole images where a later version has taken parts of them.
        if map.ends_with(".ldtk") || missing != "-" || features.contains("tile-subrect") {
            assert_exports_show(&shell, "game", &ours, map);
            continue;
        }
        let theirs = art_drawn_by_tiled(&shell, &path);
        assert!(likeness(&ours, &theirs) >= 0.995, "{map}: {}", likeness(&ours, &theirs));
        assert_exports_show(&shell, "game", &theirs, map);
        compared += 1;
    }
    compared
}

#[test]
#[ignore = "needs the corpus and Tiled"]
fn tileds_own_maps_look_the_same_here_and_after_an_export() {
    assert_eq!(check_maps("tiled/"), 14);
}

#[test]
#[ignore = "needs the corpus and Tiled"]
fn the_maps_of_a_librarys_tests_look_the_same_here_and_after_an_export() {
    assert_eq!(check_maps("rs-tiled/"), 25);
}

#[test]
#[ignore = "needs the corpus and Tiled"]
fn every_ldtk_level_imports_and_tiled_draws_the_export_as_we_do() {
    check_maps("ldtk/");
}

#[test]
#[ignore = "needs Tiled"]
fn tiled_draws_auto_tiled_templates_and_every_sort_of_art_as_we_do() {
    let shell = Shell::new();
    crate::exporting::import_busy_map(&shell);
    assert!(likeness(&rendered(&shell, "game --art-only"), &drawn_by_tiled(&shell, "busy.tmx")) >= 0.995);
    for project in ["game", "example:tower-defense", "example:dungeon"] {
        assert_exports_show(&shell, project, &rendered(&shell, &format!("{project} --art-only")), project);
    }
}
