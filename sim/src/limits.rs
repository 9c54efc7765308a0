//! Sizes at which a run is halted rather than left to eat the machine.

/// Units alive or waiting to enter.
pub const UNITS: usize = 500_000;
/// Shots in flight.
pub const SHOTS: usize = 500_000;
/// Effects run in one tick. Areas within areas multiply.
pub const EFFECTS_PER_TICK: u32 = 20_000_000;
/// The highest wave number that a match can skip to.
pub const SKIPPED_WAVES: u32 = 100_000;
/// The units of one team on one spot, times those that may search among them. Each search must look at the whole pile.
pub const PILE_SEARCHES: usize = 100_000_000;
/// Targets that weapons weigh in one tick, as when a whole army has another in sight that it cannot hit.
pub const TARGETS_PER_TICK: usize = 200_000_000;
