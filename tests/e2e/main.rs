//! Sandtable as its users meet it: the binary on a command line, and the editor under a mouse.

mod arena;
mod arranging;
mod beside_tiled;
mod binary;
mod command_line;
mod corpus;
mod driver;
mod dungeons;
mod editing;
mod events;
mod exporting;
mod finding;
mod flow;
mod generating;
mod graphs;
mod heroes;
mod lab;
mod layers;
mod manual;
mod mazes;
mod packs;
mod painting;
mod pictures;
mod playtest;
mod replays;
mod stats;
mod tilesets;
mod time_machine;
mod towers;
mod undoing;
mod waves;
mod whole_loop;
#[cfg(target_os = "linux")]
mod window;
