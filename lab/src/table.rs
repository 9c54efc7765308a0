//! Reads a table as a spreadsheet saves it: with any usual separator, and whatever stands above its header.

use std::io::{Cursor, Read};

use anyhow::{Context, Result};
use csv::StringRecord;

/// The header must lie within this much of the start.
const HEAD_BYTES: u64 = 1 << 20;
const SEPARATORS: [u8; 3] = [b',', b';', b'\t'];

pub(crate) struct Table<'a> {
    pub separator: u8,
    pub header: StringRecord,
    pub header_row: u64,
    reader: csv::Reader<Box<dyn Read + 'a>>,
    rows_read: u64,
}

pub(crate) fn reader<R: Read>(input: R, separator: u8) -> csv::Reader<R> {
    csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::All)
        .from_reader(input)
}

impl<'a> Table<'a> {
    /// The header is the first row with several cells of which one is `key`.
    pub fn open(mut input: impl Read + 'a, key: &str) -> Result<Self> {
        let mut head = Vec::new();
        input.by_ref().take(HEAD_BYTES).read_to_end(&mut head)?;
        let is_header = |row: &csv::ByteRecord| {
            row.iter().filter(|cell| !cell.is_empty()).count() > 1
                && row.iter().any(|cell| cell.eq_ignore_ascii_case(key.as_bytes()))
        };
        let find = |separator| {
            let row = reader(&head[..], separator).into_byte_records().map_while(Result::ok).find(is_header)?;
            Some((row.position()?.byte(), row.position()?.record(), separator))
        };
        let (_, skipped, separator) = (SEPARATORS.into_iter().filter_map(find).min())
            .with_context(|| format!("it has no header: a row with `{key}` and at least one other column"))?;
        let reader = reader(Box::new(Cursor::new(head).chain(input)) as Box<dyn Read>, separator);
        let mut table = Self { separator, header: StringRecord::new(), header_row: 0, reader, rows_read: 0 };
        for _ in 0..=skipped {
            (table.header_row, table.header) = table.read()?.unwrap_or_default();
        }
        Ok(table)
    }

    /// Rows are numbered as a spreadsheet shows them: empty lines count, and line ends within a cell do not.
    fn read(&mut self) -> Result<Option<(u64, StringRecord)>> {
        let (mut row, line) = (StringRecord::new(), self.reader.position().line());
        let is_there = self.reader.read_record(&mut row).with_context(|| format!("row {}", self.rows_read + 1))?;
        let lines = self.reader.position().line() - line;
        self.rows_read += lines.saturating_sub(row.as_slice().matches('\n').count() as u64).max(1);
        Ok(is_there.then_some((self.rows_read, row)))
    }

    /// The next row that holds anything, with its number.
    pub fn next_row(&mut self) -> Result<Option<(u64, StringRecord)>> {
        loop {
            match self.read()? {
                Some((_, row)) if row.as_slice().is_empty() => {}
                other => return Ok(other),
            }
        }
    }
}
