//! Small pictures of definitions, for lists and buttons.

use std::{collections::HashMap, sync::Arc};

use egui::{Color32, Image, TextureHandle, TextureOptions, load::SizedTexture};
use sandtable_content::{
    DefKey, Kind, Project,
    defs::{Color, Effect, Look},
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
        let of_look = |look: &Look| (look.image.as_ref().map(Picture::from), look.color);
        let picture = match key.kind {
            Kind::Unit => of_look(&project.units.get(&key.id)?.look),
            Kind::Tile => Picture::of_tile(&project, &TileRef::Tile(key.id.clone())),
            Kind::Resource => (None, project.resources.get(&key.id)?.color),
            Kind::Status => (None, project.statuses.get(&key.id)?.color),
            Kind::Card => {
                let card = project.cards.get(&key.id)?;
                let spawned = Effect::spawns(&card.effects).first().and_then(|spawn| project.units.get(&*spawn.unit));
                card.image
                    .as_ref()
                    .map(|image| (Some(image.into()), Color::WHITE))
                    .or(spawned.map(|unit| of_look(&unit.look)))?
            }
            _ => return None,
        };
        Some(self.thumbnail(picture, side))
    }
}
