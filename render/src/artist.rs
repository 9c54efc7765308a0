//! Turns looks into quads, keeping the pictures that they need in an atlas.

use std::sync::Arc;

use glam::Vec2;
use sandtable_content::{
    Id, Project,
    defs::{Color, Figure, Look, Unit},
    tiles::Stamp,
};

use sandtable_sim::rules::vector;

use crate::{
    Picture, Pictures, Quad, Scene,
    atlas::{Atlas, MAX_PICTURE, Region},
    scene::{LayerDraw, PaletteEntry},
};

pub(crate) const INK: Color = Color::rgb(0x14161c);
/// A sprite is drawn larger than its unit's circle, which is only its footing.
const SPRITE_SIZE: f32 = 1.45;
/// Of the unit's radius.
const TURRET_SIZE: f32 = 0.55;

#[derive(Default)]
pub struct Artist {
    pub pictures: Pictures,
    atlas: Atlas,
    project: Arc<Project>,
    /// The layers of one level of `project`.
    layers: Option<(Id, Arc<[LayerDraw]>)>,
}

/// How a kind of unit is drawn, wherever it stands.
#[derive(Clone, Copy)]
pub(crate) struct Appearance {
    body: Quad,
    is_sprite: bool,
    radius: f32,
    /// How far above its footing it is drawn.
    lift: f32,
}

/// Tells teams apart by the shape of their units' footing as well as by colour.
#[derive(Clone, Copy)]
pub(crate) struct Livery {
    pub color: Color,
    figure: Figure,
}

impl Livery {
    pub fn of(project: &Project, level: &Id, team: &str) -> Self {
        let found = project
            .levels
            .get(level)
            .and_then(|level| level.teams.iter().enumerate().find(|(_, (id, _))| id.as_str() == team));
        let (index, color) = found.map_or((0, Color::WHITE), |(index, (_, team))| (index, team.color));
        Self { color, figure: [Figure::Circle, Figure::Diamond, Figure::Square][index % 3] }
    }
}

impl Appearance {
    pub fn quads(&self, livery: Livery, at: Vec2, facing: Vec2) -> [Quad; 2] {
        let size = if livery.figure == Figure::Diamond { 1.3 } else { 1.05 } * self.radius;
        let footing = Quad::figure(livery.figure, at, size).fill(livery.color.faded(0.45)).outline(1.5, livery.color);
        let body = self.body.at(at - Vec2::Y * self.lift);
        [
            footing,
            if self.is_sprite {
                body.scaled(Vec2::new(if facing.x < -0.1 { -1.0 } else { 1.0 }, 1.0))
            } else {
                body.pointing(facing)
            },
        ]
    }

    /// How far the drawing reaches from the unit's centre.
    pub fn reach(&self) -> f32 {
        self.radius * SPRITE_SIZE + self.lift
    }
}

impl Artist {
    /// Draws a level's tiles, and makes its project the one that later calls look things up in.
    pub fn draw_art(&mut self, scene: &mut Scene, project: &Arc<Project>, level: &Id) {
        if !Arc::ptr_eq(&self.project, project) {
            if !self.project.has_pictures_of(project) {
                self.atlas = Atlas::default();
            }
            (self.project, self.layers) = (project.clone(), None);
        }
        let layers = self.layers.take().filter(|(known, _)| known == level).map(|(_, layers)| layers);
        scene.layers = layers.unwrap_or_else(|| self.describe_layers(project, level));
        self.layers = Some((level.clone(), scene.layers.clone()));
    }

    fn describe_layers(&mut self, project: &Project, level: &Id) -> Arc<[LayerDraw]> {
        let visible = project.layers_of(level).filter(|(layer, _)| layer.visible);
        let describe = |(layer, tiles): (&sandtable_content::defs::Layer, &sandtable_content::tiles::TileLayer)| {
            let entry = |tile| {
                let (picture, color) = Picture::of_tile(project, tile);
                PaletteEntry {
                    region: picture.as_ref().map(|picture| self.region(picture)).unwrap_or_default(),
                    tint: color.faded(layer.opacity.0 as f32).0,
                    is_pixel_art: picture.is_some_and(|picture| picture.is_pixel_art()).into(),
                }
            };
            LayerDraw {
                size: project.levels[level].cells(),
                tiles: tiles.clone(),
                palette: tiles.palette().map(entry).collect(),
            }
        };
        visible.map(describe).collect()
    }

    /// Call this last: it hands the scene every picture that was used.
    pub fn finish(&self, scene: &mut Scene) {
        scene.atlas = self.atlas.contents();
    }

    fn region(&mut self, picture: &Picture) -> Region {
        self.atlas.region(picture, || self.pictures.pixels(&self.project, picture, MAX_PICTURE))
    }

    /// One tile, as it would look if it were painted in the cell whose top left is `corner`.
    pub fn stamp(&mut self, stamp: &Stamp, corner: Vec2) -> Quad {
        let (picture, color) = Picture::of_tile(&self.project, &stamp.tile);
        let sprite = picture
            .map(|picture| Quad::sprite(self.region(&picture), picture.is_pixel_art(), corner + 0.5, Vec2::splat(0.5)));
        sprite.unwrap_or_else(|| Quad::rectangle(corner, corner + 1.0)).fill(color).flipped(stamp.flips)
    }

    /// A look at the origin.
    pub(crate) fn look(&mut self, look: &Look, radius: f32) -> Quad {
        let radius = radius * look.scale.0 as f32;
        let Some(picture) = look.image.as_ref().map(Picture::from) else {
            return Quad::figure(look.figure, Vec2::ZERO, radius * 0.8).fill(look.color).outline(1.0, INK);
        };
        let region = self.region(&picture);
        let size = Vec2::from(region.size.map(f32::from)).max(Vec2::ONE);
        Quad::sprite(region, picture.is_pixel_art(), Vec2::ZERO, size / size.max_element() * radius * SPRITE_SIZE)
            .fill(look.color)
    }

    /// A unit whose definition is gone is drawn as a plain one.
    pub(crate) fn appearance(&mut self, unit: &str) -> Appearance {
        let unit: Arc<Unit> = self.project.units.get(unit).cloned().unwrap_or_default();
        let (radius, is_sprite) = (unit.radius.0 as f32, unit.look.image.is_some());
        let lift = if is_sprite { radius * 0.55 } else { 0.0 } + if unit.flying { 0.45 } else { 0.0 };
        Appearance { body: self.look(&unit.look, radius), is_sprite, radius, lift }
    }

    /// One of a unit's weapons, if it has a look. With nothing to aim at, it points forward.
    pub(crate) fn turret(
        &mut self,
        unit: &Unit,
        slot: usize,
        at: Vec2,
        turn: f32,
        aim: impl FnOnce() -> Option<Vec2>,
    ) -> Option<Quad> {
        let weapon = unit.weapons.get(slot)?;
        let (look, place) = (weapon.look.as_ref()?, at + vector(weapon.offset) * turn);
        let direction = aim().map_or(Vec2::NEG_Y * turn, |aim| aim - place);
        Some(self.look(look, unit.radius.0 as f32 * TURRET_SIZE).at(place).pointing(direction))
    }

    /// A unit that is not in a match: one that is placed in the level, or about to be.
    pub fn unit(&mut self, level: &Id, unit: &str, team: &str, at: Vec2) -> Vec<Quad> {
        let mut quads = self.appearance(unit).quads(Livery::of(&self.project, level, team), at, Vec2::X).to_vec();
        let turn = self.project.levels.get(level).map_or(1.0, |level| level.turn_of(team));
        if let Some(unit) = self.project.units.get(unit).cloned() {
            quads.extend((0..unit.weapons.len()).filter_map(|slot| self.turret(&unit, slot, at, turn, || None)));
        }
        quads
    }
}
