use super::{Effect, Seconds, Tiles, UnitId};

record! {
    /// Makes a unit something that a hero takes, or fills by standing near. Nothing can hit it.
    pub struct Pickup {
        /// How near a hero must be, from edge to edge.
        #[default(Tiles(0.5))]
        #[schemars(extend("x-slider" = 5))]
        pub reach: Tiles,
        /// How long a hero must be that near, in all. At 0 it is taken at once.
        pub fill_time: Seconds,
        /// It empties again, as fast as it fills, while no hero is near.
        pub empties: bool,
        /// What then happens to the hero, for the hero's team.
        #[schemars(extend("x-starter" = [{"heal": {}}]))]
        pub effects: Vec<Effect>,
        /// What takes its place, such as a pinned body that blocks enemies. Without this it is gone.
        pub becomes: Option<UnitId>,
    }
}
