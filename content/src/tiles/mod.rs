//! Tile layers. They are dense, so they are stored apart from the tree of values.

mod layer;
mod paint;
mod rows;
mod stamp;
pub(crate) mod text;

pub use layer::{BAND_ROWS, Cell, Slot, TileLayer};
pub(crate) use paint::around_both;
pub use paint::{CellSet, Form, Ink, Motion, Pattern, Stroke, cells_on_line};
pub use stamp::{Flips, SheetCell, Stamp, TileRef};
