//! The functions that only Jinja has, or that it defines differently. minijinja is the reference;
//! where it would fail, these clamp, saturate or give a stated default.

mod arithmetic;
mod lists;
mod ordering;
mod predicates;
mod strings;

pub use arithmetic::*;
pub use lists::*;
pub use ordering::*;
pub use predicates::*;
pub use strings::*;

use super::{Returns, Signature};
use crate::types::Rule;
use crate::types::class::Classes;

/// For a function whose result type is made of its arguments' types. The front end supplies it.
const fn built(takes: &'static [Classes]) -> Signature {
    Signature::new(takes, Returns::Always(Rule::Unknown))
}
