//! The cells of a layer that are in view. Only these go to the GPU, so the cost follows the view and not the map.

use glam::{UVec2, Vec2};
use sandtable_content::{art::Quarter, defs::DrawOrder, tiles::Slot};

use crate::{Quad, Scene, layers::LayerDraw};

/// A window's edges lie on multiples of this many texels, so that a small move of the view leaves it as it is.
const MARGIN: u32 = 32;
/// Below this many points to a cell, borders could not be seen, and auto-tiled cells are drawn plain.
const SMALLEST_BORDERED: f32 = 5.0;
/// Past this many in view, large tiles are squeezed into their cells, which are tiny by then.
const MOST_QUADS: usize = 20_000;
/// `tiles.wgsl` finds the look beneath a border above this many bits of a texel.
const SLOT_BITS: u32 = 20;

/// A rectangle of a layer, and how finely it is read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Window {
    pub start: UVec2,
    pub end: UVec2,
    /// Cells from one texel to the next.
    step: u32,
    /// Each cell has a texel for each of its quarters.
    pub is_bordered: bool,
    /// Tiles that overhang their cells are drawn as quads.
    omits_overhangs: bool,
}

impl Window {
    pub fn cells_per_texel(&self) -> f32 {
        if self.is_bordered { 0.5 } else { self.step as f32 }
    }

    pub fn texels(&self) -> UVec2 {
        ((self.end - self.start).as_vec2() / self.cells_per_texel()).ceil().as_uvec2()
    }

    /// Its texels, row by row.
    pub fn read(&self, layer: &LayerDraw) -> Vec<u32> {
        let width = self.texels().x as usize;
        let mut texels = vec![0; width * self.texels().y as usize];
        let is_omitted = |index: usize| self.omits_overhangs && layer.sprites[index].overhang.is_some();
        let plain = |slot: Slot| if slot.palette_index().is_some_and(is_omitted) { 0 } else { bytemuck::cast(slot) };
        let Some(auto_tiler) = layer.auto_tiler.as_ref().filter(|_| self.is_bordered) else {
            for (row, y) in texels.chunks_mut(width).zip((self.start.y..).step_by(self.step as usize)) {
                layer.tiles.read_row([self.start.x, y], self.step, bytemuck::cast_slice_mut(row));
            }
            return texels;
        };
        let layered = |Quarter { top, under }| {
            let under = under.map(|look| look + 1).filter(|look| look >> (32 - SLOT_BITS) == 0);
            ((top + 1) << 3) | (under.unwrap_or(0) << SLOT_BITS)
        };
        let area = [self.start.x..self.end.x, self.start.y..self.end.y];
        auto_tiler.visit(&layer.tiles, layer.size.into(), area, |[x, y], slot, quarters| {
            let [a, b, c, d] = quarters.map_or_else(|| [plain(slot); 4], |quarters| quarters.map(layered));
            let first = (y - self.start.y) as usize * 2 * width + (x - self.start.x) as usize * 2;
            texels[first..][..2].copy_from_slice(&[a, b]);
            texels[first + width..][..2].copy_from_slice(&[c, d]);
        });
        texels
    }
}

impl LayerDraw {
    /// The cells that are in view or within `reach` of it, out to multiples of `grain`.
    fn cells_near(&self, scene: &Scene, reach: Vec2, grain: u32) -> [UVec2; 2] {
        let [start, end] = scene.view().map(|corner| corner - self.offset);
        let within = |grains: Vec2| (grains * grain as f32).as_uvec2().min(self.size);
        [within(((start - reach) / grain as f32).floor()), within(((end + reach) / grain as f32).ceil())]
    }

    /// Adds the tiles that must be drawn one by one, and gives the window that draws the rest.
    pub fn add_tiles(&self, scene: &Scene, points_per_tile: f32, quads: &mut Vec<Quad>) -> Option<Window> {
        let step = if scene.is_exact {
            1
        } else {
            (points_per_tile.recip().ceil() as u32).clamp(1, 1 << 12).next_power_of_two()
        };
        let is_bordered = self.auto_tiler.is_some() && (scene.is_exact || points_per_tile >= SMALLEST_BORDERED);
        let reach = self.sprites.iter().map(|sprite| sprite.reach()).reduce(Vec2::max)?;
        let omits_overhangs = reach != Vec2::ZERO && step == 1 && self.add_quads(scene, reach, is_bordered, quads);
        let [start, end] = self.cells_near(scene, Vec2::ZERO, if is_bordered { MARGIN / 2 } else { MARGIN * step });
        let is_needed = start.cmplt(end).all() && (is_bordered || !omits_overhangs);
        is_needed.then_some(Window { start, end, step, is_bordered, omits_overhangs })
    }

    /// Tiles that fit their cells are quads too, so that they can cover a large one. Adds nothing if there are too many.
    fn add_quads(&self, scene: &Scene, reach: Vec2, only_overhangs: bool, quads: &mut Vec<Quad>) -> bool {
        let ([start, end], before) = (self.cells_near(scene, reach, 1), quads.len());
        let mut row = vec![Slot::EMPTY; (end.x - start.x) as usize];
        let is_upward = matches!(self.order, DrawOrder::RightUp | DrawOrder::LeftUp);
        for y in (start.y..end.y).map(|y| if is_upward { start.y + end.y - 1 - y } else { y }) {
            self.tiles.read_row([start.x, y], 1, &mut row);
            let first = quads.len();
            quads.extend((start.x..).zip(&row).filter_map(|(x, slot)| {
                let sprite =
                    Some(&self.sprites[slot.palette_index()?]).filter(|it| !only_overhangs || it.overhang.is_some())?;
                Some(sprite.in_cell(UVec2::new(x, y).as_vec2() + self.offset, slot.flips()))
            }));
            if matches!(self.order, DrawOrder::LeftDown | DrawOrder::LeftUp) {
                quads[first..].reverse();
            }
            if quads.len() - before > if scene.is_exact { MOST_QUADS * 50 } else { MOST_QUADS } {
                quads.truncate(before);
                return false;
            }
        }
        true
    }
}
