//! What every parser is given.

use bumpalo::Bump;

use crate::base::options::Options;

/// One file to parse.
#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    /// Holds the tree.
    pub arena: &'a Bump,
    pub text: &'a str,
    /// The file's number in spans.
    pub file: u32,
    pub options: Options,
    /// Whether a word that is not built in can be a function of the application.
    pub has_functions: bool,
    /// How deep blocks may nest, and how deep expressions may.
    pub nesting: usize,
    /// How many blocks and how many expressions are around the tag that includes the file. They
    /// have used some of the stack.
    pub depth: (usize, usize),
}
