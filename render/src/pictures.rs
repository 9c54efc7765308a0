//! Decodes a project's art, once per file.

use std::{collections::HashMap, io::Cursor, sync::Arc};

use image::{ImageReader, RgbaImage, imageops};
use resvg::{tiny_skia, usvg};
use sandtable_content::{
    Project,
    art::Picture,
    defs::{ArtName, Color},
    export::Artwork,
    limits,
};

/// The longer side at which a drawing is turned into pixels.
const DRAWING_PIXELS: f32 = 128.0;
/// A drawing that is cut into parts has this many pixels to each of its own units, up to a longer side.
const SHEET_SCALE: f32 = 2.0;
const SHEET_PIXELS: f32 = 4096.0;

/// An image as pixels whose colours are multiplied by their alpha.
struct Raster {
    pixels: RgbaImage,
    /// Pixels to a unit of the image, which is 1 unless it is a drawing.
    scale: f32,
}

/// An image, and whether it is a drawing that is cut into parts.
type Reading = (ArtName, bool);
type Decoded = Result<Raster, String>;

#[derive(Default)]
pub struct Pictures {
    /// With the bytes that each came from.
    decoded: HashMap<Reading, (Arc<[u8]>, Decoded)>,
}

impl Pictures {
    fn raster(&mut self, project: &Project, picture: &Picture) -> Option<&Raster> {
        let (art, bytes) = (&picture.art, project.art.get(&picture.art)?);
        let key = (art.clone(), art.is_drawing() && picture.part.is_some());
        if !self.decoded.get(&key).is_some_and(|(known, _)| Arc::ptr_eq(known, bytes)) {
            let decoded = if art.is_drawing() { rasterize(bytes, key.1) } else { decode(bytes) };
            let decoded = decoded.map_err(|cause| format!("art/{} cannot be read: {cause}", art.0));
            self.decoded.insert(key.clone(), (bytes.clone(), decoded));
        }
        self.decoded[&key].1.as_ref().ok()
    }

    /// The picture's own width and height, unless that depends on an image that cannot be read.
    pub fn size(&mut self, project: &Project, picture: &Picture) -> Option<[u32; 2]> {
        if let Some([_, _, width, height]) = picture.part {
            return Some([width, height]);
        }
        let Raster { pixels, scale } = self.raster(project, picture)?;
        Some([pixels.width(), pixels.height()].map(|side| ((side as f32 / scale).round() as u32).max(1)))
    }

    /// Why each image that was asked for, and exists, could not be read.
    pub fn failures(&self) -> impl Iterator<Item = &String> {
        self.decoded.values().filter_map(|(_, decoded)| decoded.as_ref().err())
    }

    /// The picture's pixels, with colours multiplied by alpha. A chequered square stands in for a broken one.
    pub fn pixels(&mut self, project: &Project, picture: &Picture, max_side: u32) -> RgbaImage {
        let pixels = self.raster(project, picture).map(|Raster { pixels, scale }| match picture.part {
            Some(part) => {
                let [x, y, width, height] = part.map(|length| (length as f32 * scale).round() as u32);
                imageops::crop_imm(pixels, x, y, width, height).to_image()
            }
            None => pixels.clone(),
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

impl Artwork for Pictures {
    fn size(&mut self, project: &Project, picture: &Picture) -> Option<[u32; 2]> {
        self.size(project, picture)
    }

    fn scaled(&mut self, project: &Project, picture: &Picture, [width, height]: [u32; 2]) -> RgbaImage {
        match self.pixels(project, picture, limits::IMAGE_SIDE) {
            same if same.dimensions() == (width, height) => same,
            larger if larger.width() > width && larger.height() > height => imageops::thumbnail(&larger, width, height),
            other => imageops::resize(&other, width, height, imageops::FilterType::Nearest),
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
    Ok(Raster { pixels: image, scale: 1.0 })
}

fn rasterize(bytes: &[u8], is_sheet: bool) -> Decoded {
    let mut resolvers = usvg::Resolvers::default();
    // A drawing from a stranger's project may not pull in other files from this machine.
    resolvers.image_href.resolve_string = Box::new(|_, _, _| None);
    let tree =
        usvg::Tree::from_data(bytes, &usvg::Options::default(), &resolvers).map_err(|error| error.to_string())?;
    let longer = tree.size().width().max(tree.size().height());
    let scale = if is_sheet { SHEET_SCALE.min(SHEET_PIXELS / longer) } else { DRAWING_PIXELS / longer };
    let [width, height] =
        [tree.size().width(), tree.size().height()].map(|side| ((side * scale).round() as u32).max(1));
    let mut pixmap = tiny_skia::Pixmap::new(width, height).ok_or("it has no size")?;
    resvg::render(&tree, tiny_skia::Transform::from_scale(scale, scale), &mut pixmap.as_mut());
    Ok(Raster { pixels: RgbaImage::from_raw(width, height, pixmap.take()).ok_or("it has no size")?, scale })
}
