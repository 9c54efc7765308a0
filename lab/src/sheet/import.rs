//! A table from a file or the clipboard, as edits.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Result, ensure};
use sandtable_content::{DefKey, FieldPath, Id, Kind, Project, did_you_mean, fields::Shape};

use super::{
    Edit, Edits, KINDS,
    cells::{as_name, value_of},
    path_in, shape_of, values,
};
use crate::{limits, numbers::DecimalMark, table::Table};

#[derive(Clone, Debug)]
pub struct Import {
    pub kind: Kind,
    pub edits: Edits,
    /// The headers in brackets, which are worked out from the others.
    pub passed_over: Vec<String>,
    /// Rows whose id the project lacks.
    pub unknown_rows: usize,
}

/// `A` for 0, and `AA` for 26.
fn letters(column: usize) -> String {
    let last = char::from(b'A' + (column % 26) as u8);
    (column / 26).checked_sub(1).map(letters).unwrap_or_default() + &last.to_string()
}

fn field_of(header: &str) -> FieldPath {
    header.split(['.', '›']).map(as_name).collect::<Vec<_>>().join(".").into()
}

impl Import {
    /// Without a `kind`, it is the one that has the most of the table's columns, and then of its ids.
    /// An id that the project lacks is an error, unless it `adds` those.
    pub fn read(text: &str, project: &Project, kind: Option<Kind>, adds: bool) -> Result<Self> {
        let mut table = Table::open(text.as_bytes(), "id")?;
        ensure!(table.header.len() <= limits::COLUMNS, "it has more than the limit of {} columns", limits::COLUMNS);
        let rows: Vec<_> = std::iter::from_fn(|| table.next_row().transpose()).collect::<Result<_>>()?;
        let header = &table.header;
        let id_column = header.iter().position(|name| name.eq_ignore_ascii_case("id")).unwrap_or_default();
        let id_of = |row: &csv::StringRecord| as_name(row.get(id_column).unwrap_or_default());
        let fit = |&kind: &Kind| {
            let known: BTreeSet<_> = project.ids(kind).into_iter().collect();
            let columns = header.iter().filter(|name| shape_of(kind, &field_of(name)).is_ok()).count();
            (columns, rows.iter().filter(|(_, row)| known.contains(&*id_of(row))).count(), std::cmp::Reverse(kind))
        };
        let kind = kind.or_else(|| KINDS.into_iter().max_by_key(fit)).unwrap_or(Kind::Unit);
        let mut import = Self { kind, edits: Edits::default(), passed_over: Vec::new(), unknown_rows: 0 };
        let place = |row: u64, column: usize| match header.get(column).filter(|name| !name.is_empty()) {
            Some(name) => format!("row {row}, column {} ({name})", letters(column)),
            None => format!("row {row}, column {}", letters(column)),
        };

        let (mut columns, mut seen) = (Vec::new(), HashMap::from([(FieldPath::from("id"), id_column)]));
        for (column, name) in
            header.iter().enumerate().filter(|&(column, name)| column != id_column && !name.is_empty())
        {
            let field = field_of(name);
            let found = match (seen.insert(field.clone(), column), shape_of(kind, &field)) {
                _ if name.starts_with('(') && name.ends_with(')') => {
                    import.passed_over.push(name.to_owned());
                    continue;
                }
                (Some(earlier), _) => Err(format!("column {} is the same field", letters(earlier))),
                (None, shape) => shape.map(|shape| columns.push((column, field, shape))),
            };
            import.edits.errors.extend(found.err().map(|why| format!("{}: {why}", place(table.header_row, column))));
        }
        let numbers = columns.iter().filter(|(.., shape)| matches!(shape.present(), Shape::Number(_)));
        let cells = numbers.flat_map(|(column, ..)| rows.iter().filter_map(|(_, row)| row.get(*column)));
        let mark = DecimalMark::of(cells, table.separator);

        let (known, mut rows_of): (BTreeSet<_>, _) = (project.ids(kind).into_iter().collect(), HashMap::new());
        for (number, row) in &rows {
            let mut fail =
                |column: usize, why: String| import.edits.errors.push(format!("{}: {why}", place(*number, column)));
            let is_headless =
                |&(column, cell): &(usize, &str)| !cell.is_empty() && header.get(column).is_none_or(str::is_empty);
            if let Some((column, cell)) = row.iter().enumerate().find(is_headless) {
                fail(
                    column,
                    format!("`{cell}` has no header above it; is a comma in a number or a name not in quotes?"),
                );
                continue;
            }
            let id = match (id_of(row), rows_of.insert(id_of(row), number)) {
                (name, _) if name.is_empty() => Err("the row has values, but no id".to_owned()),
                (name, Some(earlier)) => Err(format!("`{name}` is in row {earlier} too")),
                (name, _) if let Some(id) = known.get(&*name) => Ok(id.clone()),
                (name, _) if adds => Id::new(&name),
                (name, _) => {
                    import.unknown_rows += 1;
                    // Looking for a near name in every row of a long table would be slow.
                    let hint = if import.unknown_rows <= 20 { did_you_mean(&name, &known) } else { String::new() };
                    Err(format!("there is no {} `{name}`{hint}", kind.noun()))
                }
            };
            let Ok(key) = id.map(|id| DefKey::new(kind, id)).map_err(|why| fail(id_column, why)) else { continue };
            if !known.contains(&key.id) {
                import.edits.new.push(key.clone());
            }
            let present = values(project, &key, columns.iter().map(|(_, field, _)| field));
            for ((column, field, shape), was) in columns.iter().zip(present) {
                let Some(text) = row.get(*column).filter(|text| !text.is_empty()) else { continue };
                import.edits.read_cell(value_of(shape, text, mark), &key, field, was, place(*number, *column));
            }
        }
        Ok(import)
    }
}

impl Edits {
    /// Takes in what was made of one cell.
    pub fn read_cell(
        &mut self,
        value: Result<serde_json::Value, String>,
        key: &DefKey,
        field: &FieldPath,
        was: Option<serde_json::Value>,
        place: String,
    ) {
        match value {
            Ok(value) => self.push(Edit { key: key.clone(), field: field.clone(), was, value, place }),
            Err(why) => self.errors.push(format!("{place}: {why}")),
        }
    }
}

/// Cells that were copied without a header, laid over these rows and columns. One cell fills them all, if it `fills`.
/// A column that is `None` is worked out from others, and takes nothing.
pub fn block(
    text: &str,
    project: &Project,
    rows: &[DefKey],
    columns: &[Option<FieldPath>],
    fills: [usize; 2],
) -> Result<Edits> {
    // An empty line is a row too, whose one cell is empty.
    let text: String = text
        .split_inclusive('\n')
        .map(|line| if line.trim_end_matches(['\r', '\n']).is_empty() { "\t\n" } else { line })
        .collect();
    let mut cells: Vec<_> = crate::table::reader(text.as_bytes(), b'\t').into_records().collect::<Result<_, _>>()?;
    if let [row] = &cells[..]
        && row.len() == 1
    {
        cells = vec![std::iter::repeat_n(&row[0], fills[1]).collect(); fills[0]];
    }
    let mut edits = Edits::default();
    let mark = DecimalMark::of(cells.iter().flatten(), b'\t');
    for (number, row) in cells.iter().enumerate() {
        for (column, text) in row.iter().enumerate().filter(|(_, text)| !text.is_empty()) {
            let (Some(key), Some(field)) = (rows.get(number), columns.get(column)) else {
                anyhow::bail!("what was copied runs past the edge of the table")
            };
            let Some(field) = field else { continue };
            let value = path_in(key, field).shape().and_then(|shape| value_of(shape, text, mark));
            let was = project.get(&path_in(key, field)).ok();
            edits.read_cell(value, key, field, was, format!("row {}, column {field}", key.id));
        }
    }
    Ok(edits)
}

/// Whether some text is a table with ids, and not just cells.
pub fn has_header(text: &str) -> bool {
    Table::open(text.as_bytes(), "id").is_ok()
}
