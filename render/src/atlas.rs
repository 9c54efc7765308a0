//! Packs every picture in use into one texture, so that a frame needs one draw call for all sprites.

use std::{collections::HashMap, sync::Arc};

use etagere::{AllocatorOptions, BucketedAtlasAllocator, size2};
use image::{RgbaImage, imageops};

use crate::Picture;

pub(crate) const MIP_LEVELS: u32 = 5;
/// Pictures lie on a grid of this many pixels, so that no smaller copy mixes two of them.
const ALIGNMENT: u32 = 1 << (MIP_LEVELS - 1);
const FIRST_SIDE: i32 = 1024;
const MAX_SIDE: i32 = 8192;
/// A larger sprite is scaled down to this.
pub(crate) const MAX_SPRITE: u32 = 1024;

/// A picture's place in the atlas, in pixels. With no size, there is no picture.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct Region {
    pub corner: [u16; 2],
    pub size: [u16; 2],
}

/// A picture to copy into the texture, at each level of detail.
pub(crate) struct Upload {
    pub corner: [u32; 2],
    pub levels: Vec<RgbaImage>,
}

/// What the texture must hold. It only grows, so a renderer copies just the uploads that are new to it.
#[derive(Clone, Default)]
pub(crate) struct AtlasContents {
    pub side: u32,
    pub uploads: Arc<Vec<Arc<Upload>>>,
}

pub(crate) struct Atlas {
    allocator: BucketedAtlasAllocator,
    regions: HashMap<Picture, Region>,
    uploads: Arc<Vec<Arc<Upload>>>,
}

impl Default for Atlas {
    fn default() -> Self {
        let options =
            AllocatorOptions { alignment: size2(ALIGNMENT as i32, ALIGNMENT as i32), ..AllocatorOptions::default() };
        Self {
            allocator: BucketedAtlasAllocator::with_options(size2(FIRST_SIDE, FIRST_SIDE), &options),
            regions: HashMap::new(),
            uploads: Arc::default(),
        }
    }
}

impl Atlas {
    pub fn contents(&self) -> AtlasContents {
        AtlasContents { side: self.allocator.size().width as u32, uploads: self.uploads.clone() }
    }

    pub fn region(&mut self, picture: &Picture, pixels: impl FnOnce() -> RgbaImage) -> Region {
        if let Some(&known) = self.regions.get(picture) {
            return known;
        }
        // A picture that finds no room is blurred rather than left out.
        let mut pixels = pixels();
        let region = loop {
            match self.add(&pixels) {
                None if pixels.width().max(pixels.height()) > ALIGNMENT => pixels = halved(&pixels),
                added => break added.unwrap_or_default(),
            }
        };
        self.regions.insert(picture.clone(), region);
        region
    }

    fn add(&mut self, pixels: &RgbaImage) -> Option<Region> {
        let (width, height) = pixels.dimensions();
        let padded =
            RgbaImage::from_fn(width.next_multiple_of(ALIGNMENT), height.next_multiple_of(ALIGNMENT), |x, y| {
                pixels[(x.min(width - 1), y.min(height - 1))]
            });
        let corner = loop {
            match self.allocator.allocate(size2(padded.width() as i32, padded.height() as i32)) {
                Some(allocation) => break allocation.rectangle.min,
                None if self.allocator.size().width < MAX_SIDE => self.allocator.grow(self.allocator.size() * 2),
                None => return None,
            }
        };
        let levels =
            std::iter::successors(Some(padded), |larger| Some(halved(larger))).take(MIP_LEVELS as usize).collect();
        Arc::make_mut(&mut self.uploads).push(Arc::new(Upload { corner: [corner.x as u32, corner.y as u32], levels }));
        Some(Region { corner: [corner.x as u16, corner.y as u16], size: [width as u16, height as u16] })
    }
}

fn halved(image: &RgbaImage) -> RgbaImage {
    imageops::thumbnail(image, (image.width() / 2).max(1), (image.height() / 2).max(1))
}
