use super::{Amount, ArtName, Count, Effect, ResourceId, Seconds};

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
        /// What happens where it is played. All but the later troops happens once: with the first, or when a digger arrives.
        #[schemars(extend("x-starter" = [{"area": {}}]))]
        pub effects: Vec<Effect>,
        /// It is never dealt: it stays on offer beside the hand, as in a shop.
        pub always_on_offer: bool,
        /// Its class, which frames it and can raise its level.
        pub rarity: Option<super::RarityId>,
        /// Time from one of its troops to the next, in place of the level's.
        #[schemars(extend("x-slider" = 1))]
        pub stagger: Option<Seconds>,
        /// Other forms. The first for which the team holds enough, before paying, is played instead.
        pub variants: Vec<Variant>,
        /// It repeats the team's last other card instead, and is never among the first cards dealt.
        pub mirror: Option<Mirror>,
        /// Its picture in the hand. Without one, it shows the first unit that it spawns.
        pub image: Option<ArtName>,
        /// Heard when it is played.
        pub sound: Option<super::SoundName>,
        /// Shown when a player points at it.
        #[schemars(extend("format" = "prose"))]
        pub description: String,
    }
}

choice! {
    /// Where a card may be played.
    #[derive(Copy, Default)]
    pub enum Placement {
        /// On any cell that is not solid, and not in a closed region.
        #[default]
        OpenGround,
        /// In the team's deploy regions, or on any open ground if the level gives it none.
        OwnSide,
        /// In the middle of a buildable cell that no pinned unit stands on.
        BuildableCell,
        /// Anywhere on the map.
        Anywhere,
    }
}

record! {
    /// Another form of a card.
    pub struct Variant {
        /// The least that the team must hold of the card's resource.
        #[default(Amount(6.0))]
        #[schemars(extend("x-slider" = 10))]
        pub needs: Amount,
        /// Its price, in place of the card's.
        #[schemars(extend("x-slider" = 10))]
        pub cost: Option<Amount>,
        /// What happens, in place of the card's effects.
        #[schemars(extend("x-starter" = [{"spawn": {}}]))]
        pub effects: Vec<Effect>,
    }
}

record! {
    /// Repeats the last other card, in the form that it had. The price is that card's plus this one's, up to the resource's cap.
    pub struct Mirror {
        /// How many levels stronger the copy is.
        #[default(Count(1))]
        #[schemars(range(max = 50), extend("x-slider" = 5))]
        pub extra_levels: Count,
    }
}
