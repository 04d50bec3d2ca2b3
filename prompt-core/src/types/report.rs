//! The check as generated code runs it, in const evaluation.

use super::checker::Checker;
use super::fault::Row;
use super::finding::Finding;
use super::rules::{Outcome, infer_until};
use super::shape::{Example, Link, Shape};
use super::spec::Function;
use super::step::Step;
use super::ty::{Kind, Ty};
use super::wording::Words;
use crate::base::diagnostic::MAX_DIAGNOSTICS;
use crate::base::limits::Limits;
use crate::base::names::{is_among, same_bytes};
use crate::base::options::Syntax;

/// The message and the help for [`Outcome::TooCostly`].
pub(crate) const TOO_COSTLY: (&str, &str) = (
    "the template's types are too complex to check",
    "mix fewer large lists, tuples and unlike structs, or pass the data in a field",
);

/// The outcome of checking `N` steps. Making it never panics, so code that uses it has no errors
/// of its own.
pub struct Verdict<const N: usize> {
    /// For each step, the field index or flag that rendering needs.
    pub resolved: [u32; N],
    /// Whether every step passed.
    pub clean: bool,
}

impl<const N: usize> Verdict<N> {
    /// Checks the steps against a prompt's fields and functions. `places` has, for each step, the
    /// position of the prompt's own field that it reads, or else 0. It saves searching for them.
    pub const fn of<'s>(
        steps: &[Step<'s>; N],
        places: &[u8; N],
        prompt: (Link<'s>, &'s [Function<'s>]),
    ) -> Self {
        let (mut rows, mut at) = ([Row::BLANK; N], 0);
        while at < N {
            rows[at].resolved = places[at] as u32;
            at += 1;
        }
        let clean =
            matches!(infer_until(1, steps, prompt, &mut rows, &Limits::new()), Outcome::Clean);
        let (mut resolved, mut at) = ([0; N], 0);
        while at < N {
            resolved[at] = rows[at].resolved;
            at += 1;
        }
        Self { resolved, clean }
    }
}

const fn take_number(sites: &mut &[u8]) -> usize {
    let Some((number, rest)) = sites.split_first_chunk() else { panic!("a site is cut short") };
    *sites = rest;
    u32::from_le_bytes(*number) as usize
}

const fn take_part<'p>(sites: &mut &'p [u8]) -> &'p [u8] {
    let length = take_number(sites);
    let (part, rest) = sites.split_at(length);
    *sites = rest;
    part
}

const fn as_text(part: &[u8]) -> &str {
    let Ok(text) = str::from_utf8(part) else { panic!("a site is not text") };
    text
}

/// Fails the build with the type errors, up to the most that are reported, in the order of `sites`.
///
/// # Panics
/// Always; call it when the [`Verdict`] is not clean.
#[track_caller]
pub const fn report<'s, const N: usize>(
    steps: &[Step<'s>; N],
    prompt: (Link<'s>, &'s [Function<'s>]),
    syntax: Syntax,
    mut sites: &[u8],
) -> ! {
    let mut rows = [Row::BLANK; N];
    infer_until(MAX_DIAGNOSTICS, steps, prompt, &mut rows, &Limits::new());
    let (mut all, mut count) = (Words::<{ MAX_DIAGNOSTICS * 1024 }>::new(), 0);
    let mut last_excerpt: &[u8] = &[];
    while !sites.is_empty() && count < MAX_DIAGNOSTICS {
        let (at, text, excerpt) =
            (take_number(&mut sites), take_part(&mut sites), take_part(&mut sites));
        // Code that is lowered twice can have one mistake in two steps.
        if !rows[at].is_faulty() || same_bytes(excerpt, last_excerpt) {
            continue;
        }
        last_excerpt = excerpt;
        let (step, row, text) = (&steps[at], &rows[at], as_text(text));
        if let Some(explanation) =
            (Finding { step, row, steps, rows: &rows, functions: prompt.1, text, syntax }).explain()
        {
            all.push(if count == 0 { "" } else { "\n\nerror: " });
            all.push_bytes(explanation.message.as_bytes());
            all.push_byte(b'\n');
            all.push_bytes(excerpt);
            all.push("= help: ");
            all.push_bytes(explanation.help.as_bytes());
            count += 1;
        }
    }
    if count == 0 {
        all.push_all(&[TOO_COSTLY.0, "\nhelp: ", TOO_COSTLY.1]);
    }
    panic!("{}", all.as_str())
}

/// Whether an `example = ..` literal is a value of the field's type.
pub const fn example_fits<'s>(example: &Example<'_>, shape: &'s Shape<'s>) -> bool {
    let mut checker = Checker::new(&[], &mut [], &Limits::new());
    let ty = checker.ty_of(shape);
    checker.example_fits(example, ty)
}

impl<'s> Checker<'_, 's> {
    const fn example_fits(&mut self, example: &Example<'_>, ty: Ty<'s>) -> bool {
        match (*example, ty.kind) {
            (_, Kind::Json | Kind::Never)
            | (Example::Bool(_), Kind::Bool)
            | (Example::Int(_), Kind::Int | Kind::Float)
            | (Example::Float(_), Kind::Float)
            | (Example::Text(_), Kind::Text | Kind::Untrusted | Kind::Sealed) => true,
            (Example::Text(name), Kind::Enum(variants)) => is_among(name, variants.variants),
            (Example::List(items), Kind::List(_) | Kind::Tuple(_)) => {
                let mut at = 0;
                while at < items.len() {
                    let item = match ty.kind {
                        Kind::Tuple(parts) if parts.count() == items.len() => self.part(parts, at),
                        Kind::List(inner) => self.inner(inner),
                        _ => return false,
                    };
                    if !self.example_fits(&items[at], item) {
                        return false;
                    }
                    at += 1;
                }
                at > 0 || matches!(ty.kind, Kind::List(_))
            }
            _ => false,
        }
    }
}
