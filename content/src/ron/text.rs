//! A file as it was read, which is known to parse.

use std::sync::{Arc, OnceLock};

use serde_json::Value;

use super::{
    parse::{Node, SyntaxError, parse, parse_shallow},
    patch::patch,
};
use crate::fields::Shape;

/// A file of more bytes than this takes milliseconds to parse.
const LONG: usize = 32 << 10;

/// Each function's `shape` must be the one that it was read with.
#[derive(Debug)]
pub(crate) struct Text {
    text: String,
    /// Most files are short and never edited, and theirs is made again if it is ever needed.
    root: OnceLock<Arc<Node>>,
}

impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || self.text == other.text
    }
}

impl Text {
    /// Gives what it parses to as well.
    pub fn read(text: String, shape: &Shape) -> Result<(Self, Arc<Node>), SyntaxError> {
        let root = Arc::new(parse(&text, shape)?);
        Ok((Self { root: if text.len() > LONG { root.clone().into() } else { OnceLock::new() }, text }, root))
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn root(&self, shape: &Shape) -> &Arc<Node> {
        self.root.get_or_init(|| parse_shallow(&self.text, shape).expect("it has been parsed before").into())
    }

    pub fn patched(&self, value: &Value, shape: &Shape) -> String {
        patch(&self.text, self.root(shape), value, shape)
    }
}
