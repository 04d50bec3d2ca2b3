//! The functions of the language.
//!
//! Each is one constant that holds its signature and its code. The check reads the signature; the
//! interpreter and generated code both call [`Function::call`]. The subject, the value that a pipe
//! carries, is always the first argument here, wherever a syntax writes it.

mod case;
mod collection;
mod escape;
mod format;
#[cfg(feature = "jinja")]
mod jinja;
mod logic;
mod number;
mod text;

pub use collection::*;
pub use escape::*;
pub use format::*;
#[cfg(feature = "jinja")]
pub use jinja::*;
pub use logic::*;
pub use number::*;
pub use text::*;

use std::cmp::Ordering;

use crate::runtime::{Scratch, Value};
use crate::types::Rule;
use crate::types::class::Classes;

/// A total function from values to a value.
pub struct Function {
    /// The name of its constant in this module, for generated code.
    pub constant: &'static str,
    run: for<'a> fn(Arguments<'_, 'a>, &'a Scratch) -> Value<'a>,
    pub(crate) signature: Signature,
}

impl Function {
    /// Runs the function.
    #[inline(always)]
    pub fn call<'a>(&self, arguments: &[Value<'a>], scratch: &'a Scratch) -> Value<'a> {
        if self.signature.passes_absence && matches!(arguments, [Value::Absent, ..]) {
            return Value::Absent;
        }
        (self.run)(Arguments(arguments), scratch)
    }
}

#[derive(Clone, Copy)]
struct Arguments<'v, 'a>(&'v [Value<'a>]);

impl<'v, 'a> Arguments<'v, 'a> {
    /// An argument; absent if it was left out.
    #[inline(always)]
    fn at(self, position: usize) -> Value<'a> {
        self.0.get(position).copied().unwrap_or(Value::Absent)
    }

    #[inline(always)]
    fn subject(self) -> Value<'a> {
        self.at(0)
    }

    #[inline(always)]
    fn after_subject(self) -> &'v [Value<'a>] {
        self.0.get(1..).unwrap_or(&[])
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Signature {
    /// What each argument may be. The last entry also stands for any further ones.
    pub takes: &'static [Classes],
    /// A rule between the subject and each other argument.
    pub relation: Option<Rule>,
    pub returns: Returns,
    /// An absent subject gives an absent result instead of an error.
    pub passes_absence: bool,
    /// Whether the result shows the arguments, so that a `required` field can reach the output.
    pub reveals: bool,
    pub proof: Proof,
}

#[derive(Clone, Copy)]
pub(crate) enum Returns {
    /// A rule that takes no step.
    Always(Rule),
    /// A rule of the subject.
    OfSubject(Rule),
    /// A rule folded over all the arguments.
    OfAll(Rule),
    /// The subject's item at a position.
    ItemAt(i32),
}

/// What the truth of a result says about the arguments.
#[derive(Clone, Copy)]
pub(crate) enum Proof {
    Nothing,
    /// The subject is false.
    Negation,
    /// The subject is true.
    Truth,
    /// The subject is present.
    #[cfg(feature = "jinja")]
    Presence,
    /// The subject is absent.
    Absence,
    /// The two arguments are in an order that this accepts.
    Comparison(fn(Ordering) -> bool),
}

impl Signature {
    const fn new(takes: &'static [Classes], returns: Returns) -> Self {
        let (relation, proof) = (None, Proof::Nothing);
        Self { takes, relation, returns, passes_absence: false, reveals: true, proof }
    }

    /// Returns text.
    const fn text(takes: &'static [Classes]) -> Self {
        Self::new(takes, Returns::Always(Rule::Text))
    }

    /// Returns a boolean.
    const fn test(takes: &'static [Classes]) -> Self {
        Self::new(takes, Returns::Always(Rule::Bool)).concealing()
    }

    const fn passing_absence(self) -> Self {
        Self { passes_absence: true, ..self }
    }

    const fn concealing(self) -> Self {
        Self { reveals: false, ..self }
    }

    const fn relating(self, rule: Rule) -> Self {
        Self { relation: Some(rule), ..self }
    }

    const fn proving(self, proof: Proof) -> Self {
        Self { proof, ..self }
    }
}

/// Defines functions as `NAME: signature, |arguments, scratch| body;`.
macro_rules! functions {
    ($($(#[$doc:meta])+ $name:ident: $signature:expr,
        |$arguments:pat_param, $scratch:pat_param| $body:expr;)+) => {$(
        $(#[$doc])+
        pub const $name: $crate::runtime::functions::Function = {
            #[inline]
            fn run<'a>(
                $arguments: $crate::runtime::functions::Arguments<'_, 'a>,
                $scratch: &'a $crate::runtime::Scratch,
            ) -> $crate::runtime::Value<'a> {
                $body
            }
            $crate::runtime::functions::Function { constant: stringify!($name), run, signature: $signature }
        };
    )+};
}

use functions;
