//! The templates, example mods, art and sounds that are built into Sandtable.

use include_dir::{Dir, include_dir};

static ART: Dir = include_dir!("$CARGO_MANIFEST_DIR/art");
static SOUNDS: Dir = include_dir!("$CARGO_MANIFEST_DIR/sounds");
static MODS: Dir = include_dir!("$CARGO_MANIFEST_DIR/mods");
static TEMPLATES: Dir = include_dir!("$CARGO_MANIFEST_DIR/templates");

/// A file's path within a project, and its bytes.
pub type File = (String, &'static [u8]);

pub fn template_names() -> impl Iterator<Item = &'static str> {
    TEMPLATES.dirs().filter_map(|template| template.path().to_str())
}

/// The files of a template. Every template comes with all of the art and sounds.
pub fn template(name: &str) -> Option<Vec<File>> {
    let mut files = Vec::new();
    collect(TEMPLATES.dirs().find(|template| template.path().as_os_str() == name)?, "", &mut files);
    collect(&ART, "art/", &mut files);
    collect(&SOUNDS, "sounds/", &mut files);
    Some(files)
}

pub fn mod_names() -> impl Iterator<Item = &'static str> {
    MODS.dirs().filter_map(|example| example.path().to_str())
}

/// The files of an example mod.
pub fn example_mod(name: &str) -> Option<Vec<File>> {
    let mut files = Vec::new();
    collect(MODS.dirs().find(|example| example.path().as_os_str() == name)?, "", &mut files);
    Some(files)
}

fn collect(folder: &Dir<'static>, prefix: &str, files: &mut Vec<File>) {
    let name = |path: &std::path::Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    files.extend(folder.files().map(|file| (format!("{prefix}{}", name(file.path())), file.contents())));
    for inner in folder.dirs() {
        collect(inner, &format!("{prefix}{}/", name(inner.path())), files);
    }
}
