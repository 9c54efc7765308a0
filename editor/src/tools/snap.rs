//! The grid that things are placed and moved on.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::editor::Editor;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Snap {
    #[default]
    Cells,
    Halves,
    Quarters,
    Off,
}

impl Snap {
    pub const ALL: [Self; 4] = [Self::Cells, Self::Halves, Self::Quarters, Self::Off];

    /// In a tile. Even with none, numbers are kept short.
    fn steps(self) -> f32 {
        match self {
            Self::Cells => 1.0,
            Self::Halves => 2.0,
            Self::Quarters => 4.0,
            Self::Off => 100.0,
        }
    }

    /// This grid, or whole cells if there is none.
    pub fn on(self) -> Self {
        if self == Self::Off { Self::Cells } else { self }
    }

    pub fn place(self, at: Vec2) -> Vec2 {
        if self == Self::Cells { at.floor() + 0.5 } else { self.length(at) }
    }

    /// For a shift, or the corner of an area.
    pub fn length(self, length: Vec2) -> Vec2 {
        (length * self.steps()).round() / self.steps()
    }
}

impl Editor {
    /// Ctrl turns it off, or on if it is off.
    pub fn snap(&self, modifiers: egui::Modifiers) -> Snap {
        match self.preferences.snap {
            snap if !modifiers.command => snap,
            Snap::Off => Snap::Cells,
            _ => Snap::Off,
        }
    }

    /// Where a click would place something.
    pub fn snapped(&self, at: Vec2, modifiers: egui::Modifiers) -> Vec2 {
        self.snap(modifiers).place(at)
    }
}
