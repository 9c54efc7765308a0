//! A small picture of a whole level, with one colour for each tile.

use std::{collections::HashMap, sync::Arc};

use egui::{Color32, ColorImage, Rect, TextureHandle, TextureOptions};
use glam::{UVec2, Vec2};
use sandtable_content::{
    Id, Project,
    defs::Color,
    tiles::{TileLayer, TileRef},
};
use sandtable_render::{Picture, Pictures};
use sandtable_sim::rules::vector;

use crate::theme::color32;

/// A larger level is sampled.
const MOST_PIXELS: u32 = 160;

#[derive(Default)]
pub(crate) struct Miniature {
    made: Option<(Arc<Project>, Id, TextureHandle)>,
    /// Each picture's average.
    colors: HashMap<Picture, Color32>,
}

impl Miniature {
    /// The largest part of `room` that has a level's proportions.
    pub fn fitted(room: Rect, size: Vec2) -> Rect {
        let scale = (room.width() / size.x).min(room.height() / size.y);
        Rect::from_center_size(room.center(), egui::vec2(size.x, size.y) * scale)
    }

    /// Fills `rect` with the level's tiles, and marks its units, spawnpoints and exits.
    pub fn paint(
        &mut self,
        painter: &egui::Painter,
        rect: Rect,
        pictures: &mut Pictures,
        project: &Arc<Project>,
        id: &Id,
    ) {
        let Some(level) = project.levels.get(id) else { return };
        if self.made.as_ref().is_none_or(|(made_from, made_of, _)| !Arc::ptr_eq(made_from, project) || made_of != id) {
            if self.made.as_ref().is_some_and(|(made_from, ..)| !made_from.has_pictures_of(project)) {
                self.colors.clear();
            }
            let image = self.image(pictures, project, id);
            let texture = painter.ctx().load_texture("miniature", image, TextureOptions::NEAREST);
            self.made = Some((project.clone(), id.clone(), texture));
        }
        let whole = Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1.0, 1.0));
        self.made.iter().for_each(|(.., texture)| _ = painter.image(texture.id(), rect, whole, Color32::WHITE));

        let color_of = |team: &Id| level.teams.get(team).map_or(Color::WHITE, |team| team.color);
        let units = level.units.values().map(|unit| (unit.at, color_of(&unit.team)));
        let markers = level.spawnpoints.values().map(|it| it.at).chain(level.exits.values().map(|it| it.at));
        for (at, color) in units.chain(markers.map(|at| (at, Color::WHITE))).filter(|(at, _)| level.contains(*at)) {
            let share = vector(at) / UVec2::from(level.cells()).as_vec2();
            let dot = Rect::from_center_size(rect.lerp_inside(egui::vec2(share.x, share.y)), egui::Vec2::splat(3.0));
            painter.rect_filled(dot.expand(1.0), 0, Color32::BLACK);
            painter.rect_filled(dot, 0, color32(color));
        }
    }

    fn image(&mut self, pictures: &mut Pictures, project: &Project, id: &Id) -> ColorImage {
        let level = &project.levels[id];
        let size = UVec2::from(level.cells());
        let pixels = (size * MOST_PIXELS / size.max_element()).clamp(UVec2::ONE, size);
        let mut image = ColorImage::filled([pixels.x as usize, pixels.y as usize], color32(level.background));
        for (layer, tiles) in project.layers_of(id).filter(|(layer, _)| layer.visible) {
            let tint = color32(layer.tint.faded(layer.opacity.0 as f32));
            let mut known: Vec<Option<Color32>> = vec![None; TileLayer::palette(tiles).len()];
            for (index, pixel) in (0..).zip(&mut image.pixels) {
                let cell = (UVec2::new(index % pixels.x, index / pixels.x) * 2 + 1) * size / (pixels * 2);
                let slot = tiles.slot(cell.into());
                let Some(entry) = slot.palette_index() else { continue };
                let find =
                    || tiles.stamp_of(slot).map_or(Color32::TRANSPARENT, |it| self.color(pictures, project, &it.tile));
                let color = known[entry].unwrap_or_else(find);
                (known[entry], *pixel) = (Some(color), pixel.blend(color * tint));
            }
        }
        image
    }

    fn color(&mut self, pictures: &mut Pictures, project: &Project, tile: &TileRef) -> Color32 {
        let (picture, tint) = Picture::of_tile(project, tile);
        let average = |picture: &Picture| {
            let pixels = pictures.pixels(project, picture, 64);
            let mean = |channel: usize| {
                pixels.pixels().map(|it| usize::from(it[channel])).sum::<usize>() / pixels.pixels().len()
            };
            let [r, g, b, a] = [0, 1, 2, 3].map(|channel| mean(channel) as u8);
            Color32::from_rgba_premultiplied(r, g, b, a)
        };
        picture.map_or(Color32::WHITE, |picture| *self.colors.entry(picture).or_insert_with_key(average))
            * color32(tint)
    }
}
