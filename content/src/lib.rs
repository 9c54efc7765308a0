//! What a designer writes: definitions, levels, their files and the checks on them.
//!
//! A [`Source`] is the project as it was typed, sparse and possibly wrong. Edits address it by
//! [`FieldPath`]. [`Resolved`] turns it into a typed [`Project`] and a list of [`Problem`]s.

pub mod art;
mod builder;
mod checks;
pub mod defs;
mod embedded;
pub mod export;
pub mod fields;
mod flags;
mod folder;
mod generation;
pub mod graph;
mod id;
pub mod import;
mod kind;
pub mod layout;
pub mod limits;
mod pack;
mod path;
mod problem;
mod project;
mod resolve;
mod ron;
mod shop;
pub mod sound;
mod source;
mod suggest;
mod template;
mod text;
mod tiled;
pub mod tiles;

pub use builder::{Builder, Definition, Nameable, Ref};
pub use embedded::EmbeddedFiles;
pub use flags::{FlagRole, FlagUse};
pub use folder::{ArtNews, ArtWatch, FileError, Folder};
pub use id::Id;
pub use kind::{DefKey, Kind};
pub use pack::{Pack, PackError};
pub use path::FieldPath;
pub use problem::{Problem, Severity};
pub use project::{Project, Table};
pub use resolve::{Resolved, Usage};
pub use source::{Change, EditError, IMAGE_EXTENSIONS, LayerKey, ModChange, Provenance, SOUND_EXTENSIONS, Source};
pub use suggest::did_you_mean;
pub use template::template;
pub use text::{numbered_lines, read_bytes, read_text};
