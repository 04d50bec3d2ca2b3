//! A fault at one place in a template, and filling in the phrases that describe it.

use super::class;
use super::fault::{Fault, Row};
use super::spec::Function;
use super::step::{Rule, Step};
use super::ty::{Absence, Kind, Ty};
use super::wording::Words;
use crate::base::options::Syntax;

/// A faulty step at one place in the template.
pub(crate) struct Finding<'f, 's> {
    pub step: &'f Step<'s>,
    pub row: &'f Row<'s>,
    pub steps: &'f [Step<'s>],
    pub rows: &'f [Row<'s>],
    pub functions: &'s [Function<'s>],
    /// The template's text at that place.
    pub text: &'f str,
    pub syntax: Syntax,
}

impl<'s> Finding<'_, 's> {
    pub(super) const fn a(&self) -> Ty<'s> {
        self.rows[self.step.a as usize].ty()
    }

    pub(super) const fn b(&self) -> Ty<'s> {
        self.rows[self.step.b as usize].ty()
    }

    /// Fills in a phrase: `%e` the template's text and `%p` the same as one operand, `%a` and `%b`
    /// the types, `%s` the type's Rust name, `%n` and `%N` the step's name, `%c` its count, `%w`
    /// what was wanted, `%v` a variant, `%r` the reason for absence, `%d` a default of the right
    /// type, `%f` a function's usage, `%q` and `%t` a parameter and its type, and `%(`, `%)` the delimiters.
    pub(super) const fn say<const N: usize>(
        &self,
        out: &mut Words<N>,
        phrase: &str,
        fault: Fault<'s>,
    ) {
        let mut rest = phrase.as_bytes();
        while let [byte, after @ ..] = rest {
            rest = after;
            match (byte, after) {
                (b'%', [code, after @ ..]) if *code != b' ' && *code != b'}' => {
                    self.fill(out, *code, fault);
                    rest = after;
                }
                _ => out.push_byte(*byte),
            }
        }
    }

    const fn fill<const N: usize>(&self, out: &mut Words<N>, code: u8, fault: Fault<'s>) {
        match (code, fault) {
            (b'p', _) if !is_one_operand(self.text) => out.push_all(&["(", self.text, ")"]),
            (b'e' | b'p', _) => out.push(self.text),
            (b'a', Fault::Unlike(kind, _) | Fault::NotJoinable(kind))
            | (b'b', Fault::Unlike(_, kind)) => out.push_type(kind),
            (b'a', _) => out.push_type(self.a().kind),
            (b'b', _) if matches!(self.step.rule, Rule::Position) => out.push("an integer"),
            (b'b', _) => out.push_type(self.b().kind),
            (b's', Fault::NoVariant(variants, _)) => out.push(variants.name),
            (b's', _) => match self.a().kind {
                Kind::Struct(link) => out.push_short(link.get().name),
                Kind::Union(union) => out.push_short(union.names.name),
                _ => {}
            },
            (
                b'f',
                Fault::ExtraArgument(function)
                | Fault::MissingArgument(function, _)
                | Fault::BadArgument(function, _)
                | Fault::UntrustedArgument(function, _),
            ) => out.push_usage(function, self.syntax),
            (
                b'q' | b't',
                Fault::MissingArgument(function, at)
                | Fault::BadArgument(function, at)
                | Fault::UntrustedArgument(function, at),
            ) => match code {
                b'q' => out.push_short(function.parameters[at].name),
                _ => out.push_parameter_type(&function.parameters[at].shape),
            },
            (b'v', Fault::NoVariant(_, name)) => out.push_short(name),
            (b'n', _) => out.push_short(self.step.name),
            (b'N', _) => out.push(self.step.name),
            (b'c', _) => out.push_number(self.step.b as usize),
            (b'w', _) => out.push_classes(
                self.step.b & !(class::JSON | class::FENCED | class::ABSENT | class::OMITTED),
            ),
            (b'r', _) => out.push(reason(self.a())),
            (b'd', _) => out.push(match self.a().kind {
                Kind::Int => "0",
                Kind::Float => "0.0",
                Kind::Bool => "false",
                Kind::List(_) if matches!(self.syntax, Syntax::Jinja) => "[]",
                _ => "\"…\"",
            }),
            (b'(', _) => out.push(self.syntax.delimiters().0),
            (b')', _) => out.push(self.syntax.delimiters().1),
            _ => out.push_byte(code),
        }
    }
}

const fn reason(ty: Ty<'_>) -> &'static str {
    match ty.absence {
        Absence::Optional if matches!(ty.kind, Kind::Never) => {
            "it is `none` here, or is read from `none`"
        }
        Absence::Never | Absence::Optional => "it is optional, or is read from something optional",
        Absence::Index => "there may be no such item",
        Absence::Variant => "only some variants have it, so compare the enum with a name first",
        Absence::Key => "there may be no such key",
        Absence::Division => "the divisor may be zero",
        Absence::Unset | Absence::Omitted => "it has a value in only some branches",
    }
}

/// Whether `text` can be an argument without parentheses.
const fn is_one_operand(text: &str) -> bool {
    let (mut bytes, mut depth) = (text.as_bytes(), 0);
    while let [byte, rest @ ..] = bytes {
        match byte {
            b'(' => depth += 1,
            b')' => depth -= 1,
            b' ' | b'~' | b'+' | b'*' | b'/' if depth == 0 => return false,
            _ => {}
        }
        bytes = rest;
    }
    true
}
