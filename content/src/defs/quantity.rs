//! Numbers that know their unit, their limits and how far their slider reaches.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};

/// Gives a type a schema that is written out wherever the type is used.
macro_rules! inline_schema {
    ($name:ident, $schema:expr) => {
        impl JsonSchema for $name {
            fn inline_schema() -> bool {
                true
            }
            fn schema_name() -> Cow<'static, str> {
                stringify!($name).into()
            }
            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                $schema
            }
        }
    };
}
pub(super) use inline_schema;

macro_rules! quantities {
    ($($(#[$doc:meta])* $name:ident($inner:ty) $json:literal $unit:literal, $min:expr, $max:expr, slider $slider:expr;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $name(pub $inner);

        inline_schema!($name, json_schema!({
            "type": $json, "minimum": $min, "maximum": $max, "x-unit": $unit, "x-slider": $slider,
        }));
    )*};
}

quantities! {
    Seconds(f64) "number" "s", 0, 86_400, slider 10;
    /// A length.
    Tiles(f64) "number" "tiles", 0, 16_384, slider 12;
    /// A place along one axis, or an offset.
    Coordinate(f64) "number" "tiles", -16_384, 16_384, slider 32;
    Speed(f64) "number" "tiles/s", 0, 1000, slider 8;
    Acceleration(f64) "number" "tiles/s²", 0, 10_000, slider 40;
    HitPoints(f64) "number" "HP", 0, 10_000_000, slider 5000;
    /// Something that multiplies another number.
    Factor(f64) "number" "×", 0, 1000, slider 4;
    /// A part of a whole, from 0 to 1.
    Share(f64) "number" "", 0, 1, slider 1;
    /// Some of a resource, or a weight.
    Amount(f64) "number" "", 0, 1_000_000_000, slider 20;
    /// A length on a graph.
    MapUnits(f64) "number" "units", 0, 1000, slider 4;
    /// A place on a graph, along one axis.
    MapCoordinate(f64) "number" "units", -16_384, 16_384, slider 24;
    MapSpeed(f64) "number" "units/s", 0.001, 1000, slider 2;
    Troops(f64) "number" "troops", 0, 1_000_000_000, slider 500;
    TroopRate(f64) "number" "troops/s", 0, 1_000_000, slider 50;
    /// A value of some other field, or of an outcome.
    Real(f64) "number" "", -1_000_000_000, 1_000_000_000, slider 100;
    Degrees(f64) "number" "°", -360, 360, slider 90;
    Count(u32) "integer" "", 0, 100_000, slider 20;
    Cells(u32) "integer" "cells", 1, crate::limits::MAP_SIDE, slider 128;
    Pixels(u32) "integer" "px", 0, crate::limits::IMAGE_SIDE, slider 64;
}

/// A place in a level: x grows right and y grows down.
pub type Point = [Coordinate; 2];

/// Red, green, blue and alpha, written `#rrggbb` or `#rrggbbaa`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Color(pub [u8; 4]);

inline_schema!(Color, json_schema!({"type": "string", "format": "color"}));

impl Color {
    pub const WHITE: Self = Self([255; 4]);

    pub const fn rgb(hex: u32) -> Self {
        let [_, r, g, b] = hex.to_be_bytes();
        Self([r, g, b, 255])
    }

    /// The same colour, tinted by another.
    pub fn times(self, Self(other): Self) -> Self {
        Self(std::array::from_fn(|channel| {
            ((u32::from(self.0[channel]) * u32::from(other[channel]) + 127) / 255) as u8
        }))
    }

    /// The same colour with its opacity multiplied by `share`.
    pub fn faded(self, share: f32) -> Self {
        let [r, g, b, a] = self.0;
        Self([r, g, b, (f32::from(a) * share).round() as u8])
    }
}

impl TryFrom<String> for Color {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let digits = text.strip_prefix('#').unwrap_or(&text);
        match (digits.len(), u32::from_str_radix(digits, 16)) {
            (6, Ok(hex)) => Ok(Self::rgb(hex)),
            (8, Ok(hex)) => Ok(Self(hex.to_be_bytes())),
            _ => Err(format!("`{text}` is not a colour; write it like \"#55aaff\"")),
        }
    }
}

impl From<Color> for String {
    fn from(Color([r, g, b, a]): Color) -> Self {
        let alpha = if a == 255 { String::new() } else { format!("{a:02x}") };
        format!("#{r:02x}{g:02x}{b:02x}{alpha}")
    }
}
