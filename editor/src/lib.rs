//! The Sandtable editor and its command line.
//!
//! This library is public only so that the tests and benchmarks can drive the real application.
//! Programs should use `sandtable-content`, `sandtable-sim` and `sandtable-render`.

pub mod actions;
pub mod allocator;
mod app;
mod audio;
mod bars;
mod card_face;
mod circuit;
pub mod cli;
mod definitions;
mod dialogs;
pub mod document;
mod dropping;
mod echo;
mod editor;
pub mod files;
mod focus;
mod generators;
mod graphs;
mod guide;
mod jobs;
mod keys;
mod lab;
mod miniature;
mod notices;
pub mod origin;
mod panels;
mod play;
mod preferences;
mod presets;
mod prompts;
mod start;
mod theme;
mod thumbnails;
mod tools;
mod viewport;
mod widgets;
mod window;

pub use app::App;
pub use panels::manual;
