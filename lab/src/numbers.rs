//! Numbers as spreadsheets write them, in any country.

/// Which of `.` and `,` marks the decimals in a table, if that can be told.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct DecimalMark(Option<char>);

enum Reading {
    /// With the decimal mark that it shows, if any.
    Plain(f64, Option<char>),
    /// As in `1,250`, with its value if that mark is the decimal one.
    Ambiguous(f64, char),
}

/// The digits of a whole number whose thousands are marked off.
fn ungrouped(text: &str, mark: char) -> Option<String> {
    let mut groups = text.split(mark);
    let first = groups.next()?.trim_start_matches(['-', '+']);
    let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let is_grouped = (1..=3).contains(&first.len()) && is_digits(first) && !first.starts_with('0');
    (is_grouped && groups.all(|group| group.len() == 3 && is_digits(group))).then(|| text.replace(mark, ""))
}

fn read(text: &str) -> Option<Reading> {
    let text = text.replace('−', "-").replace(['\u{a0}', '\u{202f}', '\'', '’'], " ");
    let number = |text: &str| text.parse::<f64>().ok().filter(|number| number.is_finite());
    let other = |mark| if mark == ',' { '.' } else { ',' };
    let Some(last) = text.rfind(['.', ',']) else {
        return Some(Reading::Plain(number(&ungrouped(&text, ' ').unwrap_or(text))?, None));
    };
    let (whole, mark, decimals) = (&text[..last], char::from(text.as_bytes()[last]), &text[last + 1..]);
    if whole.contains(mark) {
        return Some(Reading::Plain(number(&ungrouped(&text, mark)?)?, Some(other(mark))));
    }
    let digits = ungrouped(whole, other(mark)).or_else(|| ungrouped(whole, ' '));
    let value = number(&format!("{}.{decimals}", digits.as_deref().unwrap_or(whole)))?;
    Some(if ungrouped(&text, mark).is_some() {
        Reading::Ambiguous(value, mark)
    } else {
        Reading::Plain(value, Some(mark))
    })
}

impl DecimalMark {
    /// That of the files that Sandtable writes.
    pub const POINT: Self = Self(Some('.'));

    /// What the cells show. If none does, it is the comma between semicolons, and else the point.
    pub fn of<'a>(cells: impl Iterator<Item = &'a str>, separator: u8) -> Self {
        let mut shown = cells.filter_map(|cell| if let Reading::Plain(_, mark) = read(cell)? { mark } else { None });
        let first = shown.next().unwrap_or(if separator == b';' { ',' } else { '.' });
        Self(shown.all(|mark| mark == first).then_some(first))
    }

    /// For what is typed by hand, where nobody marks off thousands.
    pub fn typed(text: &str) -> Self {
        Self(Some(if text.contains(',') { ',' } else { '.' }))
    }

    pub fn number(self, text: &str) -> Result<f64, String> {
        match read(text) {
            Some(Reading::Plain(value, _)) => Ok(value),
            Some(Reading::Ambiguous(value, mark)) if self.0 == Some(mark) => Ok(value),
            Some(Reading::Ambiguous(value, mark)) => {
                let whole = text.replace(mark, "");
                Err(format!("`{text}` could be {value} or {whole}; write it as {text}0 or as {whole}"))
            }
            None => Err(format!("`{text}` is not a number")),
        }
    }
}
