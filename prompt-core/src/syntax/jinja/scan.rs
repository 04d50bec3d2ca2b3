//! The tags of a file, from minijinja's lexer. That stops at its first fault, so it is started
//! again after each.

use std::ops::Range;

use minijinja::machinery::Token as Lexed;
use minijinja::syntax::SyntaxConfig;

use super::lex::Lexer;
use crate::syntax::tokens::{Ending, Scan, Token, TokenKind};

pub(crate) fn scan(text: &str) -> Scan {
    let (mut scan, mut position) = (Scan::default(), 0);
    while scan.goes_on()
        && let Some(start) = read_until_fault(&mut scan, text, position)
    {
        let inside = &text[start + 2..];
        let next = ["{{", "{%"].iter().filter_map(|open| inside.find(open)).min();
        let next = next.unwrap_or(inside.len());
        position =
            match inside[..next].find(if text[start..].starts_with("{{") { "}}" } else { "%}" }) {
                Some(length) => {
                    scan.end_tag(start..start + length + 4, Ending::Faulty);
                    start + length + 4
                }
                None => scan.end_unclosed(text, start, start + 2 + next),
            };
    }
    scan
}

/// Returns the start of a tag that could not be read to its end.
fn read_until_fault(scan: &mut Scan, text: &str, from: usize) -> Option<usize> {
    let config = SyntaxConfig::default();
    let lexer = Lexer::new(&text[from..], &config);
    let (mut open, mut end, mut previous) = (None, from, "");
    for (lexed, span) in lexer.tokens().map_while(Result::ok) {
        let range =
            from + span.start_offset as usize..(from + span.end_offset as usize).min(text.len());
        if open.is_none() {
            add_gap(scan, text, end..range.start);
        }
        match lexed {
            Lexed::TemplateData(_) => {}
            Lexed::VariableStart | Lexed::BlockStart => open = Some(range.start),
            Lexed::VariableEnd | Lexed::BlockEnd => {
                scan.end_tag(open.take()?..range.end, Ending::Closed)
            }
            // No expression begins so: this opens the next tag.
            Lexed::BraceOpen if text[range.end..].starts_with(['{', '%']) => break,
            _ => scan.tokens.push(Token {
                kind: kind_of(&lexed, previous, &text[range.end..]),
                range: range.clone(),
            }),
        }
        end = range.end;
        if !matches!((previous, &lexed), ("is", Lexed::Ident("not"))) {
            previous = text.get(range).unwrap_or_default();
        }
    }
    if open.is_none() {
        add_gap(scan, text, end..text.len());
    }
    open
}

/// The lexer gives no token for a comment, or for the tags of a `raw` block.
fn add_gap(scan: &mut Scan, text: &str, gap: Range<usize>) {
    let whole = text.get(gap.clone()).unwrap_or_default();
    let start = gap.end - whole.trim_start().len();
    if whole.trim_start().starts_with("{#") {
        scan.end_tag(start..start + whole.trim().len(), Ending::Comment);
    } else if let Some(length) = whole.trim_start().find("%}") {
        scan.end_tag(start..start + length + 2, Ending::Closed);
    }
}

fn kind_of(lexed: &Lexed<'_>, previous: &str, after: &str) -> TokenKind {
    match *lexed {
        Lexed::Ident(_) if previous.starts_with("{%") => TokenKind::Keyword,
        Lexed::Ident(_) if previous == "." && !after.starts_with('(') => TokenKind::Field,
        Lexed::Ident(_)
            if matches!(previous, "." | "|" | "is") && !matches!(lexed, Lexed::Ident("not")) =>
        {
            TokenKind::Function
        }
        Lexed::Ident("and" | "or" | "not" | "in" | "is" | "if" | "else" | "as" | "import") => {
            TokenKind::Keyword
        }
        Lexed::Ident("true" | "false" | "none" | "True" | "False" | "None") => TokenKind::Number,
        Lexed::Ident(_) if after.starts_with('(') => TokenKind::Function,
        Lexed::Ident(_) => TokenKind::Variable,
        Lexed::Str(_) | Lexed::String(_) => TokenKind::String,
        Lexed::Int(_) | Lexed::Int128(_) | Lexed::Float(_) => TokenKind::Number,
        _ => TokenKind::Punctuation,
    }
}
