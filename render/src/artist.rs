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
    atlas::{Atlas, MAX_SPRITE, Region},
    layers::LevelArt,
};

pub(crate) const INK: Color = Color::rgb(0x14161c);
/// A sprite is drawn larger than its unit's circle, which is only its footing.
const SPRITE_SIZE: f32 = 1.45;
/// How far up the screen a tile of altitude is drawn.
pub(crate) const FORESHORTENING: f32 = 0.6;
/// Of the unit's radius.
const TURRET_SIZE: f32 = 0.55;

#[derive(Default)]
pub struct Artist {
    pub pictures: Pictures,
    atlas: Atlas,
    project: Arc<Project>,
    /// That of one level of `project`.
    art: Option<LevelArt>,
    /// The seconds that animated tiles have run for.
    pub time: f64,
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
    /// Draws a level's art, and makes its project the one that later calls look things up in.
    pub fn draw_art(&mut self, scene: &mut Scene, project: &Arc<Project>, level: &Id) {
        if !Arc::ptr_eq(&self.project, project) {
            if !self.project.has_pictures_of(project) {
                self.atlas = Atlas::default();
            }
            (self.project, self.art) = (project.clone(), None);
        }
        let kept = self.art.take().filter(|art| art.level == *level && art.times.contains(&self.time));
        let art = kept.unwrap_or_else(|| LevelArt::describe(self, project, level));
        (scene.layers, scene.cell_aspect) = (art.layers.clone(), art.cell_aspect);
        self.art = Some(art);
    }

    /// The seconds until an animated tile of the art that was last drawn changes, if it has any.
    pub fn next_frame_in(&self) -> Option<f64> {
        Some(self.art.as_ref()?.times.end - self.time).filter(|wait| wait.is_finite())
    }

    /// Call this last: it hands the scene every picture that was used.
    pub fn finish(&self, scene: &mut Scene) {
        scene.atlas = self.atlas.contents();
    }

    pub(crate) fn region(&mut self, picture: &Picture, max_side: u32) -> Region {
        self.atlas.region(picture, || self.pictures.pixels(&self.project, picture, max_side))
    }

    /// One tile, as it would look if it were painted in the cell whose top left is `corner`.
    pub fn stamp(&mut self, stamp: &Stamp, corner: Vec2) -> Quad {
        let project = self.project.clone();
        let level = self.art.as_ref().and_then(|art| project.levels.get(&art.level)).cloned().unwrap_or_default();
        self.sprite(&project, &level, &stamp.tile).0.in_cell(corner, stamp.flips)
    }

    /// A look at the origin.
    pub(crate) fn look(&mut self, look: &Look, radius: f32) -> Quad {
        let radius = radius * look.scale.0 as f32;
        let Some(picture) = look.image.as_ref().map(Picture::from) else {
            return Quad::figure(look.figure, Vec2::ZERO, radius * 0.8).fill(look.color).outline(1.0, INK);
        };
        let region = self.region(&picture, MAX_SPRITE);
        let size = Vec2::from(region.size.map(f32::from)).max(Vec2::ONE);
        Quad::sprite(region, picture.is_pixel_art(), Vec2::ZERO, size / size.max_element() * radius * SPRITE_SIZE)
            .fill(look.color)
    }

    /// A unit whose definition is gone is drawn as a plain one.
    pub(crate) fn appearance(&mut self, unit: &str) -> Appearance {
        let unit: Arc<Unit> = self.project.units.get(unit).cloned().unwrap_or_default();
        let (radius, is_sprite) = (unit.radius.0 as f32, unit.look.image.is_some());
        let hover = (unit.altitude.0 as f32 * FORESHORTENING).max(if unit.flying { 0.45 } else { 0.0 });
        let lift = if is_sprite { radius * 0.55 } else { 0.0 } + hover;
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
