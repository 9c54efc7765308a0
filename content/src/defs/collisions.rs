use super::{Count, Share, Speed};

record! {
    /// How bodies push each other.
    pub struct Collisions {
        /// When off, units pass through each other. Walls still stop them.
        #[default(true)]
        pub enabled: bool,
        /// When off, units pass through those of neutral teams.
        #[default(true)]
        pub neutrals_block: bool,
        /// How much of the overlap between two bodies is removed in one tick.
        #[default(Share(0.5))]
        pub separation: Share,
        /// Times that pushes are worked out in each tick. More keep a packed crowd apart, and fewer play faster.
        #[default(Count(4))]
        #[schemars(range(min = 1, max = 16), extend("x-slider" = 16))]
        pub substeps: Count,
        /// Bodies that meet faster than this show a flash. It has no bearing on play.
        #[default(Speed(1.5))]
        pub hard_hit_speed: Speed,
    }
}
