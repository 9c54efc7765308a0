use std::collections::BTreeMap;

use super::{Amount, ArtName, Color, Pixels, Properties, Seconds, TileId};
use crate::tiles::SheetCell;

record! {
    /// Pictures to paint with, from a sheet or from loose images. Each can be given the meaning of a tile.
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
        /// Draws each picture at its own size, against the level's cell pixels, from the bottom left of its cell. Otherwise it fills its cell.
        pub own_size: bool,
        /// Moves pictures that are drawn at their own size, by this many pixels.
        #[schemars(inner(range(min = -8192, max = 8192)))]
        pub offset: [i32; 2],
        /// What is known about single pictures, by `column,row`. The palette edits this.
        #[schemars(with = "BTreeMap<String, SheetTile>", extend("x-hidden" = true, "x-keys" = "cell"))]
        pub tiles: BTreeMap<SheetCell, SheetTile>,
        /// Values of your own, which exports carry.
        pub properties: Properties,
    }
}

record! {
    /// One picture of a tileset.
    pub struct SheetTile {
        /// The tile whose meaning it has. Without one it is decoration, and the layer below decides.
        #[schemars(extend("x-hidden" = true))]
        pub means: Option<TileId>,
        /// The tiles that its parts show. Painting such a tile picks among the pictures that are marked with it.
        #[schemars(extend("x-hidden" = true))]
        pub marks: Marks,
        /// How often auto-tiling picks it, among pictures that fit equally well.
        #[default(Amount(1.0))]
        #[schemars(extend("x-slider" = 4))]
        pub weight: Amount,
        /// Pictures of this tileset that are shown in turn in its place.
        pub frames: Vec<Frame>,
        /// A picture of its own, in place of a part of the sheet.
        pub image: Option<ArtName>,
        /// Uses only a part of its own picture.
        pub crop: Option<Crop>,
        /// What it is to a game that reads an export.
        pub class: String,
        /// Values of your own, which exports carry.
        pub properties: Properties,
    }
}

record! {
    /// One step of an animation.
    pub struct Frame {
        /// The column and row of the picture to show.
        pub picture: [u16; 2],
        /// How long it is shown.
        #[default(Seconds(0.2))]
        #[schemars(range(min = 0.001), extend("x-slider" = 1))]
        pub time: Seconds,
    }
}

record! {
    /// A rectangle of an image.
    pub struct Crop {
        /// Its top left corner.
        pub at: [Pixels; 2],
        /// Its width and height.
        #[default([Pixels(32); 2])]
        #[schemars(inner(range(min = 1)))]
        pub size: [Pixels; 2],
    }
}

record! {
    /// The tile that each part of a picture shows.
    pub struct Marks {
        /// The top left corner.
        pub top_left: Option<TileId>,
        /// The top edge.
        pub top: Option<TileId>,
        /// The top right corner.
        pub top_right: Option<TileId>,
        /// The left edge.
        pub left: Option<TileId>,
        /// The middle.
        pub centre: Option<TileId>,
        /// The right edge.
        pub right: Option<TileId>,
        /// The bottom left corner.
        pub bottom_left: Option<TileId>,
        /// The bottom edge.
        pub bottom: Option<TileId>,
        /// The bottom right corner.
        pub bottom_right: Option<TileId>,
    }
}

impl Marks {
    /// The fields, in reading order.
    pub const NAMES: [&str; 9] =
        ["top_left", "top", "top_right", "left", "centre", "right", "bottom_left", "bottom", "bottom_right"];
    pub const CENTRE: usize = 4;
    pub const CORNERS: [usize; 4] = [0, 2, 6, 8];
    pub const EDGES: [usize; 4] = [1, 3, 5, 7];

    /// In the order of [`Self::NAMES`].
    pub fn all(&self) -> [Option<&crate::Id>; 9] {
        let Self { top_left, top, top_right, left, centre, right, bottom_left, bottom, bottom_right } = self;
        [top_left, top, top_right, left, centre, right, bottom_left, bottom, bottom_right].map(Option::as_deref)
    }

    pub fn all_mut(&mut self) -> [&mut Option<TileId>; 9] {
        let Self { top_left, top, top_right, left, centre, right, bottom_left, bottom, bottom_right } = self;
        [top_left, top, top_right, left, centre, right, bottom_left, bottom, bottom_right]
    }
}

impl From<[u16; 2]> for SheetCell {
    fn from([column, row]: [u16; 2]) -> Self {
        Self { column, row }
    }
}

impl Tileset {
    /// Loose images have no sheet, so they are laid out in rows of this many.
    pub const LOOSE_COLUMNS: u32 = 8;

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

    /// The picture that stands for `cell` at a time in seconds, and how long it has left if it is animated.
    pub fn frame_at(&self, cell: SheetCell, time: f64) -> (SheetCell, Option<f64>) {
        let frames = self.tiles.get(&cell).map_or(&[][..], |tile| &tile.frames);
        let mut left = -(time % frames.iter().map(|frame| frame.time.0).sum::<f64>());
        let shown = frames.iter().find(|frame| {
            left += frame.time.0;
            left > 0.0
        });
        shown.map_or((cell, None), |frame| (frame.picture.into(), Some(left)))
    }
}
