use super::{Amount, ArtName, Effect, ResourceId};

record! {
    /// Something that a team pays for and plays at a point: a troop, a tower or a spell.
    pub struct Card {
        /// Shown to players. Without one, the id is shown.
        pub name: String,
        /// The price.
        #[default(Amount(3.0))]
        #[schemars(extend("x-slider" = 10))]
        pub cost: Amount,
        /// What the price is paid in. Without one, the card is free.
        pub resource: Option<ResourceId>,
        /// Where it may be played.
        pub placement: Placement,
        /// What happens where it is played.
        #[schemars(extend("x-starter" = [{"area": {}}]))]
        pub effects: Vec<Effect>,
        /// Its picture in the hand. Without one, it shows the first unit that it spawns.
        pub image: Option<ArtName>,
        /// Shown when a player points at it.
        #[schemars(extend("format" = "prose"))]
        pub description: String,
    }
}

choice! {
    /// Where a card may be played.
    #[derive(Copy, Default)]
    pub enum Placement {
        /// On any cell that is not solid.
        #[default]
        OpenGround,
        /// In the middle of a buildable cell that no pinned unit stands on.
        BuildableCell,
        /// Anywhere on the map.
        Anywhere,
    }
}
