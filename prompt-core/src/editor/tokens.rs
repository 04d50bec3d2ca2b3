//! Tokens, for colouring and for finding a definition.

use std::ops::Range;

use crate::base::options::Syntax;
use crate::syntax::tokens::{Ending, Scan, Token, TokenKind};
use crate::syntax::{go, jinja};

pub(super) fn scan(text: &str, syntax: Syntax) -> Scan {
    match syntax {
        Syntax::Angle | Syntax::Go => go::scan(text, syntax),
        Syntax::Jinja => jinja::scan(text),
    }
}

/// The tokens in order. They cover each tag whole, and none of the text between tags.
pub fn tokens(text: &str, syntax: Syntax) -> Vec<Token> {
    let (scan, mut all) = (scan(text, syntax), Vec::new());
    for tag in &scan.tags {
        let kind =
            if tag.ending == Ending::Comment { TokenKind::Comment } else { TokenKind::Punctuation };
        let mut start = tag.range.start;
        for token in scan.tokens_of(tag).iter().filter(|token| token.kind != kind) {
            all.extend([Token { kind, range: start..token.range.start }, token.clone()]);
            start = token.range.end;
        }
        all.push(Token { kind, range: start..tag.range.end });
    }
    all.retain(|token| !token.range.is_empty());
    all
}

/// The name of each macro, `define` and `block`, without quotes.
pub(super) fn definitions(text: &str, syntax: Syntax) -> Vec<Range<usize>> {
    let scan = scan(text, syntax);
    let names = scan.tags.iter().filter_map(|tag| {
        let [keyword, name, ..] = scan.tokens_of(tag) else { return None };
        let quote = usize::from(name.kind == TokenKind::String);
        let defines = keyword.kind == TokenKind::Keyword
            && matches!(&text[keyword.range.clone()], "macro" | "define" | "block");
        defines.then(|| name.range.start + quote..name.range.end - quote)
    });
    names.collect()
}

/// Where a macro, `define` or `block` gets this name.
pub fn definition(text: &str, syntax: Syntax, name: &str) -> Option<Range<usize>> {
    definitions(text, syntax).into_iter().find(|range| &text[range.clone()] == name)
}
