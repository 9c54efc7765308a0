//! Tells the crate where the manual is.

use std::{env, path::Path};

fn main() {
    let root = env::var("CARGO_MANIFEST_DIR").expect("cargo sets this");
    // `manual` is a link, so that a packaged crate carries the pages. Git may check it out as a plain file.
    let manual = ["manual", "../docs"].map(|name| Path::new(&root).join(name)).into_iter().find(|path| path.is_dir());
    println!("cargo::rustc-env=SANDTABLE_MANUAL={}", manual.expect("the manual is in the checkout").display());
    println!("cargo::rerun-if-changed=pictures");
}
