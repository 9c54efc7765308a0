//! Makes pixels of what Tiled cannot draw by itself: drawings, tints, plain colours and auto-tiled borders.

use std::{collections::HashMap, io::Cursor};

use image::{ImageFormat, RgbaImage};

use super::Exporter;
use crate::{
    art::Picture,
    defs::{Color, LayerImage},
    limits,
    tiled::{self, Image},
    tiles::TileRef,
};

/// A tile and a further tint.
pub(super) type Look = (TileRef, Color);

/// What one cell shows: for each quarter, the look on top and the one beneath.
pub(super) type Recipe = [(Look, Option<Look>); 4];

fn tint(pixels: &mut RgbaImage, color: Color) {
    let alpha = color.0[3];
    let premultiplied = color.times(Color([alpha, alpha, alpha, 255]));
    pixels.pixels_mut().for_each(|pixel| pixel.0 = Color(pixel.0).times(premultiplied).0);
}

/// Takes pixels whose colours are multiplied by their alpha.
fn png(mut pixels: RgbaImage) -> Result<Vec<u8>, String> {
    for pixel in pixels.pixels_mut() {
        let alpha = u32::from(pixel[3]).max(1);
        pixel.0[..3]
            .iter_mut()
            .for_each(|channel| *channel = ((u32::from(*channel) * 255 + alpha / 2) / alpha).min(255) as u8);
    }
    let mut bytes = Cursor::new(Vec::new());
    pixels.write_to(&mut bytes, ImageFormat::Png).map_err(|error| error.to_string())?;
    Ok(bytes.into_inner())
}

impl Exporter<'_> {
    /// The picture as a file of its own. A whole image is copied as it is.
    pub(super) fn picture_file(&mut self, picture: &Picture, color: Color) -> Result<Image, String> {
        let own = self.artwork.size(self.project, picture);
        if !self.project.art.contains_key(&picture.art) {
            self.not_kept.insert(format!("the missing image art/{}, for which a placeholder stands", picture.art.0));
        }
        let size = own.unwrap_or(self.level.cell_pixels.map(|side| side.0)).map(|side| side.min(limits::IMAGE_SIDE));
        let is_as_it_is = own.is_some() && picture.is_pixel_art() && picture.part.is_none() && color == Color::WHITE;
        let (path, transparent) = match self.project.art.get(&picture.art).filter(|_| is_as_it_is) {
            Some(bytes) => (self.add_image(&picture.art.0, bytes.to_vec()), picture.transparent),
            None => {
                let mut pixels = self.artwork.scaled(self.project, picture, size);
                tint(&mut pixels, color);
                let stem = picture.art.0.rsplit_once('.').map_or("", |(stem, _)| stem);
                (self.add_image(&format!("{stem}_part.png"), png(pixels)?), None)
            }
        };
        let (imagewidth, imageheight) = (Some(size[0]), Some(size[1]));
        Ok(Image {
            image: Some(path),
            imagewidth,
            imageheight,
            transparentcolor: transparent.map(tiled::color_text),
            imagedata: None,
        })
    }

    /// A repeating image as often as it takes to cover the level, if that is more than once and within the limit.
    pub(super) fn covering_file(&mut self, image: &LayerImage, picture: &Picture) -> Result<Option<Image>, String> {
        let Some(own) = self.artwork.size(self.project, picture) else { return Ok(None) };
        let (end, repeats) = (self.level.art_bounds()[1].as_uvec2(), [image.repeats_across, image.repeats_down]);
        let [width, height] =
            [0, 1].map(|axis| if repeats[axis] { end[axis].next_multiple_of(own[axis]) } else { own[axis] });
        if [width, height] == own || width.max(height) > limits::IMAGE_SIDE {
            return Ok(None);
        }
        let once = self.artwork.scaled(self.project, picture, own);
        let pixels = RgbaImage::from_fn(width, height, |x, y| once[(x % own[0], y % own[1])]);
        self.new_file("repeated.png", pixels).map(Some)
    }

    fn new_file(&mut self, name: &str, pixels: RgbaImage) -> Result<Image, String> {
        let (imagewidth, imageheight) = (Some(pixels.width()), Some(pixels.height()));
        Ok(Image { image: Some(self.add_image(name, png(pixels)?)), imagewidth, imageheight, ..Image::default() })
    }

    fn look_pixels(&mut self, (tile, extra): &Look) -> RgbaImage {
        let ((picture, color), size) =
            (Picture::of_tile(self.project, tile), self.level.cell_pixels.map(|side| side.0));
        let mut pixels = match picture {
            Some(picture) => self.artwork.scaled(self.project, &picture, size),
            None => RgbaImage::from_pixel(size[0], size[1], [255; 4].into()),
        };
        tint(&mut pixels, color.times(*extra));
        pixels
    }

    /// One sheet of all the recipes, and the number of its columns.
    pub(super) fn bake(&mut self, recipes: &[Recipe]) -> Result<(Image, u32), String> {
        let ([width, height], count) = (self.level.cell_pixels.map(|side| side.0), recipes.len() as u32);
        let columns = count.isqrt().max(8).min(count).min(limits::IMAGE_SIDE / width);
        let rows = count.div_ceil(columns);
        if u64::from(rows) * u64::from(height) > u64::from(limits::IMAGE_SIDE) + u64::from(height) {
            return Err(format!(
                "the level shows {count} different cells, which is more than one sheet holds; lower its cell pixels"
            ));
        }
        let (mut sheet, mut looks) = (RgbaImage::new(columns * width, rows * height), HashMap::new());
        for (index, recipe) in (0..).zip(recipes) {
            for (quarter, (top, under)) in (0..).zip(recipe) {
                let span = |half: u32, side: u32| if half == 0 { 0..side / 2 } else { side / 2..side };
                for look in under.iter().chain([top]) {
                    let pixels = looks.entry(look).or_insert_with(|| self.look_pixels(look));
                    for (x, y) in span(quarter / 2, height).flat_map(|y| span(quarter % 2, width).map(move |x| (x, y)))
                    {
                        let (over, held) =
                            (pixels[(x, y)].0, &mut sheet[(index % columns * width + x, index / columns * height + y)]);
                        let showing = Color(held.0).times(Color([255 - over[3]; 4])).0;
                        held.0 = std::array::from_fn(|channel| over[channel].saturating_add(showing[channel]));
                    }
                }
            }
        }
        Ok((self.new_file(&format!("{}_tiles.png", self.id), sheet)?, columns))
    }
}
