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
