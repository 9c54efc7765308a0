use super::{Color, Effect, Factor, HitPoints};

record! {
    /// A passing state of a unit, such as slowed, stunned, enraged or cursed.
    pub struct Status {
        /// Shown to players. Without one, the id is shown.
        pub name: String,
        /// Multiplies walking speed.
        #[default(Factor(1.0))]
        pub speed: Factor,
        /// Multiplies how fast weapons work. At 0 the unit cannot attack.
        #[default(Factor(1.0))]
        pub attack_rate: Factor,
        /// Multiplies how fast its spawner and its repeating abilities work.
        #[default(Factor(1.0))]
        pub spawn_rate: Factor,
        /// Health lost every second.
        #[schemars(extend("x-unit" = "HP/s", "x-slider" = 200))]
        pub damage: HitPoints,
        /// Stops the unit and empties its weapons. Its spawner waits, and then goes on from where it was.
        pub stuns: bool,
        /// Who can get at the unit.
        pub presence: Presence,
        /// A flier counts as being on the ground.
        pub grounds: bool,
        /// The unit's blows need no wind-up.
        pub strikes_at_once: bool,
        /// Added to each of the unit's attacks, for the team that gave the status.
        pub on_attack: Vec<Effect>,
        /// What happens where the unit dies, for the team that gave the status. This makes a curse.
        pub on_death: Vec<Effect>,
        /// The colour of the ring around a unit that has it.
        #[default(Color::rgb(0x8fd8ff))]
        pub color: Color,
    }
}

choice! {
    /// Who can get at a unit. One that is not in plain sight does not collide either.
    #[derive(Copy, Default, Eq, PartialOrd, Ord)]
    pub enum Presence {
        /// Everyone.
        #[default]
        InSight,
        /// Weapons and straight shots pass it by, but areas touch it.
        Invisible,
        /// Only areas that reach the hidden touch it.
        Hidden,
        /// Nothing touches it.
        Untouchable,
    }
}
