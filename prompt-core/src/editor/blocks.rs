//! Matching the tags that open and close blocks, and rebuilding a text so that they all match.

use crate::base::options::Syntax;
use crate::syntax::jinja::BLOCKS;
use crate::syntax::tokens::{Ending, Scan, Tag, Token, TokenKind};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role<'t> {
    Opens(&'t str),
    /// `else` or `elif`.
    Divides,
    /// With the keyword that it closes, which is empty in the Go style.
    Closes(&'t str),
    None,
}

pub(super) fn role<'t>(text: &'t str, tokens: &[Token], syntax: Syntax) -> Role<'t> {
    let word = |token: &Token| &text[token.range.clone()];
    let Some(keyword) = tokens.first().filter(|first| first.kind == TokenKind::Keyword).map(word)
    else {
        return Role::None;
    };
    let blocks: &[&str] = match syntax {
        Syntax::Angle | Syntax::Go => &["if", "with", "range", "define", "block"],
        Syntax::Jinja => &BLOCKS,
    };
    match (keyword, keyword.strip_prefix("end")) {
        ("set", _) if tokens.iter().any(|token| word(token) == "=") => Role::None,
        ("else" | "elif", _) => Role::Divides,
        (_, Some(closed)) if closed.is_empty() || blocks.contains(&closed) => Role::Closes(closed),
        _ if blocks.contains(&keyword) => Role::Opens(keyword),
        _ => Role::None,
    }
}

/// A tag that prints.
pub(super) fn print(code: &str, syntax: Syntax) -> String {
    let ((open, close), gap) =
        (syntax.delimiters(), if syntax == Syntax::Jinja { " " } else { "" });
    [open, gap, code, gap, close].concat()
}

pub(super) fn statement(code: &str, syntax: Syntax) -> String {
    match syntax {
        Syntax::Angle | Syntax::Go => print(code, syntax),
        Syntax::Jinja => format!("{{% {code} %}}"),
    }
}

pub(super) fn end(keyword: &str, syntax: Syntax) -> String {
    statement(&format!("end{}", if syntax == Syntax::Jinja { keyword } else { "" }), syntax)
}

/// The tag that holds a block if `value` is present.
pub(super) fn guard(value: &str, syntax: Syntax) -> String {
    match syntax {
        Syntax::Angle | Syntax::Go => statement(&format!("if ne {value} nil"), syntax),
        Syntax::Jinja => statement(&format!("if {value} is defined"), syntax),
    }
}

/// The tags of a text that can be parsed. Text between tags has no part in a type, and is left out.
#[derive(Clone)]
pub(super) struct Skeleton<'t> {
    text: String,
    open: Vec<&'t str>,
    syntax: Syntax,
}

impl<'t> Skeleton<'t> {
    pub fn new(syntax: Syntax) -> Self {
        Self { text: String::new(), open: Vec::new(), syntax }
    }

    pub fn add_all(&mut self, text: &'t str, scan: &Scan, tags: &[Tag]) {
        for tag in tags.iter().filter(|tag| tag.ending == Ending::Closed) {
            let tokens = scan.tokens_of(tag);
            // Jinja's `raw` tags have no tokens.
            if tokens.first().is_some_and(|first| {
                !matches!(&text[first.range.clone()], "raw" | "endraw")
                    || self.syntax == Syntax::Jinja
            }) {
                self.add(&text[tag.range.clone()], role(text, tokens, self.syntax));
            }
        }
    }

    pub fn add(&mut self, tag: &str, role: Role<'t>) {
        match role {
            Role::Opens(keyword) => self.open.push(keyword),
            Role::Divides if self.open.is_empty() => return,
            Role::Closes(keyword) => {
                let matches = |open: &&str| self.syntax != Syntax::Jinja || *open == keyword;
                let Some(depth) = self.open.iter().rposition(matches) else { return };
                return self.close_to(depth);
            }
            Role::Divides | Role::None => {}
        }
        self.text += tag;
    }

    /// Whether the types here come from callers, which may stand later in the text.
    pub fn is_in_a_definition(&self) -> bool {
        self.open.iter().any(|open| matches!(*open, "define" | "macro" | "block"))
    }

    fn close_to(&mut self, depth: usize) {
        for keyword in self.open.drain(depth..).rev() {
            self.text.extend(match self.syntax {
                Syntax::Angle => ["<<end", "", ">>"],
                Syntax::Go => ["{{end", "", "}}"],
                Syntax::Jinja => ["{% end", keyword, " %}"],
            });
        }
    }

    pub fn finish(mut self) -> String {
        self.close_to(0);
        self.text
    }
}
