use super::{Color, Count};

record! {
    /// A class of cards, such as common or legendary.
    pub struct Rarity {
        /// Shown to players. Without one, the id is shown.
        pub name: String,
        /// Frames its cards.
        #[default(Color::rgb(0xf2a93c))]
        pub color: Color,
        /// Its cards are played this many levels above the team's. Levels count only where the level or the unit has a growth.
        #[schemars(range(max = 50), extend("x-slider" = 10))]
        pub extra_levels: Count,
    }
}
