//! Sizes at which a run is halted rather than left to eat the machine.

/// Units alive or waiting to enter.
pub const UNITS: usize = 500_000;
/// Shots in flight.
pub const SHOTS: usize = 500_000;
/// Effects run in one tick. Areas within areas multiply.
pub const EFFECTS_PER_TICK: u32 = 20_000_000;
/// The highest wave number that a match can skip to.
pub const SKIPPED_WAVES: u32 = 100_000;
