//! A level's art that is not in cells.

use glam::DVec2;

use super::{ArtName, Color, Degrees, Point, Properties, Share, Tiles, TilesetId};

record! {
    /// A picture of a tileset at any place, size and angle. It has no bearing on play.
    pub struct Decoration {
        /// What a game that reads an export calls it.
        pub name: String,
        /// The tileset that holds its picture.
        pub tileset: TilesetId,
        /// The picture's column and row.
        pub picture: [u16; 2],
        /// Where its top left corner is, before it is turned.
        #[schemars(extend("x-place" = true))]
        pub at: Point,
        /// Its width and height.
        #[default([Tiles(1.0); 2])]
        pub size: [Tiles; 2],
        /// Turns it clockwise about its centre.
        pub rotation: Degrees,
        /// Swaps its left and right.
        pub mirrored: bool,
        /// Swaps its top and bottom.
        pub upside_down: bool,
        /// At 0 it is clear, and at 1 it hides what is below.
        #[default(Share(1.0))]
        pub opacity: Share,
        /// The id of the layer whose tiles it is drawn over. Without one, it is over them all.
        pub layer: String,
        /// On one layer, a higher order is in front.
        #[schemars(range(min = 0, max = 100_000_000), extend("x-slider" = 100))]
        pub order: u32,
        /// What it is to a game that reads an export.
        pub class: String,
        /// Values of your own, which exports carry.
        pub properties: Properties,
    }
}

record! {
    /// A picture behind a layer's tiles.
    pub struct LayerImage {
        /// The picture.
        pub image: Option<ArtName>,
        /// Where its top left corner is.
        #[schemars(extend("x-place" = true))]
        pub at: Point,
        /// Its width and height. Without this it has its own size, against the level's cell pixels.
        #[schemars(extend("x-starter" = [32, 18]))]
        pub size: Option<[Tiles; 2]>,
        /// Repeats it to the left and the right.
        pub repeats_across: bool,
        /// Repeats it above and below.
        pub repeats_down: bool,
        /// A colour of the picture that is drawn as clear.
        pub transparent: Option<Color>,
    }
}

choice! {
    /// The order in which a layer's cells are drawn. A later one is in front.
    #[derive(Copy, Default)]
    pub enum DrawOrder {
        /// From left to right, and rows from the top.
        #[default]
        RightDown,
        /// From left to right, and rows from the bottom.
        RightUp,
        /// From right to left, and rows from the top.
        LeftDown,
        /// From right to left, and rows from the bottom.
        LeftUp,
    }
}

impl LayerImage {
    /// The top left corners of its copies that show within `bounds`, given that of the first and its size.
    pub fn copies(&self, corner: DVec2, size: DVec2, [start, end]: [DVec2; 2]) -> impl Iterator<Item = DVec2> + use<> {
        let (first, last) = (((start - corner) / size).floor().as_ivec2(), ((end - corner) / size).ceil().as_ivec2());
        let across = if self.repeats_across { first.x..last.x } else { 0..1 };
        let down = if self.repeats_down { first.y..last.y } else { 0..1 };
        down.flat_map(move |y| across.clone().map(move |x| corner + DVec2::new(x.into(), y.into()) * size))
    }
}

impl super::Level {
    /// The id of the layer that a decoration or a note names, if the level has it.
    pub fn layer_named(&self, name: &str) -> Option<&crate::Id> {
        self.layers.iter().map(|layer| &layer.id).find(|id| id.as_str() == name)
    }

    /// The decorations over a layer, or over them all, from back to front.
    pub fn decorations_on(&self, layer: Option<&crate::Id>) -> Vec<(&crate::Id, &Decoration)> {
        let is_on = |name: &str| layer.map_or_else(|| self.layer_named(name).is_none(), |layer| layer.as_str() == name);
        let mut found: Vec<_> = self.decorations.iter().filter(|(_, it)| is_on(&it.layer)).collect();
        found.sort_by_key(|(_, decoration)| decoration.order);
        found
    }

    /// The width and height of a cell, in the pixels of the art.
    pub fn cell_size(&self) -> DVec2 {
        self.cell_pixels.map(|side| f64::from(side.0)).into()
    }

    /// The top left and bottom right of the level's art in its pixels: its cells, wherever its layers' offsets take them.
    pub fn art_bounds(&self) -> [DVec2; 2] {
        let offsets = self.layers.iter().map(|layer| pixels_of(layer.offset, self.cell_size()));
        let start = offsets.clone().fold(DVec2::ZERO, DVec2::min).floor();
        let end = offsets.fold(DVec2::ZERO, DVec2::max).ceil();
        [start, end + glam::UVec2::from(self.cells()).as_dvec2() * self.cell_size()]
    }
}

/// A place in tiles as one in pixels, without the error that dividing by the cell's size left in it.
pub fn pixels_of(place: Point, cell: DVec2) -> DVec2 {
    (DVec2::from(place.map(|axis| axis.0)) * cell * 1e4).round() / 1e4
}

/// Rounds halves toward the bottom right, wherever the origin is.
pub fn nearest_pixel(place: DVec2) -> DVec2 {
    (place + 0.5).floor()
}
