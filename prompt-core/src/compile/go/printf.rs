//! Taking a `printf` format apart, and checking each verb against its argument.

use super::lower::Lowering;
use crate::base::diagnostic::{Problem, quoted};
use crate::base::source::Span;
use crate::compile::builder::Operand;
use crate::compile::formats::{MAX_WIDTH, take, take_letter, take_while, wrong_count};
use crate::runtime::functions::{self, Verb};
use crate::syntax::go::ast::{Expr, ExprKind, Literal};
use crate::types::class::{BOOL, Classes, FLOAT, INT, SCALAR, TEXTUAL};

enum Piece<'a> {
    Text(&'a str),
    Verb {
        written: &'a str,
        verb: Verb,
        takes: Classes,
        value: usize,
        width: Size,
        precision: Size,
    },
}

#[derive(Clone, Copy)]
enum Size {
    Unset,
    Written(usize),
    /// `*`: from this argument.
    Argument(usize),
}

struct Format<'a> {
    rest: &'a str,
    next_argument: usize,
    /// One more than the highest argument used.
    needed: usize,
    /// Whether an `[n]` picks an argument, after which some may go unused.
    reorders: bool,
}

type BadFormat = (String, &'static str);

impl<'a> Format<'a> {
    fn piece(&mut self) -> Result<Piece<'a>, BadFormat> {
        let whole = self.rest;
        if !take(&mut self.rest, '%') {
            return Ok(Piece::Text(take_while(&mut self.rest, |c| c != '%')));
        }
        let flags = take_while(&mut self.rest, |c| Verb::FLAGS.contains(c));
        let width = self.size()?;
        let precision = match take(&mut self.rest, '.').then(|| self.size()).transpose()? {
            Some(Size::Unset) => Size::Written(0),
            size => size.unwrap_or(Size::Unset),
        };
        self.pick_argument()?;
        let letter = take_letter(&mut self.rest);
        let written = &whole[..whole.len() - self.rest.len()];
        let takes = match letter {
            '%' => return Ok(Piece::Text("%")),
            'v' | 'e' | 'E' | 'f' | 'F' | 'g' | 'G' if flags.contains('#') => 0,
            'v' => SCALAR,
            's' => TEXTUAL,
            'q' | 'x' | 'X' => TEXTUAL | INT,
            'd' | 'b' | 'o' | 'O' | 'c' | 'U' => INT,
            'e' | 'E' | 'f' | 'F' | 'g' | 'G' => FLOAT,
            't' => BOOL,
            _ => 0,
        };
        if takes == 0 {
            let help = "the verbs are %v %s %q %d %x %X %o %O %b %c %U %e %E %f %F %g %G %t; write %% for a percent sign";
            return Err((format!("`{}` is not a supported verb", quoted(written)), help));
        }
        let verb = Verb::new(letter, flags);
        Ok(Piece::Verb { written, verb, takes, value: self.argument(), width, precision })
    }

    fn number(&mut self) -> Result<Option<usize>, BadFormat> {
        let digits = take_while(&mut self.rest, |c| c.is_ascii_digit());
        match digits.parse() {
            _ if digits.is_empty() => Ok(None),
            Ok(number @ ..=MAX_WIDTH) => Ok(Some(number)),
            _ => Err((
                format!("`{}` is too large for a format", quoted(digits)),
                "write at most 1000000",
            )),
        }
    }

    fn pick_argument(&mut self) -> Result<(), BadFormat> {
        if take(&mut self.rest, '[') {
            let Some(number @ 1..) = self.number()?.filter(|_| take(&mut self.rest, ']')) else {
                let help = "write `%[1]s`, counting from 1";
                return Err(("the format has a bad argument number".to_owned(), help));
            };
            (self.next_argument, self.reorders) = (number - 1, true);
        }
        Ok(())
    }

    fn argument(&mut self) -> usize {
        self.next_argument += 1;
        self.needed = self.needed.max(self.next_argument);
        self.next_argument - 1
    }

    fn size(&mut self) -> Result<Size, BadFormat> {
        self.pick_argument()?;
        if take(&mut self.rest, '*') {
            return Ok(Size::Argument(self.argument()));
        }
        Ok(self.number()?.map_or(Size::Unset, Size::Written))
    }
}

impl<'a> Lowering<'a, '_, '_> {
    pub(super) fn printf(&mut self, format: &Expr<'a>, values: &[Expr<'a>], span: Span) -> Operand {
        let pieces = match pieces(format, values.len()) {
            Ok(pieces) => pieces,
            Err(problem) => {
                self.operands(values);
                return self.builder.refuse(problem);
            }
        };
        let mut lowered = Vec::from_iter(self.operands(values).into_iter().map(Some));
        // An argument that `[n]` uses again is lowered again, and counts towards the body again.
        let mut argument = |this: &mut Self, at: usize| {
            let (value, span) = (&values[at], values[at].span);
            lowered[at].take().unwrap_or_else(|| {
                match this.builder.progress.expand(span.range().len(), span) {
                    true => this.expr(value),
                    false => this.builder.invalid(span),
                }
            })
        };
        let mut parts = Vec::with_capacity(pieces.len());
        for piece in pieces {
            if self.builder.progress.is_stopped() {
                return self.builder.invalid(span);
            }
            parts.push(match piece {
                Piece::Text(text) => self.builder.string(text, format.span),
                Piece::Verb { written, verb, takes, value, width, precision } => {
                    let mut value = argument(self, value);
                    value.step = self.builder.expect(&value, takes, written);
                    let mut arguments =
                        vec![value, self.builder.integer(verb.0.into(), format.span)];
                    for (size, unset) in [(width, 0), (precision, -1)] {
                        arguments.push(match size {
                            Size::Unset => self.builder.integer(unset, format.span),
                            Size::Written(size) => self.builder.integer(size as i128, format.span),
                            Size::Argument(at) => argument(self, at),
                        });
                    }
                    self.builder.call(&functions::FORMAT, written, arguments, span)
                }
            });
        }
        // All parts are text, so `print` adds no spaces.
        self.builder.call(&functions::PRINT, "printf", parts, span)
    }
}

fn pieces<'a>(format: &Expr<'a>, given: usize) -> Result<Vec<Piece<'a>>, Problem> {
    let ExprKind::Literal(Literal::Text(rest)) = format.kind else {
        let help = "write it in quotes, so that it can be checked; to join values, use `print`";
        return Err(Problem::syntax(format.span, "the format of `printf` must be a literal", help));
    };
    let (mut parser, mut pieces) =
        (Format { rest, next_argument: 0, needed: 0, reorders: false }, Vec::new());
    while !parser.rest.is_empty() {
        let at_format = |(message, help)| Problem::syntax(format.span, message, help);
        pieces.push(parser.piece().map_err(at_format)?);
    }
    if parser.needed > given || (parser.needed < given && !parser.reorders) {
        return Err(wrong_count(format.span, parser.needed, given, "verb"));
    }
    Ok(pieces)
}
