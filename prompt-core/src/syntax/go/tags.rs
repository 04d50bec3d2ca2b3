//! Telling a tag from text.
//!
//! `{{` always opens a tag. `<<` is also shell, C++ and diff syntax, so it opens one only when what
//! follows could be nothing else.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::literal::starts_number;
use super::words::{is_keyword, is_opening_function, is_reserved};
use crate::base::names::{leading_word, starts_name};
use crate::base::options::Syntax;

static ANGLES: LazyLock<Finder<'static>> = LazyLock::new(|| Finder::new("<<"));
static BRACES: LazyLock<Finder<'static>> = LazyLock::new(|| Finder::new("{{"));
static JINJA_BLOCKS: LazyLock<Finder<'static>> = LazyLock::new(|| Finder::new("{%"));

pub(super) struct TagFinder {
    opener: &'static Finder<'static>,
    syntax: Syntax,
}

/// Where a tag starts.
pub(super) struct Found {
    pub start: usize,
    /// Whether the text before it has an opening delimiter that starts no tag.
    pub follows_opener: bool,
}

impl TagFinder {
    pub fn new(syntax: Syntax) -> Self {
        Self { opener: if syntax == Syntax::Angle { &ANGLES } else { &BRACES }, syntax }
    }

    /// Whether `text` has an opening delimiter of another syntax.
    pub fn has_foreign_opener(&self, text: &str) -> bool {
        let has = |finder: &Finder<'_>| finder.find(text.as_bytes()).is_some();
        let has_brace = || memchr::memchr(b'{', text.as_bytes()).is_some();
        match self.syntax {
            Syntax::Angle => has_brace() && (has(&BRACES) || has(&JINJA_BLOCKS)),
            Syntax::Go | Syntax::Jinja => has(&ANGLES) || has(&JINJA_BLOCKS),
        }
    }

    /// The next opening delimiter, whether or not it starts a tag.
    pub fn next_opener(&self, text: &str, from: usize) -> Option<usize> {
        self.opener.find(&text.as_bytes()[from..]).map(|at| from + at)
    }

    /// The next tag, or else the end of the text.
    pub fn next_tag(&self, text: &str, mut from: usize) -> Found {
        let mut follows_opener = false;
        while let Some(start) = self.next_opener(text, from) {
            if self.syntax != Syntax::Angle || opens_angle_tag(&text[start + 2..]) {
                return Found { start, follows_opener };
            }
            (from, follows_opener) = (start + 1, true);
        }
        Found { start: text.len(), follows_opener }
    }
}

/// `after` follows a `<<`.
fn opens_angle_tag(after: &str) -> bool {
    // The commonest tags, which the rules below would accept more slowly.
    if let [b'.', b'A'..=b'Z', ..]
    | [b'i', b'f', b' ', b'.', ..]
    | [b'e', b'n', b'd', b'>', b'>', ..] = after.as_bytes()
    {
        return true;
    }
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
        let rest = name[leading_word(name).len()..].trim_start_matches(' ');
        return rest.starts_with(":=") || (name.starts_with(starts_name) && rest.starts_with("= "));
    }
    let word = leading_word(content);
    let rest = &content[word.len()..];
    let argument = rest.trim_start_matches([' ', '\t']);
    // `len(x)` is C++; only a keyword may touch its argument.
    let is_apart = argument.len() < rest.len() || is_keyword(word);
    content.starts_with("/*") || (is_reserved(word) && is_apart && starts_argument(argument))
}

fn starts_argument(text: &str) -> bool {
    starts_number(text) || text.starts_with(|c: char| c.is_alphanumeric() || "_.$(\"`'".contains(c))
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
        let mut commands = inside.split('|').map(str::trim);
        if inside.starts_with(|c: char| "\"`(.".contains(c) || c.is_ascii_digit()) {
            bare_tokens(inside).any(is_opening_function)
        } else {
            commands.next().is_some_and(is_other_value)
                && commands.any(|command| is_opening_function(leading_word(command)))
        }
    };
    inside == "."
        || is_reserved(inside)
        || field_reads(inside).next().is_some()
        || bare_tokens(inside).any(is_variable)
        || pipes_into_function()
}

/// A boolean, a signed number, a character or a call without arguments. `'EOF'` is a heredoc.
fn is_other_value(text: &str) -> bool {
    let character = text.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\''));
    matches!(text, "true" | "false")
        || (text.starts_with(['-', '+']) && starts_number(text))
        || character.is_some_and(|inside| inside.chars().count() == 1 || inside.starts_with('\\'))
        || is_opening_function(text)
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
