//! What can be painted into a cell.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::{DefKey, Id, Kind};

/// A picture's column and row in its sheet, so that widening the sheet moves nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct SheetCell {
    pub column: u16,
    pub row: u16,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TileRef {
    Tile(Id),
    /// A picture of the tileset with this id.
    Sheet(Id, SheetCell),
}

/// How a tile's picture is turned. The diagonal flip, which swaps x and y, is applied first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Flips(pub(super) u8);

/// A tile, and the way round that it lies.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stamp {
    pub tile: TileRef,
    pub flips: Flips,
}

impl Flips {
    pub const DIAGONAL: Self = Self(1);
    pub const VERTICAL: Self = Self(2);
    pub const HORIZONTAL: Self = Self(4);

    /// From the three bits that the constants name; higher bits are ignored.
    pub fn from_bits(bits: u32) -> Self {
        Self(bits as u8 & 7)
    }

    pub fn has(self, flip: Self) -> bool {
        self.0 & flip.0 != 0
    }

    pub fn toggled(self, flip: Self) -> Self {
        Self(self.0 ^ flip.0)
    }
}

impl TileRef {
    /// Whether its picture turns with the map. A kind of ground has no left and right, and stays upright.
    pub fn turns(&self) -> bool {
        matches!(self, Self::Sheet(..))
    }

    /// The definition that this comes from.
    pub fn definition(&self) -> DefKey {
        match self {
            Self::Tile(id) => DefKey::new(Kind::Tile, id.clone()),
            Self::Sheet(id, _) => DefKey::new(Kind::Tileset, id.clone()),
        }
    }
}

impl Stamp {
    /// As it lies after the map around it is flipped.
    pub fn turned(self, flips: Flips) -> Self {
        if self.tile.turns() { Self { flips: self.flips.then(flips), ..self } } else { self }
    }
}

impl From<TileRef> for Stamp {
    fn from(tile: TileRef) -> Self {
        Self { tile, flips: Flips::default() }
    }
}

impl fmt::Display for SheetCell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.column, self.row)
    }
}

impl FromStr for SheetCell {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let cell = text
            .split_once(',')
            .and_then(|(column, row)| Some(Self { column: column.parse().ok()?, row: row.parse().ok()? }));
        cell.ok_or_else(|| format!("`{text}` is not a cell of a sheet; write its column and row, as in 3,0"))
    }
}

impl TryFrom<String> for SheetCell {
    type Error = String;
    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<SheetCell> for String {
    fn from(cell: SheetCell) -> Self {
        cell.to_string()
    }
}
