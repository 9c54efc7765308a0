//! Decodes a project's art, once per file.

use std::{collections::HashMap, io::Cursor, sync::Arc};

use image::{ImageReader, RgbaImage, imageops};
use resvg::{tiny_skia, usvg};
use sandtable_content::{
    Project,
    defs::{ArtName, Color, Tileset},
    limits,
    tiles::{SheetCell, TileRef},
};

/// The longer side at which a drawing is turned into pixels.
const DRAWING_PIXELS: f32 = 128.0;

/// An image of the project, or a part of one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Picture {
    art: ArtName,
    /// Left, top, width and height.
    part: Option<[u32; 4]>,
    transparent: Option<Color>,
}

impl From<&ArtName> for Picture {
    fn from(art: &ArtName) -> Self {
        Self { art: art.clone(), part: None, transparent: None }
    }
}

impl Picture {
    /// The picture of a tile, if it has one, and the colour that tints it or stands in for it.
    pub fn of_tile(project: &Project, tile: &TileRef) -> (Option<Self>, Color) {
        const UNKNOWN: Color = Color::rgb(0xd040c0);
        let found = match tile {
            TileRef::Tile(id) => project.tiles.get(id).map(|tile| (tile.image.as_ref().map(Self::from), tile.color)),
            TileRef::Sheet(id, cell) => project
                .tilesets
                .get(id)
                .and_then(|tileset| Self::in_sheet(tileset, *cell))
                .map(|picture| (Some(picture), Color::WHITE)),
        };
        found.unwrap_or((None, UNKNOWN))
    }

    /// A tileset's whole sheet.
    pub fn of_sheet(tileset: &Tileset) -> Option<Self> {
        Some(Self { art: tileset.image.clone()?, part: None, transparent: tileset.transparent })
    }

    pub fn in_sheet(tileset: &Tileset, cell: SheetCell) -> Option<Self> {
        match tileset.tiles.get(&cell).and_then(|tile| tile.image.as_ref()) {
            Some(own) => Some(own.into()),
            None => Some(Self { part: Some(tileset.part(cell)), ..Self::of_sheet(tileset)? }),
        }
    }

    /// Pixel art stays sharp when it is enlarged, and a drawing stays smooth.
    pub fn is_pixel_art(&self) -> bool {
        !self.art.is_drawing()
    }
}

type Decoded = Result<RgbaImage, String>;

#[derive(Default)]
pub struct Pictures {
    /// With the bytes that each came from. The pixels' colours are multiplied by their alpha.
    decoded: HashMap<ArtName, (Arc<[u8]>, Decoded)>,
}

impl Pictures {
    /// A whole image, or why it cannot be shown.
    pub fn image(&mut self, project: &Project, art: &ArtName) -> Result<&RgbaImage, String> {
        let bytes = project.art.get(art).ok_or_else(|| format!("art/{} is missing", art.0))?;
        if !self.decoded.get(art).is_some_and(|(known, _)| Arc::ptr_eq(known, bytes)) {
            let decoded = if art.is_drawing() { rasterize(bytes) } else { decode(bytes) };
            self.decoded.insert(
                art.clone(),
                (bytes.clone(), decoded.map_err(|cause| format!("art/{} cannot be read: {cause}", art.0))),
            );
        }
        self.decoded[art].1.as_ref().map_err(String::clone)
    }

    /// Why each image that was asked for, and exists, could not be read.
    pub fn failures(&self) -> impl Iterator<Item = &String> {
        self.decoded.values().filter_map(|(_, decoded)| decoded.as_ref().err())
    }

    /// The picture's pixels, with colours multiplied by alpha. A chequered square stands in for a broken one.
    pub fn pixels(&mut self, project: &Project, picture: &Picture, max_side: u32) -> RgbaImage {
        let whole = self.image(project, &picture.art).ok();
        let pixels = whole.map(|whole| match picture.part {
            Some([x, y, width, height]) => imageops::crop_imm(whole, x, y, width, height).to_image(),
            None => whole.clone(),
        });
        let mut pixels = pixels.filter(|pixels| !pixels.is_empty()).unwrap_or_else(placeholder);
        if let Some(Color(key)) = picture.transparent {
            pixels.pixels_mut().filter(|pixel| pixel.0 == key).for_each(|pixel| pixel.0 = [0; 4]);
        }
        match pixels.width().max(pixels.height()).div_ceil(max_side) {
            1 => pixels,
            shrink => imageops::thumbnail(&pixels, pixels.width().div_ceil(shrink), pixels.height().div_ceil(shrink)),
        }
    }
}

fn placeholder() -> RgbaImage {
    RgbaImage::from_fn(16, 16, |x, y| {
        if (x / 4 + y / 4) % 2 == 0 { [208, 64, 192, 255] } else { [40, 20, 44, 255] }.into()
    })
}

fn decode(bytes: &[u8]) -> Decoded {
    let mut reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(|error| error.to_string())?;
    let mut allowed = image::Limits::default();
    (allowed.max_image_width, allowed.max_image_height) = (Some(limits::IMAGE_SIDE), Some(limits::IMAGE_SIDE));
    reader.limits(allowed);
    let mut image = reader.decode().map_err(|error| error.to_string())?.into_rgba8();
    for pixel in image.pixels_mut() {
        let [r, g, b, a] = pixel.0;
        let color = tiny_skia::ColorU8::from_rgba(r, g, b, a).premultiply();
        pixel.0 = [color.red(), color.green(), color.blue(), a];
    }
    Ok(image)
}

fn rasterize(bytes: &[u8]) -> Decoded {
    let mut resolvers = usvg::Resolvers::default();
    // A drawing from a stranger's project may not pull in other files from this machine.
    resolvers.image_href.resolve_string = Box::new(|_, _, _| None);
    let tree =
        usvg::Tree::from_data(bytes, &usvg::Options::default(), &resolvers).map_err(|error| error.to_string())?;
    let scale = DRAWING_PIXELS / tree.size().width().max(tree.size().height());
    let [width, height] =
        [tree.size().width(), tree.size().height()].map(|side| ((side * scale).round() as u32).max(1));
    let mut pixmap = tiny_skia::Pixmap::new(width, height).ok_or("it has no size")?;
    resvg::render(&tree, tiny_skia::Transform::from_scale(scale, scale), &mut pixmap.as_mut());
    Ok(RgbaImage::from_raw(width, height, pixmap.take()).ok_or("it has no size")?)
}
