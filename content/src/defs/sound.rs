use super::{Share, SoundName};

record! {
    /// Plays a sound. It has no bearing on play.
    pub struct PlaySound {
        /// A file from the project's sounds.
        pub sound: SoundName,
        /// At 1 it is as loud as the file.
        #[default(Share(1.0))]
        pub volume: Share,
    }
}

record! {
    /// What is heard of a unit.
    pub struct UnitSounds {
        /// When it comes onto the map, and when it is upgraded.
        pub enter: Option<SoundName>,
        /// When it hurts another unit.
        pub hit: Option<SoundName>,
        /// When it dies, or is picked up.
        pub death: Option<SoundName>,
    }
}

record! {
    /// What is heard of the match as a whole.
    pub struct LevelSounds {
        /// When a wave begins.
        pub wave: Option<SoundName>,
        /// When a unit leaves by an exit.
        pub exit: Option<SoundName>,
        /// When a node is captured.
        pub capture: Option<SoundName>,
        /// When two bodies meet faster than the hard hit speed. The faster, the louder.
        pub hard_hit: Option<SoundName>,
        /// When the match ends.
        pub end: Option<SoundName>,
    }
}
