use super::{ArtName, Color, Factor, TileId};

record! {
    /// A kind of ground: what it means to units, and how it looks when painted.
    pub struct Tile {
        /// Shown in the palette. Without one, the id is shown.
        pub name: String,
        /// Units on the ground cannot enter it.
        pub solid: bool,
        /// Towers can be built on it.
        #[default(true)]
        pub buildable: bool,
        /// Multiplies the speed of units that walk on it. Routes prefer fast ground.
        #[default(Factor(1.0))]
        #[schemars(range(min = 0.01, max = 100))]
        pub speed: Factor,
        /// Makes routes avoid it, without slowing anyone.
        #[default(Factor(1.0))]
        #[schemars(range(min = 0.1, max = 100), extend("x-slider" = 20))]
        pub route_cost: Factor,
        /// A picture that fills the cell. Pictures of a tileset that are marked with this tile take its place on the map.
        pub image: Option<ArtName>,
        /// Fills the cell, or tints the picture.
        #[default(Color::WHITE)]
        pub color: Color,
        /// If it is auto-tiled, it runs up to these tiles with no edge, as a river does to a bridge.
        pub joins: Vec<TileId>,
    }
}
