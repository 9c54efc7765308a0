//! Numbers and values as they are printed, and text that must stay text in a spreadsheet.

use serde_json::Value;

/// To this many significant digits, but no coarser than whole numbers.
pub fn rounded(number: f64, digits: i32) -> f64 {
    let decimals = (digits - 1 - number.abs().log10().floor().clamp(-9.0, 20.0) as i32).max(0);
    // Adding zero turns −0 into 0.
    format!("{number:.0$}", decimals as usize).parse::<f64>().unwrap_or(number) + 0.0
}

/// Text without its quotes, and anything else as JSON.
pub fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn would_run(text: &str) -> bool {
    text.trim_start_matches('\'').starts_with(['\t', '\r'])
        || text.trim_start_matches('\'').trim_start().starts_with(['=', '+', '-', '@'])
}

/// A spreadsheet would run text that begins as a formula does, unless an apostrophe leads it.
pub fn guarded(text: &str) -> String {
    if would_run(text) { format!("'{text}") } else { text.to_owned() }
}

pub(crate) fn unguarded(text: &str) -> &str {
    text.strip_prefix('\'').filter(|rest| would_run(rest)).unwrap_or(text)
}

/// A value as a cell of a spreadsheet.
pub(crate) fn cell(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), guarded)
}
