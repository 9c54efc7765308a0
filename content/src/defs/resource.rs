use super::{Amount, Color};

record! {
    /// A number that each team keeps, such as elixir, gold or lives.
    pub struct Resource {
        /// Shown to players. Without one, the id is shown.
        pub name: String,
        /// What a team holds when the match begins.
        pub start: Amount,
        /// The most that a team can hold. Anything gained past it is wasted.
        pub cap: Option<Amount>,
        /// Gained every second.
        #[schemars(extend("x-unit" = "/s", "x-slider" = 5))]
        pub regeneration: Amount,
        /// The colour of its bar.
        #[default(Color::rgb(0xc76bf0))]
        pub color: Color,
    }
}
