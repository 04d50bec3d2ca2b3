//! What every front end builds with: the IR, the typing steps and the facts that guards prove.
//!
//! Nothing here knows a type, since the derive cannot see nested ones. Each expression becomes an
//! [`Operand`]: its code, the step that will give its type, and a term that identifies its value
//! for guards and for `required`.
//!
//! [`Builder`] has one part for each job, each in a file that knows no other part. The remaining
//! files hold the operations that use several parts together.

mod application;
mod caching;
mod code;
#[cfg(feature = "jinja")]
mod composites;
mod control;
mod coverage;
mod expressions;
mod facts;
mod finish;
mod foreign;
mod guards;
mod names;
mod operand;
mod output;
mod partials;
mod progress;
mod prose;
mod scope;
mod sightings;
mod sources;
mod state;
mod steps;
mod terms;
mod usage;
mod variables;

pub(crate) use expressions::chain;
pub(crate) use operand::{Binding, Operand};
pub(crate) use scope::VariableId;
pub(crate) use state::Builder;
pub(crate) use terms::TermId;
