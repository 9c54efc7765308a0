//! Where on the map things have happened.

use glam::{UVec2, Vec2};

/// A larger map is counted in square blocks of cells.
const MOST_BLOCKS: f32 = 128.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HeatKind {
    Deaths,
    /// Health and shield lost.
    Damage,
    /// Seconds spent there by units that can move.
    Traffic,
    /// Momentum passed between bodies.
    Collisions,
}

impl HeatKind {
    pub const ALL: [Self; 4] = [Self::Deaths, Self::Damage, Self::Traffic, Self::Collisions];
}

#[derive(Clone, Debug)]
pub struct Heat {
    /// The side of a block, in tiles.
    pub block: f32,
    blocks: UVec2,
    amounts: Vec<[f32; HeatKind::ALL.len()]>,
}

impl Heat {
    pub(super) fn new(size: Vec2) -> Self {
        let block = (size.max_element() / MOST_BLOCKS).ceil();
        let blocks = (size / block).ceil().as_uvec2();
        Self { block, blocks, amounts: vec![Default::default(); blocks.element_product() as usize] }
    }

    fn index(&self, at: Vec2) -> usize {
        let block = (at / self.block).as_uvec2().min(self.blocks - 1);
        (block.y * self.blocks.x + block.x) as usize
    }

    pub(super) fn add(&mut self, kind: HeatKind, at: Vec2, amount: f32) {
        let index = self.index(at);
        self.amounts[index][kind as usize] += amount;
    }

    pub fn at(&self, kind: HeatKind, at: Vec2) -> f32 {
        self.amounts[self.index(at)][kind as usize]
    }

    /// The top left corner of each block, with its amount.
    pub fn blocks(&self, kind: HeatKind) -> impl Iterator<Item = (Vec2, f32)> + Clone {
        let corner = |index: u32| UVec2::new(index % self.blocks.x, index / self.blocks.x).as_vec2() * self.block;
        (0..).zip(&self.amounts).map(move |(index, amounts)| (corner(index), amounts[kind as usize]))
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.amounts[..])
    }
}
