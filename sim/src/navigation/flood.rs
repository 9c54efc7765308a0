//! Visits the cells that can be walked to, the nearest first, for as long as the caller likes.

use std::collections::VecDeque;

use glam::Vec2;

use super::Terrain;

pub(crate) struct Flood<'a> {
    terrain: &'a Terrain,
    is_wet: Vec<bool>,
    shore: VecDeque<usize>,
}

impl<'a> Flood<'a> {
    pub fn new(terrain: &'a Terrain, starts: impl IntoIterator<Item = Vec2>) -> Self {
        let mut flood = Self { terrain, is_wet: vec![false; terrain.cell_count()], shore: VecDeque::new() };
        starts.into_iter().for_each(|start| flood.wet(terrain.index_at(start)));
        flood
    }

    fn wet(&mut self, cell: usize) {
        if !std::mem::replace(&mut self.is_wet[cell], true) {
            self.shore.push_back(cell);
        }
    }

    /// The middle of the next cell. The flood goes on from it only if it is then told to.
    pub fn next_cell(&mut self) -> Option<Vec2> {
        self.shore.pop_front().map(|cell| self.terrain.centre(cell))
    }

    /// Has a cell given again, from which the flood did not go on.
    pub fn revisit(&mut self, middle: Vec2) {
        self.shore.push_back(self.terrain.index_at(middle));
    }

    pub fn go_on_from(&mut self, middle: Vec2) {
        let (from, stride) = (self.terrain.index_at(middle), self.terrain.stride());
        for cell in [from + 1, from + stride, from - 1, from - stride] {
            if !self.terrain.ground(cell).solid {
                self.wet(cell);
            }
        }
    }
}
