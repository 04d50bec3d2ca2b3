//! The tags of a file, from the lexer alone.

use bumpalo::Bump;

use super::ast::Literal;
use super::lex::{Kind, Lexer};
use super::tags::TagFinder;
use super::words::is_keyword;
use crate::base::options::Syntax;
use crate::syntax::tokens::{Ending, Scan, Token, TokenKind};

pub(crate) fn scan(text: &str, syntax: Syntax) -> Scan {
    let lexer =
        Lexer { arena: &Bump::new(), text, file: 0, syntax, finder: TagFinder::new(syntax) };
    let (mut scan, mut tokens, mut position) = (Scan::default(), Vec::new(), 0);
    while scan.goes_on()
        && let start = lexer.finder.next_tag(text, position).start
        && start < text.len()
    {
        let tag = lexer.tag(start, &mut tokens);
        position = tag.span.end as usize;
        scan.tokens.extend(
            tokens
                .iter()
                .map(|token| Token { kind: kind_of(token.kind), range: token.span.range() }),
        );
        match tag.problem {
            _ if tag.is_comment => scan.end_tag(start..position, Ending::Comment),
            None => scan.end_tag(start..position, Ending::Closed),
            Some(_) if text[..position].ends_with(syntax.delimiters().1) => {
                scan.end_tag(start..position, Ending::Faulty)
            }
            Some(_) => position = scan.end_unclosed(text, start, position),
        }
        if let [only] = tokens[..]
            && matches!(only.kind, Kind::Word("raw"))
        {
            position = lexer.end_of_raw(position).map_or(text.len(), |end| end.span.start as usize);
        }
    }
    scan
}

fn kind_of(kind: Kind<'_>) -> TokenKind {
    match kind {
        Kind::Word(word) if is_keyword(word) => TokenKind::Keyword,
        Kind::Word(_) => TokenKind::Function,
        Kind::Field(_) | Kind::Dot => TokenKind::Field,
        Kind::Variable(_) => TokenKind::Variable,
        Kind::Literal(Literal::Text(_)) => TokenKind::String,
        Kind::Literal(_) => TokenKind::Number,
        Kind::Pipe | Kind::Open | Kind::Close | Kind::Comma | Kind::Declare | Kind::Assign => {
            TokenKind::Punctuation
        }
    }
}
