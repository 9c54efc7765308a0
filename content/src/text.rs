//! Reading users' files.

use std::{fs, io, path::Path};

use crate::limits;

/// Refuses a file that would hold more than `limit` bytes.
pub fn require_at_most(bytes: u64, limit: u64) -> io::Result<()> {
    if bytes <= limit {
        Ok(())
    } else {
        Err(io::Error::other(format!("the file is larger than the limit of {} MiB", limit >> 20)))
    }
}

/// Reads a file, unless it holds more than `limit` bytes.
fn read_at_most(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    require_at_most(fs::metadata(path)?.len(), limit)?;
    fs::read(path)
}

pub(crate) fn decode(bytes: &[u8]) -> io::Result<String> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Ok(text.into_owned()),
        (_, _, true) => Err(io::Error::other("the file is not UTF-8 text; save it again as UTF-8")),
    }
}

/// Reads a file that is within the stated size limit.
pub fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    read_at_most(path, limits::FILE_BYTES)
}

/// Reads a text file that is within the stated size limit.
pub fn read_text(path: &Path) -> io::Result<String> {
    read_text_at_most(path, limits::FILE_BYTES)
}

/// The same, for a kind of file that has a limit of its own.
pub fn read_text_at_most(path: &Path, limit: u64) -> io::Result<String> {
    decode(&read_at_most(path, limit)?)
}

/// The lines that hold anything, each with its number, however they end.
pub fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().flat_map(|line| line.split('\r'))).filter(|(_, line)| !line.trim().is_empty())
}

/// An image's width and height, without decoding it.
pub(crate) fn image_size(bytes: &[u8]) -> image::ImageResult<[u32; 2]> {
    Ok(image::ImageReader::new(io::Cursor::new(bytes)).with_guessed_format()?.into_dimensions()?.into())
}

/// Reads another tool's file, which may be far larger than one of ours.
pub(crate) fn read_import(path: &Path) -> Result<String, crate::FileError> {
    let text = read_at_most(path, limits::IMPORT_BYTES).and_then(|bytes| match String::from_utf8(bytes) {
        Ok(text) if !text.starts_with('\u{feff}') => Ok(text),
        marked => decode(&marked.map_or_else(|error| error.into_bytes(), String::into_bytes)),
    });
    text.map_err(|error| crate::FileError::new(path, error))
}

/// `what` is what the file was taken for, as in "a Tiled map".
pub(crate) fn parse_json<T: serde::de::DeserializeOwned>(
    path: &Path,
    text: &str,
    what: &str,
) -> Result<T, crate::FileError> {
    serde_json::from_str(text)
        .map_err(|error| crate::FileError::at_line(path, error.line(), format!("this is not {what}: {error}")))
}
