//! The `format` filter: printf, with Python's conversions.

use super::lowering::Lowering;
use crate::base::diagnostic::quoted;
use crate::base::source::Span;
use crate::compile::builder::Operand;
use crate::compile::formats::{MAX_WIDTH, take_while, wrong_count};
use crate::compile::ir;
use crate::runtime::functions::{self as f, Verb};
use crate::syntax::jinja::ast::Applied;
use crate::types::class::{INT, SCALAR};

struct Conversion<'a> {
    written: &'a str,
    flags: &'a str,
    width: i128,
    precision: Option<i128>,
    letter: char,
}

/// The conversion that `format` starts with.
fn conversion(format: &str) -> Conversion<'_> {
    let number = |rest: &mut &str| match take_while(rest, |c| c.is_ascii_digit()) {
        "" => 0,
        digits => digits.parse().unwrap_or(i128::MAX),
    };
    let mut rest = &format[1..];
    let flags = take_while(&mut rest, |c| Verb::FLAGS.contains(c));
    let width = number(&mut rest);
    let precision = rest.strip_prefix('.').map(|after| {
        rest = after;
        number(&mut rest)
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
            return Some(self.builder.reject(format.span, "the format must be a literal", help));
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
            let problem = wrong_count(format.span, needed, call.arguments.len(), "conversion");
            return Some(self.builder.refuse(problem));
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
        if width.max(precision.unwrap_or(0)) > MAX_WIDTH as i128 {
            let message = format!("`{}` is too large for a format", quoted(written));
            self.builder.error(span, message, format!("write at most {MAX_WIDTH}"));
            return None;
        }
        match letter {
            's' => {
                value.step = self.builder.expect(&value, SCALAR, written);
                value = self.builder.unary(&f::STRING, written, value);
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
                let message = format!("`{}` is not a supported conversion", quoted(written));
                self.builder.error(span, message, help);
                return None;
            }
        }
        let settings = [Verb::new(letter, flags).0.into(), width, precision.unwrap_or(-1)];
        let mut operands = vec![value];
        operands.extend(settings.map(|setting| self.builder.integer(setting, span)));
        Some(self.builder.call(&f::FORMAT, written, operands, span))
    }
}
