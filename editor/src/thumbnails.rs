//! Small pictures of definitions, for lists and buttons.

use std::{collections::HashMap, sync::Arc};

use egui::{Color32, Image, TextureHandle, TextureOptions, load::SizedTexture};
use sandtable_content::{
    DefKey, Kind, Project,
    defs::{Color, Effect, Figure, Look},
    tiles::TileRef,
};
use sandtable_render::Picture;

use crate::{editor::Editor, theme::color32};

/// Larger images are scaled down, to stay within what any GPU can hold.
const MAX_SIDE: u32 = 2048;

#[derive(Default)]
pub(crate) struct Thumbnails {
    /// Nothing stands for a plain white square.
    textures: HashMap<Option<Picture>, TextureHandle>,
    figures: HashMap<usize, TextureHandle>,
    made_from: Arc<Project>,
}

impl Editor {
    pub fn texture(&mut self, picture: Option<Picture>) -> SizedTexture {
        let (project, thumbnails) = (self.document.project(), &mut self.thumbnails);
        if !Arc::ptr_eq(&thumbnails.made_from, project) {
            if !thumbnails.made_from.has_pictures_of(project) {
                thumbnails.textures.clear();
            }
            thumbnails.made_from = project.clone();
        }
        let texture = thumbnails.textures.entry(picture).or_insert_with_key(|picture| {
            let Some(picture) = picture else {
                return self.ctx.load_texture(
                    "plain",
                    egui::ColorImage::filled([1, 1], Color32::WHITE),
                    TextureOptions::NEAREST,
                );
            };
            let pixels = self.artist.pictures.pixels(project, picture, MAX_SIDE);
            let image =
                egui::ColorImage::from_rgba_premultiplied([pixels.width() as usize, pixels.height() as usize], &pixels);
            let magnification =
                if picture.is_pixel_art() { egui::TextureFilter::Nearest } else { egui::TextureFilter::Linear };
            self.ctx.load_texture("thumbnail", image, TextureOptions { magnification, ..TextureOptions::LINEAR })
        });
        SizedTexture::from_handle(texture)
    }

    /// A picture, or a plain square, in a box of `side` points.
    pub fn thumbnail(&mut self, (picture, tint): (Option<Picture>, Color), side: f32) -> Image<'static> {
        let rounding = if picture.is_some() { 0 } else { 4 };
        Image::from_texture(self.texture(picture))
            .tint(color32(tint))
            .fit_to_exact_size(egui::Vec2::splat(side))
            .corner_radius(rounding)
    }

    /// What a definition looks like, if it has a look.
    pub fn portrait(&mut self, key: &DefKey, side: f32) -> Option<Image<'static>> {
        let project = self.project();
        let picture = match key.kind {
            Kind::Unit => return Some(self.likeness(&project.units.get(&key.id)?.look, side)),
            Kind::Building => return Some(self.likeness(&project.buildings.get(&key.id)?.look, side)),
            Kind::Tile => Picture::of_tile(&project, &TileRef::Tile(key.id.clone())),
            Kind::Resource => (None, project.resources.get(&key.id)?.color),
            Kind::Status => (None, project.statuses.get(&key.id)?.color),
            Kind::Card => {
                let card = project.cards.get(&key.id)?;
                let Some(image) = &card.image else {
                    let unit = project.units.get(&*Effect::spawns(&card.effects).first()?.unit)?;
                    return Some(self.likeness(&unit.look, side));
                };
                (Some(image.into()), Color::WHITE)
            }
            _ => return None,
        };
        Some(self.thumbnail(picture, side))
    }

    fn likeness(&mut self, look: &Look, side: f32) -> Image<'static> {
        if let Some(image) = &look.image {
            return self.thumbnail((Some(image.into()), look.color), side);
        }
        let load = || self.ctx.load_texture("figure", outlined(look.figure), TextureOptions::LINEAR);
        let texture = self.thumbnails.figures.entry(look.figure as usize).or_insert_with(load);
        Image::from_texture(&*texture).tint(color32(look.color)).fit_to_exact_size(egui::Vec2::splat(side))
    }
}

/// A white figure with a dark edge, so that any tint of it shows in either theme.
fn outlined(figure: Figure) -> egui::ColorImage {
    const SIDE: usize = 40;
    const EDGE: f32 = 2.5;
    let pixel = |index: usize| {
        let [x, y] = [index % SIDE, index / SIDE].map(|axis| axis as f32 + 0.5 - SIDE as f32 / 2.0);
        let depth = match figure {
            Figure::Circle => 16.0 - x.hypot(y),
            Figure::Square => 14.5 - x.abs().max(y.abs()),
            Figure::Diamond => 13.0 - (x.abs() + y.abs()) * std::f32::consts::FRAC_1_SQRT_2,
            Figure::Triangle => (14.0 - y).min(9.0 + y * 0.5 - x.abs() * 0.866),
        };
        let [gray, alpha] = [depth - EDGE, depth].map(|inside| (inside.clamp(0.0, 1.0) * 255.0) as u8);
        Color32::from_rgba_unmultiplied(gray, gray, gray, alpha)
    };
    egui::ColorImage::new([SIDE; 2], (0..SIDE * SIDE).map(pixel).collect())
}
