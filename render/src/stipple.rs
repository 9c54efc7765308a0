//! A crowd that is too small to make out, as dots in one picture of the view.
//!
//! A software driver spends its time on each quad, however few pixels that covers.

use glam::{IVec2, Vec2};
use sandtable_content::defs::Color;

/// Along the longer side of the view.
const PIXELS: f32 = 768.0;
/// A disc of a larger radius than this, in pixels, deserves a sprite.
const LARGEST_DOT: f32 = 6.0;

#[derive(Clone)]
pub(crate) struct Stipple {
    origin: Vec2,
    pixels_per_tile: Vec2,
    pub size: IVec2,
    /// Each is clear or opaque, row by row.
    pub pixels: Vec<[u8; 4]>,
}

impl Stipple {
    pub fn new([low, high]: [Vec2; 2]) -> Self {
        let size = ((high - low) * PIXELS / (high - low).max_element()).ceil().as_ivec2().max(IVec2::ONE);
        let pixels = vec![[0; 4]; size.element_product() as usize];
        Self { origin: low, pixels_per_tile: size.as_vec2() / (high - low), size, pixels }
    }

    pub fn is_small_enough(&self, radius: f32) -> bool {
        radius * self.pixels_per_tile.x <= LARGEST_DOT
    }

    /// A dot is darker toward its rim, so that those of a packed crowd can be told apart.
    pub fn dot(&mut self, at: Vec2, radius: f32, Color(color): Color) {
        let centre = (at - self.origin) * self.pixels_per_tile - 0.5;
        let radius = (radius * self.pixels_per_tile.x).max(0.71);
        let first = (centre - radius + 1.0).as_ivec2().max(IVec2::ZERO);
        let end = (centre + radius + 1.0).as_ivec2().min(self.size);
        let per_area = (radius * radius).recip();
        for (x, y) in (first.y..end.y).flat_map(|y| (first.x..end.x).map(move |x| (x, y))) {
            let outward = centre.distance_squared(IVec2::new(x, y).as_vec2()) * per_area;
            if outward <= 1.0 {
                let light = (256.0 - 140.0 * outward * outward) as u32;
                let [r, g, b, _] = color.map(|part| ((u32::from(part) * light) >> 8) as u8);
                self.pixels[(y * self.size.x + x) as usize] = [r, g, b, u8::MAX];
            }
        }
    }
}
