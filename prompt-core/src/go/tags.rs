//! Telling a tag from text.
//!
//! `{{` always opens a tag. `<<` is also shell, C++ and diff syntax, so it opens one only when what
//! follows could be nothing else.

use memchr::memmem::Finder;

use super::builtins;
use crate::names::{leading_word, starts_name};
use crate::spec::Syntax;

pub(super) const KEYWORDS: [&str; 15] = [
    "if", "else", "end", "range", "with", "define", "template", "block", "break", "continue",
    "raw", "endraw", "role", "cache", "section",
];

/// Whether `word` is a keyword or a function.
pub(crate) fn is_reserved(word: &str) -> bool {
    KEYWORDS.contains(&word) || builtins::find(word).is_some()
}

pub(super) struct TagFinder {
    opener: Finder<'static>,
    syntax: Syntax,
}

impl TagFinder {
    pub fn new(syntax: Syntax) -> Self {
        Self { opener: Finder::new(syntax.delimiters().0), syntax }
    }

    /// The next opening delimiter, whether or not it starts a tag.
    pub fn next_opener(&self, text: &str, from: usize) -> Option<usize> {
        self.opener.find(&text.as_bytes()[from..]).map(|at| from + at)
    }

    pub fn next_tag(&self, text: &str, mut from: usize) -> Option<usize> {
        loop {
            let at = self.next_opener(text, from)?;
            if self.syntax != Syntax::Angle || opens_angle_tag(&text[at + 2..]) {
                return Some(at);
            }
            from = at + 1;
        }
    }
}

/// `after` follows a `<<`.
fn opens_angle_tag(after: &str) -> bool {
    let content = after.strip_prefix('-').unwrap_or(after).trim_start_matches([' ', '\t']);
    !after.starts_with('<')
        && (is_unmistakable(content) || closed_on_its_line(content).is_some_and(reads_as_action))
}

/// A start that makes a tag even if it is never closed.
fn is_unmistakable(content: &str) -> bool {
    if let Some(name) = content.strip_prefix('.') {
        return name.starts_with(starts_name);
    }
    if let Some(name) = content.strip_prefix('$') {
        return name[leading_word(name).len()..].trim_start_matches(' ').starts_with(":=");
    }
    let word = leading_word(content);
    let rest = &content[word.len()..];
    let argument = rest.trim_start_matches([' ', '\t']);
    // `len(x)` is C++; only a keyword may touch its argument.
    let is_apart = argument.len() < rest.len() || KEYWORDS.contains(&word);
    content.starts_with("/*") || (is_reserved(word) && is_apart && starts_argument(argument))
}

fn starts_argument(text: &str) -> bool {
    match text.strip_prefix(['-', '+']) {
        Some(number) => number.starts_with(|c: char| c.is_ascii_digit()),
        None => text.starts_with(|c: char| c.is_alphanumeric() || "_.$(\"`'".contains(c)),
    }
}

/// What stands before a `>>` on this line, if no `<<` comes first.
fn closed_on_its_line(content: &str) -> Option<&str> {
    let bytes = content.as_bytes();
    for at in memchr::memchr3_iter(b'<', b'>', b'\n', bytes) {
        match bytes[at..] {
            [b'>', b'>', ..] => return Some(&content[..at]),
            [b'<', b'<', ..] | [b'\n', ..] => return None,
            _ => {}
        }
    }
    None
}

fn reads_as_action(inside: &str) -> bool {
    let inside = inside.strip_suffix('-').unwrap_or(inside).trim_end();
    let is_variable = |token: &str| {
        let name = token.strip_prefix('$');
        name.is_some_and(|name| name.is_empty() || name.starts_with(|c| c == '.' || starts_name(c)))
    };
    let pipes_into_function = || {
        inside.starts_with(|c: char| "\"`(.".contains(c) || c.is_ascii_digit())
            && bare_tokens(inside).any(|token| builtins::find(token).is_some())
    };
    inside == "."
        || is_reserved(inside)
        || field_reads(inside).next().is_some()
        || bare_tokens(inside).any(is_variable)
        || pipes_into_function()
}

/// The first name of each `.Field` or `$.Field` in an action.
pub(crate) fn field_reads(action: &str) -> impl Iterator<Item = &str> {
    let paths =
        bare_tokens(action).filter_map(|token| token.trim_start_matches('$').strip_prefix('.'));
    paths.filter(|path| path.starts_with(starts_name)).map(leading_word)
}

/// The pieces between spaces and punctuation, leaving out what is quoted.
fn bare_tokens(action: &str) -> impl Iterator<Item = &str> {
    let (mut quote, mut escaped) = (None, false);
    let is_gap = move |c: char| {
        let was_quoted = quote.is_some();
        match quote {
            Some(mark) if c == mark && !escaped => quote = None,
            None if "\"'`".contains(c) => quote = Some(c),
            _ => {}
        }
        escaped = c == '\\' && !escaped && quote == Some('"');
        was_quoted || quote.is_some() || c.is_whitespace() || "()|,=".contains(c)
    };
    action.split(is_gap).filter(|token| !token.is_empty())
}
