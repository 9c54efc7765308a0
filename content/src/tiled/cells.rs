//! Decodes the cells of a layer a row at a time, so that a large one is never held twice.

use std::{error::Error, io::Read};

use base64::Engine;

use super::{Data, Layer};

/// The top three bits of a global id are flips, and the fourth turns hexagons.
pub(crate) const FLIP_SHIFT: u32 = 29;
pub(crate) const ID_MASK: u32 = (1 << 28) - 1;

/// A rectangle of global ids: a whole layer, or a chunk of an infinite one.
pub(crate) struct Block<'a> {
    pub corner: [i64; 2],
    pub size: [u32; 2],
    pub line: Option<usize>,
    layer: &'a Layer,
    data: Option<&'a Data>,
}

impl Layer {
    /// `size` is the map's, which a layer has unless it states its own.
    pub fn blocks(&self, size: [u32; 2], is_infinite: bool) -> Vec<Block<'_>> {
        let size = [self.width.unwrap_or(size[0]), self.height.unwrap_or(size[1])];
        let whole = Block { corner: [0; 2], size, line: self.line, layer: self, data: self.data.as_ref() };
        let is_blank = |data: &Data| matches!(data, Data::Text(text) if text.trim_ascii_start().is_empty());
        match &self.chunks {
            Some(chunks) => (chunks.iter())
                .map(|chunk| Block {
                    corner: [chunk.x.into(), chunk.y.into()],
                    size: [chunk.width, chunk.height],
                    line: chunk.line,
                    data: chunk.data.as_ref(),
                    layer: self,
                })
                .collect(),
            None if whole.data.is_none_or(|data| is_infinite && is_blank(data)) => Vec::new(),
            None => vec![whole],
        }
    }
}

pub(crate) fn unpack_base64(text: &str) -> Result<Vec<u8>, base64::DecodeError> {
    let engine = base64::engine::general_purpose::STANDARD;
    engine.decode(text.trim_ascii()).or_else(|_| engine.decode(text.split_ascii_whitespace().collect::<String>()))
}

impl Block<'_> {
    /// Gives each row with its number. It stops at the first cell too many, however far the data would inflate.
    pub fn read(&self, mut visit: impl FnMut(i64, &[u32]) -> Result<(), String>) -> Result<(), String> {
        let [width, height] = self.size;
        let mut read_from = |fill: &mut dyn FnMut(&mut [u32]) -> Result<usize, String>| {
            let count = u64::from(width) * u64::from(height);
            let wrong = |found: &dyn std::fmt::Display| {
                Err(format!("{width} × {height} cells need {count} tiles, but the layer has {found}"))
            };
            let mut row = vec![0; width as usize];
            for y in 0..height {
                match fill(&mut row)? {
                    found if found == row.len() => visit(self.corner[1] + i64::from(y), &row)?,
                    found => return wrong(&(u64::from(y) * u64::from(width) + found as u64)),
                }
            }
            if fill(&mut [0])? == 0 { Ok(()) } else { wrong(&"more") }
        };
        match (self.data, self.layer.encoding.as_deref().unwrap_or("csv")) {
            (None, _) => Ok(()),
            (Some(Data::Ids(ids)), _) => {
                let mut ids = ids.iter();
                read_from(&mut |row| Ok(row.iter_mut().zip(&mut ids).map(|(cell, id)| *cell = *id).count()))
            }
            (Some(Data::Text(text)), "csv") => {
                let mut rest = text.as_bytes();
                read_from(&mut |row| read_csv(&mut rest, row))
            }
            (Some(Data::Text(text)), "base64") => {
                let damaged = |cause: &dyn Error| format!("the tile data is damaged: {cause}");
                let packed = unpack_base64(text).map_err(|error| damaged(&error))?;
                let mut reader =
                    inflate(&packed, self.layer.compression.as_deref()).map_err(|error| damaged(&*error))?;
                let mut bytes = Vec::new();
                read_from(&mut |row| {
                    bytes.clear();
                    (&mut reader)
                        .take(row.len() as u64 * 4)
                        .read_to_end(&mut bytes)
                        .map_err(|error| damaged(&error))?;
                    Ok(row
                        .iter_mut()
                        .zip(bytes.as_chunks().0)
                        .map(|(cell, id)| *cell = u32::from_le_bytes(*id))
                        .count())
                })
            }
            (_, other) => Err(format!("the encoding `{other}` is not one of Tiled's")),
        }
    }
}

fn inflate<'a>(packed: &'a [u8], compression: Option<&str>) -> Result<Box<dyn Read + 'a>, Box<dyn Error>> {
    Ok(match compression.unwrap_or_default() {
        "" => Box::new(packed),
        "zlib" => Box::new(flate2::bufread::ZlibDecoder::new(packed)),
        "gzip" => Box::new(flate2::bufread::GzDecoder::new(packed)),
        "zstd" => Box::new(ruzstd::decoding::StreamingDecoder::new(packed)?),
        other => return Err(format!("the compression `{other}` is not one of Tiled's").into()),
    })
}

/// Fills as much of `row` as `rest` has numbers for, and says how much that is.
fn read_csv(rest: &mut &[u8], row: &mut [u32]) -> Result<usize, String> {
    let is_gap = |byte: &u8| *byte == b',' || byte.is_ascii_whitespace();
    let (text, mut at) = (*rest, 0);
    for (count, cell) in row.iter_mut().enumerate() {
        while text.get(at).is_some_and(is_gap) {
            at += 1;
        }
        if at == text.len() {
            return Ok(count);
        }
        let (start, mut id) = (at, 0u64);
        while let Some(digit @ 0..10) = text.get(at).map(|byte| byte.wrapping_sub(b'0')) {
            (id, at) = (id.wrapping_mul(10).wrapping_add(digit.into()), at + 1);
        }
        if id > u32::MAX.into() || at - start > 10 || !text.get(at).is_none_or(is_gap) {
            let word = text[start..].split(is_gap).next().unwrap_or_default();
            return Err(format!("`{}` is not a tile number", String::from_utf8_lossy(&word[..word.len().min(24)])));
        }
        *cell = id as u32;
    }
    *rest = &text[at..];
    Ok(row.len())
}
