//! The project's images and sounds.

use std::{collections::BTreeMap, sync::Arc};

use super::{EditError, FileRole, Source};
use crate::{
    Id, checks,
    defs::{ArtName, SoundName},
    id::split_owner,
    kind::in_folder_of,
    sound,
};

/// The kinds of file that a project's art folder can hold.
pub const IMAGE_EXTENSIONS: [&str; 5] = ["png", "svg", "jpg", "jpeg", "bmp"];
/// The kinds of file that a project's sounds folder can hold.
pub const SOUND_EXTENSIONS: [&str; 2] = ["wav", "ogg"];

impl ArtName {
    /// Whether it is an SVG rather than pixels.
    pub fn is_drawing(&self) -> bool {
        self.0.to_lowercase().ends_with(".svg")
    }

    pub(crate) fn file(&self) -> String {
        asset_file("art", &self.0)
    }
}

impl SoundName {
    pub(crate) fn file(&self) -> String {
        asset_file("sounds", &self.0)
    }
}

fn asset_file(folder: &str, name: &str) -> String {
    let (owner, local) = split_owner(name);
    in_folder_of(owner, format_args!("{folder}/{local}"))
}

impl Source {
    /// Adds an image to the art folder, under `name` or, if another image has that, one like it.
    pub fn add_art(&mut self, name: &str, bytes: Vec<u8>) -> Result<ArtName, EditError> {
        let name = ArtName(self.asset_name("art", name, &bytes, self.art.iter().map(|(name, held)| (&name.0, held))));
        if !matches!(FileRole::of(&name.file()), Ok(Some(FileRole::Art(_)))) {
            return Err(EditError(format!("{}: an image must be a PNG, SVG, JPEG or BMP file", name.0)));
        }
        checks::require_image_within_limit(&name, &bytes).map_err(|cause| EditError(format!("{}: {cause}", name.0)))?;
        Ok(held_under(&mut self.art, name, bytes))
    }

    /// Adds a sound to the sounds folder, under `name` or, if another sound has that, one like it.
    pub fn add_sound(&mut self, name: &str, bytes: Vec<u8>) -> Result<SoundName, EditError> {
        let held = self.sounds.iter().map(|(name, held)| (&name.0, held));
        let name = SoundName(self.asset_name("sounds", name, &bytes, held));
        if !matches!(FileRole::of(&name.file()), Ok(Some(FileRole::Sound(_)))) {
            return Err(EditError(format!("{}: a sound must be a WAV or OGG file", name.0)));
        }
        sound::length(&bytes).map_err(|cause| EditError(format!("{}: {cause}", name.0)))?;
        Ok(held_under(&mut self.sounds, name, bytes))
    }

    fn asset_name<'a>(
        &self,
        folder: &str,
        wanted: &str,
        bytes: &[u8],
        held: impl Iterator<Item = (&'a String, &'a Arc<[u8]>)> + Clone,
    ) -> String {
        let (stem, extension) = wanted.rsplit_once('.').unwrap_or((wanted, ""));
        let name_for = |id: &Id| format!("{id}.{}", extension.to_lowercase());
        let is_taken = |id: &Id| {
            let name = name_for(id);
            // Some file systems take names that differ in letter case to be one file.
            let is_another = |(other, held): (&String, &Arc<[u8]>)| {
                (other.eq_ignore_ascii_case(&name) && (*other != name || **held != *bytes))
                    || (*other != name && other == split_owner(&name).1)
            };
            held.clone().any(is_another) || self.unreadable.contains_key(&asset_file(folder, &name))
        };
        name_for(&Id::from_name(stem).within(self.edited_mod().map_or("", Id::as_str)).unused(is_taken))
    }

    /// The assets of the project and of the mods that are on.
    pub(crate) fn loaded<N: Ord + Clone + AsRef<str>>(
        &self,
        assets: &BTreeMap<N, Arc<[u8]>>,
    ) -> BTreeMap<N, Arc<[u8]>> {
        let mut loaded = assets.clone();
        loaded.retain(|name, _| self.composition().order.rank(split_owner(name.as_ref()).0).is_some());
        loaded
    }
}

fn held_under<N: Ord + Clone>(assets: &mut BTreeMap<N, Arc<[u8]>>, name: N, bytes: Vec<u8>) -> N {
    assets.entry(name.clone()).or_insert_with(|| bytes.into());
    name
}
