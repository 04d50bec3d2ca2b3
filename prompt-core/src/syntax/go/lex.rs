//! The tokens of one tag.

use bumpalo::Bump;

use super::ast::{Literal, Name};
use super::literal::{self, starts_number};
use super::tags::TagFinder;
use crate::base::diagnostic::{Problem, quoted};
use crate::base::names::{leading_word, starts_name};
use crate::base::options::Syntax;
use crate::base::source::Span;
use crate::syntax::translate::{from_handlebars, without_odd_spaces};

/// What Go's trim markers remove, and what may separate tokens.
pub(super) const SPACE: [char; 4] = [' ', '\t', '\r', '\n'];

fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r' | b'\n')
}

/// The word that starts `text`, and its length.
#[inline]
fn word(text: &str) -> (Kind<'_>, usize) {
    let word = leading_word(text);
    let kind = match word {
        "nil" => Kind::Literal(Literal::Nil),
        "true" | "false" => Kind::Literal(Literal::Bool(word == "true")),
        _ => Kind::Word(word),
    };
    (kind, word.len())
}

#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub kind: Kind<'a>,
    pub span: Span,
    pub follows_space: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Kind<'a> {
    Word(&'a str),
    /// Without its dot.
    Field(&'a str),
    /// With its `$`.
    Variable(&'a str),
    Literal(Literal<'a>),
    Dot,
    Pipe,
    Open,
    Close,
    Comma,
    Declare,
    Assign,
}

pub(super) struct Tag {
    pub span: Span,
    pub trims_before: bool,
    pub trims_after: bool,
    pub is_comment: bool,
    /// If set, the tokens stop at the fault.
    pub problem: Option<Problem>,
}

pub(super) struct Lexer<'a> {
    pub arena: &'a Bump,
    pub text: &'a str,
    pub file: u32,
    pub syntax: Syntax,
    pub finder: TagFinder,
}

impl<'a> Lexer<'a> {
    pub fn span(&self, start: usize, end: usize) -> Span {
        Span::new(self.file, start, end)
    }

    /// Reads a tag that is just `.Name`, `if .Name`, `range .Name` or `end`, as most are: its
    /// keyword or `""`, its name, and where it ends.
    #[inline]
    pub fn plain_tag(&self, start: usize) -> Option<(&'static str, Name<'a>, usize)> {
        let (keyword, before_name) = match self.text.as_bytes()[start + 2..] {
            [b'.', ..] => ("", "."),
            [b'e', b'n', b'd', ..] => ("end", "end"),
            [b'i', b'f', b' ', b'.', ..] => ("if", "if ."),
            [b'r', b'a', b'n', b'g', b'e', b' ', b'.', ..] => ("range", "range ."),
            _ => return None,
        };
        let from = start + 2 + before_name.len();
        let text = if keyword == "end" { "" } else { leading_word(&self.text[from..]) };
        let end = from + text.len();
        let is_plain = (keyword == "end" || text.starts_with(starts_name)) && self.closes_at(end);
        is_plain.then(|| (keyword, Name { text, span: self.span(from, end) }, end + 2))
    }

    /// Reads the tag whose opening delimiter is at `start`.
    pub fn tag(&self, start: usize, tokens: &mut Vec<Token<'a>>) -> Tag {
        tokens.clear();
        let trims_before = self.trims_before(start);
        let mut at = start + 2 + usize::from(trims_before);
        let is_comment = self.text.as_bytes()[self.after_spaces(at)..].starts_with(b"/*");
        let closed =
            if is_comment { self.comment(start, &mut at) } else { self.tokens(&mut at, tokens) };
        let (end, trims_after, problem) = match closed {
            Ok((end, trims_after)) => (end, trims_after, None),
            Err(problem) => {
                let (end, problem) = self.recover(start, at, problem, is_comment);
                (end, false, Some(problem))
            }
        };
        Tag { span: self.span(start, end), trims_before, trims_after, is_comment, problem }
    }

    fn trims_before(&self, start: usize) -> bool {
        matches!(self.text.as_bytes()[start + 2..], [b'-', next, ..] if is_space(next))
    }

    fn after_spaces(&self, at: usize) -> usize {
        at + self.text.as_bytes()[at..].iter().take_while(|&&byte| is_space(byte)).count()
    }

    fn closes_at(&self, at: usize) -> bool {
        let close = if self.syntax == Syntax::Angle { b">>" } else { b"}}" };
        self.text.as_bytes()[at..].starts_with(close)
    }

    /// The end of the tag and whether it trims, if only spaces stand between `at` and its close.
    #[inline]
    fn close_at(&self, at: usize) -> Option<(usize, bool)> {
        let next = self.after_spaces(at);
        let trims = next > at && self.text.as_bytes().get(next) == Some(&b'-');
        let close = next + usize::from(trims);
        self.closes_at(close).then_some((close + 2, trims))
    }

    /// The next `endraw` tag. Nothing before it is read as a tag.
    pub fn end_of_raw(&self, mut from: usize) -> Option<Tag> {
        loop {
            let start = self.finder.next_opener(self.text, from)?;
            let trims_before = self.trims_before(start);
            let content =
                self.text[start + 2 + usize::from(trims_before)..].trim_start_matches(SPACE);
            let close = content
                .strip_prefix("endraw")
                .and_then(|rest| self.close_at(self.text.len() - rest.len()));
            if let Some((end, trims_after)) = close {
                let (span, problem) = (self.span(start, end), None);
                return Some(Tag { span, trims_before, trims_after, is_comment: false, problem });
            }
            from = start + 1;
        }
    }

    fn comment(&self, start: usize, at: &mut usize) -> Result<(usize, bool), Problem> {
        let help = || format!("end it with `*/{}`", self.syntax.delimiters().1);
        let inside = self.text[*at..].find("/*").map_or(*at, |open| *at + open + 2);
        let Some(length) = self.text[inside..].find("*/") else {
            *at = self.text.len();
            let span = self.span(start, inside);
            return Err(Problem::syntax(span, "the comment is never closed", help()));
        };
        *at = inside + length + 2;
        self.close_at(*at).ok_or_else(|| {
            Problem::syntax(self.span(*at - 2, *at), "the comment ends before its tag does", help())
        })
    }

    fn tokens(
        &self,
        at: &mut usize,
        tokens: &mut Vec<Token<'a>>,
    ) -> Result<(usize, bool), Problem> {
        loop {
            if let Some(close) = self.close_at(*at) {
                return Ok(close);
            }
            let start = self.after_spaces(*at);
            let (kind, length) = self.token(start, &self.text[start..])?;
            tokens.push(Token {
                kind,
                span: self.span(start, start + length),
                follows_space: start > *at,
            });
            *at = start + length;
        }
    }

    fn token(&self, start: usize, rest: &'a str) -> Result<(Kind<'a>, usize), Problem> {
        if rest.as_bytes().first().is_some_and(u8::is_ascii_alphabetic) {
            return Ok(word(rest));
        }
        let mut chars = rest.chars();
        let (first, second) = (chars.next().unwrap_or(' '), chars.next().unwrap_or(' '));
        let literal = |value: Result<Literal<'a>, literal::BadLiteral>, length: usize| {
            let span = self.span(start, start + length);
            value
                .map(|value| (Kind::Literal(value), length))
                .map_err(|(what, fix)| Problem::syntax(span, what, fix))
        };
        Ok(match (first, second) {
            ('.', _) if starts_name(second) => {
                let name = leading_word(&rest[1..]);
                (Kind::Field(name), 1 + name.len())
            }
            _ if starts_number(rest) => {
                let length = literal::number_length(rest);
                literal(literal::number(&rest[..length]), length)?
            }
            ('"' | '`' | '\'', _) => match literal::quoted_length(rest) {
                Some(length) => literal(literal::quoted(&rest[..length], self.arena), length)?,
                None => {
                    literal(Err(("the string is never closed", "end it with the same quote")), 1)?
                }
            },
            ('$', _) => {
                let length = 1 + leading_word(&rest[1..]).len();
                (Kind::Variable(&rest[..length]), length)
            }
            ('.', _) => (Kind::Dot, 1),
            (':', '=') => (Kind::Declare, 2),
            ('=', _) if second != '=' => (Kind::Assign, 1),
            ('|', _) if second != '|' => (Kind::Pipe, 1),
            ('(', _) => (Kind::Open, 1),
            (')', _) => (Kind::Close, 1),
            (',', _) => (Kind::Comma, 1),
            _ if starts_name(first) => word(rest),
            _ => return Err(self.unexpected(start, first)),
        })
    }

    fn unexpected(&self, at: usize, c: char) -> Problem {
        let (open, close) = self.syntax.delimiters();
        let help = match c {
            '=' | '!' | '<' | '>' => {
                "compare with a function: `eq a b`, `ne`, `lt`, `le`, `gt`, `ge`, `not a`"
                    .to_owned()
            }
            '&' | '|' => "combine with a function: `and a b`, `or a b`".to_owned(),
            '+' | '*' | '/' | '%' => {
                "calculate with a function: `add a b`, `sub`, `mul`, `div`, `mod`".to_owned()
            }
            '-' => format!(
                "a trim marker needs a space, as in `{open}- .Field -{close}`; to subtract, write `sub a b`"
            ),
            '[' | ']' => "index with a function: `index .List 0`".to_owned(),
            '“' | '”' | '‘' | '’' => "use straight quotes: `\"text\"`".to_owned(),
            _ => format!(
                "remove it; to send `{open}` as text, put it in `{open}raw{close}…{open}endraw{close}`"
            ),
        };
        let span = self.span(at, (at + c.len_utf8()).min(self.text.len()));
        let message = format!("unexpected `{}` in a tag", quoted(c.encode_utf8(&mut [0; 4])));
        Problem::syntax(span, message, help)
    }

    /// Finds where to go on after a fault at `at`. If the tag has no close before the next one
    /// opens, that is the real mistake.
    fn recover(
        &self,
        start: usize,
        at: usize,
        problem: Problem,
        is_comment: bool,
    ) -> (usize, Problem) {
        let close = self.syntax.delimiters().1;
        let next = self.finder.next_tag(self.text, at).start;
        match self.text[at..next].find(close) {
            Some(length) => {
                let tag = &self.text[start..at + length + 2];
                let help = without_odd_spaces(tag).filter(|_| !is_comment);
                let help = help.or_else(|| from_handlebars(&tag[2..tag.len() - 2], self.syntax));
                (start + tag.len(), Problem { help: help.unwrap_or(problem.help), ..problem })
            }
            None if is_comment => (next, problem),
            None => {
                let line_end =
                    self.text[start..next].find('\n').map_or(next, |length| start + length);
                (next, Problem::unclosed_tag(self.span(start, line_end), close))
            }
        }
    }
}
