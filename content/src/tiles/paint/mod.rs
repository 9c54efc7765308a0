//! What the painting tools are made of: sets of cells, shapes, patterns and strokes.

mod cells;
mod copying;
mod layer;
mod motion;
mod pattern;
mod shapes;
mod stroke;

pub use cells::CellSet;
pub(crate) use cells::around_both;
pub use motion::Motion;
pub use pattern::Pattern;
pub use shapes::{Form, cells_on_line};
pub use stroke::{Ink, Stroke};
