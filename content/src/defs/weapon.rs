use super::{Count, Effect, Filter, Seconds, Tiles};

record! {
    /// Picks a target and runs effects on it, again and again.
    pub struct Weapon {
        /// How far it reaches, from the unit's edge to the target's.
        #[default(Tiles(3.0))]
        pub range: Tiles,
        /// Time from one attack to the next.
        #[default(Seconds(1.0))]
        #[schemars(extend("x-slider" = 5))]
        pub cooldown: Seconds,
        /// The part of the cooldown that needs a target in range. The rest loads at any time.
        #[schemars(extend("x-slider" = 5))]
        pub wind_up: Seconds,
        /// What an attack does to its target.
        #[schemars(extend("x-starter" = [{"damage": {}}]))]
        pub effects: Vec<Effect>,
        /// A unit that can move walks up to targets that are this near.
        pub sight: Tiles,
        /// What it can attack.
        pub targets: Filter,
        /// The finer points of how it picks targets and strikes.
        pub handling: Handling,
    }
}

record! {
    /// The finer points of how a weapon picks targets and strikes.
    pub struct Handling {
        /// It cannot attack what is nearer than this.
        pub min_range: Tiles,
        /// The unit stands still while it has a target in range.
        #[default(true)]
        pub stops_to_attack: bool,
        /// It keeps a target that is in range. Otherwise it always turns to the nearest.
        #[default(true)]
        pub locks_on: bool,
        /// A wind-up that has begun goes on even if the target comes nearer than the least range.
        pub commits: bool,
        /// It aims only at the target of the unit's first weapon.
        pub shares_target: bool,
        /// Each attack also hits the nearest others in range, up to this many in all.
        #[default(Count(1))]
        #[schemars(range(min = 1, max = 1000), extend("x-slider" = 10))]
        pub targets_at_once: Count,
        /// With too few targets, the spare blows hit the main one.
        pub repeats_spare_blows: bool,
        /// It is loaded when its unit enters.
        #[default(true)]
        pub preloaded: bool,
        /// A wind-up that is broken off loses the load too.
        pub loses_load: bool,
        /// As a wind-up begins, the unit darts at its target for this long, and back for as long.
        #[schemars(extend("x-slider" = 1))]
        pub lunge: Seconds,
    }
}
