//! Tile files: one band of a layer, a row to a line. `docs/files.md` describes the format.
//!
//! A row names its own tiles, with no palette shared between rows, so that git can merge two
//! branches that painted different rows.

use std::{
    collections::{HashMap, HashSet},
    fmt::Write,
};

use super::{BAND_ROWS, Flips, Slot, Stamp, TileLayer, TileRef};
use crate::{Id, limits, numbered_lines};

const FLIP_LETTERS: [(char, Flips); 3] = [('h', Flips::HORIZONTAL), ('v', Flips::VERTICAL), ('d', Flips::DIAGONAL)];

/// The band's text, or nothing if it holds no tiles.
pub(crate) fn write_band(layer: &TileLayer, band: u32) -> Option<String> {
    // Each tile's name, and the tileset that must have been named before it.
    let names: Vec<(Option<&Id>, String)> = layer
        .palette()
        .map(|tile| match tile {
            TileRef::Tile(id) => (None, id.to_string()),
            TileRef::Sheet(tileset, cell) => (Some(tileset), cell.to_string()),
        })
        .collect();
    let mut text = String::new();
    let mut end_of_tiles = 0;
    let mut row = Vec::new();
    for y in band * BAND_ROWS..(band + 1) * BAND_ROWS {
        row.clear();
        for (x, slots) in layer.row(y) {
            row.resize(x as usize, Slot::EMPTY);
            row.extend_from_slice(slots);
        }
        match row.iter().rposition(|&slot| slot != Slot::EMPTY) {
            Some(last) => {
                write_row(&row[..=last], &names, &mut text);
                end_of_tiles = text.len();
            }
            None => text += ".\n",
        }
    }
    text.truncate(end_of_tiles);
    (!text.is_empty()).then_some(text)
}

fn write_row(row: &[Slot], names: &[(Option<&Id>, String)], text: &mut String) {
    let mut named_tileset = None;
    for run in row.chunk_by(|a, b| a == b) {
        match run[0].palette_index().map(|index| &names[index]) {
            Some((tileset, name)) => {
                if let Some(id) = tileset.filter(|_| *tileset != named_tileset) {
                    named_tileset = *tileset;
                    text.extend([id, "/"]);
                }
                *text += name;
            }
            None => text.push('.'),
        }
        if run[0].flips() != Flips::default() {
            text.push('~');
            text.extend(FLIP_LETTERS.iter().filter(|(_, flip)| run[0].flips().has(*flip)).map(|(letter, _)| letter));
        }
        match run.len() {
            1 => {}
            // Most runs on a busy map are short, and formatting is slow.
            count @ ..10 => text.extend(['*', char::from(b'0' + count as u8)]),
            count => _ = write!(text, "*{count}"),
        }
        text.push(' ');
    }
    text.pop();
    text.push('\n');
}

/// On failure, gives the line and the cause.
pub(crate) fn read_band(layer: &mut TileLayer, band: u32, text: &str) -> Result<(), (usize, String)> {
    let mut reader = RowReader {
        layer,
        known: HashMap::default(),
        recent: vec![Recent::default(); RECENT],
        tilesets: HashSet::new(),
        row: Vec::new(),
    };
    for (offset, (number, line)) in (0..).zip(numbered_lines(text)) {
        if offset == BAND_ROWS {
            return Err((number, format!("a tile file holds at most {BAND_ROWS} rows")));
        }
        reader.read(line).map_err(|cause| (number, cause))?;
        reader.layer.set_row([0, band * BAND_ROWS + offset], &reader.row);
    }
    Ok(())
}

/// A busy map has a word for every cell, so short words are looked up by their bytes in a table of this many.
const RECENT: usize = 1 << 11;

#[derive(Clone, Copy, Default)]
struct Recent<'a> {
    word: u64,
    tileset: &'a str,
    run: (Slot, usize),
}

struct RowReader<'a> {
    layer: &'a mut TileLayer,
    /// The slot and count that a word stands for, under the tileset last named.
    known: HashMap<(&'a str, &'a str), (Slot, usize), foldhash::fast::RandomState>,
    recent: Vec<Recent<'a>>,
    /// Each tileset's name as it was first met, so that two are told apart by their addresses.
    tilesets: HashSet<&'a str>,
    row: Vec<Slot>,
}

/// The word that `text` begins with and its length, if a space ends it within eight bytes.
fn short_word(text: &[u8]) -> Option<(u64, usize)> {
    const ONES: u64 = u64::MAX / 255;
    let bytes = u64::from_le_bytes(*text.first_chunk()?);
    let spaces = bytes ^ (ONES * u64::from(b' '));
    let length = (spaces.wrapping_sub(ONES) & !spaces & (ONES << 7)).trailing_zeros() as usize / 8;
    // With its space, so that no word is 0.
    (length < 8).then(|| (bytes << (56 - 8 * length), length))
}

impl<'a> RowReader<'a> {
    fn read(&mut self, line: &'a str) -> Result<(), String> {
        self.row.clear();
        let (mut tileset, mut at) = ("", 0);
        while at < line.len() {
            let short = short_word(&line.as_bytes()[at..]);
            let place = |word: u64| (word.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - RECENT.ilog2())) as usize;
            let (slot, count) = match short.map(|(word, length)| (word, length, &self.recent[place(word)])) {
                Some((word, length, recent)) if recent.word == word && std::ptr::eq(recent.tileset, tileset) => {
                    at += length + 1;
                    recent.run
                }
                _ => {
                    let word = line[at..].split(|c: char| c.is_ascii_whitespace()).next().unwrap_or_default();
                    at += word.len() + 1;
                    let run = self.read_word(&mut tileset, word)?;
                    if let Some((word, _)) = short.filter(|(_, length)| *length == word.len() && !word.contains('/')) {
                        self.recent[place(word)] = Recent { word, tileset, run };
                    }
                    run
                }
            };
            if count > limits::MAP_SIDE as usize - self.row.len() {
                return Err(format!("the row is longer than the limit of {} cells", limits::MAP_SIDE));
            }
            if count == 1 { self.row.push(slot) } else { self.row.resize(self.row.len() + count, slot) }
        }
        Ok(())
    }

    fn read_word(&mut self, tileset: &mut &'a str, mut word: &'a str) -> Result<(Slot, usize), String> {
        if word.is_empty() {
            return Ok((Slot::EMPTY, 0));
        }
        if let Some((named, rest)) = word.split_once('/') {
            self.tilesets.insert(named);
            (*tileset, word) = (self.tilesets.get(named).unwrap_or(&named), rest);
        }
        if let Some(&run) = self.known.get(&(*tileset, word)) {
            return Ok(run);
        }
        let (stamp, count) = parse_word(tileset, word)?;
        let slot = self.layer.slot_for(stamp.as_ref()).map_err(|error| error.0)?;
        Ok(*self.known.entry((tileset, word)).or_insert((slot, count)))
    }
}

fn parse_word(tileset: &str, word: &str) -> Result<(Option<Stamp>, usize), String> {
    let (tile, count) = word.split_once('*').unwrap_or((word, "1"));
    let count = count.parse().map_err(|_| format!("in `{word}`, a count must follow the *"))?;
    let (name, letters) = tile.split_once('~').unwrap_or((tile, ""));
    let flips = letters.chars().try_fold(Flips::default(), |flips, letter| {
        let flip = FLIP_LETTERS.iter().find(|(known, _)| *known == letter);
        flip.map(|(_, flip)| flips.toggled(*flip))
            .ok_or_else(|| format!("in `{word}`, only h, v and d may follow the ~"))
    })?;
    let tile = match name {
        "." => return Ok((None, count)),
        _ if !name.contains(',') => TileRef::Tile(Id::qualified(name)?),
        _ if tileset.is_empty() => {
            return Err(format!("`{word}` needs its tileset, as in sheet/3,0; tiles are set apart by spaces"));
        }
        _ => TileRef::Sheet(Id::qualified(tileset)?, name.parse()?),
    };
    Ok((Some(Stamp { tile, flips }), count))
}
