//! The numbers by which the simulation names things and times.

use std::ops::{Add, Sub};

use serde::{Deserialize, Serialize};

/// A dense index into one of the rules' catalogs.
pub trait Key: Copy {
    fn new(index: usize) -> Self;
    fn index(self) -> usize;
}

macro_rules! keys {
    ($($(#[$doc:meta])* $name:ident($inner:ty);)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
        pub struct $name($inner);

        impl $name {
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl Key for $name {
            fn new(index: usize) -> Self {
                Self(index as $inner)
            }
            fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

keys! {
    UnitKind(u32);
    CardKind(u32);
    WaveKind(u32);
    BuildingKind(u32);
    ResourceKind(u32);
    StatusKind(u32);
    GrowthKind(u32);
    FlagKind(u32);
    /// One of the level's rooms.
    Room(u32);
    /// One of the units that are placed in the level.
    Placed(u32);
    /// One of the level's teams.
    Team(u8);
}

/// One of the level's logic blocks. Every unit has room for one, so an optional one must be no larger.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Block(std::num::NonZeroU32);

impl Key for Block {
    fn new(index: usize) -> Self {
        Self(std::num::NonZeroU32::MIN.saturating_add(index as u32))
    }
    fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

/// One unit, for as long as the match lasts. Ids rise in the order in which units enter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct UnitId(pub u32);

/// A length of time, or a moment counted from the start of the match.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Ticks(pub u32);

impl Ticks {
    /// The same time in a match with other rules.
    pub fn converted(self, from: &crate::Rules, to: &crate::Rules) -> Self {
        Self((u64::from(self.0) * u64::from(to.tick_rate) / u64::from(from.tick_rate)).min(u32::MAX.into()) as u32)
    }

    pub const NEVER: Self = Self(u32::MAX);

    /// Rounds up, but not for the last digit's error: 0.15 s at 20 ticks a second is 3 ticks.
    pub fn rounded_up(ticks: f64) -> Self {
        Self((ticks - 1e-6).ceil() as u32)
    }
}

impl Add for Ticks {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl Sub for Ticks {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

/// A set of teams.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Teams(u64);

impl Teams {
    pub fn only(team: Team) -> Self {
        Self(1 << team.0)
    }

    pub fn contains(self, team: Team) -> bool {
        self.0 >> team.0 & 1 == 1
    }

    pub fn iter(self) -> impl Iterator<Item = Team> {
        set_bits(self.0).map(Team::new)
    }
}

impl FromIterator<Team> for Teams {
    fn from_iter<I: IntoIterator<Item = Team>>(teams: I) -> Self {
        Self(teams.into_iter().fold(0, |bits, team| bits | 1 << team.0))
    }
}

/// The numbers of the bits that are set, from the lowest.
#[inline(always)]
pub(crate) fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = std::num::NonZeroU64::new(bits)?.trailing_zeros();
        bits &= bits - 1;
        Some(lowest as usize)
    })
}
