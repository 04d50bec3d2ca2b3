//! Parsing the inside of a tag.

use bumpalo::collections::Vec as BumpVec;

use super::ast::{Expr, ExprKind, Literal, Name, Pipeline};
use super::lex::{Kind, Token};
use crate::base::diagnostic::{Problem, quoted};
use crate::base::source::Span;
use crate::syntax::Source;

pub(super) struct Tokens<'a, 't> {
    pub source: Source<'a>,
    pub rest: &'t [Token<'a>],
    pub tag: Span,
}

impl<'a> Tokens<'a, '_> {
    fn next(&mut self) -> Option<Token<'a>> {
        self.rest.split_off_first().copied()
    }

    fn peek(&self) -> Option<Kind<'a>> {
        self.rest.first().map(|token| token.kind)
    }

    pub fn peek_word(&self) -> Option<&'a str> {
        if let Some(Kind::Word(word)) = self.peek() { Some(word) } else { None }
    }

    pub fn skip(&mut self) {
        self.next();
    }

    fn show(&self, span: Span) -> String {
        quoted(&self.source.text[span.range()])
    }

    fn unexpected(&self, token: Token<'a>) -> Problem {
        let help = match token.kind {
            Kind::Declare | Kind::Assign | Kind::Comma => {
                "a tag can start with `$name :=` or `$name =`; arguments are separated by spaces"
            }
            Kind::Close => "it has no opening `(`, or nothing stands before it",
            Kind::Pipe => "a `|` goes between a value and a function",
            _ => "remove it",
        };
        Problem::syntax(token.span, format!("unexpected `{}`", self.show(token.span)), help)
    }

    pub fn end(&mut self) -> Result<(), Problem> {
        self.next().map_or(Ok(()), |token| Err(self.unexpected(token)))
    }

    /// The quoted name after `define`, `template` or `block`.
    pub fn template_name(&mut self) -> Result<Name<'a>, Problem> {
        match self.next() {
            Some(Token { kind: Kind::Literal(Literal::Text(text)), span, .. }) => {
                Ok(Name { text, span })
            }
            other => Err(Problem::syntax(
                other.map_or(self.tag, |token| token.span),
                "expected the name of a template",
                "write it in double quotes; it cannot be computed",
            )),
        }
    }

    /// The rest of the tag, with up to `max_variables` declared or assigned.
    pub fn pipeline(&mut self, max_variables: usize) -> Result<Pipeline<'a>, Problem> {
        use Kind::{Assign, Comma, Declare, Variable};
        let kind = |at: usize| self.rest.get(at).map(|token| token.kind);
        let count = match (kind(0), kind(1), kind(2), kind(3)) {
            (Some(Variable(_)), Some(Declare | Assign), ..) => 1,
            (Some(Variable(_)), Some(Comma), Some(Variable(_)), Some(Declare | Assign)) => 2,
            _ => 0,
        };
        let (head, rest) = self.rest.split_at(2 * count);
        if count > max_variables {
            let help = "only `range` takes two: `range $index, $item := .List`";
            return Err(Problem::syntax(head[2].span, "too many variables", help));
        }
        let name = |token: &Token<'a>| Name {
            text: &self.source.text[token.span.range()],
            span: token.span,
        };
        let variables = &*self.source.arena.alloc_slice_fill_iter(head.iter().step_by(2).map(name));
        if let Some(root) = variables.iter().find(|variable| variable.text == "$") {
            let message = "assigning to `$` is not supported";
            return Err(Problem::syntax(root.span, message, "use a `$name`"));
        }
        let declares = head.last().is_some_and(|token| matches!(token.kind, Declare));
        self.rest = rest;
        Ok(Pipeline { variables, declares, value: self.value()? })
    }

    /// The rest of the tag.
    pub fn value(&mut self) -> Result<Expr<'a>, Problem> {
        let value = self.commands(0)?;
        self.end().map(|()| value)
    }

    pub fn optional_value(&mut self) -> Result<Option<&'a Expr<'a>>, Problem> {
        if self.rest.is_empty() {
            Ok(None)
        } else {
            Ok(Some(self.source.arena.alloc(self.value()?)))
        }
    }

    fn commands(&mut self, depth: usize) -> Result<Expr<'a>, Problem> {
        let mut value = self.command(None, depth)?;
        while let Some(Kind::Pipe) = self.peek() {
            self.skip();
            value = self.command(Some(value), depth)?;
        }
        Ok(value)
    }

    fn command(&mut self, piped: Option<Expr<'a>>, depth: usize) -> Result<Expr<'a>, Problem> {
        let is_function = self.peek_word().is_some();
        let head = self.operand(depth)?;
        if self.rest.is_empty() && piped.is_none() {
            return Ok(head);
        }
        let (mut arguments, mut span) = (BumpVec::new_in(self.source.arena), head.span);
        while let Some(&token) =
            self.rest.first().filter(|token| !matches!(token.kind, Kind::Pipe | Kind::Close))
        {
            if !token.follows_space
                && !matches!(token.kind, Kind::Comma | Kind::Declare | Kind::Assign)
            {
                return Err(self.touching(head, token));
            }
            let argument = self.operand(depth)?;
            span = span.to(argument.span);
            arguments.push(argument);
        }
        arguments.extend(piped);
        match head.kind {
            _ if arguments.is_empty() => Ok(head),
            ExprKind::Call(name, []) if is_function => {
                let span = piped.map_or(span, |piped| span.to(piped.span));
                Ok(Expr { kind: ExprKind::Call(name, arguments.into_bump_slice()), span })
            }
            _ => Err(Problem::syntax(
                head.span,
                format!("`{}` is not a function, so it takes no arguments", self.show(head.span)),
                "put the function first, as in `eq .A .B`; methods are not supported",
            )),
        }
    }

    fn touching(&self, head: Expr<'a>, token: Token<'a>) -> Problem {
        let help = match (head.kind, token.kind) {
            (ExprKind::Field(..), Kind::Open) => {
                "methods are not supported; put the result in a field"
            }
            (_, Kind::Open) => {
                "a call has spaces, not parentheses: `len .List`, `eq (len .List) 0`"
            }
            _ => "put a space between arguments",
        };
        Problem::syntax(token.span, format!("unexpected `{}`", self.show(token.span)), help)
    }

    fn operand(&mut self, depth: usize) -> Result<Expr<'a>, Problem> {
        let Some(&token) = self.rest.first() else {
            let help = "add one, such as `.Field`";
            return Err(Problem::syntax(self.tag, "a value is missing in this tag", help));
        };
        if !matches!(token.kind, Kind::Field(_)) {
            self.skip();
        }
        let at_token = |kind| Expr { kind, span: token.span };
        let mut value = match token.kind {
            Kind::Literal(literal) => return Ok(at_token(ExprKind::Literal(literal))),
            Kind::Dot => return Ok(at_token(ExprKind::Dot)),
            Kind::Field(_) => {
                Expr { kind: ExprKind::Dot, span: Span { end: token.span.start + 1, ..token.span } }
            }
            Kind::Variable(name) => at_token(ExprKind::Variable(name)),
            Kind::Word(text) => at_token(ExprKind::Call(Name { text, span: token.span }, &[])),
            Kind::Open => self.parenthesized(token.span, depth + 1)?,
            _ => return Err(self.unexpected(token)),
        };
        while let Some(&Token { kind: Kind::Field(text), span, follows_space }) = self.rest.first()
            && (span == token.span || !follows_space)
        {
            self.skip();
            let name = Name { text, span: Span { start: span.start + 1, ..span } };
            value = Expr {
                kind: ExprKind::Field(self.source.arena.alloc(value), name),
                span: value.span.to(span),
            };
        }
        Ok(value)
    }

    fn parenthesized(&mut self, open: Span, depth: usize) -> Result<Expr<'a>, Problem> {
        if depth > self.source.nesting {
            return Err(Problem::too_deep(open, "parentheses", self.source.nesting));
        }
        let inner = self.commands(depth)?;
        match self.next() {
            Some(Token { kind: Kind::Close, span, .. }) => {
                Ok(Expr { span: open.to(span), ..inner })
            }
            _ => Err(Problem::syntax(open, "the `(` is never closed", "add a `)`")),
        }
    }
}
