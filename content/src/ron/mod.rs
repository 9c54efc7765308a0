//! RON text to values and back.
//!
//! A struct is an object, a tuple an array, and the variant `damage(amount: 5)` the object
//! `{"damage": {"amount": 5}}`, so that files and the command line's JSON mean the same.

mod parse;
mod patch;
mod print;
mod text;

pub(crate) use parse::{Node, parse};
pub(crate) use print::{ordered, print};
pub(crate) use text::Text;
