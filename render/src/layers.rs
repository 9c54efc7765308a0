//! Describes a level's art: each layer's image, tiles and decorations.

use std::{ops::Range, sync::Arc};

use glam::{DVec2, UVec2, Vec2};
use sandtable_content::{
    Id, LayerKey, Project,
    art::{AutoTiler, Picture},
    defs::{Color, Decoration, DrawOrder, Layer, LayerImage, Level, nearest_pixel, pixels_of},
    limits,
    tiles::{Flips, TileLayer, TileRef},
};

use crate::{Artist, Quad, Scene, atlas::Region};

/// The art of one level, for as long as no animated tile moves on.
pub(crate) struct LevelArt {
    pub level: Id,
    pub layers: Arc<[LayerDraw]>,
    pub cell_aspect: f32,
    pub times: Range<f64>,
}

#[derive(Default)]
pub(crate) struct LayerDraw {
    pub size: UVec2,
    pub offset: Vec2,
    pub order: DrawOrder,
    pub tiles: TileLayer,
    /// By the layer's palette, or by the auto-tiler's looks if it has one.
    pub sprites: Vec<Sprite>,
    pub auto_tiler: Option<Arc<AutoTiler>>,
    image: Option<Backdrop>,
    pub decorations: Vec<Quad>,
}

/// How a tile is drawn.
#[derive(Clone, Copy)]
pub(crate) struct Sprite {
    pub entry: PaletteEntry,
    /// Set unless it just fills its cell.
    pub overhang: Option<Overhang>,
}

/// How a tile's pixels are looked up. `tiles.wgsl` reads it as four integers.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct PaletteEntry {
    region: Region,
    tint: [u8; 4],
    is_pixel_art: u32,
}

/// Where a picture of its own size lies. Lengths are in the art's pixels.
#[derive(Clone, Copy)]
pub(crate) struct Overhang {
    size: Vec2,
    offset: Vec2,
    cell: Vec2,
}

/// A layer's image. Lengths are in tiles.
struct Backdrop {
    quad: Quad,
    corner: DVec2,
    size: DVec2,
    image: LayerImage,
}

impl PaletteEntry {
    /// `size` is in the pixels of art whose cells are `cell_width` wide.
    fn quad(self, centre: Vec2, size: Vec2, cell_width: f32) -> Quad {
        Quad::sprite(self.region, self.is_pixel_art != 0, centre, size / cell_width / 2.0)
            .fill(Color(self.tint))
            .in_art()
    }
}

impl Sprite {
    /// In the cell whose top left is `corner`.
    pub fn in_cell(&self, corner: Vec2, flips: Flips) -> Quad {
        let PaletteEntry { region, tint, is_pixel_art } = self.entry;
        match self.overhang {
            _ if region == Region::default() => Quad::rectangle(corner, corner + 1.0).fill(Color(tint)),
            None => Quad::sprite(region, is_pixel_art != 0, corner + 0.5, Vec2::splat(0.5)).fill(Color(tint)),
            Some(Overhang { size, offset, cell }) => {
                let lying = if flips.has(Flips::DIAGONAL) { Vec2::new(size.y, size.x) } else { size };
                let centre = corner + Vec2::Y + (offset + lying * Vec2::new(0.5, -0.5)) / cell;
                self.entry.quad(centre, size, cell.x)
            }
        }
        .flipped(flips)
    }

    /// How many cells away from its own it can show.
    pub fn reach(&self) -> Vec2 {
        self.overhang.map_or(Vec2::ZERO, |it| (it.offset.abs() + it.size.max_element()) / it.cell)
    }

    fn tinted(mut self, tint: Color) -> Self {
        self.entry.tint = Color(self.entry.tint).times(tint).0;
        self
    }
}

impl Artist {
    fn entry(&mut self, picture: Option<&Picture>, tint: Color) -> PaletteEntry {
        PaletteEntry {
            region: picture.map(|picture| self.region(picture, limits::IMAGE_SIDE)).unwrap_or_default(),
            tint: tint.0,
            is_pixel_art: picture.is_some_and(Picture::is_pixel_art).into(),
        }
    }

    /// How a tile looks now, and for how long if it is animated.
    pub(crate) fn sprite(&mut self, project: &Project, level: &Level, tile: &TileRef) -> (Sprite, Option<f64>) {
        let in_tileset =
            if let TileRef::Sheet(id, cell) = tile { project.tilesets.get(id).zip(Some(*cell)) } else { None };
        let (picture, color) = Picture::of_tile(project, tile);
        let Some(((tileset, cell), picture)) = in_tileset.zip(picture.clone()) else {
            return (Sprite { entry: self.entry(picture.as_ref(), color), overhang: None }, None);
        };
        let (frame, lasts) = tileset.frame_at(cell, self.time);
        let entry = self.entry(Some(&Picture::in_sheet(tileset, frame).unwrap_or_else(|| picture.clone())), color);
        let size = tileset.own_size.then(|| self.pictures.size(project, &picture)).flatten();
        let overhang = size.map(|size| Overhang {
            size: UVec2::from(size).as_vec2(),
            offset: glam::IVec2::from(tileset.offset).as_vec2(),
            cell: level.cell_size().as_vec2(),
        });
        // An oblong picture leaves its cell when it is turned.
        let fits = |it: &Overhang| it.size == it.cell && it.offset == Vec2::ZERO && it.size.x == it.size.y;
        (Sprite { entry, overhang: overhang.filter(|it| !fits(it)) }, lasts)
    }
}

struct Describer<'a> {
    artist: &'a mut Artist,
    project: &'a Project,
    level: &'a Level,
    /// Until an animated tile moves on.
    lasts: f64,
}

impl LevelArt {
    pub fn describe(artist: &mut Artist, project: &Project, id: &Id) -> Self {
        let level = &project.levels.get(id).cloned().unwrap_or_default();
        let mut describer = Describer { artist, project, level, lasts: f64::INFINITY };
        let mut layers = Vec::new();
        for layer in level.layers.iter().filter(|layer| layer.visible) {
            let tiles = project.tiles_of(&LayerKey { level: id.clone(), layer: layer.id.clone() });
            layers.push(describer.layer(layer, tiles.cloned().unwrap_or_default()));
        }
        layers.push(LayerDraw { decorations: describer.decorations(None, Color::WHITE), ..LayerDraw::default() });
        let (now, cell) = (describer.artist.time, level.cell_size().as_vec2());
        Self {
            level: id.clone(),
            layers: layers.into(),
            cell_aspect: cell.x / cell.y,
            times: now..now + describer.lasts,
        }
    }
}

impl Describer<'_> {
    fn sprite(&mut self, tile: &TileRef) -> Sprite {
        let (sprite, lasts) = self.artist.sprite(self.project, self.level, tile);
        self.lasts = self.lasts.min(lasts.unwrap_or(f64::INFINITY));
        sprite
    }

    fn layer(&mut self, layer: &Layer, tiles: TileLayer) -> LayerDraw {
        let (tint, cell) = (layer.tint.faded(layer.opacity.0 as f32), self.level.cell_size());
        let offset = nearest_pixel(pixels_of(layer.offset, cell));
        let auto_tiler = AutoTiler::new(self.project, &tiles);
        let sprites = match &auto_tiler {
            Some(auto) => auto.looks().iter().map(|(tile, own)| self.sprite(tile).tinted(*own).tinted(tint)).collect(),
            None => tiles.palette().map(|tile| self.sprite(tile).tinted(tint)).collect(),
        };
        LayerDraw {
            size: self.level.cells().into(),
            offset: (offset / cell).as_vec2(),
            order: self.level.draw_order,
            tiles,
            sprites,
            auto_tiler: auto_tiler.map(Arc::new),
            image: layer.image.as_ref().and_then(|image| self.backdrop(image, offset, tint)),
            decorations: self.decorations(Some(&layer.id), tint),
        }
    }

    fn backdrop(&mut self, image: &LayerImage, offset: DVec2, tint: Color) -> Option<Backdrop> {
        let (picture, cell) = (Picture::of_layer(image)?, self.level.cell_size());
        let own = self.artist.pictures.size(self.project, &picture).map_or(cell, |size| UVec2::from(size).as_dvec2());
        let size = image.size.map_or(own, |size| DVec2::from(size.map(|side| side.0)) * cell).max(DVec2::ONE);
        Some(Backdrop {
            quad: self.artist.entry(Some(&picture), tint).quad(Vec2::ZERO, size.as_vec2(), cell.x as f32),
            corner: (offset + nearest_pixel(pixels_of(image.at, cell))) / cell,
            size: size / cell,
            image: image.clone(),
        })
    }

    fn decorations(&mut self, layer: Option<&Id>, tint: Color) -> Vec<Quad> {
        let level = self.level;
        level.decorations_on(layer).into_iter().map(|(_, decoration)| self.decoration(decoration, tint)).collect()
    }

    fn decoration(&mut self, decoration: &Decoration, tint: Color) -> Quad {
        let tile = TileRef::Sheet(decoration.tileset.0.clone(), decoration.picture.into());
        let entry = self.sprite(&tile).tinted(tint.faded(decoration.opacity.0 as f32)).entry;
        let cell = self.level.cell_size();
        let (mut corner, size) =
            (pixels_of(decoration.at, cell), DVec2::from(decoration.size.map(|side| side.0)) * cell);
        let mirror = Vec2::from([decoration.mirrored, decoration.upside_down].map(|is| if is { -1.0 } else { 1.0 }));
        // A picture that is neither scaled nor turned stays sharp, by lying on whole pixels.
        let own = DVec2::from(entry.region.size.map(f64::from));
        if size.abs_diff_eq(own, 1e-3) && mirror == Vec2::ONE && decoration.rotation.0 == 0.0 {
            corner = nearest_pixel(corner);
        }
        let quad = entry.quad(((corner + size / 2.0) / cell).as_vec2(), size.as_vec2(), cell.x as f32);
        quad.scaled(mirror).pointing(Vec2::from_angle(decoration.rotation.0.to_radians() as f32))
    }
}

impl LayerDraw {
    /// Adds the copies of the layer's image that are in view.
    pub fn add_image(&self, scene: &Scene, quads: &mut Vec<Quad>) {
        const MOST_COPIES: usize = 1 << 16;
        let Some(Backdrop { quad, corner, size, image }) = &self.image else { return };
        let [start, end] = scene.view();
        let [start, end] =
            if scene.is_exact { [start, end] } else { [start.max(Vec2::ZERO), end.min(self.size.as_vec2())] };
        let copies = image.copies(*corner, *size, [start.as_dvec2(), end.as_dvec2()]).take(MOST_COPIES);
        quads.extend(copies.map(|corner| quad.at((corner + size / 2.0).as_vec2())));
    }
}
