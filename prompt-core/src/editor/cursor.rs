//! What stands before the cursor, and repairing its tag round the probe.

use super::blocks::{Role, Skeleton, print, role};
use super::tokens::scan;
use crate::base::names::continues_name;
use crate::base::options::Syntax;
use crate::compile::probe::PROBE;
use crate::syntax::tokens::{Ending, Scan, Tag, Token, TokenKind};

/// What kind of name can stand at the cursor.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    /// After a dot.
    Field,
    /// A word that begins with `$`.
    Variable,
    /// The first word of a Go-style tag.
    Action,
    /// The first word of a `{%` tag.
    Statement,
    Value,
    /// After a `|`.
    Filter,
    /// After `is`.
    Test,
    /// In the quotes that name a partial or a definition.
    Template,
    /// In the quotes after `role`.
    Role,
    /// In other quotes.
    Literal,
    /// A name that is being declared.
    Nothing,
}

/// A cursor in a tag.
pub(super) struct Cursor<'t> {
    pub place: Place,
    /// Where the name at the cursor starts.
    pub start: usize,
    syntax: Syntax,
    /// The text before the name, and then the probe.
    head: String,
    /// Of `head`. Its last tag is the cursor's.
    scan: Scan,
    quote: Option<char>,
    /// The text after the cursor.
    tail: &'t str,
}

impl<'t> Cursor<'t> {
    pub fn at(text: &'t str, offset: usize, syntax: Syntax) -> Option<Self> {
        let (before, tail) = text.split_at_checked(offset)?;
        let before = before.trim_end_matches(continues_name);
        let is_go = syntax != Syntax::Jinja;
        let (follows_dot, follows_dollar) = (before.ends_with('.'), is_go && before.ends_with('$'));
        let mut start = before.len() - usize::from(follows_dollar);
        // In the Go style, the dot's field is the probe for any value.
        let mut head =
            [&text[..start], if is_go && !follows_dot { "." } else { "" }, PROBE].concat();
        let is_open = |tag: &Tag| tag.ending == Ending::Unclosed && tag.range.end == head.len();
        let mut scan = scan(&head, syntax);
        // Like a shell's `<<$END`, `<<$task.Title` is text until it is closed.
        if syntax == Syntax::Angle && follows_dot && !scan.tags.last().is_some_and(is_open) {
            scan = super::tokens::scan(&format!("{head}>>"), syntax);
            let tag = scan.tags.last_mut().filter(|tag| tag.range.end > head.len())?;
            (tag.ending, tag.range.end) = (Ending::Unclosed, head.len());
        }
        let tag = scan.tags.last().filter(|tag| is_open(tag))?;

        let mut tokens = scan.tokens_of(tag);
        let read = tokens.last().map_or(tag.range.start + 2, |last| last.range.end);
        let unread = head[read..].trim_start_matches(|c: char| c.is_whitespace() || c == '-');
        let quote = unread.chars().next();
        if quote.is_some_and(|quote| !"\"'`".contains(quote)) {
            return None;
        } else if quote.is_some() {
            start = head.len() - unread.len() + 1;
            head.replace_range(start.., PROBE);
        } else {
            tokens = tokens.split_last()?.1;
        }
        let words = Vec::from_iter(tokens.iter().map(|token| &head[token.range.clone()]));
        let opener = &head[tag.range.start..];
        let place = match words[..] {
            [.., "template" | "include" | "import" | "from" | "extends"] if quote.is_some() => {
                Place::Template
            }
            [.., "role"] | [.., "role", "("] if quote.is_some() => Place::Role,
            _ if quote.is_some() => Place::Literal,
            _ if follows_dot => Place::Field,
            _ if follows_dollar => Place::Variable,
            // As in `cout << value`.
            [] if syntax == Syntax::Angle && opener.starts_with("<< ") => return None,
            [] if is_go => Place::Action,
            [] if opener.starts_with("{%") => Place::Statement,
            [.., "|"] => Place::Filter,
            _ if is_go => Place::Value,
            [.., "is"] | [.., "is", "not"] => Place::Test,
            _ if !opener.starts_with("{%") => Place::Value,
            ["filter"] => Place::Filter,
            ["for", ..] if !words.contains(&"in") => Place::Nothing,
            ["set" | "with", ..] if !words.contains(&"=") => Place::Nothing,
            ["macro" | "block" | "import" | "from", ..] => Place::Nothing,
            _ => Place::Value,
        };
        Some(Self { place, start, syntax, head, scan, quote, tail })
    }

    fn tag(&self) -> (&Tag, &[Tag]) {
        self.scan.tags.split_last().expect("a cursor is in a tag")
    }

    /// Texts with the probe at the cursor that may parse, from the one that knows the most.
    pub fn repairs(&self) -> impl Iterator<Item = String> {
        let (tag, earlier) = self.tag();
        let mut before = Skeleton::new(self.syntax);
        before.add_all(&self.head, &self.scan, earlier);
        let own = role(&self.head, self.scan.tokens_of(tag), self.syntax);
        // A call with too few arguments is never lowered, so the path is then tried by itself. And
        // minijinja stops at any bad statement, so at last without what precedes it.
        let attempts =
            if self.quote.is_some() { 1 } else { 2 + usize::from(self.syntax == Syntax::Jinja) };
        (0..attempts).map(move |attempt| {
            let mut skeleton =
                if attempt < 2 { before.clone() } else { Skeleton::new(self.syntax) };
            match attempt {
                0 => skeleton.add(&self.closed_tag(), own),
                _ => skeleton.add(&print(self.path(), self.syntax), Role::None),
            }
            if skeleton.is_in_a_definition() {
                let rest = scan(self.tail, self.syntax);
                skeleton.add_all(self.tail, &rest, &rest.tags);
            }
            skeleton.finish()
        })
    }

    /// The cursor's tag, ended right after the probe.
    fn closed_tag(&self) -> String {
        let tag = self.tag().0;
        let mut closers = Vec::new();
        for token in self.scan.tokens_of(tag) {
            match &self.head[token.range.clone()] {
                "(" => closers.push(")"),
                "[" => closers.push("]"),
                "{" => closers.push("}"),
                ")" | "]" | "}" => drop(closers.pop()),
                _ => {}
            }
        }
        let mut text = self.head[tag.range.start..].to_owned();
        text.extend(self.quote);
        text.extend(closers.into_iter().rev());
        let close = if text.starts_with("{%") { "%}" } else { self.syntax.delimiters().1 };
        text + " " + close
    }

    /// The names and dots that end in the probe.
    fn path(&self) -> &str {
        let is_part = |token: &Token| {
            matches!(token.kind, TokenKind::Field | TokenKind::Variable)
                || &self.head[token.range.clone()] == "."
        };
        let mut start = self.head.len();
        for token in self.scan.tokens_of(self.tag().0).iter().rev() {
            if token.range.end != start || !is_part(token) {
                break;
            }
            start = token.range.start;
        }
        // After a bracket, the path alone would read another value.
        if self.head[..start].ends_with([')', ']']) { "0" } else { &self.head[start..] }
    }
}
