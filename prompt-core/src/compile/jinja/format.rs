//! The `format` filter: printf, with Python's conversions.

use super::lowering::Lowering;
use crate::base::diagnostic::{Problem, quoted};
use crate::base::source::Span;
use crate::compile::builder::Operand;
use crate::compile::ir;
use crate::runtime::functions::{self as f, Verb};
use crate::syntax::jinja::ast::Applied;
use crate::types::class::{INT, SCALAR};

/// The largest width or precision, as in `printf`.
const MAX_WIDTH: i128 = 1_000_000;

struct Conversion<'a> {
    written: &'a str,
    flags: &'a str,
    width: i128,
    precision: Option<i128>,
    letter: char,
}

fn number(rest: &mut &str) -> Option<i128> {
    let digits;
    (digits, *rest) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
    (!digits.is_empty()).then(|| digits.parse().unwrap_or(i128::MAX))
}

/// The conversion that `format` starts with.
fn conversion(format: &str) -> Conversion<'_> {
    let mut rest = format[1..].trim_start_matches(|c| Verb::FLAGS.contains(c));
    let flags = &format[1..format.len() - rest.len()];
    let width = number(&mut rest).unwrap_or(0);
    let precision = rest.strip_prefix('.').map(|after| {
        rest = after;
        number(&mut rest).unwrap_or(0)
    });
    let letter = rest.chars().next();
    let written = &format[..format.len() - rest.len() + letter.map_or(0, char::len_utf8)];
    Conversion { written, flags, width, precision, letter: letter.unwrap_or(' ') }
}

impl<'a> Lowering<'a, '_, '_> {
    pub(super) fn format(
        &mut self,
        format: &Operand,
        call: Applied<'a>,
        span: Span,
    ) -> Option<Operand> {
        let mut values = self.positional(call)?.into_iter();
        let ir::Expr::Text(text) = &format.expr else {
            let help = "write it in quotes, so that it can be checked; to join values, use `~`";
            return Some(self.builder.refuse(Problem::syntax(
                format.span,
                "the format must be a literal",
                help,
            )));
        };
        let (mut rest, mut parts, mut needed) =
            (&*self.builder.arena.alloc_str(text), Vec::new(), 0);
        while let Some(at) = rest.find('%') {
            self.builder.progress.spend(1, span).then_some(())?;
            let next = conversion(&rest[at..]);
            parts.push(
                self.builder.string(&rest[..at + usize::from(next.written == "%%")], format.span),
            );
            rest = &rest[at + next.written.len()..];
            if next.written != "%%" {
                needed += 1;
                let value = values.next().unwrap_or_else(|| self.builder.invalid(span));
                parts.push(self.convert(value, &next, format.span)?);
            }
        }
        if needed != call.arguments.len() {
            let plural = if needed == 1 { "" } else { "s" };
            let message = format!(
                "the format takes {needed} value{plural}, but is given {}",
                call.arguments.len()
            );
            let help = "give one value for each conversion; write %% for a percent sign";
            return Some(self.builder.refuse(Problem::mismatch(format.span, message, help)));
        }
        parts.push(self.builder.string(rest, format.span));
        Some(self.builder.call(&f::CONCATENATE, "format", parts, span))
    }

    fn convert(
        &mut self,
        mut value: Operand,
        conversion: &Conversion<'a>,
        span: Span,
    ) -> Option<Operand> {
        let Conversion { written, mut flags, width, mut precision, mut letter } = *conversion;
        if width.max(precision.unwrap_or(0)) > MAX_WIDTH {
            let message = format!("`{}` is too large for a format", quoted(written));
            self.builder.report(Problem::syntax(
                span,
                message,
                format!("write at most {MAX_WIDTH}"),
            ));
            return None;
        }
        match letter {
            's' => {
                value.step = self.builder.expect(&value, SCALAR, written);
                value = self.unary(&f::STRING, written, value);
                flags = if flags.contains('-') { "-" } else { "" };
            }
            'd' | 'i' | 'o' | 'x' | 'X' if !flags.contains('#') && precision.is_none() => {
                value.step = self.builder.expect(&value, INT, written);
                letter = if letter == 'i' { 'd' } else { letter };
            }
            'e' | 'E' | 'f' | 'F' | 'g' | 'G' if !flags.contains('#') => {
                value = self.as_float(value, written);
                precision = precision.or(Some(6));
            }
            _ => {
                let help = "the conversions are %s %d %i %o %x %X %e %E %f %F %g %G, without `#`; write %% for a percent sign";
                self.builder.report(Problem::syntax(
                    span,
                    format!("`{}` is not a supported conversion", quoted(written)),
                    help,
                ));
                return None;
            }
        }
        let settings = [Verb::new(letter, flags).0.into(), width, precision.unwrap_or(-1)];
        let mut operands = vec![value];
        operands.extend(settings.map(|setting| self.builder.integer(setting, span)));
        Some(self.builder.call(&f::FORMAT, written, operands, span))
    }
}
