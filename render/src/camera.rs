//! Which part of a level is in view.

use glam::Vec2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// The place in the level that is in the middle of the view.
    pub centre: Vec2,
    /// Points on the screen per tile.
    pub zoom: f32,
}

impl Camera {
    const MIN_ZOOM: f32 = 0.02;
    const MAX_ZOOM: f32 = 256.0;

    /// Shows a whole level in a view of this many points.
    pub fn fitting(level: Vec2, view: Vec2) -> Self {
        Self { centre: level / 2.0, zoom: (view / level * 0.96).min_element().clamp(Self::MIN_ZOOM, Self::MAX_ZOOM) }
    }

    /// `offset` is in points from the middle of the view.
    pub fn place_at(&self, offset: Vec2) -> Vec2 {
        self.centre + offset / self.zoom
    }

    pub fn offset_of(&self, place: Vec2) -> Vec2 {
        (place - self.centre) * self.zoom
    }

    /// Zooms so that the place at `offset` stays there.
    pub fn zoom_about(&mut self, offset: Vec2, factor: f32) {
        let anchor = self.place_at(offset);
        self.zoom = (self.zoom * factor).clamp(Self::MIN_ZOOM, Self::MAX_ZOOM);
        self.centre = anchor - offset / self.zoom;
    }
}
