//! A function's signature and code, as one constant.

use super::signature::Signature;
use crate::runtime::{Scratch, Value};

/// A total function from values to a value.
pub struct Function {
    /// The name of its constant in this module, for generated code.
    pub constant: &'static str,
    pub(super) run: for<'a> fn(Arguments<'_, 'a>, &'a Scratch) -> Value<'a>,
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
pub(super) struct Arguments<'v, 'a>(pub &'v [Value<'a>]);

impl<'v, 'a> Arguments<'v, 'a> {
    /// An argument; absent if it was left out.
    #[inline(always)]
    pub fn at(self, position: usize) -> Value<'a> {
        self.0.get(position).copied().unwrap_or(Value::Absent)
    }

    #[inline(always)]
    pub fn subject(self) -> Value<'a> {
        self.at(0)
    }

    #[inline(always)]
    pub fn after_subject(self) -> &'v [Value<'a>] {
        self.0.get(1..).unwrap_or(&[])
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

pub(super) use functions;
