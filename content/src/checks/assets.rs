//! Checks on images and sounds.

use crate::{
    Problem,
    defs::{ArtName, SoundName},
    limits,
    text::image_size,
};

/// Looks only as far as an image's size, or a drawing's XML.
pub(crate) fn unreadable_image(name: &ArtName, bytes: &[u8]) -> Option<Problem> {
    let damage = || match name.is_drawing() {
        true => {
            let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
            roxmltree::Document::parse_with_options(&String::from_utf8_lossy(bytes), options)
                .err()
                .map(|it| it.to_string())
        }
        false => image_size(bytes).err().map(|error| error.to_string()),
    };
    let cause = require_image_within_limit(name, bytes).err().or_else(damage)?;
    Some(asset_warning(&name.file(), format!("this image cannot be drawn: {cause}")))
}

pub(crate) fn require_image_within_limit(name: &ArtName, bytes: &[u8]) -> Result<(), String> {
    if bytes.len() as u64 > limits::FILE_BYTES {
        Err(format!("it is larger than the limit of {} MiB", limits::FILE_BYTES >> 20))
    } else if name.is_drawing() && xml_depth(bytes) > limits::DRAWING_NESTING {
        Err(format!("its elements nest more than {} deep", limits::DRAWING_NESTING))
    } else if !name.is_drawing()
        && image_size(bytes).is_ok_and(|size| size.iter().any(|&side| side > limits::IMAGE_SIDE))
    {
        Err(format!("it is larger than the limit of {} pixels a side", limits::IMAGE_SIDE))
    } else {
        Ok(())
    }
}

/// Counted without a parser that recurses, since one would run out of stack.
fn xml_depth(bytes: &[u8]) -> usize {
    let (mut reader, mut depth, mut deepest) = (quick_xml::Reader::from_reader(bytes), 0usize, 0);
    loop {
        match reader.read_event() {
            Ok(quick_xml::events::Event::Start(_)) => depth += 1,
            Ok(quick_xml::events::Event::End(_)) => depth = depth.saturating_sub(1),
            Ok(quick_xml::events::Event::Eof) | Err(_) => return deepest,
            Ok(_) => {}
        }
        deepest = deepest.max(depth);
    }
}

pub(crate) fn unplayable_sound(name: &SoundName, bytes: &[u8]) -> Option<Problem> {
    let cause = crate::sound::length(bytes).err()?;
    Some(asset_warning(&name.file(), format!("this sound cannot be played: {cause}")))
}

fn asset_warning(file: &str, message: String) -> Problem {
    Problem { severity: crate::Severity::Warning, ..Problem::in_file(file, 1, message) }
}
