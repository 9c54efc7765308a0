//! Tile files: one band of a layer, a row to a line. `docs/files.md` describes the format.
//!
//! A row names its own tiles, with no palette shared between rows, so that git can merge two
//! branches that painted different rows.

use std::{collections::HashMap, fmt::Write};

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
        if run.len() > 1 {
            _ = write!(text, "*{}", run.len());
        }
        text.push(' ');
    }
    text.pop();
    text.push('\n');
}

/// On failure, gives the line and the cause.
pub(crate) fn read_band(layer: &mut TileLayer, band: u32, text: &str) -> Result<(), (usize, String)> {
    let mut reader = RowReader { layer, known: HashMap::default(), row: Vec::new() };
    for (offset, (number, line)) in (0..).zip(numbered_lines(text)) {
        if offset == BAND_ROWS {
            return Err((number, format!("a tile file holds at most {BAND_ROWS} rows")));
        }
        reader.read(line).map_err(|cause| (number, cause))?;
        reader.layer.set_row([0, band * BAND_ROWS + offset], &reader.row);
    }
    Ok(())
}

struct RowReader<'a> {
    layer: &'a mut TileLayer,
    /// The slot and count that a word stands for, under the tileset last named.
    known: HashMap<(&'a str, &'a str), (Slot, usize), foldhash::fast::RandomState>,
    row: Vec<Slot>,
}

impl<'a> RowReader<'a> {
    fn read(&mut self, line: &'a str) -> Result<(), String> {
        self.row.clear();
        let mut tileset = "";
        for mut word in line.split_ascii_whitespace() {
            if let Some(slash) = word.bytes().position(|byte| byte == b'/') {
                (tileset, word) = (&word[..slash], &word[slash + 1..]);
            }
            let (slot, count) = match self.known.get(&(tileset, word)) {
                Some(&run) => run,
                None => {
                    let (stamp, count) = parse_word(tileset, word)?;
                    let slot = self.layer.slot_for(stamp.as_ref()).map_err(|error| error.0)?;
                    *self.known.entry((tileset, word)).or_insert((slot, count))
                }
            };
            if count > limits::MAP_SIDE as usize - self.row.len() {
                return Err(format!("the row is longer than the limit of {} cells", limits::MAP_SIDE));
            }
            self.row.resize(self.row.len() + count, slot);
        }
        Ok(())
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
