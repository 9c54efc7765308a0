//! Answers with error bars: many matches between bots, and the project's stats as a table.
//!
//! A [`Study`] is one experiment under way. Its results depend on the project and the experiment alone.
//!
//! ```
//! use sandtable_content::defs::{Count, Experiment};
//! use sandtable_lab::{Control, Study};
//!
//! let source = sandtable_content::template("arena").unwrap();
//! let study = Study::new(source, &Experiment { seeds: Count(4), ..Experiment::default() })?.into();
//! Study::run(&study, &Control::default(), |_, _| Ok(()))?;
//! let study = study.into_inner().unwrap();
//! println!("{}", study.findings(&study.outcome)[0].estimate.unwrap());
//! # anyhow::Ok(())
//! ```

mod batch;
mod bench;
mod estimate;
mod expectations;
mod export;
pub mod leaves;
pub mod methods;
mod numbers;
mod outcome;
mod parallel;
pub mod report;
pub mod rows;
pub mod sheet;
mod study;
mod table;
mod tally;
pub mod text;

pub use batch::{Job, Shard};
pub use estimate::Estimate;
pub use expectations::Verdict;
pub use outcome::{Outcome, Outcomes};
pub use study::{Control, Finding, Study};
pub use tally::{Ending, Played, Tally};

/// Sizes past which an experiment is refused. `docs/limits.md` states them for users.
pub mod limits {
    /// Things that one experiment tries: points of a sweep, or pairs of a duel.
    pub const VARIANTS: usize = 50_000;
    /// Values on one axis of a sweep.
    pub const AXIS_VALUES: usize = 1000;
    pub const SEEDS: u32 = 10_000_000;
    /// Columns of a table that is imported.
    pub const COLUMNS: usize = 16_384;
}
