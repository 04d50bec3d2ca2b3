//! The `format` filter: printf, with Python's conversions.

use super::lowering::Lowering;
use crate::base::diagnostic::quoted;
use crate::base::source::Span;
use crate::compile::builder::Operand;
use crate::compile::formats::{MAX_WIDTH, take, take_letter, take_while, wrong_count};
use crate::compile::ir;
use crate::runtime::functions::{self as f, Verb};
use crate::syntax::jinja::ast::Applied;
use crate::types::class::{INT, SCALAR};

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
            let is_escape = rest[at..].starts_with("%%");
            parts.push(self.builder.string(&rest[..at + usize::from(is_escape)], format.span));
            rest = &rest[at + 2 * usize::from(is_escape)..];
            if !is_escape {
                needed += 1;
                let value = values.next().unwrap_or_else(|| self.builder.invalid(span));
                parts.push(self.convert(value, &mut rest, format.span)?);
            }
        }
        if needed != call.arguments.len() {
            let problem = wrong_count(format.span, needed, call.arguments.len(), "conversion");
            return Some(self.builder.refuse(problem));
        }
        parts.push(self.builder.string(rest, format.span));
        Some(self.builder.call(&f::CONCATENATE, "format", parts, span))
    }

    /// Takes the conversion that `rest` starts with, and applies it.
    fn convert(&mut self, mut value: Operand, rest: &mut &'a str, span: Span) -> Option<Operand> {
        let whole = std::mem::replace(rest, &rest[1..]);
        let mut flags = take_while(rest, |c| Verb::FLAGS.contains(c));
        let width = number(rest);
        let mut precision = take(rest, '.').then(|| number(rest));
        let mut letter = take_letter(rest);
        let written = &whole[..whole.len() - rest.len()];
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

fn number(rest: &mut &str) -> i128 {
    let digits = take_while(rest, |c| c.is_ascii_digit());
    if digits.is_empty() { 0 } else { digits.parse().unwrap_or(i128::MAX) }
}
