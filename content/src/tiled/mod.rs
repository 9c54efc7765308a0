//! Tiled's files. One model stands behind both forms: it is the JSON form's, and XML is translated to and from that.

mod cells;
mod model;
mod xml_reader;
mod xml_writer;

use std::path::Path;

use serde::de::DeserializeOwned;

pub(crate) use cells::{Block, FLIP_SHIFT, ID_MASK, unpack_base64};
pub(crate) use model::*;
pub(crate) use xml_writer::write_xml;

use crate::{FileError, defs::Color, text};

/// Reads a `map`, a `tileset` or a `template`, as XML or as JSON, whatever the file is called.
pub(crate) fn read<T: DeserializeOwned>(path: &Path, root: &str) -> Result<T, FileError> {
    let text = text::read_import(path)?;
    if !text.trim_start().starts_with('<') {
        return text::parse_json(path, &text, &format!("a Tiled {root}"));
    }
    let value = xml_reader::read(&text, root).map_err(|(line, cause)| FileError::at_line(path, line, cause))?;
    drop(text);
    serde_json::from_value(value).map_err(|error| FileError::new(path, format!("this is not a Tiled {root}: {error}")))
}

/// Tiled writes alpha first, and sometimes leaves out the `#`.
pub(crate) fn parse_color(text: &str) -> Result<Color, String> {
    let digits = text.trim().trim_start_matches('#');
    let (alpha, rgb) = digits.split_at_checked(digits.len().saturating_sub(6)).unwrap_or(("", digits));
    Color::try_from(format!("{rgb}{alpha}")).map_err(|_| format!("`{text}` is not a colour"))
}

pub(crate) fn color_text(Color([r, g, b, a]): Color) -> String {
    let alpha = if a == 255 { String::new() } else { format!("{a:02x}") };
    format!("#{alpha}{r:02x}{g:02x}{b:02x}")
}

/// For each of a Wang id's places, clockwise from the top, its place in [`crate::defs::Marks::NAMES`].
pub(crate) const WANG_PARTS: [usize; 8] = [1, 2, 5, 8, 7, 6, 3, 0];
