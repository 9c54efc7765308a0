//! Reads RON into a tree that knows where each value stands in the text.

use std::{ops::Range, sync::Arc};

use heck::ToSnakeCase;
use ron2::ast::{Expr, StructBody, StructField};
use serde_json::Value;

use crate::fields::{Shape, tidy};

#[derive(Debug)]
pub(crate) struct SyntaxError {
    pub line: usize,
    pub message: String,
}

#[derive(Debug)]
pub(crate) struct Node {
    pub span: Range<usize>,
    pub line: usize,
    pub content: Content,
}

#[derive(Debug)]
pub(crate) enum Content {
    Scalar(Value),
    Group(Group),
    /// A variant's name, and the fields that it holds.
    Variant(String, Box<Node>),
}

/// Entries between brackets.
#[derive(Debug)]
pub(crate) struct Group {
    pub keyed: bool,
    /// From after the opening bracket to before the closing one.
    pub inside: Range<usize>,
    pub entries: Vec<Entry>,
    /// The numbers of the entries, in the order of their keys.
    by_key: Box<[u32]>,
}

impl Group {
    pub fn entry(&self, key: &str) -> Option<&Entry> {
        let entry = |index: &u32| &self.entries[*index as usize];
        self.by_key.binary_search_by_key(&key, |index| &entry(index).key).ok().map(|at| entry(&self.by_key[at]))
    }
}

#[derive(Debug)]
pub(crate) struct Entry {
    /// Empty in a list.
    pub key: String,
    /// Where the key, or else the value, begins.
    pub start: usize,
    /// Where the value ends, with any `Some(…)` around it.
    pub end: usize,
    pub comma: Option<usize>,
    pub node: Node,
}

/// `shape` settles what RON leaves open, such as whether a name is a struct's or a variant's.
pub(crate) fn parse(text: &str, shape: &Shape) -> Result<Node, SyntaxError> {
    require_shallow(text)?;
    parse_shallow(text, shape)
}

/// For text that has been parsed before.
pub(super) fn parse_shallow(text: &str, shape: &Shape) -> Result<Node, SyntaxError> {
    let document = ron2::ast::parse_document(text)
        .map_err(|error| SyntaxError { line: error.span().start.line.max(1), message: error.kind().to_string() })?;
    let empty = || SyntaxError { line: 1, message: "the file is empty; it should hold fields in ( )".into() };
    node(document.value.as_ref().ok_or_else(empty)?, Some(shape))
}

/// Past its own limit of 128, `ron2` can loop until the memory is full, so it must never get there.
fn require_shallow(text: &str) -> Result<(), SyntaxError> {
    const DEEPEST: usize = 100;
    if text.bytes().filter(|byte| matches!(byte, b'(' | b'[' | b'{')).count() <= DEEPEST {
        return Ok(());
    }
    let (mut open, mut last) = (Vec::new(), "");
    for token in ron2::__internal::Lexer::new(text).with_trivia(false) {
        match token.text {
            "(" => open.push(")"),
            "[" => open.push("]"),
            "{" => open.push("}"),
            // Where a value must come, the parser takes a bracket for that value, and closes nothing.
            closing => _ = open.pop_if(|awaited| *awaited == closing && last != ":"),
        }
        if open.len() > DEEPEST {
            let message = format!("this is past the limit of {DEEPEST} brackets within each other");
            return Err(SyntaxError { line: token.span.start.line, message });
        }
        last = token.text;
    }
    Ok(())
}

fn error(expr: &Expr, message: impl Into<String>) -> SyntaxError {
    SyntaxError { line: expr.span().start.line, message: message.into() }
}

fn offsets(span: &ron2::Span) -> Range<usize> {
    span.start_offset..span.end_offset
}

fn node(expr: &Expr, shape: Option<&Shape>) -> Result<Node, SyntaxError> {
    let shape = shape.map(Shape::present);
    let span = offsets(expr.span());
    let line = expr.span().start.line;
    let inside = span.start + 1..span.end - 1;
    let content = match expr {
        Expr::Bool(value) => Content::Scalar(value.value.into()),
        Expr::String(text) => Content::Scalar(text.value.as_str().into()),
        Expr::Number(_) => Content::Scalar(number(expr)?),
        Expr::Option(option) => match &option.value {
            Some(some) => return node(&some.expr, shape),
            None => Content::Scalar(Value::Null),
        },
        Expr::Unit(_) => record(inside, &[], shape)?,
        Expr::AnonStruct(body) => record(inside, &body.fields, shape)?,
        Expr::Seq(list) => items(inside, list.items.iter().map(|item| (&item.expr, item.comma)), shape)?,
        Expr::Tuple(tuple) if tuple.elements.is_empty() => record(inside, &[], shape)?,
        Expr::Tuple(tuple) => items(inside, tuple.elements.iter().map(|item| (&item.expr, item.comma)), shape)?,
        Expr::Map(map) => {
            let entries = map.entries.iter().map(|item| match &item.key {
                Expr::String(key) => entry(&key.value, key.span.start_offset, &item.value, item.comma, shape),
                other => Err(error(other, "a key must be text in quotes")),
            });
            keyed(inside, entries)?
        }
        Expr::Struct(named) => {
            let name = named.name.name.to_snake_case();
            let (open, fields) = match &named.body {
                None => return Ok(Node { span, line, content: Content::Scalar(name.into()) }),
                Some(StructBody::Fields(body)) => (body.open_brace, &body.fields[..]),
                Some(StructBody::Tuple(body)) if body.elements.is_empty() => (body.open_paren, &[][..]),
                Some(StructBody::Tuple(_)) => {
                    return Err(error(expr, format!("name each field of `{name}`, as in {name}(field: value)")));
                }
            };
            let inside = open.end_offset..inside.end;
            if let Some(Shape::Record(_)) = shape.map(Shape::spelled_out) {
                record(inside, fields, shape)?
            } else {
                let content = record(inside, fields, shape.and_then(|shape| shape.child(&name).ok()))?;
                Content::Variant(name, Box::new(Node { span: open.start_offset..span.end, line, content }))
            }
        }
        _ => return Err(error(expr, "expected a number, text in double quotes, a list or fields")),
    };
    Ok(Node { span, line, content })
}

fn number(expr: &Expr) -> Result<Value, SyntaxError> {
    let parsed = match ron2::ast::expr_to_value(expr) {
        Ok(ron2::Value::Number(number)) => serde_json::Number::from_f64(number.into_f64()),
        _ => None,
    };
    parsed.map(|number| tidy(number.into())).ok_or_else(|| error(expr, "this is not a finite number"))
}

fn entry(
    key: &str,
    start: usize,
    value: &Expr,
    comma: Option<ron2::Span>,
    parent: Option<&Shape>,
) -> Result<Entry, SyntaxError> {
    let shape = parent.and_then(|parent| parent.child(if key.is_empty() { "0" } else { key }).ok());
    Ok(Entry {
        key: key.to_owned(),
        start,
        end: value.span().end_offset,
        comma: comma.map(|comma| comma.start_offset),
        node: node(value, shape)?,
    })
}

fn record(inside: Range<usize>, fields: &[StructField], shape: Option<&Shape>) -> Result<Content, SyntaxError> {
    let entries = fields
        .iter()
        .map(|field| entry(&field.name.name, field.name.span.start_offset, &field.value, field.comma, shape));
    keyed(inside, entries)
}

fn keyed(
    inside: Range<usize>,
    entries: impl Iterator<Item = Result<Entry, SyntaxError>>,
) -> Result<Content, SyntaxError> {
    let entries: Vec<Entry> = entries.collect::<Result<_, _>>()?;
    let mut by_key = Vec::from_iter(0..entries.len() as u32);
    let key = |index: &u32| &entries[*index as usize].key;
    by_key.sort_by_key(key);
    if let Some(again) = by_key.windows(2).filter(|pair| key(&pair[0]) == key(&pair[1])).map(|pair| pair[1]).min() {
        let again = &entries[again as usize];
        return Err(SyntaxError { line: again.node.line, message: format!("`{}` is given twice", again.key) });
    }
    Ok(Content::Group(Group { keyed: true, inside, entries, by_key: by_key.into() }))
}

fn items<'a>(
    inside: Range<usize>,
    items: impl Iterator<Item = (&'a Expr<'a>, Option<ron2::Span>)>,
    shape: Option<&Shape>,
) -> Result<Content, SyntaxError> {
    let entries = items.map(|(item, comma)| entry("", item.span().start_offset, item, comma, shape));
    Ok(Content::Group(Group { keyed: false, inside, entries: entries.collect::<Result<_, _>>()?, by_key: [].into() }))
}

impl Node {
    pub fn value(&self) -> Value {
        match &self.content {
            Content::Scalar(value) => value.clone(),
            Content::Variant(name, held) => [(name.clone(), held.value())].into_iter().collect(),
            Content::Group(group) if group.keyed => {
                group.entries.iter().map(|entry| (entry.key.clone(), entry.node.value())).collect()
            }
            Content::Group(group) => group.entries.iter().map(|entry| entry.node.value()).collect(),
        }
    }

    /// Whether `value` is its [`Self::value`].
    pub fn holds(&self, value: &Value) -> bool {
        match (&self.content, value) {
            (Content::Scalar(own), _) => own == value,
            (Content::Variant(name, held), Value::Object(entries)) => {
                entries.len() == 1 && entries.get(name).is_some_and(|value| held.holds(value))
            }
            (Content::Group(group), Value::Object(entries)) if group.keyed && group.entries.len() == entries.len() => {
                entries.iter().all(|(key, value)| group.entry(key).is_some_and(|entry| entry.node.holds(value)))
            }
            (Content::Group(group), Value::Array(items)) if !group.keyed && group.entries.len() == items.len() => {
                group.entries.iter().zip(items).all(|(entry, item)| entry.node.holds(item))
            }
            _ => false,
        }
    }

    /// The line of the value at `steps`, or of the nearest one around it that is written out.
    pub fn line_of(&self, steps: &[Arc<str>]) -> usize {
        let Some((step, rest)) = steps.split_first() else { return self.line };
        let child = match &self.content {
            Content::Scalar(_) => None,
            Content::Variant(_, held) => Some(&**held),
            Content::Group(group) if group.keyed => group.entry(step).map(|entry| &entry.node),
            Content::Group(group) => {
                step.parse().ok().and_then(|index: usize| group.entries.get(index)).map(|entry| &entry.node)
            }
        };
        child.map_or(self.line, |child| child.line_of(rest))
    }
}
