//! Copies a map's images into the project.

use std::{error::Error, io::Cursor, path::Path};

use aseprite_loader::loader::{AsepriteFile, LayerSelection};
use image::{ImageFormat, RgbaImage};

use super::Importer;
use crate::{
    Id,
    defs::ArtName,
    limits,
    text::{image_size, read_bytes},
};

/// An image as it stands in the project.
#[derive(Clone)]
pub(super) struct Image {
    pub name: ArtName,
    /// Unknown for a drawing, and for an image that is missing.
    pub size: Option<[u32; 2]>,
}

impl Importer<'_> {
    pub(super) fn image(&mut self, path: &Path) -> Image {
        if !self.images.contains_key(path) {
            let image = self.image_from(path, read_bytes(path).map_err(Into::into));
            self.images.insert(path.to_owned(), image);
        }
        self.images[path].clone()
    }

    /// One that cannot be had is still named, so that it shows as a placeholder and as a problem.
    pub(super) fn image_from(&mut self, path: &Path, bytes: Result<Vec<u8>, Box<dyn Error>>) -> Image {
        let stem = Id::from_name(&path.file_stem().unwrap_or_default().to_string_lossy());
        let given = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let extension = if crate::IMAGE_EXTENSIONS.contains(&&*given) { &*given } else { "png" };
        let name_for = |id: &Id| ArtName(format!("{id}.{extension}"));
        // An image that came with this map before is brought up to date, not kept beside its new self.
        let own = name_for(
            &stem.unused(|id| self.source.art.contains_key(&name_for(id)) && !self.earlier.art.contains(&name_for(id))),
        );
        let added = bytes.and_then(|bytes| {
            let bytes = if matches!(&*given, "ase" | "aseprite") { flattened(&bytes)? } else { bytes };
            let size = if given == "svg" { None } else { Some(image_size(&bytes)?) };
            let is_there = self.source.art.values().any(|held| **held == bytes);
            if !is_there && self.earlier.art.contains(&own) {
                self.source.art.insert(own.clone(), bytes.into());
                return Ok(Image { name: own.clone(), size });
            }
            Ok(Image { name: self.source.add_art(&name_for(&stem).0, bytes)?, size })
        });
        let image = added.unwrap_or_else(|cause| {
            self.lose(format!("the image {}: {cause}", path.display()));
            Image { name: own, size: None }
        });
        self.earlier.art.remove(&image.name);
        image
    }
}

/// The first frame of an Aseprite file, as a PNG.
fn flattened(bytes: &[u8]) -> Result<Vec<u8>, Box<dyn Error>> {
    // The library panics on some damaged files.
    let draw = || -> Result<RgbaImage, String> {
        let file = AsepriteFile::load(bytes).map_err(|error| error.to_string())?;
        let [width, height] = [file.size().0, file.size().1].map(u32::from);
        if width.max(height) > limits::IMAGE_SIDE {
            return Err(format!("it is larger than the limit of {} pixels a side", limits::IMAGE_SIDE));
        }
        let mut image = RgbaImage::new(width, height);
        file.render_frame(0, &mut image, &LayerSelection::Visible).map_err(|error| error.to_string())?;
        Ok(image)
    };
    let mut png = Cursor::new(Vec::new());
    std::panic::catch_unwind(draw).map_err(|_| "it is damaged")??.write_to(&mut png, ImageFormat::Png)?;
    Ok(png.into_inner())
}
