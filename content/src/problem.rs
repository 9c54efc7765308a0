//! What checking a project finds.

use std::fmt;

use serde::Serialize;

use crate::{
    DefKey, FieldPath, LayerKey,
    tiles::{BAND_ROWS, Cell},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The project cannot be played until this is fixed.
    Error,
    /// The project plays, but probably not as meant.
    Warning,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Problem {
    pub severity: Severity,
    /// Relative to the project's folder, with `/` between its parts.
    pub file: String,
    /// Counts from 1.
    pub line: usize,
    /// The value at fault, unless the whole file is.
    pub path: Option<FieldPath>,
    /// The cell at fault, if the file is one of tiles.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cell: Option<Cell>,
    pub message: String,
}

impl Problem {
    pub(crate) fn error(path: FieldPath, message: impl Into<String>) -> Self {
        let file = DefKey::split(&path).map(|(key, _)| key.file()).unwrap_or_default();
        Self { path: Some(path), ..Self::in_file(&file, 1, message) }
    }

    pub fn warning(path: FieldPath, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(path, message) }
    }

    pub(crate) fn in_file(file: &str, line: usize, message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, file: file.to_owned(), line, path: None, cell: None, message: message.into() }
    }

    pub(crate) fn at_cell(layer: &LayerKey, [x, y]: Cell, message: &str) -> Self {
        let line = (y % BAND_ROWS) as usize + 1;
        Self {
            cell: Some([x, y]),
            ..Self::in_file(&layer.file(y / BAND_ROWS), line, format!("cell {x}, {y}: {message}"))
        }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// The value's path and what is wrong with it, without the file and line.
    pub fn cause(&self) -> String {
        match &self.path {
            Some(path) => format!("{path}: {}", self.message),
            None => self.message.clone(),
        }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let severity = if self.is_error() { "error" } else { "warning" };
        write!(f, "{}:{}: {severity}: {}", self.file, self.line, self.cause())
    }
}

impl std::error::Error for Problem {}
