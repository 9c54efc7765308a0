use std::collections::BTreeMap;

use super::{ArtName, Color, Factor, Pixels, TileId};
use crate::tiles::SheetCell;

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
        /// A picture that fills the cell.
        pub image: Option<ArtName>,
        /// Fills the cell, or tints the picture.
        #[default(Color::WHITE)]
        pub color: Color,
    }
}

record! {
    /// A sheet of pictures to paint with. Each can be given the meaning of a tile.
    pub struct Tileset {
        /// Shown in the palette. Without one, the id is shown.
        pub name: String,
        /// The sheet.
        pub image: Option<ArtName>,
        /// The width and height of one picture.
        #[default([Pixels(32); 2])]
        #[schemars(inner(range(min = 1)))]
        pub tile_size: [Pixels; 2],
        /// The border around the whole sheet.
        #[schemars(extend("x-slider" = 8))]
        pub margin: Pixels,
        /// The gap between pictures.
        #[schemars(extend("x-slider" = 8))]
        pub spacing: Pixels,
        /// A colour of the sheet that is drawn as clear.
        pub transparent: Option<Color>,
        /// What is known about single pictures, by `column,row`. The palette edits this.
        #[schemars(with = "BTreeMap<String, SheetTile>", extend("x-hidden" = true, "x-keys" = "cell"))]
        pub tiles: BTreeMap<SheetCell, SheetTile>,
    }
}

record! {
    /// One picture of a tileset.
    pub struct SheetTile {
        /// The tile whose meaning it has. Without one it is decoration, and the layer below decides.
        pub means: Option<TileId>,
        /// A picture of its own, in place of a part of the sheet.
        pub image: Option<ArtName>,
    }
}

impl Tileset {
    /// Where a picture lies in the sheet, in pixels: left, top, width and height.
    pub fn part(&self, cell: SheetCell) -> [u32; 4] {
        let [width, height] = self.tile_size.map(|side| side.0);
        let start = |index: u16, side: u32| self.margin.0 + u32::from(index) * (side + self.spacing.0);
        [start(cell.column, width), start(cell.row, height), width, height]
    }

    /// How many columns and rows of pictures fit in a sheet of this many pixels.
    pub fn grid(&self, sheet: [u32; 2]) -> [u32; 2] {
        [0, 1].map(|axis| {
            sheet[axis].saturating_sub(self.margin.0).saturating_add(self.spacing.0)
                / (self.tile_size[axis].0.saturating_add(self.spacing.0)).max(1)
        })
    }
}
