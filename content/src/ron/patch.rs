//! Changes RON text to hold a new value, leaving alone every comment and line that can stay.

use serde_json::{Map, Value};

use super::{
    parse::{Content, Entry, Group, Node},
    print::{INDENT, child, ordered, print, print_entry, rank},
};
use crate::fields::{Shape, variant_of};

/// `root` is what `text` parses to.
pub(super) fn patch(text: &str, root: &Node, value: &Value, shape: &Shape) -> String {
    let patcher = Patcher { text, newline: if text.contains("\r\n") { "\r\n" } else { "\n" } };
    format!("{}{}{}", &text[..root.span.start], patcher.node(root, value, Some(shape), 0), &text[root.span.end..])
}

struct Patcher<'a> {
    text: &'a str,
    newline: &'a str,
}

/// What becomes of one place between a pair of brackets. Indices are those of the old entries.
enum Fate<'a> {
    Kept(usize, &'a Value),
    Removed(usize),
    Added(&'a str, &'a Value),
}

/// The text around an entry that belongs to it.
struct Margins<'a> {
    /// From the end of the line before: blank lines, comments and indentation.
    before: &'a str,
    /// Between the value and its comma.
    gap: &'a str,
    /// After the comma, to the end of its line, if no other entry follows there.
    after: &'a str,
}

impl<'a> Patcher<'a> {
    fn node(&self, node: &Node, value: &Value, shape: Option<&Shape>, depth: usize) -> String {
        if node.holds(value) {
            return self.text[node.span.clone()].to_owned();
        }
        let fates = match (&node.content, value) {
            (Content::Variant(name, held), _) => {
                if let Some((new_name, Some(new_held))) = variant_of(value)
                    && new_name == name
                {
                    let patched = self.node(held, new_held, child(shape, name), depth);
                    return self.text[node.span.start..held.span.start].to_owned() + &patched;
                }
                None
            }
            (Content::Group(group), Value::Object(new)) if group.keyed => Some((group, match_keys(group, new, shape))),
            (Content::Group(group), Value::Array(new)) if !group.keyed => Some((group, match_items(group, new))),
            _ => None,
        };
        let old = &self.text[node.span.clone()];
        let is_one_plain_line = !old.contains('\n') && !old.contains("/*");
        match fates {
            Some((group, fates)) if !is_one_plain_line || fates.iter().all(|fate| matches!(fate, Fate::Kept(..))) => {
                let inside = self.group(group, &fates, shape, depth);
                format!(
                    "{}{inside}{}",
                    &self.text[node.span.start..group.inside.start],
                    &self.text[group.inside.end..node.span.end]
                )
            }
            _ => print(value, shape, depth).replace('\n', self.newline),
        }
    }

    fn group(&self, group: &Group, fates: &[Fate], shape: Option<&Shape>, depth: usize) -> String {
        let (opening, margins, closing) = self.margins(group);
        let quote_keys = self.text[..group.inside.start].ends_with('{');
        let new_line = format!("{}{}", self.newline, INDENT.repeat(depth + 1));
        let last = fates.iter().rposition(|fate| !matches!(fate, Fate::Removed(_)));
        let mut out = Output { text: opening.to_owned(), in_comment: opening.contains("//"), new_line: &new_line };
        for (position, fate) in fates.iter().enumerate() {
            match *fate {
                Fate::Kept(index, value) => {
                    let (Entry { key, start, end, comma, node }, margins) = (&group.entries[index], &margins[index]);
                    let on_own_line = margins.before.contains('\n');
                    out.push(margins.before);
                    out.push(&self.text[*start..node.span.start]);
                    out.push(&self.node(
                        node,
                        value,
                        child(shape, if group.keyed { key } else { "0" }),
                        depth + usize::from(on_own_line),
                    ));
                    out.push(&self.text[node.span.end..*end]);
                    out.push(margins.gap);
                    out.push(if comma.is_some() || Some(position) != last { "," } else { "" });
                    out.push_comment(margins.after);
                }
                Fate::Removed(index) => {
                    let Margins { before, gap, after } = margins[index];
                    for comment in [before, gap, after].map(str::trim).into_iter().filter(|comment| !comment.is_empty())
                    {
                        out.push(&new_line);
                        out.push_comment(comment);
                    }
                }
                Fate::Added(key, value) => {
                    let entry = match group.keyed {
                        true => print_entry(key, value, shape, quote_keys, depth + 1),
                        false => print(value, child(shape, "0"), depth + 1),
                    };
                    out.push(&format!("{new_line}{},", entry.replace('\n', self.newline)));
                }
            }
        }
        out.push(closing);
        out.end_comment();
        out.text
    }

    /// Deals out the text between entries: the rest of the opening line, each entry's, and the rest.
    fn margins(&self, group: &Group) -> (&'a str, Vec<Margins<'a>>, &'a str) {
        let start_of = |index: usize| group.entries.get(index).map_or(group.inside.end, |entry| entry.start);
        let (opening, mut before) = split_after_line(&self.text[group.inside.start..start_of(0)]);
        let mut margins = Vec::new();
        for (index, entry) in group.entries.iter().enumerate() {
            let past_comma = entry.comma.map_or(entry.end, |comma| comma + 1);
            let (after, next) = split_after_line(&self.text[past_comma..start_of(index + 1)]);
            margins.push(Margins { before, gap: &self.text[entry.end..entry.comma.unwrap_or(entry.end)], after });
            before = next;
        }
        (opening, margins, before)
    }
}

/// Text that never runs on into a `//` comment.
struct Output<'a> {
    text: String,
    in_comment: bool,
    new_line: &'a str,
}

impl Output<'_> {
    fn push(&mut self, text: &str) {
        if text.starts_with('\n') || text.starts_with("\r\n") {
            self.in_comment = false;
        } else if !text.is_empty() {
            self.end_comment();
        }
        self.text += text;
    }

    fn end_comment(&mut self) {
        if std::mem::take(&mut self.in_comment) {
            self.text += self.new_line;
        }
    }

    fn push_comment(&mut self, text: &str) {
        self.push(text);
        self.in_comment |= text.contains("//");
    }
}

/// Splits off the rest of the present line, unless a block comment may run on past it.
fn split_after_line(gap: &str) -> (&str, &str) {
    // A carriage return alone ends no comment.
    match gap.find('\n').map(|end| end - usize::from(gap[..end].ends_with('\r'))) {
        Some(end) if !gap[..end].contains("/*") => gap.split_at(end),
        _ => ("", gap),
    }
}

fn match_keys<'a>(group: &Group, new: &'a Map<String, Value>, shape: Option<&Shape>) -> Vec<Fate<'a>> {
    let mut added = ordered(new.iter().filter(|(key, _)| group.entry(key).is_none()), shape).peekable();
    let mut fates = Vec::new();
    for (index, entry) in group.entries.iter().enumerate() {
        while let Some((key, value)) = added.next_if(|(key, _)| rank(key, shape) < rank(&entry.key, shape)) {
            fates.push(Fate::Added(key, value));
        }
        fates.push(new.get(&entry.key).map_or(Fate::Removed(index), |value| Fate::Kept(index, value)));
    }
    fates.extend(added.map(|(key, value)| Fate::Added(key, value)));
    fates
}

/// Pairs items off from the end while they are equal, and the rest from the start.
fn match_items<'a>(group: &Group, new: &'a [Value]) -> Vec<Fate<'a>> {
    let old = &group.entries;
    let same_end = old.iter().rev().zip(new.iter().rev()).take_while(|(old, new)| old.node.holds(new)).count();
    let (old_end, new_end) = (old.len() - same_end, new.len() - same_end);
    let start = (0..old_end.max(new_end)).map(|index| match (index < old_end, index < new_end) {
        (true, true) => Fate::Kept(index, &new[index]),
        (true, false) => Fate::Removed(index),
        (false, _) => Fate::Added("", &new[index]),
    });
    start.chain((0..same_end).map(|offset| Fate::Kept(old_end + offset, &new[new_end + offset]))).collect()
}
