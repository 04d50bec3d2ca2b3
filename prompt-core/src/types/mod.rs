//! Shapes, and the one type check.
//!
//! The check is made of `const fn`s: the derive runs it in const evaluation, where the shapes of
//! nested types first become visible, and `validate` runs it at run time.
//!
//! There is no unknown type. A step either has a type or has a fault, and so does every step that
//! depends on it, so a template without faults has a real type everywhere.

#[cfg(feature = "run-time")]
mod calls;
#[cfg(feature = "run-time")]
mod checker;
pub mod class;
#[cfg(feature = "run-time")]
mod enums;
#[cfg(feature = "run-time")]
mod explain;
#[cfg(feature = "run-time")]
mod fault;
#[cfg(feature = "run-time")]
mod finding;
pub mod footprint;
#[cfg(feature = "run-time")]
pub mod message;
mod reach;
#[cfg(feature = "run-time")]
mod reading;
#[cfg(feature = "run-time")]
mod relate;
#[cfg(feature = "run-time")]
mod report;
#[cfg(feature = "run-time")]
mod rules;
pub mod shape;
#[cfg(feature = "run-time")]
pub mod shrink;
pub mod spec;
mod step;
#[cfg(feature = "run-time")]
mod suggest;
#[cfg(feature = "run-time")]
mod ty;
#[cfg(feature = "run-time")]
pub mod visible;
#[cfg(feature = "run-time")]
mod volatile;
mod wording;

pub use step::{Rule, Step, StepId, UNRESOLVED};
#[cfg(feature = "editor")]
pub(crate) use ty::{Parts, Replay};
pub(crate) use wording::spelled;
#[cfg(any(feature = "audit", feature = "editor"))]
pub(crate) use {
    checker::Checker,
    ty::{Inner, Kind, Ty},
};
#[cfg(feature = "run-time")]
pub(crate) use {
    checker::classes_of,
    fault::Row,
    finding::Finding,
    reach::{Sought, holds},
    report::TOO_COSTLY,
    rules::{Outcome, infer},
};
#[cfg(feature = "run-time")]
pub use {
    reach::{contains_itself, require_distinct_names},
    report::{Verdict, example_fits, report},
    rules::count_faults,
};
