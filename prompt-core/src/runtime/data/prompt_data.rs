//! The trait that `#[derive(PromptData)]` implements.

use crate::runtime::{Scratch, Value};
use crate::types::shape::Shape;

/// A type that templates can read. Derive it; do not implement it by hand.
///
/// It is there for text, numbers, `bool`, `Option`, the standard collections and pointers, tuples,
/// paths, durations, addresses and `serde_json::Value`. Name it as a bound on your own generic code.
#[diagnostic::on_unimplemented(
    message = "templates cannot read a `{Self}`",
    label = "not prompt data",
    note = "if the type is yours, add `#[derive(PromptData)]` to it",
    note = "for a type of uuid, url, chrono, jiff, time or indexmap, turn on the feature of \
            typed-prompt that has that crate's name",
    note = "otherwise mark the field `#[prompt(with = function_name)]` to convert it, \
            `#[prompt(display)]` if it has `Display`, `#[prompt(json)]` if it has `Serialize`, or \
            `#[prompt(skip)]` to hide it"
)]
pub trait PromptData {
    #[doc(hidden)]
    const SHAPE: Shape<'static>;

    #[doc(hidden)]
    fn prompt_value<'a>(&'a self, scratch: &'a Scratch) -> Value<'a>;
}

/// Implements [`PromptData`] as `Type, Type => shape, |value, scratch| body;`.
macro_rules! prompt_data {
    ($($($type:ty),+ => $shape:expr, |$this:ident, $scratch:pat_param| $value:expr;)+) => {$($(
        #[diagnostic::do_not_recommend]
        impl PromptData for $type {
            const SHAPE: Shape<'static> = $shape;

            #[inline]
            fn prompt_value<'a>(&'a self, $scratch: &'a Scratch) -> Value<'a> {
                let $this = self;
                $value
            }
        }
    )+)+};
}

pub(super) use prompt_data;
