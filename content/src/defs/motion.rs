use super::{Effect, Seconds, Speed, Tiles};

record! {
    /// Throws a unit away from the blow. Meanwhile it neither walks, attacks nor collides.
    pub struct Knockback {
        /// How far.
        #[default(Tiles(1.0))]
        #[schemars(extend("x-slider" = 5))]
        pub distance: Tiles,
        /// How long that takes.
        #[default(Seconds(0.5))]
        #[schemars(extend("x-slider" = 2))]
        pub duration: Seconds,
        /// Throws a steadfast unit too.
        pub irresistible: bool,
    }
}

record! {
    /// Moves a unit toward the blow at once, but never past it. The unit goes on with what it was doing.
    pub struct Pull {
        /// How far.
        #[default(Tiles(0.2))]
        #[schemars(extend("x-slider" = 3))]
        pub distance: Tiles,
        /// The distance is divided by the unit's mass.
        pub by_mass: bool,
    }
}

record! {
    /// The acting unit rushes to where it would touch its target, passing through other units.
    pub struct Dash {
        /// How fast.
        #[default(Speed(15.0))]
        #[schemars(range(min = 0.01), extend("x-slider" = 30))]
        pub speed: Speed,
        /// It takes this long instead, whatever the distance.
        #[schemars(extend("x-slider" = 2))]
        pub duration: Option<Seconds>,
        /// Nothing touches it on the way.
        pub untouchable: bool,
        /// What happens to its target when it arrives.
        #[schemars(extend("x-starter" = [{"damage": {}}]))]
        pub then: Vec<Effect>,
        /// How long it then stands idle.
        #[schemars(extend("x-slider" = 2))]
        pub recovery: Seconds,
    }
}

record! {
    /// The acting unit stands and reels in its target until they touch. A pinned target stays put.
    pub struct Drag {
        /// How fast.
        #[default(Speed(12.0))]
        #[schemars(range(min = 0.01), extend("x-slider" = 30))]
        pub speed: Speed,
        /// What then happens to the target.
        pub then: Vec<Effect>,
    }
}
