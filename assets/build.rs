//! Rebuilds the crate when an embedded file changes.

fn main() {
    for folder in ["art", "sounds", "mods", "templates"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
