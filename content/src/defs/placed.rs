//! What is placed at a point of a level.

use super::{Patrol, Point, Properties, ResourceId, TeamId, Tiles, UnitId};

record! {
    /// A unit that is there from the start.
    pub struct PlacedUnit {
        /// What it is.
        pub unit: UnitId,
        /// Whose it is.
        pub team: TeamId,
        /// Where its centre is.
        #[schemars(extend("x-place" = true))]
        pub at: Point,
        /// The round that it walks when it has nothing to attack, in place of its goal.
        pub patrol: Option<Patrol>,
        /// Values of your own, which exports carry.
        pub properties: Properties,
    }
}

record! {
    /// A place where waves come in.
    pub struct Spawnpoint {
        /// Where it is.
        #[schemars(extend("x-place" = true))]
        pub at: Point,
        /// Units appear at random within this distance.
        #[default(Tiles(0.25))]
        #[schemars(extend("x-slider" = 4))]
        pub scatter: Tiles,
        /// Units appear this far from an enemy hero instead, on open ground, while there is one.
        #[schemars(extend("x-slider" = 30, "x-starter" = 14))]
        pub ring_around_hero: Option<Tiles>,
        /// Labels by which a wave can choose it.
        pub tags: Vec<String>,
        /// Values of your own, which exports carry.
        pub properties: Properties,
    }
}

record! {
    /// A cell where units that head for an exit leave the map.
    pub struct Exit {
        /// Where it is.
        #[schemars(extend("x-place" = true))]
        pub at: Point,
        /// The enemies of a unit that leaves here lose its exit cost in this resource.
        pub drains: Option<ResourceId>,
        /// The cost is for each 100 HP that the unit has left, before level scaling.
        pub by_health: bool,
        /// Values of your own, which exports carry.
        pub properties: Properties,
    }
}
