//! Which pictures a level shows. The renderer and the exports both ask here.

mod auto_tiling;
mod picture;

pub use auto_tiling::{AutoTiler, Quarter};
pub use picture::Picture;
