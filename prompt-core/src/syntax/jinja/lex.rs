//! minijinja's tokens, without its panic.
//!
//! Its lexer counts columns in 16 bits, and adds one to the column of an error. With overflow checks
//! on, that panics on a bad token far enough along a line. So in a file with such a line, bad tokens
//! are found where their column is small, and the parser never meets one.

use std::borrow::Cow;
use std::ops::Range;

use minijinja::machinery::{Span, Token, tokenize};
use minijinja::syntax::SyntaxConfig;

/// No column in this many bytes can overflow.
const SAFE_BYTES: usize = u16::MAX as usize - 1;
const MAX_NUMBER_LENGTH: usize = 65_000;

/// What the lexer or the parser refused, in minijinja's words.
pub(super) struct Refusal {
    pub detail: String,
    pub range: Range<usize>,
}

impl Refusal {
    /// `error` is about the text from `origin` on.
    pub fn new(error: &minijinja::Error, origin: usize) -> Self {
        let range = error.range().unwrap_or(0..0);
        let detail = error.detail().unwrap_or("invalid syntax").to_owned();
        Self { detail, range: origin + range.start..origin + range.end }
    }
}

pub(super) struct Lexer<'s> {
    text: Cow<'s, str>,
    config: &'s SyntaxConfig,
    has_long_line: bool,
}

impl<'s> Lexer<'s> {
    pub fn new(text: &'s str, config: &'s SyntaxConfig) -> Self {
        let has_long_line =
            text.len() > SAFE_BYTES && text.split('\n').any(|line| line.len() > SAFE_BYTES);
        // An unclosed quote, comment or `raw` block is refused at the end of the file.
        let text = if has_long_line { format!("{text}\n").into() } else { text.into() };
        Self { text, config, has_long_line }
    }

    /// Whether the parser may be run on this text even if it has a bad token.
    pub fn parser_is_safe(&self) -> bool {
        !self.has_long_line
    }

    /// The caller stops at the first error.
    pub fn tokens(&self) -> impl Iterator<Item = Result<(Token<'_>, Span), Refusal>> {
        let mut tokens = tokenize(&self.text, false, self.config.clone());
        let (mut end, mut in_tag) = (0, false);
        std::iter::from_fn(move || {
            if self.has_long_line
                && in_tag
                && let Err(refusal) = self.try_alone(end)
            {
                return Some(Err(refusal));
            }
            let next = tokens.next()?.map_err(|error| Refusal::new(&error, 0));
            Some(next.inspect(|(token, span)| {
                end = span.end_offset as usize;
                match token {
                    Token::VariableStart | Token::BlockStart => in_tag = true,
                    Token::VariableEnd | Token::BlockEnd => in_tag = false,
                    _ => {}
                }
            }))
        })
    }

    /// Reads the next token of a tag with a lexer of its own, which starts at column 0.
    fn try_alone(&self, from: usize) -> Result<(), Refusal> {
        let start = self.text.len() - self.text[from..].trim_ascii_start().len();
        // Only a number is refused at its end, and it is read otherwise after a dot.
        let is_number = self.text[start..].starts_with(|c: char| c.is_ascii_digit());
        let dots = usize::from(is_number && self.text[..start].ends_with('.'));
        let origin = start - dots;
        let rest = &self.text[origin..];
        let window = if is_number { &rest[..rest.floor_char_boundary(SAFE_BYTES)] } else { rest };
        match tokenize(window, true, self.config.clone()).nth(dots) {
            Some(Err(error)) => Err(Refusal::new(&error, origin)),
            // What follows the window could still belong to a number that ends near its edge.
            Some(Ok((_, span)))
                if is_number && span.end_offset as usize - dots > MAX_NUMBER_LENGTH =>
            {
                let detail = format!("a number has more than {MAX_NUMBER_LENGTH} characters");
                Err(Refusal { detail, range: start..start + 1 })
            }
            _ => Ok(()),
        }
    }
}
