//! Names a rectangle of the project's art.

use crate::{
    Id, Project,
    defs::{ArtName, Color, LayerImage, SheetTile, Tileset},
    tiles::{SheetCell, TileRef},
};

/// An image of the project, or a part of one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Picture {
    pub art: ArtName,
    /// Left, top, width and height.
    pub part: Option<[u32; 4]>,
    pub transparent: Option<Color>,
}

impl From<&ArtName> for Picture {
    fn from(art: &ArtName) -> Self {
        Self { art: art.clone(), part: None, transparent: None }
    }
}

impl Picture {
    /// The picture of a tile, if it has one, and the colour that tints it or stands in for it.
    pub fn of_tile(project: &Project, tile: &TileRef) -> (Option<Self>, Color) {
        const UNKNOWN: Color = Color::rgb(0xd040c0);
        let found = match tile {
            TileRef::Tile(id) => project.tiles.get(id).map(|tile| {
                (tile.image.as_ref().map(Self::from).or_else(|| Self::fullest_of(project, id)), tile.color)
            }),
            TileRef::Sheet(id, cell) => project
                .tilesets
                .get(id)
                .and_then(|tileset| Self::in_sheet(tileset, *cell))
                .map(|picture| (Some(picture), Color::WHITE)),
        };
        found.unwrap_or((None, UNKNOWN))
    }

    /// Of the pictures that are marked with a tile, the commonest of those that show the most of it.
    fn fullest_of(project: &Project, id: &Id) -> Option<Self> {
        let rank = |tile: &SheetTile| (tile.marks.all().iter().filter(|mark| **mark == Some(id)).count(), tile.weight);
        let pictures = project.tilesets.values().flat_map(|set| set.tiles.iter().map(move |tile| (set, tile)));
        let ranked = pictures.map(|(set, (cell, tile))| (rank(tile), set, *cell)).filter(|((marks, _), ..)| *marks > 0);
        let (_, tileset, cell) = ranked.reduce(|best, next| if next.0 > best.0 { next } else { best })?;
        Self::in_sheet(tileset, cell)
    }

    /// A tileset's whole sheet.
    pub fn of_sheet(tileset: &Tileset) -> Option<Self> {
        Some(Self { art: tileset.image.clone()?, part: None, transparent: tileset.transparent })
    }

    pub fn in_sheet(tileset: &Tileset, cell: SheetCell) -> Option<Self> {
        match tileset.tiles.get(&cell) {
            Some(SheetTile { image: Some(own), crop, .. }) => {
                let part = crop.as_ref().map(|crop| [crop.at[0].0, crop.at[1].0, crop.size[0].0, crop.size[1].0]);
                Some(Self { part, ..own.into() })
            }
            _ => Some(Self { part: Some(tileset.part(cell)), ..Self::of_sheet(tileset)? }),
        }
    }

    pub fn of_layer(image: &LayerImage) -> Option<Self> {
        Some(Self { art: image.image.clone()?, part: None, transparent: image.transparent })
    }

    /// Pixel art stays sharp when it is enlarged, and a drawing stays smooth.
    pub fn is_pixel_art(&self) -> bool {
        !self.art.is_drawing()
    }
}
