//! The past of a match: going back to it, measuring it, playing it again another way, and proving it.

mod heat;
mod log;
mod recipe;
mod record;
mod replay;
mod series;
mod spread;
mod tally;
mod timeline;

pub use heat::{Heat, HeatKind};
pub use log::Log;
pub use recipe::Recipe;
pub use record::{Ending, Mark, Record};
pub use replay::{Fingerprints, RULES_VERSION, Replay, ReplayError, Verdict};
pub use series::Series;
pub use spread::Spread;
pub use tally::{Tally, Totals};
pub use timeline::Timeline;
