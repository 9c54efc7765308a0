//! A frame, described without any GPU.

use std::sync::Arc;

use glam::Vec2;
use sandtable_content::{
    defs::{Color, Figure},
    tiles::Flips,
};

use crate::{
    atlas::{AtlasContents, Region},
    layers::LayerDraw,
    stipple::Stipple,
};

/// Everything to draw, from back to front: the backdrop, the layers, a crowd's dots, then the quads.
#[derive(Clone, Default)]
pub struct Scene {
    /// The place in the level at the top left of the view.
    pub(crate) origin: Vec2,
    /// How much of the level is in view.
    pub(crate) extent: Vec2,
    pub(crate) backdrop: Option<Quad>,
    pub(crate) layers: Arc<[LayerDraw]>,
    /// The width of a cell of the art over its height.
    pub(crate) cell_aspect: f32,
    /// Art is filtered as other programs do it, and nothing is simplified to save time.
    pub is_exact: bool,
    pub(crate) stipple: Option<Stipple>,
    pub(crate) quads: Vec<Quad>,
    pub(crate) atlas: AtlasContents,
}

impl Scene {
    /// An empty scene that shows `extent` tiles from `origin`.
    pub fn new(origin: Vec2, extent: Vec2) -> Self {
        Self { origin, extent, cell_aspect: 1.0, ..Self::default() }
    }

    pub fn add(&mut self, quad: Quad) {
        self.quads.push(quad);
    }

    /// The top left and bottom right of what is in view.
    pub fn view(&self) -> [Vec2; 2] {
        [self.origin, self.origin + self.extent]
    }

    /// Whether anything within `reach` of a place can be seen.
    pub fn shows(&self, place: Vec2, reach: f32) -> bool {
        (place + reach).cmpge(self.origin).all() && (place - reach).cmple(self.origin + self.extent).all()
    }
}

impl Extend<Quad> for Scene {
    fn extend<I: IntoIterator<Item = Quad>>(&mut self, quads: I) {
        self.quads.extend(quads);
    }
}

/// The numbers are those of `quads.wgsl`.
#[derive(Clone, Copy)]
enum Form {
    Ellipse = 0,
    Box = 1,
    Diamond = 2,
    Triangle = 3,
    Drawing = 4,
    PixelArt = 5,
    Grid = 6,
}

/// Added to a form whose size is in widths of a cell, which need not be square in the art.
const IN_ART: u32 = 8;

/// One instance: a shape or a sprite. Places and sizes are in tiles, and outlines in points.
#[repr(C)]
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Quad {
    centre: [f32; 2],
    /// A negative side mirrors it.
    half_size: [f32; 2],
    /// Where its x axis points.
    axis: [f32; 2],
    fill: [u8; 4],
    outline: [u8; 4],
    outline_width: f32,
    form: u32,
    region: Region,
}

impl Quad {
    fn new(form: Form, centre: Vec2, half_size: Vec2) -> Self {
        Self {
            centre: centre.into(),
            half_size: half_size.into(),
            axis: [1.0, 0.0],
            form: form as u32,
            ..bytemuck::Zeroable::zeroed()
        }
    }

    pub fn figure(figure: Figure, centre: Vec2, radius: f32) -> Self {
        let form = match figure {
            Figure::Circle => Form::Ellipse,
            Figure::Square => Form::Box,
            Figure::Diamond => Form::Diamond,
            Figure::Triangle => Form::Triangle,
        };
        Self::new(form, centre, Vec2::splat(radius))
    }

    pub fn circle(centre: Vec2, radius: f32) -> Self {
        Self::figure(Figure::Circle, centre, radius)
    }

    /// Between any two opposite corners.
    pub fn rectangle(a: Vec2, b: Vec2) -> Self {
        Self::new(Form::Box, (a + b) / 2.0, (a - b).abs() / 2.0)
    }

    /// `width` is in points, whatever the zoom.
    pub fn line(from: Vec2, to: Vec2, width: f32, color: Color) -> Self {
        Self::new(Form::Box, (from + to) / 2.0, Vec2::new(from.distance(to) / 2.0, 0.0))
            .pointing(to - from)
            .outline(width, color)
    }

    /// The edges of the cells of a level of this size. They fade out as the cells get small.
    pub fn grid(size: Vec2, color: Color) -> Self {
        Self::new(Form::Grid, size / 2.0, size / 2.0).fill(color)
    }

    pub(crate) fn sprite(region: Region, is_pixel_art: bool, centre: Vec2, half_size: Vec2) -> Self {
        Self { region, ..Self::new(if is_pixel_art { Form::PixelArt } else { Form::Drawing }, centre, half_size) }
    }

    /// Takes its size to be in widths of a cell.
    pub(crate) fn in_art(self) -> Self {
        Self { form: self.form | IN_ART, ..self }
    }

    /// Whether any of a piece of art may be in view.
    pub(crate) fn is_in(&self, scene: &Scene) -> bool {
        scene.shows(self.centre.into(), Vec2::from(self.half_size).length() * scene.cell_aspect.max(1.0))
    }

    /// Fills a shape, or tints a sprite.
    pub fn fill(self, color: Color) -> Self {
        Self { fill: color.0, ..self }
    }

    pub fn outline(self, width: f32, color: Color) -> Self {
        Self { outline: color.0, outline_width: width, ..self }
    }

    pub fn faded(self, share: f32) -> Self {
        Self { fill: Color(self.fill).faded(share).0, outline: Color(self.outline).faded(share).0, ..self }
    }

    pub fn pointing(self, direction: Vec2) -> Self {
        Self { axis: direction.normalize_or(Vec2::X).into(), ..self }
    }

    pub(crate) fn at(self, centre: Vec2) -> Self {
        Self { centre: centre.into(), ..self }
    }

    pub(crate) fn shifted(self, shift: Vec2) -> Self {
        self.at(Vec2::from(self.centre) + shift)
    }

    pub(crate) fn scaled(self, factor: Vec2) -> Self {
        Self { half_size: (Vec2::from(self.half_size) * factor).into(), ..self }
    }

    pub(crate) fn flipped(self, flips: Flips) -> Self {
        let sign =
            Vec2::from([Flips::HORIZONTAL, Flips::VERTICAL].map(|flip| if flips.has(flip) { -1.0 } else { 1.0 }));
        // Swapping x and y is a quarter turn and a mirror.
        if flips.has(Flips::DIAGONAL) {
            self.pointing(Vec2::Y).scaled(Vec2::new(sign.y, -sign.x))
        } else {
            self.scaled(sign)
        }
    }
}
