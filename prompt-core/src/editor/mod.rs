//! What an editor asks of a template, however unfinished: its tokens, its problems and their fixes,
//! the names that fit at a place, and the text that prints a field there.
//!
//! Texts have LF line ends and no byte order mark, and places are byte offsets. Nothing here parses
//! or types anything itself. The text round the cursor is repaired, and then meets the real parsers
//! and the one check.

mod blocks;
mod complete;
mod cursor;
mod document;
mod fixes;
mod insert;
mod items;
mod tokens;
mod view;

pub use complete::Completions;
pub use document::{Document, Edit, Files, Problem};
pub use fixes::Fix;
pub use items::{Item, ItemKind};
pub use tokens::{definition, tokens};

pub use crate::syntax::tokens::{Token, TokenKind};
