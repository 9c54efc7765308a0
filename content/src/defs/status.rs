use super::{Color, Factor, HitPoints};

record! {
    /// A passing state of a unit, such as slowed, poisoned or enraged.
    pub struct Status {
        /// Shown to players. Without one, the id is shown.
        pub name: String,
        /// Multiplies walking speed. At 0 the unit cannot walk.
        #[default(Factor(1.0))]
        pub speed: Factor,
        /// Multiplies how fast weapons work. At 0 the unit cannot attack.
        #[default(Factor(1.0))]
        pub attack_rate: Factor,
        /// Health lost every second.
        #[schemars(extend("x-unit" = "HP/s", "x-slider" = 200))]
        pub damage: HitPoints,
        /// The colour of the ring around a unit that has it.
        #[default(Color::rgb(0x8fd8ff))]
        pub color: Color,
    }
}
