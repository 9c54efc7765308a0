use super::{Amount, Count, TileId};

record! {
    /// Fills a layer with tiles that are drawn by weight, and never closes a route.
    pub struct Generator {
        /// The same seed always gives the same map.
        #[default(Count(1))]
        #[schemars(extend("x-slider" = 999))]
        pub seed: Count,
        /// Open ground for the cells where a solid tile would be in the way. Without one, they are left empty.
        pub fallback: Option<TileId>,
        /// Each cell is drawn from these by weight.
        #[schemars(extend("x-starter" = [{}]))]
        pub tiles: Vec<WeightedTile>,
    }
}

record! {
    /// One kind of tile on a generated layer.
    pub struct WeightedTile {
        /// What is laid.
        pub tile: TileId,
        /// Its odds, against the other tiles of the layer.
        #[default(Amount(1.0))]
        #[schemars(extend("x-slider" = 10))]
        pub weight: Amount,
    }
}
