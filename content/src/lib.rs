//! What a designer writes: definitions, levels, their files and the checks on them.
//!
//! A [`Source`] is the project as it was typed, sparse and possibly wrong. Edits address it by
//! [`FieldPath`]. [`Resolved`] turns it into a typed [`Project`] and a list of [`Problem`]s. A [`Pack`] is
//! a project in one file, and a [`Builder`] makes one from the typed definitions in [`defs`].
//!
//! What is documented here is the stable API. The rest is public only for Sandtable's own crates, and may change.

#[doc(hidden)]
pub mod art;
mod builder;
mod checks;
pub mod defs;
mod embedded;
#[doc(hidden)]
pub mod export;
#[doc(hidden)]
pub mod fields;
mod flags;
mod folder;
mod generation;
#[doc(hidden)]
pub mod graph;
mod id;
#[doc(hidden)]
pub mod import;
mod kind;
#[doc(hidden)]
pub mod layout;
pub mod limits;
mod locator;
mod pack;
mod parallel;
mod path;
mod problem;
mod project;
mod resolve;
mod ron;
mod shared;
mod shop;
pub mod sound;
mod source;
mod suggest;
mod template;
mod text;
mod tiled;
#[doc(hidden)]
pub mod tiles;

pub use builder::{Builder, Definition, Nameable, Ref};
pub use folder::FileError;
pub use id::Id;
pub use kind::Kind;
pub use pack::{Pack, PackError};
pub use path::FieldPath;
pub use problem::{Problem, Severity};
pub use project::{Project, Table};
pub use resolve::Resolved;
pub use source::{EditError, Source};
pub use template::template;

#[doc(hidden)]
pub use self::{
    embedded::EmbeddedFiles,
    flags::{FlagRole, FlagUse},
    folder::{Autosave, Conflict, Folder, Outside, replace_file},
    kind::DefKey,
    resolve::Usage,
    source::{Change, IMAGE_EXTENSIONS, LayerKey, ModChange, Provenance, SOUND_EXTENSIONS},
    suggest::did_you_mean,
    text::{numbered_lines, read_bytes, read_text, read_text_at_most, require_at_most},
};
