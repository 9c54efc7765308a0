//! Tells the crate where the manual is, and rebuilds it when an embedded file changes.

use std::{env, path::Path};

fn main() {
    let root = env::var("CARGO_MANIFEST_DIR").expect("cargo sets this");
    // `manual` is a link, so that a packaged crate carries the pages. Git may check it out as a plain file.
    let manual = ["manual", "../docs"].map(|name| Path::new(&root).join(name)).into_iter().find(|path| path.is_dir());
    let manual = manual.expect("the manual is in the checkout");
    println!("cargo::rustc-env=SANDTABLE_MANUAL={}", manual.display());
    for path in [manual.as_path(), Path::new("art"), Path::new("sounds"), Path::new("mods"), Path::new("templates")] {
        println!("cargo::rerun-if-changed={}", path.display());
    }
}
